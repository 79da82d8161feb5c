//! Subtitles, choices and the fade.

use bevy::prelude::*;
use timeline_bevy::*;

use crate::harness::{Game, STEP, folder, plugins};

const TALK: &str = "
duration: 9
tracks:
  - type: subtitle
    clips: [{ text: 'Qui va là <b>?', speaker: Garde, duration: 1 }, { text: Pass., start: 3, duration: 1 }]
    markers:
      - { type: wait, name: who, time: 1, choices: { foe: 6, friend: 3, nobody: 8 }, default: friend }
      - { type: wait, name: read, time: 4 }
      - { type: wait, name: loading, time: 5 }
  - { type: property, property: fade, keys: [{ time: 0, value: 1 }, { time: 1, value: 0 }] }";

fn texts(game: &mut Game) -> Vec<String> {
    let mut texts: Vec<_> = game.query::<&Text>().iter(game).map(|it| it.0.clone()).collect();
    texts.extend(game.query::<&TextSpan>().iter(game).map(|it| it.0.clone()));
    texts.retain(|text| !text.is_empty());
    texts.sort();
    texts
}

fn choices(game: &Game) -> Vec<&str> {
    game.heard().events.iter().filter_map(|event| event.choice()).collect()
}

#[test]
fn the_default_look_shows_lines_and_takes_choices_by_key_and_by_click() {
    let mut game = Game::new(TALK);
    let player = game.play();
    let is_black = |it: &BackgroundColor| it.0 == Color::BLACK;
    assert!(game.query::<&BackgroundColor>().iter(&game).any(is_black));
    game.pass(2.0);
    assert_eq!(texts(&mut game), ["1. foe", "2. friend", "3. nobody", "Garde: ", "Qui va là <b>?"]);

    game.press(&[KeyCode::Enter], STEP);
    game.pass(2.0);
    assert_eq!(texts(&mut game), ["Pass.", "▶"]);
    game.press(&[KeyCode::Enter], STEP);
    // With no line on screen, a wait is the game's to end.
    game.pass(2.0);
    game.press(&[KeyCode::Enter], STEP);
    assert_eq!(
        (game.get::<Waiting>(player).unwrap().name.clone(), game.count::<Node>()),
        ("loading".into(), 0)
    );

    for keys in
        [&[KeyCode::Digit4, KeyCode::Digit1][..], &[KeyCode::ArrowDown, KeyCode::Enter], &[]]
    {
        game.timeline().director(player).unwrap().restart();
        game.pass(2.0);
        keys.iter().for_each(|key| game.press(&[*key], STEP));
    }
    let mut labels = game.query::<(&Text, &ChildOf)>();
    let button = labels.iter(&game).find(|it| it.0.0 == "1. foe").unwrap().1.parent();
    game.entity_mut(button).insert(Interaction::Pressed);
    game.run_schedule(Update);
    game.step(STEP);
    assert_eq!(choices(&game), ["friend", "foe", "nobody", "foe"]);
}

#[test]
fn a_game_can_put_its_own_look_in_place_of_the_default() {
    let folder = folder(&[("scene.yaml", TALK)]);
    let plugins =
        plugins(folder.path(), false).disable::<SubtitlesPlugin>().disable::<ChoicesPlugin>();
    let mut game = Game::with(plugins.disable::<FadePlugin>(), |_| ());
    let player = game.play();
    game.pass(0.25);
    assert_eq!((**game.resource::<Fade>(), game.get::<Waiting>(player)), (0.75, None));
    game.pass(2.0);
    assert_eq!(game.resource::<Subtitles>()[0].speaker(), Some("Garde"));
    assert_eq!(game.get::<Waiting>(player).unwrap().choices, ["foe", "friend", "nobody"]);
    assert_eq!(game.count::<Node>(), 0);
    game.entity_mut(player).remove::<TimelinePlayer>();
    game.step(STEP);
    assert_eq!((game.resource::<Subtitles>().len(), game.get::<Waiting>(player)), (0, None));
}
