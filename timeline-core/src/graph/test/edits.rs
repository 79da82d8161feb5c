//! Edits, and what is refused.

use super::*;

/// Asserts that an edit is refused in this way and changes nothing.
macro_rules! assert_refused {
    ($graph:expr, $edit:expr, $error:pat) => {
        let before = $graph.diagram().to_text();
        let result = $edit.map(drop);
        assert!(matches!(result, Err($error)), "{result:?}");
        assert_eq!($graph.diagram().to_text(), before);
    };
}

#[test]
fn a_destroyed_or_foreign_handle_is_an_error_even_when_its_slot_is_in_use() {
    let (Family { mut graph, p, a, b, output, .. }, other) = (Family::new(), Family::new());
    graph.destroy(a).unwrap();
    graph.add(Relay).unwrap();
    for stale in [a, other.b] {
        assert!(!graph.contains(stale));
        assert_refused!(graph, graph.node_mut(stale), GraphError::StalePlayable);
        assert_refused!(graph, graph.behaviour::<Spy>(stale), GraphError::StalePlayable);
        assert_refused!(graph, graph.connect(stale, 0, p, 0, 1.0), GraphError::StalePlayable);
        assert_refused!(graph, graph.add_input(stale, b, 1.0), GraphError::StalePlayable);
        assert_refused!(graph, graph.disconnect(stale, 0), GraphError::StalePlayable);
        assert_refused!(graph, graph.set_input_weight(stale, 0, 1.0), GraphError::StalePlayable);
        assert_refused!(graph, graph.set_output_count(stale, 2), GraphError::StalePlayable);
        assert_refused!(graph, graph.destroy(stale), GraphError::StalePlayable);
        assert_refused!(graph, graph.destroy_subgraph(stale), GraphError::StalePlayable);
    }
    graph.destroy_output(output).unwrap();
    read(&mut graph, p, 0);
    for stale in [output, other.output] {
        assert_refused!(graph, graph.output_mut(stale), GraphError::StaleOutput);
        assert_refused!(graph, graph.destroy_output(stale), GraphError::StaleOutput);
        assert_refused!(graph, graph.push_notification(stale, p, ()), GraphError::StaleOutput);
    }
}

#[test]
fn a_cycle_is_refused_and_leaves_no_port_behind() {
    let Family { mut graph, p, a, .. } = Family::new();
    let leaf = below(&mut graph, a, Relay);
    assert_refused!(graph, graph.add_input(p, p, 1.0), GraphError::Cycle);
    assert_refused!(graph, graph.add_input(leaf, p, 1.0), GraphError::Cycle);
    assert_eq!(graph.node(leaf).unwrap().input_count(), 0);
}

#[test]
fn a_missing_or_busy_port_is_refused() {
    let Family { mut graph, p, a, output, .. } = Family::new();
    let free = graph.add_with_inputs(Relay, 1).unwrap();
    let past = usize::MAX;
    assert_refused!(graph, graph.connect(free, 0, p, 2, 1.0), GraphError::NoSuchPort { .. });
    assert_refused!(graph, graph.connect(p, 1, free, 0, 1.0), GraphError::NoSuchPort { .. });
    assert_refused!(graph, graph.connect(free, 0, p, 1, 1.0), GraphError::PortInUse(1));
    assert_refused!(graph, graph.connect(a, 0, free, 0, 1.0), GraphError::PortInUse(0));
    assert_refused!(graph, graph.disconnect(p, past), GraphError::NoSuchPort { count: 2, .. });
    assert_refused!(graph, graph.node(free).unwrap().input(0), GraphError::PortEmpty(0));
    assert_refused!(graph, graph.set_input_count(p, past), GraphError::TooLarge);
    assert_refused!(graph, graph.add_with_inputs(Relay, past), GraphError::TooLarge);
    let source = graph.output_mut(output).unwrap().set_source(p, 1).map(drop);
    assert!(matches!(source, Err(GraphError::NoSuchPort { port: 1, count: 1 })));
}

#[test]
fn a_weight_that_is_negative_or_not_finite_is_refused() {
    let Family { mut graph, p, output, .. } = Family::new();
    let free = graph.add(Relay).unwrap();
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert_refused!(graph, graph.set_input_weight(p, 0, bad), GraphError::BadWeight(_));
        assert_refused!(graph, graph.add_input(p, free, bad), GraphError::BadWeight(_));
        assert!(graph.output_mut(output).unwrap().set_weight(bad).is_err());
    }
}

#[test]
fn fewer_ports_disconnect_what_they_held() {
    let Family { mut graph, p, a, b, .. } = Family::new();
    graph.set_input_count(p, 1).unwrap();
    assert_eq!([a, b].map(|node| graph.node(node).unwrap().reader(0)), [Some((p, 0)), None]);
    graph.set_output_count(a, 0).unwrap();
    assert_eq!(graph.node(p).unwrap().inputs().count(), 0);
}

#[test]
fn a_behaviour_is_reached_by_its_type_from_outside_and_from_its_parent() {
    let mut f = Family::acting("prepare", |cx| {
        cx.input_behaviour_mut::<Spy>(1).unwrap().name = "renamed";
        assert!(matches!(cx.input_behaviour::<Relay>(0), Err(GraphError::WrongType { .. })));
        assert!(matches!(cx.behaviour::<Spy>(cx.playable()), Err(GraphError::BehaviourRunning)));
    });
    f.run(1.0);
    assert_eq!(f.graph.behaviour::<Spy>(f.b).unwrap().name, "renamed");
}

#[test]
fn a_template_gives_each_node_its_own_clone() {
    #[derive(Clone)]
    struct Count(u32);
    impl PlayableBehaviour for Count {}

    use crate::PlayableAsset;
    let (mut graph, template) = (PlayableGraph::new(), crate::Template::new(Count(7)));
    let nodes =
        [(); 2].map(|()| template.create_playable(&mut graph, &Default::default()).unwrap());
    graph.behaviour_mut::<Count>(nodes[0]).unwrap().0 += 1;
    assert_eq!(nodes.map(|node| graph.behaviour::<Count>(node).unwrap().0), [8, 7]);
}

#[test]
fn a_callback_cannot_evaluate_play_or_stop_its_graph() {
    for when in ["create", "prepare", "destroy"] {
        let mut f = Family::acting(when, |cx| {
            let results = [cx.evaluate(at(1.0)), cx.update(at(1.0)), cx.play(), cx.stop()];
            assert!(results.iter().all(|result| matches!(result, Err(GraphError::Reentrant))));
        });
        f.run(1.0);
        assert_eq!(f.graph.frame_id(), 1);
    }
}

#[test]
fn a_chain_of_ten_thousand_is_refused_at_the_limit_and_what_is_left_evaluates() {
    for upward in [true, false] {
        let mut graph = PlayableGraph::new();
        let nodes: Vec<Playable> = (0..10_000).map(|_| graph.add(Relay).unwrap()).collect();
        let refused = nodes.windows(2).position(|pair| {
            let (parent, child) = if upward { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
            matches!(graph.add_input(parent, child, 1.0), Err(GraphError::TooDeep))
        });
        assert_eq!(refused, Some(PlayableGraph::MAX_DEPTH - 1));
        let top = nodes[if upward { PlayableGraph::MAX_DEPTH - 1 } else { 0 }];
        read(&mut graph, top, 0);
        graph.node_mut(top).unwrap().set_propagate_set_time(true).set_time(at(1.0));
        graph.evaluate(at(1.0)).unwrap();
        assert_eq!(graph.nodes_visited(), PlayableGraph::MAX_DEPTH);
        assert_eq!(graph.diagram().to_text().matches("time 2,").count(), PlayableGraph::MAX_DEPTH);
        graph.destroy_subgraph(top).unwrap();
        assert_eq!(graph.playable_count(), 10_000 - PlayableGraph::MAX_DEPTH);
    }
}

#[test]
fn depth_that_was_disconnected_no_longer_counts() {
    let mut graph = PlayableGraph::new();
    let (top, above) = (graph.add(Relay).unwrap(), graph.add(Relay).unwrap());
    (1..PlayableGraph::MAX_DEPTH).fold(top, |parent, _| below(&mut graph, parent, Relay));
    assert_refused!(graph, graph.add_input(above, top, 1.0), GraphError::TooDeep);
    graph.disconnect(top, 0).unwrap();
    graph.add_input(above, top, 1.0).unwrap();
}

#[test]
fn a_ladder_with_exponentially_many_paths_costs_only_its_nodes() {
    let mut graph = PlayableGraph::new();
    let top = graph.add_with_inputs(Mixer, 2).unwrap();
    (0..100).fold(top, |parent, _| {
        let child = graph.add_with_inputs(Mixer, 2).unwrap();
        graph.set_output_count(child, 2).unwrap();
        (0..2).for_each(|port| graph.connect(child, port, parent, port, 0.5).unwrap());
        child
    });
    read(&mut graph, top, 0);
    graph.node_mut(top).unwrap().set_propagate_set_time(true).set_time(at(1.0));
    graph.evaluate(at(1.0)).unwrap();
    assert_eq!(graph.nodes_visited(), 101);
    assert_eq!(graph.diagram().to_text().lines().count(), 202);
}
