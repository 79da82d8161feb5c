//! How loud a sound is at one instant, and where it lies between left and right.

use std::collections::HashMap;

use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Curve, Playable, Time};

use super::Level;
use crate::tracks::audio::bus::{bus_of, declared_at, duck_curve};
use crate::tracks::audio::sound::Sound;
use crate::tracks::audio::{AudioMixer, CrossFade};

/// The gains that ducking gives, by a timeline's root and the place of the bus.
#[derive(Debug, Default)]
pub(super) struct Ducks(HashMap<(Playable, usize), (Option<Curve>, bool)>);

impl Ducks {
    /// Forgets those that nothing has asked for since the last call.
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
    ducks: &mut Ducks,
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
    // A bus is that of the outermost timeline which has one of its name, and so are its parents.
    let (mut name, mut inner) = (bus_of(span), 0);
    while let Some(wanted) = name {
        let having = span.above().enumerate().skip(inner).filter_map(|(depth, above)| {
            let buses = declared_at(above.node())?;
            Some((depth, above, buses, buses.iter().position(|bus| bus.name == *wanted)?))
        });
        let Some((depth, root, buses, place)) = having.last() else { break };
        let bus = &buses[place];
        gain *= factor(&bus.volume, root.line());
        if let Some(duck) = &bus.duck {
            let key = (root.node().playable(), place);
            let make = || (duck_curve(duck, buses, span.graph(), key.0), true);
            let (curve, is_used) = ducks.0.entry(key).or_insert_with(make);
            *is_used = true;
            gain *= value(curve, root.line()).unwrap_or(1.0);
        }
        (name, inner) = (bus.parent.as_ref(), depth);
    }
    Level { gain, pan: f32::clamp(pan, -1.0, 1.0) }
}
