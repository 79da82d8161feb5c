//! Custom tracks, as a host reads them.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, at, load};
use timeline_tracks::tracks::custom::CustomDriver;

const QUAKE: &str = "
actors: { pad: }
tracks:
  - type: custom
    name: quake
    kind: rumble
    actor: pad
    data: { motor: left }
    clips: [{ name: big, start: 1, duration: 4, clip_in: 3, speed: 2, ease_in: 2, data: [1, 2] }]
  - { type: custom, kind: flash, clips: [{ duration: 5 }] }";

#[test]
fn a_host_reads_an_active_clips_data_weight_and_times() {
    let mut show = Show::new(QUAKE);
    show.step(0.5);
    assert_eq!(show.0.stage().driver::<CustomDriver>().unwrap().clips_of("rumble").count(), 0);

    let clip = json!({ "name": "big", "local_time": 5, "weight": 0.5 });
    let tracks = json!([{ "type": "custom", "output_weight": 0.5, "clips": [clip] }, { "output_weight": 1 }]);
    assert_like(&show.step(1.5)["tracks"], tracks);
    let stage = show.0.stage();
    let [big, flash] = stage.driver::<CustomDriver>().unwrap().clips() else {
        panic!("two are active")
    };
    assert_eq!((big.track_name(), big.kind(), big.name()), ("quake", "rumble", "big"));
    assert_eq!((big.local_time(), big.duration(), big.weight()), (at(5.0), at(4.0), 0.5));
    assert_eq!(json!([big.track_data(), big.data()]), json!([{ "motor": "left" }, [1, 2]]));
    assert_eq!((big.actor(), big.player()), (stage.actor_id("pad").ok(), show.0.id()));
    assert_eq!((flash.name(), flash.actor(), flash.data().is_null()), ("flash", None, true));
}

#[test]
fn a_nested_clip_has_its_bound_actor_and_the_weight_of_the_clip_around_it() {
    let parent = "
actors: { wheel: }
tracks:
  - { type: control, clips: [{ sequence: quake.yaml, speed: 0.5, ease_in: 8, bind: { pad: wheel } }] }";
    let mut show = Show::of(&load(parent, &[("quake.yaml", QUAKE)]));
    show.step(4.0);
    let stage = show.0.stage();
    let big = stage.driver::<CustomDriver>().unwrap().clips_of("rumble").next().unwrap();
    assert_eq!((big.local_time(), big.weight()), (at(5.0), 0.25));
    assert_eq!(big.actor(), stage.actor_id("wheel").ok());
}

#[test]
fn data_may_be_anything_but_other_keys_are_checked() {
    assert_refused(
        "tracks: [{ type: custom, kind: fx, clips: [{ end: 1, dta: 1 }] }]",
        &[],
        &["`data`"],
    );
    assert_refused(
        "tracks: [{ type: custom, kind: fx, actor: pad }]",
        &[],
        &["unknown actor `pad`"],
    );
}
