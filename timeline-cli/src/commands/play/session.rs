//! A run in real time: on the sound device's clock, or on the wall clock where there is none.

use std::thread::sleep;
use std::time::{Duration, Instant};

use timeline_core::Time;
use timeline_tracks::stage::{Run, RunError};
use timeline_tracks::tracks::audio::{
    AudioDriver, AudioSink, Device, DeviceClock, DeviceSearch, Recording,
};

/// How long to sleep between ticks.
pub(super) const TICK: Duration = Duration::from_millis(8);

pub(super) struct Session {
    pub run: Run,
    sound: Option<Sound>,
    /// Looks for a device while there is none, unless none is wanted.
    search: Option<DeviceSearch>,
    asked_latency: Option<Time>,
    is_measured: bool,
    /// Without a device: a mix that nobody hears, for its peaks.
    meter: Option<Recording>,
    /// When the last tick was. The first takes no time.
    ticked: Option<Instant>,
    /// What the user has yet to be told.
    pub warnings: Vec<String>,
}

struct Sound {
    device: Device,
    clock: DeviceClock,
}

impl Session {
    /// Opens the sound device, unless there is no `latency` to play with.
    pub fn new(run: Run, latency: Option<Time>) -> Self {
        let mut session = Self {
            run,
            sound: None,
            search: None,
            asked_latency: latency,
            is_measured: false,
            meter: None,
            ticked: None,
            warnings: Vec::new(),
        };
        if let Some(latency) = latency {
            let device = Device::open(buffer(latency)).map_err(|error| error.to_string());
            if let Err(cause) = device.and_then(|device| session.attach(device, latency)) {
                session.go_silent(format!("no audio device, so there is no sound: {cause}"));
            }
        }
        session
    }

    /// Sends the run's sound to a device. It ends when the run is dropped.
    fn attach(&mut self, mut device: Device, latency: Time) -> Result<(), String> {
        let (sink, clock) =
            AudioSink::live(device.track(), latency).map_err(|error| error.to_string())?;
        if let Some(driver) = self.run.stage_mut().driver_mut::<AudioDriver>() {
            driver.attach(sink);
        }
        (self.sound, self.search, self.meter) = (Some(Sound { device, clock }), None, None);
        Ok(())
    }

    /// Goes by the wall clock, until a device turns up.
    fn go_silent(&mut self, warning: String) {
        self.warnings.push(warning);
        self.run.stage_mut().driver_mut().into_iter().for_each(AudioDriver::detach);
        self.sound = None;
        self.search = self.asked_latency.map(|latency| Device::search(buffer(latency)));
        if self.is_measured {
            self.measure();
        }
    }

    /// Makes [`take_peaks`](Self::take_peaks) work without a device too.
    pub fn measure(&mut self) {
        self.is_measured = true;
        if self.sound.is_none()
            && let Some(driver) = self.run.stage_mut().driver_mut::<AudioDriver>()
            && let Ok((sink, recording)) = AudioSink::offline(48_000)
        {
            driver.attach(sink);
            self.meter = Some(recording);
        }
    }

    /// The largest amplitudes, left and right, since they were last taken.
    pub fn take_peaks(&mut self) -> [f32; 2] {
        if let Some(sound) = &mut self.sound {
            return sound.clock.take_peaks();
        }
        let samples = self.meter.as_mut().map(Recording::take).unwrap_or_default();
        [0, 1].map(|side| {
            samples.iter().skip(side).step_by(2).fold(0.0, |peak, sample| sample.abs().max(peak))
        })
    }

    /// Advances by the time since the last tick, but not beyond `until` on the run's clock.
    pub fn tick(&mut self, until: Time) -> Result<(), RunError> {
        let now = Instant::now();
        let elapsed = Time::from(now - self.ticked.replace(now).unwrap_or(now));
        let step = self.sound.as_mut().map_or(elapsed, |sound| sound.clock.steer(elapsed));
        let advanced = self.run.advance(step.min(until - self.run.clock()));
        if let Some(Sound { device, clock }) = &mut self.sound {
            self.warnings
                .extend(std::iter::from_fn(|| clock.take_error()).map(|error| error.to_string()));
            if let Some(cause) = device.take_loss() {
                self.go_silent(format!("the audio device was lost: {cause}"));
            }
        } else if let Some((device, latency)) =
            self.search.as_mut().and_then(DeviceSearch::take).zip(self.asked_latency)
        {
            let attached = self.attach(device, latency);
            self.warnings.extend(attached.err());
        }
        advanced
    }

    /// Stops the playhead, and waits until all that it has played has been heard.
    pub fn finish(mut self) -> Result<(), RunError> {
        let Some(Sound { device, clock }) = &self.sound else { return Ok(()) };
        let latency = clock.latency() + device.buffer().into();
        self.run.director_mut().pause();
        let end = self.run.clock() + latency + Time::from_millis(50);
        while self.run.clock() < end {
            self.tick(end)?;
            sleep(TICK);
        }
        Ok(())
    }
}

fn buffer(latency: Time) -> Duration {
    Duration::from_secs_f64(latency.as_secs_f64())
}
