//! Where one director has let go of the actors that it held.
//!
//! A drop's place is where the actor was one flick before its clip ended. Playing notes it in
//! passing, so the actor never jumps, whatever the holder's animator was doing. A playhead that got
//! beyond a drop by another route has it worked out by a rehearsal.

mod save;

use std::ops::Range;

use timeline_core::timeline::TimelineRoot;
use timeline_core::{Clip, Director, DirectorState, Playable, PlayableGraph, Speed, Time};

use super::jobs::Jobs;
use super::track::ConstraintTrack;
use crate::kind::Rehearsal;
use crate::scene::{ActorId, Scene, Transform};

/// The drops of a looping nested sequence are followed for this many, in all.
const MAX_NESTED: usize = 100_000;

pub struct Drops {
    /// In time order.
    drops: Vec<Drop>,
    /// The playhead at the last evaluation.
    last: Option<Time>,
    /// The drops that this evaluation is the last before.
    arriving: Vec<usize>,
    /// How many drops `lying` takes in.
    passed: usize,
    /// Each actor's latest drop.
    lying: Vec<Landing>,
}

struct Drop {
    /// On the director's timeline.
    time: Time,
    clip: Playable,
    is_known: bool,
    /// `None` if the clip held nothing.
    landing: Option<Landing>,
}

#[derive(Clone, Copy)]
struct Landing {
    actor: ActorId,
    place: Transform,
    /// Where the actor would have been. Once that changes, the host or a clip has moved it on.
    beneath: Transform,
}

impl Drops {
    /// `None` if the director never lets go of anything before its end.
    pub fn of(director: &Director) -> Option<Self> {
        let length = director.length()?;
        let ends = holds(director.graph(), director.root())
            .into_iter()
            .filter(|(span, _)| span.end < length);
        let mut drops: Vec<Drop> = ends
            .map(|(span, clip)| Drop { time: span.end, clip, is_known: false, landing: None })
            .collect();
        drops.sort_by_key(|drop| drop.time);
        let (arriving, lying) = (Vec::with_capacity(drops.len()), Vec::with_capacity(drops.len()));
        (!drops.is_empty()).then_some(Self { drops, last: None, arriving, passed: 0, lying })
    }

    /// How long the clock may run before the next evaluation that must be seen.
    pub fn next_cut(&self, director: &Director) -> Option<Time> {
        let (now, event) = (director.time(), director.time_to_next_event());
        if director.state() == DirectorState::Waiting {
            return event.map(|left| (left - Time::FLICK).max(Time::FLICK));
        }
        let ahead =
            self.drops.get(self.drops.partition_point(|drop| drop.time - lead(director) <= now));
        let drop = ahead.and_then(|drop| director.time_to_reach(drop.time - lead(director)));
        // Beyond a seam or a jump, another drop is next. One that is due now needs time to happen.
        drop.into_iter().chain(event.map(|left| left.max(Time::FLICK))).min()
    }

    /// Works out the drops behind the playhead that it did not pass. `theirs` finds the rehearsal's own.
    pub fn catch_up(
        &mut self,
        director: &Director,
        rehearsal: impl FnOnce() -> Option<Box<dyn Rehearsal>>,
        theirs: impl for<'a> Fn(&'a (dyn Rehearsal + 'static)) -> Option<&'a Self>,
    ) {
        let behind = self.behind(director);
        if self.drops[self.passed.min(behind)..behind].iter().all(|drop| drop.is_known) {
            return;
        }
        let mut rehearsal = rehearsal();
        if let Some(rehearsal) = &mut rehearsal {
            for together in self.drops[..behind].chunk_by(|a, b| a.time == b.time) {
                rehearsal.show(together[0].time - Time::FLICK);
            }
        }
        let rehearsed = rehearsal.as_deref().and_then(theirs);
        for (index, drop) in self.drops[..behind].iter_mut().enumerate().filter(|it| !it.1.is_known)
        {
            drop.landing = rehearsed.and_then(|it| it.drops.get(index)?.landing);
            drop.is_known = true;
        }
    }

    /// Before the constraints are solved: notes what is about to be dropped.
    pub fn watch(&mut self, director: &Director, jobs: &Jobs, scene: &Scene) {
        let now = director.time();
        let last = self.last.replace(now);
        let first = self.behind(director);
        // Only the first evaluation on the brink counts, since more may or may not follow.
        let is_close = |drop: &Drop| {
            let brink = drop.time - lead(director)..drop.time;
            drop.time == now
                || brink.contains(&now) && !last.is_some_and(|last| brink.contains(&last))
        };
        self.arriving.clear();
        if director.speed() < Speed::ZERO {
            return;
        }
        self.arriving
            .extend((first..self.drops.len()).take_while(|&index| is_close(&self.drops[index])));
        for &index in &self.arriving {
            let drop = &mut self.drops[index];
            let holder = jobs.all().iter().find(|job| jobs.plays(job, drop.clip));
            drop.is_known = true;
            drop.landing = holder.and_then(|job| {
                let beneath = scene.get(job.actor)?.placement();
                Some(Landing { actor: job.actor, place: beneath, beneath })
            });
        }
    }

    /// Puts each dropped actor where it was let go.
    pub fn lay(&mut self, director: &Director, scene: &mut Scene) {
        let behind = self.behind(director);
        if behind < self.passed {
            self.passed = 0;
            self.lying.clear();
        }
        for landing in self.drops[self.passed..behind].iter().filter_map(|drop| drop.landing) {
            match self.lying.binary_search_by_key(&landing.actor, |it| it.actor) {
                Ok(index) => self.lying[index] = landing,
                Err(index) => self.lying.insert(index, landing),
            }
        }
        self.passed = behind;
        for Landing { actor, place, beneath } in &self.lying {
            if let Some(actor) = scene.get_mut(*actor).filter(|actor| actor.placement() == *beneath)
            {
                actor.set_current_placement(*place);
            }
        }
    }

    /// After the constraints are solved: notes where what is about to be dropped is.
    pub fn note(&mut self, scene: &Scene) {
        for &index in &self.arriving {
            if let Some(landing) = &mut self.drops[index].landing {
                landing.place =
                    scene.get(landing.actor).map_or(landing.place, |actor| actor.placement());
            }
        }
    }

    /// The actors that lie where they were dropped, and where.
    pub fn lying(&self) -> impl Iterator<Item = (ActorId, Transform)> {
        self.lying.iter().map(|landing| (landing.actor, landing.place))
    }

    /// How many drops have happened. A clip that ends on a wait holds on until the wait is over.
    fn behind(&self, director: &Director) -> usize {
        let now =
            director.time() - if director.wait().is_some() { Time::FLICK } else { Time::ZERO };
        self.drops.partition_point(|drop| drop.time <= now)
    }
}

/// The furthest that the playhead moves in one flick of the clock, and at least a flick.
fn lead(director: &Director) -> Time {
    Time::from_flicks((director.speed().as_f64().ceil() as i64).max(1))
}

/// When each clip under a timeline's node holds an actor that it then lets go, on that timeline.
fn holds(graph: &PlayableGraph, node: Playable) -> Vec<(Range<Time>, Playable)> {
    let Ok(root) = graph.behaviour::<TimelineRoot>(node) else { return Vec::new() };
    let mut found = Vec::new();
    for (index, track) in root.timeline().tracks().iter().enumerate() {
        let is_holding = track.asset_as::<ConstraintTrack>().is_some_and(|track| track.holds);
        for (place, clip) in track.clips().iter().enumerate() {
            let Some(playable) = root.clip(index, place) else { continue };
            if is_holding && !clip.blends_out() && !clip.active_span().is_empty() {
                found.push((clip.active_span(), playable));
            } else if clip.asset().as_timeline().is_some() {
                let room = MAX_NESTED.saturating_sub(found.len());
                found.extend(through(clip, &holds(graph, playable)).take(room));
            }
        }
    }
    found
}

/// The same spans as the parent of a nested timeline sees them, cut to its clip, lap by lap.
fn through(
    clip: &Clip,
    inner: &[(Range<Time>, Playable)],
) -> impl Iterator<Item = (Range<Time>, Playable)> {
    let (played, length) = (clip.source_span(), clip.source_length().unwrap_or_default());
    let laps = match (inner.is_empty(), clip.is_looping()) {
        (true, _) => 0..0,
        (_, true) => played.start.laps(length)..played.end.laps(length) + 1,
        (_, false) => 0..1,
    };
    laps.flat_map(move |lap| inner.iter().map(move |it| (lap, it))).filter_map(
        move |(lap, (span, playable))| {
            // A child that does not loop holds its last frame for as long as its clip lasts.
            let end = if span.end >= length && !clip.is_looping() { played.end } else { span.end };
            let [start, end] =
                [span.start, end].map(|time| (time + length * lap).clamp(played.start, played.end));
            let (a, b) = (clip.time_of(start)?, clip.time_of(end)?);
            let end = if a.max(b) >= clip.end() { clip.active_span().end } else { a.max(b) };
            (a != b).then_some((a.min(b)..end, *playable))
        },
    )
}
