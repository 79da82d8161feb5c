//! A loader that asks the host for each file.

use std::ffi::{CString, c_char, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::Mutex;

use timeline_host::{Library, spelling};
use timeline_tracks::kind::AssetSource;

use crate::loading::{LOADERS, TlLoader};
use crate::pointers::{array, needed, text};
use crate::registry::{Registry, lock};
use crate::status::{TlStatus, guard};

/// A file that a `TlReadFile` has been asked for. It is stale once that returns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlFile {
    /// Opaque.
    pub id: u64,
}

/// Answers with `tl_file_write` or `tl_file_fail`. A file that gets neither was not found.
///
/// The path has `/` between folders, and no `.` or `..` inside it. A sequence can make it begin with `../` or `/`:
/// refuse what you do not mean to serve. The function must return, and not throw or jump out.
pub type TlReadFile =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, file: TlFile)>;

/// What has been answered so far.
static FILES: Registry<Mutex<Option<io::Result<Vec<u8>>>>> = Registry::new("file");

struct Callback {
    read: unsafe extern "C" fn(*mut c_void, *const c_char, TlFile),
    user: *mut c_void,
}

// SAFETY: the pointer is only handed back, on the threads that the host itself loads on.
unsafe impl Send for Callback {}
// SAFETY: as above.
unsafe impl Sync for Callback {}

impl AssetSource for Callback {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = CString::new(spelling(path))?;
        let id = FILES.add(Mutex::new(None));
        // SAFETY: the host gave this function for this use, and no lock is held, so it may call back in.
        unsafe { (self.read)(self.user, path.as_ptr(), TlFile { id }) };
        let answer = FILES.get(id).ok().and_then(|file| file.lock().ok()?.take());
        let _ = FILES.free(id);
        answer.unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
    }
}

/// Makes a loader that calls `read` for each file, as for a game's pack. A model or a sound is not asked
/// for again while a sequence uses it, until `tl_loader_forget`.
///
/// Ownership: free the loader with `tl_loader_free`. `user` stays yours, and may be null.
/// Threads: any. `read` is called only during a call that is given this loader, on that call's thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_loader_with_callback(
    read: TlReadFile,
    user: *mut c_void,
    loader: Option<&mut MaybeUninit<TlLoader>>,
) -> TlStatus {
    guard(|| {
        let (read, loader) = (needed("read", read)?, needed("loader", loader)?);
        loader.write(TlLoader { id: LOADERS.add(Library::reading(Callback { read, user })) });
        Ok(())
    })
}

/// Adds bytes to the end of a file that has been asked for.
///
/// Ownership: the bytes are copied. Threads: any, until the `TlReadFile` returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_file_write(file: TlFile, bytes: *const u8, count: usize) -> TlStatus {
    guard(|| {
        let (bytes, file) = (unsafe { array("bytes", bytes, count) }?, FILES.get(file.id)?);
        if let Ok(contents) = lock(&file)?.get_or_insert(Ok(Vec::new())) {
            contents.extend_from_slice(bytes);
        }
        Ok(())
    })
}

/// Says why a file cannot be read, whatever has been written. The load reports it where the file is named.
///
/// Ownership: the reason is copied. Threads: any, until the `TlReadFile` returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_file_fail(file: TlFile, reason: *const c_char) -> TlStatus {
    guard(|| {
        let (reason, file) = (unsafe { text("reason", reason) }?, FILES.get(file.id)?);
        *lock(&file)? = Some(Err(io::Error::other(reason)));
        Ok(())
    })
}
