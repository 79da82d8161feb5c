//! The type parameters that tell kinds of tracks, clips and markers apart. None has a value.
//!
//! ```compile_fail
//! use timeline_tracks::builder::{Clip, Track};
//!
//! Track::animation("fox").clip(Clip::audio("bark.wav"));
//! ```

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}
    )*};
}

kinds! {
    /// Switches an actor on.
    Activation,
    /// Poses an actor.
    Animation,
    /// Puts an actor on another.
    Attach,
    /// Plays sounds.
    Audio,
    /// Cuts between cameras.
    Camera,
    /// Plays nested sequences.
    Control,
    /// Is timed and weighted, and left to the host.
    Custom,
    /// Holds other tracks.
    Group,
    /// Reaches for a point, or looks at it.
    Ik,
    /// A marker that moves the playhead.
    Jump,
    /// Moves a mouth with a line.
    LipSync,
    /// Takes an actor along a path.
    Move,
    /// A kind that another crate has registered.
    Other,
    /// Drives a property.
    Property,
    /// Shakes the view.
    Shake,
    /// A track of markers only, or a marker that tells the host.
    Signal,
    /// Shows text.
    Subtitle,
    /// A marker that holds the playhead.
    Wait,
}
