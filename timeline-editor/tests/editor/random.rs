use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::desk::{CTRL, Desk, fixture};

const KEYS: [Key; 12] = [
    Key::S,
    Key::M,
    Key::B,
    Key::K,
    Key::Delete,
    Key::Period,
    Key::OpenBracket,
    Key::Space,
    Key::Plus,
    Key::Minus,
    Key::ArrowDown,
    Key::Escape,
];

/// A seeded generator of numbers below a bound.
fn dice(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}

/// Where the things in the lanes are.
fn targets(desk: &Desk) -> Vec<Pos2> {
    let starts =
        ["Clip ", "Trim ", "Ease ", "Key ", "Marker ", "Label ", "Track ", "Unfold ", "Mute "];
    let is_target = |name: String| starts.iter().any(|start| name.starts_with(start));
    let buttons = desk.ui.query_all_by_role(egui::Role::Button);
    let targets = buttons.filter(|node| node.accesskit_node().label().is_some_and(is_target));
    targets.map(|node| node.rect().center()).chain([desk.rect("Ruler").center()]).collect()
}

#[test]
fn whatever_a_user_does_leaves_a_valid_file_and_undoes_to_the_original() {
    let assets = format!("{}/", fixture("assets").display());
    let text = std::fs::read_to_string(fixture("door.yaml")).unwrap().replace("assets/", &assets);
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut desk, mut roll) = (Desk::new(&text), dice(seed));
    for _ in 0..50 {
        let targets = targets(&desk);
        let at = targets[roll(targets.len())];
        match roll(6) {
            0 => desk.click_at(at, PointerButton::Primary),
            1 | 2 => desk.key(KEYS[roll(KEYS.len())]),
            3 => desk.press(CTRL, [Key::C, Key::V, Key::D, Key::Z][roll(4)]),
            _ => desk.drag_between(at, at + vec2(roll(400) as f32 - 200.0, roll(80) as f32 - 40.0)),
        }
    }
    desk.press(CTRL, Key::S);
    assert_ne!(desk.on_disk(), text);
    timeline_tracks::Sequence::load(&desk.file).unwrap();
    for _ in 0..50 {
        desk.ui.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    }
    desk.settle();
    assert_eq!(desk.text(), text);
}
