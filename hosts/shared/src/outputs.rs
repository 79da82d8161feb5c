//! What a step comes to besides poses, with handles in place of ids. Each serialises, with times in seconds.

use serde::{Serialize, Serializer};
use timeline_tracks::Time;
use timeline_tracks::document::Value;
use timeline_tracks::kind::{ActorAsset, SequenceAsset};
use timeline_tracks::stage::EventFrame;
use timeline_tracks::timeline_core::{EventKind, ExitReason};
use timeline_tracks::tracks::camera::CameraDriver;
use timeline_tracks::tracks::custom::CustomDriver;
use timeline_tracks::tracks::light::{self, LightType};
use timeline_tracks::tracks::subtitle::SubtitleDriver;

use crate::{Handle, Host, Result};

/// What the active cameras see together. It looks down its −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Camera {
    /// The camera with the largest share.
    pub actor: Handle,
    /// In the world.
    pub position: [f32; 3],
    /// In the world.
    pub rotation: [f32; 4],
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane.
    pub far: f32,
    /// The distance that is in focus.
    pub focus_distance: f32,
    /// The aperture.
    pub f_stop: f32,
    /// How far to blend from the game's own camera to this view.
    pub weight: f32,
    /// Changes on a cut, and stays through a blend.
    pub shot: u64,
}

/// An actor's light. It shines from the actor's place down its −Z, while the actor is active.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Light {
    /// Point, spot or directional.
    #[serde(rename = "type", serialize_with = "light_type")]
    pub shape: LightType,
    /// Linear RGB.
    pub color: [f32; 3],
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing, or 0 for no limit.
    pub range: f32,
    /// For a spot: the angles from its axis at which it starts and ends fading, in radians.
    pub cone: [f32; 2],
}

/// A line that is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Subtitle<'a> {
    /// The play that it is in.
    pub play: Option<Handle>,
    /// Plain text, with its parameters filled in.
    pub text: &'a str,
    /// Who says it.
    pub speaker: Option<&'a str>,
    /// Its opacity.
    pub weight: f32,
}

/// An active clip of a `custom` track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CustomClip<'a> {
    /// The play that it is in.
    pub play: Handle,
    /// The actor of its track.
    pub actor: Option<Handle>,
    /// Its track's `kind`.
    pub kind: &'a str,
    /// Its track's name.
    pub track: &'a str,
    /// Its track's `data`.
    pub track_data: &'a Value,
    /// Its name.
    pub name: &'a str,
    /// Its `data`.
    pub data: &'a Value,
    /// The time within it.
    #[serde(serialize_with = "seconds")]
    pub local_time: Time,
    /// How long it lasts.
    #[serde(serialize_with = "seconds")]
    pub duration: Time,
    /// Its weight, with those of the clips that nest it.
    pub weight: f32,
}

/// Something that has happened. It serialises as in a frame, with its handles and its clock.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// The play that it came from. An animator's marker has none.
    pub play: Option<Handle>,
    /// The actor that it is about, for a marker in an animation or a clip on that actor's track.
    pub subject: Option<Handle>,
    /// When it happened, on the stage's clock.
    #[serde(serialize_with = "seconds")]
    pub clock: Time,
    /// Its sort.
    #[serde(skip)]
    pub kind: EventKind,
    /// When it happened, in its sequence.
    #[serde(skip)]
    pub time: Time,
    /// Where a jump led.
    #[serde(skip)]
    pub destination: Option<Time>,
    /// Why a clip was left.
    #[serde(skip)]
    pub reason: Option<ExitReason>,
    /// Its name, its payload and the rest.
    #[serde(flatten)]
    pub details: EventFrame,
}

impl Host {
    /// The view, if a camera is active.
    pub fn camera(&mut self) -> Option<Camera> {
        let view = self.stage.driver::<CameraDriver>()?.view()?;
        let lens = view.lens();
        Some(Camera {
            actor: self.actors.handle(view.actor()),
            position: view.position().into(),
            rotation: view.rotation().into(),
            fov: lens.fov,
            near: lens.near,
            far: lens.far,
            focus_distance: lens.focus_distance,
            f_stop: lens.f_stop,
            weight: view.weight(),
            shot: view.shot(),
        })
    }

    /// An actor's light, if it was declared with one, or is the host's and plays a part that was.
    pub fn light(&self, actor: Handle) -> Result<Option<Light>> {
        let id = self.actor_id(actor)?;
        let light = match self.stage.declaration(id) {
            Some(declared) => declared.attachment::<light::Light>(),
            None => self.stage.players().find_map(|player| {
                let parts = player.sequence().into_iter().flat_map(SequenceAsset::actors);
                let mut own = parts.filter(|part| player.actor(part.name()) == Some(id));
                own.find_map(ActorAsset::attachment)
            }),
        };
        let actor = self.stage.actor(id)?;
        Ok(light.map(|light| {
            let beam = light.beam(actor);
            Light {
                shape: light.shape(),
                color: beam.color.into(),
                intensity: beam.intensity,
                range: if beam.range.is_finite() { beam.range } else { 0.0 },
                cone: beam.cone,
            }
        }))
    }

    /// The lines to show: by play, lowest first, then by track, then by start.
    pub fn subtitles(&mut self) -> impl Iterator<Item = Subtitle<'_>> {
        let lines = self.stage.driver().map_or(&[][..], SubtitleDriver::subtitles);
        lines.iter().map(|line| Subtitle {
            play: line.player().map(|id| self.plays.handle(id)),
            text: line.text(),
            speaker: line.speaker(),
            weight: line.weight(),
        })
    }

    /// The active custom clips, in the same order.
    pub fn custom_clips(&mut self) -> impl Iterator<Item = CustomClip<'_>> {
        let Self { stage, actors, plays, .. } = self;
        stage.driver().map_or(&[][..], CustomDriver::clips).iter().map(|clip| CustomClip {
            play: plays.handle(clip.player()),
            actor: clip.actor().map(|id| actors.handle(id)),
            kind: clip.kind(),
            track: clip.track_name(),
            track_data: clip.track_data(),
            name: clip.name(),
            data: clip.data(),
            local_time: clip.local_time(),
            duration: clip.duration(),
            weight: clip.weight(),
        })
    }

    /// Takes the events since they were last taken, in time order.
    pub fn take_events(&mut self) -> Vec<Event> {
        let Self { stage, actors, plays, .. } = self;
        let events = stage.events().iter().map(|event| {
            let (player, actor) = (event.player(), event.actor());
            let name = actor.and_then(|id| Some(stage.scene().get(id)?.name()));
            Event {
                play: plays.of_play(stage, player),
                subject: actor.map(|id| actors.handle(id)),
                clock: event.clock(),
                kind: event.kind(),
                time: event.time(),
                destination: event.destination(),
                reason: event.reason(),
                details: EventFrame::new(event, name),
            }
        });
        let events = events.collect();
        stage.drain_events();
        events
    }
}

pub(crate) fn seconds<S: Serializer>(time: &Time, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_f64(time.as_secs_f64())
}

fn light_type<S: Serializer>(shape: &LightType, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_str(shape.name())
}
