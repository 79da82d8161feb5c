//! A kind of track for a light's colour: its four parts, loaded from YAML and rebound while playing.

use std::any::Any;
use std::error::Error;
use std::sync::Arc;

use serde::Deserialize;
use timeline_core::{
    Bindings, Blend, Context, FrameData, GraphError, OutputBinding, OutputKind, Playable,
    PlayableAsset, PlayableBehaviour, PlayableGraph, Time, Track, TrackAsset,
};
use timeline_tracks::Stage;
use timeline_tracks::glam::Vec3;
use timeline_tracks::kind::{
    ClipDraft, ClipSource, Load, Outcome, ResolvedClip, TrackDraft, TrackKind,
};
use timeline_tracks::schemars::{self, JsonSchema};
use timeline_tracks::sequence::Loader;

const SEQUENCE: &str = "
output_weight: { fade_out: 2 }
tracks:
  - type: light
    name: mood
    clips:
      - { colour: [1, 0, 0], duration: 4, ease_in: 2 }
      - { colour: [0, 0, 1], start: 2, duration: 6 }";

/// The game's own type.
struct Light {
    name: &'static str,
    own: Vec3,
    shown: Vec3,
}

/// Colours a light.
// Part 1, the track: it names the output and makes the mixer.
#[derive(Deserialize, JsonSchema)]
struct LightTrack {}

impl PlayableAsset for LightTrack {
    fn outputs(&self) -> Vec<OutputBinding> {
        vec![OutputBinding::new(OutputKind::SCRIPT)]
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        self.create_mixer(graph, 0)
    }
}

impl TrackAsset for LightTrack {
    fn create_mixer(
        &self,
        graph: &mut PlayableGraph,
        inputs: usize,
    ) -> Result<Playable, GraphError> {
        graph.add_with_inputs(LightMixer, inputs)
    }
}

// Part 2, the clip asset: what was written, shared by every director.
#[derive(Deserialize, JsonSchema)]
struct LightClip {
    /// Red, green and blue.
    colour: [f32; 3],
}

impl PlayableAsset for LightClip {
    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        graph.add(Tint(self.colour.into()))
    }
}

// Part 3, the clip's behaviour: its state in one graph.
struct Tint(Vec3);

impl PlayableBehaviour for Tint {}

// Part 4, the mixer: it blends the active clips and writes the result.
struct LightMixer;

impl PlayableBehaviour for LightMixer {
    fn process_frame(&mut self, cx: &mut Context, frame: &FrameData, player: &mut dyn Any) {
        let Some(light) = player.downcast_mut::<Light>() else { return };
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for input in cx.this().active_inputs(0) {
            if let Some(Tint(colour)) = input.node().behaviour() {
                sum += *colour * input.weight();
                total += input.weight();
            }
        }
        let mixed = if total > 0.0 { sum / total } else { light.own };
        light.shown = light.own.lerp(mixed, total.min(1.0) * frame.effective_weight());
    }

    fn blend(&self) -> Blend {
        Blend::Mix
    }
}

/// Gives the four parts a `type` in files.
struct LightKind;

impl TrackKind for LightKind {
    type Track = LightTrack;
    type Clip = LightClip;
    type Source = Arc<LightClip>;
    const NAME: &'static str = "light";

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<LightTrack>,
        clip: ClipDraft<LightClip>,
    ) -> Outcome<ClipSource<Arc<LightClip>>> {
        if clip.spec.colour.iter().any(|part| *part < 0.0) {
            return Err(load.error(&clip.at("colour"), "a colour cannot be negative"));
        }
        Ok(ClipSource::new("tint", Arc::new(clip.spec)))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<LightTrack>,
        clips: Vec<ResolvedClip<Arc<LightClip>>>,
    ) -> Outcome<Track> {
        let clips = clips.iter().map(|clip| clip.playing(clip.source().clone()));
        track.assemble(load, Arc::new(LightTrack {}), clips)
    }
}

fn run() -> Result<Vec<String>, Box<dyn Error>> {
    let sequence = Loader::new().with_kind(LightKind).load_contents("mood.yaml", SEQUENCE)?;
    let mut stage = Stage::new();
    let id = stage.play(&sequence)?;
    let output = stage.director(id)?.output_named("mood").ok_or("there is no track `mood`")?;

    let mut lines = Vec::new();
    for (name, own, steps) in [("lamp", Vec3::ONE, [1, 1, 1]), ("torch", Vec3::Y, [2, 2, 1])] {
        stage.graph_mut(id)?.output_mut(output)?.set_user_data(Light { name, own, shown: own });
        for seconds in steps {
            stage.advance(Time::from_secs(seconds));
            let output = stage.graph(id)?.output(output)?;
            let light = output.user_data::<Light>().ok_or("no light is bound")?;
            lines.push(format!("{} s: the {} shows {}", stage.clock(), light.name, light.shown));
        }
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", run()?.join("\n"));
    Ok(())
}

#[test]
fn the_colour_eases_in_cross_fades_moves_to_another_light_and_fades_out() {
    let expected = [
        "1 s: the lamp shows [1, 0.5, 0.5]",
        "2 s: the lamp shows [1, 0, 0]",
        "3 s: the lamp shows [0.5, 0, 0.5]",
        "5 s: the torch shows [0, 0, 1]",
        "7 s: the torch shows [0, 0.5, 0.5]",
        "8 s: the torch shows [0, 1, 0]",
    ];
    assert_eq!(run().unwrap(), expected);
}

#[test]
fn a_bad_colour_is_reported_at_its_place() {
    let text = SEQUENCE.replace("[0, 0, 1]", "[0, 0, -1]");
    let errors = Loader::new().with_kind(LightKind).load_contents("mood.yaml", text).unwrap_err();
    let report = errors.to_string();
    assert!(report.contains("mood.yaml:8:") && report.contains("cannot be negative"), "{report}");
}
