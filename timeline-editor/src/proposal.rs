//! A change that can be made in several ways, and the edits that many changes share.

use timeline_core::Time;
use timeline_tracks::{
    document::{KeyPath, Problem, Step, Value},
    edit::{Edit, EditError, EditSession, Field, Item, TrackView, View},
    kind::Media,
};

use crate::{Element, numbers, timecode};

/// One undo step.
pub(crate) struct Proposal {
    pub name: &'static str,
    /// The best first. The first that is valid is made.
    pub ways: Vec<Vec<Edit>>,
    /// Whether a way that brings a new warning gives way to the next too.
    pub avoids_warnings: bool,
    /// What to choose on the stage afterwards.
    pub chooses: Option<Element>,
}

/// What to select after a change.
#[derive(Debug, Default)]
pub(crate) struct Created {
    pub item: Option<Item>,
    pub element: Option<Element>,
}

impl Proposal {
    pub fn new(name: &'static str, edits: Vec<Edit>) -> Self {
        Self { name, ways: vec![edits], avoids_warnings: true, chooses: None }
    }

    pub fn or(mut self, edits: Vec<Edit>) -> Self {
        self.ways.push(edits);
        self
    }

    pub fn choosing(self, element: Element) -> Self {
        Self { chooses: Some(element), ..self }
    }

    pub fn make(self, session: &mut EditSession) -> Result<Created, EditError> {
        session.end_drag();
        let (before, mut outcome) =
            (count_warnings(session.view()), Err(refusal("there is nothing to do")));
        for edits in self.ways {
            session.cancel_drag();
            outcome = session.drag(self.name, edits);
            if outcome.is_ok() && !(self.avoids_warnings && count_warnings(session.view()) > before)
            {
                break;
            }
        }
        session.end_drag();
        // A track that was added for a clip is of less interest than that clip.
        let item = outcome?.created().last().map(|&item| match item {
            Item::Track(id) => {
                let clip = session.view().track(id).and_then(|it| it.clips().first());
                clip.map_or(item, |clip| clip.id().into())
            }
            _ => item,
        });
        Ok(Created { item: item.filter(|_| self.chooses.is_none()), element: self.chooses })
    }
}

/// Counts the warnings, but for those of clips that run past the end, which say nothing of whether
/// an actor can do what it is given.
fn count_warnings(view: &View) -> usize {
    let is_overrun = |path: &KeyPath| {
        let Item::Clip(id) = view.item_at(path) else { return false };
        matches!(path.steps().last(), Some(Step::Index(_)))
            && view.clip(id).is_some_and(|it| it.end() > view.sequence().duration())
    };
    view.sequence().warnings().iter().filter(|it| !is_overrun(it.path())).count()
}

pub(crate) fn refusal(cause: impl Into<String>) -> EditError {
    EditError::Refused(Problem::new(cause))
}

pub(crate) fn declare(section: &str, name: &str, value: Value) -> Edit {
    Edit::SetDeclared { field: Field::from(section).key(name), value }
}

/// The first kind of track whose clips play something of this sort, and their key for it.
pub(crate) fn kind_playing(view: &View, media: Media) -> Option<(&'static str, &'static str)> {
    let registry = view.sequence().registry();
    registry.kind_names().find_map(|kind| {
        let (key, played) = registry.kind_info(kind).plays()?;
        (played == media).then_some((kind, key))
    })
}

pub(crate) fn plays(track: &TrackView, media: Media) -> bool {
    track.info().plays().is_some_and(|(_, played)| played == media)
}

/// A layer has the actor of the track that it lies over.
pub(crate) fn actor_of<'a>(view: &'a View, track: &'a TrackView) -> Option<&'a str> {
    let mut tracks = std::iter::successors(Some(track), |it| view.track(it.parent()?));
    tracks.find_map(|it| it.fields().get("actor")?.spelling())
}

/// The tracks that play something of this sort for an actor, or for no one.
pub(crate) fn tracks_playing<'a>(
    view: &'a View,
    media: Media,
    actor: Option<&'a str>,
) -> impl Iterator<Item = &'a TrackView> {
    let tracks = view.tracks().iter().filter(move |it| plays(it, media) && !it.is_muted());
    tracks.filter(move |it| actor_of(view, it) == actor)
}

/// A new track, with a clip that starts at `start`.
pub(crate) fn track_with(
    view: &View,
    (kind, actor): (&str, Option<&str>),
    start: Time,
    clip: &Value,
) -> Edit {
    let mut clip = clip.as_map().cloned().unwrap_or_default();
    if !clip.contains_key("during") {
        let place = ["start", "duration", "end"].iter().find_map(|key| clip.get_index_of(*key));
        let start = timecode::written(start, view.sequence().fps());
        clip.insert_before(place.unwrap_or(clip.len()), "start".into(), start);
    }
    let head =
        [("type", Value::from(kind))].into_iter().chain(actor.map(|it| ("actor", it.into())));
    let clips = Value::from_iter([clip.into_iter().collect::<Value>()]);
    let fields = numbers::with(&head.collect(), "clips", clips);
    Edit::AddTrack { parent: None, index: usize::MAX, fields }
}

/// Adds a clip to the first track of its sort that has room at `start`, or else to a new track.
pub(crate) fn clip_for(
    view: &View,
    (media, actor): (Media, Option<&str>),
    start: Time,
    fields: Value,
) -> Option<Edit> {
    let is_plain = |track: &&TrackView| {
        let special = ["if", "mask", "additive", "locale", "keys"];
        special.iter().all(|key| track.fields().get(key).is_none())
            && track.clips().iter().all(|clip| !clip.span().contains(&start))
    };
    Some(match tracks_playing(view, media, actor).find(is_plain) {
        Some(track) => Edit::AddClip { track: track.id(), start, fields },
        None => track_with(view, (kind_playing(view, media)?.0, actor), start, &fields),
    })
}
