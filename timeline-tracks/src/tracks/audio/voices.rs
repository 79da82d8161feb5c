//! Joins the pieces that each voice plays, step after step, and ramps where they do not meet.

use std::ops::Range;

use timeline_core::Time;
use timeline_core::timeline::sweep::TimeMap;

use super::envelope::{Factor, Role};
use super::sample_rate::sample_at;
use super::sink::{AudioSink, BusId};
use super::sound::{EDGE_ROUNDING, SEAM_FLICKS};
use super::source::AudioSource;
use super::span::{RAMP, Reading};
use crate::kind::PlayerId;

/// Time maps within this many flicks of each other differ only by the rounding of a node's time.
const ROUNDING_FLICKS: f64 = 2.0;

/// Tells one voice from another for as long as it plays. Voices are summed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VoiceId {
    /// None for the level of a bus.
    pub player: Option<PlayerId>,
    pub route: u64,
}

/// A stretch of the clock over which a voice moves at one speed.
#[derive(Debug)]
pub(super) struct Piece {
    pub voice: VoiceId,
    pub bus: BusId,
    /// The sound and whether it loops. Without one, the piece sets the level of its bus.
    pub sound: Option<(AudioSource, bool)>,
    pub time_map: TimeMap,
    pub clock: Range<Time>,
    /// When the clip would begin and end if it were left to follow `time_map`.
    pub edges: Range<Time>,
    /// The product of the weights that are set by hand, at the end of the step.
    pub weight: f32,
    pub factors: Vec<Factor>,
}

#[derive(Debug)]
struct Joined {
    piece: Piece,
    /// When the ramp that brings the voice in began.
    entered: Option<Time>,
    /// The weight at the start of the step.
    weight_before: f32,
    /// Whether no piece may carry on from it.
    is_cut: bool,
}

#[derive(Debug, Default)]
pub(super) struct Voices {
    /// The pieces of this step, and those of the last one that reached its end.
    pieces: Vec<Joined>,
    /// Pieces that were cut off inside their clips, and play on while they ramp out.
    tails: Vec<Joined>,
    open: Vec<Joined>,
    spare_factors: Vec<Vec<Factor>>,
}

impl Voices {
    /// An empty list for a piece's factors.
    pub fn factors(&mut self) -> Vec<Factor> {
        self.spare_factors.pop().unwrap_or_else(|| Vec::with_capacity(16))
    }

    pub fn add(&mut self, piece: Piece) {
        let weight_before = piece.weight;
        self.pieces.push(Joined { piece, entered: None, weight_before, is_cut: false });
    }

    /// Has a player's voices ramp out, whatever comes next.
    pub fn cut(&mut self, player: PlayerId) {
        for joined in &mut self.pieces {
            joined.is_cut |= joined.piece.voice.player == Some(player);
        }
    }

    /// Writes the pieces added since the last call, which lie in `step`, to the sink.
    pub fn play(&mut self, step: Range<Time>, sink: &mut AudioSink) {
        let mut pieces = std::mem::take(&mut self.pieces);
        pieces.sort_unstable_by_key(|joined| (joined.piece.voice, joined.piece.clock.start));
        let mut last: Option<Joined> = None;
        for mut next in pieces.drain(..) {
            let is_new = next.piece.clock.start >= step.start;
            let is_joined = is_new && next.follow(last.as_ref(), step.start);
            if let Some(last) = last {
                self.finish(last, is_joined, step.end);
            }
            if is_new {
                let piece = &next.piece;
                let end =
                    if piece.clock.end == step.end { piece.edges.end } else { piece.clock.end };
                let samples = sample_at(step.start, sink.rate())..sample_at(step.end, sink.rate());
                let weight = Factor::ramp(Role::Gain, samples, next.weight_before, piece.weight);
                next.write(piece.clock.start..end.max(piece.clock.end), [weight], sink);
            }
            last = Some(next);
        }
        if let Some(last) = last {
            self.finish(last, false, step.end);
        }
        pieces.append(&mut self.open);
        self.pieces = pieces;

        self.tails.sort_unstable_by_key(|tail| (tail.piece.voice, tail.piece.clock.end));
        for tail in &self.tails {
            let (cut, piece) = (tail.piece.clock.end, &tail.piece);
            let factors =
                [Factor::constant(Role::Gain, piece.weight), ramp(cut, 1.0, 0.0, sink.rate())];
            tail.write(cut..piece.edges.end.min(cut + RAMP), factors, sink);
        }
        for tail in self.tails.extract_if(.., |tail| tail.piece.clock.end + RAMP <= step.end) {
            recycle(tail, &mut self.spare_factors);
        }
    }

    fn finish(&mut self, joined: Joined, is_followed: bool, step_end: Time) {
        let Piece { clock, edges, .. } = &joined.piece;
        if clock.end == step_end {
            self.open.push(joined);
        } else if !is_followed && clock.end > edges.start + EDGE_ROUNDING && clock.end < edges.end {
            self.tails.push(joined);
        } else {
            recycle(joined, &mut self.spare_factors);
        }
    }
}

impl Joined {
    /// Takes over from `last` if this piece carries on where it left off, and says whether it does.
    /// Otherwise the piece ramps in, unless it begins where its clip does.
    fn follow(&mut self, last: Option<&Self>, step_start: Time) -> bool {
        let (start, piece) = (self.piece.clock.start, &mut self.piece);
        self.entered = (start > piece.edges.start + EDGE_ROUNDING).then_some(start);
        let Some(last) =
            last.filter(|last| last.piece.voice == piece.voice && last.piece.clock.end == start)
        else {
            return false;
        };
        self.weight_before =
            if start == step_start { last.piece.weight } else { last.weight_before };
        let gap = (piece.time_map.flicks_at(start) - last.piece.time_map.flicks_at(start)).abs();
        let is_same_sound = match (&piece.sound, &last.piece.sound) {
            (Some((ours, _)), Some((theirs, _))) => ours.is(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        if last.is_cut || !is_same_sound || piece.bus != last.piece.bus || gap > SEAM_FLICKS {
            return false;
        }
        if gap <= ROUNDING_FLICKS && piece.time_map.speed() == last.piece.time_map.speed() {
            piece.time_map = last.piece.time_map;
        }
        self.entered = last.entered;
        true
    }

    fn write<const N: usize>(&self, clock: Range<Time>, more: [Factor; N], sink: &mut AudioSink) {
        let (piece, rate) = (&self.piece, sink.rate());
        let read = |(source, looping)| Reading::new(source, looping, piece.time_map, rate);
        let entry = self.entered.map(|entered| ramp(entered, 0.0, 1.0, rate));
        let factors = piece.factors.iter().cloned().chain(entry).chain(more);
        let samples = sample_at(clock.start, rate)..sample_at(clock.end, rate);
        sink.push(piece.bus, samples, piece.sound.clone().map(read), factors);
    }
}

fn ramp(start: Time, from: f32, to: f32, rate: u32) -> Factor {
    Factor::ramp(Role::Gain, sample_at(start, rate)..sample_at(start + RAMP, rate), from, to)
}

fn recycle(joined: Joined, spare: &mut Vec<Vec<Factor>>) {
    let mut factors = joined.piece.factors;
    factors.clear();
    spare.push(factors);
}
