//! Nested markers in the parent's time.

use super::*;

fn child() -> Timeline {
    marked(2.0, [signal("a", 0.0), signal("k", 1.0), signal("z", 2.0)]).build().unwrap()
}

fn listed(timeline: &Timeline, forward: bool) -> String {
    let cues = timeline.cues();
    let word = |cue: &Cue| format!("{}{}", cues.source(*cue).marker.name(), cue.time);
    cues.in_order(forward).iter().map(word).collect::<Vec<_>>().join(" ")
}

fn parent(clips: impl IntoIterator<Item = Clip>) -> Timeline {
    Timeline::builder().length(at(20.0)).track(control(clips)).build().unwrap()
}

#[test]
fn markers_fire_over_the_closed_source_span() {
    assert_eq!(listed(&parent([nest("n", &child(), 3.0, 2.0)]), true), "a3 k4 z5");
    let trimmed = nest("n", &child(), 3.0, 1.0).with_clip_in(at(1.0)).with_speed(speed("0.5"));
    assert_eq!(listed(&parent([trimmed]), true), "k3");
}

#[test]
fn extrapolation_and_a_clip_of_no_length_fire_none() {
    let filling = nest("n", &child(), 3.0, 2.0);
    let filling = filling.with_extrapolation(Extrapolation::Loop, Extrapolation::Loop);
    assert_eq!(listed(&parent([filling, nest("n", &child(), 9.0, 0.0)]), true), "a3 k4 z5");
}

#[test]
fn a_looped_clip_fires_each_lap_but_not_one_that_it_only_touches() {
    let looped = parent([nest("n", &child(), 0.0, 4.0).with_clip_in(at(2.0)).with_looping(true)]);
    assert_eq!(listed(&looped, true), "a0 k1 z2 a2 k3 z4");
    assert_eq!(listed(&looped, false), "z4 k3 a2 z2 k1 a0");
}

#[test]
fn the_clips_loop_replaces_the_childs_wrap() {
    let child = marked(1.0, [signal("k", 0.5)]).wrap(Wrap::Loop).build().unwrap();
    assert_eq!(listed(&parent([nest("n", &child, 0.0, 3.0)]), true), "k0.5");
}

#[test]
fn a_reversed_clip_fires_signals_backward_and_drops_waits() {
    let markers = [signal("a", 0.0), Marker::wait("w", at(1.0)), signal("k", 1.5)];
    let child = marked(2.0, markers).build().unwrap();
    assert_eq!(listed(&parent([nest("n", &child, 1.0, 2.0).with_reverse(true)]), true), "k1.5 a3");
}

#[test]
fn where_clips_meet_the_one_being_left_fires_first() {
    let joined = parent([nest("second", &child(), 2.0, 2.0), nest("first", &child(), 0.0, 2.0)]);
    assert_eq!(listed(&joined, true), "a0 k1 z2 a2 k3 z4");
    assert_eq!(listed(&joined, false), "z4 k3 a2 z2 k1 a0");
}

#[test]
fn markers_beyond_the_end_or_on_a_muted_track_are_left_out() {
    let muted = control([]).with_markers([signal("muted", 0.5)]).with_muted(true);
    let timeline = marked(1.0, [signal("late", 1.5)])
        .tracks([muted, control([nest("n", &child(), -0.5, 2.0)])])
        .build();
    assert_eq!(listed(&timeline.unwrap(), true), "k0.5");
}

#[test]
fn a_marker_two_levels_down_has_its_path_and_its_subjects_outer_name() {
    let inner = marked(2.0, [signal("k", 1.0).with_subject("walker")]).build().unwrap();
    let inner = nest("inner", &inner.with_targets([("walker", "guard")]), 1.0, 1.0).with_speed(2);
    let outer = parent([inner]).with_targets([("guard", "fox")]);
    let root = parent([nest("outer", &outer, 2.0, 8.0).with_speed(speed("0.5"))]);
    let &[cue] = root.cues().in_order(true) else { panic!("{}", listed(&root, true)) };
    let source = root.cues().source(cue);
    assert_eq!(cue.time, at(5.0));
    assert_eq!(source.path.as_deref(), Some("outer/inner"));
    assert_eq!(source.subject.as_deref(), Some("fox"));
}

#[test]
fn laps_beyond_the_parents_end_do_not_count_against_the_limit() {
    let tick = marked(0.5, [signal("t", 0.25)]).build().unwrap();
    for reverse in [false, true] {
        let endless = nest("n", &tick, -1e7, 1e8).with_looping(true).with_reverse(reverse);
        let timeline = marked(1.0, []).track(control([endless])).build().unwrap();
        assert_eq!(listed(&timeline, true), "t0.25 t0.75");
    }
}
