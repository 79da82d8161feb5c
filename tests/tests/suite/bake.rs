//! A baked GLB, read back and played, against the run that it was baked from.

use timeline_tracks::files::gltf;
use timeline_tracks::scene::Pose;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::animation::Model;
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
    assert_eq!(
        baked.notes(),
        ["the field of view changes, which glTF cannot key; it stays at 40°"]
    );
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
