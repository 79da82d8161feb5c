use egui::{Key, PointerButton, pos2, vec2};

use crate::desk::{Desk, SCENE, seconds};

/// The time and the value of each key of the first curve.
fn keys(desk: &Desk) -> Vec<(f64, f64)> {
    let keys = desk.editor().session().view().curves()[0].keys().iter();
    keys.map(|key| (key.time().as_secs_f64(), key.numbers()[0])).collect()
}

#[test]
fn a_folded_key_moves_in_time_only() {
    let mut desk = Desk::new(SCENE);
    let from = desk.rect("Key 1 of glow").center();
    desk.drag_between(from, from + vec2(desk.x(1.0) - desk.x(0.0), -40.0));
    assert_eq!(desk.text(), SCENE.replace("time: 4", "time: 5"));
}

#[test]
fn an_unfolded_key_moves_in_value_and_the_preview_follows() {
    let mut desk = Desk::new(SCENE);
    desk.click("Unfold glow");
    let [low, high] = ["Key 1 of glow", "Key 2 of glow"].map(|it| desk.rect(it).center());
    desk.drag_between(low, pos2(low.x, (low.y + high.y) / 2.0));
    assert_eq!(keys(&desk), [(4.0, 0.5), (9.0, 1.0)]);
    let scene = desk.editor().preview().stage().scene();
    assert_eq!(scene.get(scene.find("lamp").unwrap()).unwrap().number("glow"), Some(0.5));
}

#[test]
fn a_new_key_lies_on_the_curve() {
    let mut desk = Desk::new(SCENE);
    let at = pos2(desk.x(5.0), desk.rect("Track glow").center().y);
    desk.click_at(at, PointerButton::Primary);
    desk.click_at(at, PointerButton::Primary);
    desk.settle();
    desk.enter("Playhead", "8");
    desk.key(Key::K);
    assert_eq!(keys(&desk), [(4.0, 0.0), (5.0, 0.2), (8.0, 0.8), (9.0, 1.0)]);
    desk.key(Key::Delete);
    assert_eq!(keys(&desk).len(), 3);
}

#[test]
fn a_volume_in_decibels_stays_in_decibels() {
    let volume = "{ keys: [{ time: 0, value: -6dB }, { time: 2, value: -6dB }] }";
    let mut desk = Desk::new(&format!(
        "duration: 4\ntracks: [{{ type: audio, name: bed, volume: {volume} }}]"
    ));
    desk.enter("Playhead", "1");
    desk.click("Track bed");
    desk.key(Key::K);
    assert_eq!(desk.text().matches("-6dB").count(), 3, "{}", desk.text());
}

#[test]
fn markers_move_and_are_added_at_the_playhead() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Marker shake", 2.5);
    desk.enter("Playhead", "7");
    desk.key(Key::M);
    let markers = desk.editor().session().view().tracks()[2].markers().iter();
    assert_eq!(markers.map(|it| it.time()).collect::<Vec<_>>(), [seconds(3.5), seconds(7.0)]);
}
