//! What a game's interface shows: the lines, the choices and the fade. Each is changed only when it
//! differs, so `is_changed` and `Changed` say when to draw again.

use bevy::prelude::*;
use timeline_tracks::scene::PropertyValue;
use timeline_tracks::timeline_core::{Director, Marker};
use timeline_tracks::tracks::subtitle::{Subtitle, SubtitleDriver};

use crate::timeline::Playback;
use crate::{Timeline, TimelinePlayer};

/// The lines on screen, of all sequences, from the lowest priority to the highest.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deref)]
pub struct Subtitles(Vec<Subtitle>);

/// The largest `fade` property of any sequence, from 0 for clear to 1 for black.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Deref)]
pub struct Fade(f32);

/// Is on a [`TimelinePlayer`] while its playhead is at a wait. Answer with
/// `timeline.director(entity)?.continue_wait(choice)`.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable)]
#[non_exhaustive]
pub struct Waiting {
    /// The wait's name.
    pub name: String,
    /// The names of its choices, in the file's order. There may be none.
    pub choices: Vec<String>,
    /// The choice that a timeout or a skip takes.
    pub default: Option<String>,
}

impl Waiting {
    fn at(marker: &Marker) -> Self {
        Self {
            name: marker.name().to_string(),
            choices: marker.choices().iter().map(|(name, _)| name.to_string()).collect(),
            default: marker.default_choice().map(str::to_owned),
        }
    }
}

type MayWait = Or<(With<TimelinePlayer>, With<Waiting>)>;

pub(crate) fn publish(
    mut commands: Commands,
    mut timeline: ResMut<Timeline>,
    (mut subtitles, mut fade): (ResMut<Subtitles>, ResMut<Fade>),
    players: Query<(Entity, Option<&Waiting>), MayWait>,
) {
    let Playback { stage, playing, .. } = timeline.0.get();
    let lines = stage.driver::<SubtitleDriver>().map_or(&[][..], SubtitleDriver::subtitles);
    if subtitles.0 != lines {
        subtitles.0 = lines.to_vec();
    }
    let fades = playing.values().filter_map(|it| match stage.property(it.id, "fade")? {
        PropertyValue::Number(fade) => Some(fade),
        _ => None,
    });
    fade.set_if_neq(Fade(fades.fold(0.0, f32::max).min(1.0)));
    for (entity, shown) in &players {
        let director = playing.get(&entity).and_then(|it| stage.director(it.id).ok());
        match director.filter(|it| !it.is_stopping()).and_then(Director::wait).map(Waiting::at) {
            wait if wait.as_ref() == shown => {}
            Some(wait) => _ = commands.entity(entity).try_insert(wait),
            None => _ = commands.entity(entity).try_remove::<Waiting>(),
        }
    }
}
