//! Plays timeline sequences in Bevy.
//!
//! [`TimelinePlugin`] steps one [`Stage`] each frame, after the game's `Update`. An entity with a
//! [`StageActor`] then follows its actor, a camera with a [`StageCamera`] blends to the sequence's
//! view, and the stage's events arrive as [`StageEvent`] messages.

mod actor;
mod camera;
mod transform;

pub use actor::StageActor;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
pub use camera::StageCamera;
use timeline_tracks::Stage;
use timeline_tracks::stage::Event;
pub use transform::{to_bevy, to_stage};

/// Adds the [`Timeline`] resource and the systems that step and show it.
#[derive(Debug, Default)]
pub struct TimelinePlugin;

impl Plugin for TimelinePlugin {
    fn build(&self, app: &mut App) {
        let systems = (actor::bind_new, step, actor::place, actor::pose, camera::blend);
        app.insert_resource(Timeline(SyncCell::new(Stage::new())))
            .add_message::<StageEvent>()
            .add_observer(actor::bind_loaded)
            .add_observer(actor::remove)
            .add_systems(PostUpdate, systems.chain().in_set(TimelineSystems))
            .configure_sets(
                PostUpdate,
                TimelineSystems
                    .before(TransformSystems::Propagate)
                    .before(bevy::camera::CameraUpdateSystems)
                    .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
            );
    }
}

/// The plugin's systems, in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimelineSystems;

/// The game's stage. A stage is `Send` but not `Sync`, so systems take this as `ResMut`.
#[derive(Resource)]
pub struct Timeline(SyncCell<Stage>);

impl Timeline {
    /// The stage, to add actors to and to play sequences on.
    pub fn stage(&mut self) -> &mut Stage {
        self.0.get()
    }
}

/// An event of a sequence or an animator.
#[derive(Message, Clone, Debug, Deref)]
pub struct StageEvent(Event);

fn step(
    mut timeline: ResMut<Timeline>,
    (game, real): (Res<Time<Virtual>>, Res<Time<Real>>),
    mut events: MessageWriter<StageEvent>,
) {
    let stage = timeline.stage();
    stage.advance(timeline_core::Tick::new(real.delta().into()).with_game(game.delta().into()));
    events.write_batch(stage.drain_events().map(StageEvent));
}
