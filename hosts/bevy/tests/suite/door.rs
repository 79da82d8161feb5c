//! The example game.

use bevy::prelude::*;
use timeline_bevy::TimelineAsset;

use crate::game::{self, Cast, Control};
use crate::harness::{Game, STEP, assert_near, plugins};

#[test]
fn the_player_is_handed_back_with_no_pop_whether_the_scene_is_watched_skipped_or_stopped() {
    use KeyCode::{Escape, KeyD, KeyW, Space};
    for (frames, key, has_key) in
        [(0, KeyD, true), (30, Space, true), (30, Escape, false), (110, Escape, true)]
    {
        let mut game = Game::with(plugins(game::assets().file_path.as_ref(), false), |app| {
            app.add_plugins(game::plugin);
        });
        game.until("the assets", |game| {
            game.count::<AnimationTransitions>() == 1
                && game.resource::<Assets<TimelineAsset>>().len() == 1
        });
        let &Cast { player, door, key: prize } = game.resource();
        let (shelf, grip) = (game.position(prize), game.node(player, "right_grip"));
        let joints = game.family(player);
        let camera = game.query_filtered::<Entity, With<Camera>>().single(&game).unwrap();
        // The fastest that any joint or the camera moves, in metres a second.
        let frame = |game: &mut Game, keys: &[KeyCode]| {
            let before: Vec<_> =
                joints.iter().chain([&camera]).map(|&it| (it, game.position(it))).collect();
            game.press(keys, STEP);
            let moves =
                before.into_iter().map(|(entity, from)| game.position(entity).distance(from));
            moves.fold(0.0, f32::max) / STEP.as_secs_f32()
        };
        let approach = (0..100).find(|_| {
            frame(&mut game, &[KeyW]);
            *game.resource::<Control>() != Control::BeforeDoor
        });
        assert!(approach.is_some());
        assert!(frame(&mut game, &[]) < 8.0);
        (0..frames).for_each(|_| _ = frame(&mut game, &[]));
        frame(&mut game, &[key]);
        let mut last = 0.0;
        let end = (0..200).find(|_| {
            last = frame(&mut game, &[]);
            *game.resource::<Control>() == Control::AfterDoor || key == Space
        });
        assert!(end.is_some() && *game.resource::<Control>() == Control::AfterDoor);
        // The last 40 ms of a smooth fade of 0.6 s take the camera 1.3% of its 6 m. Only a skip is a leap.
        let after = frame(&mut game, &[]).max(frame(&mut game, &[]));
        assert!((last < 2.0 || key == Space) && after < 0.2, "{key:?}: {last} m/s, then {after}");

        let left = game.position(player);
        (0..25).for_each(|_| _ = frame(&mut game, &[KeyW]));
        assert!((game.position(player).distance(left) - 1.2).abs() < 0.02);
        assert_near(game.position(prize), if has_key { game.position(grip) } else { shelf });
        let opening = game.local(game.node(door, "hinge")).rotation.angle_between(Quat::IDENTITY);
        assert_eq!(opening.to_degrees().round(), if has_key { 100.0 } else { 0.0 });
        assert_near(game.position(camera), game.position(player) + Vec3::new(0.0, 3.2, -4.2));
    }
}
