//! A kind of track for a light's colour, loaded from YAML and played on one of the game's lights.

use std::error::Error;

use serde::Deserialize;
use timeline_tracks::scene::{Actor, PropertyValue, Rig};
use timeline_tracks::schemars::{self, JsonSchema};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::Play;
use timeline_tracks::tracks::mixer::{MixedClip, MixerKind, Properties};
use timeline_tracks::{Stage, Time};

const SEQUENCE: &str = "
output_weight: { fade_out: 2 }
actors: { light: { external: true } }
tracks:
  - type: tint
    actor: light
    clips:
      - { colour: [1, 0, 0], duration: 4, ease_in: 2 }
      - { colour: [0, 0, 1], start: 2, duration: 6 }";

/// Colours a light.
#[derive(Deserialize, JsonSchema)]
struct Tint {
    /// Red, green and blue.
    colour: [f32; 3],
}

impl MixedClip for Tint {
    const NAME: &'static str = "tint";

    fn properties(&self) -> Properties {
        if self.colour.iter().any(|part| *part < 0.0) {
            return Err(("colour", "a colour cannot be negative".into()));
        }
        Ok(vec![("colour", PropertyValue::Vector(self.colour.into()))])
    }
}

fn loader() -> Loader {
    Loader::new().with_kind(MixerKind::<Tint>::new())
}

fn run() -> Result<Vec<String>, Box<dyn Error>> {
    let mut rig = Rig::builder();
    rig.property("colour", vec![1.0, 1.0, 1.0]);
    let mut stage = Stage::new();
    let lamp = stage.add_actor(Actor::new("lamp", rig.build()?));
    stage.play_with(
        &loader().load_contents("mood.yaml", SEQUENCE)?,
        &Play::new().bind("light", lamp),
    )?;

    let mut lines = Vec::new();
    for seconds in [1, 1, 1, 2, 2, 1] {
        stage.advance(Time::from_secs(seconds));
        let colour = stage.actor(lamp)?.property("colour").ok_or("the lamp has no colour")?;
        lines.push(format!("{} s: {:?}", stage.clock(), colour.numbers()));
    }
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", run()?.join("\n"));
    Ok(())
}

#[test]
fn the_colour_eases_in_cross_fades_and_fades_back_to_the_lamps_own() {
    let expected = [
        "1 s: [1.0, 0.5, 0.5]",
        "2 s: [1.0, 0.0, 0.0]",
        "3 s: [0.5, 0.0, 0.5]",
        "5 s: [0.0, 0.0, 1.0]",
        "7 s: [0.5, 0.5, 1.0]",
        "8 s: [1.0, 1.0, 1.0]",
    ];
    assert_eq!(run().unwrap(), expected);
}

#[test]
fn a_bad_colour_is_reported_at_its_place() {
    let text = SEQUENCE.replace("[0, 0, 1]", "[0, 0, -1]");
    let report = loader().load_contents("mood.yaml", text).unwrap_err().to_string();
    assert!(report.contains("mood.yaml:9:") && report.contains("cannot be negative"), "{report}");
}
