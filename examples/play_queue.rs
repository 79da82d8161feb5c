//! A behaviour builds its own mixer and plays a list of clips in order, over and over.

use std::sync::Arc;

use timeline_core::graph::Mixer;
use timeline_core::{Context, FrameData, GraphError, PlayableBehaviour, PlayableGraph, Time};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::tracks::animation::{AnimationClip, ClipPlayable, play};

struct Queue(Vec<Arc<AnimationClip>>);

impl Queue {
    fn build(&self, cx: &mut Context) -> std::result::Result<(), GraphError> {
        let (this, mixer) = (cx.playable(), cx.add(Mixer)?);
        for clip in &self.0 {
            let clip = ClipPlayable::add(cx, clip)?;
            cx.add_input(mixer, clip, 0.0)?;
        }
        cx.add_input(this, mixer, 1.0).map(drop)
    }

    /// Each clip's time follows from the queue's, so what a step has left over at a join is not lost.
    fn choose(&self, cx: &mut Context) -> std::result::Result<(), GraphError> {
        let mixer = cx.input(0)?;
        let mut time = cx.this().time().wrapped(self.0.iter().map(|clip| clip.duration()).sum());
        for (port, clip) in self.0.iter().enumerate() {
            let is_current = (Time::ZERO..clip.duration()).contains(&time);
            let playable = cx.node(mixer)?.input(port)?.node().playable();
            cx.set_input_weight(mixer, port, f32::from(is_current))?;
            if is_current {
                cx.node_mut(playable)?.play().drive_time(time);
            } else {
                cx.node_mut(playable)?.pause();
            }
            time -= clip.duration();
        }
        Ok(())
    }
}

impl PlayableBehaviour for Queue {
    fn on_create(&mut self, cx: &mut Context) {
        self.build(cx).expect("the graph has room");
    }

    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        self.choose(cx).expect("nothing else rewires the queue");
    }
}

fn run() -> Result<Vec<f32>> {
    let (mut stage, actor) = puppet::stage()?;
    let clips = vec![
        puppet::slide(10.0, 11.0, 1.0)?,
        puppet::slide(20.0, 20.5, 0.5)?,
        puppet::slide(30.0, 31.0, 1.0)?,
    ];
    let mut graph = PlayableGraph::new();
    let queue = graph.add(Queue(clips))?;
    play(&mut graph, queue, actor)?;
    stage.add_graph(graph, 0);

    let mut arms = Vec::new();
    for _ in 0..6 {
        stage.advance(Time::from_millis(625));
        arms.push(puppet::show(&stage)?[0]);
    }
    Ok(arms)
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn no_time_is_lost_at_the_joins() {
    assert_eq!(run().unwrap(), [10.625, 20.25, 30.375, 10.0, 10.625, 20.25]);
}
