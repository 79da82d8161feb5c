//! The ruler with its labels, and the lines that run down from it.

use egui::{Color32, CursorIcon, FontId, Painter, Rect, Shape, Stroke, Ui, pos2};
use timeline_tracks::{
    document::Value,
    edit::{Edit, Field, Item},
};

use super::{LanesUi, Request, gesture::Dragged};
use crate::{text::caption, theme, timecode};

/// The ticks, and the strip of labels beneath them.
pub(super) const HEIGHT: f32 = 44.0;
const STRIP: f32 = 18.0;

impl LanesUi<'_> {
    pub(super) fn grid(&self, painter: &Painter) {
        let (axis, fps) = (self.lanes.axis, self.view.sequence().fps());
        let faint = Stroke::new(1.0, Color32::from_white_alpha(9));
        for (_, x) in axis.ticks(fps, axis.strides(fps).0) {
            painter.vline(x, self.body.y_range(), faint);
        }
        for (_, time) in self.view.sequence().times().labels() {
            let stroke = Stroke::new(1.0, theme::WARNING.gamma_multiply(0.22));
            painter.vline(axis.place(time), self.body.y_range(), stroke);
        }
    }

    /// `ui` reaches down over the rows.
    pub(super) fn ruler(&mut self, ui: &mut Ui, rect: Rect) {
        let (axis, sequence, painter) =
            (self.lanes.axis, self.view.sequence(), ui.painter().clone());
        let (fps, foot) = (sequence.fps(), rect.bottom() - STRIP);
        let response = self.handle(ui, rect, "ruler", || "Ruler".into());
        if response.is_pointer_button_down_on() && ui.input(|it| it.pointer.primary_down())
            || response.clicked()
        {
            let at = response.interact_pointer_pos().map(|at| self.frame_at(at.x));
            self.response.seek = at.filter(|time| *time != self.playhead);
        }
        self.grab(&response, || Dragged::Playhead);

        painter.rect_filled(rect, 0.0, theme::PANEL);
        painter.rect_filled(rect.with_min_y(foot), 0.0, theme::WELL);
        let (major, minor) = axis.strides(fps);
        for (_, x) in axis.ticks(fps, minor) {
            painter.vline(x, foot - 4.0..=foot, Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5)));
        }
        for (frame, x) in axis.ticks(fps, major) {
            painter.vline(x, foot - 12.0..=foot, Stroke::new(1.0, theme::FAINT));
            let colour = if frame % fps.nominal() == 0 { theme::TEXT } else { theme::FAINT };
            let text = timecode::brief(frame, fps);
            caption(&painter, pos2(x + 4.0, rect.top() + 11.0), 70.0, &text, 11.5, colour);
        }
        let (end, down) = (axis.place(sequence.duration()), rect.top()..=self.body.bottom());
        let beyond = Rect::from_x_y_ranges(end..=rect.right().max(end), down.clone());
        painter.rect_filled(beyond, 0.0, Color32::from_black_alpha(80));
        painter.vline(end, down.clone(), Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.6)));
        self.labels(ui, rect.with_min_y(foot));

        let x = axis.place(self.playhead);
        painter.vline(x, foot..=self.body.bottom(), Stroke::new(1.5, theme::PLAYHEAD));
        let head = [(-6., -11.), (6., -11.), (6., -5.), (0., 1.), (-6., -5.)];
        let head = head.map(|(dx, dy)| pos2(x + dx, foot + dy)).to_vec();
        painter.add(Shape::convex_polygon(head, theme::PLAYHEAD, Stroke::NONE));
    }

    fn labels(&mut self, ui: &mut Ui, strip: Rect) {
        let axis = self.lanes.axis;
        let mut labels: Vec<_> = self.view.sequence().times().labels().collect();
        labels.sort_by_key(|(_, time)| *time);
        let mut taken = strip.left();
        for (place, &(name, time)) in labels.iter().enumerate() {
            let x = axis.place(time);
            let next = labels.get(place + 1).map_or(f32::MAX, |(_, time)| axis.place(*time));
            if x > strip.right() || x < strip.left() - 160.0 {
                continue;
            }
            let y = strip.center().y;
            // The flag points left if only that side has room for its name.
            let font = FontId::proportional(11.5);
            let width = ui.painter().layout_no_wrap(name.into(), font, theme::WARNING).size().x;
            let is_turned = next - x < width + 12.0 && x - taken > width + 14.0;
            let flag = if is_turned {
                [(0., 4.), (-7., -1.), (0., -6.)]
            } else {
                [(0., -6.), (7., -1.), (0., 4.)]
            };
            let flag = flag.map(|(dx, dy)| pos2(x + dx, y + dy));
            ui.painter().add(Shape::convex_polygon(flag.to_vec(), theme::WARNING, Stroke::NONE));
            ui.painter().vline(x, y - 6.0..=strip.bottom(), Stroke::new(1.0, theme::WARNING));
            let (left, room) = if is_turned {
                (x - 10.0 - width, width + 20.0)
            } else {
                (x + 10.0, (next - x - 12.0).min(150.0))
            };
            let text = caption(ui.painter(), pos2(left, y), room, name, 11.5, theme::WARNING);
            let across = text.left().min(x - 3.0)..=text.right().max(x + 3.0);
            let rect = Rect::from_x_y_ranges(across, strip.y_range());
            taken = rect.right();
            let response = self.handle(ui, rect, ("label", name), || format!("Label {name}"));
            let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
            let response =
                self.explain(response, || format!("{name}, at {}", timecode::seconds(time)));
            if response.clicked() {
                self.response.seek = Some(time);
                self.lanes.selection.clear();
            }
            self.grab(&response, || Dragged::Label { name: name.to_owned(), time });
            response.context_menu(|ui| {
                if ui.button("Delete the label").clicked() {
                    let field = Field::from("labels").key(name);
                    let edit = Edit::Set { item: Item::Sequence, field, value: Value::Null };
                    self.request = Some(Request::Edit(edit));
                }
            });
        }
    }
}
