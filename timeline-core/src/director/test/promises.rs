//! The promises that a director makes, over random timelines and scripts.

use std::sync::Arc;

use super::model::{Heard, Model};
use super::random::{self, Allowed, Command, Dice, describe};
use super::*;
use crate::graph::NodeRef;
use crate::timeline::Fade;
use crate::timeline::test::Source;
use crate::{Clip, Clips, Ease, GenericTrack, OutputBinding, Track};

const ANYTHING: Allowed = Allowed { through: true, endless: true };

/// Runs a check on the same random timelines every time. `TIMELINE_CASES` asks for more of them.
fn for_timelines(allowed: Allowed, mut check: impl FnMut(&Timeline, &mut Dice, &str)) {
    let cases = std::env::var("TIMELINE_CASES").map_or(600, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let mut dice = Dice(seed);
        let timeline = random::timeline(&mut dice, allowed, 0);
        check(&timeline, &mut dice, &format!("seed {seed}, {}", describe(&timeline)));
    }
}

fn director(timeline: &Timeline) -> Director {
    Director::new(timeline, &Bindings::new()).unwrap()
}

fn events(director: &mut Director) -> Vec<Heard> {
    let heard = |event: Event| {
        let name = event.path().into_iter().chain(event.name()).collect::<Vec<_>>().join("/");
        let [clock, time] = [event.clock(), event.time()].map(Time::flicks);
        (event.kind(), name, clock, time, event.lap(), event.is_skipped())
    };
    director.drain_events().map(heard).collect()
}

/// Evaluates, and gives all that the outputs would read: each node's name, time and weight, to the bit.
fn driven(director: &mut Director) -> Vec<(String, i64, u32)> {
    fn walk(node: NodeRef, port: usize, weight: f32, found: &mut Vec<(String, i64, u32)>) {
        let time = node.unwrapped_time().flicks();
        found.push((node.label().unwrap_or_default().to_owned(), time, weight.to_bits()));
        for input in node.active_inputs(port) {
            walk(input.node(), input.source_port(), input.weight(), found);
        }
    }
    director.evaluate();
    let mut found = Vec::new();
    for output in director.graph().outputs().filter(|_| !director.is_released()) {
        let (node, port) = output.source().unwrap();
        walk(node, port, output.evaluated_weight().coverage(), &mut found);
    }
    found
}

fn standing(director: &Director) -> (DirectorState, Time, i64, u32) {
    (director.state(), director.time(), director.lap(), director.gain().to_bits())
}

#[test]
fn neither_the_step_size_nor_a_save_or_a_reload_in_between_matters() {
    for_timelines(ANYTHING, |timeline, dice, case| {
        let (mut whole, mut cut) = (director(timeline), director(timeline));
        for command in random::script(dice) {
            if dice.one_in(8) {
                assert_eq!(events(&mut cut), events(&mut whole), "{case}");
                let save = serde_json::to_string(&cut.save()).unwrap();
                cut = director(timeline);
                cut.restore(&serde_json::from_str(&save).unwrap()).expect(case);
            }
            if dice.one_in(8) {
                cut = cut.reloaded(timeline, &Bindings::new()).unwrap();
            }
            let Command::Run(flicks) = command else {
                command.give_to(&mut whole);
                command.give_to(&mut cut);
                continue;
            };
            whole.run_clock(Time::from_flicks(flicks));
            while {
                cut.advance(dice.up_to(3).min(whole.clock() - cut.clock()));
                cut.clock() < whole.clock()
            } {}
            assert_eq!(events(&mut cut), events(&mut whole), "{case}");
            assert_eq!(standing(&cut), standing(&whole), "{case}");
            if dice.one_in(2) {
                assert_eq!(driven(&mut cut), driven(&mut whole), "{case}");
            }
        }
    });
}

/// All that can be read of a director's graph.
fn shown(director: &Director) -> Vec<String> {
    let graph = director.graph();
    let nodes = graph.playables().map(|it| graph.node(it).unwrap()).map(|it| {
        let times = [it.unwrapped_time(), it.previous_unwrapped_time(), it.local_delta()];
        let weights: Vec<f32> = it.inputs().map(|input| input.weight()).collect();
        let root = it.behaviour::<TimelineRoot>().map(|root| (root.moment(), root.fading()));
        let states = (it.was_prepared(), it.was_sought(), it.is_done(), it.play_state());
        format!("{times:?} {weights:?} {root:?} {states:?}")
    });
    let outputs = graph.outputs().map(|output| format!("{:?}", output.evaluated_weight()));
    let step = format!("{:?}", (graph.frame_id(), graph.last_delta(), &director.record.step));
    nodes.chain(outputs).chain([step]).collect()
}

/// Clips that overlap and ease on tracks that only a driver reads, so that no node has to be visited.
fn eased_timeline(dice: &mut Dice) -> Timeline {
    let fade = |dice: &mut Dice| {
        let curve =
            [Ease::Linear, Ease::Smooth, Ease::Smooth, Ease::Step][dice.below(4) as usize].clone();
        Fade::new(dice.up_to(12)).with_curve(curve)
    };
    let mut builder = Timeline::builder().wrap(dice.pick(&[Wrap::Hold, Wrap::Loop, Wrap::None]));
    for _ in 0..1 + dice.below(2) {
        let mut start = Time::ZERO;
        let clips: Vec<Clip> = (0..1 + dice.below(3))
            .map(|_| {
                let clip = Clip::new(
                    "c",
                    Arc::new(Source(Some(dice.up_to(9)))),
                    start,
                    Time::from_flicks(24),
                );
                start += Time::from_flicks(12) + dice.up_to(16);
                clip.with_clip_in(dice.up_to(3))
                    .with_speed(dice.speed(&[12, 12, 12, 12, 12, 18]))
                    .with_looping(dice.one_in(2))
                    .with_ease_in(fade(dice))
                    .with_ease_out(fade(dice))
            })
            .collect();
        let output =
            OutputBinding::new(OutputKind::new("driven")).with_target(dice.pick(&["a", "b"]));
        let track = Track::new("t", Arc::new(GenericTrack::with_output(output)));
        let markers = [Marker::signal("s", dice.up_to(20))];
        builder = builder.track(track.with_clips(Clips::new(clips).unwrap()).with_markers(markers));
    }
    builder.build().unwrap()
}

#[test]
fn a_steady_step_leaves_all_as_a_full_one_does() {
    let (mut steady_steps, mut easing_steps) = (0, 0);
    for seed in 0..300 {
        let dice = &mut Dice(seed);
        let timeline = eased_timeline(dice);
        let (mut quick, mut full) = (director(&timeline), director(&timeline));
        for command in random::script(dice) {
            let Command::Run(steps) = command else {
                command.give_to(&mut quick);
                command.give_to(&mut full);
                continue;
            };
            for delta in (0..steps).map(|_| dice.up_to(2)) {
                let edits = quick.graph().edit_count();
                if quick.advance_steadily(delta) {
                    steady_steps += 1;
                    easing_steps += usize::from(quick.graph().edit_count() > edits);
                } else {
                    quick.advance(delta);
                }
                full.run_clock(delta);
                full.evaluate();
                assert_eq!(shown(&quick), shown(&full), "seed {seed}");
            }
            assert_eq!(events(&mut quick), events(&mut full), "seed {seed}");
            assert_eq!(quick.save(), full.save(), "seed {seed}");
        }
    }
    assert!(steady_steps > 1000 && easing_steps > 500, "{steady_steps}, {easing_steps}");
}

#[test]
fn seeking_equals_playing() {
    let mut compared = 0;
    for_timelines(Allowed { through: false, endless: true }, |timeline, dice, case| {
        let mut played = director(timeline);
        for command in random::script(dice) {
            command.give_to(&mut played);
            let is_plain =
                played.wait().is_none() && !played.is_stopping() && !played.is_released();
            if is_plain && dice.one_in(3) {
                let mut sought = director(timeline);
                sought.set_host_weight(played.host_weight(), Time::ZERO).unwrap();
                sought.seek(played.time());
                assert_eq!(driven(&mut played), driven(&mut sought), "{case}");
                assert!(played.lap() != 0 || played.gain() == sought.gain(), "{case}");
                compared += 1;
            }
        }
    });
    assert!(compared > 1000);
}

#[test]
fn skipping_equals_watching() {
    for_timelines(Allowed { through: true, endless: false }, |timeline, dice, case| {
        let (speed, seen) = (dice.speed(&[12, 4, 9]), dice.up_to(6));
        let [mut watched, mut skipped] = [(); 2].map(|()| {
            let mut director = director(timeline);
            director.set_holds_at_waits(false);
            director.set_speed(speed);
            director.advance(seen);
            director.drain_events();
            director
        });
        let lap = watched.lap();
        while let Some(step) = watched.time_to_next_event().filter(|_| watched.lap() == lap) {
            watched.advance(step);
        }
        skipped.skip();

        // Watching goes on into the next lap at the same instant, and a skip stops short of that.
        let story = |director: &mut Director| -> Vec<_> {
            let events = events(director).into_iter().filter(|event| event.4 == lap);
            events.map(|(kind, name, _, time, ..)| (kind, name, time)).collect()
        };
        assert_eq!(story(&mut skipped), story(&mut watched), "{case}");
        if timeline.wrap() != Wrap::Loop {
            assert_eq!(standing(&skipped), standing(&watched), "{case}");
            assert_eq!(driven(&mut skipped), driven(&mut watched), "{case}");
        }
    });
}

#[test]
fn every_event_fires_exactly_when_a_naive_model_says() {
    let (mut kinds, mut ran_ahead) = (std::collections::HashSet::new(), 0);
    for_timelines(ANYTHING, |timeline, dice, case| {
        let (mut real, mut model) = (director(timeline), Model::new(timeline));
        let script = random::script(dice);
        for (place, &command) in script.iter().enumerate() {
            let given = &script[..=place];
            let (due, clock) = (real.time_to_next_event(), real.clock());
            command.give_to(&mut real);
            model.give(command);
            let expected = std::mem::take(&mut model.events);
            assert_eq!(events(&mut real), expected, "{case}\n{given:?}");
            assert_eq!(
                (real.state(), real.clock().flicks(), real.time().flicks(), real.lap()),
                (model.state(), model.clock, model.time, model.lap),
                "{case}\n{given:?}"
            );
            if let (Command::Run(_), Some(first)) = (command, expected.first()) {
                assert!(due.is_some_and(|due| (clock + due).flicks() <= first.2), "{case}");
            }
            kinds.extend(expected.iter().map(|event| (event.0, event.1.contains('/'))));

            let moment = real.moment();
            let mut plain = moment.clone();
            plain.offsets.clear();
            for (place, track) in timeline.tracks().iter().enumerate() {
                for (active, plain) in track.clips_at(&moment).zip(track.clips_at(&plain)) {
                    let ahead = model.ahead.get(&(place, active.port())).copied().unwrap_or(0);
                    assert_eq!(
                        (active.elapsed - plain.elapsed).flicks(),
                        ahead,
                        "{case}\n{given:?}"
                    );
                    ran_ahead += usize::from(ahead != 0);
                }
            }
        }
    });
    // Every kind has come up, and nested signals and waits too.
    assert_eq!(kinds.len(), 8);
    assert!(ran_ahead > 100);
}

#[test]
fn the_nodes_visited_do_not_depend_on_the_idle_clips() {
    let visits = |count: u32| {
        let clips = (0..count).map(|place| clip("c", f64::from(place), 1.5));
        let mut director = direct(Timeline::builder().track(track("t", clips)));
        let mut visits = Vec::new();
        for step in 0..40 {
            match step {
                10 => director.pause(),
                12 => director.resume(),
                20 => director.seek(at(7.0)),
                25 => director.set_speed(-1),
                _ => {}
            }
            director.step(0.25);
            visits.push(director.graph().nodes_visited());
        }
        visits
    };
    let few = visits(10);
    assert_eq!((few.iter().min(), few.iter().max()), (Some(&3), Some(&4)));
    assert_eq!(visits(100_000), few);
}
