//! Two layers at full weight, the upper masked to the arm. Then the upper one is disconnected.

use timeline_core::Time;
use timeline_examples::puppet::{self, Result};
use timeline_tracks::tracks::animation::{Layer, Mask, play_layers};

fn run() -> Result<[[f32; 2]; 2]> {
    let (mut stage, actor) = puppet::stage()?;
    let (body, gesture) = (puppet::hold(1.0)?, puppet::hold(5.0)?);
    let arm_only = Layer::new().with_mask(Mask::new(["arm"]));
    let (graph, mixer) = play_layers([(&body, Layer::new()), (&gesture, arm_only)], actor)?;
    let player = stage.add_graph(graph, 0);

    println!("Both layers:");
    stage.advance(Time::SECOND);
    let both = puppet::show(&stage)?;

    println!("The lower layer alone:");
    stage.graph_mut(player)?.disconnect(mixer, 1)?;
    stage.advance(Time::SECOND);
    Ok([both, puppet::show(&stage)?])
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn the_upper_layer_takes_the_arm_until_it_is_disconnected() {
    assert_eq!(run().unwrap(), [[5.0, 1.0], [1.0, 1.0]]);
}
