//! Saves as JSON, snapshots in memory for rollback, and the identities that outlast a load.

use serde::Serialize;
use timeline_tracks::Sequence;
use timeline_tracks::scene::{ActorId, Identity};
use timeline_tracks::stage::{self, PlayerId, Save, SequenceName};

use crate::host::stale;
use crate::{Error, ErrorKind, Handle, Host, Library, LoadOptions, Result};

/// A save in memory, with the ids that it can bring back.
#[derive(Default)]
pub(crate) struct Snapshot {
    save: Save,
    pub actors: Vec<ActorId>,
    pub plays: Vec<PlayerId>,
}

/// What a restore came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Restored {
    /// Where the stage could not be made just as it was saved. If there are none, it goes on bit for bit.
    pub adaptations: Vec<String>,
    /// The play, for a save of one alone.
    pub play: Option<Handle>,
}

impl Host {
    /// The stage's state.
    pub fn save(&self) -> Result<String> {
        write(&self.stage.save())
    }

    /// The state of one play and its actors. Restoring it leaves all else on the stage as it is.
    pub fn save_play(&self, play: Handle) -> Result<String> {
        write(&self.stage.save_director(self.play_id(play)?)?)
    }

    /// Goes on from a save whose sequences the stage is playing. Nothing fires again.
    pub fn restore(&mut self, save: &str) -> Result<Restored> {
        let restored = self.stage.restore(&read(save)?)?;
        Ok(self.take_in(&restored))
    }

    /// Goes on from a save, on a stage that need only have the actors that the host [added](Self::add_actor).
    ///
    /// Each sequence that it names is the one of `sequences` that was loaded by the same path. Any other is loaded from
    /// the library, or with no library is the only one of its name. What is rebuilt has a new handle, and its old identity.
    pub fn restore_with(
        &mut self,
        save: &str,
        sequences: &[Sequence],
        library: Option<(&Library, &LoadOptions)>,
    ) -> Result<Restored> {
        let find = |wanted: &SequenceName| {
            let by_file = sequences.iter().find(|it| it.saved_name().file() == wanted.file());
            let mut by_name = sequences.iter().filter(|it| it.name() == wanted.name());
            match (by_file, library) {
                (Some(sequence), _) => Ok(sequence.clone()),
                (None, Some((library, options))) => {
                    let loaded = library.load(&wanted.file().to_string_lossy(), options);
                    loaded.sequence.map_err(|errors| errors.to_string())
                }
                (None, None) => {
                    let only = by_name.next().filter(|_| by_name.next().is_none());
                    only.cloned().ok_or_else(|| "it is not among those given".to_owned())
                }
            }
        };
        let restored = self.stage.restore_with(&read(save)?, find)?;
        Ok(self.take_in(&restored))
    }

    /// Saves the stage in memory: in a new snapshot, or over an old one, which allocates nothing once warm.
    pub fn snapshot(&mut self, over: Option<Handle>) -> Result<Handle> {
        let handle = over.unwrap_or_else(Handle::fresh);
        let snapshot = match over {
            Some(_) => self.snapshots.get_mut(&handle).ok_or_else(|| stale("snapshot", handle))?,
            None => self.snapshots.entry(handle).or_default(),
        };
        self.stage.save_into(&mut snapshot.save);
        snapshot.actors.clear();
        snapshot.actors.extend(self.stage.scene().iter().map(|(id, _)| id));
        snapshot.plays.clear();
        snapshot.plays.extend(self.stage.players().map(|player| player.id()));
        Ok(handle)
    }

    /// Goes back to a snapshot, to simulate the steps since then again, which make no sound twice.
    /// What has been removed comes back under its old handle, and what has been added goes.
    pub fn roll_back(&mut self, snapshot: Handle) -> Result {
        let kept = self.snapshots.get(&snapshot).ok_or_else(|| stale("snapshot", snapshot))?;
        self.stage.roll_back(&kept.save)?;
        Ok(())
    }

    /// Lets go of a snapshot, and of what only it could bring back.
    pub fn drop_snapshot(&mut self, snapshot: Handle) -> Result {
        self.snapshots.remove(&snapshot).map(drop).ok_or_else(|| stale("snapshot", snapshot))
    }

    /// The number that saves know an actor by.
    pub fn actor_identity(&self, actor: Handle) -> Result<u64> {
        let identity = self.stage.scene().identity(self.actor_id(actor)?);
        identity.map(Identity::get).ok_or_else(|| stale("actor", actor))
    }

    /// Tells a restore which of the host's own actors this is. An actor that has the identity already is given a new one.
    pub fn set_actor_identity(&mut self, actor: Handle, identity: u64) -> Result {
        Ok(self.stage.set_identity(self.actor_id(actor)?, Identity::new(identity))?)
    }

    /// The actor that has an identity.
    pub fn identified_actor(&mut self, identity: u64) -> Result<Handle> {
        let id = self.stage.scene().identified(Identity::new(identity));
        Ok(self.actors.handle(id.ok_or_else(|| unidentified("actor", identity))?))
    }

    /// The number that saves know a play by.
    pub fn play_identity(&self, play: Handle) -> Result<u64> {
        Ok(self.stage.player(self.play_id(play)?)?.identity().get())
    }

    /// The play that has an identity.
    pub fn identified_play(&mut self, identity: u64) -> Result<Handle> {
        let id = self.stage.player_id(Identity::new(identity));
        Ok(self.plays.handle(id.map_err(|_| unidentified("play", identity))?))
    }

    fn take_in(&mut self, restored: &stage::Restored) -> Restored {
        self.sweep_handles();
        // A play that removes itself needs its handle before its last events are taken.
        self.plays();
        Restored {
            adaptations: restored.adaptations().iter().map(ToString::to_string).collect(),
            play: restored.director().map(|id| self.plays.handle(id)),
        }
    }
}

fn write(save: &Save) -> Result<String> {
    serde_json::to_string(save).map_err(|error| Error::new(ErrorKind::Refused, error))
}

/// An editor, or .NET's `Encoding.UTF8`, may have put a byte-order mark before it.
fn read(save: &str) -> Result<Save> {
    serde_json::from_str(save.trim_start_matches('\u{feff}'))
        .map_err(|error| Error::new(ErrorKind::Value, format!("this is no save: {error}")))
}

fn unidentified(noun: &str, identity: u64) -> Error {
    Error::new(ErrorKind::NotFound, format!("no {noun} on the stage has the identity {identity}"))
}
