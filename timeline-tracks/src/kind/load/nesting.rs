//! Sequences inside sequences, and the limits that keep them from exploding.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Load, Outcome, Reported};
use crate::{
    document::{KeyPath, Problem, Value, quote},
    kind::{ActorAsset, SequenceAsset, limits},
};

/// How large a sequence is, with all that it nests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub playables: u64,
    pub depth: usize,
}

impl Default for Size {
    fn default() -> Self {
        Self { playables: 1, depth: 0 }
    }
}

impl Load<'_> {
    /// Loads the sequence whose file is named at `at`, for the clip being read. Each file is
    /// built once, but each call counts it toward the limits.
    ///
    /// # Errors
    /// It has errors, contains itself, or takes this sequence past a limit.
    pub fn nested(&mut self, written: &str, at: &KeyPath) -> Outcome<Arc<SequenceAsset>> {
        self.nested_with(written, at, &IndexMap::new())
    }

    /// The same with values for its parameters. A file is built once for each set of values.
    pub(crate) fn nested_with(
        &mut self,
        written: &str,
        at: &KeyPath,
        set: &IndexMap<String, Value>,
    ) -> Outcome<Arc<SequenceAsset>> {
        const MOST_BUILDS: usize = 20_000;
        let file = self.file(written, at)?;
        let identity = self.session.identity(file.path());
        let too_deep =
            || format!("sequences are past the limit of {} levels of nesting", limits::NESTING);
        if let Some(first) = self.session.stack.iter().position(|outer| *outer == identity) {
            let files = self.session.stack[first..].iter().chain([&identity]);
            let names: Vec<_> = files
                .map(|file| quote(&file.file_name().unwrap_or_default().to_string_lossy()))
                .collect();
            let problem = Problem::new(format!("these files form a cycle: {}", names.join(" → ")));
            return Err(self.error(at, problem.with_hint("a sequence cannot contain itself")));
        } else if self.session.stack.len() > limits::NESTING {
            return Err(self.error(at, too_deep()));
        }
        let given = self.given_to_nested(set);
        let values = if given.is_empty() { String::new() } else { format!("{given:?}") };
        let key = (identity, values);
        if !self.session.sequences.contains_key(&key) {
            if !given.is_empty() && self.session.sequences.len() >= MOST_BUILDS {
                let problem = format!(
                    "nested sequences are past the limit of {MOST_BUILDS} sets of parameters"
                );
                return Err(self.error(at, problem));
            }
            let document = self.document(&file, at)?;
            self.session.given = given;
            let (asset, diagnostics) = (self.session.build)(self.session, &document);
            self.reader.report_all(diagnostics.reached_from(|_| vec![at.clone()]));
            self.session.sequences.insert(key.clone(), asset.map(Arc::new));
        }
        let Some(child) = self.session.sequences[&key].clone() else {
            self.has_nested_errors = true;
            return Err(Reported(()));
        };
        if self.session.stack.len() + child.size.depth > limits::NESTING {
            return Err(self.error(at, too_deep()));
        }
        self.size.depth = self.size.depth.max(child.size.depth + 1);
        self.count_playables(child.size.playables, at)?;
        self.published.include(&child.published);
        self.scope.include(child.parameters());
        self.locales.seen.extend(child.locales.iter().cloned());
        Ok(child)
    }

    /// Counts playables toward the limit, which is reported once.
    pub(crate) fn count_playables(&mut self, playables: u64, at: &KeyPath) -> Outcome {
        if self.size.playables > limits::PLAYABLES {
            return Err(Reported(()));
        }
        self.size.playables += playables;
        if self.size.playables <= limits::PLAYABLES {
            return Ok(());
        }
        let problem = Problem::new("the sequence is past the limit of 4 million playables");
        let hint = "an alias or a nested sequence counts in full each time it is used";
        Err(self.error(at, problem.with_hint(hint)))
    }

    /// Finds one of our actors for each of a nested sequence's, the hidden one included, and
    /// returns the pairs of names: its actor, then ours.
    ///
    /// An actor binds as `bind` at `at` says, or else to ours of the same name; ours gains any
    /// property that it lacks. The rest become private actors, `prefix/name`, inactive by
    /// default. A prefix that is taken gets a number.
    ///
    /// # Errors
    /// `bind` names an actor that either side lacks, or there are too many actors.
    pub(crate) fn bind_nested(
        &mut self,
        child: &SequenceAsset,
        prefix: &str,
        bind: &IndexMap<String, String>,
        at: &KeyPath,
    ) -> Outcome<Vec<(String, String)>> {
        let mut outcome = Ok(());
        for name in bind.keys().filter(|name| child.actor(name).is_none()) {
            let known = child.actors().map(ActorAsset::name).filter(|name| !name.is_empty());
            let problem = Problem::unknown("actor of the nested sequence", name, known);
            outcome = Err(self.error_in_key(&at.key(name), problem));
        }
        if self.cast.members.len() + child.actors().len() > limits::ACTORS {
            let problem = format!("the sequence is past the limit of {} actors", limits::ACTORS);
            return Err(if self.has_errors() { Reported(()) } else { self.error(at, problem) });
        }
        let mut free_prefix = None;
        let mut pairs = Vec::with_capacity(child.actors().len());
        for theirs in child.actors() {
            let is_shared = theirs.is_own()
                || (!theirs.is_per_play() && self.cast.members.contains_key(theirs.name()));
            let ours = match bind.get(theirs.name()) {
                Some(name) => self.share(theirs, name, &at.key(theirs.name())),
                None if is_shared => self.share(theirs, theirs.name(), at),
                None => {
                    let prefix = free_prefix.get_or_insert_with(|| self.free_prefix(prefix));
                    self.make_private(theirs, prefix, at)
                }
            };
            match ours {
                Ok(ours) => pairs.push((theirs.name().to_owned(), ours)),
                Err(reported) => outcome = Err(reported),
            }
        }
        outcome.map(|()| pairs)
    }

    fn share(&mut self, theirs: &ActorAsset, name: &str, at: &KeyPath) -> Outcome<String> {
        let ours = self.actor(name, at)?;
        for property in theirs.rig().properties() {
            let kind =
                self.declare_property(&ours, property.name(), property.default().clone(), at)?;
            if kind != property.kind() {
                let (name, other) = (quote(property.name()), property.kind());
                let problem =
                    format!("property {name} is {kind} here, but {other} in the nested sequence");
                return Err(self.error(at, problem));
            }
        }
        Ok(name.to_owned())
    }

    fn free_prefix(&mut self, wanted: &str) -> String {
        let uses = self.cast.prefixes.entry(wanted.to_owned()).or_default();
        *uses += 1;
        if *uses == 1 { wanted.to_owned() } else { format!("{wanted}#{uses}") }
    }

    fn make_private(&mut self, theirs: &ActorAsset, prefix: &str, at: &KeyPath) -> Outcome<String> {
        let name = format!("{prefix}/{}", theirs.name());
        if self.cast.members.contains_key(name.as_str()) {
            let problem = Problem::new(format!(
                "the private actor {} would hide one of that name",
                quote(&name)
            ));
            return Err(self.error(at, problem.with_hint("give the clip another `name`")));
        }
        let mut ours = theirs.clone();
        let data = ours.edit();
        (data.name, data.private, data.active) = (name.as_str().into(), true, false);
        self.cast.add(ours).is_used = true;
        Ok(name)
    }
}
