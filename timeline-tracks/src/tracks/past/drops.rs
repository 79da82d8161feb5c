//! Where one director has let go of the actors that it held, and of the joints that a nested
//! sequence has turned and keeps.
//!
//! A drop's place is where the actor was one flick before the playhead left its clip. Playing notes
//! it in passing, so the actor never jumps, whatever the holder's animator was doing. A playhead
//! that got beyond a drop by a seek or a skip has it worked out by a replay.

mod grips;
mod save;

use glam::Quat;
pub use grips::Grip;
pub use save::SavedDrop;
use timeline_core::timeline::Leg;
use timeline_core::{Director, DirectorState, Playable, Speed, Time, Track};

use super::{Exit, passed};
use crate::kind::Replay;
use crate::scene::{Actor, ActorId, Resumption, Scene, Transform};
use crate::tracks::animation::Resumed;

pub struct Drops {
    /// In the order of their exits.
    drops: Vec<Drop>,
    /// At the last evaluation: the clock, the [pass](pass_of) and the playhead.
    last_clock: Time,
    last: Option<(u64, Time)>,
    /// The drops that this evaluation is the last before.
    arriving: Vec<usize>,
    /// The drops that have happened, in order, each with its leg.
    happened: Vec<(usize, Leg)>,
    /// The pass that `happened` is for, and how many of `drops` lay behind the playhead then.
    listed: Option<(u64, usize)>,
    /// The latest drop of each actor and joint, in their order.
    lying: Vec<Lying>,
}

struct Drop {
    /// On the director's timeline.
    exit: Exit,
    clip: Playable,
    /// Which of the joints that the clip turns it is about, or `None` for the actor itself.
    slot: Option<usize>,
    /// What was recorded just before it. It becomes `known` once it has happened.
    coming: Option<Record>,
    known: Option<Record>,
}

/// What was recorded of a drop, on one pass of the playhead.
#[derive(Clone, Copy)]
struct Record {
    /// `None` for any, in a save from release 0.1.0.
    pass: Option<u64>,
    /// `None` if the clip held nothing.
    dropped: Option<Dropped>,
    /// The clock of the seek that had it replayed.
    sought_at: Option<Time>,
}

/// What was let go of, and where.
#[derive(Clone, Copy)]
struct Dropped {
    actor: ActorId,
    /// For a joint, `place` is its local transform.
    joint: Option<usize>,
    place: Transform,
    /// Where the actor would have been. Once that changes, the host or a clip has moved it on.
    beneath: Transform,
    /// Its base placement then, which changes if it is the host that moves it.
    base: Transform,
}

/// An actor or a joint that has been let go of, and stays as it was left.
struct Lying {
    dropped: Dropped,
    from: Resumption,
    /// Where the actor was last shown.
    shown: Transform,
}

/// Tells apart the times that a playhead comes by one place, which differ in the lap or the route.
fn pass_of(director: &Director, leg: &Leg) -> u64 {
    leg.fingerprint.wrapping_add(director.lap().cast_unsigned())
}

/// The legs of this lap. A clip that ends on a wait holds on until the wait is over.
fn legs(director: &Director) -> impl Iterator<Item = Leg> + Clone {
    director
        .route()
        .legs(director.time() - if director.wait().is_some() { Time::FLICK } else { Time::ZERO })
}

impl Drops {
    /// For the tracks that have a `grip`. `None` if the director never lets go of anything before its end.
    pub fn of(director: &Director, grip: fn(&Track) -> Option<Grip>) -> Option<Self> {
        let (timeline, mut drops) = (director.timeline()?, Vec::new());
        for (span, hold) in grips::holds(director.graph(), (director.root(), timeline), grip) {
            let is_drop = |exit: &Exit| {
                exit.at < timeline.length() && (hold.drops_at_the_end || !exit.is_at_the_end())
            };
            for exit in Exit::all(timeline, span).filter(is_drop) {
                drops.extend(hold.slots().map(|slot| Drop {
                    exit: exit.clone(),
                    clip: hold.clip,
                    slot,
                    coming: None,
                    known: None,
                }));
            }
        }
        drops.sort_by_key(|drop| drop.exit.at);
        let count = drops.len();
        (count > 0).then(|| Self {
            drops,
            last_clock: director.clock(),
            last: None,
            arriving: Vec::with_capacity(count),
            happened: Vec::with_capacity(count),
            listed: None,
            lying: Vec::with_capacity(count),
        })
    }

    /// Forgets all that it has seen.
    pub fn reset(&mut self, director: &Director) {
        self.drops.iter_mut().for_each(|drop| (drop.coming, drop.known) = (None, None));
        (self.last_clock, self.last, self.listed) = (director.clock(), None, None);
        self.arriving.clear();
        self.happened.clear();
        self.lying.clear();
    }

    /// Takes over what was seen of the drops up to `until`, in another variant of the timeline that
    /// is the same until then.
    pub fn following(mut self, old: &Self, until: Time) -> Self {
        for drop in self.drops.iter_mut().take_while(|drop| drop.exit.at <= until) {
            let same_time = &old.drops[old.drops.partition_point(|it| it.exit.at < drop.exit.at)..];
            let mut same_time = same_time.iter().take_while(|it| it.exit.at == drop.exit.at);
            if let Some(same) = same_time.find(|it| {
                (it.clip, it.slot, &it.exit.span) == (drop.clip, drop.slot, &drop.exit.span)
            }) {
                (drop.coming, drop.known) = (same.coming, same.known);
            }
        }
        Self { last_clock: old.last_clock, last: old.last, ..self }
    }

    /// How long the clock may run before the next evaluation that must be seen.
    pub fn next_cut(&self, director: &Director) -> Option<Time> {
        let (now, event) = (director.time(), director.time_to_next_event());
        if director.state() == DirectorState::Waiting {
            return event.map(|left| (left - Time::FLICK).max(Time::FLICK));
        }
        let ahead =
            self.drops.get(self.drops.partition_point(|drop| drop.exit.at - lead(director) <= now));
        let drop = ahead.and_then(|drop| director.time_to_reach(drop.exit.at - lead(director)));
        // Beyond a seam or a jump, another drop is next. One that is due now needs time to happen.
        drop.into_iter().chain(event.map(|left| left.max(Time::FLICK))).min()
    }

    /// Lists the drops that have happened, and works out those that were not seen. `theirs` finds
    /// the replay's own.
    pub fn catch_up(
        &mut self,
        director: &Director,
        replay: impl FnOnce() -> Option<Box<dyn Replay>>,
        theirs: impl for<'a> Fn(&'a (dyn Replay + 'static)) -> Option<&'a Self>,
    ) {
        let last_clock = std::mem::replace(&mut self.last_clock, director.clock());
        let first_new = self.list(director);
        let mut is_all_known = true;
        for (index, leg) in &self.happened[first_new..] {
            let (drop, pass) = (&mut self.drops[*index], Some(pass_of(director, leg)));
            let seen = drop.coming.take_if(|it| it.pass == pass);
            let known = drop.known.filter(|it| it.pass.is_none() || it.pass == pass);
            drop.known = seen.or(known).map(|it| Record { pass, ..it });
            is_all_known &= drop.known.is_some();
        }
        if !is_all_known {
            let sought_at = director.last_seek().filter(|&clock| clock >= last_clock);
            let mut replay = replay();
            for together in self
                .happened
                .chunk_by(|a, b| (self.drops[a.0].exit.at, a.1) == (self.drops[b.0].exit.at, b.1))
            {
                let (time, leg) = (self.drops[together[0].0].exit.at, &together[0].1);
                // The weight as it is now would depend on how long the step after the seek was.
                let weight = sought_at
                    .map_or(director.host_weight(), |_| director.host_weight_if_watched(time));
                replay.iter_mut().for_each(|replay| replay.show(leg, time - Time::FLICK, weight));
            }
            let replayed = replay.as_deref().and_then(theirs);
            for (index, leg) in &self.happened[first_new..] {
                let pass = Some(pass_of(director, leg));
                let replayed = replayed.and_then(|it| it.drops.get(*index));
                let seen = replayed.into_iter().flat_map(|it| [it.coming, it.known]);
                let dropped = seen.flatten().find(|it| it.pass == pass).and_then(|it| it.dropped);
                self.drops[*index].known.get_or_insert(Record { pass, dropped, sought_at });
            }
        }
        for (index, leg) in &self.happened[first_new..] {
            let Drop { exit, known, .. } = &self.drops[*index];
            let Some(dropped) = known.and_then(|it| it.dropped) else { continue };
            let from = Resumption { place: dropped.place, depth: leg.depth, time: exit.at };
            let lying = Lying { dropped, from, shown: dropped.place };
            let key = |it: &Lying| (it.dropped.actor, it.dropped.joint);
            match self.lying.binary_search_by_key(&key(&lying), key) {
                Ok(index) => self.lying[index] = lying,
                Err(index) => self.lying.insert(index, lying),
            }
        }
    }

    /// Brings `happened` up to date, and returns the place of the first in it that `lying` does not take in.
    fn list(&mut self, director: &Director) -> usize {
        let leg = legs(director).last().unwrap_or_default();
        let (pass, behind) = (pass_of(director, &leg), self.behind(&leg));
        if let Some((_, before)) =
            self.listed.replace((pass, behind)).filter(|it| it.0 == pass && it.1 <= behind)
        {
            let mut new =
                (before..behind).filter(|&index| self.drops[index].exit.is_on(&leg)).peekable();
            // On a later leg, one may have happened before and must move to the end of the list.
            if director.route().is_empty() || new.peek().is_none() {
                let first_new = self.happened.len();
                self.happened.extend(new.map(|index| (index, leg)));
                return first_new;
            }
        }
        self.lying.clear();
        self.happened.clear();
        self.happened.extend(passed(&self.drops, |drop| &drop.exit, legs(director)));
        // Whether a drop that one seek passed and the next took back was replayed in between must not show.
        let is_in_doubt =
            |it: &mut Record| it.sought_at.is_some() && it.sought_at == director.last_seek();
        for drop in
            self.drops.iter_mut().filter(|drop| drop.known.is_some_and(|it| it.sought_at.is_some()))
        {
            drop.known
                .take_if(|it| is_in_doubt(it) && !legs(director).any(|leg| drop.exit.is_on(&leg)));
        }
        0
    }

    /// Before the constraints are solved: notes what is about to be dropped. `holds` gives the
    /// actor that a clip's node is holding, and the joints that it turns.
    pub fn watch<'a>(
        &mut self,
        director: &Director,
        holds: impl Fn(Playable) -> Option<(ActorId, &'a [usize])>,
        scene: &Scene,
    ) {
        let (now, leg) = (director.time(), legs(director).last().unwrap_or_default());
        let pass = pass_of(director, &leg);
        let last = self.last.replace((pass, now)).filter(|last| last.0 == pass);
        // Only the first evaluation on the brink counts, since more may or may not follow.
        let is_close = |drop: &Drop| {
            let brink = drop.exit.at - lead(director)..drop.exit.at;
            drop.exit.at == now
                || brink.contains(&now) && !last.is_some_and(|last| brink.contains(&last.1))
        };
        self.arriving.clear();
        if director.speed() < Speed::ZERO {
            return;
        }
        let ahead = self.behind(&leg)..self.drops.len();
        self.arriving.extend(ahead.take_while(|&index| is_close(&self.drops[index])));
        for &index in &self.arriving {
            let drop = &mut self.drops[index];
            let dropped = holds(drop.clip).and_then(|(actor, joints)| {
                let joint =
                    drop.slot.map_or(Some(None), |slot| joints.get(slot).copied().map(Some))?;
                let (beneath, base) =
                    scene.get(actor).map(|it| (it.placement(), it.start_placement()))?;
                Some(Dropped { actor, joint, place: beneath, beneath, base })
            });
            drop.coming = Some(Record { pass: Some(pass), dropped, sought_at: None });
        }
    }

    /// Puts each dropped actor where it was let go, or where the timeline has moved it from there,
    /// which `resume` gives.
    pub fn lay(
        &mut self,
        scene: &mut Scene,
        mut resume: impl FnMut((ActorId, &Actor), Resumption) -> Option<Resumed>,
    ) {
        for Lying { dropped, from, shown } in &mut self.lying {
            let Dropped { actor: id, joint: None, place, beneath, base } = *dropped else {
                continue;
            };
            let Some(actor) = scene.get_mut(id) else { continue };
            let now = actor.placement();
            let resumed = (actor.start_placement() == base).then(|| resume((id, actor), *from));
            *shown = match resumed.flatten() {
                // A clip that only holds a part as it was before the drop does not take that back.
                Some(Resumed { place: moved, is_set }) => {
                    let pick = |part: usize, has_changed| {
                        if is_set[part] || has_changed { moved } else { place }
                    };
                    Transform::new(
                        pick(0, now.position != beneath.position).position,
                        pick(1, now.rotation != beneath.rotation).rotation,
                        pick(2, now.scale != beneath.scale).scale,
                    )
                }
                None if now == beneath => place,
                None => continue,
            };
            actor.set_current_placement(*shown);
        }
    }

    /// After the constraints are solved: notes where what is about to be dropped is.
    pub fn note(&mut self, scene: &Scene) {
        for &index in &self.arriving {
            if let Some(Record { dropped: Some(dropped), .. }) = &mut self.drops[index].coming {
                dropped.place = match (scene.get(dropped.actor), dropped.joint) {
                    (Some(actor), Some(joint)) => actor.pose().local(joint),
                    (Some(actor), None) => actor.placement(),
                    (None, _) => dropped.place,
                };
            }
        }
    }

    /// The actors that have been dropped, and where each was last shown.
    pub fn lying(&self) -> impl Iterator<Item = (ActorId, Transform)> {
        self.lying
            .iter()
            .filter(|it| it.dropped.joint.is_none())
            .map(|it| (it.dropped.actor, it.shown))
    }

    /// The dropped actors that the host has not moved since, with where and when each was put down.
    pub fn resumptions(&self, scene: &Scene) -> impl Iterator<Item = (ActorId, Resumption)> {
        let stays =
            |it: &Dropped| scene.get(it.actor).is_some_and(|a| a.start_placement() == it.base);
        let lying =
            self.lying.iter().filter(move |it| it.dropped.joint.is_none() && stays(&it.dropped));
        lying.map(|it| (it.dropped.actor, it.from))
    }

    /// The joints that stay as they were turned, and their rotations.
    pub fn kept_joints(&self) -> impl Iterator<Item = (ActorId, usize, Quat)> {
        self.lying
            .iter()
            .map(|it| &it.dropped)
            .filter_map(|it| Some((it.actor, it.joint?, it.place.rotation)))
    }

    /// How many drops lie at or before the end of a leg.
    fn behind(&self, leg: &Leg) -> usize {
        self.drops.partition_point(|drop| drop.exit.at <= leg.end)
    }
}

/// The furthest that the playhead moves in one flick of the clock, and at least a flick.
fn lead(director: &Director) -> Time {
    Time::from_flicks((director.speed().as_f64().ceil() as i64).max(1))
}
