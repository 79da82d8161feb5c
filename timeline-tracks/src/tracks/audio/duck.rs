//! Lowers one bus while the clips of others play.

#[cfg(test)]
mod test;

use std::ops::Range;

use timeline_core::{Curve, Key, Time};

#[derive(Debug, Clone)]
pub(super) struct Duck {
    /// The names of the buses whose clips lower this one.
    pub under: Vec<String>,
    pub volume: f64,
    pub attack: Time,
    pub release: Time,
}

impl Duck {
    /// The bus's gain over sequence time. It follows `clips`, not their loudness, so it can be sought.
    pub fn curve(&self, mut clips: Vec<Range<Time>>) -> Option<Curve> {
        clips.retain(|clip| !clip.is_empty());
        clips.sort_by_key(|clip| clip.start);
        clips.dedup_by(|next, merged| {
            let overlaps = next.start <= merged.end;
            if overlaps {
                merged.end = merged.end.max(next.end);
            }
            overlaps
        });
        let (mut points, mut depth) = (Vec::new(), 0.0);
        for (index, clip) in clips.iter().enumerate() {
            let next = clips.get(index + 1).map_or(Time::MAX, |next| next.start);
            depth = slew(clip.clone(), depth, 1.0, self.attack, &mut points);
            depth = slew(clip.end..next, depth, 0.0, self.release, &mut points);
        }
        let keys = points
            .into_iter()
            .map(|(time, depth)| Key::new(time, 1.0 - depth + self.volume * depth));
        Curve::new(keys).ok()
    }
}

/// Moves from `depth` toward `target` during `times`, taking `full` for the whole way from 0 to 1.
fn slew(
    times: Range<Time>,
    depth: f64,
    target: f64,
    full: Time,
    points: &mut Vec<(Time, f64)>,
) -> f64 {
    points.push((times.start, depth));
    let arrival = times.start + Time::from_secs_f64(full.as_secs_f64() * (target - depth).abs());
    if arrival <= times.end {
        points.push((arrival, target));
        return target;
    }
    depth + (target - depth) * (times.end - times.start).fraction_of(arrival - times.start)
}
