//! Play with no view: each event is a line of JSON, printed as it happens.

use std::io::Write;
use std::thread::sleep;

use timeline_core::Time;
use timeline_tracks::stage::Run;

use super::session::{Session, TICK};
use super::watch::Watch;
use crate::failure::Failure;
use crate::terminal;

/// Plays to the finish, or for one lap. With a watch it plays until it is interrupted.
pub(super) fn play(
    run: Run,
    latency: Option<Time>,
    mut watch: Option<Watch>,
) -> Result<(), Failure> {
    let end = if watch.is_some() { Time::MAX } else { run.length()? };
    let mut session = Session::new(run, latency);
    let mut out = terminal::output();
    loop {
        match watch.as_mut().and_then(|watch| watch.poll(session.run_mut())) {
            Some(Ok(())) => {
                let run = session.run_mut();
                terminal::report(run.sequence().warnings());
                terminal::say(format_args!(
                    "reloaded at {:.3} s",
                    run.director().time().as_secs_f64()
                ));
            }
            Some(Err(failure)) => _ = failure.report(),
            None => {}
        }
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
