//! What one clip sounds like.

use timeline_tests::audio::{RATE, Studio, count, left, right, sine, strength};

use super::{assert_near, ms};

#[test]
fn a_sound_begins_on_the_sample_of_its_start_time() {
    let out = Studio::new().render(
        "tracks: [{ type: audio, clips: [{ file: count.wav, start: 0.501, duration: 0.1 }] }]",
    );
    let heard = left(&out);
    assert_eq!(heard.len(), 28_848);
    assert_eq!(heard.iter().position(|&sample| sample != 0.0), Some(24_048));
    assert!(heard[24_048..].iter().copied().eq((0..4800).map(count)));
    assert_eq!(heard, right(&out));
}

#[test]
fn samples_pass_unchanged_from_a_start_between_two_samples() {
    let out = Studio::new().render("{ fps: 29.97, tracks: [{ type: audio, clips: [{ file: count.wav, start: 1f, duration: 0.1 }] }] }");
    assert!(left(&out)[1602..].iter().copied().eq((0..4800).map(count)));
}

#[test]
fn a_trimmed_loop_wraps_to_the_sample_and_a_one_shot_falls_silent() {
    let studio = Studio::new().with("short.wav", RATE, [(0..100).map(count).collect()]);
    let clip = |looping| {
        format!(
            "tracks: [{{ type: audio, clips: [{{ file: short.wav, clip_in: 1ms, duration: 0.1, loop: {looping} }}] }}]"
        )
    };
    assert!(left(&studio.render(&clip(true))).into_iter().eq((48..4848).map(|n| count(n % 100))));
    assert!(left(&studio.render(&clip(false))).into_iter().eq((48..4848).map(|n| if n < 100 {
        count(n)
    } else {
        0.0
    })));
}

#[test]
fn reverse_plays_the_same_samples_backward() {
    let out = Studio::new().render("tracks: [{ type: audio, clips: [{ file: count.wav, clip_in: 0.1, duration: 0.1, reverse: true }] }]");
    assert!(left(&out).into_iter().eq((4800..9600).rev().map(count)));
}

#[test]
fn ping_pong_extrapolation_turns_at_the_clips_ends() {
    let out = Studio::new().render("{ duration: 30ms, tracks: [{ type: audio, clips: [{ file: count.wav, duration: 10ms, post: ping_pong }] }] }");
    assert!(left(&out).into_iter().eq((0..480).chain((0..480).rev()).chain(0..480).map(count)));
}

#[test]
fn speed_changes_pitch_and_is_silent_beyond_sixteen_times() {
    let studio = Studio::new().with("tone.wav", RATE, [sine(500.0, RATE, 4800)]);
    let at = |speed| {
        left(&studio.render(&format!("tracks: [{{ type: audio, clips: [{{ file: tone.wav, loop: true, duration: 0.04, speed: {speed} }}] }}]")))
    };
    for speed in [0.5, 1.5, 16.0] {
        assert_near(strength(&at(speed), 500.0 * speed), 0.5, 1e-3);
    }
    assert!(at(16.5).iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_sine_resampled_from_44_to_48_khz_has_its_noise_and_aliases_80_db_down() {
    for hertz in [1000.0, 19_000.0] {
        let studio = Studio::new().with("tone.wav", 44_100, [sine(hertz, 44_100, 4410)]);
        let heard = left(&studio.render(
            "tracks: [{ type: audio, clips: [{ file: tone.wav, loop: true, duration: 0.25 }] }]",
        ));
        let error: f32 = heard
            .iter()
            .zip(sine(hertz, RATE, 12_000))
            .map(|(got, ideal)| (got - ideal).powi(2))
            .sum();
        let decibels = 10.0 * (error / 12_000.0 / 0.125).log10();
        assert!(decibels < -80.0, "{hertz} Hz: {decibels} dB");
    }
}

#[test]
fn eases_shape_every_sample() {
    let out = Studio::new().render("tracks: [{ type: audio, clips: [{ file: half.wav, duration: 0.3, ease_in: 0.1, ease_out: { duration: 0.1, curve: linear } }] }]");
    for (n, sample) in left(&out).into_iter().enumerate() {
        let (rise, fall) = ((n as f32 / 4800.0).min(1.0), ((14_400 - n) as f32 / 4800.0).min(1.0));
        assert_near(sample, 0.5 * rise * rise * (3.0 - 2.0 * rise) * fall, 1e-6);
    }
}

#[test]
fn a_cross_fade_keeps_the_sum_of_gains_or_of_powers() {
    let studio = Studio::new().with("left.wav", RATE, [vec![1.0; 9600], vec![0.0; 9600]]).with(
        "right.wav",
        RATE,
        [vec![0.0; 9600], vec![1.0; 9600]],
    );
    for (mix, power) in [("linear", 1), ("equal_power", 2)] {
        let out = studio.render(&format!("tracks: [{{ type: audio, mix: {mix}, clips: [{{ file: left.wav }}, {{ file: right.wav, start: 0.1 }}] }}]"));
        out.iter()
            .for_each(|[left, right]| assert_near(left.powi(power) + right.powi(power), 1.0, 1e-6));
        assert_near(out[7200][0].powi(power), 0.5, 1e-6);
    }
}

#[test]
fn track_and_clip_volumes_multiply_and_keys_apply_per_sample() {
    let out = Studio::new().render("
tracks:
  - type: audio
    volume: { keys: [{ time: 0.1, value: 0 }, { time: 0.2, value: 1, ease: step }, { time: 0.25, value: 2 }] }
    clips: [{ file: half.wav, duration: 0.3, volume: -20 dB }]");
    for (n, sample) in left(&out).into_iter().enumerate() {
        let track = if n >= 12_000 { 2.0 } else { (n as f32 / 4800.0 - 1.0).clamp(0.0, 1.0) };
        assert_near(sample, 0.5 * 0.1 * track, 1e-7);
    }
}

#[test]
fn a_clips_volume_keys_are_in_its_local_time() {
    let out = Studio::new().render("
tracks:
  - type: audio
    clips: [{ file: half.wav, start: 0.1, clip_in: 0.5, duration: 0.1, volume: { keys: [{ time: 0, value: 0 }, { time: 1, value: 1 }] } }]");
    assert_near(out[4800][0], 0.25, 1e-6);
}

#[test]
fn pan_moves_from_side_to_side_at_constant_power() {
    let out = Studio::new().render(
        "
tracks:
  - type: audio
    pan: { keys: [{ time: 0, value: -1 }, { time: 0.1, value: 1 }] }
    clips: [{ file: half.wav, duration: 0.2 }]",
    );
    assert_eq!((out[0][1], out[2400], out[4800][0]), (0.0, [0.5, 0.5], 0.0));
    out.iter().for_each(|[left, right]| assert_near(left * left + right * right, 0.5, 1e-6));
}

#[test]
fn a_clip_that_lies_wholly_inside_a_step_is_heard() {
    let text = "{ duration: 0.5, tracks: [{ type: audio, clips: [{ file: half.wav, start: 0.2, duration: 1ms }] }] }";
    let heard = left(&Studio::new().record(text, "", ms(500), &[ms(500)]));
    assert!((0..24_000).all(|n| heard[n] == if (9600..9648).contains(&n) { 0.5 } else { 0.0 }));
}

#[test]
fn the_output_weight_and_the_hosts_weight_leave_sound_alone() {
    let text = "{ output_weight: { value: 0.5, fade_in: 0.1 }, tracks: [{ type: audio, clips: [{ file: half.wav, duration: 0.1 }] }] }";
    let out = Studio::new().record(text, "[{ at: 0, do: weight, value: 0.2 }]", ms(100), &[ms(10)]);
    assert!(out.iter().all(|&frame| frame == [0.5, 0.5]));
}

#[test]
fn a_mix_that_overflows_is_still_made_of_numbers() {
    let studio = Studio::new().with("huge.wav", RATE, [vec![f32::MAX, f32::MIN]]);
    let track = |start| {
        format!("{{ type: audio, clips: [{{ file: huge.wav, volume: 9, start: {start} }}] }}")
    };
    let out = studio.render(&format!("{{ tracks: [{}, {}] }}", track("0"), track("0.00002")));
    assert_eq!(left(&out), [1.0, 0.0, -1.0]);
}

#[test]
fn bad_keys_are_errors_that_say_why() {
    let studio = Studio::new()
        .with_bytes("empty.wav", Vec::new())
        .with_bytes("text.ogg", b"some words".repeat(20));
    for (track, message) in [
        ("clips: [{ file: empty.wav }]", "empty.wav`: it is empty"),
        ("clips: [{ file: text.ogg }]", "text.ogg`: it is not a WAV"),
        ("clips: [{ file: none.wav }]", "none.wav"),
        ("volume: -6", "a volume cannot be negative"),
        ("volume: loud", "`loud` is not a volume"),
        ("volume: '-6,5dB'", "decimal comma"),
        ("volume: 100dB", "at most 1000"),
        ("pan: 2", "a pan is from -1 to 1"),
        ("bus: music", "bus `music`"),
        ("actor: nobody", "actor `nobody`"),
    ] {
        let error = studio.refusal(&format!("tracks: [{{ type: audio, {track} }}]"));
        assert!(error.contains(message), "{track}: {error}");
    }
}

#[test]
fn resampled_sounds_that_touch_sound_as_one() {
    let tones = sine(440.0, 44_100, 4000).into_iter().zip(sine(3100.0, 44_100, 4000));
    for whole in [vec![0.5; 4000], tones.map(|(low, high)| low + high / 2.0).collect()] {
        let studio = (Studio::new().with("a.wav", 44_100, [whole[..1777].to_vec()]))
            .with("b.wav", 44_100, [whole[1777..].to_vec()])
            .with("whole.wav", 44_100, [whole]);
        let one = left(&studio.render("tracks: [{ type: audio, clips: [{ file: whole.wav }] }]"));
        let on_two_tracks =
            "{ id: a, file: a.wav }] }, { type: audio, clips: [{ file: b.wav, start: a.end }";
        for clips in ["{ file: a.wav }, { file: b.wav }", on_two_tracks] {
            let two =
                left(&studio.render(&format!("tracks: [{{ type: audio, clips: [{clips}] }}]")));
            let worst = one.iter().zip(&two).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(one.len() == two.len() && worst < 1e-4, "{worst} with {clips}");
        }
    }
}
