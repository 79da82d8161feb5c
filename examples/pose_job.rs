//! A pose job mixes its two inputs with a weight for each joint.

use std::sync::Arc;

use timeline_core::{PlayableGraph, Time};
use timeline_examples::puppet::{self, Result};
use timeline_tracks::scene::{Rig, Scene};
use timeline_tracks::tracks::animation::{
    ClipPlayable, JobPlayable, JointHandle, PoseJob, PoseStream, play,
};

struct MixByJoint {
    /// How much of the second input each joint takes.
    weights: Vec<(&'static str, f32)>,
    joints: Vec<Option<JointHandle>>,
}

impl PoseJob for MixByJoint {
    fn bind(&mut self, rig: &Arc<Rig>, _: &Scene) {
        self.joints = self.weights.iter().map(|(name, _)| JointHandle::find(rig, name)).collect();
    }

    fn process_pose(&mut self, stream: &mut PoseStream) {
        let [first, second] = stream.inputs() else { return };
        for (joint, (_, weight)) in self.joints.iter().zip(&self.weights) {
            if let Some(joint) = joint {
                let mixed = joint.local(first.pose()).mix(&joint.local(second.pose()), *weight);
                joint.set_local(stream.pose_mut(), mixed);
            }
        }
    }
}

fn run() -> Result<[[f32; 2]; 2]> {
    let (mut stage, actor) = puppet::stage()?;
    let mut graph = PlayableGraph::new();
    let job = MixByJoint { weights: vec![("arm", 0.75), ("leg", 0.25)], joints: Vec::new() };
    let job = graph.add(JobPlayable::new(job))?;
    for x in [10.0, 20.0] {
        let clip = ClipPlayable::add(&mut graph, &*puppet::hold(x)?)?;
        graph.add_input(job, clip, 1.0)?;
    }
    play(&mut graph, job, actor)?;
    let player = stage.add_graph(graph, 0);

    stage.advance(Time::SECOND);
    let before = puppet::show(&stage)?;

    println!("The leg's weight goes to 1.");
    stage
        .graph(player)?
        .behaviour::<JobPlayable>(job)?
        .with_job(|job: &mut MixByJoint| job.weights[1].1 = 1.0);
    stage.advance(Time::SECOND);
    Ok([before, puppet::show(&stage)?])
}

fn main() -> Result<()> {
    run().map(drop)
}

#[test]
fn each_joint_has_its_own_mix() {
    assert_eq!(run().unwrap(), [[17.5, 12.5], [17.5, 20.0]]);
}
