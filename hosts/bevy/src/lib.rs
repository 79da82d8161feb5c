#![doc = include_str!("../README.md")]

mod actor;
mod asset;
mod camera;
mod event;
mod field;
mod figure;
mod light;
mod overlay;
mod player;
mod sound;
mod space;
mod step;
mod story;
mod timeline;

pub use actor::{SpawnedActor, StageActor};
pub use asset::{SequenceLoader, TimelineAsset};
use bevy::app::{AnimationSystems, PluginGroupBuilder};
use bevy::camera::{CameraUpdateSystems, visibility::VisibilitySystems};
use bevy::prelude::*;
pub use camera::{CameraCut, StageCamera};
pub use event::{TimelineEvent, TimelineFailed, TimelineStarted};
pub use field::DrivenFields;
pub use overlay::{ChoicesPlugin, FadePlugin, OverlayFont, SubtitlesPlugin};
pub use player::TimelinePlayer;
pub use sound::SoundDevicePlugin;
pub use space::{to_bevy, to_stage};
pub use story::{Fade, Subtitles, Waiting};
pub use timeline::{Timeline, TimelineError};
pub use timeline_tracks;
pub use timeline_tracks::stage::Play;
pub use timeline_tracks::timeline_core::EventKind;

/// All of this crate's plugins. Add them after `DefaultPlugins`, and disable those that the game
/// replaces with its own.
#[derive(Debug, Default)]
pub struct TimelinePlugins;

impl PluginGroup for TimelinePlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(TimelinePlugin)
            .add(SoundDevicePlugin)
            .add(FadePlugin)
            .add(SubtitlesPlugin)
            .add(ChoicesPlugin)
    }
}

/// Loads and plays sequences, and shows them on entities. It opens no sound device and draws no text.
#[derive(Debug, Default)]
pub struct TimelinePlugin;

impl Plugin for TimelinePlugin {
    fn build(&self, app: &mut App) {
        let systems = (step::step, camera::show, story::publish, event::send).chain();
        app.add_plugins(asset::plugin)
            .init_resource::<Timeline>()
            .init_resource::<event::Outbox>()
            .init_resource::<camera::Covered>()
            .init_resource::<Fade>()
            .init_resource::<Subtitles>()
            .add_message::<TimelineEvent>()
            .add_message::<TimelineStarted>()
            .add_message::<TimelineFailed>()
            .add_message::<CameraCut>()
            .add_systems(First, camera::restore)
            .add_systems(PostUpdate, step::before_animation.before(AnimationSystems))
            .add_systems(PostUpdate, systems.in_set(TimelineSystems))
            .configure_sets(
                PostUpdate,
                TimelineSystems
                    .after(AnimationSystems)
                    .before(TransformSystems::Propagate)
                    .before(CameraUpdateSystems)
                    .before(VisibilitySystems::CalculateBounds)
                    .before(VisibilitySystems::VisibilityPropagate),
            );
    }
}

/// Steps the stage and writes the result to entities. It is in `PostUpdate`, after Bevy's own
/// animation and before transforms propagate.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimelineSystems;
