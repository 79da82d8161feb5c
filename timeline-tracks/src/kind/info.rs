//! What a kind of track tells editors and charts about itself.

/// How a tool draws a kind's tracks, and what it offers for a new track or clip.
///
/// ```
/// use timeline_tracks::kind::{KindInfo, Media, Subject};
///
/// const RUMBLE: KindInfo = KindInfo::new()
///     .with_colour([0xd0, 0x70, 0x30])
///     .with_subject(Subject::Actor)
///     .playing("pattern", Media::Sound)
///     .with_keyed(&[("strength", 1.0)]);
/// assert_eq!(RUMBLE.media_of("pattern"), Some(Media::Sound));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct KindInfo {
    colour: Option<[u8; 3]>,
    subject: Option<Subject>,
    plays: Option<(&'static str, Media)>,
    names: &'static [(&'static str, Media)],
    keyed: &'static [(&'static str, f64)],
}

/// What a new track must name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// Nothing.
    None,
    /// An `actor`.
    Actor,
    /// An `actor`, and a `node` of it.
    Node,
    /// An `actor` and a `property` of it, with `keys`.
    Property,
}

/// What a clip plays, or what another of its keys names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Media {
    /// An animation of the track's actor, by name.
    Animation,
    /// A sound file.
    Sound,
    /// Another sequence's file.
    Sequence,
    /// An actor that is a camera.
    Camera,
    /// Any actor.
    Actor,
    /// Text that the author types.
    Text,
    /// A number, or another value that the author types.
    Value,
    /// A place that the track's actor is taken to or from: a mark, a position or `{ position, rotation }`,
    /// in the frame of the origin.
    Place,
    /// A list of marks or positions that the track's actor passes through, in the frame of the origin.
    Path,
    /// Something to reach for or aim at: an actor, a mark, or a position in the world.
    Target,
    /// A clip of sound, by its id. A clip that plays one is removed with it.
    Line,
}

impl Media {
    /// Whether it lasts for a time of its own, so that a clip needs no `duration`.
    pub fn has_length(self) -> bool {
        matches!(self, Self::Animation | Self::Sound | Self::Sequence)
    }
}

impl KindInfo {
    /// A kind that says nothing. Its colour comes from its name, and its subject is an actor if its
    /// tracks have the key `actor`.
    pub const fn new() -> Self {
        Self { colour: None, subject: None, plays: None, names: &[], keyed: &[] }
    }

    /// Sets the colour of its lanes, in sRGB. It should show well on a dark ground.
    pub const fn with_colour(self, colour: [u8; 3]) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Says what a new track must name.
    pub const fn with_subject(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Says what a clip plays, and under which of its keys.
    pub const fn playing(self, key: &'static str, media: Media) -> Self {
        Self { plays: Some((key, media)), ..self }
    }

    /// Says what other keys of a clip name. An editor offers values for them, and handles for places.
    pub const fn naming(self, names: &'static [(&'static str, Media)]) -> Self {
        Self { names, ..self }
    }

    /// Lists the fields of a track that take `{ keys }`, each with its default value.
    pub const fn with_keyed(self, keyed: &'static [(&'static str, f64)]) -> Self {
        Self { keyed, ..self }
    }

    /// Fills in what the kind called `name` has left unsaid.
    pub(super) fn completed(self, name: &str, track_keys: &[&str]) -> Self {
        let turn = name.bytes().fold(0_u8, |hue, byte| hue.wrapping_mul(31).wrapping_add(byte));
        // Three triangle waves a third of a turn apart go round the hues, at one lightness.
        let hue = [0, 85, 170].map(|shift| 96 + turn.wrapping_add(shift).abs_diff(128));
        let subject = if track_keys.contains(&"actor") { Subject::Actor } else { Subject::None };
        Self { colour: self.colour.or(Some(hue)), subject: self.subject.or(Some(subject)), ..self }
    }

    /// The colour of its lanes, in sRGB.
    pub fn colour(&self) -> [u8; 3] {
        self.colour.unwrap_or([0xc7, 0xce, 0xdb])
    }

    /// What a new track must name.
    pub fn subject(&self) -> Subject {
        self.subject.unwrap_or(Subject::None)
    }

    /// The key of a clip that names what it plays, and what sort of thing that is.
    pub fn plays(&self) -> Option<(&'static str, Media)> {
        self.plays
    }

    /// Each key of a clip that names something: those given to [`naming`](Self::naming), then the one
    /// that it plays.
    pub fn media(&self) -> impl Iterator<Item = (&'static str, Media)> + use<> {
        self.names.iter().copied().chain(self.plays)
    }

    /// What a clip's `key` names.
    pub fn media_of(&self, key: &str) -> Option<Media> {
        self.media().find(|(own, _)| *own == key).map(|(_, media)| media)
    }

    /// The fields of a track that take `{ keys }`, each with its default value.
    pub fn keyed(&self) -> &'static [(&'static str, f64)] {
        self.keyed
    }
}
