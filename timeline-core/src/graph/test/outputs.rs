//! User data, targets, notifications and the chain of weight processors.

use super::*;

struct Adder;

impl PlayableBehaviour for Adder {
    fn process_frame(&mut self, _: &mut Context, _: &FrameData, player: &mut dyn Any) {
        if let Some(count) = player.downcast_mut::<u32>() {
            *count += 1;
        }
    }
}

fn evaluated(graph: &mut PlayableGraph, output: PlayableOutput) -> OutputWeight {
    graph.evaluate(at(1.0)).unwrap();
    graph.output(output).unwrap().evaluated_weight()
}

#[test]
fn user_data_can_be_rebound_while_playing() {
    let mut graph = PlayableGraph::new();
    let adder = graph.add(Adder).unwrap();
    let output = read(&mut graph, adder, 0);
    graph.evaluate(at(1.0)).unwrap();
    for first in [10_u32, 20] {
        graph.output_mut(output).unwrap().set_user_data(first);
        graph.evaluate(at(1.0)).unwrap();
        graph.evaluate(at(1.0)).unwrap();
        assert_eq!(graph.output(output).unwrap().user_data(), Some(&(first + 2)));
    }
}

#[test]
fn user_data_that_a_callback_sets_is_kept() {
    let mut f = Family::acting("process", |cx| {
        let output = cx.outputs().next().unwrap().handle();
        cx.output_mut(output).unwrap().set_user_data("new");
    });
    f.graph.output_mut(f.output).unwrap().set_user_data("old");
    f.run(1.0);
    assert_eq!(f.graph.output(f.output).unwrap().user_data(), Some(&"new"));
}

#[test]
fn what_an_output_was_given_can_be_taken_away() {
    let mut graph = PlayableGraph::new();
    let adder = graph.add(Adder).unwrap();
    let output = read(&mut graph, adder, 0);
    let halve = |weight: &mut OutputWeight, _: &WeightContext| weight.multiply(0.5);
    let mut edited = graph.output_mut(output).unwrap();
    edited.set_target(Target::new(7)).set_user_data(0_u32).add_weight_processor(halve);
    edited.add_receiver(|_: &Notification| panic!("the receiver was cleared"));
    assert_eq!(evaluated(&mut graph, output).gain(), 0.5);

    let mut edited = graph.output_mut(output).unwrap();
    edited.clear_target().clear_weight_processors().clear_receivers();
    assert_eq!(edited.into_user_data::<u32>(), Some(&mut 1));
    graph.push_notification(output, adder, ()).unwrap();
    assert_eq!(evaluated(&mut graph, output).gain(), 1.0);
    assert_eq!(graph.output(output).unwrap().target(), None);
}

#[test]
fn rebinding_a_target_changes_the_revision_and_disturbs_no_node() {
    let mut f = Family::new();
    f.run(1.0);
    let revision = f.graph.outputs_revision();
    f.graph.output_mut(f.output).unwrap().set_target(Target::new(7));
    assert_ne!(f.graph.outputs_revision(), revision);
    assert_eq!(f.graph.output(f.output).unwrap().target(), Some(Target::new(7)));
    assert_eq!(f.step(1.0), FRAME);
}

#[test]
fn only_a_script_output_processes() {
    let mut f = Family::new();
    f.run(1.0);
    f.graph.destroy_output(f.output).unwrap();
    let output = f.graph.add_output("pose", OutputKind::new("pose"));
    f.graph.output_mut(output).unwrap().set_source(f.p, 0).unwrap();
    assert_eq!(f.step(1.0), "p.prepare a.prepare b.prepare");
}

#[test]
fn outputs_are_visited_in_the_order_made_even_when_a_callback_destroys_one() {
    let (mut graph, log) = (PlayableGraph::new(), Log::default());
    let destroy_first = |cx: &mut Context| {
        let first = cx.outputs().next().unwrap().handle();
        cx.destroy_output(first).unwrap();
    };
    for spy in [log.spy("a"), log.acting("b", "prepare", destroy_first), log.spy("c")] {
        let node = graph.add(spy).unwrap();
        read(&mut graph, node, 0);
    }
    graph.play().unwrap();
    log.take();
    graph.evaluate(at(1.0)).unwrap();
    assert_eq!(
        log.take(),
        "a.play a.prepare b.play b.prepare c.play c.prepare b.process c.process"
    );
}

#[test]
fn notifications_reach_every_receiver_of_their_output_in_order_after_the_evaluation() {
    let mut f = Family::acting("prepare", |cx| {
        cx.notify("first").unwrap();
        cx.notify("second").unwrap();
    });
    let other = f.graph.add_output("other", OutputKind::SCRIPT);
    for (output, name) in [(f.output, "x"), (f.output, "y"), (other, "deaf")] {
        let (log, origin) = (f.log.clone(), f.p);
        f.graph.output_mut(output).unwrap().add_receiver(move |notification: &Notification| {
            assert_eq!((notification.origin(), notification.output()), (origin, output));
            let what = *notification.payload::<&str>().unwrap();
            log.0.lock().unwrap().push(Call { name, what, frame: None });
        });
    }
    f.run(1.0);
    assert_eq!(f.step(1.0), format!("{FRAME} x.first y.first x.second y.second"));
}

#[test]
fn a_notification_from_process_frame_goes_to_the_output_that_is_pulling() {
    let mut f = Family::acting("process", |cx| cx.notify(()).unwrap());
    let (second, heard) = (read(&mut f.graph, f.p, 0), Arc::new(Mutex::new(Vec::new())));
    for output in [f.output, second] {
        let heard = Arc::clone(&heard);
        let receiver = move |_: &Notification| heard.lock().unwrap().push(output);
        f.graph.output_mut(output).unwrap().add_receiver(receiver);
    }
    f.run(1.0);
    assert_eq!(*heard.lock().unwrap(), [f.output, second]);
}

#[test]
fn coverage_is_the_sum_of_the_raw_weights_up_to_one_and_the_ports_keep_theirs() {
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(Mixer).unwrap();
    let output = read(&mut graph, mixer, 0);
    assert_eq!(evaluated(&mut graph, output).value(), 0.0);
    (0..2).for_each(|_| _ = below(&mut graph, mixer, Relay));
    for (weights, coverage, share) in [([0.125, 0.375], 0.5, 0.25), ([3.0, 1.0], 1.0, 0.75)] {
        (0..2).for_each(|port| graph.set_input_weight(mixer, port, weights[port]).unwrap());
        assert_eq!(evaluated(&mut graph, output).coverage(), coverage);
        let node = graph.node(mixer).unwrap();
        assert_eq!(node.input_weight(0).unwrap(), weights[0]);
        assert_eq!(node.normalised_weight(0).unwrap(), share);
    }
}

#[test]
fn coverage_multiplies_through_layers_and_unknown_nodes() {
    let mut graph = PlayableGraph::new();
    let wrapper = graph.add(Adder).unwrap();
    let layers = below(&mut graph, wrapper, LayerStack);
    for weight in [0.25, 0.125] {
        let mixer = below(&mut graph, layers, Mixer);
        below(&mut graph, mixer, Relay);
        graph.set_input_weight(mixer, 0, weight).unwrap();
    }
    graph.set_input_weight(wrapper, 0, 0.5).unwrap();
    let output = read(&mut graph, wrapper, 0);
    assert_eq!(evaluated(&mut graph, output).coverage(), 0.1875);
}

#[test]
fn a_node_that_is_read_twice_covers_by_each_port_and_by_its_weights_of_the_moment() {
    for (traversal, expected) in
        [(Traversal::Mix, [0.1875, 0.28125]), (Traversal::Passthrough, [0.0625, 0.125])]
    {
        let mut graph = PlayableGraph::new();
        let [top, shared] = [(); 2].map(|()| graph.add(Mixer).unwrap());
        graph.node_mut(shared).unwrap().set_traversal(traversal);
        graph.set_output_count(shared, 2).unwrap();
        graph.set_input_count(top, 2).unwrap();
        for port in 0..2 {
            below(&mut graph, shared, Relay);
            graph.connect(shared, port, top, port, 1.0).unwrap();
        }
        for (node, port, weight) in [(top, 0, 0.25), (top, 1, 0.125), (shared, 1, 0.5)] {
            graph.set_input_weight(node, port, weight).unwrap();
        }
        let output = read(&mut graph, top, 0);
        let coverages = [0.0, 0.25].map(|weight| {
            graph.set_input_weight(shared, 0, weight).unwrap();
            evaluated(&mut graph, output).coverage()
        });
        assert_eq!(coverages, expected, "{traversal:?}");
    }
}

#[test]
fn the_chain_runs_in_order_and_starts_afresh_on_every_evaluation() {
    let mut f = Family::new();
    f.graph.set_director_weights(0.5, 1.0, 0.25);
    let mut output = f.graph.output_mut(f.output).unwrap();
    output.set_weight(0.5).unwrap();
    output.add_weight_processor(|weight: &mut OutputWeight, cx: &WeightContext| {
        assert_eq!((weight.gain(), cx.delta()), (0.0625, at(1.0)));
        weight.multiply(cx.time().as_secs_f32());
    });
    output.add_weight_processor(|weight: &mut OutputWeight, _: &WeightContext| {
        weight.multiply(weight.gain() * 16.0);
    });
    let gains = [(); 3].map(|()| evaluated(&mut f.graph, f.output).gain());
    assert_eq!(gains, [0.0625, 0.25, 0.5625]);
    assert_eq!(f.log.frame("a", "process").effective_weight(), 0.5625);
    assert_eq!(f.graph.output(f.output).unwrap().evaluated_weight().unfaded_gain(), 1.125);
    assert_eq!(f.graph.output(f.output).unwrap().weight(), 0.5);
}

#[test]
fn a_factor_cannot_make_a_weight_negative_or_not_finite() {
    for (factor, gain) in [(f32::NAN, 0.0), (-1.0, 0.0), (f32::INFINITY, f32::MAX)] {
        let mut f = Family::new();
        let twice = move |weight: &mut OutputWeight, _: &WeightContext| {
            (0..2).for_each(|_| weight.multiply(factor));
        };
        f.graph.output_mut(f.output).unwrap().add_weight_processor(twice);
        assert_eq!(evaluated(&mut f.graph, f.output).gain(), gain);
    }
}
