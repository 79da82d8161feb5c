//! What a sound file holds.

use serde_json::json;
use timeline_tracks::{kind::AssetFile, tracks::audio::AudioSource};

use super::{Description, seconds};
use crate::failure::Failure;

pub(super) fn describe(name: &str, file: &AssetFile) -> Result<Description, Failure> {
    let sound = AudioSource::from_asset(file)?;
    let levels = sound.levels().map_err(Failure::input)?;
    let mut json = json!({
        "name": name,
        "codec": sound.codec(),
        "rate": sound.rate(),
        "channels": sound.channels(),
        "frames": sound.frames(),
        "duration": sound.duration().as_secs_f64(),
        "peak": levels.peak,
        "rms": levels.rms,
    });
    let layout = if sound.channels() == 1 { "mono" } else { "stereo" };
    let decibels = |level: f64| format!("{:.1} dB", 20.0 * level.log10());
    let mut lines = vec![
        format!("{name}: {}, {layout}, {} Hz", sound.codec(), sound.rate()),
        format!("{} s, {} frames", seconds(sound.duration()), sound.frames()),
        format!("peak {}, RMS {}", decibels(levels.peak), decibels(levels.rms)),
    ];
    if let Some(frames) = sound.loop_points() {
        json["loop"] = json!([frames.start, frames.end]);
        lines.push(format!("loops from frame {} to {}", frames.start, frames.end));
    }
    Ok(Description { json, lines })
}
