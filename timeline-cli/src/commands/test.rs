mod framing;
mod junit;
mod report;

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    thread,
    time::Instant,
};

use clap::Args;
use timeline_tracks::{
    document::{Problem, nearest, quote},
    files::FileSystem,
    sequence::Loader,
    testing::{Case, Mode, Revision, Shard, Suite},
};

use self::report::Report;
use crate::{
    failure::Failure,
    output::{self, Output, sorts},
    project::{Projects, Roots},
    scan,
};

const EXAMPLES: &str = "\
Examples:
  timeline test cutscenes/ --update
  timeline test cutscenes/ --promises --shard 2/4 --junit results.xml
  timeline test --filter ambush";

/// Compares runs with the snapshots stored in `snapshots/` beside each sequence.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Test {
    /// Sequences, or folders to search for them.
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write the snapshots that are missing or differ.
    #[arg(long, short)]
    update: bool,
    /// Delete the snapshots that no test has any more.
    #[arg(long)]
    prune: bool,
    /// Also check step independence, seeking and skipping, and warn of pops, teleports and bad shots.
    #[arg(long)]
    promises: bool,
    /// Run only the tests whose `FILE::NAME` holds this text.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run only the Kth of N equal parts of the tests.
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write the results to this file as JUnit XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How many tests run at once [default: one for each core].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Fail on warnings too: pops, teleports, bad shots, stale snapshots and those of `check`.
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    roots: Roots,
}

impl Test {
    pub fn run(self) -> Result<(), Failure> {
        if self.paths.iter().any(|path| path.as_os_str() == "-") {
            return Err(Failure::usage("standard input has no folder to keep snapshots in"));
        }
        let projects = Projects::new(&self.roots, &self.paths);
        let files = scan::sequences(&self.paths, &projects)?;
        let all = projects.all(&files);
        let junit = self.junit.as_ref().map(|path| junit_output(all.clone(), path, &files));
        let junit = junit.transpose()?;
        let suite = self.suite(&crate::project::new_loader().with_source(all), &files)?;
        output::discard_drafts_on_interrupt();
        let mode = if self.update { Mode::Update } else { Mode::Compare };
        let threads = self.jobs.or_else(|| thread::available_parallelism().ok());

        let mut report = Report::new(suite.cases().len());
        let progress = report.progress.clone();
        let run = |case: &Case| {
            let start = Instant::now();
            let loader = projects.loader(case.file());
            // Loaded first, so that the case finds its models and sounds decoded.
            let checked = case.snapshot().is_none().then(|| Revision::load(&loader, case.file()));
            let mut outcome = case.run(&loader, mode);
            if let (Some(Ok(revision)), Ok(_)) = (checked, &outcome.result) {
                match framing::check(revision) {
                    Ok(warnings) => outcome.warnings.extend(warnings),
                    Err(error) => outcome.result = Err(error),
                }
            }
            progress.inc(1);
            (outcome, start.elapsed())
        };
        suite.run_each(threads.unwrap_or(NonZeroUsize::MIN), run, |case, (outcome, elapsed)| {
            report.add(case, outcome, elapsed);
        });
        progress.finish_and_clear();

        for stale in suite.stale_snapshots(self.paths.iter().filter(|path| path.is_dir())) {
            let stale = scan::without_leading_dot(&stale);
            if self.prune {
                remove(stale)?;
                report.print("removed", stale.display(), "");
            } else {
                report.add_stale(stale);
            }
        }
        report.print_totals();
        if let Some(output) = &junit {
            // CI jobs name a folder for reports that nothing has made yet.
            output.create_folders()?;
            output.write(|out| Ok(junit::write(out, &report.results)?))?;
        }
        if report.failures() > 0 || (self.deny_warnings && report.warnings > 0) {
            return Err(Failure::Reported);
        }
        Ok(report.written?)
    }

    fn suite(&self, loader: &Loader, files: &[PathBuf]) -> Result<Suite, Failure> {
        let mut suite =
            Suite::new(loader, files.iter().map(|file| scan::without_leading_dot(file)));
        if self.promises {
            suite = suite.with_promises();
        }
        if let Some(text) = &self.filter {
            let names: Vec<_> = suite.cases().iter().map(|case| case.name().to_owned()).collect();
            suite = suite.with_filter(text);
            // A mistyped filter must not pass for a green run.
            if suite.cases().is_empty() {
                let problem = Problem::new(format!("no test matches the filter {}", quote(text)));
                let near = nearest(text, names.iter().map(String::as_str));
                let hints = near.map(|near| format!("did you mean {}?", quote(near)));
                return Err(hints.into_iter().fold(problem, Problem::with_hint).into());
            }
        }
        Ok(self.shard.into_iter().fold(suite, Suite::with_shard))
    }
}

fn junit_output(project: FileSystem, path: &Path, files: &[PathBuf]) -> Result<Output, Failure> {
    let output = Output::check(project, path, sorts::JUNIT, || files.to_vec())?;
    // As in `--junit *.yaml`, where the first sequence is taken for the report.
    if scan::has_sequence_name(path) {
        let cause = format!("`{}` is a name for a sequence, not for a report", path.display());
        return Err(Failure::usage(cause).with_hint("write `--junit results.xml`"));
    }
    Ok(output)
}

fn remove(path: &Path) -> Result<(), Failure> {
    match fs::remove_file(path) {
        // Another shard may have been first.
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(Failure::input(format_args!("cannot remove `{}`: {error}", path.display())))
        }
        _ => Ok(()),
    }
}
