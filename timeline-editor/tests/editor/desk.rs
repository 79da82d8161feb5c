//! An editor with a file of its own, and a user's hands.

use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;
use timeline_editor::{Editor, theme};
use timeline_tracks::{Time, sequence::Loader};

pub const CTRL: Modifiers = Modifiers::COMMAND;

pub const SCENE: &str = "\
# Kept by hand.
fps: 10
duration: 10
labels: { impact: 2 }
actors:
  lamp: { properties: { glow: 0 } }
tracks:
  - type: subtitle
    name: lines
    clips:
      - { text: Hello, start: impact + 2f, duration: 1 } # the greeting
      - { text: Bye, start: 6.05, duration: 2 }
  - type: subtitle
    name: signs
  - type: signal
    name: cues
    markers:
      - { name: shake, time: 1 }
  - type: property
    name: glow
    actor: lamp
    property: glow
    keys:
      - { time: 4, value: 0 }
      - { time: 9, value: 1 }
";

pub fn seconds(seconds: f64) -> Time {
    Time::from_millis((seconds * 1000.0).round() as i64)
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

pub struct Desk {
    pub ui: Harness<'static, Editor>,
    pub file: PathBuf,
    pub folder: TempDir,
}

impl Desk {
    pub fn new(text: &str) -> Self {
        let mut desk = Self::empty();
        std::fs::write(&desk.file, text).unwrap();
        desk.open(&desk.file.clone());
        desk
    }

    pub fn empty() -> Self {
        Self::with_loader(Loader::new())
    }

    pub fn with_loader(loader: Loader) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let builder = Harness::builder().with_size(vec2(1400.0, 1000.0)).with_step_dt(0.05);
        let ui = builder.with_context_setup(theme::install).build_ui_state(
            |ui, editor: &mut Editor| editor.show(ui),
            Editor::in_projects(loader, vec![fixture("")]),
        );
        Self { ui, file: folder.path().join("scene.yaml"), folder }
    }

    /// With copies of some of the fixtures' assets beside the file.
    pub fn with_assets(text: &str, assets: &[&str]) -> Self {
        let mut desk = Self::empty();
        for asset in assets {
            let name = Path::new(asset).file_name().unwrap();
            std::fs::copy(fixture("assets").join(asset), desk.folder.path().join(name)).unwrap();
        }
        std::fs::write(&desk.file, text).unwrap();
        desk.open(&desk.file.clone());
        desk
    }

    /// Runs until something that another thread works on is shown.
    pub fn wait_until_shown(&mut self, words: &str) {
        let is_shown = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.ui.step();
            self.shows(words)
        });
        assert!(is_shown, "{words}");
        self.settle();
    }

    pub fn at(&self, name: &str) -> Pos2 {
        self.rect(name).center()
    }

    pub fn menu(&mut self, at: Pos2, lines: &[&str]) {
        self.click_at(at, PointerButton::Secondary);
        self.settle();
        lines.iter().for_each(|line| self.choose(line));
    }

    /// Where a point of the world is drawn on the stage.
    pub fn on_stage(&self, point: [f32; 3]) -> Pos2 {
        let (view, seen) = (
            self.rect("Stage view"),
            self.editor().viewport().eye().project(point.into()).unwrap(),
        );
        view.center() + vec2(seen.x, -seen.y) * view.height() / 2.0
    }

    /// The lines that differ from those of `before`, which has as many, once one undo and one redo
    /// have shown that the change is one step.
    pub fn changed_lines(&mut self, before: &str) -> Vec<String> {
        let after = self.text().to_owned();
        self.press(CTRL, Key::Z);
        assert_eq!(self.text(), before);
        self.press(CTRL, Key::Y);
        assert_eq!(after.lines().count(), before.lines().count(), "{after}");
        let lines = after.lines().zip(before.lines()).filter(|(new, old)| new != old);
        lines.map(|(new, _)| new.trim().to_owned()).collect()
    }

    pub fn open(&mut self, file: &Path) {
        self.ui.state_mut().open(file);
        self.settle();
    }

    pub fn settle(&mut self) {
        self.ui.run_steps(3);
    }

    /// Long enough for a change on disk to be noticed.
    pub fn wait_for_disk(&mut self) {
        std::thread::sleep(5 * timeline_document::Watcher::SETTLING);
        self.settle();
    }

    /// Long enough for two clicks not to be a double one.
    pub fn wait(&mut self) {
        self.ui.run_steps(14);
    }

    pub fn editor(&self) -> &Editor {
        self.ui.state()
    }

    pub fn text(&self) -> &str {
        self.editor().session().text()
    }

    pub fn on_disk(&self) -> String {
        std::fs::read_to_string(&self.file).unwrap()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    pub fn rect(&self, name: &str) -> Rect {
        self.ui.get_by_label(name).rect()
    }

    pub fn x(&self, time: f64) -> f32 {
        self.editor().lanes().x_of(seconds(time))
    }

    /// The start and the end of each clip of a track, in seconds.
    pub fn spans(&self, track: &str) -> Vec<(f64, f64)> {
        let tracks = self.editor().session().view().tracks();
        let clips = tracks.iter().find(|it| it.name() == track).unwrap().clips();
        clips.iter().map(|clip| (clip.start().as_secs_f64(), clip.end().as_secs_f64())).collect()
    }

    pub fn click(&mut self, name: &str) {
        self.ui.get_by_label(name).click();
        self.settle();
    }

    /// Clicks a line of a menu, whose label ends with its keys or an arrow, or else of a list.
    pub fn choose(&mut self, start: &str) {
        let is_line = |node: &egui_kittest::Node| {
            let mut around = std::iter::successors(node.parent(), NodeT::parent);
            around.any(|it| it.accesskit_node().role() == egui::Role::Menu)
        };
        self.ui.query_all_by_label_contains(start).max_by_key(is_line).expect(start).click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Replaces what a field holds, and leaves the keyboard in it.
    pub fn fill(&mut self, name: &str, text: &str) {
        self.ui.get_by_role_and_label(egui::Role::TextInput, name).focus();
        self.settle();
        self.press(CTRL, Key::A);
        self.ui.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn enter(&mut self, name: &str, text: &str) {
        self.fill(name, text);
        self.key(Key::Enter);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.ui.hover_at(pos);
        self.ui.step();
        self.ui.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.ui.step();
    }

    pub fn click_at(&mut self, at: Pos2, button: PointerButton) {
        [true, false].into_iter().for_each(|pressed| self.button(at, button, pressed));
    }

    /// Presses, and moves there in several frames.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        for step in 1..=4 {
            self.ui.hover_at(from.lerp(to, step as f32 / 4.0));
            self.ui.step();
        }
    }

    pub fn drag_between(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    /// Drags something along its lane by a number of seconds.
    pub fn drag(&mut self, name: &str, by: f64) {
        let from = self.rect(name).center();
        self.drag_between(from, from + vec2(self.x(by) - self.x(0.0), 0.0));
    }
}
