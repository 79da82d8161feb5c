//! Clips against the written rules, applied by brute force.

use std::ops::Range;

use proptest::prelude::*;

use super::*;
use crate::timeline::interval_index::IntervalIndex;

const MODES: [Extrapolation; 5] = [
    Extrapolation::None,
    Extrapolation::Hold,
    Extrapolation::Loop,
    Extrapolation::PingPong,
    Extrapolation::Continue,
];

/// A clip in whole seconds, so that ties and joints are common.
#[derive(Clone, Copy, Debug)]
struct Plain {
    start: i64,
    length: i64,
    eases: [i64; 2],
    modes: [Extrapolation; 2],
}

impl Plain {
    fn end(&self) -> i64 {
        self.start + self.length
    }

    fn clip(&self) -> Clip {
        clip("", self.start as f64, self.length as f64)
            .with_clip_in(at(1.0))
            .with_speed(speed("1.5"))
            .with_ease_in(Time::from_secs(self.eases[0]))
            .with_ease_out(Time::from_secs(self.eases[1]))
            .with_extrapolation(self.modes[0], self.modes[1])
    }

    fn local_time(&self, t: f64) -> f64 {
        let (x, d) = (t - self.start as f64, self.length as f64);
        let y = match self.modes[usize::from(x >= 0.0)] {
            _ if (0.0..d).contains(&x) => x,
            Extrapolation::Loop => x.rem_euclid(d),
            Extrapolation::PingPong => d - (x.rem_euclid(2.0 * d) - d).abs(),
            Extrapolation::Continue => x,
            _ => x.clamp(0.0, d),
        };
        1.0 + 1.5 * y
    }
}

fn plain() -> impl Strategy<Value = Plain> {
    let mode = || prop::sample::select(&MODES[..]);
    (0..16_i64, 0..6_i64, [0..7_i64, 0..7], [mode(), mode()])
        .prop_map(|(start, length, eases, modes)| Plain { start, length, eases, modes })
}

fn active_span(all: &[Plain], place: usize) -> Range<f64> {
    let this = all[place];
    let latest = all[..place].iter().rev().max_by_key(|other| other.end());
    let from = match latest {
        _ if this.modes[0] == Extrapolation::None => this.start as f64,
        None => f64::MIN,
        Some(other) if other.modes[1] != Extrapolation::None => this.start as f64,
        Some(other) => other.end().min(this.start) as f64,
    };
    let is_covered = all.iter().any(|other| (other.start..other.end()).contains(&this.end()));
    let next = all.iter().map(|other| other.start).filter(|start| *start >= this.end()).min();
    if is_covered || this.modes[1] == Extrapolation::None {
        from..this.end() as f64
    } else {
        from..next.map_or(f64::MAX, |next| next as f64)
    }
}

fn weight(all: &[Plain], place: usize, t: f64) -> f64 {
    let blend = |after: usize| match (after.checked_sub(1).map(|a| all[a]), all.get(after)) {
        (Some(a), Some(b)) if b.start < a.end() && b.end() >= a.end() => a.end() - b.start,
        _ => 0,
    };
    let (this, blends) = (all[place], [blend(place), blend(place + 1)]);
    let mix = |side: usize| match blends[side] {
        0 => this.eases[side].min(this.length - blends[1 - side]) as f64,
        blend => blend as f64,
    };
    let smooth = |distance: f64, over: f64| {
        let v = if over == 0.0 { 1.0 } else { (distance / over).clamp(0.0, 1.0) };
        v * v * (3.0 - 2.0 * v)
    };
    smooth(t - this.start as f64, mix(0)) * smooth(this.end() as f64 - t, mix(1))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn gaps_blends_and_local_times_follow_the_rules(given in prop::collection::vec(plain(), 0..8)) {
        let clips = Clips::new(given.iter().map(Plain::clip)).unwrap();
        let mut all: Vec<Plain> = given.into_iter().filter(|plain| plain.length > 0).collect();
        all.sort_by_key(|plain| (plain.start, plain.length));
        for t in (-4..60).map(|half| f64::from(half) / 2.0) {
            let expected: Vec<usize> =
                (0..all.len()).filter(|&place| active_span(&all, place).contains(&t)).collect();
            let found: Vec<usize> = clips.active_at(at(t)).map(|(place, _)| place).collect();
            prop_assert_eq!(&found, &expected, "at {}", t);

            for place in found {
                prop_assert_eq!(clips[place].local_time_at(at(t)), at(all[place].local_time(t)));
                let error = f64::from(clips[place].weight_at(at(t))) - weight(&all, place, t);
                prop_assert!(error.abs() < 1e-6, "clip {} at {}", place, t);
            }
        }
    }

    #[test]
    fn a_span_finds_every_clip_that_it_touches(
        given in prop::collection::vec(plain(), 0..12), from in -2..24_i64, length in 1..8_i64,
    ) {
        let clips = Clips::new(given.iter().map(Plain::clip)).unwrap();
        let span = Time::from_secs(from)..Time::from_secs(from + length);
        let touches = |clip: &Clip| {
            !clip.active.is_empty() && clip.active.start < span.end && span.start < clip.active.end
        };
        let expected = clips.iter().enumerate().filter(|(_, clip)| touches(clip));
        prop_assert!(clips.overlapping(span.clone()).map(|found| found.0).eq(expected.map(|e| e.0)));
    }

    #[test]
    fn the_index_finds_what_a_scan_finds(ends in prop::collection::vec(0..20_i64, 0..40), time in -1..21_i64) {
        let index = IntervalIndex::new(ends.iter().copied().map(Time::from_flicks));
        for first in 0..ends.len() + 2 {
            let expected = (first..ends.len()).find(|&place| ends[place] > time);
            prop_assert_eq!(index.next_ending_after(Time::from_flicks(time), first), expected);
        }
    }
}

#[test]
fn a_cross_fade_mirrors_the_one_curve_that_is_given() {
    let linear = Fade::default().with_curve(Ease::Linear);
    let weights = |clips: [Clip; 2]| {
        let clips = Clips::new(clips).unwrap();
        [0, 1].map(|place| clips[place].weight_at(at(2.5)))
    };
    let (a, b) = (clip("a", 0.0, 4.0), clip("b", 2.0, 4.0));
    assert_eq!(weights([a.clone(), b.clone()]), [0.84375, 0.15625]);
    assert_eq!(weights([a.clone().with_ease_out(linear.clone()), b.clone()]), [0.75, 0.25]);
    assert_eq!(weights([a.clone(), b.clone().with_ease_in(linear.clone())]), [0.75, 0.25]);
    let smooth = Fade::default().with_curve(Ease::Smooth);
    assert_eq!(weights([a.with_ease_out(linear), b.with_ease_in(smooth)]), [0.75, 0.15625]);
}

#[test]
fn a_reversed_clip_plays_the_same_span_backward() {
    let clip = clip("a", 1.0, 2.0).with_clip_in(at(3.0)).with_speed(2).with_reverse(true);
    assert_eq!([1.0, 1.5, 3.0].map(|t| clip.local_time_at(at(t))), [7.0, 6.0, 3.0].map(at));
    assert_eq!([7.5, 6.0, 3.0].map(|t| clip.time_of(at(t))), [None, Some(at(1.5)), Some(at(3.0))]);
}

#[test]
fn a_source_wraps_or_clamps_and_one_of_no_length_holds() {
    let source_time = |length: f64, looping: bool, local: f64| {
        let clip = Clip::new("", Arc::new(Source(Some(at(length)))), at(0.0), at(9.0));
        clip.with_looping(looping).source_time_of(at(local)).as_secs_f64()
    };
    assert_eq!([-0.5, 2.0, 2.5].map(|local| source_time(2.0, true, local)), [1.5, 0.0, 0.5]);
    assert_eq!([-0.5, 2.0, 2.5].map(|local| source_time(2.0, false, local)), [0.0, 2.0, 2.0]);
    assert_eq!([true, false].map(|looping| source_time(0.0, looping, 1.0)), [0.0, 0.0]);
}

#[test]
fn beyond_an_end_the_weight_stays_even_if_an_ease_is_longer_than_the_clip() {
    let ease = Fade::new(at(4.0)).with_curve(Ease::Linear);
    let weights = |clip: Clip| [0.0, 1.0, 3.0, 4.0].map(|t| clip.weight_at(at(t)));
    assert_eq!(weights(clip("a", 1.0, 2.0).with_ease_in(ease.clone())), [0.0, 0.0, 0.5, 0.5]);
    assert_eq!(weights(clip("a", 1.0, 2.0).with_ease_out(ease)), [0.5, 0.5, 0.0, 0.0]);
}
