//! What is refused, and where the error points.

use super::*;

fn fault(builder: TimelineBuilder) -> Fault {
    builder.build().unwrap_err().fault().clone()
}

fn around(clips: impl IntoIterator<Item = Clip>) -> TimelineBuilder {
    Timeline::builder().track(control(clips))
}

fn leaf() -> Timeline {
    Timeline::builder().track(track("t", [clip("c", 0.0, 1.0)])).build().unwrap()
}

#[test]
fn a_bad_clip_is_named_by_its_place_as_given() {
    for (bad, message) in [
        (clip("", 0.0, -1.0), "a clip's duration must not be negative"),
        (clip("", 0.0, 1.0).with_ease_out(at(-1.0)), "an ease must not be negative"),
        (clip("", -4e8, 1.0), "a clip's start must be within ±10 years"),
        (clip("", 3e8, 3e8), "a clip's end must be within ±10 years"),
        (clip("", 0.0, 1.0).with_speed(0), "a clip's speed must be between 0.001 and 1000"),
        (clip("", 0.0, 1.0).with_speed(1001), "a clip's speed must be between 0.001 and 1000"),
        (
            clip("", 0.0, 1e8).with_speed(1000),
            "the source time that a clip reaches must be within ±10 years",
        ),
    ] {
        let error = Clips::new([clip("", 5.0, 1.0), bad]).unwrap_err();
        assert_eq!(error.to_string(), format!("clip 2: {message}"));
    }
}

#[test]
fn a_bad_marker_is_named_by_its_track_and_place() {
    let wait = || Marker::wait("w", at(1.0));
    for (bad, expected) in [
        (signal("s", -1.0), Fault::Negative("a marker's time")),
        (wait().with_timeout(at(-1.0)), Fault::Negative("a wait's timeout")),
        (wait().with_default_choice("x"), Fault::UnknownDefault("x".to_owned())),
        (wait().with_choice("x", at(3.0)), Fault::JumpOutside),
        (Marker::jump("j", at(1.0), at(-1.0)), Fault::JumpOutside),
    ] {
        let markers = control([]).with_markers([signal("good", 0.0), bad]);
        let error = marked(2.0, []).track(markers).build().unwrap_err();
        assert_eq!((error.track(), error.marker(), error.fault()), (Some(1), Some(1), &expected));
    }
}

#[test]
fn nothing_of_zero_length_loops() {
    assert_eq!(fault(Timeline::builder().wrap(Wrap::Loop)), Fault::EmptyLoop);
    let empty = Timeline::builder().build().unwrap();
    assert_eq!(fault(around([nest("n", &empty, 0.0, 1.0).with_looping(true)])), Fault::EmptyLoop);
}

#[test]
fn an_output_weight_must_be_finite_and_not_negative() {
    for bad in [f32::NAN, f32::INFINITY, -0.5] {
        assert_eq!(fault(Timeline::builder().fades(Fades::new(bad))), Fault::Weight);
    }
}

#[test]
fn a_nested_jump_and_a_choice_that_leaves_its_clip_are_refused() {
    let jumps = marked(2.0, [Marker::jump("back", at(1.0), at(0.0))]).build().unwrap();
    assert_eq!(fault(around([nest("n", &jumps, 0.0, 2.0)])), Fault::NestedJump("back".to_owned()));
    let asks = marked(2.0, [Marker::wait("w", at(0.5)).with_choice("on", at(2.0))]);
    let trimmed = nest("n", &asks.build().unwrap(), 0.0, 1.0);
    assert_eq!(fault(around([trimmed])), Fault::ChoiceOutsideClip("on".to_owned()));
}

#[test]
fn sixty_four_levels_play_and_one_more_is_refused() {
    let wrap = |child: &Timeline| {
        Timeline::builder().tracks([control([nest("n", child, 0.0, 1.0)]), track("t", [])])
    };
    let deepest = (0..64).fold(leaf(), |child, _| wrap(&child).build().unwrap());
    let mut director = crate::Director::new(&deepest, &Bindings::new()).unwrap();
    director.advance(at(0.5));
    assert_eq!(director.graph().outputs().next().unwrap().evaluated_weight().value(), 1.0);
    assert_eq!(fault(wrap(&deepest)), Fault::TooDeep);
}

#[test]
fn nested_speeds_may_multiply_to_a_million() {
    let faster = |child: &Timeline, by: i32| around([nest("n", child, 0.0, 1.0).with_speed(by)]);
    let million = faster(&faster(&leaf(), 1000).build().unwrap(), 1000).build().unwrap();
    assert_eq!(fault(faster(&million, 2)), Fault::TooFast);
}

#[test]
fn sequences_nested_to_explode_are_refused_before_any_node_is_made() {
    let tenfold = |child: &Timeline| around((0..10).map(|_| nest("n", child, 0.0, 1.0)));
    let large = (0..5).fold(leaf(), |child, _| tenfold(&child).build().unwrap());
    assert!(large.playable_count() >= 400_000);
    assert_eq!(fault(tenfold(&large)), Fault::TooManyPlayables);
}

#[test]
fn markers_looped_to_explode_are_refused() {
    let tick = marked(0.001, [signal("t", 0.0)]).build().unwrap();
    assert_eq!(
        fault(around([nest("n", &tick, 0.0, 1e8).with_looping(true)])),
        Fault::TooManyMarkers
    );
}

#[test]
fn waits_that_reversal_drops_cost_nothing_to_lay_out() {
    let tick = marked(0.001, [Marker::wait("w", at(0.0))]).build().unwrap();
    let clip = nest("n", &tick, 0.0, 3000.0).with_looping(true).with_reverse(true);
    assert_eq!(around(vec![clip; 10_000]).build().unwrap().all_markers().count(), 0);
}
