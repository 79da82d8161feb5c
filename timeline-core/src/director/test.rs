mod assets;
mod hostile;
mod jumps;
mod markers;
mod model;
mod promises;
mod queries;
mod random;
mod reload;
mod saves;
mod sweeps;
mod transport;
mod waits;

use super::*;
use crate::timeline::TimelineBuilder;
use crate::timeline::test::{at, clip, control, marked, nest, signal, speed, track};

fn direct(timeline: TimelineBuilder) -> Director {
    Director::new(&timeline.build().unwrap(), &Bindings::new()).unwrap()
}

fn wait(name: &str, time: f64) -> Marker {
    Marker::wait(name, at(time))
}

fn jump(name: &str, time: f64, to: f64) -> Marker {
    Marker::jump(name, at(time), at(to))
}

impl Director {
    /// Takes the events, as their markers' names or else their kinds. A choice is `wait:choice`.
    fn heard(&mut self) -> String {
        let word = |event: Event| match (event.name(), event.choice()) {
            (Some(name), Some(choice)) => format!("{name}:{choice}"),
            (name, _) => name.unwrap_or(event.kind().name()).to_owned(),
        };
        self.drain_events().map(word).collect::<Vec<_>>().join(" ")
    }

    fn step(&mut self, seconds: f64) -> String {
        assert_eq!(self.advance(at(seconds)), Time::ZERO);
        self.heard()
    }

    fn seconds(&self) -> f64 {
        self.time().as_secs_f64()
    }

    /// The local time of the node with this label, if the last evaluation played it.
    fn local(&self, label: &str) -> Option<f64> {
        let mut nodes = self.graph.playables().map(|playable| self.graph.node(playable).unwrap());
        let node = nodes.find(|node| node.label() == Some(label) && node.was_prepared())?;
        Some(node.unwrapped_time().as_secs_f64())
    }

    fn output_weight(&self) -> f32 {
        self.graph.outputs().next().unwrap().evaluated_weight().value()
    }
}
