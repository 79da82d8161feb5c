//! Reads a frame off a stage.

use timeline_core::{Director, EventKind, ExitReason, PlayableAsset, Timeline, Track};

use super::{ActorFrame, ClipFrame, EventFrame, Frame, NodeFrame, StateFrame, TrackFrame};
use crate::document::{Map, Value};
use crate::kind::{ActorAsset, Parameters, written};
use crate::scene::{Actor, ActorId, PropertyValue};
use crate::stage::{Event, PlayerId, Stage, StageError};

impl Stage {
    /// A director and its actors as the last step left them, with the events that have not been drained.
    ///
    /// # Errors
    /// The director is no longer on the stage, or is a graph.
    pub fn frame(&self, id: PlayerId) -> Result<Frame, StageError> {
        let mut frame = self.frame_with(id, |actor| {
            let names = actor.rig().nodes().iter().map(|node| node.name().to_owned());
            names.enumerate().map(|(index, name)| NodeFrame::new(actor, index, name)).collect()
        })?;
        let director = self.director(id)?;
        let all = director.timeline().into_iter().flat_map(Timeline::tracks);
        frame.tracks = TrackFrame::of(director, all.filter(|track| !track.is_muted()));
        Ok(frame)
    }

    /// A [frame](Self::frame) without its tracks, and with what `nodes` gives for each actor's nodes. Those are most of the work.
    pub(crate) fn frame_with(
        &self,
        id: PlayerId,
        nodes: fn(&Actor) -> Vec<NodeFrame>,
    ) -> Result<Frame, StageError> {
        let (player, director) = (self.player(id)?, self.director(id)?);
        let cast: Vec<(&str, ActorId)> = match player.sequence() {
            Some(sequence) => sequence
                .actors()
                .filter_map(|actor| Some((actor.name(), player.actor(actor.name())?)))
                .collect(),
            None => self.scene.iter().map(|(id, actor)| (actor.name(), id)).collect(),
        };
        let actors = cast.iter().filter(|(name, _)| *name != ActorAsset::OWN);
        let own = player.actor(ActorAsset::OWN).and_then(|id| self.scene.get(id));
        let name_of =
            |actor: ActorId| cast.iter().find(|(_, id)| *id == actor).map(|(name, _)| *name);
        let is_ours = |event: &&Event| {
            let is_from_animator_of = |actor| {
                name_of(actor).is_some()
                    && self.animator_node(actor).is_ok_and(|(player, _)| player == event.player())
            };
            event.player() == id || event.actor().is_some_and(is_from_animator_of)
        };
        let mut sections = self.drivers.sections(&self.scene);
        if let Some(values) = player.sequence().and_then(|it| parameters(it.parameters(), director))
        {
            sections.insert("parameters".into(), values);
        }
        let fps = player.sequence().map(|sequence| sequence.fps()).unwrap_or_default();
        let events = self.events.iter().filter(is_ours);
        Ok(Frame {
            clock: self.clock().as_secs_f64(),
            time: director.time().as_secs_f64(),
            frame: fps.frame_at(director.time()),
            lap: director.lap(),
            state: director.state().name(),
            tracks: Vec::new(),
            actors: actors
                .filter_map(|&(name, id)| Some((name.to_owned(), self.actor_frame(id, nodes)?)))
                .collect(),
            properties: own.map(properties).unwrap_or_default(),
            sections,
            events: events.map(|it| EventFrame::new(it, it.actor().and_then(name_of))).collect(),
        })
    }

    fn actor_frame(&self, id: ActorId, nodes: fn(&Actor) -> Vec<NodeFrame>) -> Option<ActorFrame> {
        let actor = self.scene.get(id)?;
        let animator = self.animator(id).ok().map(|animator| {
            let states = animator.states().map(|state| StateFrame {
                name: state.name().to_owned(),
                layer: (state.layer() > 0).then(|| state.layer_name().to_owned()),
                weight: state.weight(),
            });
            states.collect()
        });
        let placement = actor.placement();
        Some(ActorFrame {
            active: actor.is_active(),
            position: placement.position.into(),
            rotation: placement.rotation.into(),
            scale: placement.scale.into(),
            properties: properties(actor),
            animator,
            nodes: nodes(actor),
        })
    }
}

/// Each parameter's value, and the choice at each wait that a condition asks about. `None` if there are none.
fn parameters(known: &Parameters, director: &Director) -> Option<Value> {
    let declared = known.declared().map(|(name, default)| {
        let value = director.parameter(name).filter(|it| it.is_same_sort(default));
        (name.into(), written(value.unwrap_or(default)))
    });
    let chosen = known
        .asked_waits()
        .map(|name| (name.clone(), director.choice(name).map_or(Value::Null, Value::from)));
    let all: Map = declared.chain(chosen).collect();
    (!all.is_empty()).then(|| Value::Map(all.into()))
}

fn properties(actor: &Actor) -> Map {
    // Spelled as the shortest text that reads back as the same `f32`, like the frame's other numbers.
    let number = |number: &f32| Value::Number(format!("{number:?}").into());
    let value = |value: PropertyValue| match &value {
        PropertyValue::Bool(on) => Value::from(*on),
        PropertyValue::Text(text) => Value::from(&**text),
        PropertyValue::Number(one) => number(one),
        _ => value.numbers().iter().map(number).collect(),
    };
    actor.properties().map(|(name, property)| (name.into(), value(property))).collect()
}

impl TrackFrame {
    /// Some of the tracks of a director's timeline.
    pub(crate) fn of<'a>(
        director: &Director,
        tracks: impl Iterator<Item = &'a Track>,
    ) -> Vec<Self> {
        let moment = director.moment();
        let bindings = director.timeline().map(Timeline::outputs).unwrap_or_default();
        let gains: std::collections::HashMap<_, _> = (director.graph().outputs())
            .filter_map(|output| {
                let (_, port) =
                    output.source().filter(|(node, _)| node.playable() == director.root())?;
                Some((bindings.get(port)?, output.evaluated_weight().gain()))
            })
            .collect();
        let frames = tracks.map(|track| {
            let active = track.clips_at(&moment).filter(|_| !director.is_released());
            let coverage = active.clone().fold(0.0, |sum, clip| sum + clip.weight()).min(1.0_f32);
            let gain = track
                .output()
                .map_or(director.gain(), |binding| gains.get(binding).copied().unwrap_or(0.0));
            let clips = active.filter(|clip| !clip.clip().is_implicit()).map(|clip| ClipFrame {
                name: clip.clip().name().to_string(),
                local_time: clip.local_time().as_secs_f64(),
                source_time: clip.source_time().as_secs_f64(),
                weight: clip.weight(),
            });
            Self {
                name: track.name().to_string(),
                kind: track.kind().to_string(),
                output_weight: coverage * gain,
                clips: clips.collect(),
            }
        });
        frames.collect()
    }
}

impl NodeFrame {
    #[inline]
    pub(crate) fn new(actor: &Actor, index: usize, name: String) -> Self {
        let local = actor.pose().local(index);
        Self {
            name,
            position: local.position.into(),
            rotation: local.rotation.into(),
            scale: local.scale.into(),
            world_position: actor.world_position(index).into(),
            morph: actor.pose().morph(index).to_vec(),
            visible: actor.is_visible(index),
        }
    }
}

impl EventFrame {
    /// An event as frames show it. `actor` is the name of the [actor](Event::actor) that it is about.
    pub fn new(event: &Event, actor: Option<&str>) -> Self {
        let wait = event.marker().filter(|_| event.kind() == EventKind::Wait);
        let choices = wait.map_or(&[][..], |marker| marker.choices());
        Self {
            kind: event.kind().name(),
            name: event.name().map(str::to_owned),
            time: event.time().as_secs_f64(),
            lap: event.lap(),
            payload: event.payload().cloned(),
            actor: actor.map(str::to_owned),
            path: event.path().map(str::to_owned),
            choices: choices.iter().map(|(name, _)| name.to_string()).collect(),
            choice: event.choice().map(str::to_owned),
            to: event.destination().map(|time| time.as_secs_f64()),
            track: event.track().map(str::to_owned),
            reason: event.reason().map(ExitReason::name),
            skipped: event.is_skipped(),
        }
    }
}
