//! Core Audio, WASAPI and ALSA, through kira's own backend.

use std::time::Duration;

use kira::backend::cpal::cpal::ErrorKind;
use kira::backend::cpal::{CpalBackend, CpalBackendSettings};

use super::{Device, Output};

pub fn open(_buffer: Duration) -> Result<Device, String> {
    Device::start::<CpalBackend>(CpalBackendSettings::default())
}

impl Output for CpalBackend {
    /// The backend does not tell, so this is the usual figure for these systems.
    fn buffer(&self) -> Duration {
        Duration::from_millis(20)
    }

    /// The backend tries once to start another stream, and does not say whether it could.
    fn take_loss(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.pop_error())
            .find(|error| {
                matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated)
            })
            .map(|error| error.to_string())
    }
}
