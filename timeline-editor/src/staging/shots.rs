//! Making cameras, and cutting to them.

use timeline_core::Time;
use timeline_render::Viewpoint;
use timeline_tracks::{
    document::Value,
    edit::{Edge, Edit, Field, Item},
    kind::Media,
    scene::humanoid::{Humanoid, Role},
};

use super::{Element, Staging};
use crate::{
    numbers,
    proposal::{self, Proposal, declare},
    timecode,
};

/// The sizes that a camera can frame its subject at, from the nearest.
pub(crate) const SHOT_SIZES: [&str; 4] = ["close", "medium", "full", "wide"];
/// How long a shot lasts that has nothing after it.
const LAST_SHOT: Time = Time::from_secs(5);

/// What places and aims a camera.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mount {
    /// Its own position and rotation.
    Free,
    /// Its own position, and `look_at`.
    Aimed,
    Follows,
    Frames,
}

impl Staging<'_> {
    pub fn mount(self, actor: &str) -> Mount {
        let has = |key| self.declared(actor).get("camera").is_some_and(|it| it.get(key).is_some());
        let mounts =
            [("frame", Mount::Frames), ("follow", Mount::Follows), ("look_at", Mount::Aimed)];
        mounts.into_iter().find(|(key, _)| has(key)).map_or(Mount::Free, |(_, mount)| mount)
    }

    /// The width over the height of the picture that the shots are composed for.
    pub fn aspect(self) -> f32 {
        let written = self.view.fields(Item::Sequence).and_then(|it| it.get("aspect")?.spelling());
        let ratio = written.and_then(|text| {
            let (width, height) = text.split_once(['/', ':', 'x']).unwrap_or((text, "1"));
            Some(width.trim().parse::<f32>().ok()? / height.trim().parse::<f32>().ok()?)
        });
        ratio.unwrap_or(16.0 / 9.0)
    }

    /// A camera that sees what `eye` does, and a cut to it.
    pub fn shot_from(self, eye: &Viewpoint) -> Proposal {
        let camera = [
            ("position", numbers::position(eye.position)),
            ("rotation", numbers::turn(None, eye.rotation, 1)),
            ("camera", Value::from_iter([("fov", numbers::rounded(eye.fov, 0))])),
        ];
        self.new_shot(self.free_name("shot"), camera.into_iter().collect())
    }

    /// A camera that frames an actor, and a cut to it.
    pub fn shot_of(self, actor: &str, size: &str, over: Option<&str>) -> Proposal {
        let frame =
            [("actor", actor), ("size", size)].into_iter().chain(over.map(|it| ("over", it)));
        let frame: Value = frame.map(|(key, word)| (key, Value::from(word))).collect();
        let lens = Value::from_iter([("fov", Value::from(35_i64)), ("frame", frame)]);
        self.new_shot(self.free_name(&format!("on {actor}")), Value::from_iter([("camera", lens)]))
    }

    fn new_shot(self, name: String, camera: Value) -> Proposal {
        let edits = [declare("actors", &name, camera)].into_iter().chain(self.cut_to(&name));
        Proposal::new("add shot", edits.collect()).choosing(Element::Actor(name))
    }

    /// Cuts to a camera at the playhead, for the rest of the shot or the gap that is there.
    pub fn cut_to(self, camera: &str) -> Vec<Edit> {
        let Some((kind, key)) = proposal::kind_playing(self.view, Media::Camera) else {
            return Vec::new();
        };
        let (start, sequence) = (self.time(), self.view.sequence());
        let (fps, track) =
            (sequence.fps(), proposal::tracks_playing(self.view, Media::Camera, None).last());
        let clips = track.map_or(&[][..], |it| it.clips());
        let under = clips.iter().rfind(|clip| clip.span().contains(&start));
        let next = clips.iter().map(|it| it.start()).filter(|it| *it > start).min();
        let last =
            fps.time_of(fps.frame_at(sequence.duration() - Time::FLICK) + 1).max(start + LAST_SHOT);
        let fixed = sequence.duration().min(last).max(start + fps.time_of(1));
        let is_fixed =
            self.view.fields(Item::Sequence).is_some_and(|it| it.get("duration").is_some());
        let end = under.map(|it| it.end()).or(next).unwrap_or(if is_fixed { fixed } else { last });
        // An end that names a time goes on doing so, unless it counts from the clip before.
        let named = under.and_then(|it| it.fields().get("end"));
        let named = named.filter(|it| it.spelling().is_some_and(|it| sequence.time(it) == Ok(end)));
        let end = named.cloned().unwrap_or(timecode::written(end, fps));
        let fields = Value::from_iter([(key, Value::from(camera)), ("end", end)]);
        match (track, under) {
            (None, _) => vec![proposal::track_with(self.view, (kind, None), start, &fields)],
            (_, Some(clip)) if clip.start() == start => {
                vec![Edit::Set { item: clip.id().into(), field: key.into(), value: camera.into() }]
            }
            (Some(track), under) => {
                let is_tied = |it: &Value| {
                    it.get("end").and_then(Value::spelling).is_some_and(|it| it == "end")
                };
                let trim = under.map(|clip| match is_tied(clip.fields()) {
                    true => Edit::Set {
                        item: clip.id().into(),
                        field: "end".into(),
                        value: timecode::written(start, fps),
                    },
                    false => Edit::Trim { clip: clip.id(), edge: Edge::End, to: start },
                });
                trim.into_iter()
                    .chain([Edit::AddClip { track: track.id(), start, fields }])
                    .collect()
            }
        }
    }

    /// Whether an actor has a head, and so can be the subject of a shot.
    pub fn is_character(self, actor: &str) -> bool {
        let humanoid = self.view.sequence().actor(actor).and_then(|it| Humanoid::of(it.rig()).ok());
        humanoid.is_some_and(|it| it.node(Role::Head).is_some())
    }

    /// Has a camera keep looking at an actor.
    pub fn aim_at(self, camera: &str, subject: &str) -> Proposal {
        let own = Field::from("actors").key(camera);
        let set = |field, value| Edit::SetDeclared { field, value };
        let aim = |value| {
            vec![
                set(own.key("rotation"), Value::Null),
                set(own.key("camera").key("look_at"), value),
            ]
        };
        let head = Value::from_iter([("actor", Value::from(subject)), ("node", "head".into())]);
        Proposal::new("aim camera", aim(head))
            .or(aim(subject.into()))
            .choosing(Element::Actor(camera.into()))
    }
}
