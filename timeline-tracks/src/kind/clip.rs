//! A clip on its way from its keys to an asset.

mod head;
mod spec;

use std::sync::Arc;

pub(crate) use head::ClipHead;
pub(crate) use spec::ClipSpec;
use timeline_core::{
    Clip, Extrapolation, Fade, Marker, PlayableAsset, Speed, Template, Time,
    graph::Relay,
    timeline::{Condition, SpeedRamp},
};

use super::{Load, Outcome};
use crate::document::{KeyPath, Problem, quote};

/// A clip as its kind sees it before times are resolved.
pub struct ClipDraft<S> {
    /// Its own keys.
    pub spec: S,
    path: KeyPath,
    /// The keys that all clips have.
    pub(crate) common: Arc<ClipSpec>,
}

impl<S: std::fmt::Debug> std::fmt::Debug for ClipDraft<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ClipDraft")
            .field("spec", &self.spec)
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

impl<S> ClipDraft<S> {
    /// Where the clip is written.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// Where one of its keys is written.
    pub fn at(&self, key: &str) -> KeyPath {
        self.path.key(key)
    }
}

impl Load<'_> {
    /// What a clip at `at` has under `key`, or else the name of its `placeholder`, which is warned of.
    ///
    /// # Errors
    /// It has both, or neither.
    pub(crate) fn source_or_placeholder<'s, T>(
        &mut self,
        at: &KeyPath,
        (key, source): (&str, Option<&'s T>),
        placeholder: Option<&'s str>,
    ) -> Outcome<Result<&'s T, &'s str>> {
        match (source, placeholder) {
            (Some(source), None) => Ok(Ok(source)),
            (None, Some(name)) => {
                let problem =
                    Problem::new(format!("{} is a placeholder, and plays nothing", quote(name)));
                let hint = format!("put `{key}` in its place");
                self.warn(&at.key("placeholder"), problem.with_hint(hint));
                Ok(Err(name))
            }
            (Some(_), Some(_)) => Err(self.error_in_key(
                &at.key("placeholder"),
                format!("a clip has a `{key}` or a `placeholder`, not both"),
            )),
            (None, None) => Err(self.error(at, format!("missing key `{key}`"))),
        }
    }
}

/// What a clip plays, and the defaults that follow from it.
#[derive(Debug)]
pub struct ClipSource<S> {
    pub(super) source: S,
    pub(super) defaults: ClipDefaults,
}

/// What a clip takes from its source unless its own keys say otherwise.
#[derive(Debug)]
pub(crate) struct ClipDefaults {
    name: Arc<str>,
    length: Option<Time>,
    looping: bool,
}

impl<S> ClipSource<S> {
    /// A source with no length, so that the clip needs a `duration`. `name` is its default name.
    pub fn new(name: impl Into<Arc<str>>, source: S) -> Self {
        Self { source, defaults: ClipDefaults { name: name.into(), length: None, looping: false } }
    }

    /// Sets the length, the rest of which a clip plays by default.
    #[must_use]
    pub fn with_length(mut self, length: Time) -> Self {
        self.defaults.length = Some(length);
        self
    }

    /// Sets the default for the clip's `loop`.
    #[must_use]
    pub fn with_looping(mut self, looping: bool) -> Self {
        self.defaults.looping = looping;
        self
    }
}

/// A constant speed, or a keyed one.
#[derive(Clone)]
pub(crate) enum ClipSpeed {
    Constant(Speed),
    Ramp(Arc<SpeedRamp>),
}

impl ClipSpeed {
    pub fn time_to_cover(&self, distance: Time) -> Time {
        match self {
            Self::Constant(speed) => speed.time_to_cover(distance),
            Self::Ramp(ramp) => ramp.time_to_cover(distance),
        }
    }
}

/// A clip whose times are known.
pub struct ResolvedClip<S> {
    pub(super) source: S,
    pub(super) common: ClipCommon,
}

/// All of a [`ResolvedClip`] that is the same for every kind, so that its code is compiled once.
pub(crate) struct ClipCommon {
    path: KeyPath,
    name: Arc<str>,
    id: Option<String>,
    start: Time,
    duration: Time,
    clip_in: Time,
    speed: ClipSpeed,
    reverse: bool,
    looping: bool,
    eases: [Fade; 2],
    gaps: [Extrapolation; 2],
    condition: Option<Arc<Condition>>,
    events: Option<Box<Marker>>,
}

impl<S> std::fmt::Debug for ResolvedClip<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ResolvedClip").field("path", self.path()).finish_non_exhaustive()
    }
}

impl<S> ResolvedClip<S> {
    /// What [`clip_source`](super::TrackKind::clip_source) found.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// Where the clip is written.
    pub fn path(&self) -> &KeyPath {
        &self.common.path
    }

    /// Where one of its keys is written.
    pub fn at(&self, key: &str) -> KeyPath {
        self.common.path.key(key)
    }

    /// Its name, given or its source's.
    pub fn name(&self) -> &Arc<str> {
        &self.common.name
    }

    /// Its id, if it has one.
    pub fn id(&self) -> Option<&str> {
        self.common.id.as_deref()
    }

    /// When it starts.
    pub fn start(&self) -> Time {
        self.common.start
    }

    /// How long it lasts.
    pub fn duration(&self) -> Time {
        self.common.duration
    }

    /// Whether its source repeats.
    pub fn is_looping(&self) -> bool {
        self.common.looping
    }

    /// The clip of a placeholder, which has its place and its weight and drives nothing.
    pub fn playing_nothing(&self) -> Clip {
        self.common.playing_nothing()
    }

    /// The clip that plays `asset` with this one's name, times, speed, eases, condition and events.
    pub fn playing(&self, asset: Arc<dyn PlayableAsset>) -> Clip {
        self.common.playing(asset)
    }
}

impl ClipCommon {
    pub fn playing_nothing(&self) -> Clip {
        self.playing(Arc::new(Template::new(Relay)))
    }

    fn playing(&self, asset: Arc<dyn PlayableAsset>) -> Clip {
        let [ease_in, ease_out] = self.eases.clone();
        let clip = Clip::new(self.name.clone(), asset, self.start, self.duration)
            .with_clip_in(self.clip_in)
            .with_reverse(self.reverse)
            .with_looping(self.looping)
            .with_ease_in(ease_in)
            .with_ease_out(ease_out)
            .with_extrapolation(self.gaps[0], self.gaps[1]);
        let clip = self.condition.iter().cloned().fold(clip, Clip::only_if);
        let clip = self.events.as_deref().cloned().into_iter().fold(clip, Clip::with_events);
        match &self.speed {
            ClipSpeed::Constant(speed) => clip.with_speed(*speed),
            ClipSpeed::Ramp(ramp) => clip.with_speed_ramp(SpeedRamp::clone(ramp)),
        }
    }
}
