//! Looks for what a viewer would take for a mistake in the shots and the subtitles.

use std::{collections::HashSet, ops::Range};

use indexmap::IndexMap;
use timeline_core::{EventKind, PlayableAsset, Time};
use unicode_width::UnicodeWidthStr;

use super::{Shot, is_faded_out};
use crate::{
    document::{Problem, quote, seconds},
    stage::{Run, RunError},
    testing::{Revision, TestError, sampler::subtitles, sampling::advance_to, take::Take},
    tracks::{
        camera::{self, CameraDriver},
        subtitle,
    },
};

/// Something wrong with what a camera sees in one frame, in words that follow the shot's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It is reported if any frame that is looked at has it.
    Ever(String),
    /// It is reported if it lasts for most of a shot or for 3 s, as an entrance or a passer-by does not.
    Lasting(String),
    /// It is reported if all of a shot has it.
    Throughout(String),
}

/// A subtitle needs this long for each character, and twice as long for a wide one: 25 a second.
const TIME_TO_READ_A_CHARACTER: Time = Time::from_millis(40);
const SHORTEST_SUBTITLE: Time = Time::from_millis(500);

impl Revision {
    /// Warns of gaps between shots and of subtitles too brief to read, on every branch and in every locale.
    ///
    /// `inspect` is shown some frames of each shot, in the sequence's own locale, and says what is
    /// wrong with the picture. This crate draws none, so it cannot tell.
    ///
    /// # Errors
    /// The sequence does not load in some locale, or a run could not go on.
    pub fn check_shots(
        &mut self,
        mut inspect: impl FnMut(&Run) -> Option<Flaw>,
    ) -> Result<Vec<Problem>, TestError> {
        let (locales, mut inspected) = (self.other_locales()?, HashSet::new());
        let mut warnings = IndexMap::new();
        for take in self.finite_takes(&locales)?.takes {
            let has = |kind| take.sequence.timeline().outputs().iter().any(|it| it.kind() == kind);
            let mut found =
                if has(subtitle::OUTPUT) { brief_subtitles(&take)? } else { Vec::new() };
            if has(camera::OUTPUT) {
                let mut shots = take.shots()?;
                found.extend(gaps(&take, &shots)?);
                shots.retain(|shot| {
                    let is_shown = take.locale.is_none() && shot.camera.is_some();
                    is_shown && inspected.insert((shot.camera.clone(), shot.times, shot.length()))
                });
                found.extend(flaws(&take, &shots, &mut inspect)?);
            }
            for problem in found {
                let locale = take.locale.as_ref().map(|it| format!("in {}: ", quote(it)));
                let placed = Problem::from(locale.unwrap_or_default() + &problem.to_string());
                warnings.entry(problem.message().to_owned()).or_insert(placed);
            }
        }
        Ok(warnings.into_values().collect())
    }
}

/// How much of the view is the sequence's, and not the game's.
fn camera_weight(run: &Run) -> f32 {
    let view = run.stage().driver::<CameraDriver>().and_then(CameraDriver::view);
    view.map_or(0.0, |view| view.weight())
}

/// The spans with no camera between two shots. One that both shots ease into, or that a fade hides, is meant.
fn gaps(take: &Take, shots: &[Shot]) -> Result<Vec<Problem>, RunError> {
    let (mut run, mut found) = (take.plan.start(&take.sequence)?, Vec::new());
    for three in shots.windows(3) {
        let [before, gap, after] = three else { continue };
        let (Some(from), None, Some(to)) = (&before.camera, &gap.camera, &after.camera) else {
            continue;
        };
        let (mut is_cut, mut is_seen) = (false, false);
        let Range { start, end } = gap.clocks;
        for clock in [start - Time::FLICK, start, end - Time::FLICK, end] {
            advance_to(&mut run, clock)?;
            is_cut |= camera_weight(&run) > 0.5;
            is_seen |= gap.clocks.contains(&clock) && !is_faded_out(&run);
        }
        if is_cut && is_seen {
            let (length, time) = (seconds(gap.length()), seconds(gap.times[0]));
            let (from, to) = (quote(from), quote(to));
            let cause =
                format!("no camera is live for {length} at {time}, between shots {from} and {to}");
            found.push(Problem::new(cause).with_hint(
                "the game's own camera shows there; start the second shot `after` the first",
            ));
        }
    }
    Ok(found)
}

/// A line that is there at a wait, or at the end, stays for as long as the viewer likes.
fn brief_subtitles(take: &Take) -> Result<Vec<Problem>, RunError> {
    let (mut run, mut found) = (take.plan.start(&take.sequence)?, Vec::new());
    // For each line on screen: when it came, on the clock and in the sequence, and whether a wait held it.
    let mut showing = IndexMap::<String, (Time, Time, bool)>::new();
    for clock in take.clocks(take.edges()?) {
        advance_to(&mut run, clock)?;
        let lines = subtitles(&run);
        for line in lines {
            showing.entry(line.text().into()).or_insert((clock, run.director().time(), false));
        }
        let has_waited = run.stage().events().iter().any(|event| event.kind() == EventKind::Wait);
        showing.retain(|text, (since, time, is_held)| {
            *is_held |= has_waited;
            let stays = lines.iter().any(|line| line.text() == text);
            let needed =
                (TIME_TO_READ_A_CHARACTER * text.trim().width() as i64).max(SHORTEST_SUBTITLE);
            if !stays && !*is_held && clock - *since < needed && !text.trim().is_empty() {
                found.push(Problem::new(format!(
                    "the subtitle {} at {} is too brief to read: it shows for {}, and needs {}",
                    quote(text),
                    seconds(*time),
                    seconds(clock - *since),
                    seconds(needed),
                )));
            }
            stays
        });
    }
    Ok(found)
}

fn flaws(
    take: &Take,
    shots: &[Shot],
    inspect: &mut impl FnMut(&Run) -> Option<Flaw>,
) -> Result<Vec<Problem>, RunError> {
    const STEP: Time = Time::from_millis(250);
    const MOST_FRAMES: i64 = 64;
    let (mut run, mut found) = (take.plan.start(&take.sequence)?, Vec::new());
    for shot in shots {
        let count = (shot.length().laps(STEP) + 1).min(MOST_FRAMES);
        let step = Time::from_flicks(shot.length().flicks() / count);
        let mut frames = Vec::new();
        for index in 0..count {
            let middle = step * index + Time::from_flicks(step.flicks() / 2);
            advance_to(&mut run, shot.clocks.start + middle)?;
            if !is_faded_out(&run) && camera_weight(&run) > 0.99 {
                frames.push((run.director().time(), inspect(&run)));
            }
        }
        let is_reported = |stay: &&[(Time, Option<Flaw>)]| {
            let all = frames.iter().filter(|(_, flaw)| *flaw == stay[0].1).count();
            match &stay[0].1 {
                None => false,
                Some(Flaw::Ever(_)) => true,
                Some(Flaw::Lasting(_)) => {
                    2 * all > frames.len() || step * stay.len() as i64 >= Time::from_secs(3)
                }
                Some(Flaw::Throughout(_)) => all == frames.len(),
            }
        };
        let mut reported = Vec::new();
        for stay in frames.chunk_by(|a, b| a.1 == b.1).filter(is_reported) {
            let (time, Some(Flaw::Ever(words) | Flaw::Lasting(words) | Flaw::Throughout(words))) =
                &stay[0]
            else {
                continue;
            };
            if !reported.contains(&words) {
                let name = quote(shot.camera.as_deref().unwrap_or_default());
                found.push(Problem::new(format!("shot {name} at {}: {words}", seconds(*time))));
                reported.push(words);
            }
        }
    }
    Ok(found)
}
