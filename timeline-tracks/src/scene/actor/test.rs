use super::*;
use crate::scene::{Scene, rotation};

/// Twelve nodes in a chain, children first, each turned and unevenly scaled.
fn chain() -> Arc<Rig> {
    let mut rig = Rig::builder();
    for node in 0..12 {
        let turn = rotation::from_euler_degrees([10.0 * node as f64, 25.0, -15.0]);
        let rest = Transform::new(Vec3::new(0.1, 0.3, 0.0), turn, Vec3::new(1.1, 0.9, 1.0));
        rig.node(format!("n{node}"), (node < 11).then_some(node + 1), rest);
    }
    rig.property("glow", 0.5).property("label", "shut");
    rig.build().unwrap()
}

#[test]
fn matrices_are_the_products_of_the_local_transforms() {
    let actor = Actor::new("chain", chain());
    let mut expected = Mat4::IDENTITY;
    for node in (0..12).rev() {
        let Transform { position, rotation, scale } = actor.pose().local(node);
        expected *= Mat4::from_scale_rotation_translation(scale, rotation, position);
        assert!(actor.matrices()[node].abs_diff_eq(expected, 1e-5), "node {node}");
        assert!(actor.world_transform(node).position.abs_diff_eq(actor.world_position(node), 1e-5));
    }
}

#[test]
fn resetting_drops_current_values_and_keeps_base_values() {
    let mut actor = Actor::new("chain", chain());
    actor.set_property("label", "open").unwrap();
    actor.set_placement(Transform::from_position(Vec3::X));
    let before = actor.clone();
    actor.edit_pose(|pose| pose.set_local(3, Transform::IDENTITY));
    actor.set_current_placement(Transform::IDENTITY);
    assert_ne!(actor.matrices(), before.matrices());
    actor.reset_pose();
    assert_eq!((actor.pose(), actor.matrices()), (before.pose(), before.matrices()));
    assert_eq!(actor.property("label"), Some("open".into()));
}

#[test]
fn a_supplied_pose_gives_the_nodes_but_not_the_placement_or_properties() {
    let mut actor = Actor::new("chain", chain());
    actor.set_placement(Transform::from_position(Vec3::X));
    actor.set_property("glow", 2.0).unwrap();
    let mut pose = Pose::rest(actor.rig());
    pose.set_local(0, Transform::IDENTITY);
    actor.supply_pose(Some(&pose)).unwrap();
    actor.reset_pose();
    assert_eq!(actor.pose().local(0), Transform::IDENTITY);
    assert_eq!((actor.placement().position, actor.number("glow")), (Vec3::X, Some(2.0)));
    assert!(actor.supply_pose(Some(&Pose::rest(&chain()))).is_err());
}

#[test]
fn a_property_keeps_its_sort() {
    let mut actor = Actor::new("chain", chain());
    assert!(matches!(actor.set_property("glow", true), Err(ActorError::WrongKind { .. })));
    assert!(matches!(actor.set_property("glow", f32::NAN), Err(ActorError::NotFinite { .. })));
    assert!(matches!(actor.set_property("gloom", 1.0), Err(ActorError::UnknownProperty { .. })));
}

#[test]
fn a_removed_actors_id_does_not_reach_its_successor() {
    let mut scene = Scene::new();
    let old = scene.add(Actor::new("a", Rig::empty()));
    assert!(scene.remove(old).is_some());
    let new = scene.add(Actor::new("a", Rig::empty()));
    assert_eq!(old.index(), new.index());
    assert!(scene.get(old).is_none() && scene.remove(old).is_none());
    assert_eq!((scene.find("a"), scene.len()), (Some(new), 1));
}
