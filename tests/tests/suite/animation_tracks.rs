//! Layers, odd data, footsteps and the errors of `animation` tracks.

use timeline_core::Time;
use timeline_tests::puppet::{Puppet, assert_near, yaw};
use timeline_tracks::Sequence;
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::{Actor, Rig, Transform};
use timeline_tracks::tracks::animation::{
    AnimationClip, Channel, ChannelProperty, Interpolation, Keys, play_clip,
};

fn limbs(base: &str, layer: &str) -> Puppet {
    Puppet::new(&format!("
animations:
  stance:
    channels:
      - {{ node: arm, property: position, keys: [{{ time: 0, value: [1, 0, 0] }}] }}
      - {{ node: leg, property: position, keys: [{{ time: 0, value: [2, 0, 0] }}] }}
  push:
    channels:
      - {{ node: arm, property: position, keys: &push [{{ time: 0, value: [5, 0, 0] }}, {{ time: 1, value: [9, 0, 0] }}] }}
      - {{ node: hand, property: position, keys: *push }}
      - {{ node: leg, property: position, keys: *push }}
actors: {{ hero: {{ nodes: [{{ name: arm }}, {{ name: hand, parent: arm }}, {{ name: leg }}] }} }}
tracks:
  - type: animation
    actor: hero
    {base}
    clips: [{{ animation: stance, duration: 4 }}]
    layers: [{{ {layer}, clips: [{{ animation: push, duration: 4 }}] }}]"))
}

fn xs(puppet: &Puppet) -> [f32; 3] {
    ["arm", "hand", "leg"].map(|node| puppet.local(node).position.x)
}

#[test]
fn a_masked_additive_layer_adds_once_however_often_it_is_evaluated() {
    let layer = "additive: true, weight: 0.5, mask: [arm]";
    let mut puppet = limbs("", layer);
    for _ in 0..100 {
        assert_eq!(xs(puppet.seek(2.0)), [3.0, 2.0, 2.0]);
    }
    assert_eq!(xs(limbs("mask: [leg]", layer).seek(2.0)), [2.0, 2.0, 2.0]);
}

#[test]
fn a_layers_weight_may_be_keyed() {
    let mut puppet = limbs("", "weight: { keys: [{ time: 1, value: 0 }, { time: 3, value: 1 }] }");
    assert_near(xs(puppet.seek(0.5)), [1.0, 0.0, 2.0]);
    assert_near(xs(puppet.seek(2.0)), [5.0, 4.5, 5.5]);
}

#[test]
fn rotations_blend_the_short_way_round_in_either_order() {
    let blend = |a: &str, b: &str| {
        let mut puppet = Puppet::new(&format!("
animations:
  a: {{ channels: [{{ node: bone, property: rotation, keys: [{{ time: 0, value: {a} }}] }}] }}
  b: {{ channels: [{{ node: bone, property: rotation, keys: [{{ time: 0, value: {b} }}] }}] }}
actors: {{ hero: {{ nodes: [{{ name: bone }}] }} }}
tracks: [{{ type: animation, actor: hero, clips: [{{ animation: a, duration: 2 }}, {{ animation: b, start: 0, duration: 2 }}] }}]"));
        let turn = puppet.seek(1.0).local("bone").rotation;
        (if turn.y < 0.0 { -turn } else { turn }).to_array()
    };
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let cases = [
        ("[0, 178, 0]", "[0, -178, 0]", [0.0, 1.0, 0.0, 0.0]),
        ("[0, 0.70711, 0, 0.70711]", "[0, -0.70711, 0, -0.70711]", [0.0, half, 0.0, half]),
    ];
    for (a, b, expected) in cases {
        assert_near(blend(a, b), expected);
        assert_near(blend(b, a), expected);
    }
}

#[test]
fn a_looping_source_of_zero_length_holds_its_pose() {
    let mut puppet = Puppet::new("
duration: 4
animations:
  pose:
    channels:
      - { node: elbow, property: rotation, keys: [{ time: 0, value: [0, 45, 0] }] }
      - { node: knee, property: rotation, keys: [{ time: 0, value: [0, 20, 0] }] }
actors: { hero: { nodes: [{ name: elbow }, { name: knee }] } }
tracks: [{ type: animation, actor: hero, clips: [{ animation: pose, start: 1, end: 3, loop: true }] }]");
    for time in [1.0, 2.0, 2.999] {
        puppet.run_to(time, 1.0);
        assert_near([yaw(puppet.local("elbow")), yaw(puppet.local("knee"))], [45.0, 20.0]);
    }
}

fn events(puppet: &mut Puppet) -> Vec<(String, f64)> {
    let named = |event: timeline_tracks::stage::Event| {
        (event.name().unwrap_or(event.kind().name()).to_owned(), event.time().as_secs_f64())
    };
    puppet.stage.drain_events().map(named).collect()
}

#[test]
fn a_sequence_of_zero_length_fires_its_marker_once_and_finishes() {
    let mut puppet = Puppet::new("tracks: [{ type: signal, markers: [{ name: A, time: 0 }] }]");
    assert_eq!(events(puppet.advance(0.1)), [("A".to_owned(), 0.0), ("finished".to_owned(), 0.0)]);
    assert_eq!(events(puppet.advance(0.1)), []);
}

#[test]
fn cubic_tangents_scale_with_the_key_interval_and_rotations_stay_unit_length() {
    let mut rig = Rig::builder();
    let parent = rig.node("parent", None, Transform::IDENTITY);
    let child = rig.node("child", Some(parent), Transform::from_position(Vec3::Z));
    let cubic = |values: Vec<f32>| Keys::sampled(Interpolation::Cubic, [0.0, 2.0], values);
    let (flat, turned) = ([0.0; 4], [0.0, 0.75f32.sqrt(), 0.0, 0.5]);
    let mut clip = AnimationClip::builder("cubic");
    clip.channel(Channel::new(
        "parent",
        ChannelProperty::Rotation,
        cubic([flat, [0.0, 0.0, 0.0, 1.0], flat, flat, turned, flat].concat()),
    ));
    let still = [0.0; 3];
    clip.channel(Channel::new(
        "parent",
        ChannelProperty::Position,
        cubic([still, still, [1.0, 0.0, 0.0], still, still, still].concat()),
    ));

    let mut stage = timeline_tracks::Stage::new();
    let actor = stage.add_actor(Actor::new("hero", rig.build().unwrap()));
    stage.add_graph(play_clip(&clip.build().unwrap(), actor).unwrap().0, 0);
    stage.advance(Time::SECOND);
    let actor = stage.actor(actor).unwrap();
    assert_near(actor.pose().local(parent).rotation, [0.0, 0.5, 0.0, 0.86603]);
    assert_near(actor.pose().local(parent).position, [0.25, 0.0, 0.0]);
    assert_near(actor.world_position(child), [1.11603, 0.0, 0.5]);
}

fn footsteps(clips: &str) -> Vec<(String, f64)> {
    let mut puppet = Puppet::new(&format!("
duration: 4
animations:
  walk: {{ duration: 1, loop: true, markers: [{{ time: 0, name: left, payload: {{ loud: 1 }} }}, {{ time: 0.25, name: right }}] }}
  run: {{ duration: 0.5, loop: true, markers: [{{ time: 0.5, name: land }}] }}
actors: {{ hero: }}
tracks: [{{ type: animation, actor: hero, clips: {clips} }}]"));
    let hero = puppet.stage.actor_id("hero").ok();
    for step in puppet.advance(3.999).stage.events() {
        assert_eq!((step.actor(), step.payload().is_some()), (hero, step.name() == Some("left")));
    }
    events(&mut puppet)
}

#[test]
fn footsteps_fire_on_each_loop_from_the_heaviest_clip() {
    let steps = footsteps(
        "[{ animation: walk, duration: 2.5 }, { animation: run, start: 0.5, duration: 2.5 }]",
    );
    let expected = [
        ("left", 0.0),
        ("right", 0.25),
        ("left", 1.0),
        ("right", 1.25),
        ("land", 1.5),
        ("land", 2.0),
        ("land", 2.5),
        ("land", 3.0),
    ];
    assert_eq!(steps, expected.map(|(name, time)| (name.to_owned(), time)));
}

#[test]
fn footsteps_follow_trims_speed_reverse_and_extrapolation() {
    let times = |clip: &str| -> Vec<f64> {
        footsteps(&format!("[{{ animation: walk, {clip} }}]")).iter().map(|step| step.1).collect()
    };
    assert_eq!(times("duration: 1, clip_in: 0.5, speed: 2"), [0.25, 0.375, 0.75, 0.875]);
    assert_eq!(times("duration: 1, reverse: true"), [0.75, 1.0]);
    assert_eq!(times("start: 2, duration: 1, post: loop"), [2.0, 2.25, 3.0, 3.25]);
    assert_eq!(times("start: 2, duration: 1, post: ping_pong"), [2.0, 2.25, 3.75]);
    assert_eq!(times("start: 2, duration: 0.5, post: continue"), [2.0, 2.25, 3.0, 3.25]);
}

fn complaint(animation: &str, track: &str) -> String {
    let text = format!(
        "
animations: {{ a: {animation} }}
actors: {{ hero: {{ nodes: [{{ name: pelvis }}, {{ name: spine }}] }} }}
tracks: [{{ type: animation, actor: hero, {track} }}]"
    );
    Sequence::from_yaml(&text)
        .map_or_else(|errors| errors.to_string(), |sequence| sequence.warnings().to_string())
}

#[test]
fn mistakes_are_named_with_their_cause() {
    let channel = |node: &str, property: &str, value: &str| {
        format!("{{ node: {node}, property: {property}, keys: [{{ time: 1, value: {value} }}] }}")
    };
    let keyed =
        |node, property, value| format!("{{ channels: [{}] }}", channel(node, property, value));
    let (good, plain) = (keyed("spine", "scale", "2"), "clips: [{ animation: a }]");
    let two = |node| {
        format!(
            "{{ channels: [{}, {}] }}",
            channel("spine", "scale", "2"),
            channel(node, "scale", "3")
        )
    };
    let cases = [
        (
            keyed("Hips", "scale", "2"),
            plain,
            r#"it animates "Hips", and the actor has "pelvis", "spine""#,
        ),
        (two("tail"), plain, r#"the actor has no node "tail""#),
        (two("spine"), plain, "an earlier channel drives the same thing"),
        (keyed("spine", "rotaton", "2"), plain, "did you mean `rotation`"),
        (keyed("spine", "rotation", "[0, 0, 0, 0]"), plain, "zero quaternion"),
        (keyed("spine", "position", "[1, 2]"), plain, "a list of 3 numbers"),
        ("{ duration: 1, markers: [{ time: 2, name: late }] }".into(), plain, "lies outside"),
        (
            "{ duration: 1ms, loop: true, markers: [{ time: 0 }] }".into(),
            "clips: [{ animation: a, duration: 1000000 }]",
            "limit",
        ),
        (good.clone(), "clips: [{ animation: b }]", "unknown animation `b`"),
        (good.clone(), "mask: [spin]", "did you mean `spine`"),
        (good.clone(), "root_motion: pelvic", "did you mean `pelvis`"),
        (good.clone(), "weight: 2", "from 0 to 1"),
        (
            good,
            "clips: [{ animation: a, from: { position: [0, 0, 0] } }]",
            "`from` needs root motion",
        ),
    ];
    for (animation, track, expected) in cases {
        let found = complaint(&animation, track);
        assert!(found.contains(expected), "expected {expected:?} in:\n{found}");
    }
}
