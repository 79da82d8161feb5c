//! Real models, decoded and drawn. `benches/pictures` holds them against three.js.

use timeline_render::{Backdrop, Cast, Picture, Shading, Style};
use timeline_tracks::{Sequence, Time, files::FileSystem, sequence::Loader, stage::Run};

fn load(yaml: &str) -> Sequence {
    let path = timeline_tests::shared().join("corpus/gltf/scene.yaml");
    Loader::new().with_source(FileSystem::new()).load_contents(path, yaml).unwrap()
}

fn shoot(sequence: &Sequence, millis: i64) -> (Run, Cast, Picture) {
    let run = Run::at(sequence, Time::from_millis(millis), 1.0).unwrap();
    let cast = Cast::new(&run, Style { shading: Shading::Unlit, backdrop: Backdrop::None });
    let picture = cast.picture(run.stage(), 16.0 / 9.0);
    (run, cast, picture)
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_corpus_model_is_drawn_and_lacks_only_the_images_that_were_left_out() {
    let mut count = 0;
    for entry in std::fs::read_dir(timeline_tests::shared().join("corpus/gltf")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(".bin") {
            let (run, cast, picture) =
                shoot(&load(&format!("actors: {{ it: {{ model: {name} }} }}")), 0);
            assert!(
                cast.warnings().iter().all(|it| it.contains("file not found")),
                "{:?}",
                cast.warnings()
            );
            let id = run.stage().actor_id("it").unwrap();
            assert!(
                cast.has_meshes(id) && picture.coverage([160, 90]).share_of(id) > 0.005,
                "{name}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 18);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_draco_mesh_has_the_outline_of_the_plain_one() {
    let [plain, packed] = ["RiggedFigure.glb", "RiggedFigure-draco.gltf"].map(|name| {
        let yaml = format!(
            "{{ animations: {{ a: {{ file: {name}, index: 0 }} }}, actors: {{ it: {{ model: {name}, animator: a }} }}, duration: 1 }}"
        );
        shoot(&load(&yaml), 600).2
    });
    let mut packed = packed;
    packed.viewpoint = plain.viewpoint;
    let [plain, packed] = [plain, packed].map(|it| it.draw([320, 180]));
    let pairs =
        || plain.pixels().iter().zip(packed.pixels()).map(|(a, b)| (a[3] > 127, b[3] > 127));
    let (both, either) =
        (pairs().filter(|it| it.0 && it.1).count(), pairs().filter(|it| it.0 || it.1).count());
    assert!(either > 1000 && both * 100 > either * 98, "{both} of {either}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn a_helmet_in_front_of_the_lens_hides_the_subject() {
    let sequence = load(
        "
actors:
  hero: { model: mannequiny-0.3.0.glb, position: [0.9, 0, 1], rotation: [0, 90, 0], animator: idle }
  knight: { model: Knight.glb, scale: 0.8, position: [2.4, 0, 1], rotation: [0, -90, 0], animator: Idle }
  cam: { position: [3.5, 1.4, 1.3], camera: { fov: 30, look_at: { actor: hero, node: head } } }
tracks: [{ type: camera, clips: [{ actor: cam, duration: 1 }] }]",
    );
    let (run, _, picture) = shoot(&sequence, 0);
    let share = |name| picture.coverage([160, 90]).share_of(run.stage().actor_id(name).unwrap());
    assert!(share("knight") > 0.6 && share("hero") < 0.02, "{} {}", share("knight"), share("hero"));
}

#[test]
fn live_view_draws_coarser_while_it_is_slow_and_finer_once_it_is_quick() {
    let sequence = timeline_tracks::Sequence::from_yaml("actors: { box: }").unwrap();
    let run = timeline_tracks::stage::Run::new(&sequence, None).unwrap();
    let picture = timeline_render::Cast::new(&run, Default::default()).picture(run.stage(), 2.0);
    let mut detail = timeline_render::Detail::default();
    for (millis, count, width) in
        [(60, 3, 400), (60, 1, 200), (300, 2, 100), (30, 9, 100), (5, 12, 400)]
    {
        (0..count).for_each(|_| detail.note(std::time::Duration::from_millis(millis)));
        assert_eq!(detail.draw(&picture, [400, 200]).size(), [width, width / 2]);
    }
}
