//! The walk through a timeline. It reads the clips' timing, never their nodes' times.

use super::{Above, ActiveSpan, TimeMap, Walk};
use crate::graph::PlayState;
use crate::time::Time;
use crate::timeline::{Moment, RunThroughOffset, TimelineRoot, Track};

/// A keyed speed is not followed when it goes by faster than this.
const FASTEST_RAMP: f64 = 256.0;

/// What a timeline's time alone does not tell: how far clips have run on through waits and jumps.
#[derive(Clone, Copy)]
pub(super) struct Playhead<'a> {
    /// The run-through offsets at the line's anchor and, if the line stands still, the activation time.
    pub moment: &'a Moment,
    /// The place of the offset that is building up, and how fast it does.
    pub growing: Option<(usize, f64)>,
}

impl<'a> Playhead<'a> {
    pub fn plain(moment: &'a Moment) -> Self {
        Self { moment, growing: None }
    }
}

/// One clip of one track, and the port of its node that the walk reads.
#[derive(Clone, Copy)]
struct Placed<'a> {
    track: &'a Track,
    place: usize,
    port: usize,
    /// The line of the clip's timeline.
    line: TimeMap,
    playhead: Playhead<'a>,
}

impl Walk<'_> {
    /// Walks one port of a timeline's root, within one lap.
    pub fn timeline(&mut self, reach: &ActiveSpan, port: usize, playhead: Playhead) {
        let (node, line) = (reach.node, reach.line);
        let Some(root) = node.behaviour::<TimelineRoot>() else { return };
        let (timeline, is_still) = (root.timeline(), line.speed() == 0.0);
        let inside = if is_still {
            Time::MIN..Time::MAX
        } else {
            line.clock_range(Time::ZERO..timeline.length())
        };
        let Some(reach) = reach.between(&inside) else { return };
        (self.visit)(&reach);
        if is_still && playhead.growing.is_none() {
            return;
        }
        let times = if is_still {
            playhead.moment.activation..playhead.moment.activation + Time::FLICK
        } else {
            let ends = [reach.clock.start - Time::FLICK, reach.clock.end + Time::FLICK];
            let [a, b] = ends.map(|clock| line.time_at(clock));
            a.min(b) - Time::FLICK..a.max(b) + Time::FLICK
        };
        let top = Above { node, line, clip: None, next: reach.above };
        let port_weight = node.input_weight(port).unwrap_or(0.0);

        for (lane, feed, mixer, weight) in root.lanes_at(reach.graph, node.playable(), port) {
            if mixer.play_state() != PlayState::Playing {
                continue;
            }
            let (plan, lane) = (&timeline.shared.lanes[lane], &root.lanes[lane]);
            let weight = port_weight * weight;
            let track = &timeline.tracks()[lane.track];
            let reach = ActiveSpan {
                weight: reach.weight * weight,
                route: reach.route_through(lane.track),
                ..reach.clone()
            };

            for (place, clip) in track.clips().overlapping(times.clone()) {
                let Some(Ok(child)) = lane.clips[place].map(|clip| reach.graph.node(clip)) else {
                    continue;
                };
                let active = if is_still {
                    Time::MIN..Time::MAX
                } else {
                    line.clock_range(clip.active_span())
                };
                let Some(reach) = reach.between(&active) else { continue };
                let above = Above {
                    node: mixer,
                    line,
                    clip: Some((track.clips(), place)),
                    next: Some(&top),
                };
                let reach = ActiveSpan {
                    node: child,
                    route: reach.route_through(place),
                    above: Some(&above),
                    ..reach
                };
                for port in plan.ports_of(place, feed) {
                    let reach = ActiveSpan { route: reach.route_through(port), ..reach.clone() };
                    self.clip(&reach, Placed { track, place, port, line, playhead });
                }
            }
        }
    }

    /// Cuts a clip's reach where its extrapolation turns.
    fn clip(&mut self, reach: &ActiveSpan, placed: Placed) {
        let Placed { track, line, playhead, .. } = placed;
        let clip = &track.clips()[placed.place];
        let offsets = &playhead.moment.offsets;
        let growth = playhead.growing.map_or(0.0, |(place, rate)| {
            let unit = RunThroughOffset { amount: Time::FLICK, ..offsets[place] };
            if track.offset_of(clip, &[unit]) == Time::ZERO { 0.0 } else { rate }
        });
        let ahead = track.offset_of(clip, offsets);
        let leg_at = |time| {
            let leg = clip.leg_at(time);
            (leg.span, line.then(leg.anchor, leg.elapsed, leg.slope as f64).plus(ahead, growth))
        };
        if line.speed() == 0.0 {
            return self.leg(reach, placed, leg_at(playhead.moment.activation).1);
        }
        let own = line.clock_range(clip.start()..clip.end());
        let Some(reach) =
            (if line.is_blur(clip.duration()) { reach.between(&own) } else { Some(reach.clone()) })
        else {
            return;
        };
        for (whole, elapsed) in line.pieces(reach.clock(), leg_at) {
            if !self.may_go_on() {
                return;
            }
            if let Some(reach) = reach.between(&whole) {
                self.leg(&reach, placed, elapsed);
            }
        }
    }

    /// Cuts it again where a keyed speed changes. `elapsed` is the time into the clip.
    fn leg(&mut self, reach: &ActiveSpan, placed: Placed, elapsed: TimeMap) {
        let clip = &placed.track.clips()[placed.place];
        if elapsed.speed() == 0.0 {
            let line = TimeMap::new(
                elapsed.clock(),
                clip.local_time_after(elapsed.time_at(elapsed.clock())),
                0.0,
            );
            return self.source(&ActiveSpan { line, ..reach.clone() }, placed);
        }
        if clip.speed_ramp().is_some() && elapsed.speed().abs() > FASTEST_RAMP {
            return;
        }
        let stretch_at = |time| {
            let stretch = clip.stretch_at(time);
            (stretch.span.clone(), stretch)
        };
        for (whole, stretch) in elapsed.pieces(reach.clock(), stretch_at) {
            if !self.may_go_on() {
                return;
            }
            let (span, speed) = (clip.source_span(), stretch.speed.as_f64());
            let line = if clip.is_reversed() {
                elapsed.then(stretch.anchor, span.end - stretch.covered, -speed)
            } else {
                elapsed.then(stretch.anchor, span.start + stretch.covered, speed)
            };
            if let Some(reach) = reach.during(&whole) {
                self.source(&ActiveSpan { line, ..reach }, placed);
            }
        }
    }

    /// Goes on into what a clip plays. `reach` has the clip's local time.
    fn source(&mut self, reach: &ActiveSpan, placed: Placed) {
        let Placed { track, place, port, playhead, .. } = placed;
        let is_still = reach.line.speed() == 0.0;
        if reach.node.behaviour::<TimelineRoot>().is_none() {
            return if is_still {
            } else {
                self.node(reach, port, true)
            };
        }
        let clip = &track.clips()[place];
        let [mut outer, mut inner] = [(); 2].map(|()| self.moments.pop().unwrap_or_default());
        outer.offsets.clone_from(&playhead.moment.offsets);
        let passes = |offset: &RunThroughOffset| track.hands_down(clip, offset);
        let growing = playhead.growing.and_then(|(place, rate)| {
            let (before, offset) = (&outer.offsets[..place], &outer.offsets[place]);
            let rate = rate * clip.rate_after(offset.first - clip.start()).as_f64();
            passes(offset).then(|| (before.iter().filter(|offset| passes(offset)).count(), rate))
        });
        let mut each_lap = |walk: &mut Self, lap: &ActiveSpan| {
            let middle =
                lap.clock.start + Time::from_flicks((lap.clock.end - lap.clock.start).flicks() / 2);
            outer.time = placed.line.time_at(middle);
            outer.activation =
                if placed.line.speed() == 0.0 { playhead.moment.activation } else { outer.time };
            track.clip_at(place, &outer).write_inner_moment(&mut inner);
            let line =
                if is_still { TimeMap::new(lap.line.clock(), inner.time, 0.0) } else { lap.line };
            walk.timeline(
                &ActiveSpan { line, ..lap.clone() },
                port,
                Playhead { moment: &inner, growing },
            );
        };
        self.timeline_laps(reach, clip.is_looping() && !is_still, &mut each_lap);
        self.moments.extend([inner, outer]);
    }
}
