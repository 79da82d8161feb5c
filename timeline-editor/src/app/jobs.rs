//! Films and diffs, which the `timeline` command makes while the editor goes on.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Seek, Write},
    path::PathBuf,
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use egui::{Context, Ui};
use serde_json::json;
use tempfile::NamedTempFile;

use super::{Editor, files::Dialog};

/// The heights of picture that a film can have.
pub(super) const HEIGHTS: [u32; 4] = [360, 720, 1080, 2160];
/// How often a job is asked whether it is over.
const POLL: Duration = Duration::from_millis(200);
/// The most of a job's output that is shown, in bytes.
const SHOWN: u64 = 200_000;

#[derive(Clone)]
pub(super) struct Film {
    /// As typed: a name beside the sequence, or a whole path.
    pub name: String,
    pub height: u32,
    pub burns_in: bool,
    /// Where it begins and ends, as typed. By default it is of the whole run.
    pub span: [String; 2],
}

pub(super) struct Job {
    child: Child,
    said: File,
    began: Instant,
    /// The film that it makes. A diff makes none.
    film: Option<PathBuf>,
    _script: Option<NamedTempFile>,
}

impl Job {
    fn film_name(&self) -> Option<String> {
        Some(self.film.as_ref()?.file_name()?.display().to_string())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The even sides of a film of this shape. It is less high than asked if it would be too wide to render.
fn film_size(height: u32, aspect: f32) -> [u32; 2] {
    const LONGEST_SIDE: f32 = 4096.0;
    let height = (height as f32).min(LONGEST_SIDE / aspect);
    [height * aspect, height].map(|side| ((side / 2.0).round() as u32 * 2).max(16))
}

impl Editor {
    /// Of the route and with the parameters that are being previewed.
    pub(super) fn export(&mut self, film: &Film, to: PathBuf) {
        let [width, height] = film_size(film.height, self.staging().aspect());
        let mut arguments: Vec<OsString> =
            ["render", "--size", &format!("{width}x{height}")].map(Into::into).into();
        for (option, time) in ["from", "to"].iter().zip(&film.span) {
            arguments
                .extend((!time.trim().is_empty()).then(|| format!("--{option}={time}").into()));
        }
        arguments.extend(film.burns_in.then(|| "--burn-in".into()));
        arguments
            .extend(self.open_file.locale.iter().map(|locale| format!("--locale={locale}").into()));
        for (name, value) in &self.preview.overrides().parameters {
            arguments.push(format!("--set={name}={value}").into());
        }
        let job = self.route_script().and_then(|script| {
            arguments.extend(script.iter().flat_map(|it| ["--script".into(), it.path().into()]));
            arguments.extend(["--output".into(), to.clone().into()]);
            self.start(arguments, Some(to), script)
        });
        self.take_job(job);
    }

    pub(super) fn show_changes(&mut self) {
        let job = self.start(["diff", "--rev", "HEAD"].map(Into::into).into(), None, None);
        self.take_job(job);
    }

    fn take_job(&mut self, job: io::Result<Job>) {
        match job {
            Ok(job) => self.job = Some(job),
            Err(error) => self.log.warn(format!("The timeline command did not start: {error}")),
        }
    }

    /// A script that leaves each wait at once, by the choice that is picked, if any is.
    fn route_script(&self) -> io::Result<Option<NamedTempFile>> {
        if self.preview.overrides().choices.is_empty() {
            return Ok(None);
        }
        let turns = self.preview.branch().turns.iter();
        let commands = turns
            .map(|it| json!({ "at": it.clock.to_string(), "do": "continue", "choice": it.choice }));
        let mut script = tempfile::Builder::new().suffix(".script.yaml").tempfile()?;
        write!(script, "{:#}", serde_json::Value::from_iter(commands))?;
        Ok(Some(script))
    }

    fn start(
        &self,
        arguments: Vec<OsString>,
        film: Option<PathBuf>,
        script: Option<NamedTempFile>,
    ) -> io::Result<Job> {
        let (mut command, said) = ((self.command)(), tempfile::tempfile()?);
        command.args(arguments);
        // A sequence that was entered from another may use all of that one's project.
        let outermost = self.parents.first().and_then(|it| it.parent()).filter(|it| it.is_dir());
        for root in self.roots.iter().flatten().map(PathBuf::as_path).chain(outermost) {
            command.arg("--root").arg(root);
        }
        command.arg("--").arg(self.session.path()).env("NO_COLOR", "1");
        command.stdin(Stdio::null()).stdout(said.try_clone()?).stderr(said.try_clone()?);
        let child = command.spawn()?;
        Ok(Job { child, said, began: Instant::now(), film, _script: script })
    }

    /// Says what came of a job that is over, once no other dialog is in the way.
    pub(super) fn poll_job(&mut self, ctx: &Context) {
        let Some(job) = &mut self.job else { return };
        ctx.request_repaint_after(POLL);
        let Some(status) = job.child.try_wait().transpose().filter(|_| self.dialog.is_none())
        else {
            return;
        };
        let mut said = Vec::new();
        let _ = job.said.rewind().and_then(|()| (&job.said).take(SHOWN).read_to_end(&mut said));
        let said = String::from_utf8_lossy(&said).trim_end().to_owned();
        let report = |title| Some(Dialog::Report(title, said));
        match (status.is_ok_and(|it| it.success()), job.film_name()) {
            (true, Some(name)) => self.log.tell(format!("Exported {name}")),
            (true, None) => self.dialog = report("Changes since the last commit"),
            (false, Some(_)) => self.dialog = report("It was not exported"),
            (false, None) => self.dialog = report("It cannot be compared with the last commit"),
        }
        self.job = None;
    }

    /// For the status bar, from right to left.
    pub(super) fn job_status(&mut self, ui: &mut Ui) {
        let Some(job) = &self.job else { return };
        let doing = job.film_name().map_or("Comparing".into(), |name| format!("Exporting {name}"));
        let words = format!("{doing}… {} s", job.began.elapsed().as_secs());
        if ui.small_button("Stop").clicked() {
            self.job = None;
        }
        ui.label(words);
    }
}

#[cfg(test)]
mod test {
    #[test]
    fn a_film_too_wide_to_render_keeps_its_shape() {
        assert_eq!(super::film_size(1080, 16.0 / 9.0), [1920, 1080]);
        assert_eq!(super::film_size(2160, 2.39), [4096, 1714]);
    }
}
