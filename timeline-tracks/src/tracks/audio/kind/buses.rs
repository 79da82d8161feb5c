//! The top-level key `buses`.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Time;

#[cfg(feature = "audio")]
use super::effects::EffectSpec;
use super::volume::{self, Volume};
use crate::document::{KeyPath, Keyed, ListOr, NoKeys, Problem, TimeExpr, quote};
use crate::kind::{Load, Outcome, Section};
use crate::tracks::audio::bus::{Bus, Buses};
use crate::tracks::audio::duck::Duck;

const MOST_BUSES: usize = 256;
/// Kira recurses through nested tracks on the audio thread.
const MOST_DEPTH: usize = 64;

/// Without kira, effects are left to the host.
#[cfg(not(feature = "audio"))]
type EffectSpec = crate::document::Value;

/// Reads the top-level key `buses`.
pub struct BusSection;

/// The keys that sound adds to the top of a file.
#[derive(Deserialize, JsonSchema)]
pub struct BusesSpec {
    /// Groups of audio tracks that share a volume, effects and ducking, by name.
    #[serde(default)]
    buses: IndexMap<String, Option<BusSpec>>,
}

/// A group of audio tracks.
#[derive(Default, Deserialize, JsonSchema)]
struct BusSpec {
    /// The bus that this one plays into. Default: straight to the output.
    parent: Option<String>,
    /// A factor or decibels, or `{ keys }` in sequence time. It applies after the effects.
    volume: Option<Keyed<Volume>>,
    /// Applied in order.
    #[serde(default)]
    effects: Vec<EffectSpec>,
    /// Lowers this bus while clips play on another.
    duck: Option<DuckSpec>,
}

/// How a bus makes way for another.
#[derive(Deserialize, JsonSchema)]
struct DuckSpec {
    /// The bus, or the buses, whose clips lower this one.
    under: ListOr<String, Vec<String>>,
    /// What it is lowered to. Default: `-12dB`.
    volume: Option<Volume>,
    /// How long the fall takes from a clip's start. Default: `100ms`.
    attack: Option<TimeExpr>,
    /// How long the rise takes from a clip's end. Default: `400ms`.
    release: Option<TimeExpr>,
}

#[derive(Default)]
struct DeclaredBuses {
    /// Until they are built, which needs the times to be resolved.
    written: IndexMap<String, (BusSpec, KeyPath)>,
    names: Vec<String>,
    built: Option<Arc<Buses>>,
}

impl Section for BusSection {
    type File = BusesSpec;
    type Actor = NoKeys;

    fn read_file(&self, load: &mut Load, spec: BusesSpec, top: &KeyPath) -> Outcome {
        for (name, bus) in spec.buses {
            let at = top.key("buses").key(&name);
            let state = load.state::<DeclaredBuses>();
            if !state.written.contains_key(&name) {
                if state.names.len() == MOST_BUSES {
                    return Err(
                        load.error_in_key(&at, format!("there are more than {MOST_BUSES} buses"))
                    );
                }
                state.names.push(name.clone());
            }
            state.written.insert(name, (bus.unwrap_or_default(), at));
        }
        Ok(())
    }

    fn finish(&self, load: &mut Load) -> Outcome {
        all(load);
        Ok(())
    }
}

/// Checks that the bus named at `at` exists.
pub fn find(load: &mut Load, name: &str, at: &KeyPath) -> Outcome<Arc<str>> {
    let names = &load.state::<DeclaredBuses>().names;
    if names.iter().any(|known| known == name) {
        return Ok(name.into());
    }
    let mut problem = Problem::unknown("bus", name, names);
    if names.is_empty() {
        problem = problem.with_hint("declare it under the top-level key `buses`");
    }
    Err(load.error(at, problem))
}

/// The sequence's buses, if it has any. The first call builds them and reports their errors.
pub fn all(load: &mut Load) -> Option<Arc<Buses>> {
    let written = std::mem::take(&mut load.state::<DeclaredBuses>().written);
    if !written.is_empty() {
        let built = written.iter().map(|(name, (spec, at))| {
            let depth =
                depth(name, &written).map_err(|problem| load.error(&at.key("parent"), problem));
            let bus = build(load, name, spec, at);
            Some((depth.ok()?, bus.ok()?))
        });
        let mut buses: Vec<_> = built.flatten().collect();
        buses.sort_by_key(|(depth, _)| *depth);
        load.state::<DeclaredBuses>().built = Some(buses.into_iter().map(|(_, bus)| bus).collect());
    }
    load.state::<DeclaredBuses>().built.clone()
}

fn depth(name: &str, written: &IndexMap<String, (BusSpec, KeyPath)>) -> Result<usize, Problem> {
    let mut chain = vec![name];
    while let Some(parent) = chain.last().and_then(|last| written.get(*last)?.0.parent.as_deref()) {
        if chain.contains(&parent) {
            let cycle: Vec<_> = chain.into_iter().chain([parent]).map(quote).collect();
            return Err(
                format!("buses play into each other in a cycle: {}", cycle.join(" → ")).into()
            );
        }
        chain.push(parent);
    }
    if chain.len() > MOST_DEPTH {
        return Err(format!("buses are nested more than {MOST_DEPTH} levels deep").into());
    }
    Ok(chain.len())
}

fn build(load: &mut Load, name: &str, spec: &BusSpec, at: &KeyPath) -> Outcome<Bus> {
    let parent = spec.parent.as_ref().map(|parent| find(load, parent, &at.key("parent")));
    let volume = volume::curve(load, spec.volume.as_ref(), &at.key("volume"));
    #[cfg(feature = "audio")]
    let effects = crate::kind::try_all(
        (spec.effects.iter().enumerate())
            .map(|(index, effect)| effect.build(load, &at.key("effects").index(index))),
    );
    let duck = spec.duck.as_ref().map(|spec| duck(load, name, spec, &at.key("duck")));
    Ok(Bus {
        name: name.into(),
        parent: parent.transpose()?,
        volume: volume?,
        #[cfg(feature = "audio")]
        effects: effects?,
        duck: duck.transpose()?,
    })
}

fn duck(load: &mut Load, bus: &str, spec: &DuckSpec, at: &KeyPath) -> Outcome<Duck> {
    let under = match &spec.under {
        ListOr::Short(name) => vec![name.clone()],
        ListOr::List(names) => names.clone(),
    };
    for name in &under {
        find(load, name, &at.key("under"))?;
        if name == bus {
            return Err(load.error(&at.key("under"), "a bus cannot duck under itself"));
        }
    }
    let mut length = |time: &Option<TimeExpr>, key, millis| {
        time.as_ref().map_or(Ok(Time::from_millis(millis)), |time| load.length(time, &at.key(key)))
    };
    let (attack, release) =
        (length(&spec.attack, "attack", 100), length(&spec.release, "release", 400));
    let volume = spec.volume.map_or_else(|| libm::pow(10.0, -12.0 / 20.0), |volume| volume.0);
    Ok(Duck { under, volume, attack: attack?, release: release? })
}
