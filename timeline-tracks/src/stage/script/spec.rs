//! Scripts as they are written, checked against the sequence that they are for.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Time;

use super::{Command, Script, TimedCommand};
use crate::animator::{Controller, Parameter};
use crate::document::{
    Diagnostic, Diagnostics, Document, KeyPath, ListOr, Problem, Reader, Rotation, SpeedSpec,
    TimeExpr, Value, quote,
};
use crate::kind::{ActorAsset, PositionSpec};
use crate::sequence::Sequence;
use crate::stage::StageError;

/// The newest version of the script format.
const VERSION: u32 = 1;

/// A script that states its version.
#[derive(Deserialize, JsonSchema)]
struct Versioned {
    /// The version of the format. Default: 1.
    version: Option<u32>,
    /// The commands.
    commands: Option<Value>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Set,
    Weight,
    Seek,
    Speed,
    Pause,
    Resume,
    Continue,
    Skip,
    Stop,
    Play,
    Place,
    Save,
    Load,
}

impl Verb {
    /// The keys that it takes beside `at` and `do`.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Set => &["actor", "parameter", "value"],
            Self::Weight => &["value", "over"],
            Self::Seek | Self::Skip => &["to"],
            Self::Speed => &["value"],
            Self::Pause | Self::Resume | Self::Play | Self::Save | Self::Load => &[],
            Self::Continue => &["choice"],
            Self::Stop => &["over"],
            Self::Place => &["actor", "position", "rotation"],
        }
    }
}

/// One command.
#[derive(Deserialize, JsonSchema)]
struct CommandSpec {
    /// When it takes effect, on the clock.
    at: TimeExpr,
    /// What it does.
    #[serde(rename = "do")]
    verb: Verb,
    actor: Option<String>,
    parameter: Option<String>,
    value: Option<Value>,
    over: Option<TimeExpr>,
    to: Option<TimeExpr>,
    choice: Option<String>,
    position: Option<PositionSpec>,
    rotation: Option<Rotation>,
}

impl Script {
    /// Reads a list of commands, or a map with `version` and `commands`. Times may use the sequence's labels.
    ///
    /// # Errors
    /// Every command that is wrong, or names what the sequence lacks.
    pub fn read(document: &Document, sequence: &Sequence) -> Result<Self, Diagnostics> {
        let (mut lines, mut warnings) = document.read(|root: Value, top, reader| {
            let (list, at) = match &root {
                Value::Map(map) if !map.contains_key("do") => {
                    (versioned(&root, top, reader), top.key("commands"))
                }
                _ => (root.clone(), top.clone()),
            };
            if list.as_list().is_none() && !list.is_null() {
                let found = list.describe();
                let problem = format!("a script is a list of commands, and this is {found}");
                let problem = Problem::new(problem).with_hint("begin each command with `- `");
                reader.report(Diagnostic::error(&at, problem));
            }
            let items = list.as_list().unwrap_or_default().iter().enumerate();
            let lines = items.filter_map(|(index, item)| {
                CommandReader { sequence, reader, item, at: at.index(index) }.line()
            });
            (lines.collect::<Vec<TimedCommand>>(), reader.diagnostics().clone())
        })?;
        lines.sort_by_key(|line| line.at);
        warnings.locate(|_| document.source_map());
        let script = Self { lines, warnings, document: Some(Arc::new(document.clone())) };
        let mut commands = script.lines.iter().map(|line| &line.command);
        let first = commands.position(|it| matches!(it, Command::Save | Command::Load));
        match first.filter(|&index| script.lines[index].command == Command::Load) {
            Some(index) => Err(script.fault(index, StageError::NothingSaved.to_string())),
            None => Ok(script),
        }
    }
}

fn versioned(root: &Value, top: &KeyPath, reader: &mut Reader) -> Value {
    let Some(Versioned { version, commands }) = reader.read(root, top) else { return Value::Null };
    if let Some(version) = version.filter(|version| *version != VERSION) {
        let problem =
            format!("this script has version {version}, but only version {VERSION} can be read");
        reader.report(Diagnostic::error(&top.key("version"), problem));
        return Value::Null;
    }
    commands.unwrap_or_default()
}

/// One command being read. Each method reports what it refuses.
struct CommandReader<'a> {
    sequence: &'a Sequence,
    reader: &'a mut Reader,
    item: &'a Value,
    at: KeyPath,
}

impl<'a> CommandReader<'a> {
    fn line(mut self) -> Option<TimedCommand> {
        let spec: CommandSpec = self.reader.read(self.item, &self.at)?;
        for key in ["actor", "parameter", "value", "over", "to", "choice", "position", "rotation"] {
            if self.item.get(key).is_some() && !spec.verb.keys().contains(&key) {
                let problem = format!("{} takes no `{key}`", self.verb());
                self.reader.report(Diagnostic::error(&self.at.key(key), problem).on_key());
            }
        }
        let (at, command) = (self.length("at", &spec.at), self.command(&spec));
        Some(TimedCommand { at: at?, command: command?, place: Some(self.at) })
    }

    fn command(&mut self, spec: &CommandSpec) -> Option<Command> {
        let over = match &spec.over {
            Some(over) => Some(self.length("over", over)?),
            None => None,
        };
        let to = match &spec.to {
            Some(to) => Some(self.check("to", self.sequence.times().resolve(to))?),
            None => None,
        };
        Some(match spec.verb {
            Verb::Set => self.set(spec)?,
            Verb::Weight => {
                let value = Some(self.value::<f32>(spec)?).filter(|value| *value >= 0.0);
                let value = self.check("value", value.ok_or("a weight cannot be negative"))?;
                Command::Weight { value, over: over.unwrap_or_default() }
            }
            Verb::Seek => Command::Seek(self.need("to", to)?),
            Verb::Speed => Command::Speed(self.value::<SpeedSpec>(spec)?.0),
            Verb::Pause => Command::Pause,
            Verb::Resume => Command::Resume,
            Verb::Continue => {
                let markers = || self.sequence.timeline().all_markers();
                let choices =
                    || markers().flat_map(|(_, it)| it.choices()).map(|(name, _)| &**name);
                if let Some(choice) = &spec.choice
                    && !choices().any(|name| name == choice)
                {
                    let problem = Problem::unknown("choice", choice, choices());
                    return self.check("choice", Err(problem));
                }
                Command::Continue(spec.choice.clone())
            }
            Verb::Skip => Command::Skip(to),
            Verb::Stop => Command::Stop(over),
            Verb::Play => Command::Play,
            Verb::Save => Command::Save,
            Verb::Load => Command::Load,
            Verb::Place => {
                let name = self.need("actor", spec.actor.as_ref())?;
                let (position, turn) = match &spec.position {
                    Some(ListOr::Short(mark)) => {
                        let (place, has_turn) =
                            self.check("position", self.sequence.mark_in_world(mark))?;
                        (Some(place.position), has_turn.then_some(place.rotation))
                    }
                    Some(ListOr::List(position)) => (Some((*position).into()), None),
                    None => (None, None),
                };
                let rotation = spec.rotation.map(Rotation::quat).or(turn);
                Command::Place { actor: self.actor(name)?.name().to_owned(), position, rotation }
            }
        })
    }

    /// A `set` with no `actor`, which is for a parameter or a flag of the sequence.
    fn set_on_sequence(&mut self, name: String, value: Option<&Value>) -> Option<Command> {
        let known = self.sequence.parameters();
        if known.declared().any(|(declared, _)| declared == name) {
            let value = self.check("value", known.read(&name, value.unwrap_or(&true.into())))?;
            return Some(Command::Parameter { name, value });
        }
        let as_flag = |it: &Value| it.as_bool().or(it.as_f64().map(|number| number != 0.0));
        let flag = value.map_or(Some(true), as_flag);
        if known.default_of(&name).is_none() {
            let problem = match (known.declared().next(), known.flags().next()) {
                (Some(_), _) => known.unknown(&name),
                (None, Some(_)) => Problem::unknown("flag", &name, known.flags()),
                (None, None) => Problem::unknown("flag", &name, known.flags())
                    .with_hint("nothing has an `if`; to set an animator's parameter, add `actor`"),
            };
            // Only a flag can be one that this sequence has no use for.
            if flag.is_none() {
                return self.check("parameter", Err(problem));
            }
            self.reader.report(Diagnostic::warning(&self.at.key("parameter"), problem));
        }
        let value = self.check("value", flag.ok_or("a flag is `true` or `false`"))?;
        Some(Command::Flag { name, value })
    }

    fn set(&mut self, spec: &CommandSpec) -> Option<Command> {
        let parameter = self.need("parameter", spec.parameter.clone())?;
        let Some(name) = &spec.actor else {
            return self.set_on_sequence(parameter, spec.value.as_ref());
        };
        let actor = self.actor(name)?;
        let lacks_one = || format!("{} has no animator", quote(name));
        let controller =
            self.check("actor", actor.attachment::<Controller>().ok_or_else(lacks_one))?;
        // `0` and `1` spell booleans too, so the parameter's kind decides.
        let is_number = controller.check(&parameter, Parameter::Float(0.0)).is_ok();
        let as_bool = |it: &Value| it.as_bool().filter(|_| !is_number || it.as_f64().is_none());
        let value = match spec.value.as_ref().map(as_bool) {
            Some(Some(on)) => Parameter::Bool(on),
            Some(None) => Parameter::Float(self.value(spec)?),
            None => Parameter::Bool(true),
        };
        self.check("parameter", controller.check(&parameter, value).map_err(|it| it.to_string()))?;
        Some(Command::Set { actor: actor.name().to_owned(), parameter, value })
    }

    fn actor(&mut self, name: &str) -> Option<&'a ActorAsset> {
        let sequence = self.sequence;
        let names = sequence.actors().filter(|actor| !actor.is_own()).map(ActorAsset::name);
        let actor = sequence.actor(name).filter(|actor| !actor.is_own());
        self.check("actor", actor.ok_or_else(|| Problem::unknown("actor", name, names)))
    }

    fn value<T: serde::de::DeserializeOwned>(&mut self, spec: &CommandSpec) -> Option<T> {
        let value = self.need("value", spec.value.as_ref())?;
        self.reader.read(value, &self.at.key("value"))
    }

    fn length(&mut self, key: &str, time: &TimeExpr) -> Option<Time> {
        let time = self.check(key, self.sequence.times().resolve(time))?;
        let length = Some(time).filter(|time| *time >= Time::ZERO);
        self.check(key, length.ok_or_else(|| format!("`{key}` cannot be negative")))
    }

    fn need<T>(&mut self, key: &str, value: Option<T>) -> Option<T> {
        if value.is_none() && self.item.get(key).is_none() {
            self.reader
                .report(Diagnostic::error(&self.at, format!("{} needs `{key}`", self.verb())));
        }
        value
    }

    fn check<T>(&mut self, key: &str, result: Result<T, impl Into<Problem>>) -> Option<T> {
        result.map_err(|it| self.reader.report(Diagnostic::error(&self.at.key(key), it))).ok()
    }

    fn verb(&self) -> String {
        self.item.get("do").map(Value::describe).unwrap_or_default()
    }
}
