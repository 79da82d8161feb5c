//! Shares work among the threads of the current rayon pool. Without the `threads` feature, the
//! calling thread does it all.

/// With fewer actors or graphs than this for each thread, waking it costs more than it saves.
const ITEMS_PER_THREAD: usize = 16;

/// How many of the allowed threads are worth using for some items; at least one.
#[inline]
pub(crate) fn worth_using(allowed: usize, items: usize) -> usize {
    if allowed <= 1 { 1 } else { allowed.min(items / ITEMS_PER_THREAD).max(1) }
}

/// Runs `work` on a thread of the pool. Sharing out from there puts no thread to sleep in between.
pub(crate) fn enter<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "threads")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "threads"))]
    work()
}

/// Works on all the parts at once, and tells whether any gave `true`.
pub(crate) fn any<T: Send>(
    mut parts: impl ExactSizeIterator<Item = T> + Send,
    work: &(impl Fn(T) -> bool + Sync),
) -> bool {
    let Some(first) = parts.next() else { return false };
    if parts.len() == 0 {
        return work(first);
    }
    #[cfg(feature = "threads")]
    let (first, rest) = rayon::join(|| work(first), || any(parts, work));
    #[cfg(not(feature = "threads"))]
    let (first, rest) = (work(first), any(parts, work));
    first || rest
}
