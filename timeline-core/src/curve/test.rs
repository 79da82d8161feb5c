use super::*;

fn at(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

fn ease(name: &str) -> Ease {
    name.parse().unwrap()
}

#[test]
fn keys_are_sorted_and_a_repeated_time_is_a_jump() {
    let keys = [(2.0, 9.0), (0.0, 0.0), (1.0, 1.0), (1.0, 5.0)]
        .map(|(time, value)| Key::new(at(time), value));
    let curve = Curve::new(keys).unwrap();
    assert_eq!(
        [-1.0, 0.5, 1.0, 1.5, 3.0].map(|t| curve.value_at(at(t))),
        [0.0, 0.5, 5.0, 7.0, 9.0]
    );
}

#[test]
fn an_infinite_tangent_of_either_sign_steps() {
    for slope in [f64::INFINITY, f64::NEG_INFINITY] {
        let curve =
            Curve::new([Key::new(at(0.0), 1.0), Key::new(at(1.0), 2.0).with_in_tangent(slope)])
                .unwrap();
        assert_eq!([0.999, 1.0].map(|t| curve.value_at(at(t))), [1.0, 2.0]);
    }
}

#[test]
fn a_tangent_is_in_value_per_second() {
    let curve =
        Curve::new([Key::new(at(0.0), 0.0).with_out_tangent(1.0), Key::new(at(2.0), 0.0)]).unwrap();
    assert!((curve.value_at(at(1.0)) - 0.25).abs() < 1e-12);
}

#[test]
fn keys_that_cannot_be_evaluated_are_refused_by_index() {
    let good = Key::new(at(0.0), 0.0);
    for bad in [
        Key::new(at(1.0), f64::NAN),
        good.clone().with_in_tangent(f64::NAN),
        good.clone().with_out_weight(1.5),
    ] {
        assert!(matches!(
            Curve::new([good.clone(), bad]),
            Err(CurveError::BadKey { index: 1, .. })
        ));
    }
    assert_eq!(Curve::new([]), Err(CurveError::Empty));
    assert_eq!(Ease::bezier([1.1, 0.0, 0.5, 1.0]), Err(CurveError::BadBezier));
}

#[test]
fn every_named_ease_leads_from_zero_to_one_without_a_jump() {
    for name in Ease::names().filter(|name| name != "step") {
        let values: Vec<f64> =
            (0..=10_000).map(|n| ease(&name).apply(f64::from(n) / 10_000.0)).collect();
        assert_eq!((values[0], values[10_000]), (0.0, 1.0), "{name}");
        assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.015), "{name}");
    }
}

#[test]
fn named_eases_have_their_usual_values() {
    let cases = [
        ("in_quad", 0.5, 0.25),
        ("easeOutCubic", 0.5, 0.875),
        ("quart-in-out", 0.25, 0.03125),
        ("in_sine", 2.0 / 3.0, 0.5),
        ("in_expo", 0.5, 0.03125),
        ("in_circ", 0.6, 0.2),
        ("in_back", 0.5, -0.087_697_5),
        ("out_bounce", 0.5, 0.765_625),
        ("out_elastic", 0.3, 0.875),
        ("ease", 0.5, 0.802_403_4),
        ("Step", 0.999, 0.0),
    ];
    for (name, u, expected) in cases {
        assert!((ease(name).apply(u) - expected).abs() < 1e-6, "{name}: {}", ease(name).apply(u));
    }
    assert!("in_out".parse::<Ease>().is_err());
}

#[test]
fn a_bezier_with_a_flat_spot_in_time_still_solves() {
    let ease = Ease::bezier([1.0, 0.0, 0.0, 1.0]).unwrap();
    assert!((ease.apply(0.5) - 0.5).abs() < 1e-9);
    // At parameter 0.25 the cubic is at x = 0.4375, y = 0.15625.
    assert!((ease.apply(0.4375) - 0.15625).abs() < 1e-9);
}
