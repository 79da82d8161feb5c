//! Random timelines and scripts. They are a few flicks long, so that rounding and ties are everywhere.

use std::fmt::Write;
use std::sync::Arc;

use super::*;
use crate::timeline::test::Source;
use crate::{Clip, Extrapolation, Fades};

/// Every speed is a whole number of these parts.
pub(super) const PARTS: i64 = 12;

/// SplitMix64.
pub(super) struct Dice(pub(super) u64);

impl Dice {
    pub(super) fn below(&mut self, count: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % count as u64) as i64
    }

    pub(super) fn one_in(&mut self, count: i64) -> bool {
        self.below(count) == 0
    }

    pub(super) fn up_to(&mut self, flicks: i64) -> Time {
        Time::from_flicks(self.below(flicks + 1))
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as i64) as usize]
    }

    pub(super) fn speed(&mut self, parts: &[i64]) -> Speed {
        Speed::new(self.pick(parts), PARTS).unwrap()
    }
}

/// What a timeline may have.
#[derive(Clone, Copy)]
pub(super) struct Allowed {
    /// Tracks that run through waits and jumps.
    pub(super) through: bool,
    /// Jumps and defaults that lead backward with no count.
    pub(super) endless: bool,
}

pub(super) fn timeline(dice: &mut Dice, allowed: Allowed, depth: usize) -> Timeline {
    let length = 1 + dice.below(if depth == 0 { 24 } else { 8 });
    let fades = Fades::default().with_fade_in(dice.up_to(4)).with_fade_out(dice.up_to(4));
    let mut builder = Timeline::builder().length(Time::from_flicks(length)).fades(fades);
    builder =
        builder.wrap(dice.pick(&[Wrap::Hold, Wrap::Hold, Wrap::Loop, Wrap::Loop, Wrap::None]));
    for place in 0..1 + dice.below(3) {
        let nests = depth < 2 && dice.one_in(2);
        let clips = (0..dice.below(3)).map(|index| {
            let asset: Arc<dyn PlayableAsset> = if nests {
                Arc::new(timeline(dice, allowed, depth + 1))
            } else {
                Arc::new(Source(Some(dice.up_to(6))))
            };
            placed(dice, format!("c{place}{index}"), asset, length)
        });
        let track = if nests { control(clips) } else { track("shared", clips) };
        let markers: Vec<Marker> = (0..dice.below(4))
            .map(|index| marker(dice, format!("m{place}{index}"), length, allowed, depth))
            .collect();
        let track = track.with_through_waits(allowed.through && dice.one_in(2));
        let track = track.with_through_jumps(allowed.through && dice.one_in(2));
        builder = builder.track(track.with_markers(markers));
    }
    builder.build().unwrap()
}

fn placed(dice: &mut Dice, name: String, asset: Arc<dyn PlayableAsset>, length: i64) -> Clip {
    use Extrapolation::{Continue, Hold, Loop, None, PingPong};
    let modes = [None, None, None, None, Hold, Loop, PingPong, Continue];
    let start = dice.up_to(length + 1) - Time::FLICK;
    Clip::new(name, asset, start, dice.up_to(length))
        .with_clip_in(dice.up_to(3) - Time::FLICK)
        .with_speed(dice.speed(&[12, 12, 4, 9, 18, 36]))
        .with_reverse(dice.one_in(4))
        .with_looping(dice.one_in(2))
        .with_ease_in(dice.up_to(3))
        .with_extrapolation(dice.pick(&modes), dice.pick(&modes))
}

fn marker(dice: &mut Dice, name: String, length: i64, allowed: Allowed, depth: usize) -> Marker {
    let ends = [Time::ZERO, Time::from_flicks(length)];
    let mut somewhere = || if dice.one_in(4) { dice.pick(&ends) } else { dice.up_to(length) };
    let (time, to, other) = (somewhere(), somewhere(), somewhere());
    let marker = match dice.below(if depth == 0 { 4 } else { 8 }) {
        0 => {
            let mut wait = Marker::wait(name, time);
            if depth == 0 && dice.one_in(2) {
                let to = if allowed.endless { to } else { to.max(time) };
                wait = wait.with_choice("a", to).with_choice("b", other).with_default_choice("a");
            }
            if dice.one_in(3) { wait } else { wait.with_timeout(dice.up_to(3)) }
        }
        1 if depth == 0 => {
            let mut jump = Marker::jump(name, time, to);
            if dice.one_in(2) || (!allowed.endless && to < time) {
                jump = jump.with_times(dice.below(4) as u32);
            }
            if dice.one_in(3) {
                jump.only_if(crate::timeline::Condition::flag("flag", dice.one_in(2)))
            } else {
                jump
            }
        }
        _ => Marker::signal(name, time)
            .with_retroactive(dice.one_in(3))
            .with_fire_on_stop(dice.one_in(3)),
    };
    marker.with_once(dice.one_in(6))
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Command {
    /// Runs the clock for this many flicks.
    Run(i64),
    Pause(bool),
    Seek(Time),
    Speed(Speed),
    Skip(Option<Time>),
    Continue(Option<&'static str>),
    Flag(bool),
    Weight(f32, Time),
    Stop(Time),
    Restart,
}

pub(super) fn script(dice: &mut Dice) -> Vec<Command> {
    let command = |_| match dice.below(40) {
        0 => Command::Pause(true),
        1..=3 => Command::Pause(false),
        4..=6 => Command::Seek(dice.up_to(20) - Time::FLICK),
        7..=11 => Command::Speed(dice.speed(&[12, 12, 12, 4, 9, 30, 84, 0, -12, -8, -30])),
        12 => Command::Skip(None),
        13 | 14 => Command::Skip(Some(dice.up_to(20))),
        15..=18 => Command::Continue(dice.pick(&[None, None, Some("a"), Some("b")])),
        19 => Command::Flag(dice.one_in(2)),
        20 => Command::Weight(dice.pick(&[0.3, 1.0]), dice.up_to(9)),
        21 => Command::Stop(dice.up_to(5)),
        22..=24 => Command::Restart,
        _ => Command::Run(dice.below(12)),
    };
    (0..40).map(command).collect()
}

impl Command {
    pub(super) fn give_to(self, director: &mut Director) {
        match self {
            Self::Run(flicks) => _ = director.advance(Time::from_flicks(flicks)),
            Self::Pause(true) => director.pause(),
            Self::Pause(false) => director.resume(),
            Self::Seek(to) => director.seek(to),
            Self::Speed(speed) => director.set_speed(speed),
            Self::Skip(None) => director.skip(),
            Self::Skip(Some(to)) => director.skip_to(to),
            // It is often refused, which must change nothing.
            Self::Continue(choice) => _ = director.continue_wait(choice),
            Self::Flag(value) => director.set_flag("flag", value),
            Self::Weight(weight, over) => director.set_host_weight(weight, over).unwrap(),
            Self::Stop(over) => director.stop_over(over),
            Self::Restart => director.restart(),
        }
    }
}

/// A timeline in words, for a failed test. Times are in flicks.
pub(super) fn describe(timeline: &Timeline) -> String {
    let mut text = format!("{:?} of {}:", timeline.wrap(), timeline.length().flicks());
    for (time, marker) in timeline.all_markers() {
        let leads_to = marker.choices().iter().map(|choice| choice.1).chain(marker.destination());
        let (name, to): (_, Vec<i64>) = (marker.name(), leads_to.map(Time::flicks).collect());
        let _ = write!(text, "\n  {} {:?} {name} to {to:?}", time.flicks(), marker.kind());
    }
    text
}
