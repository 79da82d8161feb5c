//! As much of Markdown as the manual uses.

use std::{fs, path::PathBuf};

use crate::schema::files;

pub fn root() -> PathBuf {
    timeline_fixtures::path("").parent().unwrap().into()
}

pub struct Page {
    /// Its path from the repository's root.
    pub name: String,
    pub text: String,
}

pub enum Part<'a> {
    Prose(&'a str),
    /// A comment that stands by itself.
    Note(Note<'a>),
    Block(Block<'a>),
}

/// `<!-- verb: object -->`, which readers do not see.
#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub verb: &'a str,
    pub object: &'a str,
}

pub struct Block<'a> {
    pub language: &'a str,
    /// The comment on the line above.
    pub note: Option<Note<'a>>,
    pub text: String,
}

impl Page {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.replace("\r\n", "\n") }
    }

    pub fn read(name: &str) -> Self {
        Self::new(name, &fs::read_to_string(root().join(name)).unwrap())
    }

    pub fn all() -> Vec<Self> {
        let paths = files(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]);
        let name = |path: PathBuf| path.strip_prefix(root()).unwrap().display().to_string();
        paths.map(|path| Self::read(&name(path).replace('\\', "/"))).collect()
    }

    /// Each part, with the number of its first line.
    pub fn parts(&self) -> Vec<(usize, Part<'_>)> {
        let (mut lines, mut parts) = ((1..).zip(self.text.lines()), Vec::new());
        while let Some((number, line)) = lines.next() {
            let comment = line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
            let part = if let Some(language) = line.trim_start().strip_prefix("```") {
                let note = match parts.pop_if(|(_, part)| matches!(part, Part::Note(_))) {
                    Some((_, Part::Note(note))) => Some(note),
                    _ => None,
                };
                let body = lines.by_ref().take_while(|(_, line)| line.trim() != "```");
                let text = body.flat_map(|(_, line)| [line, "\n"]).collect();
                Part::Block(Block { language, note, text })
            } else if let Some(comment) = comment {
                let (verb, object) = comment.split_once(": ").unwrap_or((comment, ""));
                Part::Note(Note { verb, object })
            } else {
                Part::Prose(line)
            };
            parts.push((number, part));
        }
        parts
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        self.parts().into_iter().filter_map(|(_, part)| match part {
            Part::Prose(line) => Some(line),
            _ => None,
        })
    }

    /// The targets of its links and pictures.
    pub fn links(&self) -> Vec<&str> {
        let starts = self.prose().flat_map(|line| line.split("](").skip(1));
        starts.filter_map(|rest| rest.split(')').next()).collect()
    }

    /// The anchors that GitHub gives its headings.
    pub fn anchors(&self) -> Vec<String> {
        let headings = self.prose().filter(|line| line.starts_with('#'));
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        headings.map(anchor).collect()
    }
}
