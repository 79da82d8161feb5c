//! Waveforms, read in tiles that outlast moving and scrolling.

use std::{
    collections::HashMap,
    ops::Range,
    time::{Duration, Instant},
};

use egui::{Color32, Mesh, Painter, Rect};
use timeline_core::Time;
use timeline_tracks::edit::{ClipId, ClipView, View, format_value};

use super::axis::Axis;

const COLUMNS: i64 = 128;
/// How long a frame may spend on reading sound. The rest waits for the next.
const BUDGET: Duration = Duration::from_millis(12);
const MAX_TILES: usize = 4096;

/// A clip, all that shapes its sound, and a span in the time since its start.
type Key = (ClipId, egui::Id, Range<Time>);

#[derive(Default)]
pub(super) struct Waveforms {
    tiles: HashMap<Key, Vec<f32>>,
    spent: Duration,
}

impl Waveforms {
    pub fn begin_frame(&mut self) {
        self.spent = Duration::ZERO;
        if self.tiles.len() > MAX_TILES {
            self.tiles.clear();
        }
    }

    pub fn paint(
        &mut self,
        painter: &Painter,
        view: &View,
        clip: &ClipView,
        axis: Axis,
        band: Rect,
        ink: Color32,
    ) {
        // From one to two points wide, and the same over a range of zooms.
        let column = (axis.length(1.0).flicks().max(1) as u64).next_power_of_two() as i64;
        let tile = Time::from_flicks(column * COLUMNS);
        let from = (axis.span().start - clip.start()).max(Time::ZERO);
        let to = (axis.span().end - clip.start()).min(clip.duration());
        let (sound, mut mesh) = (sound(view, clip), Mesh::default());
        for start in (from.laps(tile)..=to.laps(tile)).map(|place| tile * place) {
            let columns = ((clip.duration() - start).flicks() / column).min(COLUMNS);
            let span = start..start + Time::from_flicks(column * columns);
            let key = (clip.id(), sound.with(eases(clip, &span)), span.clone());
            if columns > 0 && !self.tiles.contains_key(&key) {
                if self.spent > BUDGET {
                    painter.ctx().request_repaint();
                    continue;
                }
                let (began, span) =
                    (Instant::now(), clip.start() + span.start..clip.start() + span.end);
                // A sound that cannot be read is flat here, and is reported when it is played.
                let peaks = view.waveform(clip.id(), span, columns as usize).unwrap_or_default();
                self.tiles.insert(key.clone(), peaks);
                self.spent += began.elapsed();
            }
            for (place, peak) in self.tiles.get(&key).into_iter().flatten().enumerate() {
                let x = |place: usize| {
                    axis.place(clip.start() + start + Time::from_flicks(column * place as i64))
                };
                // The power keeps quiet sounds readable in a low row.
                let half = (peak.min(1.0).powf(0.7) * band.height() / 2.0).max(0.5);
                let y = band.center().y - half..=band.center().y + half;
                mesh.add_colored_rect(Rect::from_x_y_ranges(x(place)..=x(place + 1), y), ink);
            }
        }
        painter.add(mesh);
    }
}

/// A hash of all that shapes a clip's waveform, except its eases.
fn sound(view: &View, clip: &ClipView) -> egui::Id {
    let written = ["file", "volume"].map(|key| clip.fields().get(key).map(format_value));
    let gain = view.track(clip.track()).and_then(|it| it.fields().get("volume"));
    let gain = gain.map(|it| (format_value(it), it.as_map().map(|_| clip.start())));
    let reversed = clip.is_reversed().then(|| clip.duration());
    let timing = (clip.clip_in(), clip.speed().as_f64().to_bits(), clip.is_looping(), reversed);
    egui::Id::unique((written, gain, timing, clip.source_length()))
}

/// The eases that reach into a tile, so that a trim or an ease leaves the other tiles alone.
fn eases(clip: &ClipView, tile: &Range<Time>) -> [Option<(Time, Time)>; 2] {
    let [rise, fall] = [clip.ease_in(), clip.ease_out()].map(|it| it.duration());
    [
        (tile.start < rise).then_some((Time::ZERO, rise)),
        (tile.end > clip.duration() - fall).then_some((clip.duration(), fall)),
    ]
}
