//! How far off, and to which side, the actors that sound are.

use std::ops::Range;

use glam::Vec3;
use timeline_core::{Target, Time};

use crate::scene::Transform;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::sample_rate::sample_at;

/// Positions are read at multiples of this on the clock, so they do not depend on the frame rate.
pub(super) const GRID: Time = Time::from_millis(10);
/// Within this many metres a sound is at full volume, unless its track says otherwise.
pub(super) const DEFAULT_RADIUS: f32 = 1.0;
/// Within this many metres a sound moves toward the centre, so that passing by does not flip it.
const CENTRING_DISTANCE: f32 = 0.5;
/// The far ear still hears a sound that is straight to one side, 13 dB down.
const WIDEST_PAN: f32 = 0.9;

/// Where a sound is, as the listener hears it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Bearing {
    distance: f32,
    pan: f32,
}

impl Bearing {
    /// The listener looks down its -Z, with +X to its right. Its scale does not count.
    pub fn of(position: Vec3, listener: &Transform) -> Self {
        let local = listener.unscaled().inverse_transform_point(position);
        let distance = (local.x * local.x + local.y * local.y + local.z * local.z).sqrt();
        let pan = WIDEST_PAN * local.x / distance.max(CENTRING_DISTANCE);
        if distance.is_finite() {
            Self { distance, pan }
        } else {
            Self { distance: f32::MAX, pan: 0.0 }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Space {
    /// In the order of their targets.
    emitters: Vec<Emitter>,
    /// Where the cell of the grid that holds this step starts.
    cell_start: Time,
}

#[derive(Debug)]
struct Emitter {
    target: Target,
    /// Where it was a cell before, and as this cell began. Its sound moves from one to the other.
    bearings: [Bearing; 2],
    is_in_use: bool,
}

impl Space {
    fn place(&self, target: Target) -> Result<usize, usize> {
        self.emitters.binary_search_by_key(&target, |emitter| emitter.target)
    }

    pub fn knows(&self, target: Target) -> bool {
        self.place(target).is_ok()
    }

    /// Takes the targets that outputs have, and forgets the rest. One that is new starts where it is `now`.
    pub fn begin_step(
        &mut self,
        start: Time,
        targets: impl Iterator<Item = Target>,
        now: impl Fn(Target) -> Bearing,
    ) {
        self.cell_start = start - start.wrapped(GRID);
        for target in targets {
            match self.place(target) {
                Ok(place) => self.emitters[place].is_in_use = true,
                Err(place) => {
                    let emitter = Emitter { target, bearings: [now(target); 2], is_in_use: true };
                    self.emitters.insert(place, emitter);
                }
            }
        }
        self.emitters.retain_mut(|emitter| std::mem::take(&mut emitter.is_in_use));
    }

    /// The gain and the pan of a target's sound. The level halves with each doubling of the distance beyond `radius`.
    pub fn factors(&self, target: Target, radius: f32, rate: u32) -> [Factor; 2] {
        let samples = sample_at(self.cell_start, rate)..sample_at(self.cell_start + GRID, rate);
        let radius = if radius.is_finite() && radius > 0.0 { radius } else { DEFAULT_RADIUS };
        let [from, to] =
            self.place(target).map(|it| self.emitters[it].bearings).unwrap_or_default();
        let gain = |bearing: Bearing| radius / bearing.distance.max(radius);
        [
            Factor::ramp(Role::Gain, samples.clone(), gain(from), gain(to)),
            Factor::ramp(Role::Pan, samples, from.pan, to.pan),
        ]
    }

    /// Reads where the targets are, if `step` has reached the grid.
    pub fn end_step(&mut self, step: &Range<Time>, now: impl Fn(Target) -> Bearing) {
        if step.end.laps(GRID) > step.start.laps(GRID) {
            for emitter in &mut self.emitters {
                emitter.bearings = [emitter.bearings[1], now(emitter.target)];
            }
        }
    }
}
