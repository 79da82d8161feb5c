//! An actor's `camera` key.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Aim, Camera, Lens, NodeName};
use crate::document::{KeyPath, ListOr, MapOr, NoKeys, Problem, quote};
use crate::kind::{ActorAsset, Load, Outcome, Section};
use crate::scene::PropertyValue;
use crate::tracks::animation::{self, Model};

/// Reads `camera` on actors, and declares the lens's numbers as their properties.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraSection;

#[derive(Deserialize, JsonSchema)]
pub struct CameraActorKeys {
    /// Makes the actor a camera, looking down −Z. The numbers can be keyed as properties.
    camera: Option<CameraSpec>,
}

/// A lens, and what it looks at.
#[derive(Default, Deserialize, JsonSchema)]
#[schemars(rename = "Camera")]
pub(super) struct CameraSpec {
    /// The vertical field of view, in degrees. Default: 60.
    fov: Option<f32>,
    /// The distance to the near plane. Default: 0.1.
    near: Option<f32>,
    /// The distance to the far plane. Default: 1000.
    far: Option<f32>,
    /// The distance that is in focus. Default: 10.
    focus_distance: Option<f32>,
    /// The aperture. Default: 5.6.
    f_stop: Option<f32>,
    /// What it turns to face, with +Y up: an actor, a position, or `{ actor, node, position }`.
    look_at: Option<MapOr<ListOr<String, [f32; 3]>, AimSpec>>,
    /// The node that carries the lens. Default: the model's first camera, or else the actor itself.
    node: Option<String>,
}

/// A point on an actor.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "LookAt")]
struct AimSpec {
    /// Whom the camera faces.
    actor: String,
    /// One of its nodes or humanoid roles. Default: the actor itself.
    node: Option<String>,
    /// An offset in the frame of that node or actor. Default: `[0, 0, 0]`.
    position: Option<[f32; 3]>,
}

impl Section for CameraSection {
    type File = NoKeys;
    type Actor = CameraActorKeys;

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, spec: CameraActorKeys) -> Outcome {
        spec.camera.map_or(Ok(()), |spec| declare(load, actor, &spec).map(drop))
    }
}

/// Makes an actor a camera. It becomes one even if a key is wrong, so that one mistake gives one error.
pub(super) fn declare(
    load: &mut Load,
    actor: &ActorAsset,
    spec: &CameraSpec,
) -> Outcome<Arc<Camera>> {
    let at = actor.path().key("camera");
    let node = spec.node.as_ref().map(|name| find_node(load, actor, name, &at.key("node")));
    let look_at = spec.look_at.as_ref().map(|aim| read_aim(load, actor, aim, &at.key("look_at")));
    let named = node.clone().and_then(Result::ok);

    let model =
        actor.attachment::<Model>().filter(|model| model.rig().shares_nodes_with(actor.rig()));
    let mut modelled = model.iter().flat_map(|model| model.cameras());
    let modelled =
        modelled.find(|camera| named.as_ref().is_none_or(|node| node.index == camera.node));
    let usual = Lens::default();
    let usual = modelled.map_or(usual, |camera| Lens {
        fov: camera.fov.unwrap_or(usual.fov),
        near: camera.near,
        far: camera.far.unwrap_or(usual.far.max(camera.near * 2.0)),
        ..usual
    });
    let lens = read_lens(load, actor, spec, usual, &at);
    let written = [spec.fov, spec.near, spec.far];
    if modelled.is_some_and(|camera| camera.fov.is_none()) && spec.fov.is_none() {
        let problem = format!(
            "the model's camera is orthographic, and becomes a perspective one of {}°",
            usual.fov
        );
        load.warn(&at, Problem::new(problem).with_hint("give it a `fov` under `camera`"));
    }
    let keyed = std::array::from_fn(|number| {
        let name = &modelled?.properties.as_ref()?[number];
        (written[number].is_none() && actor.rig().find_property(name).is_some())
            .then(|| name.clone())
    });

    let camera = Arc::new(Camera {
        keyed,
        lens: lens.unwrap_or(usual),
        node: named.or(modelled.map(|camera| NodeName::new(actor.rig(), camera.node))),
        look_at: look_at.clone().and_then(Result::ok),
    });
    let numbers = Lens::NAMES.into_iter().zip(camera.lens.to_array());
    let missing = numbers.filter(|(name, _)| actor.rig().find_property(name).is_none());
    load.edit_rig(actor, &at, |rig| {
        for (name, number) in missing {
            rig.property(name, number);
        }
    })?;
    load.attach(actor, camera.clone());
    lens.and(node.transpose()).and(look_at.transpose()).map(|_| camera)
}

fn read_lens(
    load: &mut Load,
    actor: &ActorAsset,
    spec: &CameraSpec,
    usual: Lens,
    at: &KeyPath,
) -> Outcome<Lens> {
    let written = [spec.fov, spec.near, spec.far, spec.focus_distance, spec.f_stop];
    let (mut numbers, mut outcome) = (usual.to_array(), Ok(()));
    for ((name, written), number) in Lens::NAMES.into_iter().zip(written).zip(&mut numbers) {
        let declared =
            actor.rig().find_property(name).map(|i| actor.rig().properties()[i].default());
        match lens_number(name, written, declared) {
            Ok(given) => *number = given.unwrap_or(*number),
            Err(problem) if written.is_some() => outcome = Err(load.error(&at.key(name), problem)),
            Err(problem) => {
                outcome = Err(load.error(&actor.path().key("properties").key(name), problem));
            }
        }
    }
    let lens = outcome.map(|()| Lens::from_array(numbers))?;
    if lens.far <= lens.near {
        let problem =
            format!("`far` must lie beyond `near`, but they are {} and {}", lens.far, lens.near);
        return Err(load.error(&at.key(if spec.far.is_some() { "far" } else { "near" }), problem));
    }
    Ok(lens)
}

/// One of the numbers, which may be written under `camera` or declared as a property.
fn lens_number(
    name: &str,
    written: Option<f32>,
    declared: Option<&PropertyValue>,
) -> Result<Option<f32>, Problem> {
    let number = match (written, declared) {
        (None, None) => return Ok(None),
        (Some(number), None) | (None, Some(&PropertyValue::Number(number))) => number,
        (Some(number), Some(same)) if *same == PropertyValue::Number(number) => number,
        (Some(_), Some(_)) => {
            let problem = Problem::new(format!("`{name}` has another value under `properties`"));
            return Err(
                problem.with_hint("remove that one: a lens's numbers are properties already")
            );
        }
        (None, Some(other)) => {
            return Err(format!("a camera's `{name}` is a number, not {}", other.kind()).into());
        }
    };
    if name == "fov" && (number <= 0.0 || number >= 180.0) {
        Err(format!("`fov` is in degrees, above 0 and below 180, not {number}").into())
    } else if number <= 0.0 {
        Err(format!("`{name}` must be above 0, not {number}").into())
    } else {
        Ok(Some(number))
    }
}

fn read_aim(
    load: &mut Load,
    camera: &ActorAsset,
    spec: &MapOr<ListOr<String, [f32; 3]>, AimSpec>,
    at: &KeyPath,
) -> Outcome<Aim> {
    let (target, node, offset) = match spec {
        MapOr::Short(ListOr::List(point)) => return Ok(Aim::Point((*point).into())),
        MapOr::Short(ListOr::Short(name)) => (load.actor(name, at)?, None, None),
        MapOr::Map(AimSpec { actor, node, position }) => {
            (load.actor(actor, &at.key("actor"))?, node.as_ref(), *position)
        }
    };
    if target.name() == camera.name() && node.is_none() && offset.is_none() {
        return Err(
            load.error(at, format!("camera {} cannot look at itself", quote(camera.name())))
        );
    }
    let node = node.map(|name| find_node(load, &target, name, &at.key("node"))).transpose()?;
    Ok(Aim::Actor { name: target.name().into(), node, offset: offset.unwrap_or_default().into() })
}

fn find_node(load: &mut Load, actor: &ActorAsset, name: &str, at: &KeyPath) -> Outcome<NodeName> {
    let node = NodeName::new(actor.rig(), animation::find_node(load, actor, name, at)?);
    Ok(NodeName { written: name.to_owned(), ..node })
}
