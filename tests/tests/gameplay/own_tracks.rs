//! A game's own kinds of track, and its own skeletons and clips.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;
use timeline_tests::story;
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::{Rig, Transform};
use timeline_tracks::schemars::{self, JsonSchema};
use timeline_tracks::stage::PlayerId;
use timeline_tracks::testing::Plan;
use timeline_tracks::tracks::animation::{AnimationClip, Channel, ChannelProperty, Keys, Model};
use timeline_tracks::tracks::mixer::{MixedClip, MixerKind, Properties};
use timeline_tracks::{Sequence, Stage};

use crate::{add, ms};

#[derive(Deserialize, JsonSchema)]
struct Glow {
    intensity: f32,
}

impl MixedClip for Glow {
    const NAME: &'static str = "light";

    fn properties(&self) -> Properties {
        match self.intensity {
            ..0.0 => Err(("intensity", "a light cannot be darker than off".into())),
            intensity => Ok(vec![("intensity", intensity.into())]),
        }
    }
}

const LAMP: &str = "
wrap: none
actors: { lamp: { external: true } }
tracks: [{ type: light, actor: lamp, clips: [{ intensity: 8, duration: 4 }] }]";

fn try_load(text: &str) -> Result<Sequence, String> {
    let loader = story::loader(&[("shot.yaml", LAMP)]).with_kind(MixerKind::<Glow>::new());
    loader.load_contents("main.yaml", text).map_err(|errors| errors.to_string())
}

fn lit(text: &str) -> (Stage, PlayerId) {
    let mut stage = Stage::new();
    add(&mut stage, "lamp", 0.0);
    let id = stage.play(&try_load(text).unwrap()).unwrap();
    (stage, id)
}

fn shown_after(stage: &mut Stage, millis: i64) -> f32 {
    stage.advance(ms(millis));
    stage.actor("lamp").unwrap().number("intensity").unwrap()
}

#[test]
fn a_light_holds_while_nested_shots_cross_fade_and_is_its_own_in_a_gap() {
    let film = |top, clips| {
        format!("{{ {top} actors: {{ lamp: }}, tracks: [{{ type: control, clips: {clips} }}] }}")
    };
    let (mut stage, _) =
        lit(&film("", "[{ sequence: shot.yaml }, { sequence: shot.yaml, start: 2 }]"));
    assert_eq!([(); 11].map(|()| shown_after(&mut stage, 500)), [8.0; 11]);
    let (mut stage, _) = lit(&film("duration: 7,", "[{ sequence: shot.yaml }]"));
    assert_eq!([3900, 200].map(|it| shown_after(&mut stage, it)), [8.0, 0.0]);
}

#[test]
fn a_light_goes_back_to_its_own_value_at_an_end_a_stop_and_a_skip() {
    for how in ["end", "stop", "skip"] {
        let (mut stage, id) = lit(LAMP);
        stage.actor_mut("lamp").unwrap().set_property("intensity", 1.0).unwrap();
        assert_eq!(shown_after(&mut stage, 1000), 8.0);
        match how {
            "stop" => stage.director_mut(id).unwrap().stop(),
            "skip" => stage.director_mut(id).unwrap().skip(),
            _ => _ = stage.advance(ms(5000)),
        }
        assert_eq!(shown_after(&mut stage, 0), 1.0, "{how}");
    }
}

#[test]
fn a_light_stays_bound_over_a_reload_and_shows_in_snapshots() {
    let ((mut stage, id), brighter) = (lit(LAMP), try_load(&LAMP.replace('8', "800")).unwrap());
    shown_after(&mut stage, 1000);
    stage.reload(id, &brighter).unwrap();
    assert_eq!(shown_after(&mut stage, 16), 800.0);

    let record = |sequence: &Sequence| Plan::new().record(sequence).unwrap();
    let before = record(&try_load(LAMP).unwrap());
    assert!(before.compare(&record(&try_load(LAMP).unwrap())).is_ok());
    assert!(before.compare(&record(&brighter)).is_err());
}

#[test]
fn a_wrong_value_is_reported_at_its_key() {
    let report = try_load(&LAMP.replace('8', "-8")).unwrap_err();
    assert!(report.contains("main.yaml:4:") && report.contains("darker than off"), "{report}");
    let report =
        try_load(&LAMP.replace("true }", "true, properties: { intensity: dim } }")).unwrap_err();
    assert!(report.contains("but it is declared as"), "{report}");
}

#[test]
fn the_user_data_of_an_output_survives_a_reload() {
    let (mut stage, id) = lit(LAMP);
    let output = |stage: &Stage| stage.graph(id).unwrap().outputs().next().unwrap().handle();
    let old = output(&stage);
    stage.graph_mut(id).unwrap().output_mut(old).unwrap().set_user_data(7_u8);
    stage.reload(id, &try_load(LAMP).unwrap()).unwrap();
    assert_eq!(stage.graph(id).unwrap().output(output(&stage)).unwrap().user_data(), Some(&7_u8));
}

#[test]
fn a_decoder_with_state_lets_yaml_name_the_hosts_own_skeletons_and_clips() {
    let mut rig = Rig::builder();
    rig.node("lid", None, Transform::IDENTITY);
    let mut open = AnimationClip::builder("open");
    open.channel(Channel::new(
        "lid",
        ChannelProperty::Position,
        Keys::constant(vec![0.0, 2.0, 0.0]),
    ));
    let library = HashMap::from([(
        PathBuf::from("props/chest"),
        (rig.build().unwrap(), vec![open.build().unwrap()]),
    )]);
    let loader = story::loader(&[]).with_decoder(move |file| {
        let (rig, clips) = library.get(file.path()).ok_or("the game has no such skeleton")?;
        Ok(Model::new(rig.clone(), clips.clone()))
    });

    let text = "
actors: { chest: { model: props/chest } }
tracks: [{ type: animation, actor: chest, clips: [{ animation: open, duration: 1 }] }]";
    let mut stage = Stage::new();
    stage.play(&loader.load_contents("main.yaml", text).unwrap()).unwrap();
    stage.advance(ms(500));
    assert_eq!(stage.actor("chest").unwrap().world_position(0), Vec3::Y * 2.0);
    let report =
        loader.load_contents("main.yaml", text.replace("props/", "")).unwrap_err().to_string();
    assert!(report.contains("main.yaml:2:") && report.contains("no such skeleton"), "{report}");
}
