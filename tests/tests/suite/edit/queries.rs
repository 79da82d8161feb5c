//! What a tool draws from.

use timeline_tracks::edit::{Edge, Edit, Item, SnapTarget, parse_value};

use super::{at, clip, open, track};

const SCENE: &str = "\
labels: { hit: 2.5 }
tracks:
  - type: group
    name: sound
    muted: true
    tracks:
      - type: audio
        clips:
          - file: assets/music.wav  # thème
            start: 1
            duration: 1
            speed: 2
            volume: { keys: [{ time: 0, value: 0 }, { time: 1, value: -20dB }] }
  - type: subtitle
    clips:
      - { text: é, start: 2, end: 5 }
      - { text: a, start: 0, end: 3, ease_in: { duration: 1, curve: linear } }
    markers: [{ name: cue, time: 4 }]
";

#[test]
fn rows_include_groups_and_what_is_muted() {
    let session = open(SCENE);
    let rows = session.view().tracks().iter();
    let rows =
        rows.map(|it| (it.name(), it.depth(), it.is_muted(), it.takes_clips(), it.clips().len()));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            ("sound", 0, true, false, 0),
            ("audio 1", 1, true, true, 1),
            ("subtitle 2", 0, false, true, 2)
        ]
    );
    let names = session.view().field_names(clip(&session, 1, 0).into());
    assert!(names.contains(&"file") && names.contains(&"ease_in") && !names.contains(&"text"));
}

#[test]
fn blends_and_weights_come_from_overlaps_and_eases() {
    let session = open(SCENE);
    let lane = &session.view().tracks()[2];
    let [blend] = &*lane.blends() else { panic!() };
    assert_eq!((blend.from, blend.to), (clip(&session, 2, 1), clip(&session, 2, 0)));
    assert_eq!(blend.span, at(2.0)..at(3.0));
    let weights = [(0.0, 0.0), (0.5, 0.5), (1.0, 1.0), (2.0, 1.0), (2.5, 0.5), (3.0, 0.0)];
    assert_eq!(lane.clips()[1].weights(2), weights.map(|(time, weight)| (at(time), weight)));
    assert_eq!(lane.clips_in(at(3.0)..at(9.0)).map(|it| it.id()).collect::<Vec<_>>(), [blend.to]);
}

#[test]
fn clip_keys_are_in_local_time_and_decibels_are_factors() {
    let session = open(SCENE);
    let curve = session.view().curves_of(clip(&session, 1, 0).into()).next().unwrap();
    assert_eq!((curve.field().to_string(), curve.width()), ("volume".into(), 1));
    assert_eq!(
        curve.samples(0, at(0.0)..at(1.0), 3),
        [(at(0.0), 0.0), (at(0.5), 0.05), (at(1.0), 0.1)]
    );
    assert_eq!(
        (curve.to_sequence_time(at(1.0)), curve.to_curve_time(at(1.25))),
        (Some(at(1.5)), at(0.5))
    );
}

#[test]
fn waveform_is_the_peak_of_the_files_samples() {
    let session = open(
        "tracks: [{ type: audio, volume: 0.5, clips: [{ file: assets/music.wav, start: 1, end: 2 }] }]",
    );
    let mut wav = hound::WavReader::open(timeline_fixtures::path("assets/music.wav")).unwrap();
    let second = wav.spec().sample_rate as usize * usize::from(wav.spec().channels);
    let peak =
        wav.samples::<i16>().take(second).map(|it| it.unwrap().unsigned_abs()).max().unwrap();
    let peaks = session.view().waveform(clip(&session, 0, 0), at(0.0)..at(3.0), 3).unwrap();
    assert_eq!(peaks, [0.0, f32::from(peak) / 65_536.0, 0.0]);
}

#[test]
fn snapping_leaves_out_what_is_moving() {
    let session = open(SCENE);
    let (view, moving) = (session.view(), [track(&session, 0).into(), clip(&session, 2, 0).into()]);
    let times: Vec<_> = view.snap_points(&moving).iter().map(|it| it.time.as_secs_f64()).collect();
    assert_eq!(times, [0.0, 0.0, 2.5, 3.0, 4.0, 5.0]);
    let snap = |time| view.snap(at(time), at(0.2), &moving).map(|point| point.target);
    assert_eq!(snap(2.9), Some(SnapTarget::Clip(clip(&session, 2, 1), Edge::End)));
    assert_eq!((snap(2.4), snap(2.0)), (Some(SnapTarget::Label("hit".into())), None));
    assert!(matches!(view.snap(at(1.45), at(0.1), &[]).unwrap().target, SnapTarget::Key(_)));
}

#[test]
fn source_spans_and_warnings_follow_the_edited_text() {
    let mut session = open(SCENE);
    session.apply(super::set(Item::Sequence, "duration", "4.5")).unwrap();
    session.apply(Edit::Reorder { track: track(&session, 2), parent: None, index: 0 }).unwrap();
    let view = session.view();
    let line = view.source_span(clip(&session, 0, 0).into()).unwrap();
    assert_eq!(&session.text()[line.bytes], "{ text: é, start: 2, end: 5 }");
    assert_eq!((line.line, line.column, line.end_line), (6, 9, 6));
    let sound = view.source_span(clip(&session, 2, 0).into()).unwrap();
    assert_eq!((sound.line, sound.column, sound.end_line), (15, 13, 19));
    let warning = session.sequence().warnings().iter().next().unwrap();
    assert_eq!(warning.location().map(|it| (it.line(), it.column())), Some((6, 9)));
}

#[test]
fn typed_value_with_a_fault_is_refused() {
    assert!(parse_value("{ a: 0,5 }").unwrap_err().to_string().contains("decimal comma"));
    assert!(parse_value("[1, 2").is_err());
}
