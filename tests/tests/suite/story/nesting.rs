//! Control tracks.

use serde_json::{Value, json};
use timeline_tests::story::{Show, assert_like, assert_refused, events, load, sample};
use timeline_tracks::Sequence;

/// Four seconds in which the arm's x, the glow and the camera's x are all the time.
const SHOT: &str = "
animations:
  reach: { channels: [{ node: arm, property: position, keys: &line [{ time: 0, value: [0, 0, 0] }, { time: 4, value: [4, 0, 0] }] }] }
actors:
  hero: { nodes: [{ name: arm }], properties: { glow: 0 } }
  cam: { camera: { fov: 30 } }
  spark:
  spare: { active: false }
tracks:
  - { type: animation, actor: hero, clips: [{ animation: reach }] }
  - { type: property, actor: hero, property: glow, keys: [{ time: 0, value: 0 }, { time: 4, value: 4 }] }
  - { type: property, actor: cam, property: position, keys: *line }
  - { type: camera, clips: [{ actor: cam, end: 4 }] }
  - { type: activation, actor: spark, clips: [{ start: 2, end: 4 }] }
  - { type: subtitle, clips: [{ text: early, end: 2 }, { text: late, end: 4 }] }
  - { type: signal, markers: [{ name: one, time: 1 }, { name: three, time: 3 }] }";

const HERO: &str = "actors: { hero: { nodes: [{ name: arm }] } }";

fn film(head: &str, track: &str, clip: &str) -> Sequence {
    let clip = format!("{{ sequence: shot.yaml, {clip} }}");
    let text = format!("{head}\n{HERO}\ntracks: [{{ type: control, clips: [{clip}], {track} }}]");
    load(&text, &[("shot.yaml", SHOT)])
}

/// What a frame has when the shot is at `time`, with this weight.
fn shot_at(time: f64, weight: f64) -> Value {
    json!({
        "actors": {
            "hero": { "nodes": [{ "position": [time * weight, 0, 0] }], "properties": { "glow": time * weight } },
            "shot/cam": { "active": true },
            "shot/spark": { "active": time >= 2.0 },
            "shot/spare": { "active": false },
        },
        "camera": { "actor": "shot/cam", "fov": 30, "weight": weight },
        "subtitles": [{ "text": if time < 2.0 { "early" } else { "late" } }],
    })
}

fn no_shot() -> Value {
    json!({
        "actors": {
            "hero": { "nodes": [{ "position": [0, 0, 0] }], "properties": { "glow": 0 } },
            "shot/cam": { "active": false },
            "shot/spark": { "active": false },
        },
        "camera": null,
        "subtitles": [],
    })
}

#[test]
fn trim_speed_reverse_loop_and_gaps_reach_everything_in_the_child() {
    let cases: [(&str, &[(f64, f64)]); 7] = [
        ("start: 1", &[(1.0, 0.0), (3.0, 2.0), (4.5, 3.5)]),
        ("start: 1, clip_in: 1, speed: 2", &[(1.0, 1.0), (2.0, 3.0)]),
        ("start: 1, reverse: true", &[(1.0, 4.0), (2.0, 3.0), (4.5, 0.5)]),
        ("start: 1, duration: 10, loop: true", &[(4.0, 3.0), (5.0, 0.0), (10.5, 1.5)]),
        ("start: 1, duration: 10", &[(9.0, 4.0)]),
        ("start: 1, duration: 3, post: ping_pong, pre: none", &[(4.5, 2.5), (8.0, 1.0)]),
        (
            "start: 1, speed: { keys: [{ time: 0, value: 1 }, { time: 2, value: 3 }] }",
            &[(2.0, 1.5), (2.5, 2.625)],
        ),
    ];
    for (clip, points) in cases {
        let sequence = film("duration: 12", "", clip);
        let (mut show, mut now) = (Show::of(&sequence), 0.5);
        assert_like(&show.step(now), no_shot());
        for &(time, inner) in points {
            let frame = show.step(time - std::mem::replace(&mut now, time));
            assert_like(&frame, shot_at(inner, 1.0));
            assert_like(&frame["camera"]["position"][0], json!(inner));
        }
        if !clip.contains("post") {
            assert_like(&show.step(11.0 - now), no_shot());
        }
    }
}

#[test]
fn a_clips_default_length_follows_its_trim_and_speed() {
    let ramp = "speed: { keys: [{ time: 0, value: 1 }, { time: 2, value: 3 }] }";
    for (clip, length) in [("clip_in: 1, speed: 0.5", 6.0), (ramp, 2.0)] {
        assert!((film("", "", clip).duration().as_secs_f64() - length).abs() < 1e-6, "{clip}");
    }
}

#[test]
fn eases_and_both_sequences_fades_multiply_but_leave_subtitles_and_activation_whole() {
    let sequence = film("output_weight: 0.5", "", "ease_in: { duration: 4, curve: linear }");
    assert_like(
        &sample(&sequence, "", &[0.0, 3.0]),
        json!([shot_at(0.0, 0.0), shot_at(3.0, 0.375)]),
    );

    let faded = format!("output_weight: {{ fade_out: 2 }}{SHOT}");
    let parent =
        format!("{HERO}\ntracks: [{{ type: control, clips: [{{ sequence: shot.yaml }}] }}]");
    assert_like(
        &sample(&load(&parent, &[("shot.yaml", &faded)]), "", &[3.0]),
        json!([shot_at(3.0, 0.5)]),
    );
}

#[test]
fn two_clips_of_one_file_cross_fade_and_have_private_actors_of_their_own() {
    let frames = sample(
        &film("", "", "name: a }, { sequence: shot.yaml, start: 2, name: a"),
        "",
        &[3.0, 5.0],
    );
    let cameras =
        |first: bool| json!({ "a/cam": { "active": first }, "a#2/cam": { "active": true } });
    assert_like(
        &frames,
        json!([
            { "actors": cameras(true), "camera": { "weight": 1 }, "subtitles": [{ "text": "late" }, { "text": "early" }] },
            { "actors": cameras(false), "camera": { "actor": "a#2/cam" } },
        ]),
    );
    assert_like(&frames[0]["actors"]["hero"]["properties"]["glow"], json!(2));
}

#[test]
fn three_levels_multiply_their_times_and_chain_their_names() {
    let scene = "
actors: { lead: { nodes: [{ name: arm }] }, crate: }
tracks: [{ type: control, clips: [{ sequence: shot.yaml, start: 1, speed: 2, bind: { hero: lead } }] }]";
    let act = format!(
        "{HERO}\ntracks: [{{ type: control, clips: [{{ sequence: scene.yaml, start: 2, speed: 0.25, bind: {{ lead: hero }} }}] }}]"
    );
    let mut show = Show::of(&load(&act, &[("scene.yaml", scene), ("shot.yaml", SHOT)]));
    let active = |outer: bool, inner: bool| json!({ "actors": { "scene/crate": { "active": outer }, "scene/shot/cam": { "active": inner } } });
    assert_like(&show.step(1.0), active(false, false));
    assert_like(&show.step(2.0), active(true, false));
    let frame = show.step(6.0);
    assert_like(&frame, active(true, true));
    assert_like(
        &frame,
        json!({
            "actors": { "hero": { "properties": { "glow": 1.5 } } },
            "camera": { "actor": "scene/shot/cam" },
            "events": [{ "name": "one", "time": 8, "path": "scene/shot" }],
        }),
    );
}

#[test]
fn nested_markers_fire_on_each_loop_and_backward_in_a_reversed_clip() {
    let fired = |clip| events(&Show::of(&film("", "", clip)).step(20.0)).join(" ");
    assert_eq!(fired("clip_in: 2, duration: 7, loop: true"), "three one three one finished");
    assert_eq!(fired("reverse: true"), "three one finished");
}

#[test]
fn a_clip_loops_as_its_sequence_does_unless_it_says_otherwise() {
    let looping = format!("wrap: loop{SHOT}");
    for (keys, glow) in [("", 1), ("loop: false", 4)] {
        let text = format!(
            "{HERO}\ntracks: [{{ type: control, clips: [{{ sequence: shot.yaml, end: 6, {keys} }}] }}]"
        );
        let sequence = load(&text, &[("shot.yaml", &looping)]);
        assert_like(&sample(&sequence, "/actors/hero/properties/glow", &[5.0]), json!([glow]));
    }
}

#[test]
fn a_nested_wait_holds_the_root_with_the_line_before_it_on_screen() {
    let asking = format!("{SHOT}\n  - {{ type: signal, markers: [{{ type: wait, time: 2 }}] }}");
    let text = format!(
        "{HERO}\ntracks: [{{ type: control, clips: [{{ sequence: shot.yaml, start: 1, speed: 3 }}] }}]"
    );
    let mut show = Show::of(&load(&text, &[("shot.yaml", &asking)]));
    let held =
        json!({ "state": "waiting", "time": 1.0 + 2.0 / 3.0, "subtitles": [{ "text": "early" }] });
    assert_like(&show.step(9.0), held);
    show.director().continue_wait(None).unwrap();
    assert_like(&show.step(0.5), shot_at(3.5, 1.0));
}

#[test]
fn a_control_track_runs_through_a_wait_only_if_it_says_so() {
    for (through, inner) in [(false, 1.0), (true, 3.5)] {
        let track = format!("through_waits: {through}, markers: [{{ type: wait, time: 1 }}]");
        let mut show = Show::of(&film("", &track, "duration: 20, loop: true"));
        assert_like(&show.step(7.5), shot_at(inner, 1.0));
        show.director().continue_wait(None).unwrap();
        assert_like(&show.step(0.25), shot_at(inner + 0.25, 1.0));
    }
}

#[test]
fn a_clips_origin_frames_the_keyed_placements_inside_it() {
    let child = "
actors: { mark: { position: [0, 7, 0] }, cam: }
tracks: [{ type: property, actor: cam, property: position, keys: [{ time: 0, value: [0, 0, 1] }, { time: 1, value: [0, 0, 1] }] }]";
    let cases = [
        ("", "origin: door", [11, 0, 0]),
        ("", "origin: { position: [0, 2, 0] }", [0, 2, 1]),
        ("origin: { position: [0, 0, 2] }", "origin: door", [13, 0, 0]),
        ("origin: mark", "", [0, 7, 1]),
        ("origin: mark", "bind: { mark: door }", [11, 0, 0]),
    ];
    for (head, clip, position) in cases {
        let text = format!(
            "actors: {{ cam: , door: {{ position: [10, 0, 0], rotation: [0, 90, 0] }} }}
tracks: [{{ type: control, clips: [{{ sequence: child.yaml, {clip} }}] }}]"
        );
        let sequence = load(&text, &[("child.yaml", &format!("{head}{child}"))]);
        assert_like(&sample(&sequence, "/actors/cam/position", &[0.5]), json!([position]));
    }
}

#[test]
fn a_shared_camera_has_its_parents_lens_and_aim_where_the_child_gives_none() {
    let text = "
actors: { cam: { camera: { fov: 50, look_at: [0, 0, 9] } } }
tracks: [{ type: control, clips: [{ sequence: shot.yaml }] }]";
    let camera = sample(&load(text, &[("shot.yaml", SHOT)]), "/camera", &[0.0]);
    assert_like(&camera, json!([{ "actor": "cam", "fov": 50 }]));
    assert!(camera[0]["rotation"][1].as_f64().unwrap().abs() > 0.9999);
}

#[test]
fn a_control_track_that_keeps_leaves_shared_actors_as_they_were_and_private_ones_off() {
    for (on_finish, glow, kept) in [("keep", 4, true), ("restore", 0, false)] {
        let text = format!(
            "wrap: none
actors: {{ hero: {{ nodes: [{{ name: arm }}] }}, spark: {{ active: false }} }}
tracks: [{{ type: control, on_finish: {on_finish}, clips: [{{ sequence: shot.yaml }}] }}]"
        );
        let shot =
            format!("{SHOT}\n  - {{ type: activation, actor: spare, clips: [{{ end: 4 }}] }}");
        assert_like(
            &Show::of(&load(&text, &[("shot.yaml", &shot)])).step(9.0)["actors"],
            json!({
                "hero": { "properties": { "glow": glow } },
                "spark": { "active": kept },
                "shot/cam": { "active": false },
                "shot/spare": { "active": false },
            }),
        );
    }
}

#[test]
fn an_external_actor_that_is_left_private_is_warned_of() {
    let warnings = |keys| {
        let text = format!(
            "{HERO}\ntracks: [{{ type: control, clips: [{{ sequence: child.yaml, {keys} }}] }}]"
        );
        let child = "duration: 1\nactors: { hero: , player: { external: true } }";
        load(&text, &[("child.yaml", child)]).warnings().to_string()
    };
    assert!(warnings("").contains("external actor `player` is not bound"));
    assert_eq!(warnings("bind: { player: hero }"), "");
}

#[test]
fn mistakes_are_named_with_their_place() {
    let files = [
        ("shot.yaml", SHOT),
        (
            "jumps.yaml",
            "duration: 2\ntracks: [{ type: signal, markers: [{ type: jump, time: 1, to: 0 }] }]",
        ),
        ("self.yaml", "tracks: [{ type: control, clips: [{ sequence: self.yaml, end: 1 }] }]"),
        ("broken.yaml", "\n\nduration: soon"),
        ("empty.yaml", "duration: 0"),
    ];
    let cases: [(&str, &[&str]); 9] = [
        ("sequence: shto.yaml", &["main.yaml:2:", "file not found"]),
        ("sequence: shot.yaml, bind: { heor: hero }", &["`heor`", "`hero`"]),
        ("sequence: shot.yaml, bind: { hero: villain }", &["unknown actor `villain`"]),
        ("sequence: shot.yaml, origin: door", &["unknown actor `door`"]),
        ("sequence: shot.yaml, speed: { keys: [{ time: 0, value: 0 }] }", &["from 0.001 to 1000"]),
        ("sequence: jumps.yaml", &["jump", "outermost"]),
        ("sequence: self.yaml", &["cycle"]),
        ("sequence: broken.yaml", &["broken.yaml:3:"]),
        ("sequence: empty.yaml, loop: true, end: 1", &["zero"]),
    ];
    for (clip, parts) in cases {
        assert_refused(
            &format!("{HERO}\ntracks: [{{ type: control, clips: [{{ {clip} }}] }}]"),
            &files,
            parts,
        );
    }
}

#[test]
fn sequences_nested_to_explode_are_refused() {
    let level = |next: usize| {
        let clips = vec![format!("{{ sequence: {next}.yaml, start: 0 }}"); 10].join(", ");
        format!("tracks: [{{ type: control, clips: [{clips}] }}]")
    };
    let mut texts: Vec<_> = (0..12).map(|file| (format!("{file}.yaml"), level(file + 1))).collect();
    texts.push((
        "12.yaml".into(),
        "tracks: [{ type: subtitle, clips: [{ text: boom, end: 1 }] }]".into(),
    ));
    let files: Vec<_> = texts.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert_refused(&level(0), &files, &["4 million playables"]);
}
