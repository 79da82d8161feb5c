//! Play with no view: each event is a line of JSON, printed as it happens.

use std::io::Write;
use std::thread::sleep;

use timeline_core::Time;
use timeline_tracks::stage::Run;

use super::session::{Session, TICK};
use crate::failure::Failure;
use crate::terminal;

/// Plays to the finish, or for one lap.
pub(super) fn play(run: Run, latency: Option<Time>) -> Result<(), Failure> {
    let end = run.length()?;
    let mut session = Session::new(run, latency);
    let mut out = terminal::output();
    loop {
        let ticked = session.tick(end);
        session.take_warnings().for_each(terminal::warn);
        let run = session.run_mut();
        if !run.stage().events().is_empty() {
            run.frame()?
                .events
                .iter()
                .try_for_each(|event| terminal::write_json(&mut out, event))?;
            out.flush()?;
        }
        ticked?;
        if run.clock() >= end {
            return Ok(session.finish()?);
        }
        sleep(TICK);
    }
}
