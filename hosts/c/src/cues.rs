//! Sound as instructions, for a host that has a sound engine of its own.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_tracks::tracks::audio::CueKind;

use crate::actors::TlActor;
use crate::plays::TlPlay;
use crate::pointers::ListOut;
use crate::stage::TlStage;
use crate::status::TlStatus;
use crate::values::{TlBool, TlTime};

/// What to do with a voice.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlCueKind {
    /// Play it, from the cue's offset.
    Start = 0,
    /// Give it the cue's speed, gain and pan.
    Change = 1,
    /// End it. Its number is not used again.
    Stop = 2,
}

/// One instruction, with all that holds for its voice at that time. A pause or a seek is a stop, and a later start.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlCue {
    /// A number for this playing of the sound, from its start to its stop.
    pub voice: u64,
    /// The play that it is in, which may have been removed since.
    pub play: TlPlay,
    /// The actor that it sounds from, or null.
    pub actor: TlActor,
    /// How long before the end of the last step it was due.
    pub age: TlTime,
    /// The position in the sound when it was due.
    pub offset: TlTime,
    /// Seconds of the sound for each second. It is negative in reverse.
    pub speed: f64,
    /// The path in the loader of its file, or null.
    pub file: *const c_char,
    /// The name of its event in your sound engine, or null.
    pub event_name: *const c_char,
    /// The name of its track's bus, or null.
    pub bus: *const c_char,
    /// What to do.
    pub kind: TlCueKind,
    /// The factor on its amplitude from the clip, its eases, its track, the buses and their ducking. Distance is not in it.
    pub gain: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// Whether it repeats until it is stopped.
    pub is_looping: TlBool,
    /// For a stop: whether it comes before the clip's end.
    pub is_cut: TlBool,
}

/// Has each step from now on give cues, for a sound engine of yours such as FMOD or Wwise. Samples are not affected.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_cue_sound(stage: TlStage) -> TlStatus {
    stage.call(|host| {
        host.cue_sound();
        Ok(())
    })
}

/// Takes the cues since they were last taken, in time order. They pile up until then, so call it after each step.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_take_cues(
    stage: TlStage,
    cues: Option<&mut MaybeUninit<*const TlCue>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let out = ListOut::new("cues", cues, count)?;
        out.write(loans.cues.fill(host.take_cues()?, |cue, arena| TlCue {
            voice: cue.voice,
            play: TlPlay::of(cue.play),
            actor: TlActor::of(cue.actor),
            age: cue.age.flicks(),
            offset: cue.offset.flicks(),
            speed: cue.speed,
            file: arena.optional_text(cue.file.as_deref()),
            event_name: arena.optional_text(cue.event.as_deref()),
            bus: arena.optional_text(cue.bus.as_deref()),
            kind: match cue.kind {
                CueKind::Start => TlCueKind::Start,
                CueKind::Stop => TlCueKind::Stop,
                _ => TlCueKind::Change,
            },
            gain: cue.gain,
            pan: cue.pan,
            is_looping: cue.is_looping.into(),
            is_cut: cue.is_cut.into(),
        }));
        Ok(())
    })
}
