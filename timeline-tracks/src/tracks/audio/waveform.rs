//! How loud a clip is along its track, for drawing waveforms without mixing.

use std::ops::Range;

use timeline_core::{Clip, Time};

use super::sample_rate::sample_at;
use super::{AudioClip, AudioMixer, SourceError};

impl AudioMixer {
    /// The largest amplitude that one of this track's clips has over a short span of the timeline,
    /// at the volumes and the weight in the middle of that span. Pan and buses do not count.
    ///
    /// # Errors
    /// That part of a streamed file is corrupt or cannot be read.
    pub fn peak(&self, clip: &Clip, span: Range<Time>) -> Result<f32, SourceError> {
        let Some(sound) = clip.asset_as::<AudioClip>() else { return Ok(0.0) };
        let middle = span.start + Time::from_flicks((span.end - span.start).flicks() / 2);
        let volumes = [(&self.volume, middle), (&sound.sound.volume, clip.local_time_at(middle))];
        let volumes = volumes
            .map(|(volume, time)| volume.as_ref().map_or(1.0, |it| it.value_at(time) as f32));
        let gain = self.cross_fade.gain(clip.weight_at(middle)) * volumes[0] * volumes[1];
        let ends = [span.start, span.end - Time::FLICK]
            .map(|time| sample_at(clip.local_time_at(time), sound.source().rate()));
        let first = ends[0].min(ends[1]);
        let frames = first..ends[0].max(ends[1]).max(first + 1);
        let mut peak = 0.0_f32;
        sound.source().for_each_run(frames, clip.is_looping(), |chunk, run| {
            for plane in &chunk.planes {
                peak = plane[run.clone()].iter().fold(peak, |peak, sample| peak.max(sample.abs()));
            }
        })?;
        Ok(peak * gain.abs())
    }
}

#[cfg(test)]
mod test {
    use std::sync::Arc;

    use timeline_core::Curve;

    use super::*;
    use crate::tracks::audio::AudioSource;

    #[test]
    fn peak_follows_the_trim_the_loop_and_the_volume() {
        let source =
            AudioSource::from_samples("steps", 10, vec![vec![0.1, -0.8, 0.2, 0.4]]).unwrap();
        let tenths = |count| Time::from_millis(100) * count;
        let clip = Clip::new("steps", Arc::new(AudioClip::new(source)), Time::SECOND, Time::SECOND)
            .with_clip_in(tenths(2));
        let mixer = AudioMixer::new().with_volume(Curve::constant(0.5).unwrap());
        let peaks = |clip: &Clip| {
            [10, 12, 14].map(|at| mixer.peak(clip, tenths(at)..tenths(at + 2)).unwrap())
        };
        assert_eq!(peaks(&clip), [0.2, 0.0, 0.0]);
        assert_eq!(peaks(&clip.with_looping(true)), [0.2, 0.4, 0.2]);
    }
}
