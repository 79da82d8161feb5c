//! A sequence's own file and those that it includes.

use std::{collections::HashMap, path::Path, sync::Arc};

use super::super::spec::SequenceSpec;
use crate::{
    document::{Document, KeyPath, Problem, Value, quote},
    kind::{Load, Outcome, Registry, limits},
};

/// The newest version of the format that can be read.
const VERSION: f64 = 1.0;

pub(super) struct File {
    pub document: Document,
    pub spec: SequenceSpec,
}

/// Reads files, each after those that it includes, and each once.
pub(super) struct Includes {
    pub files: Vec<File>,
    /// For each included file, the places that led to it, innermost first.
    pub chains: HashMap<Box<Path>, Vec<KeyPath>>,
    other_keys: Vec<&'static str>,
    /// Whether each file met so far has been read to its end.
    is_done: HashMap<Arc<Path>, bool>,
}

impl Includes {
    pub fn new(registry: &Registry) -> Self {
        let sections = registry.sections().flat_map(|section| section.file_keys());
        let other_keys = ["actors", "tracks"].iter().chain(sections).copied().collect();
        Self { files: Vec::new(), chains: HashMap::new(), other_keys, is_done: HashMap::new() }
    }

    pub fn read(&mut self, load: &mut Load, document: Document, chain: &[KeyPath]) -> Outcome {
        let (root, top) = (document.root(), document.top());
        load.reader.report_all(document.diagnostics().clone());
        check_top(load, root, top, chain.is_empty())?;
        load.reader.consult(&document);
        let spec: SequenceSpec =
            load.reading(top, |reader| reader.read_among(root, top, &self.other_keys))?;
        for key in ["tracks", "properties"].into_iter().filter(|_| !chain.is_empty()) {
            if root.get(key).is_some_and(|it| it.as_list().is_none_or(|list| !list.is_empty())) {
                let problem = Problem::new(format!("the `{key}` of an included file are left out"));
                let hint = "`include` brings actors, animations, buses, labels, marks and parameters; to play the file, name it as the `sequence` of a `control` clip";
                load.warn_of_key(&top.key(key), problem.with_hint(hint));
            }
        }
        let identity = load.session.identity(document.file());
        self.is_done.insert(identity.clone(), false);
        for (index, name) in spec.include.iter().enumerate() {
            let chain = [&[top.key("include").index(index)], chain].concat();
            if self.include(load, name, &chain).is_err() {
                load.cast.is_incomplete = true;
            }
        }
        self.is_done.insert(identity, true);
        self.files.push(File { document, spec });
        Ok(())
    }

    fn include(&mut self, load: &mut Load, name: &str, chain: &[KeyPath]) -> Outcome {
        let at = &chain[0];
        let file = load.file(name, at)?;
        match self.is_done.get(&load.session.identity(file.path())) {
            Some(true) => Ok(()),
            Some(false) => {
                let problem = Problem::new(format!(
                    "these files form a cycle: {} includes itself",
                    quote(name)
                ));
                Err(load.error(at, problem.with_hint("move what both need into a third file")))
            }
            None if chain.len() > limits::NESTING => Err(load.error(
                at,
                format!("includes are past the limit of {} levels of nesting", limits::NESTING),
            )),
            None => {
                let document = load.document(&file, at)?;
                self.chains.insert(file.path().into(), chain.to_vec());
                self.read(load, document, chain)
            }
        }
    }
}

/// Refuses at once a file of which nothing else could be said sensibly.
fn check_top(load: &mut Load, root: &Value, top: &KeyPath, is_own: bool) -> Outcome {
    let version = root.get("version");
    let problem = match root {
        Value::Null if is_own => {
            Problem::new("the file is empty").with_hint("a sequence has `actors` and `tracks`")
        }
        Value::List(_) => Problem::new("a sequence is a map of keys, but this file holds a list")
            .with_hint("put tracks under `tracks:`; a script is given with `--script`"),
        Value::Bool(_) | Value::Number(_) | Value::Text(_) => {
            Problem::new("a sequence is a map of keys, but this file holds plain text")
                .with_hint("write keys as `name: value`, with a space after the colon")
        }
        _ if root.get("asset").is_some_and(|asset| asset.get("version").is_some()) => {
            Problem::new("this is a glTF model, not a sequence")
                .with_hint("name it as an actor's `model`")
        }
        _ => match version.and_then(Value::as_f64) {
            Some(version) if version != VERSION => {
                let problem = Problem::new(format!(
                    "unsupported version {version}: this program reads version {VERSION}"
                ));
                let hint = if version > VERSION {
                    "a newer timeline wrote this file"
                } else {
                    "write `version: 1`"
                };
                return Err(load.error(&top.key("version"), problem.with_hint(hint)));
            }
            _ => return Ok(()),
        },
    };
    Err(load.error(top, problem))
}
