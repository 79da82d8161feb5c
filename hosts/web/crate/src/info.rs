//! What a sequence holds, in the shapes that `../src/info.ts` declares.

use std::path::Path;

use serde_json::{Map, Value, json};
use timeline_host::{Sequence, flatten};
use timeline_tracks::kind::{ActorAsset, Registry};
use timeline_tracks::scene::Node;
use timeline_tracks::timeline_core::{
    Clip, Marker, PlayableAsset, Track, Wrap, timeline::MarkerKind,
};
use timeline_tracks::tracks::light::{Light, LightType};
use timeline_tracks::tracks::{animation::Model, audio, camera::Camera};

use crate::crossing::parameter_json;

pub fn head(sequence: &Sequence) -> Value {
    let labels = sequence.times().labels().map(|(name, at)| (name.into(), at.as_secs_f64().into()));
    let declared = sequence.parameters().declared();
    let flags = sequence.parameters().flags().map(|name| (name.into(), false.into()));
    let parameters = declared.map(|(name, value)| (name.into(), parameter_json(value)));
    let camera = sequence.actors().find_map(ActorAsset::attachment::<Camera>);
    let outputs = sequence.timeline().outputs();
    json!({
        "name": sequence.name(),
        "fps": sequence.fps().as_f64(),
        "duration": sequence.duration().as_secs_f64(),
        "aspect": camera.map_or(16.0 / 9.0, |camera| camera.aspect()),
        "wrap": match sequence.timeline().wrap() {
            Wrap::Hold => "hold",
            Wrap::Loop => "loop",
            _ => "none",
        },
        "labels": labels.collect::<Map<_, _>>(),
        "parameters": parameters.chain(flags).collect::<Map<_, _>>(),
        "locale": sequence.locale(),
        "locales": sequence.locales(),
        "files": sequence.files().iter().map(|file| text(file)).collect::<Value>(),
        "hasSound": outputs.iter().any(|output| output.kind() == audio::OUTPUT),
    })
}

pub fn actor(actor: &ActorAsset) -> Value {
    let (nodes, adaptation) = (actor.rig().nodes(), actor.rig().adaptation());
    let pairs = |pairs: &[(String, String)]| pairs.iter().cloned().collect::<Value>();
    let model = actor.attachment::<Model>().filter(|it| it.rig().nodes().len() == nodes.len());
    let skins = model.iter().flat_map(|model| model.skins());
    let animations = model.iter().flat_map(|model| model.animations());
    json!({
        "name": actor.name(),
        "model": model.as_ref().and_then(|model| Some(text(model.file()?.path()))),
        "animations": animations.map(|animation| animation.name()).collect::<Value>(),
        "nodes": nodes.iter().map(node).collect::<Value>(),
        "joints": skins.flat_map(|skin| skin.joints()).copied().collect::<Value>(),
        "hidden": actor.hidden().collect::<Value>(),
        "placement": flatten(actor.placement()),
        "properties": actor.rig().properties().iter().map(|it| it.name()).collect::<Value>(),
        "light": actor.attachment::<Light>().map(|light| match light.shape() {
            LightType::Point => "point",
            LightType::Spot => "spot",
            LightType::Directional => "directional",
        }),
        "retarget": adaptation.retarget,
        "nodeMap": pairs(&adaptation.node_map),
        "roles": pairs(&adaptation.roles),
        "camera": actor.attachment::<Camera>().is_some(),
        "external": actor.is_external(),
        "private": actor.is_private(),
    })
}

fn node(node: &Node) -> Value {
    let name =
        |target: usize| node.morph_names().get(target).cloned().unwrap_or(target.to_string());
    json!({
        "name": node.name(),
        "parent": node.parent(),
        "rest": flatten(node.rest()),
        "morphs": (0..node.morph().len()).map(name).collect::<Value>(),
    })
}

pub fn track(track: &Track, registry: &Registry) -> Value {
    let [red, green, blue] = registry.kind_info(track.kind()).colour();
    let mut clips: Vec<_> = track.clips().iter().filter(|clip| !clip.is_implicit()).collect();
    clips.sort_by_key(|clip| clip.index());
    let markers = track.markers().iter().filter(|marker| !marker.is_implicit());
    json!({
        "name": track.name(),
        "type": track.kind(),
        "actor": track.output().and_then(|output| output.target()).filter(|it| !it.is_empty()),
        "color": format!("#{red:02x}{green:02x}{blue:02x}"),
        "muted": track.is_muted(),
        "clips": clips.into_iter().map(clip).collect::<Value>(),
        "markers": markers.map(|it| marker(it)).collect::<Value>(),
    })
}

fn clip(clip: &Clip) -> Value {
    json!({
        "name": clip.name(),
        "start": clip.start().as_secs_f64(),
        "end": clip.end().as_secs_f64(),
        "easeIn": clip.ease_in().duration().as_secs_f64(),
        "easeOut": clip.ease_out().duration().as_secs_f64(),
    })
}

fn marker(marker: &Marker) -> Value {
    let kind = match (marker.kind(), marker.destination()) {
        (_, Some(_)) => "jump",
        (MarkerKind::Wait, _) => "wait",
        _ => "signal",
    };
    json!({ "type": kind, "name": marker.name(), "time": marker.time().as_secs_f64() })
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
