//! Poses in and out.

use std::mem::MaybeUninit;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use crate::actors::TlActor;
use crate::pointers::{ListOut, array, array_mut, needed};
use crate::stage::TlStage;
use crate::status::TlStatus;
use crate::values::{TlBool, TlMatrix, TlQuaternion, TlTransform, TlVector};

/// An actor as the last step left it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlActorState {
    /// Where it is in the world.
    pub placement: TlTransform,
    /// How far root motion took it in that step, in the world.
    pub root_translation: TlVector,
    /// How root motion turned it: the new rotation is this one times the old.
    pub root_rotation: TlQuaternion,
    /// An inactive actor is still posed, and is not to be drawn.
    pub is_active: TlBool,
}

/// Gives an actor's place in the world, its root motion, and whether it is active.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_state(
    stage: TlStage,
    actor: TlActor,
    state: Option<&mut MaybeUninit<TlActorState>>,
) -> TlStatus {
    stage.call(|host| {
        let actor = host.actor(actor.handle())?;
        needed("state", state)?.write(TlActorState {
            placement: actor.placement().into(),
            root_translation: cast(actor.root_delta().translation.to_array()),
            root_rotation: cast(actor.root_delta().rotation.to_array()),
            is_active: actor.is_active().into(),
        });
        Ok(())
    })
}

/// Gives each node's matrix in the actor's frame. Nothing is copied: this is the engine's own memory, aligned to 64 bytes.
///
/// Ownership: lent until the next call that changes the stage, such as a step. Many actors' can be held at once.
/// Threads: any; calls on one stage take turns. Any threads may read the matrices while they are lent.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_matrices(
    stage: TlStage,
    actor: TlActor,
    matrices: Option<&mut MaybeUninit<*const TlMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.call(|host| {
        ListOut::new("matrices", matrices, count)?
            .write(cast_slice(host.matrices(actor.handle())?));
        Ok(())
    })
}

/// Writes each node's transform in its parent's frame. `count` must be the actor's `node_count`.
///
/// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_pose(
    stage: TlStage,
    actor: TlActor,
    pose: *mut TlTransform,
    count: usize,
) -> TlStatus {
    stage.call(|host| {
        Ok(host.write_pose(
            actor.handle(),
            cast_slice_mut(unsafe { array_mut("pose", pose, count) }?),
        )?)
    })
}

/// Writes the skinning matrix of each joint of one skin. `count` must be the skin's `joint_count`.
///
/// They take a vertex from the mesh's frame to the actor's, so draw with the actor's placement as the model matrix.
///
/// Ownership: works them out straight into your array, which may be a mapped buffer. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_skinning(
    stage: TlStage,
    actor: TlActor,
    skin: usize,
    matrices: *mut TlMatrix,
    count: usize,
) -> TlStatus {
    stage.call(|host| {
        let out = unsafe { array_mut("matrices", matrices, count) }?;
        Ok(host.write_skin(actor.handle(), skin, cast_slice_mut(out))?)
    })
}

/// Writes the morph weights of each node in turn. `count` must be the actor's `morph_count`.
///
/// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_morphs(
    stage: TlStage,
    actor: TlActor,
    weights: *mut f32,
    count: usize,
) -> TlStatus {
    stage.call(|host| {
        Ok(host.write_morphs(actor.handle(), unsafe { array_mut("weights", weights, count) }?)?)
    })
}

/// Writes 1 for each node that is shown, and 0 for each that is hidden or under one that is. `count` must be the
/// actor's `node_count`.
///
/// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_visibility(
    stage: TlStage,
    actor: TlActor,
    shown: *mut u8,
    count: usize,
) -> TlStatus {
    stage.call(|host| {
        Ok(host.write_visibility(actor.handle(), unsafe { array_mut("shown", shown, count) }?)?)
    })
}

/// Gives one node's transform in the world, as for something that is held in a hand.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_node_in_world(
    stage: TlStage,
    actor: TlActor,
    node: usize,
    transform: Option<&mut MaybeUninit<TlTransform>>,
) -> TlStatus {
    stage.call(|host| {
        needed("transform", transform)?.write(cast(host.world_transform(actor.handle(), node)?));
        Ok(())
    })
}

/// Supplies the pose that sequences blend over, from your own animator. It shows from the next step, and stays
/// until it is replaced or withdrawn. With a `morph_count` of 0 the morph targets are at rest.
///
/// Ownership: the arrays are copied. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_actor_supply_pose(
    stage: TlStage,
    actor: TlActor,
    pose: *const TlTransform,
    count: usize,
    morphs: *const f32,
    morph_count: usize,
) -> TlStatus {
    stage.call(|host| {
        let (pose, morphs) =
            unsafe { (array("pose", pose, count)?, array("morphs", morphs, morph_count)?) };
        Ok(host.supply_pose(actor.handle(), cast_slice(pose), morphs)?)
    })
}

/// Withdraws the supplied pose, so that the rest pose lies beneath again.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_withdraw_pose(stage: TlStage, actor: TlActor) -> TlStatus {
    stage.call(|host| Ok(host.withdraw_pose(actor.handle())?))
}

/// Does less for an actor: it is posed in every `interval` steps, which is 1 at first, and its matrices are worked
/// out only with `keeps_matrices`. Its place and its events still follow each step.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_detail(
    stage: TlStage,
    actor: TlActor,
    interval: u32,
    keeps_matrices: TlBool,
) -> TlStatus {
    stage.call(|host| {
        let (actor, keeps) = (host.actor_mut(actor.handle())?, keeps_matrices != 0);
        actor.set_pose_interval(interval);
        if keeps == actor.matrices().is_empty() {
            actor.set_keeps_matrices(keeps);
        }
        Ok(())
    })
}

/// Sets whether root motion moves an actor, as it does at first. If not, the actor stays where you put it, and
/// `tl_actor_state` gives each step's travel for your character controller.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_applies_root_motion(
    stage: TlStage,
    actor: TlActor,
    applies: TlBool,
) -> TlStatus {
    stage.call(|host| {
        Ok(host.actor_mut(actor.handle()).map(|it| it.set_applies_root_motion(applies != 0))?)
    })
}
