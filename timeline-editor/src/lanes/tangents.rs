//! The handles that shape a curve on either side of a selected key.

use egui::{Color32, CursorIcon, Modifiers, Pos2, Rect, Stroke, Ui, pos2, vec2};
use timeline_core::{Ease, Key};
use timeline_tracks::{
    document::{KeySpec, Value},
    edit::{CurveView, Edge, Edit, KeyView},
};

use super::{LanesUi, axis::Axis, curves::ValueAxis, gesture::Dragged};
use crate::{items::on_ruler, numbers, theme};

/// One number of a curve, from one key to the next.
struct Segment<'a> {
    views: [&'a KeyView; 2],
    keys: [Key; 2],
}

/// A handle at one end of the segment that starts at a key.
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    /// Places in the view's curves and in that curve's keys.
    curve: usize,
    key: usize,
    part: usize,
    edge: Edge,
    scale: ValueAxis,
}

impl<'a> Segment<'a> {
    fn of(curve: &'a CurveView, place: usize, part: usize) -> Option<Self> {
        let views = [curve.keys().get(place)?, curve.keys().get(place + 1)?];
        let [first, last] = views.map(|view| {
            let spec: KeySpec<Value> =
                view.fields().read().ok().filter(|_| !matches!(view.value(), Value::Bool(_)))?;
            spec.key(view.time(), *view.numbers().get(part)?, part, curve.width()).ok()
        });
        let segment = Self { views, keys: [first?, last?] };
        let has_shape = match segment.keys[0].ease() {
            Some(ease) => !matches!(ease, Ease::Step | Ease::Keyed(_)) && segment.rise() != 0.0,
            None => segment.slopes().iter().all(|it| it.is_finite()),
        };
        (has_shape && segment.seconds() > 0.0).then_some(segment)
    }

    fn seconds(&self) -> f64 {
        (self.keys[1].time() - self.keys[0].time()).as_secs_f64()
    }

    fn rise(&self) -> f64 {
        self.keys[1].value() - self.keys[0].value()
    }

    fn is_straight(&self) -> bool {
        self.keys[0].out_tangent().or(self.keys[1].in_tangent()).is_none()
    }

    /// On leaving the first key, and on arriving at the second.
    fn slopes(&self) -> [f64; 2] {
        let usual = if self.is_straight() { self.rise() / self.seconds() } else { 0.0 };
        [self.keys[0].out_tangent(), self.keys[1].in_tangent()].map(|it| it.unwrap_or(usual))
    }

    /// The control points of its ease. For a named one they are those with its slopes at the ends.
    fn controls(&self) -> Option<[f64; 4]> {
        const STEP: f64 = 1e-3;
        let ease = self.keys[0].ease()?;
        let written = self.views[0].fields().get("ease").and_then(numbers::read::<4>);
        let third = |change: f64| (change / STEP / 3.0).clamp(-1.5, 1.5);
        let fitted = [
            1.0 / 3.0,
            third(ease.apply(STEP)),
            2.0 / 3.0,
            1.0 - third(1.0 - ease.apply(1.0 - STEP)),
        ];
        Some(written.map_or(fitted, |it| it.map(f64::from)))
    }

    /// A handle, as a share of the segment's length and a value.
    fn handle(&self, edge: Edge) -> (f64, f64) {
        let ([first, last], [leaving, arriving]) = (&self.keys, self.slopes());
        match (self.controls(), edge) {
            (Some([x, y, ..]), Edge::Start) | (Some([.., x, y]), Edge::End) => {
                (x, first.value() + y * self.rise())
            }
            (None, Edge::Start) => {
                (first.out_weight(), first.value() + leaving * first.out_weight() * self.seconds())
            }
            (None, Edge::End) => (
                1.0 - last.in_weight(),
                last.value() - arriving * last.in_weight() * self.seconds(),
            ),
        }
    }

    fn across(&self, curve: &CurveView, axis: Axis) -> Option<[f32; 2]> {
        let [from, to] = self.views.map(|key| on_ruler(curve, key.time()).map(|it| axis.place(it)));
        Some([from?, to?])
    }
}

impl Tangent {
    /// The edits that put it under the pointer. With Shift it reaches further too, and with Alt it
    /// leaves the key's other tangent behind.
    pub fn edits(
        self,
        curves: &[CurveView],
        axis: Axis,
        at: Pos2,
        modifiers: Modifiers,
    ) -> Option<Vec<Edit>> {
        let (curve, is_start) = (curves.get(self.curve)?, self.edge == Edge::Start);
        let segment = Segment::of(curve, self.key, self.part)?;
        let [from, to] = segment.across(curve, axis)?;
        let (share, value) = (f64::from((at.x - from) / (to - from)), self.scale.value_at(at.y));
        // `end` is 0 for the segment's first key, and 1 for its last.
        let set = |end: usize, field: &str, value| Edit::Set {
            item: segment.views[end].id().into(),
            field: field.into(),
            value,
        };
        if let Some(mut controls) = segment.controls() {
            let point = [share.clamp(0.0, 1.0), (value - segment.keys[0].value()) / segment.rise()];
            controls[if is_start { 0..2 } else { 2..4 }].copy_from_slice(&point);
            return Some(vec![set(0, "ease", numbers::list(&controls.map(|it| it as f32), 2))]);
        }
        let end = usize::from(!is_start);
        let reach = if is_start { share } else { 1.0 - share }.clamp(0.02, 1.0);
        let slope = (value - segment.keys[end].value()) / (reach * segment.seconds())
            * if is_start { 1.0 } else { -1.0 };
        // A field has a number for each part of the value, and the other parts keep theirs.
        let each = |place: usize, own: Option<f64>, of: &dyn Fn(&Segment) -> f64| {
            let parts = (0..curve.width()).map(|part| {
                let old = || Segment::of(curve, place, part).map_or(0.0, |it| of(&it));
                numbers::rounded(own.filter(|_| part == self.part).unwrap_or_else(old), 3)
            });
            let mut parts: Vec<_> = parts.collect();
            if parts.len() == 1 { parts.remove(0) } else { parts.into_iter().collect() }
        };
        const TANGENTS: [&str; 2] = ["out_tangent", "in_tangent"];
        let slopes = |place, own, end: usize| each(place, own, &|it| it.slopes()[end]);
        let mut edits = vec![set(end, TANGENTS[end], slopes(self.key, Some(slope), end))];
        if segment.is_straight() {
            edits.push(set(1 - end, TANGENTS[1 - end], slopes(self.key, None, 1 - end)));
        }
        let key = &segment.keys[end];
        let other = if is_start { self.key.checked_sub(1) } else { Some(self.key + 1) };
        let is_joined =
            key.in_tangent().is_some() && key.in_tangent() == key.out_tangent() && !modifiers.alt;
        if let Some(other) =
            other.filter(|it| is_joined && Segment::of(curve, *it, self.part).is_some())
        {
            edits.push(set(end, TANGENTS[1 - end], slopes(other, Some(slope), 1 - end)));
        }
        if modifiers.shift {
            let weight = |it: &Segment| [it.keys[0].out_weight(), it.keys[1].in_weight()][end];
            let field = ["out_weight", "in_weight"][end];
            edits.push(set(end, field, each(self.key, Some(reach), &weight)));
        }
        Some(edits)
    }
}

impl LanesUi<'_> {
    /// The handles of one key, which is drawn at `at` for one part of its value.
    pub(super) fn tangents(
        &mut self,
        ui: &Ui,
        [curve, key, part]: [usize; 3],
        (at, name): (Pos2, &str),
        scale: ValueAxis,
        row: Rect,
    ) {
        let view = &self.view.curves()[curve];
        for (edge, first, word) in
            [(Edge::Start, Some(key), "leaving"), (Edge::End, key.checked_sub(1), "reaching")]
        {
            let Some((first, segment)) =
                first.and_then(|it| Some((it, Segment::of(view, it, part)?)))
            else {
                continue;
            };
            let Some([from, to]) = segment.across(view, self.lanes.axis) else { continue };
            let (share, value) = segment.handle(edge);
            let mut way = pos2(egui::lerp(from..=to, share as f32), scale.place(value)) - at;
            // A steep one is cut short, so that it can be reached.
            let room = if way.y < 0.0 { at.y - row.top() } else { row.bottom() - at.y } - 4.0;
            way *= (room / way.y.abs()).clamp(0.05, 1.0);
            let rect = Rect::from_center_size(at + way, vec2(12.0, 12.0));
            let response = self.handle(ui, rect, ("tangent", curve, key, part, word), || {
                format!("Handle {word} {name}")
            });
            let painter = ui.painter().with_clip_rect(row);
            painter.line_segment([at, at + way], Stroke::new(1.0, Color32::from_white_alpha(150)));
            let radius = if response.hovered() { 4.5 } else { 3.5 };
            painter.circle(at + way, radius, theme::LANE, Stroke::new(1.5, Color32::WHITE));
            let tangent = Tangent { curve, key: first, part, edge, scale };
            self.grab(&response.on_hover_cursor(CursorIcon::Grab), || Dragged::Tangent(tangent));
        }
    }
}
