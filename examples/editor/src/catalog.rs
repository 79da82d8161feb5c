//! What a sequence has at hand for a new track, clip or actor, or for a field.

use std::path::Path;

use timeline_tracks::{
    document::Value,
    edit::{Item, TrackView, View},
    kind::ActorAsset,
    scene::PropertyValue,
    tracks::{animation::Model, camera::Camera},
};

use crate::action::number_like;

/// A line of a menu, and the fields of what it adds.
pub(crate) type Offer = (String, Value);

/// How many directory entries are looked at, so that a menu opens at once in any folder.
const MAX_ENTRIES: usize = 2000;

#[derive(Clone, Copy)]
pub(crate) struct Catalog<'a> {
    pub view: &'a View,
    /// The sequence's own.
    pub file: &'a Path,
}

impl<'a> Catalog<'a> {
    /// The types of track that [`tracks`](Self::tracks) knows.
    pub const KINDS: [&'static str; 11] = [
        "animation",
        "audio",
        "camera",
        "subtitle",
        "property",
        "activation",
        "signal",
        "ik",
        "attach",
        "control",
        "group",
    ];

    pub fn needs_actor(kind: &str) -> bool {
        ["animation", "activation", "attach", "ik", "property"].contains(&kind)
    }

    fn actors(self) -> impl Iterator<Item = &'a ActorAsset> {
        self.view.sequence().actors().filter(|actor| !actor.is_own() && !actor.is_private())
    }

    /// A layer has the actor of the track that it lies over.
    fn actor_of(self, track: &TrackView) -> Option<&'a ActorAsset> {
        let mut tracks = std::iter::successors(Some(track), |it| self.view.track(it.parent()?));
        self.view.sequence().actor(tracks.find_map(|it| it.fields().get("actor")?.spelling())?)
    }

    fn declared(self, section: &str) -> Vec<String> {
        let map = self.view.fields(Item::Sequence).and_then(|it| it.get(section)?.as_map());
        map.into_iter().flat_map(|map| map.keys()).map(|name| name.to_string()).collect()
    }

    /// Whether [`names`](Self::names) may have something for a field.
    pub fn knows(field: &str) -> bool {
        let of_actors = ["actor", "target", "origin", "to", "animation", "node", "root_motion"];
        of_actors.contains(&field) || ["bus", "file", "model", "sequence"].contains(&field)
    }

    /// The values that make sense for a field of a track, or of a clip on it.
    pub fn names(self, track: Option<&TrackView>, field: &str) -> Vec<String> {
        let actor = track.and_then(|track| self.actor_of(track));
        let kind = track.map_or("", TrackView::kind);
        match field {
            "actor" if kind == "camera" => {
                let cameras = self.actors().filter(|it| it.attachment::<Camera>().is_some());
                cameras.map(|it| it.name().to_owned()).collect()
            }
            "actor" | "target" | "origin" => self.actors().map(|it| it.name().to_owned()).collect(),
            "to" if kind == "attach" => self.actors().map(|it| it.name().to_owned()).collect(),
            "to" => self.view.sequence().times().labels().map(|(it, _)| it.to_owned()).collect(),
            "animation" => {
                let model = actor.and_then(|actor| actor.attachment::<Model>());
                let own =
                    model.iter().flat_map(|it| it.animations()).map(|it| it.name().to_string());
                own.filter(|name| !name.is_empty()).chain(self.declared("animations")).collect()
            }
            "node" | "root_motion" => actor.map(nodes).unwrap_or_default(),
            "bus" => self.declared("buses"),
            "file" => self.files(&["wav", "ogg", "mp3", "flac"]),
            "model" => self.files(&["glb", "gltf"]),
            "sequence" => self.files(&["yaml", "yml"]),
            _ => Vec::new(),
        }
    }

    pub fn nodes_of(self, actor: &str) -> Vec<String> {
        self.view.sequence().actor(actor).map(nodes).unwrap_or_default()
    }

    /// The tracks of a type that could be added. An offer without a name is the only one.
    pub fn tracks(self, kind: &str) -> Vec<Offer> {
        let offer = |name: String, more: &[(&str, Value)]| {
            let named = (!name.is_empty()).then(|| ("name", Value::from(name.as_str())));
            let fields = [("type", Value::from(kind))].into_iter().chain(named);
            let fields = fields.chain(more.iter().cloned()).collect();
            (name, fields)
        };
        let mut offers = Vec::new();
        if !Self::needs_actor(kind) {
            return vec![offer(String::new(), &[])];
        }
        for actor in self.actors() {
            let (name, who) = (actor.name(), ("actor", Value::from(actor.name())));
            match kind {
                "ik" => offers.extend(nodes(actor).into_iter().map(|node| {
                    let looks = node.to_lowercase().contains("head");
                    let solver = ("solver", if looks { "look_at" } else { "two_bone" }.into());
                    offer(
                        format!("{name} {node}"),
                        &[who.clone(), ("node", node.as_str().into()), solver],
                    )
                })),
                "property" => {
                    offers.extend(properties(actor).into_iter().map(|(property, value)| {
                        let key =
                            Value::from_iter([("time", Value::from(0_i64)), ("value", value)]);
                        let keys = ("keys", Value::from_iter([key]));
                        let what = ("property", property.as_str().into());
                        offer(format!("{name} {property}"), &[who.clone(), what, keys])
                    }))
                }
                _ => offers.push(offer(name.to_owned(), &[who])),
            }
        }
        offers
    }

    /// The clips that could be added to a track.
    pub fn clips(self, track: &TrackView) -> Vec<Offer> {
        let length = ("duration", Value::from(2_i64));
        let each = |field: &'static str, has_length: bool| {
            let names = self.names(Some(track), field).into_iter();
            let offers = names.map(|name| {
                let fields = [(field, Value::from(name.as_str()))].into_iter();
                let fields = fields.chain((!has_length).then(|| length.clone())).collect();
                (name, fields)
            });
            offers.collect()
        };
        let only = |field: Option<(&'static str, Value)>| {
            vec![(String::new(), field.into_iter().chain([length.clone()]).collect())]
        };
        match track.kind() {
            "animation" => each("animation", true),
            "audio" => each("file", true),
            "control" => each("sequence", true),
            "camera" => each("actor", false),
            "attach" => each("to", false),
            "ik" => each("target", false),
            "subtitle" => only(Some(("text", "New line".into()))),
            "property" => {
                let value = track.clips().iter().find_map(|it| it.fields().get("value")).cloned();
                only(Some(("value", value.unwrap_or(Value::from(1_i64)))))
            }
            _ => only(None),
        }
    }

    /// The actors that could be added, each with the stem of its name.
    pub fn new_actors(self) -> Vec<Offer> {
        let place = ("position", [0.0, 1.5, 5.0].into_iter().map(Value::from).collect());
        let lens = ("camera", Value::from_iter([("fov", Value::from(40_i64))]));
        let models = self.names(None, "model").into_iter().map(|file| {
            let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
            (stem.into_owned(), Value::from_iter([("model", Value::from(file.as_str()))]))
        });
        [("camera".to_owned(), Value::from_iter([place, lens]))].into_iter().chain(models).collect()
    }

    /// Those beside and below the sequence, as it would name them.
    fn files(self, extensions: &[&str]) -> Vec<String> {
        let home = self.file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let mut folders = std::collections::VecDeque::from([String::new()]);
        let (mut files, mut seen) = (Vec::new(), 0);
        while let Some(folder) = folders.pop_front().filter(|_| seen < MAX_ENTRIES) {
            let entries = std::fs::read_dir(home.join(&folder)).into_iter().flatten().flatten();
            for entry in entries.take(MAX_ENTRIES) {
                seen += 1;
                let Ok(name) = entry.file_name().into_string() else { continue };
                let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
                let is_own = folder.is_empty() && self.file.file_name() == Some(name.as_ref());
                if is_own
                    || name.starts_with('.')
                    || name == "snapshots"
                    || name.contains(".script.")
                {
                    continue;
                } else if entry.file_type().is_ok_and(|it| it.is_dir()) {
                    folders.push_back(format!("{folder}{name}/"));
                } else if extensions.contains(&extension.as_str()) {
                    files.push(format!("{folder}{name}"));
                }
            }
        }
        files.sort();
        files
    }
}

fn nodes(actor: &ActorAsset) -> Vec<String> {
    let names = actor.rig().nodes().iter().map(|node| node.name().to_string());
    names.filter(|name| !name.is_empty()).collect()
}

/// What a property track can key on an actor, with the value that each has now.
fn properties(asset: &ActorAsset) -> Vec<(String, Value)> {
    let number = |number: f32| number_like(&Value::Null, f64::from(number));
    let list = |numbers: &[f32]| numbers.iter().copied().map(number).collect::<Value>();
    let (place, actor) = (asset.placement(), asset.instantiate());
    let (y, x, z) = place.rotation.to_euler(glam::EulerRot::YXZ);
    let mut all = vec![
        ("position".to_owned(), list(&place.position.to_array())),
        ("rotation".to_owned(), list(&[x, y, z].map(f32::to_degrees))),
        ("scale".to_owned(), list(&place.scale.to_array())),
    ];
    all.extend(actor.properties().filter_map(|(name, value)| match value {
        PropertyValue::Number(it) => Some((name.to_owned(), number(it))),
        PropertyValue::Vector(it) => Some((name.to_owned(), list(&it))),
        _ => None,
    }));
    all
}
