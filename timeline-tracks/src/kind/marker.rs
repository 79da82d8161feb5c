use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Marker, Time};

use super::{Load, Outcome};
use crate::document::{KeyPath, Problem, TimeExpr, Value, seconds_apart};

/// An instant at which the sequence signals, waits or jumps.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(rename = "Marker")]
pub struct MarkerSpec {
    /// When it fires.
    pub(crate) time: TimeExpr,
    /// What its events are called. Default: its type.
    name: Option<String>,
    /// Default: `signal`.
    #[serde(rename = "type")]
    kind: Option<MarkerType>,
    /// Any data, handed to the host with the event.
    payload: Option<Value>,
    /// Fires only the first time, until a restart.
    once: Option<bool>,
    /// A signal also fires when a seek passes it.
    retroactive: Option<bool>,
    /// With `fire`, a signal fires even when the sequence is stopped first.
    on_stop: Option<OnStop>,
    /// A wait ends by its default after this long.
    timeout: Option<TimeExpr>,
    /// The ways to leave a wait, and the time that each leads to.
    choices: Option<IndexMap<String, TimeExpr>>,
    /// The choice that a wait takes when none is made. Without one it plays on.
    default: Option<String>,
    /// Where a jump leads.
    to: Option<TimeExpr>,
    /// How often a jump is taken at most.
    times: Option<u32>,
    /// A condition over parameters, flags and choices. While it is false the marker does not fire.
    #[serde(rename = "if")]
    condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum MarkerType {
    /// Tells the host.
    Signal,
    /// Holds the playhead until the host continues.
    Wait,
    /// Moves the playhead.
    Jump,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnStop {
    /// It does not fire.
    Drop,
    /// It fires when the sequence is stopped before it.
    Fire,
}

impl MarkerType {
    fn word(self) -> &'static str {
        match self {
            Self::Signal => "signal",
            Self::Wait => "wait",
            Self::Jump => "jump",
        }
    }
}

impl Load<'_> {
    /// Lets conditions ask about a marker, if it is a wait.
    pub(crate) fn declare_marker(&mut self, spec: &MarkerSpec) {
        if spec.kind == Some(MarkerType::Wait) {
            let name = spec.name.as_deref().unwrap_or(MarkerType::Wait.word());
            self.scope.declare_wait(name, spec.choices.iter().flat_map(IndexMap::keys));
        }
    }

    /// Resolves the marker written at `at`. Its payload is a [`Value`].
    ///
    /// # Errors
    /// A time is wrong, or a key belongs to another type of marker.
    pub(crate) fn marker(&mut self, spec: &MarkerSpec, at: &KeyPath) -> Outcome<Marker> {
        let kind = spec.kind.unwrap_or(MarkerType::Signal);
        let keys = self.check_marker_keys(spec, kind, at);
        let time = self.time(&spec.time, &at.key("time"))?;
        self.not_negative("a marker's time", time, &at.key("time"))?;
        let name = spec.name.as_deref().unwrap_or(kind.word());
        let marker = match kind {
            MarkerType::Signal => Marker::signal(name, time)
                .with_retroactive(spec.retroactive.unwrap_or(false))
                .with_fire_on_stop(spec.on_stop == Some(OnStop::Fire)),
            MarkerType::Wait => self.wait(Marker::wait(name, time), spec, at)?,
            MarkerType::Jump => self.jump(name, time, spec, at)?,
        };
        let marker = spec.payload.iter().fold(marker, |marker, it| self.with_payload(marker, it));
        let condition = spec.condition.as_ref().map(|text| match kind {
            MarkerType::Jump => self.jump_condition(text, &at.key("if")),
            _ => self.condition(text, &at.key("if")),
        });
        let marker = condition.transpose()?.into_iter().fold(marker, Marker::only_if);
        keys.map(|()| marker.with_once(spec.once.unwrap_or(false)))
    }

    fn check_marker_keys(&mut self, spec: &MarkerSpec, kind: MarkerType, at: &KeyPath) -> Outcome {
        let keys = [
            ("retroactive", spec.retroactive.is_some(), MarkerType::Signal),
            ("on_stop", spec.on_stop.is_some(), MarkerType::Signal),
            ("timeout", spec.timeout.is_some(), MarkerType::Wait),
            ("choices", spec.choices.is_some(), MarkerType::Wait),
            ("default", spec.default.is_some(), MarkerType::Wait),
            ("to", spec.to.is_some(), MarkerType::Jump),
            ("times", spec.times.is_some(), MarkerType::Jump),
        ];
        let mut outcome = Ok(());
        for (key, _, owner) in
            keys.into_iter().filter(|&(_, is_given, owner)| is_given && owner != kind)
        {
            let (owner, kind) = (owner.word(), kind.word());
            let problem =
                Problem::new(format!("`{key}` belongs to a {owner}, but this marker is a {kind}"));
            let hint = format!("write `type: {owner}`, or remove the key");
            outcome = Err(self.error_in_key(&at.key(key), problem.with_hint(hint)));
        }
        outcome
    }

    fn wait(&mut self, mut marker: Marker, spec: &MarkerSpec, at: &KeyPath) -> Outcome<Marker> {
        let mut outcome = Ok(());
        for (name, to) in spec.choices.iter().flatten() {
            match self.destination(to, &at.key("choices").key(name)) {
                Ok(to) => marker = marker.with_choice(name.as_str(), to),
                Err(reported) => outcome = Err(reported),
            }
        }
        if let Some(default) = &spec.default {
            let choices = || spec.choices.iter().flat_map(IndexMap::keys);
            if !choices().any(|name| name == default) {
                let problem = Problem::unknown("choice", default, choices());
                outcome = Err(self.error(&at.key("default"), problem));
            }
            marker = marker.with_default_choice(default.as_str());
        }
        if let Some(timeout) = &spec.timeout {
            marker = marker.with_timeout(self.length(timeout, &at.key("timeout"))?);
        }
        outcome.map(|()| marker)
    }

    fn jump(&mut self, name: &str, time: Time, spec: &MarkerSpec, at: &KeyPath) -> Outcome<Marker> {
        let Some(to) = &spec.to else {
            let problem = Problem::new("a jump needs `to`");
            return Err(self.error(at, problem.with_hint("add the time that it leads to")));
        };
        let marker = Marker::jump(name, time, self.destination(to, &at.key("to"))?);
        Ok(spec.times.into_iter().fold(marker, Marker::with_times))
    }

    fn destination(&mut self, to: &TimeExpr, at: &KeyPath) -> Outcome<Time> {
        let to = self.time(to, at)?;
        match self.duration().filter(|&end| to < Time::ZERO || to > end) {
            None => Ok(to),
            Some(end) => {
                let [to, end] = seconds_apart([to, end]);
                let problem = Problem::new(format!(
                    "this leads to {to}, outside the sequence, which runs from 0 to {end}"
                ));
                Err(self
                    .error(at, problem.with_hint("choose a time within it, or set its `duration`")))
            }
        }
    }
}
