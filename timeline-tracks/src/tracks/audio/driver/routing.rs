//! Keeps a kira track for each bus of each timeline that is playing, and sets its level.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Playable, Time};

use crate::kind::PlayerId;
use crate::tracks::audio::bus::{Bus, Buses, declared_at};
use crate::tracks::audio::duck::Ducking;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::sample_rate::sample_at;
use crate::tracks::audio::sink::{AudioSink, BusId};
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};

/// How long effects may ring on after their timeline has last played.
const RINGING: Time = Time::from_secs(30);

/// With more bus sets than this, a new one takes its kira tracks from one that is only ringing out.
const MOST_RINGING_SETS: usize = 32;

/// With more kira tracks than this, those that have rung longest are dropped. It is half of what
/// a sink has room for, since kira frees a track some time after it is dropped.
const MOST_RINGING_STRIPS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Routing {
    /// Outer timelines come before those nested in them.
    sets: Vec<BusSet>,
    faders_made: u64,
    /// Where the step that is being written starts.
    step_start: Time,
}

/// The buses of one playing of one timeline.
#[derive(Debug)]
struct BusSet {
    player: PlayerId,
    /// Its timeline's root. `None` after a reload, or once another set has taken one of its strips.
    /// The strips that are left then ring out.
    root: Option<Playable>,
    buses: Arc<Buses>,
    /// The buses that no timeline around this one has under the same name.
    strips: Vec<Strip>,
    /// When it was first reached, until its kira tracks are made.
    unopened: Option<Time>,
    /// How far along the clock its levels have been written, and the timeline's time there.
    written: (Time, Time),
    last_played: Time,
    /// When its tracks can go, unless it plays again.
    expires: Time,
    ringing: Time,
}

/// One playing bus: its kira track, and the voice that sets its level.
#[derive(Debug)]
struct Strip {
    /// In [`BusSet::buses`].
    place: usize,
    id: BusId,
    parent: BusId,
    fader: VoiceId,
    ducking: Option<Ducking>,
    opened: Time,
    has_track: bool,
}

impl Routing {
    /// The bus of this name in the outermost timeline above `span` that has one.
    pub fn bus(&self, player: PlayerId, span: &ActiveSpan, name: &str) -> Option<BusId> {
        let sets = self.sets.iter().filter(|set| set.player == player);
        sets.filter(|set| span.above().any(|above| Some(above.node().playable()) == set.root))
            .find_map(|set| set.strip(name))
    }

    /// Notes that a timeline's root has played, and writes the levels of its buses.
    pub fn follow(
        &mut self,
        player: PlayerId,
        span: &ActiveSpan,
        voices: &mut Voices,
        sink: &mut AudioSink,
    ) {
        let (root, clock) = (Some(span.node().playable()), span.clock());
        let known = self.sets.iter().position(|set| set.player == player && set.root == root);
        let Some(place) = known.or_else(|| self.add(player, span, voices, sink)) else { return };
        let set = &mut self.sets[place];
        // A root is reached once through each of its outputs.
        if clock.start >= set.written.0 {
            set.hold_until(clock.start, voices, sink.rate());
            (set.last_played, set.expires) = (clock.end, clock.end + set.ringing);
            for strip in &mut set.strips {
                if strip.ducking.as_mut().is_some_and(|it| it.follow(span, self.step_start)) {
                    // Another voice takes over, so that the two levels cross-fade.
                    self.faders_made += 1;
                    strip.fader.route = self.faders_made;
                }
            }
            set.write(clock, span.line(), voices, sink.rate());
        }
    }

    /// Lets a player's buses ring out, since it has a new graph.
    pub fn vacate(&mut self, player: PlayerId) {
        for set in self.sets.iter_mut().filter(|set| set.player == player) {
            set.root = None;
        }
    }

    /// Takes a strip that is wired like `bus` from a set that plays no more, so that its effects
    /// ring on: from the player's own before a reload or, where there are many, from the idlest.
    fn take_strip(
        &mut self,
        (player, start): (PlayerId, Time),
        (bus, parent): (&Bus, BusId),
        voices: &mut Voices,
        rate: u32,
    ) -> Option<Strip> {
        let (is_crowded, now) = (self.sets.len() > MOST_RINGING_SETS, self.step_start);
        let is_own = |set: &BusSet| set.player == player && set.root.is_none();
        let free =
            self.sets.iter_mut().filter(|set| is_own(set) || (is_crowded && set.is_idle(now)));
        let alike = free.filter_map(|set| {
            let found = set.strips.iter().position(|strip| {
                let theirs = &set.buses[strip.place];
                theirs.name == bus.name && theirs.effects == bus.effects && strip.parent == parent
            })?;
            Some((set, found))
        });
        alike.min_by_key(|(set, _)| (!is_own(set), set.last_played)).map(|(set, found)| {
            set.root = None;
            set.hold_until(start, voices, rate);
            set.strips.remove(found)
        })
    }

    fn add(
        &mut self,
        player: PlayerId,
        span: &ActiveSpan,
        voices: &mut Voices,
        sink: &mut AudioSink,
    ) -> Option<usize> {
        let buses = declared_at(span.node())?.clone();
        let start = span.clock().start;
        let has_effects = buses.iter().any(|bus| !bus.effects.is_empty());
        let mut set = BusSet {
            player,
            root: Some(span.node().playable()),
            buses: Arc::clone(&buses),
            strips: Vec::new(),
            unopened: Some(start),
            written: (start, Time::ZERO),
            last_played: start,
            expires: start,
            ringing: if has_effects { RINGING } else { Time::SECOND },
        };
        for (place, bus) in buses.iter().enumerate() {
            if self.bus(player, span, &bus.name).is_some() {
                continue;
            }
            let find = |name: &str| self.bus(player, span, name).or(set.strip(name));
            let parent = bus.parent.as_deref().and_then(find).unwrap_or(BusId::MASTER);
            let taken = self.take_strip((player, start), (bus, parent), voices, sink.rate());
            self.faders_made += 1;
            set.strips.push(Strip {
                place,
                id: taken.as_ref().map_or_else(|| sink.reserve_bus(), |strip| strip.id),
                parent,
                fader: VoiceId { player: None, route: self.faders_made },
                ducking: bus.duck.as_ref().map(Ducking::new),
                opened: taken.as_ref().map_or(start, |strip| strip.opened),
                has_track: taken.is_some(),
            });
        }
        // An inner bus may feed an outer one, which must then last as long.
        for outer in self.sets.iter_mut().filter(|outer| outer.player == player) {
            outer.ringing = outer.ringing.max(set.ringing);
            outer.expires = outer.expires.max(outer.written.0 + outer.ringing);
        }
        self.sets.push(set);
        Some(self.sets.len() - 1)
    }

    /// Drops the buses that have rung out. Going by whole seconds keeps that apart from the step size.
    pub fn begin_step(&mut self, start: Time, sink: &mut AudioSink) {
        let second = start - start.wrapped(Time::SECOND);
        self.step_start = start;
        let is_over = |set: &mut BusSet| {
            set.expires <= second || (set.root.is_none() && set.strips.is_empty())
        };
        self.sets.extract_if(.., is_over).for_each(|set| set.close(sink));
        while self.sets.iter().map(|set| set.strips.len()).sum::<usize>() > MOST_RINGING_STRIPS {
            // Of equals the inner one goes first, as it may feed the outer.
            let idle = self.sets.iter().enumerate().rev().filter(|(_, set)| set.is_idle(start));
            let Some((place, _)) = idle.min_by_key(|(_, set)| set.last_played) else { break };
            self.sets.remove(place).close(sink);
        }
    }

    /// Opens the buses that the step has reached, and holds the levels of those that stood still.
    pub fn end_step(&mut self, end: Time, voices: &mut Voices, sink: &mut AudioSink) {
        // Kira sums tracks in the order that they were made, so that must be the order in time.
        while let Some(set) =
            self.sets.iter_mut().filter(|it| it.unopened.is_some()).min_by_key(|it| it.unopened)
        {
            set.unopened = None;
            for strip in set.strips.iter().filter(|strip| !strip.has_track) {
                sink.open_bus(strip.id, strip.parent, &set.buses[strip.place].effects);
            }
        }
        for set in &mut self.sets {
            set.hold_until(end, voices, sink.rate());
        }
    }
}

impl BusSet {
    /// Whether its timeline had stopped playing before a step that starts at `now`.
    fn is_idle(&self, now: Time) -> bool {
        self.last_played < now
    }

    fn close(self, sink: &mut AudioSink) {
        self.strips.iter().for_each(|strip| sink.remove_bus(strip.id));
    }

    fn strip(&self, name: &str) -> Option<BusId> {
        Some(self.strips.iter().find(|strip| &*self.buses[strip.place].name == name)?.id)
    }

    fn hold_until(&mut self, end: Time, voices: &mut Voices, rate: u32) {
        let (start, time) = self.written;
        if start < end {
            self.write(start..end, TimeMap::new(start, time, 0.0), voices, rate);
        }
    }

    fn write(&mut self, clock: Range<Time>, time_map: TimeMap, voices: &mut Voices, rate: u32) {
        self.written = (clock.end, time_map.time_at(clock.end));
        for strip in &self.strips {
            let volume = self.buses[strip.place].volume.as_ref();
            // A constant level has nothing to cross-fade when the playhead leaps.
            let is_constant = volume.is_none_or(|curve| curve.keys().len() == 1);
            let time_map =
                if is_constant { TimeMap::new(Time::ZERO, Time::ZERO, 0.0) } else { time_map };
            let mut start = clock.start;
            while start < clock.end {
                let (mut factors, mut end) = (voices.factors(), clock.end);
                factors
                    .extend(volume.map(|curve| Factor::curve(Role::Gain, curve, time_map, rate)));
                if let Some((ramp, [from, to], next)) =
                    strip.ducking.as_ref().map(|it| it.ramp_at(start))
                {
                    let samples = sample_at(ramp.start, rate)..sample_at(ramp.end, rate);
                    factors.push(Factor::ramp(
                        Role::Gain,
                        samples.clone(),
                        if samples.is_empty() { to } else { from },
                        to,
                    ));
                    end = end.min(next);
                }
                voices.add(Piece {
                    voice: strip.fader,
                    bus: strip.id,
                    sound: None,
                    time_map,
                    clock: std::mem::replace(&mut start, end)..end,
                    edges: strip.opened..Time::MAX,
                    weight: 1.0,
                    factors,
                });
            }
        }
    }
}
