//! Saves keep who is who, rebuild a stage, and survive edits.

use timeline_tracks::scene::Identity;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Adaptation, Play, Restored, Save, SequenceName, StageError};
use timeline_tracks::timeline_core::{Tick, UpdateMode};
use timeline_tracks::tracks::custom::CustomDriver;
use timeline_tracks::tracks::subtitle::SubtitleDriver;
use timeline_tracks::{Sequence, Stage, Time};

use crate::{NONE, add, at, events, load, load_as, ms, stored, x_of};

const SWING: &str = "
wrap: none
duration: 1
actors: { me: { external: true } }
tracks: [{ type: custom, kind: hit, actor: me, clips: [{ start: 0.4, duration: 0.2 }] }]";

fn hitters(stage: &Stage) -> Vec<&str> {
    let clips = stage.driver::<CustomDriver>().unwrap().clips().iter();
    clips.map(|clip| stage.actor(clip.actor().unwrap()).unwrap().name()).collect()
}

fn among(sequences: &[Sequence]) -> impl FnMut(&SequenceName) -> Result<Sequence, &'static str> {
    |wanted| {
        sequences
            .iter()
            .find(|it| it.name() == wanted.name())
            .cloned()
            .ok_or("it is not in this build")
    }
}

fn report(restored: &Restored) -> Vec<String> {
    restored.adaptations().iter().map(ToString::to_string).collect()
}

#[test]
fn an_attack_goes_back_to_the_one_who_was_making_it() {
    for is_stored in [false, true] {
        let (swing, mut stage) = (load(SWING), Stage::new());
        let [a, b] = ["A", "B"].map(|name| add(&mut stage, name, 0.0));
        let first = stage.play_with(&swing, &Play::new().bind("me", a)).unwrap();
        stage.advance(ms(500));
        let save = if is_stored { stored(&stage.save()) } else { stage.save() };
        stage.advance(ms(600));
        stage.remove(first).unwrap();
        let second = stage.play_with(&swing, &Play::new().bind("me", b)).unwrap();

        assert_eq!(report(&stage.restore(&save).unwrap()), NONE);
        assert_eq!(hitters(&stage), ["A"]);
        assert!(stage.director(second).is_err());
        assert_eq!(stage.director(first).is_ok(), !is_stored);
    }
}

#[test]
fn goblins_of_one_name_keep_their_own_places() {
    for is_stored in [false, true] {
        let (cast, mut stage) = (load("actors: { goblin: }"), Stage::new());
        let spawn = |stage: &mut Stage, x| {
            let id = stage.spawn(cast.actor("goblin").unwrap()).unwrap();
            stage.actor_mut(id).unwrap().set_placement(at(x, 0.0, 0.0));
            id
        };
        let ids = [0.0, 1.0, 2.0].map(|x| spawn(&mut stage, x));
        stage.remove_actor(ids[0]).unwrap();
        let save = if is_stored { stored(&stage.save()) } else { stage.save() };
        let new = spawn(&mut stage, 99.0);
        stage.actor_mut(ids[1]).unwrap().set_placement(at(7.0, 0.0, 0.0));
        stage.restore(&save).unwrap();
        assert_eq!([ids[1], ids[2], new].map(|id| x_of(&stage, id)), [1.0, 2.0, 99.0]);
    }
}

#[test]
fn a_host_says_which_of_its_own_actors_is_which() {
    let mut stage = Stage::new();
    let ids = [0.0, 1.0, 2.0].map(|x| add(&mut stage, "goblin", x));
    stage.remove_actor(ids[0]).unwrap();
    let (save, identities) =
        (stored(&stage.save()), [ids[2], ids[1]].map(|id| stage.scene().identity(id).unwrap()));

    let mut later = Stage::new();
    let added = identities.map(|identity| {
        let id = add(&mut later, "goblin", 50.0);
        later.set_identity(id, identity).unwrap();
        id
    });
    later.restore(&save).unwrap();
    assert_eq!(added.map(|id| x_of(&later, id)), [2.0, 1.0]);

    // One that adds them again in their order need not say.
    let mut later = Stage::new();
    let added = [(); 2].map(|()| add(&mut later, "goblin", 50.0));
    later.restore(&save).unwrap();
    assert_eq!(added.map(|id| x_of(&later, id)), [1.0, 2.0]);

    let mut later = Stage::new();
    add(&mut later, "goblin", 50.0);
    assert!(
        matches!(later.restore(&save), Err(StageError::UnknownActor(name)) if name == "goblin")
    );
}

const CAST: &str = "
actors:
  fighter:
    model: assets/character.glb
    hide: [head]
    properties: { tint: [1, 1, 1] }
    animator:
      parameters: { speed: 0.0 }
      states: { idle: { animation: idle }, move: { animation: walk } }
      transitions: [{ from: idle, to: move, when: speed > 0.1, duration: 0.7 }]";

const SPELL: &str = "
wrap: none
duration: 4
origin: me
parameters: { word: Burn, big: false }
actors: { me: { external: true, model: assets/character.glb }, ball: { private: true }, altar: }
tracks:
  - { type: animation, actor: me, clips: [{ animation: wave, duration: 3, loop: true }] }
  - { type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 4, value: [0, 0, 8] }] }
  - { type: subtitle, clips: [{ text: '{word}!', duration: 4 }] }
  - { type: custom, kind: blast, events: true, clips: [{ start: 1, end: 3, if: big }] }
  - type: signal
    markers:
      - { type: wait, name: aim, time: 0.5, timeout: 0.1, choices: { far: 1.5, near: 0.5 }, default: far }
      - { name: hit, time: 3.5 }";

/// Two fighters in mid-spell, one of them under a pause menu's clock.
fn battle(sequences: &[Sequence; 2]) -> Stage {
    let mut stage = Stage::new();
    let fighters = [(); 3].map(|()| stage.spawn(sequences[0].actor("fighter").unwrap()).unwrap());
    stage.remove_actor(fighters[0]).unwrap();
    stage.actor_mut(fighters[1]).unwrap().set_placement(at(5.0, 0.0, 0.0));
    stage.actor_mut(fighters[1]).unwrap().set_property("tint", vec![1.0, 0.0, 0.0]).unwrap();
    stage.animator_mut(fighters[2]).unwrap().set("speed", 1.0).unwrap();
    let play =
        Play::new().bind("me", fighters[2]).set("word", "Freeze").set("big", true).priority(3);
    stage.play_with(&sequences[1], &play.update_mode(UpdateMode::UnscaledTime)).unwrap();
    stage.advance(ms(300));
    stage
        .play_with(&sequences[1], &Play::new().bind("me", fighters[1]).remove_when_done())
        .unwrap();
    stage.advance(ms(400));
    stage.actor_mut(fighters[1]).unwrap().set_placement(at(6.0, 0.0, 0.0));
    stage.refresh();
    stage.drain_events();
    stage
}

#[test]
fn a_save_rebuilds_an_empty_stage_that_goes_on_bit_for_bit() {
    let sequences = [load_as("cast.yaml", CAST), load_as("spell.yaml", SPELL)];
    let (mut original, mut rebuilt, mut asked) = (battle(&sequences), Stage::new(), Vec::new());
    let restored = rebuilt.restore_with(&stored(&original.save()), |wanted| {
        asked.push(wanted.file().file_name().unwrap().to_owned());
        among(&sequences)(wanted)
    });
    assert_eq!(report(&restored.unwrap()), NONE);
    assert_eq!(asked, ["spell.yaml", "cast.yaml"]);

    for _ in 0..12 {
        let [ours, theirs] = [&mut original, &mut rebuilt].map(|stage| {
            stage.advance(Tick::new(ms(600)).with_game(ms(300)));
            let frames = [1, 2]
                .map(|it| stage.player_id(Identity::new(it)).and_then(|id| stage.frame(id)).ok());
            (frames, events(stage), stage.save())
        });
        assert_eq!(ours, theirs);
    }
    assert!(rebuilt.player_id(Identity::new(2)).is_err(), "it removes itself");
}

#[test]
fn a_sequence_that_is_not_to_be_had_is_named_and_changes_nothing() {
    let sequences = [load_as("cast.yaml", CAST), load_as("spell.yaml", SPELL)];
    let (save, mut stage) = (stored(&battle(&sequences).save()), Stage::new());
    let before = stage.save();
    for (have, missing) in [(&sequences[..1], "spell"), (&sequences[1..], "cast")] {
        let error = stage.restore_with(&save, among(have)).unwrap_err().to_string();
        assert!(error.contains(missing) && error.contains("it is not in this build"), "{error}");
        assert_eq!(stage.save(), before);
    }
    let misfit = load_as("cast.yaml", "actors: { fighter: { nodes: [{ name: wheel }] } }");
    let refusal = stage.restore_with(&save, among(&[misfit, sequences[1].clone()]));
    assert!(matches!(refusal, Err(StageError::OtherSkeleton { .. })), "{refusal:?}");
    assert_eq!(stage.save(), before);
}

#[test]
fn one_director_is_saved_alone_and_leaves_the_rest_of_a_stage_alone() {
    let sequences = [load_as("cast.yaml", CAST), load_as("spell.yaml", SPELL)];
    let mut original = battle(&sequences);
    let first = original.player_id(Identity::new(1)).unwrap();
    let save = stored(&original.save_director(first).unwrap());

    let mut other = Stage::new();
    let (bystander, music) =
        (add(&mut other, "bystander", 3.0), other.play(&load("duration: 60")).unwrap());
    other.advance(ms(9000));
    let id = other.restore_with(&save, among(&sequences)).unwrap().director().unwrap();
    assert_eq!(other.restore(&save).unwrap().director(), Some(id), "a second restore finds it");
    assert_eq!(
        (other.clock(), other.director(music).unwrap().time(), x_of(&other, bystander)),
        (ms(9000), ms(9000), 3.0)
    );
    assert_eq!(other.scene().len(), 4);
    assert_ne!(other.player(id).unwrap().identity(), other.player(music).unwrap().identity());
    original.advance(ms(700));
    other.advance(ms(700));
    assert_eq!(other.frame(id).unwrap().actors, original.frame(first).unwrap().actors);
}

#[test]
fn a_save_survives_a_change_of_language() {
    let dialogue = |locale| {
        Loader::new().with_locale(locale).load(timeline_fixtures::path("dialogue.yaml")).unwrap()
    };
    let at_the_choice = |sequence: &Sequence| {
        let mut stage = Stage::new();
        let id = stage.play_with(sequence, &Play::new().stand_ins()).unwrap();
        while stage.director(id).unwrap().wait().is_none() {
            stage.advance(ms(100));
        }
        (stage, id)
    };
    let ((english, was), (french, id)) =
        (at_the_choice(&dialogue("en")), at_the_choice(&dialogue("fr")));
    let (from, to) = (english.director(was).unwrap().time(), french.director(id).unwrap().time());
    assert_ne!(from, to);

    let mut stage = Stage::new();
    let restored = stage.restore_with(&stored(&english.save()), |it| {
        Loader::new().with_locale("fr").load(it.file())
    });
    let moved =
        format!("the sequence \"dialogue\": the playhead has moved from {from} s to {to} s");
    assert_eq!(report(&restored.unwrap())[1..], [moved]);
    let director = stage.director(stage.player_id(Identity::new(1)).unwrap()).unwrap();
    assert_eq!((director.time(), director.wait().is_some()), (to, true));
    let lines = |stage: &Stage| {
        Vec::from_iter(
            stage
                .driver::<SubtitleDriver>()
                .unwrap()
                .subtitles()
                .iter()
                .map(|it| it.text().to_owned()),
        )
    };
    assert_eq!(lines(&stage), lines(&french));
    assert_eq!(events(&mut stage), NONE);
}

#[test]
fn a_patch_is_taken_as_a_hot_reload_would_take_it_and_is_reported() {
    let version = |[fired, owed]: [f32; 2], wait: &str| {
        load(&format!("
duration: 9
tracks:
  - type: signal
    markers: [{{ name: fired, time: {fired} }}, {{ name: owed, time: {owed} }}, {{ name: last, time: 8 }}, {wait}]"))
    };
    let (old, new) =
        (version([1.0, 5.0], "{ type: wait, name: ask, time: 3 }"), version([6.0, 2.0], ""));
    let mut reloaded = Stage::new();
    let id = reloaded.play(&old).unwrap();
    reloaded.advance(ms(4000));
    reloaded.drain_events();
    let save = stored(&reloaded.save());
    reloaded.reload(id, &new).unwrap();

    let mut stage = Stage::new();
    stage.play(&new).unwrap();
    let expected = [
        "its timing has changed since the save",
        "the wait \"ask\" has gone, so it plays on",
        "the signal \"owed\" now lies behind the playhead, and fires at the next step",
        "the marker \"fired\" now lies ahead, and does not fire again",
    ];
    assert_eq!(
        report(&stage.restore(&save).unwrap()),
        expected.map(|it| format!("the sequence \"scene\": {it}"))
    );
    assert_eq!(stage.save(), reloaded.save());
    stage.advance(ms(9000));
    assert_eq!(events(&mut stage), ["owed", "last", "finished"]);
}

#[test]
fn actors_take_a_patch_by_names() {
    let old = "
actors:
  door: { position: [1, 0, 0] }
  crate:
  hero: { nodes: [{ name: cape }, { name: hat }], properties: { mood: calm, gold: 0 } }
  guard:
    model: assets/character.glb
    animator:
      parameters: { alarmed: false }
      states: { idle: { animation: idle }, run: { animation: walk } }
      transitions: [{ from: idle, to: run, when: alarmed }]";
    let new = old
        .replace("[1, 0, 0]", "[2, 0, 0]")
        .replace("  crate:\n", "")
        .replace("[{ name: cape }, { name: hat }]", "[{ name: hat }, { name: boots }]")
        .replace("mood: calm", "mood: 0")
        .replace("{ alarmed", "{ tired: false, alarmed")
        .replace("}, run:", "}, wave: { animation: wave }, run:");
    let mut original = Stage::new();
    original.play(&load(old)).unwrap();
    original.actor_mut("hero").unwrap().set_property("mood", "angry").unwrap();
    original.actor_mut("hero").unwrap().set_property("gold", 7.0).unwrap();
    (0..2).for_each(|node| original.actor_mut("hero").unwrap().set_visible(node, false));
    original.animator_mut("guard").unwrap().set("alarmed", true).unwrap();
    original.advance(ms(2000));

    let mut stage = Stage::new();
    let restored = stage.restore_with(&stored(&original.save()), among(&[load(&new)])).unwrap();
    let name = |it: &str| it.to_owned();
    let expected = [
        Adaptation::ActorGone { actor: name("crate") },
        Adaptation::NodeGone { actor: name("hero"), node: name("cape") },
        Adaptation::PropertyChanged { actor: name("hero"), property: name("mood") },
        Adaptation::Animator { actor: name("guard") },
    ];
    assert_eq!(restored.adaptations(), expected);
    let hero = stage.actor("hero").unwrap();
    assert_eq!(
        (hero.number("gold"), hero.is_visible(0), hero.is_visible(1)),
        (Some(7.0), false, true)
    );
    assert_eq!(stage.actor("door").unwrap().placement().position.x, 2.0);
    assert_eq!(
        Vec::from_iter(stage.animator("guard").unwrap().states().map(|it| it.name())),
        ["run"]
    );
}

#[test]
fn the_actors_of_an_earlier_scene_do_not_stand_in_the_way() {
    let (intro, scene) = (
        load_as("intro.yaml", "{ duration: 1, actors: { cam: { camera: {} } } }"),
        load("duration: 9"),
    );
    let mut original = Stage::new();
    let old = original.play(&intro).unwrap();
    original.advance(ms(2000));
    original.remove(old).unwrap();
    original.play(&scene).unwrap();
    original.advance(ms(1000));

    let mut stage = Stage::new();
    let id = stage.play(&scene).unwrap();
    let restored = stage.restore(&original.save()).unwrap();
    assert_eq!(restored.adaptations(), [Adaptation::ActorGone { actor: "cam".into() }]);
    assert_eq!(stage.director(id).unwrap().time(), Time::SECOND);
}

#[test]
fn a_property_that_an_earlier_scene_left_on_an_actor_is_kept() {
    let scene = load("
wrap: none
actors: { hero: { external: true, properties: { glow: 0 } } }
tracks: [{ type: property, actor: hero, property: glow, on_finish: keep, clips: [{ value: 3, duration: 1 }] }]");
    let [mut original, mut stage] = [(); 2].map(|()| Stage::new());
    add(&mut original, "hero", 0.0);
    original.play_with(&scene, &Play::new().remove_when_done()).unwrap();
    original.advance(ms(2000));
    add(&mut stage, "hero", 0.0);
    stage.restore(&stored(&original.save())).unwrap();
    assert_eq!(stage.actor("hero").unwrap().number("glow"), Some(3.0));
}

#[test]
fn a_part_whose_actor_has_gone_stays_empty() {
    let (swing, mut original) = (load(SWING), Stage::new());
    let [a, _] = ["me", "me"].map(|name| add(&mut original, name, 0.0));
    original.play_with(&swing, &Play::new().bind("me", a)).unwrap();
    original.remove_actor(a).unwrap();

    let mut stage = Stage::new();
    add(&mut stage, "me", 0.0);
    stage.restore_with(&stored(&original.save()), among(&[swing])).unwrap();
    stage.advance(ms(500));
    let clip = &stage.driver::<CustomDriver>().unwrap().clips()[0];
    assert!(stage.actor(clip.actor().unwrap()).is_err());
}

#[test]
fn no_damage_to_a_save_panics_and_a_refusal_changes_nothing() {
    let sequences = [load_as("cast.yaml", CAST), load_as("spell.yaml", SPELL)];
    let patched = [
        load_as("cast.yaml", &CAST.replace("0.0 }", "0.0, x: 1.0 }")),
        load_as("spell.yaml", &SPELL.replace("3.5", "3.6")),
    ];
    let text = serde_json::to_string(&battle(&sequences).save()).unwrap();
    let digits: Vec<usize> = text
        .match_indices(|it: char| it.is_ascii_digit())
        .map(|it| it.0)
        .filter(|&at| !text.as_bytes()[at - 1].is_ascii_digit())
        .collect();
    let mut refused = 0;
    for (turn, &at) in digits.iter().enumerate() {
        let damaged = format!("{}{}{}", &text[..at], ["9", "71", "-4"][turn % 3], &text[at + 1..]);
        let Ok(save) = serde_json::from_str::<Save>(&damaged) else { continue };
        for sequences in [&sequences, &patched] {
            let mut stage = Stage::new();
            if stage.restore_with(&save, among(sequences)).is_err() {
                assert_eq!(stage.save(), Stage::new().save());
                refused += 1;
            }
            stage.advance(ms(2000));
        }
    }
    assert!(refused > 20, "{refused} of {}", digits.len());
}

#[test]
fn activity_and_hidden_parts_follow_a_patch_unless_the_game_has_set_them() {
    let guard = |keys| {
        load(&format!(
            "{{ duration: 5, actors: {{ guard: {{ nodes: [{{ name: sword }}, {{ name: hat }}], {keys} }} }} }}"
        ))
    };
    let restored = |old: &Sequence, new: &Sequence, is_set: bool| {
        let (mut stage, mut later) = (Stage::new(), Stage::new());
        stage.play(old).unwrap();
        if is_set {
            stage.actor_mut("guard").unwrap().set_visible(1, false);
        }
        later.restore_with(&stored(&stage.save()), among(std::slice::from_ref(new))).unwrap();
        let guard = later.actor("guard").unwrap();
        [guard.is_active(), guard.is_visible(0), guard.is_visible(1)]
    };
    let (plain, away) = (guard(""), guard("active: false, hide: [sword]"));
    assert_eq!(restored(&plain, &away, false), [false, false, true]);
    assert_eq!(restored(&away, &plain, false), [true; 3]);
    assert_eq!(restored(&plain, &away, true), [false, true, false]);
}
