//! One run of a test: a sequence in one locale, played along one route, frame by frame.

use std::iter;

use timeline_core::Time;

use super::{
    Plan, TestError,
    loudness::SoundCapture,
    routes::{Route, Routes},
    sampler::Sampler,
    sampling,
    snapshot::{Recorder, Summary},
    words::capped,
};
use crate::{
    document::quote,
    sequence::Sequence,
    stage::{Run, RunError},
};

#[derive(Clone, Debug)]
pub(super) struct Take {
    /// Completes "the run with …". No two takes of a test share one.
    pub name: String,
    /// The locale that was asked for.
    pub locale: Option<String>,
    pub sequence: Sequence,
    /// It has the route's script.
    pub plan: Plan,
    pub end: Time,
    /// `None` if the test has a script or an end of its own.
    pub route: Option<Route>,
}

/// The takes of a test.
#[derive(Clone, Debug, Default)]
pub(super) struct Takes {
    pub takes: Vec<Take>,
    /// What a limit has left out, in sentences.
    pub notes: Vec<String>,
}

impl Takes {
    /// How long the routes other than the default stay at a wait, to show what runs on through it.
    const LINGER: Time = Time::from_millis(500);

    /// Adds a plan's runs. `locale` is the one that the sequence was loaded in, if one was asked for.
    pub fn add(
        &mut self,
        plan: &Plan,
        sequence: &Sequence,
        locale: Option<&str>,
    ) -> Result<(), RunError> {
        const MOST_NAMED: usize = 5;
        let take = |name, plan, end, route| {
            let (locale, sequence) = (locale.map(str::to_owned), sequence.clone());
            Take { name, locale, sequence, plan, end, route }
        };
        if plan.script.is_some() || plan.until.is_some() {
            let name = if plan.script.is_some() { "its script" } else { "the defaults" };
            self.push(take(name.into(), plan.clone(), plan.end(sequence)?, None));
            return Ok(());
        }
        let Routes { routes, left_out } = Routes::of(sequence, Self::LINGER)?;
        for route in routes {
            let name = match (locale, &route.script) {
                (None, _) => route.to_string(),
                (Some(locale), None) => format!("locale {}", quote(locale)),
                (Some(locale), Some(_)) => format!("locale {}, {route}", quote(locale)),
            };
            let plan = route.script.clone().into_iter().fold(plan.clone(), Plan::with_script);
            self.push(take(name, plan, route.end, Some(route)));
        }
        if !left_out.is_empty() {
            let named = capped(left_out, MOST_NAMED, |more| format!("and {more} more"));
            self.note(format!(
                "not covered, as a test takes at most {} routes and sets flags only at the start: {}",
                Routes::MOST,
                named.join(", ")
            ));
        }
        Ok(())
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn summarize(&self, plan: &Plan) -> Result<Summary, TestError> {
        let mut summary = Summary::new(plan.tolerance);
        // A path of the selection need only lead to something in one of the runs.
        let mut checks = Vec::new();
        for take in &self.takes {
            checks.push(take.record(&mut summary)?.check());
        }
        checks.into_iter().reduce(Result::or).unwrap_or(Ok(()))?;
        Ok(summary)
    }

    fn push(&mut self, mut take: Take) {
        let name = take.name.clone();
        let mut names = iter::once(name.clone()).chain((2..).map(|it| format!("{name} ({it})")));
        take.name =
            names.find(|name| self.takes.iter().all(|it| it.name != *name)).unwrap_or_default();
        if let stride @ 2.. = take.stride() {
            self.note(format!(
                "one frame in {stride} is checked, as a run takes at most a million"
            ));
        }
        self.takes.push(take);
    }
}

impl Take {
    /// How many of the sequence's frames lie between two that are taken.
    fn stride(&self) -> i64 {
        self.sequence.fps().frame_at(self.end) / Run::MAX_FRAMES + 1
    }

    /// The time between two frames that are taken, to the nearest flick.
    pub fn frame_step(&self) -> Time {
        self.sequence.fps().time_of(self.stride())
    }

    /// The clock times at which the playhead first reaches a clip's edge, a written key or a marker.
    pub fn edges(&self) -> Result<Vec<Time>, RunError> {
        sampling::at_edges(self.plan.start(&self.sequence)?, self.end)
    }

    /// The clock times of all its frames and of its end, with `others`, in order.
    pub fn clocks(&self, others: impl IntoIterator<Item = Time>) -> Vec<Time> {
        let fps = self.sequence.fps();
        let frames =
            (0..=fps.frame_at(self.end) / self.stride()).map(|it| fps.time_of(it * self.stride()));
        let mut clocks: Vec<_> = frames.chain(others).chain([self.end]).collect();
        clocks.retain(|clock| *clock <= self.end);
        clocks.sort_unstable();
        clocks.dedup();
        clocks
    }

    /// A run at its start, with what hears it and what reads its frames.
    pub fn start(&self) -> Result<(Run, SoundCapture, Sampler), TestError> {
        let mut run = self.plan.start(&self.sequence)?;
        let capture = self.plan.listen(&mut run, self.end)?;
        Ok((run, capture, Sampler::new(&self.plan.select)))
    }

    fn record(&self, summary: &mut Summary) -> Result<Sampler, TestError> {
        let edges = self.edges()?;
        let cuts = cuts(&edges, self.end);
        let (mut run, mut capture, mut sampler) = self.start()?;
        let mut recorder = Recorder::new(summary);
        for clock in self.clocks(edges.iter().chain(&cuts).copied()) {
            capture.advance(&mut run, clock, |samples| recorder.add_sound(samples))?;
            let mut events = sampler.sample(&mut run)?.into_iter().peekable();
            while let Some((at, keys)) = events.next_if(|(at, _)| *at < clock) {
                recorder.add_event(at, keys);
            }
            if cuts.binary_search(&clock).is_ok() {
                recorder.cut(clock);
            }
            events.for_each(|(at, keys)| recorder.add_event(at, keys));
            recorder.add_frame(clock, sampler.changes());
        }
        recorder.finish(self.name.clone(), self.end);
        Ok(sampler)
    }
}

/// Where a run's stretches meet: at each edge that comes well after the last, and between those every few seconds.
///
/// Each cut depends only on the edges near it, so a delay moves the later ones without reshaping them.
fn cuts(edges: &[Time], end: Time) -> Vec<Time> {
    let scale = end.laps(Time::from_secs(1000)) + 1;
    let (lull, longest) = (Time::from_millis(750) * scale, Time::from_secs(4) * scale);
    let before = iter::once(&Time::ZERO).chain(edges);
    let after_lulls = edges.iter().zip(before).filter(|(edge, before)| **edge - **before >= lull);
    let (mut cuts, mut last) = (Vec::new(), Time::ZERO);
    for next in after_lulls.map(|(edge, _)| *edge).filter(|edge| *edge < end).chain([end]) {
        while next - last > longest + lull {
            last += longest;
            cuts.push(last);
        }
        cuts.extend((next < end).then_some(next));
        last = next;
    }
    cuts
}
