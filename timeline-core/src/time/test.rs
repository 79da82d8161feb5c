use super::*;

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

fn speed(text: &str) -> Speed {
    text.parse().unwrap()
}

fn rate(text: &str) -> FrameRate {
    text.parse().unwrap()
}

#[test]
fn every_spelling_of_a_decimal_is_the_same_time() {
    for text in
        ["0.5", ".5", "5e-1", "+0.50", " 0.05E1 ", "0.5000000000000000000000000000000000000001"]
    {
        assert_eq!(time(text).flicks(), 352_800_000, "{text}");
    }
    assert_eq!(time("1.1") + time("2.2"), time("3.3"));
    assert_eq!(time("-0.001").flicks(), -705_600);
    assert_eq!(time("1e-400"), Time::ZERO);
    assert_eq!(time("0e999999"), Time::ZERO);
}

#[test]
fn text_that_is_no_finite_time_is_refused() {
    for text in ["", ".", "-", "nan", "inf", "1,5", "1e", "0x10", "1.2.3", "--1"] {
        assert!(matches!(text.parse::<Time>(), Err(TimeError::NotANumber(_))), "{text}");
    }
    for text in ["315576000.001", "-1e9", "1e400"] {
        assert_eq!(text.parse::<Time>(), Err(TimeError::TimeOutOfRange), "{text}");
    }
}

#[test]
fn arithmetic_saturates() {
    assert_eq!(Time::MAX + Time::SECOND, Time::MAX);
    assert_eq!(Time::MIN - Time::SECOND, Time::MIN);
    assert_eq!(-Time::MIN, Time::MAX);
    assert_eq!(Time::MAX * speed("1.5"), Time::MAX);
    assert_eq!(Time::from_secs_f64(f64::NEG_INFINITY), Time::MIN);
}

#[test]
fn wrapping_lands_in_the_period_from_either_side() {
    assert_eq!((time("-0.5").wrapped(time("2")), time("-0.5").laps(time("2"))), (time("1.5"), -1));
    assert_eq!((time("4").wrapped(time("2")), time("4").laps(time("2"))), (Time::ZERO, 2));
    assert_eq!(time("4").wrapped(Time::ZERO), Time::ZERO);
}

#[test]
fn speeds_are_exact_ratios_in_lowest_terms() {
    assert_eq!(<(i64, i64)>::from(speed("0.7")), (7, 10));
    assert_eq!(Speed::from_f64(-0.25), Speed::new(2, -8));
    assert_eq!(speed("2/6"), Speed::new(1, 3).unwrap());
    assert_eq!(speed("0.33333333333333333333333").denominator(), 10_i64.pow(18));
    assert!(speed("1/3") < speed("0.34"));
    for text in ["1/0", "1e30", "1e-30"] {
        assert_eq!(text.parse::<Speed>(), Err(TimeError::RatioOutOfRange), "{text}");
    }
    assert!(Speed::from_f64(f64::NAN).is_err());
}

#[test]
fn steps_at_an_odd_speed_add_up_to_one_long_step() {
    for speed in [speed("13/11"), speed("-0.123456789012345678")] {
        let mut remainder = 0;
        let total: Time =
            (1..=1000).map(|n| speed.step(Time::from_flicks(n * 977), &mut remainder)).sum();
        assert_eq!(total, Time::from_flicks(500_500 * 977) * speed);
    }
}

#[test]
fn time_to_cover_is_the_first_instant_that_reaches_the_distance() {
    let (speed, distance) = (speed("13/11"), Time::SECOND);
    let needed = speed.time_to_cover(distance);
    assert!(needed * speed >= distance && (needed - Time::FLICK) * speed < distance);
}

#[test]
fn frames_survive_a_round_trip_through_time() {
    for rate in ["25", "29.97", "23.976", "11", "12.5"].map(rate) {
        assert!((-100..=90_000).all(|frame| rate.frame_at(rate.time_of(frame)) == frame), "{rate}");
    }
    assert_eq!(rate("25").frame_at(time("1.16")), 29);
    assert_eq!(rate("29.97").time_of(1) * 30_000, time("1001"));
    assert_eq!(rate("30").length_of(speed("-1.5")), time("-0.05"));
}

#[test]
fn frame_rates_outside_the_limits_are_refused() {
    for text in ["0", "-30", "10000.1", "1e99"] {
        assert_eq!(text.parse::<FrameRate>(), Err(TimeError::FrameRateOutOfRange), "{text}");
    }
}

#[test]
fn drop_frame_timecode_skips_two_labels_in_nine_minutes_of_ten() {
    let ntsc = rate("29.97");
    let frame = |fields, drop| ntsc.timecode(fields, drop).map(|time| ntsc.frame_at(time));
    assert_eq!(frame([0, 0, 59, 29], true), Ok(1799));
    assert_eq!(frame([0, 1, 0, 2], true), Ok(1800));
    assert_eq!(frame([0, 10, 0, 0], true), Ok(17_982));
    assert_eq!(frame([1, 0, 0, 0], true), Ok(107_892));
    assert_eq!(frame([1, 0, 0, 0], false), Ok(108_000));
    assert!(frame([0, 1, 0, 1], true).is_err());
    assert!(frame([0, 0, 0, 30], false).is_err());
    assert!(rate("30").timecode([0, 0, 1, 0], true).is_err());
}

#[test]
fn a_frames_timecode_reads_back_as_that_frame() {
    for (fps, drop_frame) in [("24", false), ("12.4", false), ("29.97", false), ("59.94", true)] {
        for frame in [0, 12, 23, 1799, 1800, 3600, 250_001] {
            let fields = rate(fps).timecode_of(frame, drop_frame).map(|it| it as u32);
            assert_eq!(rate(fps).timecode(fields, drop_frame), Ok(rate(fps).time_of(frame)));
        }
    }
    assert_eq!(rate("29.97").timecode_of(1800, true), [0, 1, 0, 2]);
    assert_eq!(rate("25").spell_timecode(time("3725.21")), "01:02:05:05");
}
