//! What a load found wrong, and the files that it wanted.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_host::{Finding, Loaded};
use timeline_tracks::document::Severity;

use crate::lent::{Arena, Record};
use crate::pointers::needed;
use crate::registry::Registry;
use crate::status::{TlStatus, guard};
use crate::values::TlBool;

/// The errors and warnings of one load.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlReport {
    /// Opaque.
    pub id: u64,
}

static REPORTS: Registry<Record<TlReportInfo>> = Registry::new("report");

/// An error or a warning in a file.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlDiagnostic {
    /// The file that it is in.
    pub file: *const c_char,
    /// The keys that lead to it, such as `tracks[0].actor`.
    pub path: *const c_char,
    /// What is wrong.
    pub message: *const c_char,
    /// What to try, or null.
    pub hint: *const c_char,
    /// Counted from 1. It is 0 for a fault of the whole file.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// How many characters to mark.
    pub length: usize,
    /// If not, it is a warning.
    pub is_error: TlBool,
}

/// All that a report holds.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlReportInfo {
    /// The diagnostics as the command line prints them. It is empty if there are none.
    pub text: *const c_char,
    /// The first 1,000.
    pub diagnostics: *const TlDiagnostic,
    /// How many there are.
    pub diagnostic_count: usize,
    /// The paths that a loader in memory lacked. Add or refuse each, and load again until there are none.
    pub wanted: *const *const c_char,
    /// How many there are.
    pub wanted_count: usize,
}

impl TlReport {
    pub(crate) fn new(loaded: &Loaded) -> Self {
        let record = Record::new(|arena| {
            let diagnostics: Vec<_> =
                loaded.findings().iter().map(|it| diagnostic(it, arena)).collect();
            let (wanted, wanted_count) = arena.texts(&loaded.wanted);
            TlReportInfo {
                text: arena.text(&loaded.diagnostics().to_string()),
                diagnostic_count: diagnostics.len(),
                diagnostics: arena.array(diagnostics),
                wanted,
                wanted_count,
            }
        });
        Self { id: REPORTS.add(record) }
    }
}

fn diagnostic(finding: &Finding, arena: &mut Arena) -> TlDiagnostic {
    TlDiagnostic {
        file: arena.text(&finding.file),
        path: arena.text(&finding.path),
        message: arena.text(&finding.message),
        hint: arena.optional_text(finding.hint.as_deref()),
        line: finding.line.unwrap_or(0),
        column: finding.column.unwrap_or(0),
        length: finding.length.unwrap_or(0),
        is_error: (finding.severity == Severity::Error).into(),
    }
}

/// Reads a report.
///
/// Ownership: lent until the report is freed. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_report_info(
    report: TlReport,
    info: Option<&mut MaybeUninit<TlReportInfo>>,
) -> TlStatus {
    guard(|| {
        needed("info", info)?.write(REPORTS.get(report.id)?.get());
        Ok(())
    })
}

/// Frees a report. The null handle is passed over.
///
/// Ownership: what it has lent goes with it. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_report_free(report: TlReport) -> TlStatus {
    guard(|| REPORTS.free(report.id))
}
