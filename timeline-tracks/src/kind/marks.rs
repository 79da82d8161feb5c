//! Marks: names for places, which lie in the frame of the sequence's origin.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Bindings;

use super::{ActorAsset, Load, Origin, Outcome, Reported};
use crate::document::{KeyPath, ListOr, MapOr, Offset, Problem, Rotation, Value, quote};
use crate::scene::{ActorId, Scene, Transform};

/// A mark's name, or a position.
pub(crate) type PositionSpec = ListOr<String, [f32; 3]>;

/// A mark's name, a position, or `{ position, rotation }`.
pub(crate) type PlaceSpec = MapOr<PositionSpec, PlaceKeys>;

/// A position and a rotation.
#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(rename = "Place")]
pub(crate) struct PlaceKeys {
    /// In metres, or a mark.
    position: Option<PositionSpec>,
    /// Angles in degrees, or a quaternion.
    rotation: Option<Rotation>,
}

/// A sequence's marks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub places: IndexMap<String, Offset>,
    /// The sequence's origin, with its actor where that is declared.
    pub frame: Transform,
}

/// What a name stands for where either will do.
pub(crate) enum ActorOrMark {
    Actor(ActorAsset),
    Mark(Offset),
}

/// The frame that marks lie in, in one playing of a sequence.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MarkFrame {
    actor: Option<ActorId>,
    offset: Transform,
}

impl MarkFrame {
    /// The frame for the assets that are made with these bindings.
    pub fn of(bindings: &Bindings) -> Self {
        bindings.context().copied().unwrap_or_default()
    }

    /// The same bindings within more origins, the outermost first.
    pub fn within<'a>(
        bindings: Bindings,
        origins: impl IntoIterator<Item = &'a Origin>,
    ) -> Bindings {
        let frame = origins.into_iter().fold(Self::of(&bindings), |frame, origin| match origin {
            Origin::Actor(name) => {
                Self { actor: bindings.get(name).map(Into::into), ..Self::default() }
            }
            Origin::Fixed(offset) => Self { offset: frame.offset.compose(offset), ..frame },
        });
        bindings.with_context(frame)
    }

    pub fn world(&self, scene: &Scene) -> Transform {
        let actor = self.actor.and_then(|actor| scene.get(actor));
        actor.map_or(self.offset, |it| it.start_placement().unscaled().compose(&self.offset))
    }
}

impl Marks {
    pub fn find(&self, name: &str) -> Result<Offset, Problem> {
        self.places.get(name).copied().ok_or_else(|| {
            let problem = Problem::unknown("mark", name, self.places.keys());
            match self.places.is_empty() {
                true => problem.with_hint(format!(
                    "write `[x, y, z]`, or declare {} under `marks`",
                    quote(name)
                )),
                false => problem,
            }
        })
    }
}

impl Load<'_> {
    /// The mark whose name is written at `at`.
    pub(crate) fn mark(&mut self, name: &str, at: &KeyPath) -> Outcome<Offset> {
        match self.marks.find(name) {
            Err(_) if self.cast.is_incomplete => Err(Reported(())),
            Err(problem) if self.cast.members.contains_key(name) => {
                Err(self
                    .error(at, problem.with_hint("that is an actor; put a mark where it stands")))
            }
            found => self.check(at, found),
        }
    }

    /// The place written at `at`. A part that is not given is `None`.
    pub(crate) fn place(&mut self, spec: &PlaceSpec, at: &KeyPath) -> Outcome<Offset> {
        let (position, rotation, at) = match spec {
            MapOr::Short(position) => (Some(position), None, at.clone()),
            MapOr::Map(keys) => (keys.position.as_ref(), keys.rotation, at.key("position")),
        };
        let place = match position {
            Some(ListOr::Short(name)) => self.mark(name, &at)?,
            Some(ListOr::List(position)) => Offset { position: Some(*position), rotation: None },
            None => Offset::default(),
        };
        Ok(Offset { rotation: rotation.or(place.rotation), ..place })
    }

    /// The actor of the name written at `at`, or else the mark.
    pub(crate) fn actor_or_mark(&mut self, name: &str, at: &KeyPath) -> Outcome<ActorOrMark> {
        if self.cast.members.contains_key(name)
            || self.marks.places.is_empty()
            || self.cast.is_incomplete
        {
            return self.actor(name, at).map(ActorOrMark::Actor);
        } else if let Some(mark) = self.marks.places.get(name) {
            return Ok(ActorOrMark::Mark(*mark));
        }
        let known =
            self.actors().map(ActorAsset::name).chain(self.marks.places.keys().map(String::as_str));
        let problem = Problem::unknown("actor or mark", name, known);
        Err(self.error(at, problem))
    }

    /// A key's value, with a mark's position or rotation in place of its name.
    pub(crate) fn with_mark(
        &mut self,
        value: &Value,
        is_rotation: bool,
        at: &KeyPath,
    ) -> Outcome<Value> {
        let name = match value {
            Value::Text(name) if !self.marks.places.is_empty() => name,
            _ => return Ok(value.clone()),
        };
        let mark = self.mark(name, at)?;
        let numbers = match (is_rotation, mark.rotation) {
            (false, _) => mark.position.unwrap_or_default().map(f64::from).to_vec(),
            (true, Some(Rotation::Angles(angles))) => angles.to_vec(),
            (true, Some(Rotation::Quaternion(parts))) => parts.to_vec(),
            (true, None) => {
                return Err(self.error(at, format!("the mark {} has no `rotation`", quote(name))));
            }
        };
        Ok(numbers.into_iter().map(Value::from).collect())
    }

    /// A frame within an origin, with the origin's actor where it is declared.
    pub(crate) fn declared_frame(&self, outer: Transform, origin: Option<&Origin>) -> Transform {
        match origin {
            Some(Origin::Fixed(offset)) => outer.compose(offset),
            Some(Origin::Actor(name)) => {
                self.cast.members.get(name).map_or(outer, |it| it.actor.placement().unscaled())
            }
            None => outer,
        }
    }

    /// Declares an actor to stand at a mark's `place` within some origins, the outermost first.
    pub(crate) fn stand_on_mark<'a>(
        &mut self,
        actor: &str,
        place: Transform,
        origins: impl IntoIterator<Item = &'a Origin> + Clone,
    ) {
        let within = |outer| {
            origins
                .clone()
                .into_iter()
                .fold(outer, |frame, it| self.declared_frame(frame, Some(it)))
        };
        let [placement, in_frame] =
            [self.marks.frame, Transform::IDENTITY].map(|it| within(it).compose(&place));
        // An origin that names an actor does not move with the origins around it.
        let is_fixed = origins.into_iter().all(|it| matches!(it, Origin::Fixed(_)));
        if let Some(member) = self.cast.members.get_mut(actor) {
            let data = member.actor.edit();
            (data.placement, data.on_mark) = (placement, is_fixed.then_some(in_frame));
        }
    }
}
