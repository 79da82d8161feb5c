//! Keeps a kira track for each bus of each timeline that is playing, and sets its level.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Curve, Playable, Time};

use crate::kind::PlayerId;
use crate::tracks::audio::bus::{Bus, Buses, declared_at, duck_curve};

use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::sink::{AudioSink, BusId};
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};

/// How long effects may ring on after their timeline has last played.
const RINGING: Time = Time::from_secs(30);

/// With more desks than this, a new one takes its kira tracks from one that is only ringing out.
const MOST_RINGING_DESKS: usize = 32;

/// With more kira tracks than this, those that have rung longest are dropped. It is half of what
/// a sink has room for, since kira frees a track some time after it is dropped.
const MOST_RINGING_STRIPS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Routing {
    /// Outer timelines come before those nested in them.
    desks: Vec<Desk>,
    faders_made: u64,
    /// Where the step that is being written starts.
    step_start: Time,
}

/// The buses of one playing of one timeline.
#[derive(Debug)]
struct Desk {
    player: PlayerId,
    /// `None` after a reload, or once another has needed its tracks. It then rings out, but for the strips that a new desk takes over.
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

#[derive(Debug)]
struct Strip {
    /// In [`Desk::buses`].
    place: usize,
    id: BusId,
    parent: BusId,
    fader: VoiceId,
    duck: Option<Curve>,
    opened: Time,
    has_track: bool,
}

impl Routing {
    /// The bus of this name in the outermost timeline above `span` that has one.
    pub fn bus(&self, player: PlayerId, span: &ActiveSpan, name: &str) -> Option<BusId> {
        let desks = self.desks.iter().filter(|desk| desk.player == player);
        desks
            .filter(|desk| span.above().any(|above| Some(above.node().playable()) == desk.root))
            .find_map(|desk| desk.strip(name))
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
        let known = self.desks.iter().position(|desk| desk.player == player && desk.root == root);
        let Some(place) = known.or_else(|| self.add(player, span, voices, sink)) else { return };
        let desk = &mut self.desks[place];
        // A root is reached once through each of its outputs.
        if clock.start >= desk.written.0 {
            desk.hold_until(clock.start, voices, sink.rate());
            (desk.last_played, desk.expires) = (clock.end, clock.end + desk.ringing);
            desk.write(clock, span.line(), voices, sink.rate());
        }
    }

    /// Leaves a player's desks, since it has a new graph.
    pub fn vacate(&mut self, player: PlayerId) {
        self.desks
            .iter_mut()
            .filter(|desk| desk.player == player)
            .for_each(|desk| desk.root = None);
    }

    /// Takes a strip that is wired like `bus` from a desk that plays no more, so that its effects
    /// ring on: from the player's own before a reload or, where there are many, from the idlest.
    fn take_strip(
        &mut self,
        (player, start): (PlayerId, Time),
        (bus, parent): (&Bus, BusId),
        voices: &mut Voices,
        rate: u32,
    ) -> Option<Strip> {
        let (is_crowded, now) = (self.desks.len() > MOST_RINGING_DESKS, self.step_start);
        let is_own = |desk: &Desk| desk.player == player && desk.root.is_none();
        let free =
            self.desks.iter_mut().filter(|desk| is_own(desk) || (is_crowded && desk.is_idle(now)));
        let alike = free.filter_map(|desk| {
            let found = desk.strips.iter().position(|strip| {
                let theirs = &desk.buses[strip.place];
                theirs.name == bus.name && theirs.effects == bus.effects && strip.parent == parent
            })?;
            Some((desk, found))
        });
        alike.min_by_key(|(desk, _)| (!is_own(desk), desk.last_played)).map(|(desk, found)| {
            desk.root = None;
            desk.hold_until(start, voices, rate);
            desk.strips.remove(found)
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
        let mut desk = Desk {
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
            let parent = bus
                .parent
                .as_ref()
                .and_then(|name| self.bus(player, span, name).or(desk.strip(name)));
            let parent = parent.unwrap_or(BusId::MASTER);
            let taken = self.take_strip((player, start), (bus, parent), voices, sink.rate());
            self.faders_made += 1;
            desk.strips.push(Strip {
                place,
                id: taken.as_ref().map_or_else(|| sink.reserve_bus(), |strip| strip.id),
                parent,
                fader: VoiceId { player: None, route: self.faders_made },
                duck: bus.duck.as_ref().and_then(|duck| {
                    duck_curve(duck, &buses, span.graph(), span.node().playable())
                }),
                opened: taken.as_ref().map_or(start, |strip| strip.opened),
                has_track: taken.is_some(),
            });
        }
        // An inner bus may feed an outer one, which must then last as long.
        for outer in self.desks.iter_mut().filter(|outer| outer.player == player) {
            outer.ringing = outer.ringing.max(desk.ringing);
            outer.expires = outer.expires.max(outer.written.0 + outer.ringing);
        }
        self.desks.push(desk);
        Some(self.desks.len() - 1)
    }

    /// Drops the buses that have rung out. Going by whole seconds keeps that apart from the step size.
    pub fn begin_step(&mut self, start: Time, sink: &mut AudioSink) {
        let second = start - start.wrapped(Time::SECOND);
        self.step_start = start;
        let is_over = |desk: &mut Desk| {
            desk.expires <= second || (desk.root.is_none() && desk.strips.is_empty())
        };
        self.desks.extract_if(.., is_over).for_each(|desk| desk.close(sink));
        while self.desks.iter().map(|desk| desk.strips.len()).sum::<usize>() > MOST_RINGING_STRIPS {
            // Of equals the inner one goes first, as it may feed the outer.
            let idle = self.desks.iter().enumerate().rev().filter(|(_, desk)| desk.is_idle(start));
            let Some((place, _)) = idle.min_by_key(|(_, desk)| desk.last_played) else { break };
            self.desks.remove(place).close(sink);
        }
    }

    /// Opens the buses that the step has reached, and holds the levels of those that stood still.
    pub fn end_step(&mut self, end: Time, voices: &mut Voices, sink: &mut AudioSink) {
        // Kira sums tracks in the order that they were made, so that must be the order in time.
        while let Some(desk) = self
            .desks
            .iter_mut()
            .filter(|desk| desk.unopened.is_some())
            .min_by_key(|desk| desk.unopened)
        {
            desk.unopened = None;
            for strip in desk.strips.iter().filter(|strip| !strip.has_track) {
                sink.open_bus(strip.id, strip.parent, &desk.buses[strip.place].effects);
            }
        }
        for desk in &mut self.desks {
            desk.hold_until(end, voices, sink.rate());
        }
    }
}

impl Desk {
    /// Whether its timeline had stopped playing before a step that starts at `now`.
    fn is_idle(&self, now: Time) -> bool {
        self.last_played < now
    }

    fn close(self, sink: &mut AudioSink) {
        self.strips.iter().for_each(|strip| sink.remove_bus(strip.id));
    }

    fn strip(&self, name: &str) -> Option<BusId> {
        self.strips
            .iter()
            .find(|strip| &*self.buses[strip.place].name == name)
            .map(|strip| strip.id)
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
            let curves = || self.buses[strip.place].volume.iter().chain(&strip.duck);
            // A constant level has nothing to cross-fade when the playhead leaps.
            let is_constant = curves().all(|curve| curve.keys().len() == 1);
            let time_map =
                if is_constant { TimeMap::new(Time::ZERO, Time::ZERO, 0.0) } else { time_map };
            let mut factors = voices.factors();
            factors.extend(curves().map(|curve| Factor::curve(Role::Gain, curve, time_map, rate)));
            let (voice, bus, edges) = (strip.fader, strip.id, strip.opened..Time::MAX);
            voices.add(Piece {
                voice,
                bus,
                sound: None,
                time_map,
                clock: clock.clone(),
                edges,
                weight: 1.0,
                factors,
            });
        }
    }
}
