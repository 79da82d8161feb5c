//! The record of where the playhead went in a step.

use std::ops::Range;

use super::{Director, Phase};
use crate::graph::OutputRef;
use crate::time::Time;
use crate::timeline::sweep::{ActiveSpan, Sweep};
use crate::timeline::{Anchor, Clip, PlayheadSegment, RunThroughOffset, TimelineRoot, Track};

/// Where the playhead went in the step under way or, once that is evaluated, in the last one.
#[derive(Default)]
pub(super) struct StepRecord {
    /// Whether it keeps `segments`, as an output of a [swept](crate::OutputKind::swept) kind needs.
    recording: bool,
    /// The stop whose fade came to its end in this step.
    pub(super) stopping: Option<Phase>,
    finished: bool,
    /// How often the host has moved the playhead.
    pub(super) seeks: u32,
    /// The span of the director's clock.
    pub(super) step: Range<Time>,
    /// How much of the clock the playhead has moved in.
    running: Time,
    /// Each with its span of the clock and its part of `offsets`. Pauses leave gaps.
    segments: Vec<(Range<Time>, Anchor, Range<usize>)>,
    offsets: Vec<RunThroughOffset>,
}

impl StepRecord {
    pub(super) fn new(recording: bool) -> Self {
        Self { recording, ..Self::default() }
    }

    pub(super) fn count_seek(&mut self) {
        self.seeks = self.seeks.wrapping_add(1);
    }

    /// Forgets the last step, if it has been evaluated.
    #[inline]
    pub(super) fn begin(&mut self) {
        if std::mem::take(&mut self.finished) {
            self.restart_at(self.step.end);
        }
    }

    #[inline]
    pub(super) fn restart_at(&mut self, clock: Time) {
        (self.step, self.running, self.stopping) = (clock..clock, Time::ZERO, None);
        self.segments.clear();
        self.offsets.clear();
    }

    /// Ends the step at `clock`, and returns its length and the part of that in which the playhead moved.
    #[inline]
    pub(super) fn finish(&mut self, clock: Time) -> (Time, Time) {
        (self.step.end, self.finished) = (clock, true);
        (clock - self.step.start, self.running)
    }

    #[inline]
    pub(super) fn add_span(
        &mut self,
        clock: Range<Time>,
        anchor: &Anchor,
        offsets: &[RunThroughOffset],
    ) {
        if !anchor.waiting {
            self.running += clock.end - clock.start;
        }
        if self.recording && !clock.is_empty() {
            std::hint::cold_path();
            self.push_segment(clock, anchor, offsets);
        }
    }

    #[inline(never)]
    fn push_segment(&mut self, clock: Range<Time>, anchor: &Anchor, offsets: &[RunThroughOffset]) {
        match self.segments.last_mut() {
            Some((span, last, _)) if last == anchor && span.end == clock.start => {
                span.end = clock.end
            }
            _ => {
                let first = self.offsets.len();
                self.segments.push((clock, *anchor, first..first + offsets.len()));
                self.offsets.extend_from_slice(offsets);
            }
        }
    }

    pub(super) fn segments(&self) -> impl ExactSizeIterator<Item = PlayheadSegment<'_>> + Clone {
        self.segments.iter().map(|(clock, anchor, offsets)| PlayheadSegment {
            clock: clock.clone(),
            anchor: *anchor,
            offsets: &self.offsets[offsets.clone()],
        })
    }
}

impl Director {
    /// Has it record the playhead's path in each step, so that it can tell [`output_weight_at`](Self::output_weight_at).
    #[doc(hidden)]
    pub fn record_course(&mut self) {
        self.record.recording = true;
    }

    /// The weight that one of its outputs had at a time of its clock within the last step, without
    /// that output's processors. It is worked out from the timeline, so nothing is evaluated.
    /// Each clip counts by its `share`, which is asked with its track and the time of its timeline.
    #[doc(hidden)]
    pub fn output_weight_at(
        &self,
        output: OutputRef,
        clock: Time,
        share: &dyn Fn(&Track, &Clip, Time) -> f32,
    ) -> Option<f32> {
        let (node, port) = output.source()?;
        let root = node.behaviour::<TimelineRoot>()?;
        let segment = self.record.segments().find(|segment| segment.clock.contains(&clock));
        let mut moment = self.moment();
        if let Some(PlayheadSegment { anchor, offsets, .. }) = segment {
            let time = anchor.time_at(clock).clamp(Time::ZERO, self.info.length);
            let activation = if anchor.waiting { time - Time::FLICK } else { time };
            moment.place(time, activation, self.info.length);
            (moment.lap, moment.offsets) = (anchor.lap, offsets.into());
        } else if self.is_released() && self.record.stopping.is_none() {
            return Some(0.0);
        }
        let phase = self.record.stopping.unwrap_or(self.playhead.phase);
        let fading = self.info.fading(moment.time, moment.lap, phase.stop_fade(&self.info, clock));
        let gain = fading.weight() * self.host_weight.at(clock) * output.weight();
        Some(gain * root.coverage_at(&self.graph, node, port, &moment, share))
    }
}

impl Sweep {
    /// As [`output`](Self::output) for an output of a director's graph, going by the playhead's
    /// path through the last step. That step is laid over `clock`.
    pub fn directed(
        &mut self,
        director: &Director,
        output: OutputRef,
        clock: Range<Time>,
        visit: &mut dyn FnMut(&ActiveSpan),
    ) {
        if output.source().is_some_and(|(node, _)| node.playable() == director.root()) {
            let record = &director.record;
            let step = (record.step.clone(), record.seeks);
            self.along_segments(step, record.segments(), output, clock, visit);
        } else {
            self.output(output, clock, visit);
        }
    }
}
