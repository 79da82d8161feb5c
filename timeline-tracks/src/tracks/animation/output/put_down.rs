//! An actor that goes on from where an attachment has put it down.
//!
//! Posing lays its moves over its base placement, as it knows nothing of attachments. Their driver
//! then asks here for the true placement and root delta.

use timeline_core::timeline::TimelineRoot;

use super::placing::Recall;
use super::posing::Moved;
use super::{AnimationDriver, OutputPlan};
use crate::kind::{Player, PlayerId};
use crate::scene::{Actor, ActorId, Resumption, RootDelta};
use crate::tracks::animation::Resumed;

/// What is kept for one such actor.
#[derive(Default)]
pub(crate) struct PutDown {
    recall: Recall,
    /// The count of the host's steps, and how far the actor has gone in the last of them.
    travelled: (u64, Moved),
}

impl AnimationDriver {
    /// Where a player's moves have taken an actor since it was put down. `None` if they have not
    /// moved it since, or if another player moves it too.
    pub(crate) fn placement_since(
        &self,
        (id, actor): (ActorId, &Actor),
        (player, from): (&Player, Resumption),
        kept: &mut PutDown,
    ) -> Option<Resumed> {
        let plan = self.sole_placer(id, player.id())?;
        let (source, _) = player.graph().output(plan.handle).ok()?.source()?;
        let now = source.behaviour::<TimelineRoot>()?.moment();
        plan.placing.as_ref()?.resume(Some(now), from, None, kept.recall.for_layer(0, actor))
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
            plan.placing.as_ref()?.run_since(from, kept.recall.for_layer(0, actor))?;
        if kept.travelled.0 != self.steps {
            kept.travelled = (self.steps, Moved::default());
        }
        kept.travelled.1.add(&before, &now);
        let (translation, turn) = kept.travelled.1.delta?;
        Some(RootDelta::new(translation, turn, self.elapsed.as_secs_f32()))
    }

    /// The plan that places an actor, if there is just one and it is this player's.
    fn sole_placer(&self, actor: ActorId, player: PlayerId) -> Option<&OutputPlan> {
        let mut placers = self
            .plans_on(actor)
            .filter(|(_, plan)| plan.placing.as_ref().is_some_and(|it| it.has_plan()));
        placers.next().filter(|it| it.0 == player && placers.next().is_none()).map(|it| it.1)
    }
}
