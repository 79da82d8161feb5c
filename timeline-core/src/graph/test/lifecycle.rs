//! Which callbacks come, and in what order.

use super::*;

#[test]
fn every_callback_comes_once_and_in_order() {
    let mut f = Family::new();
    assert_eq!(f.log.take(), "p.create a.create b.create");
    f.graph.play().unwrap();
    f.graph.play().unwrap();
    assert_eq!(f.log.take(), "p.start a.start b.start");
    assert_eq!(
        f.step(1.0),
        "p.play p.prepare a.play a.prepare b.play b.prepare a.process b.process p.process"
    );
    assert_eq!(f.step(1.0), FRAME);
    f.graph.stop().unwrap();
    f.graph.stop().unwrap();
    assert_eq!(f.log.frame("a", "pause").effective_play_state(), PlayState::Playing);
    assert_eq!(f.log.take(), "p.pause a.pause b.pause p.stop a.stop b.stop");
    drop(f.graph);
    assert_eq!(f.log.take(), "p.destroy a.destroy b.destroy");
}

#[test]
fn dropping_a_playing_graph_stops_it_first() {
    let mut f = Family::new();
    f.step(1.0);
    drop(f.graph);
    assert_eq!(
        f.log.take(),
        "p.pause a.pause b.pause p.stop a.stop b.stop p.destroy a.destroy b.destroy"
    );
}

#[test]
fn a_stopped_graph_starts_again_where_it_was() {
    let mut f = Family::new();
    f.run(1.0);
    f.graph.stop().unwrap();
    assert!(f.step(1.0).starts_with("p.start a.start b.start p.play"));
    assert_eq!(f.times(), [2.0; 3]);
}

#[test]
fn pausing_a_node_pauses_all_below_it_and_stops_their_time() {
    let mut f = Family::new();
    f.step(1.0);
    f.edit(|f| f.p).pause();
    f.run(1.0);
    assert_eq!(f.log.frame("a", "pause").effective_play_state(), PlayState::Paused);
    assert_eq!(f.log.take(), "p.pause a.pause b.pause");
    assert_eq!(f.step(1.0), "");
    assert_eq!((f.times(), f.node(f.a).play_state()), ([1.0; 3], PlayState::Playing));
    f.edit(|f| f.p).play();
    assert!(f.step(1.0).starts_with("p.play p.prepare a.play"));
}

#[test]
fn a_pause_undone_before_an_evaluation_is_never_heard_of() {
    let mut f = Family::new();
    f.run(1.0);
    f.edit(|f| f.a).pause().play();
    assert_eq!(f.step(1.0), FRAME);
}

#[test]
fn a_node_paused_at_the_start_gets_a_pause_without_a_play() {
    let mut f = Family::new();
    f.edit(|f| f.a).pause();
    assert_eq!(
        f.step(1.0),
        "p.start a.start b.start a.pause p.play p.prepare b.play b.prepare b.process p.process"
    );
}

#[test]
fn weight_zero_pauses_nothing() {
    let mut f = Family::new();
    f.run(1.0);
    f.graph.set_input_weight(f.p, 0, 0.0).unwrap();
    assert_eq!((f.step(1.0).as_str(), f.times()), (FRAME, [2.0; 3]));
}

#[test]
fn a_node_that_is_cut_off_pauses_and_one_that_is_moved_does_not() {
    let mut f = Family::new();
    f.run(1.0);
    f.graph.disconnect(f.p, 0).unwrap();
    f.graph.disconnect(f.p, 1).unwrap();
    f.graph.connect(f.b, 0, f.p, 0, 1.0).unwrap();
    assert_eq!(f.step(1.0), "a.pause p.prepare b.prepare b.process p.process");
    assert_eq!(f.graph.roots().collect::<Vec<_>>(), [f.p, f.a]);
}

#[test]
fn nodes_pause_parents_first_when_their_output_goes() {
    let (mut graph, log) = (PlayableGraph::new(), Log::default());
    let [child, parent] = ["child", "parent"].map(|name| graph.add(log.spy(name)).unwrap());
    graph.add_input(parent, child, 1.0).unwrap();
    let output = read(&mut graph, parent, 0);
    graph.evaluate(at(1.0)).unwrap();
    graph.destroy_output(output).unwrap();
    log.take();
    graph.evaluate(at(1.0)).unwrap();
    assert_eq!(log.take(), "parent.pause child.pause");
}

#[test]
fn a_node_that_joins_a_started_graph_is_started_at_once() {
    let mut f = Family::new();
    f.step(1.0);
    f.graph.add(f.log.spy("c")).unwrap();
    assert_eq!(f.log.take(), "c.create c.start");
    assert_eq!(f.step(1.0), FRAME);
}

#[test]
fn destroying_a_node_leaves_its_inputs_and_destroying_a_subgraph_does_not() {
    let mut f = Family::new();
    f.step(1.0);
    f.graph.destroy(f.p).unwrap();
    assert_eq!(f.log.take(), "p.pause p.stop p.destroy");
    assert_eq!((f.step(1.0).as_str(), f.graph.playable_count()), ("a.pause b.pause", 2));
    assert!(f.graph.output(f.output).unwrap().source().is_none());

    let mut f = Family::acting("destroy", |cx| assert_eq!(cx.this().inputs().count(), 2));
    f.log.take();
    f.graph.destroy_subgraph(f.p).unwrap();
    assert_eq!(f.log.take(), "p.destroy a.destroy b.destroy");
    assert_eq!(f.graph.playable_count(), 0);
}

#[test]
fn a_child_added_in_prepare_frame_plays_in_that_evaluation() {
    let (mut graph, log) = (PlayableGraph::new(), Log::default());
    let mut child = Some(log.spy("c"));
    let adopt = move |cx: &mut Context| {
        let this = cx.playable();
        child.take().map(|child| below(cx, this, child));
    };
    let parent = graph.add(log.acting("p", "prepare", adopt)).unwrap();
    read(&mut graph, parent, 0);
    graph.evaluate(at(1.0)).unwrap();
    assert_eq!(
        log.take(),
        "p.create p.start p.play p.prepare c.create c.start c.play c.prepare c.process p.process"
    );
    assert_eq!(graph.node(parent).unwrap().input(0).unwrap().node().time(), at(1.0));
}

#[test]
fn a_child_destroyed_in_prepare_frame_is_not_visited_and_goes_when_the_evaluation_ends() {
    let mut f = Family::acting("prepare", |cx| {
        if cx.frame_id() == 2 {
            let child = cx.input(0).unwrap();
            cx.destroy(child).unwrap();
            assert!(!cx.contains(child) && cx.destroy(child).is_err());
        }
    });
    f.run(1.0);
    assert_eq!(f.step(1.0), "p.prepare b.prepare b.process p.process a.pause a.stop a.destroy");
}

#[test]
fn a_behaviour_can_destroy_itself() {
    let mut f = Family::acting("prepare", |cx| {
        let this = cx.playable();
        cx.destroy_subgraph(this).unwrap();
    });
    f.graph.play().unwrap();
    assert_eq!(
        f.step(1.0),
        "p.play p.prepare p.pause p.stop p.destroy a.stop a.destroy b.stop b.destroy"
    );
}

#[test]
fn a_node_with_two_readers_prepares_once_and_is_processed_for_each_output() {
    let mut f = Family::new();
    f.graph.set_output_count(f.a, 2).unwrap();
    f.graph.set_input_count(f.b, 1).unwrap();
    f.graph.connect(f.a, 1, f.b, 0, 1.0).unwrap();
    read(&mut f.graph, f.a, 0);
    f.run(1.0);
    assert_eq!(f.step(1.0), format!("{FRAME} a.process"));
    assert_eq!((f.times(), f.graph.nodes_visited()), ([2.0; 3], 3));
}

#[test]
fn passthrough_visits_only_the_input_of_the_port_that_is_read() {
    let mut f = Family::new();
    f.run(1.0);
    f.edit(|f| f.p).set_traversal(Traversal::Passthrough);
    f.graph.set_output_count(f.p, 2).unwrap();
    f.graph.output_mut(f.output).unwrap().set_source(f.p, 1).unwrap();
    assert_eq!(f.step(1.0), "p.prepare b.prepare a.pause b.process p.process");

    let second = read(&mut f.graph, f.p, 0);
    f.run(1.0);
    assert_eq!(f.log.frame("a", "prepare").output(), Some(second));
    assert_eq!(
        f.log.take(),
        "p.prepare b.prepare a.play a.prepare b.process p.process a.process p.process"
    );
    assert_eq!(f.times(), [3.0, 2.0, 3.0]);
}
