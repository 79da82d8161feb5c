//! Which of the source's nodes each of the target's follows.

use crate::Rig;
use crate::humanoid::{Humanoid, Role};
use crate::rig::match_nodes;

pub struct Pairing {
    /// By target node.
    pub follows: Vec<Option<usize>>,
    pub source_roles: Humanoid,
    pub target_roles: Humanoid,
    /// By source node.
    followed: Vec<bool>,
}

impl Pairing {
    /// Pairs by the target's node map, then by humanoid role, then by name.
    pub fn new(source: &Rig, target: &Rig) -> Self {
        let mut pairing = Self {
            follows: vec![None; target.nodes().len()],
            source_roles: Humanoid::of(source).unwrap_or_default(),
            target_roles: Humanoid::of(target).unwrap_or_default(),
            followed: vec![false; source.nodes().len()],
        };
        for (from, to) in &target.adaptation().node_map {
            if let Some((from, to)) = source.find_node(from).zip(target.find_node_or_role(to)) {
                pairing.map(from, to);
            }
        }
        let namesakes = match_nodes(source, target).into_iter().enumerate();
        let namesakes: Vec<_> = namesakes.filter_map(|(from, to)| Some((from, to?))).collect();
        namesakes.iter().for_each(|&(from, to)| pairing.lend_role(from, to));
        pairing.pair_roles();
        namesakes.into_iter().for_each(|(from, to)| pairing.pair(from, to));
        pairing
    }

    /// The source's and the target's node for a role, if the one follows the other.
    pub fn role(&self, role: Role) -> Option<(usize, usize)> {
        let (from, to) = (self.source_roles.node(role)?, self.target_roles.node(role)?);
        (self.follows[to] == Some(from)).then_some((from, to))
    }

    /// A mapped pair shares its role, so names that mean nothing on one side are no obstacle.
    fn map(&mut self, from: usize, to: usize) {
        match (self.source_roles.role(from), self.target_roles.role(to)) {
            (_, Some(role)) => self.source_roles.assign(role, from),
            (Some(role), None) => self.target_roles.assign(role, to),
            (None, None) => {}
        }
        self.pair(from, to);
    }

    /// Gives a source's node the role of its namesake, if neither it nor that role is taken. The
    /// animations that were made for an actor have its names, but not the roles that it was given.
    fn lend_role(&mut self, from: usize, to: usize) {
        if let Some(role) = self.target_roles.role(to)
            && self.source_roles.node(role).is_none()
            && self.source_roles.role(from).is_none()
            && !self.followed[from]
        {
            self.source_roles.assign(role, from);
        }
    }

    fn pair_roles(&mut self) {
        // The top of a shorter spine follows the top of a longer one, so that the shoulders agree.
        let top = |roles: &Humanoid| {
            [Role::UpperChest, Role::Chest, Role::Spine]
                .into_iter()
                .find_map(|it| Some((it, roles.node(it)?)))
        };
        if let Some(((long, from), (short, to))) =
            top(&self.source_roles).zip(top(&self.target_roles))
            && long > short
        {
            self.pair(from, to);
        }
        for role in Role::all() {
            if let Some((from, to)) = self.source_roles.node(role).zip(self.target_roles.node(role))
            {
                self.pair(from, to);
            }
        }
    }

    fn pair(&mut self, from: usize, to: usize) {
        if self.follows[to].is_none() && !self.followed[from] {
            (self.follows[to], self.followed[from]) = (Some(from), true);
        }
    }
}
