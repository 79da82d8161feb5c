//! An actor's `camera` key.

mod lens;

use std::sync::Arc;

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use self::lens::read_lens;
use super::mount::{FollowSpec, FrameSpec, Mount, MountKind, read_follow, read_frame};
use super::{ASPECT, Aim, Camera, Lens, NodeName, ROLL};
use crate::document::{KeyPath, ListOr, MapOr, Problem, Value, number, quote};
use crate::kind::{ActorAsset, ActorOrMark, Load, Outcome, Section};
use crate::tracks::animation::{self, Model};

/// Reads `camera` on actors, and declares the lens's numbers as their properties.
pub struct CameraSection;

#[derive(Deserialize, JsonSchema)]
pub struct CameraFileKeys {
    /// The shape that shots are composed for, as a number or as `16/9`, which is the default.
    #[schemars(with = "Option<AspectSchema>")]
    aspect: Option<Value>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "")]
#[expect(dead_code, reason = "it is only described")]
enum AspectSchema {
    Number(f32),
    Ratio(String),
}

/// The `aspect` of the sequence being loaded.
#[derive(Default)]
struct Aspect(Option<f32>);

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
    /// What it turns to face, with +Y up: an actor, a mark, a position, or `{ actor, node, position }`.
    look_at: Option<MapOr<ListOr<String, [f32; 3]>, AimSpec>>,
    /// Where its subject falls in the picture, from -1 to 1, with y up. Default: the middle, or as `frame` composes it.
    screen: Option<[f32; 2]>,
    /// Degrees about the line of sight, anticlockwise. Default: 0.
    roll: Option<f32>,
    /// An actor that it keeps a place beside, or `{ actor, offset, damping }`.
    follow: Option<MapOr<String, FollowSpec>>,
    /// Whom it places and aims itself to show, or `{ actor, size, over, angle, height }`.
    frame: Option<MapOr<ListOr<String, Vec<String>>, FrameSpec>>,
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
    type File = CameraFileKeys;
    type Actor = CameraActorKeys;

    fn read_file(&self, load: &mut Load, spec: CameraFileKeys, top: &KeyPath) -> Outcome {
        if let Some(aspect) = spec.aspect {
            load.state::<Aspect>().0 = Some(load.check(&top.key("aspect"), read_aspect(&aspect))?);
        }
        Ok(())
    }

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
    let (mount, screen) = (read_mount(load, actor, spec, &at), read_screen(load, spec, &at));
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
        mount: mount.clone().unwrap_or_default(),
        screen: screen.unwrap_or_default(),
        aspect: load.state::<Aspect>().0.unwrap_or(ASPECT),
    });
    let numbers = Lens::NAMES
        .into_iter()
        .zip(camera.lens.to_array())
        .chain(spec.roll.map(|roll| (ROLL, roll)));
    let missing = numbers.filter(|(name, _)| actor.rig().find_property(name).is_none());
    load.edit_rig(actor, &at, |rig| {
        for (name, number) in missing {
            rig.property(name, number);
        }
    })?;
    load.attach(actor, camera.clone());
    lens.and(node.transpose()).and(look_at.transpose()).and(mount).and(screen).map(|_| camera)
}

fn read_aspect(value: &Value) -> Result<f32, Problem> {
    let text = value
        .spelling()
        .ok_or_else(|| format!("expected a number or a ratio, found {}", value.describe()))?;
    let (width, height) = text.split_once(['/', ':', 'x']).unwrap_or((text, "1"));
    match number(width)? / number(height)? {
        aspect @ 0.05..=20.0 => Ok(aspect as f32),
        _ => Err(format!(
            "`aspect` is a width over a height from 0.05 to 20, such as `16/9`, not {}",
            quote(text)
        )
        .into()),
    }
}

fn read_mount(
    load: &mut Load,
    actor: &ActorAsset,
    spec: &CameraSpec,
    at: &KeyPath,
) -> Outcome<Option<Mount>> {
    let Some(frame) = &spec.frame else {
        return spec
            .follow
            .as_ref()
            .map(|it| read_follow(load, actor, it, &at.key("follow")))
            .transpose();
    };
    if let Some((key, _)) = [("follow", spec.follow.is_some()), ("look_at", spec.look_at.is_some())]
        .iter()
        .find(|it| it.1)
    {
        let problem =
            Problem::new(format!("`frame` places and aims the camera, so it takes no `{key}`"));
        return Err(load.error_in_key(
            &at.key(key),
            problem.with_hint("`follow` and `look_at` together do the same by hand"),
        ));
    }
    read_frame(load, actor, frame, &at.key("frame")).map(Some)
}

fn read_screen(load: &mut Load, spec: &CameraSpec, at: &KeyPath) -> Outcome<Option<Vec2>> {
    let Some(screen) = spec.screen.map(Vec2::from) else { return Ok(None) };
    if screen.abs().max_element() > 1.0 {
        return Err(load.error(
            &at.key("screen"),
            format!("a place on the screen is from -1 to 1, not {screen}"),
        ));
    } else if spec.look_at.is_none() && spec.frame.is_none() {
        load.warn_of_key(&at.key("screen"), "`screen` has no effect without `look_at` or `frame`");
    }
    Ok(Some(screen))
}

/// Warns of a track at `at` that keys a camera's own position or rotation, if that is never seen.
pub(crate) fn warn_of_overridden(
    load: &mut Load,
    actor: &ActorAsset,
    [position, rotation]: [bool; 2],
    at: &KeyPath,
) {
    let Some(camera) = actor.attachment::<Camera>().filter(|it| it.node.is_none()) else { return };
    let mount = camera
        .mount
        .as_ref()
        .map(|it| if matches!(it.kind, MountKind::Frame(_)) { "frame" } else { "follow" });
    let aim = camera.look_at.as_ref().map(|_| "look_at").or(mount.filter(|it| *it == "frame"));
    let (part, by, hint) = match (mount.filter(|_| position), aim.filter(|_| rotation)) {
        (Some(by), _) => {
            ("position", by, "to move it by hand, give it a `look_at` in place of that")
        }
        (_, Some(by)) => {
            ("rotation", by, "to tilt the view, key its `roll`; to shake it, add a `shake` track")
        }
        _ => return,
    };
    let problem = format!(
        "these keys are never seen: `{by}` overrides the {part} of camera {}",
        quote(actor.name())
    );
    load.warn(at, Problem::new(problem).with_hint(hint));
}

fn read_aim(
    load: &mut Load,
    camera: &ActorAsset,
    spec: &MapOr<ListOr<String, [f32; 3]>, AimSpec>,
    at: &KeyPath,
) -> Outcome<Aim> {
    let (target, node, offset) = match spec {
        MapOr::Short(ListOr::List(point)) => return Ok(Aim::Point((*point).into())),
        MapOr::Short(ListOr::Short(name)) => match load.actor_or_mark(name, at)? {
            ActorOrMark::Actor(actor) => (actor, None, None),
            ActorOrMark::Mark(mark) => return Ok(Aim::Mark(mark.transform().position)),
        },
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
