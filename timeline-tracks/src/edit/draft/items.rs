//! Adding, removing and moving tracks, markers and keys.

use timeline_core::Time;

use super::{Draft, Outcome, fields::check_depth, given};
use crate::{
    document::{Map, Problem, Value},
    edit::{
        Field, Item, KeyId, MarkerId, TrackId,
        spelling::spell,
        tree::{Cursor, Uid},
    },
};

pub(super) fn map_of(fields: &Value, what: &str) -> Result<Map, Problem> {
    check_depth(fields, &Field::default())?;
    match fields {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(Map::clone(map)),
        other => Err(format!("a {what} is a map of keys, not {}", other.describe()).into()),
    }
}

impl Draft {
    /// The list of the tracks in `parent`.
    fn tracks_of(&self, parent: Option<TrackId>) -> Outcome<Field> {
        let Some(parent) = parent else { return Ok("tracks".into()) };
        let outline = self.outline();
        let row = outline.row(parent)?;
        let kind = row.kind.map_or("", |kind| kind.name);
        let problem = || Problem::new(format!("a `{kind}` track holds no other tracks"));
        Ok(row.path.key(row.children().key().ok_or_else(problem)?))
    }

    pub(super) fn add_track(
        &mut self,
        parent: Option<TrackId>,
        index: usize,
        fields: &Value,
    ) -> Outcome {
        let (list, fields) = (self.tracks_of(parent)?, Value::Map(map_of(fields, "track")?.into()));
        let id = TrackId(self.tree.insert(list.steps(), index, &fields)?);
        self.applied.created.push(id.into());
        self.is_stale = true;
        Ok(())
    }

    pub(super) fn reorder(
        &mut self,
        track: TrackId,
        parent: Option<TrackId>,
        index: usize,
    ) -> Outcome {
        let (path, to) = (self.path(track)?, self.tracks_of(parent)?);
        if to.steps().starts_with(path.steps()) {
            return Err(Problem::new("a track cannot be moved into itself").into());
        }
        let Some((from, old_index)) = path.in_list() else { return Ok(()) };
        let last = self.tree.get(from.steps()).map_or(0, |list| list.items().count() - 1);
        if from != to || index.min(last) != old_index {
            let item = self.tree.detach(from.steps(), old_index)?;
            self.tree.attach(self.tracks_of(parent)?.steps(), index, item)?;
        }
        self.is_stale = true;
        Ok(())
    }

    pub(super) fn remove(&mut self, item: Item) -> Outcome {
        if self.removed_with_sound.contains(&item) {
            return Ok(());
        }
        let path = self.path(item)?;
        if let Item::Clip(_) = item {
            self.hold_next(&path);
        }
        let ids = self.ids_within(item, &path);
        self.tree.remove(path.steps())?;
        ids.iter().try_for_each(|id| self.drop_references(id))
    }

    /// The time that each marker or key of a list is going to have.
    fn times_in(&self, list: &Field, item: fn(Uid) -> Item) -> Vec<Time> {
        let time = |cursor: Cursor| {
            let written = || self.evaluate(given(cursor.value, "time")?);
            self.goals.time_of(item(cursor.uid)).or_else(written).unwrap_or_default()
        };
        self.tree.get(list.steps()).into_iter().flat_map(Cursor::items).map(time).collect()
    }

    /// Puts a marker or a key in its list in time order, with its time spelled like its neighbour's.
    fn insert_timed(
        &mut self,
        list: &Field,
        mut fields: Map,
        time: Time,
        item: fn(Uid) -> Item,
    ) -> Outcome {
        let index = self.times_in(list, item).iter().take_while(|&&other| other <= time).count();
        let like = self.value(&list.index(index.saturating_sub(1)).key("time"));
        let written = spell(time, self.fps(), fields.get("time").or(like));
        let at = fields.get_index_of("time").or(fields.get_index_of("name").map(|name| name + 1));
        fields.insert_before(at.unwrap_or(0), "time".into(), written);
        let uid = self.tree.insert(list.steps(), index, &Value::Map(fields.into()))?;
        self.applied.created.push(item(uid));
        Ok(())
    }

    pub(super) fn add_marker(&mut self, track: TrackId, time: Time, fields: &Value) -> Outcome {
        let list = self.path(track)?.key("markers");
        self.insert_timed(&list, map_of(fields, "marker")?, time, |uid| MarkerId(uid).into())
    }

    pub(super) fn move_marker(&mut self, marker: MarkerId, time: Time) -> Outcome {
        self.path(marker)?;
        self.goals.set_point(marker, "time".into(), time);
        if let Some(old) = self.view.marker(marker) {
            for (choice, _) in old.choices().iter().filter(|(_, to)| *to == old.time()) {
                self.goals.set_point(marker, Field::from("choices").key(choice), time);
            }
        }
        Ok(())
    }

    pub(super) fn set_label(&mut self, name: &str, time: Time) -> Outcome {
        if name.trim().is_empty() {
            return Err(Problem::new("a label needs a name").into());
        }
        self.goals.set_label(name.trim(), time);
        Ok(())
    }

    pub(super) fn move_key(&mut self, key: KeyId, time: Time) -> Outcome {
        let Some((list, old)) = self.path(key)?.in_list() else { return Ok(()) };
        let mut others = self.times_in(&list, |uid| KeyId(uid).into());
        others.remove(old);
        let count = |is_before: fn(&Time, &Time) -> bool| {
            others.iter().filter(|it| is_before(it, &time)).count()
        };
        let new = old.clamp(count(Time::lt), count(Time::le));
        if new != old {
            let item = self.tree.detach(list.steps(), old)?;
            self.tree.attach(list.steps(), new, item)?;
        }
        self.goals.set_point(key, "time".into(), time);
        Ok(())
    }

    pub(super) fn set_key(
        &mut self,
        item: Item,
        field: &Field,
        time: Time,
        value: &Value,
    ) -> Outcome {
        let mut list = self.path(item)?.join(field);
        self.check_is_ours(&list)?;
        check_depth(value, &list)?;
        if !field.ends_with_key("keys") {
            if self.value(&list).is_some_and(|old| old.as_map().is_none()) {
                self.tree
                    .set(list.steps(), &[("keys", Value::List([].into()))].into_iter().collect())?;
            }
            list = list.key("keys");
        }
        self.is_stale |= item == Item::Sequence || matches!(item, Item::Clip(_));
        let times = self.times_in(&list, |uid| KeyId(uid).into());
        match times.iter().rposition(|&other| other == time) {
            Some(index) => Ok(self.tree.set(list.index(index).key("value").steps(), value)?),
            None => {
                let fields = [("value".into(), value.clone())].into_iter().collect();
                self.insert_timed(&list, fields, time, |uid| KeyId(uid).into())
            }
        }
    }
}
