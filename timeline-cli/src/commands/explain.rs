use std::path::PathBuf;

use clap::Args;
use glam::{EulerRot, Quat};
use serde_json::{Value, json};
use timeline_core::Time;
use timeline_tracks::{
    explain::{Explanation, Part, Source, Subject},
    scene::PropertyValue,
    stage::Run,
};
use unicode_width::UnicodeWidthStr;

use crate::{
    failure::Failure,
    input::{self, SequenceInput},
    terminal::{self, Format},
};

const EXAMPLES: &str = "\
Examples:
  timeline explain ambush.yaml --at 2.75 fox/head.rotation
  timeline explain ambush.yaml --at impact door.glow
  timeline explain ambush.yaml --at 4 --script skip.script.yaml fox --format json";

/// Shows which clips, layers, fades and animator states made a value, with their shares.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    #[command(flatten)]
    input: SequenceInput,
    /// `ACTOR`, `ACTOR/NODE`, either with a channel as in `.rotation`, or `ACTOR.PROPERTY`.
    target: String,
    /// The time of the playhead, or with a script that of the clock.
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    at: String,
    /// Play up to that time under the host's commands.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The host's weight.
    #[arg(long, value_name = "W", allow_negative_numbers = true, default_value = "1", value_parser = input::weight)]
    weight: f32,
    /// `json` prints one object a value, with rotations as quaternions.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

impl Explain {
    pub fn run(self) -> Result<(), Failure> {
        let sequence = self.input.load()?;
        let at = input::clock_time(&sequence, "--at", &self.at)?;
        let run = if self.script.is_some() {
            let mut run = input::start(&sequence, self.script.as_deref(), self.weight)?;
            run.advance(at)?;
            run
        } else {
            Run::at(&sequence, at, self.weight)?
        };
        let subjects = Subject::find(run.stage().scene(), &self.target)?;
        for (place, subject) in subjects.iter().enumerate() {
            let Some(explanation) = Explanation::new(run.stage(), subject) else { continue };
            match self.format {
                Format::Json => terminal::print_json(&to_json(subject, &explanation))?,
                Format::Text => {
                    terminal::print(if place == 0 { "" } else { "\n" })?;
                    terminal::print_lines(&describe(subject, &explanation))?;
                }
            }
        }
        Ok(())
    }
}

fn to_json(subject: &Subject, explanation: &Explanation) -> Value {
    let source = |source: &Source| {
        let path = source.path().iter().map(|step| {
            let factors =
                step.factors().iter().map(|(name, factor)| ((*name).into(), json!(factor)));
            json!({ "name": step.name(), "factors": factors.collect::<serde_json::Map<_, _>>() })
        });
        json!({
            "part": source.part().name(),
            "share": source.share(),
            "value": source.value(),
            "source_time": source.source_time().map(Time::as_secs_f64),
            "path": path.collect::<Value>(),
        })
    };
    json!({
        "target": subject.name(),
        "value": explanation.value(),
        "sources": explanation.sources().iter().map(source).collect::<Value>(),
        "before_correction": explanation.before_correction(),
        "other_tracks": explanation.other_tracks(),
    })
}

fn describe(subject: &Subject, explanation: &Explanation) -> Vec<String> {
    let show = |value: &PropertyValue| format_value(value, subject.is_rotation());
    let row = |source: &Source| {
        let share = match source.part() {
            Part::Base | Part::Blend => format!("{:.1}%", source.share() * 100.0),
            Part::Additive => format!("+{:.1}%", source.share() * 100.0),
            _ => String::new(),
        };
        let value = match source.part() {
            Part::Move if source.source_time().is_some() => "is moving it".into(),
            Part::Move => "has moved it".into(),
            Part::Masked => "masked out".into(),
            _ => source.value().map_or("has no keys".into(), show),
        };
        (share, value, origin(source))
    };
    let rows: Vec<_> = explanation.sources().iter().map(row).collect();
    let widest = rows.iter().map(|(_, value, _)| value.width()).max().unwrap_or(0);
    let is_moved = explanation.sources().iter().any(|source| source.part() == Part::Move);

    let mut lines = vec![format!("{} = {}", subject.name(), show(explanation.value()))];
    lines.extend(rows.into_iter().map(|(share, value, origin)| {
        let (share, gap) = (if is_moved { "" } else { &share }, " ".repeat(widest - value.width()));
        format!("{share:>8}  {value}{gap}  {origin}")
    }));
    let others = explanation.other_tracks().join(", ");
    match explanation.before_correction().map(show) {
        Some(blended) if others.is_empty() => {
            lines.push(format!("  These come to {blended}, which was then corrected."))
        }
        Some(blended) => {
            lines.push(format!("  These come to {blended}, which was then corrected by: {others}"))
        }
        None if !others.is_empty() => lines.push(format!("  Also on this actor: {others}")),
        None => {}
    }
    lines
}

fn origin(source: &Source) -> String {
    let steps = source.path().iter().map(|step| {
        let factors =
            step.factors().iter().map(|(name, factor)| format!("{name} {}", round(*factor, 3)));
        match factors.collect::<Vec<_>>().join(", ").as_str() {
            "" => step.name().to_owned(),
            factors => format!("{} ({factors})", step.name()),
        }
    });
    let path = steps.collect::<Vec<_>>().join(" > ");
    match source.source_time() {
        Some(time) => format!("{path} at {:.3} s", time.as_secs_f64()),
        None if path.is_empty() => "base value".into(),
        None => path,
    }
}

/// A rotation is spelled as a file would have it, in degrees about X, Y and Z.
fn format_value(value: &PropertyValue, is_rotation: bool) -> String {
    let list = |numbers: &[f32], places| {
        numbers.iter().map(|number| round(*number, places)).collect::<Vec<_>>().join(", ")
    };
    match value {
        PropertyValue::Bool(flag) => flag.to_string(),
        PropertyValue::Text(text) => format!("{text:?}"),
        PropertyValue::Number(number) => round(*number, 4),
        PropertyValue::Vector(parts) if is_rotation => {
            let (y, x, z) = Quat::from_slice(parts).to_euler(EulerRot::YXZ);
            format!("[{}]°", list(&[x, y, z].map(f32::to_degrees), 2))
        }
        PropertyValue::Vector(parts) => format!("[{}]", list(parts, 4)),
    }
}

fn round(number: f32, places: i32) -> String {
    let scale = 10_f64.powi(places);
    // Adding zero turns −0 into 0.
    (((f64::from(number) * scale).round() / scale) as f32 + 0.0).to_string()
}
