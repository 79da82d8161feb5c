use super::*;

/// States `a`, `b` and `c`, a second long, that hold x at 0, 10 and 20.
fn three(transitions: impl IntoIterator<Item = Transition>) -> Layer {
    let base =
        Layer::new("base").state("a", held(0.0)).state("b", held(10.0)).state("c", held(20.0));
    transitions.into_iter().fold(base, Layer::transition)
}

fn fade(from: &str, to: &str) -> Transition {
    Transition::new(from, to).duration(ms(1000))
}

#[test]
fn a_cross_fade_is_linear_from_the_moment_its_condition_holds() {
    let mut puppet = Puppet::new([three([fade("a", "b").when("speed > 0.1")])]);
    puppet.run(700).expect(0.0, "a 1").set("speed", 1.0).run(0).expect(0.0, "a 1, b 0");
    puppet.run(250).expect(2.5, "a 0.75, b 0.25").run(750).expect(10.0, "b 1");
}

#[test]
fn the_first_match_wins_among_parameters_set_together() {
    let transitions = [
        Transition::new("a", "c").when("armed and speed > 1"),
        Transition::new("a", "b").when("armed"),
    ];
    Puppet::new([three(transitions)])
        .run(10)
        .set("armed", true)
        .set("speed", 2.0)
        .run(0)
        .expect(20.0, "c 1");
}

#[test]
fn an_exit_time_is_met_inside_a_step() {
    let mut puppet = Puppet::new([three([fade("a", "b").exit_time(0.75)])]);
    puppet.run(1250).expect(5.0, "a 0.5, b 0.5");
    Puppet::new([three([fade("a", "b").exit_time(2.5)])]).run(2750).expect(2.5, "a 0.75, b 0.25");
}

#[test]
fn a_looping_states_exit_time_comes_round_on_each_lap() {
    let mut puppet = Puppet::new([three([fade("a", "b").exit_time(0.5).when("armed")])]);
    puppet
        .run(600)
        .set("armed", true)
        .run(800)
        .expect(0.0, "a 1")
        .run(350)
        .expect(2.5, "a 0.75, b 0.25");
    let mut puppet = Puppet::new([three([fade("a", "b").exit_time(0.5).when("armed")])]);
    puppet.run(500).set("armed", true).run(250).expect(2.5, "a 0.75, b 0.25");
}

#[test]
fn a_finished_state_can_be_left_at_any_later_time() {
    let base = Layer::new("base").state("a", held(0.0).looping(false)).state("b", held(10.0));
    let mut puppet =
        Puppet::new([base.transition(Transition::new("a", "b").exit_time(1.0).when("armed"))]);
    puppet.run(3300).expect(0.0, "a 1").set("armed", true).run(0).expect(10.0, "b 1");
}

#[test]
fn any_excludes_the_present_state() {
    let mut puppet =
        Puppet::new([three([Transition::from_any("b").when("armed").duration(ms(1000))])]);
    puppet.set("armed", true).run(250).run(250).expect(5.0, "a 0.5, b 0.5").run(1000);
    assert_eq!(puppet.animator().states().next().unwrap().laps(), 1.5);
}

#[test]
fn a_trigger_waits_until_it_is_consumed_and_opens_one_transition() {
    let transitions =
        [Transition::new("a", "b").when("hit and armed"), Transition::new("b", "c").when("hit")];
    let mut puppet = Puppet::new([three(transitions)]);
    puppet
        .set("hit", true)
        .run(500)
        .expect(0.0, "a 1")
        .set("armed", true)
        .run(500)
        .expect(10.0, "b 1");
    assert_eq!(puppet.animator().parameter("hit"), Some(Parameter::Trigger(false)));
}

#[test]
fn every_layer_sees_a_trigger() {
    let layers = ["b", "c"].map(|to| three([Transition::new("a", to).when("hit")]));
    Puppet::new(layers).run(10).set("hit", true).run(0).expect(20.0, "b 1, c 1");
}

#[test]
fn an_interruption_fades_from_the_mix_as_it_stands() {
    let mut puppet = Puppet::new([three([fade("a", "b"), fade("b", "c").when("hit")])]);
    puppet.run(500).set("hit", true).run(0).expect(5.0, "a 0.5, b 0.5, c 0");
    puppet.run(500).expect(12.5, "a 0.25, b 0.25, c 0.5").run(500).expect(20.0, "c 1");
}

#[test]
fn a_state_entered_again_starts_afresh_while_its_earlier_self_fades() {
    let base = Layer::new("base").state("a", State::clip(ramp(4000, 0.0, 4.0)));
    let mut puppet = Puppet::new([base.transition(fade("a", "a").when("hit"))]);
    puppet.run(2000).set("hit", true).run(500).expect((2.5 + 0.5) / 2.0, "a 1");
}

#[test]
fn changing_its_mind_on_every_frame_never_pops() {
    let slow = |x| State::clip(ramp(100_000, x, x + 100.0));
    let base = Layer::new("base").state("a", slow(0.0)).state("b", slow(10.0));
    let mut puppet = Puppet::new([base
        .transition(fade("a", "b").when("armed"))
        .transition(fade("b", "a").when("!armed"))]);
    for frame in 0..200 {
        let before = puppet.run(16).xs()[0];
        assert!((puppet.set("armed", frame % 2 == 0).run(0).xs()[0] - before).abs() < 1e-4);
    }
}

#[test]
fn a_ring_of_open_transitions_enters_each_state_once_an_instant() {
    let ring = [("a", "b"), ("b", "c"), ("c", "a")].map(|(from, to)| Transition::new(from, to));
    Puppet::new([three(ring)]).run(0).expect(20.0, "c 1").run(0).expect(20.0, "c 1");
}

#[test]
fn a_step_of_years_leaps_whole_rounds_of_states() {
    let round = || [fade("a", "b").exit_time(2.0), fade("b", "a").exit_time(1.0)];
    let mut puppet = Puppet::new([three(round())]);
    // A round takes 3 s, and b is entered 2 s into it.
    puppet.step(Time::from_secs(300_000_000) + ms(2250)).expect(2.5, "a 0.75, b 0.25");
}
