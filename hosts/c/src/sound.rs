//! Sound as samples.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use timeline_host::{Speaker, Time};

use crate::pointers::{array_mut, needed};
use crate::registry::{Registry, lock};
use crate::stage::TlStage;
use crate::status::{Failure, TlStatus, guard};
use crate::values::{TL_SECOND, TlTime, TlTransform};

/// The end of a stage's live sound that your audio thread pulls from.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSpeaker {
    /// Opaque.
    pub id: u64,
}

static SPEAKERS: Registry<Mutex<Speaker>> = Registry::new("speaker");

/// 50 ms: enough for frames of up to 33 ms, on a device that asks for 10 ms at a time.
pub const TL_DEFAULT_LATENCY: TlTime = TL_SECOND / 20;

/// Sends a stage's sound to a new speaker, in place of wherever it went. The speaker plays at `rate` frames a second,
/// `latency` behind the steps, which must be longer than a step and one of the device's buffers together.
///
/// Ownership: free the speaker with `tl_speaker_free`, before or after the stage. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_play_sound(
    stage: TlStage,
    rate: u32,
    latency: TlTime,
    speaker: Option<&mut MaybeUninit<TlSpeaker>>,
) -> TlStatus {
    stage.call(|host| {
        let out = needed("speaker", speaker)?;
        let speaker = host.play_sound(rate, Time::from_flicks(latency))?;
        out.write(TlSpeaker { id: SPEAKERS.add(Mutex::new(speaker)) });
        Ok(())
    })
}

/// Fills `samples` with `frames` frames of `channels` interleaved samples. One channel gets both sides, and any past
/// the second get silence.
///
/// Ownership: writes to your array. Threads: any, and it is meant for the audio thread. It never waits for the stage and
/// allocates nothing; it waits only while another thread makes or frees a speaker, or pulls from this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_speaker_pull(
    speaker: TlSpeaker,
    samples: *mut f32,
    frames: usize,
    channels: u32,
) -> TlStatus {
    guard(|| {
        let channels = u16::try_from(channels).map_err(|_| {
            Failure::new(TlStatus::Value, format_args!("no device has {channels} channels"))
        })?;
        let out = unsafe { array_mut("samples", samples, frames.saturating_mul(channels.into())) }?;
        let speaker = SPEAKERS.get(speaker.id)?;
        Ok(lock(&speaker)?.pull(out, channels)?)
    })
}

/// Frees a speaker. The null handle is passed over.
///
/// Ownership: its stage lives on. Threads: any; a pull that is under way finishes.
#[unsafe(no_mangle)]
pub extern "C" fn tl_speaker_free(speaker: TlSpeaker) -> TlStatus {
    guard(|| SPEAKERS.free(speaker.id))
}

/// Turns the wall time since the last step into the next step, stretched by up to 5% to keep pace with the
/// speaker's device. With no speaker it comes back unchanged.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_steer(
    stage: TlStage,
    elapsed: TlTime,
    delta: Option<&mut MaybeUninit<TlTime>>,
) -> TlStatus {
    stage.call(|host| {
        needed("delta", delta)?.write(host.steer(Time::from_flicks(elapsed))?.flicks());
        Ok(())
    })
}

/// Has each step render its own stereo samples at `rate` frames a second, in place of wherever the sound went. They are
/// those of `timeline render`. A step that would leave more than 33,554,432 frames waiting is refused.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_render_sound(stage: TlStage, rate: u32) -> TlStatus {
    stage.call(|host| Ok(host.render_sound(rate)?))
}

/// Takes up to `capacity` rendered frames, each a left and a right sample, and sets `frames` to how many it took.
///
/// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_take_samples(
    stage: TlStage,
    samples: *mut f32,
    capacity: usize,
    frames: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.call(|host| {
        let out = unsafe { array_mut("samples", samples, capacity.saturating_mul(2)) }?;
        needed("frames", frames)?.write(host.take_samples(out)?);
        Ok(())
    })
}

/// Ends a stage's samples, live or rendered, and spends nothing more on them.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_silence(stage: TlStage) -> TlStatus {
    stage.call(|host| Ok(host.silence()?))
}

/// Sets where sounds on actors are heard from. With null, as at first, it is the sequence's camera.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_set_listener(
    stage: TlStage,
    listener: Option<&TlTransform>,
) -> TlStatus {
    stage.call(|host| Ok(host.set_listener(listener.map(bytemuck::cast_ref))?))
}

/// Takes the next fault met while playing, such as a corrupt part of a long file, or gives null. What it concerns was silent.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_take_sound_fault(
    stage: TlStage,
    message: Option<&mut MaybeUninit<*const c_char>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        needed("message", message)?
            .write(loans.sound_fault.cleared().optional_text(host.take_sound_fault().as_deref()));
        Ok(())
    })
}
