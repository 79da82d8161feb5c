//! Lowers one bus while the clips of others play.
//!
//! It follows the clips and not their loudness, so the level after a seek can be worked out. In play
//! it moves on from where it is, and so stays smooth through a wait, a jump or a loop's seam.

#[cfg(test)]
mod test;

use std::ops::Range;

use timeline_core::timeline::sweep::{ActiveSpan, Sweep, TimeMap};
use timeline_core::{Time, Timeline};

use super::bus::{PlayingBus, buses_of, timelines_around};
use super::sound::{SEAM_FLICKS, Sound};

#[derive(Debug, Clone)]
pub(super) struct Duck {
    /// The names of the buses whose clips lower this one.
    pub under: Vec<String>,
    pub volume: f64,
    pub attack: Time,
    pub release: Time,
}

/// The ducking of one playing bus.
#[derive(Debug)]
pub(super) struct Ducking {
    duck: Duck,
    /// When the clips that lower it play, in order and apart, in the time of the outermost timeline
    /// that has one of their buses.
    clips: Vec<Range<Time>>,
    /// The variant of that timeline in which they were found.
    variant: Option<Timeline>,
    /// Those of the present step, in order. There is at least one.
    slopes: Vec<Slope>,
    /// How far along the clock it has been followed, and the outermost timeline's time there.
    reached: Option<(Time, Time)>,
}

/// A straight move of the depth of ducking, which is from 0 to 1. It then holds.
#[derive(Debug)]
struct Slope {
    /// When it takes over. After a seek that is later than its start.
    since: Time,
    clock: Range<Time>,
    depths: [f64; 2],
    /// How fast the timeline runs, or last ran. The attack and the release are in its time.
    speed: f64,
}

impl Slope {
    fn at_rest(since: Time) -> Self {
        Self { since, clock: since..since, depths: [0.0; 2], speed: 1.0 }
    }

    fn depth_at(&self, clock: Time) -> f64 {
        let (Range { start, end }, [from, to]) = (self.clock.clone(), self.depths);
        if clock >= end {
            to
        } else {
            from + (to - from) * (clock - start).fraction_of(end - start)
        }
    }
}

impl Ducking {
    pub fn new(duck: &Duck) -> Self {
        let mut slopes = Vec::with_capacity(16);
        slopes.push(Slope::at_rest(Time::MIN));
        Self { duck: duck.clone(), clips: Vec::new(), variant: None, slopes, reached: None }
    }

    /// Follows it over a `span` of its timeline's root, in a step that starts at `step_start`.
    /// Returns whether the level leaps as the span begins.
    pub fn follow(&mut self, span: &ActiveSpan, step_start: Time) -> bool {
        let clock = span.clock();
        // A root is reached once through each of its outputs.
        let is_new = self.reached.is_none_or(|(then, _)| clock.start >= then);
        let under = self.duck.under.iter().filter_map(|name| PlayingBus::find(span, name, 0));
        let owner = under.max_by_key(|bus| bus.depth).filter(|_| is_new);
        let Some((owner, (timeline, top))) = owner.zip(timelines_around(span).last()) else {
            return false;
        };
        if self.variant.as_ref().is_none_or(|known| !known.is(owner.timeline)) {
            self.find_clips(span, &owner);
        }
        self.slopes.drain(..self.place_at(step_start));

        let slack = Time::from_flicks(SEAM_FLICKS as i64);
        let reached = self.reached.replace((clock.end, top.time_at(clock.end)));
        let plays_on = reached.is_some_and(|(then, time)| {
            let may_leap = (timeline.length() - time).abs() <= slack
                || timeline.branch_times(time - slack..time + slack).next().is_some();
            then == clock.start && (may_leap || (top.time_at(then) - time).abs() <= slack)
        });
        let before = self.gain_at(clock.start);
        if !plays_on {
            self.catch_up(owner.time_map, clock.start);
        }
        let has_leapt = reached.is_some() && self.gain_at(clock.start) != before;
        self.run(owner.time_map, clock);
        has_leapt
    }

    /// The gain at a time of the clock in the present step.
    pub fn gain_at(&self, clock: Time) -> f32 {
        self.gain(self.slopes[self.place_at(clock)].depth_at(clock))
    }

    /// The move of the gain that is under way at a time of the clock: when it starts and ends, the
    /// gains there, and when another takes over.
    pub fn ramp_at(&self, clock: Time) -> (Range<Time>, [f32; 2], Time) {
        let place = self.place_at(clock);
        let (slope, next) = (&self.slopes[place], self.slopes.get(place + 1));
        let gains = slope.depths.map(|depth| self.gain(depth));
        (slope.clock.clone(), gains, next.map_or(Time::MAX, |it| it.since))
    }

    fn gain(&self, depth: f64) -> f32 {
        (1.0 - depth + self.duck.volume * depth) as f32
    }

    fn place_at(&self, clock: Time) -> usize {
        self.slopes.partition_point(|slope| slope.since <= clock).saturating_sub(1)
    }

    /// Finds them in nested timelines and on child buses too.
    fn find_clips(&mut self, span: &ActiveSpan, owner: &PlayingBus) {
        let Self { duck, clips, .. } = self;
        let under = duck.under.iter().filter_map(|name| PlayingBus::find(span, name, 0));
        let under: Vec<_> = under.map(|bus| bus.id()).collect();
        clips.clear();
        Sweep::default().whole_timeline(span.graph(), owner.root, &mut |it| {
            if Sound::of(it.node()).is_some() && buses_of(it).any(|bus| under.contains(&bus.id())) {
                clips.push(it.clock());
            }
        });
        clips.sort_by_key(|clip| clip.start);
        clips.dedup_by(|next, merged| {
            let overlaps = next.start <= merged.end;
            if overlaps {
                merged.end = merged.end.max(next.end);
            }
            overlaps
        });
        self.variant = Some(owner.timeline.clone());
    }

    /// Takes up, at `now`, the slope that playing along `time_map` would have come to.
    fn catch_up(&mut self, time_map: TimeMap, now: Time) {
        let (first, speed) =
            (self.slopes.len(), Some(time_map.speed().abs()).filter(|it| *it > 0.0));
        let settling =
            2.0 * (self.duck.attack + self.duck.release).as_secs_f64() / speed.unwrap_or(1.0);
        let start = now - Time::from_secs_f64(settling).clamp(Time::FLICK, Time::LIMIT);
        self.slopes.push(Slope::at_rest(start));
        self.run(time_map, start..now);
        self.slopes.drain(first..self.slopes.len() - 1);
        self.slopes[first].since = now;
    }

    fn run(&mut self, time_map: TimeMap, clock: Range<Time>) {
        let [a, b] = [clock.start, clock.end].map(|it| time_map.time_at(it));
        let first = self.clips.partition_point(|clip| clip.end < a.min(b));
        let near = first..self.clips.partition_point(|clip| clip.start <= a.max(b));
        let speed = time_map.speed();
        if speed == 0.0 {
            // At a wait, a clip that ends there is over and one that starts there has not begun.
            let is_inside = self.clips[near].iter().any(|clip| clip.start < a && a < clip.end);
            return self.head_for(is_inside.into(), clock.start, speed);
        }
        let mut reached = clock.start;
        for count in 0..near.len() {
            let place = if speed > 0.0 { first + count } else { near.end - 1 - count };
            let plays = time_map.clock_range(self.clips[place].clone());
            let plays = plays.start.max(reached)..plays.end.min(clock.end);
            if !plays.is_empty() {
                if reached < plays.start {
                    self.head_for(0.0, reached, speed);
                }
                self.head_for(1.0, plays.start, speed);
                reached = plays.end;
            }
        }
        if reached < clock.end {
            self.head_for(0.0, reached, speed);
        }
    }

    /// The attack and the release are each the time for the whole way.
    fn head_for(&mut self, depth: f64, now: Time, speed: f64) {
        let Some(last) = self.slopes.last() else { return };
        let speed = if speed == 0.0 { last.speed } else { speed.abs() };
        if (last.depths[1], last.speed) != (depth, speed) {
            let from = last.depth_at(now);
            let whole = if depth > 0.0 { self.duck.attack } else { self.duck.release };
            let length = Time::from_secs_f64(whole.as_secs_f64() * (depth - from).abs() / speed);
            self.slopes.push(Slope {
                since: now,
                clock: now..now + length,
                depths: [from, depth],
                speed,
            });
        }
    }
}
