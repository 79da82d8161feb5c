//! Compiles and runs the Rust examples in the manual.
//!
//! `timeline-cli/tests/cli/manual.rs` runs its other examples, and fails if a page is missing here.

#[doc = include_str!("../../docs/abilities.md")]
struct Abilities;

#[doc = include_str!("../../docs/saves.md")]
struct Saves;

#[doc = include_str!("../../docs/audio.md")]
struct Audio;

#[doc = include_str!("../../docs/custom-tracks.md")]
struct CustomTracks;

#[doc = include_str!("../../docs/director.md")]
struct Director;

#[doc = include_str!("../../docs/loading.md")]
struct Loading;

#[doc = include_str!("../../docs/pictures.md")]
struct Pictures;

#[doc = include_str!("../../docs/playables.md")]
struct Playables;

#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[doc = include_str!("../../docs/scenes/dialogue.md")]
struct Dialogue;

#[doc = include_str!("../../docs/scenes/door.md")]
struct Door;

#[doc = include_str!("../../docs/editing.md")]
struct Editing;

#[doc = include_str!("../../docs/testing.md")]
struct Testing;

/// The README's example, run from the folder that its reader is in.
///
/// ```
/// use timeline_tracks::{Sequence, Stage, Time};
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     std::env::set_current_dir(timeline_fixtures::path(".."))?;
///     let mut stage = Stage::new();
///     stage.play(&Sequence::load("fixtures/demo.yaml")?)?;
///     for _ in 0..600 {
///         stage.advance(Time::from_millis(16));
///         let _matrices = stage.actor("hero")?.matrices();
///         stage.drain_events().for_each(|event| println!("{:?}", event.name()));
///     }
///     Ok(())
/// }
/// ```
struct Readme;
