//! Setting any field.

use std::path::{Path, PathBuf};

use super::{Draft, Outcome};
use crate::{
    document::{Problem, Step, Value, quote},
    edit::{
        Field, Item,
        tree::{Included, Tree},
    },
    files::yaml,
};

/// Refuses a value that would come near the depth past which a file cannot be read.
pub(super) fn check_depth(value: &Value, at: &Field) -> Result<(), Problem> {
    fn fits(value: &Value, room: usize) -> bool {
        let entries = value.as_map().into_iter().flat_map(|map| map.values());
        let mut inner = value.as_list().into_iter().flatten().chain(entries);
        room > 0 && inner.all(|value| fits(value, room - 1))
    }
    const DEEPEST: usize = yaml::MAX_DEPTH / 2;
    match fits(value, DEEPEST.saturating_sub(at.steps().len())) {
        true => Ok(()),
        false => Err(format!("an edit may nest values at most {DEEPEST} deep").into()),
    }
}

impl Draft {
    pub(super) fn set_field(&mut self, item: Item, field: &Field, value: &Value) -> Outcome {
        let own = self.path(item)?;
        let path = own.join(field);
        check_depth(value, &path)?;
        if value.is_null() || path.steps().len() > 2 {
            self.check_is_ours(&path)?;
        }
        self.goals.forget(item);
        self.is_stale = true;
        match (item, field.steps()) {
            (Item::Clip(_), [Step::Key(key)]) if &**key == "id" => {
                let old = self.value(&path).and_then(Value::spelling).map(str::to_owned);
                if let (Some(old), Some(new)) = (old, value.spelling())
                    && self.count_ids(&old) == 1
                {
                    self.redirect(old.trim(), new.trim(), new.trim())?;
                }
            }
            (Item::Marker(id), [Step::Key(key)]) if &**key == "name" => {
                let wait = self.view.marker(id).filter(|it| !it.choices().is_empty());
                if let (Some(old), Some(new)) = (wait.map(|it| it.name().clone()), value.spelling())
                {
                    self.tree.set(path.steps(), value)?;
                    return self.follow_name(&old, new.trim());
                }
            }
            // `ease_in: 0.5` is short for `ease_in: { duration: 0.5 }`.
            (Item::Clip(_), [Step::Key(key), _, ..])
                if key.starts_with("ease_") && !value.is_null() =>
            {
                if let Some(short) = self.value(&own.key(key)).filter(|it| it.as_map().is_none()) {
                    let long = [("duration", short.clone())].into_iter().collect();
                    self.tree.set(own.key(key).steps(), &long)?;
                }
            }
            _ => {}
        }
        // The key for a clip's source is written before the keys for its times.
        let track =
            if let Item::Clip(id) = item { self.view.clip(id).map(|it| it.track()) } else { None };
        let info = track.and_then(|id| self.view.track(id)).map(|it| it.info());
        let is_played = matches!(field.steps(), [Step::Key(key)] if info.is_some_and(|it| it.media_of(key).is_some()));
        let is_new_source = is_played && self.value(&path).is_none();
        let later: &[_] = if is_new_source { &["start", "duration", "end"] } else { &[] };
        Ok(self.tree.set_or_remove(path.steps(), value, later)?)
    }

    pub(super) fn set_declared(&mut self, field: &Field, value: &Value) -> Outcome {
        let Some((path, _)) = self.included_file_with(field) else {
            return self.set_field(Item::Sequence, field, value);
        };
        check_depth(value, field)?;
        let file = self.view.loader().file(&path);
        let identity = file.source().identity(&path);
        let known = self.tree.included.iter().position(|it| it.identity == identity);
        let mut included = match known {
            Some(place) => self.tree.included[place].clone(),
            None => {
                let tree = Tree::read(&path, &file.read_document()?)?;
                Included { identity, path, first: tree.clone(), tree }
            }
        };
        included.tree.set_or_remove(field.steps(), value, &[])?;
        included.tree.relink();
        match known {
            Some(place) => self.tree.included[place] = included,
            None if included.tree.is_written_as(&included.first) => {}
            None => self.tree.included.push(included),
        }
        self.is_stale = true;
        Ok(())
    }

    /// If a path leads into a named thing that only an included file has: that file, and the name.
    fn included_file_with<'a>(&self, path: &'a Field) -> Option<(PathBuf, &'a str)> {
        let [Step::Key(section), Step::Key(name), ..] = path.steps() else { return None };
        if self.tree.get(&path.steps()[..2]).is_some() {
            return None;
        }
        let file = self.view.declaration(section, name).map(|(file, _)| file);
        Some((file.filter(|file| *file != self.view.path()).map(Path::to_owned)?, &**name))
    }

    /// Refuses a path into a named thing, such as an actor, that only an included file has.
    /// Writing a part of it here would replace the whole.
    pub(super) fn check_is_ours(&self, path: &Field) -> Result<(), Problem> {
        let Some((file, name)) = self.included_file_with(path) else { return Ok(()) };
        let problem =
            format!("{} is written in {}, which this file includes", quote(name), file.display());
        Err(Problem::new(problem).with_hint("open that file to change it for all that include it"))
    }
}
