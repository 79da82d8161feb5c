//! The camera's `shot`, which changes on a cut and at no other time.

use timeline_tests::story::random::{Author, Extras, LENGTH};
use timeline_tests::story::{Show, at, load};
use timeline_tracks::Time;
use timeline_tracks::tracks::camera::CameraDriver;

const TWO_SHOTS: &str = "
actors: { a: , b: }
tracks: [{ type: camera, clips: [{ actor: a, end: 1 }, { actor: b, end: 2 }] }]";

/// The times at which the shot changes, looking a little after every quarter second.
fn cuts(tracks: &str) -> Vec<f64> {
    let text = format!("actors: {{ a: , b: , c: }}\ntracks: [{tracks}]");
    let sequence = load(&text, &[("two.yaml", TWO_SHOTS)]);
    let (mut show, mut shots) = (Show::of(&sequence), Vec::new());
    let mut frame = show.step(0.01);
    while frame["state"] == "playing" {
        let time = show.director().time();
        assert_eq!(frame["camera"], Show::frame_at(&sequence, time)["camera"], "at {time}");
        shots.extend(frame["camera"]["shot"].as_u64().map(|shot| (time - at(0.01), shot)));
        frame = show.step(0.25);
    }
    assert!(shots.is_sorted_by_key(|(_, shot)| *shot), "{shots:?}");
    shots
        .windows(2)
        .filter(|pair| pair[0].1 != pair[1].1)
        .map(|pair| pair[1].0.as_secs_f64())
        .collect()
}

#[test]
fn a_cut_changes_the_shot_and_a_blend_does_not() {
    let track = "{ type: camera, clips: [
        { actor: a, end: 1 }, { actor: b, end: 3 }, { actor: c, start: 2, end: 4 }, { actor: c, end: 5 }, { actor: a, start: 6, end: 7 }] }";
    assert_eq!(cuts(track), [1.0, 4.0, 6.0]);
}

#[test]
fn a_cut_that_a_later_track_hides_is_not_one() {
    let over = |eases| {
        format!("{{ type: camera, clips: [{{ actor: c, start: 0.5, end: 3.5, {eases} }}] }}")
    };
    let own = "{ type: camera, clips: [{ actor: a, end: 2 }, { actor: b, end: 4 }] }";
    let nested = "{ type: control, clips: [{ sequence: two.yaml, speed: 0.5 }] }";
    for beneath in [own, nested] {
        assert_eq!(cuts(&format!("{beneath}, {}", over(""))), [0.5, 3.5]);
        assert_eq!(cuts(&format!("{beneath}, {}", over("ease_in: 1, ease_out: 1"))), [0.0; 0]);
        assert_eq!(cuts(&format!("{beneath}, {}", over("ease_in: 3"))), [2.0, 3.5]);
    }
}

#[test]
fn nested_cuts_count_through_repeats_trims_speed_reverse_and_loops() {
    let nested = |clips: &[&str]| {
        let clips: Vec<_> =
            clips.iter().map(|keys| format!("{{ sequence: two.yaml, {keys} }}")).collect();
        cuts(&format!("{{ type: control, clips: [{}] }}", clips.join(", ")))
    };
    assert_eq!(nested(&["", ""]), [1.0, 2.0, 3.0]);
    assert_eq!(nested(&["end: 0.5", "end: 1"]), [0.5]);
    assert_eq!(nested(&["clip_in: 0.5, speed: 2"]), [0.25]);
    assert_eq!(nested(&["reverse: true, end: 1.5"]), [0.5]);
    assert_eq!(nested(&["loop: true, end: 4.5"]), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(nested(&["", "start: 1.5"]), [1.0, 2.5]);
}

#[test]
fn the_shot_is_the_same_on_every_lap_and_changes_only_when_a_wait_is_left() {
    let text = format!(
        "wrap: loop{}",
        TWO_SHOTS.replace("camera,", "camera, markers: [{ type: wait, time: 1, timeout: 1 }],")
    );
    let mut show = Show::new(&text);
    let shots =
        [0.5, 1.0, 1.0, 1.0, 2.0].map(|step| show.step(step)["camera"]["shot"].as_u64().unwrap());
    assert_eq!(shots, [0, 0, 1, 0, 1]);
}

#[test]
fn the_cut_after_a_clip_that_ran_through_a_wait_changes_the_shot() {
    let text = "
actors: { a: , b: , c: }
tracks:
  - { type: control, through_waits: true, clips: [{ sequence: two.yaml, end: 0.75 }] }
  - { type: camera, clips: [{ actor: c, start: 0.75, end: 2 }], markers: [{ type: wait, time: 0.5, timeout: 1 }] }";
    let mut show = Show::of(&load(text, &[("two.yaml", TWO_SHOTS)]));
    let [a, b, c] = [0.25, 1.0, 1.0].map(|step| show.step(step)["camera"].clone());
    assert_eq!([&a["actor"], &b["actor"], &c["actor"]], ["a", "b", "c"]);
    assert!(a["shot"] != b["shot"] && b["shot"] != c["shot"]);
}

#[test]
fn the_view_never_leaps_without_a_change_of_shot() {
    let mut leaps = 0;
    for seed in 0..60 {
        let mut author = Author::new(seed, Extras { wraps: &["hold"], waits: false, jumps: false });
        let mut show = Show::of(&author.sequence());
        let mut view_at = |time: Time| {
            show.director().seek(time);
            show.0.stage_mut().refresh();
            let view = show.0.stage().driver::<CameraDriver>().unwrap().view().copied();
            view.filter(|view| view.weight() > 0.5)
        };
        for time in (1..(LENGTH * 24.0) as i64).map(|step| at(step as f64 / 24.0)) {
            let views = [time - Time::FLICK, time, time + Time::FLICK].map(&mut view_at);
            for pair in views.windows(2) {
                if let [Some(before), Some(after)] = pair
                    && (before.lens().fov - after.lens().fov).abs() > 2.0
                {
                    leaps += 1;
                    assert_ne!(
                        before.shot(),
                        after.shot(),
                        "seed {seed} at {time}\n{}",
                        author.listing()
                    );
                }
            }
        }
    }
    assert!(leaps > 50, "only {leaps} cuts were met");
}
