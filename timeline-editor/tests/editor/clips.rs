use egui::{Key, Modifiers, PointerButton, pos2, vec2};

use crate::desk::{CTRL, Desk, SCENE};

#[test]
fn a_drag_is_one_undo_step_and_saves_one_changed_word() {
    let mut desk = Desk::new(SCENE);
    let moved = SCENE.replace("impact + 2f", "impact + 5f");
    desk.drag("Clip Hello", 0.3);
    assert_eq!(desk.text(), moved);
    assert_eq!(desk.on_disk(), SCENE);

    desk.press(CTRL, Key::Z);
    assert_eq!(desk.text(), SCENE);
    assert_eq!(desk.editor().session().undo_name(), None);
    desk.press(CTRL | Modifiers::SHIFT, Key::Z);
    desk.press(CTRL, Key::S);
    assert_eq!(desk.on_disk(), moved);

    desk.press(CTRL, Key::Z);
    desk.press(CTRL, Key::S);
    assert_eq!(desk.on_disk(), SCENE);
    desk.press(CTRL, Key::Y);
    assert_eq!(desk.text(), moved);
}

#[test]
fn escape_cancels_a_drag() {
    let mut desk = Desk::new(SCENE);
    let from = desk.rect("Clip Hello").center();
    desk.pull(from, from + vec2(120.0, 0.0));
    assert_ne!(desk.text(), SCENE);
    desk.key(Key::Escape);
    desk.button(from + vec2(150.0, 0.0), PointerButton::Primary, false);
    assert_eq!(desk.text(), SCENE);
    assert_eq!(desk.editor().session().undo_name(), None);
}

#[test]
fn an_end_snaps_to_a_neighbour_between_frames_unless_snapping_is_off() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Clip Hello", 2.82);
    assert_eq!(desk.spans("lines")[0], (5.05, 6.05));
    desk.press(CTRL, Key::Z);
    desk.click("Snap");
    desk.drag("Clip Hello", 2.82);
    assert_eq!(desk.spans("lines")[0], (5.0, 6.0));
}

#[test]
fn a_clip_stops_at_zero() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Clip Hello", -2.7);
    assert_eq!(desk.spans("lines")[0], (0.0, 1.0));
}

#[test]
fn edges_trim_and_keep_a_frame() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Trim the end of Hello", 0.4);
    desk.drag("Trim the start of Hello", -0.7);
    assert_eq!(desk.spans("lines")[0], (1.5, 3.6));
    desk.drag("Trim the end of Hello", -3.0);
    assert_eq!(desk.spans("lines")[0], (1.5, 1.6));
}

#[test]
fn handles_ease_and_do_not_cross() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Ease the start of Bye", 0.5);
    desk.drag("Ease the end of Bye", -3.0);
    let clip = &desk.editor().session().view().tracks()[0].clips()[1];
    assert_eq!([clip.ease_in(), clip.ease_out()].map(|it| it.duration().as_secs_f64()), [0.5, 1.5]);
    assert_eq!(desk.spans("lines")[1], (6.05, 8.05));
}

#[test]
fn a_clip_goes_to_another_track_of_its_type_only() {
    let mut desk = Desk::new(SCENE);
    let from = desk.rect("Clip Hello").center();
    desk.drag_between(from, pos2(from.x, desk.rect("Track cues").center().y));
    assert_eq!(desk.text(), SCENE);
    desk.drag_between(from, pos2(from.x, desk.rect("Track signs").center().y));
    assert_eq!(desk.spans("signs"), [(2.2, 3.2)]);
    assert_eq!(desk.spans("lines"), [(6.05, 8.05)]);
}

#[test]
fn a_marquee_selects_what_then_moves_together() {
    let mut desk = Desk::new(SCENE);
    let [top, bottom] = ["Track lines", "Track signs"].map(|it| desk.rect(it).center().y);
    desk.drag_between(pos2(desk.x(1.5), bottom), pos2(desk.x(7.0), top));
    assert_eq!(desk.editor().lanes().selection().len(), 2);
    desk.drag("Clip Hello", 0.5);
    assert_eq!(desk.spans("lines"), [(2.7, 3.7), (6.55, 8.55)]);
}

#[test]
fn a_clip_that_names_a_later_one_moves_with_it_only_once() {
    let clips =
        "[{ text: A, start: b.start - 2, duration: 1 }, { text: B, id: b, start: 3, duration: 1 }]";
    let mut desk =
        Desk::new(&format!("fps: 10\ntracks: [{{ type: subtitle, name: lines, clips: {clips} }}]"));
    desk.press(CTRL, Key::A);
    desk.key(Key::Period);
    assert_eq!(desk.spans("lines"), [(1.1, 2.1), (3.1, 4.1)]);
    assert!(desk.text().contains("b.start - 2,"), "{}", desk.text());
}

#[test]
fn keys_split_copy_and_delete() {
    let mut desk = Desk::new(SCENE);
    desk.click("Clip Hello");
    desk.key(Key::S);
    assert!(desk.shows("select a clip that lies under the playhead"));
    desk.press(CTRL, Key::C);
    desk.enter("Playhead", "impact + 6f");
    desk.key(Key::S);
    assert_eq!(desk.spans("lines"), [(2.2, 2.6), (2.6, 3.2), (6.05, 8.05)]);

    desk.press(Modifiers::SHIFT, Key::Delete);
    assert_eq!(desk.spans("lines"), [(2.2, 2.6), (5.45, 7.45)]);
    desk.click("Track signs");
    desk.press(CTRL, Key::V);
    desk.press(CTRL, Key::D);
    assert_eq!(desk.spans("signs"), [(2.6, 3.6), (3.6, 4.6)]);
    desk.key(Key::Delete);
    assert_eq!(desk.spans("signs"), [(2.6, 3.6)]);
}

#[test]
fn a_label_carries_what_names_it() {
    let mut desk = Desk::new(SCENE);
    desk.drag("Label impact", 1.0);
    assert_eq!(desk.spans("lines")[0], (3.2, 4.2));
    assert!(desk.text().contains("impact + 2f"));
}
