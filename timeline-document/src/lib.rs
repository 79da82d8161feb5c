//! Files as plain data: values, diagnostics, asset sources, and the YAML reader and writer.
//!
//! Games and tools use these through `timeline-tracks`.
//!
//! ```
//! let document = timeline_document::json::parse("shot.json", br#"{ "duration": 2 }"#)?;
//! assert_eq!(document.file(), std::path::Path::new("shot.json"));
//! # Ok::<(), timeline_document::Diagnostics>(())
//! ```

#![warn(missing_debug_implementations, unnameable_types)]

#[cfg(feature = "fs")]
mod atomic;
#[cfg(feature = "fs")]
mod destination;
mod diagnostic;
mod document;
#[cfg(feature = "fs")]
mod file_system;
pub mod json;
mod key_path;
mod keys;
pub mod limits;
#[doc(hidden)]
pub mod paths;
mod problem;
mod reader;
mod scalar;
mod seconds;
mod shape;
mod source;
mod spec;
mod speed;
mod time_expr;
mod value;
#[cfg(feature = "watch")]
mod watcher;
#[cfg(feature = "yaml")]
pub mod yaml;

#[cfg(feature = "fs")]
pub use atomic::AtomicFile;
#[cfg(feature = "fs")]
pub use destination::{Destination, FileSort};
pub use diagnostic::{
    Diagnostic, Diagnostics, Location, Place, Report, Severity, SourceMap, escape_controls,
};
pub use document::Document;
#[cfg(feature = "fs")]
pub use file_system::FileSystem;
pub use key_path::{KeyPath, Step};
pub use keys::{EaseSpec, KeySpec, Keyed, Keys, Slope};
pub use problem::{Problem, nearest};
pub use scalar::{decimal_comma, from_spelling, is_keyword, normalize, number, quote};
pub use shape::{ListOr, Localized, MapOr, best_locale, serves_locale};
pub use source::{AssetFile, AssetSource, FetchedSource, MemorySource, ReadSeek};
pub use spec::{NoKeys, Spec};
pub use time_expr::TimeExpr;
pub use value::{Map, Value};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
#[doc(hidden)]
pub use {
    reader::{Reader, keys_of},
    seconds::{seconds, seconds_apart},
    source::Overlay,
    speed::{FrameRateSpec, SpeedSpec},
    time_expr::{Names, TimeSum},
};
