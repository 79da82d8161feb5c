use glam::{Vec3, vec3};

use super::*;

fn white() -> Value {
    square(matt([1.0; 4]))
}

#[test]
fn an_edge_is_as_opaque_as_the_share_of_its_pixel_that_is_covered() {
    let image = drawn(&[white()], "it: { model: 0.gltf, position: [0.025, 0, 0] }", FLAT);
    assert_eq!(extent(&image), Some([10, 10, 31, 30]));
    assert_eq!(
        [10, 11, 30].map(|x| at(&image, x, 20)),
        [[255, 255, 255, 191], [255; 4], [255, 255, 255, 64]]
    );
}

#[test]
fn triangles_that_share_an_edge_cover_each_sample_once() {
    let mut glass = matt([1.0, 1.0, 1.0, 0.4]);
    glass["alphaMode"] = "BLEND".into();
    // At a slope of 1 in 3 the shared edge passes through samples.
    for placement in ["scale: 9", "scale: [9, 3, 1]", "scale: 50, rotation: [20, 10, 33]"] {
        let image =
            drawn(&[square(glass.clone())], &format!("it: {{ model: 0.gltf, {placement} }}"), FLAT);
        assert!(image.pixels().iter().all(|pixel| pixel[3] == 102), "{placement}");
    }
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_cut_at_the_near_and_far_planes() {
    let floor = scene(
        &[white()],
        "it: { model: 0.gltf, position: [0, -1, 0], rotation: [-90, 0, 0], scale: 5000 }",
    );
    let mut picture = picture(&floor, FLAT).1;
    // A point 1 m down and `d` ahead is 40 / d pixels below the middle.
    (picture.viewpoint.near, picture.viewpoint.far) = (4.0, 20.0);
    assert_eq!(extent(&picture.draw([SIDE; 2])), Some([0, 22, 40, 30]));
    (picture.viewpoint.near, picture.viewpoint.far) = (1e-4, f32::INFINITY);
    assert_eq!(extent(&picture.draw([SIDE; 2])), Some([0, 20, 40, 40]));
}

#[test]
fn a_back_is_drawn_only_if_double_sided_and_a_mirrored_front_is_still_a_front() {
    let is_seen = |model: &Value, placement: &str| {
        extent(&drawn(
            std::slice::from_ref(model),
            &format!("it: {{ model: 0.gltf, {placement} }}"),
            FLAT,
        ))
        .is_some()
    };
    let mut both = white();
    both["materials"][0]["doubleSided"] = true.into();
    assert!(!is_seen(&white(), "rotation: [0, 180, 0]") && is_seen(&both, "rotation: [0, 180, 0]"));
    assert!(is_seen(&white(), "scale: [-1, 1, 1]") && !is_seen(&white(), "scale: [1, 1, -1]"));
}

#[test]
fn morph_weights_copies_and_skins_move_vertices() {
    let extent_of = |edit: &dyn Fn(&mut Value)| {
        let mut model = white();
        edit(&mut model);
        extent(&drawn(&[model], "it: { model: 0.gltf }", FLAT))
    };
    assert_eq!(extent_of(&|it| it["nodes"][0]["weights"] = json!([-0.5])), Some([5, 10, 25, 30]));
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let halved = json!({ "mesh": 0, "scale": [0.5, 0.25, 1], "extensions": copies });
    assert_eq!(extent_of(&|it| it["nodes"][0] = halved.clone()), Some([10, 15, 30, 25]));

    // Every vertex is half on a joint that stays, and half on one that is 2 m up. The mesh's own node counts for nothing.
    let skinned = |it: &mut Value| {
        it["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [99, 0, 0] }, {}, { "translation": [0, 2, 0] }]);
        it["skins"] = json!([{ "joints": [1, 2] }]);
        let bytes = [[0, 1, 0, 0].repeat(4), [9, 9, 0, 0].repeat(4)].concat();
        it["buffers"].as_array_mut().unwrap().push(json!({ "byteLength": 32, "uri": uri(&bytes) }));
        it["bufferViews"].as_array_mut().unwrap().push(json!({ "buffer": 1, "byteLength": 32 }));
        for (name, offset) in [("JOINTS_0", 0), ("WEIGHTS_0", 16)] {
            it["meshes"][0]["primitives"][0]["attributes"][name] =
                it["accessors"].as_array().unwrap().len().into();
            let accessor = json!({ "bufferView": 1, "byteOffset": offset, "componentType": 5121, "count": 4, "type": "VEC4" });
            it["accessors"].as_array_mut().unwrap().push(accessor);
        }
    };
    assert_eq!(extent_of(&skinned), Some([10, 0, 30, 20]));
}

#[test]
fn a_hidden_node_hides_its_descendants_until_a_property_shows_it() {
    let mut model = white();
    model["nodes"] = json!([{ "mesh": 0 }, { "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }]);
    assert_eq!(extent(&drawn(&[model.clone()], "it: { model: 0.gltf }", FLAT)), None);
    let shown = "it: { model: 0.gltf, properties: { nodes/1/extensions/KHR_node_visibility/visible: true } }";
    assert_eq!(extent(&drawn(&[model], shown, FLAT)), Some([10, 10, 30, 30]));
}

#[test]
fn what_is_out_of_view_is_never_skinned() {
    let path = timeline_fixtures::path("assets/character.glb");
    let yaml = format!(
        "actors: {{ seen: {{ model: {path:?} }}, unseen: {{ model: {path:?}, position: [50, 0, 0] }} }}"
    );
    let mut picture = picture(&Sequence::from_yaml(&yaml).unwrap(), LIT).1;
    picture.viewpoint = Viewpoint::looking_at(vec3(0.0, 1.0, 4.0), Vec3::Y, 40.0);
    picture.draw([SIDE; 2]);
    let is_skinned =
        picture.objects.iter().map(|it| it.deformation.as_ref().unwrap().result.get().is_some());
    assert_eq!(is_skinned.collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn coverage_names_the_nearest_actor_and_a_point_knows_what_it_is_inside() {
    let sequence = scene(
        &[white()],
        "wall: { model: 0.gltf }, box: { position: [1, 0, 1], scale: [1, 1, 2] }",
    );
    let (run, mut picture) = picture(&sequence, FLAT);
    let [wall, block] = ["wall", "box"].map(|name| run.stage().actor_id(name).unwrap());
    let coverage = picture.coverage([SIDE; 2]);
    let seen =
        [5, 12, 35].map(|x| coverage.at(x, 20).map(|(actor, distance)| (actor, distance.round())));
    assert_eq!(seen, [None, Some((wall, 4.0)), Some((block, 2.0))]);
    assert_eq!(
        [vec3(1.2, 0.1, 1.0), vec3(0.0, 0.0, -0.1)].map(|it| picture.enclosing(it)),
        [Some(block), None]
    );

    picture.retain(|actor| actor == wall);
    assert_eq!(picture.coverage([SIDE; 2]).share_of(wall), 0.25);
}

#[test]
fn without_a_camera_every_active_actor_is_in_view() {
    let actors = "actors: { a: { position: [-30, 0, 2] }, b: { position: [9, 14, -6] }, c: { active: false } }";
    let run = Run::at(&Sequence::from_yaml(actors).unwrap(), Time::ZERO, 1.0).unwrap();
    for aspect in [0.5, 1.0, 3.0] {
        let picture = Cast::new(&run, FLAT).picture(run.stage(), aspect);
        assert_eq!(picture.objects.len(), 2);
        for corner in picture.objects.iter().flat_map(|object| object.bounds.corners()) {
            let seen = picture.viewpoint.project(corner).unwrap();
            assert!(seen.x.abs() < aspect && seen.y.abs() < 1.0, "{seen} at {aspect}");
        }
    }
}

#[test]
fn a_model_without_meshes_and_a_skeleton_are_drawn_as_bones() {
    for (file, shading, has_meshes) in [
        ("character", Shading::Lit, true),
        ("character", Shading::Skeleton, false),
        ("moves", Shading::Lit, false),
    ] {
        let path = timeline_fixtures::path(&format!("assets/{file}.glb"));
        let sequence =
            Sequence::from_yaml(&format!("actors: {{ it: {{ model: {path:?} }} }}")).unwrap();
        let (run, picture) = picture(&sequence, Style { shading, ..FLAT });
        assert_eq!(picture.objects.len() == 2, has_meshes, "{file}");
        assert!((1.5..1.9).contains(&picture.bounds_of(run.stage().actor_id("it").unwrap()).max.y));
    }
}

#[test]
fn loose_nodes_beside_a_skeleton_are_not_drawn_and_do_not_size_its_bones() {
    let chain = (1..8).map(|child| json!({ "translation": [0, 0.25, 0], "children": [child] }));
    let mut nodes: Vec<_> = chain.chain([json!({ "translation": [0, 0.25, 0] })]).collect();
    let drawn = |nodes: &[Value]| {
        let model = json!({ "asset": { "version": "2.0" }, "nodes": nodes });
        let (run, picture) = picture(&scene(&[model], "it: { model: 0.gltf }"), FLAT);
        (picture.objects.len(), picture.bounds_of(run.stage().actor_id("it").unwrap()))
    };
    let alone = drawn(&nodes);
    nodes.extend([[0, 0, 400], [0, -400, 0]].map(|camera| json!({ "translation": camera })));
    assert_eq!((drawn(&nodes), alone.0), (alone, 7));
}

#[test]
fn a_bone_from_the_origin_is_left_out_only_if_the_body_stands_above_it() {
    for (rise, bones) in [(0.25, 7), (-0.25, 8)] {
        let mut nodes = vec![json!({ "children": [1] })];
        nodes.extend(
            (2..9).map(|child| json!({ "translation": [0, rise, 0], "children": [child] })),
        );
        nodes.push(json!({ "translation": [0, rise, 0] }));
        let model = json!({ "asset": { "version": "2.0" }, "nodes": nodes });
        assert_eq!(picture(&scene(&[model], "it: { model: 0.gltf }"), FLAT).1.objects.len(), bones);
    }
}

#[test]
fn the_ground_is_left_out_only_where_the_scene_has_a_floor() {
    let has_floor = |actors: &str| picture(&scene(&[], actors), Style::default()).1.has_floor;
    assert!(has_floor(
        "slab: { position: [0, -0.5, 0], scale: [8, 1, 8] }, post: { scale: [1, 3, 1] }"
    ));
    assert!(!has_floor(
        "roof: { position: [0, 3, 0], scale: [8, 0.1, 8] }, post: { scale: [1, 3, 1] }"
    ));
    assert!(!has_floor("rug: { scale: [2, 0.01, 2] }"));
}
