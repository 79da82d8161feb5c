//! A sequence as its author wrote it: plain data, the types that specs are made of, and diagnostics.

mod diagnostic;
mod key_path;
mod keys;
mod problem;
mod property;
mod reader;
mod scalar;
mod shape;
mod space;
mod speed;
mod time_expr;
mod value;

use std::{path::Path, sync::Arc};

pub use diagnostic::{
    Diagnostic, Diagnostics, Location, Place, Report, Severity, SourceMap, escape_controls,
};
pub use key_path::{KeyPath, Step};
pub use keys::{EaseSpec, KeySpec, Keyed, Keys, Slope};
pub use problem::{Problem, nearest};
pub(crate) use reader::{Reader, keys_of};
pub use scalar::{decimal_comma, from_spelling, is_keyword, normalize, number, quote};
pub use shape::{ListOr, Localized, MapOr, serves_locale};
pub use space::{Offset, Rotation, Scale};
pub(crate) use speed::{FrameRateSpec, SpeedSpec};
pub use time_expr::TimeExpr;
pub(crate) use time_expr::{Names, TimeSum};
pub use value::{Map, Value};

/// What a kind's keys are read into: any `#[derive(Deserialize, JsonSchema)]` type.
///
/// Doc comments on its fields become the descriptions that editors show.
pub trait Spec: serde::de::DeserializeOwned + schemars::JsonSchema + 'static {}

impl<T: serde::de::DeserializeOwned + schemars::JsonSchema + 'static> Spec for T {}

/// The spec of something that has no keys of its own.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct NoKeys {}

/// One file's data and its name, which other files are found relative to.
#[derive(Clone)]
pub struct Document {
    top: KeyPath,
    root: Value,
    source_map: Option<Arc<dyn SourceMap>>,
    diagnostics: Diagnostics,
}

impl Document {
    /// A document that stands for `file`, whether or not there is such a file.
    pub fn new(file: impl AsRef<Path>, root: Value) -> Self {
        let diagnostics = Diagnostics::default();
        Self { top: KeyPath::root(file), root, source_map: None, diagnostics }
    }

    /// Lets diagnostics give lines and columns.
    pub fn with_source_map(self, source_map: Arc<dyn SourceMap>) -> Self {
        Self { source_map: Some(source_map), ..self }
    }

    /// Carries faults in the text that a parser read past, such as a duplicate key, so that they
    /// are reported together with the rest.
    pub fn with_diagnostics(self, diagnostics: Diagnostics) -> Self {
        Self { diagnostics, ..self }
    }

    /// The file's name.
    pub fn file(&self) -> &Path {
        self.top.file()
    }

    /// The place of [`root`](Self::root).
    pub fn top(&self) -> &KeyPath {
        &self.top
    }

    /// All of the data.
    pub fn root(&self) -> &Value {
        &self.root
    }

    /// Where the values stand in the text, if there was one.
    pub fn source_map(&self) -> Option<&dyn SourceMap> {
        self.source_map.as_deref()
    }

    /// The faults that the parser read past.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Reads the whole document as a `T`, then lets `finish` check it and make something of it.
    ///
    /// # Errors
    /// Every error of the parser, the reader and `finish`, with its line and column.
    pub(crate) fn read<T: serde::de::DeserializeOwned, R>(
        &self,
        finish: impl FnOnce(T, &KeyPath, &mut Reader) -> R,
    ) -> Result<R, Diagnostics> {
        let mut reader = Reader::default();
        let spec = reader.read(&self.root, &self.top);
        let made = spec.map(|spec| finish(spec, &self.top, &mut reader));
        let mut diagnostics = self.diagnostics.clone();
        diagnostics.merge(reader.into_diagnostics());
        diagnostics.locate(|_| self.source_map());
        made.filter(|_| !diagnostics.has_errors()).ok_or(diagnostics)
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Document").field("file", &self.file()).field("root", &self.root).finish()
    }
}
