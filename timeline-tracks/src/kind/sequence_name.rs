use std::fmt;
use std::path::{MAIN_SEPARATOR, Path};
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
        let mut text = file.to_string_lossy();
        // A save that is made on Windows may be loaded on a system that takes no backslash.
        if file.is_relative() {
            text = text.replace(MAIN_SEPARATOR, "/").into();
        }
        Self { file: text.into(), name: name.into() }
    }

    /// The path that it was loaded by. A relative one has forward slashes on every system.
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
