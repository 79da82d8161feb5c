//! A source placed on a track.

mod timing;

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Condition, Fade, Fault, Marker, SpeedRamp};
use crate::asset::PlayableAsset;
use crate::time::{Speed, Time};

/// What fills the gap before or after a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extrapolation {
    /// Nothing: the clip is not active there.
    #[default]
    None,
    /// The clip's first or last instant.
    Hold,
    /// The clip's span, repeated.
    Loop,
    /// The clip's span, forward and backward in turn.
    PingPong,
    /// The source, beyond the clip's span.
    Continue,
}

/// An asset with a place in time, a trim, a speed and eases.
///
/// Its cross-fades and the gaps that it fills depend on its neighbours, and are known once it is in [`Clips`](super::Clips).
#[derive(Clone)]
pub struct Clip {
    pub(super) name: Arc<str>,
    pub(super) asset: Arc<dyn PlayableAsset>,
    source_length: Option<Time>,
    pub(super) start: Time,
    pub(super) duration: Time,
    clip_in: Time,
    speed: Speed,
    ramp: Option<Box<SpeedRamp>>,
    reverse: bool,
    looping: bool,
    implicit: bool,
    nested: bool,
    pub(super) pre: Extrapolation,
    pub(super) post: Extrapolation,
    pub(super) ease_in: Fade,
    pub(super) ease_out: Fade,
    /// Whether each ease is a cross-fade.
    pub(super) blends: [bool; 2],
    pub(super) active: Range<Time>,
    pub(super) index: usize,
    /// Only on a track where some clip has a condition.
    pub(super) guarded: Option<Box<Guarded>>,
    /// What its `enter` and `exit` events carry, if it gives them.
    pub(super) events: Option<Arc<Marker>>,
}

#[derive(Clone, Default)]
pub(super) struct Guarded {
    pub(super) condition: Option<Arc<Condition>>,
    /// The eases before cross-fades replaced them.
    pub(super) eases: [Fade; 2],
}

impl Clip {
    /// A clip that plays `asset` from its beginning, at normal speed, on `[start, start + duration)`.
    pub fn new(
        name: impl Into<Arc<str>>,
        asset: Arc<dyn PlayableAsset>,
        start: Time,
        duration: Time,
    ) -> Self {
        Self {
            name: name.into(),
            source_length: asset.duration().map(|length| length.max(Time::ZERO)),
            nested: asset.as_timeline().is_some(),
            asset,
            start,
            duration,
            clip_in: Time::ZERO,
            speed: Speed::ONE,
            ramp: None,
            reverse: false,
            looping: false,
            implicit: false,
            pre: Extrapolation::None,
            post: Extrapolation::None,
            ease_in: Fade::default(),
            ease_out: Fade::default(),
            blends: [false; 2],
            active: start..start + duration,
            index: 0,
            guarded: None,
            events: None,
        }
    }

    /// Sets where in the source the clip begins. Speed does not scale it.
    #[must_use]
    pub fn with_clip_in(self, clip_in: Time) -> Self {
        Self { clip_in, ..self }
    }

    /// Sets a constant speed, in [0.001, 1000].
    #[must_use]
    pub fn with_speed(self, speed: impl Into<Speed>) -> Self {
        Self { speed: speed.into(), ramp: None, ..self }
    }

    /// Sets a keyed speed.
    #[must_use]
    pub fn with_speed_ramp(self, ramp: SpeedRamp) -> Self {
        Self { speed: ramp.first_speed(), ramp: Some(Box::new(ramp)), ..self }
    }

    /// Says whether the clip plays its span of the source backward.
    #[must_use]
    pub fn with_reverse(self, reverse: bool) -> Self {
        Self { reverse, ..self }
    }

    /// Says whether source time wraps at the source's length. Otherwise it is clamped.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Sets the rise at the start. An overlap with the clip before replaces its duration.
    #[must_use]
    pub fn with_ease_in(self, ease: impl Into<Fade>) -> Self {
        Self { ease_in: ease.into(), ..self }
    }

    /// Sets the fall at the end. An overlap with the clip after replaces its duration.
    #[must_use]
    pub fn with_ease_out(self, ease: impl Into<Fade>) -> Self {
        Self { ease_out: ease.into(), ..self }
    }

    /// Sets what fills the gaps before and after the clip. A gap is never split, and `post` has first claim on it.
    #[must_use]
    pub fn with_extrapolation(self, pre: Extrapolation, post: Extrapolation) -> Self {
        Self { pre, post, ..self }
    }

    /// Has it play only while a condition holds, and any that it had before. Otherwise it is as if
    /// it were not on its track.
    #[must_use]
    pub fn only_if(mut self, condition: impl Into<Arc<Condition>>) -> Self {
        let own = &mut self.guarded.get_or_insert_default().condition;
        *own = Condition::both(own.take(), condition.into());
        self
    }

    /// What must hold for it to play.
    pub fn guard(&self) -> Option<&Arc<Condition>> {
        self.guarded.as_ref()?.condition.as_ref()
    }

    /// Has a director give an [`Enter`](crate::EventKind::Enter) and an [`Exit`](crate::EventKind::Exit)
    /// event each time that it plays. They carry the name and the payload of `marker`, whose time is not used.
    #[must_use]
    pub fn with_events(self, marker: Marker) -> Self {
        Self { events: Some(Arc::new(marker)), ..self }
    }

    /// Whether it gives `enter` and `exit` events.
    pub fn has_events(&self) -> bool {
        self.events.is_some()
    }

    /// Marks a clip that a track made for its own keys, which listings leave out.
    #[must_use]
    pub fn implicit(self) -> Self {
        Self { implicit: true, ..self }
    }

    /// The name that frames show.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// The source.
    pub fn asset(&self) -> &Arc<dyn PlayableAsset> {
        &self.asset
    }

    /// The source, if it has this type.
    pub fn asset_as<T: PlayableAsset>(&self) -> Option<&T> {
        (&*self.asset as &dyn Any).downcast_ref()
    }

    /// The source's length, if it has one.
    #[inline]
    pub fn source_length(&self) -> Option<Time> {
        self.source_length
    }

    /// Its place among the clips as they were given.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Where it starts.
    #[inline]
    pub fn start(&self) -> Time {
        self.start
    }

    /// How long it lasts.
    #[inline]
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// Where it ends.
    #[inline]
    pub fn end(&self) -> Time {
        self.start + self.duration
    }

    /// Where it is active, with the gaps that it fills. An endless gap reaches [`Time::MIN`] or [`Time::MAX`].
    #[inline]
    pub fn active_span(&self) -> Range<Time> {
        self.active.clone()
    }

    /// Where in the source it begins.
    pub fn clip_in(&self) -> Time {
        self.clip_in
    }

    /// Its speed; with a ramp, the speed at its start.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Its keyed speed, if it has one.
    pub fn speed_ramp(&self) -> Option<&SpeedRamp> {
        self.ramp.as_deref()
    }

    /// Whether it plays backward.
    pub fn is_reversed(&self) -> bool {
        self.reverse
    }

    /// Whether source time wraps.
    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// Whether a track made it for its own keys.
    pub fn is_implicit(&self) -> bool {
        self.implicit
    }

    /// Whether its source is a timeline.
    #[inline]
    pub(super) fn is_nested(&self) -> bool {
        self.nested
    }

    /// What fills the gaps before and after it.
    pub fn extrapolation(&self) -> (Extrapolation, Extrapolation) {
        (self.pre, self.post)
    }

    /// The rise at its start: its ease, or its cross-fade with the clip before.
    pub fn ease_in(&self) -> &Fade {
        &self.ease_in
    }

    /// The fall at its end: its ease, or its cross-fade with the clip after.
    pub fn ease_out(&self) -> &Fade {
        &self.ease_out
    }

    /// Whether the rise at its start is a cross-fade.
    pub fn blends_in(&self) -> bool {
        self.blends[0]
    }

    /// Whether the fall at its end is a cross-fade.
    pub fn blends_out(&self) -> bool {
        self.blends[1]
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        Fault::check_time(self.duration, "a clip's duration")?;
        Fault::check_time(self.ease_in.duration, "an ease")?;
        Fault::check_time(self.ease_out.duration, "an ease")?;
        for (time, what) in [
            (self.start, "a clip's start"),
            (self.end(), "a clip's end"),
            (self.clip_in, "`clip_in`"),
        ] {
            Fault::check_time(time.abs(), what)?;
        }
        if self.ramp.is_none() && !(0.001..=1000.0).contains(&self.speed.as_f64()) {
            return Err(Fault::Speed);
        }
        Fault::check_time(self.source_span().end.abs(), "the source time that a clip reaches")
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip")
            .field("name", &self.name)
            .field("span", &(self.start..self.end()))
            .finish_non_exhaustive()
    }
}
