//! Making cameras, and moving them from within the shot.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use timeline_render::Viewpoint;
use timeline_tracks::tracks::camera::CameraDriver;

use crate::desk::Desk;

fn scene(camera: &str) -> String {
    format!(
        "fps: 10\nactors:\n  hero: {{ model: character.glb }}\n  cam: {camera}\ntracks:\n  \
         - type: camera\n    name: shots\n    clips:\n      - {{ actor: cam, end: 10 }}\n"
    )
}

fn desk(camera: &str) -> Desk {
    Desk::with_assets(&scene(camera), &["character.glb"])
}

fn eye(desk: &Desk) -> Viewpoint {
    desk.editor().preview().stage().driver::<CameraDriver>().unwrap().view().unwrap().into()
}

fn right_drag(desk: &mut Desk, by: egui::Vec2) {
    let from = desk.at("Shot view");
    desk.button(from, PointerButton::Secondary, true);
    desk.ui.hover_at(from + by);
    desk.ui.step();
    desk.button(from + by, PointerButton::Secondary, false);
    desk.settle();
}

#[test]
fn a_new_shot_sees_what_the_stage_does_and_takes_the_rest_of_the_old_one() {
    let mut desk = desk("{ position: [0, 1, 4], camera: {} }");
    desk.enter("Playhead", "4");
    desk.key(Key::C);
    let (shot, stage) = (eye(&desk), desk.editor().viewport().eye());
    assert!(
        shot.position.distance(stage.position) < 0.01
            && shot.rotation.angle_between(stage.rotation) < 0.003
    );
    assert_eq!((shot.fov, desk.spans("shots")), (stage.fov, vec![(0.0, 4.0), (4.0, 10.0)]));
}

#[test]
fn the_subject_is_dragged_across_the_frame() {
    let camera = "{ position: [0, 1, 4], camera: { look_at: [0, 1, 0] } }";
    let mut desk = desk(camera);
    let frame = desk.rect("Shot view");
    desk.drag_between(frame.center(), frame.center() + vec2(frame.width(), -frame.height()) / 6.0);
    let line = "cam: { position: [0, 1, 4], camera: { look_at: [0, 1, 0], screen: [0.33, 0.33] } }";
    assert_eq!(desk.changed_lines(&scene(camera)), [line]);
    let seen = eye(&desk).project([0.0, 1.0, 0.0].into()).unwrap();
    assert!(seen.abs_diff_eq(glam::vec2(0.33 * 16.0 / 9.0, 0.33), 1e-3), "{seen}");
}

#[test]
fn the_keys_fly_a_free_camera_while_the_right_button_is_down() {
    let camera = "{ position: [0, 1, 4], camera: {} }";
    let mut desk = desk(camera);
    let at = desk.at("Shot view");
    let key = |pressed| Event::Key {
        key: Key::W,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    desk.button(at, PointerButton::Secondary, true);
    desk.ui.event(key(true));
    desk.ui.run_steps(6);
    desk.ui.event(key(false));
    desk.button(at, PointerButton::Secondary, false);
    desk.settle();
    let position = eye(&desk).position;
    assert!(
        (position.x, position.y) == (0.0, 1.0) && (2.5..3.7).contains(&position.z),
        "{position}"
    );
    assert_eq!(desk.changed_lines(&scene(camera)).len(), 1);
    assert!(!desk.shows("New shot from the stage"));

    right_drag(&mut desk, vec2(40.0, 0.0));
    assert!((eye(&desk).rotation * glam::Vec3::NEG_Z).x > 0.05 && eye(&desk).position == position);
}

#[test]
fn a_camera_that_frames_goes_round_its_subject_the_way_that_one_which_looks_does() {
    for camera in
        ["{ camera: { frame: hero } }", "{ position: [0, 1, 4], camera: { look_at: hero } }"]
    {
        let mut desk = desk(camera);
        right_drag(&mut desk, vec2(80.0, 0.0));
        let position = eye(&desk).position;
        let degrees = position.x.atan2(position.z).to_degrees();
        assert!((-32.0..-24.0).contains(&degrees), "{degrees} {}", desk.text());
        assert_eq!(desk.changed_lines(&scene(camera)).len(), 1);
    }
}

#[test]
fn a_camera_that_is_not_yet_blended_in_is_framed_by_its_own_view() {
    let plain = scene("{ position: [3, 1, 4], camera: { look_at: [0, 1, 0] } }");
    let text = format!("output_weight: {{ fade_in: 1 }}\n{plain}");
    let mut desk = Desk::with_assets(&text, &["character.glb"]);
    assert!(desk.shows("0% blended in"));
    let frame = desk.rect("Shot view");
    desk.drag_between(frame.center(), frame.center() + vec2(frame.width(), -frame.height()) / 6.0);
    assert!(desk.shows("its own view"));
    let line = "cam: { position: [3, 1, 4], camera: { look_at: [0, 1, 0], screen: [0.33, 0.33] } }";
    assert_eq!(desk.changed_lines(&text), [line]);
}
