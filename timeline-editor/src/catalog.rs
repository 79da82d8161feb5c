//! What a sequence has at hand for a new track, clip or actor, or for a field.

use std::path::Path;

use timeline_tracks::{
    document::Value,
    edit::{Item, TrackView, View},
    kind::{ActorAsset, Media, Subject},
    scene::PropertyValue,
    tracks::{animation::Model, camera::Camera},
};
use walkdir::WalkDir;

use crate::action::number_like;

/// A line of a menu, and the fields of what it adds.
pub(crate) type Offer = (String, Value);

/// How many directory entries are looked at, so that a menu opens at once in any folder.
const MAX_ENTRIES: usize = 5000;

#[derive(Clone, Copy)]
pub(crate) struct Catalog<'a> {
    pub view: &'a View,
    /// The sequence's own.
    pub file: &'a Path,
}

impl<'a> Catalog<'a> {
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
    pub fn knows(track: Option<&TrackView>, field: &str) -> bool {
        let media = track.and_then(|track| track.info().media_of(field));
        let shared = ["actor", "origin", "to", "node", "root_motion", "bus", "model", "animation"];
        media.map_or(shared.contains(&field), |media| !matches!(media, Media::Text | Media::Value))
    }

    /// The values that make sense for a field of a track, or of a clip on it.
    pub fn names(self, track: Option<&TrackView>, field: &str) -> Vec<String> {
        let actor = track.and_then(|track| self.actor_of(track));
        match (track.and_then(|track| track.info().media_of(field)), field) {
            (Some(Media::Camera), _) => {
                let cameras = self.actors().filter(|it| it.attachment::<Camera>().is_some());
                cameras.map(|it| it.name().to_owned()).collect()
            }
            (Some(Media::Actor), _) | (None, "actor" | "origin") => {
                self.actors().map(|it| it.name().to_owned()).collect()
            }
            (Some(Media::Animation), _) | (None, "animation") => {
                let model = actor.and_then(|actor| actor.attachment::<Model>());
                let own =
                    model.iter().flat_map(|it| it.animations()).map(|it| it.name().to_string());
                own.filter(|name| !name.is_empty()).chain(self.declared("animations")).collect()
            }
            (Some(Media::Sound), _) => {
                self.files(&timeline_tracks::tracks::audio::AudioSource::EXTENSIONS)
            }
            (Some(Media::Sequence), _) => self.files(&["yaml", "yml"]),
            (None, "to") => {
                self.view.sequence().times().labels().map(|(it, _)| it.to_owned()).collect()
            }
            (None, "node" | "root_motion") => actor.map(nodes).unwrap_or_default(),
            (None, "bus") => self.declared("buses"),
            (None, "model") => self.files(&timeline_tracks::files::MODEL_EXTENSIONS),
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
        let (mut offers, subject) =
            (Vec::new(), self.view.sequence().registry().kind_info(kind).subject());
        if subject == Subject::None {
            return vec![offer(String::new(), &[])];
        }
        let has_solver = self.view.sequence().registry().track_keys(kind).contains(&"solver");
        for actor in self.actors() {
            let (name, who) = (actor.name(), ("actor", Value::from(actor.name())));
            match subject {
                Subject::Node => offers.extend(nodes(actor).into_iter().map(|node| {
                    let fields =
                        [who.clone(), ("node", node.as_str().into()), ("solver", "look_at".into())];
                    // A head is turned to look, where the kind has a choice of solvers.
                    let looks = has_solver && node.to_lowercase().contains("head");
                    offer(format!("{name} {node}"), &fields[..2 + usize::from(looks)])
                })),
                Subject::Property => {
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
        match track.info().plays() {
            Some((key, Media::Text)) => only(Some((key, "New line".into()))),
            Some((key, Media::Value)) => {
                let value = track.clips().iter().find_map(|it| it.fields().get(key)).cloned();
                only(Some((key, value.unwrap_or(Value::from(1_i64)))))
            }
            Some((key, media)) => each(key, media.has_length()),
            None => only(None),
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
        // A folder's files come before what is in its folders.
        let walk = WalkDir::new(home).min_depth(1).sort_by_key(|entry| entry.file_type().is_dir());
        let walk = walk.into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with('.') && name != "snapshots" && !name.contains(".script.")
        });
        let named = walk.flatten().take(MAX_ENTRIES).filter_map(|entry| {
            let name = entry.path().strip_prefix(home).ok()?.to_str()?.replace('\\', "/");
            let is_wanted = extensions.contains(&&*name.rsplit('.').next()?.to_lowercase());
            let is_own = self.file.file_name() == Some(name.as_ref());
            (is_wanted && !is_own && !entry.file_type().is_dir()).then_some(name)
        });
        let mut files: Vec<_> = named.collect();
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
