//! Compiles and runs the Rust examples in the manual.
//!
//! `timeline-cli/tests/cli/manual.rs` runs its other examples, and fails if a page is missing here.

#[doc = include_str!("../../docs/director.md")]
struct Director;

#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[doc = include_str!("../../docs/extending.md")]
struct Extending;

#[doc = include_str!("../../docs/playables.md")]
struct Playables;

#[doc = include_str!("../../docs/saves.md")]
struct Saves;

#[doc = include_str!("../../docs/scenes.md")]
struct Scenes;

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
