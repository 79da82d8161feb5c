//! The keys that all clips share: from times in a graph to a resolved clip.

use std::sync::Arc;

use timeline_core::{Extrapolation, Fade, Marker, Speed, Time, timeline::SpeedRamp};

use super::{
    ClipCommon, ClipDefaults, ClipDraft, ClipSpec, ClipSpeed,
    spec::{FadeSpec, GapSpec},
};
use crate::{
    document::{
        KeyPath, MapOr, Problem, SpeedSpec, TimeExpr, Value, quote, seconds, seconds_apart,
    },
    kind::{ClipSupport, Load, Outcome, Reported, Rule, TimeId, Times},
};

/// What is known of a clip from the keys that all clips share.
pub(crate) struct ClipHead {
    pub at: KeyPath,
    pub value: Value,
    pub spec: Arc<ClipSpec>,
    pub start: TimeId,
    pub end: TimeId,
    clip_in: TimeId,
    has_events: bool,
}

/// A clip whose source is known, waiting for its times.
pub(crate) struct SourcedClip {
    head: ClipHead,
    source: ClipDefaults,
    speed: ClipSpeed,
}

impl ClipHead {
    /// Reads the shared keys, and adds the clip's start and end to the graph of times.
    pub fn read(load: &mut Load, value: &Value, at: KeyPath, track_has_events: bool) -> Self {
        let known = load.session.clip_specs.as_mut().and_then(|specs| specs.reuse(value));
        let spec = known.unwrap_or_else(|| {
            let spec: Arc<ClipSpec> =
                load.reading(&at, |reader| reader.read_part(value, &at)).unwrap_or_default();
            if !load.has_errors() {
                load.session.clip_specs.iter_mut().for_each(|specs| specs.keep(value, &spec));
            }
            spec
        });
        let written =
            |keys: &[&'static str]| keys.iter().copied().find(|key| value.get(key).is_some());
        let start = load.times.declare(&at, written(&["during", "start"]));
        let end = load.times.declare(&at, written(&["during", "end", "duration"]));
        let has_events = spec.events.unwrap_or(track_has_events);
        Self { value: value.clone(), at, spec, start, end, clip_in: Times::ZERO, has_events }
    }

    /// Says how its ends follow from other times, once all names are declared.
    pub fn define(&mut self, load: &mut Load, after: TimeId) {
        let Self { at, spec, .. } = &*self;
        let same_as = |id| Rule::After(id, Time::ZERO);
        let rule = |load: &mut Load, expr, key| load.rule(expr, at, Some(key), Some(after));
        let (start, end) = match (&spec.during, &spec.start, &spec.duration, &spec.end) {
            (Some(id), None, None, None) => match load.times.names.clips.get(id.as_str()) {
                Some(&(start, end)) => (same_as(start), same_as(end)),
                None => {
                    if !load.reader.diagnostics().is_full() {
                        let problem =
                            Problem::unknown("clip id", id, load.times.names.clips.keys());
                        load.error(&at.key("during"), problem);
                    }
                    (Rule::Failed, Rule::Failed)
                }
            },
            (Some(_), ..) => {
                let problem = Problem::new(
                    "`during` sets both ends, so the clip takes no `start`, `duration` or `end`",
                );
                let hint =
                    "to move one end, write `start: ID.start + …` and `end: ID.end` in its place";
                load.error_in_key(&at.key("during"), problem.with_hint(hint));
                (Rule::Failed, Rule::Failed)
            }
            (None, start, duration, end) => {
                let start = start
                    .as_ref()
                    .map_or_else(|| same_as(after), |start| rule(load, start, "start"));
                let end = match (duration, end) {
                    (Some(_), Some(_)) => {
                        let problem = Problem::new("a clip has a `duration` or an `end`, not both");
                        load.error_in_key(&at.key("end"), problem.with_hint("keep one of them"));
                        Rule::Failed
                    }
                    (Some(duration), None) => match rule(load, duration, "duration") {
                        Rule::Sum(sum) if sum.terms.is_empty() => {
                            Rule::After(self.start, sum.offset)
                        }
                        Rule::Sum(mut sum) => {
                            sum.terms.push((self.start, 1));
                            Rule::Sum(sum)
                        }
                        failed => failed,
                    },
                    (None, Some(end)) => rule(load, end, "end"),
                    (None, None) => Rule::Pending,
                };
                (start, end)
            }
        };
        load.times.define(self.start, start);
        load.times.define(self.end, end);
        if let Some(clip_in) = &self.spec.clip_in {
            self.clip_in = load.add_time(clip_in, &self.at, Some("clip_in"));
        }
    }

    pub fn draft<S>(&self, spec: S) -> ClipDraft<S> {
        ClipDraft { spec, path: self.at.clone(), common: self.spec.clone() }
    }

    /// Gives up on a clip, without upsetting the times that depend on its length.
    pub fn abandon(&self, load: &mut Load) {
        if load.times.is_pending(self.end) {
            load.times.define(self.end, Rule::Failed);
        }
    }

    /// Takes the defaults of the source that the kind found, such as its length.
    pub fn with_defaults(
        self,
        load: &mut Load,
        support: ClipSupport,
        source: Outcome<ClipDefaults>,
    ) -> Outcome<SourcedClip> {
        let speed = self.speed(load, support);
        let (Ok(mut source), Ok(speed)) = (source, speed) else {
            self.abandon(load);
            return Err(Reported(()));
        };
        source.looping = self.spec.looping.unwrap_or(source.looping);
        if load.times.is_pending(self.end) {
            let Some(length) = source.length else {
                self.abandon(load);
                let problem = Problem::new("this clip has no length of its own");
                let hint = "give it a `duration`, an `end` or `during`";
                return Err(load.error(&self.at, problem.with_hint(hint)));
            };
            let (start, clip_in, looping) = (self.start, self.clip_in, source.looping);
            let rest = Rule::Rest { start, clip_in, speed: speed.clone(), length, looping };
            load.times.define(self.end, rest);
        }
        Ok(SourcedClip { head: self, source, speed })
    }

    fn speed(&self, load: &mut Load, support: ClipSupport) -> Outcome<ClipSpeed> {
        let Some(speed) = &self.spec.speed else { return Ok(ClipSpeed::Constant(Speed::ONE)) };
        let at = self.at.key("speed");
        match speed {
            MapOr::Short(speed) => load.check(&at, in_range(speed)).map(ClipSpeed::Constant),
            MapOr::Map(_) if support == ClipSupport::KeyedSpeed => {
                let curve = load.curve(speed, &at, |speed| in_range(speed).map(Speed::as_f64))?;
                load.check(&at, SpeedRamp::new(&curve)).map(|ramp| ClipSpeed::Ramp(ramp.into()))
            }
            MapOr::Map(_) => Err(load.error(
                &at,
                Problem::new("the speed of this kind of clip is one number, not keys")
                    .with_hint("to ramp it, move it to a sequence of its own and key the speed of the clip that nests it"),
            )),
        }
    }
}

fn in_range(&SpeedSpec(speed): &SpeedSpec) -> Result<Speed, Problem> {
    let shown = || quote(&speed.to_string());
    let problem = || Problem::new(format!("a clip's speed is from 0.001 to 1000, not {}", shown()));
    match speed.as_f64() {
        0.001..=1000.0 => Ok(speed),
        ..0.0 => Err(problem().with_hint("to play backward, write `reverse: true`")),
        _ => Err(problem()),
    }
}

impl SourcedClip {
    pub fn resolve(self, load: &mut Load) -> Outcome<ClipCommon> {
        let Self { head, source, speed } = self;
        let ClipHead { at, value, spec, start, end, clip_in, has_events } = head;
        let ease_in = fade(load, &spec.ease_in, &at, "ease_in");
        let ease_out = fade(load, &spec.ease_out, &at, "ease_out");
        let condition = spec.condition.as_ref().map(|text| load.condition(text, &at.key("if")));
        let (from, to) = (load.time_of(start)?, load.time_of(end)?);
        if to < from {
            let at = load.times.place(end);
            if spec.duration.is_some() {
                load.not_negative("a duration", to - from, &at)?;
            }
            let [from, to] = seconds_apart([from, to]);
            let problem = format!(
                "the clip ends at {to}, before its start at {from}, so its duration is negative"
            );
            return Err(load.error(&at, problem));
        }
        if let Some(problem) =
            load.duration().and_then(|length| unseen_warning(from, to, length, &spec))
            && !load.in_muted_track
        {
            load.warn(&at, problem);
        }
        let name = spec.name.as_deref().map_or(source.name, Into::into);
        let events = has_events.then(|| {
            let marker = Marker::signal(name.clone(), from).implicit();
            let data = value.get("data").into_iter();
            Box::new(data.fold(marker, |marker, data| load.with_payload(marker, data)))
        });
        Ok(ClipCommon {
            name,
            events,
            id: spec.id.clone(),
            start: from,
            duration: to - from,
            clip_in: load.time_of(clip_in)?,
            speed,
            reverse: spec.reverse.unwrap_or(false),
            looping: source.looping,
            eases: [ease_in?, ease_out?],
            gaps: [spec.pre, spec.post].map(|gap| gap.unwrap_or_default().into()),
            condition: condition.transpose()?,
            path: at,
        })
    }
}

/// What to say of a clip on `[start, end)` that a sequence of this `length` never shows in full.
fn unseen_warning(start: Time, end: Time, length: Time, spec: &ClipSpec) -> Option<Problem> {
    let fills = |gap: Option<GapSpec>| !matches!(gap, None | Some(GapSpec::None));
    let lengthen = "raise the sequence's `duration`, or leave it out to end with the last clip";
    Some(if start == end {
        Problem::new("this clip has zero length, so it is never seen")
            .with_hint("give it a `duration`")
    } else if start >= length && !fills(spec.pre) {
        let [start, length] = seconds_apart([start, length]);
        Problem::new(format!(
            "this clip starts at {start}, past the end at {length}, so it is never seen"
        ))
        .with_hint(lengthen)
    } else if end <= Time::ZERO && !fills(spec.post) {
        let end = seconds(end);
        Problem::new(format!(
            "this clip ends at {end}, before the sequence starts, so it is never seen"
        ))
    } else if end > length {
        let [end, length] = seconds_apart([end, length]);
        Problem::new(format!("this clip runs to {end}, past the end at {length}"))
            .with_hint(lengthen)
    } else {
        return None;
    })
}

impl<S> ClipDraft<S> {
    /// How long its two eases are as written, for a source whose length depends on them.
    pub(crate) fn eases(&self, load: &mut Load) -> Outcome<Time> {
        let eases = [(&self.common.ease_in, "ease_in"), (&self.common.ease_out, "ease_out")];
        eases.into_iter().map(|(spec, key)| Ok(fade(load, spec, &self.path, key)?.duration())).sum()
    }
}

fn fade(
    load: &mut Load,
    spec: &Option<MapOr<TimeExpr, FadeSpec>>,
    clip: &KeyPath,
    key: &str,
) -> Outcome<Fade> {
    match spec {
        None => Ok(Fade::default()),
        Some(MapOr::Short(duration)) => match duration.as_literal(load.fps()) {
            Some(length) if length >= Time::ZERO => Ok(Fade::new(length)),
            _ => load.length(duration, &clip.key(key)).map(Fade::new),
        },
        Some(MapOr::Map(FadeSpec { duration, curve })) => {
            load.fade(duration.as_ref(), curve.as_ref(), &clip.key(key).key("duration"))
        }
    }
}

impl From<GapSpec> for Extrapolation {
    fn from(gap: GapSpec) -> Self {
        match gap {
            GapSpec::None => Self::None,
            GapSpec::Hold => Self::Hold,
            GapSpec::Loop => Self::Loop,
            GapSpec::PingPong => Self::PingPong,
            GapSpec::Continue => Self::Continue,
        }
    }
}
