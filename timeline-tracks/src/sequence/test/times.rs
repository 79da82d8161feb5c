use super::*;

#[test]
fn clip_follows_the_one_before_and_plays_the_rest_of_its_source() {
    let sequence = clips(
        "",
        "{ length: 2 }, { length: 3, clip_in: 1, speed: 0.5 }, { start: after + 1, duration: 1 }",
    )
    .unwrap();
    assert_eq!(spans(&sequence), [(0.0, 2.0), (2.0, 6.0), (7.0, 8.0)]);
    assert_eq!(sequence.duration(), Time::from_secs(8));
}

#[test]
fn times_may_refer_forward_and_through_labels() {
    let written = "{ during: b }, { start: hit, end: b.end + 1 }, { id: b, start: 1, length: 2 }";
    let sequence = clips("fps: 24\nlabels: { hit: mid - 12f, mid: b.START + 1 }", written).unwrap();
    assert_eq!(spans(&sequence), [(1.0, 3.0), (1.5, 4.0), (1.0, 3.0)]);
    assert_eq!(sequence.time("b.end - hit").unwrap(), Time::from_millis(1500));
}

#[test]
fn what_depends_on_the_end_does_not_help_to_define_it() {
    let sequence = clips(
        "",
        "{ duration: 4 }, { start: end - 1, duration: 5 }, { duration: 1 }, { start: 0, end: end }",
    )
    .unwrap();
    assert_eq!(spans(&sequence), [(0.0, 4.0), (3.0, 8.0), (8.0, 9.0), (0.0, 4.0)]);
    assert_eq!(sequence.duration(), Time::from_secs(4));
}

#[test]
fn keys_and_markers_define_the_end_unless_muted() {
    let end =
        |track: &str| load(&format!("tracks: [{{ type: tone, {track} }}]")).unwrap().duration();
    let keys = "gain: { keys: [{ time: 3, value: 1 }, { time: end + 1, value: 0 }] }";
    assert_eq!(end(keys), Time::from_secs(3));
    assert_eq!(end("markers: [{ time: 2 }, { time: end }]"), Time::from_secs(2));
    assert_eq!(
        end(&format!("muted: true, markers: [{{ time: 2 }}], clips: [{{ duration: 1 }}], {keys}")),
        Time::ZERO
    );
}

#[test]
fn cycle_is_one_error_that_names_its_members() {
    let outcome = clips(
        "labels: { a: c.end, b: a + 1 }",
        "{ id: c, start: b, duration: 1 }, { duration: 1 }",
    );
    assert_eq!(
        errors(outcome),
        [
            "tracks[0].clips[0].duration: these times form a cycle: `c.end` → `c.start` → `b` → `a` → `c.end`"
        ]
    );
    assert_eq!(
        errors(load("duration: end + 1")),
        ["duration: these times form a cycle: `end` → `end`"]
    );
}

#[test]
fn chain_as_long_as_the_file_does_not_overflow_the_stack() {
    let labels: String = (0..20_000).map(|n| format!("  l{n}: l{} + 1\n", n + 1)).collect();
    let sequence = load(&format!("duration: l0\nlabels:\n{labels}  l20000: 0")).unwrap();
    assert_eq!(sequence.duration(), Time::from_secs(20_000));
}

#[test]
fn every_wrong_time_is_reported_once_and_what_follows_from_it_is_not() {
    let written = "{ start: hti, duration: 1 }, { duration: 1 }, { start: 0, duration: -1 }, { start: 2, end: 1 }, \
        { start: 0 }, { start: 0, durration: 1 }, { start: 0, length: 1, clip_in: 2 }, { start: 3e8, duration: 3e8 }, \
        { start: 0, duration: 1, speed: 0, ease_in: 1 }";
    let expected = [
        "tracks[0].clips[0].start: unknown label `hti`",
        "tracks[0].clips[2].duration: a duration cannot be negative, and this is -1 s",
        "tracks[0].clips[3].end: the clip ends at 1 s, before its start at 2 s, so its duration is negative",
        "tracks[0].clips[4]: this clip has no length of its own",
        "tracks[0].clips[5].durration: unknown key `durration`",
        "tracks[0].clips[6].clip_in: `clip_in` is past the end of the source, at 1 s",
        "tracks[0].clips[7].duration: this is out of range: times must be within ±10 years",
        "tracks[0].clips[8].speed: a clip's speed is from 0.001 to 1000, not `0`",
    ];
    assert_eq!(errors(clips("labels: { hit: 1 }", written)), expected);
}

#[test]
fn times_follow_the_length_of_the_locales_source() {
    let text = "locale: en\ntracks: [{ type: tone, clips: [{ length: { fr: 3, en: 2 } }, { duration: 1 }] }]";
    let loader = loader([("main.yaml", text)]);
    let end = |locale| {
        loader.clone().with_locale(locale).load("main.yaml").unwrap().duration().as_secs_f64()
    };
    assert_eq!([end("en"), end("fr"), end("fr-CA"), end("de")], [3.0, 4.0, 4.0, 3.0]);
    assert_eq!(loader.load("main.yaml").unwrap().duration(), Time::from_secs(3));
}

#[test]
fn check_finds_an_error_that_only_one_locale_has() {
    let text = "locale: en\ntracks: [{ type: tone, clips: [{ length: { en: 2, fr: 0.5 }, clip_in: 1 }, { length: { en: 1 } }] }]";
    let loader = loader([("main.yaml", text)]);
    assert!(loader.load("main.yaml").is_ok());
    let expected = [
        "tracks[0].clips[1].length: missing locale: nothing is given here for `fr`",
        "tracks[0].clips[0].clip_in: `clip_in` is past the end of the source, at 0.5 s",
    ];
    assert_eq!(messages(&loader.check(&loader.document("main.yaml").unwrap())), expected);
}

#[test]
fn label_with_a_bad_value_is_one_error_however_often_it_is_used() {
    let outcome = clips("fps: 30 FPS\nlabels: { a: [1] }", "{ start: a, duration: a }");
    assert_eq!(errors(outcome), ["labels.a: expected a time, found a list"]);
}
