//! How loud a sound is at one instant, and where it lies between left and right.

use std::collections::HashMap;

use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Curve, Playable, Time};

use super::Level;
use crate::tracks::audio::bus::{PlayingBus, buses_of, declared_at};
use crate::tracks::audio::duck::Ducking;
use crate::tracks::audio::sound::Sound;
use crate::tracks::audio::{AudioMixer, CrossFade};

/// The ducking of each playing bus, by its [id](PlayingBus::id), with whether it has been followed lately.
#[derive(Debug, Default)]
pub(super) struct Ducks(HashMap<(Playable, usize), (Ducking, bool)>);

impl Ducks {
    /// Follows the buses of the timeline whose root a sweep has reached, if it has reached one.
    pub(super) fn follow(&mut self, span: &ActiveSpan, step_start: Time) {
        for bus in declared_at(span.node()).into_iter().flat_map(|buses| buses.iter()) {
            if let Some(duck) = &bus.duck
                && let Some(own) = PlayingBus::find(span, &bus.name, 0).filter(|it| it.depth == 0)
            {
                let (ducking, is_used) =
                    self.0.entry(own.id()).or_insert_with(|| (Ducking::new(duck), true));
                ducking.follow(span, step_start);
                *is_used = true;
            }
        }
    }

    /// Forgets those that have not been followed since the last call.
    pub(super) fn forget_unused(&mut self) {
        self.0.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

/// The level of a sound that a sweep has reached, under an output of this weight.
pub(super) fn level_at(
    clock: Time,
    sound: &Sound,
    span: &ActiveSpan,
    weight: f32,
    ducks: &Ducks,
) -> Level {
    let value = |curve: &Option<Curve>, time_map: TimeMap| {
        curve.as_ref().map(|it| it.value_at(time_map.time_at(clock)) as f32)
    };
    let factor = |curve, time_map| value(curve, time_map).map_or(1.0, |it| it.max(0.0));
    let (mut gain, mut pan) = (weight * span.weight() * factor(&sound.volume, span.line()), 0.0);
    for above in span.above() {
        let (mixer, time_map) = (above.node().behaviour::<AudioMixer>(), above.line());
        if let Some((clips, place)) = above.clip() {
            let cross_fade = mixer.map_or(CrossFade::Linear, |mixer| mixer.cross_fade);
            gain *= cross_fade.gain(clips[place].weight_at(time_map.time_at(clock)));
        }
        if let Some(mixer) = mixer {
            gain *= factor(&mixer.volume, time_map);
            pan += value(&mixer.pan, time_map).unwrap_or(0.0);
        }
    }
    for playing in buses_of(span) {
        gain *= factor(&playing.bus.volume, playing.time_map);
        gain *= ducks.0.get(&playing.id()).map_or(1.0, |(ducking, _)| ducking.gain_at(clock));
    }
    Level { gain, pan: f32::clamp(pan, -1.0, 1.0) }
}
