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
    /// The run-through offsets at the time map's anchor and, if the time map stands still, the activation time.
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
    /// The time map of the clip's timeline.
    time_map: TimeMap,
    playhead: Playhead<'a>,
}

impl Walk<'_> {
    /// Walks one port of a timeline's root, within one lap.
    pub fn timeline(&mut self, span: &ActiveSpan, port: usize, playhead: Playhead) {
        let (node, time_map) = (span.node, span.time_map);
        let Some(root) = node.behaviour::<TimelineRoot>() else { return };
        let (timeline, is_still) = (root.timeline(), time_map.speed() == 0.0);
        let inside = if is_still {
            Time::MIN..Time::MAX
        } else {
            time_map.clock_range(Time::ZERO..timeline.length())
        };
        let Some(span) = span.between(&inside) else { return };
        (self.visit)(&span);
        if is_still && playhead.growing.is_none() {
            return;
        }
        let times = if is_still {
            playhead.moment.activation..playhead.moment.activation + Time::FLICK
        } else {
            let ends = [span.clock.start - Time::FLICK, span.clock.end + Time::FLICK];
            let [a, b] = ends.map(|clock| time_map.time_at(clock));
            a.min(b) - Time::FLICK..a.max(b) + Time::FLICK
        };
        let top = Above { node, time_map, clip: None, next: span.above };
        let port_weight = node.input_weight(port).unwrap_or(0.0);

        for (lane, feed, mixer, weight) in root.lanes_at(span.graph, node.playable(), port) {
            if mixer.play_state() != PlayState::Playing {
                continue;
            }
            let (plan, lane) = (&timeline.shared.lanes[lane], &root.lanes[lane]);
            let weight = port_weight * weight;
            let track = &timeline.tracks()[lane.track];
            let span = ActiveSpan {
                weight: span.weight * weight,
                route: span.route_through(lane.track),
                ..span.clone()
            };

            for (place, clip) in track.clips().overlapping(times.clone()) {
                let Some(Ok(child)) = lane.clips[place].map(|clip| span.graph.node(clip)) else {
                    continue;
                };
                let active = if is_still {
                    Time::MIN..Time::MAX
                } else {
                    time_map.clock_range(clip.active_span())
                };
                let Some(span) = span.between(&active) else { continue };
                let above = Above {
                    node: mixer,
                    time_map,
                    clip: Some((track.clips(), place)),
                    next: Some(&top),
                };
                let span = ActiveSpan {
                    node: child,
                    route: span.route_through(place),
                    above: Some(&above),
                    ..span
                };
                for port in plan.ports_of(place, feed) {
                    let span = ActiveSpan { route: span.route_through(port), ..span.clone() };
                    self.clip(&span, Placed { track, place, port, time_map, playhead });
                }
            }
        }
    }

    /// Cuts a clip's span where its extrapolation turns.
    fn clip(&mut self, span: &ActiveSpan, placed: Placed) {
        let Placed { track, time_map, playhead, .. } = placed;
        let clip = &track.clips()[placed.place];
        let offsets = &playhead.moment.offsets;
        let growth = playhead.growing.map_or(0.0, |(place, rate)| {
            let unit = RunThroughOffset { amount: Time::FLICK, ..offsets[place] };
            if track.offset_of(clip, &[unit]) == Time::ZERO { 0.0 } else { rate }
        });
        let ahead = track.offset_of(clip, offsets);
        let leg_at = |time| {
            let leg = clip.leg_at(time);
            (leg.span, time_map.then(leg.anchor, leg.elapsed, leg.slope as f64).plus(ahead, growth))
        };
        if time_map.speed() == 0.0 {
            return self.leg(span, placed, leg_at(playhead.moment.activation).1);
        }
        let own = time_map.clock_range(clip.start()..clip.end());
        let Some(span) = (if time_map.is_blur(clip.duration()) {
            span.between(&own)
        } else {
            Some(span.clone())
        }) else {
            return;
        };
        for (whole, elapsed) in time_map.pieces(span.clock(), leg_at) {
            if !self.may_go_on() {
                return;
            }
            if let Some(span) = span.between(&whole) {
                self.leg(&span, placed, elapsed);
            }
        }
    }

    /// Cuts it again where a keyed speed changes. `elapsed` is the time into the clip.
    fn leg(&mut self, span: &ActiveSpan, placed: Placed, elapsed: TimeMap) {
        let clip = &placed.track.clips()[placed.place];
        if elapsed.speed() == 0.0 {
            let time_map = TimeMap::new(
                elapsed.clock(),
                clip.local_time_after(elapsed.time_at(elapsed.clock())),
                0.0,
            );
            return self.source(&ActiveSpan { time_map, ..span.clone() }, placed);
        }
        if clip.speed_ramp().is_some() && elapsed.speed().abs() > FASTEST_RAMP {
            return;
        }
        let stretch_at = |time| {
            let stretch = clip.stretch_at(time);
            (stretch.span.clone(), stretch)
        };
        for (whole, stretch) in elapsed.pieces(span.clock(), stretch_at) {
            if !self.may_go_on() {
                return;
            }
            let (played, speed) = (clip.source_span(), stretch.speed.as_f64());
            let time_map = if clip.is_reversed() {
                elapsed.then(stretch.anchor, played.end - stretch.covered, -speed)
            } else {
                elapsed.then(stretch.anchor, played.start + stretch.covered, speed)
            };
            if let Some(span) = span.during(&whole) {
                self.source(&ActiveSpan { time_map, ..span }, placed);
            }
        }
    }

    /// Goes on into what a clip plays. `span` has the clip's local time.
    fn source(&mut self, span: &ActiveSpan, placed: Placed) {
        let Placed { track, place, port, playhead, .. } = placed;
        let is_still = span.time_map.speed() == 0.0;
        if span.node.behaviour::<TimelineRoot>().is_none() {
            return if is_still {
            } else {
                self.node(span, port, true)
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
            outer.time = placed.time_map.time_at(middle);
            outer.activation = if placed.time_map.speed() == 0.0 {
                playhead.moment.activation
            } else {
                outer.time
            };
            track.clip_at(place, &outer).write_inner_moment(&mut inner);
            let time_map = if is_still {
                TimeMap::new(lap.time_map.clock(), inner.time, 0.0)
            } else {
                lap.time_map
            };
            walk.timeline(
                &ActiveSpan { time_map, ..lap.clone() },
                port,
                Playhead { moment: &inner, growing },
            );
        };
        self.timeline_laps(span, clip.is_looping() && !is_still, &mut each_lap);
        self.moments.extend([inner, outer]);
    }
}
