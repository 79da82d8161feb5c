//! Why a model could not be read.

use std::fmt::Display;

/// Why a glTF or GLB file could not be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GltfError {
    /// The file is in another format.
    #[error("not a glTF or GLB file{}", .looks_like.map(|it| format!(": it looks like {it}")).unwrap_or_default())]
    #[non_exhaustive]
    NotGltf {
        /// The format that it seems to be in.
        looks_like: Option<&'static str>,
    },
    /// The file or one of its buffers is missing, damaged, inconsistent or past a limit. The text says where.
    #[error("{0}")]
    Unreadable(String),
}

pub(super) type Result<T> = std::result::Result<T, GltfError>;

/// A path into the JSON. It is spelled out only if there is an error to report there.
pub(super) type JsonPath<'a> = &'a dyn Display;

impl GltfError {
    pub(super) fn invalid(place: impl Display, cause: impl Display) -> Self {
        Self::Unreadable(format!("{place}: {cause}"))
    }

    pub(super) fn truncated(what: &str, expected: u64, found: usize) -> Self {
        Self::Unreadable(format!(
            "{what} is truncated: it should have {expected} bytes, and has {found}"
        ))
    }

    pub(super) fn version(found: &str) -> Self {
        Self::Unreadable(format!("glTF version {found:?} is not supported: export it as glTF 2.0"))
    }
}

/// Returns an error at a path into the JSON. The other arguments are those of `format!`.
macro_rules! bail {
    ($place:expr, $($cause:tt)+) => {
        return Err($crate::gltf::GltfError::invalid($place, format!($($cause)+)))
    };
}
pub(super) use bail;

/// Entry `index` of the table called `name`, which `place` refers to.
pub(super) fn entry<'a, T>(
    table: &'a [T],
    name: &str,
    index: usize,
    place: impl Display,
) -> Result<&'a T> {
    table.get(index).ok_or_else(|| {
        let cause = format!("refers to {name}[{index}], and there are {}", table.len());
        GltfError::invalid(place, cause)
    })
}
