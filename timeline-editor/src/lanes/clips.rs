//! A track's clips: bodies, eases, and the handles that trim and ease them.

use egui::{Color32, CursorIcon, Mesh, Painter, Rangef, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use timeline_core::Time;
use timeline_tracks::edit::{ClipView, Edge, TrackView};
use timeline_tracks::kind::Media;

use super::{LanesUi, gesture::Dragged};
use crate::{text::caption, theme, timecode};

/// A clip narrower than this is only a mark, until the user zooms in.
const NARROW: f32 = 4.0;

impl LanesUi<'_> {
    pub(super) fn clips(&mut self, ui: &Ui, track: &TrackView, row: Rect) {
        let (axis, painter) = (self.lanes.axis, ui.painter());
        let colour = self.colour_of(Some(track.id()));
        let fill = theme::LANE.lerp_to_gamma(colour, 0.45);
        let y = row.y_range().shrink(2.0);
        let (mut shown, mut covered) = (Vec::new(), f32::MIN);
        for clip in track.clips_in(axis.span()) {
            let (left, right) = (axis.place(clip.start()), axis.place(clip.end()));
            let near = row.x_range().expand(20.0);
            let rect =
                Rect::from_x_y_ranges(near.clamp(left)..=near.clamp(right.max(left + NARROW)), y);
            let is_chosen = self.selected.contains(&clip.id().into());
            if right - left >= NARROW || left >= covered || is_chosen {
                covered = left + NARROW;
                shown.push((clip, rect, is_chosen));
            } else {
                self.item_rects.push((clip.id().into(), rect));
            }
        }

        for &(clip, rect, is_chosen) in &shown {
            let reach = [clip.active_span().start, clip.active_span().end];
            let [from, to] = reach
                .map(|it| row.x_range().clamp(axis.place(it.clamp(-Time::LIMIT, Time::LIMIT))));
            if clip.active_span() != clip.span() {
                painter.hline(from..=to, y.center(), Stroke::new(2.0, fill));
            }
            let fill = fill.lerp_to_gamma(colour, if is_chosen { 0.3 } else { 0.0 });
            painter.rect_filled(rect, 4.0, fill);
        }
        let has_waveforms = matches!(track.info().plays(), Some((_, Media::Sound)));
        for &(clip, rect, _) in shown.iter().filter(|(_, rect, _)| rect.width() > 2.0 * NARROW) {
            let painter = painter.with_clip_rect(rect.shrink(1.0));
            if has_waveforms {
                let band = rect.with_min_y(rect.top() + 12.0).shrink2(vec2(0.0, 1.0));
                let ink = colour.lerp_to_gamma(Color32::WHITE, 0.35);
                self.lanes.waveforms.paint(&painter, self.view, clip, axis, band, ink);
            }
            self.laps(&painter, clip, rect);
            self.eases(&painter, clip, rect, colour);
        }
        for (place, &(clip, rect, is_chosen)) in shown.iter().enumerate() {
            let edge = if is_chosen {
                Stroke::new(1.5, Color32::WHITE)
            } else {
                Stroke::new(1.0, colour.gamma_multiply(0.8))
            };
            painter.rect_stroke(rect, 4.0, edge, StrokeKind::Inside);
            let blend = if clip.blends_in() { clip.ease_in().duration() } else { Time::ZERO };
            let left = axis.place(clip.start() + blend).max(row.left()) + 6.0;
            let next = shown.get(place + 1).map(|(_, next, _)| next.left()).filter(|it| *it > left);
            let width = next.unwrap_or(f32::MAX).min(rect.right()) - left - 3.0;
            let height = if has_waveforms { rect.top() + 8.5 } else { y.center() };
            // Clear of the ease's line, if there is room after it.
            let spare = (width - 7.0 * title(clip).chars().count() as f32).max(0.0);
            let eased = axis.place(clip.start() + clip.ease_in().duration()) + 2.0 - left;
            let skip = eased.clamp(0.0, spare);
            let at = pos2(left + skip, height);
            caption(painter, at, width - skip, &title(clip), 12.0, Color32::WHITE);

            let is_off = self.lanes.branch.turns_off(track, clip);
            if is_off {
                hatch(painter, rect);
            }
            let off = if is_off { ", turned off" } else { "" };
            let response =
                self.handle(ui, rect, clip.id(), || format!("Clip {}{off}", title(clip)));
            self.movable(&response, clip.id().into());
            if response.double_clicked() {
                self.response.opened = Some(clip.id());
            }
            self.explain(response, || {
                let [start, end] = [clip.start(), clip.end()].map(timecode::seconds);
                let condition = [clip.fields(), track.fields()]
                    .into_iter()
                    .find_map(|it| it.get("if")?.spelling());
                let condition = condition.map_or(String::new(), |it| format!("\nOnly if {it}"));
                format!("{}{off}\n{start} to {end}{condition}", title(clip))
            });
        }
        // After all the bodies, so that an edge under another clip can be reached.
        for &(clip, rect, is_chosen) in shown.iter().filter(|(_, rect, _)| rect.width() > 16.0) {
            let is_lit =
                is_chosen || (ui.rect_contains_pointer(rect) && self.lanes.gesture.is_none());
            for edge in [Edge::Start, Edge::End] {
                self.edge(ui, clip, rect, edge, is_lit);
            }
        }
    }

    /// The cut at a clip's edge, if another clip meets it there and the later one could start sooner.
    fn cut_at(&self, clip: &ClipView, edge: Edge) -> Option<Dragged> {
        let track = self.view.track(clip.track())?;
        let mut others =
            track.clips().iter().filter(|it| it.id() != clip.id() && it.duration() > Time::ZERO);
        let (before, after) = match edge {
            Edge::Start => (others.find(|it| it.end() == clip.start())?, clip),
            Edge::End => (clip, others.find(|it| it.start() == clip.end())?),
        };
        let is_whole = track.info().plays().is_some_and(|(_, media)| media.has_length())
            && after.clip_in() == Time::ZERO
            && !after.is_looping();
        (!is_whole).then(|| Dragged::Roll(before.id(), after.id()))
    }

    fn edge(&mut self, ui: &Ui, clip: &ClipView, rect: Rect, edge: Edge, is_lit: bool) {
        let (word, time, inward, blends) = match edge {
            Edge::Start => ("start", clip.start(), 1.0, clip.blends_in()),
            Edge::End => ("end", clip.end(), -1.0, clip.blends_out()),
        };
        let x = self.lanes.axis.place(time);
        let strip =
            Rect::from_x_y_ranges(Rangef::point(x + 3.0 * inward).expand(3.0), rect.y_range());
        let name = || format!("Trim the {word} of {}", title(clip));
        let response = self.handle(ui, strip, (clip.id(), word), name);
        if response.hovered() {
            ui.painter().rect_filled(strip.shrink(1.0), 2.0, Color32::from_white_alpha(150));
        }
        let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
        self.pick(&response, clip.id().into());
        let is_alone = ui.input(|it| it.modifiers.command);
        let cut = if response.drag_started() && !is_alone { self.cut_at(clip, edge) } else { None };
        self.grab(&response, || cut.unwrap_or(Dragged::Trim(clip.id(), edge)));
        // Where clips overlap, the overlap is the ease.
        if blends || rect.width() < 30.0 {
            return;
        }
        let eased = match edge {
            Edge::Start => time + clip.ease_in().duration(),
            Edge::End => time - clip.ease_out().duration(),
        };
        let axis = self.lanes.axis;
        let inside = Rangef::new(axis.place(clip.start()), axis.place(clip.end())).shrink(5.0);
        let centre = pos2(inside.clamp(axis.place(eased)), rect.top() + 5.0);
        let name = || format!("Ease the {word} of {}", title(clip));
        let knob = Rect::from_center_size(centre, vec2(11.0, 11.0));
        let response = self.handle(ui, knob, (clip.id(), word, "ease"), name);
        if is_lit || response.hovered() {
            let radius = if response.hovered() { 4.5 } else { 3.2 };
            ui.painter().circle(centre, radius, Color32::WHITE, Stroke::new(1.0, theme::LINE));
        }
        let response =
            self.explain(response.on_hover_cursor(CursorIcon::Grab), || "Drag to ease".into());
        self.pick(&response, clip.id().into());
        self.grab(&response, || Dragged::Ease(clip.id(), edge));
    }

    /// The weight as a line through each ease, with what it loses in shade.
    fn eases(&self, painter: &Painter, clip: &ClipView, rect: Rect, colour: Color32) {
        const STEPS: usize = 20;
        let [start, end] = [clip.start(), clip.end()];
        let eases = [
            (clip.ease_in(), start, 1, clip.blends_in()),
            (clip.ease_out(), end, -1, clip.blends_out()),
        ];
        for (ease, edge, inward, blends) in eases {
            if ease.duration() == Time::ZERO {
                continue;
            }
            let points = (0..=STEPS).map(|step| {
                let length =
                    Time::from_secs_f64(ease.duration().as_secs_f64() * step as f64 / STEPS as f64);
                let weight = if inward > 0 { ease.rising(length) } else { ease.falling(length) };
                let y = egui::lerp(rect.bottom() - 1.0..=rect.top() + 1.0, weight as f32);
                pos2(self.lanes.axis.place(edge + length * inward), y)
            });
            let (points, mut mesh) = (points.collect::<Vec<_>>(), Mesh::default());
            let shade = Color32::from_black_alpha(if blends { 50 } else { 125 });
            for (step, point) in points.iter().enumerate() {
                mesh.colored_vertex(pos2(point.x, rect.top()), shade);
                mesh.colored_vertex(*point, shade);
                if let Some(first) = (2 * step as u32).checked_sub(2) {
                    mesh.add_triangle(first, first + 1, first + 2);
                    mesh.add_triangle(first + 1, first + 2, first + 3);
                }
            }
            painter.add(mesh);
            painter.line(points, Stroke::new(1.0, colour.lerp_to_gamma(Color32::WHITE, 0.3)));
        }
    }

    /// A notch wherever the source ends: once, or on each lap.
    fn laps(&self, painter: &Painter, clip: &ClipView, rect: Rect) {
        let is_even = clip.speed_ramp().is_none() && !clip.is_reversed();
        let Some(length) = clip.source_length().filter(|it| is_even && *it > Time::ZERO) else {
            return;
        };
        let across =
            |source: Time| self.lanes.axis.place(clip.start() + clip.speed().time_to_cover(source));
        let lap = across(length) - across(Time::ZERO);
        let clip_in =
            if clip.is_looping() { clip.clip_in().wrapped(length) } else { clip.clip_in() };
        if lap < 8.0 || clip_in >= length {
            return;
        }
        let first = across(length - clip_in);
        let hidden = ((rect.left() - first) / lap).floor().max(0.0) as usize;
        let laps = if clip.is_looping() { hidden..usize::MAX } else { 0..1 };
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(140));
        for x in laps.map(|it| first + it as f32 * lap).take_while(|x| *x < rect.right() - 2.0) {
            painter.vline(x, rect.bottom() - 7.0..=rect.bottom(), stroke);
        }
    }
}

/// Marks a clip that does not play.
fn hatch(painter: &Painter, rect: Rect) {
    let painter = painter.with_clip_rect(rect.shrink(1.0));
    painter.rect_filled(rect, 4.0, Color32::from_black_alpha(120));
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(28));
    for step in 0..((rect.width() + rect.height()) / 9.0) as usize {
        let top = rect.left_top() + vec2(9.0 * step as f32, 0.0);
        painter.line_segment([top, top + vec2(-1.0, 1.0) * rect.height()], stroke);
    }
}

/// What a designer knows the clip by: its id if it has one and no name.
fn title(clip: &ClipView) -> String {
    let id = clip.fields().get("id").filter(|_| clip.fields().get("name").is_none());
    match id.and_then(|id| id.spelling()) {
        Some(id) if !clip.name().contains(id) => format!("{id} · {}", clip.name()),
        _ => clip.name().replace('\n', " "),
    }
}
