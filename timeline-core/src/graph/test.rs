mod diagram;
mod edits;
mod lifecycle;
mod outputs;
mod plan;
mod random_edits;
mod time;

use std::sync::{Arc, Mutex};

use super::*;
use crate::timeline::test::{at, speed};

/// One callback that a spy had.
#[derive(Clone, Debug)]
struct Call {
    name: &'static str,
    what: &'static str,
    frame: Option<FrameData>,
}

/// The callbacks of several spies, in the order that they came.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Call>>>);

impl Log {
    fn spy(&self, name: &'static str) -> Spy {
        self.acting(name, "", |_| {})
    }

    /// A spy that also does something in one of its callbacks.
    fn acting(
        &self,
        name: &'static str,
        when: &'static str,
        act: impl FnMut(&mut Context) + Send + 'static,
    ) -> Spy {
        Spy { name, log: self.clone(), when, act: Box::new(act) }
    }

    /// Empties the log, as `name.callback` words.
    fn take(&self) -> String {
        let mut calls = self.0.lock().unwrap();
        let words = calls.drain(..).map(|call| format!("{}.{}", call.name, call.what));
        words.collect::<Vec<_>>().join(" ")
    }

    /// The frame of the latest such callback.
    fn frame(&self, name: &str, what: &str) -> FrameData {
        let calls = self.0.lock().unwrap();
        calls.iter().rfind(|call| (call.name, call.what) == (name, what)).unwrap().frame.unwrap()
    }
}

struct Spy {
    name: &'static str,
    log: Log,
    when: &'static str,
    act: Box<dyn FnMut(&mut Context) + Send>,
}

impl Spy {
    fn note(&mut self, what: &'static str, cx: &mut Context, frame: Option<&FrameData>) {
        self.log.0.lock().unwrap().push(Call { name: self.name, what, frame: frame.copied() });
        if what == self.when {
            (self.act)(cx);
        }
    }
}

/// Implements every callback as a call to the type's `note`.
macro_rules! note_every_callback {
    ($behaviour:ty) => {
        impl PlayableBehaviour for $behaviour {
            fn on_create(&mut self, cx: &mut Context) {
                self.note("create", cx, None);
            }
            fn on_destroy(&mut self, cx: &mut Context) {
                self.note("destroy", cx, None);
            }
            fn on_graph_start(&mut self, cx: &mut Context) {
                self.note("start", cx, None);
            }
            fn on_graph_stop(&mut self, cx: &mut Context) {
                self.note("stop", cx, None);
            }
            fn on_play(&mut self, cx: &mut Context, frame: &FrameData) {
                self.note("play", cx, Some(frame));
            }
            fn on_pause(&mut self, cx: &mut Context, frame: &FrameData) {
                self.note("pause", cx, Some(frame));
            }
            fn prepare_data(&mut self, cx: &mut Context, frame: &FrameData) {
                self.note("data", cx, Some(frame));
            }
            fn prepare_frame(&mut self, cx: &mut Context, frame: &FrameData) {
                self.note("prepare", cx, Some(frame));
            }
            fn process_frame(&mut self, cx: &mut Context, frame: &FrameData, _: &mut dyn Any) {
                self.note("process", cx, Some(frame));
            }
        }
    };
}
use note_every_callback;

note_every_callback!(Spy);

/// Adds a script output that reads a port of `source`.
fn read(graph: &mut PlayableGraph, source: Playable, port: usize) -> PlayableOutput {
    let output = graph.add_output("out", OutputKind::SCRIPT);
    graph.output_mut(output).unwrap().set_source(source, port).unwrap();
    output
}

fn below(graph: &mut PlayableGraph, parent: Playable, child: impl PlayableBehaviour) -> Playable {
    let child = graph.add(child).unwrap();
    graph.add_input(parent, child, 1.0).unwrap();
    child
}

/// An output that reads `p`, which has the inputs `a` and `b`.
struct Family {
    graph: PlayableGraph,
    log: Log,
    output: PlayableOutput,
    p: Playable,
    a: Playable,
    b: Playable,
}

impl Family {
    fn new() -> Self {
        Self::acting("", |_| {})
    }

    /// The parent does something in one of its callbacks.
    fn acting(when: &'static str, act: impl FnMut(&mut Context) + Send + 'static) -> Self {
        let (mut graph, log) = (PlayableGraph::new(), Log::default());
        let p = graph.add(log.acting("p", when, act)).unwrap();
        let [a, b] = ["a", "b"].map(|name| below(&mut graph, p, log.spy(name)));
        Self { output: read(&mut graph, p, 0), graph, log, p, a, b }
    }

    /// Evaluates, and gives the callbacks of that evaluation alone.
    fn step(&mut self, seconds: f64) -> String {
        self.log.take();
        self.run(seconds);
        self.log.take()
    }

    fn run(&mut self, seconds: f64) {
        self.graph.evaluate(at(seconds)).unwrap();
    }

    fn edit(&mut self, node: fn(&Self) -> Playable) -> NodeMut<'_> {
        self.graph.node_mut(node(self)).unwrap()
    }

    fn node(&self, playable: Playable) -> NodeRef<'_> {
        self.graph.node(playable).unwrap()
    }

    fn times(&self) -> [f64; 3] {
        [self.p, self.a, self.b].map(|playable| self.node(playable).time().as_secs_f64())
    }
}

const FRAME: &str = "p.prepare a.prepare b.prepare a.process b.process p.process";
