//! How a test plays a sequence, and what it keeps.

use serde_json::{Map, Value, json};
use timeline_core::Time;

use super::{
    Snapshot, TestError,
    loudness::{Meter, SoundCapture},
    sampling,
    snapshot::{Samples, Tolerance},
    take::Takes,
};
use crate::{
    document::{Problem, TimeExpr},
    sequence::{Loader, Sequence, TestSpec},
    stage::{Run, RunError, Script, Selection, round_number},
};

/// How a test plays a sequence, and what it keeps.
///
/// By default it plays to the end, or for one lap, as often as it takes to make every choice. It
/// keeps every event, and sums over every frame and every sample of the sound.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) script: Option<Script>,
    pub(super) until: Option<Time>,
    frames: Frames,
    pub(super) select: Vec<String>,
    pub(super) tolerance: Tolerance,
}

#[derive(Clone, Debug)]
enum Frames {
    All,
    Every(Time),
    At(Vec<Time>),
}

impl Default for Plan {
    fn default() -> Self {
        Self::new()
    }
}

impl Plan {
    /// The default run.
    pub fn new() -> Self {
        let (frames, tolerance) = (Frames::All, Tolerance::DEFAULT);
        Self { script: None, until: None, frames, select: Vec::new(), tolerance }
    }

    /// The plan of one of a sequence's `tests`. Its locale is for whoever loads the sequence.
    ///
    /// # Errors
    /// Its script cannot be read, or one of its times is wrong.
    pub(crate) fn read(
        spec: &TestSpec,
        sequence: &Sequence,
        loader: &Loader,
    ) -> Result<Self, TestError> {
        let time = |time: &TimeExpr| sequence.times().resolve(time);
        let mut plan = Self::new().with_selection(&spec.select);
        if let Some(written) = &spec.script {
            let own = loader.file(sequence.files().first().cloned().unwrap_or_default());
            let document = loader.document(own.sibling(written)?.path())?;
            plan = plan.with_script(Script::read(&document, sequence)?);
        }
        if let Some(step) = &spec.step {
            plan = plan.with_step(time(step)?);
        }
        if !spec.at.is_empty() {
            plan = plan.with_frames_at(spec.at.iter().map(time).collect::<Result<Vec<_>, _>>()?);
        }
        plan.until = spec.until.as_ref().map(time).transpose()?;
        Ok(plan.with_tolerance(spec.tolerance.unwrap_or(Tolerance::DEFAULT.0)))
    }

    /// Plays with this script for a host.
    #[must_use]
    pub fn with_script(self, script: Script) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Ends the run at this time of the clock.
    #[must_use]
    pub fn with_end(self, until: Time) -> Self {
        Self { until: Some(until), ..self }
    }

    /// Takes a frame this often and at the end, and no others.
    #[must_use]
    pub fn with_step(self, step: Time) -> Self {
        Self { frames: Frames::Every(step), ..self }
    }

    /// Takes [a frame at](Run::frame_at) each of these times, in place of playing.
    #[must_use]
    pub fn with_frames_at(self, times: impl IntoIterator<Item = Time>) -> Self {
        let mut times: Vec<_> = times.into_iter().map(|time| time.max(Time::ZERO)).collect();
        times.sort_unstable();
        Self { frames: Frames::At(times), ..self }
    }

    /// Keeps only what these paths of a [`Selection`] lead to. `sound` is one more section.
    #[must_use]
    pub fn with_selection(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { select: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Lets a number differ from the stored one by this much, in place of 0.0001.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Tolerance(tolerance.max(0.0)), ..self }
    }

    /// Carries the plan out.
    ///
    /// # Errors
    /// The run could not go on or never ends, its sound could not be rendered, or a path of the
    /// selection leads to nothing.
    pub fn record(&self, sequence: &Sequence) -> Result<Snapshot, TestError> {
        if !self.takes_every_frame() {
            return Ok(self.sample(sequence)?.into());
        }
        let mut takes = Takes::default();
        takes.add(self, sequence, None)?;
        Ok(Snapshot::of_summary(takes.summarize(self)?, self, sequence))
    }

    /// Whether it has neither a step nor times of its own for its frames.
    pub(super) fn takes_every_frame(&self) -> bool {
        matches!(self.frames, Frames::All)
    }

    /// Takes whole frames of one run: those asked for, or else those that version 1 took.
    pub(super) fn sample(&self, sequence: &Sequence) -> Result<Samples, TestError> {
        let mut snapshot = Samples::new(self.tolerance.0);
        let mut selection = Selection::new(&self.select);
        let mut take = |run: &mut Run, snapshot: &mut Samples| {
            let mut frame = self.frame(run)?;
            selection.apply(&mut frame);
            snapshot.add_frame(run.clock(), frame);
            Ok::<_, RunError>(())
        };
        if let Frames::At(times) = &self.frames {
            if times.is_empty() {
                return Err(Problem::new("the test takes no frames").into());
            }
            for &time in times {
                take(&mut Run::at(sequence, time, 1.0)?, &mut snapshot)?;
            }
        } else {
            let (mut run, end) = (self.start(sequence)?, self.end(sequence)?);
            let clocks = match self.frames {
                Frames::Every(step) => sampling::every(step, end)?,
                _ => sampling::sparse(self.start(sequence)?, end)?,
            };
            let (mut capture, mut meter) = (self.listen(&mut run, end)?, Meter::new(end));
            for clock in clocks {
                capture.advance(&mut run, clock, |samples| meter.add(samples))?;
                take(&mut run, &mut snapshot)?;
            }
            snapshot.set_sound(meter.levels(), sequence.registry());
        }
        selection.check()?;
        Ok(snapshot)
    }

    pub(super) fn start(&self, sequence: &Sequence) -> Result<Run, RunError> {
        Run::new(sequence, self.script.clone())
    }

    pub(super) fn end(&self, sequence: &Sequence) -> Result<Time, RunError> {
        self.until.map_or_else(|| self.start(sequence)?.length(), |end| Ok(end.max(Time::ZERO)))
    }

    /// The end, or the sequence's duration if the run has none.
    pub(super) fn end_or_duration(&self, sequence: &Sequence) -> Result<Time, RunError> {
        match self.end(sequence) {
            Err(RunError::Endless(_)) => Ok(sequence.duration()),
            other => other,
        }
    }

    /// Listens to a run that has not begun, if the sound is selected.
    pub(super) fn listen(&self, run: &mut Run, end: Time) -> Result<SoundCapture, TestError> {
        let mut sections = json!({ "sound": null });
        Selection::new(&self.select).apply(&mut sections);
        sections
            .get("sound")
            .map_or(Ok(SoundCapture::default()), |_| SoundCapture::attach(run, end))
    }

    /// The run's frame, with each event's clock, and without what only repeats something else.
    fn frame(&self, run: &mut Run) -> Result<Value, RunError> {
        let clocks: Vec<_> = run.stage().events().iter().map(|event| event.clock()).collect();
        let mut frame = serde_json::to_value(run.frame()?).unwrap_or_default();
        let Value::Object(sections) = &mut frame else { return Ok(frame) };
        let events = sections.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten();
        for (event, clock) in events.filter_map(Value::as_object_mut).zip(clocks) {
            let clock = round_number(clock.as_secs_f64(), 6);
            event.retain(|key, value| match (key.as_str(), value.as_f64()) {
                ("time" | "to", Some(time)) => {
                    *value = round_number(time, 6).into();
                    key == "to" || *value != clock
                }
                ("lap", Some(lap)) => lap != 0.0,
                _ => true,
            });
            event.insert("clock".into(), clock.into());
        }
        if !matches!(self.frames, Frames::At(_)) {
            sections.insert("sound".into(), Value::Null);
        }
        if self.select.is_empty() {
            drop_derived(sections);
        }
        Ok(frame)
    }
}

/// Drops what follows from other values. With world positions, one changed key would change the
/// lines of all the nodes below it.
fn drop_derived(sections: &mut Map<String, Value>) {
    sections.shift_remove("frame");
    for (section, list, key) in
        [("actors", "nodes", "world_position"), ("tracks", "clips", "local_time")]
    {
        let owners: Vec<_> = match sections.get_mut(section) {
            Some(Value::Object(owners)) => owners.values_mut().collect(),
            Some(Value::Array(owners)) => owners.iter_mut().collect(),
            _ => continue,
        };
        let items = owners.into_iter().filter_map(|owner| owner.get_mut(list)?.as_array_mut());
        for item in items.flatten().filter_map(Value::as_object_mut) {
            item.shift_remove(key);
        }
    }
}
