//! The markers of the animations that animators play, as events.
//!
//! A marker is left out while other players cover its actor's legs by more than half. A timeline can say how
//! much it covered at any time of a step, so the step goes on uncut.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::{Clip, Director, Marker, Playable, PlayableOutput, Time, Track};

use super::roster::Roster;
use super::step_clock::StepClock;
use super::{Event, PlayerId, Stage};
use crate::animator::Animator;
use crate::kind::Engine;
use crate::scene::{Actor, ActorId, Rig};
use crate::tracks::animation::{self, AnimationMarker, AnimationTrack};

/// What the stage knows of one animator.
pub(super) struct AnimatorEntry {
    pub(super) actor: ActorId,
    pub(super) node: Playable,
    /// The other players' animation outputs on the actor, if the animator has markers.
    over: Vec<(PlayerId, PlayableOutput)>,
    /// The id of the actor's rig, and one of its legs if it is a humanoid.
    leg: Option<(u64, Option<usize>)>,
    /// By the address of the animation's marker, which the animator's controller keeps alive.
    markers: HashMap<usize, Arc<Marker>>,
}

/// The animators whose clips have markers.
#[derive(Default)]
pub(super) struct MarkedAnimators {
    /// Their players' slots, lowest first.
    all: Vec<u32>,
    /// Those under an output whose weight only evaluating can tell: a hand-built graph's, or one
    /// with a weight processor. The step is cut at their markers.
    cut: Vec<u32>,
}

impl AnimatorEntry {
    pub(super) fn new(actor: ActorId, node: Playable) -> Self {
        Self { actor, node, over: Vec::new(), leg: None, markers: HashMap::new() }
    }
}

impl Roster {
    #[inline]
    fn animator_in(&self, slot: u32) -> Option<(&AnimatorEntry, NodeRef<'_>, &Animator)> {
        let entry = self.states[slot as usize].animator.as_ref()?;
        let node = self.players[slot as usize].as_ref()?.graph().node(entry.node).ok()?;
        Some((entry, node, node.behaviour()?))
    }

    /// How much of an animator showed through the outputs over it, at a point of the part that ends at `to`.
    fn uncovered_share(
        &self,
        (entry, rig): (&AnimatorEntry, &Arc<Rig>),
        clocks: &StepClock,
        point: Time,
        to: Time,
    ) -> f32 {
        let leg = entry.leg.and_then(|it| it.1);
        let share = |track: &Track, clip: &Clip, time| match track.asset_as::<AnimationTrack>() {
            Some(track) if track.covers_legs(clip, rig, leg) => track.weight_at(time),
            Some(_) => 0.0,
            None => 1.0,
        };
        let weights = entry.over.iter().filter_map(|&(id, output)| {
            let player = self.get(id).ok()?;
            let output = player.graph().output(output).ok()?;
            let told = player.director().filter(|_| !output.has_weight_processors()).and_then(
                |director| {
                    let ago = clocks.between(director.graph().update_mode(), point, to);
                    director.output_weight_at(output, director.clock() - ago, &share)
                },
            );
            Some(told.unwrap_or_else(|| output.evaluated_weight().value()))
        });
        weights.map(|weight| 1.0 - weight.min(1.0)).product()
    }
}

impl Stage {
    /// Finds the animators that have markers, and what lies over them.
    pub(super) fn find_marked_animators(&mut self) {
        let Self { roster, marked, animators, .. } = self;
        marked.all.clear();
        marked.cut.clear();
        for &slot in &roster.order[..roster.animator_count] {
            if roster
                .animator_in(slot)
                .is_some_and(|(.., animator)| animator.controller().has_markers())
            {
                marked.all.push(slot);
            }
            roster.states[slot as usize].animator.iter_mut().for_each(|it| it.over.clear());
        }
        if marked.all.is_empty() {
            return;
        }
        for &slot in &roster.order[roster.animator_count..] {
            let player = roster.players[slot as usize].as_mut();
            let Some(player) = player.filter(|it| it.routing_revision().is_some()) else {
                continue;
            };
            let (is_timeline, mut is_over) =
                (player.director().and_then(Director::timeline).is_some(), false);
            for output in player.graph().outputs().filter(|it| it.kind() == animation::OUTPUT) {
                let actor = output.target().map(ActorId::from);
                let Some(under) = actor.and_then(|it| *animators.get(it.index())?) else {
                    continue;
                };
                let Some(entry) = &mut roster.states[under.index()].animator else { continue };
                entry.over.push((player.id, output.handle()));
                is_over = true;
                if !is_timeline || output.has_weight_processors() {
                    marked.cut.push(under.slot);
                }
            }
            if let (Engine::Director(director), true) = (&mut player.engine, is_over) {
                director.record_course();
            }
        }
    }

    /// The next marker that the step has to be cut at.
    #[inline]
    pub(super) fn next_marker_cut(&self, clocks: &StepClock, from: Time) -> Option<Time> {
        if self.marked.cut.is_empty() { None } else { self.first_cut_marker(clocks, from) }
    }

    #[cold]
    fn first_cut_marker(&self, clocks: &StepClock, from: Time) -> Option<Time> {
        let points = self.marked.cut.iter().filter_map(|&slot| {
            let (_, node, animator) = self.roster.animator_in(slot)?;
            let (speed, mode) =
                (node.speed(), self.roster.players[slot as usize].as_ref()?.graph().update_mode());
            let left = clocks.between(mode, from, clocks.length) * speed;
            let next = animator.next_marker(animator.time() + left + Time::FLICK)?;
            // The node may hold part of a flick, so stop short and take the last flicks one at a time.
            let ahead = speed.time_to_cover(next - animator.time() - Time::FLICK) + Time::FLICK;
            clocks.point_after(mode, from, ahead.max(Time::FLICK))
        });
        points.min()
    }

    /// Reports the markers that animators have just passed.
    #[inline]
    pub(super) fn gather_animator_markers(&mut self, clocks: &StepClock, from: Time, to: Time) {
        for place in 0..self.marked.all.len() {
            let slot = self.marked.all[place];
            if self
                .roster
                .animator_in(slot)
                .is_some_and(|(.., animator)| animator.markers().len() > 0)
            {
                self.report_markers(slot, clocks, from, to);
            }
        }
    }

    #[inline(never)]
    fn report_markers(&mut self, slot: u32, clocks: &StepClock, from: Time, to: Time) {
        let Self { roster, events, scene, .. } = self;
        let Some(state) = &mut roster.states[slot as usize].animator else { return };
        let Some(rig) = scene.get(state.actor).map(Actor::rig) else { return };
        if !state.over.is_empty() && state.leg.is_none_or(|(id, _)| id != rig.id()) {
            state.leg = Some((rig.id(), rig.find_node_or_role("left_upper_leg")));
        }
        let mut known = std::mem::take(&mut state.markers);
        if let Some((entry, node, animator)) = roster.animator_in(slot)
            && let Some(player) =
                roster.players[slot as usize].as_ref().filter(|it| it.graph().is_playing())
        {
            let mode = player.graph().update_mode();
            for reached in animator.markers() {
                let since_from = clocks.between(mode, from, to) - node.time_since(reached.time());
                let point = clocks.point_after(mode, from, since_from).map_or(to, |it| it.min(to));
                if roster.uncovered_share((entry, rig), clocks, point, to) < 0.5 {
                    continue;
                }
                let (marker, clock) =
                    (signal_for(&mut known, reached.marker()), clocks.game_clock(point));
                let event = timeline_core::Event::signal(marker, clock, reached.time());
                // At one instant, directors' events come first and then animators' in order.
                let place = events.partition_point(|event| event.clock <= clock);
                let actor = Some(entry.actor);
                events
                    .insert(place, Event { event, player: player.id, clock, actor, filled: None });
            }
        }
        if let Some(state) = &mut roster.states[slot as usize].animator {
            state.markers = known;
        }
    }
}

fn signal_for(known: &mut HashMap<usize, Arc<Marker>>, marker: &AnimationMarker) -> Arc<Marker> {
    let convert = || {
        let payload = marker.payload.clone();
        Arc::new(Marker::signal(&*marker.name, marker.time).with_payload(payload).implicit())
    };
    Arc::clone(known.entry(std::ptr::from_ref(marker).addr()).or_insert_with(convert))
}
