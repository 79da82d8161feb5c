//! A moved time keeps its names, its unit and its spacing.

use timeline_tracks::edit::{Edit, format_value};

use super::{at, clip, edited, open, set, value};

fn file(fps: &str, start: &str) -> String {
    format!(
        "fps: {fps}\nlabels: {{ impact: 2, door: 1, door-2: 5, cafe\u{301}: 3, 着地: 4 }}\n\
         tracks: [{{ type: subtitle, clips: [{{ text: a, start: {start}, duration: 1 }}] }}]"
    )
}

#[track_caller]
fn assert_moves(fps: &str, old: &str, frames: i64, new: &str) {
    let after = edited(&file(fps, old), |session| {
        let start = session.view().tracks()[0].clips()[0].start();
        let start = start + session.sequence().fps().time_of(frames);
        Edit::MoveClip { clip: clip(session, 0, 0), start }
    });
    assert_eq!(after, file(fps, new));
}

#[test]
fn offset_from_a_name_takes_the_change() {
    for (old, frames, new) in [
        ("impact + 2f", 1, "impact + 3f"),
        ("impact+2f", -5, "impact-3f"),
        ("impact - 2 frames", 3, "impact + 1 frames"),
        ("impact − 2f", -1, "impact − 3f"),
        ("impact + 2f", -2, "impact"),
        ("impact", 1, "impact + 1f"),
        ("impact", -15, "impact - 0.5"),
        ("impact + 0.5", 15, "impact + 1"),
        ("2f + impact", 1, "3f + impact"),
        ("impact + 1 + 2f", 1, "impact + 1 + 3f"),
        ("after", 1, "after + 1f"),
        ("'impact + 2f'", 1, "'impact + 3f'"),
        ("cafe\u{301} + 2f", 1, "cafe\u{301} + 3f"),
        ("着地 + 2f", 1, "着地 + 3f"),
        ("door-2", 30, "door-2 + 1"),
        ("door-1", -30, "door-1 - 1"),
    ] {
        assert_moves("30", old, frames, new);
    }
}

#[test]
fn literal_keeps_its_unit_where_that_is_exact() {
    for (old, frames, new) in [
        ("36f", 24, "60f"),
        ("2.5f", 1, "3.5f"),
        ("1.5", 15, "2"),
        ("1.50", 15, "2.00"),
        ("\"1.5\"", 3, "\"1.6\""),
        ("1.5 s", 3, "1.6 s"),
        ("250ms", 3, "350ms"),
        ("1.5", 1, "46f"),
        ("1.51", 1, "1.543333333"),
        ("0.5", -30, "-0.5"),
        ("00:00:01:29", 1, "00:00:02:00"),
        ("0:59:59:29", 2, "1:00:00:01"),
    ] {
        assert_moves("30", old, frames, new);
    }
}

#[test]
fn drop_frame_timecode_skips_its_labels() {
    assert_moves("29.97", "00:00:59;29", 1, "00:01:00;02");
    assert_moves("29.97", "00:09:59;29", 1, "00:10:00;00");
    assert_moves("29.97", "00:11:00;02", -1, "00:10:59;29");
    assert_moves("59.94", "00:00:59;59", 1, "00:01:00;04");
}

#[test]
fn new_length_counts_frames_beside_a_start_that_does() {
    let text =
        "fps: 30\ntracks: [{ type: audio, clips: [{ file: assets/music.wav, start: 30f }] }]";
    let edge = timeline_tracks::edit::Edge::End;
    let after = edited(text, |it| Edit::Trim { clip: clip(it, 0, 0), edge, to: at(2.0) });
    assert_eq!(after, text.replace("30f", "30f, duration: 30f"));
}

#[test]
fn any_text_is_written_so_that_it_reads_back() {
    let texts = [
        "true",
        "1e3",
        "0x1F",
        "null",
        "~",
        "a: b",
        "a #b",
        "- a",
        "a, b",
        "[a",
        "*a",
        "&a",
        "!a",
        "it's",
        "\"q\"",
        "a\nb",
        " a ",
        "a\\b",
        "é 着地 🎬",
        "a\u{85}b",
        "<<",
        "---",
        "12:30",
        "?",
    ];
    for old in [
        "tracks:\n- type: subtitle\n  clips:\n  - duration: 1\n    text: a\n",
        "tracks: [{ type: subtitle, clips: [{ duration: 1, text: 'a' }] }]",
        "tracks: [{ type: subtitle, clips: [{ duration: 1, text: a }] }]",
        r#"{"tracks":[{"type":"subtitle","clips":[{"duration":1,"text":"a"}]}]}"#,
    ] {
        for text in texts {
            let (field, new) = ("text".into(), text.into());
            edited(old, |it| Edit::Set { item: clip(it, 0, 0).into(), field, value: new });
            assert_eq!(value(&format_value(&text.into())), text.into());
        }
    }
}

#[test]
fn new_id_reaches_the_times_that_name_it() {
    let text = "labels: { big-a.end: 1, x: big-a.end + a.END - a.start }\nx-note: { time: a.end }\n\
        tracks:\n- { type: subtitle, clips: [{ id: a, text: a.end, duration: 1 }] }\n\
        - { type: subtitle, clips: [{ text: b, during: a }] }";
    let mut session = open(text);
    session.apply(set(clip(&session, 0, 0), "id", "line")).unwrap();
    let renamed = text.replace("+ a.END - a.start", "+ line.end - line.start");
    assert_eq!(
        session.text(),
        renamed.replace("id: a", "id: line").replace("during: a", "during: line")
    );
}
