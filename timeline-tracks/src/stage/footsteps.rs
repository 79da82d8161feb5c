//! The markers of the animations that animators play, as events.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::{Marker, Playable, PlayableGraph, Speed, Time, UpdateMode};

use super::pace::Pace;
use super::{Event, Stage};
use crate::animator::Animator;
use crate::kind::Player;
use crate::scene::ActorId;
use crate::tracks::animation::{self, AnimationMarker};

/// What the stage knows of one animator.
pub(super) struct Footsteps {
    pub(super) actor: ActorId,
    pub(super) node: Playable,
    /// Whether another player has an output on the actor, which may hide the animator.
    is_directed: bool,
    /// By the address of the animation's marker, which the animator's controller keeps alive.
    markers: HashMap<usize, Arc<Marker>>,
}

impl Footsteps {
    pub(super) fn new(actor: ActorId, node: Playable) -> Self {
        Self { actor, node, is_directed: false, markers: HashMap::new() }
    }

    fn animator<'a>(&self, graph: &'a PlayableGraph) -> Option<(&'a Animator, Speed)> {
        let node = graph.node(self.node).ok()?;
        Some((node.behaviour()?, node.speed()))
    }

    fn marker(&mut self, marker: &AnimationMarker) -> Arc<Marker> {
        let convert = || {
            let payload = marker.payload.clone();
            Arc::new(Marker::signal(&*marker.name, marker.time).with_payload(payload).implicit())
        };
        Arc::clone(self.markers.entry(std::ptr::from_ref(marker).addr()).or_insert_with(convert))
    }
}

impl Stage {
    pub(super) fn note_directed_animators(&mut self) {
        self.seats
            .seats
            .iter_mut()
            .filter_map(|seat| seat.animator.as_mut())
            .for_each(|animator| animator.is_directed = false);
        for player in self.seats.players.iter().flatten() {
            let seat = &self.seats.seats[player.id.index()];
            if seat.routed.is_none() || seat.animator.is_some() {
                continue;
            }
            for (actor, _) in posed_actors(player) {
                let id = self.animators.get(actor.index()).copied().flatten();
                if let Some(animator) =
                    id.and_then(|id| self.seats.seats[id.index()].animator.as_mut())
                {
                    animator.is_directed = true;
                }
            }
        }
    }

    /// The next footstep that a sequence may hide. The step is cut there, so that its weight then decides.
    pub(super) fn next_footstep(&self, pace: &Pace, from: Time) -> Option<Time> {
        let animators = self
            .seats
            .in_order()
            .map_while(|(player, seat)| Some((player, seat.animator.as_ref()?)));
        let points = animators.filter(|(_, footsteps)| footsteps.is_directed).filter_map(
            |(player, footsteps)| {
                let ((animator, speed), mode) =
                    (footsteps.animator(player.graph())?, player.graph().update_mode());
                let next = animator.next_marker(
                    animator.time() + pace.between(mode, from, pace.length) * speed + Time::FLICK,
                )?;
                // The node may hold part of a flick, so stop short and take the last flicks one at a time.
                let ahead = speed.time_to_cover(next - animator.time() - Time::FLICK) + Time::FLICK;
                pace.point_after(mode, from, ahead.max(Time::FLICK))
            },
        );
        points.min()
    }

    /// Reports the markers that animators have just passed, but not while others cover more than half of the actor.
    pub(super) fn gather_footsteps(&mut self, pace: &Pace, from: Time, to: Time) {
        for place in 0..self.seats.order.len() {
            let Some((player, Some(footsteps))) =
                self.seats.at(place).map(|(player, seat)| (&*player, seat.animator.as_ref()))
            else {
                return;
            };
            let has_markers = footsteps
                .animator(player.graph())
                .is_some_and(|(animator, _)| animator.markers().len() > 0);
            let (actor, is_directed) = (footsteps.actor, footsteps.is_directed);
            if !has_markers
                || !player.graph().is_playing()
                || (is_directed && self.uncovered_share(actor) < 0.5)
            {
                continue;
            }
            let Some((player, Some(footsteps))) =
                self.seats.at(place).map(|(player, seat)| (&*player, seat.animator.as_mut()))
            else {
                return;
            };
            let Some((animator, speed)) = footsteps.animator(player.graph()) else { continue };
            for reached in animator.markers() {
                let ago = Time::from_flicks(
                    speed.time_to_cover(animator.time() - reached.time() + Time::FLICK).flicks()
                        - 1,
                );
                let ago = if player.graph().update_mode() == UpdateMode::GameTime && !is_directed {
                    ago
                } else {
                    Time::ZERO
                };
                let clock = (pace.game_clock(to) - ago).max(pace.game_clock(from));
                let event = timeline_core::Event::signal(
                    footsteps.marker(reached.marker()),
                    clock,
                    reached.time(),
                );
                // At one instant, directors' events come first and then animators' in order.
                let place = self.events.partition_point(|event| event.clock <= clock);
                self.events
                    .insert(place, Event { event, player: player.id, clock, actor: Some(actor) });
            }
        }
    }

    /// How much of an actor's animator shows through the outputs over it.
    fn uncovered_share(&self, actor: ActorId) -> f32 {
        let over = self
            .seats
            .in_order()
            .filter(|(_, seat)| seat.routed.is_some() && seat.animator.is_none());
        let weights =
            over.flat_map(|(player, _)| posed_actors(player)).filter(|(posed, _)| *posed == actor);
        weights.map(|(_, weight)| 1.0 - weight.min(1.0)).product()
    }
}

/// The actors that a player's animation outputs are on, with those outputs' weights.
fn posed_actors(player: &Player) -> impl Iterator<Item = (ActorId, f32)> {
    let outputs = player.graph().outputs().filter(|output| output.kind() == animation::OUTPUT);
    outputs.filter_map(|output| Some((output.target()?.into(), output.evaluated_weight().value())))
}
