use egui::{Key, PointerButton, pos2};

use crate::desk::{CTRL, Desk, SCENE, fixture};

fn names(desk: &Desk) -> Vec<&str> {
    desk.editor().session().view().tracks().iter().map(|track| track.name()).collect()
}

#[test]
fn tracks_mute_and_reorder() {
    let mut desk = Desk::new(SCENE);
    desk.click("Mute lines");
    assert!(desk.editor().session().view().tracks()[0].is_muted());
    assert_eq!(desk.spans("lines").len(), 2);
    desk.click("Unmute lines");
    assert_eq!(desk.text(), SCENE);

    let below = desk.rect("Track cues").center_bottom() - egui::vec2(0.0, 4.0);
    desk.drag_between(desk.rect("Track lines").center(), below);
    assert_eq!(names(&desk), ["signs", "cues", "lines", "glow"]);
}

#[test]
fn a_scene_is_made_from_nothing_with_the_menus() {
    let mut desk = Desk::new("fps: 30\n");
    std::fs::copy(fixture("assets/character.glb"), desk.folder.path().join("hero.glb")).unwrap();
    for path in [["actor", "hero"], ["animation track", "hero"]] {
        desk.click("Add");
        path.into_iter().for_each(|line| desk.choose(line));
    }
    desk.click_at(pos2(desk.x(1.0), desk.rect("Track hero").center().y), PointerButton::Secondary);
    desk.settle();
    desk.choose("Add a clip");
    desk.choose("wave");
    desk.press(CTRL, Key::S);

    let sequence = timeline_tracks::Sequence::load(&desk.file).unwrap();
    let clip = sequence.timeline().tracks()[0].clips().iter().next().unwrap();
    assert_eq!((&**clip.name(), clip.start().as_secs_f64()), ("wave", 1.0));
}

#[test]
fn zooming_keeps_the_time_under_the_pointer() {
    let mut desk = Desk::new(SCENE);
    let (held, second) = (desk.x(6.0), desk.x(1.0) - desk.x(0.0));
    desk.ui.hover_at(pos2(held, desk.rect("Track signs").center().y));
    desk.ui.event(egui::Event::Zoom(2.0));
    desk.settle();
    assert!((desk.x(6.0) - held).abs() < 0.01);
    assert!((desk.x(7.0) - held - 2.0 * second).abs() < 0.01);
    desk.key(Key::F);
    assert!((desk.x(7.0) - held - second).abs() < 0.01);
}

#[test]
fn only_the_clips_that_can_be_told_apart_become_widgets() {
    use egui_kittest::kittest::Queryable;
    let clips = "      - { text: a, duration: 1 }\n".repeat(5000);
    let mut desk = Desk::new(&format!("tracks:\n  - type: subtitle\n    clips:\n{clips}"));
    assert!((100..300).contains(&desk.ui.query_all_by_label("Clip a").count()));
    desk.ui.hover_at(desk.rect("Ruler").center());
    desk.ui.event(egui::Event::Zoom(500.0));
    desk.settle();
    assert!((10..13).contains(&desk.ui.query_all_by_label("Clip a").count()));
}
