//! `timeline graph`.

use crate::run::run;

const WALK: &str = "
name: stroll
labels: { turn: 1.5 }
actors: { hero: { model: assets/character.glb, animator: idle } }
tracks:
  - type: animation
    name: body
    actor: hero
    clips:
      - { animation: walk, duration: 2, loop: true }
      - { animation: run, start: 1, duration: 2, loop: true }
      - { animation: wave, duration: 1 }";

fn graph(options: &[&str], sequence: &str) -> String {
    let ran = run(&[&["graph", "-"], options].concat(), sequence);
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out
}

fn line<'a>(text: &'a str, words: &str) -> &'a str {
    text.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("no {words}:\n{text}"))
}

#[test]
fn text_shows_the_active_clips_and_then_each_animator() {
    let text = graph(&["--at", "turn"], WALK);
    let (sequence, animator) = text.split_once("\n\nanimator of hero\n").expect(&text);
    assert!(sequence.starts_with("sequence stroll at 1.5 s, playing\n"), "{text}");
    assert!(line(sequence, "\"walk\"").contains("[0] weight 0.5 "), "{text}");
    assert!(line(sequence, "\"run\"").contains("time 0.5 of"), "{text}");
    assert!(line(animator, "Animator").contains("time 1.5, playing"), "{text}");
    assert!(!text.contains("wave"), "{text}");
}

#[test]
fn all_adds_the_idle_clips() {
    assert!(line(&graph(&["--all"], WALK), "\"wave\"").ends_with("paused"));
}

#[test]
fn dot_and_mermaid_hold_every_graph_in_one_picture() {
    let dot = graph(&["--format", "dot"], WALK);
    assert_eq!((dot.matches("digraph").count(), dot.matches("subgraph").count()), (1, 2));
    let mermaid = graph(&["--format", "mermaid"], WALK);
    assert_eq!((mermaid.matches("flowchart").count(), mermaid.matches("subgraph").count()), (1, 2));
    assert_eq!(dot.matches(" -> ").count(), mermaid.matches(" -->").count());
}

#[test]
fn names_cannot_reach_the_terminal_or_add_lines() {
    let hostile = WALK.replace("stroll", r#""a\e[2J\nb""#).replace("body", r#""\"]\n\x9b""#);
    for format in ["text", "dot", "mermaid"] {
        let [plain, hostile] = [WALK, &hostile].map(|text| graph(&["--format", format], text));
        assert_eq!(hostile.lines().count(), plain.lines().count());
        assert!(!hostile.contains(['\x1b', '\u{9b}']));
    }
}

#[test]
fn a_bad_time_is_a_wrong_call_and_a_bad_file_is_bad_input() {
    for time in ["-1", "nowhere"] {
        assert_eq!(run(&["graph", "-", "--at", time], WALK).status, 2);
    }
    assert_eq!(run(&["graph", "missing.yaml"], "").status, 1);
}
