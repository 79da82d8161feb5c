//! Where the actors that origins name stood when each player began.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::travel::Travellers;
use crate::kind::{Origin, Player, PlayerId};
use crate::scene::{Scene, Transform};

/// By player index. A list is emptied as its player begins, and keeps its memory.
#[derive(Default)]
pub(super) struct Origins(Vec<Vec<(Arc<str>, Transform)>>);

/// An origin in a save: its actor's name, position and rotation.
pub(crate) type SavedOrigin = (Arc<str>, [f32; 3], [f32; 4]);

impl Origins {
    fn of(&mut self, player: PlayerId) -> &mut Vec<(Arc<str>, Transform)> {
        self.0.resize_with(self.0.len().max(player.index() + 1), Vec::new);
        &mut self.0[player.index()]
    }

    pub(super) fn clear(&mut self, player: PlayerId) {
        self.0.get_mut(player.index()).into_iter().for_each(Vec::clear);
    }

    /// An origin stays where it was read, unless the edit has moved its actor.
    pub(super) fn reload(&mut self, old: &Player, new: &Player) {
        let declared =
            |player: &Player, name: &str| Some(player.sequence()?.actor(name)?.placement());
        self.of(new.id()).retain(|(name, _)| declared(old, name) == declared(new, name));
    }

    pub(super) fn save_into(&self, player: PlayerId, saved: &mut Vec<SavedOrigin>) {
        let read = self.0.get(player.index()).into_iter().flatten();
        saved.clear();
        saved.extend(read.map(|(name, at)| (name.clone(), at.position.into(), at.rotation.into())));
    }

    pub(super) fn restore(&mut self, player: PlayerId, saved: &[SavedOrigin]) {
        let read = saved.iter().map(|(name, position, turn)| {
            (name.clone(), Transform::new((*position).into(), Quat::from_array(*turn), Vec3::ONE))
        });
        let list = self.of(player);
        list.clear();
        list.extend(read.filter(|(_, at)| at.is_finite() && at.rotation.is_normalized()));
    }
}

/// Where one playing of a sequence finds its origins.
pub(super) struct OriginLookup<'a> {
    pub(super) origins: &'a mut Origins,
    /// Without one, an origin is the base placement of the scene's actor with that name.
    pub(super) player: Option<&'a Player>,
    pub(super) scene: &'a Scene,
    pub(super) travellers: &'a Travellers,
}

impl OriginLookup<'_> {
    /// The frame of the sequence's own origin.
    pub(super) fn frame(&mut self) -> Option<Transform> {
        match self.player?.sequence()?.origin()? {
            Origin::Actor(name) => self.find(name),
            Origin::Fixed(frame) => Some(*frame),
        }
    }

    /// Where the sequence's actor of this name stood when play began.
    pub(super) fn find(&mut self, name: &Arc<str>) -> Option<Transform> {
        let Some(player) = self.player else {
            return Some(self.scene.get(self.scene.find(name)?)?.start_placement());
        };
        let read = self.origins.of(player.id());
        if let Some((_, placement)) = read.iter().find(|(known, _)| known == name) {
            return Some(*placement);
        }
        let id = player.actor(name)?;
        // What other timelines have moved it by counts, but not what this one has.
        let placement = match self.scene.get(id)? {
            actor if self.travellers.has(id, player.id()) => actor.start_placement(),
            actor => actor.base_placement(),
        };
        // Until time has passed the host may still be setting the scene, so nothing is remembered.
        let has_run = player.graph().last_delta() > timeline_core::Time::ZERO;
        read.extend(has_run.then(|| (name.clone(), placement)));
        Some(placement)
    }
}
