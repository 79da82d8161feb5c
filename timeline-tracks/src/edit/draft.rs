//! A transaction under way.
//!
//! An edit changes the tree's structure at once. For times it only notes goals: where a clip, a
//! marker or a key should end up. All goals are then written together, so that a clip whose time
//! names another moving clip is not shifted twice. Then the sequence is built, which both checks it
//! and shows whether the goals are met.

mod clips;
mod fields;
mod goals;
mod items;
mod names;
mod references;
mod ripple;
mod split;

use timeline_core::{FrameRate, Time};

use self::goals::Goals;
use super::{
    Applied, ClipId, ClipView, Edit, EditError, Field, Item, View, outline::Outline, tree::Tree,
};
use crate::document::{Problem, Value};

type Outcome<T = ()> = Result<T, EditError>;

pub(super) struct Draft {
    tree: Tree,
    /// The last state that was built. With `goals`, it gives the times of the items that it has.
    view: View,
    goals: Goals,
    /// Whether the tree has changed since.
    is_changed: bool,
    /// Whether it has changed in a way that moves times beyond what `goals` say.
    is_stale: bool,
    /// The clips that were removed with the sounds that they play.
    removed_with_sound: Vec<Item>,
    /// The clips that were kept in place when the one that they followed went away.
    held: Vec<ClipId>,
    applied: Applied,
}

impl Draft {
    /// The most builds in which to meet the goals. A goal takes one more for each time without a goal
    /// that lies in the chain of references from it to another goal.
    const ROUNDS: usize = 16;

    pub fn new(view: &View, uids_given: u64) -> Self {
        let mut tree = view.tree().clone();
        tree.uids_given = uids_given;
        Self {
            tree,
            view: view.clone(),
            goals: Goals::default(),
            is_changed: false,
            is_stale: false,
            removed_with_sound: Vec::new(),
            held: Vec::new(),
            applied: Applied::default(),
        }
    }

    pub fn apply(&mut self, edit: Edit) -> Outcome {
        // These need nothing of the view that the goals before them could have changed.
        let joins_goals = matches!(
            edit,
            Edit::MoveClip { .. }
                | Edit::MoveMarker { .. }
                | Edit::MoveKey { .. }
                | Edit::MoveToTrack { .. }
                | Edit::SetLabel { .. }
                | Edit::Remove(_)
                | Edit::AddMarker { .. }
                | Edit::AddTrack { .. }
                | Edit::Reorder { .. }
                | Edit::Mute { .. }
        );
        let reads_view = !matches!(
            edit,
            Edit::Set { .. }
                | Edit::SetDeclared { .. }
                | Edit::Mute { .. }
                | Edit::AddTrack { .. }
                | Edit::Reorder { .. }
        );
        if (self.is_stale && reads_view) || (!joins_goals && !self.goals.is_empty()) {
            // Only the end of a transaction has to be valid.
            let _ = self.settle();
        }
        if self.is_changed && matches!(edit, Edit::Ripple { .. } | Edit::Split { .. }) {
            self.settle()?;
        }
        self.is_changed = true;
        match edit {
            Edit::AddTrack { parent, index, fields } => self.add_track(parent, index, &fields),
            Edit::AddClip { track, start, fields } => {
                self.add_clip(track, in_range(start)?, &fields)
            }
            Edit::AddMarker { track, time, fields } => {
                self.add_marker(track, in_range(time)?, &fields)
            }
            Edit::Remove(item) => self.remove(item),
            Edit::MoveClip { clip, start } => self.move_clip(clip, in_range(start)?),
            Edit::MoveToTrack { clip, track } => self.move_to_track(clip, track),
            Edit::MoveMarker { marker, time } => self.move_marker(marker, in_range(time)?),
            Edit::MoveKey { key, time } => self.move_key(key, in_range(time)?),
            Edit::SetLabel { name, time } => self.set_label(&name, in_range(time)?),
            Edit::Trim { clip, edge, to } => self.trim(clip, edge, in_range(to)?),
            Edit::Roll { before, after, to } => self.roll(before, after, in_range(to)?),
            Edit::Split { clip, at } => self.split(clip, at),
            Edit::Ripple { track, from, by } => self.ripple(track, from, in_range(by)?),
            Edit::SetEase { clip, edge, duration } => {
                self.set_ease(clip, edge, in_range(duration)?)
            }
            Edit::Set { item, field, value } => self.set_field(item, &field, &value),
            Edit::SetDeclared { field, value } => self.set_declared(&field, &value),
            Edit::Rename { item, field, name } => self.rename(item, &field, name.trim()),
            Edit::SetKey { item, field, time, value } => {
                self.set_key(item, &field, in_range(time)?, &value)
            }
            Edit::Reorder { track, parent, index } => self.reorder(track, parent, index),
            Edit::Mute { track, muted } => {
                let value = if muted { true.into() } else { Value::Null };
                self.set_field(track.into(), &"muted".into(), &value)
            }
        }
    }

    pub fn finish(mut self) -> Outcome<(View, Applied)> {
        self.settle()?;
        self.fix_held()?;
        self.settle()?;
        Ok((self.view, self.applied))
    }

    /// Writes the times that the goals ask for and builds the sequence, until they are met.
    fn settle(&mut self) -> Outcome {
        for _ in 0..Self::ROUNDS {
            self.is_changed |= self.spell_goals()?;
            if !self.is_changed {
                self.goals = Goals::default();
                return Ok(());
            }
            self.tree.relink();
            self.view = self.view.with_tree(self.tree.clone())?;
            self.goals.forget_guesses();
            (self.is_changed, self.is_stale) = (false, false);
        }
        let problem = Problem::new("the times that this edit moves depend on one another");
        Err(problem.with_hint("write one of them as a fixed time").into())
    }

    fn fps(&self) -> FrameRate {
        self.view.sequence().fps()
    }

    fn outline(&self) -> Outline<'_> {
        Outline::new(&self.tree, self.view.loader().registry())
    }

    fn path(&self, item: impl Into<Item>) -> Outcome<Field> {
        let item = item.into();
        self.outline().path(item).ok_or(EditError::NoSuchItem(item))
    }

    /// The value at `path`, unless it is absent or left empty.
    fn value(&self, path: &Field) -> Option<&Value> {
        self.tree.get(path.steps()).map(|cursor| cursor.value).filter(|value| is_given(value))
    }

    /// A clip as last built, and where it is written now.
    fn clip(&mut self, id: ClipId) -> Outcome<(ClipView, Field)> {
        let path = self.path(id)?;
        if self.view.clip(id).is_none() {
            self.settle()?;
        }
        Ok((self.view.clip(id).ok_or(EditError::NoSuchItem(id.into()))?.clone(), path))
    }
}

fn is_given(value: &Value) -> bool {
    !value.is_null() && value.spelling().is_none_or(|text| !text.trim().is_empty())
}

/// A map's value at `key`, unless it is absent or left empty.
fn given<'a>(map: &'a Value, key: &str) -> Option<&'a Value> {
    map.get(key).filter(|value| is_given(value))
}

/// The text at `key` of a map, unless it is absent or left empty.
fn given_text<'a>(map: &'a Value, key: &str) -> Option<&'a str> {
    given(map, key)?.spelling()
}

fn in_range(time: Time) -> Outcome<Time> {
    match time.is_within_limit() {
        true => Ok(time),
        false => Err(Problem::new(timeline_core::TimeError::TimeOutOfRange.to_string()).into()),
    }
}
