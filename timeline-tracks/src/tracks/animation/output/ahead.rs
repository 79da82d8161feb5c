//! Works out placements before actors are posed, for the gaits and turns that depend on them.

use timeline_core::Time;

use super::AnimationDriver;
use super::links::Links;
use super::placer::Placer;
use crate::scene::Scene;
use crate::tracks::animation::placement::Covered;

impl AnimationDriver {
    /// For the listed actors. A placement depends on all that lies beneath it, so this cannot be
    /// done as each output is read.
    #[cold]
    pub(super) fn place_ahead(&mut self, scene: &Scene) {
        self.shared.has_scaled_placement = false;
        let Links { plans, players, actors, due, .. } = &mut self.links;
        for &index in &*due {
            let entry = &mut actors[index as usize];
            let has_turn = |placer: &Placer| placer.is_scaled() || placer.turn.is_some();
            let is_needed = entry.layers.iter().map(|&place| &plans[place as usize]).any(|plan| {
                plan.program.has_gaits() || plan.placer.as_deref().is_some_and(has_turn)
            });
            let Some(id) = entry.id.filter(|_| is_needed) else { continue };
            let Some(actor) = scene.get(id) else { continue };
            let placers = entry.layers.iter().filter_map(|&it| plans[it as usize].active_placer());
            let has_one_mover = placers.count() == 1;
            let put_down = scene.put_down(id).filter(|_| has_one_mover);
            let memory = entry.memory.get_or_insert_default();
            let mut placement = actor.start_placement();
            for (layer, &place) in entry.layers.iter().enumerate() {
                let (plan, covered) = (&mut plans[place as usize], Covered::default());
                let Some(placer) = &mut plan.placer else { continue };
                let (player, port) = (players[plan.player as usize].id, placer.port);
                let known = player.map_or(placer.turn, |player| self.turns.get(player, port));
                placer.follow(known, placement, memory.for_layer(layer, actor));
                player.into_iter().for_each(|player| self.turns.set(player, port, placer.turn));
                let memo = memory.for_layer(layer, actor);
                placement = placer.place_ago(placement, (None, Time::ZERO), Some(&covered), memo);
                if let Some(from) = put_down.filter(|_| plan.program.has_gaits()) {
                    placer.resume(None, from, Some(&covered), memory.for_layer(layer, actor));
                }
                plan.program.time_gaits(&covered);
            }
        }
    }
}
