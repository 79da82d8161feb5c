//! A behaviour above a mixer swings two clips' weights to and fro. The pose passes through it.

use timeline_core::graph::Mixer;
use timeline_core::{Context, FrameData, Playable, PlayableBehaviour, PlayableGraph, Time};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::tracks::animation::{ClipPlayable, play};

struct Blender {
    mixer: Playable,
    /// The time there and back.
    period: Time,
}

impl PlayableBehaviour for Blender {
    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        // Working from the node's time, not from summed deltas, makes any step size agree.
        let phase = cx.this().time().wrapped(self.period).fraction_of(self.period) as f32;
        let second = 1.0 - (2.0 * phase - 1.0).abs();
        for (port, weight) in [(0, 1.0 - second), (1, second)] {
            cx.set_input_weight(self.mixer, port, weight).expect("the mixer has two ports");
        }
    }
}

fn run() -> Result<Vec<f32>> {
    let (mut stage, actor) = puppet::stage()?;
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(Mixer)?;
    for x in [10.0, 20.0] {
        let clip = ClipPlayable::add(&mut graph, &*puppet::hold(x)?)?;
        graph.add_input(mixer, clip, 0.0)?;
    }
    let blender = graph.add(Blender { mixer, period: Time::from_secs(2) })?;
    graph.add_input(blender, mixer, 1.0)?;
    play(&mut graph, blender, actor)?;
    stage.add_graph(graph, 0);

    let mut arms = Vec::new();
    for _ in 0..5 {
        stage.advance(Time::from_millis(500));
        arms.push(puppet::show(&stage)?[0]);
    }
    Ok(arms)
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn the_pose_swings_between_the_clips() {
    assert_eq!(run().unwrap(), [15.0, 20.0, 15.0, 10.0, 15.0]);
}
