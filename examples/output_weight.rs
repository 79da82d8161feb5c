//! A post-processor multiplies a sequence's weight, easing it from 0 to 1 and back: first over the
//! animator, then over a second sequence.

use timeline_core::graph::WeightContext;
use timeline_core::{Ease, OutputWeight, Time};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::animator::Controller;
use timeline_tracks::stage::Play;
use timeline_tracks::{Sequence, Stage};

/// A looping 2 s sequence that holds the puppet's arm at `x`.
fn holding_the_arm(x: f32) -> Result<Sequence> {
    Ok(Sequence::from_yaml(&format!(
        "
wrap: loop
animations:
  hold: {{ channels: [{{ node: arm, property: position, keys: [{{ time: 0, value: [{x}, 0, 0] }}] }}] }}
actors:
  puppet: {{ external: true, nodes: [{{ name: arm }}] }}
tracks:
  - {{ type: animation, actor: puppet, clips: [{{ animation: hold, duration: 2 }}] }}"
    ))?)
}

/// The chain starts afresh on every evaluation, so this factor never compounds.
fn swell(weight: &mut OutputWeight, cx: &WeightContext) {
    let rise = 1.0 - (cx.time().as_secs_f64() - 1.0).abs();
    weight.multiply(Ease::Smooth.apply(rise) as f32);
}

fn lap(stage: &mut Stage) -> Result<Vec<f32>> {
    let mut arms = Vec::new();
    for _ in 0..4 {
        stage.advance(Time::from_millis(500));
        arms.push(puppet::show(stage)?[0]);
    }
    Ok(arms)
}

fn run() -> Result<[Vec<f32>; 2]> {
    let (mut stage, actor) = puppet::stage()?;
    stage.set_animator(actor, Some(&Controller::looping(puppet::hold(2.0)?)))?;
    let upper = stage.play_with(&holding_the_arm(10.0)?, &Play::new().priority(1))?;
    let output = stage.director(upper)?.output_named("puppet").ok_or("the track has an output")?;
    stage.graph_mut(upper)?.output_mut(output)?.add_weight_processor(swell);

    println!("Over the animator, which holds 2:");
    let over_the_animator = lap(&mut stage)?;

    println!("Over a second sequence, which holds 20:");
    stage.play(&holding_the_arm(20.0)?)?;
    Ok([over_the_animator, lap(&mut stage)?])
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn the_sequence_swells_over_whatever_lies_beneath() {
    assert_eq!(run().unwrap(), [[6.0, 10.0, 6.0, 2.0], [15.0, 10.0, 15.0, 20.0]]);
}
