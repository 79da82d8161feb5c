//! What the outputs ask for in one step, as a flat list that any thread can run.

use std::sync::Arc;

use timeline_core::Time;

use crate::scene::Pose;
use crate::tracks::animation::BoundClip;
use crate::tracks::animation::job::SharedJob;
use timeline_pose::Coverage;

/// A tree of operations in prefix order. Each is a function of the pose beneath it.
#[derive(Default)]
pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    /// Kept from step to step, so that a clip in its usual place costs no reference counting.
    pub(super) clips: Vec<Arc<BoundClip>>,
    clip_count: usize,
    pub(super) strides: Vec<Stride>,
    pub(super) masks: Vec<Arc<Coverage>>,
    pub(super) poses: Vec<Arc<Pose>>,
    pub(super) jobs: Vec<(SharedJob, Time)>,
}

#[derive(Clone, Copy)]
pub(super) struct Op {
    pub(super) action: Action,
    /// Its weight in its parent.
    pub(super) weight: f32,
    /// The place after its last descendant.
    pub(super) end: u32,
}

/// Numbers are places in the program's lists.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Sample {
        clip: u32,
        time: Time,
    },
    Captured {
        pose: u32,
    },
    /// Normalises its children channel by channel.
    Mix,
    /// Lays each child over those before it.
    Stack,
    /// Changes how its one child applies.
    Layer {
        mask: Option<u32>,
        additive: bool,
        keeps_placement: bool,
    },
    Job {
        job: u32,
    },
}

/// The local times that a clip with root motion ran between in this step.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) op: u32,
    pub(super) from: Time,
    pub(super) to: Time,
    pub(super) looping: bool,
}

impl Program {
    pub(super) fn clear(&mut self) {
        self.ops.clear();
        self.clips.truncate(self.clip_count);
        self.clip_count = 0;
        self.strides.clear();
        self.masks.clear();
        self.poses.clear();
        self.jobs.clear();
    }

    /// Lets go of all that the graphs own too, but for the clips.
    pub(super) fn release(&mut self) {
        self.poses.clear();
        self.jobs.clear();
    }

    #[inline]
    pub(super) fn add_clip(&mut self, clip: &Arc<BoundClip>) -> u32 {
        match self.clips.get_mut(self.clip_count) {
            Some(old) if Arc::ptr_eq(old, clip) => {}
            Some(old) => *old = clip.clone(),
            None => self.clips.push(clip.clone()),
        }
        self.clip_count += 1;
        self.clip_count as u32 - 1
    }

    /// Adds an operation with no children, and returns its place.
    #[inline]
    pub(super) fn open(&mut self, action: Action, weight: f32) -> usize {
        let place = self.ops.len();
        self.ops.push(Op { action, weight, end: place as u32 + 1 });
        place
    }

    /// Makes all that was added since an operation its descendants, or drops it if there are none.
    #[inline]
    pub(super) fn close(&mut self, place: usize) {
        if self.ops.len() == place + 1 {
            self.ops.pop();
        } else {
            self.ops[place].end = self.ops.len() as u32;
        }
    }

    #[inline]
    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> + Clone {
        let (mut next, end) = (parent + 1, self.ops[parent].end as usize);
        std::iter::from_fn(move || {
            (next < end).then(|| {
                let after = self.ops[next].end as usize;
                std::mem::replace(&mut next, after)
            })
        })
    }

    /// The clip and time of an operation that samples.
    #[inline]
    pub(super) fn sample_at(&self, op: usize) -> Option<(&BoundClip, Time)> {
        let Action::Sample { clip, time } = self.ops[op].action else { return None };
        Some((&self.clips[clip as usize], time))
    }
}
