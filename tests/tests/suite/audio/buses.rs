//! Buses, their effects and ducking, and sounds on actors.

use timeline_tests::audio::{RAMP, RATE, Studio, largest_step, left, sine, strength};

use super::{assert_near, ms};

fn through(studio: &Studio, bus: &str, file: &str) -> Vec<f32> {
    left(&studio.render(&format!("{{ duration: 0.3, buses: {{ fx: {bus} }}, tracks: [{{ type: audio, bus: fx, clips: [{{ file: {file} }}] }}] }}")))
}

fn with_click() -> Studio {
    Studio::new().with("click.wav", RATE, [vec![1.0]])
}

#[test]
fn a_plain_bus_changes_nothing_and_volumes_multiply_up_the_parents() {
    assert!(through(&Studio::new(), "{}", "half.wav").iter().all(|&sample| sample == 0.5));
    let out = Studio::new().render(
        "
buses:
  inner: { parent: outer, volume: { keys: [{ time: 0, value: 0 }, { time: 0.1, value: 1 }] } }
  outer: { volume: 0.5 }
tracks: [{ type: audio, bus: inner, clips: [{ file: half.wav, duration: 0.1 }] }]",
    );
    left(&out)
        .into_iter()
        .enumerate()
        .for_each(|(n, sample)| assert_near(sample, 0.25 * n as f32 / 4800.0, 1e-7));
}

#[test]
fn filters_and_eq_change_the_bands_that_they_name() {
    let mixed = sine(100.0, RATE, 14_400)
        .into_iter()
        .zip(sine(8000.0, RATE, 14_400))
        .map(|(low, high)| (low + high) / 2.0);
    let studio = Studio::new().with("two.wav", RATE, [mixed.collect()]);
    for (effect, low, high) in [
        ("type: filter, cutoff: 800", 0.25, 0.0),
        ("type: filter, mode: high_pass, cutoff: 800", 0.0, 0.25),
        ("type: eq, frequency: 8000, gain: 2", 0.25, 0.5),
    ] {
        let heard = through(&studio, &format!("{{ effects: [{{ {effect} }}] }}"), "two.wav");
        assert_near(strength(&heard[4800..], 100.0), low, 0.006);
        assert_near(strength(&heard[4800..], 8000.0), high, 0.006);
    }
}

#[test]
fn a_bus_is_compressed_before_its_volume_applies() {
    // 0.5 is 4 times the threshold, and at 2:1 comes out twice it.
    let heard = through(
        &Studio::new(),
        "{ volume: 0.5, effects: [{ type: compressor, threshold: 0.125, ratio: 2 }] }",
        "half.wav",
    );
    assert_near(heard[14_000], 0.125, 1e-4);
}

#[test]
fn a_delay_echoes_at_its_time_and_a_reverb_rings_on() {
    let heard = through(
        &with_click(),
        "{ effects: [{ type: delay, time: 0.11, feedback: 0.5, mix: 1 }] }",
        "click.wav",
    );
    assert_eq!((0..heard.len()).filter(|&n| heard[n] != 0.0).collect::<Vec<_>>(), [5280, 10_560]);
    assert_near(heard[10_560], 0.25, 1e-6);
    let heard = through(&with_click(), "{ effects: [{ type: reverb }] }", "click.wav");
    assert!(heard[9600..].iter().any(|sample| sample.abs() > 1e-3));
}

#[test]
fn effects_ring_on_through_a_pause() {
    let text = "{ duration: 1, buses: { fx: { effects: [{ type: delay, time: 0.1, feedback: 0.5, mix: 1 }] } }, tracks: [{ type: audio, bus: fx, clips: [{ file: click.wav }] }] }";
    assert_near(
        with_click().record(text, "[{ at: 0.05, do: pause }]", ms(200), &[ms(30)])[4800][0],
        0.5,
        1e-6,
    );
}

const DUCKED: &str = "
buses:
  music: { duck: { under: voice, volume: 0.2, attack: 0.1, release: 0.2 } }
  voice: { volume: 0 }
tracks:
  - { type: audio, bus: music, clips: [{ file: half.wav }] }
";

#[test]
fn ducking_follows_the_other_buses_clips_and_can_be_sought() {
    let text = format!(
        "{DUCKED}  - {{ type: audio, bus: voice, clips: [{{ file: half.wav, start: 0.2, end: 0.5 }}] }}"
    );
    let played = left(&Studio::new().render(&text));
    for (millis, gain) in [(200, 1.0), (250, 0.6), (300, 0.2), (500, 0.2), (600, 0.6), (700, 1.0)] {
        assert_near(played[48 * millis], 0.5 * gain, 1e-6);
    }
    let sought =
        left(&Studio::new().record(&text, "[{ at: 0.1, do: seek, to: 0.4 }]", ms(500), &[ms(30)]));
    assert!(sought[4800 + RAMP..] == played[19_200 + RAMP..38_400]);
    assert!(largest_step(&sought) < 0.002);
}

#[test]
fn a_nested_sequence_plays_on_the_outer_bus_of_the_same_name_and_ducks_others() {
    let child = "{ buses: { voice: }, tracks: [{ type: audio, bus: voice, clips: [{ file: half.wav, duration: 0.3 }] }] }";
    let text =
        format!("{DUCKED}  - {{ type: control, clips: [{{ sequence: child.yaml, start: 0.2 }}] }}");
    assert_near(
        Studio::new().with_bytes("child.yaml", child.into()).render(&text)[19_200][0],
        0.1,
        1e-6,
    );
}

/// Checks the gain of the music at some milliseconds, and that it is smooth and the same for any steps.
#[track_caller]
fn assert_ducked(studio: &Studio, text: &str, script: &str, gains: &[(usize, f32)]) {
    let heard = left(&studio.record(text, script, ms(900), &[ms(900)]));
    for &(millis, gain) in gains {
        assert!(
            (heard[48 * millis] - 0.5 * gain).abs() < 1e-4,
            "{millis} ms: {}",
            heard[48 * millis]
        );
    }
    assert!(largest_step(&heard) < 0.0002);
    assert!(heard == left(&studio.record(text, script, ms(900), &[ms(7), ms(50), ms(43)])));
}

#[test]
fn ducking_goes_on_through_waits_and_jumps_and_at_the_sequences_speed() {
    let scene = |marker: &str| {
        let music = "through_waits: true, through_jumps: true, clips: [{ file: half.wav, loop: true, duration: 2 }]";
        let line =
            "{ file: half.wav, start: 0.2, end: 0.4 }, { file: half.wav, start: 0.3, end: 0.35 }";
        DUCKED.replace("clips: [{ file: half.wav }]", music)
            + &format!("  - {{ type: audio, bus: voice, clips: [{line}], markers: [{marker}] }}")
    };
    let (studio, released) = (Studio::new(), [(399, 0.2), (500, 0.6), (600, 1.0)]);
    assert_ducked(&studio, &scene("{ type: jump, time: 0.4, to: 1 }"), "[]", &released);
    assert_ducked(&studio, &scene("{ type: wait, time: 0.4 }"), "[]", &released);
    assert_ducked(&studio, &scene("{ type: jump, time: 0.1, to: 0.4 }"), "[]", &[(110, 1.0)]);
    assert_ducked(&studio, &scene("{ type: wait, time: 0.2 }"), "[]", &[(400, 1.0)]);
    let faster = "[{ at: 0.5, do: speed, value: 2 }]";
    assert_ducked(&studio, &scene(""), faster, &[(500, 0.6), (525, 0.8), (550, 1.0)]);
}

#[test]
fn ducking_keeps_the_time_of_a_nested_sequence_that_runs_through_a_wait() {
    let line = "  - { type: audio, bus: voice, clips: [{ file: half.wav, start: 0.2, end: 0.5 }] }";
    let studio = Studio::new().with_bytes("shot.yaml", format!("{DUCKED}{line}").into());
    let film = "{ buses: { voice: { volume: 0 } }, tracks: [{ type: control, through_waits: true, clips: [{ sequence: shot.yaml }], markers: [{ type: wait, time: 0.1 }] }] }";
    assert_ducked(&studio, film, "[]", &[(200, 1.0), (250, 0.6), (500, 0.2), (700, 1.0)]);
}

#[test]
fn a_seek_from_a_menu_lands_on_its_own_level_and_a_pause_keeps_the_level() {
    let gain = |marker: &str, script: &str, millis: usize| {
        let text = format!(
            "{DUCKED}  - {{ type: audio, bus: voice, clips: [{{ file: half.wav, start: 0.2, end: 0.5 }}], markers: [{marker}] }}"
        );
        2.0 * left(&Studio::new().record(&text, script, ms(900), &[ms(10)]))[48 * millis]
    };
    let menu = "{ type: wait, time: 0.4, choices: { a: 0.4 } }";
    assert!((gain(menu, "[{ at: 0.5, do: seek, to: 0 }]", 520) - 1.0).abs() < 1e-4);
    let pause = "[{ at: 0.15, do: pause }, { at: 0.2, do: resume }]";
    assert!((gain("{ type: jump, time: 0.1, to: 0.5 }", pause, 220) - 1.0).abs() < 1e-4);
    let pause = "[{ at: 0.55, do: pause }, { at: 0.7, do: resume }]";
    assert!((gain("", pause, 750) - 0.6).abs() < 1e-4);
}

#[test]
fn ducking_follows_a_condition_that_changes() {
    let line = "{ file: half.wav, start: 0.2, end: 0.5, if: talks }";
    let text = format!("{DUCKED}  - {{ type: audio, bus: voice, clips: [{line}] }}");
    let script = "[{ at: 0.1, do: set, parameter: talks, value: true }, { at: 0.35, do: set, parameter: talks, value: false }]";
    assert_ducked(&Studio::new(), &text, script, &[(250, 0.6), (350, 0.2), (450, 0.6)]);
}

#[test]
fn ducking_follows_lines_on_a_nested_child_bus_and_lines_of_the_outer_sequence() {
    let line = "clips: [{ file: half.wav, start: 0.2, end: 0.5 }]";
    let shot = format!(
        "{{ buses: {{ voice: , hero: {{ parent: voice }} }}, tracks: [{{ type: audio, bus: hero, {line} }}] }}"
    );
    let studio =
        Studio::new().with_bytes("shot.yaml", shot.into()).with_bytes("score.yaml", DUCKED.into());
    let film = format!("{DUCKED}  - {{ type: control, clips: [{{ sequence: shot.yaml }}] }}");
    let scored = format!(
        "{{ buses: {{ voice: {{ volume: 0 }} }}, tracks: [{{ type: control, clips: [{{ sequence: score.yaml }}] }}, {{ type: audio, bus: voice, {line} }}] }}"
    );
    for text in [film, scored] {
        assert_ducked(&studio, &text, "[]", &[(200, 1.0), (250, 0.6), (500, 0.2), (700, 1.0)]);
    }
}

#[test]
fn a_film_with_no_sound_of_its_own_still_mixes_its_shots() {
    let child = "{ buses: { voice: }, tracks: [{ type: audio, bus: voice, clips: [{ file: half.wav, duration: 0.3 }] }] }";
    let film = "{ buses: { voice: { volume: 0.5 } }, tracks: [{ type: control, clips: [{ sequence: child.yaml }] }] }";
    let out = Studio::new().with_bytes("child.yaml", child.into()).render(film);
    assert_near(out[7200][0], 0.5 * 0.5, 1e-6);
}

#[test]
fn each_playing_of_a_nested_sequence_has_its_own_bus_levels() {
    let child = "
buses: { own: { volume: { keys: [{ time: 0, value: 1 }, { time: 0.2, value: 0 }] } } }
tracks: [{ type: audio, bus: own, clips: [{ file: half.wav, duration: 0.2 }] }]";
    let out = Studio::new().with_bytes("child.yaml", child.into()).render(
        "
tracks:
  - { type: control, clips: [{ sequence: child.yaml }] }
  - { type: control, clips: [{ sequence: child.yaml, start: 0.1 }] }",
    );
    assert_near(out[7200][0], 0.5 * 0.25 + 0.5 * 0.75, 1e-6);
}

#[test]
fn bad_buses_are_errors_that_say_why() {
    for (buses, message) in [
        ("a: { parent: b }, b: { parent: a }", "cycle: `a` → `b` → `a`"),
        ("music: {}, a: { parent: musik }", "`music`"),
        ("a: { duck: { under: a } }", "cannot duck under itself"),
        ("a: { duck: { under: b } }", "bus `b`"),
        ("a: { effects: [{ type: flanger }] }", "flanger"),
        ("a: { effects: [{ type: delay, time: 0 }] }", "`time` is from 0.001 to 10"),
        ("a: { effects: [{ type: delay, feedback: 6dB }] }", "`feedback` is from 0 to 1"),
        ("a: { effects: [{ type: reverb, cutoff: 100 }] }", "has no `cutoff`"),
        ("a: { effects: [{ type: eq, mode: notch }] }", "`bell`"),
    ] {
        let error = Studio::new().refusal(&format!("buses: {{ {buses} }}"));
        assert!(error.contains(message), "{buses}: {error}");
    }
}

fn placed(position: &str, camera: &str, keys: &str) -> [f32; 2] {
    Studio::new().render(&format!(
        "
actors: {{ bell: {{ position: {position} }}, cam: {{ camera: {{}}, {camera} }} }}
tracks:
  - {{ type: camera, clips: [{{ actor: cam, duration: 0.05 }}] }}
  - {{ type: audio, actor: bell, clips: [{{ file: half.wav, duration: 0.05 }}], {keys} }}"
    ))[0]
}

#[test]
fn a_sound_on_an_actor_falls_off_with_its_distance_from_the_camera() {
    assert_eq!(placed("[0, 0, -0.5]", "", ""), [0.5, 0.5]);
    assert_eq!(placed("[0, 0, -1]", "position: [0, 0, 3]", ""), [0.125, 0.125]);
    assert_eq!(placed("[0, 0, -4]", "", "radius: 2"), [0.25, 0.25]);
}

#[test]
fn a_sound_on_an_actor_comes_from_its_side_of_the_camera() {
    let [left, right] = placed("[1, 0, 0]", "", "");
    assert!(right > 4.0 * left && left > 0.0);
    let turned = placed("[1, 0, 0]", "rotation: [0, 180, 0]", "");
    assert_near(turned[0], right, 1e-5);
    assert_near(turned[1], left, 1e-5);
}

#[test]
fn a_cut_moves_the_listener_without_a_click() {
    let heard = left(&Studio::new().render("
actors: { bell: {}, near: { camera: {}, position: [0, 0, 1] }, far: { camera: {}, position: [0, 0, 10] } }
tracks:
  - { type: camera, clips: [{ actor: near, duration: 0.1 }, { actor: far, duration: 0.1 }] }
  - { type: audio, actor: bell, clips: [{ file: half.wav, duration: 0.2 }] }"));
    assert_eq!((heard[4800], heard[5280]), (0.5, 0.05));
    assert!(largest_step(&heard) < 0.001);
}
