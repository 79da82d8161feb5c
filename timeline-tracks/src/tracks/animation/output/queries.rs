//! The placements that other drivers ask for: where an actor was a while ago, and where one has
//! gone since an attachment put it down.
//!
//! Posing lays an actor's moves over its base placement, as it knows nothing of attachments. Their
//! driver then asks here for the true placement and root delta.

use timeline_core::Time;
use timeline_core::timeline::Moment;

use super::placer::PlacementMemory;
use super::plan::root_of;
use super::posing::Moved;
use super::{AnimationDriver, OutputPlan};
use crate::kind::{Player, PlayerId, Step};
use crate::scene::{Actor, ActorId, Resumption, RootDelta, Transform};
use crate::tracks::animation::Resumed;

/// What is kept for one actor that has been put down.
#[derive(Default)]
pub(crate) struct PutDown {
    memory: PlacementMemory,
    /// The count of the host's steps, and how far the actor has gone in the last of them.
    travelled: (u64, Moved),
}

/// Where the timeline under a plan's output is now. A plan with no active clip lags behind that.
fn moment_of<'a>(player: &'a Player, plan: &OutputPlan) -> Option<&'a Moment> {
    Some(root_of(player.graph().output(plan.handle).ok()?)?.moment())
}

impl AnimationDriver {
    /// Where the sequences on an actor had it when their playheads had `ago` left to run. It leaves
    /// out whatever else moves the actor, such as an attachment.
    pub(crate) fn placement_ago(
        &self,
        (id, actor): (ActorId, &Actor),
        (step, ago): (&Step, Time),
        memory: &mut PlacementMemory,
    ) -> Transform {
        let placers = self.plans_on(id).filter_map(|(player, plan)| {
            Some((plan.placer.as_ref()?, moment_of(step.player(player)?, plan)?))
        });
        placers.enumerate().fold(actor.start_placement(), |beneath, (layer, (placer, now))| {
            placer.place_ago(beneath, (Some(now), ago), None, memory.for_layer(layer, actor))
        })
    }

    /// Where a player's moves have taken an actor since it was put down. `None` if they have not
    /// moved it since, or if another player moves it too.
    pub(crate) fn placement_since(
        &self,
        (id, actor): (ActorId, &Actor),
        (player, from): (&Player, Resumption),
        kept: &mut PutDown,
    ) -> Option<Resumed> {
        let plan = self.sole_placer(id, player.id())?;
        let now = moment_of(player, plan)?;
        plan.placer.as_ref()?.resume(Some(now), from, None, kept.memory.for_layer(0, actor))
    }

    /// Its root delta for the step so far. `None` if the last drive has added nothing to that.
    pub(crate) fn root_delta_since(
        &self,
        (id, actor): (ActorId, &Actor),
        (player, from): (&Player, Resumption),
        kept: &mut PutDown,
    ) -> Option<RootDelta> {
        let plan =
            self.sole_placer(id, player.id()).filter(|it| it.evaluated_in == self.links.drive)?;
        let [before, now] =
            plan.placer.as_ref()?.run_since(from, kept.memory.for_layer(0, actor))?;
        if kept.travelled.0 != self.steps {
            kept.travelled = (self.steps, Moved::default());
        }
        kept.travelled.1.add(&before, &now);
        let (translation, turn) = kept.travelled.1.delta?;
        Some(RootDelta::new(translation, turn, self.elapsed.as_secs_f32()))
    }

    /// The plan that places an actor, if there is just one and it is this player's.
    fn sole_placer(&self, actor: ActorId, player: PlayerId) -> Option<&OutputPlan> {
        let mut placers = self.plans_on(actor).filter(|(_, plan)| plan.active_placer().is_some());
        placers.next().filter(|it| it.0 == player && placers.next().is_none()).map(|it| it.1)
    }
}
