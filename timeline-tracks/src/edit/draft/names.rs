//! Renaming what a map declares.
//!
//! Any kind may refer to a name, under keys of its own. So the uses are found by building the
//! sequence without the old name, and seeing where that fails.

use std::collections::HashMap;

use super::{Draft, Outcome, given};
use crate::{
    document::{Problem, Severity, Step, Value, quote},
    edit::{ClipId, Field, Item},
    kind::Media,
};

/// A build reports only so many errors, and one may hide others.
const ROUNDS: usize = 256;

impl Draft {
    pub(super) fn rename(&mut self, item: Item, field: &Field, new: &str) -> Outcome {
        let path = self.path(item)?.join(field);
        self.check_is_ours(&path)?;
        let Some((Step::Key(old), map)) = path.steps().split_last() else {
            return Err(Problem::new("only a key of a map has a name").into());
        };
        let renamed = path.sibling(new);
        if **old == *new {
            return Ok(());
        } else if new.is_empty() {
            return Err(Problem::new("a name cannot be empty").into());
        } else if self.tree.get(renamed.steps()).is_some() || self.check_is_ours(&renamed).is_err()
        {
            return Err(Problem::new(format!("the name {} is taken", quote(new))).into());
        }
        let section = if let [Step::Key(key)] = map { &**key } else { "" };
        self.check_is_unshared(section, old, new)?;
        self.tree.rename(path.steps(), new)?;
        self.is_stale = true;
        match section {
            "actors" => {
                self.bind_namesakes(old, new)?;
                self.rename_in_selections(old, new);
            }
            "labels" => self.rename_label(old, new)?,
            "parameters" => self.rename_parameter(old, new),
            _ => {}
        }
        self.follow_name(old, new)
    }

    /// Refuses to rename an actor or a mark where a use would quietly come to mean a namesake.
    fn check_is_unshared(&self, section: &str, old: &str, new: &str) -> Result<(), Problem> {
        let (other, what) = match section {
            "actors" => ("marks", "a mark"),
            "marks" => ("actors", "an actor"),
            _ => return Ok(()),
        };
        let shared = [old, new].into_iter().find(|it| self.view.declaration(other, it).is_some());
        let cause = match (shared, self.view.declarations(section, old).nth(1)) {
            (Some(name), _) => format!("{} is also the name of {what}", quote(name)),
            (_, Some((file, _))) => {
                format!("{} is also declared in {}", quote(old), file.display())
            }
            _ => return Ok(()),
        };
        let problem = Problem::new(format!("{cause}, so their uses cannot be told apart"));
        Err(problem.with_hint("rename it and its uses in the text"))
    }

    /// A test's `select` is checked only when it runs.
    fn rename_in_selections(&mut self, old: &str, new: &str) {
        self.tree.respell(&|keys, path| {
            let is_selection = keys.iter().map(|it| &**it).eq(["tests", "select"]);
            let short = path.strip_prefix("actors.").unwrap_or(path);
            let rest = short.strip_prefix(old).filter(|it| it.is_empty() || it.starts_with('.'))?;
            is_selection.then(|| [&path[..path.len() - short.len()], new, rest].concat())
        });
    }

    /// Without its declaration a parameter would be taken for a flag or for plain text.
    fn rename_parameter(&mut self, old: &str, new: &str) {
        let [braced, filled] = [old, new].map(|name| format!("{{{name}}}"));
        self.tree.respell(&|keys, text| match keys.last().map(|it| &**it) {
            Some("if") => Some(with_name_outside_quotes(text, old, new)).filter(|it| it != text),
            _ if text.strip_prefix('$') == Some(old) => Some(format!("${new}")),
            _ => text.contains(&braced).then(|| text.replace(&braced, &filled)),
        });
    }

    /// Gives a `bind` to each nested sequence that shared the actor `old` by its name alone. It
    /// would otherwise get a private actor, with no error to show it.
    fn bind_namesakes(&mut self, old: &str, new: &str) -> Outcome {
        let loader = self.view.loader();
        let own = loader.file(self.view.path());
        let mut known = HashMap::new();
        let mut shares = |written: &str| {
            *known.entry(written.to_owned()).or_insert_with(|| {
                let child = own.sibling(written).ok().and_then(|it| loader.load(it.path()).ok());
                child.is_some_and(|it| it.actor(old).is_some_and(|it| !it.is_per_play()))
            })
        };
        let mut binds = Vec::new();
        for (row, key) in self.outline().rows_playing(Media::Sequence) {
            for (index, clip) in row.cursor.list("clips").enumerate() {
                let Some(played) = given(clip.value, key) else { continue };
                // A map has a file for each locale.
                let files = played.as_map().map_or(vec![played], |it| it.values().collect());
                if self.view.field_names(ClipId(clip.uid).into()).contains(&"bind")
                    && clip.value.get("bind").and_then(|it| it.get(old)).is_none()
                    && files.into_iter().filter_map(Value::spelling).any(&mut shares)
                {
                    binds.push(row.path.key("clips").index(index).key("bind").key(old));
                }
            }
        }
        binds.iter().try_for_each(|bind| Ok(self.tree.set(bind.steps(), &new.into())?))
    }

    /// Puts `new` in place of `old` wherever the sequence fails for lack of that name.
    pub(super) fn follow_name(&mut self, old: &str, new: &str) -> Outcome {
        let mut mended: Vec<Vec<Step>> = Vec::new();
        for _ in 0..ROUNDS {
            self.tree.relink();
            let built = self.view.with_tree(self.tree.clone());
            let (Err(errors), before) = (built, mended.len()) else { break };
            let errors = errors.iter().filter(|it| it.severity() == Severity::Error);
            for error in errors.filter(|it| it.file() == self.view.path()) {
                let mut steps: Vec<_> = error.path().steps().into_iter().cloned().collect();
                // `frame: hero` is short for `frame: { actor: [hero] }`, and is reported as that.
                while self.tree.get(&steps).is_none() && steps.pop().is_some() {}
                let value =
                    self.tree.get(&steps).and_then(|it| with_name(it.value.spelling()?, old, new));
                if let Some(value) = value.filter(|_| !mended.contains(&steps)) {
                    self.tree.set(&steps, &value.as_str().into())?;
                    mended.push(steps);
                }
            }
            if mended.len() == before {
                break;
            }
        }
        Ok(())
    }
}

/// A text with `new` wherever `old` stands as whole words, if it does anywhere.
fn with_name(text: &str, old: &str, new: &str) -> Option<String> {
    let is_edge =
        |next: Option<char>| next.is_none_or(|it| !it.is_alphanumeric() && !"_-".contains(it));
    let (mut renamed, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        let end = at + old.len();
        if is_edge(text[..at].chars().next_back()) && is_edge(text[end..].chars().next()) {
            renamed.extend([&text[done..at], new]);
            done = end;
        }
    }
    (done > 0).then(|| renamed + &text[done..])
}

fn with_name_outside_quotes(text: &str, old: &str, new: &str) -> String {
    let mut quote = None;
    let parts = text.split_inclusive(['"', '\'']).map(|part| {
        let (renamed, last) =
            (with_name(part, old, new).filter(|_| quote.is_none()), part.chars().last());
        quote = if quote.is_none() { last } else { quote.filter(|_| quote != last) };
        renamed.unwrap_or_else(|| part.into())
    });
    parts.collect()
}
