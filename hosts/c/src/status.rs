//! Error codes, their messages, and the guard that keeps a panic from crossing into C.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use timeline_host::ErrorKind;

use crate::lent::write_text;

/// Changes whenever a program that was compiled against an earlier header would go wrong.
pub const TL_ABI_VERSION: u32 = 1;

/// What a call came to.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlStatus {
    /// It was done.
    Ok = 0,
    /// A pointer that is needed is null.
    Null = 1,
    /// A handle is null or stale, or is of another sort or stage.
    Handle = 2,
    /// An index is past the end, or an array has the wrong length.
    Index = 3,
    /// A value is not finite, out of range or of the wrong sort, or text is not UTF-8.
    Value = 4,
    /// Nothing has that name.
    NotFound = 5,
    /// A sequence has errors. The message is the command line's report.
    Load = 6,
    /// The request is well formed, but cannot be met as things stand.
    Refused = 7,
    /// A bug in the library. The stage or speaker that it happened in can now only be freed.
    Panic = 8,
}

/// A status other than `Ok`, with its message.
#[derive(Debug)]
pub(crate) struct Failure(TlStatus, String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: TlStatus, message: impl Display) -> Self {
        Self(status, message.to_string())
    }
}

impl From<timeline_host::Error> for Failure {
    fn from(error: timeline_host::Error) -> Self {
        let status = match error.kind {
            ErrorKind::Handle => TlStatus::Handle,
            ErrorKind::Index => TlStatus::Index,
            ErrorKind::Value => TlStatus::Value,
            ErrorKind::NotFound => TlStatus::NotFound,
            ErrorKind::Load => TlStatus::Load,
            ErrorKind::Refused => TlStatus::Refused,
        };
        Self(status, error.message)
    }
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Runs the body of a function. What a panic leaves half changed is behind a poisoned lock, and is never used again.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> TlStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => TlStatus::Ok,
        Ok(Err(failure)) => record(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            record(Failure::new(TlStatus::Panic, format_args!("a bug in timeline: {cause}")))
        }
    }
}

#[cold]
fn record(Failure(status, message): Failure) -> TlStatus {
    // A thread that is ending has dropped its message, and still gets the status.
    let _ = MESSAGE.try_with(|kept| write_text(&mut kept.borrow_mut(), &message));
    status
}

/// The `TL_ABI_VERSION` that the library was built with, to compare with the header's.
///
/// Ownership: none. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_abi_version() -> u32 {
    TL_ABI_VERSION
}

/// The message of the last call on this thread that failed. It is empty before any has, and never null.
///
/// Ownership: lent until a call on this thread next fails. Threads: each has its own message.
#[unsafe(no_mangle)]
pub extern "C" fn tl_last_error() -> *const c_char {
    let kept = MESSAGE
        .try_with(|kept| Some(kept.borrow()).filter(|it| !it.is_empty()).map(|it| it.as_ptr()));
    kept.ok().flatten().map_or(c"".as_ptr(), <*const u8>::cast)
}
