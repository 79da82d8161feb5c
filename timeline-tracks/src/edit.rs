//! Changes a sequence with undo, tells a tool what to draw, and saves only what changed.
//!
//! ```
//! use timeline_tracks::edit::{Edit, EditSession};
//! use timeline_tracks::sequence::Loader;
//!
//! let text = "
//! labels: { impact: 2 }
//! tracks:
//!   - type: subtitle
//!     clips:
//!       - { text: Ouch!, start: impact + 2f, duration: 1 }  # a little late
//! ";
//! let mut session = EditSession::from_contents(Loader::new(), "fall.yaml", text)?;
//! let clip = &session.view().tracks()[0].clips()[0];
//! let start = clip.start() + session.sequence().fps().time_of(1);
//!
//! session.apply(Edit::MoveClip { clip: clip.id(), start })?;
//! assert_eq!(session.text(), text.replace("2f", "3f"));
//! session.undo()?;
//! assert_eq!(session.text(), text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod command;
mod draft;
mod error;
mod field;
mod item;
mod outline;
mod session;
mod spelling;
mod tree;
mod view;

pub use command::{Applied, Edit};
pub use error::{EditError, SaveError};
pub use field::{Field, format_value, parse_value};
pub use item::{ClipId, Edge, Item, KeyId, MarkerId, TrackId};
pub use session::EditSession;
pub use view::{
    Blend, ClipView, CurveView, KeyView, MarkerView, SnapPoint, SnapTarget, SourceSpan, TrackView,
    View,
};
