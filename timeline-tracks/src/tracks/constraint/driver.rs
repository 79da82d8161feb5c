//! Runs every constraint on a stage, once the poses are built.

use std::collections::BTreeMap;

use timeline_core::{OutputKind, Time, UpdateMode};

use super::OUTPUT;
use super::drops::Drops;
use super::jobs::Jobs;
use crate::kind::{OutputDriver, Phase, Player, PlayerId, Step};
use crate::scene::Scene;

#[derive(Default)]
pub struct ConstraintDriver {
    jobs: Jobs,
    drops: BTreeMap<PlayerId, Drops>,
}

/// Each player that has constraints, once.
fn players<'a>(step: &Step<'a>) -> impl Iterator<Item = &'a Player> {
    let mut last = None;
    step.outputs()
        .map(|(player, _)| player)
        .filter(move |player| last.replace(player.id()) != Some(player.id()))
}

impl ConstraintDriver {
    fn each_with_drops(
        &mut self,
        step: &Step,
        mut visit: impl FnMut(&mut Drops, &Jobs, &Player, &timeline_core::Director),
    ) {
        for player in players(step) {
            if let Some((drops, director)) = self.drops.get_mut(&player.id()).zip(player.director())
            {
                visit(drops, &self.jobs, player, director);
            }
        }
    }
}

impl OutputDriver for ConstraintDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Constraint
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        self.jobs.clear();
        for (player, output) in step.outputs() {
            self.jobs.gather(scene, output, player.director().map_or(1.0, |it| it.host_weight()));
        }
        self.each_with_drops(step, |drops, jobs, player, director| {
            let rehearsal = || step.rehearsal(scene, player);
            drops.catch_up(director, rehearsal, |it| it.driver::<Self>()?.drops.values().next());
            drops.watch(director, jobs, scene);
        });
        self.each_with_drops(step, |drops, _, _, director| drops.lay(director, scene));
        self.jobs.solve(scene);
        self.each_with_drops(step, |drops, _, _, _| drops.note(scene));
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        let cuts = players(now).filter_map(|player| {
            Some((
                player.graph().update_mode(),
                self.drops.get(&player.id())?.next_cut(player.director()?)?,
            ))
        });
        cuts.filter(|&(mode, _)| mode != UpdateMode::Manual).min_by_key(|&(_, cut)| cut)
    }

    fn begin(&mut self, _: &Scene, player: &Player) {
        self.drops.remove(&player.id());
        self.drops.extend(player.director().and_then(Drops::of).map(|drops| (player.id(), drops)));
    }

    fn save(&self, player: &Player) -> Option<serde_json::Value> {
        self.drops.get(&player.id())?.save(player.graph())
    }

    fn restore(&mut self, player: &Player, saved: &serde_json::Value) {
        if let Some(drops) = self.drops.get_mut(&player.id()) {
            drops.restore(player.graph(), saved);
        }
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        for (actor, place) in self.drops.remove(&player.id()).iter().flat_map(Drops::lying) {
            if let Some(actor) = scene.get_mut(actor).filter(|actor| actor.placement() == place) {
                actor.set_placement(place);
            }
        }
        self.jobs.clear();
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            self.jobs.gather(scene, output, 1.0);
        }
        for job in self.jobs.all().iter().filter(|job| job.keeps) {
            let Some(actor) = scene.get_mut(job.actor) else { continue };
            if job.solver.joints().is_empty() {
                actor.set_placement(actor.placement());
            }
            for &joint in job.solver.joints() {
                let local = actor.pose().local(joint);
                actor.edit_base_pose(|base| base.set_local(joint, local));
            }
        }
    }
}
