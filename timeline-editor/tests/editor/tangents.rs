//! The handles of tangents and eases.

use egui::vec2;

use crate::desk::{Desk, SCENE, seconds};

fn open(text: &str) -> Desk {
    let mut desk = Desk::new(text);
    desk.click("Unfold glow");
    desk.click("Key 1 of glow");
    desk
}

fn glow(desk: &Desk, time: f64) -> f64 {
    desk.editor().session().view().curves()[0].value_at(0, seconds(time)).unwrap()
}

#[test]
fn a_tangent_is_dragged_flat_and_the_other_end_keeps_its_slope() {
    let mut desk = open(SCENE);
    let handle = desk.at("Handle leaving Key 1 of glow");
    desk.drag_between(handle, egui::pos2(handle.x, desk.at("Key 1 of glow").y));
    let lines =
        ["- { time: 4, value: 0, out_tangent: 0 }", "- { time: 9, value: 1, in_tangent: 0.2 }"];
    assert_eq!(desk.changed_lines(SCENE), lines);
    // Half way along a Hermite curve with slopes of 0 and 1 over its length.
    assert!((glow(&desk, 6.5) - 0.375).abs() < 1e-9);
}

#[test]
fn an_ease_becomes_the_cubic_that_its_handles_make() {
    let text = SCENE.replace("time: 4, value: 0", "time: 4, value: 0, ease: smooth");
    let mut desk = open(&text);
    let (first, last) = (desk.at("Key 1 of glow"), desk.at("Key 2 of glow"));
    let to = first + (last - first) * vec2(0.1, 0.8);
    desk.drag_between(desk.at("Handle leaving Key 1 of glow"), to);
    assert_eq!(desk.changed_lines(&text), ["- { time: 4, value: 0, ease: [0.1, 0.8, 0.67, 1] }"]);
}
