//! Subtitle tracks, and locales.

use serde_json::json;
use timeline_tests::story::{Show, assert_refused, at, load, loader, sample};
use timeline_tracks::Stage;
use timeline_tracks::stage::Play;
use timeline_tracks::tracks::subtitle::SubtitleDriver;

#[test]
fn lines_show_by_track_and_then_by_start() {
    let text = "
duration: 5
tracks:
  - { type: subtitle, clips: [{ text: second, start: 2, end: 4 }, { text: first, speaker: Ada, start: 1, end: 3 }] }
  - { type: subtitle, clips: [{ text: '<i>1984</i>', start: 0.5, end: 3 }] }";
    let (first, second) = (
        json!({ "text": "first", "speaker": "Ada" }),
        json!({ "text": "second", "speaker": null }),
    );
    let aside = json!({ "text": "<i>1984</i>", "speaker": null });
    let found = sample(&load(text, &[]), "/subtitles", &[0.0, 2.5, 3.0, 4.0]);
    assert_eq!(found, json!([[], [first, second, aside], [second], []]));
}

#[test]
fn a_frame_has_a_camera_and_subtitles_between_its_properties_and_its_events() {
    let frame = Show::new("duration: 1").step(0.0);
    let keys: Vec<_> =
        frame.as_object().unwrap().keys().skip_while(|key| *key != "properties").collect();
    assert_eq!(keys, ["properties", "camera", "subtitles", "events"]);
    assert_eq!((&frame["camera"], &frame["subtitles"]), (&json!(null), &json!([])));
}

#[test]
fn a_question_stays_on_screen_during_its_wait_and_the_answer_does_not_show() {
    let mut show = Show::new(
        "
tracks:
  - type: subtitle
    clips: [{ id: ask, text: Well?, duration: 2 }, { text: Good., duration: 2 }]
    markers: [{ type: wait, time: ask.end }]",
    );
    assert_eq!(show.step(9.0)["subtitles"], json!([{ "text": "Well?", "speaker": null }]));
    show.director().continue_wait(None).unwrap();
    assert_eq!(show.step(0.0)["subtitles"], json!([{ "text": "Good.", "speaker": null }]));
}

#[test]
fn a_host_reads_every_directors_lines_with_their_weights_until_the_release() {
    let line = |text| {
        load(
            &format!(
                "wrap: none\ntracks: [{{ type: subtitle, clips: [{{ text: {text}, end: 4, ease_in: 2 }}] }}]"
            ),
            &[],
        )
    };
    let mut stage = Stage::new();
    stage.play_with(&line("high"), &Play::new().priority(1)).unwrap();
    stage.play(&line("low")).unwrap();
    stage.advance(at(1.0));
    let shown = stage.driver::<SubtitleDriver>().unwrap().subtitles();
    let shown: Vec<_> = shown.iter().map(|line| (line.text(), line.weight())).collect();
    assert_eq!(shown, [("low", 0.5), ("high", 0.5)]);
    stage.advance(at(3.0));
    assert_eq!(stage.driver::<SubtitleDriver>().unwrap().subtitles(), []);
}

#[test]
fn a_locale_picks_texts_speakers_tracks_and_nested_files_and_times_follow() {
    let main = "
locale: en
tracks:
  - { type: control, clips: [{ id: intro, sequence: { en: short.yaml, fr: long.yaml } }] }
  - type: subtitle
    clips: [{ during: intro, text: { en: Halt, fr: Halte }, speaker: { en: Guard, fr: Garde } }]
  - { type: subtitle, locale: fr, clips: [{ during: intro, text: SORTIE }] }";
    let files = [("main.yaml", main), ("short.yaml", "duration: 1"), ("long.yaml", "duration: 3")];
    let english = json!([[{ "text": "Halt", "speaker": "Guard" }]]);
    let french =
        json!([[{ "text": "Halte", "speaker": "Garde" }, { "text": "SORTIE", "speaker": null }]]);
    for (locale, length, expected) in
        [("en", 1.0, &english), ("fr-CA", 3.0, &french), ("de", 1.0, &english)]
    {
        let sequence = loader(&files).with_locale(locale).load("main.yaml").unwrap();
        assert_eq!(sequence.duration(), at(length), "{locale}");
        assert_eq!(&sample(&sequence, "/subtitles", &[0.5]), expected, "{locale}");
    }
}

#[test]
fn a_line_needs_text_a_length_and_the_sequences_own_locale() {
    let line = |keys| format!("locale: en\ntracks: [{{ type: subtitle, clips: [{{ {keys} }}] }}]");
    assert_refused(&line("duration: 1"), &[], &["`text`"]);
    assert_refused(&line("text: Hello"), &[], &["no length"]);
    assert_refused(&line("duration: 1, text: { fr: Salut }"), &[], &["locale `en`"]);
}

/// The lines at the start of the first of `files`.
fn lines_in(locale: Option<&str>, files: &[(&str, &str)]) -> Vec<String> {
    let loader = locale.into_iter().fold(loader(files), |it, locale| it.with_locale(locale));
    let frames = sample(&loader.load(files[0].0).unwrap(), "/subtitles", &[0.0]);
    frames[0].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().into()).collect()
}

#[test]
fn of_one_type_only_the_tracks_of_the_nearest_locale_play() {
    let main = "
tracks:
  - { type: subtitle, locale: fr, clips: [{ id: line, text: Bonjour, duration: 1 }] }
  - { type: subtitle, locale: fr-CA, clips: [{ id: line, text: Allo, duration: 1 }] }
  - { type: control, locale: fr, clips: [{ sequence: sign.yaml }] }";
    let sign = "tracks: [{ type: subtitle, clips: [{ text: SORTIE, duration: 1 }] }]";
    let files = [("main.yaml", main), ("sign.yaml", sign)];
    assert_eq!(lines_in(Some("fr-CA"), &files), ["Allo", "SORTIE"]);
    assert_eq!(lines_in(Some("fr-BE"), &files), ["Bonjour", "SORTIE"]);
    for keys in ["fr-CA, muted: true", "fr-CA, if: rude"] {
        let main = main.replace("fr-CA", keys).replace("id: line, ", "");
        assert_eq!(
            lines_in(Some("fr-CA"), &[("main.yaml", &main), files[1]]),
            ["Bonjour", "SORTIE"]
        );
    }
}

#[test]
fn the_default_locale_is_the_first_written_and_holds_for_every_file() {
    let line = |text| format!("{{ type: subtitle, clips: [{{ text: {text}, duration: 1 }}] }}");
    let (hello, bye) = (line("{ en: Hello, fr: Bonjour }"), line("{ fr: Adieu, en: Bye }"));
    let sign = line("SORTIE").replace("subtitle,", "subtitle, locale: fr,");
    let nest = |file| format!("{{ type: control, clips: [{{ sequence: {file} }}] }}");
    let (first, second) = (format!("tracks: [{hello}]"), format!("tracks: [{sign}, {bye}]"));
    let own = format!("{{ locale: en, tracks: [{bye}] }}");
    for (tracks, expected) in [
        (format!("{hello}, {sign}"), &["Hello"][..]),
        (format!("{hello}, {}", sign.replace("fr", "en-US")), &["Hello", "SORTIE"]),
        (format!("{sign}, {hello}"), &["SORTIE", "Bonjour"]),
        (format!("{hello}, {}", nest("second.yaml")), &["Hello", "Bye"]),
        (format!("{}, {}", nest("first.yaml"), nest("second.yaml")), &["Hello", "Bye"]),
        (format!("{}, {bye}", nest("own.yaml")), &["Bye", "Bye"]),
    ] {
        let main = format!("tracks: [{tracks}]");
        let files = [
            ("main.yaml", &*main),
            ("first.yaml", &first),
            ("second.yaml", &second),
            ("own.yaml", &own),
        ];
        assert_eq!(lines_in(None, &files), expected, "{tracks}");
    }
}
