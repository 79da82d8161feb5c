//! Assets that are dragged over the lanes.

use egui::{Align2, DragAndDrop, Stroke, Ui, vec2};

use super::{LanesUi, Request, rows::Row};
use crate::{assets::Asset, proposal, text::tag, theme, timecode};

/// How near the playhead draws a drop to itself, in points.
const REACH: f32 = 7.0;

impl LanesUi<'_> {
    pub(super) fn take_drop(&mut self, ui: &Ui, rows: &[Row]) {
        let at = ui.ctx().pointer_interact_pos().filter(|at| self.body.contains(*at));
        let Some((asset, at)) = DragAndDrop::payload::<Asset>(ui.ctx()).zip(at) else { return };
        let is_near = (self.lanes.axis.place(self.playhead) - at.x).abs() < REACH;
        let time = self.frame_at(if is_near { self.lanes.axis.place(self.playhead) } else { at.x });
        let row = rows.iter().find(|row| row.y.contains(at.y));
        let drop =
            asset.on_track(self.view, row.and_then(|row| self.view.track(row.track()?)), time);

        let (painter, x) = (ui.painter_at(self.body), self.lanes.axis.place(time));
        let words = match &drop {
            Ok(proposal) => {
                let down = row.map_or(self.body.y_range(), |it| it.y);
                painter.vline(x, down, Stroke::new(2.0, theme::ACCENT));
                format!("{} at {}", proposal.name, timecode::seconds(time))
            }
            Err(why) => (*why).into(),
        };
        tag(&painter, at + vec2(18.0, -6.0), Align2::LEFT_BOTTOM, &words, theme::ACCENT);
        if ui.input(|it| it.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            self.response.refused =
                drop.map(|it| self.request = Some(Request::Make(it))).err().map(proposal::refusal);
        }
    }
}
