//! Starts the door scene, hears its signals and takes the player back.

use bevy::prelude::*;
use timeline_bevy::{StageEvent, Timeline};
use timeline_core::EventKind;
use timeline_tracks::animator::Parameter;
use timeline_tracks::stage::Play;

use super::{Cast, Control};

/// How near the front of the door the player must come, in metres.
const REACH: f32 = 2.3;

pub fn trigger(
    mut timeline: ResMut<Timeline>,
    cast: Res<Cast>,
    mut control: ResMut<Control>,
) -> Result {
    let stage = timeline.stage();
    let player = stage.actor(cast.player)?.placement().position;
    let offset = stage.actor(cast.door)?.placement().inverse_transform_point(player);
    if *control == Control::BeforeDoor && offset.z < 0.0 && offset.length() < REACH {
        let play = Play::new().bind("player", cast.player).bind("door", cast.door);
        *control = Control::Scene(stage.play_with(&cast.scene, &play.bind("key", cast.key))?);
    }
    Ok(())
}

pub fn interrupt(
    mut timeline: ResMut<Timeline>,
    control: Res<Control>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    let Control::Scene(scene) = *control else { return Ok(()) };
    if keys.just_pressed(KeyCode::Space) {
        timeline.stage().director_mut(scene)?.skip();
    } else if keys.just_pressed(KeyCode::Escape) {
        timeline.stage().director_mut(scene)?.stop();
    }
    Ok(())
}

/// Watching, skipping and stopping all come through here, so each leaves the game in order.
pub fn listen(
    mut timeline: ResMut<Timeline>,
    cast: Res<Cast>,
    mut control: ResMut<Control>,
    mut events: MessageReader<StageEvent>,
) -> Result {
    let stage = timeline.stage();
    for event in events.read() {
        if *control != Control::Scene(event.player()) {
            continue;
        }
        info!("{} at {} s", event.name().unwrap_or(event.kind().name()), event.time());
        match (event.kind(), event.name()) {
            // The animator is hidden by now. It is set up for the moment that it shows again.
            (_, Some("unlatched")) => stage.animator_mut(cast.player)?.set("speed", 0.0)?,
            (_, Some("key taken")) => stage.animator_mut(cast.player)?.set("carrying", true)?,
            (EventKind::Finished | EventKind::Stopped, _) => {
                stage.remove(event.player())?;
                *control = Control::AfterDoor;
                let carrying = stage.animator(cast.player)?.parameter("carrying");
                if carrying == Some(Parameter::from(true)) {
                    let play = Play::new().bind("player", cast.player).bind("key", cast.key);
                    stage.play_with(&cast.carry, &play)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
