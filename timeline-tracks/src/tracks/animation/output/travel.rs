//! Root motion that does not simply add up: where it is left to the host, and where the travel of
//! one timeline lies over that of another.
//!
//! Blended travel is summed, so it is summed over a fixed grid of the clock, at whose lines the
//! stage cuts its steps. The result then has the same bits for any steps.

use smallvec::SmallVec;
use timeline_core::{Director, Time, UpdateMode};
use timeline_pose::Planar;

use super::placer::Placer;
use super::plan::OutputPlan;
use super::posing::{ActorPlan, Moved, Posing, stepped};
use super::{AnimationDriver, OUTPUT};
use crate::kind::{Player, PlayerId, Step};
use crate::scene::{Actor, ActorId, Identity, Scene, Transform, rotation};

const GRID: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 30);

/// Each actor that a director's timeline moves by root motion, with that director, in order.
#[derive(Default)]
pub(super) struct Travellers(Vec<(ActorId, PlayerId)>);

impl Travellers {
    pub(super) fn has(&self, actor: ActorId, player: PlayerId) -> bool {
        self.0.binary_search(&(actor, player)).is_ok()
    }

    pub(super) fn remove(&mut self, player: &Player) {
        if !self.0.is_empty() {
            for actor in player.graph().outputs().filter_map(|output| output.target()) {
                let _ =
                    self.0.binary_search(&(actor.into(), player.id())).map(|at| self.0.remove(at));
            }
        }
    }
}

impl AnimationDriver {
    /// Notes which actors a director moves by root motion, before it is first driven.
    pub(super) fn list_travellers(&mut self, scene: &Scene, player: &Player) {
        self.travellers.remove(player);
        let Some(timeline) =
            player.director().and_then(Director::timeline).filter(|_| !player.has_released)
        else {
            return;
        };
        for output in player.graph().outputs().filter(|output| output.kind() == OUTPUT) {
            if let Some((id, (_, port))) = output.target().map(ActorId::from).zip(output.source())
                && let Some(actor) = scene.get(id)
                && self
                    .shared
                    .placement(timeline, port, actor.rig())
                    .is_some_and(|plan| plan.only_travels)
                && let Err(at) = self.travellers.0.binary_search(&(id, player.id()))
            {
                self.travellers.0.insert(at, (id, player.id()));
            }
        }
    }

    /// The time to the next line of the grid, if the travel of any actor is blended.
    pub(super) fn next_grid_line(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        let runs = |(_, id): &&(ActorId, PlayerId)| {
            now.player(*id).and_then(Player::director).is_some_and(|it| !it.is_stopping())
        };
        let mut shared = self.travellers.0.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() > 1);
        let is_any =
            shared.any(|all| self.is_blending(all[0].0) || all.iter().filter(runs).count() > 1);
        is_any.then(|| {
            (UpdateMode::GameTime, GRID - now.clock(UpdateMode::GameTime).end.wrapped(GRID))
        })
    }

    /// Whether the travel of several timelines was blended for an actor in the last step.
    pub(super) fn is_blending(&self, actor: ActorId) -> bool {
        self.links.actors.get(actor.index()).is_some_and(|entry| entry.is_blending)
    }

    /// Keeps an actor where it has got to, once `player` has left its own travel in the actor's
    /// start. That alone does so only for the lowest of several that add up.
    pub(super) fn let_go_of_travel(&self, player: PlayerId, (id, actor): (ActorId, &mut Actor)) {
        let Some(at) = actor.travel().and_then(|travel| travel.at) else { return };
        let lowest = self.plans_on(id).find(|(_, plan)| plan.active_placer().is_some());
        let adds_up = actor.applies_root_motion()
            && !self.is_blending(id)
            && lowest.is_none_or(|it| it.0 == player);
        if adds_up {
            actor.travel_mut().at = None;
        } else {
            actor.set_start_placement(at);
            actor.travel_mut().is_pinned = true;
        }
    }
}

/// One timeline's travel from its start.
struct TravelLayer {
    identity: Identity,
    /// As this part of the step began, and now.
    before: Transform,
    now: Transform,
    /// Without the fades.
    weight: f32,
    /// The product of the fades as this part began, and now.
    fades: [f32; 2],
}

impl Posing<'_> {
    /// Follows an actor that has just been placed. `earlier` is what the step had moved it by before this part.
    #[inline(never)]
    pub(super) fn follow_travel(
        &self,
        actor: &mut Actor,
        entry: &mut ActorPlan,
        moved: &mut Moved,
        earlier: Moved,
    ) {
        let placers = || self.layers(entry).filter_map(OutputPlan::active_placer);
        let count = if moved.is_placed { placers().count() } else { 0 };
        let is_free = count > 0 && placers().all(Placer::only_travels);
        let is_blending = is_free && placers().take(count - 1).any(|lower| !lower.is_stopping);
        entry.is_blending = is_blending;
        let (shown, start, is_hosts) =
            (actor.placement(), actor.start_placement(), !actor.applies_root_motion());
        if !is_free && actor.travel().is_none() {
            return;
        }
        let travel = actor.travel_mut();
        let (was, is_pinned) = (travel.at.unwrap_or(start), std::mem::take(&mut travel.is_pinned));
        travel.is_stale = false;
        if !entry.is_blending || is_hosts || moved.summed.is_some() {
            travel.blend.layers.clear();
        }
        if !(is_free && (entry.is_blending || is_hosts || is_pinned)) {
            travel.at = is_free.then_some(shown);
            if is_hosts && count == 0 {
                actor.set_current_placement(start);
            }
            return;
        }

        let layers = self.travel_layers(actor, entry);
        // A host that multiplies deltas into its rotation must not get its own rounding back, to square it.
        let unit = if is_hosts { stepped(&was, &Transform::IDENTITY) } else { was };
        let from = moved.summed.map_or(unit, |step| unit.compose(&step));
        let has_run = layers.iter().any(|layer| layer.before != layer.now);
        if !has_run && !is_pinned && !is_hosts && actor.travel_mut().blend.layers.is_empty() {
            // A blend that has not begun must leave no trace, as a host may or may not look before time passes.
            actor.travel_mut().at = Some(shown);
            return;
        }
        let reached = self.blend(actor, from, &layers, has_run);
        let total = layers.iter().fold(Transform::IDENTITY, |sum, it| sum.compose(&it.now));
        *moved = earlier;
        if reached != unit {
            // The host turns the actor only after the whole step.
            let turn =
                moved.delta.filter(|_| is_hosts).map_or(glam::Quat::IDENTITY, |(_, turn)| turn);
            let turned = Transform { rotation: rotation::multiply(turn, unit.rotation), ..was };
            moved.add(&turned, &turned.compose(&unit.localize(&reached)));
        }
        actor.arrive_at(if is_hosts { was } else { reached }, total);
        if !entry.is_blending || is_hosts {
            actor.travel_mut().blend.layers.clear();
        }
    }

    fn travel_layers(&self, actor: &Actor, entry: &mut ActorPlan) -> SmallVec<[TravelLayer; 4]> {
        let memory = entry.memory.get_or_insert_default();
        let layers = entry.layers.iter().enumerate().filter_map(|(place, &plan)| {
            let plan = &self.plans[plan as usize];
            let (placer, workspace) = (plan.active_placer()?, memory.for_layer(place, actor));
            let has_run = plan.evaluated_in == self.drive;
            let (now, before) = placer.place(Transform::IDENTITY, has_run, workspace);
            let earlier =
                has_run.then(|| placer.travel_at_earlier_gain(memory.for_layer(place, actor)));
            let before = earlier.flatten().or(before);
            Some(TravelLayer {
                identity: placer.identity,
                before: before.unwrap_or(now),
                now,
                weight: placer.weight(),
                fades: placer.fades(has_run),
            })
        });
        layers.collect()
    }

    /// Where the blended travel has led. A blend that is not under way begins at `from`.
    fn blend(
        &self,
        actor: &mut Actor,
        from: Transform,
        layers: &[TravelLayer],
        has_run: bool,
    ) -> Transform {
        let blend = &mut actor.travel_mut().blend;
        if !blend.layers.iter().map(|it| it.0).eq(layers.iter().map(|it| it.identity)) {
            blend.layers.clear();
            blend
                .layers
                .extend(layers.iter().map(|it| (it.identity, it.before, None, it.fades[0])));
            (blend.place, blend.since) =
                (from, if has_run { self.clock - Time::FLICK } else { self.clock });
        }
        // The step so far, and the weight of the layers that move.
        let (mut step, mut beneath) = (Planar::default(), 0.0);
        for (layer, (_, then, weight, fade)) in layers.iter().zip(&blend.layers) {
            let ends = [[weight.unwrap_or(layer.weight), layer.weight], [*fade, layer.fades[1]]];
            let [weight, fade] = ends.map(|[then, now]| f64::from(then + now) / 2.0);
            let own = if *then == layer.now {
                Planar::default()
            } else {
                planar(&then.localize(&layer.now))
            };
            // Its own travel has its weight in it. Fades do not slow that, unless another's fills in.
            step = Planar::default()
                .plus(step, 1.0 - weight * fade)
                .plus(own, 1.0 - beneath * (1.0 - fade));
            beneath = if *then == layer.now {
                beneath * (1.0 - weight * fade)
            } else {
                f64::max(beneath, weight)
            };
        }
        let reached = match step == Planar::default() {
            true => blend.place,
            false => stepped(&blend.place, &step.to_transform()),
        };
        if self.clock.laps(GRID) != blend.since.laps(GRID) {
            (blend.place, blend.since) = (reached, self.clock);
            blend.layers.iter_mut().zip(layers).for_each(|(known, it)| {
                *known = (it.identity, it.now, Some(it.weight), it.fades[1])
            });
        }
        reached
    }
}

/// A step over the ground, which turns by less than half a turn.
fn planar(step: &Transform) -> Planar {
    let (y, w) = (f64::from(step.rotation.y), f64::from(step.rotation.w));
    Planar {
        x: step.position.x.into(),
        z: step.position.z.into(),
        yaw: 2.0 * libm::atan2(y * w.signum(), w.abs()),
    }
}
