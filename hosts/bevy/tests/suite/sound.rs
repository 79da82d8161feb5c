//! Sound through a kira of the game's own.

use bevy::prelude::*;
use timeline_bevy::timeline_tracks::kira::backend::{Backend, Renderer};
use timeline_bevy::timeline_tracks::kira::{
    AudioManager, AudioManagerSettings, track::TrackBuilder,
};

use crate::harness::Game;

/// A device that renders when it is told to.
struct Speaker(Option<Renderer>);

impl Backend for Speaker {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), 48_000))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[test]
fn sound_reaches_the_games_kira_on_time_and_from_the_cameras_side() {
    let mut game = Game::new(
        "
actors: { bell: { position: [0, 0, -1] } }
tracks: [{ type: audio, actor: bell, clips: [{ file: chime.wav, start: 0.3 }] }]",
    );
    // It looks along +X, so the bell is on its left.
    game.spawn((Camera3d::default(), Transform::IDENTITY.looking_to(Vec3::X, Vec3::Y)));
    let mut manager = AudioManager::<Speaker>::new(AudioManagerSettings::default()).unwrap();
    let mut track = manager.add_sub_track(TrackBuilder::new()).unwrap();
    game.timeline().play_sound_into(&mut track).unwrap();
    let mut render = |frames: usize| {
        let (renderer, mut samples) =
            (manager.backend_mut().0.as_mut().unwrap(), vec![0.0; frames * 2]);
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        samples
    };
    render(1);
    game.play();
    let mut samples = Vec::new();
    for _ in 0..35 {
        game.pass(0.02);
        samples.extend(render(960));
    }
    // The clip's start, and the sink's latency of 50 ms, to within a frame.
    let onset = samples.iter().position(|it| it.abs() > 1e-3).unwrap() as f32 / 96_000.0;
    assert!((0.325..0.355).contains(&onset), "{onset}");
    let [left, right] =
        [0, 1].map(|side| samples.iter().skip(side).step_by(2).fold(0f32, |a, b| a.max(b.abs())));
    assert!(left > 0.05 && left > 3.0 * right, "{left} and {right}");
}
