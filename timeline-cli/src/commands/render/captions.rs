//! The subtitles of a run, as SubRip or WebVTT.

use std::io::{self, Write};

use timeline_core::{Clip, Time, Timeline, Track};
use timeline_render::Caption;
use timeline_tracks::stage::{Run, RunError};
use timeline_tracks::tracks::subtitle;

use super::take::{self, Take};
use crate::{
    failure::Failure,
    terminal,
    text::{self, escape_markup},
};

const MILLISECOND: Time = Time::from_millis(1);
/// The most milliseconds between looks at the subtitles. Where two looks differ, each millisecond between is seen.
const STRIDE: i64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Captions {
    SubRip,
    WebVtt,
}

/// In milliseconds from the start of the take.
struct Cue {
    caption: Caption,
    start: i64,
    end: i64,
}

impl Captions {
    pub fn write(self, take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
        let cues = cues(take)?;
        if cues.is_empty() {
            terminal::warn("no subtitle shows in this run");
        }
        if self == Self::WebVtt {
            writeln!(out, "WEBVTT\n")?;
        }
        Ok(cues.iter().zip(1..).try_for_each(|(cue, number)| self.write_cue(cue, number, out))?)
    }

    fn write_cue(self, cue: &Cue, number: usize, out: &mut dyn Write) -> io::Result<()> {
        let point = if self == Self::SubRip { ',' } else { '.' };
        let [start, end] = [cue.start, cue.end].map(|millis| {
            let (hours, minutes, seconds) =
                (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
            format!("{hours:02}:{minutes:02}:{seconds:02}{point}{:03}", millis % 1000)
        });
        // A blank line would end the cue.
        let lines = |text: &str| text::lines(text).collect::<Vec<_>>().join("\n");
        let text = match (self, &cue.caption.speaker) {
            (Self::SubRip, _) => break_up_markup(&lines(&cue.caption.spoken())),
            (Self::WebVtt, None) => escape_markup(&lines(&cue.caption.text)),
            (Self::WebVtt, Some(speaker)) => {
                let speaker = escape_markup(&text::fit(speaker, usize::MAX));
                format!("<v {speaker}>{}", escape_markup(&lines(&cue.caption.text)))
            }
        };
        writeln!(out, "{number}\n{start} --> {end}\n{text}\n")
    }
}

/// SubRip has no escapes, so an invisible word joiner breaks up what a player would take for a
/// tag, a style or a timing.
fn break_up_markup(text: &str) -> String {
    let mut safe = String::new();
    for (place, c) in text.char_indices() {
        safe.push(c);
        let rest = &text[place + c.len_utf8()..];
        let is_markup = match c {
            '<' => rest.matches(['<', '>']).next() == Some(">"),
            '{' => rest.starts_with('\\') || rest.chars().nth(1) == Some(':'),
            '\\' => rest.starts_with(['N', 'n', 'h']),
            '-' => rest.starts_with("->"),
            _ => false,
        };
        safe.extend(is_markup.then_some('\u{2060}'));
    }
    safe
}

/// The least time, in seconds, that a subtitle clip lasts at the speeds of the clips that nest it.
fn shortest_line(timeline: &Timeline) -> f64 {
    let of_track = |track: &Track| {
        let has_lines = track.output().is_some_and(|output| output.kind() == subtitle::OUTPUT);
        let of_clip = |clip: &Clip| match clip.asset().as_timeline().map(shortest_line) {
            Some(inner) if inner.is_finite() && clip.speed_ramp().is_some() => 0.0,
            Some(inner) => inner / clip.speed().as_f64(),
            None if has_lines => clip.duration().as_secs_f64(),
            None => f64::INFINITY,
        };
        track.clips().iter().map(of_clip).fold(f64::INFINITY, f64::min)
    };
    timeline.tracks().iter().map(of_track).fold(f64::INFINITY, f64::min)
}

/// Follows the run, so that waits, jumps, speed and nesting all count. One run goes ahead in
/// strides. Where it finds a change, a second run steps through that stride a millisecond at a time.
fn cues(take: &Take) -> Result<Vec<Cue>, Failure> {
    let span = take.span()?;
    let half = Time::from_flicks(MILLISECOND.flicks() / 2);
    let length = (span.end - span.start + half).laps(MILLISECOND);
    if length / STRIDE > Run::MAX_FRAMES {
        return Err(RunError::TooManyFrames(length / STRIDE).into());
    }
    // Looking just short of the next half rounds each edge to the nearest millisecond.
    let look = |run: &mut Run, millis: i64| -> Result<Vec<Caption>, Failure> {
        take::advance(run, span.start + MILLISECOND * millis + half - Time::FLICK)?;
        Ok(Caption::all(run.stage()))
    };
    let (mut ahead, mut run) = (take.run()?, take.run()?);
    let (mut cues, mut open, mut showing) = (Vec::<Cue>::new(), Vec::<usize>::new(), Vec::new());
    let (shortest, mut next) = (shortest_line(take.sequence.timeline()), 0);
    while next < length {
        // No line may come and go between two looks.
        let stride = (1e3 * shortest / ahead.director().speed().as_f64().abs().max(1.0)) as i64;
        let (first, last) = (next, (next + stride.clamp(1, STRIDE)).min(length) - 1);
        next = last + 1;
        if look(&mut ahead, last)? == showing {
            continue;
        }
        for now in first..=last {
            showing = look(&mut run, now)?;
            let mut fresh: Vec<_> = showing.iter().collect();
            open.retain(|&cue| {
                let still = fresh.iter().position(|caption| **caption == cues[cue].caption);
                cues[cue].end = if still.is_some() { length } else { now };
                still.map(|place| fresh.remove(place)).is_some()
            });
            open.extend(cues.len()..cues.len() + fresh.len());
            cues.extend(fresh.into_iter().map(|caption| Cue {
                caption: caption.clone(),
                start: now,
                end: length,
            }));
        }
    }
    Ok(cues)
}
