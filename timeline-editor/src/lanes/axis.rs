//! Where times lie across the lanes.

use std::ops::Range;

use egui::Rangef;
use timeline_core::{FrameRate, Time};

/// Room to the left of 0 and to the right of the end, in points.
const MARGIN: f64 = 14.0;
/// Points for each second, at the least and at the most.
const ZOOM: (f64, f64) = (0.002, 20_000.0);

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub x: Rangef,
    /// The second at the left edge.
    from: f64,
    /// Points for each second.
    zoom: f64,
}

impl Default for Axis {
    fn default() -> Self {
        Self { x: Rangef::new(0.0, 1.0), from: 0.0, zoom: 100.0 }
    }
}

impl Axis {
    /// Far beyond the edges it stops, so that shapes keep their precision.
    pub fn place(&self, time: Time) -> f32 {
        self.x.min + ((time.as_secs_f64() - self.from) * self.zoom).clamp(-1e6, 1e6) as f32
    }

    pub fn time(&self, x: f32) -> Time {
        Time::from_secs_f64(self.from + f64::from(x - self.x.min) / self.zoom)
    }

    /// The time that a distance stands for.
    pub fn length(&self, points: f32) -> Time {
        Time::from_secs_f64(f64::from(points) / self.zoom)
    }

    pub fn span(&self) -> Range<Time> {
        self.time(self.x.min)..self.time(self.x.max)
    }

    pub fn shows(&self, span: &Range<Time>) -> bool {
        self.span().start <= span.start && span.end <= self.span().end
    }

    pub fn fit(&mut self, span: Range<Time>) {
        let length = if span.is_empty() { 5.0 } else { (span.end - span.start).as_secs_f64() };
        let room = (f64::from(self.x.span()) - 4.0 * MARGIN).max(1.0);
        self.zoom = (room / length).clamp(ZOOM.0, ZOOM.1);
        self.from = span.start.as_secs_f64() - MARGIN / self.zoom;
    }

    /// The time at `x` stays where it is.
    pub fn zoom_about(&mut self, x: f32, factor: f32) {
        let (held, offset) = (self.time(x).as_secs_f64(), f64::from(x - self.x.min));
        self.zoom = (self.zoom * f64::from(factor)).clamp(ZOOM.0, ZOOM.1);
        self.from = held - offset / self.zoom;
        self.scroll(0.0);
    }

    /// Shows later times.
    pub fn scroll(&mut self, points: f32) {
        let from = self.from + f64::from(points) / self.zoom;
        self.from = from.clamp(-MARGIN / self.zoom, Time::LIMIT.as_secs_f64());
    }

    /// Turns the page if a time is out of view.
    pub fn reveal(&mut self, time: Time) {
        if !self.span().contains(&time) {
            self.from = time.as_secs_f64();
            self.scroll(-0.1 * self.x.span());
        }
    }

    /// The frames between labelled ticks, and between the small ticks that divide them.
    pub fn strides(&self, fps: FrameRate) -> (i64, i64) {
        let second = fps.nominal();
        let parts = (1..second).filter(|frames| second % frames == 0);
        let whole = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].into_iter();
        let hours = (0..12).map(|power| 3600 << power);
        let strides = parts.chain(whole.chain(hours).map(|seconds| seconds * second));
        let width = |frames: i64| frames as f64 / fps.as_f64() * self.zoom;
        let major = strides.clone().find(|it| width(*it) >= 72.0).unwrap_or(i64::from(i32::MAX));
        let minor = strides.into_iter().find(|it| major % it == 0 && width(*it) >= 9.0);
        (major, minor.unwrap_or(major))
    }

    /// The frames in view that are multiples of `stride`, from one before the left edge.
    pub fn ticks(&self, fps: FrameRate, stride: i64) -> impl Iterator<Item = (i64, f32)> {
        let [first, last] =
            [self.span().start, self.span().end].map(|it| fps.frame_at(it) / stride);
        (first.max(0)..=last)
            .map(move |tick| (tick * stride, self.place(fps.time_of(tick * stride))))
    }
}
