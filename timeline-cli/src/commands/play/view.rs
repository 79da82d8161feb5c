//! Play in a terminal: the loop that joins a session, the keys and the screen.

mod console;

use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, Event, KeyEventKind};
use timeline_core::Time;
use timeline_tracks::stage::Run;

use super::{
    keys::{self, Request},
    screen::{self, Screen},
    session::{Session, TICK},
    watch::{self, Watch},
};
use crate::failure::Failure;
use console::Console;

const REDRAW: Duration = Duration::from_millis(33);
/// After a longer stall, such as Ctrl-Z, play goes on from where it was.
const LONGEST_STEP: Time = Time::from_millis(500);

/// Plays until the viewer quits.
pub(super) fn play(
    mut run: Run,
    latency: Option<Time>,
    mut watch: Option<Watch>,
) -> Result<(), Failure> {
    run.director_mut().set_holds_at_waits(true);
    let mut screen = Screen::new(&run);
    screen.is_watching = watch.is_some();
    let mut session = Session::new(run, latency);
    session.measure();
    let mut console = Console::open()?;
    let mut drawn: Option<Instant> = None;
    loop {
        match watch.as_mut().and_then(|watch| watch.poll(session.run_mut())) {
            Some(Ok(())) => screen.reload(session.run_mut()),
            Some(Err(failure)) => screen.fault = Some(watch::describe(failure)),
            None => {}
        }
        let until = session.run_mut().clock() + LONGEST_STEP;
        if let Err(error) = session.tick(until) {
            session.run_mut().director_mut().pause();
            screen.fault = Some(watch::describe(error.into()));
        }
        session.take_warnings().for_each(|warning| screen.notify(warning));
        let peaks = session.take_peaks();
        screen.follow(session.run_mut(), peaks);
        if drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW) {
            console.draw(|frame| screen::draw(frame, &mut screen, session.run_mut()))?;
            drawn = Some(Instant::now());
        }
        // Held keys come faster than a slow terminal draws, so all that wait are taken together.
        let mut patience = TICK;
        for _ in 0..64 {
            if !event::poll(std::mem::take(&mut patience))? {
                break;
            }
            let Event::Key(key) = event::read()? else { continue };
            if key.kind != KeyEventKind::Release {
                match keys::press(key, session.run_mut(), &mut screen) {
                    Some(Request::Quit) => return Ok(()),
                    Some(Request::Suspend) => console.suspend(),
                    None => {}
                }
            }
        }
    }
}
