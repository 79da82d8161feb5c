//! The editor's window and sound device.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use timeline_editor::{Editor, Speaker, theme};
use timeline_tracks::{sequence::Loader, tracks::audio::Device};

const USAGE: &str = "\
Edits a timeline sequence.

Usage: timeline-editor [--mute] [FILE]

  --mute  Opens no sound device";

struct Window(Editor);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
    }
}

fn main() -> ExitCode {
    let (mut file, mut is_muted) = (None, false);
    for argument in std::env::args_os().skip(1) {
        match argument.to_str() {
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

    let mut editor = Editor::new(Loader::new());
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
