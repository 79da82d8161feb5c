//! The menus, and the keys that stand for their lines.

use egui::{
    Button, Context, Event, Key, KeyboardShortcut, MenuBar, Modifiers, Popup, Ui, ViewportCommand,
};
use timeline_core::Time;
use timeline_tracks::edit::Edge;

use super::{Editor, FileTask, OpenFile};
use crate::{Action, Element, Tool, Views, proposal::Created, timecode};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Export,
    Changes,
    Quit,
    Undo,
    Redo,
    Do(Action),
    Deselect,
    Play,
    Step(i64),
    /// To the nearest edge of a clip, marker, key or label on that side.
    GoToCut(Edge),
    Go(Edge),
    Loop,
    Snap,
    ZoomIn,
    ZoomOut,
    Fit,
    Use(Tool),
    NewShot,
    Focus,
    Guides,
    Show(Views),
}

use Command::*;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

/// egui matches a shortcut even while Shift is held, so one with Shift comes before the same key without.
const KEYS: &[(Command, Modifiers, Key)] = &[
    (New, CTRL, Key::N),
    (Open, CTRL, Key::O),
    (SaveAs, CTRL.plus(SHIFT), Key::S),
    (Save, CTRL, Key::S),
    (Export, CTRL, Key::E),
    (Changes, CTRL.plus(SHIFT), Key::D),
    (Quit, CTRL, Key::Q),
    (Redo, CTRL.plus(SHIFT), Key::Z),
    (Redo, CTRL, Key::Y),
    (Undo, CTRL, Key::Z),
    (Do(Action::Cut), CTRL, Key::X),
    (Do(Action::Copy), CTRL, Key::C),
    (Do(Action::Paste), CTRL, Key::V),
    (Do(Action::Duplicate), CTRL, Key::D),
    (Deselect, CTRL.plus(SHIFT), Key::A),
    (Do(Action::SelectAll), CTRL, Key::A),
    (Do(Action::RippleDelete), SHIFT, Key::Delete),
    (Do(Action::RippleDelete), SHIFT, Key::Backspace),
    (Do(Action::Delete), NONE, Key::Delete),
    (Do(Action::Delete), NONE, Key::Backspace),
    (Do(Action::Split), NONE, Key::S),
    (Do(Action::Trim(Edge::Start)), NONE, Key::OpenBracket),
    (Do(Action::Trim(Edge::End)), NONE, Key::CloseBracket),
    (Do(Action::Nudge(-1)), NONE, Key::Comma),
    (Do(Action::Nudge(1)), NONE, Key::Period),
    (Do(Action::Mute), SHIFT, Key::M),
    (Do(Action::AddMarker), NONE, Key::M),
    (Do(Action::AddLabel), NONE, Key::B),
    (Do(Action::AddKey), NONE, Key::K),
    (Play, NONE, Key::Space),
    (Step(-10), SHIFT, Key::ArrowLeft),
    (Step(10), SHIFT, Key::ArrowRight),
    (Step(-1), NONE, Key::ArrowLeft),
    (Step(1), NONE, Key::ArrowRight),
    (GoToCut(Edge::Start), NONE, Key::ArrowUp),
    (GoToCut(Edge::End), NONE, Key::ArrowDown),
    (Go(Edge::Start), NONE, Key::Home),
    (Go(Edge::End), NONE, Key::End),
    (Loop, NONE, Key::L),
    (Snap, NONE, Key::N),
    (ZoomIn, NONE, Key::Plus),
    (ZoomIn, NONE, Key::Equals),
    (ZoomOut, NONE, Key::Minus),
    (Fit, NONE, Key::F),
    (Focus, NONE, Key::F),
    (Use(Tool::Move), NONE, Key::W),
    (Use(Tool::Turn), NONE, Key::E),
    (Use(Tool::Scale), NONE, Key::R),
    (NewShot, NONE, Key::C),
    (Guides, NONE, Key::G),
    (Show(Views::Both), NONE, Key::Num1),
    (Show(Views::Shot), NONE, Key::Num2),
    (Show(Views::Stage), NONE, Key::Num3),
];

/// Each with its groups of lines.
const MENUS: &[(&str, &[&[Command]])] = &[
    ("File", &[&[New, Open], &[Save, SaveAs], &[Export, Changes], &[Quit]]),
    (
        "Edit",
        &[
            &[Undo, Redo],
            &[Do(Action::Cut), Do(Action::Copy), Do(Action::Paste), Do(Action::Duplicate)],
            &[Do(Action::Delete), Do(Action::RippleDelete), Do(Action::SelectAll), Deselect],
            &[Do(Action::Split), Do(Action::Trim(Edge::Start)), Do(Action::Trim(Edge::End))],
            &[Do(Action::Nudge(-1)), Do(Action::Nudge(1)), Do(Action::Mute)],
            &[
                Do(Action::AddMarker),
                Do(Action::AddChoice),
                Do(Action::AddLabel),
                Do(Action::AddKey),
            ],
        ],
    ),
    (
        "Playback",
        &[
            &[Play, Loop],
            &[
                Step(-1),
                Step(1),
                GoToCut(Edge::Start),
                GoToCut(Edge::End),
                Go(Edge::Start),
                Go(Edge::End),
            ],
        ],
    ),
    ("Stage", &[&[Use(Tool::Move), Use(Tool::Turn), Use(Tool::Scale)], &[NewShot, Focus]]),
    (
        "View",
        &[
            &[ZoomIn, ZoomOut, Fit],
            &[Snap, Guides],
            &[Show(Views::Both), Show(Views::Shot), Show(Views::Stage)],
        ],
    ),
];

impl Command {
    pub fn keys(self, ctx: &Context) -> String {
        let line = KEYS.iter().find(|(command, ..)| *command == self);
        let shortcut = line.map(|(_, modifiers, key)| KeyboardShortcut::new(*modifiers, *key));
        shortcut.map_or_else(String::new, |shortcut| match shortcut.logical_key {
            Key::OpenBracket
            | Key::CloseBracket
            | Key::Comma
            | Key::Period
            | Key::Plus
            | Key::Minus => shortcut.logical_key.symbol_or_name().to_owned(),
            _ => ctx.format_shortcut(&shortcut),
        })
    }

    fn is_about_files(self) -> bool {
        matches!(self, New | Open | Save | SaveAs | Export | Changes | Quit)
    }
}

impl Editor {
    pub(super) fn name_of(&self, command: Command) -> String {
        let of_step = |verb: &str, step: Option<&str>| {
            format!("{verb} {}", step.unwrap_or_default()).trim().to_owned()
        };
        let name = match command {
            New => "New",
            Open => "Open…",
            Save => "Save",
            SaveAs => "Save as…",
            Quit => "Quit",
            Undo => return of_step("Undo", self.session.undo_name()),
            Redo => return of_step("Redo", self.session.redo_name()),
            Do(action) => action.name(),
            Deselect => "Select none",
            Play if self.preview.is_playing() => "Pause",
            Play => "Play",
            Step(..0) => "Previous frame",
            Step(_) => "Next frame",
            GoToCut(Edge::Start) => "Previous cut",
            GoToCut(Edge::End) => "Next cut",
            Go(Edge::Start) => "Go to the start",
            Go(Edge::End) => "Go to the end",
            Loop => "Loop",
            Snap => "Snap",
            ZoomIn => "Zoom in",
            ZoomOut => "Zoom out",
            Fit => "Show everything",
            Export => "Export a video…",
            Changes => "Changes since the last commit",
            Use(tool) => tool.name(),
            NewShot => "New shot from the stage's view",
            Focus => "Go to what is chosen",
            Guides => "Thirds and safe areas",
            Show(Views::Both) => "Shot and stage",
            Show(Views::Shot) => "Only the shot",
            Show(Views::Stage) => "Only the stage",
        };
        name.to_owned()
    }

    pub(super) fn can(&self, command: Command) -> bool {
        match command {
            New | Open | Quit => true,
            Undo => self.session.undo_name().is_some(),
            Redo => self.session.redo_name().is_some(),
            Export | Changes => self.errors.is_none() && self.job.is_none(),
            _ => self.errors.is_none(),
        }
    }

    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Loop => self.preview.loops(),
            Snap => self.lanes.snaps(),
            Guides => !self.viewport.hides_guides,
            Use(tool) => self.viewport.tool == tool,
            Show(views) => self.viewport.views == views,
            _ => false,
        }
    }

    pub(super) fn shortcuts(&mut self, ctx: &Context) {
        if self.dialog.is_some() || self.lanes.is_dragging() || self.viewport.is_dragging() {
            return;
        }
        let is_typing = ctx.text_edit_focused();
        let mut commands = Vec::new();
        ctx.input_mut(|input| {
            // In the order in which they were pressed, however many came in one frame.
            input.events.retain(|event| {
                let command = match event {
                    Event::Key { key, pressed: true, modifiers, .. } => {
                        let fits = |wanted: Modifiers| modifiers.matches_logically(wanted);
                        KEYS.iter()
                            .find(|(_, wanted, it)| it == key && fits(*wanted))
                            .map(|it| it.0)
                    }
                    Event::Copy => Some(Do(Action::Copy)),
                    Event::Cut => Some(Do(Action::Cut)),
                    Event::Paste(text) if !is_typing => {
                        self.lanes.set_copied(text, &self.session);
                        Some(Do(Action::Paste))
                    }
                    _ => None,
                };
                let command = command.filter(|it| !is_typing || it.is_about_files());
                commands.extend(command);
                command.is_none()
            });
        });
        for command in commands {
            Popup::close_all(ctx);
            let is_on_stage = command == Fit && self.viewport.is_hovered();
            self.run(ctx, if is_on_stage { Focus } else { command });
        }
    }

    pub(super) fn menus(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            for (title, groups) in MENUS {
                ui.menu_button(*title, |ui| {
                    for (place, group) in groups.iter().enumerate() {
                        if place > 0 {
                            ui.separator();
                        }
                        for &command in *group {
                            let line =
                                Button::new(self.name_of(command)).selected(self.is_on(command));
                            let line = line.shortcut_text(command.keys(ui.ctx()));
                            if ui.add_enabled(self.can(command), line).clicked() {
                                match command {
                                    Do(Action::Paste) => {
                                        ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste)
                                    }
                                    _ => self.run(ui.ctx(), command),
                                }
                            }
                        }
                    }
                });
            }
            ui.add_space(16.0);
            self.breadcrumbs(ui);
        });
    }

    pub(super) fn run(&mut self, ctx: &Context, command: Command) {
        if !self.can(command) {
            return;
        }
        let typed = self.inspector.finish(&mut self.session);
        if typed.is_err() {
            return self.report(typed);
        }
        self.follow_rename();
        self.viewport.land();
        self.session.end_drag();
        let (sequence, now) = (self.session.sequence(), self.preview.time());
        let chosen = self.viewport.chosen().cloned();
        let fps = sequence.fps();
        match command {
            New => self.begin(FileTask::Open(OpenFile::default())),
            Open => self.ask_to_open(),
            Save => self.save(None),
            SaveAs => self.ask_for_name(None),
            Quit => self.begin(FileTask::Quit),
            Undo | Redo => {
                let outcome =
                    if command == Undo { self.session.undo() } else { self.session.redo() };
                self.report(outcome.map(drop));
            }
            Export => self.ask_to_export(),
            Changes => self.after_saving(FileTask::Compare),
            Do(Action::Delete | Action::RippleDelete) if chosen.is_some() => {
                self.make(chosen.and_then(|it| self.staging().remove(&it)));
            }
            Do(Action::Duplicate) if chosen.is_some() => {
                self.make(chosen.and_then(|it| self.staging().duplicate(&it)))
            }
            Do(Action::AddKey) if let Some(Element::Actor(actor)) = &chosen => {
                self.make(self.staging().set_key(actor, self.viewport.tool));
            }
            Do(action) => {
                let outcome = self.lanes.perform(action, &mut self.session, now);
                if matches!(action, Action::Copy | Action::Cut) && outcome.is_ok() {
                    ctx.copy_text(self.lanes.copied().into());
                }
                self.report(outcome);
            }
            Use(tool) => self.viewport.tool = tool,
            NewShot => self.make(Some(self.staging().shot_from(&self.viewport.eye()))),
            Focus => self.viewport.focus(),
            Guides => self.viewport.hides_guides ^= true,
            Show(views) => self.viewport.views = views,
            Play if self.preview.is_playing() => {
                self.preview.pause();
                // Edits at the playhead then fall on a frame. A wait keeps its exact time.
                if self.preview.director().wait().is_none() {
                    self.preview.seek(timecode::nearest_frame(now, fps));
                }
            }
            Play => {
                self.assets.stop(&mut self.preview);
                self.preview.play();
            }
            Step(frames) => {
                self.go(fps.time_of(fps.frame_at(timecode::nearest_frame(now, fps)) + frames))
            }
            GoToCut(edge) => {
                let mut times = self.session.view().snap_points(&[]).into_iter().map(|it| it.time);
                let next = if edge == Edge::Start {
                    times.rfind(|it| *it < now)
                } else {
                    times.find(|it| *it > now)
                };
                self.go(next.unwrap_or(now));
            }
            Go(Edge::Start) => self.go(Time::ZERO),
            Go(Edge::End) => self.go(sequence.duration()),
            Loop => self.preview.set_loops(!self.preview.loops()),
            Snap => self.lanes.set_snaps(!self.lanes.snaps()),
            ZoomIn => self.lanes.zoom(1.5, now),
            ZoomOut => self.lanes.zoom(1.0 / 1.5, now),
            Fit => self.lanes.fit(),
            Deselect => self.select(Created::default()),
        }
        ctx.request_repaint();
    }

    pub(super) fn go(&mut self, time: Time) {
        self.preview.seek(time);
        self.lanes.reveal(self.preview.time());
    }
}
