//! An actor and clips whose numbers are easy to follow: two limbs that slide along X.

use std::sync::Arc;

use timeline_tracks::Stage;
use timeline_tracks::scene::{Actor, ActorId, Rig, Transform};
use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys};

/// What an example's steps give.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const LIMBS: [&str; 2] = ["arm", "leg"];

/// A stage with one actor, `puppet`, whose `arm` and `leg` rest at x = 0.
pub fn stage() -> Result<(Stage, ActorId)> {
    let mut rig = Rig::builder();
    for limb in LIMBS {
        rig.node(limb, None, Transform::IDENTITY);
    }
    let mut stage = Stage::new();
    let puppet = stage.add_actor(Actor::new("puppet", rig.build()?));
    Ok((stage, puppet))
}

/// A clip that slides both limbs from one x to another.
pub fn slide(from: f32, to: f32, seconds: f32) -> Result<Arc<AnimationClip>> {
    let mut clip = AnimationClip::builder(format!("{from} to {to}"));
    for limb in LIMBS {
        let keys = Keys::linear([0.0, seconds], [from, 0.0, 0.0, to, 0.0, 0.0]);
        clip.channel(Channel::new(limb, ChannelProperty::Position, keys));
    }
    Ok(clip.build()?)
}

/// A clip that holds both limbs at one x.
pub fn hold(x: f32) -> Result<Arc<AnimationClip>> {
    slide(x, x, 1.0)
}

/// Prints the clock and the x of the arm and the leg, and returns those two.
pub fn show(stage: &Stage) -> Result<[f32; 2]> {
    let pose = stage.actor("puppet")?.pose();
    let [arm, leg] = [0, 1].map(|limb| pose.local(limb).position.x);
    println!("{:5.2} s   arm {arm:6.2}   leg {leg:6.2}", stage.clock().as_secs_f64());
    Ok([arm, leg])
}
