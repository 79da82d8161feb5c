//! Keyed speeds.

use proptest::prelude::*;

use super::*;
use crate::{Curve, Key};

fn ramp(keys: &[(f64, f64)], ease: Ease) -> Result<SpeedRamp, Fault> {
    let key = |&(time, value): &(f64, f64)| Key::new(at(time), value).with_ease(ease.clone());
    SpeedRamp::new(&Curve::new(keys.iter().map(key)).unwrap())
}

#[test]
fn distance_is_the_integral_of_the_speed_and_the_end_speeds_hold() {
    let ramp = ramp(&[(1.0, 1.0), (3.0, 3.0)], Ease::Linear).unwrap();
    for (elapsed, distance) in [(-1.0, -1.0), (0.5, 0.5), (2.0, 2.5), (3.0, 5.0), (5.0, 11.0)] {
        let error = ramp.distance_at(at(elapsed)).as_secs_f64() - distance;
        assert!(error.abs() < 1e-7, "{error} at {elapsed}");
    }
}

#[test]
fn stepped_speeds_are_exact() {
    let ramp = ramp(&[(0.0, 2.0), (1.0, 0.5), (3.0, 1.0)], Ease::Step).unwrap();
    assert_eq!([1.0, 2.0, 4.0].map(|t| ramp.distance_at(at(t))), [2.0, 2.5, 4.0].map(at));
    assert_eq!(ramp.time_to_cover(at(2.5)), at(2.0));
}

#[test]
fn keys_before_the_clip_count_only_for_the_speed_that_they_lead_to() {
    let ramp = ramp(&[(-1.0, 1.0), (1.0, 3.0)], Ease::Linear).unwrap();
    assert!((ramp.distance_at(at(1.0)).as_secs_f64() - 2.5).abs() < 1e-7);
}

#[test]
fn a_ramp_over_years_stays_small_and_true() {
    let ramp = ramp(&[(0.0, 0.5), (1e8, 1.5)], Ease::Smooth).unwrap();
    assert!((ramp.distance_at(at(1e8)).as_secs_f64() - 1e8).abs() < 1e-3);
}

#[test]
fn a_speed_outside_the_limits_is_refused() {
    for bad in [0.0, -1.0, 1001.0] {
        assert_eq!(ramp(&[(0.0, 1.0), (1.0, bad)], Ease::Linear), Err(Fault::Speed));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn time_to_cover_is_the_first_flick_that_covers(
        keys in prop::collection::vec((0.0..0.5, 0.001..4.0), 1..4), distance in 1..1_000_000_000_i64,
    ) {
        let (ramp, distance) = (ramp(&keys, Ease::Smooth).unwrap(), Time::from_flicks(distance));
        let time = ramp.time_to_cover(distance);
        prop_assert!(ramp.distance_at(time) >= distance);
        prop_assert!(ramp.distance_at(time - Time::FLICK) < distance);
    }
}
