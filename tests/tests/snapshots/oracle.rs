//! Sees what an edit changes the plain way: whole frames and samples, for every combination of
//! locale, flags and choices. It shares no code with the tests that it judges.

use std::path::Path;

use serde_json::{Value, json};
use timeline_core::{DirectorState, EventKind};
use timeline_tracks::{
    Sequence, Time,
    sequence::Loader,
    stage::{Command, Frame, Run, Script},
    tracks::{
        audio::{AudioDriver, AudioSink},
        custom::CustomDriver,
        subtitle::SubtitleDriver,
    },
};

const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The sequence's own frames, with each wait left at once.
    Frames,
    /// Also the times between them, the marks of every clip, and a stay at each wait.
    Fine,
}

/// All that a sequence gives.
pub struct Film {
    detail: Detail,
    locales: Vec<Option<String>>,
    runs: Vec<Vec<Moment>>,
}

#[derive(PartialEq)]
struct Moment {
    frame: Frame,
    /// What a host reads from the drivers and the markers.
    extras: Value,
    sound: Vec<f32>,
}

impl Film {
    /// `None` if it does not load or does not end.
    pub fn of(loader: &Loader, file: &Path, detail: Detail) -> Option<Self> {
        let locales = locales(loader, file)?;
        let mut runs = Vec::new();
        for (sequence, host) in hosts(loader, file, &locales, detail)? {
            runs.push(play(&sequence, host, detail).collect());
        }
        Some(Self { detail, locales, runs })
    }

    /// Whether the sequence as it now is gives anything else. `None` as for [`Film::of`].
    pub fn differs_from(&self, loader: &Loader, file: &Path) -> Option<bool> {
        hosts(loader, file, &locales(loader, file)?, Detail::Frames)?;
        let hosts = hosts(loader, file, &self.locales, self.detail)?;
        let is_same = |((sequence, host), old): ((Sequence, Host), &Vec<Moment>)| {
            let mut new = play(&sequence, host, self.detail);
            old.iter().all(|old| new.next().is_some_and(|new| is_like(old, &new)))
                && new.next().is_none()
        };
        Some(hosts.len() != self.runs.len() || !hosts.into_iter().zip(&self.runs).all(is_same))
    }
}

/// A script, and the clock time at which its run ends.
type Host = (Script, Time);

fn locales(loader: &Loader, file: &Path) -> Option<Vec<Option<String>>> {
    let named = loader.load(file).ok()?.locales().to_vec();
    Some([None].into_iter().chain(named.into_iter().map(Some)).collect())
}

fn hosts(
    loader: &Loader,
    file: &Path,
    locales: &[Option<String>],
    detail: Detail,
) -> Option<Vec<(Sequence, Host)>> {
    let mut found = Vec::new();
    for locale in locales {
        let loader = locale.as_deref().into_iter().fold(loader.clone(), Loader::with_locale);
        let sequence = loader.load(file).ok()?;
        let mut scripts = vec![Script::new()];
        for (flag, _) in sequence.timeline().all_markers().filter_map(|(_, it)| it.condition()) {
            let set = |it: &Script| {
                it.clone().with(Time::ZERO, Command::Flag { name: flag.into(), value: true })
            };
            scripts.extend(scripts.iter().map(set).collect::<Vec<_>>());
        }
        while let Some(script) = scripts.pop() {
            let mut run = Run::new(&sequence, Some(script.clone())).ok()?;
            let last = script.commands().last().map_or(Time::ZERO, |(at, _)| at);
            run.advance(last).ok()?;
            let has_lapped =
                |run: &Run| run.stage().events().iter().any(|it| it.kind() == EventKind::Looped);
            while run.director().state() == DirectorState::Playing && !has_lapped(&run) {
                run.advance(run.director().time_to_next_event()?).ok()?;
                (run.clock() < sequence.duration() * 5 && found.len() < 64).then_some(())?;
            }
            let Some(wait) = run.director().wait().filter(|_| !has_lapped(&run)) else {
                found.push((sequence.clone(), (script, run.clock())));
                continue;
            };
            let stay = wait.timeout().unwrap_or(Time::SECOND).min(Time::SECOND).flicks() / 2;
            let at = run.clock() + Time::from_flicks(if detail == Detail::Fine { stay } else { 0 });
            let mut ways: Vec<_> =
                wait.choices().iter().map(|(name, _)| Some(name.to_string())).collect();
            ways.extend(wait.default_choice().is_none().then_some(None));
            // Which is the default shows in the order of the runs.
            ways.sort_by_key(|way| way.as_deref() == wait.default_choice());
            (script.commands().len() < 50).then_some(())?;
            scripts.extend(
                ways.into_iter().map(|way| script.clone().with(at, Command::Continue(way))),
            );
        }
    }
    Some(found)
}

fn play(sequence: &Sequence, (script, end): Host, detail: Detail) -> impl Iterator<Item = Moment> {
    let mut run = Run::new(sequence, Some(script)).unwrap();
    let (sink, mut recording) = AudioSink::offline(48_000).unwrap();
    run.stage_mut().driver_mut::<AudioDriver>().unwrap().attach(sink);
    let parts = if detail == Detail::Fine { 8 } else { 1 };
    let step = Time::from_flicks(sequence.fps().time_of(1).flicks() / parts);
    let clocks = (0..).map(move |index| step * index).take_while(move |clock| *clock < end);
    clocks.chain([end]).map(move |clock| {
        run.advance(clock - run.clock()).unwrap();
        let extras = extras(&run, detail == Detail::Fine && clock == end);
        Moment { frame: run.frame().unwrap(), extras, sound: recording.take() }
    })
}

fn extras(run: &Run, with_clips: bool) -> Value {
    let stage = run.stage();
    let custom = stage.driver::<CustomDriver>().unwrap().clips().iter().map(|it| {
        let actor = it.actor().map(|id| stage.actor(id).unwrap().name());
        let times = [it.local_time(), it.duration()].map(Time::as_secs_f64);
        json!([
            it.kind(),
            it.track_name(),
            it.name(),
            actor,
            it.track_data(),
            it.data(),
            times,
            it.weight()
        ])
    });
    let subtitles =
        stage.driver::<SubtitleDriver>().unwrap().subtitles().iter().map(|it| it.weight());
    let markers = stage.events().iter().filter_map(|event| event.marker()).map(|it| {
        json!([
            it.timeout().map(Time::as_secs_f64),
            it.is_once(),
            it.is_retroactive(),
            it.fires_on_stop()
        ])
    });
    // A clip's edge can move by less than any step.
    let mut marks = Vec::new();
    let mut timelines: Vec<_> = with_clips.then(|| run.sequence().timeline()).into_iter().collect();
    while let Some(timeline) = timelines.pop() {
        let tracks = timeline.tracks().iter().filter(|track| !track.is_muted());
        for clip in tracks.flat_map(|track| track.clips().iter()) {
            marks.push([clip.start(), clip.end()].map(Time::as_secs_f64));
            timelines.extend(clip.asset().as_timeline());
        }
    }
    json!([
        custom.collect::<Value>(),
        subtitles.collect::<Value>(),
        markers.collect::<Value>(),
        marks
    ])
}

fn is_like(old: &Moment, new: &Moment) -> bool {
    let is_close = |(a, b): (&f32, &f32)| f64::from((a - b).abs()) <= TOLERANCE;
    let as_json = |it: &Moment| json!([it.frame, it.extras]);
    old == new
        || (old.sound.iter().zip(&new.sound).all(is_close)
            && is_near("", &as_json(old), &as_json(new)))
}

fn is_near(key: &str, old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= TOLERANCE
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            let negated = |it: &Value| json!(-it.as_f64().unwrap());
            a.iter().zip(b).all(|(a, b)| is_near("", a, b))
                || (key == "rotation" && a.iter().zip(b).all(|(a, b)| is_near("", a, &negated(b))))
        }
        (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
            a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_near(key, a, b)))
        }
        _ => old == new,
    }
}
