//! Signals, waits and jumps.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};
use timeline_core::{Time, timeline::MarkerKind};
use timeline_tracks::edit::{Field, Item, TrackView};

use super::{LanesUi, gesture::Dragged};
use crate::{text::caption, theme, timecode};

impl LanesUi<'_> {
    pub(super) fn markers(&mut self, ui: &Ui, track: &TrackView, row: Rect) {
        let (axis, painter) = (self.lanes.axis, ui.painter());
        let mut markers: Vec<_> = track.markers().iter().collect();
        markers.sort_by_key(|marker| marker.time());
        let (y, mut last) = (row.top() + 12.0, f32::MIN);
        for (place, marker) in markers.iter().enumerate() {
            let (item, x) = (Item::from(marker.id()), axis.place(marker.time()));
            let is_chosen = self.selected.contains(&item);
            let colour = match marker.kind() {
                _ if track.is_muted() => theme::FAINT,
                MarkerKind::Wait => theme::GOOD,
                MarkerKind::Jump => theme::ACCENT,
                _ => theme::SIGNAL,
            };
            let choices =
                marker.choices().iter().map(|(name, to)| (Field::from("choices").key(name), *to));
            let destinations =
                marker.destination().map(|to| (Field::from("to"), to)).into_iter().chain(choices);
            let mut tips = Vec::new();
            for (field, to) in destinations {
                let (colour, foot) =
                    (colour.gamma_multiply(if is_chosen { 1.0 } else { 0.55 }), row.bottom() - 4.0);
                self.arrow(painter, pos2(x, foot), to, colour);
                if is_chosen {
                    // Those that lead to one time lie side by side too.
                    let beside = tips.iter().filter(|it| **it == to).count() as f32;
                    tips.push(to);
                    let at = pos2(axis.place(to) + 11.0 * beside, foot);
                    self.destination_handle(ui, at, (item, field, to));
                }
            }
            let is_crowded = x - last < 3.0 && markers.len() > 200 && !is_chosen;
            if !row.x_range().expand(160.0).contains(x) || is_crowded {
                continue;
            }
            // Markers at one instant stand side by side, so that each can be reached.
            let is_stacked = place > 0 && markers[place - 1].time() == marker.time();
            let centre = pos2(if is_stacked { last + 13.0 } else { x }, y);
            last = centre.x;
            painter.vline(x, y..=row.bottom(), Stroke::new(1.0, colour));
            let corners: &[(f32, f32)] = match marker.kind() {
                MarkerKind::Wait => &[(-5.5, -6.), (5.5, -6.), (5.5, 6.), (-5.5, 6.)],
                MarkerKind::Jump => &[(-5., -7.), (7., 0.), (-5., 7.)],
                _ => &[(-5.5, -7.), (5.5, -7.), (5.5, 1.), (0., 7.), (-5.5, 1.)],
            };
            let outline = corners.iter().map(|(dx, dy)| centre + vec2(*dx, *dy)).collect();
            let edge = if is_chosen {
                Stroke::new(1.5, Color32::WHITE)
            } else {
                Stroke::new(1.0, theme::LINE)
            };
            painter.add(Shape::convex_polygon(outline, colour, edge));
            if marker.kind() == MarkerKind::Wait {
                for dx in [-2.0, 2.0] {
                    painter.vline(centre.x + dx, y - 3.0..=y + 3.0, Stroke::new(1.5, theme::LINE));
                }
            }
            let next = markers.get(place + 1).map_or(f32::MAX, |it| axis.place(it.time()));
            let width = (next - centre.x - 18.0).min(150.0);
            caption(painter, centre + vec2(10.0, 0.0), width, marker.name(), 12.0, theme::TEXT);

            let rect = Rect::from_center_size(centre, vec2(13.0, 20.0));
            let response =
                self.handle(ui, rect, marker.id(), || format!("Marker {}", marker.name()));
            self.movable(&response, item);
            if response.double_clicked() {
                self.seek_to(item);
            }
            self.explain(response, || {
                format!("{}, at {}", marker.name(), timecode::seconds(marker.time()))
            });
        }
    }

    fn destination_handle(&mut self, ui: &Ui, at: Pos2, (item, field, to): (Item, Field, Time)) {
        let name = field.to_string().trim_start_matches("choices.").to_owned();
        let rect = Rect::from_center_size(at, vec2(11.0, 10.0));
        let response = self.handle(ui, rect, (item, &field), || format!("Lead {name}"));
        let radius = if response.hovered() { 4.5 } else { 3.5 };
        ui.painter().circle(at, radius, Color32::WHITE, Stroke::new(1.0, theme::LINE));
        let response = self.explain(response, || format!("{name}: drag it to where it leads"));
        self.grab(&response, || Dragged::Destination(item, field, to));
    }

    /// An arrow to where a jump or a choice leads.
    fn arrow(&self, painter: &Painter, from: Pos2, to: Time, colour: Color32) {
        let tip = pos2(self.lanes.axis.place(to), from.y);
        let (back, stroke) = (4.0 * (from.x - tip.x).signum(), Stroke::new(1.0, colour));
        painter.line_segment([from, tip], stroke);
        painter.line(vec![tip + vec2(back, -3.0), tip, tip + vec2(back, 3.0)], stroke);
    }
}
