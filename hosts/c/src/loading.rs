//! Loaders, and loading sequences with them.

use std::ffi::c_char;
use std::io;
use std::mem::MaybeUninit;

use timeline_host::{Library, LoadOptions};
use timeline_tracks::files::FileSystem;

use crate::pointers::{array, needed, optional_text, text};
use crate::registry::Registry;
use crate::report::TlReport;
use crate::sequence::TlSequence;
use crate::status::{Failure, Result, TlStatus, guard};

/// A source of files. Its sequences share the models and sounds that they have in common.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlLoader {
    /// Opaque.
    pub id: u64,
}

pub(crate) static LOADERS: Registry<Library> = Registry::new("loader");

/// A name, and the text that goes with it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlPair {
    /// A parameter's or an actor's.
    pub name: *const c_char,
    /// A value or a path.
    pub text: *const c_char,
}

/// How a sequence is to be loaded. All zeros is the default.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlLoadOptions {
    /// The locale whose files and text to pick, or null for the sequence's own.
    pub locale: *const c_char,
    /// Other defaults for parameters, spelled as in a file.
    pub defaults: *const TlPair,
    /// How many there are.
    pub default_count: usize,
    /// Other models for actors, by their paths in the loader.
    pub models: *const TlPair,
    /// How many there are.
    pub model_count: usize,
}

impl TlLoadOptions {
    /// Its pointers must be valid or null.
    pub(crate) unsafe fn read(&self) -> Result<LoadOptions> {
        let pairs = |name, pairs, count| unsafe {
            let read = |pair: &TlPair| {
                Ok((text("name", pair.name)?.into(), text("text", pair.text)?.into()))
            };
            array(name, pairs, count)?.iter().map(read).collect::<Result<_>>()
        };
        Ok(LoadOptions {
            locale: unsafe { optional_text("locale", self.locale) }?.map(str::to_owned),
            set: pairs("defaults", self.defaults, self.default_count)?,
            bind: pairs("models", self.models, self.model_count)?,
        })
    }
}

/// Makes a loader that reads from disk. Paths are relative to `folder`, and nothing outside it is read.
///
/// Ownership: free the loader with `tl_loader_free`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_loader_in_folder(
    folder: *const c_char,
    loader: Option<&mut MaybeUninit<TlLoader>>,
) -> TlStatus {
    guard(|| {
        let (folder, loader) = (unsafe { text("folder", folder) }?, needed("loader", loader)?);
        let files = std::fs::read_dir(folder)
            .and_then(|_| FileSystem::confined_to(folder))
            .map_err(|error| {
                Failure::new(
                    TlStatus::NotFound,
                    format_args!("cannot open the folder `{folder}`: {error}"),
                )
            })?;
        loader.write(TlLoader { id: LOADERS.add(Library::reading(files)) });
        Ok(())
    })
}

/// Makes a loader that has only the files that you add. A load's report lists those that it wanted and lacked.
///
/// Ownership: free the loader with `tl_loader_free`. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_loader_in_memory(loader: Option<&mut MaybeUninit<TlLoader>>) -> TlStatus {
    guard(|| {
        needed("loader", loader)?.write(TlLoader { id: LOADERS.add(Library::new()) });
        Ok(())
    })
}

/// Adds a file to a loader in memory, or replaces it.
///
/// Ownership: the bytes are copied. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_loader_add_file(
    loader: TlLoader,
    path: *const c_char,
    bytes: *const u8,
    count: usize,
) -> TlStatus {
    guard(|| {
        let (path, bytes) = unsafe { (text("path", path)?, array("bytes", bytes, count)?) };
        Ok(LOADERS.get(loader.id)?.supply(path, Ok(bytes.to_vec()))?)
    })
}

/// Tells a loader in memory that a file cannot be had, so that it is no longer wanted. A load gives the
/// `reason` where the file is named. With null, the file was not found.
///
/// Ownership: borrows its arguments. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_loader_refuse_file(
    loader: TlLoader,
    path: *const c_char,
    reason: *const c_char,
) -> TlStatus {
    guard(|| {
        let (path, reason) = unsafe { (text("path", path)?, optional_text("reason", reason)?) };
        let error = reason.map_or(io::ErrorKind::NotFound.into(), io::Error::other);
        Ok(LOADERS.get(loader.id)?.supply(path, Err(error))?)
    })
}

/// Has the next load read or want a file again; with a null `path`, every file. This frees a loader's
/// copies in memory. Sequences that are loaded play on.
///
/// Ownership: borrows its arguments. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_loader_forget(loader: TlLoader, path: *const c_char) -> TlStatus {
    guard(|| {
        LOADERS.get(loader.id)?.forget(unsafe { optional_text("path", path) }?);
        Ok(())
    })
}

/// Frees a loader. The null handle is passed over.
///
/// Ownership: its sequences live on. Threads: any; a load that is under way finishes.
#[unsafe(no_mangle)]
pub extern "C" fn tl_loader_free(loader: TlLoader) -> TlStatus {
    guard(|| LOADERS.free(loader.id))
}

/// Loads the sequence at `path`, with all that it names. `options` and `report` may be null.
///
/// A report is made when the status is `TL_STATUS_OK` or `TL_STATUS_LOAD`. A handle that is not made is set to null.
///
/// Ownership: free the sequence with `tl_sequence_free` and the report with `tl_report_free`.
/// Threads: any, and several at once with one loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_load(
    loader: TlLoader,
    path: *const c_char,
    options: Option<&TlLoadOptions>,
    sequence: Option<&mut MaybeUninit<TlSequence>>,
    report: Option<&mut MaybeUninit<TlReport>>,
) -> TlStatus {
    guard(|| {
        let report = report.map(|report| report.write(TlReport { id: 0 }));
        let sequence = needed("sequence", sequence)?.write(TlSequence { id: 0 });
        let path = unsafe { text("path", path) }?;
        let options = options.map(|options| unsafe { options.read() }).transpose()?;
        let loaded = LOADERS.get(loader.id)?.load(path, &options.unwrap_or_default());
        if let Some(report) = report {
            *report = TlReport::new(&loaded);
        }
        *sequence = TlSequence::new(loaded.sequence.map_err(timeline_host::Error::from)?);
        Ok(())
    })
}
