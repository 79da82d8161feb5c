//! Which node of a rig is the hips, the head, the left hand, whatever it is called.
//!
//! ```
//! use timeline_pose::humanoid::{Humanoid, Role, Side};
//! use timeline_pose::{Rig, Transform};
//!
//! let mut rig = Rig::builder();
//! let mut parent = None;
//! for name in ["mixamorig:LeftArm", "mixamorig:LeftForeArm", "mixamorig:LeftHand", "skull"] {
//!     parent = Some(rig.node(name, parent, Transform::IDENTITY));
//! }
//! rig.role("head", "skull");
//!
//! let humanoid = Humanoid::of(&*rig.build()?)?;
//! assert_eq!(humanoid.node(Role::LowerArm(Side::Left)), Some(1));
//! assert_eq!(humanoid.node(Role::Head), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod guess;
mod role;
mod stance;
#[cfg(test)]
mod test;
mod vocabulary;

use std::collections::BTreeMap;

pub use role::{Finger, Role, Side};
pub use stance::Stance;
pub(crate) use stance::{Evidence, compose_all};

use super::Rig;

/// Why a rig's role overrides are wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RoleError {
    #[error("{role:?} is not a humanoid role, such as `hips`, `head` or `left_upper_arm`")]
    UnknownRole { role: String },
    #[error("the role {role} is given to {node:?}, and there is no node of that name")]
    UnknownNode { role: Role, node: String },
    #[error("node {node:?} is given two roles, {first} and {second}")]
    TwoRoles { node: String, first: Role, second: Role },
}

/// The nodes that have humanoid roles in one rig. A rig may fill few of them, or none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Humanoid {
    nodes: BTreeMap<Role, usize>,
}

impl Humanoid {
    /// Takes the roles that the rig [was given](super::RigBuilder::role), and guesses the rest
    /// from its names and hierarchy. A role given to the empty name stays unfilled.
    pub fn of(rig: &Rig) -> Result<Self, RoleError> {
        let mut given = BTreeMap::<Role, Option<usize>>::new();
        for (role, name) in &rig.adaptation().roles {
            let role: Role = role.parse()?;
            let node = rig.find_node(name);
            if node.is_none() && !name.is_empty() {
                return Err(RoleError::UnknownNode { role, node: name.clone() });
            }
            if let Some((&first, _)) =
                given.iter().find(|&(&other, &its)| other != role && its.is_some() && its == node)
            {
                return Err(RoleError::TwoRoles { node: name.clone(), first, second: role });
            }
            given.insert(role, node);
        }
        Ok(Self { nodes: guess::guess(rig, &given) })
    }

    /// The index of the node that has this role.
    pub fn node(&self, role: Role) -> Option<usize> {
        self.nodes.get(&role).copied()
    }

    /// The role that this node has.
    pub fn role(&self, node: usize) -> Option<Role> {
        self.iter().find(|&(_, its)| its == node).map(|(role, _)| role)
    }

    /// Gives a role to a node, in place of any that either had.
    pub fn assign(&mut self, role: Role, node: usize) {
        self.nodes.retain(|_, &mut its| its != node);
        self.nodes.insert(role, node);
    }

    /// Every filled role and its node. A role comes after those nearer the hips.
    pub fn iter(&self) -> impl Iterator<Item = (Role, usize)> {
        self.nodes.iter().map(|(&role, &node)| (role, node))
    }
}

impl Rig {
    /// The first node with this name or, failing that, the node with the humanoid [`Role`] of this
    /// name. Looking up a role reads the whole rig, so do it once and keep the index.
    pub fn find_node_or_role(&self, name: &str) -> Option<usize> {
        self.find_node(name).or_else(|| {
            let role = name.parse().ok()?;
            Humanoid::of(self).ok()?.node(role)
        })
    }
}
