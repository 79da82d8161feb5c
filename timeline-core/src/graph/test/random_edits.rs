//! Random edits, from outside and from inside every callback.

use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::*;
use crate::timeline::test::seeded;

/// What to do, and two numbers that pick its nodes, ports and values.
type Edit = (u8, usize, usize);

/// What the host and every behaviour share. Handles stay listed when stale, so that those are tried too.
#[derive(Default)]
struct World {
    edits: Mutex<Vec<Edit>>,
    playables: Mutex<Vec<Playable>>,
    outputs: Mutex<Vec<PlayableOutput>>,
    undestroyed: AtomicUsize,
}

/// Checks the order of its own callbacks, and makes the next edit in some of them.
struct Editor {
    world: Arc<World>,
    created: bool,
    started: bool,
    playing: bool,
    destroyed: bool,
    prepared_in: u64,
}

note_every_callback!(Editor);

impl Editor {
    fn note(&mut self, what: &str, cx: &mut Context, _: Option<&FrameData>) {
        let turn = |state: &mut bool, to: bool| std::mem::replace(state, to) != to;
        let is_due = match what {
            "create" => turn(&mut self.created, true),
            "start" => turn(&mut self.started, true),
            "play" => self.started && turn(&mut self.playing, true),
            "data" => self.started,
            "prepare" => {
                self.playing
                    && std::mem::replace(&mut self.prepared_in, cx.frame_id()) < cx.frame_id()
            }
            "process" => self.playing && self.prepared_in == cx.frame_id(),
            // One that is paused as the graph starts has had no play.
            "pause" => self.started && (turn(&mut self.playing, false) || !cx.evaluating),
            "stop" => !self.playing && turn(&mut self.started, false),
            _ => !self.started,
        };
        assert!(is_due && self.created && !self.destroyed, "`{what}` came out of turn");
        if what == "destroy" {
            self.destroyed = true;
            self.world.undestroyed.fetch_sub(1, Ordering::Relaxed);
        }
        let edit = self.world.edits.lock().unwrap().pop();
        if let Some(edit) = edit.filter(|edit| edit.2 % 3 != 0) {
            let _ = apply(cx, &self.world, edit);
        }
    }
}

fn pick<T: Copy>(list: &Mutex<Vec<T>>, number: usize) -> Result<T, GraphError> {
    let list = list.lock().unwrap();
    // The newest are the likeliest to be alive.
    list.iter().rev().nth(number % list.len().clamp(1, 10)).copied().ok_or(GraphError::Cycle)
}

fn add(graph: &mut PlayableGraph, world: &Arc<World>) -> Result<Playable, GraphError> {
    world.undestroyed.fetch_add(1, Ordering::Relaxed);
    let [created, started, playing, destroyed] = [false; 4];
    let editor =
        Editor { world: Arc::clone(world), created, started, playing, destroyed, prepared_in: 0 };
    let playable = graph.add_with_inputs(editor, 1)?;
    world.playables.lock().unwrap().push(playable);
    Ok(playable)
}

fn apply(
    graph: &mut PlayableGraph,
    world: &Arc<World>,
    (what, x, y): Edit,
) -> Result<(), GraphError> {
    let (node, other) = (pick(&world.playables, x)?, pick(&world.playables, y)?);
    let (weight, time) = ([0.0, 0.5, 1.0, 2.0, f32::NAN][y % 5], Time::from_secs(y as i64 % 4));
    match what {
        0..=3 => {
            let child = add(graph, world)?;
            graph.add_input(node, child, 1.0)?;
        }
        4 | 5 => graph.connect(other, x / 16 % 2, node, y / 16 % 2, weight)?,
        6 => _ = graph.disconnect(node, y % 3)?,
        7 => graph.set_input_weight(node, y / 16 % 3, weight)?,
        8 => graph.set_input_count(node, y % 5)?,
        9 => graph.set_output_count(node, y % 5)?,
        10 => graph.destroy(node)?,
        11 if y % 4 == 1 => graph.destroy_subgraph(node)?,
        11 => _ = graph.node_mut(node)?.pause(),
        12 => _ = graph.node_mut(node)?.play(),
        13 => _ = graph.node_mut(node)?.set_delay(time).set_lead_time(Time::SECOND),
        14 => _ = graph.node_mut(node)?.set_propagate_set_time(y % 2 == 0).set_time(time),
        15 => {
            let traversal = [Traversal::Mix, Traversal::Passthrough][y % 2];
            graph.node_mut(node)?.set_traversal(traversal).set_speed(y as i32 % 5 - 1);
        }
        16 | 17 => {
            let (source, output) = (add(graph, world)?, graph.add_output("", OutputKind::SCRIPT));
            world.outputs.lock().unwrap().push(output);
            graph.output_mut(output)?.set_source(source, 0)?;
        }
        18 => _ = graph.output_mut(pick(&world.outputs, y)?)?.set_source(node, y / 16 % 2)?,
        19 => graph.destroy_output(pick(&world.outputs, y)?)?,
        20 => graph.push_notification(pick(&world.outputs, y)?, node, Arc::clone(world))?,
        21 => graph.play()?,
        22 => graph.stop()?,
        _ => graph.evaluate(time)?,
    }
    Ok(())
}

/// Links agree from both ends, heights rule out a cycle, and each list holds what a scan would find.
fn check_structure(graph: &PlayableGraph) {
    for playable in graph.playables() {
        let node = graph.linked(playable);
        for input in node.inputs() {
            assert_eq!(input.node().reader(input.source_port()), Some((playable, input.port())));
            assert!(input.node().node.height < node.node.height);
        }
        for (reader, port) in (0..node.output_count()).filter_map(|port| node.reader(port)) {
            assert_eq!(graph.node(reader).unwrap().input(port).unwrap().node().playable, playable);
        }
        let active =
            node.inputs().filter(|input| input.weight() > 0.0 || !input.node().node.paused);
        assert!(
            active.map(|input| input.port() as u32).eq(node.node.inputs.active().iter().copied())
        );
        let is_playing = node.behaviour::<Editor>().unwrap().playing;
        assert_eq!(graph.live.contains(&playable), is_playing);
        assert!(!is_playing || node.was_prepared(), "a node that nothing reads is still playing");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn random_edits_never_panic_leak_or_call_out_of_turn(
        edits in prop::collection::vec((0..28_u8, 0..256_usize, 0..256_usize), 0..600),
    ) {
        let (mut graph, world) = (PlayableGraph::new(), Arc::new(World::default()));
        add(&mut graph, &world).unwrap();
        *world.edits.lock().unwrap() = edits;
        // Some are left for the callbacks that dropping the graph makes.
        while world.edits.lock().unwrap().len() > 20 {
            let edit = world.edits.lock().unwrap().pop().unwrap();
            let _ = apply(&mut graph, &world, edit);
            check_structure(&graph);
            prop_assert_eq!(graph.playable_count(), world.undestroyed.load(Ordering::Relaxed));
        }
        prop_assert!(graph.diagram().to_dot().lines().count() > graph.playable_count());
        drop(graph);
        prop_assert_eq!(world.undestroyed.load(Ordering::Relaxed), 0);
        prop_assert_eq!(Arc::strong_count(&world), 1);
    }
}
