//! The column of names, folds and mute switches.

use egui::{Align2, FontId, Popup, Rect, Ui, pos2, vec2};
use timeline_tracks::{
    document::Value,
    edit::{Edit, TrackView},
};

use super::{LanesUi, Request, gesture::Dragged, rows::Row, within};
use crate::{icon::Icon, text::caption, theme};

impl LanesUi<'_> {
    pub(super) fn corner(&mut self, ui: &mut Ui, rect: Rect) {
        let inside = rect.with_max_x(rect.right() - 1.0).with_max_y(rect.bottom() - 1.0);
        ui.painter().rect_filled(inside, 0.0, theme::PANEL);
        within(ui, "corner", rect.shrink2(vec2(8.0, 2.0))).horizontal_centered(|ui| {
            let add = Icon::Plus.button(ui, "Add", false).on_hover_text("Add a track or an actor");
            Popup::menu(&add).show(|ui| self.add_menu(ui, None));
            ui.weak("Tracks");
        });
    }

    pub(super) fn headers(&mut self, ui: &mut Ui, column: Rect, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.y.intersects(column.y_range())) {
            let rect = row.rect(column).with_max_x(column.right() - 1.0);
            let track = row.track().and_then(|id| self.view.track(id));
            let head = track.filter(|_| row.is_head());
            let is_chosen = head.is_some_and(|it| self.selected.contains(&it.id().into()));
            let fill = match head {
                _ if is_chosen => theme::CHOSEN,
                Some(_) => theme::PANEL,
                None => theme::LANE,
            };
            ui.painter().rect_filled(rect, 0.0, fill);
            let left = rect.left() + 12.0 * row.depth.min(6) as f32;
            let stripe = Rect::from_x_y_ranges(left..=left + 3.0, rect.y_range());
            ui.painter().rect_filled(stripe, 0.0, self.colour_of(row.track()));
            if let Some(track) = head {
                let response =
                    self.handle(ui, rect, track.id(), || format!("Track {}", track.name()));
                self.pick(&response, track.id().into());
                self.grab(&response, || Dragged::Track(track.id()));
                response.context_menu(|ui| self.track_menu(ui, track));
            }

            let top = rect.with_max_y(rect.bottom().min(rect.top() + 37.0));
            let (y, x) = (top.center().y, left + 22.0);
            if let Some(is_open) = row.fold {
                let spot = Rect::from_center_size(pos2(left + 12.0, y), vec2(18.0, 22.0));
                let verb = if is_open { "Fold" } else { "Unfold" };
                let response =
                    self.handle(ui, spot, ("fold", &row.key), || format!("{verb} {}", row.name));
                let colour = if response.hovered() { theme::TEXT } else { theme::FAINT };
                let icon = if is_open { Icon::Unfolded } else { Icon::Folded };
                icon.paint(ui.painter(), spot.center(), colour);
                if response.clicked() && !self.lanes.toggled.remove(&row.key) {
                    self.lanes.toggled.insert(row.key.clone());
                }
            }
            let Some(track) = head else {
                let width = rect.right() - x - 4.0;
                caption(ui.painter(), pos2(x, y), width, &row.name, 12.0, theme::FAINT);
                continue;
            };
            let width = rect.right() - x - 30.0;
            let colour = if track.is_muted() { theme::FAINT } else { theme::TEXT };
            let title = title(track, top.height() > 34.0);
            if top.height() > 34.0 && !subject(track).is_empty() {
                caption(ui.painter(), pos2(x, y - 7.0), width, &title, 13.0, colour);
                caption(ui.painter(), pos2(x, y + 8.0), width, &subject(track), 11.0, theme::FAINT);
            } else {
                caption(ui.painter(), pos2(x, y), width, &title, 13.0, colour);
            }
            let switch = Rect::from_center_size(pos2(rect.right() - 16.0, y), vec2(18.0, 17.0));
            self.mute(ui, track, switch);
        }
    }

    fn mute(&mut self, ui: &Ui, track: &TrackView, rect: Rect) {
        let is_muted = track.fields().get("muted").and_then(Value::as_bool).unwrap_or(false);
        let verb = if is_muted { "Unmute" } else { "Mute" };
        let response =
            self.handle(ui, rect, ("mute", track.id()), || format!("{verb} {}", track.name()));
        let (fill, ink) = match () {
            () if is_muted => (theme::WARNING, theme::LINE),
            () if response.hovered() => (theme::RAISED, theme::TEXT),
            () => (theme::LANE, theme::FAINT),
        };
        ui.painter().rect_filled(rect, 3.0, fill);
        let font = FontId::proportional(11.0);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, "M", font, ink);
        if response.on_hover_text(verb).clicked() {
            self.request = Some(Request::Edit(Edit::Mute { track: track.id(), muted: !is_muted }));
        }
    }
}

/// Its name if it has one. The default, such as `move 3`, says less than what it drives.
fn title(track: &TrackView, has_second_line: bool) -> String {
    let word = |key| track.fields().get(key).and_then(Value::spelling);
    match (word("name"), word("actor"), word("property")) {
        (Some(name), ..) => name.into(),
        (_, Some(actor), Some(property)) if !has_second_line => format!("{actor} {property}"),
        (_, actor, property) => actor.or(property).unwrap_or(track.kind()).into(),
    }
}

/// Its type, and what it drives.
fn subject(track: &TrackView) -> String {
    let keys = ["actor", "property", "node", "bus", "locale"];
    let words = keys.iter().filter_map(|key| track.fields().get(key)?.spelling());
    let title = title(track, true);
    let words: Vec<_> = [track.kind()].into_iter().chain(words).filter(|it| *it != title).collect();
    words.join(" · ")
}
