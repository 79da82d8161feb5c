//! One edit and what follows from it, in words.

use std::{fmt, path::PathBuf};

use serde::Serialize;
use timeline_core::Time;

use crate::{
    document::{escape_controls, quote},
    testing::words::list,
};

/// One edit and what follows from it. It displays as a sentence, with control characters spelled out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What sort of edit it mainly is.
    pub kind: ChangeKind,
    /// What was edited, such as "line `l3`".
    pub subject: String,
    /// What happened to it, such as "starts 0.4 s later".
    pub edits: Vec<String>,
    /// What follows, such as "3 clips follow it".
    pub consequences: Vec<String>,
    /// Where it is, in seconds of the sequence that it is written in.
    pub time: Option<f64>,
    /// The nested sequence that it is written in, or the asset that has changed.
    pub file: Option<PathBuf>,
    /// The locales that it concerns, unless that is all of them.
    pub locales: Vec<String>,
    /// The choice or the flag that leads to it, unless every route does.
    pub branch: Option<String>,
    /// Whether a host could bring it out, even if the default test plays both versions alike.
    #[serde(skip)]
    pub(super) may_need_host: bool,
}

/// What sort of edit a [`Change`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A model, a sound or another file has other contents.
    Asset,
    /// Something is new.
    Added,
    /// Something is gone.
    Removed,
    /// Something happens at another time.
    Retime,
    /// A clip plays more or less of its source.
    Trim,
    /// A clip or an actor has another source.
    Swap,
    /// A subtitle says something else.
    Text,
    /// An actor or a camera stands elsewhere.
    Move,
    /// Something that shows only under a host's commands, such as an animator's transition.
    Host,
    /// Any other value.
    Value,
}

impl Change {
    pub(super) fn new(kind: ChangeKind, subject: String, edit: impl Into<String>) -> Self {
        let (consequences, time, file, locales, branch) = Default::default();
        Self {
            kind,
            subject,
            edits: vec![edit.into()],
            consequences,
            time,
            file,
            locales,
            branch,
            may_need_host: false,
        }
    }

    /// Causes come before what they may explain: assets, nested sequences, actors, and then by time.
    pub(super) fn order(&self) -> impl Ord + use<> {
        let (is_asset, is_sum) =
            (self.kind == ChangeKind::Asset, self.subject == super::timing::SCENE);
        let time = self.time.map(Time::from_secs_f64);
        (!is_asset, self.file.is_none(), self.file.clone(), is_sum, time)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.as_ref().filter(|_| self.kind != ChangeKind::Asset);
        let file = file.map(|file| format!("in {}", quote(&file.to_string_lossy())));
        let locales = self.locales.iter().map(|locale| quote(locale)).collect::<Vec<_>>();
        let locales = (!locales.is_empty()).then(|| format!("in {}", list(&locales)));
        let branch = self.branch.as_ref().map(|branch| format!("on branch {}", quote(branch)));
        let scope: Vec<_> = [file, locales, branch].into_iter().flatten().collect();

        let mut text = if scope.is_empty() { String::new() } else { scope.join(", ") + ": " };
        text += &format!("{} {}", self.subject, list(&self.edits));
        self.consequences.iter().for_each(|it| text.extend(["; ", it]));
        f.write_str(&escape_controls(&text))
    }
}
