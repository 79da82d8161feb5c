//! Audio nodes in graphs that no timeline drives.

use timeline_core::graph::Relay;
use timeline_core::{Bindings, Playable, PlayableGraph, Speed, Time, Wrap};
use timeline_tests::audio::{RAMP, RATE, Studio, count, left};
use timeline_tracks::glam::Vec3;
use timeline_tracks::kind::PlayerId;
use timeline_tracks::scene::Transform;
use timeline_tracks::stage::Stage;
use timeline_tracks::tracks::audio::{
    AudioClip, AudioDriver, AudioMixer, AudioSink, AudioSource, OUTPUT, Recording,
};

use super::{assert_near, ms};

fn clip(samples: impl Iterator<Item = f32>) -> AudioClip {
    AudioClip::new(AudioSource::from_samples("test", RATE, vec![samples.collect()]).unwrap())
}

fn counting() -> AudioClip {
    clip((0..48_000).map(count))
}

fn recorded_stage() -> (Stage, Recording) {
    let (sink, recording) = AudioSink::offline(RATE).unwrap();
    let mut stage = Stage::new();
    stage.driver_mut::<AudioDriver>().unwrap().attach(sink);
    (stage, recording)
}

/// An output, a node that the engine knows nothing of, a mixer and one clip.
struct Chain {
    stage: Stage,
    recording: Recording,
    id: PlayerId,
    wrapper: Playable,
    mixer: Playable,
    clip: Playable,
}

impl Chain {
    fn new(clip: &AudioClip) -> Self {
        let mut graph = PlayableGraph::new();
        let (wrapper, mixer) = (graph.add(Relay).unwrap(), graph.add(AudioMixer::new()).unwrap());
        let clip = clip.add_to(&mut graph).unwrap();
        graph.add_input(mixer, clip, 1.0).unwrap();
        graph.add_input(wrapper, mixer, 1.0).unwrap();
        let output = graph.add_output("sound", OUTPUT);
        graph.output_mut(output).unwrap().set_source(wrapper, 0).unwrap();
        graph.play().unwrap();
        let (mut stage, recording) = recorded_stage();
        Self { id: stage.add_graph(graph, 0), stage, recording, wrapper, mixer, clip }
    }

    fn graph(&mut self) -> &mut PlayableGraph {
        self.stage.graph_mut(self.id).unwrap()
    }

    fn hear(&mut self, time: Time) -> Vec<f32> {
        self.stage.advance(time);
        left(self.recording.take().as_chunks().0)
    }
}

#[test]
fn a_clip_plays_untouched_through_unknown_nodes_and_loops_if_asked() {
    for looping in [false, true] {
        let mut chain = Chain::new(&clip((0..1000).map(count)).with_looping(looping));
        let heard = [chain.hear(ms(7)), chain.hear(ms(43))].concat();
        assert!(heard.into_iter().eq((0..2400).map(|n| if looping || n < 1000 {
            count(n % 1000)
        } else {
            0.0
        })));
    }
}

#[test]
fn weights_multiply_are_not_normalised_and_ramp_across_the_step() {
    let mut chain = Chain::new(&clip(std::iter::repeat_n(1.0, 48_000)));
    let (wrapper, mixer) = (chain.wrapper, chain.mixer);
    chain.graph().set_input_weight(wrapper, 0, 0.5).unwrap();
    assert_eq!(chain.hear(ms(10)), [0.5; 480]);
    chain.graph().set_input_weight(mixer, 0, 0.5).unwrap();
    chain
        .hear(ms(10))
        .into_iter()
        .enumerate()
        .for_each(|(n, sample)| assert_near(sample, 0.5 - 0.25 * n as f32 / 480.0, 1e-6));
    assert_eq!(chain.hear(ms(10)), [0.25; 480]);
}

#[test]
fn a_pause_a_speed_and_a_time_set_above_a_clip_are_heard() {
    let mut chain = Chain::new(&counting());
    let (wrapper, clip) = (chain.wrapper, chain.clip);
    chain.hear(ms(100));
    chain.graph().node_mut(wrapper).unwrap().pause();
    assert!(chain.hear(ms(20))[RAMP..].iter().all(|&sample| sample == 0.0));
    chain.graph().node_mut(wrapper).unwrap().play().set_speed(Speed::whole(2));
    assert_near(chain.hear(ms(20))[500], count(4800 + 1000), 1e-8);
    chain.graph().node_mut(wrapper).unwrap().set_speed(Speed::whole(1));
    chain.graph().node_mut(clip).unwrap().set_time(ms(500));
    assert_eq!(chain.hear(ms(20))[500], count(24_500));
    chain.graph().stop().unwrap();
    assert!(chain.hear(ms(20))[RAMP..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_delay_ends_on_its_sample_inside_a_step() {
    let mut chain = Chain::new(&counting());
    let clip = chain.clip;
    chain.graph().node_mut(clip).unwrap().set_delay(ms(25));
    let heard = [chain.hear(ms(20)), chain.hear(ms(20))].concat();
    assert!(heard.into_iter().eq(std::iter::repeat_n(0.0, 1200).chain((0..720).map(count))));
}

#[test]
fn a_node_loops_or_holds_at_a_duration_of_its_own() {
    for wrap in [Wrap::Loop, Wrap::Hold] {
        let mut chain = Chain::new(&counting());
        let clip = chain.clip;
        chain.graph().node_mut(clip).unwrap().set_duration(ms(10)).set_wrap(wrap);
        let wanted =
            (0..1200).map(|n| if wrap == Wrap::Loop || n < 480 { count(n % 480) } else { 0.0 });
        assert!(chain.hear(ms(25)).into_iter().eq(wanted), "{wrap:?}");
    }
}

#[test]
fn a_steady_speed_gives_the_same_bits_for_any_step() {
    let hear = |step: i64| {
        let mut chain = Chain::new(&clip((0..4800).map(|n| (n as f32).sin())));
        let mixer = chain.mixer;
        chain.graph().node_mut(mixer).unwrap().set_speed(Speed::new(7, 11).unwrap());
        let mut heard = Vec::new();
        while heard.len() < 2000 {
            heard.extend(chain.hear(Time::from_flicks(step)));
        }
        heard[..2000].to_vec()
    };
    assert!(hear(1_000_003) == hear(30_000_001));
}

#[test]
fn a_director_plays_a_bare_clip() {
    let (mut stage, mut recording) = recorded_stage();
    let id = stage.play_asset(&clip((0..480).map(count)), Bindings::new(), 0).unwrap();
    stage.director_mut(id).unwrap().set_wrap(Wrap::Loop).unwrap();
    stage.advance(ms(25));
    assert!(left(recording.take().as_chunks().0).into_iter().eq((0..1200).map(|n| count(n % 480))));
}

#[test]
fn a_timeline_is_heard_as_a_node_of_a_hand_built_graph() {
    use timeline_core::PlayableAsset;
    let sequence = Studio::new().load(
        "{ wrap: loop, tracks: [{ type: audio, clips: [{ file: count.wav, duration: 10ms }] }] }",
    );
    let mut chain = Chain::new(&clip(std::iter::once(0.0)));
    let mixer = chain.mixer;
    let root = sequence.timeline().create_playable(chain.graph(), &Bindings::new()).unwrap();
    chain.graph().add_input(mixer, root, 0.5).unwrap();
    let heard = [chain.hear(ms(7)), chain.hear(ms(28))].concat();
    assert!(heard.into_iter().eq((0..1680).map(|n| 0.5 * count(n % 480))));
}

#[test]
fn two_directors_add_up_and_the_host_can_be_the_listener() {
    let sequence = Studio::new().load("{ actors: { bell: }, tracks: [{ type: audio, actor: bell, clips: [{ file: half.wav }] }] }");
    let (mut stage, mut recording) = recorded_stage();
    let listener = Transform { position: Vec3::new(0.0, 0.0, 4.0), ..Transform::IDENTITY };
    stage.driver_mut::<AudioDriver>().unwrap().set_listener(Some(listener));
    stage.play(&sequence).unwrap();
    stage.advance(ms(5));
    stage.play(&sequence).unwrap();
    stage.advance(ms(5));
    assert_eq!(left(recording.take().as_chunks().0), [[0.125; 240], [0.25; 240]].concat());
}
