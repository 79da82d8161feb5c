use serde_json::{Value, json};
use timeline_tracks::{scene::Rig, tracks::animation::Model};

use super::{Description, seconds};
use crate::terminal::count;

pub(super) fn describe(name: &str, model: &Model) -> Description {
    let rig = model.rig();
    let nodes = rig.nodes().iter().map(|node| {
        json!({ "name": node.name(), "parent": node.parent(), "morph_targets": node.morph().len(), "morph_names": node.morph_names() })
    });
    let animations = model.animations().iter().map(|clip| {
        json!({ "name": clip.name(), "duration": clip.duration().as_secs_f64(), "channels": clip.channels().count() })
    });
    let cameras = model.cameras().iter().map(|camera| {
        json!({ "name": camera.name, "node": camera.node, "fov": camera.fov, "near": camera.near, "far": camera.far })
    });
    let json = json!({
        "name": name,
        "nodes": nodes.collect::<Value>(),
        "animations": animations.collect::<Value>(),
        "cameras": cameras.collect::<Value>(),
        "properties": rig.properties().iter().map(|property| property.name()).collect::<Value>(),
    });

    let title = format!(
        "{name}: {}, {}",
        count(rig.nodes().len(), "node"),
        count(model.animations().len(), "animation")
    );
    let mut description = Description { json, lines: vec![title] };
    let animations = model.animations().iter().enumerate().map(|(index, clip)| {
        let (name, length) = (or_unnamed(clip.name()), seconds(clip.duration()));
        format!("  {index:>3}  {name} ({length} s, {})", count(clip.channels().count(), "channel"))
    });
    description.list("animations", animations);
    let cameras = model.cameras().iter().map(|camera| {
        let lens = camera.fov.map_or("orthographic".into(), |fov| format!("fov {fov:.1}"));
        format!("  {} (on node {}, {lens})", or_unnamed(&camera.name), camera.node)
    });
    description.list("cameras", cameras);
    description.list("properties", rig.properties().iter().map(|it| format!("  {}", it.name())));
    description.list("morph targets", morph_names(rig).into_iter().map(|name| format!("  {name}")));
    description.list("nodes", tree(rig));
    description
}

/// The names of a rig's morph targets, each once.
pub(super) fn morph_names(rig: &Rig) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    let names = rig.nodes().iter().flat_map(|node| node.morph_names()).map(String::as_str);
    names.filter(|&name| !name.is_empty() && seen.insert(name)).collect()
}

fn or_unnamed(name: &str) -> &str {
    if name.is_empty() { "(no name)" } else { name }
}

/// One line for each node, with its index, indented under its parent.
fn tree(rig: &Rig) -> Vec<String> {
    // A chain as long as the file would otherwise make the listing quadratic.
    const DEEPEST: usize = 40;
    let mut children = vec![Vec::new(); rig.nodes().len()];
    let mut pending = Vec::new();
    for (index, node) in rig.nodes().iter().enumerate().rev() {
        match node.parent() {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0)),
        }
    }
    let mut lines = Vec::new();
    while let Some((index, depth)) = pending.pop() {
        let node = &rig.nodes()[index];
        let morph = match node.morph().len() {
            0 => String::new(),
            targets => format!(" ({})", count(targets, "morph target")),
        };
        let indent = "  ".repeat(DEEPEST.min(depth));
        lines.push(format!("  {index:>3}  {indent}{}{morph}", or_unnamed(node.name())));
        pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
    }
    lines
}
