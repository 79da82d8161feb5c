use crate::{sequence::Sequence, testing::Plan};

const CAST: &str = "
fps: 30
duration: 3
animations:
  rest: { duration: 1, channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 0, 10] }] }] }
  bent: { channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 0, 90] }] }] }
  spin: { channels: [{ node: elbow, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 3, value: [0, 0, 9000] }] }] }
  race: { channels: [{ property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 3, value: [300, 0, 0] }] }] }
  blink: { duration: 3, channels: [{ property: position, keys: [{ time: 0, value: [0, 0, 0], ease: step }, { time: 1.234, value: [3, 4, 0] }] }] }
actors:
  arm: { nodes: [{ name: elbow }], animator: rest }
  car: { nodes: [{ name: elbow }] }
  ghost: {}
  near: { camera: { fov: 30 } }
  far: { camera: { fov: 50 } }
";
const BLINK: &str = "{ type: animation, actor: ghost, clips: [{ animation: blink }] }";

fn pops(tracks: &str) -> Vec<String> {
    let sequence = Sequence::from_yaml(&format!("{CAST}tracks: [{tracks}]")).unwrap();
    Plan::new().find_pops(&sequence).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn clip_without_an_ease_pops_at_its_exact_edges() {
    let clip = |keys| {
        format!(
            "{{ type: animation, actor: arm, clips: [{{ animation: bent, end: 2.01, {keys} }}] }}"
        )
    };
    let pop = |time| format!("pose pop at {time} s: actor `arm`, node `elbow` turns 80°");
    assert_eq!(pops(&clip("start: 1")), [pop(1.0), pop(2.01)]);
    assert_eq!(pops(&clip("start: 0, ease_out: 0.1")), [pop(0.0)]);
    assert_eq!(pops(&clip("start: 1, ease_in: 1f, ease_out: 1f")), [""; 0]);
}

#[test]
#[cfg(feature = "gltf")]
fn node_with_no_name_goes_by_its_index() {
    use crate::{kind::MemorySource, sequence::Loader};
    // One key, which is [3, 4, 0] at 0 s.
    let model = r#"{ "asset": { "version": "2.0" }, "nodes": [{}, {}],
        "buffers": [{ "byteLength": 16, "uri": "data:;base64,AAAAAAAAQEAAAIBAAAAAAA==" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 16 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC3" }],
        "animations": [{ "name": "off", "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }] }] }"#;
    let text = "actors: { it: { model: it.gltf } }
tracks: [{ type: animation, actor: it, clips: [{ animation: off, start: 1, end: 2 }] }]";
    let loader = Loader::new().with_source(MemorySource::new().with("it.gltf", model));
    let pops = Plan::new().find_pops(&loader.load_contents("main.yaml", text).unwrap()).unwrap();
    assert_eq!(pops[0].to_string(), "pose pop at 1 s: actor `it`, node `1` moves 5.00 m");
}

#[test]
fn fast_motion_is_no_pop_and_hides_none() {
    let fast = ["race", "spin"]
        .map(|it| format!("{{ type: animation, actor: car, clips: [{{ animation: {it} }}] }}"));
    assert_eq!(
        pops(&format!("{}, {BLINK}", fast.join(", "))),
        ["teleport at 1.234 s: actor `ghost` moves 5.00 m"]
    );
}

#[test]
fn teleport_that_no_viewer_sees_is_not_reported() {
    let cut_at = |time| {
        format!(
            "{{ type: camera, clips: [{{ actor: near, end: {time} }}, {{ actor: far, end: 3 }}] }}"
        )
    };
    let covers = [
        cut_at(1.234),
        "{ type: activation, actor: ghost, clips: [{ start: 1.234, end: 3 }] }".into(),
        "{ type: property, property: fade, keys: [{ time: 0, value: 0 }, { time: 1, value: 1 }] }"
            .into(),
    ];
    for cover in covers {
        assert_eq!(pops(&format!("{BLINK}, {cover}")), [""; 0], "{cover}");
    }
    assert_eq!(pops(&BLINK.replace("ghost", "near")), [""; 0]);
    assert_eq!(pops(&format!("{BLINK}, {}", cut_at(1.25))).len(), 1);
}

#[test]
fn pop_at_a_jump_gives_the_clock_and_the_playhead() {
    let jump = "{ type: signal, markers: [{ type: jump, time: 1, to: 2 }] }";
    assert_eq!(
        pops(&format!("{BLINK}, {jump}")),
        ["teleport at 1 s (playhead 2 s): actor `ghost` moves 5.00 m"]
    );
}
