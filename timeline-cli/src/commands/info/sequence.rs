use std::sync::Arc;

use serde_json::{Value, json};
use timeline_core::{
    Clip, Marker, ParameterValue, Speed, Time, Track, Wrap,
    timeline::{Condition, MarkerKind},
};
use timeline_tracks::{kind::ActorAsset, sequence::Sequence};

use super::{Description, seconds};

pub(super) fn describe(sequence: &Sequence) -> Description {
    let timeline = sequence.timeline();
    let wrap = match timeline.wrap() {
        Wrap::Hold => "hold",
        Wrap::Loop => "loop",
        _ => "none",
    };
    let actors = sequence.actors().filter(|actor| !actor.is_own());
    let labels =
        sequence.times().labels().map(|(name, time)| (name.to_owned(), time.as_secs_f64().into()));
    let parameters = sequence.parameters().declared().map(|(name, default)| {
        let default = match default {
            ParameterValue::Bool(on) => json!(on),
            ParameterValue::Number(number) => json!(number),
            ParameterValue::Text(text) => json!(text),
        };
        (name.to_owned(), default)
    });
    let marks = sequence.marks().map(|(name, place)| {
        let rotation = place.rotation.map(|turn| turn.quat().to_array());
        (name.to_owned(), json!({ "position": place.position, "rotation": rotation }))
    });
    let aspect = crate::picture::aspect(sequence);
    let json = json!({
        "name": sequence.name(),
        "fps": sequence.fps().as_f64(),
        "duration": sequence.duration().as_secs_f64(),
        "tracks": timeline.tracks().iter().map(track_json).collect::<Value>(),
        "wrap": wrap,
        "aspect": aspect.map(|it| (f64::from(it) * 1e4).round() / 1e4),
        "labels": labels.collect::<serde_json::Map<_, _>>(),
        "actors": actors.clone().map(actor_json).collect::<Value>(),
        "locales": sequence.locales(),
        "marks": marks.collect::<serde_json::Map<_, _>>(),
        "parameters": parameters.collect::<serde_json::Map<_, _>>(),
        "flags": sequence.parameters().flags().collect::<Value>(),
    });

    let (name, fps) = (sequence.name(), sequence.fps());
    let mut lines =
        vec![format!("{name}: {} s at {fps} fps, wrap {wrap}", seconds(sequence.duration()))];
    lines[0].extend(aspect.filter(|it| *it != 16.0 / 9.0).map(|it| format!(", aspect {it:.2}")));
    if !sequence.locales().is_empty() {
        lines.push(format!("locales: {}", sequence.locales().join(", ")));
    }
    let mut description = Description { json, lines };
    description.list("actors", actors.map(actor_line));
    let parameters = sequence.parameters().declared().map(|(name, it)| format!("  {name} = {it}"));
    let flags = sequence.parameters().flags().map(|name| format!("  {name} (flag)"));
    description.list("parameters", parameters.chain(flags));
    description.list(
        "labels",
        sequence.times().labels().map(|(name, time)| format!("  {:>10}  {name}", seconds(time))),
    );
    let marks =
        sequence.marks().map(|(name, it)| format!("  {name} at {}", it.transform().position));
    description.list("marks", marks);
    description.list("tracks", timeline.tracks().iter().flat_map(track_lines));
    description
}

/// As written: without those that a kind made for itself, and in the file's order.
fn clips(track: &Track) -> Vec<&Clip> {
    let mut clips: Vec<_> = track.clips().iter().filter(|clip| !clip.is_implicit()).collect();
    clips.sort_by_key(|clip| clip.index());
    clips
}

fn markers(track: &Track) -> impl Iterator<Item = &Marker> {
    track.markers().iter().map(|marker| &**marker).filter(|marker| !marker.is_implicit())
}

fn condition(guard: Option<&Arc<Condition>>) -> Option<String> {
    guard.map(|guard| format!("if {guard}"))
}

fn with_condition(mut json: Value, guard: Option<&Arc<Condition>>) -> Value {
    if let Some(guard) = guard {
        json["if"] = guard.to_string().into();
    }
    json
}

fn track_json(track: &Track) -> Value {
    let clip = |clip: &Clip| {
        let mut json = json!({
            "name": clip.name(),
            "start": clip.start().as_secs_f64(),
            "duration": clip.duration().as_secs_f64(),
            "clip_in": clip.clip_in().as_secs_f64(),
            "speed": clip.speed().as_f64(),
        });
        if clip.has_events() {
            json["events"] = true.into();
        }
        with_condition(json, clip.guard())
    };
    let marker = |marker: &Marker| {
        with_condition(
            json!({ "name": marker.name(), "time": marker.time().as_secs_f64() }),
            marker.guard(),
        )
    };
    let json = json!({
        "name": track.name(),
        "type": track.kind(),
        "muted": track.is_muted(),
        "clips": clips(track).into_iter().map(clip).collect::<Value>(),
        "markers": markers(track).map(marker).collect::<Value>(),
    });
    with_condition(json, track.guard())
}

fn actor_json(actor: &ActorAsset) -> Value {
    json!({
        "name": actor.name(),
        "nodes": actor.rig().nodes().len(),
        "properties": actor.rig().properties().iter().map(|property| property.name()).collect::<Value>(),
        "morph_targets": super::model::morph_names(actor.rig()),
        "hide": actor.hidden().collect::<Value>(),
        "light": light_type(actor),
        "external": actor.is_external(),
        "private": actor.is_per_play(),
    })
}

fn light_type(actor: &ActorAsset) -> Option<&'static str> {
    Some(actor.attachment::<timeline_tracks::tracks::light::Light>()?.shape().name())
}

fn actor_line(actor: &ActorAsset) -> String {
    let (nodes, properties) = (actor.rig().nodes().len(), actor.rig().properties());
    let names: Vec<_> = properties.iter().map(|property| property.name()).collect();
    let facts = [
        (nodes > 0).then(|| crate::terminal::count(nodes, "node")),
        (!names.is_empty()).then(|| format!("properties {}", names.join(" "))),
        light_type(actor).map(|shape| format!("{shape} light")),
        actor
            .hidden()
            .next()
            .map(|_| format!("hides {}", Vec::from_iter(actor.hidden()).join(" "))),
        actor.is_external().then(|| "external".into()),
        actor.is_per_play().then(|| "private".into()),
    ];
    format!("  {}{}", actor.name(), in_brackets(facts))
}

fn track_lines(track: &Track) -> Vec<String> {
    let target =
        track.output().and_then(|output| output.target()).filter(|target| !target.is_empty());
    let facts = [
        Some(track.kind().to_string()),
        target.map(|target| format!("on {target}")),
        track.is_muted().then(|| "muted".into()),
        condition(track.guard()),
    ];
    let clip = |clip: &Clip| {
        let facts = [
            (clip.clip_in() != Time::ZERO).then(|| format!("clip_in {}", seconds(clip.clip_in()))),
            clip.speed_ramp()
                .map(|_| "keyed speed".into())
                .or((clip.speed() != Speed::ONE).then(|| format!("speed {}", clip.speed()))),
            clip.is_looping().then(|| "loop".into()),
            clip.has_events().then(|| "events".into()),
            condition(clip.guard()),
        ];
        format!(
            "  {:>10} to {:<10}{}{}",
            seconds(clip.start()),
            seconds(clip.end()),
            clip.name(),
            in_brackets(facts)
        )
    };
    let marker = |marker: &Marker| {
        let kind = match (marker.kind(), marker.destination()) {
            (_, Some(to)) => format!("jump to {}", seconds(to)),
            (MarkerKind::Wait, _) => "wait".into(),
            _ => "signal".into(),
        };
        let facts = in_brackets([Some(kind), condition(marker.guard())]);
        format!("  {:>10}{:14}{}{facts}", seconds(marker.time()), "", marker.name())
    };
    let title = format!("  {}{}", track.name(), in_brackets(facts));
    [title]
        .into_iter()
        .chain(clips(track).into_iter().map(clip))
        .chain(markers(track).map(marker))
        .collect()
}

fn in_brackets(facts: impl IntoIterator<Item = Option<String>>) -> String {
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) }
}
