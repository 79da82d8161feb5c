//! What stands on the stage, and the edits that put it there.

mod placement;
mod shots;

use glam::{Quat, Vec3};
use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{ClipId, ClipView, Edit, Field, Item, TrackView, View},
    kind::{ActorAsset, Media, Origin},
    scene::{Actor, Transform},
    tracks::{camera::Camera, light::Light},
};

use crate::{
    Preview, action,
    catalog::{self, gait_of},
    numbers,
    proposal::{self, Proposal, declare},
};
pub(crate) use placement::Placement;
pub use placement::Tool;
pub(crate) use shots::{Mount, SHOT_SIZES};

/// Something on the stage that can be chosen and moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    /// The actor of this name, which may be a camera or a light.
    Actor(String),
    /// The mark of this name.
    Mark(String),
    /// The fixed point that the camera of this name looks at.
    Aim(String),
    /// A position that is written in a field of a clip: a point of a path, or a target.
    Point(ClipId, Field),
}

impl Element {
    pub(crate) fn actor(&self) -> Option<&str> {
        if let Self::Actor(name) = self { Some(name) } else { None }
    }

    /// The top-level key and the name under which it is written, unless it is part of a clip.
    pub fn declaration(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Actor(name) | Self::Aim(name) => Some(("actors", name)),
            Self::Mark(name) => Some(("marks", name)),
            Self::Point(..) => None,
        }
    }
}

/// What an actor is there for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Figure,
    Camera,
    Light,
}

impl Role {
    pub fn of(actor: &ActorAsset) -> Self {
        match actor.rig().nodes().len() {
            ..=1 if actor.attachment::<Camera>().is_some() => Self::Camera,
            0 if actor.attachment::<Light>().is_some() => Self::Light,
            _ => Self::Figure,
        }
    }
}

/// A sequence as it is written, beside how it stands at the playhead.
#[derive(Clone, Copy)]
pub(crate) struct Staging<'a> {
    pub view: &'a View,
    pub preview: &'a Preview,
}

/// The value at a field.
fn at<'a>(value: &'a Value, field: &Field) -> Option<&'a Value> {
    use timeline_tracks::document::Step;
    field.steps().iter().try_fold(value, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.as_list()?.get(*index),
    })
}

/// A position, or `{ position, rotation }`. What names a mark or an actor is none.
fn fixed_place(value: &Value) -> Option<Transform> {
    let position = numbers::read(value.get("position").unwrap_or(value))?;
    let rotation = value.get("rotation").and_then(numbers::read_rotation).unwrap_or(Quat::IDENTITY);
    value.get("actor").is_none().then(|| Transform::new(position.into(), rotation, Vec3::ONE))
}

impl<'a> Staging<'a> {
    /// The actors that the sequence and the files that it includes declare.
    pub fn cast(self) -> impl Iterator<Item = &'a ActorAsset> {
        catalog::actors(self.view)
    }

    pub fn actor(self, name: &str) -> Option<&'a Actor> {
        self.preview.stage().scene().get(self.preview.actor_id(name)?)
    }

    pub fn declared(self, actor: &str) -> &'a Value {
        self.view.declaration("actors", actor).map_or(&Value::Null, |(_, value)| value)
    }

    /// The playhead, on a frame.
    pub fn time(self) -> Time {
        crate::timecode::nearest_frame(self.preview.time(), self.view.sequence().fps())
    }

    /// The coordinate frame that marks are written in or, given an actor, that of its moves and keys.
    fn frame(self, actor: Option<&str>) -> Transform {
        let sequence = self.view.sequence();
        let own = actor.and_then(|name| sequence.actor(name)?.attachment::<Origin>());
        let origins = sequence.origin().into_iter().chain(own.as_deref());
        origins.fold(Transform::IDENTITY, |outer, origin| match origin {
            Origin::Fixed(offset) => outer.compose(offset),
            Origin::Actor(name) => {
                sequence.actor(name).map_or(outer, ActorAsset::placement).unscaled()
            }
            _ => outer,
        })
    }

    /// The frame of a place that a clip names.
    fn frame_of(self, clip: &ClipView, field: &Field) -> Transform {
        let track = self.view.track(clip.track());
        let key = field.to_string();
        match track.and_then(|it| it.info().media_of(key.split('[').next()?)) {
            Some(Media::Target) => Transform::IDENTITY,
            _ => self.frame(track.and_then(|it| proposal::actor_of(self.view, it))),
        }
    }

    /// Where an element is in the world, if it is still there.
    pub fn place_of(self, element: &Element) -> Option<Transform> {
        match element {
            Element::Actor(name) => Some(self.actor(name)?.placement()),
            Element::Mark(name) => {
                let (_, place) = self.view.sequence().marks().find(|(own, _)| own == name)?;
                Some(self.frame(None).compose(&place.transform()))
            }
            Element::Aim(name) => fixed_place(self.declared(name).get("camera")?.get("look_at")?),
            Element::Point(clip, field) => {
                let clip = self.view.clip(*clip)?;
                Some(self.frame_of(clip, field).compose(&fixed_place(at(clip.fields(), field)?)?))
            }
        }
    }

    /// The fields of a clip that hold places, in the order in which a path passes them.
    fn places(self, clip: &ClipView) -> Vec<Field> {
        let media = self.view.track(clip.track()).into_iter().flat_map(|it| it.info().media());
        let fields = media.flat_map(|(key, media)| match (media, clip.fields().get(key)) {
            (Media::Path, Some(Value::List(places))) => {
                (0..places.len()).map(|place| Field::from(key).index(place)).collect()
            }
            (Media::Place | Media::Path | Media::Target, Some(_)) => vec![Field::from(key)],
            _ => Vec::new(),
        });
        fields.collect()
    }

    /// The points of a clip that are written as positions, with where they are.
    pub fn points(self, clip: &ClipView) -> Vec<(Element, Transform)> {
        let points = self.places(clip).into_iter().map(|field| Element::Point(clip.id(), field));
        points.filter_map(|it| self.place_of(&it).map(|place| (it, place))).collect()
    }

    fn free_name(self, stem: &str) -> String {
        let sequence = self.view.sequence();
        action::unused(stem, |name| {
            sequence.actor(name).is_some() || sequence.marks().any(|(mark, _)| mark == name)
        })
    }

    pub fn add_mark(self, point: Vec3) -> Proposal {
        let name = self.free_name("mark");
        let place = numbers::position(self.frame(None).inverse_transform_point(point));
        Proposal::new("add mark", vec![declare("marks", &name, place)])
            .choosing(Element::Mark(name))
    }

    /// A lamp above a point. The first puts out the usual daylight, so it comes with a sun.
    pub fn add_light(self, point: Vec3) -> Proposal {
        let light = |keys: Vec<(&str, Value)>| ("light", keys.into_iter().collect::<Value>());
        let (name, mut edits) = (self.free_name("lamp"), Vec::new());
        if self.cast().all(|it| it.attachment::<Light>().is_none()) {
            let sun = [
                ("position", numbers::position(point + Vec3::new(2.0, 5.0, 3.0))),
                ("rotation", numbers::list(&[-50.0, 30.0, 0.0], 0)),
                light(vec![("type", "directional".into()), ("intensity", 2_i64.into())]),
            ];
            edits.push(declare("actors", &self.free_name("sun"), sun.into_iter().collect()));
        }
        let place = ("position", numbers::position(point + 2.5 * Vec3::Y));
        let lamp = [place, light(vec![("intensity", 15_i64.into())])];
        edits.push(declare("actors", &name, lamp.into_iter().collect()));
        Proposal::new("add light", edits).choosing(Element::Actor(name))
    }

    /// Has an actor go to a point from the playhead on, or once the move that it is in is over.
    pub fn walk(self, actor: &'a str, to: Vec3, mark: Option<&str>) -> Option<Proposal> {
        let (kind, key) = proposal::kind_playing(self.view, Media::Place)?;
        let moves = proposal::tracks_playing(self.view, Media::Place, Some(actor));
        let mut moves: Vec<_> = moves.flat_map(TrackView::clips).collect();
        moves.sort_by_key(|clip| clip.start());
        let fps = self.view.sequence().fps();
        let start =
            moves.iter().fold(self.time(), |start, clip| match clip.span().contains(&start) {
                true => fps.time_of(fps.frame_at(clip.end() - Time::FLICK) + 1),
                false => start,
            });
        let point = || numbers::position(self.frame(Some(actor)).inverse_transform_point(to));
        let fields = Value::from_iter([(key, mark.map_or_else(point, Value::from))]);
        let track = (Media::Place, Some(actor));
        let add = |fields| Vec::from_iter(proposal::clip_for(self.view, track, start, fields));
        let mut media = self.view.sequence().registry().kind_info(kind).media();
        let gait = media.find(|(_, media)| *media == Media::Animation).map(|(key, _)| key);
        let walked = gait.zip(gait_of(self.view, actor));
        let walked = walked.map(|(key, gait)| numbers::with(&fields, key, gait.as_str().into()));
        let timed = numbers::with(walked.as_ref().unwrap_or(&fields), "duration", 3_i64.into());
        Some(Proposal {
            name: "add move",
            ways: walked.into_iter().chain([timed]).map(add).collect(),
            avoids_warnings: false,
            chooses: None,
        })
    }

    /// Makes a clip's path pass through a point, on the leg where that makes the least detour.
    pub fn add_to_path(self, clip: &ClipView, from: Vec3, point: Vec3) -> Option<Proposal> {
        let info = self.view.track(clip.track())?.info();
        let (key, _) = info.media().find(|(_, media)| *media == Media::Path)?;
        let (field, end) = (Field::from(key), clip.fields().get(info.plays()?.0)?);
        let old = clip.fields().get(key).map(numbers::elements);
        let (mut places, frame) = (old.unwrap_or_default().to_vec(), self.frame_of(clip, &field));
        let world = |place: &Value| match place.get("position").unwrap_or(place).spelling() {
            Some(mark) => self.place_of(&Element::Mark(mark.into())),
            None => fixed_place(place).map(|it| frame.compose(&it)),
        };
        let stops = places.iter().chain([end]).map(|it| world(it).map_or(from, |it| it.position));
        let stops: Vec<_> = [from].into_iter().chain(stops).collect();
        let detour = |leg: &[Vec3]| {
            leg[0].distance(point) + point.distance(leg[1]) - leg[0].distance(leg[1])
        };
        let legs = stops.windows(2).map(detour).enumerate();
        let (place, _) = legs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        places.insert(place, numbers::position(frame.inverse_transform_point(point)));
        let chosen = Element::Point(clip.id(), field.index(place));
        let edit = Edit::Set { item: clip.id().into(), field, value: places.into_iter().collect() };
        Some(Proposal::new("add point", vec![edit]).choosing(chosen))
    }

    /// A copy of an actor or a mark, a step to the side.
    pub fn duplicate(self, element: &Element) -> Option<Proposal> {
        let (section, old) = element.declaration()?;
        let (file, value) = self.view.declaration(section, old)?;
        let stem = old.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('_');
        let name = self.free_name(stem.unwrap_or(old));
        let (chosen, place) = match element {
            Element::Mark(_) => {
                let (_, place) = self.view.sequence().marks().find(|(own, _)| *own == old)?;
                (Element::Mark(name.clone()), place.transform())
            }
            _ => (Element::Actor(name.clone()), self.view.sequence().actor(old)?.placement()),
        };
        let position = numbers::position(place.position + Vec3::X);
        let mut copy = match value {
            Value::List(_) => position,
            _ => numbers::with(value, "position", position),
        };
        // The copy is written in the sequence's own file, which may be in another folder.
        let home = self.view.sequence().files().first()?.parent()?;
        if let Some(model) = value.get("model").and_then(Value::spelling)
            && let Ok(path) = file.with_file_name(model).strip_prefix(home)
        {
            let path = path.to_string_lossy().replace('\\', "/");
            copy = numbers::with(&copy, "model", path.as_str().into());
        }
        Some(Proposal::new("duplicate", vec![declare(section, &name, copy)]).choosing(chosen))
    }

    /// An actor goes with its tracks, and with the clips that play it.
    pub fn remove(self, element: &Element) -> Option<Proposal> {
        let mut edits = Vec::new();
        match element {
            Element::Point(clip, field) => {
                let (item, name) = (Item::Clip(*clip), field.to_string());
                let list = Field::from(name.split('[').next()?);
                let length = at(self.view.fields(item)?, &list)?.as_list().map(<[_]>::len);
                let field = if length == Some(1) { list } else { field.clone() };
                edits.push(Edit::Set { item, field, value: Value::Null });
            }
            Element::Aim(name) => {
                let field = Field::from("actors").key(name).key("camera").key("look_at");
                edits.push(Edit::SetDeclared { field, value: Value::Null });
            }
            Element::Mark(name) => edits.push(self.undeclare("marks", name)),
            Element::Actor(name) => {
                let is_named =
                    |value: Option<&Value>| value.and_then(Value::spelling) == Some(name);
                for track in self.view.tracks().iter().rev() {
                    if is_named(track.fields().get("actor")) {
                        edits.push(Edit::Remove(track.id().into()));
                    } else if let Some((key, Media::Camera | Media::Actor | Media::Target)) =
                        track.info().plays()
                    {
                        let clips =
                            track.clips().iter().rev().filter(|it| is_named(it.fields().get(key)));
                        edits.extend(clips.map(|clip| Edit::Remove(clip.id().into())));
                    }
                }
                edits.push(self.undeclare("actors", name));
            }
        }
        Some(Proposal::new("delete", edits))
    }

    /// Removes a declaration, and its section too if that leaves it empty.
    fn undeclare(self, section: &str, name: &str) -> Edit {
        let own = self.view.fields(Item::Sequence).and_then(|it| it.get(section)?.as_map());
        match own.is_some_and(|own| own.len() == 1 && own.contains_key(name)) {
            true => Edit::SetDeclared { field: section.into(), value: Value::Null },
            false => declare(section, name, Value::Null),
        }
    }
}
