//! What a sequence has at hand for a new track, clip or actor, or for a field.

use std::path::Path;

use glam::Vec3;
use timeline_tracks::{
    document::Value,
    edit::{TrackView, View},
    kind::{ActorAsset, Media, Subject},
    scene::PropertyValue,
    tracks::{animation::Model, camera::Camera},
};

use crate::{
    assets::scan::{self, AssetKind},
    numbers, proposal,
};

/// A line of a menu, and the fields of what it adds.
pub(crate) type MenuEntry = (String, Value);

#[derive(Clone, Copy)]
pub(crate) struct Catalog<'a> {
    pub view: &'a View,
    /// The sequence's own.
    pub file: &'a Path,
}

impl<'a> Catalog<'a> {
    fn actor_of(self, track: &TrackView) -> Option<&'a ActorAsset> {
        self.view.sequence().actor(proposal::actor_of(self.view, track)?)
    }

    fn declared(self, section: &str) -> Vec<String> {
        self.view.declared(section).into_iter().map(str::to_owned).collect()
    }

    /// Whether [`names`](Self::names) may have something for a field.
    pub fn knows(track: Option<&TrackView>, field: &str) -> bool {
        let media = track.and_then(|track| track.info().media_of(field));
        let shared = [
            "actor",
            "origin",
            "to",
            "node",
            "root_motion",
            "bus",
            "model",
            "animation",
            "animator",
            "look_at",
            "over",
            "if",
        ];
        media.map_or(shared.contains(&field), |media| {
            !matches!(media, Media::Text | Media::Value | Media::Path)
        })
    }

    /// The values that make sense for a field of a track, or of a clip on it.
    pub fn names(self, track: Option<&TrackView>, field: &str) -> Vec<String> {
        let actor = track.and_then(|track| self.actor_of(track));
        let actor_names = || actors(self.view).map(|it| it.name().to_owned());
        match (track.and_then(|track| track.info().media_of(field)), field) {
            (Some(Media::Camera), _) => {
                let cameras = actors(self.view).filter(|it| it.attachment::<Camera>().is_some());
                cameras.map(|it| it.name().to_owned()).collect()
            }
            (Some(Media::Actor), _) | (None, "actor" | "origin" | "over") => {
                actor_names().collect()
            }
            (Some(Media::Place), _) => self.declared("marks"),
            (Some(Media::Target), _) | (None, "look_at") => {
                actor_names().chain(self.declared("marks")).collect()
            }
            (Some(Media::Line), _) => {
                let tracks =
                    self.view.tracks().iter().filter(|it| proposal::plays(it, Media::Sound));
                let ids = tracks
                    .flat_map(|it| it.clips())
                    .filter_map(|it| it.fields().get("id")?.spelling());
                ids.map(str::to_owned).collect()
            }
            (None, "if") => self.conditions(),
            (Some(Media::Animation), _) | (None, "animation") => {
                animations_of(self.view, actor.map_or("", |it| it.name()))
            }
            (Some(Media::Sound), _) => self.files(AssetKind::Sound),
            (Some(Media::Sequence), _) => self.files(AssetKind::Sequence),
            (None, "to") => {
                self.view.sequence().times().labels().map(|(it, _)| it.to_owned()).collect()
            }
            (None, "node" | "root_motion") => actor.map(nodes).unwrap_or_default(),
            (None, "bus") => self.declared("buses"),
            (None, "model") => self.files(AssetKind::Model),
            _ => Vec::new(),
        }
    }

    /// That each choice was made, and that each flag is set or is not.
    pub fn conditions(self) -> Vec<String> {
        let sequence = self.view.sequence();
        let word = |name: &str| match name.chars().all(|it| it.is_alphanumeric() || it == '_') {
            true => name.to_owned(),
            false => format!("{name:?}"),
        };
        let choices = sequence.timeline().all_markers().flat_map(|(_, wait)| {
            wait.choices()
                .iter()
                .map(move |(choice, _)| format!("{} == {}", wait.name(), word(choice)))
        });
        let switches =
            sequence.parameters().declared().filter(|(_, it)| it.is_same_sort(&false.into()));
        let flags = switches.map(|(name, _)| name).chain(sequence.parameters().flags());
        choices.chain(flags.flat_map(|flag| [flag.to_owned(), format!("not {flag}")])).collect()
    }

    /// The nodes that are neither joints nor parents, and so are likely to be meshes.
    pub fn parts_of(self, actor: &str) -> Vec<String> {
        let Some(model) = self.view.sequence().actor(actor).and_then(|it| it.attachment::<Model>())
        else {
            return self.nodes_of(actor);
        };
        let joints: Vec<_> = model.skins().iter().flat_map(|it| it.joints()).copied().collect();
        let nodes = model.rig().nodes();
        let is_leaf = |node: usize| nodes.iter().all(|it| it.parent() != Some(node));
        let named = nodes.iter().enumerate().filter(|(_, it)| !it.name().is_empty());
        let parts = named.filter(|(node, _)| !joints.contains(node) && is_leaf(*node));
        parts.map(|(_, it)| it.name().to_owned()).collect()
    }

    pub fn nodes_of(self, actor: &str) -> Vec<String> {
        self.view.sequence().actor(actor).map(nodes).unwrap_or_default()
    }

    /// The tracks of a type that could be added. An offer without a name is the only one.
    pub fn tracks(self, kind: &str) -> Vec<MenuEntry> {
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
        for actor in actors(self.view) {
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
    pub fn clips(self, track: &TrackView) -> Vec<MenuEntry> {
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
            Some((key, media @ (Media::Place | Media::Target))) => {
                let actor = self.actor_of(track);
                let ahead =
                    if media == Media::Place { Vec3::Z * 2.0 } else { Vec3::new(0.0, 1.3, 0.6) };
                let point = actor
                    .map_or(ahead, |it| it.placement().position + it.placement().rotation * ahead);
                let point = Value::from_iter([(key, numbers::position(point)), length.clone()]);
                let gait = track.info().media().find(|(_, media)| *media == Media::Animation);
                let gait = gait.zip(actor.and_then(|it| gait_of(self.view, it.name())));
                let offers: Vec<MenuEntry> = each(key, false);
                let offers = [("a point".to_owned(), point)].into_iter().chain(offers);
                let offers = offers.map(|(name, fields)| match &gait {
                    Some(((key, _), gait)) => {
                        (name, numbers::with(&fields, key, gait.as_str().into()))
                    }
                    None => (name, fields),
                });
                offers.collect()
            }
            Some((key, media)) => each(key, media.has_length() || media == Media::Line),
            None => only(None),
        }
    }

    /// The actors that could be added, each with the stem of its name.
    pub fn new_actors(self) -> Vec<MenuEntry> {
        let place = ("position", [0.0, 1.5, 5.0].into_iter().map(Value::from).collect());
        let lens = ("camera", Value::from_iter([("fov", Value::from(40_i64))]));
        let models = self.names(None, "model").into_iter().map(|file| {
            let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
            (stem.into_owned(), Value::from_iter([("model", Value::from(file.as_str()))]))
        });
        [("camera".to_owned(), Value::from_iter([place, lens]))].into_iter().chain(models).collect()
    }

    /// Those beside and below the sequence, as it would name them.
    fn files(self, sort: AssetKind) -> Vec<String> {
        let Ok(home) = self.file.with_file_name(".").canonicalize() else { return Vec::new() };
        let files = scan::files(std::slice::from_ref(&home), scan::IN_A_MENU).into_iter();
        let names = files.filter(|(own, _)| *own == sort).filter_map(|(_, file)| {
            Some(file.strip_prefix(&home).ok()?.to_str()?.replace('\\', "/"))
        });
        names.filter(|name| self.file.file_name() != Some(name.as_ref())).collect()
    }
}

/// The actors that the sequence and the files that it includes declare.
pub(crate) fn actors(view: &View) -> impl Iterator<Item = &ActorAsset> {
    view.sequence().actors().filter(|actor| !actor.is_own() && !actor.is_private())
}

/// The names of an actor's animations: its model's own, then those that the sequence declares.
pub(crate) fn animations_of(view: &View, actor: &str) -> Vec<String> {
    let model = view.sequence().actor(actor).and_then(|it| it.attachment::<Model>());
    let own = model.iter().flat_map(|it| it.animations()).map(|it| it.name());
    own.filter(|name| !name.is_empty())
        .chain(view.declared("animations"))
        .map(str::to_owned)
        .collect()
}

/// The plainest of a figure's animations that is named for walking.
pub(crate) fn gait_of(view: &View, actor: &str) -> Option<String> {
    view.sequence().actor(actor)?.attachment::<Model>().filter(|it| !it.skins().is_empty())?;
    let walks =
        animations_of(view, actor).into_iter().filter(|it| it.to_lowercase().contains("walk"));
    walks.min_by_key(String::len)
}

fn nodes(actor: &ActorAsset) -> Vec<String> {
    let names = actor.rig().nodes().iter().map(|node| node.name().to_string());
    names.filter(|name| !name.is_empty()).collect()
}

/// What a property track can key on an actor, with the value that each has now.
fn properties(asset: &ActorAsset) -> Vec<(String, Value)> {
    let list = |parts: &[f32]| numbers::list(parts, 3);
    let (place, actor) = (asset.placement(), asset.instantiate());
    let (y, x, z) = place.rotation.to_euler(glam::EulerRot::YXZ);
    let mut all = vec![
        ("position".to_owned(), list(&place.position.to_array())),
        ("rotation".to_owned(), list(&[x, y, z].map(f32::to_degrees))),
        ("scale".to_owned(), list(&place.scale.to_array())),
    ];
    all.extend(actor.properties().filter_map(|(name, value)| match value {
        PropertyValue::Number(it) => Some((name.to_owned(), numbers::rounded(it, 3))),
        PropertyValue::Vector(it) => Some((name.to_owned(), list(&it))),
        _ => None,
    }));
    all
}
