//! A baked GLB, read back and played, against the run that it was baked from.

use std::sync::Arc;

use timeline_tracks::files::{self, gltf};
use timeline_tracks::kind::{AssetFile, MemorySource};
use timeline_tracks::scene::Pose;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::animation::Model;
use timeline_tracks::tracks::camera::CameraDriver;
use timeline_tracks::{Sequence, Time};

const SCENE: &str = "
fps: 10
duration: 2
actors:
  hero: { model: assets/character.glb, animator: idle, position: [1, 0, 2] }
  twin: { model: assets/character.glb, rotation: [0, 90, 0] }
  near: { camera: { fov: 40 }, position: [0, 1, 3] }
  far: { camera: { fov: 50 }, position: [0, 5, 9] }
tracks:
  - { type: animation, actor: hero, root_motion: root, clips: [{ animation: walk_forward, duration: 2, loop: true, ease_in: 0.5 }] }
  - { type: activation, actor: twin, clips: [{ start: 1, duration: 1 }] }
  - { type: camera, clips: [{ actor: near, duration: 1 }, { actor: far, duration: 1 }] }";

fn baked(sequence: &Sequence, from: Time) -> (gltf::Baked, Model) {
    let baked =
        gltf::bake(&mut Run::new(sequence, None).unwrap(), from..sequence.duration()).unwrap();
    let model = gltf::read(baked.bytes(), |buffer| std::fs::read(buffer)).unwrap();
    (baked, model)
}

fn pose(model: &Model, time: Time) -> Pose {
    let mut pose = Pose::rest(model.rig());
    model.animations()[0].bind(model.rig()).unwrap().sample(time, &mut pose);
    pose
}

fn tables(glb: &[u8]) -> serde_json::Value {
    serde_json::from_slice(
        &glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize],
    )
    .unwrap()
}

fn scene() -> Sequence {
    Loader::new().load_contents(timeline_fixtures::path("scene.yaml"), SCENE).unwrap()
}

#[test]
fn every_node_is_where_the_run_has_it_on_each_frame() {
    let (sequence, from) = (scene(), Time::from_millis(300));
    let (_, model) = baked(&sequence, from);
    assert_eq!(model.animations().len(), 1);
    assert!((model.animations()[0].duration().as_secs_f64() - 1.7).abs() < 1e-6);
    for time in (3..=20).map(|frame| Time::from_millis(frame * 100)) {
        let (frame, pose) = (Run::frame_at(&sequence, time).unwrap(), pose(&model, time - from));
        for (index, node) in frame.actors["hero"].nodes.iter().enumerate() {
            assert!(
                pose.world(index).position.abs_diff_eq(node.world_position.into(), 1e-4),
                "{} at {time}",
                node.name
            );
        }
    }
}

#[test]
fn cuts_stay_cuts_and_an_inactive_actor_has_no_size() {
    let (baked, model) = baked(&scene(), Time::ZERO);
    let local = |name, millis| {
        pose(&model, Time::from_millis(millis)).local(model.rig().find_node(name).unwrap())
    };
    assert_eq!([999, 1000].map(|millis| local("camera", millis).position.z), [3.0, 9.0]);
    assert_eq!([999, 1000].map(|millis| local("twin active", millis).scale.x), [0.0, 1.0]);
    let fov = |millis| number(&model, "cameras/0/perspective/yfov", millis).to_degrees().round();
    assert_eq!([999, 1000].map(fov), [40.0, 50.0]);
    assert!(baked.notes().is_empty());
}

fn number(model: &Model, property: &str, millis: i64) -> f32 {
    let property = model.rig().find_property(property).unwrap();
    pose(model, Time::from_millis(millis)).numbers(property)[0]
}

#[test]
fn a_baked_lens_drives_the_camera_of_an_actor_that_plays_the_file() {
    let source = MemorySource::new().with("baked.glb", baked(&scene(), Time::ZERO).0.bytes());
    let fovs = |camera: &str| {
        let yaml = format!(
            "
animations: {{ all: {{ file: baked.glb, index: 0 }} }}
actors: {{ it: {{ model: baked.glb, camera: {camera} }} }}
tracks:
  - {{ type: animation, actor: it, clips: [{{ animation: all }}] }}
  - {{ type: camera, clips: [{{ actor: it, end: 2 }}] }}"
        );
        let sequence =
            Loader::new().with_source(source.clone()).load_contents("s.yaml", yaml).unwrap();
        [500, 1500].map(|millis| {
            let run = Run::at(&sequence, Time::from_millis(millis), 1.0).unwrap();
            run.stage().driver::<CameraDriver>().unwrap().view().unwrap().lens().fov.round()
        })
    };
    assert_eq!([fovs("{}"), fovs("{ fov: 20 }")], [[40.0, 50.0], [20.0, 20.0]]);
}

#[test]
fn an_orthographic_camera_is_warned_of_until_it_has_a_fov() {
    let model = r#"{ "asset": { "version": "2.0" }, "nodes": [{ "camera": 0 }], "cameras": [{ "orthographic": { "znear": 1, "zfar": 9 } }] }"#;
    let warns = |camera: &str| {
        let loader = Loader::new().with_source(MemorySource::new().with("m.gltf", model));
        let yaml = format!("actors: {{ it: {{ model: m.gltf, camera: {camera} }} }}");
        loader
            .load_contents("s.yaml", yaml)
            .unwrap()
            .warnings()
            .to_string()
            .contains("orthographic")
    };
    assert_eq!([warns("{}"), warns("{ fov: 20 }")], [true, false]);
}

#[test]
fn a_stepped_key_stays_a_step_and_a_ramp_stays_a_ramp() {
    let sequence = Sequence::from_yaml(
        "
fps: 10
actors: { a: }
tracks:
  - type: property
    actor: a
    property: position
    keys:
      - { time: 0, value: [0, 0, 0], ease: step }
      - { time: 1, value: [100, 0, 0], ease: step }
      - { time: 1.50001, value: [200, 0, 0], ease: step }
      - { time: 1.85, value: [300, 0, 0], ease: step }
      - { time: 2, value: [300, 0, 0], ease: linear }
      - { time: 2.1, value: [400, 0, 0] }",
    )
    .unwrap();
    let (_, model) = baked(&sequence, Time::ZERO);
    let x = |millis| pose(&model, Time::from_millis(millis)).local(0).position.x.round();
    assert_eq!([990, 1000, 1490, 1510, 2050].map(x), [0.0, 100.0, 100.0, 200.0, 350.0]);
    assert_eq!([1840, 1900].map(x), [200.0, 300.0], "a step between frames waits for the next");
}

/// A triangle in three copies, a hidden node and a lamp.
fn grove() -> serde_json::Value {
    serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } } },
            { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
            { "extensions": { "KHR_lights_punctual": { "light": 1 } } },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "emissiveFactor": [0, 1, 0] }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "spot" }, { "type": "point", "intensity": 7 }] } },
        "accessors": [{ "bufferView": 0, "componentType": 5120, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
        "buffers": [{ "byteLength": 9, "uri": "data:,%0A%00%00%14%01%00%1E%00%00" }],
    })
}

#[test]
fn lights_visibility_copies_and_their_keys_are_kept_for_each_actor() {
    const INTENSITY: &str = "extensions/KHR_lights_punctual/lights/1/intensity";
    let yaml = format!(
        "
duration: 2
actors:
  plain: {{ model: grove.gltf }}
  keyed: {{ model: grove.gltf, properties: {{ {INTENSITY}: 0, materials/0/emissiveFactor: [1, 0, 0] }} }}
tracks:
  - {{ type: property, actor: keyed, property: {INTENSITY}, keys: [{{ time: 0, value: 0, ease: linear }}, {{ time: 2, value: 10 }}] }}
  - {{ type: activation, actor: keyed, clips: [{{ duration: 1 }}] }}"
    );
    let source = MemorySource::new().with("grove.gltf", grove().to_string());
    let sequence = Loader::new().with_source(source).load_contents("s.yaml", yaml).unwrap();
    let (baked, model) = baked(&sequence, Time::ZERO);
    assert_eq!(number(&model, INTENSITY, 1000), 5.0);
    let shown =
        model.rig().find_property("nodes/8/extensions/KHR_node_visibility/visible").unwrap();
    let shown = [999, 1000].map(|millis| pose(&model, Time::from_millis(millis)).property(shown));
    assert_eq!(shown, [true.into(), false.into()]);

    let source = MemorySource::new().with("baked.glb", baked.bytes());
    let look =
        files::model(&AssetFile::new(Arc::new(source), "baked.glb")).unwrap().appearance().unwrap();
    assert_eq!((look.warnings.len(), &look.hidden[..]), (0, &[1, 5][..]));
    let lights: Vec<_> = look.lights.iter().map(|light| (light.node, light.intensity)).collect();
    assert_eq!(lights, [(Some(2), 7.0), (Some(6), 0.0)]);
    let emissions: Vec<_> = look.materials.iter().map(|it| it.emission.to_array()).collect();
    assert_eq!(emissions, [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    let copies: Vec<_> = look.instances[2].copies.iter().map(|copy| copy.position.x).collect();
    assert_eq!(copies, [10.0, 20.0, 30.0]);
}

#[test]
fn actors_share_a_models_meshes_and_have_skins_of_their_own() {
    let baked = tables(baked(&scene(), Time::ZERO).0.bytes());
    let source = tables(&std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap());
    let count = |tables: &serde_json::Value, table: &str| tables[table].as_array().unwrap().len();
    assert_eq!(
        (count(&baked, "meshes"), count(&baked, "skins")),
        (count(&source, "meshes"), 2 * count(&source, "skins"))
    );
    let first_joint = |tables: &serde_json::Value, skin: usize| {
        tables["skins"][skin]["joints"][0].as_u64().unwrap() as usize
    };
    assert_eq!(first_joint(&baked, 1), first_joint(&source, 0) + count(&source, "nodes") + 1);
}

#[test]
fn hidden_parts_and_an_actors_light_are_baked() {
    let hero = std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap();
    let yaml = "
actors:
  ghost: { model: hero.glb, hide: [body] }
  guest: { model: hero.glb }
  torch: { light: { type: spot, intensity: 4, angle: 90 } }
tracks:
  - { type: activation, actor: guest, node: body, clips: [{ start: 1, end: 2 }] }
  - { type: property, actor: torch, property: intensity, keys: [{ time: 0, value: 4 }, { time: 2, value: 0 }] }";
    let source = MemorySource::new().with("hero.glb", hero);
    let (baked, _) = baked(
        &Loader::new().with_source(source).load_contents("s.yaml", yaml).unwrap(),
        Time::ZERO,
    );
    let tables = tables(baked.bytes());
    let meshes: Vec<_> =
        tables["nodes"].as_array().unwrap().iter().filter(|it| it.get("mesh").is_some()).collect();
    assert_eq!(
        (meshes.len(), &meshes[0]["extensions"]["KHR_node_visibility"]["visible"]),
        (1, &false.into())
    );
    let light = &tables["extensions"]["KHR_lights_punctual"]["lights"][0];
    assert_eq!(
        (&light["type"], &light["intensity"], light.get("range")),
        (&"spot".into(), &4.0.into(), None)
    );
    let channels = tables["animations"][0]["channels"].to_string();
    assert!(
        channels.contains("lights/0/intensity") && channels.contains("KHR_node_visibility/visible"),
        "{channels}"
    );
}
