//! A behaviour wraps one clip, drives its time and can swap it. A mixer blends two of them.

use std::sync::Arc;

use timeline_core::graph::Mixer;
use timeline_core::{
    Context, FrameData, GraphError, Playable, PlayableBehaviour, PlayableGraph, Time,
};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::tracks::animation::{AnimationClip, ClipPlayable, play};

/// Plays its input from the start whenever it is given another clip.
#[derive(Default)]
struct Slot {
    next: Option<Arc<AnimationClip>>,
    began: Time,
}

impl Slot {
    fn add(graph: &mut PlayableGraph, clip: &AnimationClip) -> Result<Playable> {
        let (slot, clip) = (graph.add(Self::default())?, ClipPlayable::add(graph, clip)?);
        graph.add_input(slot, clip, 1.0)?;
        Ok(slot)
    }

    fn drive(&mut self, cx: &mut Context) -> std::result::Result<(), GraphError> {
        let clip = cx.input(0)?;
        if let Some(next) = self.next.take() {
            ClipPlayable::swap(cx, clip, &next)?;
            // The swap was asked for before this step began.
            self.began = cx.this().previous_time();
        }
        let time = cx.this().time() - self.began;
        cx.node_mut(clip)?.drive_time(time);
        Ok(())
    }
}

impl PlayableBehaviour for Slot {
    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        self.drive(cx).expect("its input is a clip");
    }
}

fn run() -> Result<Vec<f32>> {
    let (mut stage, actor) = puppet::stage()?;
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(Mixer)?;
    let first = Slot::add(&mut graph, &*puppet::slide(0.0, 8.0, 4.0)?)?;
    let second = Slot::add(&mut graph, &*puppet::hold(10.0)?)?;
    graph.add_input(mixer, first, 0.5)?;
    graph.add_input(mixer, second, 0.5)?;
    play(&mut graph, mixer, actor)?;
    let player = stage.add_graph(graph, 0);

    let mut arms = Vec::new();
    for step in 0..4 {
        if step == 2 {
            println!("The second slot takes a new clip.");
            stage.graph_mut(player)?.behaviour_mut::<Slot>(second)?.next =
                Some(puppet::slide(100.0, 120.0, 2.0)?);
        }
        stage.advance(Time::SECOND);
        arms.push(puppet::show(&stage)?[0]);
    }
    Ok(arms)
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn a_swapped_clip_starts_over_while_the_other_plays_on() {
    assert_eq!(run().unwrap(), [6.0, 7.0, 58.0, 64.0]);
}
