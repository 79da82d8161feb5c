//! Connects the stage to a speaker while it plays, so that an idle editor costs nothing.

use timeline_core::Time;
use timeline_tracks::{
    Stage,
    kira::track::TrackHandle,
    tracks::audio::{AudioDriver, AudioSink, DeviceClock},
};

/// Longer than the command line's, since a window's frames are less regular.
const LATENCY: Time = Time::from_millis(80);
/// How often the latency may be doubled for a window that draws slowly.
const MAX_DOUBLINGS: u32 = 2;
/// How long echoes go on after a pause.
const TAIL: Time = Time::from_millis(1500);

/// Where a preview is heard: the sound device, or a track of a tool's own kira mixer.
pub trait Speaker {
    /// The track to play into.
    fn track(&mut self) -> &mut TrackHandle;

    /// Why it has stopped, once, if it has.
    fn take_loss(&mut self) -> Option<String> {
        None
    }
}

#[cfg(feature = "window")]
impl Speaker for timeline_tracks::tracks::audio::Device {
    fn track(&mut self) -> &mut TrackHandle {
        self.track()
    }

    fn take_loss(&mut self) -> Option<String> {
        self.take_loss()
    }
}

/// Gives a speaker if it has found one. It must not wait.
pub type SpeakerSearch = Box<dyn FnMut() -> Option<Box<dyn Speaker>>>;

#[derive(Default)]
pub(super) struct Sound {
    pub search: Option<SpeakerSearch>,
    speaker: Option<Box<dyn Speaker>>,
    clock: Option<DeviceClock>,
    /// How long play has been paused.
    paused: Time,
    doublings: u32,
    /// How many frames in a row have been too long for the latency.
    late_frames: u32,
    levels: [f32; 2],
    warnings: Vec<String>,
}

impl Sound {
    pub fn set_speaker(&mut self, speaker: Result<Box<dyn Speaker>, String>) {
        let warn =
            |cause| self.warnings.push(format!("No audio device, so there is no sound: {cause}"));
        self.speaker = speaker.map_err(warn).ok();
    }

    /// Lets go of a speaker that has stopped, and takes one that has been found.
    pub fn poll_speaker(&mut self, stage: &mut Stage, is_playing: bool) {
        if let Some(cause) = self.speaker.as_mut().and_then(|speaker| speaker.take_loss()) {
            self.warnings.push(format!("The audio device was lost: {cause}"));
            self.detach(stage);
            self.speaker = None;
        }
        if self.speaker.is_none() {
            self.speaker = self.search.as_mut().and_then(|search| search());
            if self.speaker.is_some() {
                self.warnings.push("An audio device was found".into());
                if is_playing {
                    self.attach(stage);
                }
            }
        }
    }

    pub fn is_attached(&self) -> bool {
        self.clock.is_some()
    }

    pub fn attach(&mut self, stage: &mut Stage) {
        self.paused = Time::ZERO;
        let (Some(speaker), None) = (&mut self.speaker, &self.clock) else { return };
        let Some(driver) = stage.driver_mut::<AudioDriver>() else { return };
        match AudioSink::live(speaker.track(), LATENCY * (1 << self.doublings)) {
            Ok((sink, clock)) => {
                driver.attach(sink);
                self.clock = Some(clock);
            }
            Err(error) => self.warnings.push(format!("There is no sound: {error}")),
        }
    }

    pub fn detach(&mut self, stage: &mut Stage) {
        if let Some(driver) = stage.driver_mut::<AudioDriver>() {
            driver.detach();
        }
        (self.clock, self.levels) = (None, [0.0; 2]);
    }

    /// Where frames are too slow for the latency, late sound is better than broken sound.
    pub fn adapt_latency(&mut self, elapsed: Time, stage: &mut Stage) {
        let is_late = self.is_attached() && elapsed * 4 > LATENCY * (3 << self.doublings);
        self.late_frames = if is_late { self.late_frames + 1 } else { 0 };
        if self.late_frames >= 3 && self.doublings < MAX_DOUBLINGS {
            (self.late_frames, self.doublings) = (0, self.doublings + 1);
            self.detach(stage);
            self.attach(stage);
        }
    }

    /// The step that keeps the playhead with the speaker.
    pub fn steer(&mut self, elapsed: Time) -> Time {
        let Some(clock) = &mut self.clock else { return elapsed };
        self.warnings.extend(std::iter::from_fn(|| clock.take_error()).map(|it| it.to_string()));
        let fall = (-6.0 * elapsed.as_secs_f32()).exp();
        for (level, peak) in self.levels.iter_mut().zip(clock.take_peaks()) {
            *level = peak.max(*level * fall);
        }
        clock.steer(elapsed)
    }

    pub fn ring_out(&mut self, elapsed: Time, stage: &mut Stage) {
        self.paused += elapsed;
        if self.paused >= TAIL {
            self.detach(stage);
        }
    }

    pub fn levels(&self) -> Option<[f32; 2]> {
        self.speaker.as_ref().map(|_| self.levels)
    }

    pub fn take_warning(&mut self) -> Option<String> {
        self.warnings.pop()
    }
}
