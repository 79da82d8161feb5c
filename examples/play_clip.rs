//! Plays one clip on one actor: first by hand, then with the helper that does the same.

use timeline_core::{PlayableGraph, Time};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::tracks::animation::{ClipPlayable, OUTPUT, play_clip};

fn run() -> Result<Vec<f32>> {
    let (mut stage, actor) = puppet::stage()?;
    let clip = puppet::slide(0.0, 8.0, 1.0)?;

    let mut by_hand = PlayableGraph::new();
    let playable = ClipPlayable::add(&mut by_hand, &clip)?;
    let output = by_hand.add_output("pose", OUTPUT);
    by_hand.output_mut(output)?.set_source(playable, 0)?.set_target(actor);
    by_hand.play()?;

    let (by_helper, _) = play_clip(&clip, actor)?;

    let mut arms = Vec::new();
    for (way, graph) in [("By hand", by_hand), ("By the helper", by_helper)] {
        println!("{way}:");
        let player = stage.add_graph(graph, 0);
        for _ in 0..3 {
            stage.advance(Time::from_millis(375));
            arms.push(puppet::show(&stage)?[0]);
        }
        stage.remove(player)?;
    }
    Ok(arms)
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn both_ways_play_the_clip_and_hold_its_end() {
    assert_eq!(run().unwrap(), [3.0, 6.0, 8.0, 3.0, 6.0, 8.0]);
}
