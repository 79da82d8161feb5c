//! The players on a stage, in the order that their outputs lie.

use std::sync::Arc;

use timeline_core::{Bindings, Time};

use super::casting::Casting;
use super::footsteps::Footsteps;
use super::{Event, PlayerId, StageError};
use crate::kind::{Engine, Player};
use crate::scene::ActorId;
use crate::sequence::Sequence;

/// Below any priority that a host can give.
pub(super) const ANIMATOR_PRIORITY: i64 = i64::MIN;

/// What the stage keeps beside each player.
#[derive(Default)]
pub(super) struct Seat {
    /// Within a step: the point that a director's clock has been run to.
    pub(super) point: Time,
    /// The revision of its outputs that the drivers' routes were made from; `None` if it has no part in them.
    pub(super) routed: Option<u64>,
    /// Whether the drivers have been told of a director's release.
    pub(super) released: bool,
    pub(super) restarts: u64,
    pub(super) priority: i64,
    pub(super) casting: Box<Casting>,
    pub(super) animator: Option<Box<Footsteps>>,
}

impl Seat {
    /// What [`routed`](Self::routed) should be.
    #[inline]
    pub(super) fn revision(&self, player: &Player) -> Option<u64> {
        let counts = match &player.engine {
            Engine::Director(_) => !self.released,
            Engine::Graph(graph) => graph.is_started(),
        };
        counts.then(|| player.graph().outputs_revision())
    }
}

#[derive(Default)]
pub(super) struct Seats {
    pub(super) players: Vec<Option<Player>>,
    /// Beside `players`.
    pub(super) seats: Vec<Seat>,
    /// The slots in use, lowest first, once [`sort`](Self::sort) has run.
    pub(super) order: Vec<u32>,
    /// Whether `order`, and the routes with it, are out of date.
    pub(super) changed: bool,
    free: Vec<u32>,
    added: u64,
}

impl Seats {
    pub(super) fn add(
        &mut self,
        engine: Engine,
        sequence: Option<&Sequence>,
        bindings: Bindings,
        seat: Seat,
    ) -> PlayerId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.players.push(None);
            self.seats.push(Seat::default());
            (self.players.len() - 1) as u32
        });
        self.added += 1;
        let id = PlayerId { serial: self.added, slot };
        let sequence = sequence.map(|sequence| Arc::new(sequence.clone()) as _);
        (self.players[id.index()], self.seats[id.index()]) =
            (Some(Player { id, engine, sequence, bindings }), seat);
        self.changed = true;
        id
    }

    pub(super) fn remove(&mut self, id: PlayerId) -> Option<(Player, Seat)> {
        let player = self.players.get_mut(id.index())?.take_if(|player| player.id == id)?;
        self.free.push(id.slot);
        self.changed = true;
        Some((player, std::mem::take(&mut self.seats[id.index()])))
    }

    pub(super) fn get(&self, id: PlayerId) -> Result<&Player, StageError> {
        let player = self.players.get(id.index()).and_then(Option::as_ref);
        player.filter(|player| player.id == id).ok_or(StageError::StalePlayer)
    }

    pub(super) fn get_mut(&mut self, id: PlayerId) -> Result<&mut Player, StageError> {
        let player = self.players.get_mut(id.index()).and_then(Option::as_mut);
        player.filter(|player| player.id == id).ok_or(StageError::StalePlayer)
    }

    /// The player at a place in the order.
    #[inline]
    pub(super) fn at(&mut self, place: usize) -> Option<(&mut Player, &mut Seat)> {
        let slot = *self.order.get(place)? as usize;
        Some((self.players[slot].as_mut()?, &mut self.seats[slot]))
    }

    pub(super) fn in_order(&self) -> impl Iterator<Item = (&Player, &Seat)> {
        self.order.iter().filter_map(|&slot| {
            Some((self.players[slot as usize].as_ref()?, &self.seats[slot as usize]))
        })
    }

    pub(super) fn sort(&mut self) {
        self.order.clear();
        self.order.extend(self.players.iter().flatten().map(|player| player.id.slot));
        let Self { order, players, seats, .. } = self;
        order.sort_unstable_by_key(|&slot| {
            (seats[slot as usize].priority, players[slot as usize].as_ref().map(Player::id))
        });
    }
}

/// Moves a director's events to the stage's list, as having happened at `clock`.
#[inline]
pub(super) fn gather_events(player: &mut Player, clock: Time, events: &mut Vec<Event>) {
    let Player { id, engine: Engine::Director(director), bindings, .. } = player else { return };
    for event in director.drain_events() {
        let actor = event.subject().and_then(|name| bindings.get(name)).map(ActorId::from);
        events.push(Event { event, player: *id, clock, actor });
    }
}
