//! Scripts for hosts that interfere, under which a run must still not depend on its steps.

use timeline_core::Time;

use super::Random;
use crate::stage::{Command, Script};

/// How long such a run goes on beyond the plain one, so that its ramps come to an end.
pub(super) const AFTERWARDS: Time = Time::SECOND;

/// The scripts for a sequence of this length whose run ends at the clock time `end`, each with its description.
///
/// In each, the host begins to ramp its weight and at once moves the playhead, which is when
/// whatever is worked out after the fact can be caught reading the weight of the wrong moment.
pub(super) fn scripts(length: Time, end: Time, random: &mut Random) -> Vec<(Script, String)> {
    let part = |whole: Time, eighths: i64| Time::from_flicks(whole.flicks() / 8 * eighths);
    let (early, late, anywhere) = (part(length, 1), part(length, 7), random.within(length));
    let moves = [
        (Time::ZERO, Command::Seek(length), "seeks to the end".to_owned()),
        (part(end, 1), Command::Seek(late), format!("seeks to {late} s")),
        (part(end, 1), Command::Skip(Some(anywhere)), format!("skips to {anywhere} s")),
        (random.within(part(end, 4)), Command::Skip(None), "skips to the end".to_owned()),
        (part(end, 6), Command::Seek(early), format!("seeks to {early} s")),
    ];
    let script = |(index, (at, command, what)): (usize, (Time, Command, String))| {
        let over = end - at + part(AFTERWARDS, 4);
        let mut script =
            Script::new().with(at, Command::Weight { value: 0.5, over }).with(at, command);
        let mut about =
            format!("under a host that at {at} s {what} and ramps its weight to 0.5 over {over} s");
        if index % 2 == 1 {
            let load = at + part(over, 4);
            script = script.with(at, Command::Save).with(load, Command::Load);
            about += &format!(", saves then, and loads at {load} s");
        }
        (script, about)
    };
    moves.into_iter().enumerate().map(script).collect()
}
