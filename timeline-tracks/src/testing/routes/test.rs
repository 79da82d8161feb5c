use timeline_core::Time;

use super::Routes;
use crate::{Sequence, stage::Run};

fn story(duration: u32, markers: &str) -> Sequence {
    let text =
        format!("{{ duration: {duration}, tracks: [{{ type: signal, markers: [{markers}] }}] }}");
    Sequence::from_yaml(&text).unwrap()
}

/// Each route's name, its end in seconds, and the signals that playing it gives.
fn played(sequence: &Sequence, linger: Time) -> Vec<(String, f64, String)> {
    let Routes { routes, left_out } = Routes::of(sequence, linger).unwrap();
    assert_eq!(left_out, [""; 0]);
    let play = |route: super::Route| {
        let mut run = Run::new(sequence, route.script.clone()).unwrap();
        run.advance(route.end).unwrap();
        let events = run.frame().unwrap().events.into_iter().filter(|it| it.kind == "signal");
        (route.to_string(), route.end.as_secs_f64(), events.filter_map(|it| it.name).collect())
    };
    routes.into_iter().map(play).collect()
}

fn expect(routes: &[(&str, f64, &str)]) -> Vec<(String, f64, String)> {
    routes.iter().map(|&(name, end, signals)| (name.into(), end, signals.into())).collect()
}

#[test]
fn choice_that_only_another_choice_leads_to_is_taken() {
    let sequence = story(
        9,
        "{ type: wait, name: p, time: 1, choices: { a: 8, b: 2 }, default: a },
         { type: wait, name: q, time: 3, choices: { c: 4, d: 6 }, default: d },
         { name: C, time: 5 }, { name: D, time: 7 }, { name: A, time: 8 }",
    );
    let routes = [
        ("the defaults", 2.0, "A"),
        ("choice `b` at `p`, choice `c` at `q`", 7.0, "CDA"),
        ("choice `b` at `p`", 5.0, "DA"),
    ];
    assert_eq!(played(&sequence, Time::ZERO), expect(&routes));
}

#[test]
fn waits_in_a_row_take_as_many_routes_as_the_widest_has_choices() {
    let wait = |at| {
        format!(
            "{{ type: wait, time: {at}, default: a, choices: {{ a: {at}.1, b: {at}.2, c: {at}.3 }} }}"
        )
    };
    let sequence = story(40, &(0..30).map(wait).collect::<Vec<_>>().join(","));
    assert_eq!(played(&sequence, Time::SECOND).len(), 3);
}

#[test]
fn jump_on_a_flag_is_both_taken_and_passed() {
    let sequence = story(4, "{ type: jump, time: 1, to: 3, if: armed }, { name: X, time: 2 }");
    let routes = [("the defaults", 4.0, "X"), ("flag `armed`", 2.0, "")];
    assert_eq!(played(&sequence, Time::ZERO), expect(&routes));
}

#[test]
fn what_needs_several_flags_and_choices_at_once_is_played() {
    let wait = |name, at| {
        format!(
            "{{ type: wait, name: {name}, time: {at}, default: x, choices: {{ x: {at}, y: {at}, z: {at} }} }}"
        )
    };
    for condition in
        ["a and b and not c", "a and w == z", "v == x and w == y", "not (not a or not b)"]
    {
        let sequence = story(
            4,
            &format!("{}, {}, {{ name: X, time: 3, if: {condition} }}", wait("v", 1), wait("w", 2)),
        );
        assert!(played(&sequence, Time::ZERO).iter().any(|it| it.2 == "X"), "{condition}");
    }
    let text =
        "tracks: [{ type: subtitle, if: armed, clips: [{ text: Hi, duration: 2, if: angry }] }]";
    let routes = played(&Sequence::from_yaml(text).unwrap(), Time::ZERO);
    assert_eq!(routes.last().unwrap().0, "flag `angry`, flag `armed`");
}

#[test]
fn nothing_is_left_out_of_many_pairs_of_flags_or_of_a_branch_that_asks_for_its_own_choice() {
    let pairs = (0..40).map(|n| format!("{{ name: X, time: 1, if: met_{n} and likes_{n} }}"));
    let branch = "{ type: wait, name: w, time: 1, default: x, choices: { x: 1, y: 3 } }, { name: X, time: 2, if: w == x }";
    for markers in [pairs.collect::<Vec<_>>().join(", "), branch.into()] {
        assert_eq!(Routes::of(&story(4, &markers), Time::ZERO).unwrap().left_out, [""; 0]);
    }
}

#[test]
fn route_that_would_go_round_for_ever_ends_once_it_repeats() {
    let sequence = story(
        5,
        "{ type: wait, name: hub, time: 1, choices: { talk: 2, leave: 4 }, default: talk },
         { name: T, time: 2.5 }, { type: jump, time: 3, to: 0 }, { name: L, time: 4 }",
    );
    let routes = [("the defaults", 3.0, "T"), ("choice `leave` at `hub`", 2.0, "L")];
    assert_eq!(played(&sequence, Time::ZERO), expect(&routes));
    assert!(Routes::of(&story(2, "{ type: jump, time: 1, to: 0 }"), Time::ZERO).is_err());
}

#[test]
fn wait_without_choices_is_stayed_at_for_less_than_its_timeout() {
    let sequence = story(3, "{ type: wait, time: 1 }, { type: wait, time: 2, timeout: 0.5 }");
    let routes = [("the defaults", 3.0, ""), ("a pause at each wait", 4.25, "")];
    assert_eq!(played(&sequence, Time::SECOND), expect(&routes));
}

#[test]
fn choices_past_the_limit_are_named() {
    let choices: Vec<_> = (0..Routes::MOST + 1).map(|index| format!("c{index}: 2")).collect();
    let wait =
        format!("{{ type: wait, time: 1, default: c0, choices: {{ {} }} }}", choices.join(","));
    let found = Routes::of(&story(3, &wait), Time::ZERO).unwrap();
    assert_eq!(found.routes.len(), Routes::MOST);
    assert_eq!(found.left_out, ["choice `c64` at `wait`"]);
}
