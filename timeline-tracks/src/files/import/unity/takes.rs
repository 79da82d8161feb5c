//! The clips that Unity cuts from a model file's takes.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use timeline_core::Time;
use timeline_pose::rotation;

use super::actors::Actor;
use super::animation::AnimationUse;
use super::asset::Data;
use super::model_file::ModelFile;
use super::project::Found;
use super::scene::Scene;
use super::{Converter, class};
use crate::document::Value;
use crate::files::import::draft::{Fields, number};
use crate::files::import::media;
use crate::scene::{Pose, Rig, Transform};
use crate::tracks::animation::AnimationClip;

/// In metres.
const SHORT_STEP: f32 = 0.5;

pub(super) struct Take {
    file: Rc<ModelFile>,
    name: String,
    /// Its place among the file's animations.
    index: usize,
    /// The clip's entry in the import settings, if it has one.
    settings: Value,
    /// The part of the animation that it is, in seconds.
    range: [f64; 2],
}

impl Take {
    pub(super) fn find(file: Rc<ModelFile>, id: i64) -> Found<Self> {
        let (takes, cut) =
            (file.model.animations(), file.settings.field("animations").list("clipAnimations"));
        let is_it = |name: &str| file.is_named(id, class::ANIMATION_CLIP, name);
        // A clip keeps its id when it is renamed, and that id may come from its take's name.
        let settings =
            (cut.iter().find(|clip| is_it(clip.text("name")) || clip.whole("internalID") == id))
                .or_else(|| cut.iter().find(|clip| is_it(clip.text("takeName"))))
                .or(cut.first().filter(|_| cut.len() == 1));
        let index = match settings {
            Some(clip) => takes.iter().position(|take| take.name() == clip.text("takeName")),
            None => takes.iter().position(|take| is_it(take.name())),
        };
        let index =
            index.or((takes.len() == 1 && (settings.is_some() || cut.is_empty())).then_some(0));
        let index = index.ok_or_else(|| format!("`{}` no longer holds it", file.path.display()))?;

        let length = takes[index].duration().as_secs_f64();
        let time = |key| {
            let (facts, frame) = (file.facts()?, settings?.number(key)?);
            Some((frame / facts.frame_rate - facts.take_starts[index]).clamp(0.0, length))
        };
        let first = time("firstFrame").unwrap_or(0.0);
        let range = [first, time("lastFrame").unwrap_or(length).max(first)];
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = (settings.map(|clip| clip.text("name")).or(file.listed_name(id)))
            .unwrap_or(takes[index].name());
        let name =
            if name == "mixamo.com" { stem.rsplit('@').next().unwrap_or(name) } else { name };
        Ok(Self {
            name: name.to_owned(),
            index,
            settings: settings.cloned().unwrap_or_default(),
            range,
            file,
        })
    }

    /// All of a file's only animation from `first` seconds on. `settings` are as in a `.meta` file.
    pub(super) fn only(file: Rc<ModelFile>, name: &str, first: f64, settings: Value) -> Self {
        let last = file.model.animations()[0].duration().as_secs_f64();
        Self { file, name: name.to_owned(), index: 0, settings, range: [first, last] }
    }

    /// Whether its hips begin more than a short step from their rest.
    pub(super) fn begins_astray(&self) -> bool {
        self.hips_at(self.range[0]).length() > SHORT_STEP
    }

    /// Whether its hips end more than a short step from where they begin.
    pub(super) fn travels(&self) -> bool {
        self.hips_at(self.range[0]).distance(self.hips_at(self.range[1])) > SHORT_STEP
    }

    fn hips_at(&self, seconds: f64) -> Vec3 {
        self.ground("hips", seconds).unwrap_or_default().position
    }

    pub(super) fn first_pose(self) -> Self {
        Self { range: [self.range[0]; 2], ..self }
    }

    fn clip(&self) -> &Arc<AnimationClip> {
        &self.file.model.animations()[self.index]
    }

    /// The node whose travel moves the object, as `root_motion` names it.
    pub(super) fn root_on(&self, actor: &Actor, scene: &Scene) -> Option<&str> {
        let named = [
            self.file.settings.field("animations").text("motionNodeName"),
            self.file.settings.field("humanDescription").text("rootMotionBoneName"),
        ];
        let named = named.into_iter().filter_map(|path| path.rsplit('/').next());
        let mut names = self.file.is_humanoid().then_some("hips").into_iter().chain(named);
        let root = names.find(|name| self.file.model.rig().find_node_or_role(name).is_some());
        // An actor that another carries cannot also move by itself, so its travel stays in its pose.
        let is_free = !actor.is_carried;
        root.filter(|root| {
            is_free && (needs_stand_in(actor, scene) || has_node_or_role(actor, root))
        })
    }

    /// How far the root has travelled and turned over the ground from its rest, at a time of the animation.
    fn ground(&self, root: &str, seconds: f64) -> Option<Transform> {
        let rig = self.file.model.rig();
        let (node, mut pose) = (rig.find_node_or_role(root)?, Pose::rest(rig));
        let rest = pose.model(node);
        self.clip().bind(rig).ok()?.sample(Time::from_secs_f64(seconds), &mut pose);
        let now = pose.model(node);
        let turn = rotation::from_yaw(rotation::yaw(now.rotation * rest.rotation.inverse()));
        let position = (now.position - turn * rest.position).with_y(0.0) * self.file.scale;
        Some(Transform::new(position, turn, Vec3::ONE))
    }

    /// Where Unity has the root `clip_in` seconds in, in the frame of the clip's offset.
    pub(super) fn start(&self, root: &str, clip_in: f64, removes_start: bool) -> Option<Transform> {
        // A part of the motion that is baked into the pose has no start to remove.
        let keeps = |original: &str, baked: &str| {
            self.settings.is_on(original) && (self.settings.is_on(baked) || !removes_start)
        };
        let mut origin = self.ground(root, self.range[0])?;
        if keeps("keepOriginalOrientation", "loopBlendOrientation") {
            origin.rotation = glam::Quat::IDENTITY;
        }
        if keeps("keepOriginalPositionXZ", "loopBlendPositionXZ") {
            origin.position = Vec3::ZERO;
        }
        Some(origin.localize(&self.ground(root, (self.range[0] + clip_in).min(self.range[1]))?))
    }
}

/// Whether nothing says what an actor looks like, so that it shows the skeleton of its first take.
fn needs_stand_in(actor: &Actor, scene: &Scene) -> bool {
    actor.nodes.is_empty() && actor.object.is_none_or(|object| scene.renderer(object).is_none())
}

pub(super) fn has_node_or_role(actor: &Actor, name: &str) -> bool {
    let mut rig = Rig::builder();
    actor.nodes.values().for_each(|node| _ = rig.node(&node.name, node.parent, node.rest));
    rig.build().is_ok_and(|rig| rig.find_node_or_role(name).is_some())
}

impl Converter<'_> {
    /// The name of the take's entry of `animations`.
    pub(super) fn take(&mut self, take: &Take, used: &AnimationUse) -> Found<String> {
        let (actor, rig) = (&mut self.import.actors.all[used.actor], take.file.model.rig());
        let own = actor.model_file(&self.import.scene);
        let is_shared =
            |node: &crate::scene::Node| actor.nodes.values().any(|it| it.name == node.name());
        let retargets = take.file.is_humanoid()
            && own.is_none_or(|own| own.guid != take.file.guid)
            && has_node_or_role(actor, "hips");
        if needs_stand_in(actor, &self.import.scene) {
            actor.stand_in.get_or_insert_with(|| take.file.clone());
        } else if !retargets && !rig.nodes().iter().any(is_shared) {
            return Err(format!(
                "`{}` animates none of the nodes of its actor",
                take.file.path.display()
            ));
        }
        actor.retargets |=
            retargets || actor.stand_in.as_ref().is_some_and(|it| it.guid != take.file.guid);

        let description =
            format!("{} {} {:?} {}", take.file.guid, take.index, take.range, take.name);
        if let Some(known) = self.cast.animations.get(&description) {
            return Ok(known.name.clone());
        }
        let mut entry =
            Fields::default().with("file", &*media::refer(&take.file.path, &self.import.output)?);
        if take.file.model.animations().len() > 1 {
            entry.set("index", take.index as i64);
        }
        let ([first, last], whole) = (take.range, take.clip().duration().as_secs_f64());
        // A range cannot be empty, so a single pose becomes the shortest one.
        let first = first.min(whole - 1e-4).max(0.0);
        let last = last.max(first + 1e-4);
        if whole > 1e-4 && (first > 1e-4 || last < whole - 1e-4) {
            let range = [first, last].map(|it| number((it * 1e6).round() / 1e6));
            entry.set("range", Value::from_iter(range));
        }
        let length = ((last - first).min(whole) - 2e-4).max(0.0);
        let events = take.settings.list("events").iter();
        let markers = events.map(|event| {
            let time = event.number("time").unwrap_or(0.0) * (last - first);
            self.event(event, time.clamp(0.0, length))
        });
        let markers = markers.collect();
        entry.set_flag("loop", take.settings.is_on("loopTime")).set_list("markers", markers);
        let mut note = |note| self.import.notes.add("animation", &take.name, note);
        if take.settings.is_on("mirror") {
            note("Unity plays it mirrored, and here it is not");
        }
        if ["cycleOffset", "orientationOffsetY", "level"]
            .iter()
            .any(|key| take.settings.number(key).is_some_and(|it| it != 0.0))
        {
            note("the offsets in its import settings are left out");
        }
        Ok(self.cast.animation(description, &take.name, entry).name.clone())
    }

    /// Where the actor is at the start of a clip of the take, in its parent's frame, if the take moves it.
    pub(super) fn start_of(&self, take: &Take, used: &AnimationUse) -> Option<Transform> {
        let actor = &self.import.actors.all[used.actor];
        let root = take.root_on(actor, &self.import.scene)?;
        let start = take.start(root, used.clip_in, used.removes_start)?;
        let mut offset = used.offset.transform();
        offset.position *= actor.parent_place.scale;
        let position = start.position * actor.place.scale;
        Some(offset.compose(&Transform::new(position, start.rotation, Vec3::ONE)))
    }
}
