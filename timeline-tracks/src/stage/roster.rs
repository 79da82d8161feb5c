//! The players on a stage, in the order that their outputs lie.

use std::sync::atomic::{AtomicU64, Ordering};

use timeline_core::{Bindings, Time};

use super::animator_markers::AnimatorEntry;
use super::casting::BoxedCasting;
use super::retired::KeepAlive;
use super::{Event, PlayerId, StageError};
use crate::document::Value;
use crate::kind::{Blanks, Engine, Player};
use crate::scene::{ActorId, Identity, Scene};
use crate::sequence::Sequence;

/// Fewer players than this stay in the cache from step to step.
pub(super) const CROWD: usize = 128;

/// Below any priority that a host can give.
pub(super) const ANIMATOR_PRIORITY: i64 = i64::MIN;

/// What the stage keeps beside each player.
#[derive(Default)]
pub(super) struct PlayerState {
    /// Within a step: the point that a director's clock has been run to.
    pub(super) point: Time,
    /// The revision of its outputs that the drivers' routes were made from; `None` if it has no part in them.
    pub(super) routed: Option<u64>,
    pub(super) restarts: u64,
    pub(super) priority: i64,
    pub(super) casting: BoxedCasting,
    pub(super) animator: Option<Box<AnimatorEntry>>,
    pub(super) keep_alive: KeepAlive,
}

impl PlayerState {
    pub(super) fn new(priority: i32) -> Self {
        Self { priority: priority.into(), ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) players: Vec<Option<Player>>,
    /// Beside `players`.
    pub(super) states: Vec<PlayerState>,
    /// The slots in use, lowest first, once [`sort`](Self::sort) has run.
    pub(super) order: Vec<u32>,
    /// How many of those are animators, which come first.
    pub(super) animator_count: usize,
    /// Whether `order`, and the routes with it, are out of date.
    pub(super) changed: bool,
    free: Vec<u32>,
    pub(super) last_identity: Identity,
}

impl Roster {
    pub(super) fn add(
        &mut self,
        engine: Engine,
        sequence: Option<&Sequence>,
        bindings: Bindings,
        state: PlayerState,
    ) -> PlayerId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.players.push(None);
            self.states.push(PlayerState::default());
            (self.players.len() - 1) as u32
        });
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        let id = PlayerId { serial: SERIALS.fetch_add(1, Ordering::Relaxed), slot };
        let identity =
            if state.animator.is_some() { Identity::default() } else { self.last_identity.count() };
        let sequence = sequence.map(Sequence::shared_asset);
        let (has_released, is_taken_back) = (false, false);
        let player =
            Player { id, identity, engine, sequence, bindings, has_released, is_taken_back };
        self.put_back(player, state);
        id
    }

    /// Takes a player out, and keeps its slot until it is put back or that is vacated.
    #[inline(always)]
    pub(super) fn take_out(&mut self, id: PlayerId) -> Option<(Player, PlayerState)> {
        let player = self.players.get_mut(id.index())?.take_if(|player| player.id == id)?;
        self.changed = true;
        let blank = PlayerState {
            point: Time::ZERO,
            routed: None,
            restarts: 0,
            priority: 0,
            casting: BoxedCasting::default(),
            animator: None,
            keep_alive: KeepAlive::NONE,
        };
        Some((player, std::mem::replace(&mut self.states[id.index()], blank)))
    }

    pub(super) fn put_back(&mut self, player: Player, state: PlayerState) {
        let slot = player.id.index();
        self.players[slot] = Some(player);
        self.states[slot] = PlayerState { routed: None, ..state };
        self.changed = true;
    }

    pub(super) fn vacate(&mut self, id: PlayerId) {
        self.free.push(id.slot);
    }

    #[inline]
    pub(super) fn get(&self, id: PlayerId) -> Result<&Player, StageError> {
        match self.players.get(id.index()) {
            Some(Some(player)) if player.id == id => Ok(player),
            _ => Err(StageError::StalePlayer),
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: PlayerId) -> Result<&mut Player, StageError> {
        match self.players.get_mut(id.index()) {
            Some(Some(player)) if player.id == id => Ok(player),
            _ => Err(StageError::StalePlayer),
        }
    }

    /// The player at a place in the order.
    #[inline]
    pub(super) fn at(&mut self, place: usize) -> Option<(&mut Player, &mut PlayerState)> {
        let slot = *self.order.get(place)? as usize;
        Some((self.players[slot].as_mut()?, &mut self.states[slot]))
    }

    /// Asks for the playhead of the player at a place in the order.
    #[inline]
    pub(super) fn prefetch(&self, place: usize) {
        let slot = self.order.get(place).filter(|_| self.order.len() >= CROWD);
        if let Some(director) =
            slot.and_then(|&slot| self.players[slot as usize].as_ref()?.director())
        {
            director.prefetch_playhead();
        }
    }

    pub(super) fn in_order(&self) -> impl Iterator<Item = (&Player, &PlayerState)> {
        self.order.iter().filter_map(|&slot| {
            Some((self.players[slot as usize].as_ref()?, &self.states[slot as usize]))
        })
    }

    pub(super) fn sort(&mut self, scene: &Scene) {
        for (player, state) in self.players.iter_mut().zip(&self.states) {
            if let Some((player, animator)) = player.as_mut().zip(state.animator.as_ref()) {
                player.identity = scene.identity(animator.actor).unwrap_or_default();
            }
        }
        self.order.clear();
        self.order.extend(self.players.iter().flatten().map(|player| player.id.slot));
        let Self { order, players, states, .. } = self;
        order.sort_unstable_by_key(|&slot| {
            let age = players[slot as usize].as_ref().map(|it| (it.identity, it.id));
            (states[slot as usize].priority, age)
        });
        self.animator_count =
            order.partition_point(|&slot| states[slot as usize].animator.is_some());
    }
}

/// Moves a director's events to the stage's list, as having happened at `clock`.
#[inline]
pub(super) fn gather_events(player: &mut Player, clock: Time, events: &mut Vec<Event>) {
    let Player { id, engine: Engine::Director(director), bindings, .. } = player else { return };
    if !director.has_events() {
        return;
    }
    let first = events.len();
    for event in director.drain_events() {
        let actor = event.subject().and_then(|name| bindings.get(name)).map(ActorId::from);
        events.push(Event { event, player: *id, clock, actor, filled: None });
    }
    for Event { event, filled, .. } in &mut events[first..] {
        let blanks = event.marker().and_then(|it| it.data::<Blanks<Value>>());
        *filled = blanks.map(|it| it.get(Some(director)));
    }
}
