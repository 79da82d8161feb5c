//! Going on with an edited asset.

use super::{Director, Event, EventKind};
use crate::asset::{Bindings, PlayableAsset};
use crate::graph::{GraphError, Wrap};
use crate::timeline::Timeline;

impl Director {
    /// A director that goes on from where this one stands, with an edited version of its asset.
    ///
    /// It has the same clock, time, state, speed, lap, route, parameters, host's weight and update mode, and the
    /// events that have not been drained. Its graph is new, without changes that were made by hand.
    ///
    /// Markers are recognised by their kind, name and path:
    ///
    /// - One that has fired is passed in silence if it now lies ahead. It keeps its count for `once` and `times`.
    /// - A signal that was to come, and now lies behind, fires at the next step that is not paused.
    ///   So does a new retroactive one. A seek or a restart settles the matter afresh.
    /// - The playhead moves with the wait that it is on, and plays on if that has gone.
    /// - It stays between where it last landed and the next wait or jump, and so in its branch.
    /// - A clip with events that the edit has moved off the playhead, or onto it, gives its exit or its enter now.
    /// - A finished hold plays on if the asset has grown. A playhead beyond the end is put on it.
    ///
    /// # Errors
    /// The asset could not make its playable.
    pub fn reloaded(
        &self,
        asset: &dyn PlayableAsset,
        bindings: &Bindings,
    ) -> Result<Self, GraphError> {
        let mut new = Self::new(asset, bindings)?;
        let is_overridden = self.wrap() != self.timeline().map_or(Wrap::Hold, Timeline::wrap);
        if is_overridden && (self.wrap() != Wrap::Loop || new.can_loop()) {
            new.info.wrap = self.wrap();
        }
        new.info.holds_at_waits = self.info.holds_at_waits;
        new.playhead.take_over(&new.info, &self.playhead, &self.info);
        new.follow_conditions();
        new.record.restart_at(self.clock());
        new.graph.set_update_mode(self.graph.update_mode());
        (new.host_weight, new.events) = (self.host_weight, self.events.clone());
        let (playhead, mut cx) = new.playhead_mut();
        playhead.take_over_windows((&self.playhead, &self.info), &mut cx);
        (new.restarts, new.is_graph_stopped) =
            (self.restarts, self.is_graph_stopped && new.is_released());
        Ok(new)
    }

    /// Adds an [`EventKind::Vanished`] event for the target of this name. It is for the host that
    /// owns the targets to call, since a director cannot tell.
    pub fn report_vanished(&mut self, target: &str) {
        let marker = crate::Marker::signal(target, self.time()).with_subject(target).implicit();
        let event = Event::signal(marker.into(), self.clock(), self.time());
        self.events.push(Event { kind: EventKind::Vanished, lap: self.lap(), ..event });
    }
}
