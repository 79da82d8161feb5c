//! A drag, from the press to the release, as edits to the sequence as it was at the press.

use egui::{
    Align2, Color32, FontId, Key, Modifiers, PointerButton, Pos2, Rect, Response, Stroke,
    StrokeKind, Ui, vec2,
};
use timeline_core::Time;
use timeline_tracks::edit::{
    ClipId, Edge, Edit, EditSession, Field, Item, SnapTarget, TrackId, TrackView, View,
    format_value,
};

use super::{
    LanesUi, Request,
    axis::Axis,
    curves::ValueAxis,
    grid::{self, Grid},
    rows::Row,
    tangents::Tangent,
};
use crate::{
    action,
    items::{clip_of, time_of},
    numbers, theme, timecode,
};

/// How near a snapping point must be, in points.
const REACH: f32 = 7.0;

/// What a drag moves.
pub(super) enum Dragged {
    /// The selection, by this item. A key in an open row is also held by a part of its value.
    Move {
        item: Item,
        value: Option<(usize, ValueAxis)>,
    },
    Trim(ClipId, Edge),
    /// The cut between two clips.
    Roll(ClipId, ClipId),
    Ease(ClipId, Edge),
    Tangent(Tangent),
    /// Where a jump or a choice leads: the marker, the field, and its time.
    Destination(Item, Field, Time),
    Label {
        name: String,
        time: Time,
    },
    Track(TrackId),
    Marquee {
        kept: Vec<Item>,
    },
    Playhead,
}

pub(super) struct Gesture {
    dragged: Dragged,
    pub before: View,
    items: Vec<Item>,
    /// The press, as a time and a height among the rows, which scrolling leaves alone.
    origin: (Time, f32),
    /// In order. Empty if it does not snap.
    snap_points: Vec<Time>,
    /// The last that the session was given.
    edits: Vec<Edit>,
}

/// Where the pointer is now.
struct Pointer<'a> {
    axis: Axis,
    at: Pos2,
    by: Time,
    down: f32,
    track: Option<&'a TrackView>,
    modifiers: Modifiers,
}

/// What a drag comes to.
#[derive(Default)]
struct Plan {
    name: &'static str,
    edits: Vec<Edit>,
    snapped: Option<Time>,
    /// Shown by the pointer.
    readout: String,
}

impl Gesture {
    /// The shift near the pointer's that puts one of `edges` on a snapping point, and that point.
    fn snap(&self, edges: &[Time], pointer: &Pointer) -> Option<(Time, Time)> {
        let near = edges.iter().flat_map(|&edge| {
            let after = self.snap_points.partition_point(|it| *it < edge + pointer.by);
            self.snap_points
                .iter()
                .skip(after.saturating_sub(1))
                .take(2)
                .map(move |it| (*it - edge, *it))
        });
        let miss = |(by, _): &(Time, Time)| (*by - pointer.by).abs();
        near.min_by_key(miss)
            .filter(|it| !pointer.modifiers.alt && miss(it) <= pointer.axis.length(REACH))
    }

    /// Where one edge comes to: on a snapping point, or else on its grid.
    fn land(&self, edge: Time, grid: &Grid, pointer: &Pointer) -> (Time, Option<Time>) {
        let point = self.snap(&[edge], pointer).map(|(_, point)| point);
        let time =
            point.map_or_else(|| grid.nearest(edge + pointer.by), |point| grid.snapped(point));
        (time.max(Time::ZERO), point.filter(|it| *it == time))
    }

    fn plan(&self, pointer: &Pointer) -> Option<Plan> {
        let (view, fps) = (&self.before, self.before.sequence().fps());
        let (name, edit, snapped, shown) = match &self.dragged {
            Dragged::Move { item, value } => return self.shift(*item, *value, pointer),
            &Dragged::Trim(id, edge) => {
                let (clip, frame) = (view.clip(id)?, fps.time_of(1));
                let (span, grid) = (clip.span(), Grid::of_edge(clip, edge, fps));
                let from = if edge == Edge::Start { span.start } else { span.end };
                let (to, snapped) = self.land(from, &grid, pointer);
                let (to, length) = match edge {
                    Edge::Start => (to.min(grid.nearest(span.end - frame)), span.end - to),
                    Edge::End => (to.max(grid.nearest(span.start + frame)), to - span.start),
                };
                let mut edits = vec![Edit::Trim { clip: id, edge, to }];
                if edge == Edge::End {
                    edits.extend(grid::keep_followers_short(view, clip, to));
                }
                let readout = self.readout(length.max(frame));
                return Some(Plan { name: "trim", edits, snapped, readout });
            }
            &Dragged::Roll(before, after) => {
                let (first, second, frame) =
                    (view.clip(before)?, view.clip(after)?, fps.time_of(1));
                let grid = Grid::of_edge(first, Edge::End, fps);
                let (to, snapped) = self.land(first.end(), &grid, pointer);
                let has_source = second.source_length().is_some_and(|it| it > Time::ZERO)
                    && !second.is_looping();
                let source = has_source
                    .then(|| second.start() - second.speed().time_to_cover(second.clip_in()));
                let earliest =
                    grid.nearest(first.start() + frame).max(source.unwrap_or(Time::ZERO));
                let to = to.min(grid.nearest(second.end() - frame)).max(earliest);
                ("roll", Edit::Roll { before, after, to }, snapped.filter(|it| *it == to), to)
            }
            Dragged::Tangent(tangent) => {
                let edits =
                    tangent.edits(view.curves(), pointer.axis, pointer.at, pointer.modifiers)?;
                let Some(Edit::Set { field, value, .. }) = edits.first() else { return None };
                let readout = format!("{field}: {}", format_value(value));
                return Some(Plan { name: "shape curve", edits, snapped: None, readout });
            }
            Dragged::Destination(item, field, time) => {
                let (to, snapped) =
                    self.land(*time, &Grid::of_time(None, Time::ZERO, fps), pointer);
                let mut labels = view.sequence().times().labels();
                let label = labels.find(|(_, time)| *time == to).map(|(name, _)| name.into());
                let value = label.unwrap_or(timecode::written(to, fps));
                ("redirect", Edit::Set { item: *item, field: field.clone(), value }, snapped, to)
            }
            &Dragged::Ease(id, edge) => {
                let clip = view.clip(id)?;
                let [rise, fall] = [clip.ease_in(), clip.ease_out()].map(|it| it.duration());
                let (length, other) = if edge == Edge::Start {
                    (rise + pointer.by, fall)
                } else {
                    (fall - pointer.by, rise)
                };
                let duration = timecode::nearest_frame(length, fps)
                    .min(clip.duration() - other)
                    .max(Time::ZERO);
                ("ease", Edit::SetEase { clip: id, edge, duration }, None, duration)
            }
            Dragged::Label { name, time } => {
                let written = view.declaration("labels", name).map(|(_, written)| written);
                let (time, snapped) =
                    self.land(*time, &Grid::of_time(written, *time, fps), pointer);
                ("move label", Edit::SetLabel { name: name.clone(), time }, snapped, time)
            }
            _ => return None,
        };
        Some(Plan { name, edits: vec![edit], snapped, readout: self.readout(shown) })
    }

    fn shift(
        &self,
        item: Item,
        value: Option<(usize, ValueAxis)>,
        pointer: &Pointer,
    ) -> Option<Plan> {
        let view = &self.before;
        let start = time_of(view, item)?;
        let clip = clip_of(view, item);
        let snap = self.snap(&[start, clip.map_or(start, |it| it.end())], pointer);
        let fps = view.sequence().fps();
        let grid = match clip {
            // Several go by whole frames, which suits them all.
            _ if self.items.len() > 1 || pointer.modifiers.command => {
                Grid::of_time(None, start, fps)
            }
            Some(clip) => Grid::of_clip(clip, fps),
            None if matches!(item, Item::Key(id) if view.key(id).is_some_and(|(_, key)| key.time() != start)) => {
                Grid::of_time(None, start, fps)
            }
            None => Grid::of_time(view.fields(item)?.get("time"), start, fps),
        };
        let by = match snap {
            // What is only dragged up or down keeps its time, even between frames.
            _ if pointer.by.abs() < fps.time_of(1).min(pointer.axis.length(3.0)) => Time::ZERO,
            Some((by, _)) => grid.snapped(start + by) - start,
            None => grid.nearest(start + pointer.by) - start,
        };
        let by = if pointer.modifiers.shift { Time::ZERO } else { by.max(-start.max(Time::ZERO)) };
        let snapped = snap.filter(|(wanted, _)| *wanted == by).map(|(_, point)| point);
        let mut plan =
            Plan { name: "move", snapped, readout: self.readout(start + by), ..Plan::default() };
        if by != Time::ZERO {
            plan.edits = action::shift(view, &self.items, by);
            if let Some(clip) = clip.filter(|_| self.items.len() == 1) {
                plan.edits.extend(grid::keep_followers_short(view, clip, clip.end() + by));
            }
        }
        if let Some(clip) = clip {
            let (home, track) = (view.track(clip.track())?, Some(clip.track()));
            let other = pointer.track.filter(|it| it.id() != home.id() && it.kind() == home.kind());
            if pointer.modifiers.command && by != Time::ZERO {
                (plan.name, plan.edits) = ("ripple", vec![Edit::Ripple { track, from: start, by }]);
            } else if let Some(other) = other.filter(|_| self.items.len() == 1) {
                plan.edits.push(Edit::MoveToTrack { clip: clip.id(), track: other.id() });
            }
        }
        if let (Item::Key(id), Some((part, scale))) =
            (item, value.filter(|_| pointer.down.abs() > 3.0))
        {
            let key = view.key(id)?.1;
            let number = scale.dragged(*key.numbers().get(part)?, pointer.down);
            let value = numbers::in_unit_of(key.value(), number);
            plan.readout = format!("{} · {}", plan.readout, value.spelling()?);
            let field = Field::from("value");
            let field = if key.value().as_list().is_some() { field.index(part) } else { field };
            plan.edits.push(Edit::Set { item, field, value });
        }
        Some(plan)
    }

    fn readout(&self, time: Time) -> String {
        format!("{} · {}f", timecode::seconds(time), self.before.sequence().fps().frame_at(time))
    }
}

impl LanesUi<'_> {
    /// Begins a gesture if a drag has just begun on `response`.
    pub(super) fn grab(&mut self, response: &Response, dragged: impl FnOnce() -> Dragged) {
        let press = response
            .drag_started_by(PointerButton::Primary)
            .then(|| response.ctx.input(|it| it.pointer.press_origin()));
        let Some(press) = press.flatten() else { return };
        let (dragged, items) = (dragged(), self.lanes.selection.clone());
        let mut snap_points = Vec::new();
        if self.lanes.snaps() {
            let points = match dragged {
                Dragged::Label { .. } | Dragged::Destination(..) => self.view.snap_points(&[]),
                Dragged::Roll(before, after) => {
                    self.view.snap_points(&[before.into(), after.into()])
                }
                _ => self.view.snap_points(&items),
            };
            let others = points.into_iter().filter(|point| match (&point.target, &dragged) {
                (SnapTarget::Label(label), Dragged::Label { name, .. }) => **label != **name,
                _ => true,
            });
            snap_points = others.map(|point| point.time).chain([self.playhead]).collect();
            snap_points.sort();
        }
        let origin = (self.lanes.axis.time(press.x), press.y + self.lanes.scroll);
        let before = self.view.clone();
        self.lanes.gesture =
            Some(Gesture { dragged, before, items, origin, snap_points, edits: Vec::new() });
    }

    /// It follows the pointer and not the widget, which an edit may move out of view.
    pub(super) fn follow_gesture(&mut self, ui: &Ui, session: &mut EditSession, rows: &[Row]) {
        let Some(mut gesture) = self.lanes.gesture.take() else { return };
        if ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape)) {
            return session.cancel_drag();
        }
        let (at, is_held, modifiers) =
            ui.input(|it| (it.pointer.interact_pos(), it.pointer.primary_down(), it.modifiers));
        if let Some(at) = at {
            let axis = self.lanes.axis;
            let row = rows.iter().find(|row| row.y.contains(at.y));
            let pointer = Pointer {
                axis,
                at,
                by: axis.time(at.x) - gesture.origin.0,
                down: at.y + self.lanes.scroll - gesture.origin.1,
                track: row.and_then(Row::track).and_then(|id| self.view.track(id)),
                modifiers,
            };
            match &gesture.dragged {
                Dragged::Marquee { kept } => {
                    let from = Pos2::new(axis.place(gesture.origin.0), at.y - pointer.down);
                    self.marquee(ui, Rect::from_two_pos(from, at), kept);
                }
                Dragged::Track(track) => {
                    self.reorder(ui, *track, row.filter(|it| it.is_head()), at, is_held)
                }
                _ => {}
            }
            if let Some(plan) = gesture.plan(&pointer) {
                self.guides(ui, &plan, at);
                if plan.edits != gesture.edits {
                    if plan.edits.is_empty() {
                        session.cancel_drag();
                    } else {
                        self.response.refused = session.drag(plan.name, plan.edits.clone()).err();
                    }
                    gesture.edits = plan.edits;
                    ui.ctx().request_repaint();
                }
            }
            if !matches!(gesture.dragged, Dragged::Track(_)) && !self.body.x_range().contains(at.x)
            {
                let beyond = at.x - self.body.x_range().clamp(at.x);
                self.lanes.axis.scroll(
                    beyond.clamp(-80.0, 80.0) * ui.input(|it| it.stable_dt.min(0.05)) * 12.0,
                );
                ui.ctx().request_repaint();
            }
        }
        if is_held {
            self.lanes.gesture = Some(gesture);
        } else {
            session.end_drag();
        }
    }

    fn guides(&self, ui: &Ui, plan: &Plan, at: Pos2) {
        let area = self.body.with_min_y(self.body.top() - super::ruler::HEIGHT);
        let painter = ui.painter_at(area);
        if let Some(time) = plan.snapped {
            let x = self.lanes.axis.place(time);
            painter.vline(x, self.body.y_range(), Stroke::new(1.0, Color32::WHITE));
        }
        let text =
            painter.layout_no_wrap(plan.readout.clone(), FontId::proportional(12.0), theme::TEXT);
        let room = area.shrink2(text.size() / 2.0 + vec2(8.0, 5.0));
        let centre = (at + vec2(0.0, -36.0)).max(room.min).min(room.max);
        let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
        painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4.0, theme::LINE);
        painter.galley(rect.min, text, theme::TEXT);
    }

    fn marquee(&mut self, ui: &Ui, rect: Rect, kept: &[Item]) {
        let (fill, edge) = (theme::ACCENT.gamma_multiply(0.12), Stroke::new(1.0, theme::ACCENT));
        ui.painter_at(self.body).rect(rect, 0.0, fill, edge, StrokeKind::Inside);
        let inside =
            self.item_rects.iter().filter(|(_, spot)| spot.intersects(rect)).map(|(item, _)| *item);
        let mut seen = std::collections::HashSet::new();
        self.lanes.selection =
            kept.iter().copied().chain(inside).filter(|it| seen.insert(*it)).collect();
    }

    /// A track goes above or below the one that it is dropped on, or into a group by its lower half.
    fn reorder(&mut self, ui: &Ui, track: TrackId, row: Option<&Row>, at: Pos2, is_held: bool) {
        let target = row.and_then(|row| Some((row, self.view.track(row.track()?)?)));
        let (Some((row, target)), Some(held)) = (target, self.view.track(track)) else { return };
        if target.id() == track {
            return;
        }
        let is_below = at.y > row.y.center();
        let across = self.body.left() - super::HEADER_WIDTH..=self.body.right();
        let y = if is_below { row.y.max } else { row.y.min };
        ui.painter().hline(across, y, Stroke::new(2.0, theme::ACCENT));
        let (parent, index) = if is_below && target.is_group() {
            (Some(target.id()), 0)
        } else {
            let is_ahead = held.parent() == target.parent() && held.index() < target.index();
            (target.parent(), target.index() + usize::from(is_below) - usize::from(is_ahead))
        };
        if !is_held {
            self.request = Some(Request::Edit(Edit::Reorder { track, parent, index }));
        }
    }
}
