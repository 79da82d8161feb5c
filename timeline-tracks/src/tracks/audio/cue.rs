//! Sound as instructions, for a host that has a sound engine of its own.

mod driver;
mod level;

use std::sync::Arc;

pub use driver::CueDriver;
use timeline_core::Time;

use super::SoundName;
use crate::kind::PlayerId;
use crate::scene::ActorId;

/// What a host is to do with a voice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CueKind {
    /// Play it, from the cue's offset.
    Start,
    /// Give it the cue's speed, gain and pan.
    Change,
    /// End it. Its number is not used again.
    Stop,
}

impl CueKind {
    /// The kind's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Change => "change",
            Self::Stop => "stop",
        }
    }
}

/// One instruction, with all that holds for its voice at that time.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundCue {
    kind: CueKind,
    voice: u64,
    sound: SoundName,
    clock: Time,
    offset: Time,
    speed: f64,
    level: Level,
    is_looping: bool,
    is_cut: bool,
    bus: Option<Arc<str>>,
    actor: Option<ActorId>,
    player: PlayerId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Level {
    gain: f32,
    pan: f32,
}

impl SoundCue {
    /// What to do.
    pub fn kind(&self) -> CueKind {
        self.kind
    }

    /// A number for this playing of the sound, from its start to its stop.
    pub fn voice(&self) -> u64 {
        self.voice
    }

    /// The file or the event.
    pub fn sound(&self) -> &SoundName {
        &self.sound
    }

    /// When it is due, on the stage's audio clock. That is within the step that gave it, which
    /// ended at [`CueDriver::clock`].
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// The position in the sound at that time.
    pub fn offset(&self) -> Time {
        self.offset
    }

    /// Seconds of the sound for each of the audio clock. It is negative in reverse.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The factor on the amplitude from the clip, its eases, its track, the buses and their ducking.
    /// Distance is not in it.
    pub fn gain(&self) -> f32 {
        self.level.gain
    }

    /// The track's pan, from -1 (left) to 1 (right).
    pub fn pan(&self) -> f32 {
        self.level.pan
    }

    /// Whether the sound repeats until it is stopped.
    pub fn is_looping(&self) -> bool {
        self.is_looping
    }

    /// For a stop: whether it comes before the clip's end, as after a pause, a seek or a cancelled ability.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The name of its track's bus.
    pub fn bus(&self) -> Option<&str> {
        self.bus.as_deref()
    }

    /// The actor that it sounds from.
    pub fn actor(&self) -> Option<ActorId> {
        self.actor
    }

    /// The director or the graph that plays it.
    pub fn player(&self) -> PlayerId {
        self.player
    }
}
