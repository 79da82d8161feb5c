//! The node that plays a timeline: it finds the active clips and sets their times and weights.

use std::ops::Range;

use smallvec::SmallVec;

use super::{ActiveClip, Moment, Timeline, Track};
use crate::graph::{Context, FrameData, NodeRef, Playable, PlayableBehaviour, PlayableGraph, Wrap};
use crate::time::Time;

/// The behaviour of a [`Timeline`]'s playable. Its output port `k` passes through to its input `k`.
///
/// It can play in any graph. Markers fire only under a [`Director`](crate::Director).
pub struct TimelineRoot {
    timeline: Timeline,
    pub(super) lanes: Vec<Lane>,
    /// One for each port that several tracks share.
    pub(super) stacks: Vec<Playable>,
    moment: Moment,
    /// Who has written `moment` for the next frame.
    given: Given,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Given {
    /// It follows from the node's time.
    Nobody,
    Parent,
    /// A director, which also applies the fades.
    Director,
}

/// The nodes of one track.
pub(super) struct Lane {
    pub(super) track: usize,
    pub(super) mixers: SmallVec<[Playable; 2]>,
    /// A nested timeline that drives nothing has no node.
    pub(super) clips: Vec<Option<Playable>>,
    /// In order.
    active: SmallVec<[Active; 2]>,
    /// Activation times at which `active` is known to hold.
    valid: Range<Time>,
}

/// A clip that is active.
struct Active {
    place: u32,
    playable: Option<Playable>,
    /// Times at which its weight is 1, and its local time is the timeline's plus `offset`.
    steady: Range<Time>,
    offset: Time,
}

impl std::fmt::Debug for TimelineRoot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TimelineRoot").field("moment", &self.moment).finish_non_exhaustive()
    }
}

impl TimelineRoot {
    pub(super) fn new(timeline: Timeline) -> Self {
        let (lanes, stacks) = (Vec::new(), Vec::new());
        Self { timeline, lanes, stacks, moment: Moment::default(), given: Given::Nobody }
    }

    /// The timeline that it plays.
    #[inline]
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Where it stood when it was last prepared.
    #[inline]
    pub fn moment(&self) -> &Moment {
        &self.moment
    }

    /// The mixers of a track, by its place in the timeline: one, or one for each output that it forwards.
    pub fn mixers(&self, track: usize) -> &[Playable] {
        self.lane(track).map_or(&[], |lane| &lane.mixers)
    }

    /// The node of a clip, by its track's place in the timeline and its own in that track's clips.
    pub fn clip(&self, track: usize, clip: usize) -> Option<Playable> {
        *self.lane(track)?.clips.get(clip)?
    }

    fn lane(&self, track: usize) -> Option<&Lane> {
        Some(&self.lanes[self.lanes.binary_search_by_key(&track, |lane| lane.track).ok()?])
    }

    /// The moment of the next frame, for a director to write.
    #[inline]
    pub(crate) fn direct(&mut self) -> &mut Moment {
        self.given = Given::Director;
        &mut self.moment
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        crate::prefetch::prefetch(&self.lanes[..]);
        crate::prefetch::prefetch(&self.stacks[..]);
    }

    /// With no director to scale the outputs, the fades go on the ports.
    fn fade_ports(&self, cx: &mut Context) {
        let lap = (cx.this().wrap() == Wrap::Loop).then_some(self.moment.lap);
        let weight = self.timeline.fades().weight_at(self.moment.time, self.timeline.length(), lap);
        for (port, binding) in self.timeline.shared.ports.iter().enumerate() {
            if binding.kind().is_faded() {
                // A port that the host has removed needs no weight.
                let _ = cx.set_weight(port, weight);
            }
        }
    }
}

impl PlayableBehaviour for TimelineRoot {
    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        match std::mem::replace(&mut self.given, Given::Nobody) {
            Given::Director => {}
            Given::Parent => self.fade_ports(cx),
            Given::Nobody => {
                let (node, length) = (cx.this(), self.timeline.length());
                let (time, lap) =
                    (node.time().clamp(Time::ZERO, length), node.unwrapped_time().laps(length));
                self.moment.place(time, time, length);
                self.moment.offsets.clear();
                self.moment.lap = if node.wrap() == Wrap::Loop { lap } else { 0 };
                self.fade_ports(cx);
            }
        }
        keep_time(&self.stacks, &self.moment, cx);
        for lane in &mut self.lanes {
            lane.prepare(&self.timeline.tracks()[lane.track], &self.moment, cx);
        }
    }
}

impl Lane {
    pub(super) fn new(track: usize, clips: usize) -> Self {
        let (mixers, active) = (SmallVec::new(), SmallVec::new());
        Self {
            track,
            mixers,
            clips: Vec::with_capacity(clips),
            active,
            valid: Time::ZERO..Time::ZERO,
        }
    }

    #[inline]
    fn prepare(&mut self, track: &Track, moment: &Moment, graph: &mut PlayableGraph) {
        keep_time(&self.mixers, moment, graph);
        if !self.valid.contains(&moment.activation) {
            self.find_active(track, moment, graph);
        }
        let is_plain = moment.activation == moment.time && moment.offsets.is_empty();
        for Active { place, playable, steady, offset } in &self.active {
            match *playable {
                Some(playable) if is_plain && steady.contains(&moment.time) => {
                    graph.drive_clip(playable, moment.time + *offset, 1.0);
                }
                Some(playable) => drive(graph, playable, &track.clip_at(*place as usize, moment)),
                None => {}
            }
        }
    }

    fn find_active(&mut self, track: &Track, moment: &Moment, graph: &mut PlayableGraph) {
        for Active { place, playable, .. } in self.active.drain(..) {
            let clip = &track.clips()[place as usize];
            let Some(playable) = playable.filter(|_| !clip.active.contains(&moment.activation))
            else {
                continue;
            };
            // The clip's last callback sees the time at the edge that the playhead left it by.
            let time = moment.time.clamp(clip.active.start, clip.active.end);
            let elapsed = clip.leg_at(time.min(clip.active.end - Time::FLICK)).elapsed_at(time);
            if let Ok(mut node) = graph.node_mut(playable) {
                node.drive_time(
                    clip.local_time_after(elapsed + track.offset_of(clip, &moment.offsets)),
                )
                .pause();
            }
            graph.weigh_in_readers(playable, 0.0);
        }
        let until = track.clips().visit_active(moment.activation, |place| {
            let (clip, playable) = (&track.clips()[place], self.clips[place]);
            let is_leaf =
                playable.is_some_and(|it| graph.node(it).is_ok_and(NodeRef::propagates_set_time));
            let steady = clip.steady_span().filter(|_| is_leaf).unwrap_or_default();
            let offset = clip.clip_in() - clip.start;
            self.active.push(Active { place: place as u32, playable, steady, offset });
        });
        self.valid = moment.activation..until;
    }
}

/// Gives nodes the timeline's own time.
#[inline(always)]
fn keep_time(playables: &[Playable], moment: &Moment, graph: &mut PlayableGraph) {
    for &playable in playables {
        graph.drive_node(playable, moment.time);
    }
}

#[inline]
fn drive(graph: &mut PlayableGraph, playable: Playable, active: &ActiveClip) {
    let may_nest = graph.drive_clip(playable, active.local_time(), active.weight());
    if active.clip().speed_ramp().is_some()
        && let Ok(mut node) = graph.node_mut(playable)
    {
        node.set_speed(active.clip().rate_after(active.elapsed));
    }
    if may_nest && let Some(child) = graph.downcast_mut::<TimelineRoot>(playable) {
        child.given = Given::Parent;
        active.write_inner_moment(&mut child.moment);
    }
}
