//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use timeline_core::{Director, DirectorError, DirectorState, Speed, Time, Wrap};
use timeline_tracks::{sequence::Sequence, stage::Run};

use super::screen::Screen;

pub(super) const HELP: [(&str, &str); 17] = [
    ("space", "pause, resume, or play again"),
    ("← →", "scrub by 0.5 s; with shift, by 5 s"),
    (", .", "step a frame"),
    ("p n", "previous, next marker or clip edge"),
    ("home end", "play from the start; seek to the end"),
    ("- +", "slower, faster"),
    ("r", "reverse"),
    ("l", "loop"),
    ("s", "skip, as a player would"),
    ("x", "stop, and hand the actors back"),
    ("enter", "continue from a wait"),
    ("1 to 9", "take one of a wait's choices"),
    ("[ ]", "lower, raise the host's weight"),
    ("↑ ↓  i o", "scroll the lanes; zoom in, out"),
    ("f", "fill the terminal with the picture"),
    ("?", "show or hide this help"),
    ("q", "quit"),
];

/// The entries of [`HELP`] that do nothing in a window.
pub(super) const FOR_TERMINAL: [&str; 2] = ["↑ ↓  i o", "f"];

/// In eighths.
const SPEEDS: [i64; 7] = [1, 2, 4, 8, 16, 32, 64];

/// What a key asks of the terminal itself.
#[derive(Debug, PartialEq)]
pub(super) enum Request {
    Quit,
    Suspend,
}

pub(super) fn press(key: KeyEvent, run: &mut Run, screen: &mut Screen) -> Option<Request> {
    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c' | 'd'), true) | (KeyCode::Char('q'), false) => {
            return Some(Request::Quit);
        }
        (KeyCode::Char('z'), true) => return Some(Request::Suspend),
        (_, true) => {}
        (KeyCode::Esc, _) => (screen.shows_help, screen.fault) = (false, None),
        (KeyCode::Char('?' | 'h') | KeyCode::F(1), _) => screen.shows_help ^= true,
        (KeyCode::Char('f'), _) => screen.is_full ^= true,
        (KeyCode::Up, _) => screen.first_lane = screen.first_lane.saturating_sub(1),
        (KeyCode::Down, _) => screen.first_lane += 1,
        (KeyCode::Char('i'), _) => screen.zoom = (screen.zoom + 1).min(20),
        (KeyCode::Char('o'), _) => screen.zoom = screen.zoom.saturating_sub(1),
        _ => {
            let sequence = run.sequence().clone();
            if let Err(refusal) = command(key, &mut run.director_mut(), &sequence) {
                screen.notify(refusal.to_string());
            }
        }
    }
    None
}

fn command(
    key: KeyEvent,
    director: &mut Director,
    sequence: &Sequence,
) -> Result<(), DirectorError> {
    let (time, speed, fps) = (director.time(), director.speed(), sequence.fps());
    let stride =
        Time::from_millis(if key.modifiers.contains(KeyModifiers::SHIFT) { 5000 } else { 500 });
    let is_over = matches!(director.state(), DirectorState::Finished | DirectorState::Stopped);
    match key.code {
        KeyCode::Char(' ') if is_over => director.restart(),
        KeyCode::Char(' ') if director.state() == DirectorState::Paused => director.resume(),
        KeyCode::Char(' ') => director.pause(),
        KeyCode::Left => seek(director, time - stride),
        KeyCode::Right => seek(director, time + stride),
        KeyCode::Char(',') => pause_at(director, fps.time_of(fps.frame_at(time - Time::FLICK))),
        KeyCode::Char('.') => pause_at(director, fps.time_of(fps.frame_at(time) + 1)),
        KeyCode::Char('p') => {
            let previous = edges_and_markers(sequence).filter(|it| *it < time).max();
            pause_at(director, previous.unwrap_or(Time::ZERO));
        }
        KeyCode::Char('n') => {
            let next = edges_and_markers(sequence).filter(|it| *it > time).min();
            pause_at(director, next.unwrap_or(sequence.duration()));
        }
        KeyCode::Home | KeyCode::Char('0') => director.restart(),
        KeyCode::End => seek(director, sequence.duration()),
        KeyCode::Char(sign @ ('-' | '+' | '=')) => {
            let now = speed.abs().as_f64() * 8.0;
            let next = match sign {
                '-' => SPEEDS.into_iter().rfind(|&eighths| (eighths as f64) < now),
                _ => SPEEDS.into_iter().find(|&eighths| eighths as f64 > now),
            };
            let signed = next.map(|eighths| if speed.is_reverse() { -eighths } else { eighths });
            director
                .set_speed(signed.and_then(|eighths| Speed::new(eighths, 8).ok()).unwrap_or(speed));
        }
        KeyCode::Char('r') => {
            director.set_speed(-speed);
            if director.is_released() {
                seek(director, time);
            }
        }
        KeyCode::Char('l') if director.wrap() == Wrap::Loop => {
            let own = sequence.timeline().wrap();
            director.set_wrap(if own == Wrap::Loop { Wrap::Hold } else { own })?;
        }
        KeyCode::Char('l') => {
            director.set_wrap(Wrap::Loop)?;
            if is_over {
                director.restart();
            }
        }
        KeyCode::Char('s') => director.skip(),
        KeyCode::Char('x') => director.stop(),
        KeyCode::Enter => director.continue_wait(None)?,
        KeyCode::Char(digit @ '1'..='9') => {
            let choice =
                director.wait().and_then(|wait| wait.choices().get(digit as usize - '1' as usize));
            let name = choice.map_or(digit.to_string(), |(name, _)| name.to_string());
            director.continue_wait(Some(&name))?;
        }
        KeyCode::Char(bracket @ ('[' | ']')) => {
            let tenths =
                (director.host_weight() * 10.0).round() + if bracket == '[' { -1.0 } else { 1.0 };
            director.set_host_weight(tenths.clamp(0.0, 10.0) / 10.0, Time::ZERO)?;
        }
        _ => {}
    }
    Ok(())
}

/// Restarts a director that has let its actors go, since it would ignore the seek.
fn seek(director: &mut Director, to: Time) {
    if director.is_released() || director.is_stopping() {
        director.restart();
    }
    director.seek(to);
}

fn pause_at(director: &mut Director, at: Time) {
    seek(director, at);
    director.pause();
}

/// The times at which a clip starts or ends, or a marker lies, on the tracks that are not muted.
fn edges_and_markers(sequence: &Sequence) -> impl Iterator<Item = Time> {
    let tracks = sequence.timeline().tracks().iter().filter(|track| !track.is_muted());
    tracks.flat_map(|track| {
        let markers = track.markers().iter().filter(|marker| !marker.is_implicit());
        let edges = track.clips().iter().flat_map(|clip| [clip.start(), clip.end()]);
        edges.chain(markers.map(|marker| marker.time()))
    })
}
