use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What a save knows a sequence by. Clones share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SequenceName {
    file: Arc<str>,
    pub(crate) name: Arc<str>,
}

impl SequenceName {
    pub(crate) fn new(file: &Path, name: &str) -> Self {
        Self { file: file.to_string_lossy().into(), name: name.into() }
    }

    /// The path that it was loaded by.
    pub fn file(&self) -> &Path {
        Path::new(&*self.file)
    }

    /// Its `name`, which by default is its file's.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for SequenceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?}", self.name, self.file)
    }
}
