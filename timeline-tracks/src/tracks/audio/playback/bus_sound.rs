//! The kira sound that plays one bus's batches, and the queues that feed it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use rtrb::{Consumer, Producer, RingBuffer};

use super::block::{BLOCK_FRAMES, Block};
use super::{Counters, Fader, NO_SAMPLE};
use crate::tracks::audio::sample_rate::sample_at;
use crate::tracks::audio::span::{Batch, RAMP};

/// The most batches that a bus owns. Every queue has room for all of them, so none can overflow.
const MOST_BATCHES: usize = 1024;
/// A ramp's length at 384 kHz.
const MOST_FADE_FRAMES: usize = 1920;

/// The left channel, the right channel and the level of the bus.
type Sample = [f32; 3];

/// The stepping thread's end of a bus.
pub struct BusFeed {
    outgoing: Producer<Box<Batch>>,
    returned: Consumer<Box<Batch>>,
    made: usize,
    /// The most spans, factors and chunks that a batch has held.
    room: [usize; 3],
}

impl BusFeed {
    /// An empty batch, or none if the audio thread has stopped returning them.
    pub fn take(&mut self) -> Option<Box<Batch>> {
        let mut batch = match self.returned.pop() {
            Ok(batch) => batch,
            Err(_) if self.made == MOST_BATCHES => return None,
            Err(_) => {
                self.made += 1;
                Box::default()
            }
        };
        // Batches take turns, so each needs room for the busiest step, or a later lap would allocate.
        batch.reset(self.room);
        Some(batch)
    }

    pub fn send(&mut self, batch: Box<Batch>) {
        let held = [batch.spans.len(), batch.factors.len(), batch.chunks.len()];
        self.room = std::array::from_fn(|list| self.room[list].max(held[list]));
        let sent = self.outgoing.push(batch);
        debug_assert!(sent.is_ok(), "the queue has room for every batch");
    }
}

pub struct BusSound {
    counters: Arc<Counters>,
    incoming: Consumer<Box<Batch>>,
    spent: Producer<Box<Batch>>,
    levels: Option<Producer<f32>>,
    /// Oldest first.
    batches: VecDeque<Box<Batch>>,
    /// The sample after the last one rendered.
    next: i64,
    block: Block,
    /// What would have been played but for the last correction, and how much of it has faded out.
    fading: Vec<Sample>,
    faded: usize,
    spare: Vec<Sample>,
}

impl BusSound {
    pub fn new(counters: Arc<Counters>) -> (Self, BusFeed) {
        let (outgoing, incoming) = RingBuffer::new(MOST_BATCHES);
        let (spent, returned) = RingBuffer::new(MOST_BATCHES);
        let sound = Self {
            counters,
            incoming,
            spent,
            levels: None,
            batches: VecDeque::with_capacity(MOST_BATCHES),
            next: NO_SAMPLE,
            block: Block::new(),
            fading: Vec::with_capacity(MOST_FADE_FRAMES),
            faded: 0,
            spare: Vec::with_capacity(MOST_FADE_FRAMES),
        };
        (sound, BusFeed { outgoing, returned, made: 0, room: [16, 64, 16] })
    }

    /// The effect that applies this bus's level.
    pub fn fader(&mut self) -> Fader {
        let (sender, levels) =
            RingBuffer::new(self.counters.block_frames.load(Ordering::Relaxed) as usize);
        self.levels = Some(sender);
        Fader { levels }
    }

    /// Renders `count` samples from `self.next` on, at most a block of them, into `self.block`.
    fn render_block(&mut self, count: usize) {
        let (first, end) = (self.next, self.next + count as i64);
        let rate = self.counters.rate();
        self.block.begin(first, count);
        for (index, batch) in self.batches.iter().enumerate() {
            let is_newest = index + 1 == self.batches.len();
            let samples = first..if is_newest { end } else { end.min(batch.samples.end) };
            if batch.rate == rate && batch.samples.start < end && !samples.is_empty() {
                self.block.add(batch, samples);
            }
        }
        let Block { left, right, level, .. } = &mut self.block;
        for (index, old) in self.fading[self.faded..].iter().take(count).enumerate() {
            self.faded += 1;
            let share = 1.0 - self.faded as f32 / self.fading.len() as f32;
            for (lane, old) in [&mut *left, &mut *right, &mut *level].into_iter().zip(old) {
                // In this form a right guess leaves the samples as they are, to the bit.
                lane[index] += (old - lane[index]) * share;
            }
        }
        self.next = end;
    }

    /// Records what comes next as things stand, to cross-fade from it to what is about to change.
    fn begin_cross_fade(&mut self) {
        let length = (sample_at(RAMP, self.counters.rate()) as usize).min(MOST_FADE_FRAMES);
        self.spare.clear();
        while self.spare.len() < length {
            let count = (length - self.spare.len()).min(BLOCK_FRAMES);
            self.render_block(count);
            let Block { left, right, level, .. } = &self.block;
            self.spare.extend((0..count).map(|index| [left[index], right[index], level[index]]));
        }
        std::mem::swap(&mut self.fading, &mut self.spare);
        self.faded = 0;
    }

    /// Sends back the batches that cannot be played again, even if the cursor goes back.
    fn retire(&mut self) {
        let Some(newest) = self.batches.back() else { return };
        let (rate, horizon) = (newest.rate, newest.samples.end);
        let needed = self.next.min(horizon - 2 * self.counters.latency_samples());
        let older = self.batches.range(..self.batches.len() - 1);
        let spent = older.take_while(|it| it.samples.end <= needed || it.rate != rate).count();
        // Steps too small to fit one latency into the batches must not stop the feed for good.
        let least = usize::from(self.batches.len() == MOST_BATCHES);
        for oldest in self.batches.drain(..spent.max(least)) {
            let sent = self.spent.push(oldest);
            debug_assert!(sent.is_ok(), "the queue has room for every batch");
        }
    }
}

impl Sound for BusSound {
    fn process(&mut self, out: &mut [Frame], _dt: f64, _info: &Info) {
        let cursor = self.counters.cursor.load(Ordering::Relaxed);
        let arrived = self.incoming.slots();
        let has_guessed = self.batches.back().is_some_and(|newest| self.next > newest.samples.end);
        if self.counters.latency.is_some() && (cursor != self.next || (has_guessed && arrived > 0))
        {
            self.begin_cross_fade();
        }
        self.next = cursor;
        self.batches.extend((0..arrived).map_while(|_| self.incoming.pop().ok()));

        for frames in out.chunks_mut(BLOCK_FRAMES) {
            self.render_block(frames.len());
            let Block { left, right, level, .. } = &self.block;
            for ((frame, &left), &right) in frames.iter_mut().zip(left).zip(right) {
                *frame = Frame::new(left, right);
            }
            if let Some(levels) = &mut self.levels {
                let sent = levels.push_entire_slice(&level[..frames.len()]);
                debug_assert!(sent.is_ok(), "the fader takes every level in the same block");
            }
        }
        self.retire();
    }

    /// The sound goes when its track does.
    fn finished(&self) -> bool {
        false
    }
}

impl SoundData for BusSound {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
