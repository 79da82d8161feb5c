//! The keys at the top of a file that are not actors or tracks.

use std::collections::HashSet;

use indexmap::IndexMap;
use timeline_core::{Fades, Time, Timeline, Wrap, timeline::TimelineBuilder};

use super::{
    super::spec::{OutputWeightSpec, WrapSpec},
    actors,
    files::File,
};
use crate::{
    document::{KeyPath, Map, MapOr, Offset, Problem, TimeExpr, Value, normalize, quote},
    kind::{Load, Origin, Outcome, Reported, Rule, TimeId, Times},
};

/// Sets the frame rates and the locales, which everything else is read with.
pub(super) fn begin(load: &mut Load, files: &[File], own: &File) {
    load.fps = own.spec.fps.map(|fps| fps.0).unwrap_or_default();
    for file in files {
        if let Some(fps) = file.spec.fps.filter(|fps| fps.0 != load.fps) {
            load.included_fps.insert(file.document.file().into(), fps.0);
        }
    }
    load.locales.own.clone_from(&own.spec.locale);
    if load.session.stack.len() == 1 {
        load.session.wanted_locales.extend(own.spec.locale.clone());
    }
}

/// A later file's parameter replaces an earlier one's.
pub(super) fn declare_parameters(load: &mut Load, files: &[File]) {
    for file in files {
        for (name, default) in &file.spec.parameters {
            let at = file.document.top().key("parameters").key(name);
            load.declare_parameter(name, &default.0, &at);
        }
    }
}

/// A later file's mark replaces an earlier one's.
pub(super) fn declare_marks(load: &mut Load, files: &[File]) {
    for (name, spec) in files.iter().flat_map(|file| &file.spec.marks) {
        let place = match *spec {
            MapOr::Short(position) => Offset { position: Some(position), rotation: None },
            MapOr::Map(place) => Offset { position: place.position.or(Some([0.0; 3])), ..place },
        };
        load.marks.places.insert(name.clone(), place);
    }
}

pub(super) fn origin(load: &mut Load, own: &File) -> Option<Origin> {
    let (spec, at) = (own.spec.origin.as_ref()?, own.document.top().key("origin"));
    let origin = load.origin(spec, &at).ok()?;
    if let (MapOr::Short(_), Origin::Fixed(_)) = (spec, &origin) {
        let problem =
            Problem::new("marks lie in the frame of the `origin`, so it cannot be one of them");
        load.error(&at, problem.with_hint("write an actor, or `{ position, rotation }`"));
    }
    load.marks.frame = load.declared_frame(Default::default(), Some(&origin));
    Some(origin)
}

pub(super) fn declare_properties(load: &mut Load, own: &File) {
    let at = own.document.top().key("properties");
    let properties = actors::properties(load, &own.spec.properties, &at);
    let hidden = load.cast.members[0].actor.clone();
    let _ = load.edit_rig(&hidden, &at, |rig| {
        for (name, default) in properties {
            rig.property(name, default);
        }
    });
}

pub(super) type Labels<'a> = Vec<(TimeId, &'a TimeExpr, KeyPath)>;

/// Makes the labels' names known. A later file's label replaces an earlier one's.
pub(super) fn declare_labels<'a>(load: &mut Load, files: &'a [File]) -> Labels<'a> {
    let mut written = IndexMap::new();
    for file in files {
        let at = file.document.top().key("labels");
        written.extend(
            file.spec.labels.iter().map(|(name, time)| (name.as_str(), (time, at.key(name)))),
        );
    }
    // A label whose value was refused is still a name, so that its uses are not errors too.
    for file in files {
        let labels = file.document.root().get("labels").and_then(Value::as_map);
        for name in labels.into_iter().flat_map(Map::keys).map(|name| normalize(name)) {
            if !written.contains_key(&*name) && load.has_errors() {
                let id = load.times.declare(file.document.top(), None);
                load.times.define(id, Rule::Failed);
                load.times.names.labels.insert(name.into(), id);
            }
        }
    }
    let mut labels = Vec::with_capacity(written.len());
    for (name, (time, at)) in written {
        if name == "end" || name == "after" {
            let problem = Problem::new(format!(
                "`{name}` already has a meaning in times, so it cannot be a label"
            ));
            let hint = "rename it; the sequence's length is set with `duration`";
            load.error_in_key(&at, problem.with_hint(hint));
            continue;
        } else if TimeExpr::new(name).as_literal(load.fps).is_some() {
            let problem = Problem::new(format!(
                "nothing can refer to the label {}, which reads as a time",
                quote(name)
            ));
            load.warn(&at, problem.with_hint("begin its name with a letter"));
        }
        let id = load.times.declare(&at, None);
        load.times.names.labels.insert(name.into(), id);
        labels.push((id, time, at));
    }
    labels
}

pub(super) fn define_times(load: &mut Load, own: &File, labels: Labels) {
    for (id, time, at) in labels {
        let rule = load.rule(time, &at, None, None);
        load.times.define(id, rule);
    }
    if let Some(duration) = &own.spec.duration {
        let rule = load.rule(duration, own.document.top(), Some("duration"), None);
        load.times.define(Times::END, rule);
    } else if own.document.root().get("duration").is_some() && load.has_errors() {
        load.times.define(Times::END, Rule::Failed);
    }
}

/// A timeline with everything but its tracks.
pub(super) fn timeline(load: &mut Load, own: &File) -> Outcome<TimelineBuilder> {
    let top = own.document.top();
    let fades = match &own.spec.output_weight {
        None => Ok(Fades::new(1.0)),
        Some(MapOr::Short(value)) => weight(load, *value, &top.key("output_weight")),
        Some(MapOr::Map(spec)) => fades(load, spec, &top.key("output_weight")),
    };
    let length = load.duration().ok_or(Reported(()))?;
    let wrap = match own.spec.wrap.unwrap_or_default() {
        WrapSpec::Hold => Wrap::Hold,
        WrapSpec::Loop => Wrap::Loop,
        WrapSpec::None => Wrap::None,
    };
    load.not_negative("a duration", length, &top.key("duration"))?;
    if length == Time::ZERO && wrap == Wrap::Loop && !load.has_errors() {
        let problem = Problem::new("a sequence of zero length cannot loop");
        let hint = "give it a `duration`, or something to play";
        return Err(load.error(&top.key("wrap"), problem.with_hint(hint)));
    }
    let stem =
        || own.document.file().file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = own.spec.name.clone().unwrap_or_else(stem);
    Ok(Timeline::builder().name(name).length(length).wrap(wrap).fades(fades?))
}

fn weight(load: &mut Load, value: f64, at: &KeyPath) -> Outcome<Fades> {
    match value {
        0.0..=1.0 => Ok(Fades::new(value as f32)),
        _ => Err(load.error(at, format!("the output weight is from 0 to 1, not {value}"))),
    }
}

fn fades(load: &mut Load, spec: &OutputWeightSpec, at: &KeyPath) -> Outcome<Fades> {
    let fade_in = load.fade(spec.fade_in.as_ref(), spec.curve.as_ref(), &at.key("fade_in"));
    let fade_out = load.fade(spec.fade_out.as_ref(), spec.curve.as_ref(), &at.key("fade_out"));
    Ok(weight(load, spec.value.unwrap_or(1.0), &at.key("value"))?
        .with_fade_in(fade_in?)
        .with_fade_out(fade_out?))
}

pub(super) fn check_tests(load: &mut Load, own: &File) {
    let mut names = HashSet::new();
    for (index, test) in own.spec.tests.iter().enumerate() {
        let at = own.document.top().key("tests").index(index);
        if !names.insert(&test.name) {
            load.error(&at.key("name"), format!("two tests are named {}", quote(&test.name)));
        }
        if !test.at.is_empty()
            && (test.step.is_some() || test.until.is_some() || test.script.is_some())
        {
            let problem = Problem::new(
                "`at` takes frames without playing, so it goes with no `step`, `until` or `script`",
            );
            load.error_in_key(&at.key("at"), problem.with_hint("make them two tests"));
        }
        for (name, value) in &test.set {
            let read = load.scope.all.read(name, value);
            if load.session.stack.len() == 1 {
                let _ = load.check(&at.key("set").key(name), read);
            }
        }
        if test.tolerance.is_some_and(|tolerance| tolerance < 0.0) {
            load.error(&at.key("tolerance"), "a tolerance cannot be negative");
        }
        if let Some(Ok(Time::ZERO)) =
            test.step.as_ref().map(|step| load.length(step, &at.key("step")))
        {
            load.error(&at.key("step"), "a step must be longer than zero");
        }
        let times =
            test.at.iter().enumerate().map(|(index, time)| (time, at.key("at").index(index)));
        for (time, at) in times.chain(test.until.iter().map(|until| (until, at.key("until")))) {
            let _ = load.time(time, &at);
        }
    }
}
