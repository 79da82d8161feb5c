//! The host's commands. Each takes effect at the director's clock as it stands, and shows at the next evaluation.

use super::{Director, DirectorError, ExitReason};
use crate::graph::{GraphError, Wrap};
use crate::time::{Speed, Time};

impl Director {
    /// Plays again from the start, or from the end in reverse, in any state.
    ///
    /// The lap, the route, the choices, `once` and `times` start afresh. The speed, the parameters and the host's weight stay.
    pub fn restart(&mut self) {
        self.command(|playhead, cx| {
            playhead.leave_all_windows(ExitReason::Seek, cx);
            playhead.restart(cx.info);
        });
        self.restarts += 1;
        self.record.count_seek();
        self.is_graph_stopped = false;
    }

    /// Stops the playhead and the timeout of a wait. The outputs hold.
    pub fn pause(&mut self) {
        self.playhead_mut().0.set_paused(true);
    }

    /// Ends a pause.
    pub fn resume(&mut self) {
        self.playhead_mut().0.set_paused(false);
    }

    /// Stops the playhead, fades out over the sequence's own fade-out, and releases the targets.
    ///
    /// The signals still ahead that are marked to fire on a stop fire now. The state is
    /// [`Playing`](super::DirectorState::Playing) until the fade ends, and a pause does not hold the fade.
    pub fn stop(&mut self) {
        self.stop_over(self.info.fades.fade_out().duration());
    }

    /// As [`stop`](Self::stop), with a fade of this length from the current weight.
    pub fn stop_over(&mut self, fade: Time) {
        self.command(|playhead, cx| playhead.stop(fade.max(Time::ZERO), cx));
    }

    /// Moves the playhead, to within the asset. Of the signals passed, only retroactive ones fire.
    ///
    /// Markers where it lands fire on the next step. It leaves a wait and revives a finished hold.
    /// It keeps the [route](Self::route) as far as that leads toward `to`, and goes on by the defaults,
    /// or else by the first choices that get there. After a release it does nothing.
    pub fn seek(&mut self, to: Time) {
        self.note_seek();
        self.command(|playhead, cx| playhead.seek(to, cx));
    }

    /// Puts the clock and the playhead where playing for `time` would, if there were no markers. Nothing fires.
    ///
    /// The route is the one that a seek from the start would find.
    pub fn put_at(&mut self, time: Time) {
        self.command(|playhead, cx| playhead.put_at(time, cx.info));
        self.last_seek = None;
        self.resume_at_clock();
    }

    /// Runs to the end of this lap as watching would, at once and in silence.
    ///
    /// Waits are left by their default choices. Jumps backward are ignored unless they have a count
    /// or return to a menu whose default leaves the loop. A default that leads backward is taken once.
    pub fn skip(&mut self) {
        self.note_seek();
        self.command(|playhead, cx| playhead.skip(None, cx));
    }

    /// As [`skip`](Self::skip), until the playhead reaches or leaps over `to`. A time behind the playhead skips nothing.
    pub fn skip_to(&mut self, to: Time) {
        self.note_seek();
        self.command(|playhead, cx| playhead.skip(Some(to), cx));
    }

    /// Leaves a wait by a choice, or by its default. What follows fires on the next step.
    ///
    /// A choice gives a jump event. One that leads to the wait's own time plays on; any other drops
    /// the markers that the wait had deferred.
    ///
    /// # Errors
    /// The playhead is not on a wait, or the wait has no such choice.
    pub fn continue_wait(&mut self, choice: Option<&str>) -> Result<(), DirectorError> {
        let wait = self.wait().ok_or(DirectorError::NotWaiting)?;
        let names = || wait.choices().iter().map(|(name, _)| &**name);
        if let Some(choice) = choice.filter(|choice| !names().any(|name| name == *choice)) {
            let choices = names().map(str::to_owned).collect();
            return Err(DirectorError::UnknownChoice {
                wait: wait.name().to_string(),
                choice: choice.to_owned(),
                choices,
            });
        }
        self.command(|playhead, cx| playhead.leave_wait(choice, cx));
        Ok(())
    }

    /// Sets how fast the playhead follows the clock. Zero stands still and a negative speed plays in reverse.
    ///
    /// A reversal leaves a wait and revives a finished hold.
    pub fn set_speed(&mut self, speed: impl Into<Speed>) {
        self.command(|playhead, cx| playhead.set_speed(speed.into(), cx));
    }

    /// Overrides what the asset does at its end. A director that has finished stays so until it seeks or restarts.
    ///
    /// # Errors
    /// The asset cannot loop, having no length.
    pub fn set_wrap(&mut self, wrap: Wrap) -> Result<(), DirectorError> {
        if wrap == Wrap::Loop && !self.can_loop() {
            return Err(DirectorError::EmptyLoop);
        }
        self.info.wrap = wrap;
        self.end_steady_span();
        self.is_graph_stopped &= self.is_released();
        Ok(())
    }

    /// Leads the host's weight to `weight`, in a straight line over this much of the clock, paused or not.
    ///
    /// # Errors
    /// The weight is negative or not finite.
    pub fn set_host_weight(&mut self, weight: f32, over: Time) -> Result<(), DirectorError> {
        GraphError::check_weight(weight).map_err(|_| DirectorError::BadWeight(weight))?;
        self.host_weight.fade_to(weight, self.playhead.clock, over);
        self.end_steady_span();
        Ok(())
    }

    /// Says whether waits hold the playhead. If not, each is left at once by its default, as a preview wants.
    pub fn set_holds_at_waits(&mut self, holds: bool) {
        self.info.holds_at_waits = holds;
    }
}
