//! Boxes and arrows, in the languages of Graphviz and Mermaid.

use std::collections::HashSet;
use std::fmt::Write;

use super::{Diagram, input_words, node_lines, output_lines};
use crate::graph::{NodeRef, PlayState};

enum Element {
    Output { id: String, lines: Vec<String> },
    Node { id: String, lines: Vec<String>, is_playing: bool },
    Edge { from: String, to: String, words: String },
}

pub(super) fn dot<'a>(graphs: impl IntoIterator<Item = (Option<&'a str>, Diagram<'a>)>) -> String {
    let escape = |line: &str| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let label = |lines: &[String]| lines.iter().map(|l| escape(l)).collect::<Vec<_>>().join("\\n");
    let mut text = String::from("digraph playables {\n  rankdir=LR;\n  fontname=\"sans-serif\";\n");
    text += "  node [shape=box, fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\"];\n";
    for (place, (title, diagram)) in graphs.into_iter().enumerate() {
        let (prefix, indent) = prefix_and_indent(place, title);
        if let Some(title) = title {
            let _ =
                writeln!(text, "  subgraph cluster{place} {{\n    label=\"{}\";", escape(title));
        }
        for element in elements(diagram, &prefix) {
            let line = match element {
                Element::Output { id, lines } => {
                    format!("{id} [label=\"{}\", style=\"rounded,bold\"]", label(&lines))
                }
                Element::Node { id, lines, is_playing } => {
                    let style = if is_playing { "" } else { ", style=dashed" };
                    format!("{id} [label=\"{}\"{style}]", label(&lines))
                }
                Element::Edge { from, to, words } => format!("{from} -> {to} [label=\"{words}\"]"),
            };
            let _ = writeln!(text, "{indent}{line};");
        }
        text.extend(title.map(|_| "  }\n"));
    }
    text + "}\n"
}

pub(super) fn mermaid<'a>(
    graphs: impl IntoIterator<Item = (Option<&'a str>, Diagram<'a>)>,
) -> String {
    let entity = |c: char| match c {
        '"' | '#' | '&' | '<' | '>' | '`' | '\\' | '%' | '$' | '*' | '_' | ':' => {
            format!("#{};", u32::from(c))
        }
        _ => c.to_string(),
    };
    let escape = |line: &str| line.chars().map(entity).collect::<String>();
    let label = |lines: &[String]| lines.iter().map(|l| escape(l)).collect::<Vec<_>>().join("<br>");
    let mut text = String::from("flowchart LR\n  classDef idle stroke-dasharray: 4\n");
    for (place, (title, diagram)) in graphs.into_iter().enumerate() {
        let (prefix, indent) = prefix_and_indent(place, title);
        if let Some(title) = title {
            let _ = writeln!(text, "  subgraph {prefix} [\"{}\"]", escape(title));
        }
        for element in elements(diagram, &prefix) {
            let line = match element {
                Element::Output { id, lines } => format!("{id}([\"{}\"])", label(&lines)),
                Element::Node { id, lines, is_playing } => {
                    format!(
                        "{id}[\"{}\"]{}",
                        label(&lines),
                        if is_playing { "" } else { ":::idle" }
                    )
                }
                Element::Edge { from, to, words } => format!("{from} -->|\"{words}\"| {to}"),
            };
            let _ = writeln!(text, "{indent}{line}");
        }
        text.extend(title.map(|_| "  end\n"));
    }
    text
}

/// What a graph's ids begin with, and how far its lines are indented.
fn prefix_and_indent(place: usize, title: Option<&str>) -> (String, &'static str) {
    if title.is_some() { (format!("g{place}"), "    ") } else { (String::new(), "  ") }
}

fn elements(diagram: Diagram, prefix: &str) -> Vec<Element> {
    let id = |node: NodeRef| format!("{prefix}n{}", node.playable.0.index);
    let (graph, mut elements) = (diagram.graph, Vec::new());
    let mut pending: Vec<NodeRef> = graph.roots().map(|root| graph.linked(root)).collect();
    for (place, output) in graph.outputs().enumerate() {
        let to = format!("{prefix}o{place}");
        elements.push(Element::Output { id: to.clone(), lines: output_lines(output) });
        if let Some((node, port)) = output.source() {
            elements.push(Element::Edge { from: id(node), to, words: format!("port {port}") });
            pending.push(node);
        }
    }
    let (mut drawn, mut next) = (HashSet::new(), 0);
    while let Some(&node) = pending.get(next) {
        next += 1;
        if drawn.insert(node.playable) {
            let is_playing = node.play_state() == PlayState::Playing;
            elements.push(Element::Node { id: id(node), lines: node_lines(node), is_playing });
            for input in diagram.inputs(node) {
                let words = input_words(&input);
                elements.push(Element::Edge { from: id(input.node()), to: id(node), words });
                pending.push(input.node());
            }
        }
    }
    // Both formats style a node where it is first named.
    elements.sort_by_key(|element| matches!(element, Element::Edge { .. }));
    elements
}
