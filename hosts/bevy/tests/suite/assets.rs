//! Loading through the asset server, and reloading.

use bevy::asset::UnapprovedPathMode;
use bevy::prelude::*;
use timeline_bevy::timeline_tracks::{Sequence, Time};
use timeline_bevy::*;

use crate::harness::{Game, assert_near, fixtures, folder, plugins};

#[test]
fn a_broken_sequence_fails_with_its_file_line_and_cause() {
    let folder = folder(&[
        ("missing.yaml", "duration: 1\nactors: { hero: { model: nobody.glb } }"),
        ("nested.yaml", "tracks: [{ type: control, clips: [{ sequence: shots/typo.yaml }] }]"),
        ("shots/typo.yaml", "duration: 1\n\ntracks: [{ type: subtitel }]"),
        ("cycle.yaml", "include: [./shots/../cycle.yaml]"),
        ("empty.yaml", ""),
    ]);
    let mut game = Game::with(plugins(folder.path(), false), |_| ());
    for (path, wanted) in [
        ("missing.yaml", &["missing.yaml:2", "file not found: `nobody.glb`"][..]),
        ("nested.yaml", &["shots/typo.yaml:3", "did you mean `subtitle`"]),
        ("cycle.yaml", &["includes itself"]),
        ("empty.yaml", &["the file is empty"]),
        ("absent.yaml", &["absent.yaml"]),
        ("../outside.yaml", &["refused its path"]),
    ] {
        let cause = game.refusal(game.player(path));
        assert!(wanted.iter().all(|it| cause.contains(it)), "{cause}");
    }
}

#[test]
fn a_sequence_reads_outside_the_assets_folder_only_if_bevy_may() {
    let folder = folder(&[
        ("cast.yaml", "actors: { hero: }"),
        ("assets/up.yaml", "include: [../cast.yaml]"),
    ]);
    let (assets, whole) = (folder.path().join("assets"), folder.path().join("cast.yaml"));
    std::fs::write(assets.join("whole.yaml"), format!("include: ['{}']", whole.display())).unwrap();
    let mut game = Game::with(plugins(&assets, false), |_| ());
    for path in ["up.yaml", "whole.yaml"] {
        let cause = game.refusal(game.player(path));
        assert!(cause.contains("outside the assets folder"), "{cause}");
    }

    let (file_path, unapproved_path_mode) =
        (assets.display().to_string(), UnapprovedPathMode::Allow);
    let allowing = AssetPlugin { file_path, unapproved_path_mode, ..default() };
    let mut game = Game::with(plugins(&assets, false).set(allowing), |_| ());
    let player = game.start(game.player("up.yaml"));
    assert!(game.timeline().part(player, "hero").is_some());
}

#[test]
fn saving_the_sequence_or_a_file_that_it_names_shows_in_the_running_scene() {
    let scene = |x: f32| {
        format!(
            "include: [../cast.yaml]\nduration: 9\ntracks:
  - {{ type: property, actor: hero, property: position, clips: [{{ value: [{x}, 0, 0], duration: 9 }}] }}
  - {{ type: signal, markers: [{{ name: early, time: 1 }}] }}"
        )
    };
    let cast = "actors: { hero: { model: character.glb }, crate: { position: [0, 0, 1] } }";
    let folder = folder(&[("shots/scene.yaml", &scene(1.0)), ("cast.yaml", cast)]);
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let mut game = Game::with(plugins(folder.path(), true), |_| ());
    let player = game.start(game.player("shots/scene.yaml"));
    let (hero, gone) = (game.part(player, "hero"), game.part(player, "crate"));
    let (meshes, entities) = (game.count::<Mesh3d>(), game.family(hero).len());
    game.pass(2.0);

    save("shots/scene.yaml", &scene(2.0));
    game.until("the edit", |game| game.position(hero).x == 2.0);
    assert_eq!((game.count::<Mesh3d>(), game.family(hero).len()), (meshes, entities));

    // A broken save leaves the last good version playing.
    save("shots/scene.yaml", "tracks: [");
    let asset = game.get::<TimelinePlayer>(player).unwrap().asset().id();
    game.until("the failure", |game| game.resource::<AssetServer>().load_state(asset).is_failed());
    save("shots/scene.yaml", &scene(3.0));
    game.until("the repair", |game| game.position(hero).x == 3.0);

    let door = game.spawn(StageActor::named("door")).id();
    save(
        "cast.yaml",
        "actors: { hero: { model: character.glb }, door: { external: true }, lamp: { position: [0, 4, 0], light: {} } }",
    );
    game.until("the new cast", |game| game.count::<PointLight>() == 1);
    let lamp = game.part(player, "lamp");
    assert_near(game.position(lamp), [0.0, 4.0, 0.0]);
    assert_eq!(game.part(player, "door"), door);
    assert!(game.get_entity(gone).is_err());

    std::fs::copy(fixtures().join("assets/village.glb"), folder.path().join("character.glb"))
        .unwrap();
    game.until("the new model", |game| game.find(hero, "hips").is_none());
    assert!(game.count::<Mesh3d>() > 0);
    assert_eq!(game.timeline().director(player).unwrap().time(), Time::from_secs(2));
    game.pass(1.0);
    assert_eq!((game.heard().events.len(), game.heard().started.len()), (1, 1));
}

#[test]
fn a_change_of_locale_reaches_a_scene_that_is_playing() {
    let mut game = Game::new(
        "{ locale: en, tracks: [{ type: subtitle, clips: [{ text: { en: Halt, fr: Arrêtez }, duration: 5 }] }] }",
    );
    let player = game.play();
    game.pass(1.0);
    assert_eq!(game.resource::<Subtitles>()[0].text(), "Halt");
    game.resource_mut::<SequenceLoader>().set_locale("fr");
    game.until("French", |game| game.resource::<Subtitles>()[0].text() == "Arrêtez");
    assert_eq!(game.timeline().director(player).unwrap().time(), Time::SECOND);
}

#[test]
fn a_sequence_from_elsewhere_is_an_asset_with_its_meshes() {
    let mut game = Game::with(plugins(&fixtures(), false), |_| ());
    let (sequence, server) =
        (Sequence::load(fixtures().join("gate.yaml")).unwrap(), game.resource::<AssetServer>());
    let asset = server.add(TimelineAsset::new(sequence, server));
    let player = game.start(TimelinePlayer::new(asset));
    let guard = game.part(player, "guard");
    assert!(game.resource::<Assets<Mesh>>().contains(game.under::<Mesh3d>(guard)));
}
