//! Hiding parts of an actor.

use serde_json::{Value, json};
use timeline_tests::story::{Show, assert_refused, at, load, sample};
use timeline_tracks::testing::Plan;
use timeline_tracks::{Sequence, Stage};

const KNIGHT: &str = "actors:
  knight:
    nodes: [{ name: body }, { name: sword, parent: body }, { name: gem, parent: sword }, { name: shield, parent: body }]
    hide: [sword]\n";

fn hidden(frame: &Value) -> String {
    let nodes = frame["actors"]["knight"]["nodes"].as_array().unwrap().iter();
    let names: Vec<_> = nodes
        .filter(|node| node["visible"] == false)
        .map(|node| node["name"].as_str().unwrap())
        .collect();
    names.join(" ")
}

fn hidden_at<const N: usize>(sequence: &Sequence, times: [f64; N]) -> [String; N] {
    times.map(|time| hidden(&Show::frame_at(sequence, at(time))))
}

#[test]
fn a_hidden_node_takes_its_descendants_and_others_say_nothing() {
    let sequence = load(&format!("{KNIGHT}duration: 1"), &[]);
    assert_eq!(hidden_at(&sequence, [0.0]), ["sword gem"]);
    assert_eq!(sample(&sequence, "/actors/knight/nodes/0/visible", &[0.0]), json!([null]));
}

#[test]
fn a_track_shows_its_node_in_its_clips_and_leaves_the_actor_active() {
    let text = format!(
        "{KNIGHT}duration: 4\ntracks:
  - {{ type: activation, actor: knight, node: sword, clips: [{{ start: 1, end: 3 }}] }}
  - {{ type: activation, actor: knight, node: shield, clips: [{{ start: 0, end: 2 }}] }}"
    );
    let sequence = load(&text, &[]);
    assert_eq!(
        hidden_at(&sequence, [0.5, 1.5, 2.5, 3.5]),
        ["sword gem", "", "shield", "sword gem shield"]
    );
    assert_eq!(sample(&sequence, "/actors/knight/active", &[3.5]), json!([true]));
    Plan::new().check_promises(&sequence).unwrap();
}

#[test]
fn a_nested_track_restores_or_keeps() {
    for (on_finish, after) in [("restore", "sword gem"), ("keep", "")] {
        let draw = format!(
            "{KNIGHT}tracks: [{{ type: activation, actor: knight, node: sword, on_finish: {on_finish}, clips: [{{ start: 0.5, end: 1 }}] }}]"
        );
        let text = format!(
            "{KNIGHT}duration: 3\nwrap: none\ntracks: [{{ type: control, on_finish: {on_finish}, clips: [{{ sequence: draw.yaml, start: 1 }}] }}]"
        );
        let sequence = load(&text, &[("draw.yaml", &draw)]);
        assert_eq!(hidden_at(&sequence, [0.5, 1.7, 2.5]), ["sword gem", "", after]);
        assert_eq!(hidden(&Show::of(&sequence).step(5.0)), after);
        Plan::new().check_promises(&sequence).unwrap();
    }
}

#[test]
fn what_a_host_hides_is_saved() {
    let sequence = load(&format!("{KNIGHT}duration: 1"), &[]);
    let [mut first, mut second] = [Stage::new(), Stage::new()];
    let ids = [&mut first, &mut second].map(|stage| stage.play(&sequence).unwrap());
    let knight = first.actor_mut("knight").unwrap();
    knight.set_visible(1, true);
    knight.set_visible(3, false);
    second.restore(&first.save()).unwrap();
    assert_eq!(hidden(&serde_json::to_value(second.frame(ids[1]).unwrap()).unwrap()), "shield");
}

#[test]
fn an_unknown_node_is_refused() {
    assert_refused(&KNIGHT.replace("[sword]", "[swrod]"), &[], &["swrod", "did you mean `sword`"]);
    assert_refused(
        &format!("{KNIGHT}tracks: [{{ type: activation, actor: knight, node: sheild }}]"),
        &[],
        &["did you mean `shield`"],
    );
}

#[test]
fn explain_names_what_shows_or_hides_a_node() {
    use timeline_tracks::explain::{Explanation, Subject};
    let text = format!(
        "{KNIGHT}duration: 4\ntracks:
  - {{ type: activation, actor: knight, node: body, clips: [{{ start: 0, end: 3 }}] }}
  - {{ type: activation, actor: knight, node: gem, clips: [{{ start: 0, end: 4 }}] }}"
    );
    let winner = |target: &str, time: f64| {
        let run = crate::run_at(&load(&text, &[]), time);
        let subject = Subject::find(run.stage().scene(), target).unwrap().pop().unwrap();
        let explanation = Explanation::new(run.stage(), &subject).unwrap();
        let source = explanation.sources().iter().find(|it| it.share() == 1.0).unwrap();
        assert_eq!(source.value(), Some(explanation.value()));
        let name = source.path().last().map_or("base", |step| step.name());
        (explanation.value() == &true.into(), name.to_owned())
    };
    assert_eq!(winner("knight/gem", 1.0), (false, "base".into()));
    assert_eq!(winner("knight/shield.visible", 1.0), (true, "activation of body".into()));
    assert_eq!(winner("shield", 3.5), (false, "activation of body".into()));
}

#[test]
fn visibility_that_a_models_animation_keys_hides_the_node_and_its_descendants() {
    use timeline_tracks::explain::{Explanation, Subject};

    let pointer = json!({ "pointer": "/nodes/1/extensions/KHR_node_visibility/visible" });
    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": pointer } });
    // Shown at 0 s, hidden at 1 s and shown at 2 s.
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "body", "children": [1] }, { "name": "sword", "children": [2] }, { "name": "gem" }],
        "animations": [{
            "name": "flicker",
            "channels": [{ "sampler": 0, "target": target }],
            "samplers": [{ "input": 0, "output": 1, "interpolation": "STEP" }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 15 }],
        "buffers": [{ "byteLength": 15, "uri": "data:,%00%00%00%00%00%00%80%3F%00%00%00%40%01%00%01" }],
    });
    let text = "
actors: { knight: { model: m.gltf } }
tracks:
  - { type: animation, actor: knight, clips: [{ animation: flicker, duration: 4 }] }
  - { type: activation, actor: knight, node: sword, clips: [{ start: 0, end: 3 }] }";
    let sequence = load(text, &[("m.gltf", &model.to_string())]);
    assert_eq!(hidden_at(&sequence, [0.5, 1.5, 2.5, 3.5]), ["", "sword gem", "", "sword gem"]);

    let run = crate::run_at(&sequence, 1.5);
    let subject = Subject::find(run.stage().scene(), "knight/gem.visible").unwrap().remove(0);
    let explanation = Explanation::new(run.stage(), &subject).unwrap();
    let cause = explanation.sources().iter().find(|it| it.share() == 1.0).unwrap();
    assert_eq!(cause.path()[0].name(), "property nodes/1/extensions/KHR_node_visibility/visible");

    // One channel for each node, though both a track and the model's keys switch it.
    let mut run = timeline_tracks::stage::Run::new(&sequence, None).unwrap();
    let baked = timeline_tracks::files::gltf::bake(&mut run, at(0.0)..at(4.0)).unwrap();
    let baked = String::from_utf8_lossy(baked.bytes()).into_owned();
    assert_eq!(baked.matches("/nodes/1/extensions/KHR_node_visibility/visible").count(), 1);
}

#[test]
fn a_node_that_its_model_hides_without_keys_is_hidden_until_its_property_shows_it() {
    let unseen = json!({ "KHR_node_visibility": { "visible": false } });
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "body" }, { "name": "sword", "children": [2], "extensions": unseen }, { "name": "gem" }],
    });
    let text = "
duration: 3
actors: { knight: { model: m.gltf } }
tracks:
  - type: property
    actor: knight
    property: nodes/1/extensions/KHR_node_visibility/visible
    clips: [{ value: true, start: 1, end: 2 }]";
    let sequence = load(text, &[("m.gltf", &model.to_string())]);
    assert_eq!(hidden_at(&sequence, [0.5, 1.5, 2.5]), ["sword gem", "", "sword gem"]);
}
