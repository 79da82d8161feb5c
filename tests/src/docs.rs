//! Compiles and runs the Rust examples in `docs/`.

#[doc = include_str!("../../docs/custom-tracks.md")]
struct CustomTracks;

#[doc = include_str!("../../docs/director.md")]
struct Director;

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

#[doc = include_str!("../../README.md")]
struct Readme;
