//! Why a model could not be read.

use std::{fmt, io};

/// Why a glTF or GLB file could not be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GltfError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file, or a buffer that it names, is the stand-in that Git LFS checks out.
    #[error("{what} is a Git LFS pointer, not the data itself: run `git lfs pull`")]
    #[non_exhaustive]
    LfsPointer {
        /// `the file`, or a buffer.
        what: String,
    },
    /// The file is in another format.
    #[error("not a glTF or GLB file{}", .looks_like.map(|it| format!(": it looks like {it}")).unwrap_or_default())]
    #[non_exhaustive]
    NotGltf {
        /// The format that it seems to be in.
        looks_like: Option<&'static str>,
    },
    /// The file or one of its buffers ends early.
    #[error("{what} is truncated: it should have {expected} bytes, and has {found}")]
    #[non_exhaustive]
    Truncated {
        /// `the GLB`, one of its chunks, or a buffer.
        what: String,
        /// The length that the file declares.
        expected: u64,
        /// The length that is there.
        found: u64,
    },
    /// The file is of a version other than 2.
    #[error("glTF version {0:?} is not supported: export it as glTF 2.0")]
    Version(String),
    /// The JSON is malformed, cut short, or has a value of the wrong type.
    #[error("bad glTF JSON at line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Json {
        /// Counted from 1, within the JSON.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// An external buffer could not be read.
    #[error("cannot read the buffer {path:?}: {cause}")]
    #[non_exhaustive]
    Buffer {
        /// Relative to the model.
        path: String,
        /// What the caller's callback gave.
        cause: io::Error,
    },
    /// A table contradicts itself or the specification, or asks for what is not supported.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// A path into the JSON, such as `accessors[3]`.
        place: String,
        /// What is wrong there.
        cause: String,
    },
}

pub(super) type Result<T> = std::result::Result<T, GltfError>;

/// A path into the JSON. It is spelled out only if there is an error to report there.
pub(super) type JsonPath<'a> = &'a dyn fmt::Display;

impl GltfError {
    pub(super) fn invalid(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Invalid { place: place.to_string(), cause: cause.to_string() }
    }
}

/// Entry `index` of the table called `name`, which `place` refers to.
pub(super) fn entry<'a, T>(
    table: &'a [T],
    name: &str,
    index: usize,
    place: impl fmt::Display,
) -> Result<&'a T> {
    table.get(index).ok_or_else(|| {
        let cause = format!("refers to {name}[{index}], and there are {}", table.len());
        GltfError::invalid(place, cause)
    })
}
