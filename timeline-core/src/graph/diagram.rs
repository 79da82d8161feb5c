//! A picture of a live graph, as text, dot or mermaid.

mod chart;

use std::collections::HashSet;
use std::fmt::Write;

use super::{Input, NodeRef, OutputRef, PlayState, Playable, PlayableGraph, Traversal};

/// Draws a graph with its types, weights, times and states. From [`PlayableGraph::diagram`].
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a> {
    graph: &'a PlayableGraph,
    active_only: bool,
}

impl PlayableGraph {
    /// A picture of the graph as it is now.
    pub fn diagram(&self) -> Diagram<'_> {
        Diagram { graph: self, active_only: false }
    }
}

impl<'a> Diagram<'a> {
    /// Leaves out the inputs that are paused and have no weight.
    #[must_use]
    pub fn active_only(self) -> Self {
        Self { active_only: true, ..self }
    }

    /// A tree for each output, then one for each root that no output reads.
    pub fn to_text(self) -> String {
        let mut tree = Tree { diagram: self, text: String::new(), drawn: HashSet::new() };
        for output in self.graph.outputs() {
            let _ = writeln!(tree.text, "{}", output_lines(output).join("  "));
            if let Some((node, port)) = output.source() {
                tree.branch("", true, "", node, Some(port));
            }
        }
        for root in self.graph.roots() {
            if !tree.drawn.contains(&root) {
                tree.text.push_str("no output\n");
                tree.branch("", true, "", self.graph.linked(root), None);
            }
        }
        tree.text
    }

    /// A Graphviz digraph.
    pub fn to_dot(self) -> String {
        chart::dot([(None, self)])
    }

    /// A Mermaid flowchart.
    pub fn to_mermaid(self) -> String {
        chart::mermaid([(None, self)])
    }

    fn inputs(self, node: NodeRef<'a>) -> impl Iterator<Item = Input<'a>> {
        let is_active =
            |input: &Input| input.weight() > 0.0 || input.node().play_state() != PlayState::Paused;
        node.inputs().filter(move |input| !self.active_only || is_active(input))
    }
}

/// Several graphs in one picture, each under a title.
#[derive(Clone, Debug, Default)]
pub struct DiagramSheet<'a>(Vec<(String, Diagram<'a>)>);

impl<'a> DiagramSheet<'a> {
    /// An empty sheet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a graph after the others.
    #[must_use]
    pub fn with(mut self, title: &str, diagram: Diagram<'a>) -> Self {
        let shown = title.split_inclusive(['"', '\'']).map(|piece| {
            let words = piece.trim_end_matches(['"', '\'']);
            format!("{}{}", words.escape_debug(), &piece[words.len()..])
        });
        self.0.push((shown.collect(), diagram));
        self
    }

    /// Each title and its trees, with an empty line between graphs.
    pub fn to_text(&self) -> String {
        let texts = self.0.iter().map(|(title, diagram)| format!("{title}\n{}", diagram.to_text()));
        texts.collect::<Vec<_>>().join("\n")
    }

    /// A Graphviz digraph with a cluster for each graph.
    pub fn to_dot(&self) -> String {
        chart::dot(self.titled())
    }

    /// A Mermaid flowchart with a subgraph for each graph.
    pub fn to_mermaid(&self) -> String {
        chart::mermaid(self.titled())
    }

    fn titled(&self) -> impl Iterator<Item = (Option<&str>, Diagram<'a>)> {
        self.0.iter().map(|(title, diagram)| (Some(title.as_str()), *diagram))
    }
}

struct Tree<'a> {
    diagram: Diagram<'a>,
    text: String,
    drawn: HashSet<Playable>,
}

impl<'a> Tree<'a> {
    fn branch(
        &mut self,
        indent: &str,
        is_last: bool,
        lead: &str,
        node: NodeRef<'a>,
        through: Option<usize>,
    ) {
        let only = through.filter(|_| node.traversal() == Traversal::Passthrough);
        let inputs: Vec<Input> = self
            .diagram
            .inputs(node)
            .filter(|input| only.is_none_or(|port| port == input.port()))
            .collect();
        let is_repeat = !self.drawn.insert(node.playable) && only.is_none() && !inputs.is_empty();
        let (fork, stem) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let note = if is_repeat { "  (inputs as above)" } else { "" };
        let _ = writeln!(self.text, "{indent}{fork}{lead}{}{note}", node_lines(node).join("  "));
        if is_repeat {
            return;
        }
        for (place, input) in inputs.iter().enumerate() {
            let (indent, lead) = (format!("{indent}{stem}"), format!("{}  ", input_words(input)));
            self.branch(
                &indent,
                place + 1 == inputs.len(),
                &lead,
                input.node(),
                Some(input.source_port()),
            );
        }
    }
}

fn output_lines(output: OutputRef) -> Vec<String> {
    let weight = number(output.evaluated_weight().value().into());
    vec![
        format!("{} output {}", output.kind().name(), quoted(output.name())),
        format!("weight {weight}"),
    ]
}

fn node_lines(node: NodeRef) -> Vec<String> {
    let mut title = short_type_name(node.type_name());
    if let Some(label) = node.label() {
        title = format!("{title} {}", quoted(label));
    }
    let mut facts = format!("time {}", number(node.time().as_secs_f64()));
    if let Some(duration) = node.duration() {
        let _ = write!(facts, " of {}", number(duration.as_secs_f64()));
    }
    if node.speed() != crate::time::Speed::ONE {
        let _ = write!(facts, ", speed {}", number(node.speed().as_f64()));
    }
    facts += match node.play_state() {
        PlayState::Playing => ", playing",
        PlayState::Paused => ", paused",
        PlayState::Delayed => ", delayed",
    };
    if node.is_done() {
        facts += ", done";
    }
    vec![title, facts]
}

fn input_words(input: &Input) -> String {
    format!("[{}] weight {}", input.port(), number(input.weight().into()))
}

fn number(value: f64) -> String {
    (libm::round(value * 1000.0) / 1000.0 + 0.0).to_string()
}

/// Quotes a user's name, with anything that a terminal would act on spelled out.
fn quoted(name: &str) -> String {
    format!("{name:?}")
}

/// `a::B<c::D>` as `B<D>`.
fn short_type_name(name: &str) -> String {
    let paths = name.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    paths.map(|path| path.rsplit("::").next().unwrap_or(path)).collect()
}
