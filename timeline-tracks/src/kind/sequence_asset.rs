use std::{any::Any, sync::Arc};

use indexmap::IndexMap;
use timeline_core::{FrameRate, Time, Timeline};

use super::{
    ActorAsset, ActorOrMark, Load, Marks, Outcome, Parameters, SequenceName, TimeScope,
    attachments::Attachments, load::Size,
};
use crate::{
    document::{Diagnostics, KeyPath, MapOr, Offset, Problem, normalize},
    scene::Transform,
};

/// The frame that a sequence's keyed placements are in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// Where the actor of this name stands when the sequence starts.
    Actor(Arc<str>),
    /// A fixed frame.
    Fixed(Transform),
}

/// One file's sequence, validated and resolved: what a stage plays and a control clip nests.
#[derive(Debug)]
pub struct SequenceAsset {
    timeline: Timeline,
    saved_name: SequenceName,
    actors: IndexMap<Arc<str>, ActorAsset>,
    origin: Option<Origin>,
    times: TimeScope,
    marks: Marks,
    parameters: Parameters,
    pub(super) locales: Vec<String>,
    locale: Option<String>,
    pub(super) published: Attachments,
    pub(super) size: Size,
}

impl SequenceAsset {
    /// Its name.
    pub fn name(&self) -> &str {
        self.timeline.name()
    }

    /// What saves know it by.
    pub fn saved_name(&self) -> &SequenceName {
        &self.saved_name
    }

    /// Its frames per second.
    pub fn fps(&self) -> FrameRate {
        self.times.fps()
    }

    /// Its length.
    pub fn duration(&self) -> Time {
        self.timeline.length()
    }

    /// Its tracks, with groups and layers flattened in order. Outputs name actors as their targets.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The [hidden actor](ActorAsset::OWN), then those declared, then nested sequences' private ones.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = &ActorAsset> + Clone {
        self.actors.values()
    }

    /// The actor with this name.
    pub fn actor(&self, name: &str) -> Option<&ActorAsset> {
        self.actors.get(&*normalize(name))
    }

    /// The frame that keyed placements are in, if it is not the world's.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Each mark's name and place, in the frame of the [origin](Self::origin).
    pub fn marks(&self) -> impl Iterator<Item = (&str, Offset)> {
        self.marks.places.iter().map(|(name, place)| (name.as_str(), *place))
    }

    /// Where a mark is in the world, with the origin as it is declared, and whether it has a rotation.
    pub(crate) fn mark_in_world(&self, name: &str) -> Result<(Transform, bool), Problem> {
        let mark = self.marks.find(name)?;
        Ok((self.marks.frame.compose(&mark.transform()), mark.rotation.is_some()))
    }

    /// Its labels and clip ids.
    pub fn times(&self) -> &TimeScope {
        &self.times
    }

    /// Its parameters, and the flags that its conditions read.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Every locale that anything in it is written for.
    pub fn locales(&self) -> &[String] {
        &self.locales
    }

    /// Which of its [`locales`](Self::locales) it was loaded in, after falling back.
    pub fn locale(&self) -> Option<&str> {
        self.locale.as_deref()
    }

    /// The values of this type that kinds [published](Load::publish): its own, the latest first,
    /// and then those of the sequences that it nests.
    pub fn published<T: Any + Send + Sync>(&self) -> impl Iterator<Item = Arc<T>> {
        self.published.all()
    }
}

impl Load<'_> {
    /// Resolves an `origin` written at `at`: the name of an actor or a mark, or `{ position, rotation }`.
    ///
    /// # Errors
    /// There is no such actor.
    pub fn origin(&mut self, spec: &MapOr<String, Offset>, at: &KeyPath) -> Outcome<Origin> {
        match spec {
            MapOr::Short(name) => Ok(match self.actor_or_mark(name, at)? {
                ActorOrMark::Actor(actor) => Origin::Actor(actor.name().into()),
                ActorOrMark::Mark(mark) => Origin::Fixed(mark.transform()),
            }),
            MapOr::Map(offset) => Ok(Origin::Fixed(offset.transform())),
        }
    }

    /// Ends the load, with the asset if there is a timeline.
    pub(crate) fn finish(
        self,
        timeline: Option<Timeline>,
        origin: Option<Origin>,
    ) -> (Option<SequenceAsset>, Diagnostics) {
        let timeline = timeline.filter(|_| !self.has_errors());
        self.session.seen_locales.extend(self.locales.seen.iter().cloned());
        let locale = self.chosen_locale().cloned();
        let named = timeline
            .map(|it| (SequenceName::new(self.cast.members[0].actor.path().file(), it.name()), it));
        let asset = named.map(|(saved_name, timeline)| SequenceAsset {
            timeline,
            actors: (self.cast.members.into_iter())
                .map(|(name, mut member)| {
                    member.actor.edit().sequence = Some(saved_name.clone());
                    (name, member.actor)
                })
                .collect(),
            saved_name,
            origin,
            times: self.times.into_scope(self.fps),
            parameters: self.scope.all,
            marks: self.marks,
            locale,
            locales: self.locales.seen.into_iter().collect(),
            published: self.published,
            size: self.size,
        });
        (asset, self.reader.into_diagnostics())
    }
}
