//! Renaming what a map declares.
//!
//! Any kind may refer to a name, under keys of its own. So the uses are found by building the
//! sequence without the old name, and seeing where that fails.

use super::{Draft, Outcome};
use crate::{
    document::{Problem, Severity, Step, Value, quote},
    edit::{Field, Item, View},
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
        let renamed = Field(map.into()).key(new);
        if **old == *new {
            return Ok(());
        } else if new.is_empty() {
            return Err(Problem::new("a name cannot be empty").into());
        } else if self.tree.get(renamed.steps()).is_some() || self.check_is_ours(&renamed).is_err()
        {
            return Err(Problem::new(format!("the name {} is taken", quote(new))).into());
        }
        self.tree.rename(path.steps(), new)?;
        self.is_stale = true;
        self.follow_name(old, new)
    }

    /// Puts `new` in place of `old` wherever the sequence fails for lack of that name.
    pub(super) fn follow_name(&mut self, old: &str, new: &str) -> Outcome {
        let mut mended: Vec<Vec<Step>> = Vec::new();
        for _ in 0..ROUNDS {
            self.tree.relink();
            let built = View::build(self.view.loader(), self.view.path(), self.tree.clone());
            let (Err(errors), before) = (built, mended.len()) else { break };
            let errors = errors.iter().filter(|it| it.severity() == Severity::Error);
            for error in errors.filter(|it| it.file() == self.view.path()) {
                let mut steps: Vec<_> = error.path().steps().into_iter().cloned().collect();
                // `frame: hero` is short for `frame: { actor: [hero] }`, and is reported as that.
                while self.tree.get(&steps).is_none() && steps.pop().is_some() {}
                let value = self.tree.get(&steps).and_then(|it| with_name(it.value, old, new));
                if let Some(value) = value.filter(|_| !mended.contains(&steps)) {
                    self.tree.set(&steps, &value)?;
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
fn with_name(value: &Value, old: &str, new: &str) -> Option<Value> {
    let text = value.spelling()?;
    let is_edge = |next: Option<char>| next.is_none_or(|it| !it.is_alphanumeric() && it != '_');
    let (mut renamed, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        let end = at + old.len();
        if is_edge(text[..at].chars().next_back()) && is_edge(text[end..].chars().next()) {
            renamed.extend([&text[done..at], new]);
            done = end;
        }
    }
    (done > 0).then(|| (renamed + &text[done..]).as_str().into())
}
