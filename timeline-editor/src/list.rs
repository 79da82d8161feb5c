//! The rows of the lists at the side.

use egui::{AsIdSalt, Color32, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::{icon::Icon, text::caption, theme};

const ROW: f32 = 22.0;

pub(crate) enum Row<T> {
    Heading(&'static str),
    Item(T),
}

/// Fills `ui` with a list that scrolls. `item` draws each item that is in view, as a [`Line`].
pub(crate) fn show<T>(ui: &mut Ui, rows: &[Row<T>], mut item: impl FnMut(&mut Ui, &T)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
        for row in &rows[shown] {
            match row {
                Row::Heading(words) => heading(ui, words),
                Row::Item(it) => item(ui, it),
            }
        }
    });
}

pub(crate) struct Line<'a> {
    pub icon: Icon,
    pub colour: Color32,
    pub name: &'a str,
    /// Shown faintly after the name, if there is room.
    pub detail: &'a str,
    pub is_chosen: bool,
    pub is_inner: bool,
}

impl Line<'_> {
    /// Screen readers and tests know it as `label`.
    pub fn show(self, ui: &mut Ui, salt: impl AsIdSalt, label: &str) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 6.0, ROW));
        let response = ui.interact(rect, ui.make_persistent_id(salt), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        let painter = ui.painter();
        if self.is_chosen || response.hovered() {
            let fill = if self.is_chosen { theme::CHOSEN } else { theme::RAISED };
            painter.rect_filled(rect, 3.0, fill);
        }
        let (left, y) = (rect.left() + if self.is_inner { 26.0 } else { 12.0 }, rect.center().y);
        self.icon.paint(painter, pos2(left, y), self.colour);
        let room = rect.right() - left - 15.0;
        let name = caption(painter, pos2(left + 13.0, y), room, self.name, 13.0, theme::TEXT);
        let room = rect.right() - name.right() - 10.0;
        if room > 36.0 {
            let colour = theme::FAINT.gamma_multiply(0.7);
            caption(painter, pos2(name.right() + 7.0, y + 0.5), room, self.detail, 11.0, colour);
        }
        response
    }
}

pub(crate) fn heading(ui: &mut Ui, words: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let at = rect.left_center() + vec2(2.0, 2.0);
    caption(ui.painter(), at, rect.width(), &words.to_uppercase(), 10.5, theme::FAINT);
}
