//! Reduces a frame to the colours that a GIF can hold.
//!
//! The usual quantisers average similar colours, so a flat area would flicker from one frame's
//! palette to the next. This one only ever picks colours that are there, the commonest first.

use std::collections::HashMap;

/// The index of a pixel that shows the frame before.
pub(super) const CLEAR: u8 = 0;
/// Noise below this squared distance is not worth a place, and costs compression.
const FINEST: u32 = 48;

struct Entry {
    colour: [u8; 3],
    count: u64,
    /// The nearest pick, and its squared distance.
    nearest: (u8, u32),
}

/// A palette as red, green and blue bytes, and each pixel's index in it. `None` is [`CLEAR`].
pub(super) fn reduce(pixels: &[Option<[u8; 3]>]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut places = HashMap::new();
    let mut entries = Vec::new();
    for run in runs() {
        let Some(colour) = run[0] else { continue };
        let place = *places.entry(colour).or_insert_with(|| {
            entries.push(Entry { colour, count: 0, nearest: (CLEAR, 1 << 20) });
            entries.len() - 1
        });
        entries[place].count += run.len() as u64;
    }

    let mut palette = vec![0; 3];
    let error = |entry: &&Entry| entry.count * u64::from(entry.nearest.1);
    let is_wanting = |entry: &&Entry| entry.nearest.1 > FINEST || error(entry) > 1500;
    for index in 1..=u8::MAX {
        let Some(worst) = entries.iter().filter(is_wanting).max_by_key(error) else { break };
        let pick = worst.colour;
        palette.extend(pick);
        for entry in &mut entries {
            let gaps = entry.colour.iter().zip(pick).map(|(own, its)| u32::from(own.abs_diff(its)));
            let distance = gaps.map(|gap| gap * gap).sum();
            if distance < entry.nearest.1 {
                entry.nearest = (index, distance);
            }
        }
    }

    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        let index = run[0].map_or(CLEAR, |colour| entries[places[&colour]].nearest.0);
        indices.resize(indices.len() + run.len(), index);
    }
    (palette, indices)
}
