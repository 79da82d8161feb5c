//! The sound device, for a game that has no kira of its own.

use std::time::Duration;

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink, Device, DeviceSearch};

use crate::Timeline;

/// Plays sound on the system's default device, unless the game has called
/// [`Timeline::play_sound_into`]. Without a device the game runs in silence until one turns up.
#[derive(Debug, Default)]
pub struct SoundDevicePlugin;

impl Plugin for SoundDevicePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Search(SyncCell::new(None)))
            .add_systems(PostStartup, open)
            .add_systems(Last, watch);
    }
}

#[derive(Resource)]
struct Search(SyncCell<Option<DeviceSearch>>);

fn buffer() -> Duration {
    Duration::from_secs_f64(AudioSink::DEFAULT_LATENCY.as_secs_f64())
}

fn open(mut timeline: ResMut<Timeline>, mut search: ResMut<Search>) {
    if timeline.0.get().clock.is_some() {
        return;
    }
    match Device::open(buffer()) {
        Ok(device) => connect(&mut timeline, device),
        Err(cause) => {
            warn!("no audio device, so sequences have no sound: {cause}");
            *search.0.get() = Some(Device::search(buffer()));
        }
    }
}

fn watch(mut timeline: ResMut<Timeline>, mut search: ResMut<Search>) {
    let (playback, search) = (timeline.0.get(), search.0.get());
    if let Some(cause) = playback.device.as_mut().and_then(Device::take_loss) {
        warn!("the audio device was lost: {cause}");
        playback.stage.driver_mut().into_iter().for_each(AudioDriver::detach);
        (playback.clock, playback.device) = (None, None);
        *search = Some(Device::search(buffer()));
    } else if playback.clock.is_some() {
        *search = None;
    } else if let Some(device) = search.as_mut().and_then(DeviceSearch::take) {
        connect(&mut timeline, device);
    }
}

fn connect(timeline: &mut Timeline, mut device: Device) {
    match timeline.play_sound_into(device.track()) {
        Ok(()) => timeline.0.get().device = Some(device),
        Err(cause) => warn!("sequences have no sound: {cause}"),
    }
}
