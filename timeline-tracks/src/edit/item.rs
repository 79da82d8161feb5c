use super::tree::Uid;

macro_rules! ids {
    ($($id:ident $variant:ident $what:literal;)*) => {$(
        #[doc = concat!("Names ", $what, " through every edit, undo and redo of one session.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub(super) Uid);

        impl From<$id> for Item {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }
    )*};
}

ids! {
    TrackId Track "a track, a group or a layer";
    ClipId Clip "a clip";
    MarkerId Marker "a marker";
    KeyId Key "a key of a curve";
}

/// Anything that has fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Item {
    /// The whole file, whose fields are `fps`, `labels`, `actors` and so on.
    Sequence,
    /// A track, a group or a layer.
    Track(TrackId),
    /// A clip.
    Clip(ClipId),
    /// A marker.
    Marker(MarkerId),
    /// A key of a curve.
    Key(KeyId),
}

impl Item {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Track(_) => "track",
            Self::Clip(_) => "clip",
            Self::Marker(_) => "marker",
            Self::Key(_) => "key",
        }
    }
}

/// One of the two ends of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The earlier.
    Start,
    /// The later.
    End,
}
