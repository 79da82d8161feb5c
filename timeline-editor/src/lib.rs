//! A sequence editor for egui, in parts that another tool can take one at a time.
//!
//! ```
//! use timeline_editor::Lanes;
//! use timeline_tracks::{Time, edit::EditSession, sequence::Loader};
//!
//! let text = "tracks: [{ type: subtitle, clips: [{ text: Hello, duration: 2 }] }]";
//! let mut session = EditSession::from_contents(Loader::new(), "hello.yaml", text)?;
//! let (mut lanes, mut playhead) = (Lanes::default(), Time::ZERO);
//!
//! // Each frame:
//! egui::__run_test_ui(|ui| {
//!     let response = lanes.show(ui, &mut session, playhead);
//!     playhead = response.seek.unwrap_or(playhead);
//! });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod app;
mod assets;
mod catalog;
mod icon;
mod inspector;
mod items;
mod lanes;
mod list;
mod numbers;
mod preview;
mod proposal;
mod screen;
mod staging;
mod text;
pub mod theme;
mod timecode;
mod viewport;
#[cfg(feature = "window")]
mod window;

pub use action::Action;
pub use app::{Choice, Editor, Purpose};
pub use egui;
pub use inspector::Inspector;
pub use lanes::{Lanes, LanesResponse};
pub use preview::{Preview, Speaker, SpeakerSearch};
pub use staging::{Element, Tool};
pub use viewport::{Viewport, ViewportResponse, Views};
#[cfg(feature = "window")]
pub use window::main_with;
