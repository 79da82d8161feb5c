//! Reads the files of Rhubarb Lip Sync.

use serde::Deserialize;
use serde_json::Value;

use super::mouth::{Mouth, Shape};
use crate::document::{Problem, quote};
use crate::kind::AssetFile;

/// The seconds that the mouth takes to change its shape. It has done so when the next cue begins.
const CHANGE: f64 = 0.06;
/// A day, in seconds.
const LATEST: f64 = 86_400.0;

pub(super) struct Cues(pub Mouth);

struct Cue {
    start: f64,
    end: Option<f64>,
    value: String,
}

impl Cues {
    pub fn from_asset(file: &AssetFile) -> Result<Self, Problem> {
        let bytes = file.read_document()?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let cues = match text.trim_start().chars().next() {
            Some('{') => from_json(&text),
            Some('<') => from_xml(&text),
            _ => from_table(&text),
        };
        cues.and_then(|cues| mouth(&cues)).map(Self).map_err(|cause| {
            let problem = Problem::new(format!(
                "cannot read the cues in `{}`: {cause}",
                file.path().display()
            ));
            problem.with_hint("they are written by `rhubarb` with `-f tsv`, `json` or `xml`")
        })
    }
}

/// Each cue comes with the words for where it is in the file.
type PlacedCues = Result<Vec<(String, Cue)>, String>;

fn numbered(cues: Vec<Cue>) -> Vec<(String, Cue)> {
    (1..).map(|number| format!("cue {number}")).zip(cues).collect()
}

fn from_json(text: &str) -> PlacedCues {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct File {
        mouth_cues: Vec<JsonCue>,
    }
    #[derive(Deserialize)]
    struct JsonCue {
        start: Value,
        end: Option<Value>,
        value: String,
    }
    // Rhubarb's add-on for Blender puts the times in quotes.
    let seconds = |time: Value| {
        time.as_f64().or_else(|| time.as_str()?.trim().parse().ok()).unwrap_or(f64::NAN)
    };
    let file: File = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let cue =
        |JsonCue { start, end, value }| Cue { start: seconds(start), end: end.map(seconds), value };
    Ok(numbered(file.mouth_cues.into_iter().map(cue).collect()))
}

fn from_xml(text: &str) -> PlacedCues {
    let document = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
    let cues = document.descendants().filter(|node| node.has_tag_name("mouthCue")).map(|node| {
        let seconds = |name| node.attribute(name).map(|it| it.trim().parse().unwrap_or(f64::NAN));
        Cue {
            start: seconds("start").unwrap_or(f64::NAN),
            end: seconds("end"),
            value: node.text().unwrap_or_default().into(),
        }
    });
    Ok(numbered(cues.collect()))
}

fn from_table(text: &str) -> PlacedCues {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let cue = |(line, number): (&str, usize)| {
        let (time, value) = line.trim().split_once(char::is_whitespace).unwrap_or_default();
        let start = time
            .parse()
            .map_err(|_| format!("line {number} is not a time in seconds and a letter"))?;
        Ok((format!("line {number}"), Cue { start, end: None, value: value.into() }))
    };
    lines.map(cue).collect()
}

fn mouth(cues: &[(String, Cue)]) -> Result<Mouth, String> {
    let mut starts: Vec<(f64, Shape)> = Vec::new();
    for (index, (place, Cue { start, end, value })) in cues.iter().enumerate() {
        let shape = Shape::of_letter(value.trim()).ok_or_else(|| {
            format!(
                "{place} has the shape {}, and shapes are `A` to `H` and `X`",
                quote(value.trim())
            )
        })?;
        if !(0.0..=LATEST).contains(start)
            || end.is_some_and(|end| !(*start..=LATEST).contains(&end))
        {
            return Err(format!("{place} has no proper time in seconds"));
        } else if starts.last().is_some_and(|last| last.0 > *start) {
            return Err(format!("{place} starts before the one before it"));
        }
        starts.pop_if(|last| last.0 == *start);
        starts.push((*start, shape));
        let pause = end.filter(|&end| cues.get(index + 1).is_none_or(|next| next.1.start > end));
        starts.extend(pause.map(|end| (end, Shape::Rest)));
    }
    if starts.is_empty() {
        return Err("there are none".into());
    }
    let (mut mouth, mut last) = (Mouth::default(), (0.0, Shape::Rest));
    for (start, shape) in starts {
        if start > 0.0 {
            mouth.push(start - CHANGE.min((start - last.0) * 0.4), last.1.alone());
        }
        mouth.push(start, shape.alone());
        last = (start, shape);
    }
    Ok(mouth)
}
