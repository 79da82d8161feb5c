mod parts;
#[cfg(test)]
mod test;
mod travel;

use std::sync::Arc;

pub(crate) use travel::Travel;

use fearless_simd::Level;
use glam::{Mat4, Quat, Vec3};

use super::{Identity, Pose, PropertyKind, PropertyValue, Rig, RootDelta, Transform};
use timeline_pose::{Ahead, Matrices, local_to_model};

/// Why an actor refused a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ActorError {
    #[error("actor {actor:?} has no property {property:?}")]
    UnknownProperty { actor: String, property: String },
    #[error("property {property:?} of actor {actor:?} is {expected}, not {found}")]
    WrongKind { actor: String, property: String, expected: PropertyKind, found: PropertyKind },
    #[error("property {property:?} of actor {actor:?} cannot take a number that is not finite")]
    NotFinite { actor: String, property: String },
    #[error("the pose is of other nodes than those of actor {actor:?}")]
    OtherRig { actor: String },
}

/// Something that sequences drive: a character, a prop, a camera.
///
/// An actor has *base* values, which the host sets and which last, and *current* values, which
/// each step builds afresh over the base. Setting a base value shows at once, until the next step
/// lays something over it. The matrices always match the current pose.
///
/// Methods that take a node index panic if the rig has no such node.
#[derive(Clone, Debug)]
pub struct Actor {
    pose: Pose,
    matrices: Matrices,
    /// `None` while it equals the rest pose, which actors share. Its placement is not used.
    base: Option<Box<Pose>>,
    supplied: Option<Box<Pose>>,
    /// Rotations that nested sequences have left over the base pose, which then is not `None`.
    kept_joints: Vec<(usize, Quat)>,
    base_placement: Transform,
    root_delta: RootDelta,
    /// The current pose may differ from the pose beneath.
    driven: bool,
    /// The current pose has been edited since it was built.
    corrected: bool,
    pose_interval: u32,
    active: bool,
    base_active: bool,
    hidden: Option<Box<parts::Hidden>>,
    travel: Option<Box<travel::Travel>>,
    name: String,
}

impl Actor {
    /// An active actor at the origin, in its rest pose.
    pub fn new(name: impl Into<String>, rig: Arc<Rig>) -> Self {
        let pose = Pose::rest(&rig);
        let mut matrices = Matrices::new(rig.nodes().len());
        pose.write_matrices(&mut matrices);
        Self {
            pose,
            matrices,
            base: None,
            supplied: None,
            kept_joints: Vec::new(),
            base_placement: Transform::IDENTITY,
            root_delta: RootDelta::NONE,
            driven: false,
            corrected: false,
            pose_interval: 1,
            active: true,
            base_active: true,
            hidden: parts::Hidden::by_properties(&rig),
            travel: None,
            name: name.into(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its nodes and properties.
    #[inline]
    pub fn rig(&self) -> &Arc<Rig> {
        self.pose.rig()
    }

    /// The current pose.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Each node's matrix in the actor's frame, by node index. It is empty while they are
    /// [left out](Self::set_keeps_matrices).
    #[inline]
    pub fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    /// Where the actor is now, in the world.
    pub fn placement(&self) -> Transform {
        self.pose.placement()
    }

    /// A node's transform in the world. Shear is dropped.
    pub fn world_transform(&self, node: usize) -> Transform {
        self.pose.world(node)
    }

    /// A node's position in the world.
    pub fn world_position(&self, node: usize) -> Vec3 {
        let known = self.matrices.get(node).map(|matrix| matrix.w_axis.truncate());
        self.placement().transform_point(known.unwrap_or_else(|| self.pose.model(node).position))
    }

    /// A property's current value.
    pub fn property(&self, name: &str) -> Option<PropertyValue> {
        Some(self.pose.property(self.rig().find_property(name)?))
    }

    /// The current value of a property that is one number.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.pose.numbers(self.rig().find_property(name)?) {
            [number] => Some(*number),
            _ => None,
        }
    }

    /// Every property's name and current value, in the order declared.
    pub fn properties(&self) -> impl Iterator<Item = (&str, PropertyValue)> {
        let declared = self.rig().properties().iter().enumerate();
        declared.map(|(index, property)| (property.name(), self.pose.property(index)))
    }

    /// Whether it is active now. An inactive actor is still posed.
    pub fn is_active(&self) -> bool {
        self.active
    }

    /// How far root motion moved it in the last step, or would have if it is left to the host.
    pub fn root_delta(&self) -> RootDelta {
        self.root_delta
    }
}

/// Doing less for an actor that is far away, or whose host needs only its local transforms.
impl Actor {
    /// Says whether steps work out its [matrices](Self::matrices), as they do at first.
    pub fn set_keeps_matrices(&mut self, keeps: bool) {
        self.matrices = Matrices::new(if keeps { self.rig().nodes().len() } else { 0 });
        self.update_matrices(Ahead::default());
    }

    /// Has a stage pose it only in every so many steps; 1 at first. Actors with one interval take
    /// turns. Its placement, root motion and events still follow every step, and so does its pose
    /// while a constraint corrects it.
    pub fn set_pose_interval(&mut self, steps: u32) {
        self.pose_interval = steps.max(1);
    }

    /// Takes these settings from another actor.
    pub(crate) fn copy_detail_from(&mut self, other: &Self) {
        self.set_keeps_matrices(other.matrices.len() == other.rig().nodes().len());
        self.pose_interval = other.pose_interval;
        self.travel.clone_from(&other.travel);
    }

    #[inline]
    pub(crate) fn is_always_posed(&self) -> bool {
        self.pose_interval == 1
    }

    /// Whether its interval lets it keep its pose on this turn.
    #[inline]
    pub(crate) fn sits_out(&self, turn: u64) -> bool {
        let is_turn = self.pose_interval == 1 || turn.is_multiple_of(self.pose_interval.into());
        !is_turn && self.driven && !self.corrected
    }

    #[inline]
    fn update_matrices(&mut self, ahead: Ahead) {
        if !self.matrices.is_empty() {
            local_to_model(Level::new(), &self.pose, &mut self.matrices, ahead);
        }
    }
}

/// Base values.
impl Actor {
    /// Where the actor stands when nothing moves it. While root motion alone moves it, that takes in
    /// the travel so far.
    pub fn base_placement(&self) -> Transform {
        self.travel().and_then(|travel| travel.at).unwrap_or(self.base_placement)
    }

    /// Sets where the actor stands when nothing moves it. One that root motion alone is moving is
    /// put there, and travels on from there.
    pub fn set_placement(&mut self, placement: Transform) {
        match self.travel().and_then(|travel| travel.at) {
            Some(at) if at == placement => {}
            Some(at) => {
                let is_unmoved = at == self.base_placement;
                self.arrive_at(
                    placement,
                    if is_unmoved {
                        Transform::IDENTITY
                    } else {
                        self.base_placement.localize(&at)
                    },
                );
                self.travel_mut().blend.layers.clear();
            }
            None => self.base_placement = placement,
        }
        self.pose.set_placement(placement);
    }

    /// Whether it is active when nothing says otherwise.
    pub fn base_active(&self) -> bool {
        self.base_active
    }

    /// Sets whether it is active when nothing says otherwise.
    pub fn set_active(&mut self, active: bool) {
        (self.base_active, self.active) = (active, active);
    }

    /// Sets the value that a property has when nothing drives it.
    pub fn set_property(
        &mut self,
        name: &str,
        value: impl Into<PropertyValue>,
    ) -> Result<(), ActorError> {
        let value = value.into();
        let names = || (self.name.clone(), name.to_owned());
        let Some(index) = self.rig().find_property(name) else {
            let (actor, property) = names();
            return Err(ActorError::UnknownProperty { actor, property });
        };
        let (expected, found) = (self.rig().properties()[index].kind(), value.kind());
        if expected != found {
            let (actor, property) = names();
            return Err(ActorError::WrongKind { actor, property, expected, found });
        }
        if !value.numbers().iter().all(|number| number.is_finite()) {
            let (actor, property) = names();
            return Err(ActorError::NotFinite { actor, property });
        }
        self.base_mut().set_property(index, &value);
        self.pose.set_property(index, &value);
        Ok(())
    }

    /// A copy of the base pose, with the placement from which any travel under way began.
    pub fn base_pose(&self) -> Pose {
        let mut pose = self.base.as_deref().cloned().unwrap_or_else(|| Pose::rest(self.rig()));
        pose.set_placement(self.base_placement);
        pose
    }

    /// Changes the base pose and placement. The change shows at the next step.
    ///
    /// # Panics
    /// If `edit` replaces the pose with one of another rig.
    pub fn edit_base_pose(&mut self, edit: impl FnOnce(&mut Pose)) {
        let (placement, rig) = (self.base_placement, self.rig().id());
        let base = self.base_mut();
        base.set_placement(placement);
        edit(base);
        assert_eq!(base.rig().id(), rig, "an actor keeps its rig");
        self.base_placement = base.placement();
        self.driven = true;
    }

    /// Supplies the node transforms and morph weights that sequences blend over, from the host's
    /// own animation system. They stay until replaced, or withdrawn with `None`.
    pub fn supply_pose(&mut self, pose: Option<&Pose>) -> Result<(), ActorError> {
        match (pose, &mut self.supplied) {
            (None, supplied) => *supplied = None,
            (Some(pose), _) if !pose.rig().shares_nodes_with(self.pose.rig()) => {
                return Err(ActorError::OtherRig { actor: self.name.clone() });
            }
            (Some(pose), Some(supplied)) => supplied.copy_from(pose),
            (Some(pose), supplied) => *supplied = Some(Box::new(pose.clone())),
        }
        self.driven = true;
        Ok(())
    }

    /// The pose that the host supplied, if any.
    pub fn supplied_pose(&self) -> Option<&Pose> {
        self.supplied.as_deref()
    }

    /// The base pose without its placement. `None` while it is the rest pose.
    pub(crate) fn base(&self) -> Option<&Pose> {
        self.base.as_deref()
    }

    /// Returns the base pose to rest, at a placement.
    pub(crate) fn reset_base(&mut self, placement: Transform) {
        self.base.iter_mut().for_each(|base| base.reset());
        (self.base_placement, self.root_delta, self.driven) = (placement, RootDelta::NONE, true);
    }

    pub(crate) fn kept_joints(&self) -> &[(usize, Quat)] {
        &self.kept_joints
    }

    pub(super) fn set_kept_joints(&mut self, joints: impl Iterator<Item = (usize, Quat)>) {
        self.kept_joints.clear();
        self.kept_joints.extend(joints);
        self.base_mut();
        (self.driven, self.corrected) = (true, true);
    }

    /// Whether all of these joints are kept, and nothing lies over them.
    pub(crate) fn shows_kept(&self, joints: &[usize]) -> bool {
        joints.iter().all(|&it| self.kept_joints.contains(&(it, self.pose.local(it).rotation)))
    }

    fn base_mut(&mut self) -> &mut Pose {
        self.base.get_or_insert_with(|| Box::new(Pose::rest(self.pose.rig())))
    }
}

/// Current values, for the code that drives outputs.
impl Actor {
    /// Builds the current pose afresh: `build` starts from the base pose under the supplied one.
    #[inline]
    pub(crate) fn rebuild_pose<R>(&mut self, build: impl FnOnce(&mut Pose) -> R) -> R {
        self.rebuild_pose_before(None, build)
    }

    /// The same, while the memory of the actor that is to be posed next is fetched.
    #[inline(always)]
    pub(crate) fn rebuild_pose_before<R>(
        &mut self,
        next: Option<&Actor>,
        build: impl FnOnce(&mut Pose) -> R,
    ) -> R {
        if self.base.is_none() && self.supplied.is_none() {
            self.pose.reset_at(&self.base_placement);
        } else {
            std::hint::cold_path();
            self.return_to_base();
        }
        let result = build(&mut self.pose);
        let next = next.filter(|next| next.driven);
        let ahead = next.map(|next| Ahead { blocks: next.pose.blocks(), matrices: &next.matrices });
        self.update_matrices(ahead.unwrap_or_default());
        (self.driven, self.corrected) = (true, false);
        result
    }

    /// Makes the current pose the base pose under the supplied one.
    #[inline(never)]
    fn return_to_base(&mut self) {
        match &self.base {
            Some(base) => self.pose.copy_from(base),
            None => self.pose.reset(),
        }
        for &(joint, rotation) in &self.kept_joints {
            self.pose.set_local(joint, Transform { rotation, ..self.pose.local(joint) });
        }
        if let Some(supplied) = &self.supplied {
            let morphs = supplied.rig().morph_count();
            let (blocks, floats, _) = self.pose.channels_mut();
            blocks.copy_from_slice(supplied.blocks());
            floats[..morphs].copy_from_slice(&supplied.floats()[..morphs]);
        }
        self.pose.set_placement(self.base_placement);
    }

    /// Builds the placement afresh, and leaves the rest of the pose.
    pub(crate) fn rebuild_placement(&mut self, build: impl FnOnce(&mut Pose)) {
        self.pose.set_placement(self.base_placement);
        build(&mut self.pose);
    }

    /// Drops whatever was laid over the base pose. Costs nothing if nothing was.
    #[inline]
    pub(crate) fn reset_pose(&mut self) {
        if self.driven {
            self.rebuild_pose(|_| ());
            self.driven = false;
        }
    }

    /// Changes the current pose until the next step, and brings the matrices up to date.
    #[inline]
    pub fn edit_pose<R>(&mut self, edit: impl FnOnce(&mut Pose) -> R) -> R {
        let result = edit(&mut self.pose);
        self.update_matrices(Ahead::default());
        (self.driven, self.corrected) = (true, true);
        result
    }

    /// Moves the actor until the next step.
    pub fn set_current_placement(&mut self, placement: Transform) {
        self.pose.set_placement(placement);
        self.driven = true;
    }

    /// Switches the actor on or off until [`reset_active`](Self::reset_active).
    pub fn set_current_active(&mut self, active: bool) {
        self.active = active;
    }

    /// Returns to the base value of the active flag.
    pub fn reset_active(&mut self) {
        self.active = self.base_active;
    }

    /// Records the step's root motion.
    #[inline]
    pub(crate) fn set_root_delta(&mut self, delta: RootDelta) {
        self.root_delta = delta;
    }
}
