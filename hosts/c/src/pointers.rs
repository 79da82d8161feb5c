//! Turns a caller's pointers into references, or refuses them.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Failure, Result, TlStatus};

/// Refuses a null pointer. `name` is the parameter's.
#[inline]
pub fn needed<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Failure::new(TlStatus::Null, format_args!("`{name}` is null")))
}

/// Text that may be absent. The pointer must be null, or lead to bytes that end in a zero and last for `'a`.
pub unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose()
        .map_err(|_| Failure::new(TlStatus::Value, format_args!("`{name}` is not UTF-8")))
}

/// Text that is needed, on the terms of [`optional_text`].
pub unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    needed(name, unsafe { optional_text(name, text) }?)
}

/// An array to read. A pointer that is not null must lead to `count` items that last for `'a`.
#[inline]
pub unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, items, count)?;
    // SAFETY: it is aligned, not null and of a size that can exist, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// An array of plain numbers to write, on the terms of [`array`]. Nothing else may use it for `'a`.
#[inline]
pub unsafe fn array_mut<'a, T: bytemuck::Pod>(
    name: &str,
    items: *mut T,
    count: usize,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(name, items, count)?;
    // SAFETY: as in `array`. Its old contents are never read.
    Ok(unsafe { std::slice::from_raw_parts_mut(items, count) })
}

#[inline]
fn check_array<T>(name: &str, items: *const T, count: usize) -> Result {
    needed(name, (!items.is_null()).then_some(()))?;
    if !items.is_aligned() {
        let message = format_args!("`{name}` is not aligned to {} bytes", align_of::<T>());
        Err(Failure::new(TlStatus::Value, message))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::new(TlStatus::Index, format_args!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

/// Where a function gives back a list: its first item and its length.
pub struct ListOut<'a, T>(&'a mut MaybeUninit<*const T>, &'a mut MaybeUninit<usize>);

impl<'a, T> ListOut<'a, T> {
    #[inline]
    pub fn new(
        name: &str,
        items: Option<&'a mut MaybeUninit<*const T>>,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        Ok(Self(needed(name, items)?, needed("count", count)?))
    }

    #[inline]
    pub fn write(self, items: &[T]) {
        self.0.write(start_of(items));
        self.1.write(items.len());
    }
}

/// The first item, or null if there is none.
#[inline]
pub fn start_of<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}
