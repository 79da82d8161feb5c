//! Runs every constraint on a stage, once the poses are built.

use std::collections::BTreeMap;

use glam::Quat;
use timeline_core::{Clip, Director, OutputKind, Time, Timeline, Track, UpdateMode};

use super::OUTPUT;
use super::jobs::Jobs;
use super::track::ConstraintTrack;
use crate::kind::{OutputDriver, Phase, Player, PlayerId, Replay, Step};
use crate::scene::{ActorId, Resumption, Scene, Transform};
use crate::tracks::animation;
use crate::tracks::animation::{AnimationDriver, PutDown};
use crate::tracks::past::blends::Blends;
use crate::tracks::past::drops::{Drops, Grip};

#[derive(Default)]
pub struct ConstraintDriver {
    jobs: Jobs,
    /// For the directors that move whole actors.
    pasts: BTreeMap<PlayerId, Past>,
    /// That of the last director to let go, which is freed outside any step.
    released: Option<Past>,
    /// Memory that each drive reuses.
    kept_joints: Vec<(ActorId, usize, Quat)>,
    put_down: Vec<(ActorId, Resumption)>,
    /// For each actor that has been put down.
    onward: BTreeMap<ActorId, PutDown>,
}

/// What is remembered of one director.
struct Past {
    drops: Option<Drops>,
    blends: Blends,
    /// The variant of its timeline that they are for, if that has conditions.
    variant: Option<Timeline>,
}

fn grip(track: &Track) -> Option<Grip> {
    match track.asset_as::<ConstraintTrack>()? {
        it if it.moves_actor => it.holds.then_some(Grip::Actor),
        it => Some(Grip::Joints { keeps: it.keeps }),
    }
}

fn moves_actor(track: &Track) -> bool {
    track.asset_as::<ConstraintTrack>().is_some_and(|it| it.moves_actor)
}

/// The time up to which two variants of a timeline move actors alike.
fn first_difference(old: &Timeline, new: &Timeline) -> Time {
    let moves = |track: &Track| {
        track.output().is_none_or(|it| [OUTPUT, animation::OUTPUT].contains(&it.kind()))
    };
    let span = |track: &Track, clip: &Clip| {
        Some(clip.active_span()).filter(|span| !track.is_muted() && !span.is_empty())
    };
    let tracks = old.tracks().iter().zip(new.tracks()).filter(|(track, _)| moves(track));
    let times = tracks.flat_map(|(old, new)| {
        old.clips().iter().zip(new.clips().iter()).filter_map(move |(a, b)| {
            let spans = [span(old, a), span(new, b)];
            let nested = a.asset().as_timeline().zip(b.asset().as_timeline());
            let is_same = spans[0] == spans[1] && nested.is_none_or(|(a, b)| a.is(b));
            spans.into_iter().flatten().map(|span| span.start).min().filter(|_| !is_same)
        })
    });
    times.min().unwrap_or(Time::MAX)
}

impl Past {
    /// The variant that the director has gone over to, if it has.
    fn new_variant<'a>(&self, director: &'a Director) -> Option<&'a Timeline> {
        director.timeline().filter(|now| self.variant.as_ref().is_some_and(|last| !last.is(now)))
    }

    /// The drops of the director's variant, with what is known of them.
    fn drops_for(&self, director: &Director) -> Option<Drops> {
        let until = first_difference(self.variant.as_ref()?, director.timeline()?);
        Some(
            self.drops
                .iter()
                .fold(Drops::of(director, grip)?, |new, old| new.following(old, until)),
        )
    }

    fn follow(&mut self, director: &Director) {
        if let Some(now) = self.new_variant(director) {
            (self.drops, self.variant) = (self.drops_for(director), Some(now.clone()));
            self.blends.switch_to(now, moves_actor);
        }
    }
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
            if let Some((past, director)) = self.pasts.get_mut(&player.id()).zip(player.director())
            {
                visit(past, &self.jobs, player, director);
            }
        }
    }

    /// Has the root deltas of actors that were put down count from there.
    fn correct_root_deltas(&mut self, scene: &mut Scene, step: &Step) {
        let Some(animation) = step.earlier::<AnimationDriver>() else { return };
        for player in players(step) {
            let drops = self.pasts.get(&player.id()).and_then(|past| past.drops.as_ref());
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
        replay.driver::<Self>()?.pasts.values().next()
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
            self.jobs.gather(
                scene,
                (player.id(), output),
                player.director().map_or(1.0, |it| it.host_weight()),
            );
        }
        self.each_past(step, |past, _, player, director| {
            past.follow(director);
            if let Some(drops) = &mut past.drops {
                drops.catch_up(
                    director,
                    || step.replay(scene, player, false),
                    |it| Self::replayed(it)?.drops.as_ref(),
                );
            }
        });
        let drops = self.pasts.values().flat_map(|past| &past.drops);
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
                animation?.placement_since(
                    actor,
                    (player, from),
                    onward.entry(actor.0).or_default(),
                )
            });
        });
        self.onward = onward;
        let pasts = &mut self.pasts;
        self.jobs.solve(scene, |player, site, turns, amount| {
            pasts
                .get_mut(&player)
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
                self.pasts.get(&player.id()).zip(player.director())?;
            let drop = drops.as_ref().and_then(|drops| drops.next_cut(director));
            Some((
                player.graph().update_mode(),
                drop.into_iter().chain(blends.next_cut(director)).min()?,
            ))
        });
        cuts.filter(|&(mode, _)| mode != UpdateMode::Manual).min_by_key(|&(_, cut)| cut)
    }

    fn begin(&mut self, _: &Scene, player: &Player) {
        self.pasts.remove(&player.id());
        self.released = None;
        let director = player
            .director()
            .filter(|it| it.graph().outputs().any(|output| output.kind() == OUTPUT));
        let Some((director, timeline)) = director.and_then(|it| Some((it, it.timeline()?))) else {
            return;
        };
        let variant = director.has_conditions().then(|| timeline.clone());
        let past = Past {
            drops: Drops::of(director, grip),
            blends: Blends::new(timeline, moves_actor),
            variant,
        };
        self.pasts.insert(player.id(), past);
    }

    fn forget(&mut self, _: &Player) {
        self.released = None;
        self.onward.clear();
    }

    /// The list of drops, or while a blend is under way `{ drops, blends }`.
    fn save(&self, player: &Player) -> Option<serde_json::Value> {
        let past = self.pasts.get(&player.id())?;
        let switched = player
            .director()
            .filter(|it| past.new_variant(it).is_some())
            .map(|it| past.drops_for(it));
        let drops = switched
            .as_ref()
            .unwrap_or(&past.drops)
            .as_ref()
            .and_then(|drops| drops.save(player.graph()));
        match past.blends.save() {
            Some(blends) => Some(serde_json::json!({ "drops": drops, "blends": blends })),
            None => drops,
        }
    }

    fn restore(&mut self, player: &Player, saved: &serde_json::Value) {
        if let Some((past, director)) = self.pasts.get_mut(&player.id()).zip(player.director()) {
            past.follow(director);
            let Past { drops, blends, .. } = past;
            drops
                .iter_mut()
                .for_each(|it| it.restore(player.graph(), saved.get("drops").unwrap_or(saved)));
            saved.get("blends").into_iter().for_each(|saved| blends.restore(saved));
        }
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        self.released = self.pasts.remove(&player.id());
        self.put_down.clear();
        let others = self.pasts.values().flat_map(|past| &past.drops);
        self.put_down.extend(others.flat_map(|drops| drops.resumptions(scene)));
        scene.set_put_down(&self.put_down);
        let drops = self.released.as_ref().and_then(|past| past.drops.as_ref());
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
