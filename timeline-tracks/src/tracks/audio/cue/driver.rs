//! Joins what each clip has played from step to step, and says where that starts, changes and stops.

use std::vec::Drain;

use timeline_core::timeline::sweep::TimeMap;
use timeline_core::{OutputKind, Time, UpdateMode};

use super::level::{Ducks, level_at};
use super::{CueKind, Level, SoundCue};
use crate::kind::{OutputDriver, Phase, Player, Step};
use crate::scene::{ActorId, Identity, Scene};
use crate::tracks::audio::OUTPUT;
use crate::tracks::audio::bus::bus_of;
use crate::tracks::audio::sound::{EDGE_ROUNDING, SEAM_FLICKS, Segment, Sound};
use crate::tracks::audio::sweeper::{Sweeper, Swept, cut_before_event};

/// Gives a stage's sound as [cues](SoundCue), for a host that plays it itself.
///
/// ```
/// use timeline_tracks::tracks::audio::{CueDriver, CueKind, SoundName};
/// use timeline_tracks::{Sequence, Stage, Time};
///
/// let text = "tracks: [{ type: audio, clips: [{ event: sword/swing, start: 1, duration: 2 }] }]";
/// let mut stage = Stage::new();
/// stage.add_driver(CueDriver::default());
/// stage.play(&Sequence::from_yaml(text)?)?;
/// stage.advance(Time::from_secs(2));
///
/// let cue = stage.driver_mut::<CueDriver>().unwrap().drain().next().unwrap();
/// assert_eq!((cue.kind(), cue.clock()), (CueKind::Start, Time::SECOND));
/// assert_eq!(cue.sound(), &SoundName::Event("sword/swing".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct CueDriver {
    cues: Vec<SoundCue>,
    clock: Time,
    sweeper: Sweeper,
    ducks: Ducks,
    /// The pieces that reached the end of the last step, and then those of this one.
    pieces: Vec<CuePiece>,
    spare: Vec<CuePiece>,
    voices_started: u64,
}

/// A stretch of the clock over which one clip has played at one speed.
#[derive(Debug)]
struct CuePiece {
    /// Its player, and the path from the output down to the clip. A play that is simulated again
    /// has a new id, but the same identity.
    route: (Identity, u64),
    /// Its start cue or, once that is sent, the last cue that the host has had.
    cue: SoundCue,
    time_map: TimeMap,
    /// What the time map is wrapped at, if the sound loops.
    lap: Option<Time>,
    start: Time,
    end: Time,
    last_level: Level,
    /// Whether its clip ends where it does.
    ends_clip: bool,
    is_sent: bool,
}

impl CuePiece {
    fn send(&mut self, kind: CueKind, clock: Time, cues: &mut Vec<SoundCue>) {
        let offset = self.time_map.time_at(clock);
        self.cue.offset = self.lap.map_or(offset.max(Time::ZERO), |lap| offset.wrapped(lap));
        (self.cue.kind, self.cue.clock) = (kind, clock);
        self.cue.is_cut = kind == CueKind::Stop && !self.ends_clip;
        cues.push(self.cue.clone());
    }

    fn leads_to(&self, next: &Self) -> bool {
        let gap = next.time_map.flicks_at(next.start) - self.time_map.flicks_at(next.start);
        (self.route, self.end, &self.cue.sound, &self.cue.bus)
            == (next.route, next.start, &next.cue.sound, &next.cue.bus)
            && gap.abs() <= SEAM_FLICKS
    }
}

impl CueDriver {
    /// Takes the cues since they were last taken, in time order.
    pub fn drain(&mut self) -> Drain<'_, SoundCue> {
        self.cues.drain(..)
    }

    /// The stage's audio clock at the end of the last step that was heard.
    pub fn clock(&self) -> Time {
        self.clock
    }

    fn gather(&mut self, step: &Step) {
        let Self { sweeper, ducks, pieces, .. } = self;
        sweeper.for_each(step, |&Swept { player, span, route, target, weight }| {
            let Some(sound) = Sound::of(span.node()) else {
                return ducks.follow(span, step.clock(UpdateMode::AudioClock).start);
            };
            sound.for_each_segment(span, |Segment { time_map, looping, clock, edges }| {
                let [level, last_level] =
                    [clock.start, clock.end].map(|at| level_at(at, sound, span, weight, ducks));
                let cue = SoundCue {
                    kind: CueKind::Start,
                    voice: 0,
                    sound: sound.name.clone(),
                    clock: clock.start,
                    offset: Time::ZERO,
                    speed: time_map.speed(),
                    level,
                    is_looping: looping,
                    is_cut: false,
                    bus: bus_of(span).cloned(),
                    actor: target.map(ActorId::from),
                    player: player.id(),
                };
                pieces.push(CuePiece {
                    route: (player.identity(), route),
                    cue,
                    time_map,
                    lap: sound.length.filter(|&length| looping && length > Time::ZERO),
                    start: clock.start,
                    end: clock.end,
                    last_level,
                    ends_clip: edges.end <= clock.end + EDGE_ROUNDING,
                    is_sent: false,
                });
            });
        });
    }

    /// Gives the cues for the pieces, and keeps those that may play on.
    fn join(&mut self) {
        let Self { cues, pieces, spare, clock, voices_started, .. } = self;
        let first = cues.len();
        pieces.sort_unstable_by_key(|piece| (piece.route, !piece.is_sent, piece.start));
        let (mut all, mut last) = (pieces.drain(..).peekable(), None::<SoundCue>);
        while let Some(mut piece) = all.next() {
            match last.take() {
                _ if piece.is_sent => {}
                None => {
                    *voices_started += 1;
                    piece.cue.voice = *voices_started;
                    piece.send(CueKind::Start, piece.start, cues);
                }
                Some(sent) => {
                    piece.cue.voice = sent.voice;
                    match (piece.cue.speed - sent.speed).abs() > 1e-9 {
                        true => piece.send(CueKind::Change, piece.start, cues),
                        false => (piece.cue.speed, piece.cue.level) = (sent.speed, sent.level),
                    }
                }
            }
            let has_changed =
                std::mem::replace(&mut piece.cue.level, piece.last_level) != piece.last_level;
            let is_followed = all.peek().is_some_and(|next| piece.leads_to(next));
            if !is_followed && (piece.end < *clock || piece.ends_clip) {
                piece.send(CueKind::Stop, piece.end, cues);
                continue;
            } else if has_changed {
                piece.send(CueKind::Change, piece.end, cues);
            }
            match is_followed {
                true => last = Some(piece.cue),
                false => spare.push(CuePiece { is_sent: true, ..piece }),
            }
        }
        drop(all);
        std::mem::swap(pieces, spare);
        cues[first..].sort_unstable_by_key(|cue| {
            (cue.clock, cue.kind != CueKind::Stop, cue.voice, cue.kind)
        });
    }
}

impl OutputDriver for CueDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Sound
    }

    fn drive(&mut self, _: &mut Scene, step: &Step) {
        let clock = step.clock(UpdateMode::AudioClock);
        if !clock.is_empty() {
            self.clock = clock.end;
            self.gather(step);
            self.join();
            if clock.end.laps(Time::SECOND) > clock.start.laps(Time::SECOND) {
                self.ducks.forget_unused();
            }
        }
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        cut_before_event(now)
    }

    fn reload(&mut self, _: &Scene, _: &Player, new: &Player) {
        self.sweeper.forget(new.id());
    }
}
