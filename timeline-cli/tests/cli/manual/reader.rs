//! Does what a page says, from top to bottom, in a folder that begins with a copy of `fixtures/`.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use tempfile::TempDir;
use timeline_tracks::{files::yaml, sequence::Loader};

use super::page::{Block, Note, Page, Part, root};
use crate::{run::command, schema::validator};

type Outcome<T = ()> = Result<T, String>;

pub struct Reader {
    folder: TempDir,
    /// Scripts that have been saved. Only a command that plays one can tell whether it is right.
    unread: Vec<String>,
}

impl Reader {
    /// Stops at the first fault, since later steps build on earlier ones.
    pub fn follow(page: &Page) -> Outcome {
        let mut reader = Self { folder: tempfile::tempdir().unwrap(), unread: Vec::new() };
        copy(&root().join("fixtures"), &reader.path("fixtures"));
        for (line, part) in page.parts() {
            match part {
                Part::Prose(_) => Ok(()),
                Part::Note(note) => reader.take(note),
                Part::Block(block) => reader.try_out(&block),
            }
            .map_err(|fault| format!("{}:{line}: {fault}", page.name))?;
        }
        match reader.unread.first() {
            Some(script) => Err(format!("{}: no command reads `{script}`", page.name)),
            None => Ok(()),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> Outcome<String> {
        let text = fs::read_to_string(self.path(name));
        let text = text.or_else(|_| fs::read_to_string(root().join(name)));
        text.map(|text| text.replace("\r\n", "\n")).map_err(|error| format!("`{name}`: {error}"))
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Supplies a file that the page takes its reader to have.
    fn take(&self, note: Note) -> Outcome {
        let ("given", Some((name, source))) = (note.verb, note.object.split_once(" = ")) else {
            return Err(format!("`{}` is not on the line above a block", note.verb));
        };
        copy(&root().join(source), &self.path(name));
        Ok(())
    }

    fn try_out(&mut self, Block { language, note, text }: &Block) -> Outcome {
        match (*language, note.map(|note| (note.verb, note.object))) {
            (_, Some(("from", name))) => self.find_excerpt(name, text),
            ("yaml", None) => self.load("fixtures/example.yaml", text),
            ("yaml", Some(("save", name))) => self.save(name, text),
            ("yaml", Some(("add", place))) => self.add(place, text),
            ("diff", Some(("edit", name))) => self.edit(name, text),
            ("sh", None) => self.run_lines(text),
            ("console", None) => self.compare_session(text, 0),
            ("console", Some(("fails", ""))) => self.compare_session(text, 1),
            // Rust runs as a doctest. The other two are for drawings, formulas and settings.
            ("rust" | "text" | "toml" | "html" | "ts", None) => Ok(()),
            _ => Err(format!("nothing runs this `{language}` block; see docs/contributing.md")),
        }
    }

    fn find_excerpt(&self, name: &str, excerpt: &str) -> Outcome {
        let whole = self.read(name)?;
        let mut lines = whole.lines();
        let mut wanted = excerpt.lines().map(str::trim).filter(|line| !line.is_empty());
        match wanted.find(|wanted| !lines.any(|line| line.contains(wanted))) {
            Some(line) => Err(format!("`{name}` has no `{line}` there:\n{whole}")),
            None => Ok(()),
        }
    }

    fn load(&self, name: &str, text: &str) -> Outcome {
        let document = yaml::parse(self.path(name), text.as_bytes());
        let diagnostics = Loader::new().check(&document.map_err(|error| error.to_string())?);
        if diagnostics.has_errors() { Err(diagnostics.to_string()) } else { validator()(text) }
    }

    fn save(&mut self, name: &str, text: &str) -> Outcome {
        self.write(name, text);
        if name.ends_with(".script.yaml") {
            self.unread.push(name.into());
            return Ok(());
        }
        self.load(name, text)
    }

    /// Puts lines after all that is under a top-level key.
    fn add(&mut self, place: &str, lines: &str) -> Outcome {
        let (name, key) = place.split_once(' ').ok_or("name a file and a key")?;
        let (text, heading) = (self.read(name)?, format!("\n{key}:\n"));
        let (before, rest) = text.split_once(&heading).ok_or(format!("there is no `{key}`"))?;
        let inside = rest.split_inclusive('\n').take_while(|line| line.starts_with([' ', '\n']));
        let (inside, after) = rest.split_at(inside.map(str::len).sum());
        self.save(name, &[before, &heading, inside, lines, after].concat())
    }

    fn edit(&self, name: &str, diff: &str) -> Outcome {
        let without = |sign| -> String {
            let lines = diff.lines().filter(|line| !line.starts_with(sign));
            lines.flat_map(|line| ["\n", line.get(1..).unwrap_or("")]).chain(["\n"]).collect()
        };
        let (text, old) = (self.read(name)?, without('+'));
        let count = text.matches(&old).count();
        if count != 1 {
            return Err(format!("those lines are in `{name}` {count} times:\n{text}"));
        }
        self.write(name, &text.replace(&old, &without('-')));
        Ok(())
    }

    /// Lines for other programs, such as cargo's benchmarks, are passed over.
    fn run_lines(&mut self, text: &str) -> Outcome {
        let text = text.replace("cargo run --release -p timeline-cli --", "timeline");
        let text = text.replace("\\\n", " ");
        let mut lines = text.lines().filter(|line| line.starts_with("timeline "));
        lines.try_for_each(|line| self.run(line, 0).map(drop))
    }

    fn compare_session(&mut self, text: &str, status: i32) -> Outcome {
        let text = text.strip_prefix("$ ").ok_or("a session begins with `$ `")?;
        for exchange in text.split("\n$ ") {
            let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let printed = self.run(line, status)?;
            if printed.trim_end().replace('\\', "/") != shown.trim_end() {
                return Err(format!("`{line}` prints:\n{printed}"));
            }
        }
        Ok(())
    }

    /// Gives both streams, as a terminal would show them. A `>` is not followed.
    fn run(&mut self, line: &str, status: i32) -> Outcome<String> {
        let line = line.strip_prefix("timeline ").ok_or("only `timeline` can be run")?;
        let words = line.split_whitespace().take_while(|word| !["#", ">"].contains(word));
        let mut words = Vec::from_iter(words.map(|word| word.trim_matches('\'')));
        self.unread.retain(|script| !words.contains(&script.as_str()));
        if words[0] == "play" {
            return self.play(words);
        }
        // A debug build takes most of a second for each picture at its usual size.
        if words.iter().any(|word| word.ends_with(".gif") || word.ends_with(".png")) {
            match words.iter().position(|word| *word == "--size") {
                Some(at) => words[at + 1] = "16x16",
                None => words.extend(["--size", "16x16"]),
            }
        }

        let screen = File::create(self.path(".screen")).unwrap();
        let mut command = command(&self.folder, &words);
        let ran = command.stdout(screen.try_clone().unwrap()).stderr(screen).status().unwrap();
        let printed = self.read(".screen")?;
        match ran.code() {
            Some(code) if code == status => Ok(printed),
            code => Err(format!("`{line}` gave exit status {}:\n{printed}", code.unwrap_or(-1))),
        }
    }

    /// Plays in silence and skips to the end. With `--watch` the command would then stay.
    fn play(&self, mut words: Vec<&str>) -> Outcome<String> {
        self.write(".skip", "[{ at: 0, do: skip }]");
        for extra in [&["--mute"][..], &["--script", ".skip"]] {
            if !words.contains(&extra[0]) {
                words.extend(extra);
            }
        }
        let mut child = command(&self.folder, &words).spawn().unwrap();
        let events = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            sender.send(events.map_while(Result::ok).any(|event| event.contains("\"finished\"")))
        });
        let has_finished = receiver.recv_timeout(Duration::from_secs(60)) == Ok(true);
        let _ = child.kill();
        let messages = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        if has_finished { Ok(messages) } else { Err(format!("it did not play:\n{messages}")) }
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    match fs::read_dir(from) {
        Ok(entries) => entries
            .map(|entry| entry.unwrap().file_name())
            .for_each(|name| copy(&from.join(&name), &to.join(&name))),
        Err(_) => _ = fs::copy(from, to).unwrap(),
    }
}
