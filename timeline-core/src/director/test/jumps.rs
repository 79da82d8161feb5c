//! Jumps, their counts and their flags.

use super::*;

#[test]
fn a_jump_lands_within_the_step_where_signals_and_waits_fire_and_jumps_do_not() {
    let there = [signal("s", 3.0), wait("w", 3.0).with_timeout(at(0.5)), jump("never", 3.0, 0.0)];
    let leapt = signal("leapt", 2.0).with_retroactive(true);
    let mut d = direct(marked(9.0, [jump("j", 1.0, 3.0), leapt].into_iter().chain(there)));
    assert_eq!((d.step(2.0).as_str(), d.seconds()), ("j s w", 3.5));
}

#[test]
fn a_count_is_reset_only_by_a_restart() {
    let mut d = direct(marked(3.0, [jump("j", 2.0, 1.0).with_times(2)]));
    assert_eq!(d.step(9.0), "j j finished");
    d.seek(at(0.0));
    assert_eq!(d.step(9.0), "finished");
    d.restart();
    assert_eq!(d.step(9.0), "j j finished");
}

#[test]
fn a_jump_that_its_flag_rules_out_uses_none_of_its_count() {
    let again =
        jump("j", 0.5, 0.25).with_times(1).only_if(crate::timeline::Condition::flag("again", true));
    let mut d = direct(marked(1.0, [again]).wrap(Wrap::Loop));
    assert_eq!(d.step(1.0), "looped");
    d.set_flag("again", true);
    assert_eq!(d.step(1.25), "j looped");
}

#[test]
fn reverse_ignores_jumps() {
    let mut d = direct(marked(3.0, [jump("j", 1.0, 2.0)]));
    d.set_speed(-1);
    d.restart();
    assert_eq!((d.step(2.5).as_str(), d.seconds()), ("", 0.5));
}

#[test]
fn a_skip_ignores_backward_jumps_that_have_no_count() {
    let counted = jump("counted", 4.0, 3.0).with_times(2);
    let mut d = direct(marked(9.0, [jump("endless", 2.0, 1.0), counted, jump("on", 5.0, 8.0)]));
    d.skip();
    assert_eq!(d.heard(), "counted counted on finished");
}

#[test]
fn a_skip_in_one_branch_of_a_menu_goes_back_to_the_menu_and_not_into_the_next_branch() {
    let menu = wait("menu", 1.0).with_choice("rumour", at(2.0)).with_choice("leave", at(6.0));
    let branches = [jump("told", 3.0, 1.0), signal("spend", 4.5), jump("sold", 5.0, 1.0)];
    let mut d =
        direct(marked(7.0, [menu.with_default_choice("leave")].into_iter().chain(branches)));
    d.step(1.0);
    d.continue_wait(Some("rumour")).unwrap();
    d.step(0.5);
    d.skip();
    assert_eq!(d.heard(), "told menu menu:leave finished");
}

#[test]
fn a_jump_that_a_skip_took_is_taken_again_on_the_next_lap() {
    let mut d = direct(marked(3.0, [jump("j", 0.0, 1.0)]).wrap(Wrap::Loop));
    d.skip();
    assert_eq!((d.step(0.5).as_str(), d.seconds()), ("j looped j", 1.5));
}

#[test]
fn a_clip_runs_on_across_a_jump_if_it_is_active_on_both_sides() {
    let through = |name, start, end: f64| {
        track(name, [clip(&format!("{name} clip"), start, end - start)]).with_through_jumps(true)
    };
    let tracks = [
        through("both", 0.0, 3.0),
        through("one", 0.0, 2.0),
        track("t", [clip("plain", 0.0, 3.0)]),
    ];
    let mut d = direct(marked(4.0, [jump("j", 3.0, 1.0)]).tracks(tracks));
    assert_eq!(d.step(5.5), "j j");
    let locals = ["both clip", "one clip", "plain"].map(|name| d.local(name));
    assert_eq!(locals, [Some(5.5), Some(1.5), Some(1.5)]);
}

#[test]
fn a_jump_to_the_very_end_says_so_and_a_clip_that_ends_there_runs_through_it() {
    let through = track("t", [clip("c", 0.0, 4.0)]).with_through_jumps(true);
    let mut d = direct(marked(4.0, [jump("j", 1.0, 4.0)]).track(through));
    d.advance(at(1.0));
    assert_eq!((d.events[0].destination(), d.local("c")), (Some(at(4.0)), Some(1.0)));
}

#[test]
fn a_skip_does_not_go_back_to_a_question_whose_default_stays_in_the_loop() {
    let question = || wait("q", 1.0).with_choice("a", at(2.0)).with_choice("b", at(6.0));
    let leaves_once = question().with_default_choice("b").with_once(true);
    for question in [question(), question().with_default_choice("a"), leaves_once] {
        let mut d = direct(marked(7.0, [signal("gift", 0.5), question, jump("again", 5.0, 0.0)]));
        d.step(1.0);
        d.continue_wait(Some("a")).unwrap();
        d.step(0.5);
        d.skip();
        assert_eq!(d.heard(), "finished");
    }
}
