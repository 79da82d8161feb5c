//! Sound as samples: rendered by each step, or pulled by the host's audio thread.

use std::collections::VecDeque;
use std::convert::Infallible;

use timeline_tracks::Time;
use timeline_tracks::kira::backend::{Backend, Renderer};
use timeline_tracks::kira::track::{TrackBuilder, TrackHandle};
use timeline_tracks::kira::{AudioManager, AudioManagerSettings};
use timeline_tracks::tracks::audio::{AudioDriver, AudioError, AudioSink, DeviceClock, Recording};

use crate::host::check_span;
use crate::skeleton::{bad_transform, unflatten};
use crate::{Error, ErrorKind, FlatTransform, Host, Result};

/// Where a stage's sound goes.
pub(crate) enum Sound {
    Off,
    Rendered(Box<Rendered>),
    Live(Box<Live>),
}

pub(crate) struct Rendered {
    recording: Recording,
    /// Samples that have left the recording, and that the host has yet to take.
    queue: VecDeque<f32>,
    /// Empty between calls, and kept for its memory.
    fresh: Vec<f32>,
    /// How much has been stepped since the recording was last emptied.
    recorded: Time,
}

pub(crate) struct Live {
    clock: DeviceClock,
    /// kira removes a track whose handle is dropped.
    _track: TrackHandle,
    _manager: AudioManager<Pulled>,
}

/// The most rendered frames that may wait to be taken: 11 minutes at 48 kHz.
const MOST_WAITING: i64 = 1 << 25;

impl Sound {
    /// Refuses a step that would leave too many samples waiting.
    #[inline]
    pub fn make_room(&mut self, step: Time) -> Result {
        let Self::Rendered(sound) = self else { return Ok(()) };
        let frames = sound.recording.frame_at(sound.recorded + step) + sound.queue.len() as i64 / 2;
        if frames > MOST_WAITING {
            let message = format!(
                "{frames} frames of sound would wait to be taken, past the limit of {MOST_WAITING}: \
                 take the samples after each step, and take shorter steps"
            );
            return Err(Error::new(ErrorKind::Refused, message));
        }
        sound.recorded += step;
        Ok(())
    }
}

impl Host {
    /// Has each step render its own stereo samples, which are those of `timeline render`, for the host to take.
    pub fn render_sound(&mut self, rate: u32) -> Result {
        let (sink, recording) = AudioSink::offline(rate)?;
        let (queue, fresh, recorded) = (VecDeque::new(), Vec::new(), Time::ZERO);
        let sound = Rendered { recording, queue, fresh, recorded };
        self.audio()?.attach(sink);
        self.sound = Sound::Rendered(Box::new(sound));
        Ok(())
    }

    /// Moves rendered samples into `out`, left and right in turn, and returns how many frames it wrote.
    /// Those that do not fit wait for the next call.
    pub fn take_samples(&mut self, out: &mut [f32]) -> Result<usize> {
        let queue = self.samples()?;
        let frames = out.len().min(queue.len()) / 2;
        out.iter_mut().zip(queue.drain(..2 * frames)).for_each(|(out, sample)| *out = sample);
        Ok(frames)
    }

    /// How many rendered frames wait to be taken.
    pub fn frames_waiting(&mut self) -> Result<usize> {
        Ok(self.samples()?.len() / 2)
    }

    /// Gives the sound to a [`Speaker`], which plays it `latency` behind the steps. The latency must
    /// be longer than a step and one of the device's buffers together.
    pub fn play_sound(&mut self, rate: u32, latency: Time) -> Result<Speaker> {
        if !(8_000..=384_000).contains(&rate) {
            return Err(AudioError::Rate(rate).into());
        }
        let settings = AudioManagerSettings { backend_settings: rate, ..Default::default() };
        let Ok(mut manager) = AudioManager::<Pulled>::new(settings);
        let track = manager.add_sub_track(TrackBuilder::new());
        let mut track = track.map_err(|_| AudioError::TooManyTracks)?;
        let (sink, clock) = AudioSink::live(&mut track, latency)?;
        let renderer = manager.backend_mut().0.take().ok_or(AudioError::TooManyTracks)?;
        self.audio()?.attach(sink);
        self.sound = Sound::Live(Box::new(Live { clock, _track: track, _manager: manager }));
        Ok(Speaker(renderer))
    }

    /// Turns the wall time since the last step into the next step, stretched by up to 5% to keep
    /// pace with the speaker. With no speaker it comes back unchanged.
    pub fn steer(&mut self, elapsed: Time) -> Result<Time> {
        let elapsed = check_span("a step", elapsed)?;
        Ok(match &mut self.sound {
            Sound::Live(live) => live.clock.steer(elapsed),
            _ => elapsed,
        })
    }

    /// Ends all sound, and spends nothing more on it.
    pub fn silence(&mut self) -> Result {
        self.audio()?.detach();
        self.sound = Sound::Off;
        Ok(())
    }

    /// Sets where sounds on actors are heard from. With `None` it is the camera.
    pub fn set_listener(&mut self, listener: Option<&FlatTransform>) -> Result {
        let listener =
            listener.map(|it| unflatten(it).ok_or_else(|| bad_transform("the listener")));
        self.audio()?.set_listener(listener.transpose()?);
        Ok(())
    }

    /// Takes the next fault met while playing, such as a corrupt part of a long file, which was silent.
    pub fn take_sound_fault(&mut self) -> Option<String> {
        let fault = match &mut self.sound {
            Sound::Off => None,
            Sound::Rendered(sound) => sound.recording.take_error(),
            Sound::Live(live) => live.clock.take_error(),
        };
        fault.map(|fault| fault.to_string())
    }

    fn samples(&mut self) -> Result<&mut VecDeque<f32>> {
        let Sound::Rendered(sound) = &mut self.sound else {
            return Err(Error::new(
                ErrorKind::Refused,
                "the stage has not been set to render sound",
            ));
        };
        sound.recording.take_into(&mut sound.fresh);
        sound.queue.extend(sound.fresh.drain(..));
        sound.recorded = Time::ZERO;
        Ok(&mut sound.queue)
    }

    fn audio(&mut self) -> Result<&mut AudioDriver> {
        let driver = self.stage.driver_mut();
        driver.ok_or_else(|| Error::new(ErrorKind::Refused, "the stage has no driver for sound"))
    }
}

/// The end of a stage's live sound that the host's audio thread holds. It can outlive the stage, and is then silent.
pub struct Speaker(Renderer);

impl Speaker {
    /// Fills `out` with frames of this many channels. One channel gets both sides, and any past the
    /// second get silence. It never allocates, frees or locks.
    pub fn pull(&mut self, out: &mut [f32], channels: u16) -> Result {
        if channels == 0 || !out.len().is_multiple_of(channels.into()) {
            let message =
                format!("{} samples are no whole frames of {channels} channels", out.len());
            return Err(Error::new(ErrorKind::Value, message));
        }
        self.0.on_start_processing();
        self.0.process(out, channels);
        Ok(())
    }
}

impl std::fmt::Debug for Speaker {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Speaker").finish_non_exhaustive()
    }
}

/// A kira backend with no device, which only hands its renderer over.
struct Pulled(Option<Renderer>);

impl Backend for Pulled {
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _buffer_frames: usize) -> std::result::Result<(Self, u32), Infallible> {
        Ok((Self(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> std::result::Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
