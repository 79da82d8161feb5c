//! A long sound, decoded a chunk at a time.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::decoder::Decoder;
use super::{Chunk, SourceErrorKind};

const CHUNK_FRAMES: i64 = 1 << 16;
/// Chunks that are kept although no voice holds them, so that reading ahead is not wasted.
const RECENT_CHUNKS: usize = 12;

pub(super) struct Stream {
    decoder: Mutex<Decoder>,
    /// Locked apart from the decoder, so that a look-up does not wait for a chunk read ahead.
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    alive: HashMap<i64, Weak<Chunk>>,
    recent: VecDeque<Arc<Chunk>>,
}

impl Stream {
    pub fn new(decoder: Decoder) -> Self {
        Self { decoder: Mutex::new(decoder), cache: Mutex::default() }
    }

    pub fn cached(&self, frame: i64) -> Option<Arc<Chunk>> {
        let cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.alive.get(&(frame / CHUNK_FRAMES))?.upgrade()
    }

    pub fn chunk_at(&self, frame: i64) -> Result<Arc<Chunk>, SourceErrorKind> {
        if let Some(chunk) = self.cached(frame) {
            return Ok(chunk);
        }
        let mut decoder = self.decoder.lock().unwrap_or_else(PoisonError::into_inner);
        // Whoever held the decoder may have been reading this very chunk.
        if let Some(chunk) = self.cached(frame) {
            return Ok(chunk);
        }
        let index = frame / CHUNK_FRAMES;
        let start = index * CHUNK_FRAMES;
        let end = (start + CHUNK_FRAMES).min(decoder.format().frames);
        let chunk = Arc::new(decoder.read(start..end)?);

        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.recent.len() == RECENT_CHUNKS {
            cache.recent.pop_front();
        }
        cache.recent.push_back(Arc::clone(&chunk));
        cache.alive.retain(|_, chunk| chunk.strong_count() > 0);
        cache.alive.insert(index, Arc::downgrade(&chunk));
        Ok(chunk)
    }

    #[cfg(test)]
    pub fn frames_in_memory(&self) -> usize {
        let cache = self.cache.lock().unwrap();
        cache.alive.values().filter_map(Weak::upgrade).map(|chunk| chunk.planes[0].len()).sum()
    }
}
