//! Skeletons that the host describes.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use timeline_host::SkeletonNode;
use timeline_tracks::scene::Rig;

use crate::pointers::{array, needed, optional_text, text};
use crate::registry::Registry;
use crate::status::{Failure, Result, TlStatus, guard};
use crate::values::{TlBool, TlTransform};

/// A skeleton of your own, which any number of actors can share.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSkeleton {
    /// Opaque.
    pub id: u64,
}

pub(crate) static SKELETONS: Registry<Arc<Rig>> = Registry::new("skeleton");

/// The `parent` of a node that has none.
pub const TL_NO_PARENT: i32 = -1;

/// One node of a skeleton.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlNode {
    /// What animations find it by. In a model it may be empty or repeat.
    pub name: *const c_char,
    /// In a skeleton of yours: its humanoid role, such as `left_hand`, where its name does not tell. Otherwise null.
    pub role: *const c_char,
    /// The name of each of its morph targets. In a model they may be empty.
    pub morphs: *const *const c_char,
    /// How many there are.
    pub morph_count: usize,
    /// The index of its parent, which may come later, or `TL_NO_PARENT`.
    pub parent: i32,
    /// Its transform at rest, in its parent's frame.
    pub rest: TlTransform,
}

impl TlNode {
    /// Its pointers must be valid or null.
    unsafe fn read(&self) -> Result<SkeletonNode> {
        let name = unsafe { text("name", self.name) }?;
        let parent = (self.parent != TL_NO_PARENT).then(|| usize::try_from(self.parent));
        let parent = parent.transpose().map_err(|_| {
            Failure::new(
                TlStatus::Index,
                format_args!("node {name:?} has the parent {}", self.parent),
            )
        })?;
        let morphs = unsafe { array("morphs", self.morphs, self.morph_count) }?.iter();
        let morphs = morphs.map(|morph| Ok(unsafe { text("morphs[]", *morph) }?.to_owned()));
        Ok(SkeletonNode {
            name: name.to_owned(),
            parent,
            rest: bytemuck::cast(self.rest),
            morphs: morphs.collect::<Result<_>>()?,
            role: unsafe { optional_text("role", self.role) }?.map(str::to_owned),
        })
    }
}

/// Makes a skeleton. Its nodes keep your order in every pose. With `retarget`, other rigs' animations are adapted
/// to its rest pose and proportions.
///
/// Ownership: the nodes are copied. Free the skeleton with `tl_skeleton_free`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_skeleton_new(
    nodes: *const TlNode,
    count: usize,
    retarget: TlBool,
    skeleton: Option<&mut MaybeUninit<TlSkeleton>>,
) -> TlStatus {
    guard(|| {
        let skeleton = needed("skeleton", skeleton)?;
        let nodes = unsafe { array("nodes", nodes, count) }?.iter();
        let nodes: Vec<_> = nodes.map(|node| unsafe { node.read() }).collect::<Result<_>>()?;
        let rig = timeline_host::skeleton(&nodes, retarget != 0)?;
        skeleton.write(TlSkeleton { id: SKELETONS.add(rig) });
        Ok(())
    })
}

/// Frees a skeleton. The null handle is passed over.
///
/// Ownership: its actors live on. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_skeleton_free(skeleton: TlSkeleton) -> TlStatus {
    guard(|| SKELETONS.free(skeleton.id))
}
