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
    /// For its own timeline and each one around that, from the innermost.
    lines: Vec<Lines>,
    /// When any of those play in the stretch of the clock that is being followed.
    heard: Vec<Range<Time>>,
    /// Those of the present step, in order. There is at least one.
    slopes: Vec<Slope>,
    reached: Option<Reached>,
}

/// The clips of one timeline that lower the bus. Those of a nested timeline on the way to the bus are
/// kept apart, as it may have run on through a wait or a jump.
#[derive(Debug, Default)]
struct Lines {
    /// When they play, in order and apart.
    times: Vec<Range<Time>>,
    /// The variant of the timeline in which they were found.
    variant: Option<Timeline>,
}

/// How far a bus has been followed.
#[derive(Clone, Copy, Debug)]
struct Reached {
    clock: Time,
    /// The time of its own timeline.
    time: Time,
    seeks: Option<u32>,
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

impl Lines {
    /// Adds the parts of a stretch of the clock in which they play.
    fn add_heard(&self, time_map: TimeMap, clock: &Range<Time>, heard: &mut Vec<Range<Time>>) {
        let [a, b] = [clock.start, clock.end].map(|it| time_map.time_at(it));
        let first = self.times.partition_point(|line| line.end < a.min(b));
        for line in self.times[first..].iter().take_while(|line| line.start <= a.max(b)) {
            if time_map.speed() == 0.0 {
                // At a wait, a clip that ends there is over and one that starts there has not begun.
                heard.extend((line.start < a && a < line.end).then(|| clock.clone()));
            } else {
                let plays = time_map.clock_range(line.clone());
                let plays = plays.start.max(clock.start)..plays.end.min(clock.end);
                heard.extend(Some(plays).filter(|it| !it.is_empty()));
            }
        }
    }
}

/// Sorts spans, and joins those that touch.
fn merge(spans: &mut Vec<Range<Time>>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, merged| {
        let touches = next.start <= merged.end;
        if touches {
            merged.end = merged.end.max(next.end);
        }
        touches
    });
}

impl Ducking {
    pub fn new(duck: &Duck) -> Self {
        let mut slopes = Vec::with_capacity(16);
        slopes.push(Slope::at_rest(Time::MIN));
        let heard = Vec::with_capacity(16);
        Self { duck: duck.clone(), lines: Vec::new(), heard, slopes, reached: None }
    }

    /// Follows it over a `span` of its timeline's root, in a step that starts at `step_start`.
    /// Returns whether the level leaps as the span begins.
    pub fn follow(&mut self, span: &ActiveSpan, step_start: Time) -> bool {
        let (clock, time_map, seeks) = (span.clock(), span.line(), span.seeks());
        // A root is reached once through each of its outputs.
        if self.reached.is_some_and(|then| clock.start < then.clock) {
            return false;
        }
        self.find_lines(span);
        self.slopes.drain(..self.place_at(step_start));
        let now = Reached { clock: clock.end, time: time_map.time_at(clock.end), seeks };
        let (then, before) = (self.reached.replace(now), self.gain_at(clock.start));
        let unsought = then.filter(|then| then.seeks == seeks);
        let is_in_place = unsought.is_some_and(|then| {
            (time_map.time_at(clock.start) - then.time).flicks().abs() <= SEAM_FLICKS as i64
        });
        let has_no_gap = unsought.is_some_and(|then| then.clock == clock.start);
        match unsought {
            Some(_) if has_no_gap && (is_in_place || seeks.is_some()) => {}
            Some(then) if is_in_place => self.resume(then.clock, clock.start),
            _ => self.catch_up(span),
        }
        self.run(span, clock.clone());
        then.is_some() && !(is_in_place && has_no_gap) && self.gain_at(clock.start) != before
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

    /// Finds them in nested timelines and on child buses too, unless they are known.
    fn find_lines(&mut self, span: &ActiveSpan) {
        let Self { duck, lines, .. } = self;
        lines.resize_with(timelines_around(span).count(), Lines::default);
        let mut inner = None;
        for ((depth, root, timeline, _), lines) in timelines_around(span).zip(lines) {
            let inner = inner.replace(root);
            if lines.variant.as_ref().is_some_and(|known| known.is(timeline)) {
                continue;
            }
            let under = duck.under.iter().filter_map(|name| PlayingBus::find(span, name, 0));
            let under: Vec<_> = under.filter(|bus| bus.depth >= depth).map(|it| it.id()).collect();
            let lowers = |sound: &ActiveSpan| {
                let shared =
                    buses_of(sound).find_map(|it| PlayingBus::find(span, &it.bus.name, depth));
                shared.is_some_and(|bus| bus.onward(span).any(|it| under.contains(&it.id())))
            };
            lines.variant = Some(timeline.clone());
            lines.times.clear();
            if !under.is_empty() {
                Sweep::default().whole_timeline(span.graph(), root, &mut |it| {
                    let is_inner = it.above().any(|it| Some(it.node().playable()) == inner);
                    if Sound::of(it.node()).is_some() && !is_inner && lowers(it) {
                        lines.times.push(it.clock());
                    }
                });
            }
            merge(&mut lines.times);
        }
    }

    /// Goes on at `now` from where it was as a pause began.
    fn resume(&mut self, paused: Time, now: Time) {
        let Some(last) = self.slopes.last() else { return };
        let clock = last.clock.start.max(paused)..last.clock.end.max(paused);
        let depths = [last.depth_at(paused), last.depths[1]];
        self.slopes.push(Slope {
            since: now,
            clock: now..now + (clock.end - clock.start),
            depths,
            ..*last
        });
    }

    /// Takes up the slope that playing straight up to a span would have come to.
    fn catch_up(&mut self, span: &ActiveSpan) {
        let (first, now) = (self.slopes.len(), span.clock().start);
        let speed = Some(span.line().speed().abs()).filter(|it| *it > 0.0);
        let settling =
            2.0 * (self.duck.attack + self.duck.release).as_secs_f64() / speed.unwrap_or(1.0);
        let start = now - Time::from_secs_f64(settling).clamp(Time::FLICK, Time::LIMIT);
        self.slopes.push(Slope::at_rest(start));
        self.run(span, start..now);
        self.slopes.drain(first..self.slopes.len() - 1);
        self.slopes[first].since = now;
    }

    /// Follows the times of a span's timelines over a stretch of the clock.
    fn run(&mut self, span: &ActiveSpan, clock: Range<Time>) {
        self.heard.clear();
        for ((.., time_map), lines) in timelines_around(span).zip(&self.lines) {
            lines.add_heard(time_map, &clock, &mut self.heard);
        }
        merge(&mut self.heard);
        self.slope_through(clock, span.line().speed());
    }

    fn slope_through(&mut self, clock: Range<Time>, speed: f64) {
        let mut reached = clock.start;
        for place in 0..self.heard.len() {
            let heard = self.heard[place].clone();
            if reached < heard.start {
                self.head_for(0.0, reached, speed);
            }
            self.head_for(1.0, heard.start, speed);
            reached = heard.end;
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
