//! Keys, on the curves that they make.

use egui::{Color32, Painter, Pos2, Rangef, Rect, Shape, Stroke, Ui, pos2, vec2};
use timeline_tracks::edit::{CurveView, Item, KeyView, format_value};

use super::{
    LanesUi, Request,
    gesture::Dragged,
    rows::{Content, Row},
};
use crate::{
    action::{self, Action},
    items::{on_curve, on_ruler},
    numbers,
    text::caption,
    theme,
};

/// Where values lie up a row.
#[derive(Clone, Copy)]
pub(super) struct ValueAxis {
    low: f64,
    high: f64,
    y: Rangef,
}

impl ValueAxis {
    fn around<'a>(curves: impl Iterator<Item = &'a CurveView>, y: Rangef) -> Self {
        let numbers = curves.flat_map(|it| it.keys()).flat_map(|it| it.numbers());
        let (low, high) =
            numbers.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
        match high - low {
            1e-9.. => Self { low, high, y },
            0.0.. => Self { low: low - 1.0, high: high + 1.0, y },
            _ => Self { low: 0.0, high: 1.0, y },
        }
    }

    pub fn value_at(&self, y: f32) -> f64 {
        self.low + f64::from((self.y.max - y) / self.y.span()) * (self.high - self.low)
    }

    pub fn place(&self, value: f64) -> f32 {
        self.y.max
            - ((value - self.low) / (self.high - self.low)).clamp(-9.0, 9.0) as f32 * self.y.span()
    }

    /// `value` after a drag downward, with no more digits than a point is worth.
    pub fn dragged(&self, value: f64, points: f32) -> f64 {
        let worth = (self.high - self.low) / f64::from(self.y.span());
        let unit = 10_f64.powf(worth.log10().round());
        ((value - f64::from(points) * worth) / unit).round() * unit
    }
}

impl LanesUi<'_> {
    pub(super) fn curves(&mut self, ui: &Ui, row: &Row, places: &[usize]) {
        let (view, axis, rect) = (self.view, self.lanes.axis, row.rect(self.body));
        let (painter, is_open) = (ui.painter().with_clip_rect(rect), row.fold == Some(true));
        let curves = || places.iter().map(|place| &view.curves()[*place]);
        // The scale stays as it was while a key is dragged, or the key would never leave the edge.
        let source = self.lanes.gesture.as_ref().map_or(view, |gesture| &gesture.before);
        let margin = if is_open { 16.0 } else { 5.0 };
        let scale = ValueAxis::around(
            places.iter().filter_map(|it| source.curves().get(*it)),
            rect.y_range().shrink(margin),
        );
        let colour = self.colour_of(row.track());
        for value in [scale.low, scale.high].into_iter().filter(|_| is_open) {
            let y = scale.place(value);
            painter.hline(rect.x_range(), y, Stroke::new(1.0, Color32::from_white_alpha(14)));
            let text = numbers::decimal(value, 3);
            caption(&painter, pos2(rect.left() + 18.0, y - 7.0), 44.0, &text, 11.0, theme::FAINT);
        }
        for (&own, curve) in places.iter().zip(curves()) {
            let ink = |part: usize| if curve.width() > 1 { theme::AXES[part % 4] } else { colour };
            let across = match curve.owner() {
                Item::Clip(id) => view.clip(id).map_or(rect.x_range(), |it| {
                    Rangef::new(axis.place(it.start()), axis.place(it.end()))
                }),
                _ => rect.x_range(),
            };
            if !across.intersects(rect.x_range()) {
                continue;
            }
            let across = across.intersection(rect.x_range());
            for part in 0..curve.width() {
                let points = (0..=(across.span() / 3.0).ceil() as usize).filter_map(|step| {
                    let x = (across.min + 3.0 * step as f32).min(across.max);
                    let value = curve.value_at(part, on_curve(curve, axis.time(x)))?;
                    Some(pos2(x, scale.place(value)))
                });
                let stroke =
                    Stroke::new(1.4, ink(part).gamma_multiply(if is_open { 1.0 } else { 0.6 }));
                painter.line(points.collect(), stroke);
            }
            let mut last = f32::MIN;
            for (place, key) in curve.keys().iter().enumerate() {
                let Some(x) = on_ruler(curve, key.time()).map(|it| axis.place(it)) else {
                    continue;
                };
                let is_crowded =
                    (x - last).abs() < 4.0 && !self.selected.contains(&key.id().into());
                if !rect.x_range().expand(8.0).contains(x) || is_crowded {
                    continue;
                }
                last = x;
                let name = |part: &str| format!("Key {}{part} of {}", place + 1, row.name);
                if !is_open || key.numbers().is_empty() {
                    self.key(ui, key, pos2(x, rect.center().y), colour, None, name(""));
                    continue;
                }
                for (part, value) in key.numbers().iter().enumerate() {
                    let name =
                        if curve.width() > 1 { name(&format!(".{}", part + 1)) } else { name("") };
                    let at = pos2(x, rect.y_range().shrink(5.0).clamp(scale.place(*value)));
                    if self.selected.contains(&key.id().into()) {
                        self.tangents(ui, [own, place, part], (at, &name), scale, rect);
                    }
                    self.key(ui, key, at, ink(part), Some((part, scale)), name);
                }
            }
        }
    }

    fn key(
        &mut self,
        ui: &Ui,
        key: &KeyView,
        at: Pos2,
        colour: Color32,
        value: Option<(usize, ValueAxis)>,
        name: String,
    ) {
        let (item, rect) = (Item::from(key.id()), Rect::from_center_size(at, vec2(12.0, 14.0)));
        let response =
            self.handle(ui, rect, (key.id(), value.map(|(part, _)| part)), || name.clone());
        diamond(ui.painter(), at, colour, self.selected.contains(&item) || response.hovered());
        self.movable(&response, item);
        self.grab(&response, || Dragged::Move { item, value });
        if response.double_clicked() {
            self.seek_to(item);
        }
        self.explain(response, || format_value(key.value()));
    }

    /// What a double click on an empty part of a row does.
    pub(super) fn add_to(&mut self, row: &Row) {
        let time = self.lanes.menu_time;
        let edit = match &row.content {
            Content::Curves(places) => {
                let mut curves = places.iter().map(|place| &self.view.curves()[*place]);
                let curve = curves.find(|curve| match curve.owner() {
                    Item::Clip(id) => {
                        self.view.clip(id).is_some_and(|it| it.span().contains(&time))
                    }
                    _ => true,
                });
                curve.and_then(|curve| action::key_at(curve, time))
            }
            Content::Markers => {
                let items: Vec<_> = row.track().map(Item::Track).into_iter().collect();
                let scope = action::Selection { view: self.view, items: &items, playhead: time };
                scope.edits(Action::AddMarker, &self.lanes.clipboard).unwrap_or_default().pop()
            }
            _ => None,
        };
        self.request = edit.map(Request::Edit);
    }
}

fn diamond(painter: &Painter, at: Pos2, colour: Color32, is_lit: bool) {
    let corners = [(0., -1.), (1., 0.), (0., 1.), (-1., 0.)].map(|(x, y)| at + vec2(x, y) * 5.5);
    let fill = colour.lerp_to_gamma(Color32::WHITE, if is_lit { 1.0 } else { 0.15 });
    painter.add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.0, theme::LINE)));
}
