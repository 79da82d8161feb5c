//! The walk through a timeline. It reads the clips' timing, never their nodes' times.

use super::{Above, ActiveSpan, TimeMap, Walk};
use crate::graph::PlayState;
use crate::time::Time;
use crate::timeline::{Moment, RunThroughOffset, TimelineRoot, Track};

/// A keyed speed is not followed when it goes by faster than this.
const FASTEST_RAMP: f64 = 256.0;

/// How far clips have run on through waits and jumps, which a timeline's time alone does not tell.
#[derive(Clone, Copy)]
pub(super) struct RunThrough<'a> {
    /// The run-through offsets at the time map's anchor and, if the time map stands still, the activation time.
    pub moment: &'a Moment,
    /// The place of the offset that is building up, and how fast it does.
    pub growing: Option<(usize, f64)>,
}

impl<'a> RunThrough<'a> {
    pub fn plain(moment: &'a Moment) -> Self {
        Self { moment, growing: None }
    }
}

/// One clip of one track, and the port of its node that the walk reads.
#[derive(Clone, Copy)]
struct ClipVisit<'a> {
    track: &'a Track,
    place: usize,
    port: usize,
    /// The time map of the clip's timeline.
    time_map: TimeMap,
    run_through: RunThrough<'a>,
}

impl Walk<'_> {
    /// Walks one port of a timeline's root, within one lap.
    pub fn timeline(&mut self, span: &ActiveSpan, port: usize, run_through: RunThrough) {
        let (node, time_map) = (span.node, span.time_map);
        let Some(root) = node.behaviour::<TimelineRoot>() else { return };
        let (timeline, is_still) = (root.timeline(), time_map.speed() == 0.0);
        let clock_range =
            |times| if is_still { Time::MIN..Time::MAX } else { time_map.clock_range(times) };
        let Some(span) = span.between(&clock_range(Time::ZERO..timeline.length())) else { return };
        (self.visit)(&span);
        if is_still && run_through.growing.is_none() {
            return;
        }
        let times = if is_still {
            run_through.moment.activation..run_through.moment.activation + Time::FLICK
        } else {
            let ends = [span.clock.start - Time::FLICK, span.clock.end + Time::FLICK];
            let [a, b] = ends.map(|clock| time_map.time_at(clock));
            a.min(b) - Time::FLICK..a.max(b) + Time::FLICK
        };
        let top = Above { node, time_map, clip: None, next: span.above };
        let port_weight = node.input_weight(port).unwrap_or(0.0);

        for input in root.tracks_on_port(span.graph, node.playable(), port) {
            let (track, mixer) = (input.track, input.mixer);
            if mixer.play_state() != PlayState::Playing {
                continue;
            }
            let span = ActiveSpan {
                weight: span.weight * (port_weight * input.weight),
                route: span.route_through(input.lane.track),
                ..span.clone()
            };

            for (place, child) in input.clips(times.clone()) {
                let active = clock_range(track.clips()[place].active_span());
                let Some(span) = span.between(&active) else { continue };
                let clip = Some((track.clips(), place));
                let above = Above { node: mixer, time_map, clip, next: Some(&top) };
                let span = ActiveSpan {
                    node: child,
                    route: span.route_through(place),
                    above: Some(&above),
                    ..span
                };
                for port in input.ports_of(place) {
                    let span = ActiveSpan { route: span.route_through(port), ..span.clone() };
                    self.clip(&span, ClipVisit { track, place, port, time_map, run_through });
                }
            }
        }
    }

    /// Cuts a clip's span where its extrapolation turns.
    fn clip(&mut self, span: &ActiveSpan, visited: ClipVisit) {
        let ClipVisit { track, time_map, run_through, .. } = visited;
        let clip = &track.clips()[visited.place];
        let offsets = &run_through.moment.offsets;
        let growth = run_through.growing.map_or(0.0, |(place, rate)| {
            let unit = RunThroughOffset { amount: Time::FLICK, ..offsets[place] };
            if track.offset_of(clip, &[unit]) == Time::ZERO { 0.0 } else { rate }
        });
        let ahead = track.offset_of(clip, offsets);
        let piece_at = |time| {
            let piece = clip.piece_at(time);
            let elapsed = time_map.then(piece.anchor, piece.elapsed, piece.slope as f64);
            (piece.span, elapsed.plus(ahead, growth))
        };
        if time_map.speed() == 0.0 {
            return self.piece(span, visited, piece_at(run_through.moment.activation).1);
        }
        let own = time_map.clock_range(clip.start()..clip.end());
        let is_too_fast = time_map.repeats_too_fast(clip.duration());
        let span = if is_too_fast { span.between(&own) } else { Some(span.clone()) };
        let Some(span) = span else { return };
        for (whole, elapsed) in time_map.pieces(span.clock(), piece_at) {
            if !self.may_go_on() {
                return;
            }
            if let Some(span) = span.between(&whole) {
                self.piece(&span, visited, elapsed);
            }
        }
    }

    /// Cuts a clip's span where a keyed speed changes. `elapsed` is the time into the clip.
    fn piece(&mut self, span: &ActiveSpan, visited: ClipVisit, elapsed: TimeMap) {
        let clip = &visited.track.clips()[visited.place];
        if elapsed.speed() == 0.0 {
            let held = clip.local_time_after(elapsed.time_at(elapsed.clock()));
            let time_map = TimeMap::new(elapsed.clock(), held, 0.0);
            return self.source(&ActiveSpan { time_map, ..span.clone() }, visited);
        }
        if clip.speed_ramp().is_some() && elapsed.speed().abs() > FASTEST_RAMP {
            return;
        }
        let speed_segment_at = |time| {
            let segment = clip.speed_segment_at(time);
            (segment.span.clone(), segment)
        };
        for (whole, segment) in elapsed.pieces(span.clock(), speed_segment_at) {
            if !self.may_go_on() {
                return;
            }
            let (played, speed) = (clip.source_span(), segment.speed.as_f64());
            let time_map = if clip.is_reversed() {
                elapsed.then(segment.anchor, played.end - segment.covered, -speed)
            } else {
                elapsed.then(segment.anchor, played.start + segment.covered, speed)
            };
            if let Some(span) = span.during(&whole) {
                self.source(&ActiveSpan { time_map, ..span }, visited);
            }
        }
    }

    /// Goes on into what a clip plays. `span` has the clip's local time.
    fn source(&mut self, span: &ActiveSpan, visited: ClipVisit) {
        let ClipVisit { track, place, port, run_through, .. } = visited;
        let is_still = span.time_map.speed() == 0.0;
        if span.node.behaviour::<TimelineRoot>().is_none() {
            if !is_still {
                self.node(span, port, true);
            }
            return;
        }
        let clip = &track.clips()[place];
        let [mut outer, mut inner] = [(); 2].map(|()| self.moments.pop().unwrap_or_default());
        outer.offsets.clone_from(&run_through.moment.offsets);
        let passes = |offset: &RunThroughOffset| track.passes_to_nested(clip, offset);
        let growing = run_through.growing.and_then(|(place, rate)| {
            let (before, offset) = (&outer.offsets[..place], &outer.offsets[place]);
            let rate = rate * clip.rate_after(offset.first - clip.start()).as_f64();
            passes(offset).then(|| (before.iter().filter(|offset| passes(offset)).count(), rate))
        });
        let mut each_lap = |walk: &mut Self, lap: &ActiveSpan| {
            let middle =
                lap.clock.start + Time::from_flicks((lap.clock.end - lap.clock.start).flicks() / 2);
            outer.time = visited.time_map.time_at(middle);
            outer.activation = if visited.time_map.speed() == 0.0 {
                run_through.moment.activation
            } else {
                outer.time
            };
            track.clip_at(place, &outer).write_inner_moment(&mut inner);
            let time_map = if is_still {
                TimeMap::new(lap.time_map.clock(), inner.time, 0.0)
            } else {
                lap.time_map
            };
            let lap = ActiveSpan { time_map, ..lap.clone() };
            walk.timeline(&lap, port, RunThrough { moment: &inner, growing });
        };
        self.timeline_laps(span, clip.is_looping() && !is_still, &mut each_lap);
        self.moments.extend([inner, outer]);
    }
}
