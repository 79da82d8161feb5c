//! Runs every constraint on a stage, once the poses are built.

use std::collections::BTreeMap;

use glam::Quat;
use timeline_core::{Director, OutputKind, Time, UpdateMode};

use super::OUTPUT;
use super::jobs::Jobs;
use super::past::{Past, Pasts};
use crate::kind::{DriverSave, OutputDriver, Phase, Player, Replay, Step};
use crate::scene::{ActorId, Resumption, Scene, Transform};
use crate::tracks::animation::{AnimationDriver, PutDown};
use crate::tracks::past::drops::Drops;

#[derive(Default)]
pub struct ConstraintDriver {
    jobs: Jobs,
    pasts: Pasts,
    /// Memory that each drive reuses.
    kept_joints: Vec<(ActorId, usize, Quat)>,
    put_down: Vec<(ActorId, Resumption)>,
    /// For each actor that has been put down.
    onward: BTreeMap<ActorId, PutDown>,
}

/// Each player that has constraints, once.
fn players<'a>(step: &Step<'a>) -> impl Iterator<Item = &'a Player> {
    let mut last = None;
    step.outputs()
        .map(|(player, _)| player)
        .filter(move |player| last.replace(player.id()) != Some(player.id()))
}

impl ConstraintDriver {
    fn each_past(
        &mut self,
        step: &Step,
        mut visit: impl FnMut(&mut Past, &Jobs, &Player, &Director),
    ) {
        for player in players(step) {
            if let Some((past, director)) = self.pasts.get_mut(player.id()).zip(player.director()) {
                visit(past, &self.jobs, player, director);
            }
        }
    }

    /// Has the root deltas of actors that were put down count from there.
    fn correct_root_deltas(&mut self, scene: &mut Scene, step: &Step) {
        let Some(animation) = step.earlier::<AnimationDriver>() else { return };
        for player in players(step) {
            let drops = self.pasts.get(player.id()).and_then(|past| past.drops.as_ref());
            self.put_down.clear();
            self.put_down.extend(drops.into_iter().flat_map(|drops| drops.resumptions(scene)));
            for &(id, from) in &self.put_down {
                let (Some(actor), kept) = (scene.get_mut(id), self.onward.entry(id).or_default())
                else {
                    continue;
                };
                if let Some(delta) = animation.root_delta_since((id, actor), (player, from), kept) {
                    actor.set_root_delta(delta);
                }
            }
        }
    }

    /// The past of the one director in a replay.
    fn replayed<'a>(replay: &'a (dyn Replay + 'static)) -> Option<&'a Past> {
        replay.driver::<Self>()?.pasts.iter().next()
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
            let host_weight = player.director().map_or(1.0, Director::host_weight);
            self.jobs.gather(scene, (player.id(), output), host_weight);
        }
        self.each_past(step, |past, _, player, director| {
            past.follow(director);
            if let Some(drops) = &mut past.drops {
                let replay = || step.replay(scene, player, false);
                drops.catch_up(director, replay, |it| Self::replayed(it)?.drops.as_ref());
            }
        });
        let drops = self.pasts.iter().flat_map(|past| &past.drops);
        self.kept_joints.clear();
        self.kept_joints.extend(drops.clone().flat_map(Drops::kept_joints));
        scene.keep_joints(&self.kept_joints);
        self.put_down.clear();
        self.put_down.extend(drops.flat_map(|drops| drops.resumptions(scene)));
        scene.set_put_down(&self.put_down);
        self.correct_root_deltas(scene, step);
        if scene.has_stale_poses() {
            return;
        }
        self.each_past(step, |Past { drops, blends, .. }, jobs, player, director| {
            if let Some(drops) = drops {
                drops.watch(director, |clip| jobs.held_by(player.id(), clip), scene);
            }
            blends.begin(director);
            if blends.has_missed_the_start() && jobs.blends_an_actor(player.id()) {
                blends.catch_up(director, step.replay(scene, player, true), |it| {
                    Some(&Self::replayed(it)?.blends)
                });
            }
        });
        let (animation, mut onward) =
            (step.earlier::<AnimationDriver>(), std::mem::take(&mut self.onward));
        self.each_past(step, |past, _, player, _| {
            let Some(drops) = &mut past.drops else { return };
            drops.lay(scene, |actor, from| {
                let kept = onward.entry(actor.0).or_default();
                animation?.placement_since(actor, (player, from), kept)
            });
        });
        self.onward = onward;
        let pasts = &mut self.pasts;
        self.jobs.solve(scene, |player, site, turns, amount| {
            pasts
                .get_mut(player)
                .map(|past| past.blends.arcs.winding(site, turns, amount))
                .unwrap_or_default()
        });
        self.each_past(step, |past, _, _, _| {
            past.drops.iter_mut().for_each(|drops| drops.note(scene))
        });
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        let cuts = players(now).filter_map(|player| {
            let (Past { drops, blends, .. }, director) =
                self.pasts.get(player.id()).zip(player.director())?;
            let drop = drops.as_ref().and_then(|drops| drops.next_cut(director));
            let cut = drop.into_iter().chain(blends.next_cut(director)).min()?;
            Some((player.graph().update_mode(), cut))
        });
        cuts.filter(|&(mode, _)| mode != UpdateMode::Manual).min_by_key(|&(_, cut)| cut)
    }

    fn begin(&mut self, _: &Scene, player: &Player) {
        self.pasts.begin(player);
    }

    fn forget(&mut self, player: &Player) {
        player.director().and_then(Director::timeline).inspect(|it| self.pasts.forget(it));
        self.onward.clear();
    }

    fn save(&self, player: &Player, saved: &mut DriverSave) {
        if let Some((past, director)) = self.pasts.get(player.id()).zip(player.director()) {
            past.save(director, saved.write());
        }
    }

    fn restore(&mut self, player: &Player, saved: &DriverSave) {
        if let Some((past, director)) = self.pasts.get_mut(player.id()).zip(player.director()) {
            past.restore(director, saved);
        }
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        let own = self.pasts.get(player.id());
        let others = self.pasts.iter().filter(|past| past.player != player.id());
        self.put_down.clear();
        self.put_down.extend(others.flat_map(|it| &it.drops).flat_map(|it| it.resumptions(scene)));
        scene.set_put_down(&self.put_down);
        let drops = own.and_then(|past| past.drops.as_ref());
        for (actor, place) in drops.into_iter().flat_map(Drops::lying) {
            if let Some(actor) = scene.get_mut(actor).filter(|actor| actor.placement() == place) {
                actor.set_placement(place);
            }
        }
        for (actor, joint, rotation) in drops.into_iter().flat_map(Drops::kept_joints) {
            if let Some(actor) = scene.get_mut(actor).filter(|it| joint < it.rig().nodes().len()) {
                actor.edit_base_pose(|base| {
                    base.set_local(joint, Transform { rotation, ..base.local(joint) });
                });
            }
        }
        self.pasts.release(player.id());
        self.jobs.clear();
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            self.jobs.gather(scene, (player.id(), output), 1.0);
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
