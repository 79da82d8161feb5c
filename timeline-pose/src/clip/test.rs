use glam::{Quat, Vec3};
use timeline_core::{Curve, Ease, Key};

use super::ChannelProperty::{Euler, Morph, Named, Position, Rotation};
use super::*;
use crate::{Pose, Transform, rotation};

fn rig(names: &[&str]) -> Arc<Rig> {
    let mut rig = Rig::builder();
    for (node, name) in names.iter().enumerate() {
        rig.node(*name, node.checked_sub(1), Transform::from_position(Vec3::Y));
    }
    rig.property("open", false).property("tint", [1.0, 1.0]);
    rig.build().unwrap()
}

fn clip(channels: impl IntoIterator<Item = Channel>) -> Result<Arc<AnimationClip>, ClipError> {
    let mut clip = AnimationClip::builder("test");
    channels.into_iter().for_each(|channel| _ = clip.channel(channel));
    clip.build()
}

fn pose_at(clip: &AnimationClip, rig: &Arc<Rig>, seconds: f64) -> Pose {
    let mut pose = Pose::rest(rig);
    clip.bind(rig).unwrap().sample(Time::from_secs_f64(seconds), &mut pose);
    pose
}

fn slide(target: impl Into<ChannelTarget>, to: f32) -> Channel {
    Channel::new(target, Position, Keys::linear([0.0, 1.0], [0.0, 0.0, 0.0, to, 0.0, 0.0]))
}

fn yaw(degrees: f64) -> Quat {
    rotation::from_yaw(degrees.to_radians())
}

#[test]
fn rotations_follow_slerp_at_every_angle() {
    let rig = rig(&["a"]);
    for degrees in [0.01, 5.0, 27.0, 29.0, 90.0, 150.0, 179.0, 200.0, 359.0] {
        let (from, to) = (yaw(10.0), yaw(10.0 + degrees));
        let keys = Keys::linear([0.0, 1.0], [from.to_array(), to.to_array()].concat());
        let clip = clip([Channel::new("a", Rotation, keys)]).unwrap();
        for step in 0..20 {
            let share = f64::from(step) / 20.0;
            let found = pose_at(&clip, &rig, share).local(0).rotation;
            assert!(
                found.abs_diff_eq(rotation::slerp(from, to, share as f32), 4e-6),
                "{degrees} {share}"
            );
        }
    }
}

#[test]
fn packed_channels_reach_their_own_nodes_and_no_others() {
    let names: Vec<String> = (0..21).map(|node| format!("n{node}")).collect();
    let rig = rig(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let animated = |node: &usize| *node != 9;
    let clip = clip((0..21).filter(animated).map(|node| slide(names[node].as_str(), node as f32)))
        .unwrap();
    let pose = pose_at(&clip, &rig, 0.5);
    for node in 0..21 {
        let expected = if animated(&node) { Vec3::X * node as f32 / 2.0 } else { Vec3::Y };
        assert_eq!(pose.local(node), Transform::from_position(expected));
    }
}

#[test]
fn uneven_keys_hold_outside_and_a_step_lands_on_its_key() {
    let values = [1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 4.0, 0.0, 0.0];
    let x = |interpolation, seconds| {
        let keys = Keys::sampled(interpolation, [0.05, 0.1, 2.1], values);
        pose_at(&clip([Channel::new("a", Position, keys)]).unwrap(), &rig(&["a"]), seconds)
            .local(0)
            .position
            .x
    };
    assert_eq!([-1.0, 0.1, 9.0].map(|at| x(Interpolation::Linear, at)), [1.0, 2.0, 4.0]);
    assert!((x(Interpolation::Linear, 0.6) - 2.5).abs() < 1e-6);
    assert_eq!([0.099, 0.1, 2.0, 2.1].map(|at| x(Interpolation::Step, at)), [1.0, 2.0, 2.0, 4.0]);
}

#[test]
fn angle_keys_interpolate_as_angles() {
    let flat = Curve::constant(0.0).unwrap();
    let spin =
        Curve::new([Key::new(Time::ZERO, 0.0), Key::new(Time::from_secs(2), 720.0)]).unwrap();
    let clip =
        clip([Channel::new("a", Euler, Keys::Curves(vec![flat.clone(), spin, flat]))]).unwrap();
    assert!(pose_at(&clip, &rig(&["a"]), 0.25).local(0).rotation.abs_diff_eq(yaw(90.0), 1e-6));
}

#[test]
fn quaternion_keys_follow_their_ease() {
    let key =
        |seconds, degrees| RotationKey::new(Time::from_secs(seconds), yaw(degrees), Ease::Smooth);
    let clip = clip([Channel::new(
        ChannelTarget::Actor,
        Rotation,
        Keys::Rotations(vec![key(4, 64.0), key(0, 0.0)]),
    )]);
    assert!(
        pose_at(&clip.unwrap(), &rig(&[]), 1.0).placement().rotation.abs_diff_eq(yaw(10.0), 1e-6)
    );
}

#[test]
fn properties_are_keyed_by_name() {
    let open = Keys::Stepped(vec![(Time::ZERO, false.into()), (Time::SECOND, true.into())]);
    let tint = Keys::linear([0.0, 2.0], [0.0, 1.0, 1.0, 0.0]);
    let channel = |name: &str, keys| Channel::new(ChannelTarget::Actor, Named(name.into()), keys);
    let clip = clip([channel("open", open), channel("tint", tint)]).unwrap();
    let pose = pose_at(&clip, &rig(&[]), 1.5);
    assert_eq!((pose.property(0), pose.property(1)), (true.into(), [0.75, 0.25].into()));
}

#[test]
fn a_duration_in_frames_is_exact() {
    let keys = Keys::linear([0.0, 17.0 / 24.0], [0.0; 6]);
    assert_eq!(
        clip([Channel::new("a", Position, keys)]).unwrap().duration().flicks(),
        17 * 29_400_000
    );
}

#[test]
fn its_own_rig_binds_by_index_and_another_by_occurrence_of_the_name() {
    let own = rig(&["twin", "", "twin"]);
    let mut clip = AnimationClip::builder("test");
    clip.rig(&own).channel(slide(1, 1.0)).channel(slide(2, 2.0));
    let clip = clip.build().unwrap();
    let pose = pose_at(&clip, &own.to_builder().build().unwrap(), 1.0);
    assert_eq!([0, 1, 2].map(|node| pose.local(node).position.x), [0.0, 1.0, 2.0]);

    let other = rig(&["twin", "twin"]);
    let pose = pose_at(&clip, &other, 1.0);
    assert_eq!([0, 1].map(|node| pose.local(node).position.x), [0.0, 2.0]);
    assert_eq!(clip.bind(&other).unwrap().unmatched(), [Unmatched::Node("#1".into())]);
}

#[test]
fn a_mapped_name_wins_over_the_same_name() {
    let mut mapped = rig(&["pelvis"]).to_builder();
    mapped.map_node("Hips", "pelvis");
    let clip = clip([slide("pelvis", 1.0), slide("Hips", 2.0)]).unwrap();
    assert_eq!(pose_at(&clip, &mapped.build().unwrap(), 1.0).local(0).position.x, 2.0);
}

#[test]
fn matching_no_node_is_an_error_that_shows_both_sets_of_names() {
    let error = clip([slide("Hips", 1.0)]).unwrap().bind(&rig(&["pelvis", "spine"])).unwrap_err();
    assert!(
        error.to_string().ends_with(r#"it animates "Hips", and the actor has "pelvis", "spine""#)
    );
}

#[test]
fn a_binding_is_made_once_for_a_rig() {
    let (clip, rig) = (clip([slide("a", 1.0)]).unwrap(), rig(&["a"]));
    assert!(Arc::ptr_eq(&clip.bind(&rig).unwrap(), &clip.bind(&rig).unwrap()));
}

#[test]
fn bad_channels_are_refused_with_their_cause() {
    let cause = |channels: Vec<Channel>| clip(channels).unwrap_err().to_string();
    let with = |property, keys| vec![Channel::new("a", property, keys)];
    assert!(cause(with(Position, Keys::linear([], []))).ends_with("it has no keys"));
    assert!(cause(with(Position, Keys::linear([0.0], [1.0, 2.0]))).contains("a list of 3 numbers"));
    assert!(cause(with(Position, Keys::linear([1.0, 0.0], [0.0; 6]))).contains("comes before"));
    assert!(cause(with(Position, Keys::linear([1e30], [0.0; 3]))).contains("10 years"));
    assert!(cause(with(Morph, Keys::linear([0.0], [f32::NAN]))).contains("not finite"));
    assert!(cause(with(Rotation, Keys::linear([0.0], [0.0; 4]))).contains("zero quaternion"));
    assert!(cause(vec![slide(3, 1.0)]).contains("no such node"));
    assert!(cause(vec![slide("a", 1.0), slide("a", 2.0)]).contains("an earlier channel"));
}

#[test]
fn a_range_error_rounds_the_duration() {
    let mut clip = AnimationClip::builder("step");
    clip.duration(Time::from_flicks(Time::FLICKS_PER_SECOND / 30 * 17));
    let clip = AnimationClip::clone(&clip.build().unwrap());
    let error = clip.with_range(Time::ZERO, Time::SECOND).unwrap_err().to_string();
    assert!(error.ends_with("within 0 to 0.567 s"), "{error}");
}
