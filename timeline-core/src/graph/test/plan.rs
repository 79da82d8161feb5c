//! Skipping the nodes that do nothing must not show.

use proptest::prelude::*;

use super::*;
use crate::timeline::test::seeded;

/// Does nothing either, but the graph cannot know.
struct Busy;

impl PlayableBehaviour for Busy {
    fn prepare_frame(&mut self, _: &mut Context, _: &FrameData) {}
}

/// A binary tree of nodes with two output ports each, under two outputs.
struct Tree {
    graph: PlayableGraph,
    nodes: Vec<Playable>,
    outputs: [PlayableOutput; 2],
}

impl Tree {
    fn new<B: PlayableBehaviour>(behaviour: impl Fn() -> B) -> Self {
        let (mut graph, mut nodes) = (PlayableGraph::new(), Vec::new());
        for index in 0..9_usize {
            let node = graph.add_with_inputs(behaviour(), if index < 4 { 3 } else { 0 }).unwrap();
            graph.set_output_count(node, 2).unwrap();
            if let Some(above) = index.checked_sub(1) {
                graph.connect(node, 0, nodes[above / 2], above % 2, 0.4).unwrap();
            }
            nodes.push(node);
        }
        let outputs = ["a", "b"].map(|name| graph.add_output(name, OutputKind::new("test")));
        graph.output_mut(outputs[1]).unwrap().set_source(nodes[0], 0).unwrap();
        Self { graph, nodes, outputs }
    }

    fn edit(&mut self, (what, x, y): (u8, usize, usize)) -> Result<(), GraphError> {
        let (graph, node, other) = (&mut self.graph, self.nodes[x % 9], self.nodes[y % 9]);
        let (time, output) = (Time::from_millis(y as i64 * 10), self.outputs[y % 2]);
        match what {
            0 => graph.connect(other, 1, node, 2, 0.5)?,
            1 => _ = graph.disconnect(node, y % 3)?,
            2 => graph.set_input_weight(node, y % 3, (y % 4) as f32 / 4.0)?,
            3 => _ = graph.node_mut(node)?.pause(),
            4..7 => _ = graph.node_mut(node)?.play(),
            7 => _ = graph.node_mut(node)?.set_delay(time),
            8 => _ = graph.node_mut(node)?.set_time(time),
            9 => _ = graph.node_mut(node)?.set_speed(speed(["0.7", "-1", "2"][y % 3])),
            10 => {
                _ = graph
                    .node_mut(node)?
                    .set_duration(time)
                    .set_wrap([Wrap::Loop, Wrap::Hold][y % 2])
            }
            11 => {
                _ = graph
                    .node_mut(node)?
                    .set_traversal([Traversal::Mix, Traversal::Passthrough][y % 2])
            }
            12 => _ = graph.output_mut(output)?.set_source(node, y / 2 % 2)?,
            13 => _ = graph.output_mut(self.outputs[0])?.clear_source(),
            14 if y % 4 == 0 => graph.destroy(node)?,
            15 => graph.stop()?,
            16 => graph.set_input_count(node, y % 4)?,
            _ => graph.evaluate(time)?,
        }
        Ok(())
    }

    fn state(&self) -> String {
        let nodes = self.nodes.iter().flat_map(|&node| self.graph.node(node)).map(|it| {
            let reached_by = it.node.reached_by.map(|output| output.0.index);
            let times = (it.unwrapped_time(), it.previous_time(), it.local_delta(), it.delay());
            (times, it.node.clock.flags, it.is_done(), it.was_prepared(), it.node.live, reached_by)
        });
        let weights: Vec<_> = self.graph.outputs().map(|it| it.evaluated_weight()).collect();
        format!("{:?} {weights:?}", nodes.collect::<Vec<_>>())
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn passive_nodes_keep_the_times_and_weights_of_busy_ones(
        edits in prop::collection::vec((0..60_u8, 0..72_usize, 0..72_usize), 0..120),
    ) {
        let (mut passive, mut busy) = (Tree::new(|| Relay), Tree::new(|| Busy));
        for edit in edits {
            busy.graph.invalidate_all();
            prop_assert_eq!(passive.edit(edit).is_ok(), busy.edit(edit).is_ok());
            prop_assert_eq!(passive.state(), busy.state());
        }
    }
}

#[test]
fn a_wrapper_around_a_passive_behaviour_is_still_prepared() {
    struct Counting(Relay, u32);

    impl PlayableBehaviour for Counting {
        fn prepare_frame(&mut self, cx: &mut Context, frame: &FrameData) {
            self.0.prepare_frame(cx, frame);
            self.1 += 1;
        }
    }

    let mut tree = Tree::new(|| Counting(Relay, 0));
    (0..5).for_each(|_| tree.graph.evaluate(Time::SECOND).unwrap());
    assert!(tree.nodes.iter().all(|&node| tree.graph.behaviour::<Counting>(node).unwrap().1 == 5));
}
