use glam::{Quat, Vec3};

use super::*;

fn with_parents(parents: &[Option<usize>]) -> Result<Arc<Rig>, RigError> {
    let mut rig = Rig::builder();
    for &parent in parents {
        rig.node("", parent, Transform::IDENTITY);
    }
    rig.build()
}

#[test]
fn parents_may_come_after_their_children() {
    let rig = with_parents(&[Some(2), None, Some(1)]).unwrap();
    assert_eq!(rig.parents_first().collect::<Vec<_>>(), [1, 2, 0]);
    assert_eq!(rig.ancestors(0).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn cycles_and_missing_parents_are_refused() {
    assert!(matches!(with_parents(&[Some(0)]), Err(RigError::Cycle { node: 0, .. })));
    assert!(matches!(
        with_parents(&[Some(1), Some(2), Some(1)]),
        Err(RigError::Cycle { node: 1, .. })
    ));
    assert!(matches!(with_parents(&[Some(7)]), Err(RigError::MissingParent { parent: 7, .. })));
}

#[test]
fn a_very_deep_chain_needs_no_recursion() {
    let parents: Vec<_> = (0..50_000).map(|node| (node < 49_999).then_some(node + 1)).collect();
    assert_eq!(with_parents(&parents).unwrap().slot(0), 49_999);
}

#[test]
fn bad_rest_values_are_refused() {
    let build = |rest| {
        let mut rig = Rig::builder();
        rig.node("a", None, rest);
        rig.build()
    };
    let zero = Transform::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    assert!(matches!(build(zero), Err(RigError::ZeroRotation { .. })));
    assert!(matches!(
        build(Transform::from_position(Vec3::NAN)),
        Err(RigError::NodeNotFinite { .. })
    ));
}

#[test]
fn names_compare_after_normalisation_and_may_repeat() {
    let mut rig = Rig::builder();
    for name in ["", "e\u{301}paule", "\u{e9}paule"] {
        rig.node(name, None, Transform::IDENTITY);
    }
    let rig = rig.build().unwrap();
    assert_eq!(rig.find_nodes("\u{e9}paule"), [1, 2]);
    assert_eq!(rig.find_node(""), None);
}

#[test]
fn adding_properties_keeps_the_nodes_shared_and_adding_nodes_does_not() {
    let rig = with_parents(&[None]).unwrap();
    let mut lit = rig.to_builder();
    lit.property("glow", 1.0).property("glow", 2.0);
    let lit = lit.build().unwrap();
    assert!(lit.shares_nodes_with(&rig));
    assert_eq!(lit.properties().len(), 1);
    assert_eq!(lit.properties()[0].default().numbers(), [2.0]);

    let mut longer = rig.to_builder();
    assert_eq!(longer.node("tip", Some(0), Transform::IDENTITY), 1);
    assert!(!longer.build().unwrap().shares_nodes_with(&rig));
}
