//! Pictures of graphs.

use super::*;

fn sample(name: &str) -> PlayableGraph {
    let mut graph = PlayableGraph::new();
    let mixer = graph.add(Mixer).unwrap();
    let [walk, idle] = [(); 2].map(|()| below(&mut graph, mixer, Relay));
    graph.node_mut(walk).unwrap().set_label(name).set_speed(2).set_duration(at(1.0));
    graph.node_mut(idle).unwrap().pause();
    graph.set_input_weight(mixer, 0, 0.25).unwrap();
    graph.set_input_weight(mixer, 1, 0.0).unwrap();
    let output = graph.add_output(name, OutputKind::SCRIPT);
    graph.output_mut(output).unwrap().set_source(mixer, 0).unwrap();
    graph.evaluate(at(0.5)).unwrap();
    graph
}

#[test]
fn text_shows_types_weights_times_and_states() {
    let mut graph = sample("walk");
    graph.add(LayerStack).unwrap();
    let expected = r#"script output "walk"  weight 0.25
└─ Mixer  time 0.5, playing
   ├─ [0] weight 0.25  Relay "walk"  time 1 of 1, speed 2, playing, done
   └─ [1] weight 0  Relay  time 0, paused
no output
└─ LayerStack  time 0, playing
"#;
    assert_eq!(graph.diagram().to_text(), expected);
    assert!(!graph.diagram().active_only().to_text().contains("paused"));
}

#[test]
fn dot_and_mermaid_have_every_node_and_edge_and_mark_the_idle() {
    let graph = sample("walk");
    let (dot, mermaid) = (graph.diagram().to_dot(), graph.diagram().to_mermaid());
    assert!(dot.contains("n1 -> n0 [label=\"[0] weight 0.25\"];"), "{dot}");
    assert!(dot.contains("n2 [label=\"Relay\\ntime 0, paused\", style=dashed];"), "{dot}");
    assert!(mermaid.contains("n0 -->|\"port 0\"| o0"), "{mermaid}");
    assert!(mermaid.contains("n2[\"Relay<br>time 0, paused\"]:::idle"), "{mermaid}");
    assert_eq!((dot.matches("->").count(), mermaid.matches("-->").count()), (3, 3));
}

#[test]
fn graphs_on_one_sheet_keep_their_nodes_apart() {
    let graphs = [sample("a"), sample("b")];
    let sheet =
        DiagramSheet::new().with("one", graphs[0].diagram()).with("two", graphs[1].diagram());
    assert!(sheet.to_text().starts_with("one\nscript output \"a\""));
    assert!(sheet.to_text().contains("paused\n\ntwo\nscript output \"b\""));
    assert!(sheet.to_dot().contains("subgraph cluster1 {\n    label=\"two\";"));
    assert!(sheet.to_dot().contains("g1n1 -> g1n0"));
    assert!(sheet.to_mermaid().contains("subgraph g1 [\"two\"]"));
}

#[test]
fn a_hostile_name_stays_text_in_every_format() {
    let name = "\"]; x -> y\n\u{1b}[2J\u{202e}<script>&lt;`%%{init}#\\";
    let (plain, hostile) = (sample("plain"), sample(name));
    let plain = DiagramSheet::new().with("plain", plain.diagram());
    let hostile = DiagramSheet::new().with(name, hostile.diagram());
    for draw in [DiagramSheet::to_text, DiagramSheet::to_dot, DiagramSheet::to_mermaid] {
        assert_eq!(draw(&hostile).lines().count(), draw(&plain).lines().count());
        assert!(!draw(&hostile).contains(['\u{1b}', '\u{202e}']));
    }

    // With what is in quotes taken out, nothing of the name is left.
    let skeleton = |text: String| {
        let text = text.replace("\\\\", "").replace("\\\"", "");
        text.split('"').step_by(2).collect::<String>()
    };
    assert_eq!(skeleton(hostile.to_dot()), skeleton(plain.to_dot()));
    assert!(hostile.to_dot().contains("&amp;lt;"));
    assert_eq!(skeleton(hostile.to_mermaid()), skeleton(plain.to_mermaid()));
    assert!(
        ["<script", "&", "`", "%%", "\\"].iter().all(|bad| !hostile.to_mermaid().contains(bad))
    );
}
