use std::{io, path::PathBuf};

use super::Item;
use crate::document::{Diagnostics, Problem};

/// Why an edit was refused. The session is as it was before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The sequence would have these errors. Their lines are those of the refused text.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// The item has been removed, or its adding undone.
    #[error("this {} is no longer in the sequence", .0.noun())]
    NoSuchItem(Item),
    /// The edit makes no sense here.
    #[error(transparent)]
    Refused(#[from] Problem),
}

/// Why a file was not saved. What is on disk is as it was before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// Writing there would cost the user another file, or would leave the project.
    #[error("{0}")]
    Refused(crate::document::Problem),
    /// The file is not the one that was last opened or saved.
    #[error("{} has changed on disk since it was opened or saved", path.display())]
    #[non_exhaustive]
    ChangedOnDisk {
        /// The file.
        path: PathBuf,
    },
    /// It could not be read or written.
    #[error("cannot save {}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// It would not load from there, as when its models are not found from another folder.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
}
