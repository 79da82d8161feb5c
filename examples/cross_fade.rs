//! A behaviour cross-fades two sounds in a graph built by hand, with no timeline.

use std::error::Error;
use std::f32::consts::{FRAC_PI_2, TAU};

use timeline_core::{Context, FrameData, PlayableBehaviour, PlayableGraph, Time};
use timeline_tracks::Stage;
use timeline_tracks::tracks::audio::{AudioClip, AudioDriver, AudioSink, AudioSource, OUTPUT};

const RATE: u32 = 48_000;
const PITCHES: [f32; 2] = [300.0, 500.0];

/// Goes from its first input to its second in one second, at constant power.
struct CrossFader;

impl PlayableBehaviour for CrossFader {
    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        let (to, from) = (cx.this().time().as_secs_f32().min(1.0) * FRAC_PI_2).sin_cos();
        for (port, weight) in [from.max(0.0), to].into_iter().enumerate() {
            cx.set_weight(port, weight).expect("both inputs are connected");
        }
    }
}

fn phase(hertz: f32, frame: usize) -> f32 {
    TAU * hertz * frame as f32 / RATE as f32
}

/// The amplitude of each pitch in the left channel, in the 10 ms from each quarter of a second.
fn listen() -> Result<Vec<[f32; 2]>, Box<dyn Error>> {
    let mut graph = PlayableGraph::new();
    let fader = graph.add(CrossFader)?;
    for hertz in PITCHES {
        let samples = (0..480).map(|frame| 0.5 * phase(hertz, frame).sin()).collect();
        let tone = AudioSource::from_samples("tone", RATE, vec![samples])?;
        let clip = AudioClip::new(tone).with_looping(true).add_to(&mut graph)?;
        graph.add_input(fader, clip, 0.0)?;
    }
    let output = graph.add_output("sound", OUTPUT);
    graph.output_mut(output)?.set_source(fader, 0)?;
    graph.play()?;

    // `AudioSink::live` would play it on a kira track instead.
    let (sink, mut recording) = AudioSink::offline(RATE)?;
    let mut stage = Stage::new();
    stage.driver_mut::<AudioDriver>().ok_or("the stage has no sound")?.attach(sink);
    stage.add_graph(graph, 0);

    let mut levels = Vec::new();
    for step in 0..=100 {
        stage.advance(Time::from_millis(10));
        let samples = recording.take();
        if step % 25 == 0 {
            let left = || samples.iter().step_by(2).enumerate();
            let level = |hertz| {
                left().map(|(frame, sample)| sample * phase(hertz, frame).sin()).sum::<f32>()
                    / 240.0
            };
            levels.push(PITCHES.map(level));
        }
    }
    Ok(levels)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("time   300 Hz  500 Hz");
    for (quarter, [low, high]) in listen()?.into_iter().enumerate() {
        println!("{:.2}   {:.2}    {:.2}", quarter as f32 / 4.0, low.abs(), high.abs());
    }
    Ok(())
}

#[test]
fn the_behaviours_weights_are_heard() {
    let wanted = [[0.5, 0.0], [0.462, 0.191], [0.354, 0.354], [0.191, 0.462], [0.0, 0.5]];
    let levels = listen().unwrap();
    assert_eq!(levels.len(), wanted.len());
    for (heard, wanted) in levels.iter().flatten().zip(wanted.iter().flatten()) {
        assert!((heard - wanted).abs() < 0.01, "{levels:?}");
    }
}
