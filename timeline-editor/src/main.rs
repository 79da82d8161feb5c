//! The editor's window, file dialogs and sound device.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use timeline_editor::{Choice, Editor, Purpose, Speaker, theme};
use timeline_tracks::{sequence::Loader, tracks::audio::Device};

const USAGE: &str = "\
Edits a timeline sequence.

Usage: timeline-editor [--mute] [--root DIR]... [FILE]

  --mute      Opens no sound device
  --root DIR  Also reads and writes in this folder, though it is outside the project";

struct Window(Editor);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
    }
}

fn file_dialog(purpose: Purpose, near: &Path) -> Choice {
    let dialog = rfd::FileDialog::new().add_filter("Sequences", &["yaml", "yml", "json"]);
    let (dialog, asked) = (dialog.set_directory(near.parent().unwrap_or(near)), Instant::now());
    let file = match purpose {
        Purpose::Open => dialog.pick_file(),
        Purpose::Save => {
            dialog.set_file_name(near.file_name().unwrap_or_default().to_string_lossy()).save_file()
        }
    };
    // rfd answers alike when the user cancels and when the desktop has no dialogs, but no user is this quick.
    let none = if asked.elapsed() < Duration::from_millis(500) {
        Choice::Unavailable
    } else {
        Choice::Cancelled
    };
    file.map_or(none, Choice::File)
}

fn main() -> ExitCode {
    let (mut file, mut is_muted, mut roots) = (None, false, Vec::new());
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some(text) if text == "--root" || text.starts_with("--root=") => {
                let root =
                    text.strip_prefix("--root=").map(Into::into).or_else(|| arguments.next());
                let Some(root) = root.map(PathBuf::from).filter(|root| root.is_dir()) else {
                    eprintln!("error: --root needs a folder that exists\n\n{USAGE}");
                    return ExitCode::from(2);
                };
                roots.push(root);
            }
            Some("--mute") => is_muted = true,
            Some("-h" | "--help") => {
                println!("{USAGE}");
                return ExitCode::SUCCESS;
            }
            text if file.is_some() || text.is_some_and(|it| it.starts_with('-')) => {
                eprintln!("error: unexpected argument {argument:?}\n\n{USAGE}");
                return ExitCode::from(2);
            }
            _ => file = Some(PathBuf::from(argument)),
        }
    }

    let mut editor = Editor::in_projects(Loader::new(), roots);
    editor.set_file_dialog(file_dialog);
    if !is_muted {
        let device = Device::open(Duration::from_millis(40)).map_err(|error| error.to_string());
        editor.set_speaker(device.map(|device| Box::new(device) as Box<dyn Speaker>));
    }
    if let Some(file) = file {
        editor.open(file);
    }
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let start: eframe::AppCreator = Box::new(|window| {
        theme::install(&window.egui_ctx);
        Ok(Box::new(Window(editor)))
    });
    match eframe::run_native("timeline editor", options, start) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot open a window: {error}");
            ExitCode::FAILURE
        }
    }
}
