use timeline_tracks::files::appearance::{Appearance, Bitmap};
use timeline_tracks::files::gltf;
use timeline_tracks::scene::PropertyValue;
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::camera::CameraDriver;

use super::*;

const LEG: &str = include_str!("../../../../fuzz/seeds/every_part.fbx");

/// Where each vertex of a node's mesh is drawn.
fn vertices(model: &Model, appearance: &Appearance, pose: &Pose, name: &str) -> Vec<Vec3> {
    let node = model.rig().find_node(name).unwrap();
    let instance = appearance.instances.iter().find(|it| it.node == Some(node)).unwrap();
    let primitive = &appearance.meshes[instance.mesh].primitives[0];
    let mut points = primitive.positions.clone();
    for (target, weight) in primitive.morph_targets.iter().zip(pose.morph(node)) {
        target.iter().for_each(|it| points[it.vertex as usize] += it.position * weight);
    }
    let nodes: Vec<_> =
        (0..model.rig().nodes().len()).map(|it| pose.world(it).to_matrix()).collect();
    let Some(skin) = instance.skin else {
        return points.into_iter().map(|it| nodes[node].transform_point3(it)).collect();
    };
    let joints: Vec<_> = model.skins()[skin].matrices(&nodes).collect();
    let skinned = points.into_iter().zip(primitive.influences_by_vertex()).map(|(point, all)| {
        all.iter().map(|it| joints[usize::from(it.joint)].transform_point3(point) * it.weight).sum()
    });
    skinned.collect()
}

#[track_caller]
fn assert_same_points(found: &[Vec3], expected: &[[f32; 3]]) {
    let is_found = |point: &[f32; 3]| found.iter().any(|it| it.distance((*point).into()) < 1e-5);
    assert!(found.len() == expected.len() && expected.iter().all(is_found), "{found:?}");
}

/// The leg's square when the hip has turned a quarter about Z, and the bulge is full. No joint holds the last corner.
const KICKED: [[f32; 3]; 4] =
    [[0.5, 0.75, 0.0], [0.5, 1.35, 0.0], [0.0, 1.25, 0.0], [-0.25, 1.0, 0.0]];

#[test]
fn a_take_is_timed_from_its_own_start_and_an_empty_one_is_left_out() {
    let model = read("leg.fbx", LEG).unwrap();
    let takes: Vec<_> = model.animations().iter().map(|it| (it.name(), it.duration())).collect();
    assert_eq!(takes, [("Rig|kick", Time::SECOND)]);
    for seconds in [0.0, 0.31, 0.5, 1.0] {
        let (sine, cosine) = (seconds as f32 * 90.0).to_radians().sin_cos();
        let knee = place(&pose(&model, "kick", seconds), "Knee");
        assert_near(knee, [0.5 * sine, 1.0 - 0.5 * cosine, 0.0], 1e-5);
    }
}

#[test]
fn an_entry_without_a_name_takes_mixamos_own_take_from_among_several() {
    let two = LEG.replace("Rig|kick", "mixamo.com");
    let two = two.replace("Connections:  {", "Connections:  {\n\tC: \"OO\",52,50");
    assert_eq!(read("leg.fbx", &two).unwrap().animations().len(), 2);
    let text = "
animations: { walk: { file: leg.fbx } }
actors: { leg: { model: leg.fbx } }
tracks: [{ type: animation, actor: leg, clips: [{ animation: walk }] }]";
    let loader = Loader::new().with_source(MemorySource::new().with("leg.fbx", two.into_bytes()));
    let sequence = loader.load_contents("main.yaml", text).unwrap();
    let run = Run::at(&sequence, Time::ZERO, 1.0).unwrap();
    assert_near(place(run.stage().actor("leg").unwrap().pose(), "Knee"), [0.0, 0.5, 0.0], 1e-5);
}

#[test]
fn a_meshs_extent_is_in_metres_and_has_its_geometric_transform() {
    let model = read("leg.fbx", LEG).unwrap();
    let plate = model.rig().find_node("Plate").unwrap();
    let extent = model.extents().iter().find(|it| it.node == plate).unwrap();
    assert_near(extent.min, [0.0, 0.2, 0.0], 1e-6);
    assert_near(extent.max, [0.1, 0.3, 0.0], 1e-6);
}

#[test]
fn other_units_and_axes_become_metres_with_y_up() {
    let z_up = LEG
        .replace(r#""UpAxis", "int", "Integer", "",1"#, r#""UpAxis", "int", "Integer", "",2"#)
        .replace(r#""FrontAxis", "int", "Integer", "",2"#, r#""FrontAxis", "int", "Integer", "",1"#)
        .replace(
            r#""FrontAxisSign", "int", "Integer", "",1"#,
            r#""FrontAxisSign", "int", "", "",-1"#,
        )
        .replace(r#"Factor", "double", "Number", "",1"#, r#"Factor", "double", "Number", "",2.54"#);
    let model = read("leg.fbx", z_up).unwrap();
    let (pose, appearance) = (pose(&model, "kick", 1.0), model.appearance().unwrap());
    assert_near(place(&pose, "Lens"), [0.0, 7.62, -1.905], 1e-5);
    let turned = KICKED.map(|[x, y, z]| [x * 2.54, z * 2.54, -y * 2.54]);
    assert_same_points(&vertices(&model, &appearance, &pose, "Leg"), &turned);
}

#[test]
fn meshes_follow_their_skins_blend_shapes_and_geometric_transforms() {
    let model = read("leg.fbx", LEG).unwrap();
    let (pose, appearance) = (pose(&model, "kick", 1.0), model.appearance().unwrap());
    assert_eq!(model.rig().nodes()[model.rig().find_node("Leg").unwrap()].morph_names(), ["bulge"]);
    assert_same_points(&vertices(&model, &appearance, &pose, "Leg"), &KICKED);
    let plate = [[1.0, 0.2, 0.0], [1.1, 0.2, 0.0], [1.0, 0.3, 0.0]];
    assert_same_points(&vertices(&model, &appearance, &pose, "Plate"), &plate);
    assert_eq!(appearance.materials[0].base_colour.to_array(), [1.0, 0.0, 0.0, 1.0]);
    assert!(appearance.warnings.is_empty());
}

const SHOT: &str = "
actors: { leg: { model: leg.fbx, camera: {} } }
tracks:
  - { type: animation, actor: leg, clips: [{ animation: kick }] }
  - { type: camera, clips: [{ actor: leg, duration: 1 }] }";

fn shot() -> timeline_tracks::Sequence {
    let loader = Loader::new().with_source(MemorySource::new().with("leg.fbx", LEG));
    loader.load_contents("main.yaml", SHOT).unwrap()
}

#[test]
fn a_camera_has_its_aim_and_its_keyed_lens_and_a_part_its_visibility() {
    for (millis, focal_inches, is_shown) in
        [(0, 1.0_f32, true), (500, 2.0, true), (1000, 3.0, false)]
    {
        let run = Run::at(&shot(), Time::from_millis(millis), 1.0).unwrap();
        let view = run.stage().driver::<CameraDriver>().unwrap().view().unwrap();
        assert!((view.lens().fov - 2.0 * (1.0 / focal_inches).atan().to_degrees()).abs() < 0.01);
        assert_eq!((view.lens().near, view.lens().far), (0.1, 50.0));
        // FBX's cameras look down +X, and this one is turned a quarter about Y.
        assert_near(view.transform().rotation * Vec3::NEG_Z, Vec3::NEG_Z, 1e-5);
        let leg = run.stage().actor("leg").unwrap();
        let plate = leg.rig().find_node("Plate").unwrap();
        let visible = format!("nodes/{plate}/extensions/KHR_node_visibility/visible");
        let visible = leg.pose().property(leg.rig().find_property(&visible).unwrap());
        assert_eq!(visible, PropertyValue::Bool(is_shown));
    }
}

#[test]
fn a_bake_holds_the_meshes() {
    let baked =
        gltf::bake(&mut Run::new(&shot(), None).unwrap(), Time::ZERO..Time::SECOND).unwrap();
    assert_eq!(baked.notes(), [""; 0]);
    let model = read("out.glb", baked.bytes()).unwrap();
    let (pose, appearance) = (pose(&model, "main", 1.0), model.appearance().unwrap());
    assert_same_points(&vertices(&model, &appearance, &pose, "Leg"), &KICKED);
}

/// The leg's appearance when its colour is the image that `written` names, and `found` is a file.
fn textured(written: &str, found: &str, image: Vec<u8>) -> (Vec<String>, Appearance) {
    let texture =
        format!("Texture: 41, \"Texture::t\", \"\" {{\nRelativeFilename: \"{written}\"\n}}\n");
    let text = (LEG.replace("\tAnimationStack: 50", &(texture + "\tAnimationStack: 50")))
        .replace("\tC: \"OO\",40,12", "C: \"OO\",40,12\nC: \"OP\",41,40, \"DiffuseColor\"");
    let source = MemorySource::new().with(found, image);
    let model = read_among(source, "art/leg.fbx", text.as_bytes()).unwrap();
    (model.named_files().to_vec(), model.appearance().unwrap())
}

#[test]
fn a_texture_is_found_although_its_path_is_the_artists() {
    let green = Bitmap { width: 1, height: 1, pixels: vec![[0, 255, 0, 255]] };
    for (written, found, named) in [
        ("maps\\skin.png", "art/maps/skin.png", "maps/skin.png"),
        ("C:\\Users\\ann\\Skin.PNG", "art/skin.png", "skin.png"),
        ("..\\..\\..\\work\\skin.psd", "art/leg.fbm/skin.png", "leg.fbm/skin.png"),
        ("/home/ann/skin.png", "Textures/skin.png", "../Textures/skin.png"),
    ] {
        let (names, appearance) = textured(written, found, green.to_png());
        assert_eq!((names, appearance.bitmaps), (vec![named.to_owned()], vec![green.clone()]));
        assert_eq!(appearance.materials[0].base_colour.to_array(), [1.0; 4]);
    }
    let (_, appearance) = textured("skin.png", "elsewhere/skin.png", green.to_png());
    let warning = "the image \"skin.png\": it was not found, so it is drawn without that texture";
    assert_eq!(appearance.warnings, [warning]);
}

#[test]
fn a_texture_that_names_no_file_is_no_texture() {
    for written in [".", "", "maps\\", "..\\.."] {
        let (_, appearance) = textured(written, "art/other.png", Vec::new());
        assert_eq!((appearance.warnings, appearance.bitmaps), (vec![], vec![]), "{written}");
    }
}

#[test]
fn a_mesh_that_is_hidden_without_keys_is_hidden_on_its_actor() {
    let plate = "\"Model::Plate\", \"Mesh\" {\n\t\tProperties70:  {\n";
    let unseen = format!("{plate}P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n");
    let (still, _) = LEG.split_once("Connections:").unwrap();
    for (text, is_visible) in [(still.to_owned(), true), (still.replace(plate, &unseen), false)] {
        let text = text + "Connections: {\nC: \"OO\",14,0\n}\n";
        let rig = read("leg.fbx", text.as_bytes()).unwrap().rig().clone();
        let actor = timeline_tracks::scene::Actor::new("leg", rig.clone());
        assert_eq!(actor.is_visible(rig.find_node("Plate").unwrap()), is_visible);
    }
}

#[test]
fn tga_is_decoded_from_either_corner_packed_or_not() {
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    let header = |kind, flags| vec![0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 24, flags];
    let from_bottom = [header(2, 0), vec![0, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0, 255]].concat();
    let packed_from_top = [header(10, 32), vec![0x82, 0, 0, 255, 0, 255, 0, 0]].concat();
    for file in [from_bottom, packed_from_top] {
        let decoded = |file: &[u8]| textured("a.tga", "art/a.tga", file.to_vec()).1;
        assert_eq!(decoded(&file).bitmaps[0].pixels, [red, red, red, blue]);
        assert!(decoded(&file[..file.len() - 1]).warnings[0].contains("it ends early"));
    }
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    let error = |bytes: &[u8]| read("leg.fbx", bytes).unwrap_err();
    assert_eq!(error(b""), "`leg.fbx`: the file is empty");
    assert_eq!(error(b"<html>Not found</html>"), "`leg.fbx`: it is not an FBX file");
    for eighth in 1..8 {
        let cut = &LEG.as_bytes()[..LEG.len() * eighth / 8];
        assert_eq!(error(cut), "`leg.fbx`: the FBX file is truncated");
    }
    assert!(
        error(LEG.replace("-50,0\n", "-50,1e999\n").as_bytes()).contains("\"Knee\") has a number")
    );
}

fn corpus(name: &str) -> Vec<u8> {
    std::fs::read(timeline_tests::shared().join("corpus").join(name)).unwrap()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn bones_are_within_2_mm_of_blenders() {
    let expected: serde_json::Value = serde_json::from_slice(&corpus("fbx/expected.json")).unwrap();
    let mut furthest = Vec::new();
    for (name, samples) in expected.as_object().unwrap() {
        let bytes = corpus(&format!("fbx/{name}"));
        assert!(read(name, &bytes[..bytes.len() / 2]).unwrap_err().contains("truncated"));
        let model = read(name, bytes).unwrap();
        for sample in samples.as_array().unwrap() {
            let take = sample["take"].as_str().unwrap().split_once('|').unwrap().1;
            let take = model.animations().iter().find(|it| take.starts_with(it.name())).unwrap();
            let pose = pose(&model, take.name(), sample["time"].as_f64().unwrap());
            for (bone, at) in sample["world"].as_object().unwrap() {
                let at: [f32; 3] = serde_json::from_value(at.clone()).unwrap();
                let namesakes = model.rig().find_nodes(bone).iter();
                let distances =
                    namesakes.map(|&node| pose.world(node).position.distance(at.into()));
                furthest.push((distances.fold(f32::INFINITY, f32::min), name, bone));
            }
        }
    }
    furthest.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("furthest of {}: {:?}", furthest.len(), furthest[0]);
    assert!(furthest.len() > 500 && furthest[0].0 < 0.002, "{:?}", furthest[0]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_character_plays_an_animation_from_another_file_with_root_motion() {
    let source = ["arnaud.fbx", "walk.fbx"]
        .into_iter()
        .fold(MemorySource::new(), |all, name| all.with(name, corpus(&format!("fbx/{name}"))));
    let text = "
animations: { walk: { file: walk.fbx } }
actors: { hero: { model: arnaud.fbx } }
tracks: [{ type: animation, actor: hero, root_motion: hips, clips: [{ animation: walk }] }]";
    let sequence = Loader::new().with_source(source).load_contents("main.yaml", text).unwrap();
    let walk = read("walk.fbx", corpus("fbx/walk.fbx")).unwrap();
    let hips = |seconds| place(&pose(&walk, "walk", seconds), "Hips");
    let run = Run::at(&sequence, Time::from_millis(400), 1.0).unwrap();
    let hero = run.stage().actor("hero").unwrap();
    let travel = (hips(0.4) - hips(0.0)).with_y(0.0).length();
    assert!((hero.placement().position.length() - travel).abs() < 1e-3);
    let height = |pose: &Pose| place(pose, "LeftFoot").y;
    assert!((height(hero.pose()) - height(&pose(&walk, "walk", 0.4))).abs() < 1e-3);
}
