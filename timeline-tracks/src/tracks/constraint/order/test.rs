use super::*;

const SPINE: Option<usize> = Some(0);
const HEAD: Option<usize> = Some(1);
const LEFT_ARM: Option<usize> = Some(2);
const LEFT_HAND: Option<usize> = Some(3);
const RIGHT_ARM: Option<usize> = Some(4);
const RIGHT_HAND: Option<usize> = Some(5);

type Place = (usize, Option<usize>);

/// Each constraint is what it moves and what it reads. Gives the order, and the cycle.
fn sorted(constraints: &[(Place, Place)]) -> (Vec<usize>, Vec<usize>) {
    let mut rig = Rig::builder();
    for parent in [None, SPINE, SPINE, LEFT_ARM, SPINE, RIGHT_ARM] {
        rig.node("", parent, Transform::IDENTITY);
    }
    let (rig, mut order) = (rig.build().unwrap(), Order::default());
    for &((actor, pivot), (other, node)) in constraints {
        order.add(actor, pivot, [Read { actor: other, node, turns: pivot.is_none() }]);
    }
    (order.sort(|_| Some(&rig)).to_vec(), order.cycle().to_vec())
}

#[test]
fn the_second_hand_follows_the_sword_that_follows_the_first() {
    let constraints = [
        ((0, LEFT_ARM), (1, None)),
        ((1, None), (0, RIGHT_HAND)),
        ((0, RIGHT_ARM), (2, None)),
        ((0, SPINE), (2, None)),
    ];
    assert_eq!(sorted(&constraints), (vec![3, 2, 1, 0], vec![]));
}

#[test]
fn two_heads_may_look_at_each_other() {
    assert_eq!(sorted(&[((0, HEAD), (1, HEAD)), ((1, HEAD), (0, HEAD))]), (vec![0, 1], vec![]));
}

#[test]
fn a_hand_reaches_before_what_it_picks_up_follows_it() {
    assert_eq!(
        sorted(&[((1, None), (0, LEFT_HAND)), ((0, LEFT_ARM), (1, None))]),
        (vec![1, 0], vec![])
    );
}

#[test]
fn a_ring_is_noted_and_still_sorted() {
    assert_eq!(sorted(&[((0, None), (1, None)), ((1, None), (0, HEAD))]), (vec![1, 0], vec![0, 1]));
    assert_eq!(
        sorted(&[((0, LEFT_ARM), (1, LEFT_HAND)), ((1, LEFT_ARM), (0, LEFT_HAND))]).1,
        [0, 1]
    );
    assert_eq!(sorted(&[((0, None), (0, HEAD))]).1, [0]);
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let chain: Vec<_> = (0..100_000).map(|actor| ((actor, None), (actor + 1, None))).collect();
    assert!(sorted(&chain).0.into_iter().eq((0..100_000).rev()));
}
