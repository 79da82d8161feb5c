//! A stage's state as plain data.

mod actor;
mod drivers;
mod list;
mod matching;
mod rebuild;
mod report;
mod restore;
mod travel;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use actor::ActorSave;
use drivers::DriverSaves;
use list::List;
pub(super) use matching::Matches;
pub use report::{Adaptation, Restored};
use serde::{Deserialize, Serialize};
use timeline_core::Time;
use timeline_core::director::DirectorSave;

use super::casting::PlayRecord;
use super::retired::KeepAlive;
use super::{PlayerId, Stage, StageError};
use crate::kind::Player;
use crate::scene::{ActorId, Identity};
use crate::tracks::animation::{AnimationDriver, SavedOrigin};

/// The version of [`Save`] that is written. Version 1 has no identities, bindings or outlines.
const VERSION: u32 = 2;

/// All that a [`Stage`] needs to go on bit for bit: its clock, its actors and their animators, and
/// its directors with what they play and on whom. It works with any self-describing serde format.
///
/// It stores no assets, no hand-built graphs and no pose that the host supplies. While it is in
/// memory, its stage keeps the actors and directors that it has, so that they can come back.
///
/// The default is empty: room for [`Stage::save_into`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Save {
    version: u32,
    clock: Time,
    /// Whether it is of one director and its actors, and not of a whole stage.
    #[serde(default)]
    is_partial: bool,
    /// The last identities given to an actor and to a director.
    #[serde(default)]
    counts: [Identity; 2],
    /// Both are in the order of their identities.
    actors: List<ActorSave>,
    directors: List<PlayerSave>,
    #[serde(skip)]
    event_count: Unstored<EventCount>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct PlayerSave {
    /// Version 1 has the timeline's name in place of a record.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(default)]
    identity: Identity,
    play: Option<Arc<PlayRecord>>,
    priority: i32,
    /// Whether what it leaves behind is already in its actors.
    released: bool,
    /// The parts whose actors have gone, of which it has yet to be told.
    #[serde(default)]
    vanished: Vec<Arc<str>>,
    director: DirectorSave,
    #[serde(default)]
    origins: Vec<SavedOrigin>,
    drivers: DriverSaves,
    #[serde(skip)]
    live: Unstored<(PlayerId, KeepAlive)>,
}

impl PlayerSave {
    fn name(&self) -> &str {
        self.play.as_ref().map_or(&self.name, |play| &play.name)
    }
}

/// Something that a save has only until it is serialised. It is no part of what the save says.
#[derive(Clone)]
pub(super) struct Unstored<T>(pub(super) Option<T>);

impl<T> Default for Unstored<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> PartialEq for Unstored<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Unstored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Which stage, and how many of its events have happened.
#[derive(Clone, Copy)]
pub(super) struct EventCount {
    stage: u64,
    pub(super) events: u64,
}

impl Default for EventCount {
    /// The start of a new stage.
    fn default() -> Self {
        static STAGES: AtomicU64 = AtomicU64::new(0);
        Self { stage: STAGES.fetch_add(1, Ordering::Relaxed), events: 0 }
    }
}

impl Save {
    /// The stage's clock when it was made.
    pub fn clock(&self) -> Time {
        self.clock
    }

    /// The place of the actor that has an identity.
    fn place_of(&self, identity: Identity) -> Option<usize> {
        self.actors.binary_search_by_key(&identity, |actor| actor.identity).ok()
    }
}

impl Stage {
    /// Its state, without the events that have not been drained.
    pub fn save(&self) -> Save {
        let mut save = Save::default();
        self.save_into(&mut save);
        save
    }

    /// Writes its state into the memory of an earlier save, as a game that saves in every frame wants.
    pub fn save_into(&self, save: &mut Save) {
        self.write(save, self.scene.iter().map(|(id, _)| id), self.players());
    }

    /// A save of one director and of the actors that play its parts. Restoring it leaves the clock
    /// and all else on the stage as they are.
    ///
    /// # Errors
    /// The player is no longer on the stage, or is a graph.
    pub fn save_director(&self, id: PlayerId) -> Result<Save, StageError> {
        self.director(id)?;
        let (player, mut save) = (self.player(id)?, Save::default());
        let actors: std::collections::BTreeSet<ActorId> =
            player.bindings.iter().map(|(_, actor)| actor.into()).collect();
        self.write(&mut save, actors.into_iter(), [player].into_iter());
        save.is_partial = true;
        Ok(save)
    }

    fn write<'a>(
        &self,
        save: &mut Save,
        actors: impl Iterator<Item = ActorId>,
        players: impl Iterator<Item = &'a Player>,
    ) {
        (save.version, save.clock, save.is_partial) = (VERSION, self.clock(), false);
        save.counts = [self.scene.last_identity, self.roster.last_identity];
        save.event_count.0 = Some(EventCount {
            events: self.event_count.events + self.events.len() as u64,
            ..self.event_count
        });
        save.actors.clear();
        for (id, actor) in actors.filter_map(|id| Some((id, self.scene.get(id)?))) {
            save.actors.push().write(self, id, actor);
        }
        save.directors.clear();
        let animation = self.drivers.get::<AnimationDriver>();
        for (player, director) in players.filter_map(|it| Some((it, it.director()?))) {
            let (state, saved) = (&self.roster.states[player.id.index()], save.directors.push());
            saved.name.clear();
            (saved.identity, saved.released) = (player.identity, player.has_released);
            (saved.play, saved.priority) = (state.casting.record.clone(), state.priority as i32);
            saved.vanished.clone_from(&state.casting.vanished);
            director.save_into(&mut saved.director);
            animation.iter().for_each(|it| it.save_origins(player.id, &mut saved.origins));
            saved.drivers.write(&self.drivers, player);
            saved.live.0 = Some((player.id, state.keep_alive.clone()));
        }
        // Spare entries must keep no actor or player alive.
        save.actors.spares().for_each(|spare| spare.live.0 = None);
        save.directors.spares().for_each(|spare| (spare.play, spare.live.0) = (None, None));
        save.actors.sort_by_key(|actor| actor.identity);
        save.directors.sort_by_key(|director| director.identity);
    }
}
