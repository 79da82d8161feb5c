//! What the stage looks like at one moment, for a film or a terminal to draw.

mod figure;
mod solid;
#[cfg(test)]
mod test;
mod viewpoint;

use glam::Vec3;
use timeline_tracks::{
    kind::ActorAsset,
    scene::{Actor, ActorId, PropertyValue},
    stage::{Run, Stage},
    tracks::{
        animation::Model,
        camera::{Camera, CameraDriver},
        subtitle::SubtitleDriver,
    },
};

use figure::Figure;
pub(crate) use solid::{Bounds, Ray, Solid};
pub(crate) use viewpoint::Viewpoint;

/// The colours that actors get in turn, in sRGB.
const COSTUMES: [Vec3; 6] = [
    Vec3::new(0.13, 0.60, 0.67),
    Vec3::new(0.93, 0.42, 0.29),
    Vec3::new(0.56, 0.45, 0.85),
    Vec3::new(0.95, 0.72, 0.22),
    Vec3::new(0.40, 0.70, 0.35),
    Vec3::new(0.87, 0.40, 0.62),
];

/// One moment. It borrows nothing, so any thread can draw it.
pub(crate) struct Picture {
    pub viewpoint: Viewpoint,
    pub bodies: Vec<Body>,
    /// The side of the ground's squares.
    pub tile: f32,
    /// 0 is clear and 1 is black.
    pub fade: f32,
    pub captions: Vec<Caption>,
}

/// One active actor, in the world.
pub(crate) struct Body {
    pub colour: Vec3,
    pub solids: Vec<Solid>,
    pub sticks: Vec<[Vec3; 2]>,
    /// The centre and radius of a humanoid's head.
    pub head: Option<(Vec3, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Caption {
    pub speaker: Option<String>,
    pub text: String,
}

impl Caption {
    /// Those that are showing.
    pub fn all(stage: &Stage) -> Vec<Self> {
        let lines =
            stage.driver::<SubtitleDriver>().into_iter().flat_map(SubtitleDriver::subtitles);
        lines
            .map(|line| Self { speaker: line.speaker().map(Into::into), text: line.text().into() })
            .collect()
    }

    /// The text after its speaker's name.
    pub fn spoken(&self) -> String {
        match &self.speaker {
            Some(speaker) => format!("{speaker}: {}", self.text),
            None => self.text.clone(),
        }
    }
}

/// The figures of a run's actors, made once.
pub(crate) struct Cast {
    figures: Vec<(ActorId, Figure)>,
    own: Option<ActorId>,
    tile: f32,
}

impl Cast {
    pub fn new(run: &Run) -> Self {
        let id = |name: &str| run.stage().player(run.id()).ok()?.actor(name);
        let is_lens = |actor: &ActorAsset| {
            actor.attachment::<Camera>().is_some() && actor.rig().nodes().len() <= 1
        };
        let seen = run.sequence().actors().filter(|actor| !actor.is_own() && !is_lens(actor));
        let (mut figures, mut least) = (Vec::new(), None::<f32>);
        for (id, actor) in seen.filter_map(|actor| Some((id(actor.name())?, actor))) {
            let figure = Figure::new(actor);
            let size = figure.size() * actor.placement().scale.abs().max_element();
            if actor.attachment::<Model>().is_some() && size.is_normal() {
                least = Some(least.map_or(size, |least| least.min(size)));
            }
            figures.push((id, figure));
        }
        // Not every model is in metres.
        let tile = least.map_or(1.0, |size| 10_f32.powf((size.log10() - 0.2).round()));
        Self { figures, own: id(ActorAsset::OWN), tile }
    }

    /// The stage as it stands. `aspect` is the picture's width over its height.
    pub fn picture(&self, stage: &Stage, aspect: f32) -> Picture {
        let scene = stage.scene();
        let camera = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
        let (mut bodies, mut bounds) = (Vec::new(), Bounds::EMPTY);
        for (place, (id, figure)) in self.figures.iter().enumerate() {
            let is_eye = |actor: &Actor| {
                camera.is_some_and(|camera| camera.actor() == *id) && actor.rig().nodes().is_empty()
            };
            if let Some(actor) = scene.get(*id).filter(|actor| actor.is_active() && !is_eye(actor))
            {
                let colour = tint(actor).unwrap_or(COSTUMES[place % COSTUMES.len()]);
                bodies.push(figure.body(actor, colour));
                bounds = bounds.union(figure.room(actor));
            }
        }
        let framing = Viewpoint::framing(bounds, aspect);
        let viewpoint = camera.map_or(framing, |camera| {
            framing.mix(
                &Viewpoint::new(
                    camera.position(),
                    camera.rotation(),
                    camera.lens().fov,
                    camera.lens().near,
                ),
                camera.weight(),
            )
        });
        let fade = self.own.and_then(|own| scene.get(own)?.number("fade")).unwrap_or(0.0);
        Picture {
            viewpoint,
            bodies,
            tile: self.tile,
            fade: fade.clamp(0.0, 1.0),
            captions: Caption::all(stage),
        }
    }
}

fn tint(actor: &Actor) -> Option<Vec3> {
    ["color", "colour", "tint"].iter().find_map(|name| match actor.property(name)? {
        PropertyValue::Vector(parts) if parts.len() >= 3 => {
            Some(Vec3::from_slice(&parts).clamp(Vec3::ZERO, Vec3::ONE))
        }
        _ => None,
    })
}
