//! Runs a timeline's [`Plan`] for the actor under one output.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::{Moment, TimelineRoot};
use timeline_core::{OutputWeight, Time};

use crate::kind::Origin;
use crate::scene::{Pose, Transform};
use crate::tracks::animation::placement::{Memo, Plan, Setting};

/// Where one playing of a sequence finds its origins.
pub(super) trait Landmarks {
    /// The sequence's own origin.
    fn origin(&self) -> Option<Origin>;

    /// Where the sequence's actor of this name stood when play began.
    fn find(&mut self, name: &Arc<str>) -> Option<Transform>;
}

/// All that a plan needs to place an actor in this step.
pub(super) struct Placing {
    plan: Arc<Plan>,
    moment: Moment,
    /// How far the playhead ran to get there.
    ran: Time,
    frame: Transform,
    /// Places in the step's list of landmarks.
    landmarks: Range<usize>,
    /// The output's gain without the fades, which are `rise` and `fall`.
    gain: f32,
    rise: f32,
    fall: f32,
}

impl Placing {
    pub(super) fn new(
        plan: &Arc<Plan>,
        (node, root): (NodeRef, &TimelineRoot),
        weight: OutputWeight,
        landmarks: &mut impl Landmarks,
        found: &mut Vec<Transform>,
    ) -> Self {
        let (moment, fades) = (root.moment().clone(), root.timeline().fades());
        let unscaled = |frame: Option<Transform>| Transform {
            scale: glam::Vec3::ONE,
            ..frame.unwrap_or_default()
        };
        let frame = unscaled(landmarks.origin().and_then(|origin| match origin {
            Origin::Actor(name) => landmarks.find(&name),
            Origin::Fixed(frame) => Some(frame),
        }));
        let first = found.len();
        found.extend(plan.landmarks.iter().map(|name| unscaled(landmarks.find(name))));
        let gain = weight.unfaded_gain() * fades.value();
        let rise =
            if moment.lap() == 0 { fades.fade_in().rising(moment.time()) as f32 } else { 1.0 };
        let fall = if gain * rise > 0.0 { (weight.gain() / (gain * rise)).min(1.0) } else { 0.0 };
        let (ran, landmarks) = (node.local_delta(), first..found.len());
        Self { plan: plan.clone(), moment, ran, frame, landmarks, gain: gain.min(1.0), rise, fall }
    }

    /// Leaves out what `restore` would take back.
    pub(super) fn at_release(self) -> Self {
        Self { fall: 0.0, ran: Time::ZERO, ..self }
    }

    /// The actor's placement, and with root motion also where the step began.
    pub(super) fn place(
        &self,
        beneath: Transform,
        found: &[Transform],
        memo: &mut PlanMemo,
        spare: &mut Pose,
    ) -> (Transform, Option<Transform>) {
        if memo.plan.as_ref().is_none_or(|plan| !Arc::ptr_eq(plan, &self.plan))
            || memo.landmarks != found[self.landmarks.clone()]
        {
            *memo = PlanMemo {
                plan: Some(self.plan.clone()),
                landmarks: found[self.landmarks.clone()].to_vec(),
                memo: Memo::default(),
            };
        }
        let setting = Setting::new(self.frame, &memo.landmarks, self.rise, self.fall);
        let mut place = |at| {
            beneath.mix(&self.plan.place(at, beneath, setting, &mut memo.memo, spare), self.gain)
        };
        let earlier = (self.plan.travels && self.ran != Time::ZERO)
            .then(|| self.plan.rewind(&self.moment, self.ran));
        let before = earlier.as_ref().map(|(moment, lap)| place((moment, *lap)));
        (place((&self.moment, self.moment.lap())), before)
    }
}

/// A [`Memo`], with what it holds for.
#[derive(Default)]
pub(super) struct PlanMemo {
    plan: Option<Arc<Plan>>,
    landmarks: Vec<Transform>,
    memo: Memo,
}
