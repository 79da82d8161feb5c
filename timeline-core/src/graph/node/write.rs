//! Changing a node's time, speed and states.

use std::sync::Arc;

use super::{ClockSave, Node, Traversal, Wrap};
use crate::graph::{Playable, PlayableGraph};
use crate::time::{Speed, Time};

/// Changes one node, from [`PlayableGraph::node_mut`]. Its methods chain.
#[derive(Debug)]
pub struct NodeMut<'a> {
    pub(in crate::graph) graph: &'a mut PlayableGraph,
    pub(in crate::graph) playable: Playable,
}

impl NodeMut<'_> {
    #[inline]
    fn edit(&mut self, edit: impl FnOnce(&mut Node)) -> &mut Self {
        edit(&mut self.graph.nodes[self.playable.0.index]);
        self
    }

    /// Seeks the node. Set during an evaluation, the time does not also advance in it.
    pub fn set_time(&mut self, time: Time) -> &mut Self {
        self.put(time, true)
    }

    /// Sets the time as the outcome of ordinary play, so no seek is reported. For a parent that keeps its input's time.
    #[inline]
    pub fn drive_time(&mut self, time: Time) -> &mut Self {
        self.put(time, false)
    }

    #[inline]
    fn put(&mut self, time: Time, sought: bool) -> &mut Self {
        // Outside an evaluation this names a frame that is over, so the next one advances from `time`.
        let frame = self.graph.frame_id as u32;
        self.graph.put_time(self.playable, time, sought, frame, None);
        self.edit_fed(|_| ())
    }

    /// Edits what a plan may have taken for granted about a node that follows a feed.
    #[inline]
    fn edit_fed(&mut self, edit: impl FnOnce(&mut Node)) -> &mut Self {
        if self.graph.nodes[self.playable.0.index].feed.is_some() {
            self.graph.invalidate(self.playable);
        }
        self.edit(edit)
    }

    /// Sets the time that the next evaluation is to end at.
    #[inline]
    pub(crate) fn pin_time(&mut self, time: Time, sought: bool) -> &mut Self {
        let frame = (self.graph.frame_id + 1) as u32;
        self.graph.put_time(self.playable, time, sought, frame, None);
        self
    }

    /// Sets the speed relative to the node above. The part of a flick that has built up is kept.
    #[inline]
    pub fn set_speed(&mut self, speed: impl Into<Speed>) -> &mut Self {
        let speed = speed.into();
        self.edit(|Node { clock, .. }| {
            if clock.speed != speed {
                clock.remainder = clock.speed.carry_remainder(clock.remainder, speed);
                clock.speed = speed;
            }
        })
    }

    /// Seeks the node to a saved time and speed, from which it runs exactly as it would have.
    pub fn restore_clock(&mut self, save: &ClockSave) -> &mut Self {
        let remainder = save.remainder.rem_euclid(save.speed.denominator());
        self.set_speed(save.speed).set_time(save.time).edit(|node| node.clock.remainder = remainder)
    }

    /// Sets where the node's time ends, or `None` for never. A negative duration counts as zero.
    pub fn set_duration(&mut self, duration: impl Into<Option<Time>>) -> &mut Self {
        self.edit_fed(|node| {
            node.clock.duration = duration.into().unwrap_or(Time::MAX).max(Time::ZERO)
        })
    }

    /// Sets what the time does at the duration. A new node has [`Wrap::None`].
    pub fn set_wrap(&mut self, wrap: Wrap) -> &mut Self {
        self.edit_fed(|node| node.clock.wrap = wrap)
    }

    /// Marks the node done or not. Setting its time marks it afresh.
    pub fn set_done(&mut self, done: bool) -> &mut Self {
        self.edit(|node| (node.clock.done, node.clock.marked_done) = (done, done))
    }

    /// Lets the node's time run.
    #[inline]
    pub fn play(&mut self) -> &mut Self {
        self.set_paused(false)
    }

    /// Stops the time of the node and of all below it. Their `on_pause` comes before anything else is prepared.
    #[inline]
    pub fn pause(&mut self) -> &mut Self {
        self.set_paused(true)
    }

    #[inline]
    fn set_paused(&mut self, paused: bool) -> &mut Self {
        let node = &mut self.graph.nodes[self.playable.0.index];
        if std::mem::replace(&mut node.paused, paused) != paused {
            self.graph.invalidate(self.playable);
            self.graph.update_active_in_readers(self.playable);
            if paused {
                self.graph.check_pause_later(self.playable);
            }
        }
        self
    }

    /// Keeps the node still for `delay` of the time of the node above. It plays the rest of the step that ends the delay.
    pub fn set_delay(&mut self, delay: Time) -> &mut Self {
        self.graph.invalidate(self.playable);
        self.graph.check_pause_later(self.playable);
        self.edit(|Node { clock, .. }| {
            let own = clock.delay.get_or_insert_default();
            (own.left, own.data_due) = (delay.max(Time::ZERO), delay > Time::ZERO);
        })
    }

    /// Asks for `prepare_data` this long before a delay ends.
    pub fn set_lead_time(&mut self, lead_time: Time) -> &mut Self {
        self.edit(|node| node.clock.delay.get_or_insert_default().lead_time = lead_time)
    }

    /// Says whether setting this node's time sets that of every node below it too.
    pub fn set_propagate_set_time(&mut self, propagate: bool) -> &mut Self {
        self.edit(|node| node.propagates_time = propagate)
    }

    /// Says which inputs a visit goes on to.
    pub fn set_traversal(&mut self, traversal: Traversal) -> &mut Self {
        self.graph.invalidate_all();
        self.edit(|node| node.traversal = traversal)
    }

    /// Says that the node gives nothing while none of its inputs is active, as a track's mixer in a gap
    /// may. It is then not visited, and is none of its readers' [active inputs](super::NodeRef::active_inputs).
    pub fn rest_when_empty(&mut self) -> &mut Self {
        self.edit(|node| node.rests_when_empty = true);
        self.graph.invalidate(self.playable);
        self.graph.update_active_in_readers(self.playable);
        self
    }

    /// Names the node in diagrams.
    pub fn set_label(&mut self, label: impl Into<Arc<str>>) -> &mut Self {
        self.edit(|node| node.label = Some(label.into()))
    }
}

impl PlayableGraph {
    /// Sets a node's time and, if it propagates, that of every node below it. `walk` stamps those already set.
    #[inline]
    pub(in crate::graph) fn put_time(
        &mut self,
        playable: Playable,
        time: Time,
        sought: bool,
        frame: u32,
        walk: Option<u32>,
    ) {
        let node = &mut self.nodes[playable.0.index];
        node.clock.put(time, sought, frame);
        if (node.propagates_time || walk.is_some()) && !node.inputs.is_empty() {
            self.propagate_time(playable, sought, frame, walk);
        }
    }

    fn propagate_time(&mut self, playable: Playable, sought: bool, frame: u32, walk: Option<u32>) {
        let walk = walk.unwrap_or_else(|| self.next_stamp());
        let (time, inputs) = (self.linked(playable).time(), self.linked(playable).input_count());
        for port in 0..inputs {
            let Some(source) = self.nodes[playable.0.index].inputs[port].source else { continue };
            let node = &self.nodes[source.node.0.index];
            if node.feed.is_none() && node.stamp.replace(walk) != walk {
                self.put_time(source.node, time, sought, frame, Some(walk));
            }
        }
    }
}
