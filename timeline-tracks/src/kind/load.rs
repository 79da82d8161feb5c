//! What a kind can ask for while a sequence loads.

mod actors;
mod assets;
mod curves;
mod locale;
pub(crate) mod missing;
mod nesting;
mod session;

use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use serde::de::DeserializeOwned;
use timeline_core::{Fade, FrameRate, Time};

use self::{actors::Cast, locale::Locales};
pub(crate) use self::{
    nesting::Size,
    session::{Parser, Session},
};
use super::{
    AssetFile, Marks,
    attachments::Attachments,
    parameters::ParameterScope,
    times::{Rule, State, TimeId, Times},
};
use crate::document::{
    Diagnostic, EaseSpec, KeyPath, Problem, Reader, Severity, TimeExpr, Value, seconds,
};

/// Proof that an error has been reported, which only [`Load`] can give.
#[derive(Clone, Copy, Debug)]
pub struct Reported(pub(crate) ());

/// The result of a step of loading. On failure the cause is already among the load's diagnostics.
pub type Outcome<T = ()> = Result<T, Reported>;

/// The values of some steps of loading. All of them are taken, even after a failure, so that each
/// reports its own error.
pub(crate) fn try_all<T>(steps: impl Iterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    Vec::from_iter(steps).into_iter().collect()
}

/// One sequence being loaded: its times, actors, files and diagnostics.
pub struct Load<'a> {
    pub(crate) session: &'a mut Session,
    pub(crate) reader: Reader,
    pub(crate) times: Times,
    pub(crate) cast: Cast,
    pub(crate) marks: Marks,
    pub(crate) scope: ParameterScope,
    pub(crate) locales: Locales,
    pub(crate) size: Size,
    pub(crate) fps: FrameRate,
    /// The included files that count frames at a rate of their own.
    pub(crate) included_fps: HashMap<PathBuf, FrameRate>,
    pub(crate) published: Attachments,
    /// Whether the track being read is muted, and so does not help to define the end.
    pub(crate) in_muted_track: bool,
    /// Whether a file that it needs has errors that were reported for another sequence.
    has_nested_errors: bool,
    /// Whether a file is missing that the loader does without.
    pub(crate) lacks_files: bool,
    /// Maps from which a bad value was dropped when read. An error about such a map as a whole, such as
    /// a missing key, would only repeat that one.
    damaged: HashSet<KeyPath>,
    /// What each file name was last found to mean, and where it was written.
    named_files: HashMap<Box<str>, (KeyPath, AssetFile)>,
    states: BTreeMap<TypeId, Box<dyn Any>>,
}

impl std::fmt::Debug for Load<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Load").finish_non_exhaustive()
    }
}

impl<'a> Load<'a> {
    pub(crate) fn new(session: &'a mut Session, top: &KeyPath) -> Self {
        let mut scope = ParameterScope::default();
        scope.given = std::mem::take(&mut session.given);
        Self {
            session,
            scope,
            reader: Reader::default(),
            times: Times::new(top),
            cast: Cast::new(top),
            marks: Marks::default(),
            locales: Locales::default(),
            size: Size::default(),
            fps: FrameRate::default(),
            included_fps: HashMap::new(),
            published: Attachments::default(),
            in_muted_track: false,
            has_nested_errors: false,
            lacks_files: false,
            damaged: HashSet::new(),
            named_files: HashMap::new(),
            states: BTreeMap::new(),
        }
    }

    /// Reports an error in the value at `at`.
    pub fn error(&mut self, at: &KeyPath, problem: impl Into<Problem>) -> Reported {
        if !self.damaged.contains(at) {
            self.reader.report(Diagnostic::error(at, problem));
        }
        Reported(())
    }

    /// Reports an error in the last key of `at`, such as an unknown name in a map of names.
    pub fn error_in_key(&mut self, at: &KeyPath, problem: impl Into<Problem>) -> Reported {
        self.reader.report(Diagnostic::error(at, problem).on_key());
        Reported(())
    }

    /// Reports something that is legal but likely wrong.
    pub fn warn(&mut self, at: &KeyPath, problem: impl Into<Problem>) {
        self.reader.report(Diagnostic::warning(at, problem));
    }

    /// Warns of the last key of `at`.
    pub fn warn_of_key(&mut self, at: &KeyPath, problem: impl Into<Problem>) {
        self.reader.report(Diagnostic::warning(at, problem).on_key());
    }

    /// Reports the error of `result`, if any, as one in the value at `at`.
    ///
    /// # Errors
    /// `result` is an error.
    pub fn check<T, E: ToString>(&mut self, at: &KeyPath, result: Result<T, E>) -> Outcome<T> {
        result.map_err(|error| self.error(at, error.to_string()))
    }

    /// Whether an error has been reported or a file done without, so that parts of the sequence may be missing.
    pub fn has_errors(&self) -> bool {
        self.has_nested_errors || self.lacks_files || self.reader.diagnostics().has_errors()
    }

    /// Reads a value whose type depends on other keys, and so was kept as a [`Value`].
    ///
    /// # Errors
    /// It is not a `T`.
    pub fn read<T: DeserializeOwned>(&mut self, value: &Value, at: &KeyPath) -> Outcome<T> {
        self.reading(at, |reader| reader.read(value, at))
    }

    pub(crate) fn reading<T>(
        &mut self,
        at: &KeyPath,
        read: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Outcome<T> {
        let before = self.reader.diagnostics().count(Severity::Error);
        let spec = read(&mut self.reader);
        if self.reader.diagnostics().count(Severity::Error) > before {
            self.damaged.insert(at.clone());
        }
        spec.ok_or(Reported(()))
    }

    /// A value of a kind's own, shared by its tracks and sections for this sequence's load.
    #[allow(clippy::missing_panics_doc, reason = "each entry is made from its own type")]
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("states are stored under their own type")
    }

    /// Leaves a value on the finished sequence, and on any that nests it; see
    /// [`SequenceAsset::published`](super::SequenceAsset::published).
    pub fn publish<T: Any + Send + Sync>(&mut self, value: Arc<T>) {
        self.published.add(value);
    }

    /// The sequence's frame rate.
    pub fn fps(&self) -> FrameRate {
        self.fps
    }

    /// The sequence's length, once times are resolved.
    pub fn duration(&self) -> Option<Time> {
        self.times.known(Times::END)
    }

    /// Resolves a time written at `at`. Before [`build`](super::TrackKind::build), one that
    /// depends on a length that is not yet known is an error.
    ///
    /// # Errors
    /// It is not a time, or depends on one that is wrong.
    pub fn time(&mut self, expr: &TimeExpr, at: &KeyPath) -> Outcome<Time> {
        if let Some(time) = expr.as_literal(self.fps_at(at)) {
            return Ok(time);
        }
        let id = self.add_time(expr, at, None);
        self.time_of(id)
    }

    /// Resolves a time that may not be negative.
    ///
    /// # Errors
    /// As for [`time`](Self::time), or it is negative.
    pub fn length(&mut self, expr: &TimeExpr, at: &KeyPath) -> Outcome<Time> {
        let length = self.time(expr, at)?;
        self.not_negative("a length of time", length, at)
    }

    /// Refuses a negative time, which the message calls `what`.
    pub(crate) fn not_negative(&mut self, what: &str, time: Time, at: &KeyPath) -> Outcome<Time> {
        if time < Time::ZERO {
            let problem = format!("{what} cannot be negative, and this is {}", seconds(time));
            return Err(self.error(at, problem));
        }
        Ok(time)
    }

    /// The fade whose duration is written at `at`. Without one it takes no time.
    pub(crate) fn fade(
        &mut self,
        duration: Option<&TimeExpr>,
        curve: Option<&EaseSpec>,
        at: &KeyPath,
    ) -> Outcome<Fade> {
        let duration = duration.map(|duration| self.length(duration, at)).transpose()?;
        let fade = Fade::new(duration.unwrap_or_default());
        Ok(curve.into_iter().fold(fade, |fade, curve| fade.with_curve(curve.0.clone())))
    }

    fn fps_at(&self, at: &KeyPath) -> FrameRate {
        match self.included_fps.is_empty() {
            true => self.fps,
            false => self.included_fps.get(at.file()).copied().unwrap_or(self.fps),
        }
    }

    /// Parses the time at `at`, or at `key` of it. `after` is what that word means there.
    pub(crate) fn rule(
        &mut self,
        expr: &TimeExpr,
        at: &KeyPath,
        key: Option<&str>,
        after: Option<TimeId>,
    ) -> Rule {
        let hints = !self.reader.diagnostics().is_full();
        match expr.parse(self.fps_at(at), &self.times.names.seen_from(after, hints)) {
            Ok(sum) => Rule::Sum(sum),
            Err(problem) => {
                self.error(&key.map_or_else(|| at.clone(), |key| at.key(key)), problem);
                Rule::Failed
            }
        }
    }

    pub(crate) fn add_time(
        &mut self,
        expr: &TimeExpr,
        at: &KeyPath,
        key: Option<&'static str>,
    ) -> TimeId {
        let (id, rule) = (self.times.declare(at, key), self.rule(expr, at, key, None));
        self.times.define(id, rule);
        id
    }

    pub(crate) fn time_of(&mut self, id: TimeId) -> Outcome<Time> {
        let state = self.times.evaluate(id);
        self.collect_time_faults();
        match state {
            State::Known(time) => Ok(time),
            State::Blocked => {
                let problem =
                    Problem::new("this time is needed before the lengths of clips are known")
                        .with_hint("write a fixed time, or a label that is one");
                Err(self.error(&self.times.place(id), problem))
            }
            _ => Err(Reported(())),
        }
    }

    pub(crate) fn collect_time_faults(&mut self) {
        self.times.faults.drain(..).for_each(|fault| self.reader.report(fault));
    }
}
