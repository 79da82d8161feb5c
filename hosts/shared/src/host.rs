//! A stage, with handles for its actors and plays.

use std::collections::BTreeMap;

use timeline_tracks::scene::{ActorId, Pose};
use timeline_tracks::stage::PlayerId;
use timeline_tracks::timeline_core::{Tick, UpdateMode};
use timeline_tracks::{Stage, Time};

use crate::handle::Handles;
use crate::saves::Snapshot;
use crate::sound::Sound;
use crate::{Error, ErrorKind, Handle, Result};

/// A stage for a foreign caller. No argument can make it panic.
pub struct Host {
    pub(crate) stage: Stage,
    pub(crate) actors: Handles<ActorId>,
    pub(crate) plays: Handles<PlayerId>,
    pub(crate) sound: Sound,
    pub(crate) snapshots: BTreeMap<Handle, Snapshot>,
    /// Where a supplied pose is put together, kept for its memory.
    pub(crate) draft: Option<Pose>,
}

impl Host {
    /// An empty stage, with no sound.
    pub fn new() -> Self {
        let (actors, plays, snapshots) = (Handles::new(), Handles::new(), BTreeMap::new());
        Self { stage: Stage::new(), actors, plays, sound: Sound::Off, snapshots, draft: None }
    }

    /// The engine's stage.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The engine's stage, to change.
    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// Steps everything. Returns the time left unspent, which is zero unless a million events cut the step short.
    #[inline]
    pub fn advance(&mut self, delta: Time) -> Result<Time> {
        self.step(Tick::new(check_span("a step", delta)?))
    }

    /// As [`advance`](Self::advance), where the game's time is slowed or paused and `real` time is not.
    pub fn advance_scaled(&mut self, real: Time, game: Time) -> Result<Time> {
        self.step(Tick::new(check_span("a step", real)?).with_game(check_span("a step", game)?))
    }

    /// Shows what commands have changed, with no time passing and no marker firing.
    pub fn refresh(&mut self) {
        self.stage.refresh();
    }

    #[inline]
    fn step(&mut self, tick: Tick) -> Result<Time> {
        self.sound.make_room(tick.delta(UpdateMode::AudioClock))?;
        Ok(self.stage.advance(tick))
    }

    /// The engine's id of an actor that is on the stage.
    #[inline]
    pub fn actor_id(&self, actor: Handle) -> Result<ActorId> {
        let id = self.actors.id(actor).filter(|id| self.stage.scene().get(*id).is_some());
        id.ok_or_else(|| stale("actor", actor))
    }

    /// The engine's id of a play that is on the stage.
    #[inline]
    pub fn play_id(&self, play: Handle) -> Result<PlayerId> {
        let id = self.plays.id(play).filter(|id| self.stage.director(*id).is_ok());
        id.ok_or_else(|| stale("play", play))
    }

    /// The handle of an actor, which is the same each time.
    pub fn actor_handle(&mut self, id: ActorId) -> Handle {
        self.actors.handle(id)
    }

    /// The handle of a play, which is the same each time.
    pub fn play_handle(&mut self, id: PlayerId) -> Handle {
        self.plays.handle(id)
    }

    /// Forgets the handles of what has gone, unless an event that is still to be taken names it, or a snapshot could bring it back.
    pub(crate) fn sweep_handles(&mut self) {
        let (events, snapshots) = (self.stage.events().iter(), self.snapshots.values());
        let actors = self.stage.scene().iter().map(|(id, _)| id);
        let actors = actors.chain(events.clone().filter_map(|event| event.actor()));
        self.actors.sweep(actors.chain(snapshots.clone().flat_map(|it| it.actors.iter().copied())));
        let plays = self.stage.players().map(|player| player.id());
        let plays = plays.chain(events.map(|event| event.player()));
        self.plays.sweep(plays.chain(snapshots.flat_map(|it| it.plays.iter().copied())));
    }
}

impl Handles<PlayerId> {
    /// The handle of a player that is or was a play, and not an animator.
    pub fn of_play(&mut self, stage: &Stage, id: PlayerId) -> Option<Handle> {
        if stage.director(id).is_ok() { Some(self.handle(id)) } else { self.known(id) }
    }
}

impl Default for Host {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.stage.fmt(f)
    }
}

#[cold]
pub(crate) fn stale(noun: &str, handle: Handle) -> Error {
    let cause = match handle.0 {
        0 => "is null",
        _ => "names nothing on this stage: it has been removed, or belongs to another",
    };
    Error::new(ErrorKind::Handle, format_args!("the {noun}'s handle {cause}"))
}

/// Refuses a length of time that is negative or past [`Time::LIMIT`].
#[inline]
pub(crate) fn check_span(what: &str, span: Time) -> Result<Time> {
    if (Time::ZERO..=Time::LIMIT).contains(&span) {
        return Ok(span);
    }
    Err(Error::new(ErrorKind::Value, format!("{what} lasts from 0 to ten years, not {span} s")))
}
