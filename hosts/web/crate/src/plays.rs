//! Starting sequences, and their transport.

use serde_json::{Value, json};
use timeline_host::{PlayOptions, Time, Transport};
use timeline_tracks::document::TimeExpr;
use timeline_tracks::timeline_core::Wrap;
use wasm_bindgen::prelude::*;

use crate::crossing::{self, Result, bad_value, from_json, handle, number, time, to_json};
use crate::{library::Sequence, stage::Stage};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    bind: Vec<(String, f64)>,
    set: Vec<(String, Value)>,
    priority: i32,
    stand_ins: bool,
    passes_waits: bool,
}

#[wasm_bindgen]
impl Stage {
    pub fn play(&mut self, sequence: &Sequence, options: &str) -> Result<f64> {
        let given: Options = from_json(options)?;
        let mut options = PlayOptions::default();
        options.bind.extend(given.bind.into_iter().map(|(part, actor)| (part, handle(actor))));
        for (name, value) in given.set {
            options.set.push((name, crossing::parameter(&value)?));
        }
        (options.priority, options.stand_ins) = (given.priority, given.stand_ins);
        options.passes_waits = given.passes_waits;
        Ok(number(self.host.play(&sequence.0, &options)?))
    }

    pub fn reload(&mut self, play: f64, sequence: &Sequence) -> Result {
        Ok(self.host.reload(handle(play), &sequence.0)?)
    }

    pub fn remove_play(&mut self, play: f64) -> Result {
        Ok(self.host.remove_play(handle(play))?)
    }

    pub fn has_play(&self, play: f64) -> bool {
        self.host.play_id(handle(play)).is_ok()
    }

    /// A time comes as `value` in seconds, or as `text` in any of the format's spellings.
    pub fn command(
        &mut self,
        play: f64,
        name: &str,
        value: Option<f64>,
        text: Option<String>,
        over: f64,
    ) -> Result {
        let (play, amount) = (handle(play), value.unwrap_or(f64::NAN));
        let when = || -> Result<Option<Time>> {
            let Some(spelling) = &text else { return value.map(time).transpose() };
            let times = self.host.sequence(play)?.times();
            times.resolve(&TimeExpr::new(spelling)).map(Some).map_err(bad_value)
        };
        let command = match (name, text.as_deref()) {
            ("pause", _) => Transport::Pause,
            ("resume", _) => Transport::Resume,
            ("restart", _) => Transport::Restart,
            ("seek", _) => {
                Transport::Seek(when()?.ok_or_else(|| bad_value("a seek needs a time"))?)
            }
            ("skip", _) => Transport::Skip(when()?),
            ("stop", _) => Transport::Stop(when()?),
            ("continue", choice) => Transport::Continue(choice),
            ("speed", _) => Transport::Speed(amount),
            ("weight", _) => Transport::Weight(amount as f32, time(over)?),
            ("priority", _) => Transport::Priority(amount as i32),
            ("wrap", Some("hold")) => Transport::Wrap(Wrap::Hold),
            ("wrap", Some("loop")) => Transport::Wrap(Wrap::Loop),
            ("wrap", Some("none")) => Transport::Wrap(Wrap::None),
            (_, text) => return Err(bad_value(format_args!("{text:?} is no {name}"))),
        };
        Ok(self.host.command(play, command)?)
    }

    pub fn time(&self, play: f64) -> Result<f64> {
        Ok(self.host.director(handle(play))?.time().as_secs_f64())
    }

    pub fn status(&self, play: f64) -> Result<String> {
        let status = self.host.status(handle(play))?;
        Ok(to_json(&json!({
            "state": status.state.name(),
            "lap": status.lap,
            "speed": status.speed,
            "weight": status.weight,
            "isReleased": status.is_released,
        })))
    }

    pub fn wait(&self, play: f64) -> Result<String> {
        Ok(to_json(&self.host.wait(handle(play))?))
    }

    pub fn part(&mut self, play: f64, name: &str) -> Result<f64> {
        Ok(number(self.host.part(handle(play), name)?))
    }

    pub fn own_properties(&self, play: f64) -> Result<String> {
        let own = self.host.own_properties(handle(play))?;
        Ok(to_json(&own.map(crossing::properties_json).unwrap_or_default()))
    }

    pub fn parameter(&self, play: f64, name: &str) -> Result<String> {
        Ok(to_json(&crossing::parameter_json(self.host.parameter(handle(play), name)?)))
    }

    pub fn set_parameter(&mut self, play: f64, name: &str, value: &str) -> Result {
        let value = crossing::parameter(&from_json(value)?)?;
        Ok(self.host.set_parameter(handle(play), name, value)?)
    }

    pub fn warnings(&self, play: f64) -> Result<String> {
        Ok(to_json(&self.host.warnings(handle(play))?))
    }

    pub fn frame(&self, play: f64) -> Result<String> {
        Ok(self.host.frame_json(handle(play))?)
    }
}
