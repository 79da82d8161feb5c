//! Sound as instructions, for a host that has a sound engine of its own.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use timeline_tracks::Time;
use timeline_tracks::tracks::audio::{CueDriver, CueKind, SoundName};

use crate::library::spelling;
use crate::outputs::seconds;
use crate::{Error, ErrorKind, Handle, Host, Result};

/// What to do with one voice, with all that holds for it at that time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cue {
    /// Whether to start, change or stop it.
    #[serde(rename = "type", serialize_with = "cue_kind")]
    pub kind: CueKind,
    /// A number for this playing of the sound, from its start to its stop.
    pub voice: u64,
    /// The path in the library of its file, unless it is an event.
    pub file: Option<String>,
    /// The name of its event in the host's sound engine, unless it is a file.
    pub event: Option<Arc<str>>,
    /// How long before the end of the last step it was due.
    #[serde(serialize_with = "seconds")]
    pub age: Time,
    /// The position in the sound when it was due.
    #[serde(serialize_with = "seconds")]
    pub offset: Time,
    /// Seconds of the sound for each second. It is negative in reverse.
    pub speed: f64,
    /// The factor on its amplitude, without distance.
    pub gain: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// Whether it repeats until it is stopped.
    pub is_looping: bool,
    /// For a stop: whether it comes before the clip's end.
    pub is_cut: bool,
    /// The name of its track's bus.
    pub bus: Option<String>,
    /// The actor that it sounds from.
    pub actor: Option<Handle>,
    /// The play that it is in.
    pub play: Option<Handle>,
}

impl Host {
    /// Has each step from now on give cues, whatever is done with samples.
    pub fn cue_sound(&mut self) {
        if self.stage.driver::<CueDriver>().is_none() {
            self.stage.add_driver(CueDriver::default());
        }
    }

    /// Takes the cues since they were last taken, in time order.
    pub fn take_cues(&mut self) -> Result<Vec<Cue>> {
        let Self { stage, actors, plays, .. } = self;
        let Some(driver) = stage.driver_mut::<CueDriver>() else {
            return Err(Error::new(ErrorKind::Refused, "the stage has not been set to give cues"));
        };
        let now = driver.clock();
        let cues: Vec<_> = driver.drain().collect();
        let cues = cues.iter().map(|cue| Cue {
            kind: cue.kind(),
            voice: cue.voice(),
            file: match cue.sound() {
                SoundName::File(path) => Some(spelling(path)),
                _ => None,
            },
            event: match cue.sound() {
                SoundName::Event(name) => Some(name.clone()),
                _ => None,
            },
            age: now - cue.clock(),
            offset: cue.offset(),
            speed: cue.speed(),
            gain: cue.gain(),
            pan: cue.pan(),
            is_looping: cue.is_looping(),
            is_cut: cue.is_cut(),
            bus: cue.bus().map(str::to_owned),
            actor: cue.actor().map(|id| actors.handle(id)),
            play: plays.of_play(stage, cue.player()),
        });
        Ok(cues.collect())
    }
}

fn cue_kind<S: Serializer>(kind: &CueKind, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_str(kind.name())
}
