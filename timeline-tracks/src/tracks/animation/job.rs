//! Nodes that run the user's code on the pose.

mod handle;
mod stream;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use handle::{JointHandle, PropertyHandle, SceneJoint, SceneProperty};
pub use stream::{InputStream, PoseStream, RootMotion};
use timeline_core::PlayableBehaviour;

use crate::scene::{Rig, Scene};

/// The user's code in the pose stream. The methods are called in the order that they are listed.
///
/// Jobs of different actors may run at once, on other threads. A job must not allocate in steady
/// play, if a step is to allocate nothing.
#[expect(unused_variables, reason = "the defaults name their arguments for the docs")]
pub trait PoseJob: Any + Send {
    /// The job is about to drive an actor with this rig: the place to resolve handles. It comes
    /// again if the output is rebound to an actor with another rig.
    fn bind(&mut self, rig: &Arc<Rig>, scene: &Scene) {}

    /// The place to read other actors. No pose of this step has been built yet.
    fn read_scene(&mut self, scene: &Scene) {}

    /// Changes how the actor moves in this step. `motion` starts as the inputs' weighted motion.
    fn process_root_motion(&mut self, motion: &mut RootMotion) {}

    /// Changes the pose. It starts as the inputs' mix, over what lies beneath.
    fn process_pose(&mut self, stream: &mut PoseStream);
}

/// A node that runs a [`PoseJob`].
pub struct JobPlayable {
    pub(super) shared: SharedJob,
}

impl JobPlayable {
    /// The behaviour for a job.
    pub fn new<J: PoseJob>(job: J) -> Self {
        Self { shared: SharedJob(Arc::new(Mutex::new(JobState { rig: None, job: Box::new(job) }))) }
    }

    /// Reads or changes the job between steps. Returns `None` if it has another type.
    pub fn with_job<J: PoseJob, R>(&self, edit: impl FnOnce(&mut J) -> R) -> Option<R> {
        (&mut *self.shared.lock().job as &mut dyn Any).downcast_mut().map(edit)
    }
}

impl PlayableBehaviour for JobPlayable {}

impl fmt::Debug for JobPlayable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JobPlayable").finish_non_exhaustive()
    }
}

/// A job as both its node and the threads that pose actors hold it.
#[derive(Clone)]
pub(crate) struct SharedJob(Arc<Mutex<JobState>>);

pub(super) struct JobState {
    /// The id of the rig that it was last bound to.
    rig: Option<u64>,
    pub(super) job: Box<dyn PoseJob>,
}

impl SharedJob {
    pub(super) fn lock(&self) -> MutexGuard<'_, JobState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn prepare(&self, rig: &Arc<Rig>, scene: &Scene) {
        let mut state = self.lock();
        if state.rig.replace(rig.id()) != Some(rig.id()) {
            state.job.bind(rig, scene);
        }
        state.job.read_scene(scene);
    }
}
