use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use crate::desk::{CTRL, Desk, SCENE};

fn edited() -> (Desk, String) {
    let mut desk = Desk::new(SCENE);
    desk.drag("Clip Hello", 0.3);
    let text = desk.text().to_owned();
    (desk, text)
}

/// Returns what another program has now written.
fn change_on_disk(desk: &mut Desk) -> String {
    let theirs = SCENE.replace("Bye", "Farewell");
    std::fs::write(&desk.file, &theirs).unwrap();
    desk.wait_for_disk();
    theirs
}

fn has_sent(desk: &Desk, command: ViewportCommand) -> bool {
    desk.ui.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
}

fn close_window(desk: &mut Desk) {
    desk.ui
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    desk.ui.step();
}

#[test]
fn closing_asks_only_about_unsaved_work() {
    let mut desk = Desk::new(SCENE);
    close_window(&mut desk);
    assert!(!has_sent(&desk, ViewportCommand::CancelClose));

    let (mut desk, mine) = edited();
    close_window(&mut desk);
    assert!(has_sent(&desk, ViewportCommand::CancelClose));
    desk.settle();
    desk.click("Cancel");
    assert!(!has_sent(&desk, ViewportCommand::Close));
    desk.press(CTRL, Key::Q);
    desk.click("Save");
    assert!(has_sent(&desk, ViewportCommand::Close));
    assert_eq!(desk.on_disk(), mine);
}

#[test]
fn a_new_sequence_waits_for_the_old_one_to_be_given_up() {
    let (mut desk, mine) = edited();
    desk.press(CTRL, Key::N);
    desk.key(Key::Escape);
    assert_eq!(desk.text(), mine);
    desk.press(CTRL, Key::N);
    desk.click("Discard");
    assert!(desk.editor().session().view().tracks().is_empty());
    assert_eq!(desk.on_disk(), SCENE);
}

#[test]
fn a_change_on_disk_is_taken_at_once_if_nothing_would_be_lost() {
    let mut desk = Desk::new(SCENE);
    let theirs = change_on_disk(&mut desk);
    assert_eq!(desk.text(), theirs);
    assert!(desk.shows("Clip Farewell"));
}

#[test]
fn a_change_on_disk_under_edits_asks_and_reloading_can_be_undone() {
    let (mut desk, mine) = edited();
    let theirs = change_on_disk(&mut desk);
    assert_eq!(desk.text(), mine);
    desk.click("Reload");
    assert_eq!(desk.text(), theirs);
    desk.press(CTRL, Key::Z);
    assert_eq!(desk.text(), mine);
}

#[test]
fn saving_over_a_change_on_disk_asks() {
    let (mut desk, mine) = edited();
    let theirs = change_on_disk(&mut desk);
    desk.click("Keep mine");
    desk.wait_for_disk();
    assert!(!desk.shows("has changed on disk"));
    desk.press(CTRL, Key::S);
    assert_eq!(desk.on_disk(), theirs);
    desk.click("Overwrite");
    assert_eq!(desk.on_disk(), mine);
}

#[test]
fn a_file_with_errors_shows_them_is_never_saved_over_and_opens_once_mended() {
    let broken = SCENE.replace("duration: 1 }", "duraton: 1 }");
    let mut desk = Desk::new(&broken);
    assert!(desk.shows("scene.yaml:11:44") && desk.shows("duraton"));
    desk.press(CTRL, Key::S);
    assert_eq!(desk.on_disk(), broken);
    change_on_disk(&mut desk);
    assert!(desk.shows("Clip Farewell"));
}

#[test]
fn errors_written_to_an_open_file_leave_the_last_good_version() {
    let mut desk = Desk::new(SCENE);
    std::fs::write(&desk.file, "tracks: [").unwrap();
    desk.wait_for_disk();
    assert!(desk.shows("1 problem") && desk.shows("Clip Hello"));
    change_on_disk(&mut desk);
    assert!(desk.shows("No problems") && desk.shows("Clip Farewell"));
}

#[test]
fn a_new_sequence_is_asked_for_a_name_and_replaces_nothing_unasked() {
    let mut desk = Desk::empty();
    std::fs::write(&desk.file, SCENE).unwrap();
    let name = desk.folder.path().join("scene").display().to_string();
    desk.key(Key::M);
    desk.press(CTRL, Key::S);
    desk.enter("File name", &name);
    assert_eq!(desk.on_disk(), SCENE);
    desk.click("Replace");
    assert_eq!(desk.on_disk(), desk.text());
    assert!(desk.text().contains("markers"));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_work() {
    let (mut desk, mine) = edited();
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    desk.enter("File name", "scene.yaml/inside.yaml");
    assert!(desk.shows("It was not saved"));
    assert!(desk.editor().session().is_modified());
    assert_eq!(desk.text(), mine);
}

#[test]
fn a_change_to_a_nested_sequence_shows() {
    let mut desk = Desk::empty();
    let inner = desk.folder.path().join("inner.yaml");
    std::fs::write(&inner, "duration: 2").unwrap();
    std::fs::write(
        &desk.file,
        "tracks: [{ type: control, name: cut, clips: [{ sequence: inner.yaml }] }]",
    )
    .unwrap();
    desk.open(&desk.file.clone());
    std::fs::write(&inner, "duration: 3.5").unwrap();
    desk.wait_for_disk();
    assert_eq!(desk.spans("cut"), [(0.0, 3.5)]);
}

#[test]
fn a_change_to_a_named_file_shows_under_unsaved_edits() {
    let mut desk = Desk::empty();
    let inner = desk.folder.path().join("inner.yaml");
    std::fs::write(&inner, "duration: 2").unwrap();
    std::fs::write(
        &desk.file,
        "tracks: [{ type: control, name: cut, clips: [{ sequence: inner.yaml }] }]",
    )
    .unwrap();
    desk.open(&desk.file.clone());
    desk.key(Key::M);
    std::fs::write(&inner, "duration: 3.5").unwrap();
    desk.wait_for_disk();
    assert_eq!(desk.spans("cut"), [(0.0, 3.5)]);
    assert!(desk.text().contains("markers"));
}

#[test]
fn save_as_replaces_no_file_that_is_read_or_is_no_sequence() {
    let mut desk = Desk::empty();
    let others = [("cast.yaml", "actors: { lamp: }"), ("package.json", r#"{ "scripts": {} }"#)];
    for (name, text) in
        others.into_iter().chain([("scene.yaml", "{ include: cast.yaml, duration: 1 }")])
    {
        std::fs::write(desk.folder.path().join(name), text).unwrap();
    }
    desk.open(&desk.file.clone());
    for (name, text) in others {
        desk.press(CTRL | Modifiers::SHIFT, Key::S);
        desk.enter("File name", name);
        desk.click("Replace");
        assert!(desk.shows("It was not saved"));
        desk.click("OK");
        assert_eq!(std::fs::read_to_string(desk.folder.path().join(name)).unwrap(), text);
    }
}

#[test]
fn the_systems_dialog_names_the_file_which_may_lie_in_another_project() {
    let (mut desk, mine) = edited();
    desk.ui
        .state_mut()
        .set_file_dialog(|_, near| timeline_editor::Choice::File(near.with_extension("yml")));
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    assert_eq!(std::fs::read_to_string(desk.file.with_extension("yml")).unwrap(), mine);

    let elsewhere = tempfile::tempdir().unwrap();
    desk.ui.state_mut().set_file_dialog(|_, _| timeline_editor::Choice::Unavailable);
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    desk.enter("File name", elsewhere.path().join("copy").to_str().unwrap());
    desk.key(Key::M);
    desk.press(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(elsewhere.path().join("copy.yaml")).unwrap(), desk.text());
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_shown_or_written() {
    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("notes.txt"), "CANARY").unwrap();
    let mut desk = Desk::new(&format!("include: {}/notes.txt", outside.path().display()));
    assert!(desk.shows("outside the project") && !desk.shows("CANARY"));

    std::fs::write(&desk.file, SCENE).unwrap();
    desk.wait_for_disk();
    std::os::unix::fs::symlink(outside.path(), desk.folder.path().join("out")).unwrap();
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    desk.enter("File name", "out/scene.yaml");
    assert!(desk.shows("outside the project") && !outside.path().join("scene.yaml").exists());
}
