//! A parent and two children log every callback, in the order that a graph makes them.

use std::any::Any;
use std::sync::mpsc::{Sender, channel};

use timeline_core::{
    Context, FrameData, GraphError, OutputKind, PlayableBehaviour, PlayableGraph, Time,
};

struct Logger {
    name: &'static str,
    log: Sender<String>,
}

impl Logger {
    fn note(&self, callback: &str) {
        // With nobody listening there is nothing to do.
        let _ = self.log.send(format!("{}.{callback}", self.name));
    }
}

impl PlayableBehaviour for Logger {
    fn on_create(&mut self, _: &mut Context) {
        self.note("on_create");
    }

    fn on_graph_start(&mut self, _: &mut Context) {
        self.note("on_graph_start");
    }

    fn prepare_data(&mut self, cx: &mut Context, _: &FrameData) {
        self.note(&format!("prepare_data({} s early)", cx.this().delay()));
    }

    fn on_play(&mut self, _: &mut Context, _: &FrameData) {
        self.note("on_play");
    }

    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        self.note(&format!("prepare_frame(at {} s)", cx.this().time()));
    }

    fn process_frame(&mut self, _: &mut Context, _: &FrameData, _: &mut dyn Any) {
        self.note("process_frame");
    }

    fn on_pause(&mut self, _: &mut Context, _: &FrameData) {
        self.note("on_pause");
    }

    fn on_graph_stop(&mut self, _: &mut Context) {
        self.note("on_graph_stop");
    }

    fn on_destroy(&mut self, _: &mut Context) {
        self.note("on_destroy");
    }
}

/// What the host does, each time with the callbacks that follow.
fn run() -> Result<Vec<(&'static str, Vec<String>)>, GraphError> {
    let (log, calls) = channel();
    let logger = |name| Logger { name, log: log.clone() };
    let mut story = Vec::new();
    let mut after = |action| story.push((action, calls.try_iter().collect()));

    let mut graph = PlayableGraph::new();
    let parent = graph.add(logger("parent"))?;
    let (first, late) = (graph.add(logger("first"))?, graph.add(logger("late"))?);
    graph.add_input(parent, first, 1.0)?;
    graph.add_input(parent, late, 1.0)?;
    graph.node_mut(late)?.set_delay(Time::from_millis(1500)).set_lead_time(Time::SECOND);
    let output = graph.add_output("log", OutputKind::SCRIPT);
    graph.output_mut(output)?.set_source(parent, 0)?;
    after("build, with `late` delayed by 1.5 s");

    graph.play()?;
    after("play");
    graph.update(Time::SECOND)?;
    after("update by 1 s");
    graph.node_mut(first)?.pause();
    graph.update(Time::SECOND)?;
    after("pause `first`, and update by 1 s");
    graph.stop()?;
    after("stop");
    drop(graph);
    after("drop");
    Ok(story)
}

fn main() -> Result<(), GraphError> {
    for (action, calls) in run()? {
        println!("{action}\n  {}", calls.join("\n  "));
    }
    Ok(())
}

#[test]
fn parents_prepare_first_and_process_last() {
    let calls: Vec<String> = run().unwrap().into_iter().map(|(_, calls)| calls.join(" ")).collect();
    let expected = [
        "parent.on_create first.on_create late.on_create",
        "parent.on_graph_start first.on_graph_start late.on_graph_start",
        "parent.on_play parent.prepare_frame(at 1 s) first.on_play first.prepare_frame(at 1 s) \
         late.prepare_data(0.5 s early) first.process_frame parent.process_frame",
        "first.on_pause parent.prepare_frame(at 2 s) late.on_play late.prepare_frame(at 0.5 s) \
         late.process_frame parent.process_frame",
        "parent.on_pause late.on_pause parent.on_graph_stop first.on_graph_stop late.on_graph_stop",
        "parent.on_destroy first.on_destroy late.on_destroy",
    ];
    assert_eq!(calls, expected);
}
