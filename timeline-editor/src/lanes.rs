//! A sequence's tracks along a ruler, to be edited with the pointer.

mod axis;
mod clips;
mod curves;
mod dropping;
mod gesture;
mod grid;
mod header;
mod markers;
mod menu;
mod rows;
mod ruler;
mod scroll;
mod tangents;
mod waveform;

use std::collections::HashSet;

use egui::{Color32, FontId, Id, Pos2, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo};
use timeline_core::Time;
use timeline_tracks::edit::{
    Applied, ClipId, Edit, EditError, EditSession, Item, TrackId, TrackView, View,
};

use crate::{
    Preview,
    action::{Action, Clipboard, Selection},
    catalog::Catalog,
    items::time_of,
    preview::Branch,
    proposal::Proposal,
    theme,
};
use axis::Axis;
use gesture::{Dragged, Gesture};
use rows::{Content, Row, RowKey};
use waveform::Waveforms;

const HEADER_WIDTH: f32 = 200.0;

/// The widget. It keeps the zoom, the selection and the drag in progress, and edits the session
/// that it is shown with. Use one for each session.
#[derive(Default)]
pub struct Lanes {
    axis: Axis,
    /// Whether the axis has been placed since it was last asked to show everything.
    is_fitted: bool,
    /// How far the rows are scrolled, in points.
    scroll: f32,
    selection: Vec<Item>,
    /// To be scrolled into view.
    scroll_to: Option<Item>,
    /// The rows whose fold is not as it is at first.
    toggled: HashSet<RowKey>,
    is_snapping_off: bool,
    gesture: Option<Gesture>,
    clipboard: Clipboard,
    /// The way that the preview goes, and the preview's revision when that was copied.
    branch: Branch,
    branch_revision: Option<u64>,
    /// The sequence's length when it was last shown.
    length: Time,
    waveforms: Waveforms,
    /// Where the open menu was asked for.
    menu_time: Time,
}

/// What the user asked of the tool around the [`Lanes`] in one frame.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LanesResponse {
    /// Where to put the playhead.
    pub seek: Option<Time>,
    /// A clip that was double-clicked.
    pub opened: Option<ClipId>,
    /// Why an edit was not made.
    pub refused: Option<EditError>,
}

/// One frame's drawing. The session changes only once it is over.
struct LanesUi<'a> {
    lanes: &'a mut Lanes,
    view: &'a View,
    catalog: Catalog<'a>,
    playhead: Time,
    id: Id,
    /// Where the clips are.
    body: Rect,
    selected: HashSet<Item>,
    /// What was drawn and where, for a marquee.
    item_rects: Vec<(Item, Rect)>,
    request: Option<Request>,
    response: LanesResponse,
}

enum Request {
    Action(Action),
    Edit(Edit),
    Make(Proposal),
}

impl Lanes {
    /// Fills the space that is left in `ui`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut EditSession,
        playhead: Time,
    ) -> LanesResponse {
        let (all, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let corner = all.min + egui::vec2(HEADER_WIDTH, ruler::HEIGHT);
        let body = Rect::from_min_max(corner, all.max - egui::Vec2::splat(scroll::BAR));
        if !body.is_positive() {
            return LanesResponse::default();
        }
        let (view, file) = (session.view().clone(), session.path().to_owned());
        self.selection.retain(|item| view.fields(*item).is_some());
        let whole = Time::ZERO..view.sequence().duration();
        // What showed everything still does when the window is resized.
        if self.axis.x != body.x_range() && self.axis.shows(&whole) && self.gesture.is_none() {
            self.fit();
        }
        // And when it grows, unless the user is dragging that.
        let was = std::mem::replace(&mut self.length, whole.end);
        if self.gesture.is_none() && self.axis.shows(&(Time::ZERO..was)) && !self.axis.shows(&whole)
        {
            self.fit();
        }
        self.axis.x = body.x_range();
        if !std::mem::replace(&mut self.is_fitted, true) {
            // An empty sequence has room to add to.
            self.axis
                .fit(Time::ZERO..if whole.is_empty() { Time::from_secs(20) } else { whole.end });
        }
        let mut rows = rows::lay_out(&view, &self.toggled);
        self.place(ui, &view, all, body, &mut rows);
        self.waveforms.begin_frame();

        ui.painter().rect_filled(all, 0.0, theme::WELL);
        let mut lanes_ui = LanesUi {
            selected: self.selection.iter().copied().collect(),
            lanes: self,
            view: &view,
            catalog: Catalog { view: &view, file: &file },
            playhead,
            id: ui.make_persistent_id("lanes"),
            body,
            item_rects: Vec::new(),
            request: None,
            response: LanesResponse::default(),
        };
        let headers = Rect::from_x_y_ranges(all.left()..=body.left(), body.y_range());
        lanes_ui.headers(&mut within(ui, "headers", headers), headers, &rows);
        lanes_ui.rows(&mut within(ui, "rows", body), &rows);
        lanes_ui.corner(ui, Rect::from_min_max(all.min, body.min));
        let column = Rect::from_x_y_ranges(body.x_range(), all.top()..=body.bottom());
        lanes_ui.ruler(&mut within(ui, "ruler", column), column.with_max_y(body.top()));
        lanes_ui.scroll_bars(ui, &rows);
        lanes_ui.follow_gesture(ui, session, &rows);
        lanes_ui.take_drop(ui, &rows);

        let LanesUi { request, mut response, .. } = lanes_ui;
        let outcome = match request {
            Some(Request::Action(action)) => {
                let outcome = self.perform(action, session, playhead);
                if matches!(action, Action::Copy | Action::Cut) && outcome.is_ok() {
                    ui.ctx().copy_text(self.copied().into());
                }
                outcome
            }
            Some(Request::Make(proposal)) => proposal
                .make(session)
                .map(|made| made.item.into_iter().for_each(|item| self.select([item]))),
            Some(Request::Edit(edit)) => session.apply(edit).map(|it| self.select_new(&it)),
            None => Ok(()),
        };
        response.refused = outcome.err().or(response.refused);
        response
    }

    /// Does something to the selection, and selects what that makes.
    ///
    /// # Errors
    /// The selection does not suit the action, or the session refused it. Nothing has changed.
    pub fn perform(
        &mut self,
        action: Action,
        session: &mut EditSession,
        playhead: Time,
    ) -> Result<(), EditError> {
        let scope = Selection { view: session.view(), items: &self.selection, playhead };
        let edits = scope.edits(action, &self.clipboard)?;
        if matches!(action, Action::Copy | Action::Cut) {
            let copied = scope.copy();
            if copied.is_empty() && action == Action::Copy {
                return Err(crate::proposal::refusal("first select a clip or a marker"));
            }
            self.clipboard = copied;
        }
        if action == Action::SelectAll {
            self.selection = session.view().tracks().iter().flat_map(items_of).collect();
        }
        if action == Action::RippleDelete {
            grid::ripple_shortly(session, &action.name().to_lowercase(), edits)?;
        } else if !edits.is_empty() {
            let before: Vec<_> = session.view().tracks().iter().map(TrackView::id).collect();
            self.select_new(&session.transact(&action.name().to_lowercase(), edits)?);
            // A track that was added for clips or markers is of less interest than they are.
            let tracks = session.view().tracks().iter();
            let new = tracks.filter(|it| {
                self.selection.contains(&it.id().into()) && !before.contains(&it.id())
            });
            let held: Vec<_> = new.flat_map(items_of).collect();
            if !held.is_empty() {
                self.selection.retain(|it| !matches!(it, Item::Track(_)));
                self.selection.extend(held);
            }
        }
        Ok(())
    }

    /// What was last copied or cut, as YAML, for the system's clipboard.
    pub fn copied(&self) -> &str {
        &self.clipboard.text
    }

    /// Takes the text of the system's clipboard as what [`Action::Paste`] adds.
    pub fn set_copied(&mut self, text: &str, session: &EditSession) {
        if text != self.clipboard.text {
            self.clipboard = Clipboard::read(text, |time| session.sequence().time(time).ok());
        }
    }

    /// Shades what the preview's route leaps over, and the clips that its conditions turn off.
    pub fn follow(&mut self, preview: &Preview) {
        if self.branch_revision.replace(preview.revision()) != Some(preview.revision()) {
            self.branch = preview.branch().clone();
        }
    }

    fn select_new(&mut self, applied: &Applied) {
        if let [first, ..] = applied.created() {
            (self.selection, self.scroll_to) = (applied.created().to_vec(), Some(*first));
        }
    }

    /// What is selected, with the latest last.
    pub fn selection(&self) -> &[Item] {
        &self.selection
    }

    /// Selects these, and scrolls to the first.
    pub fn select(&mut self, items: impl IntoIterator<Item = Item>) {
        self.selection = items.into_iter().collect();
        self.scroll_to = self.selection.first().copied();
    }

    /// Whether a drag is in progress. Escape cancels it; other keys should wait.
    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Whether drags snap to other items and the playhead. They always go by whole frames.
    pub fn snaps(&self) -> bool {
        !self.is_snapping_off
    }

    /// Sets whether drags snap.
    pub fn set_snaps(&mut self, snaps: bool) {
        self.is_snapping_off = !snaps;
    }

    /// Zooms to the whole sequence.
    pub fn fit(&mut self) {
        self.is_fitted = false;
    }

    /// Zooms in by a factor, keeping a time where it is, or the nearer edge if that is out of view.
    pub fn zoom(&mut self, factor: f32, about: Time) {
        self.axis.zoom_about(self.axis.x.clamp(self.axis.place(about)), factor);
    }

    /// Turns the page if a time is out of view.
    pub fn reveal(&mut self, time: Time) {
        self.axis.reveal(time);
    }

    /// Has the waveforms read again, after a sound file has changed.
    pub fn forget_waveforms(&mut self) {
        self.waveforms = Waveforms::default();
    }

    /// Where a time was drawn, in points from the left of the screen.
    pub fn x_of(&self, time: Time) -> f32 {
        self.axis.place(time)
    }
}

impl LanesUi<'_> {
    fn rows(&mut self, ui: &mut Ui, rows: &[Row]) {
        let back = ui.interact(self.body, self.id.with("back"), Sense::CLICK | Sense::DRAG);
        let row_at = |at: Pos2| rows.iter().find(|row| row.y.contains(at.y));
        if back.clicked() || back.secondary_clicked() {
            let at = back.interact_pointer_pos().unwrap_or(self.body.min);
            self.lanes.menu_time = self.frame_at(at.x);
            let track = row_at(at).and_then(Row::track).filter(|_| back.secondary_clicked());
            self.lanes.selection = track.map(Item::Track).into_iter().collect();
            if let Some(row) = row_at(at).filter(|_| back.double_clicked()) {
                self.add_to(row);
            }
        }
        back.context_menu(|ui| self.lane_menu(ui));
        let kept = if ui.input(|it| it.modifiers.shift) {
            self.lanes.selection.clone()
        } else {
            Vec::new()
        };
        self.grab(&back, || Dragged::Marquee { kept });

        let body = self.body;
        let shown = || rows.iter().filter(|row| row.y.intersects(body.y_range()));
        for row in shown() {
            let is_chosen = row.track().is_some_and(|it| self.selected.contains(&it.into()));
            let fill =
                if matches!(row.content, Content::Nothing) { theme::WELL } else { theme::LANE };
            let fill = fill.lerp_to_gamma(theme::CHOSEN, if is_chosen { 0.3 } else { 0.0 });
            ui.painter().rect_filled(row.rect(body), 0.0, fill);
        }
        self.grid(ui.painter());
        for row in shown() {
            let track = row.track().and_then(|id| self.view.track(id));
            match (&row.content, track) {
                (Content::Clips, Some(track)) => self.clips(ui, track, row.rect(body)),
                (Content::Markers, Some(track)) => self.markers(ui, track, row.rect(body)),
                (Content::Curves(curves), _) => self.curves(ui, row, curves),
                _ => {}
            }
        }
        for span in &self.lanes.branch.skipped {
            let across = self.lanes.axis.place(span.start)..=self.lanes.axis.place(span.end);
            let skipped = Rect::from_x_y_ranges(across, body.y_range());
            ui.painter().rect_filled(skipped, 0.0, Color32::from_black_alpha(130));
        }
        if rows.is_empty() {
            let hint = "No tracks yet. Drag a sound here, or add a track with the + at the left.";
            let font = FontId::proportional(14.0);
            ui.painter().text(body.center(), egui::Align2::CENTER_CENTER, hint, font, theme::FAINT);
        }
    }

    fn frame_at(&self, x: f32) -> Time {
        let time = self.lanes.axis.time(x).max(Time::ZERO);
        crate::timecode::nearest_frame(time, self.view.sequence().fps())
    }

    /// A part of the picture that takes the pointer, and that screen readers and tests know as `name`.
    fn handle(
        &self,
        ui: &Ui,
        rect: Rect,
        salt: impl egui::AsIdSalt,
        name: impl Fn() -> String,
    ) -> Response {
        let response = ui.interact(rect, self.id.with(salt), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
        response
    }

    /// A tooltip, which keeps out of the way of a drag.
    fn explain(&self, response: Response, text: impl FnOnce() -> String) -> Response {
        if self.lanes.gesture.is_some() {
            return response;
        }
        response.on_hover_ui_at_pointer(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(text());
        })
    }

    /// Selects an item that was clicked, or that is about to be dragged.
    fn pick(&mut self, response: &Response, item: Item) {
        let adds = response.ctx.input(|it| it.modifiers.shift || it.modifiers.command);
        let selection = &mut self.lanes.selection;
        let is_taken =
            response.drag_started_by(egui::PointerButton::Primary) || response.secondary_clicked();
        if response.clicked() && adds {
            match selection.iter().position(|it| *it == item) {
                Some(place) => _ = selection.remove(place),
                None => selection.push(item),
            }
        } else if response.clicked() || (is_taken && !self.selected.contains(&item)) {
            *selection = vec![item];
        }
    }

    /// Makes an item selectable and movable, with its menu.
    fn movable(&mut self, response: &Response, item: Item) {
        self.item_rects.push((item, response.rect));
        self.pick(response, item);
        self.grab(response, || Dragged::Move { item, value: None });
        response.context_menu(|ui| self.item_menu(ui, item));
    }

    fn colour_of(&self, track: Option<TrackId>) -> Color32 {
        match track.and_then(|id| self.view.track(id)) {
            Some(track) if track.is_muted() => theme::RAISED.lerp_to_gamma(theme::FAINT, 0.3),
            Some(track) => theme::of_kind(track.info()),
            None => theme::ACCENT,
        }
    }

    fn seek_to(&mut self, item: Item) {
        self.response.seek = time_of(self.view, item);
    }
}

fn items_of(track: &TrackView) -> impl Iterator<Item = Item> {
    let clips = track.clips().iter().map(|it| Item::from(it.id()));
    clips.chain(track.markers().iter().map(|it| it.id().into()))
}

fn within(ui: &mut Ui, salt: &str, rect: Rect) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect));
    child.shrink_clip_rect(rect);
    child
}
