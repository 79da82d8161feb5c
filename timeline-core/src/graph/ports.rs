//! Connections between nodes, and their weights.

use super::node::{InputPort, Link};
use super::{GraphError, Playable, PlayableGraph};

impl PlayableGraph {
    /// Connects an output port of `source` to an input port of `destination`, at `weight`.
    ///
    /// # Errors
    /// A handle is stale, a port is missing or in use, the weight is negative or not finite, or the
    /// graph would have a cycle or be too deep.
    pub fn connect(
        &mut self,
        source: Playable,
        source_port: usize,
        destination: Playable,
        port: usize,
        weight: f32,
    ) -> Result<(), GraphError> {
        GraphError::check_weight(weight)?;
        if !self.contains(source) || !self.contains(destination) {
            return Err(GraphError::StalePlayable);
        }
        let (from, to) = (&self.nodes[source.0.index], &self.nodes[destination.0.index]);
        GraphError::check_port(source_port, from.outputs.len())?;
        GraphError::check_port(port, to.inputs.len())?;
        if to.inputs[port].source.is_some() {
            return Err(GraphError::PortInUse(port));
        }
        if from.outputs[source_port].is_some() {
            return Err(GraphError::PortInUse(source_port));
        }
        self.raise_above(destination, source)?;
        self.nodes[source.0.index].outputs[source_port] =
            Some(Link { node: destination, port: port as u32 });
        let link = Link { node: source, port: source_port as u32 };
        self.nodes[destination.0.index].inputs[port] = InputPort { source: Some(link), weight };
        self.invalidate_all();
        self.update_active(destination, port);
        Ok(())
    }

    /// Gives `destination` one more input port, connects port 0 of `source` to it, and returns its number.
    ///
    /// # Errors
    /// As for [`connect`](Self::connect).
    pub fn add_input(
        &mut self,
        destination: Playable,
        source: Playable,
        weight: f32,
    ) -> Result<usize, GraphError> {
        let port = self.node(destination)?.input_count();
        self.set_input_count(destination, port + 1)?;
        self.connect(source, 0, destination, port, weight).inspect_err(|_| {
            self.nodes[destination.0.index].inputs.resize(port);
        })?;
        Ok(port)
    }

    /// Frees an input port, sets its weight to zero, and returns the node that was connected to it.
    ///
    /// # Errors
    /// The handle is stale, or there is no such port.
    pub fn disconnect(
        &mut self,
        destination: Playable,
        port: usize,
    ) -> Result<Option<Playable>, GraphError> {
        GraphError::check_port(port, self.node(destination)?.input_count())?;
        Ok(self.cut(destination, port))
    }

    /// Sets the weight of an input port. Weights stay as they are set: outputs normalise copies of them.
    ///
    /// # Errors
    /// The handle is stale, there is no such port, or the weight is negative or not finite.
    #[inline]
    pub fn set_input_weight(
        &mut self,
        playable: Playable,
        port: usize,
        weight: f32,
    ) -> Result<(), GraphError> {
        GraphError::check_weight(weight)?;
        GraphError::check_port(port, self.node(playable)?.input_count())?;
        self.weigh(playable, port, weight);
        Ok(())
    }

    /// The weight of an input port; zero if there is none.
    #[doc(hidden)]
    #[inline]
    pub fn input_weight(&self, playable: Playable, port: usize) -> f32 {
        self.nodes
            .get(playable.0)
            .and_then(|node| node.inputs.get(port))
            .map_or(0.0, |it| it.weight)
    }

    /// Adds free input ports, or disconnects and removes the last ones.
    ///
    /// # Errors
    /// The handle is stale, or there would be too many ports.
    pub fn set_input_count(&mut self, playable: Playable, count: usize) -> Result<(), GraphError> {
        check_count(count)?;
        for port in count..self.node(playable)?.input_count() {
            self.cut(playable, port);
        }
        self.nodes[playable.0.index].inputs.resize(count);
        self.invalidate_all();
        Ok(())
    }

    /// Adds free output ports, or disconnects and removes the last ones.
    ///
    /// # Errors
    /// The handle is stale, or there would be too many ports.
    pub fn set_output_count(&mut self, playable: Playable, count: usize) -> Result<(), GraphError> {
        check_count(count)?;
        self.node(playable)?;
        self.cut_readers(playable, count);
        self.nodes[playable.0.index].outputs.resize(count, None);
        Ok(())
    }

    /// Sets the weight of every input that `source` is connected to. The weight must be a valid one.
    #[inline(never)]
    pub(crate) fn weigh_in_readers(&mut self, source: Playable, weight: f32) {
        let Some(node) = self.nodes.get(source.0) else { return };
        for output in 0..node.outputs.len() {
            if let Some(reader) = self.nodes[source.0.index].outputs[output] {
                self.weigh(reader.node, reader.port as usize, weight);
            }
        }
    }

    /// The input that `source` is connected to, if there is just one.
    pub(crate) fn sole_reader(&self, source: Playable) -> Option<(Playable, u32)> {
        let [reader] = self.nodes.get(source.0)?.outputs[..] else { return None };
        reader.map(|reader| (reader.node, reader.port))
    }

    /// Sets the weight of an input that exists. The weight must be a valid one.
    #[inline(always)]
    pub(crate) fn weigh(&mut self, playable: Playable, port: usize, weight: f32) {
        let before =
            std::mem::replace(&mut self.nodes[playable.0.index].inputs[port].weight, weight);
        self.plan.edits += u64::from(before != weight);
        if (before > 0.0) != (weight > 0.0) || (before >= 1.0) != (weight >= 1.0) {
            self.replan_input(playable, port);
        }
    }

    #[inline(never)]
    fn replan_input(&mut self, playable: Playable, port: usize) {
        self.invalidate_input(playable, Some(port as u32));
        self.update_active(playable, port);
    }

    pub(super) fn cut(&mut self, destination: Playable, port: usize) -> Option<Playable> {
        let source = std::mem::take(&mut self.nodes[destination.0.index].inputs[port]).source?;
        self.nodes[source.node.0.index].outputs[source.port as usize] = None;
        self.invalidate_all();
        self.update_active(destination, port);
        self.check_pause_later(source.node);
        Some(source.node)
    }

    /// Disconnects the output ports of `source` from `first` on.
    pub(super) fn cut_readers(&mut self, source: Playable, first: usize) {
        for output in first..self.nodes[source.0.index].outputs.len() {
            if let Some(reader) = self.nodes[source.0.index].outputs[output] {
                self.cut(reader.node, reader.port as usize);
            }
        }
    }

    pub(super) fn update_active_in_readers(&mut self, source: Playable) {
        for output in 0..self.nodes[source.0.index].outputs.len() {
            if let Some(reader) = self.nodes[source.0.index].outputs[output] {
                self.update_active(reader.node, reader.port as usize);
            }
        }
    }

    /// Brings a node's list of active inputs up to date for one port. The caller invalidates the plan.
    fn update_active(&mut self, playable: Playable, port: usize) {
        let InputPort { source, weight } = self.nodes[playable.0.index].inputs[port];
        let is_active = source.is_some_and(|source| {
            let node = &self.nodes[source.node.0.index];
            (weight > 0.0 || !node.paused) && !node.is_resting()
        });
        let node = &mut self.nodes[playable.0.index];
        let was_resting = node.is_resting();
        if node.inputs.set_active(port as u32, is_active) && node.is_resting() != was_resting {
            self.update_active_in_readers(playable);
            self.check_pause_later(playable);
        }
    }

    /// Raises the heights of `destination` and all above it over that of `source`. It refuses a
    /// cycle, and a path that is too long.
    fn raise_above(&mut self, destination: Playable, source: Playable) -> Result<(), GraphError> {
        let height =
            |graph: &Self, playable: Playable| usize::from(graph.nodes[playable.0.index].height);
        if height(self, destination) > height(self, source) {
            return Ok(());
        }
        let walk = self.next_stamp();
        let above = self.depth(destination, source, walk)?;
        if height(self, source) + above > Self::MAX_DEPTH {
            let walk = self.next_stamp();
            if self.recompute_height(source, walk) + above > Self::MAX_DEPTH {
                return Err(GraphError::TooDeep);
            }
        }
        self.raise(destination, self.nodes[source.0.index].height + 1);
        Ok(())
    }

    /// The most nodes on a path from a root down to `playable`, none of which may be `source`.
    fn depth(
        &mut self,
        playable: Playable,
        source: Playable,
        walk: u32,
    ) -> Result<usize, GraphError> {
        if playable == source {
            return Err(GraphError::Cycle);
        }
        let index = playable.0.index;
        if self.nodes[index].stamp.get() != walk {
            let mut above = 0;
            for output in 0..self.nodes[index].outputs.len() {
                if let Some(reader) = self.nodes[index].outputs[output] {
                    above = above.max(self.depth(reader.node, source, walk)?);
                }
            }
            self.nodes[index].stamp.set(walk);
            self.nodes[index].memo.set((above + 1) as f32);
        }
        Ok(self.nodes[index].memo.get() as usize)
    }

    /// Lowers the heights from `playable` down to their exact values, and returns its own.
    fn recompute_height(&mut self, playable: Playable, walk: u32) -> usize {
        let index = playable.0.index;
        if self.nodes[index].stamp.replace(walk) != walk {
            let mut below = 0;
            for port in 0..self.nodes[index].inputs.len() {
                if let Some(source) = self.nodes[index].inputs[port].source {
                    below = below.max(self.recompute_height(source.node, walk));
                }
            }
            self.nodes[index].height = below as u16 + 1;
        }
        usize::from(self.nodes[index].height)
    }

    fn raise(&mut self, playable: Playable, height: u16) {
        let index = playable.0.index;
        if self.nodes[index].height < height {
            self.nodes[index].height = height;
            for output in 0..self.nodes[index].outputs.len() {
                if let Some(reader) = self.nodes[index].outputs[output] {
                    self.raise(reader.node, height + 1);
                }
            }
        }
    }

    /// A mark that no node bears yet.
    #[inline]
    pub(super) fn next_stamp(&self) -> u32 {
        self.stamp.set(self.stamp.get().checked_add(1).unwrap_or(1));
        self.stamp.get()
    }
}

fn check_count(count: usize) -> Result<(), GraphError> {
    if count > PlayableGraph::MAX_PLAYABLES { Err(GraphError::TooLarge) } else { Ok(()) }
}
