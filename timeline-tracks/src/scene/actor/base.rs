//! The values that an actor has when nothing drives it.

use glam::Quat;

use super::{Actor, ActorError, Pose, PropertyValue, RootDelta, Transform};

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
                let travel = if is_unmoved {
                    Transform::IDENTITY
                } else {
                    self.base_placement.localize(&at)
                };
                self.arrive_at(placement, travel);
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
        let (actor, property) = (|| self.name.clone(), || name.to_owned());
        let Some(index) = self.rig().find_property(name) else {
            return Err(ActorError::UnknownProperty { actor: actor(), property: property() });
        };
        let (expected, found) = (self.rig().properties()[index].kind(), value.kind());
        if expected != found {
            let (actor, property) = (actor(), property());
            return Err(ActorError::WrongKind { actor, property, expected, found });
        }
        if !value.numbers().iter().all(|number| number.is_finite()) {
            return Err(ActorError::NotFinite { actor: actor(), property: property() });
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

    pub(in crate::scene) fn set_kept_joints(
        &mut self,
        joints: impl Iterator<Item = (usize, Quat)>,
    ) {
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
