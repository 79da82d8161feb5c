use clap::{Args, ValueEnum};
use timeline_core::{PlayableGraph, graph::DiagramSheet};
use timeline_tracks::{document::seconds, stage::Run};

use crate::{
    failure::Failure,
    input::{self, SequenceInput},
    terminal,
};

const EXAMPLES: &str = "\
Examples:
  timeline graph ambush.yaml --at impact
  timeline graph ambush.yaml --at 2.5 --format dot | dot -Tsvg > graph.svg";

/// Draws the live graphs of a sequence and its animators, with weights, times and states.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Graph {
    #[command(flatten)]
    input: SequenceInput,
    /// The time to put a fresh stage at.
    #[arg(long, value_name = "T", allow_negative_numbers = true, default_value = "0")]
    at: String,
    /// `text` is a tree for each output; `dot` is for Graphviz.
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    /// Also draw the clips and states that are idle.
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Dot,
    Mermaid,
}

impl Graph {
    pub fn run(self) -> Result<(), Failure> {
        let sequence = self.input.load()?;
        let time = input::clock_time(&sequence, "--at", &self.at)?;
        let run = Run::at(&sequence, time, 1.0)?;
        let sheet = graphs(&run).fold(DiagramSheet::new(), |sheet, (title, graph)| {
            let diagram = graph.diagram();
            sheet.with(&title, if self.all { diagram } else { diagram.active_only() })
        });
        let picture = match self.format {
            Format::Text => sheet.to_text(),
            Format::Dot => sheet.to_dot(),
            Format::Mermaid => sheet.to_mermaid(),
        };
        Ok(terminal::print(picture)?)
    }
}

/// The director's graph and then each animator's, with their titles.
fn graphs(run: &Run) -> impl Iterator<Item = (String, &PlayableGraph)> {
    let (stage, director) = (run.stage(), run.director());
    let (name, time) = (run.sequence().name(), seconds(director.time()));
    let title = format!("sequence {name} at {time}, {}", director.state().name());
    let animators = stage.scene().iter().filter_map(move |(id, actor)| {
        let (player, _) = stage.animator_node(id).ok()?;
        Some((format!("animator of {}", actor.name()), stage.graph(player).ok()?))
    });
    std::iter::once((title, director.graph())).chain(animators)
}
