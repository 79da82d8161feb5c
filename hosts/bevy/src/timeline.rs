//! The resource that holds the stage, and knows which entity each player and actor is.

use std::collections::HashSet;

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use timeline_tracks::Stage;
use timeline_tracks::kira::track::TrackHandle;
use timeline_tracks::scene::ActorId;
use timeline_tracks::stage::{DirectorMut, PlayerId, StageError};
use timeline_tracks::tracks::audio::{AudioDriver, AudioError, AudioSink, Device, DeviceClock};

use crate::actor::Cast;
use crate::{TimelineAsset, TimelinePlayer};

/// The game's stage. A stage is `Send` but not `Sync`, so systems take this as `ResMut`.
#[derive(Resource)]
pub struct Timeline(pub(crate) SyncCell<Playback>);

#[derive(Default)]
pub(crate) struct Playback {
    pub stage: Stage,
    /// By the entity of the `TimelinePlayer`.
    pub playing: EntityHashMap<Playing>,
    /// Those that have left the stage, and that a save in memory can bring back.
    pub retired: Vec<(Entity, Playing)>,
    pub cast: Cast,
    /// The clock of the track that the sound goes to.
    pub clock: Option<DeviceClock>,
    /// The device that has that track, unless the track is the game's.
    pub device: Option<Device>,
}

pub(crate) struct Playing {
    pub id: PlayerId,
    /// The version of the asset that was last given to the director.
    pub asset: TimelineAsset,
    /// The component that started it.
    pub player: TimelinePlayer,
    /// The actors of its parts that the game has put on the stage itself. They get no entities.
    pub unlinked: HashSet<ActorId>,
}

/// Why [`Timeline`] could not give what was asked for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TimelineError {
    /// The entity has no `TimelinePlayer`, or its sequence has not started.
    #[error("entity {0} plays no sequence; one that is loading does from `TimelineStarted` on")]
    NotPlaying(Entity),
    /// The entity has no part in any sequence.
    #[error("entity {0} has no part in a sequence that is playing")]
    NoPart(Entity),
    /// The stage refused.
    #[error(transparent)]
    Stage(#[from] StageError),
}

impl Default for Timeline {
    fn default() -> Self {
        Self(SyncCell::new(Playback::default()))
    }
}

impl Timeline {
    /// The director of a [`TimelinePlayer`](crate::TimelinePlayer), to read or to command.
    ///
    /// # Errors
    /// Its sequence has not started.
    pub fn director(&mut self, player: Entity) -> Result<DirectorMut<'_>, TimelineError> {
        let id = self.player_id(player)?;
        Ok(self.stage().director_mut(id)?)
    }

    /// The entity that plays a part in a player's sequence.
    pub fn part(&mut self, player: Entity, name: &str) -> Option<Entity> {
        let id = self.player_id(player).ok()?;
        let Playback { stage, cast, .. } = self.0.get();
        cast.entity(stage.player(id).ok()?.actor(name)?)
    }

    /// The engine's stage, for all else: parameters, animators, custom clips.
    pub fn stage(&mut self) -> &mut Stage {
        &mut self.0.get().stage
    }

    /// What the stage knows a [`TimelinePlayer`](crate::TimelinePlayer) by.
    ///
    /// # Errors
    /// Its sequence has not started.
    pub fn player_id(&mut self, player: Entity) -> Result<PlayerId, TimelineError> {
        self.0.get().playing.get(&player).map(|it| it.id).ok_or(TimelineError::NotPlaying(player))
    }

    /// What the stage knows an actor's entity by.
    ///
    /// # Errors
    /// It has no part at the moment.
    pub fn actor_id(&mut self, actor: Entity) -> Result<ActorId, TimelineError> {
        self.0.get().cast.actor(actor).ok_or(TimelineError::NoPart(actor))
    }

    /// Sends all sound to a track of the game's own kira. If this is called in `Startup`, no other
    /// device is opened; later, it is closed.
    ///
    /// # Errors
    /// The track has no room for another sub-track.
    pub fn play_sound_into(&mut self, track: &mut TrackHandle) -> Result<(), AudioError> {
        let (sink, clock) = AudioSink::live(track, AudioSink::DEFAULT_LATENCY)?;
        let playback = self.0.get();
        if let Some(driver) = playback.stage.driver_mut::<AudioDriver>() {
            driver.attach(sink);
        }
        (playback.clock, playback.device) = (Some(clock), None);
        Ok(())
    }
}
