//! Writes what differs, for a terminal, a pull request or a program.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use timeline_tracks::{
    document::escape_controls,
    testing::{Change, ShotPair},
};

use crate::terminal::{capped, count};

/// What has become of one sequence.
#[derive(Serialize)]
pub(super) struct Entry {
    pub file: String,
    pub status: Status,
    /// Whether a viewer or a host could tell the versions apart.
    pub differs: bool,
    pub changes: Vec<Change>,
    pub shots: Vec<ChangedShot>,
    pub first_difference: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Same,
    Changed,
    Added,
    Removed,
    /// The old version does not load.
    Mended,
}

#[derive(Clone, Serialize)]
pub(super) struct ChangedShot {
    pub text: String,
    /// Each of these is for the old version and then the new one.
    cameras: [Option<String>; 2],
    times: [Option<f64>; 2],
    lengths: [f64; 2],
    pub looks_different: bool,
}

impl ChangedShot {
    /// `None` if it has not changed.
    pub fn new(shot: &ShotPair, looks_different: bool) -> Option<Self> {
        Some(Self {
            text: shot.describe(looks_different)?,
            cameras: shot.cameras.clone(),
            times: shot.times.map(|time| Some(time?.as_secs_f64())),
            lengths: shot.lengths.map(|length| length.as_secs_f64()),
            looks_different,
        })
    }

    /// Where it starts, in the new version if that has it.
    pub fn time(&self) -> f64 {
        self.times[1].or(self.times[0]).unwrap_or_default()
    }
}

impl Entry {
    pub fn new(file: &Path, status: Status) -> Self {
        let (changes, shots, first_difference, notes) = Default::default();
        let (file, differs) = (file.display().to_string(), status != Status::Same);
        Self { file, status, differs, changes, shots, first_difference, notes }
    }

    /// Its sentences, causes first.
    fn lines(&self) -> Vec<String> {
        const MOST_SHOTS: usize = 10;
        let mut lines: Vec<_> = match self.status {
            Status::Added => vec!["the sequence is new".into()],
            Status::Removed => vec!["the sequence is gone".into()],
            Status::Mended => vec!["the sequence now loads, and did not before".into()],
            Status::Same | Status::Changed => self.changes.iter().map(Change::to_string).collect(),
        };
        if !self.differs {
            lines.push("no viewer or host could tell the two apart".into());
        } else if lines.is_empty() {
            lines.extend(self.first_difference.iter().flat_map(|it| it.lines().map(String::from)));
        }
        let shots = self.shots.iter().map(|shot| shot.text.clone());
        lines.extend(capped(shots, MOST_SHOTS, |more| format!("and {}", count(more, "more shot"))));
        lines.extend(self.notes.iter().map(|note| format!("note: {}", escape_controls(note))));
        lines
    }
}

fn changed(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().filter(|entry| entry.status != Status::Same)
}

/// The last line, where the entries do not speak for themselves.
fn total(entries: &[Entry]) -> Option<String> {
    match (changed(entries).count(), entries.len()) {
        (0, 1) => Some("no changes".into()),
        (0, all) => Some(format!("no changes in {}", count(all, "sequence"))),
        (_, 1) => None,
        (some, all) => Some(format!("{some} of {all} sequences changed")),
    }
}

pub(super) fn text(entries: &[Entry]) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in changed(entries) {
        lines.push(entry.file.clone());
        lines.extend(entry.lines().iter().map(|line| format!("  {line}")));
    }
    lines.extend(total(entries));
    lines
}

/// `link` is the address of the picture or the film, if there is one.
pub(super) fn markdown(entries: &[Entry], link: Option<&str>) -> String {
    /// A comment on GitHub holds 65,536 characters.
    const MOST_BYTES: usize = 60_000;
    const MOST_LINES: usize = 100;
    let mut text = String::new();
    for (index, entry) in changed(entries).enumerate() {
        let file = inline(&format!("`{}`", escape_controls(&entry.file)));
        let lines = entry.lines().into_iter().map(|line| format!("- {}\n", inline(line.trim())));
        let lines = capped(lines, MOST_LINES, |it| format!("- and {}\n", count(it, "more line")));
        let part = format!("### {file}\n\n{}", lines.concat());
        if index > 0 && text.len() + part.len() > MOST_BYTES {
            text +=
                &format!("And {}.\n\n", count(changed(entries).count() - index, "more sequence"));
            break;
        }
        text += &(part + "\n");
    }
    if let Some(link) = link {
        let mark = if link.to_ascii_lowercase().ends_with(".mp4") { "" } else { "!" };
        let link = escape_controls(link).replace('\\', "/").replace('<', "%3C").replace('>', "%3E");
        text += &format!("{mark}[The shots that changed, before and after](<{link}>)\n\n");
    }
    text.extend(total(entries).map(|total| format!("Timeline: {total}.\n\n")));
    format!("{}\n", text.trim_end())
}

pub(super) fn json(entries: &[Entry]) -> Value {
    let sequences = entries.iter().map(|entry| {
        let mut keys = json!(entry);
        for (index, change) in entry.changes.iter().enumerate() {
            keys["changes"][index]["text"] = change.to_string().into();
        }
        keys
    });
    let differs = entries.iter().any(|entry| entry.differs);
    json!({ "differs": differs, "sequences": sequences.collect::<Value>() })
}

/// A sentence as Markdown. What is between backticks stays code, and the rest stays plain text,
/// even where a name has backticks of its own.
fn inline(sentence: &str) -> String {
    let (mut text, parts) = (String::new(), sentence.split('`').count());
    for (index, part) in sentence.split('`').enumerate() {
        if index % 2 == 1 && index + 1 < parts && !part.is_empty() {
            // Two spans that touched would be read as one with two backticks in it.
            text.extend([if text.ends_with('`') { " `" } else { "`" }, part, "`"]);
            continue;
        }
        let mut chars = part.chars().peekable();
        while let Some(c) = chars.next() {
            let is_inside_a_word =
                chars.peek().is_some_and(|next| next.is_alphabetic() || *next == '/');
            match c {
                // A word joiner keeps it from naming a person, an issue or a site.
                '@' | '#' => text.extend([c, '\u{2060}']),
                ':' | '.' if is_inside_a_word => text.extend([c, '\u{2060}']),
                '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' => {
                    text.extend(['\\', c])
                }
                _ => text.push(c),
            }
        }
    }
    text
}

#[cfg(test)]
mod test {
    #[test]
    fn name_with_backticks_cannot_become_markup() {
        assert_eq!(super::inline("line `a*b` starts 0.4 s later"), "line `a*b` starts 0.4 s later");
        assert_eq!(
            super::inline("says `x`<b>[a](b) @all`` y` z"),
            "says `x`\\<b\\>\\[a\\](b) @\u{2060}all y z"
        );
    }
}
