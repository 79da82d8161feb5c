//! The wheel, the middle button and the scroll bars.

use egui::{Rangef, Rect, Sense, Ui, Vec2};
use timeline_core::Time;
use timeline_tracks::edit::View;

use super::{Lanes, LanesUi, rows::Row};
use crate::{
    items::{time_of, track_of},
    theme,
};

/// The thickness of a scroll bar.
pub(super) const BAR: f32 = 10.0;
/// Room under the last row, to start a marquee or open a menu in.
const FOOT: f32 = 24.0;

impl Lanes {
    /// Scrolls and zooms as the user asks, and puts the rows where they are on the screen.
    pub(super) fn place(&mut self, ui: &Ui, view: &View, all: Rect, body: Rect, rows: &mut [Row]) {
        if ui.rect_contains_pointer(all) {
            let (at, zoom, by) = ui.input(|input| {
                let pan =
                    if input.pointer.middle_down() { input.pointer.delta() } else { Vec2::ZERO };
                let at = input.pointer.hover_pos().unwrap_or(body.center());
                (at, input.zoom_delta(), input.smooth_scroll_delta() + pan)
            });
            let is_on_ruler = at.y < body.top() && !ui.input(|it| it.pointer.middle_down());
            let zoom = zoom * if is_on_ruler { (by.y / 200.0).exp() } else { 1.0 };
            if zoom != 1.0 {
                self.axis.zoom_about(body.x_range().clamp(at.x), zoom);
            }
            if by.x != 0.0 {
                self.axis.scroll(-by.x);
            }
            self.scroll -= if is_on_ruler { 0.0 } else { by.y };
        }
        if let Some(item) = self.scroll_to.take() {
            let track = track_of(view, item).map(|it| it.id());
            if let Some(row) = rows.iter().find(|row| track.is_some() && row.track() == track) {
                self.scroll = self.scroll.max(row.y.max - body.height()).min(row.y.min);
            }
            time_of(view, item).into_iter().for_each(|time| self.axis.reveal(time));
        }
        self.scroll = self.scroll.min(height(rows) - body.height()).max(0.0);
        let top = (body.top() - self.scroll).round();
        rows.iter_mut().for_each(|row| row.y = Rangef::new(row.y.min + top, row.y.max + top));
    }
}

fn height(rows: &[Row]) -> f32 {
    rows.iter().map(|row| row.y.span()).sum::<f32>() + FOOT
}

impl LanesUi<'_> {
    pub(super) fn scroll_bars(&mut self, ui: &Ui, rows: &[Row]) {
        let (body, axis) = (self.body, self.lanes.axis);
        let left = Time::ZERO.min(axis.span().start);
        let whole = (self.view.sequence().duration().max(axis.span().end) - left).max(Time::FLICK);
        let seen =
            [axis.span().start, axis.span().end].map(|it| (it - left).fraction_of(whole) as f32);
        let below = Rect::from_x_y_ranges(body.x_range(), body.bottom()..=body.bottom() + BAR);
        let by = self.bar(ui, below, 0, seen);
        if by != 0.0 {
            self.lanes.axis.scroll(by * body.width());
        }
        let beside = Rect::from_x_y_ranges(body.right()..=body.right() + BAR, body.y_range());
        let seen = [0.0, body.height()].map(|it| (self.lanes.scroll + it) / height(rows));
        self.lanes.scroll += self.bar(ui, beside, 1, seen) * body.height();
    }

    /// `seen` is the share of the whole that is in view. Returns how many pages it was dragged by.
    fn bar(&self, ui: &Ui, rect: Rect, along: usize, seen: [f32; 2]) -> f32 {
        let share = seen[1] - seen[0];
        if !(0.0..0.999).contains(&share) {
            return 0.0;
        }
        let response = ui.interact(rect, self.id.with(("bar", along)), Sense::DRAG);
        let (mut thumb, room) = (rect.shrink(2.0), rect.size()[along]);
        let length = (share * room).max(24.0);
        thumb.min[along] = rect.min[along] + seen[0] / (1.0 - share) * (room - length);
        thumb.max[along] = thumb.min[along] + length;
        let lift = if response.hovered() || response.dragged() { 0.6 } else { 0.2 };
        ui.painter().rect_filled(thumb, 3.0, theme::RAISED.lerp_to_gamma(theme::FAINT, lift));
        response.drag_delta()[along] / (share * room).max(0.01)
    }
}
