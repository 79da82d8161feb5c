//! Times the gaits of `move` clips by the distance that their actors have covered.

use std::sync::Arc;

use timeline_core::Time;

use super::AnimationDriver;
use super::links::Links;
use super::placing::Recall;
use super::program::Action;
use crate::scene::Scene;
use crate::tracks::animation::moves::MeasuredGait;
use crate::tracks::animation::placement::Covered;

/// The operations that sample one clip's gait.
pub(super) struct GaitOps {
    pub clip: usize,
    pub gait: Arc<MeasuredGait>,
    pub op: usize,
    pub counter: Option<usize>,
}

impl AnimationDriver {
    /// Before the listed actors are posed. A path depends on all that lies beneath it, so this
    /// cannot be done as each output is read.
    #[cold]
    pub(super) fn time_gaits(&mut self, scene: &Scene) {
        let Links { plans, actors, due, .. } = &mut self.links;
        for &index in &*due {
            let entry = &mut actors[index as usize];
            let has_gait = |&place: &u32| {
                plans[place as usize].program.rare.as_ref().is_some_and(|it| !it.gaits.is_empty())
            };
            let Some(actor) =
                entry.id.filter(|_| entry.layers.iter().any(has_gait)).and_then(|id| scene.get(id))
            else {
                continue;
            };
            let (recall, mut placement): (&mut Recall, _) =
                (entry.recall.get_or_insert_default(), actor.base_placement());
            for (layer, &place) in entry.layers.iter().enumerate() {
                let (plan, covered) = (&mut plans[place as usize], Covered::default());
                let Some(placing) = &plan.placing else { continue };
                placement = placing.recall(
                    placement,
                    (None, Time::ZERO),
                    Some(&covered),
                    recall.for_layer(layer, actor),
                );
                for GaitOps { clip, gait, op, counter } in
                    plan.program.rare.iter().flat_map(|it| &it.gaits)
                {
                    let Action::Sample { time, .. } = &mut plan.program.ops[*op].action else {
                        continue;
                    };
                    *time = gait.time_at(covered.of(*clip).unwrap_or(0.0), *time);
                    let later = *time + MeasuredGait::COUNTER_LEAD;
                    if let Some(Action::Sample { time, .. }) =
                        counter.map(|op| &mut plan.program.ops[op].action)
                    {
                        *time = later;
                    }
                }
            }
        }
    }
}
