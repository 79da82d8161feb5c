use std::{path::Path, sync::Arc};

use crate::{Diagnostics, KeyPath, Reader, SourceMap, Value};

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
    #[doc(hidden)]
    pub fn read<T: serde::de::DeserializeOwned, R>(
        &self,
        finish: impl FnOnce(T, &KeyPath, &mut Reader) -> R,
    ) -> Result<R, Diagnostics> {
        let mut reader = Reader::default();
        reader.consult(self);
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
