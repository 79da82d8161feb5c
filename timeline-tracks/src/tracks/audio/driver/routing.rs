//! Keeps a kira track for each bus of each timeline that is playing, and sets its level.

use std::ops::Range;
use std::sync::Arc;

use timeline_core::timeline::TimelineRoot;
use timeline_core::timeline::sweep::{ActiveSpan, Sweep, TimeMap};
use timeline_core::{Curve, Playable, Time};

use crate::kind::PlayerId;
use crate::tracks::audio::bus::{Bus, Buses};
use crate::tracks::audio::duck::Duck;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::sink::{AudioSink, BusId};
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};
use crate::tracks::audio::{AudioClip, AudioMixer};

/// How long effects may ring on after their timeline has last played.
const RINGING: Time = Time::from_secs(30);

#[derive(Debug, Default)]
pub(super) struct Routing {
    /// Outer timelines come before those nested in them.
    desks: Vec<Desk>,
    faders_made: u64,
}

/// The buses of one playing of one timeline.
#[derive(Debug)]
struct Desk {
    player: PlayerId,
    /// `None` after a reload. It then rings out, but for the strips that a new desk takes over.
    root: Option<Playable>,
    buses: Arc<Buses>,
    /// The buses that no timeline around this one has under the same name.
    strips: Vec<Strip>,
    /// When it was first reached, until its kira tracks are made.
    unopened: Option<Time>,
    /// How far along the clock its levels have been written, and the timeline's time there.
    written: (Time, Time),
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
    /// The bus of this name in the outermost timeline above `reach` that has one.
    pub fn bus(&self, player: PlayerId, reach: &ActiveSpan, name: &str) -> Option<BusId> {
        let desks = self.desks.iter().filter(|desk| desk.player == player);
        desks
            .filter(|desk| reach.above().any(|above| Some(above.node().playable()) == desk.root))
            .find_map(|desk| desk.strip(name))
    }

    /// Notes that a timeline's root has played, and writes the levels of its buses.
    pub fn follow(
        &mut self,
        player: PlayerId,
        reach: &ActiveSpan,
        voices: &mut Voices,
        sink: &mut AudioSink,
    ) {
        let (root, clock) = (Some(reach.node().playable()), reach.clock());
        let known = self.desks.iter().position(|desk| desk.player == player && desk.root == root);
        let Some(place) = known.or_else(|| self.add(player, reach, voices, sink)) else { return };
        let desk = &mut self.desks[place];
        // A root is reached once through each of its outputs.
        if clock.start >= desk.written.0 {
            desk.hold_until(clock.start, voices, sink.rate());
            desk.expires = clock.end + desk.ringing;
            desk.write(clock, reach.line(), voices, sink.rate());
        }
    }

    /// Leaves a player's desks, since it has a new graph.
    pub fn vacate(&mut self, player: PlayerId) {
        self.desks.retain(|desk| desk.root.is_some() || !desk.strips.is_empty());
        self.desks
            .iter_mut()
            .filter(|desk| desk.player == player)
            .for_each(|desk| desk.root = None);
    }

    /// Takes from a vacated desk a strip that is wired like `bus`, so that its effects ring on.
    fn take_strip(
        &mut self,
        (player, start): (PlayerId, Time),
        (bus, parent): (&Bus, BusId),
        voices: &mut Voices,
        rate: u32,
    ) -> Option<Strip> {
        let mut vacated =
            self.desks.iter_mut().filter(|desk| desk.player == player && desk.root.is_none());
        vacated.find_map(|desk| {
            let found = desk.strips.iter().position(|strip| {
                let theirs = &desk.buses[strip.place];
                theirs.name == bus.name && theirs.effects == bus.effects && strip.parent == parent
            })?;
            desk.hold_until(start, voices, rate);
            Some(desk.strips.remove(found))
        })
    }

    fn add(
        &mut self,
        player: PlayerId,
        reach: &ActiveSpan,
        voices: &mut Voices,
        sink: &mut AudioSink,
    ) -> Option<usize> {
        let tracks = reach.node().behaviour::<TimelineRoot>()?.timeline().tracks();
        let buses: Arc<Buses> =
            tracks.iter().find_map(|track| match track.asset_as::<AudioMixer>() {
                Some(mixer) => mixer.buses.clone(),
                None => track.data().cloned(),
            })?;
        let start = reach.clock().start;
        let has_effects = buses.iter().any(|bus| !bus.effects.is_empty());
        let mut desk = Desk {
            player,
            root: Some(reach.node().playable()),
            buses: Arc::clone(&buses),
            strips: Vec::new(),
            unopened: Some(start),
            written: (start, Time::ZERO),
            expires: start,
            ringing: if has_effects { RINGING } else { Time::SECOND },
        };
        for (place, bus) in buses.iter().enumerate() {
            if self.bus(player, reach, &bus.name).is_some() {
                continue;
            }
            let parent = bus
                .parent
                .as_ref()
                .and_then(|name| self.bus(player, reach, name).or(desk.strip(name)));
            let parent = parent.unwrap_or(BusId::MASTER);
            let taken = self.take_strip((player, start), (bus, parent), voices, sink.rate());
            self.faders_made += 1;
            desk.strips.push(Strip {
                place,
                id: taken.as_ref().map_or_else(|| sink.reserve_bus(), |strip| strip.id),
                parent,
                fader: VoiceId { player: None, route: self.faders_made },
                duck: bus.duck.as_ref().and_then(|duck| duck_curve(duck, &buses, reach)),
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
        for desk in self.desks.extract_if(.., |desk| desk.expires <= second) {
            desk.strips.iter().for_each(|strip| sink.remove_bus(strip.id));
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

    fn write(&mut self, clock: Range<Time>, line: TimeMap, voices: &mut Voices, rate: u32) {
        self.written = (clock.end, line.time_at(clock.end));
        for strip in &self.strips {
            let curves = || self.buses[strip.place].volume.iter().chain(&strip.duck);
            // A constant level has nothing to cross-fade when the playhead leaps.
            let is_constant = curves().all(|curve| curve.keys().len() == 1);
            let line = if is_constant { TimeMap::new(Time::ZERO, Time::ZERO, 0.0) } else { line };
            let mut factors = voices.factors();
            factors.extend(curves().map(|curve| Factor::curve(Role::Gain, curve, line, rate)));
            let (voice, bus, edges) = (strip.fader, strip.id, strip.opened..Time::MAX);
            voices.add(Piece {
                voice,
                bus,
                sound: None,
                line,
                clock: clock.clone(),
                edges,
                weight: 1.0,
                factors,
            });
        }
    }
}

/// Finds the clips that duck a bus, also those of nested timelines and of child buses.
fn duck_curve(duck: &Duck, buses: &Buses, root: &ActiveSpan) -> Option<Curve> {
    let parent = |name: &str| buses.iter().find(|bus| &*bus.name == name)?.parent.as_deref();
    let mut clips = Vec::new();
    Sweep::default().whole_timeline(root.graph(), root.node().playable(), &mut |reach| {
        let bus =
            reach.above().find_map(|above| above.node().behaviour::<AudioMixer>()?.bus.as_deref());
        let is_key = std::iter::successors(bus, |name| parent(name))
            .any(|name| duck.under.iter().any(|under| under == name));
        if is_key && reach.node().behaviour::<AudioClip>().is_some() {
            clips.push(reach.clock());
        }
    });
    duck.curve(clips)
}
