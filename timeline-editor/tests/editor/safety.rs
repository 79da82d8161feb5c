//! Crashes, missing files, and a sound device that comes and goes.

use std::{cell::Cell, fs, path::Path, rc::Rc};

use egui::{Key, Modifiers};
use timeline_editor::Speaker;
use timeline_tracks::kira::{
    AudioManager,
    backend::mock::MockBackend,
    track::{TrackBuilder, TrackHandle},
};

use crate::desk::{CTRL, Desk, SCENE};

fn editor_of(file: &Path) -> Desk {
    let mut desk = Desk::empty();
    desk.ui.state_mut().keep_drafts_in(file.with_file_name("drafts"));
    desk.open(file);
    desk
}

#[test]
fn unsaved_edits_come_back_once_their_editor_is_gone_and_until_they_are_saved() {
    let home = Desk::new(SCENE);
    let mut first = editor_of(&home.file);
    first.click("Mute signs");
    let edited = first.text().to_owned();
    assert_eq!(editor_of(&home.file).text(), SCENE);
    drop(first);
    // They outlast a second crash too.
    assert_eq!(editor_of(&home.file).text(), edited);
    let mut last = editor_of(&home.file);
    assert_eq!((last.text(), &*home.on_disk()), (&*edited, SCENE));
    last.press(CTRL, Key::S);
    assert_eq!(fs::read_dir(home.file.with_file_name("drafts")).unwrap().count(), 0);
}

#[test]
fn edits_to_a_file_that_has_changed_since_come_back_only_when_asked_for() {
    let home = Desk::new(SCENE);
    editor_of(&home.file).click("Mute signs");
    fs::write(&home.file, SCENE.replace("Hello", "Hi")).unwrap();
    let mut desk = editor_of(&home.file);
    assert!(desk.text().contains("Hi"));
    desk.click("Bring them back");
    assert!(desk.text().contains("muted: true"));
    desk.press(CTRL, Key::Z);
    assert_eq!(desk.text(), home.on_disk());
}

#[test]
fn a_missing_file_is_a_problem_that_blocks_no_other_edit() {
    let text =
        format!("{SCENE}  - {{ type: audio, name: bell, clips: [{{ file: chime.wav }}] }}\n");
    let mut desk = Desk::with_assets(&text, &["chime.wav"]);
    let bell = desk.spans("bell");
    fs::remove_file(desk.folder.path().join("chime.wav")).unwrap();
    desk.wait_until_shown("1 problem");
    desk.drag("Clip Hello", 1.0);
    assert_eq!((desk.spans("lines")[0], desk.spans("bell")), ((3.2, 4.2), bell));
    desk.press(CTRL, Key::S);

    let mut other = editor_of(&desk.file);
    assert!(other.shows("file not found"));
    other.drag("Clip Hello", 1.0);
    assert_eq!(other.spans("lines")[0], (4.2, 5.2));
}

#[test]
fn save_as_makes_the_folder_and_rebases_the_paths() {
    let mut desk = Desk::with_assets(
        "tracks: [{ type: audio, clips: [{ file: chime.wav }] }]\n",
        &["chime.wav"],
    );
    fs::create_dir(desk.folder.path().join(".git")).unwrap();
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    desk.enter("File name", "v2/scene.yaml");
    let saved = fs::read_to_string(desk.folder.path().join("v2/scene.yaml")).unwrap();
    assert_eq!(saved, "tracks: [{ type: audio, clips: [{ file: ../chime.wav }] }]\n");
    assert!(desk.shows("No problems"));
}

#[test]
fn a_long_report_fits_a_small_window() {
    let clips: String = (0..60)
        .map(|it| format!("  - {{ type: audio, clips: [{{ file: {it}.wav }}] }}\n"))
        .collect();
    let mut desk = Desk::new(&format!("tracks:\n{clips}"));
    desk.ui.set_size(egui::vec2(960.0, 560.0));
    // From another project none of those files may be read.
    let elsewhere = tempfile::tempdir().unwrap();
    desk.press(CTRL | Modifiers::SHIFT, Key::S);
    desk.enter("File name", elsewhere.path().join("far.yaml").to_str().unwrap());
    desk.settle();
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(960.0, 560.0));
    assert!(
        window.contains_rect(desk.rect("It was not saved"))
            && window.contains_rect(desk.rect("OK"))
    );
}

struct Flaky(TrackHandle, Rc<Cell<bool>>);

impl Speaker for Flaky {
    fn track(&mut self) -> &mut TrackHandle {
        &mut self.0
    }

    fn take_loss(&mut self) -> Option<String> {
        (!self.1.get()).then(|| "unplugged".into())
    }
}

#[test]
fn a_device_that_was_missing_or_lost_is_taken_when_it_is_there() {
    let (mut desk, is_plugged) = (Desk::new(SCENE), Rc::new(Cell::new(false)));
    let (mut mixer, plug) =
        (AudioManager::<MockBackend>::new(Default::default()).unwrap(), is_plugged.clone());
    desk.ui.state_mut().set_speaker_search(Box::new(move || {
        let track = plug.get().then(|| mixer.add_sub_track(TrackBuilder::new()).unwrap())?;
        Some(Box::new(Flaky(track, plug.clone())))
    }));
    desk.key(Key::Space);
    for is_there in [false, true, false, true] {
        is_plugged.set(is_there);
        desk.settle();
        assert_eq!(desk.editor().preview().levels().is_some(), is_there);
        assert!(desk.editor().preview().is_playing());
    }
}
