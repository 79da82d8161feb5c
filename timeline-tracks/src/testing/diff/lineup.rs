//! Plays two versions of a run shot by shot, so that what is merely delayed is in step again.
//!
//! Where one version has more to play, the other is paused. Its clock runs on, so the animators of
//! both stay in phase, and an idle character is not taken for a change.

use std::mem;

use indexmap::IndexSet;
use timeline_core::Time;

use super::pairing::Pairing;
use crate::{
    document::{escape_controls, quote, seconds},
    stage::{Command, Run, RunError, Script},
    testing::{
        TestError, comparison::Mismatches, sampler::Sampler, sampling::advance_paused, shots::Shot,
        snapshot::Channel, take::Take, words::longer,
    },
};

/// A shot, as the old version and the new one have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShotPair {
    /// The same in every run that has this shot.
    pub id: usize,
    /// Its camera in each version. There is none where no camera is live, or if that version lacks the shot.
    pub cameras: [Option<String>; 2],
    /// Where it starts in each version that has it.
    pub times: [Option<Time>; 2],
    /// How long it lasts in each.
    pub lengths: [Time; 2],
    /// The choices made in it.
    pub choices: Vec<String>,
    /// The locale that it is played in, unless that is the sequence's own.
    pub locale: Option<String>,
}

/// One frame of a [`ShotPair`].
#[derive(Debug)]
#[non_exhaustive]
pub struct FramePair<'a> {
    /// The shot.
    pub shot: &'a ShotPair,
    /// The old version and the new one, where they have the shot.
    pub runs: [Option<&'a Run>; 2],
    /// Whether it is the first frame of the shot in this run.
    pub is_first: bool,
    /// Whether both play this frame. If not, one is holding still while the other plays what it has more of.
    pub is_shared: bool,
    /// Whether both play it and its camera, an active actor, a subtitle or a property differs.
    pub differs: bool,
}

impl ShotPair {
    /// Says in words how it has changed, given whether any frame looks different. It may not have.
    pub fn describe(&self, looks_different: bool) -> Option<String> {
        let [old, new] = self.cameras.each_ref().map(|name| name.as_deref().map(quote));
        let growth = self.lengths[1] - self.lengths[0];
        let mut what = match (self.times, growth == Time::ZERO) {
            ([None, _], _) => "is new".into(),
            ([_, None], _) => "is gone".into(),
            _ if old != new => {
                format!("takes the place of {}", old.as_deref().unwrap_or("no camera"))
            }
            (_, true) if looks_different => "looks different".into(),
            (_, true) => return None,
            _ if looks_different => format!("looks different, and is {}", longer(growth)),
            _ => format!("is {}", longer(growth)),
        };
        let name = if self.times[1].is_some() { new } else { old };
        let name = name.map_or("the view with no camera".into(), |name| format!("shot {name}"));
        let scope = self.locale.iter().map(|it| format!("in {}", quote(it)));
        let scope: Vec<_> =
            scope.chain(self.choices.iter().map(|it| format!("with {}", quote(it)))).collect();
        if !scope.is_empty() {
            what += &format!(" ({})", scope.join(", "));
        }
        let text = format!("{name} at {} {what}", seconds(self.times[1].or(self.times[0])?));
        Some(escape_controls(&text).to_string())
    }
}

/// Numbers the shots of all runs. A shot is identified by its cameras, by how many with those
/// cameras came before it, and by the choices made in it.
#[derive(Default)]
pub(super) struct Ids(IndexSet<([Option<String>; 2], usize, Vec<String>)>);

pub(super) fn play<E: From<TestError>>(
    takes: [&Take; 2],
    ids: &mut Ids,
    visit: &mut impl FnMut(&FramePair) -> Result<(), E>,
) -> Result<(), E> {
    let fail = |error: RunError| E::from(error.into());
    let shots = [takes[0].shots().map_err(fail)?, takes[1].shots().map_err(fail)?];
    let mut sides = [Side::new(takes[0]).map_err(fail)?, Side::new(takes[1]).map_err(fail)?];
    let edges = [takes[0].edges().map_err(fail)?, takes[1].edges().map_err(fail)?];
    let mut mismatches = Mismatches::new(takes[1].plan.tolerance);
    let (step, mut seen) = (takes[1].frame_step(), Vec::new());
    for pair in pair_shots([&shots[0], &shots[1]]) {
        let shot = describe(pair, takes, ids, &mut seen);
        let starts = [0, 1].map(|side| pair[side].map_or(sides[side].played, |it| it.clocks.start));
        // A run of no length still has a frame.
        let least =
            if takes.iter().all(|take| take.end == Time::ZERO) { Time::FLICK } else { Time::ZERO };
        let shared = shot.lengths[0].min(shot.lengths[1]).max(least);
        let longer = usize::from(shot.lengths[1] > shot.lengths[0]);
        let mut extra = (shot.lengths[longer] - shared).max(Time::ZERO);
        let split = match pair {
            [Some(old), Some(new)] if extra > Time::ZERO => split([old, new], &edges, longer),
            _ => shared,
        };

        let mut is_next_first = true;
        let mut show = |offsets: [Time; 2], is_shared: bool| {
            advance(&mut sides, [0, 1].map(|side| starts[side] + offsets[side])).map_err(fail)?;
            let mut differing = mismatches.update([&sides[0].sampler, &sides[1].sampler]);
            let differs = is_shared && differing.any(|(channel, _)| is_seen(channel, &sides));
            let runs = [0, 1].map(|side| pair[side].map(|_| &sides[side].run));
            let is_first = mem::take(&mut is_next_first);
            visit(&FramePair { shot: &shot, runs, is_first, is_shared, differs })
        };
        let (mut offsets, mut elapsed, mut ahead) = ([Time::ZERO; 2], Time::ZERO, Time::ZERO);
        loop {
            if elapsed >= split && extra > Time::ZERO {
                ahead = mem::take(&mut extra);
                offsets[longer] = elapsed;
                while offsets[longer] < (elapsed + ahead).min(shot.lengths[longer]) {
                    show(offsets, false)?;
                    offsets[longer] += step;
                }
            }
            if elapsed >= shared {
                break;
            }
            offsets = [elapsed; 2];
            offsets[longer] += ahead;
            show(offsets, true)?;
            elapsed += step;
        }
    }
    Ok(())
}

/// How far into a shot the `longer` version has its extra time: where the most `edges` before it are
/// in step with the other version's, and the most after it are that much later.
fn split(shots: [&Shot; 2], edges: &[Vec<Time>; 2], longer: usize) -> Time {
    let (short, long) = (shots[1 - longer], shots[longer]);
    let inside = edges[1 - longer].iter().filter(|edge| short.clocks.contains(edge));
    let offsets = inside.map(|edge| *edge - short.clocks.start).filter(|it| *it > Time::ZERO);
    let has =
        |offset| i64::from(edges[longer].binary_search(&(long.clocks.start + offset)).is_ok());
    let (mut score, mut scores) = (0, vec![(0, Time::ZERO)]);
    for offset in offsets {
        scores.push((score, offset));
        score += has(offset) - has(offset + long.length() - short.length());
    }
    scores.push((score, short.length()));
    // If the shots end together, it is the cut before them that has moved.
    if short.clocks.end == long.clocks.end {
        scores.reverse();
    }
    scores.into_iter().max_by_key(|(score, _)| *score).map_or(Time::ZERO, |(_, offset)| offset)
}

/// The shots of both versions in order, with those of one camera paired.
fn pair_shots([old, new]: [&[Shot]; 2]) -> Vec<[Option<&Shot>; 2]> {
    let camera = |shot: &Shot| Some(format!("{:?}", shot.camera));
    let alike = |shot: &Shot| Some(format!("{:?} {}", shot.camera, shot.length()));
    let in_place = |shot: &Shot| Some(format!("{:?} {:?}", shot.camera, shot.clocks));
    let starting = |shot: &Shot| Some(format!("{:?} {}", shot.camera, shot.clocks.start));
    let same_cameras = old.iter().map(|it| &it.camera).eq(new.iter().map(|it| &it.camera));
    let pairing = match same_cameras {
        true => Pairing::new([old, new], &[&camera]),
        false => {
            Pairing::new([old, new], &[&in_place, &starting, &alike, &camera]).with_neighbours()
        }
    };
    // Both runs only go forward, so a shot that has changed places counts as gone and new.
    let (mut pairs, mut next) = (Vec::new(), 0);
    for (shot, earlier) in new.iter().zip(pairing.olds) {
        let Some(earlier) = earlier.filter(|earlier| *earlier >= next) else {
            pairs.push([None, Some(shot)]);
            continue;
        };
        pairs.extend(old[next..earlier].iter().map(|gone| [Some(gone), None]));
        pairs.push([Some(&old[earlier]), Some(shot)]);
        next = earlier + 1;
    }
    pairs.extend(old[next..].iter().map(|gone| [Some(gone), None]));
    pairs
}

/// `seen` has the cameras of the run's pairs so far.
fn describe(
    pair: [Option<&Shot>; 2],
    takes: [&Take; 2],
    ids: &mut Ids,
    seen: &mut Vec<[Option<String>; 2]>,
) -> ShotPair {
    let cameras = pair.map(|shot| shot?.camera.clone());
    let side = usize::from(pair[1].is_some());
    let decisions = takes[side].route.iter().flat_map(|route| &route.decisions);
    let decisions = decisions.filter(|decision| {
        pair[side].is_some_and(|it| (it.times[0]..=it.times[1]).contains(&decision.time))
    });
    let choices: Vec<_> =
        decisions.filter_map(|decision| Some(decision.choice.as_deref()?.to_owned())).collect();
    let earlier = seen.iter().filter(|it| **it == cameras).count();
    seen.push(cameras.clone());
    ShotPair {
        id: ids.0.insert_full((cameras.clone(), earlier, choices.clone())).0,
        cameras,
        times: pair.map(|shot| Some(shot?.times[0])),
        lengths: pair.map(|shot| shot.map_or(Time::ZERO, Shot::length)),
        choices,
        locale: takes[1].locale.clone(),
    }
}

/// One version's run, which is given its script by how much it has played, not by its clock.
struct Side {
    run: Run,
    sampler: Sampler,
    played: Time,
    /// The commands still to come, last first.
    commands: Vec<(Time, Command)>,
}

impl Side {
    fn new(take: &Take) -> Result<Self, RunError> {
        let script = take.plan.script.as_ref();
        let commands = script.iter().flat_map(|it| it.commands()).map(|(at, it)| (at, it.clone()));
        let mut commands: Vec<_> = commands.collect();
        commands.reverse();
        let run = Run::new(&take.sequence, script.map(|_| Script::new()))?;
        Ok(Self { run, sampler: Sampler::new(&[]), played: Time::ZERO, commands })
    }

    fn play_until(&mut self, until: Time) -> Result<(), RunError> {
        while let Some((at, command)) = self.commands.pop_if(|(at, _)| *at <= until) {
            if at > self.played || matches!(command, Command::Continue(_)) {
                self.run.advance(at - self.played)?;
            }
            self.played = at;
            self.run.give(&command)?;
        }
        self.run.advance(until - self.played)?;
        self.played = until;
        Ok(())
    }
}

/// Has each side play until its own time, and the one with less to play pause for the rest.
fn advance(sides: &mut [Side; 2], until: [Time; 2]) -> Result<(), RunError> {
    let deltas = [0, 1].map(|side| (until[side] - sides[side].played).max(Time::ZERO));
    for (side, delta) in sides.iter_mut().zip(deltas) {
        side.play_until(side.played + delta)?;
        let rest = deltas[0].max(deltas[1]) - delta;
        if rest > Time::ZERO {
            advance_paused(&mut side.run, rest)?;
        }
        side.sampler.sample(&mut side.run)?;
    }
    Ok(())
}

/// Whether a channel can show in a picture.
fn is_seen(channel: &Channel, sides: &[Side; 2]) -> bool {
    match &channel.steps().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["actors", _, "animator", ..] | ["camera", "shot"] | ["custom" | "cues", ..] => false,
        ["actors", name, ..] => {
            let actors = sides.iter().filter_map(|side| side.sampler.frame()?.actors.get(*name));
            actors.into_iter().any(|actor| actor.active)
        }
        _ => !channel.is_bookkeeping(),
    }
}
