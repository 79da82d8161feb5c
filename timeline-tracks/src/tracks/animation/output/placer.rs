//! Runs a timeline's placement [`Plan`] for the actor under one output.

use std::cell::RefCell;
use std::sync::Arc;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::{Moment, TimelineRoot};
use timeline_core::{Director, Time};

use super::origins::OriginLookup;
use super::turns::Turn;
use crate::kind::Player;
use crate::scene::{Actor, Identity, Pose, Resumption, Transform};
use crate::tracks::animation::placement::{Covered, FoldContext, Memo, Plan, Resumed};

/// All that a plan needs to place an actor, as of the last update.
#[derive(Default)]
pub(super) struct Placer {
    pub(super) plan: Option<Arc<Plan>>,
    /// The port of the timeline that the output reads.
    pub(super) port: usize,
    moment: Moment,
    /// How far the playhead ran to `moment` in the last evaluation.
    ran: Time,
    frame: Transform,
    /// Where the actors that the plan's origins name stood.
    references: Vec<Transform>,
    /// The output's gain without the fades, the fade-in, and all that fades out.
    factors: [f32; 3],
    /// The gain before the last update, and whether that was 0 or 1. `None` until there has been one.
    before: Option<(f32, bool)>,
    /// The way round that a gain between 0 and 1 scales the turn.
    pub(super) turn: Option<Turn>,
    /// The identity of its director.
    pub(super) identity: Identity,
    /// Whether a stop has taken some of its weight, so that its playhead stands for good.
    pub(super) is_stopping: bool,
}

impl Placer {
    /// Forgets how its gain and its turn have changed, so that another output can reuse it.
    pub(super) fn forget_gain(&mut self) {
        (self.before, self.turn) = Default::default();
    }

    /// The plan, with the context to fold it in as of the last update. It fits `memo` to both.
    #[inline]
    fn prepare<'a>(
        &'a self,
        memo: &mut PlanMemo,
        spare: &'a RefCell<Pose>,
    ) -> Option<(&'a Plan, FoldContext<'a>)> {
        let (plan, mut context) = (self.plan.as_ref()?, FoldContext::new(spare));
        memo.fit(plan, &self.references);
        (context.frame, context.references) = (self.frame, &self.references);
        [_, context.rise, context.fall] = self.factors;
        Some((plan, context))
    }

    /// Returns whether the result may have changed.
    pub(super) fn update(
        &mut self,
        output: OutputRef,
        is_new_evaluation: bool,
        origins: &mut OriginLookup,
    ) -> bool {
        let Some((plan, (node, port))) = self.plan.as_ref().zip(output.source()) else {
            return false;
        };
        let Some(root) = node.behaviour::<TimelineRoot>() else { return false };
        self.port = port;
        let unscaled = |frame: Option<Transform>| frame.unwrap_or_default().unscaled();
        let frame = unscaled(origins.frame());
        let mut has_changed = std::mem::replace(&mut self.frame, frame) != frame;
        self.references.resize(plan.references.len(), Transform::IDENTITY);
        for (known, name) in self.references.iter_mut().zip(&plan.references) {
            has_changed |= std::mem::replace(known, unscaled(origins.find(name))) != *known;
        }
        let fading = root.fading();
        self.identity = origins.player.map(Player::identity).unwrap_or_default();
        self.is_stopping = fading.stop() < 1.0;
        let gain = (output.evaluated_gains().unfaded_gain() * fading.value()).min(1.0);
        // A stop takes back all moves at once, as the gain does, unless some are to be kept.
        let factors = if plan.only_restores {
            [gain * fading.stop(), fading.fade_in(), fading.fade_out()]
        } else {
            [gain, fading.fade_in(), fading.fall()]
        };
        self.before = Some(match self.before {
            Some(_) => (self.factors[0], is_whole(self.factors[0])),
            None => {
                let weight = origins
                    .player
                    .and_then(Player::director)
                    .map(Director::host_weight_before_step);
                (factors[0], weight.is_some_and(|it| is_whole(it * fading.value())))
            }
        });
        has_changed |= std::mem::replace(&mut self.factors, factors) != factors;
        if self.moment != *root.moment() {
            self.moment.copy_from(root.moment());
            has_changed = true;
        }
        self.ran = if is_new_evaluation { node.local_delta() } else { Time::ZERO };
        has_changed || self.ran != Time::ZERO
    }

    /// Whether all that it does is root motion that lasts.
    pub(super) fn only_travels(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.only_travels)
    }

    /// The weight of its travel, without the fades.
    pub(super) fn weight(&self) -> f32 {
        self.plan.as_ref().map_or(0.0, |plan| plan.cover(&self.moment)) * self.factors[0]
    }

    /// The product of the fades where the step began, without a stop's, and now.
    pub(super) fn fades(&self, has_run: bool) -> [f32; 2] {
        let then = self.moment.time() - if has_run { self.ran } else { Time::ZERO };
        let before = self.plan.as_ref().map_or(1.0, |plan| plan.fade_at(then, self.moment.lap()));
        [before, self.factors[1] * self.factors[2]]
    }

    /// Whether its gain is between 0 and 1.
    pub(super) fn is_scaled(&self) -> bool {
        self.plan.is_some() && (self.before.is_none() || !is_whole(self.factors[0]))
    }

    /// Follows the turn up to the last update, from where it has been followed to.
    pub(super) fn follow(
        &mut self,
        known: Option<Turn>,
        beneath: Transform,
        (memo, spare): Workspace,
    ) {
        let prepared = self.is_scaled().then(|| self.prepare(memo, spare)).flatten();
        self.turn = prepared.map(|(plan, context)| {
            let now = plan.played(&self.moment);
            let turn = known.unwrap_or_else(|| {
                let (_, was_whole) = self.before.unwrap_or_default();
                Turn::beginning(if was_whole { now - self.ran } else { Time::ZERO })
            });
            turn.followed((now, self.ran), |then| {
                let then = plan.timeline.moment_before(&self.moment, now - then, &mut memo.earlier);
                let context = plan.faded(context, then.time(), then.lap());
                let to = plan.place(then, beneath, context, &mut memo.memo).rotation;
                ([beneath.rotation, to], plan.hold(then, context.fall))
            })
        });
    }

    /// Goes the output's gain of the way from what lies beneath to where the plan has the actor.
    fn weigh(&self, plan: &Plan, beneath: &Transform, place: &Transform) -> Transform {
        let [gain, _, fall] = self.factors;
        match self.turn.filter(|_| self.is_scaled()) {
            _ if plan.is_unplaced_camera(beneath) => beneath.mix(place, 1.0),
            Some(turn) => turn
                .winding([beneath.rotation, place.rotation], plan.hold(&self.moment, fall))
                .mix(beneath, place, gain),
            None => beneath.mix(place, gain),
        }
    }

    /// The actor's placement when the playhead had `ago` left to run along its route. Without `now`
    /// it counts from the last update, and a plan that has no active clip is not updated.
    pub(super) fn place_ago(
        &self,
        beneath: Transform,
        (now, ago): (Option<&Moment>, Time),
        covered: Option<&Covered>,
        (memo, spare): Workspace,
    ) -> Transform {
        let Some((plan, mut context)) = self.prepare(memo, spare) else { return beneath };
        context.covered = covered;
        let now = now.unwrap_or(&self.moment);
        let is_first_leg = now.lap() == 0 && now.route().is_empty();
        let then = match if is_first_leg { ago.min(now.time()) } else { ago } {
            Time::ZERO => now,
            ago => plan.timeline.moment_before(now, ago, &mut memo.earlier),
        };
        self.weigh(plan, &beneath, &plan.place(then, beneath, context, &mut memo.memo))
    }

    /// As [`Plan::resume`], at the moment `now`, or else at that of the last update.
    pub(super) fn resume(
        &self,
        now: Option<&Moment>,
        from: Resumption,
        covered: Option<&Covered>,
        (memo, spare): Workspace,
    ) -> Option<Resumed> {
        let (plan, mut context) = self.prepare(memo, spare)?;
        context.covered = covered;
        let resumed = plan.resume(now.unwrap_or(&self.moment), from, context, &mut memo.memo)?;
        Some(Resumed { place: from.place.mix(&resumed.place, self.factors[0]), ..resumed })
    }

    /// Where an actor that was put down stood as the playhead began its last run, and where it is
    /// now. `None` unless it may have travelled.
    pub(super) fn run_since(
        &self,
        from: Resumption,
        (memo, spare): Workspace,
    ) -> Option<[Transform; 2]> {
        let (plan, context) =
            self.prepare(memo, spare).filter(|(plan, _)| plan.travels && self.ran != Time::ZERO)?;
        let then = plan.timeline.moment_before(&self.moment, self.ran, &mut memo.earlier);
        let is_put_down =
            then.legs().last().is_some_and(|it| (it.depth, then.time()) > (from.depth, from.time));
        let before =
            is_put_down.then(|| plan.resume(then, from, context, &mut memo.memo)).flatten();
        let now = plan.resume(&self.moment, from, context, &mut memo.memo);
        let before = from.place.mix(&before.map_or(from.place, |it| it.place), self.factors[0]);
        Some([before, now.map_or(from.place, |it| from.place.mix(&it.place, self.factors[0]))])
    }

    /// Its travel from the start as the last evaluation began, if its gain has changed since.
    pub(super) fn travel_at_earlier_gain(&self, (memo, spare): Workspace) -> Option<Transform> {
        let (gain, _) = self.before.filter(|it| it.0 != self.factors[0])?;
        let (plan, context) = self.prepare(memo, spare)?;
        let then = plan.timeline.moment_before(&self.moment, self.ran, &mut memo.earlier);
        let place = plan.place(then, Transform::IDENTITY, context, &mut memo.memo);
        Some(Transform::IDENTITY.mix(&place, gain))
    }

    /// Leaves out what `restore` would take back.
    pub(super) fn release(&mut self) {
        self.factors[2] = 0.0;
    }

    /// The actor's placement. With root motion, and if `has_run`, also where the step began.
    pub(super) fn place(
        &self,
        beneath: Transform,
        has_run: bool,
        (memo, spare): Workspace,
    ) -> (Transform, Option<Transform>) {
        let Some((plan, context)) = self.prepare(memo, spare) else { return (beneath, None) };
        let has_travelled = has_run && plan.travels && self.ran != Time::ZERO;
        let mut at = |moment| {
            self.weigh(plan, &beneath, &plan.place(moment, beneath, context, &mut memo.memo))
        };
        let before = has_travelled
            .then(|| at(plan.timeline.moment_before(&self.moment, self.ran, &mut memo.earlier)));
        (at(&self.moment), before)
    }
}

fn is_whole(gain: f32) -> bool {
    gain == 0.0 || gain >= 1.0
}

/// What one output's plan remembers, and a spare pose of its actor's rig.
pub(super) type Workspace<'a> = (&'a mut PlanMemo, &'a RefCell<Pose>);

/// A [`Memo`], with what it holds for.
#[derive(Default)]
pub(super) struct PlanMemo {
    plan: Option<Arc<Plan>>,
    references: Vec<Transform>,
    memo: Memo,
    /// Spare memory for an earlier moment than the present one.
    earlier: Moment,
}

impl PlanMemo {
    fn fit(&mut self, plan: &Arc<Plan>, references: &[Transform]) {
        if self.plan.as_ref().is_none_or(|known| !Arc::ptr_eq(known, plan))
            || self.references != references
        {
            (self.plan, self.memo) = (Some(plan.clone()), Memo::default());
            references.clone_into(&mut self.references);
        }
    }
}

/// Memory for working out one actor's placement apart from posing it.
#[derive(Default)]
pub(crate) struct PlacementMemory {
    memos: Vec<PlanMemo>,
    spare: Option<RefCell<Pose>>,
}

impl PlacementMemory {
    /// What one of the actor's outputs needs.
    pub(super) fn for_layer(&mut self, layer: usize, actor: &Actor) -> Workspace<'_> {
        self.memos.resize_with(self.memos.len().max(layer + 1), PlanMemo::default);
        self.spare.take_if(|spare| spare.get_mut().rig().id() != actor.rig().id());
        (&mut self.memos[layer], self.spare.get_or_insert_with(|| actor.pose().clone().into()))
    }
}
