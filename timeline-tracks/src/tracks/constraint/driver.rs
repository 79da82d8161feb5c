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
use crate::tracks::past::arcs::Winding;
use crate::tracks::past::drops::Drops;
use crate::tracks::{directors, earliest_cut};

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

impl ConstraintDriver {
    /// Has the root deltas of actors that were put down count from there.
    fn correct_root_deltas(&mut self, scene: &mut Scene, step: &Step) {
        let Some(animation) = step.earlier::<AnimationDriver>() else { return };
        for (player, _) in directors(step) {
            let drops = self.pasts.get(player.id()).and_then(|past| past.drops.as_ref());
            self.put_down.clear();
            self.put_down.extend(drops.into_iter().flat_map(|drops| drops.resumptions(scene)));
            for &(id, from) in &self.put_down {
                let kept = self.onward.entry(id).or_default();
                let Some(actor) = scene.get_mut(id) else { continue };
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
        self.pasts.for_each(step, |past, player, director| {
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
        self.pasts.for_each(step, |Past { drops, blends, .. }, player, director| {
            if let Some(drops) = drops {
                drops.watch(director, |clip| self.jobs.held_by(player.id(), clip), scene);
            }
            blends.begin(director);
            if blends.has_missed_the_start() && self.jobs.blends_an_actor(player.id()) {
                blends.catch_up(director, step.replay(scene, player, true), |it| {
                    Some(&Self::replayed(it)?.blends)
                });
            }
        });
        let animation = step.earlier::<AnimationDriver>();
        self.pasts.for_each(step, |past, player, _| {
            let Some(drops) = &mut past.drops else { return };
            drops.lay(scene, |actor, from| {
                let kept = self.onward.entry(actor.0).or_default();
                animation?.placement_since(actor, (player, from), kept)
            });
        });
        self.jobs.solve(scene, |player, site, turns, amount| {
            let Some(past) = self.pasts.get_mut(player) else { return Winding::default() };
            past.blends.arcs.winding(site, turns, amount)
        });
        self.pasts.for_each(step, |past, _, _| past.drops.iter_mut().for_each(|it| it.note(scene)));
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        earliest_cut(now, |player, director| {
            let Past { drops, blends, .. } = self.pasts.get(player.id())?;
            let drop = drops.as_ref().and_then(|drops| drops.next_cut(director));
            drop.into_iter().chain(blends.next_cut(director)).min()
        })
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
