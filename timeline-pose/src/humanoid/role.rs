use std::fmt;
use std::str::FromStr;

use super::RoleError;

/// A side of the body, as the character would name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// A finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    /// From the thumb outward.
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

/// What a node is to a humanoid. In files it is written `hips`, `left_upper_arm`, `right_index_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// The parent of the hips, which usually stays on the ground.
    Root,
    /// The node that carries both the legs and the spine.
    Hips,
    /// The first joint above the hips.
    Spine,
    /// The second of two joints between the hips and the neck, or the middle one of more.
    Chest,
    /// The last of three or more joints between the hips and the neck.
    UpperChest,
    /// The base of the neck.
    Neck,
    /// The base of the skull.
    Head,
    /// The collar bone.
    Shoulder(Side),
    /// From the shoulder joint to the elbow.
    UpperArm(Side),
    /// From the elbow to the wrist.
    LowerArm(Side),
    /// From the wrist on.
    Hand(Side),
    /// One of a finger's joints, numbered 1 to 3 from the hand.
    Finger(Side, Finger, u8),
    /// From the hip joint to the knee.
    UpperLeg(Side),
    /// From the knee to the ankle.
    LowerLeg(Side),
    /// From the ankle on.
    Foot(Side),
    /// From the ball of the foot on.
    Toes(Side),
}

impl Role {
    /// Every role.
    pub fn all() -> impl Iterator<Item = Self> {
        use Role::*;
        let limbs = Side::BOTH.into_iter().flat_map(|side| {
            let joints = move |finger| (1..=3).map(move |joint| Finger(side, finger, joint));
            [Shoulder, UpperArm, LowerArm, Hand, UpperLeg, LowerLeg, Foot, Toes]
                .map(|role| role(side))
                .into_iter()
                .chain(self::Finger::ALL.into_iter().flat_map(joints))
        });
        [Root, Hips, Spine, Chest, UpperChest, Neck, Head].into_iter().chain(limbs)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (side, part) = match *self {
            Self::Root => (None, "root"),
            Self::Hips => (None, "hips"),
            Self::Spine => (None, "spine"),
            Self::Chest => (None, "chest"),
            Self::UpperChest => (None, "upper_chest"),
            Self::Neck => (None, "neck"),
            Self::Head => (None, "head"),
            Self::Shoulder(side) => (Some(side), "shoulder"),
            Self::UpperArm(side) => (Some(side), "upper_arm"),
            Self::LowerArm(side) => (Some(side), "lower_arm"),
            Self::Hand(side) => (Some(side), "hand"),
            Self::Finger(side, finger, _) => {
                (Some(side), ["thumb", "index", "middle", "ring", "little"][finger as usize])
            }
            Self::UpperLeg(side) => (Some(side), "upper_leg"),
            Self::LowerLeg(side) => (Some(side), "lower_leg"),
            Self::Foot(side) => (Some(side), "foot"),
            Self::Toes(side) => (Some(side), "toes"),
        };
        write!(f, "{}{part}", side.map_or("", |side| ["left_", "right_"][side as usize]))?;
        match self {
            Self::Finger(_, _, joint) => write!(f, "_{joint}"),
            _ => Ok(()),
        }
    }
}

impl FromStr for Role {
    type Err = RoleError;

    /// Letter case and word separators do not matter: `LeftHand` is `left_hand`.
    fn from_str(text: &str) -> Result<Self, RoleError> {
        let bare = |text: &str| text.replace(['_', '-', ' '], "").to_ascii_lowercase();
        let wanted = bare(text);
        Self::all()
            .find(|role| bare(&role.to_string()) == wanted)
            .ok_or_else(|| RoleError::UnknownRole { role: text.to_owned() })
    }
}
