//! Runs a timeline's [`Plan`] for the actor under one output.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::{Moment, TimelineRoot};
use timeline_core::{OutputWeight, Time, Timeline};

use crate::kind::Origin;
use crate::scene::{Pose, Rig, Transform};
use crate::tracks::animation::placement::{Memo, Plan, Setting};

/// A timeline's address, one of its ports, and a rig's id.
type Key = (usize, usize, u64);

/// The plans for the timelines that have been playing. Any number of directors share one.
#[derive(Default)]
pub(super) struct Plans {
    entries: HashMap<Key, Known>,
    /// A crowd asks for the same plan again and again.
    last: Option<(Key, Option<Arc<Plan>>)>,
    steps: u32,
}

struct Known {
    /// Keeps the address in the key from being reused.
    _timeline: Timeline,
    plan: Option<Arc<Plan>>,
    is_used: bool,
}

impl Plans {
    /// Now and then forgets the plans that nothing has asked for since the last time.
    pub(super) fn begin_step(&mut self) {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(1024) {
            self.last = None;
            self.entries.retain(|_, known| std::mem::take(&mut known.is_used));
        }
    }

    #[inline]
    pub(super) fn get(
        &mut self,
        timeline: &Timeline,
        port: usize,
        rig: &Arc<Rig>,
    ) -> Option<&Arc<Plan>> {
        let key = (timeline.tracks().as_ptr().addr(), port, rig.id());
        if self.last.as_ref().is_none_or(|(last, _)| *last != key) {
            let known = self.entries.entry(key).or_insert_with(|| {
                let plan = Plan::new(timeline, port, rig).map(Arc::new);
                Known { _timeline: timeline.clone(), plan, is_used: true }
            });
            known.is_used = true;
            self.last = Some((key, known.plan.clone()));
        }
        self.last.as_ref()?.1.as_ref()
    }
}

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
