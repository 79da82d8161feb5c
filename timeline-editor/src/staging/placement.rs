//! Where an element's position, rotation and scale are written, and the edits that change them.

use glam::Vec3;
use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{Edit, Field, Item, TrackId, TrackView},
    kind::{Media, Subject},
    scene::Transform,
};

use super::{Element, Mount, Role, Staging, at};
use crate::{
    action, numbers,
    proposal::{self, Proposal},
    timecode,
};

/// What the handles on the stage change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// The position.
    #[default]
    Move,
    /// The rotation.
    Turn,
    /// The scale.
    Scale,
}

impl Tool {
    pub(crate) const ALL: [Self; 3] = [Self::Move, Self::Turn, Self::Scale];

    fn key(self) -> &'static str {
        ["position", "rotation", "scale"][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["Move", "Turn", "Scale"][self as usize]
    }
}

#[derive(Clone, PartialEq)]
enum EditTarget {
    /// A place in a field: a position, or a map that has one.
    Field(Item, Field),
    /// The key of a track at a time.
    Key(TrackId, Time),
}

/// Where one part of a placement is written.
struct Site {
    target: EditTarget,
    /// The place as it is written. For a key, a map with the value that the curve has there.
    written: Value,
    frame: Transform,
}

/// An element as it stood when a gesture began.
pub(crate) struct Placement {
    pub shown: Transform,
    /// For each [`Tool`] that can change it.
    sites: [Option<Site>; 3],
    /// Of angles. A camera needs finer ones than what it looks at.
    decimals: i32,
}

impl Placement {
    pub fn allows(&self, tool: Tool) -> bool {
        self.sites[tool as usize].is_some()
    }

    /// The edits that put it at `now`, each part by as much as that differs from what was shown.
    pub fn edits(&self, now: Transform) -> Vec<Edit> {
        let mut writes: Vec<(&EditTarget, Value)> = Vec::new();
        for (tool, site) in Tool::ALL.into_iter().zip(&self.sites) {
            let Some((site, part)) =
                site.as_ref().and_then(|it| Some((it, self.part(tool, it, now)?)))
            else {
                continue;
            };
            let earlier =
                writes.pop_if(|(target, _)| **target == site.target).map(|(_, place)| place);
            let place = match (&site.target, earlier.unwrap_or_else(|| site.written.clone())) {
                (EditTarget::Key(..), _) => part,
                (_, Value::List(_)) if tool == Tool::Move => part,
                (_, short @ Value::List(_)) => {
                    Value::from_iter([("position", short), (tool.key(), part)])
                }
                (_, map) => with_part(&map, tool, part),
            };
            writes.push((&site.target, place));
        }
        let edits = writes.into_iter().map(|(target, value)| match target.clone() {
            EditTarget::Field(Item::Sequence, field) => Edit::SetDeclared { field, value },
            EditTarget::Field(item, field) => Edit::Set { item, field, value },
            EditTarget::Key(track, time) => {
                Edit::SetKey { item: track.into(), field: "keys".into(), time, value }
            }
        });
        edits.collect()
    }

    /// The new value of one part, if it has changed.
    fn part(
        &self,
        tool: Tool,
        Site { written, frame, .. }: &Site,
        now: Transform,
    ) -> Option<Value> {
        let (shown, back) = (self.shown, frame.rotation.inverse());
        let old = written
            .get(tool.key())
            .or(written.as_list().filter(|_| tool == Tool::Move).map(|_| written));
        match tool {
            Tool::Move if !now.position.abs_diff_eq(shown.position, 1e-4) => {
                let base = old.and_then(numbers::read).map(Vec3::from);
                let base = base.unwrap_or(frame.inverse_transform_point(shown.position));
                let new = base + back * (now.position - shown.position);
                Some(numbers::updated(old, &new.to_array(), 2))
            }
            Tool::Turn if !now.rotation.abs_diff_eq(shown.rotation, 1e-5) => {
                let base = old.and_then(numbers::read_rotation).map(|it| frame.rotation * it);
                let world =
                    now.rotation * shown.rotation.inverse() * base.unwrap_or(shown.rotation);
                Some(numbers::turn(old, (back * world).normalize(), self.decimals))
            }
            Tool::Scale if !now.scale.abs_diff_eq(shown.scale, 1e-6) => {
                let one = old.and_then(Value::as_f64).map(|it| Vec3::splat(it as f32));
                let base =
                    one.or(old.and_then(numbers::read).map(Vec3::from)).unwrap_or(shown.scale);
                let new = base * now.scale / shown.scale;
                let decimals =
                    2 - new.abs().min_element().max(1e-6).log10().min(-0.01).ceil() as i32;
                let is_even = new.max_element() - new.min_element() < 1e-4 * new.x.abs();
                new.is_finite().then(|| {
                    match is_even && old.is_none_or(|it| it.as_list().is_none()) {
                        true => numbers::rounded(new.x, decimals),
                        false => numbers::updated(old, &new.to_array(), decimals),
                    }
                })
            }
            _ => None,
        }
    }
}

/// A place with one part changed. A new part follows the model and the parts before it.
fn with_part(place: &Value, tool: Tool, part: Value) -> Value {
    let mut map = place.as_map().cloned().unwrap_or_default();
    let earlier = Tool::ALL[..tool as usize].iter().map(|it| it.key()).chain(["model"]);
    let after = earlier.filter_map(|key| map.get_index_of(key)).max();
    let index = map.get_index_of(tool.key()).unwrap_or(after.map_or(0, |it| it + 1));
    map.insert_before(index, tool.key().into(), part);
    map.into_iter().collect()
}

impl<'a> Staging<'a> {
    pub fn placement(self, element: &Element) -> Option<Placement> {
        let is_camera =
            matches!(element, Element::Actor(name) if self.role(name) == Some(Role::Camera));
        let sites = Tool::ALL.map(|tool| self.site(element, tool));
        Some(Placement { shown: self.place_of(element)?, sites, decimals: is_camera.into() })
    }

    pub fn role(self, actor: &str) -> Option<Role> {
        self.view.sequence().actor(actor).map(Role::of)
    }

    fn site(self, element: &Element, tool: Tool) -> Option<Site> {
        let declared = |field: Field, written: &Value, frame| Site {
            target: EditTarget::Field(Item::Sequence, field),
            written: written.clone(),
            frame,
        };
        match element {
            Element::Mark(name) if tool != Tool::Scale => {
                let (_, written) = self.view.declaration("marks", name)?;
                Some(declared(Field::from("marks").key(name), written, self.frame(None)))
            }
            Element::Aim(name) if tool == Tool::Move => {
                let field = Field::from("actors").key(name).key("camera").key("look_at");
                let written = self.declared(name).get("camera")?.get("look_at")?;
                Some(declared(field, written, Transform::IDENTITY))
            }
            Element::Point(id, field) if tool != Tool::Scale => {
                let clip = self.view.clip(*id)?;
                let media = self.view.track(clip.track())?.info().media_of(&field.to_string());
                let (written, frame) =
                    (at(clip.fields(), field)?.clone(), self.frame_of(clip, field));
                let site =
                    Site { target: EditTarget::Field((*id).into(), field.clone()), written, frame };
                Some(site).filter(|_| tool == Tool::Move || media == Some(Media::Place))
            }
            Element::Actor(name) if self.is_free(name, tool) => {
                let (_, written) = self.view.declaration("actors", name)?;
                let own =
                    || declared(Field::from("actors").key(name), written, Transform::IDENTITY);
                let site = self.keyed(name, tool).or_else(|| self.destination(name, tool));
                self.through_mark(site.unwrap_or_else(own), tool)
            }
            _ => None,
        }
    }

    /// Whether a part of an actor's own placement makes any difference.
    fn is_free(self, actor: &str, tool: Tool) -> bool {
        match (tool, self.mount(actor)) {
            (Tool::Scale, _) => self.role(actor) == Some(Role::Figure),
            (_, Mount::Frames) | (Tool::Move, Mount::Follows) => false,
            (Tool::Turn, _) => {
                self.declared(actor).get("camera").is_none_or(|it| it.get("look_at").is_none())
            }
            _ => true,
        }
    }

    /// The last track that keys a property of an actor itself.
    pub fn keys_of(self, actor: &str, property: &str) -> Option<&'a TrackView> {
        self.view.tracks().iter().rfind(|track| {
            let word = |key| track.fields().get(key).and_then(Value::spelling);
            track.info().subject() == Subject::Property
                && !track.is_muted()
                && (word("actor"), word("property"), word("node"))
                    == (Some(actor), Some(property), None)
                && track.fields().get("keys").is_some()
        })
    }

    fn keyed(self, actor: &str, tool: Tool) -> Option<Site> {
        let (track, time) = (self.keys_of(actor, tool.key())?.id(), self.time());
        let mut curves = self.view.curves_of(track.into());
        let value = match curves.find_map(|curve| action::key_at(curve, time)) {
            // What is between two keys has more decimals than are worth keeping.
            Some(Edit::SetKey { value: Value::List(parts), .. }) if parts.len() == 3 => {
                parts.iter().map(|it| numbers::rounded(it.as_f64().unwrap_or(0.0), 2)).collect()
            }
            Some(Edit::SetKey { value, .. }) => value,
            _ => Value::Null,
        };
        let written = numbers::with(&Value::Null, tool.key(), value);
        Some(Site { target: EditTarget::Key(track, time), written, frame: self.frame(Some(actor)) })
    }

    /// Where the last move that has begun takes an actor.
    fn destination(self, actor: &str, tool: Tool) -> Option<Site> {
        let tracks = proposal::tracks_playing(self.view, Media::Place, Some(actor));
        let clips = tracks.flat_map(|track| track.clips().iter().map(move |clip| (track, clip)));
        let begun = clips.filter(|(track, clip)| {
            clip.start() < self.preview.time() && self.preview.branch().plays(track, clip)
        });
        let (track, clip) =
            begun.max_by_key(|(_, clip)| clip.start()).filter(|_| tool != Tool::Scale)?;
        let (key, _) = track.info().plays()?;
        let (target, written) =
            (EditTarget::Field(clip.id().into(), key.into()), clip.fields().get(key)?.clone());
        Some(Site { target, written, frame: self.frame(Some(actor)) })
    }

    /// What stands on a mark is moved by moving the mark, and turned so if the mark turns it.
    fn through_mark(self, site: Site, tool: Tool) -> Option<Site> {
        let place = &site.written;
        let Some(mark) = place.get("position").unwrap_or(place).spelling() else {
            return Some(site);
        };
        let mark_rotation =
            self.view.declaration("marks", mark).and_then(|(_, it)| it.get("rotation"));
        let is_turned_by_mark = place.spelling().is_some()
            || (place.get("rotation").is_none() && mark_rotation.is_some());
        match tool {
            Tool::Move => self.site(&Element::Mark(mark.into()), tool),
            Tool::Turn if is_turned_by_mark => self.site(&Element::Mark(mark.into()), tool),
            _ => Some(site),
        }
    }

    /// Keys an actor at the playhead as it stands: the part that `tool` changes, or all of a camera.
    pub fn set_key(self, actor: &str, tool: Tool) -> Option<Proposal> {
        let is_camera = self.role(actor)? == Role::Camera;
        let tools = if is_camera { vec![Tool::Move, Tool::Turn] } else { vec![tool] };
        let place = self.frame(Some(actor)).localize(&self.actor(actor)?.placement());
        let edits = tools.into_iter().filter(|it| self.is_free(actor, *it)).filter_map(|tool| {
            let old = self.keyed(actor, tool).and_then(|it| it.written.get(tool.key()).cloned());
            let value = old.unwrap_or_else(|| match tool {
                Tool::Move => numbers::position(place.position),
                Tool::Turn => numbers::turn(None, place.rotation, 1),
                Tool::Scale => numbers::list(&place.scale.to_array(), 3),
            });
            self.key(actor, tool.key(), value)
        });
        let edits: Vec<_> = edits.collect();
        (!edits.is_empty())
            .then(|| Proposal::new("set key", edits).choosing(Element::Actor(actor.into())))
    }

    /// A key of an actor's property at the playhead, on a new track if it has none.
    pub fn key(self, actor: &str, property: &str, value: Value) -> Option<Edit> {
        let (time, sequence) = (self.time(), self.view.sequence());
        if let Some(track) = self.keys_of(actor, property) {
            let item = track.id().into();
            return Some(Edit::SetKey { item, field: "keys".into(), time, value });
        }
        let registry = sequence.registry();
        let kind = registry
            .kind_names()
            .find(|it| registry.kind_info(it).subject() == Subject::Property)?;
        let key =
            Value::from_iter([("time", timecode::written(time, sequence.fps())), ("value", value)]);
        let head = [("type", kind), ("actor", actor), ("property", property)];
        let head: Value = head.into_iter().map(|(key, word)| (key, Value::from(word))).collect();
        let fields = numbers::with(&head, "keys", Value::from_iter([key]));
        Some(Edit::AddTrack { parent: None, index: usize::MAX, fields })
    }
}
