use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use timeline_tracks::{
    document::{Diagnostic, Diagnostics, Document, KeyPath, Location, Severity},
    files::yaml,
    sequence::Loader,
    stage::Script,
};

use crate::{
    failure::Failure,
    input,
    project::{Projects, Roots},
    scan,
    terminal::{self, Format, count},
};

const EXAMPLES: &str = "\
Examples:
  timeline check ambush.yaml
  timeline check cutscenes/ --deny-warnings --format json";

/// Reports every error and warning, in every locale, without playing.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// Sequences, folders to search for them, or `-` for standard input.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too.
    #[arg(long)]
    deny_warnings: bool,
    /// `json` prints one object to standard output.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    roots: Roots,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let projects = Projects::new(&self.roots, &self.paths);
        let files = scan::sequences(&self.paths, &projects)?;
        let (mut errors, mut warnings, mut listed) = (0, 0, Vec::new());
        for file in &files {
            let diagnostics = check(&projects.loader(file), file);
            errors += diagnostics.count(Severity::Error);
            warnings += diagnostics.count(Severity::Warning);
            match self.format {
                Format::Text if diagnostics.is_empty() => {}
                Format::Text => terminal::say(format_args!(
                    "{}\n",
                    diagnostics.report().with_colour(terminal::has_colour())
                )),
                Format::Json => listed.extend(diagnostics.iter().map(to_json)),
            }
        }
        let written = match self.format {
            Format::Text => {
                let counts =
                    [(errors, "error"), (warnings, "warning")].into_iter().filter(|&(n, _)| n > 0);
                let counts: Vec<_> = counts.map(|(n, noun)| count(n, noun)).collect();
                let verdict = if counts.is_empty() { "ok".into() } else { counts.join(", ") };
                terminal::say(format_args!("checked {}: {verdict}", count(files.len(), "file")));
                Ok(())
            }
            Format::Json => {
                let report = json!({ "files": files.len(), "errors": errors, "warnings": warnings, "diagnostics": listed });
                terminal::print_json(&report)
            }
        };
        if errors > 0 || (self.deny_warnings && warnings > 0) {
            Err(Failure::Reported)
        } else {
            Ok(written?)
        }
    }
}

fn check(loader: &Loader, file: &Path) -> Diagnostics {
    let document = match read(loader, file) {
        Ok(document) => document,
        Err(diagnostics) => return diagnostics,
    };
    if scan::is_script(file) {
        // What a script names can be checked only against its sequence, if that is beside it.
        let sequence = loader.load(file.with_extension("").with_extension("yaml"));
        let script = sequence.map(|sequence| Script::read(&document, &sequence));
        return script.map_or_else(|_| document.diagnostics().clone(), findings);
    }
    let mut diagnostics = loader.check(&document);
    if document.root().get("tests").is_some() && !diagnostics.has_errors() {
        check_scripts(loader, &document, &mut diagnostics);
    }
    diagnostics
}

fn read(loader: &Loader, file: &Path) -> Result<Document, Diagnostics> {
    let (name, bytes) = input::contents(loader, file)
        .map_err(|problem| Diagnostic::error(&KeyPath::root(file), problem))?;
    yaml::parse(name, &bytes)
}

/// A script's errors, or else its warnings.
fn findings(script: Result<Script, Diagnostics>) -> Diagnostics {
    script.map_or_else(|errors| errors, |script| script.warnings().clone())
}

/// Reads the scripts that the sequence's tests name.
fn check_scripts(loader: &Loader, document: &Document, diagnostics: &mut Diagnostics) {
    let Ok(sequence) = loader.build(document) else { return };
    for (index, test) in sequence.tests().iter().enumerate() {
        let Some(name) = &test.script else { continue };
        let at = document.top().key("tests").index(index).key("script");
        let file = loader.file(document.file()).sibling(name);
        match file.and_then(|file| Ok(yaml::parse(file.path(), &file.read()?))) {
            Ok(parsed) => {
                let faults = findings(parsed.and_then(|script| Script::read(&script, &sequence)));
                diagnostics.merge(faults.reached_from(|_| vec![at.clone()]));
            }
            Err(problem) => diagnostics.push(Diagnostic::error(&at, problem)),
        }
    }
    diagnostics.locate(|file| document.source_map().filter(|_| file == document.file()));
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let place = |path: &KeyPath, location: Option<&Location>| {
        json!({
            "file": path.file().to_string_lossy(),
            "line": location.map(Location::line),
            "column": location.map(Location::column),
            "path": path.to_string(),
        })
    };
    let mut object = place(diagnostic.path(), diagnostic.location());
    object["severity"] = json!(diagnostic.severity());
    object["message"] = diagnostic.message().into();
    object["hint"] = diagnostic.hint().into();
    object["chain"] =
        diagnostic.chain().iter().map(|link| place(link.path(), link.location())).collect();
    object
}
