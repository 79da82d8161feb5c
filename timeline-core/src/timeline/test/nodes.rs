//! The nodes that a timeline becomes, and what its root does to them.

use super::*;
use crate::graph::{OutputKind, PlayState, Target};
use crate::{Director, OutputBinding};

const POSE: OutputKind = OutputKind::new("pose").faded();

fn posing(actor: &str, clips: impl IntoIterator<Item = Clip>) -> Track {
    let asset = GenericTrack::with_output(OutputBinding::new(POSE).with_target(actor));
    Track::new(actor, Arc::new(asset)).with_clips(Clips::new(clips).unwrap())
}

fn played(timeline: &Timeline, time: f64) -> Director {
    let bindings = Bindings::new().with("fox", Target::new(1)).with("owl", Target::new(2));
    let mut director = Director::new(timeline, &bindings).unwrap();
    director.advance(at(time));
    director
}

#[test]
fn tracks_on_one_target_share_an_output_and_stack_in_order() {
    let tracks = [
        posing("fox", [clip("walk", 0.0, 4.0), clip("run", 2.0, 4.0)]),
        posing("owl", [clip("fly", 4.0, 1.0)]),
        posing("fox", [clip("wave", 1.0, 4.0).with_speed(2)]),
        posing("fox", [clip("muted", 0.0, 9.0)]).with_muted(true),
    ];
    let director = played(&Timeline::builder().tracks(tracks).build().unwrap(), 3.0);
    let expected = r#"pose output "fox"  weight 1
└─ TimelineRoot  time 3 of 6, playing
   └─ [0] weight 1  LayerStack  time 3, playing
      ├─ [0] weight 1  Mixer "fox"  time 3, playing
      │  ├─ [0] weight 0.5  Relay "walk"  time 3 of 4, playing
      │  └─ [1] weight 0.5  Relay "run"  time 1 of 4, playing
      └─ [1] weight 1  Mixer "fox"  time 3, playing
         └─ [0] weight 1  Relay "wave"  time 4 of 8, speed 2, playing
pose output "owl"  weight 0
└─ TimelineRoot  time 3 of 6, playing
   └─ [1] weight 1  Mixer "owl"  time 3, playing
      └─ [0] weight 0  Relay "fly"  time 0 of 1, paused
"#;
    assert_eq!(director.graph().diagram().to_text(), expected);
}

#[test]
fn a_clip_that_is_left_stops_at_its_edge_and_one_that_is_leapt_is_untouched() {
    let clips = [clip("left", 0.0, 1.0), clip("leapt", 2.0, 1.0), clip("last", 4.0, 2.0)];
    let mut director = played(&Timeline::builder().track(track("t", clips)).build().unwrap(), 0.5);
    director.advance(at(4.5));
    let root = director.graph().behaviour::<TimelineRoot>(director.root()).unwrap();
    let mixer = director.graph().node(root.mixers(0)[0]).unwrap();
    let found = mixer.inputs().map(|i| (i.node().time(), i.node().play_state(), i.weight()));
    assert!(found.eq([
        (at(1.0), PlayState::Paused, 0.0),
        (at(0.0), PlayState::Paused, 0.0),
        (at(1.0), PlayState::Playing, 1.0)
    ]));
}

#[test]
fn a_nested_timelines_targets_speed_ease_and_fade_reach_the_parents_output() {
    let linear = |seconds| Fade::new(at(seconds)).with_curve(Ease::Linear);
    let child = Timeline::builder()
        .fades(Fades::default().with_fade_in(linear(2.0)))
        .track(posing("walker", [clip("walk", 0.0, 4.0)]))
        .build();
    let child = child.unwrap().with_targets([("walker", "owl")]);
    let shot = nest("shot", &child, 1.0, 8.0).with_speed(speed("0.5")).with_ease_in(linear(4.0));
    let director = played(&Timeline::builder().track(control([shot])).build().unwrap(), 3.0);

    let graph = director.graph();
    let output = graph.outputs().next().unwrap();
    assert_eq!((output.target(), output.evaluated_weight().value()), (Some(Target::new(2)), 0.25));
    let mut nodes = graph.playables().map(|playable| graph.node(playable).unwrap());
    assert_eq!(nodes.find(|node| node.label() == Some("walk")).unwrap().time(), at(1.0));
}

#[test]
fn a_timeline_plays_and_loops_in_a_graph_with_no_director() {
    let timeline = Timeline::builder().wrap(Wrap::Loop).track(track("t", [clip("c", 1.0, 1.0)]));
    let mut graph = PlayableGraph::new();
    let root = timeline.build().unwrap().create_playable(&mut graph, &Bindings::new()).unwrap();
    let output = graph.add_output("t", OutputKind::SCRIPT);
    graph.output_mut(output).unwrap().set_source(root, 0).unwrap();
    graph.evaluate(at(5.25)).unwrap();
    let root = graph.behaviour::<TimelineRoot>(root).unwrap();
    assert_eq!((root.moment().time(), root.moment().lap()), (at(1.25), 2));
    assert_eq!(graph.node(root.clip(0, 0).unwrap()).unwrap().time(), at(0.25));
}

/// Makes a chain of nodes, or fails if it has no length.
struct Chain(usize);

impl PlayableAsset for Chain {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        let mut top = None;
        for _ in 0..self.0 {
            let node = graph.add(Relay)?;
            if let Some(below) = top.replace(node) {
                graph.add_input(node, below, 1.0)?;
            }
        }
        top.ok_or_else(|| GraphError::asset("no such source"))
    }
}

#[test]
fn a_timeline_that_cannot_be_built_leaves_no_node_behind() {
    for (length, message) in [(0, "no such source"), (512, "a graph may be at most 512 nodes deep")]
    {
        let bad = Clip::new("bad", Arc::new(Chain(length)), at(1.0), at(1.0));
        let timeline = Timeline::builder().track(track("t", [clip("good", 0.0, 1.0), bad]));
        let mut graph = PlayableGraph::new();
        let result = timeline.build().unwrap().create_playable(&mut graph, &Bindings::new());
        assert_eq!(result.unwrap_err().to_string(), message);
        assert_eq!(graph.playable_count(), 0);
    }
}

#[test]
fn a_reversed_clips_node_runs_backward_from_step_to_step() {
    let back = posing("hero", [clip("back", 0.0, 4.0).with_reverse(true)]);
    let mut director = played(&Timeline::builder().track(back).build().unwrap(), 0.0);
    for time in [3.0, 2.0, 1.0] {
        director.advance(Time::SECOND);
        let mut nodes = director.graph().playables().map(|it| director.graph().node(it).unwrap());
        let node = nodes.find(|node| node.label() == Some("back")).unwrap();
        assert_eq!((node.time(), node.speed()), (at(time), speed("-1")));
    }
}
