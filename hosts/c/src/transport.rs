//! Commands to a play. Each shows from the next step or refresh.

use std::ffi::c_char;

use timeline_host::{Time, Transport};
use timeline_tracks::timeline_core::Wrap;

use crate::plays::TlPlay;
use crate::pointers::optional_text;
use crate::stage::TlStage;
use crate::status::TlStatus;
use crate::values::{TlTime, not_a};

/// What a play does at its end.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlWrap {
    /// It lets go of its actors.
    None = 0,
    /// It keeps showing its last frame.
    Hold = 1,
    /// It starts again.
    Loop = 2,
}

fn command(stage: TlStage, play: TlPlay, command: Transport) -> TlStatus {
    stage.call(|host| Ok(host.command(play.handle(), command)?))
}

/// Holds the playhead, and the timeout of a wait.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_pause(stage: TlStage, play: TlPlay) -> TlStatus {
    command(stage, play, Transport::Pause)
}

/// Ends a pause.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_resume(stage: TlStage, play: TlPlay) -> TlStatus {
    command(stage, play, Transport::Resume)
}

/// Plays again from the start, in any state.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_restart(stage: TlStage, play: TlPlay) -> TlStatus {
    command(stage, play, Transport::Restart)
}

/// Moves the playhead. Of the signals passed, only retroactive ones fire.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_seek(stage: TlStage, play: TlPlay, to: TlTime) -> TlStatus {
    command(stage, play, Transport::Seek(Time::from_flicks(to)))
}

/// Runs to the end as watching would, at once and in silence. Signals fire, and waits take their defaults.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_skip(stage: TlStage, play: TlPlay) -> TlStatus {
    command(stage, play, Transport::Skip(None))
}

/// As `tl_play_skip`, until the playhead reaches `to`.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_skip_to(stage: TlStage, play: TlPlay, to: TlTime) -> TlStatus {
    command(stage, play, Transport::Skip(Some(Time::from_flicks(to))))
}

/// Stops the playhead, fades out over the sequence's own `fade_out`, and lets go of the actors.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_stop(stage: TlStage, play: TlPlay) -> TlStatus {
    command(stage, play, Transport::Stop(None))
}

/// As `tl_play_stop`, with a fade of this length.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_stop_over(stage: TlStage, play: TlPlay, fade: TlTime) -> TlStatus {
    command(stage, play, Transport::Stop(Some(Time::from_flicks(fade))))
}

/// Sets how fast the playhead follows the clock, to the nearest billionth. A negative speed plays in reverse.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_set_speed(stage: TlStage, play: TlPlay, speed: f64) -> TlStatus {
    command(stage, play, Transport::Speed(speed))
}

/// Leads your weight, by which the play lies over what is beneath it, to `weight` in a straight line.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_set_weight(
    stage: TlStage,
    play: TlPlay,
    weight: f32,
    over: TlTime,
) -> TlStatus {
    command(stage, play, Transport::Weight(weight, Time::from_flicks(over)))
}

/// Moves a play over or under the others.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_set_priority(stage: TlStage, play: TlPlay, priority: i32) -> TlStatus {
    command(stage, play, Transport::Priority(priority))
}

/// Leaves a wait by a choice, or with null by its default. What follows fires on the next step.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_play_continue(
    stage: TlStage,
    play: TlPlay,
    choice: *const c_char,
) -> TlStatus {
    stage.call(|host| {
        let choice = unsafe { optional_text("choice", choice) }?;
        Ok(host.command(play.handle(), Transport::Continue(choice))?)
    })
}

/// Overrides what the sequence does at its end, with a `TlWrap`.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_set_wrap(stage: TlStage, play: TlPlay, wrap: u32) -> TlStatus {
    stage.call(|host| {
        let known =
            [(TlWrap::None, Wrap::None), (TlWrap::Hold, Wrap::Hold), (TlWrap::Loop, Wrap::Loop)];
        let found = known.into_iter().find(|(ours, _)| *ours as u32 == wrap);
        let (_, wrap) = found.ok_or_else(|| not_a("TlWrap", wrap))?;
        Ok(host.command(play.handle(), Transport::Wrap(wrap))?)
    })
}
