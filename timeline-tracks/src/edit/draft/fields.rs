//! Setting any field.

use std::{collections::HashSet, path::PathBuf};

use super::{Draft, Outcome};
use crate::{
    document::{Problem, Step, Value, quote},
    edit::{Field, Item},
    files::yaml,
};

/// Refuses a value that would come near the depth past which a file cannot be read.
pub(super) fn check_depth(value: &Value, at: &Field) -> Result<(), Problem> {
    fn fits(value: &Value, room: usize) -> bool {
        let mut inner = value
            .as_list()
            .into_iter()
            .flatten()
            .chain(value.as_map().into_iter().flat_map(|map| map.values()));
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
        Ok(match value {
            Value::Null => self.tree.remove(path.steps()),
            value => self.tree.set(path.steps(), value),
        }?)
    }

    /// Refuses a path into a named thing, such as an actor, that only an included file has.
    /// Writing a part of it here would replace the whole.
    pub(super) fn check_is_ours(&self, path: &Field) -> Result<(), Problem> {
        let [Step::Key(section), Step::Key(name), ..] = path.steps() else { return Ok(()) };
        if self.tree.get(&path.steps()[..2]).is_some() {
            return Ok(());
        }
        let (loader, mut seen) = (self.view.loader(), HashSet::new());
        let mut files = vec![(PathBuf::from(self.view.path()), self.tree.value().clone())];
        while let Some((file, root)) = files.pop() {
            let mut names =
                root.get(section).and_then(Value::as_map).into_iter().flat_map(|it| it.keys());
            if names
                .any(|other| crate::document::normalize(other) == crate::document::normalize(name))
            {
                let problem = format!(
                    "{} is written in {}, which this file includes",
                    quote(name),
                    file.display()
                );
                return Err(Problem::new(problem)
                    .with_hint("open that file to change it for all that include it"));
            }
            let included =
                root.get("include").map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
            for written in included.into_iter().flatten().filter_map(Value::spelling) {
                let Ok(next) = loader.file(&file).sibling(written) else { continue };
                if seen.insert(next.source().identity(next.path())) {
                    let document = loader.document(next.path()).ok();
                    files.extend(document.map(|it| (next.path().into(), it.root().clone())));
                }
            }
        }
        Ok(())
    }
}
