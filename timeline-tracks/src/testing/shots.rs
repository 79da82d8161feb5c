//! The shots of a run: the spans in which one camera is live without a cut.

mod checks;
#[cfg(test)]
mod test;

use std::ops::Range;

pub use checks::Flaw;
use timeline_core::Time;

use super::{sampling::advance_to, take::Take};
use crate::{
    stage::{Run, RunError},
    tracks::camera::CameraDriver,
};

#[derive(Clone, Debug)]
pub(super) struct Shot {
    /// `None` for a span in which no camera is live.
    pub camera: Option<String>,
    pub clocks: Range<Time>,
    /// The playhead in its first frame and in its last.
    pub times: [Time; 2],
}

impl Shot {
    pub fn length(&self) -> Time {
        self.clocks.end - self.clocks.start
    }
}

impl Take {
    /// Its shots, which follow one another from its start to its end.
    pub fn shots(&self) -> Result<Vec<Shot>, RunError> {
        let (mut shots, mut last) = (Vec::<Shot>::new(), None);
        let mut run = self.plan.start(&self.sequence)?;
        for clock in self.clocks(self.edges()?) {
            advance_to(&mut run, clock)?;
            let (live, time) = (live_camera(&run), run.director().time());
            let is_same = last.as_ref() == Some(&live);
            if let Some(shot) = shots.last_mut() {
                shot.clocks.end = clock;
                // What follows a loop's seam or a release is no shot of this run.
                if is_same || clock == self.end {
                    shot.times[1] = if is_same { time } else { shot.times[1] };
                    continue;
                }
            }
            let camera = live.as_ref().map(|(name, _)| name.clone());
            shots.push(Shot { camera, clocks: clock..clock, times: [time; 2] });
            last = Some(live);
        }
        Ok(shots)
    }
}

/// Whether the sequence's `fade` hides the whole picture.
pub(super) fn is_faded_out(run: &Run) -> bool {
    let fade = run.stage().property(run.id(), "fade");
    fade.is_some_and(|fade| matches!(fade.numbers(), [fade] if *fade >= 0.99))
}

/// The name of the live camera, and the number that changes on a cut.
fn live_camera(run: &Run) -> Option<(String, u64)> {
    let view = run.stage().driver::<CameraDriver>()?.view()?;
    Some((run.stage().scene().get(view.actor())?.name().to_owned(), view.shot()))
}
