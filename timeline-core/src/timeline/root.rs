//! The node that plays a timeline: it finds the active clips and feeds their times and weights.

mod coverage;
mod port;
mod switch;

use std::ops::Range;

use smallvec::SmallVec;

use super::{Clip, Fading, Moment, Timeline};
use crate::curve::Ease;
use crate::graph::{
    Context, Feed, FrameData, Playable, PlayableBehaviour, PlayableGraph, StraightRun, WeightEase,
    Wrap,
};
use crate::time::{Speed, Time};

/// A leap over this many more edges than there are tracks searches each track instead.
const FAR_LEAP: usize = 16;

/// The behaviour of a [`Timeline`]'s playable. Its output port `k` passes through to its input `k`.
///
/// It can play in any graph. Markers fire only under a [`Director`](crate::Director).
pub struct TimelineRoot {
    moment: Moment,
    fading: Fading,
    driven_by: DrivenBy,
    /// The activation times at which `active` holds. It is empty until the first frame.
    span: Range<Time>,
    /// How many of the timeline's edges lie before `span`.
    passed: usize,
    /// The graph's count of edits when it last wrote its weights.
    edits: u64,
    /// The timeline's time, which its mixers and stacks follow.
    pub(super) feed: Feed,
    /// By track and then by place.
    active: SmallVec<[PlayingClip; 2]>,
    timeline: Timeline,
    /// One for each clip that can be active beside those.
    spare_feeds: SmallVec<[Feed; 2]>,
    pub(super) stacks: Vec<Playable>,
    pub(super) lanes: Vec<Lane>,
    /// Whether it has been given another variant of its timeline, which its nodes do not show yet.
    is_switched: bool,
}

/// What sets the root's moment.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DrivenBy {
    /// It follows from the node's time.
    OwnClock,
    /// The timeline that it is nested in, which also has it feed its clips.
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
}

/// A clip that is active.
struct PlayingClip {
    track: u32,
    place: u32,
    playable: Playable,
    feed: Feed,
    /// As last written.
    weight: f32,
    /// The one input that it is connected to, for as long as the graph is not edited.
    reader: Option<(Playable, u32)>,
    linear: LinearSpan,
}

/// The times at which a clip's local time and weight follow directly from the timeline's time.
#[derive(Default)]
struct LinearSpan {
    /// Times at which its local time is the timeline's plus `offset`.
    straight: Range<Time>,
    offset: Time,
    /// Those of them at which its weight is 1.
    full: Range<Time>,
}

impl LinearSpan {
    fn of(clip: &Clip) -> Self {
        clip.steady_span().filter(|_| !clip.is_nested()).map_or_else(Self::default, |full| Self {
            straight: clip.start..clip.end(),
            offset: clip.clip_in() - clip.start,
            full,
        })
    }
}

impl std::fmt::Debug for TimelineRoot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TimelineRoot").field("moment", &self.moment).finish_non_exhaustive()
    }
}

impl TimelineRoot {
    pub(super) fn new(timeline: Timeline, graph: &mut PlayableGraph) -> Self {
        let most_active = timeline.shared.edges.most_active;
        Self {
            moment: Moment::default(),
            fading: timeline.fades().at(Time::ZERO, timeline.length(), None),
            driven_by: DrivenBy::OwnClock,
            span: Time::ZERO..Time::ZERO,
            passed: 0,
            edits: 0,
            feed: graph.add_feed(),
            active: SmallVec::with_capacity(most_active),
            spare_feeds: (0..most_active).map(|_| graph.add_feed()).collect(),
            stacks: Vec::new(),
            timeline,
            lanes: Vec::new(),
            is_switched: false,
        }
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

    /// The factors of the timeline's own weight at that moment.
    #[inline]
    pub fn fading(&self) -> Fading {
        self.fading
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

    /// Takes a director's fades, and gives the moment of the next frame for it to write.
    #[inline]
    pub(crate) fn direct(&mut self, fading: Fading) -> &mut Moment {
        (self.driven_by, self.fading) = (DrivenBy::Director, fading);
        &mut self.moment
    }

    /// With no director to scale the outputs, the fades go on the ports.
    #[inline(never)]
    fn fade_ports(&mut self, cx: &mut Context) {
        let lap = (cx.this().wrap() == Wrap::Loop).then_some(self.moment.lap);
        let fading = self.timeline.fades().at(self.moment.time, self.timeline.length(), lap);
        if std::mem::replace(&mut self.fading, fading) == fading && self.edits == cx.edit_count() {
            return;
        }
        for (port, binding) in self.timeline.shared.ports.iter().enumerate() {
            if binding.kind().is_faded() {
                // A port that the host has removed needs no weight.
                let _ = cx.set_weight(port, fading.weight());
            }
        }
    }

    /// Gives the mixers and the active clips their times at the moment, which is `delta` after the last.
    #[inline(always)]
    fn feed(&mut self, cx: &mut Context, delta: Time) {
        if !self.span.contains(&self.moment.activation) {
            self.pass_edges(cx);
        }
        let Self { moment, timeline, .. } = self;
        // A behaviour or the host may have changed a weight, or paused a clip.
        let is_edited = self.edits != cx.edit_count();
        let is_plain = moment.activation == moment.time && moment.offsets.is_empty();
        cx.write_feed(self.feed, moment.time, delta);
        for active in &mut self.active {
            if is_plain && active.linear.straight.contains(&moment.time) {
                cx.write_feed(active.feed, moment.time + active.linear.offset, delta);
                let weight = if active.linear.full.contains(&moment.time) {
                    1.0
                } else {
                    let clips = timeline.tracks()[active.track as usize].clips();
                    clips[active.place as usize].weight_within(moment.time)
                };
                active.weigh(cx, weight, is_edited);
            } else {
                active.follow_clip(cx, (timeline, moment), delta, is_edited);
            }
        }
        self.edits = cx.edit_count();
    }

    /// Starts and ends the clips whose edges lie between the last moment and this one.
    #[inline(never)]
    fn pass_edges(&mut self, graph: &mut Context) {
        if self.is_switched {
            self.apply_switch(graph);
        }
        let has_any = !self.active.is_empty();
        let Self { moment, timeline, lanes, active, spare_feeds, .. } = self;
        let (edges, tracks) = (&timeline.shared.edges, timeline.tracks());
        let (now, passed) = (moment.activation, edges.passed(moment.activation));
        let before = (!self.span.is_empty()).then_some(self.span.start);
        active.retain(|active| {
            let stays = active.stays(graph, timeline, moment);
            spare_feeds.extend((!stays).then_some(active.feed));
            stays
        });

        let mut start = |graph: &mut Context, lane: &Lane, place: usize| {
            let clip = &tracks[lane.track].clips()[place];
            let is_new = clip.active.contains(&now)
                && match before {
                    Some(before) => !clip.active.contains(&before),
                    None => {
                        !(has_any && active.iter().any(|it| Some(it.playable) == lane.clips[place]))
                    }
                };
            if let Some(playable) = lane.clips[place].filter(|_| is_new)
                && let Some(feed) = spare_feeds.pop()
            {
                graph.follow_feed(playable, feed);
                active.push(PlayingClip {
                    track: lane.track as u32,
                    place: place as u32,
                    playable,
                    feed,
                    weight: f32::NAN,
                    reader: None,
                    linear: LinearSpan::of(clip),
                });
            }
        };
        let crossed = edges.between(self.passed, passed);
        if before.is_none() || crossed.len() > lanes.len() + FAR_LEAP {
            let root = graph.playable();
            graph.invalidate(root);
            for lane in &*lanes {
                let clips = tracks[lane.track].clips().active_at(now);
                clips.for_each(|(place, _)| start(graph, lane, place));
            }
        } else {
            for &(lane, place) in crossed {
                let (lane, place) = (&lanes[lane as usize], place as usize);
                // A clip that lay wholly inside the step may have left something behind.
                lane.clips[place].into_iter().for_each(|playable| graph.invalidate(playable));
                start(graph, lane, place);
            }
        }
        active.sort_unstable_by_key(|active| (active.track, active.place));
        (self.span, self.passed) = (edges.span(passed), passed);
    }
}

impl PlayableBehaviour for TimelineRoot {
    fn on_destroy(&mut self, cx: &mut Context) {
        if cx.is_dropped {
            return;
        }
        let mixers = self.lanes.iter().flat_map(|lane| &lane.mixers).chain(&self.stacks);
        let clips = self.active.iter().map(|active| &active.playable);
        mixers.chain(clips).for_each(|&playable| cx.unfollow_feed(playable));
        let feeds = self.active.iter().map(|active| &active.feed).chain(&self.spare_feeds);
        feeds.chain([&self.feed]).for_each(|&feed| cx.remove_feed(feed));
    }

    fn prepare_frame(&mut self, cx: &mut Context, frame: &FrameData) {
        match self.driven_by {
            DrivenBy::Director => {}
            DrivenBy::Parent => return cx.prepares_nothing::<Self>(),
            DrivenBy::OwnClock => {
                let (node, length) = (cx.this(), self.timeline.length());
                let (time, lap) =
                    (node.time().clamp(Time::ZERO, length), node.unwrapped_time().laps(length));
                self.moment.place(time, time, length);
                self.moment.offsets.clear();
                self.moment.lap = if node.wrap() == Wrap::Loop { lap } else { 0 };
                self.fade_ports(cx);
            }
        }
        // The host may go on to evaluate a director's graph by hand.
        self.driven_by = DrivenBy::OwnClock;
        self.feed(cx, frame.local_delta());
    }

    fn straight_until(&self, run: &mut StraightRun) -> Option<Time> {
        let Moment { time, activation, .. } = self.moment;
        let is_plain = [time, activation] == [run.time; 2] && self.moment.offsets.is_empty();
        (is_plain && run.is_directed && run.edits == self.edits).then_some(())?;
        self.active.iter().try_fold(self.span.end, |until, active| {
            Some(until.min(active.straight_until(&self.timeline, run)?))
        })
    }

    fn run_straight_to(&mut self, time: Time) {
        (self.moment.time, self.moment.activation) = (time, time);
    }
}

impl PlayingClip {
    #[inline(always)]
    fn weigh(&mut self, graph: &mut PlayableGraph, weight: f32, is_edited: bool) {
        let has_changed = std::mem::replace(&mut self.weight, weight) != weight;
        match self.reader {
            _ if is_edited => self.reset_node(graph),
            Some((reader, port)) if has_changed => graph.weigh(reader, port as usize, weight),
            None if has_changed => graph.weigh_in_readers(self.playable, weight),
            _ => {}
        }
    }

    /// Until when its time runs at the timeline's rate, with a weight of 1 or on one simple ease.
    fn straight_until(&self, timeline: &Timeline, run: &mut StraightRun) -> Option<Time> {
        let LinearSpan { straight, full, .. } = &self.linear;
        if full.contains(&run.time) {
            return Some(full.end);
        }
        let (node, port) = self.reader.filter(|_| 0.0 < self.weight && self.weight < 1.0)?;
        let clip = &timeline.tracks()[self.track as usize].clips()[self.place as usize];
        let (falls, fade, start, until) = match run.time {
            time if (straight.start..full.start.min(full.end)).contains(&time) => {
                (false, clip.ease_in(), straight.start, full.start.min(full.end))
            }
            time if (full.start.max(full.end)..straight.end).contains(&time) => {
                (true, clip.ease_out(), full.end, straight.end)
            }
            _ => return None,
        };
        let is_smooth = matches!(fade.curve(), Ease::Smooth);
        (is_smooth || matches!(fade.curve(), Ease::Linear)).then_some(())?;
        let duration = fade.duration();
        run.weight_eases.push(WeightEase { node, port, start, duration, is_smooth, falls });
        Some(until)
    }

    /// Unpauses the clip's node and sets its weight, undoing what a behaviour or the host did to it.
    #[inline(never)]
    fn reset_node(&mut self, graph: &mut PlayableGraph) {
        if let Ok(mut node) = graph.node_mut(self.playable) {
            node.play();
        }
        self.reader = graph.sole_reader(self.playable);
        graph.weigh_in_readers(self.playable, self.weight);
    }

    /// Feeds a clip that is extrapolated, not at normal speed, or a nested timeline.
    #[inline(never)]
    fn follow_clip(
        &mut self,
        graph: &mut PlayableGraph,
        (timeline, moment): (&Timeline, &Moment),
        delta: Time,
        is_edited: bool,
    ) {
        let active = timeline.tracks()[self.track as usize].clip_at(self.place as usize, moment);
        let clip = active.clip();
        let rate = clip.rate_after(active.elapsed);
        let delta = if rate == Speed::ONE { delta } else { delta * rate };
        graph.write_feed(self.feed, active.local_time(), delta);
        self.weigh(graph, active.weight(), is_edited);
        if clip.speed_ramp().is_some()
            && let Ok(mut node) = graph.node_mut(self.playable)
        {
            node.set_speed(rate);
        }
        if clip.is_nested() {
            graph.delegate(self.playable, |child: &mut TimelineRoot, cx| {
                child.driven_by = DrivenBy::Parent;
                active.write_inner_moment(&mut child.moment);
                child.fade_ports(cx);
                child.feed(cx, delta);
            });
        }
    }

    /// Whether the clip is still active at a moment. If not, this ends it.
    fn stays(&self, graph: &mut PlayableGraph, timeline: &Timeline, moment: &Moment) -> bool {
        let track = &timeline.tracks()[self.track as usize];
        let clip = &track.clips()[self.place as usize];
        if clip.active.contains(&moment.activation) {
            return true;
        }
        // One whose condition has failed has no active span.
        let span = if clip.active.is_empty() { clip.start..clip.end() } else { clip.active_span() };
        graph.unfollow_feed(self.playable);
        // The clip's last callback sees the time at the edge that the playhead left it by.
        let time = moment.time.clamp(span.start, span.end);
        let elapsed = clip.piece_at(time.min(span.end - Time::FLICK)).elapsed_at(time);
        if let Ok(mut node) = graph.node_mut(self.playable) {
            let ahead = track.offset_of(clip, &moment.offsets);
            node.drive_time(clip.local_time_after(elapsed + ahead)).pause();
        }
        graph.weigh_in_readers(self.playable, 0.0);
        false
    }
}
