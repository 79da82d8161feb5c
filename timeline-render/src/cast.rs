//! The figures of a run's actors, made once and posed for each picture.

mod environment;
mod figure;
mod lamp;
mod stand_in;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use timeline_model::{
    Model,
    appearance::{Control, MaterialValue},
};
use timeline_tracks::{
    Stage,
    kind::ActorAsset,
    scene::{ActorId, PropertyValue},
    stage::Run,
    tracks::camera::{Camera, CameraDriver},
    tracks::light::Light,
};

use crate::{Bounds, Caption, Picture, Shading, Style, Viewpoint, picture::SceneLights, simd};
use environment::{Environment, Footprint};
use figure::{Figure, Textures};

/// The colours that actors without meshes get in turn, in sRGB.
const STAND_IN_COLOURS: [Vec3; 6] = [
    Vec3::new(0.13, 0.60, 0.67),
    Vec3::new(0.93, 0.42, 0.29),
    Vec3::new(0.56, 0.45, 0.85),
    Vec3::new(0.95, 0.72, 0.22),
    Vec3::new(0.40, 0.70, 0.35),
    Vec3::new(0.87, 0.40, 0.62),
];

/// What a run's actors look like: their models' meshes, or blocks and bones for those that have none.
#[derive(Debug, Default)]
pub struct Cast {
    style: Style,
    members: Vec<CastMember>,
    lamps: Vec<(ActorId, Arc<Light>)>,
    /// By the address of the model, which is held so that no other can take that address.
    models: HashMap<usize, Decoded>,
    /// The hidden actor that has the sequence's own properties.
    own: Option<ActorId>,
    environment: Environment,
    warnings: Vec<String>,
}

#[derive(Debug)]
struct Decoded {
    model: Arc<Model>,
    /// `None` if it has nothing to show.
    figure: Option<Arc<Figure>>,
    warnings: Vec<String>,
}

#[derive(Debug)]
struct CastMember {
    id: ActorId,
    figure: Arc<Figure>,
    /// For a stand-in, its colour in sRGB where the actor has no property for one.
    stand_in: Option<Vec3>,
    /// Pairs of an index among the actor's properties and one among the figure's controls.
    controls: Vec<(usize, usize)>,
    footprint: Footprint,
}

impl Cast {
    /// Decodes the models of a run's actors, each once, on the threads of the current rayon pool.
    pub fn new(run: &Run, style: Style) -> Self {
        let mut cast = Self { style, ..Self::default() };
        cast.reload(run);
        cast
    }

    /// Turns to another run, or to a new version of the same one. Models that it shares with the last
    /// are not decoded again.
    pub fn reload(&mut self, run: &Run) {
        let id = |name: &str| run.stage().player(run.id()).ok()?.actor(name);
        let actors = run.sequence().actors().filter(|actor| !actor.is_own());
        let actors: Vec<_> = actors.filter_map(|actor| Some((id(actor.name())?, actor))).collect();
        self.decode(actors.iter().filter_map(|(_, actor)| model_of(actor)).collect());

        self.members.clear();
        let mut placed = Vec::new();
        self.lamps =
            actors.iter().filter_map(|(id, actor)| Some((*id, actor.attachment()?))).collect();
        let lamps = actors.iter().filter_map(|(_, actor)| {
            Some(lamp::shining(&*actor.attachment()?, &actor.instantiate()))
        });
        let lamps: Vec<_> = lamps.collect();
        for (id, actor) in actors {
            let model = model_of(actor);
            let decoded =
                model.as_ref().and_then(|it| self.models.get(&address(it))?.figure.clone());
            let is_lens = actor.attachment::<Camera>().is_some()
                && (model.as_ref().is_some_and(|it| it.skins().is_empty())
                    || actor.rig().nodes().len() <= 1);
            let is_lamp = actor.attachment::<Light>().is_some() && actor.rig().nodes().is_empty();
            let colour = STAND_IN_COLOURS[self.members.len() % STAND_IN_COLOURS.len()];
            let (figure, stand_in) = match decoded {
                Some(figure) => (figure, None),
                None if is_lens || is_lamp => continue,
                None => (Arc::new(stand_in::figure(actor, model.as_deref())), Some(colour)),
            };
            let names = figure.controls.iter().map(|(name, _)| name).enumerate();
            let names = names.take_while(|_| !actor.rig().properties().is_empty());
            let controls =
                names.filter_map(|(at, name)| Some((actor.rig().find_property(name)?, at)));
            let (controls, footprint) = (controls.collect(), Footprint::default());
            placed.push((figure.clone(), actor));
            self.members.push(CastMember { id, figure, stand_in, controls, footprint });
        }
        self.environment = Environment::of(&placed, lamps);
        for (member, (figure, actor)) in self.members.iter_mut().zip(&placed) {
            member.footprint = self.environment.footprint(figure, actor);
        }
        self.own = id(ActorAsset::OWN);
    }

    fn decode(&mut self, mut models: Vec<Arc<Model>>) {
        let mut used = HashSet::new();
        models.retain(|model| used.insert(address(model)));
        self.models.retain(|address, _| used.contains(address));
        let (textures, shading) = (Textures::default(), self.style.shading);
        let new = models.par_iter().filter(|model| !self.models.contains_key(&address(model)));
        let new: Vec<_> = new.map(|model| Decoded::new(model, shading, &textures)).collect();
        self.models.extend(new.into_iter().map(|decoded| (address(&decoded.model), decoded)));
        let warnings = models.iter().flat_map(|model| &self.models[&address(model)].warnings);
        self.warnings = warnings.cloned().collect();
    }

    /// One line for each part of a model that could not be decoded, with what is drawn instead.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether an actor is drawn by its model's own meshes, and not as blocks and bones.
    pub fn has_meshes(&self, actor: ActorId) -> bool {
        self.members.iter().any(|member| member.id == actor && member.stand_in.is_none())
    }

    /// The stage as it stands, through its live camera. Without one the view frames all the active
    /// actors, for a picture whose width over its height is `aspect`.
    pub fn picture(&self, stage: &Stage, aspect: f32) -> Picture {
        let scene = stage.scene();
        let camera = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
        let (mut objects, mut shining) = (Vec::new(), Vec::new());
        let (mut room, mut footprint) = (Bounds::EMPTY, Footprint::default());
        for member in &self.members {
            let Some(actor) = scene.get(member.id).filter(|actor| actor.is_active()) else {
                continue;
            };
            let is_eye = camera.is_some_and(|camera| camera.actor() == member.id);
            if !member.figure.fits(actor) || (is_eye && actor.rig().nodes().is_empty()) {
                continue;
            }
            let colour = member.stand_in.map(|usual| {
                let own = ["color", "colour", "tint"].iter().find_map(|name| {
                    match actor.property(name)? {
                        PropertyValue::Vector(parts) if parts.len() >= 3 => {
                            Some(Vec3::from_slice(&parts))
                        }
                        _ => None,
                    }
                });
                own.unwrap_or(usual).clamp(Vec3::ZERO, Vec3::ONE).map(simd::linear)
            });
            let look = member.figure.look(actor, &member.controls, colour);
            room = room.union(member.figure.pose(member.id, actor, &look, &mut objects));
            shining.extend(look.lights(actor));
            footprint = footprint.union(member.footprint);
        }
        shining.extend(self.lamps.iter().filter_map(|(id, light)| {
            Some(lamp::shining(light, scene.get(*id).filter(|actor| actor.is_active())?))
        }));
        let framing = Viewpoint::framing(room, aspect);
        let fade = self.own.and_then(|own| scene.get(own)?.number("fade")).unwrap_or(0.0);
        let Environment { unit, exposure, has_sun, .. } = self.environment;
        Picture {
            viewpoint: camera
                .map_or(framing, |camera| framing.mix(&camera.into(), camera.weight())),
            camera: camera.map(|camera| camera.actor()),
            fade: fade.clamp(0.0, 1.0),
            captions: Caption::all(stage),
            objects,
            lights: exposure.map(|exposure| SceneLights { shining, exposure, has_sun }),
            style: self.style,
            has_floor: footprint.is_floored(unit),
            unit,
        }
    }
}

impl Decoded {
    fn new(model: &Arc<Model>, shading: Shading, textures: &Textures) -> Self {
        let mut decoded = Self { model: model.clone(), figure: None, warnings: Vec::new() };
        let moves = !model.skins().is_empty() || !model.animations().is_empty();
        if shading == Shading::Skeleton && moves {
            return decoded;
        }
        match model.appearance() {
            Ok(mut appearance) => {
                if shading == Shading::Unlit {
                    // Light passes through glass, and its base colour does not.
                    appearance.materials.iter_mut().for_each(|it| it.transmission = 0.0);
                    appearance.controls.retain(|it| {
                        !matches!(it.1, Control::Material(_, MaterialValue::Transmission))
                    });
                }
                let mut warnings = std::mem::take(&mut appearance.warnings);
                let mut figure =
                    Figure::new(appearance, model.rig(), model.skins(), textures, &mut warnings);
                figure.expressions = model.expressions().cloned();
                let file =
                    model.file().map(|file| file.path().display().to_string()).unwrap_or_default();
                decoded.warnings = warnings.iter().map(|it| format!("`{file}`: {it}")).collect();
                decoded.figure = (!figure.is_empty()).then(|| Arc::new(figure));
            }
            Err(problem) => {
                decoded.warnings.push(format!("{}, so it is drawn as bones", problem.message()));
            }
        }
        decoded
    }
}

fn model_of(actor: &ActorAsset) -> Option<Arc<Model>> {
    actor.attachment::<Model>().filter(|it| it.rig().nodes().len() == actor.rig().nodes().len())
}

fn address(model: &Arc<Model>) -> usize {
    Arc::as_ptr(model).addr()
}
