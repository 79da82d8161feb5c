use egui::{Key, Role};
use egui_kittest::kittest::Queryable;
use timeline_tracks::edit::Item;

use crate::desk::{CTRL, Desk, SCENE};

#[test]
fn a_field_takes_a_time_as_the_file_would() {
    let mut desk = Desk::new(SCENE);
    desk.click("Clip Hello");
    desk.enter("start", "impact - 500ms");
    assert_eq!(desk.text(), SCENE.replace("impact + 2f", "impact - 500ms"));
}

#[test]
fn a_line_of_dialogue_needs_no_quotes_and_is_no_shortcut() {
    let mut desk = Desk::new(SCENE);
    desk.click("Clip Hello");
    for line in ["Wait: is it #1, or not?", "[sighs]", "- No.", "'Tis so", "null"] {
        desk.fill("text", line);
        desk.key(Key::M);
        desk.key(Key::Enter);
        let view = desk.editor().session().view();
        assert_eq!(
            view.tracks()[0].clips()[0].fields().get("text").unwrap().spelling(),
            Some(line)
        );
        assert!(view.tracks()[0].markers().is_empty());
    }
}

#[test]
fn a_refused_value_changes_nothing_and_says_why() {
    let mut desk = Desk::new(SCENE);
    desk.click("Clip Hello");
    desk.enter("start", "impakt");
    assert_eq!(desk.text(), SCENE);
    assert!(desk.shows("did you mean"));
}

#[test]
fn typing_survives_a_click_elsewhere_and_a_save_but_not_escape() {
    let mut desk = Desk::new(SCENE);
    desk.click("Clip Hello");
    desk.fill("text", "Hi");
    desk.click("Clip Bye");
    desk.fill("text", "Never");
    desk.key(Key::Escape);
    desk.fill("duration", "3");
    desk.press(CTRL, Key::S);
    assert_eq!(desk.on_disk(), SCENE.replace("Hello", "Hi").replace("duration: 2", "duration: 3"));
}

#[test]
fn flags_and_keywords_are_set_and_removed_with_the_pointer() {
    let mut desk = Desk::new(SCENE);
    desk.click("Marker shake");
    desk.ui.get_by_role_and_label(Role::CheckBox, "once").click();
    desk.settle();
    desk.click("Choose type");
    desk.click("wait");
    assert!(desk.text().contains("time: 1, once: true, type: wait }"), "{}", desk.text());
    desk.click("Remove once");
    desk.click("Remove type");
    assert_eq!(desk.text(), SCENE);
}

#[test]
fn a_warning_leads_to_its_item() {
    let mut desk = Desk::new(&SCENE.replace("time: 1 }", "time: 11 }"));
    assert!(desk.shows("1 problem"));
    desk.choose("scene.yaml:18");
    assert!(matches!(desk.editor().lanes().selection(), [Item::Marker(_)]));
    desk.enter("time", "1");
    assert!(desk.shows("No problems"));
}

#[test]
fn one_way_to_write_a_clips_end_displaces_the_others() {
    let mut desk = Desk::new(&SCENE.replace("text: Bye,", "text: Bye, id: bye,"));
    desk.click("Clip Hello");
    for (field, text, span) in
        [("end", "4", (2.2, 4.0)), ("during", "bye", (6.05, 8.05)), ("duration", "3", (6.05, 9.05))]
    {
        desk.enter(field, text);
        assert_eq!(desk.spans("lines")[0], span);
    }
    assert!(
        desk.text().contains("{ text: Hello, start: bye.start, duration: 3 }"),
        "{}",
        desk.text()
    );
}
