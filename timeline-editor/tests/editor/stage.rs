//! Choosing and dragging what stands on the stage.

use egui::{Key, PointerButton, vec2};
use glam::Vec3;
use timeline_editor::Element;

use crate::desk::{CTRL, Desk};

const STAGE: &str = "\
fps: 10
duration: 10
marks:
  door: [-2, 0, 0]
actors:
  floor: { position: [0, -0.55, 0], scale: [9, 1, 9] }
  crate: { position: [2.0, 0.5, 0], scale: [1, 1, 1.01] } # by the wall
  porter: { position: door, scale: 0.5 }
  lamp: { position: [0, 2, -2], light: { intensity: 20 } }
";

fn place(desk: &Desk, actor: &str) -> timeline_tracks::scene::Transform {
    desk.editor().preview().stage().actor(actor).unwrap().placement()
}

fn choose_crate(desk: &mut Desk) {
    desk.click_at(desk.on_stage([2.0, 0.9, 0.0]), PointerButton::Primary);
    desk.wait();
    assert_eq!(desk.editor().viewport().chosen(), Some(&Element::Actor("crate".into())));
}

/// A point so far along the handle for a direction, in points.
fn along(desk: &Desk, way: Vec3, points: f32) -> egui::Pos2 {
    let origin = place(desk, "crate").position;
    let eye = desk.editor().viewport().eye();
    let depth = (eye.rotation.inverse() * (origin - eye.position)).z.abs();
    let grain = 2.0 * (eye.fov.to_radians() / 2.0).tan() * depth / desk.rect("Stage view").height();
    desk.on_stage((origin + way * grain * points).into())
}

#[test]
fn an_arrow_moves_an_actor_along_its_axis_and_rewrites_one_number() {
    let mut desk = Desk::new(STAGE);
    choose_crate(&mut desk);
    let from = along(&desk, Vec3::Z, 50.0);
    let by = desk.on_stage([2.0, 0.5, 1.0]) - desk.on_stage([2.0, 0.5, 0.0]);
    desk.drag_between(from, from + by);
    let z = place(&desk, "crate").position.z;
    assert!((0.7..1.1).contains(&z), "{z}");
    let line = format!("crate: {{ position: [2.0, 0.5, {z}], scale: [1, 1, 1.01] }} # by the wall");
    assert_eq!(desk.changed_lines(STAGE), [line]);
}

#[test]
fn a_ring_turns_it_and_a_lever_scales_it() {
    let mut desk = Desk::new(STAGE);
    choose_crate(&mut desk);
    desk.key(Key::E);
    let round = |degrees: f32| glam::Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
    desk.drag_between(along(&desk, round(20.0), 64.0), along(&desk, round(60.0), 64.0));
    let (axis, angle) = place(&desk, "crate").rotation.to_axis_angle();
    assert!(axis.abs_diff_eq(Vec3::Y, 1e-4) && (0.3..1.2).contains(&angle), "{axis} {angle}");
    assert!(desk.changed_lines(STAGE)[0].contains("rotation: [0, "));

    desk.key(Key::R);
    desk.drag_between(along(&desk, Vec3::Y, 45.0), along(&desk, Vec3::Y, 90.0));
    let scale = place(&desk, "crate").scale;
    assert!((1.6..2.4).contains(&scale.y) && (scale.x, scale.z) == (1.0, 1.01), "{scale}");
}

#[test]
fn marks_and_lights_slide_under_the_pointer_and_escape_puts_them_back() {
    let mut desk = Desk::new(STAGE);
    desk.drag_between(desk.at("Mark door"), desk.on_stage([-3.0, 0.0, 2.0]));
    assert_eq!(desk.changed_lines(STAGE), ["door: [-3, 0, 2]"]);
    assert_eq!(place(&desk, "porter").position, Vec3::new(-3.0, 0.0, 2.0));

    let before = desk.text().to_owned();
    desk.pull(desk.at("Light lamp"), desk.on_stage([1.0, 2.0, -1.0]));
    desk.settle();
    assert_eq!(place(&desk, "lamp").position, Vec3::new(1.0, 2.0, -1.0));
    desk.key(Key::Escape);
    assert_eq!(desk.text(), before);
}

#[test]
fn a_mark_is_written_in_the_frame_of_the_origin() {
    let text = format!("origin: {{ position: [1, 0, 0], rotation: [0, 90, 0] }}\n{STAGE}");
    let mut desk = Desk::new(&text);
    desk.drag_between(desk.at("Mark door"), desk.on_stage([3.0, 0.0, 1.0]));
    assert_eq!(desk.changed_lines(&text), ["door: [-1, 0, 2]"]);
}

#[test]
fn once_it_has_a_key_a_drag_sets_another_at_the_playhead() {
    let mut desk = Desk::new(STAGE);
    desk.click("Choose lamp");
    desk.key(Key::K);
    desk.enter("Playhead", "4");
    desk.drag_between(desk.at("Light lamp"), desk.on_stage([2.0, 2.0, -2.0]));
    let keys = "\
tracks:
  - type: property
    actor: lamp
    property: position
    keys:
      - { time: 0, value: [0, 2, -2] }
      - { time: 4, value: [2, 2, -2] }
";
    assert_eq!(desk.text(), [STAGE, keys].concat());
    desk.enter("Playhead", "1");
    assert_eq!(place(&desk, "lamp").position.x, 0.5);
}

#[test]
fn a_path_is_made_and_its_points_are_dragged() {
    let mut desk = Desk::new(STAGE);
    desk.click("Choose porter");
    desk.menu(desk.on_stage([0.0, -0.05, 3.0]), &["Move porter here"]);
    desk.menu(desk.on_stage([-2.0, -0.05, 2.0]), &["Lead the path through here"]);
    let before = desk.text().to_owned();
    assert!(
        before.contains("- { to: [0, 0, 3], via: [[-2, 0, 2]], start: 0, duration: 3 }"),
        "{before}"
    );
    desk.drag_between(desk.at("Point via 1"), desk.on_stage([-3.0, 0.0, 3.0]));
    assert!(desk.changed_lines(&before)[0].contains("via: [[-3, 0, 3]]"));

    // Where the move has ended, the actor is its destination.
    desk.enter("Playhead", "5");
    desk.click("Choose porter");
    let from = desk.on_stage([0.0, 0.2, 3.0]) + vec2(-4.0, -6.0);
    desk.drag_between(from, from + vec2(60.0, 0.0));
    let text = desk.text();
    assert!(
        text.contains("position: door")
            && text.contains("door: [-2, 0, 0]")
            && !text.contains("to: [0, 0, 3]"),
        "{text}"
    );
}

#[test]
fn a_target_of_a_limb_is_dragged_in_the_world() {
    let text = "\
origin: { position: [5, 0, 0] }
actors: { hero: { model: character.glb } }
tracks:
  - { type: ik, name: arm, actor: hero, node: right_grip, clips: [{ target: [-0.3, 1.2, 0.3], duration: 2 }] }
";
    let mut desk = Desk::with_assets(text, &["character.glb"]);
    desk.click("Track arm");
    desk.drag_between(desk.at("Point target"), desk.on_stage([-0.2, 1.2, 0.4]));
    assert!(desk.changed_lines(text)[0].contains("target: [-0.2, 1.2, 0.4]"), "{}", desk.text());
}

#[test]
fn what_an_included_file_declares_is_edited_and_saved_there() {
    let mut desk = Desk::empty();
    let set = desk.folder.path().join("set.yaml");
    std::fs::write(&set, STAGE).unwrap();
    std::fs::write(&desk.file, "include: set.yaml\n").unwrap();
    desk.open(&desk.file.clone());
    desk.drag_between(desk.at("Light lamp"), desk.on_stage([1.0, 2.0, -1.0]));
    assert!(desk.shows("in set.yaml") && desk.shows("edited"));
    desk.press(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(&set).unwrap(), STAGE.replace("[0, 2, -2]", "[1, 2, -1]"));
    assert_eq!(desk.on_disk(), "include: set.yaml\n");
    desk.wait_for_disk();
    desk.press(CTRL, Key::Z);
    desk.press(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(&set).unwrap(), STAGE);
}

#[test]
fn a_renamed_mark_keeps_its_uses_and_a_deleted_actor_takes_its_tracks() {
    let mut desk = Desk::new(STAGE);
    desk.click("Choose door");
    desk.enter("Rename marks.door", "gate");
    assert_eq!(desk.text(), STAGE.replace("door", "gate"));
    assert_eq!(desk.editor().viewport().chosen(), Some(&Element::Mark("gate".into())));
    desk.click("Choose lamp");
    desk.key(Key::K);
    desk.key(Key::Delete);
    assert!(!desk.text().contains("lamp"), "{}", desk.text());
}
