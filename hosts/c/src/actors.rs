//! Adding and finding actors, describing them, and setting what lasts of them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_host::Handle;
use timeline_tracks::animator::Parameter;
use timeline_tracks::scene::{Node, Rig};
use timeline_tracks::timeline_core::ParameterValue;
use timeline_tracks::tracks::animation::Skin;

use crate::lent::Arena;
use crate::pointers::{ListOut, needed, text};
use crate::sequence::TlSequence;
use crate::skeleton::{SKELETONS, TL_NO_PARENT, TlNode, TlSkeleton};
use crate::stage::TlStage;
use crate::status::{Failure, TlStatus};
use crate::values::{TlBool, TlNamedValue, TlTransform, TlValue};

/// Something on a stage that sequences drive: a character, a prop, a camera or a light.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlActor {
    /// Opaque. An actor always has the same one, so it can be compared and used as a key.
    pub id: u64,
}

impl TlActor {
    pub(crate) fn handle(self) -> Handle {
        Handle(self.id)
    }

    pub(crate) fn of(handle: impl Into<Option<Handle>>) -> Self {
        Self { id: handle.into().map_or(0, |handle| handle.0) }
    }
}

/// The joints that deform some of a model's meshes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSkin {
    /// It may be empty.
    pub name: *const c_char,
    /// The node of each joint, in the order in which the vertices number them.
    pub joints: *const usize,
    /// How many there are.
    pub joint_count: usize,
    /// The nodes whose meshes it deforms.
    pub meshes: *const usize,
    /// How many there are.
    pub mesh_count: usize,
}

/// What does not change of an actor, except by a reload.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlActorInfo {
    /// Its name on the stage, which need not be unique.
    pub name: *const c_char,
    /// The path in the loader of its model, for you to draw, or null.
    pub model: *const c_char,
    /// Its nodes, in the order of its model or its skeleton.
    pub nodes: *const TlNode,
    /// How many there are.
    pub node_count: usize,
    /// How many morph targets they have together.
    pub morph_count: usize,
    /// Its model's skins.
    pub skins: *const TlSkin,
    /// How many there are.
    pub skin_count: usize,
}

/// Adds an actor with a skeleton of yours, or with no nodes if that is the null handle. Sequences played afterwards
/// take it in place of their own actor of that name.
///
/// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_add_actor(
    stage: TlStage,
    name: *const c_char,
    skeleton: TlSkeleton,
    actor: Option<&mut MaybeUninit<TlActor>>,
) -> TlStatus {
    stage.call(|host| {
        let (name, actor) = (unsafe { text("name", name) }?, needed("actor", actor)?);
        let rig =
            if skeleton.id == 0 { Rig::empty() } else { (*SKELETONS.get(skeleton.id)?).clone() };
        actor.write(TlActor::of(host.add_actor(name, &rig)));
        Ok(())
    })
}

/// Adds an actor as a sequence declares it, with its model and its animator. Each call adds another.
///
/// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_spawn(
    stage: TlStage,
    sequence: TlSequence,
    part: *const c_char,
    actor: Option<&mut MaybeUninit<TlActor>>,
) -> TlStatus {
    stage.call(|host| {
        let (part, actor) = (unsafe { text("part", part) }?, needed("actor", actor)?);
        actor.write(TlActor::of(host.spawn(&sequence.get()?, part)?));
        Ok(())
    })
}

/// Finds the first actor of this name.
///
/// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_find_actor(
    stage: TlStage,
    name: *const c_char,
    actor: Option<&mut MaybeUninit<TlActor>>,
) -> TlStatus {
    stage.call(|host| {
        needed("actor", actor)?
            .write(TlActor::of(host.find_actor(unsafe { text("name", name) }?)?));
        Ok(())
    })
}

/// Lists a stage's actors.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_actors(
    stage: TlStage,
    actors: Option<&mut MaybeUninit<*const TlActor>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        ListOut::new("actors", actors, count)?
            .write(loans.actors.fill(host.actors(), |actor, _| TlActor::of(actor)));
        Ok(())
    })
}

/// Takes an actor off the stage. Each play that has a part for it gives a `TL_EVENT_KIND_VANISHED`, and plays on.
///
/// Ownership: frees the actor. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_remove(stage: TlStage, actor: TlActor) -> TlStatus {
    stage.call(|host| Ok(host.remove_actor(actor.handle())?))
}

/// Describes an actor. Call it when you bind the actor, and not in each frame.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_info(
    stage: TlStage,
    actor: TlActor,
    info: Option<&mut MaybeUninit<TlActorInfo>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (info, handle) = (needed("info", info)?, actor.handle());
        let (actor, model) = (host.actor(handle)?, host.model(handle)?);
        let arena = loans.actor_info.cleared();
        let nodes: Vec<_> = actor.rig().nodes().iter().map(|it| node(it, arena)).collect();
        let skins: Vec<_> =
            model.iter().flat_map(|it| it.skins()).map(|it| skin(it, arena)).collect();
        info.write(TlActorInfo {
            name: arena.text(actor.name()),
            model: arena.optional_text(host.model_path(handle)?.as_deref()),
            node_count: nodes.len(),
            nodes: arena.array(nodes),
            morph_count: host.morph_count(handle)?,
            skin_count: skins.len(),
            skins: arena.array(skins),
        });
        Ok(())
    })
}

fn node(node: &Node, arena: &mut Arena) -> TlNode {
    let name_of = |index| node.morph_names().get(index).map_or("", String::as_str);
    let (morphs, morph_count) = arena.texts((0..node.morph().len()).map(name_of));
    TlNode {
        name: arena.text(node.name()),
        role: std::ptr::null(),
        morphs,
        morph_count,
        parent: node.parent().map_or(TL_NO_PARENT, |parent| parent as i32),
        rest: node.rest().into(),
    }
}

fn skin(skin: &Skin, arena: &mut Arena) -> TlSkin {
    TlSkin {
        name: arena.text(skin.name()),
        joints: arena.array(skin.joints().to_vec()),
        joint_count: skin.joints().len(),
        meshes: arena.array(skin.nodes().to_vec()),
        mesh_count: skin.nodes().len(),
    }
}

/// Sets where an actor stands when nothing moves it.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_placement(
    stage: TlStage,
    actor: TlActor,
    placement: Option<&TlTransform>,
) -> TlStatus {
    stage.call(|host| {
        Ok(host
            .set_placement(actor.handle(), bytemuck::cast_ref(needed("placement", placement)?))?)
    })
}

/// Sets whether an actor is active when nothing says otherwise.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_active(
    stage: TlStage,
    actor: TlActor,
    is_active: TlBool,
) -> TlStatus {
    stage.call(|host| Ok(host.actor_mut(actor.handle()).map(|it| it.set_active(is_active != 0))?))
}

/// Sets whether a node, with all under it, is shown when nothing says otherwise.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_visible(
    stage: TlStage,
    actor: TlActor,
    node: usize,
    is_visible: TlBool,
) -> TlStatus {
    stage.call(|host| Ok(host.set_visible(actor.handle(), node, is_visible != 0)?))
}

/// Lists an actor's properties as they are now, in the order declared.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_properties(
    stage: TlStage,
    actor: TlActor,
    properties: Option<&mut MaybeUninit<*const TlNamedValue>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let found = host.actor(actor.handle())?.properties();
        ListOut::new("properties", properties, count)?
            .write(loans.actor_properties.fill(found, TlNamedValue::of_property));
        Ok(())
    })
}

/// Sets the value that a property has when nothing drives it. An actor of yours gains the properties of each part
/// that it plays.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_set_property(
    stage: TlStage,
    actor: TlActor,
    name: *const c_char,
    value: Option<&TlValue>,
) -> TlStatus {
    stage.call(|host| {
        let (name, value) = unsafe { (text("name", name)?, needed("value", value)?.property()?) };
        Ok(host.set_property(actor.handle(), name, value)?)
    })
}

/// Sets a parameter of an actor's animator to a number or a boolean. True also sets a trigger.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_set_animator_parameter(
    stage: TlStage,
    actor: TlActor,
    name: *const c_char,
    value: Option<&TlValue>,
) -> TlStatus {
    stage.call(|host| {
        let (name, value) = unsafe { (text("name", name)?, needed("value", value)?.parameter()?) };
        let value = match value {
            ParameterValue::Number(number) => Parameter::Float(number as f32),
            ParameterValue::Bool(on) => Parameter::Bool(on),
            ParameterValue::Text(_) => {
                return Err(Failure::new(
                    TlStatus::Value,
                    "an animator's parameter cannot be text",
                ));
            }
        };
        Ok(host.set_animator_parameter(actor.handle(), name, value)?)
    })
}
