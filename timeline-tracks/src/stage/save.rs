//! A stage's state as plain data.

mod actor;

use std::collections::BTreeMap;

use actor::ActorSave;
use serde::{Deserialize, Serialize};
use timeline_core::Time;
use timeline_core::director::DirectorSave;

use super::{PlayerId, Stage, StageError};
use crate::kind::Engine;

/// The version of [`Save`] that is written, and the only one that is read.
const VERSION: u32 = 1;

/// All that a [`Stage`] needs to go on bit for bit: its clock, and the state of its actors,
/// animators and directors. It works with any self-describing serde format.
///
/// It holds no assets, no hand-built graphs and no pose that the host supplies. To restore it in
/// another process, first add the same actors and play the same sequences, in the same order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    version: u32,
    clock: Time,
    actors: Vec<ActorSave>,
    /// From the oldest.
    directors: Vec<PlayerSave>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PlayerSave {
    /// The timeline's, for errors.
    name: String,
    priority: i32,
    /// Whether what it leaves behind is already in its actors.
    released: bool,
    director: DirectorSave,
    /// By the name of each driver's kind of output.
    drivers: BTreeMap<String, serde_json::Value>,
}

impl Stage {
    /// Its state, without the events that have not been drained.
    pub fn save(&self) -> Save {
        let state = |id: PlayerId| {
            let (player, state) = (self.player(id).ok()?, &self.roster.states[id.index()]);
            let director = player.director()?;
            Some(PlayerSave {
                name: director
                    .timeline()
                    .map(|timeline| timeline.name().to_owned())
                    .unwrap_or_default(),
                priority: state.priority.try_into().ok()?,
                released: player.has_released,
                director: director.save(),
                drivers: self.drivers.save(player),
            })
        };
        Save {
            version: VERSION,
            clock: self.clock(),
            actors: self.scene.iter().map(|(id, actor)| ActorSave::new(self, id, actor)).collect(),
            directors: self.directors_by_age().into_iter().filter_map(state).collect(),
        }
    }

    /// Goes on from a save, and shows it at once. Nothing fires, and nothing that had fired fires again.
    ///
    /// Actors are matched by name and directors by age. Actors that the save does not know stay as they are.
    ///
    /// # Errors
    /// The save has another version or is damaged, or an actor, an animator or a sequence is missing or has changed.
    pub fn restore(&mut self, save: &Save) -> Result<(), StageError> {
        if save.version != VERSION {
            return Err(StageError::SaveVersion(save.version));
        }
        let directors = self.directors_by_age();
        if directors.len() != save.directors.len() {
            return Err(StageError::OtherDirectors {
                saved: save.directors.len(),
                found: directors.len(),
            });
        }
        for (&id, saved) in directors.iter().zip(&save.directors) {
            let refusal = |cause| StageError::OtherSequence { name: saved.name.clone(), cause };
            self.director(id)?.check_save(&saved.director).map_err(refusal)?;
        }
        let actors = actor::find_all(self, &save.actors)?;

        for (id, saved) in actors.into_iter().zip(&save.actors) {
            saved.restore(self, id)?;
        }
        for (id, saved) in directors.into_iter().zip(&save.directors) {
            self.set_priority(id, saved.priority)?;
            let player = self.roster.get_mut(id)?;
            player.has_released = saved.released;
            if let Engine::Director(director) = &mut player.engine {
                director.restore(&saved.director)?;
            }
            self.drivers.restore(&self.scene, player, &saved.drivers);
        }
        self.now = self.now.with_game(save.clock);
        self.refresh();
        Ok(())
    }

    fn directors_by_age(&self) -> Vec<PlayerId> {
        let mut ids: Vec<PlayerId> = self
            .players()
            .filter(|player| player.director().is_some())
            .map(|player| player.id())
            .collect();
        ids.sort_unstable();
        ids
    }
}
