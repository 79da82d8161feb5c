//! The sound device: PulseAudio or PipeWire on Linux, and cpal elsewhere.

#[cfg(feature = "cpal")]
mod cpal;
#[cfg(target_os = "linux")]
mod pulse;

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use kira::backend::Backend;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities};

/// A kira backend that can say how it is doing.
trait Output: Backend {
    /// How long a sample takes from kira to the speaker.
    fn buffer(&self) -> Duration;

    /// Why the device has stopped, the first time that it is asked after it has.
    fn take_loss(&mut self) -> Option<String>;
}

/// An open sound device, with one kira track that plays on it.
///
/// It needs the `device` feature, and anywhere but on Linux the `cpal` feature too.
pub struct Device {
    /// It owns kira's manager, whatever the backend, and so keeps the device open.
    take_loss: Box<dyn FnMut() -> Option<String> + Send>,
    track: TrackHandle,
    buffer: Duration,
}

/// No device could be opened. It displays why.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoDevice(String);

/// A thread that tries to open a device twice a second, until it has one or this is dropped.
#[derive(Debug)]
pub struct DeviceSearch {
    found: Receiver<Device>,
    /// Nothing is sent. The thread ends when it is dropped.
    _is_wanted: Sender<()>,
}

impl DeviceSearch {
    /// The device, once, when one has been opened. It does not wait.
    pub fn take(&mut self) -> Option<Device> {
        self.found.try_recv().ok()
    }
}

type Opener = fn(Duration) -> Result<Device, String>;

/// The ways to reach a device that this build has, best first.
const OPENERS: &[Opener] = &[
    #[cfg(target_os = "linux")]
    pulse::open,
    #[cfg(feature = "cpal")]
    cpal::open,
];

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Device").field("buffer", &self.buffer).finish_non_exhaustive()
    }
}

impl Device {
    /// Opens the default device, asking for a buffer of about `buffer` where there is a choice.
    ///
    /// # Errors
    ///
    /// There is no device.
    pub fn open(buffer: Duration) -> Result<Self, NoDevice> {
        let mut causes = Vec::new();
        for open in OPENERS {
            match open(buffer) {
                Ok(device) => return Ok(device),
                Err(cause) => causes.push(cause),
            }
        }
        Err(NoDevice(if causes.is_empty() {
            "this build has no sound output for this platform".into()
        } else {
            causes.join("; ")
        }))
    }

    /// Goes on trying to [open](Self::open) a device, for when there is none or one was lost.
    pub fn search(buffer: Duration) -> DeviceSearch {
        let ((finds, found), (is_wanted, wanted)) = (channel(), channel());
        // Opening can take seconds, which a frame cannot wait for.
        std::thread::spawn(move || {
            while wanted.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout)
            {
                if let Ok(device) = Self::open(buffer) {
                    return drop(finds.send(device));
                }
            }
        });
        DeviceSearch { found, _is_wanted: is_wanted }
    }

    fn start<B: Output + Send + 'static>(settings: B::Settings) -> Result<Self, String>
    where
        B::Error: std::fmt::Display,
    {
        let mut manager = AudioManager::<B>::new(AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: kira::track::MainTrackBuilder::new(),
            internal_buffer_size: 256,
            backend_settings: settings,
        })
        .map_err(|error| error.to_string())?;
        let track =
            manager.add_sub_track(TrackBuilder::new()).map_err(|error| error.to_string())?;
        let buffer = manager.backend_mut().buffer();
        Ok(Self { take_loss: Box::new(move || manager.backend_mut().take_loss()), track, buffer })
    }

    /// The track to play into.
    pub fn track(&mut self) -> &mut TrackHandle {
        &mut self.track
    }

    /// How long a sample takes from the track to the speaker.
    pub fn buffer(&self) -> Duration {
        self.buffer
    }

    /// Why the device has stopped, once, if it has. Drop it then, and [search](Self::search) for another.
    pub fn take_loss(&mut self) -> Option<String> {
        (self.take_loss)()
    }
}
