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
        match watch.as_mut().and_then(|watch| watch.poll(&mut session.run)) {
            Some(Ok(())) => {
                terminal::report(session.run.sequence().warnings());
                let time = session.run.director().time().as_secs_f64();
                terminal::say(format_args!("reloaded at {time:.3} s"));
            }
            Some(Err(failure)) => _ = failure.report(),
            None => {}
        }
        let ticked = session.tick(end);
        session.warnings.drain(..).for_each(terminal::warn);
        let run = &mut session.run;
        if !run.stage().events().is_empty() {
            for event in &run.frame()?.events {
                terminal::write_json(&mut out, event)?;
            }
            out.flush()?;
        }
        ticked?;
        if run.clock() >= end {
            return Ok(session.finish()?);
        }
        sleep(TICK);
    }
}
