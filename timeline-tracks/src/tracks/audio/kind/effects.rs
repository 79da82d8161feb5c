//! The effects of a bus, as they are written.

use std::time::Duration;

use kira::effect::eq_filter::EqFilterKind;
use kira::effect::filter::FilterMode;
use schemars::JsonSchema;
use serde::Deserialize;

use super::volume::Volume;
use super::within;
use crate::document::{KeyPath, Problem, TimeExpr};
use crate::kind::{Load, Outcome};
use crate::tracks::audio::effect::BusEffect;

/// One of kira's effects. Each type takes only some of these keys.
#[derive(Deserialize, JsonSchema)]
pub struct EffectSpec {
    /// Which effect it is.
    #[serde(rename = "type")]
    kind: Kind,
    /// For `filter`: `low_pass` (default), `high_pass`, `band_pass` or `notch`. For `eq`: `bell`
    /// (default), `low_shelf` or `high_shelf`.
    mode: Option<Mode>,
    /// For `filter`: in hertz. Default: 1000.
    cutoff: Option<f64>,
    /// For `filter`: from 0 to 1. Default: 0.
    resonance: Option<f64>,
    /// For `eq`: in hertz. Default: 1000.
    frequency: Option<f64>,
    /// For `eq`: the boost or cut. For `compressor`: the make-up gain. Default: `0dB`.
    gain: Option<Volume>,
    /// For `eq`: how narrow the band is. Default: 1.
    q: Option<f64>,
    /// For `compressor`: the level above which it acts. Default: `-18dB`.
    threshold: Option<Volume>,
    /// For `compressor`: decibels in for each one out, above the threshold. Default: 4.
    ratio: Option<f64>,
    /// For `compressor`. Default: `10ms`.
    attack: Option<TimeExpr>,
    /// For `compressor`. Default: `100ms`.
    release: Option<TimeExpr>,
    /// For `delay`: between echoes. Default: `500ms`.
    time: Option<TimeExpr>,
    /// For `delay`: each echo's share of the one before; default `-6dB`. For `reverb`: how long it
    /// rings, from 0 to 1; default 0.9.
    feedback: Option<Volume>,
    /// For `reverb`: how fast high frequencies die, from 0 to 1. Default: 0.1.
    damping: Option<f64>,
    /// For `reverb`: from 0 (mono) to 1. Default: 1.
    width: Option<f64>,
    /// The wet share, from 0 to 1. Default: 0.5 for `delay` and `reverb`, and otherwise 1.
    mix: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Filter,
    Eq,
    Compressor,
    Delay,
    Reverb,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    LowPass,
    HighPass,
    BandPass,
    Notch,
    Bell,
    LowShelf,
    HighShelf,
}

/// Reads the keys of one effect, with their defaults and ranges.
struct EffectReader<'a, 'l> {
    load: &'a mut Load<'l>,
    at: &'a KeyPath,
    used: Vec<&'static str>,
    outcome: Outcome,
}

impl EffectReader<'_, '_> {
    fn number(
        &mut self,
        key: &'static str,
        value: Option<f64>,
        default: f64,
        [least, most]: [f64; 2],
    ) -> f64 {
        self.used.push(key);
        let value = within(value.unwrap_or(default), least, most, &format!("`{key}`"));
        let value = self.load.check(&self.at.key(key), value);
        value.map_err(|reported| self.outcome = Err(reported)).unwrap_or(default)
    }

    fn share(&mut self, key: &'static str, value: Option<f64>, default: f64) -> f64 {
        self.number(key, value, default, [0.0, 1.0])
    }

    fn decibels(&mut self, key: &'static str, value: Option<Volume>, default: f64) -> f64 {
        self.used.push(key);
        value.map_or(default, Volume::decibels)
    }

    fn time(
        &mut self,
        key: &'static str,
        value: Option<&TimeExpr>,
        default: f64,
        least: f64,
    ) -> Duration {
        let time = value.map(|value| self.load.length(value, &self.at.key(key)));
        let time = time.and_then(|it| it.map_err(|reported| self.outcome = Err(reported)).ok());
        let seconds = time.map(|time| time.as_secs_f64());
        Duration::from_secs_f64(self.number(key, seconds, default, [least, 10.0]))
    }

    fn wrong_mode(&mut self, modes: &str) -> Outcome<BusEffect> {
        Err(self.load.error(&self.at.key("mode"), format!("this effect's `mode` is {modes}")))
    }
}

impl EffectSpec {
    pub(super) fn build(&self, load: &mut Load, at: &KeyPath) -> Outcome<BusEffect> {
        let mut keys = EffectReader { load, at, used: Vec::new(), outcome: Ok(()) };
        let effect = self.read(&mut keys)?;
        let strays = self.written().into_iter().filter(|it| it.1 && !keys.used.contains(&it.0));
        for (key, _) in strays {
            let hint = format!("its keys are `{}`", keys.used.join("`, `"));
            let problem =
                Problem::new(format!("this type of effect has no `{key}`")).with_hint(hint);
            keys.outcome = Err(keys.load.error_in_key(&at.key(key), problem));
        }
        keys.outcome.map(|()| effect)
    }

    fn read(&self, keys: &mut EffectReader) -> Outcome<BusEffect> {
        const HERTZ: [f64; 2] = [1.0, 192_000.0];
        if matches!(self.kind, Kind::Filter | Kind::Eq) {
            keys.used.push("mode");
        }
        let feedback = self.feedback.map(|share| share.0);
        Ok(match self.kind {
            Kind::Filter => BusEffect::Filter {
                mode: match self.mode {
                    None | Some(Mode::LowPass) => FilterMode::LowPass,
                    Some(Mode::HighPass) => FilterMode::HighPass,
                    Some(Mode::BandPass) => FilterMode::BandPass,
                    Some(Mode::Notch) => FilterMode::Notch,
                    Some(_) => {
                        return keys.wrong_mode("`low_pass`, `high_pass`, `band_pass` or `notch`");
                    }
                },
                cutoff: keys.number("cutoff", self.cutoff, 1000.0, HERTZ),
                resonance: keys.share("resonance", self.resonance, 0.0),
                mix: keys.share("mix", self.mix, 1.0),
            },
            Kind::Eq => BusEffect::Eq {
                kind: match self.mode {
                    None | Some(Mode::Bell) => EqFilterKind::Bell,
                    Some(Mode::LowShelf) => EqFilterKind::LowShelf,
                    Some(Mode::HighShelf) => EqFilterKind::HighShelf,
                    Some(_) => return keys.wrong_mode("`bell`, `low_shelf` or `high_shelf`"),
                },
                frequency: keys.number("frequency", self.frequency, 1000.0, HERTZ),
                gain: keys.decibels("gain", self.gain, 0.0).max(-60.0),
                q: keys.number("q", self.q, 1.0, [0.01, 100.0]),
            },
            Kind::Compressor => BusEffect::Compressor {
                threshold: keys.decibels("threshold", self.threshold, -18.0),
                ratio: keys.number("ratio", self.ratio, 4.0, [1.0, 1000.0]),
                attack: keys.time("attack", self.attack.as_ref(), 0.01, 0.0),
                release: keys.time("release", self.release.as_ref(), 0.1, 0.0),
                gain: keys.decibels("gain", self.gain, 0.0),
                mix: keys.share("mix", self.mix, 1.0),
            },
            Kind::Delay => BusEffect::Delay {
                time: keys.time("time", self.time.as_ref(), 0.5, 0.001),
                feedback: Volume(keys.share("feedback", feedback, libm::pow(10.0, -0.3)))
                    .decibels(),
                mix: keys.share("mix", self.mix, 0.5),
            },
            Kind::Reverb => BusEffect::Reverb {
                feedback: keys.share("feedback", feedback, 0.9),
                damping: keys.share("damping", self.damping, 0.1),
                width: keys.share("width", self.width, 1.0),
                mix: keys.share("mix", self.mix, 0.5),
            },
        })
    }

    fn written(&self) -> [(&'static str, bool); 15] {
        [
            ("mode", self.mode.is_some()),
            ("cutoff", self.cutoff.is_some()),
            ("resonance", self.resonance.is_some()),
            ("frequency", self.frequency.is_some()),
            ("gain", self.gain.is_some()),
            ("q", self.q.is_some()),
            ("threshold", self.threshold.is_some()),
            ("ratio", self.ratio.is_some()),
            ("attack", self.attack.is_some()),
            ("release", self.release.is_some()),
            ("time", self.time.is_some()),
            ("feedback", self.feedback.is_some()),
            ("damping", self.damping.is_some()),
            ("width", self.width.is_some()),
            ("mix", self.mix.is_some()),
        ]
    }
}
