//! A stage that plays on a simulated sound device.

use std::convert::Infallible;

use timeline_core::Time;
use timeline_tracks::kind::PlayerId;
use timeline_tracks::kira::backend::{Backend, Renderer};
use timeline_tracks::kira::track::{TrackBuilder, TrackHandle};
use timeline_tracks::kira::{AudioManager, AudioManagerSettings};
use timeline_tracks::sequence::Sequence;
use timeline_tracks::stage::Stage;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink, DeviceClock};

struct Simulated(Option<Renderer>);

impl Backend for Simulated {
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// A host with one sequence, and a device that asks for 10 ms at a time as simulated time passes.
pub struct Live {
    /// The host's stage.
    pub stage: Stage,
    /// The sequence's director.
    pub player: PlayerId,
    /// The host's own kira track, which the stage plays into.
    pub track: TrackHandle,
    /// The device's clock.
    pub clock: DeviceClock,
    manager: AudioManager<Simulated>,
    period_frames: usize,
    /// Frames to a second of the host's time.
    true_rate: f64,
    /// How many frames have left the speaker.
    played: f64,
    samples: Vec<f32>,
}

impl Live {
    /// Starts the sequence at the default latency.
    pub fn new(sequence: &Sequence, rate: u32) -> Self {
        let settings = AudioManagerSettings { backend_settings: rate, ..Default::default() };
        let Ok(mut manager) = AudioManager::<Simulated>::new(settings);
        let mut track = manager.add_sub_track(TrackBuilder::new()).unwrap();
        let (sink, clock) = AudioSink::live(&mut track, AudioSink::DEFAULT_LATENCY).unwrap();
        let mut stage = Stage::new();
        stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
        let player = stage.play(sequence).unwrap();
        let (period_frames, true_rate) = (rate as usize / 100, f64::from(rate));
        // Room for the shorter tests, so that only the code under test could allocate in `wait`.
        let samples = Vec::with_capacity(1 << 22);
        Self {
            stage,
            player,
            track,
            clock,
            manager,
            period_frames,
            true_rate,
            played: 0.0,
            samples,
        }
    }

    /// Makes the device's clock gain this share on the host's.
    #[must_use]
    pub fn running_fast(self, share: f64) -> Self {
        Self { true_rate: self.true_rate * (1.0 + share), ..self }
    }

    /// Lets time pass for the device alone. This is all that its audio thread would do.
    pub fn wait(&mut self, time: Time) {
        self.played += time.as_secs_f64() * self.true_rate;
        let renderer = self.manager.backend_mut().0.as_mut().unwrap();
        while self.samples.len() / 2 <= self.played as usize {
            let start = self.samples.len();
            self.samples.resize(start + 2 * self.period_frames, 0.0);
            renderer.on_start_processing();
            renderer.process(&mut self.samples[start..], 2);
        }
    }

    /// Steps the stage, as a host does after `elapsed` on its own clock.
    pub fn step(&mut self, elapsed: Time) {
        self.stage.advance(self.clock.steer(elapsed));
        self.stage.drain_events();
    }

    /// One frame of the host's: it waits, then steps.
    pub fn frame(&mut self, length: Time) {
        self.wait(length);
        self.step(length);
    }

    /// The left sample that is leaving the speaker now.
    pub fn sounding(&self) -> f32 {
        self.samples[2 * self.played as usize]
    }

    /// All that the device has been given.
    pub fn heard(&self) -> &[[f32; 2]] {
        self.samples.as_chunks().0
    }
}
