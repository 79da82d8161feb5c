//! Sequences written inline, played by a [`Run`] and read as a script would read their frames.

pub mod random;

use serde_json::Value;
use timeline_tracks::kind::MemorySource;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{DirectorMut, Run, Script};
use timeline_tracks::{Sequence, Time};

/// Files by name.
pub type Files<'a> = &'a [(&'a str, &'a str)];

/// A time written in seconds.
pub fn at(seconds: f64) -> Time {
    Time::from_secs_f64(seconds)
}

/// A loader that has only these files.
pub fn loader(files: Files) -> Loader {
    let add = |source: MemorySource, &(name, text): &(&str, &str)| source.with(name, text);
    Loader::new().with_source(files.iter().fold(MemorySource::new(), add))
}

/// Loads `text`, which may name `files`.
#[track_caller]
pub fn load(text: &str, files: Files) -> Sequence {
    match loader(files).load_contents("main.yaml", text) {
        Ok(sequence) => sequence,
        Err(errors) => panic!("{errors}\n{text}\n{files:#?}"),
    }
}

/// Checks that `text` is refused with one error, whose report has each of `parts`.
#[track_caller]
pub fn assert_refused(text: &str, files: Files, parts: &[&str]) {
    let Err(errors) = loader(files).load_contents("main.yaml", text) else {
        panic!("this loads: {text}");
    };
    let report = errors.to_string();
    assert_eq!(errors.count(timeline_tracks::document::Severity::Error), 1, "{report}");
    assert!(parts.iter().all(|part| report.contains(part)), "{report}\nshould say {parts:?}");
}

/// Checks JSON: numbers to 1e-4, and of a map only the keys that are expected.
#[track_caller]
pub fn assert_like(found: &Value, expected: Value) {
    assert!(is_like(found, &expected), "found {found}\nexpected {expected}");
}

fn is_like(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-4)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_like(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            b.iter().all(|(key, b)| a.get(key).is_some_and(|a| is_like(a, b)))
        }
        _ => found == expected,
    }
}

/// The first place where two values differ.
fn difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter().find_map(|(key, a)| Some(format!("/{key}{}", difference(a, &b[key])?)))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => (0..a.len())
            .find_map(|index| Some(format!("/{index}{}", difference(&a[index], &b[index])?))),
        _ => {
            let (a, b) = (a.to_string(), b.to_string());
            (a != b).then(|| format!(": {a} against {b}"))
        }
    }
}

/// Checks that two values have the same bits, and names the first place where they do not.
#[track_caller]
pub fn assert_same(a: &Value, b: &Value, case: impl Fn() -> String) {
    if let Some(difference) = difference(a, b) {
        panic!("{difference}\n{}", case());
    }
}

/// The parts of a frame that the sequence drives, without the clock, the state and the events.
pub fn driven(frame: &Value) -> Value {
    let keys = ["time", "tracks", "actors", "properties", "camera", "subtitles"];
    keys.into_iter().map(|key| (key, frame[key].clone())).collect()
}

/// The name of each of a frame's events, or the type of one that has none.
pub fn events(frame: &Value) -> Vec<&str> {
    let events = frame["events"].as_array().into_iter().flatten();
    events.filter_map(|event| event.get("name").unwrap_or(&event["type"]).as_str()).collect()
}

/// What `pointer` leads to in the frame at each of `times`, as a list.
#[track_caller]
pub fn sample(sequence: &Sequence, pointer: &str, times: &[f64]) -> Value {
    let one = |&time: &f64| Show::frame_at(sequence, at(time)).pointer(pointer).cloned();
    times.iter().map(one).map(Option::unwrap_or_default).collect()
}

/// A run that holds at waits. Its methods panic on any error.
pub struct Show(pub Run);

impl Show {
    /// Starts a sequence, with nothing fired yet.
    pub fn of(sequence: &Sequence) -> Self {
        Self(Run::new(sequence, Some(Script::new())).unwrap())
    }

    /// Loads and starts a sequence that names no file.
    #[track_caller]
    pub fn new(text: &str) -> Self {
        Self::of(&load(text, &[]))
    }

    /// The frame of a fresh stage that is put at `time`.
    pub fn frame_at(sequence: &Sequence, time: Time) -> Value {
        Self(Run::at(sequence, time, 1.0).unwrap()).frame()
    }

    /// The director, to command.
    pub fn director(&mut self) -> DirectorMut<'_> {
        self.0.director_mut()
    }

    /// Takes one step.
    pub fn step(&mut self, seconds: f64) -> Value {
        self.0.advance(at(seconds)).unwrap();
        self.frame()
    }

    /// Seeks, with no step after it.
    pub fn seek(&mut self, to: f64) -> Value {
        self.director().seek(at(to));
        self.0.stage_mut().refresh();
        self.frame()
    }

    /// The frame, with the events since the last one.
    pub fn frame(&mut self) -> Value {
        // Through text, so that numbers are those that the command line prints.
        serde_json::from_str(&serde_json::to_string(&self.0.frame().unwrap()).unwrap()).unwrap()
    }
}
