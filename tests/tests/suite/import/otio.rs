//! OpenTimelineIO.

use serde_json::{Value, json};
use timeline_tracks::files::import::Importer;
use timeline_tracks::stage::Run;
use timeline_tracks::{Sequence, Time};

use super::{facts, import, is_near, items};

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_track_clip_and_marker_is_found_again() {
    let shared = timeline_tests::shared();
    let folder = shared.join("corpus/otio");
    for (file, facts) in facts(&folder) {
        let (imported, sequence) = import(&Importer::new(), &folder.join(&file));
        assert!(
            sequence.name() == facts["name"] && is_near(sequence.duration(), &facts["duration"]),
            "{file}"
        );
        let all = sequence.timeline().tracks();
        let tracks: Vec<_> = all
            .iter()
            .filter(|track| !track.name().ends_with("dissolves") && &**track.kind() != "signal")
            .collect();
        let kinds: Vec<_> = items(&facts["tracks"])
            .map(|track| if track["kind"] == "Audio" { "audio" } else { "camera" })
            .collect();
        assert_eq!(tracks.iter().map(|track| &**track.kind()).collect::<Vec<_>>(), kinds, "{file}");

        assert_eq!(
            tracks.iter().map(|track| track.clips().len()).sum::<usize>(),
            items(&facts["clips"]).count(),
            "{file}"
        );
        for fact in items(&facts["clips"]) {
            let whole = json!([
                fact["start"],
                fact["start"].as_f64().unwrap() + fact["duration"].as_f64().unwrap()
            ]);
            let span = if fact["visible"].is_null() { &whole } else { &fact["visible"] };
            let clips = tracks[fact["track_index"].as_u64().unwrap() as usize].clips();
            let clip = clips
                .iter()
                .find(|clip| is_near(clip.start(), &span[0]) && is_near(clip.end(), &span[1]));
            let clip = clip.unwrap_or_else(|| panic!("{file}: {fact}"));
            let speed: f64 = items(&fact["time_effects"])
                .map(|effect| effect["time_scalar"].as_f64().unwrap())
                .product();
            assert!(
                **clip.name() == *fact["name"].as_str().unwrap()
                    && is_near(clip.clip_in(), &fact["source_start"]),
                "{file}: {fact}"
            );
            assert!(
                (clip.speed().as_f64() - speed.max(0.001)).abs() < 1e-12 && !clip.blends_in(),
                "{file}: {fact}"
            );
        }
        let markers: Vec<_> = all.iter().flat_map(|track| track.markers()).collect();
        let (inside, trimmed): (Vec<_>, Vec<_>) = items(&facts["markers"])
            .partition(|it| it["timeline_start"].as_f64() <= facts["duration"].as_f64());
        assert_eq!(markers.len(), inside.len(), "{file}");
        let is_noted = imported.notes().iter().any(|note| note.contains("trimmed away"));
        assert!(is_noted || trimmed.is_empty(), "{file}");
        for fact in inside {
            assert!(
                markers.iter().any(|marker| is_near(marker.time(), &fact["timeline_start"])
                    && (fact["name"] == "" || **marker.name() == *fact["name"].as_str().unwrap())),
                "{file}: {fact}"
            );
        }
    }
}

fn range(start: f64, duration: f64) -> Value {
    json!({ "start_time": { "value": start * 24.0, "rate": 24 }, "duration": { "value": duration * 24.0, "rate": 24 } })
}

fn clip(name: &str, start: f64, duration: f64) -> Value {
    json!({ "OTIO_SCHEMA": "Clip.9", "name": name, "source_range": range(start, duration), "from_the_future": [1] })
}

fn edit(kind: &str, children: Value) -> (Vec<String>, Sequence) {
    let folder = tempfile::tempdir().unwrap();
    let track =
        json!({ "OTIO_SCHEMA": "Track.1", "name": "one", "kind": kind, "children": children });
    let timeline = json!({ "OTIO_SCHEMA": "Timeline.1", "tracks": { "OTIO_SCHEMA": "Stack.1", "children": [track] } });
    std::fs::write(folder.path().join("edit.otio"), timeline.to_string()).unwrap();
    std::fs::copy(timeline_fixtures::path("assets/chime.wav"), folder.path().join("my chime.wav"))
        .unwrap();
    let (imported, sequence) = import(&Importer::new(), &folder.path().join("edit.otio"));
    (imported.notes().to_vec(), sequence)
}

#[test]
fn a_dissolve_cross_fades_over_its_cut_and_leaves_the_clips_as_they_are() {
    let offset = |seconds: f64| json!({ "value": seconds * 24.0, "rate": 24 });
    let dissolve = json!({ "OTIO_SCHEMA": "Transition.1", "transition_type": "SMPTE_Dissolve", "in_offset": offset(0.5), "out_offset": offset(1.5) });
    let (notes, sequence) =
        edit("Video", json!([clip("a", 0.0, 2.0), dissolve, clip("b", 5.0, 2.0)]));
    assert!(notes.is_empty(), "{notes:?}");
    let frame = Run::frame_at(&sequence, Time::from_secs(2)).unwrap();
    let clips: Vec<_> = frame.tracks[1]
        .clips
        .iter()
        .map(|clip| (clip.name.as_str(), clip.local_time, clip.weight))
        .collect();
    assert_eq!(clips, [("a", 2.0, 0.75), ("b", 5.0, 0.25)]);
    assert_eq!(sequence.timeline().tracks()[0].clips()[1].start(), Time::from_secs(2));
}

#[test]
fn a_sound_is_found_beside_the_edit_and_trimmed_from_its_own_start() {
    let mut found = clip("chime", 3600.25, 0.5);
    found["media_reference"] = json!({ "target_url": "file://localhost/D%3a/media/my%20chime.wav", "available_range": range(3600.0, 2.0) });
    let mut missing = clip("far", 0.0, 1.0);
    missing["media_reference"] = json!({ "target_url": "https://example.org/far.wav" });
    let (notes, sequence) = edit("Audio", json!([found, missing]));
    assert_eq!(sequence.timeline().tracks()[0].clips()[0].clip_in(), Time::from_millis(250));
    assert_eq!(
        notes,
        [
            "clip `far`: its sound is a placeholder: `https://example.org/far.wav` is a URL, and none is ever fetched"
        ]
    );
}

#[test]
fn any_name_stays_the_text_that_it_was() {
    let names = [
        "true",
        "1.50",
        "a: b",
        "#1, [x]",
        "\"q\" \\",
        "~",
        "- 日本語",
        "tab\there",
        "0,5",
        "null",
    ];
    let (_, sequence) = edit("Video", names.iter().map(|name| clip(name, 0.0, 1.0)).collect());
    assert_eq!(
        sequence.timeline().tracks()[0]
            .clips()
            .iter()
            .map(|clip| &**clip.name())
            .collect::<Vec<_>>(),
        names
    );
}

#[test]
fn a_disabled_clip_is_kept_on_a_muted_track_and_an_unknown_item_leaves_a_gap() {
    let (mut disabled, mut unknown) = (clip("off", 0.0, 1.0), clip("new", 0.0, 2.0));
    (disabled["enabled"], unknown["OTIO_SCHEMA"]) = (json!(false), json!("Hologram.1"));
    let (notes, sequence) = edit("Video", json!([disabled, unknown, clip("on", 0.0, 1.0)]));
    let tracks = sequence
        .timeline()
        .tracks()
        .iter()
        .map(|track| (track.is_muted(), track.clips()[0].start().as_secs_f64()));
    assert_eq!((tracks.collect::<Vec<_>>(), notes.len()), (vec![(false, 3.0), (true, 0.0)], 1));
}

#[test]
fn markers_of_disabled_clips_and_of_trimmed_parts_do_not_fire() {
    let marker =
        |name, start, length| json!({ "name": name, "marked_range": range(start, length) });
    let (mut on, mut off) = (clip("on", 10.0, 2.0), clip("off", 0.0, 5.0));
    on["markers"] = json!([
        marker("before", 1.0, 0.0),
        marker("across", 9.0, 2.0),
        marker("inside", 11.0, 0.0),
        marker("after", 13.0, 0.0)
    ]);
    (off["enabled"], off["markers"]) = (json!(false), json!([marker("off", 1.0, 0.0)]));
    let (notes, sequence) = edit("Video", json!([on, off]));
    let markers = sequence.timeline().tracks()[0].markers();
    let markers: Vec<_> =
        markers.iter().map(|it| (&**it.name(), it.time().as_secs_f64())).collect();
    assert_eq!((markers, notes.len()), (vec![("across", 0.0), ("inside", 1.0)], 2));
}

#[test]
fn a_disabled_transition_is_a_cut() {
    let half = json!({ "value": 12, "rate": 24 });
    let off = json!({ "OTIO_SCHEMA": "Transition.1", "enabled": false, "in_offset": half, "out_offset": half });
    let (_, sequence) = edit("Video", json!([clip("a", 0.0, 2.0), off, clip("b", 5.0, 2.0)]));
    assert_eq!(sequence.timeline().tracks().len(), 1);
}

fn with_media(name: &str, start: f64, url: &str) -> Value {
    let mut clip = clip(name, start, 0.25);
    clip["media_reference"] = json!({ "target_url": url });
    clip
}

#[test]
fn clips_of_one_name_share_an_actor_only_if_they_share_their_media() {
    let clips = ["a.mov", "b.mov", "a.mov"].map(|url| with_media("take", 0.0, url));
    let (_, sequence) = edit("Video", json!(clips));
    for (millis, name) in [(0, "take"), (300, "take 2"), (600, "take")] {
        let frame = Run::frame_at(&sequence, Time::from_millis(millis)).unwrap();
        assert_eq!(json!(frame.sections["camera"])["actor"], name);
    }
}

#[test]
fn any_spelling_of_a_sounds_url_finds_it_and_a_timecode_past_its_end_is_warned_of() {
    let urls =
        ["my chime.wav", "my%20chime.wav", "file:/x/my%20chime.wav", "file:///C:/my chime.wav"];
    assert_eq!(edit("Audio", json!(urls.map(|url| with_media("a", 0.0, url)))).0, [""; 0]);
    let (notes, _) = edit("Audio", json!([with_media("a", 3601.0, urls[0])]));
    assert!(notes[0].starts_with("clip `a`: it is silent: it starts 3601.000 s into a file"));
}

#[test]
fn numbers_that_are_not_finite_may_be_in_metadata() {
    let text = clip("\" NaN", 0.0, 1.0).to_string().replace("[1]", "[NaN, -Infinity, Inf]");
    let imported = Importer::new().import_contents("a.otio", text.as_bytes(), "a.yaml").unwrap();
    assert!(imported.text().contains("NaN"), "{}", imported.text());
}

fn nested(kind: &str, children: Value, seen: Value) -> Value {
    let track = json!({ "OTIO_SCHEMA": "Track.1", "kind": kind, "children": children });
    json!({ "OTIO_SCHEMA": "Stack.1", "children": [track], "source_range": seen })
}

#[test]
fn a_nested_stack_keeps_its_sound_and_trims_a_reversed_clip_from_its_end() {
    let mut back = with_media("back", 0.0, "my chime.wav");
    back["effects"] = json!([{ "OTIO_SCHEMA": "LinearTimeWarp.1", "time_scalar": -1 }]);
    let (_, sequence) = edit("Video", json!([nested("Audio", json!([back]), range(0.0, 0.125))]));
    let track = sequence.timeline().tracks().last().unwrap();
    let first = track.clips()[0].local_time_at(Time::ZERO);
    assert_eq!((&**track.kind(), first), ("audio", Time::from_millis(250)));
}

#[test]
fn a_dissolve_stays_inside_the_stack_that_trims_it_and_a_stacks_speed_is_warned_of() {
    let half = json!({ "value": 12, "rate": 24 });
    let dissolve = json!({ "OTIO_SCHEMA": "Transition.1", "in_offset": half, "out_offset": half });
    let mut stack = nested(
        "Video",
        json!([clip("a", 1.0, 2.0), dissolve, clip("b", 1.0, 2.0)]),
        range(1.75, 2.0),
    );
    let (_, sequence) = edit("Video", json!([clip("x", 0.0, 2.0), stack]));
    assert_eq!(sequence.timeline().tracks()[1].clips()[0].start(), Time::from_secs(2));
    stack["effects"] = json!([{ "OTIO_SCHEMA": "LinearTimeWarp.1", "time_scalar": 2 }]);
    assert!(edit("Video", json!([stack])).0.iter().any(|it| it.contains("their cuts stay")));
}
