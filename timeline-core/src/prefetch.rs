//! Asks the processor for memory ahead of its use. It is for `timeline-tracks`, and is no public API.
//!
//! In a crowd, each actor and each plan has left the cache by its next step.

/// No more than this is asked for at once, so that a hint costs little however long its list is.
const MOST_BYTES: usize = 4096;
const LINE: usize = 64;

/// Asks for the start of a value. It changes no result, and does nothing off x86-64.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, bytes) = (std::ptr::from_ref(value).cast::<i8>(), size_of_val(value));
    let skew = start.addr() % LINE;
    let mut offset = 0;
    while bytes != 0 && offset < skew + bytes.min(MOST_BYTES) {
        line(start.wrapping_add(offset));
        offset += LINE;
    }
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "see the crowds in docs/performance.md")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
}
