//! Stages, and stepping them.

#[cfg(test)]
mod test;

use std::mem::MaybeUninit;
use std::sync::Mutex;

use timeline_host::{Host, Time};

use crate::actors::TlActor;
use crate::cues::TlCue;
use crate::lent::{Arena, List};
use crate::outputs::{TlCustomClip, TlEvent, TlSubtitle};
use crate::plays::{TlPart, TlPlay};
use crate::pointers::needed;
use crate::registry::{Registry, lock};
use crate::status::{Result, TlStatus, guard};
use crate::values::{TlNamedValue, TlTime};

/// Actors and the sequences that play on them, stepped together. It reads no clock and no file, and calls nothing of yours.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlStage {
    /// Opaque.
    pub id: u64,
}

static STAGES: Registry<Mutex<(Host, Loans)>> = Registry::new("stage");

/// What each function that takes a stage has last lent.
#[derive(Default)]
pub(crate) struct Loans {
    pub actors: List<TlActor>,
    pub actor_info: Arena,
    pub actor_properties: List<TlNamedValue>,
    pub plays: List<TlPlay>,
    pub cast: List<TlPart>,
    pub wait: Arena,
    pub parameter: Arena,
    pub play_properties: List<TlNamedValue>,
    pub warnings: List<*const std::ffi::c_char>,
    pub frame: Arena,
    pub subtitles: List<TlSubtitle>,
    pub custom_clips: List<TlCustomClip>,
    pub events: List<TlEvent>,
    pub sound_fault: Arena,
    pub cues: List<TlCue>,
    pub save: Arena,
    pub play_save: Arena,
    pub restored: Arena,
}

impl TlStage {
    /// Runs the body of a function that lends, when the stage's turn comes.
    #[inline]
    pub(crate) fn lend(self, body: impl FnOnce(&mut Host, &mut Loans) -> Result) -> TlStatus {
        guard(|| {
            let stage = STAGES.get(self.id)?;
            let (host, loans) = &mut *lock(&stage)?;
            body(host, loans)
        })
    }

    /// The same, for one that lends nothing.
    #[inline]
    pub(crate) fn call(self, body: impl FnOnce(&mut Host) -> Result) -> TlStatus {
        self.lend(|host, _| body(host))
    }
}

/// Makes an empty stage, with no sound.
///
/// Ownership: free it with `tl_stage_free`. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_new(stage: Option<&mut MaybeUninit<TlStage>>) -> TlStatus {
    guard(|| {
        needed("stage", stage)?.write(TlStage { id: STAGES.add(Mutex::default()) });
        Ok(())
    })
}

/// Frees a stage. The null handle is passed over.
///
/// Ownership: its actors, its plays and all that it has lent go with it. Threads: any; a call that is under way finishes.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_free(stage: TlStage) -> TlStatus {
    guard(|| STAGES.free(stage.id))
}

/// Steps everything by `delta`. The result does not depend on how time is cut into steps.
///
/// A step ends early at a million events. `unspent`, which may be null, gets the time that was left then, or 0.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_advance(
    stage: TlStage,
    delta: TlTime,
    unspent: Option<&mut MaybeUninit<TlTime>>,
) -> TlStatus {
    stage.call(|host| {
        give(host.advance(Time::from_flicks(delta))?, unspent);
        Ok(())
    })
}

/// As `tl_stage_advance`, while the game's time is slowed or paused and `real` time is not.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_advance_scaled(
    stage: TlStage,
    real: TlTime,
    game: TlTime,
    unspent: Option<&mut MaybeUninit<TlTime>>,
) -> TlStatus {
    stage.call(|host| {
        give(host.advance_scaled(Time::from_flicks(real), Time::from_flicks(game))?, unspent);
        Ok(())
    })
}

#[inline]
fn give(time: Time, to: Option<&mut MaybeUninit<TlTime>>) {
    if let Some(to) = to {
        to.write(time.flicks());
    }
}

/// Shows what commands have changed, with no time passing and no marker firing.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_refresh(stage: TlStage) -> TlStatus {
    stage.call(|host| {
        host.refresh();
        Ok(())
    })
}

/// Gives all the game time that a stage has been stepped by.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_clock(
    stage: TlStage,
    clock: Option<&mut MaybeUninit<TlTime>>,
) -> TlStatus {
    stage.call(|host| {
        needed("clock", clock)?.write(host.stage().clock().flicks());
        Ok(())
    })
}

/// Shares the steps of a large stage among this many threads; 1 at first. The results are the same for any count.
///
/// Ownership: the library starts a pool of threads, which lasts as long as the process, so do not unload it afterwards.
/// Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_set_threads(stage: TlStage, threads: u32) -> TlStatus {
    stage.call(|host| {
        host.stage_mut().set_threads(threads as usize);
        Ok(())
    })
}
