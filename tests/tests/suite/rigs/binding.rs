//! Which node or morph target a channel from another file drives.

use std::sync::Arc;

use timeline_core::Time;
use timeline_tracks::scene::{Actor, Pose, Rig, RigBuilder, Transform};
use timeline_tracks::stage::{Play, Stage};
use timeline_tracks::tracks::animation::{
    AnimationClip, Channel, ChannelProperty, Keys, Unmatched,
};

/// A rig of paths such as `a/b`, each after its parent.
fn builder(paths: &[&str]) -> RigBuilder {
    let mut rig = Rig::builder();
    for path in paths {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        rig.node(name, paths.iter().position(|other| *other == parent), Transform::IDENTITY);
    }
    rig
}

fn played(clip: &AnimationClip, rig: &Arc<Rig>) -> Pose {
    let mut pose = Pose::rest(rig);
    clip.bind(rig).unwrap().sample(Time::ZERO, &mut pose);
    pose
}

#[test]
fn a_channel_goes_to_the_namesake_in_its_own_branch() {
    let cases: [(&[&str], &[&str], &str); 5] = [
        (&["Neck", "Neck/Head"], &["Neck/Head/Head", "Neck/Head", "Neck"], "Neck/Head"),
        (&["L", "R", "L/Tip", "R/Tip"], &["R", "L", "R/Tip", "L/Tip"], "R/Tip"),
        (
            &["L", "R", "L/Tip", "R/Tip"],
            &["L", "R", "R/Twist", "R/Twist/Tip", "L/Tip"],
            "R/Twist/Tip",
        ),
        (&["L", "R", "L/Tip", "R/Tip"], &["R", "R/Tip"], "R/Tip"),
        (
            &["L", "R", "L/Arm", "R/Arm", "L/Arm/Tip", "R/Arm/Tip"],
            &["R/Arm/Tip", "L/Arm/Tip", "R/Arm", "L/Arm", "L", "R"],
            "R/Arm/Tip",
        ),
    ];
    for ((source, target, moved), retarget) in
        cases.into_iter().flat_map(|case| [(case, false), (case, true)])
    {
        let mut clip = AnimationClip::builder("lift");
        clip.rig(&builder(source).build().unwrap());
        clip.channel(Channel::new(
            source.len() - 1,
            ChannelProperty::Position,
            Keys::constant([0.0, 1.0, 0.0]),
        ));
        let mut rig = builder(target);
        rig.retarget(retarget);
        let pose = played(&clip.build().unwrap(), &rig.build().unwrap());
        let lifted: Vec<_> = (0..target.len())
            .filter(|&node| pose.local(node).position.y > 0.0)
            .map(|node| target[node])
            .collect();
        assert_eq!(lifted, [moved], "{source:?} on {target:?}");
    }
}

#[test]
fn a_path_names_one_of_several_namesakes() {
    let rig = builder(&["L", "R", "L/Tip", "R/Tip"]).build().unwrap();
    assert_eq!(
        ["Tip", "R/Tip", "Tip/Tip"].map(|path| rig.find_node(path)),
        [Some(2), Some(3), None]
    );
}

#[test]
fn morph_targets_go_by_name_where_both_models_have_names() {
    let face = |names: &[&str], retarget| {
        let mut rig = builder(&["Head", "Head/Head"]);
        rig.morph(1, [0.0; 3]).morph_names(1, names.iter().copied()).retarget(retarget);
        rig.build().unwrap()
    };
    let mut clip = AnimationClip::builder("grin");
    clip.rig(&face(&["blink", "jawOpen", "smile"], false));
    clip.channel(Channel::new(0, ChannelProperty::Position, Keys::constant([0.0; 3])));
    clip.channel(Channel::new(1, ChannelProperty::Morph, Keys::constant([0.25, 0.5, 1.0])));
    let clip = clip.build().unwrap();
    let cases: [(&[&str], _); 5] = [
        (&["smile", "blink", "jawOpen"], [1.0, 0.25, 0.5]),
        (&["blendShape1.JawOpen", "frown", "smile"], [0.5, 0.0, 1.0]),
        (&["a", "b", "c"], [0.0; 3]),
        (&["0", "1", "2"], [0.25, 0.5, 1.0]),
        (&[], [0.25, 0.5, 1.0]),
    ];
    for (names, weights) in cases {
        for retarget in [false, true] {
            assert_eq!(played(&clip, &face(names, retarget)).morph(1), weights, "{names:?}");
        }
    }
    let bound = clip.bind(&face(&["jawOpen", "frown", "smile"], false)).unwrap();
    assert_eq!(bound.unmatched(), [Unmatched::MorphTarget("Head".into(), "blink".into())]);
}

#[test]
fn a_bound_actor_gets_the_errors_and_warnings_that_a_declared_one_would() {
    let text = "
animations:
  wave: { channels: [{ node: arm, property: position, keys: [{ time: 0, value: [0, 1, 0] }] }, { node: cape, property: scale, keys: [{ time: 0, value: 2 }] }] }
actors: { hero: { external: true, nodes: [{ name: arm }, { name: cape }, { name: grip }] }, cup: }
tracks:
  - { type: animation, actor: hero, clips: [{ animation: wave, end: 1 }] }
  - { type: attach, actor: cup, clips: [{ to: hero, node: grip, end: 1 }] }";
    let outcome = |nodes: &[&str]| {
        let mut stage = Stage::new();
        let actor = stage.add_actor(Actor::new("player", builder(nodes).build().unwrap()));
        let played = stage
            .play_with(&timeline_tests::story::load(text, &[]), &Play::new().bind("hero", actor));
        assert_eq!(stage.actor("cup").is_ok(), played.is_ok());
        played.map(|id| stage.warnings(id).unwrap().join("\n")).map_err(|error| error.to_string())
    };
    assert_eq!(outcome(&["grip", "cape", "arm"]).unwrap(), "");
    assert!(
        outcome(&["arm", "grip"])
            .unwrap()
            .contains("do nothing on `hero`: the actor has no node \"cape\"")
    );
    assert!(outcome(&["wing", "grip"]).unwrap_err().contains("matches none of the actor's nodes"));
    assert!(outcome(&["grip/", "grip"]).unwrap_err().contains("the actor has \"grip\" and 1 more"));
    assert!(outcome(&["arm", "cape"]).unwrap_err().contains("unknown node `grip`"));
}
