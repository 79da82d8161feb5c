use timeline_core::Time;

use super::{ClipId, Edge, Field, Item, KeyId, MarkerId, TrackId};
use crate::document::Value;

/// One change to a sequence. Times are absolute; how they are spelled follows from the file.
///
/// What names a clip or a label follows it. The next clip on a track stays where it is, even if
/// it starts `after` the one that changes, unless the edit is a ripple or sets a field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a track.
    AddTrack {
        /// The group that it joins, or the track of which it is a layer.
        parent: Option<TrackId>,
        /// Its place among its siblings. Past the end is the end.
        index: usize,
        /// A map of its keys.
        fields: Value,
    },
    /// Adds a clip.
    AddClip {
        /// Its track.
        track: TrackId,
        /// When it starts. If `fields` has a start and an end, it keeps their distance. A `during`
        /// stays if that clip starts then.
        start: Time,
        /// A map of its keys, which may be those of another clip.
        fields: Value,
    },
    /// Adds a marker.
    AddMarker {
        /// Its track.
        track: TrackId,
        /// When it fires.
        time: Time,
        /// A map of its other keys.
        fields: Value,
    },
    /// Removes an item with all that it holds. Comments above it stay. Times that named a removed
    /// clip become the fixed times that they came to.
    Remove(Item),
    /// Moves a clip in time.
    MoveClip {
        /// The clip.
        clip: ClipId,
        /// Its new start.
        start: Time,
    },
    /// Moves a clip to another track, at the same time and with its comments.
    MoveToTrack {
        /// The clip.
        clip: ClipId,
        /// Its new track.
        track: TrackId,
    },
    /// Moves a marker in time, and with it the choices that lead to its own time.
    MoveMarker {
        /// The marker.
        marker: MarkerId,
        /// Its new time.
        time: Time,
    },
    /// Moves a key in time, and in its list if it passes another.
    MoveKey {
        /// The key.
        key: KeyId,
        /// Its new time, in the curve's own time.
        time: Time,
    },
    /// Adds or moves a label. One from an included file is overridden in this one.
    SetLabel {
        /// Its name.
        name: String,
        /// Its time.
        time: Time,
    },
    /// Moves one end of a clip. What it plays stays where it was.
    Trim {
        /// The clip.
        clip: ClipId,
        /// Which end.
        edge: Edge,
        /// Where that end goes.
        to: Time,
    },
    /// Moves the cut between two clips: trims the end of one and the start of the other to one time.
    Roll {
        /// The clip that ends there.
        before: ClipId,
        /// The clip that starts there.
        after: ClipId,
        /// Where the cut goes.
        to: Time,
    },
    /// Cuts a clip in two that play as it did. The first keeps its id.
    Split {
        /// The clip.
        clip: ClipId,
        /// A time inside it, and outside its eases and cross-fades.
        at: Time,
    },
    /// Shifts the clips, markers and track keys that start at or after a time.
    Ripple {
        /// One track and those in it. `None` is all, and the labels, jumps and `duration` too.
        track: Option<TrackId>,
        /// The earliest time that moves.
        from: Time,
        /// How far.
        by: Time,
    },
    /// Sets how long a clip's ease takes, and keeps its curve.
    SetEase {
        /// The clip.
        clip: ClipId,
        /// Which ease.
        edge: Edge,
        /// How long it takes.
        duration: Time,
    },
    /// Writes a value, as typing it in the file would. A clip's new `id` reaches its uses, and so
    /// does a wait's new `name`.
    Set {
        /// What has the field.
        item: Item,
        /// The field. Maps that lead to it are made.
        field: Field,
        /// Its value. [`Value::Null`] removes it.
        value: Value,
    },
    /// Writes a field of the sequence, such as `actors.hero.position`, in the file that declares that
    /// actor, mark or other name. If that is an included file, a save writes it too.
    SetDeclared {
        /// The field.
        field: Field,
        /// Its value. [`Value::Null`] removes it.
        value: Value,
    },
    /// Renames an actor, a mark, a label, a choice or another key of a map, and its uses.
    Rename {
        /// What has the map.
        item: Item,
        /// The key, such as `actors.hero` or `choices.accept`.
        field: Field,
        /// Its new name.
        name: String,
    },
    /// Adds a key, or changes the value of the one at that time.
    SetKey {
        /// What has the curve.
        item: Item,
        /// The curve, such as `volume` or `keys`. A constant there gives way to the key.
        field: Field,
        /// The key's time, in the curve's own time.
        time: Time,
        /// The key's value.
        value: Value,
    },
    /// Moves a track up or down, or in or out of a group, with its comments.
    Reorder {
        /// The track.
        track: TrackId,
        /// What holds it afterwards.
        parent: Option<TrackId>,
        /// Its place among its siblings afterwards. Past the end is the end.
        index: usize,
    },
    /// Mutes a track, or lets it play.
    Mute {
        /// The track.
        track: TrackId,
        /// Whether it is left out of play.
        muted: bool,
    },
}

impl Edit {
    /// What an Undo menu calls it, such as "move clip".
    pub fn name(&self) -> &'static str {
        match self {
            Self::AddTrack { .. } => "add track",
            Self::AddClip { .. } => "add clip",
            Self::AddMarker { .. } => "add marker",
            Self::Remove(_) => "remove",
            Self::MoveClip { .. } | Self::MoveToTrack { .. } => "move clip",
            Self::MoveMarker { .. } => "move marker",
            Self::MoveKey { .. } => "move key",
            Self::SetLabel { .. } => "set label",
            Self::Trim { .. } => "trim",
            Self::Roll { .. } => "roll",
            Self::Split { .. } => "split",
            Self::Ripple { .. } => "ripple",
            Self::SetEase { .. } => "set ease",
            Self::Set { .. } | Self::SetDeclared { .. } => "set field",
            Self::Rename { .. } => "rename",
            Self::SetKey { .. } => "set key",
            Self::Reorder { .. } => "reorder tracks",
            Self::Mute { muted: true, .. } => "mute",
            Self::Mute { muted: false, .. } => "unmute",
        }
    }
}

/// What came of edits that were accepted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Applied {
    pub(super) created: Vec<Item>,
}

impl Applied {
    /// What was added, in the order of the edits: also the second half of a split, and a new key.
    pub fn created(&self) -> &[Item] {
        &self.created
    }
}
