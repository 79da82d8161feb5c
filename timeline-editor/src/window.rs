//! The editor as a program: its arguments, window, file dialogs and sound device.

mod layout;

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use clap::Parser;
use etcetera::BaseStrategy;
use timeline_tracks::{
    kind::Registry,
    sequence::Loader,
    tracks::audio::{Device, DeviceSearch},
};

use crate::{Choice, Editor, Purpose, Speaker, SpeakerSearch, theme};

/// Where this is set the program is the `timeline` command, with the same kinds. The editor runs
/// itself so for films and diffs.
const AS_COMMAND: &str = "TIMELINE_EDITOR_AS_COMMAND";
const SOUND_BUFFER: Duration = Duration::from_millis(40);

/// Edits a timeline sequence.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The sequence. It need not exist yet.
    file: Option<PathBuf>,
    /// Open no sound device.
    #[arg(long)]
    mute: bool,
    /// Also read and write in this folder, though it is outside the project.
    #[arg(long, value_name = "DIR", value_parser = folder)]
    root: Vec<PathBuf>,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

struct Window(Editor);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
    }
}

/// Runs the editor on the process's arguments, with the kinds, sections and decoders of `registry`.
///
/// ```no_run
/// use timeline_tracks::kind::Registry;
///
/// fn main() -> std::process::ExitCode {
///     timeline_editor::main_with(Registry::builtin())
/// }
/// ```
pub fn main_with(registry: Registry) -> ExitCode {
    if env::var_os(AS_COMMAND).is_some() {
        return timeline_cli::main_with(registry);
    }
    let arguments = Arguments::parse();
    let mut editor = Editor::in_projects(Loader::new().with_registry(registry), arguments.root);
    editor.set_file_dialog(file_dialog);
    if let Ok(program) = env::current_exe() {
        editor.set_command(move || {
            let mut command = Command::new(&program);
            command.env(AS_COMMAND, "1");
            command
        });
    }
    if let Ok(home) = etcetera::choose_base_strategy() {
        editor.keep_drafts_in(home.state_dir().unwrap_or(home.data_dir()).join("timeline/drafts"));
    }
    if !arguments.mute {
        let device = Device::open(SOUND_BUFFER).map_err(|error| error.to_string());
        editor.set_speaker(device.map(|device| Box::new(device) as Box<dyn Speaker>));
        editor.set_speaker_search(device_search());
    }
    match arguments.file {
        Some(file) => editor.open(file),
        None => editor.recover(),
    }

    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([960.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id("timeline-editor"),
        ..Default::default()
    };
    let start: eframe::AppCreator = Box::new(|window| {
        theme::install(&window.egui_ctx);
        layout::publish_if_asked(&window.egui_ctx);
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

fn device_search() -> SpeakerSearch {
    let mut search: Option<DeviceSearch> = None;
    Box::new(move || {
        let device = search.get_or_insert_with(|| Device::search(SOUND_BUFFER)).take()?;
        search = None;
        Some(Box::new(device))
    })
}

fn file_dialog(purpose: Purpose, near: &Path) -> Choice {
    let dialog = match purpose {
        Purpose::Export => rfd::FileDialog::new().add_filter("Films", &["mp4", "gif"]),
        _ => rfd::FileDialog::new().add_filter("Sequences", &["yaml", "yml", "json"]),
    };
    let (dialog, asked) = (dialog.set_directory(near.parent().unwrap_or(near)), Instant::now());
    let file = match purpose {
        Purpose::Open => dialog.pick_file(),
        _ => {
            dialog.set_file_name(near.file_name().unwrap_or_default().to_string_lossy()).save_file()
        }
    };
    // rfd answers alike when the user cancels and when the desktop has no dialogs, but no user is this quick.
    let is_absent = asked.elapsed() < Duration::from_millis(500);
    file.map_or(if is_absent { Choice::Unavailable } else { Choice::Cancelled }, Choice::File)
}
