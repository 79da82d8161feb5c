//! A sequence on a stage, with short ways to step it and to read its actor `hero`.

use timeline_core::Time;
use timeline_tracks::glam::Vec3;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::scene::{Actor, Transform, rotation};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{DirectorMut, PlayerId};
use timeline_tracks::{Sequence, Stage};

/// A stage that plays one sequence. Its methods panic on any error.
pub struct Puppet {
    /// The stage.
    pub stage: Stage,
    /// The sequence's director.
    pub player: PlayerId,
}

/// A time written in seconds.
pub fn seconds(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

/// Loads `text`, which may nest `child.yaml`.
pub fn load(text: &str, child: &str) -> Sequence {
    let loader = Loader::new().with_source(MemorySource::new().with("child.yaml", child));
    loader.load_contents("main.yaml", text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Checks numbers to 1e-4.
#[track_caller]
pub fn assert_near<const N: usize>(found: impl Into<[f32; N]>, expected: [f32; N]) {
    let found = found.into();
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-4),
        "found {found:?}, expected {expected:?}"
    );
}

/// A transform's turn about Y, in degrees.
pub fn yaw(transform: Transform) -> f32 {
    rotation::yaw(transform.rotation).to_degrees() as f32
}

impl Puppet {
    /// Starts a sequence, and shows its first instant.
    pub fn play(sequence: &Sequence) -> Self {
        let mut stage = Stage::new();
        let player = stage.play(sequence).unwrap();
        stage.refresh();
        Self { stage, player }
    }

    /// Loads and starts a sequence that names no file.
    pub fn new(text: &str) -> Self {
        Self::play(&load(text, ""))
    }

    /// The director, to command.
    pub fn director(&mut self) -> DirectorMut<'_> {
        self.stage.director_mut(self.player).unwrap()
    }

    /// Takes one step.
    pub fn advance(&mut self, by: f64) -> &mut Self {
        self.stage.advance(seconds(by));
        self
    }

    /// Steps by `step` until the stage's clock reads `clock`.
    pub fn run_to(&mut self, clock: f64, step: f64) -> &mut Self {
        while self.stage.clock() < seconds(clock) {
            self.stage.advance(seconds(step).min(seconds(clock) - self.stage.clock()));
        }
        self
    }

    /// Seeks, and shows the result.
    pub fn seek(&mut self, to: f64) -> &mut Self {
        self.director().seek(seconds(to));
        self.stage.refresh();
        self
    }

    /// The actor `hero`.
    pub fn hero(&self) -> &Actor {
        self.stage.actor("hero").unwrap()
    }

    /// Where the hero is.
    pub fn position(&self) -> Vec3 {
        self.hero().placement().position
    }

    /// The local transform of one of the hero's nodes.
    pub fn local(&self, node: &str) -> Transform {
        self.hero().pose().local(self.hero().rig().find_node(node).unwrap())
    }
}
