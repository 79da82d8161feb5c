use std::fs;

use crate::run::run_in;

/// What `render` writes for a sequence, in a folder that also holds `script.yaml`.
fn render(name: &str, options: &[&str], sequence: &str, script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.yaml"), script).unwrap();
    let ran = run_in(&folder, &[&["render", "-", "-o", name], options].concat(), sequence);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    fs::read_to_string(folder.path().join(name)).unwrap()
}

const TALK: &str = "
fps: 30
locale: en
tracks:
  - type: subtitle
    clips:
      - { speaker: Ada, text: { en: Ready?, fr: Prêt ? }, start: 2f, end: 2 }
      - { text: Go., start: 3661, duration: 1f }
    markers: [{ name: answer, type: wait, time: 2 }, { name: onward, type: jump, time: 3, to: 3660 }]
";

#[test]
fn cues_follow_the_run_to_the_nearest_millisecond() {
    let expected = "1\n00:00:00,067 --> 00:00:02,000\nAda: Ready?\n\n2\n00:00:04,000 --> 00:00:04,033\nGo.\n\n";
    assert_eq!(render("a.srt", &[], TALK, ""), expected);
}

#[test]
fn cue_lasts_through_a_wait_and_is_cut_to_the_part_asked_for() {
    let options = ["--script", "script.yaml", "--from", "1", "--to", "7.02", "--locale", "fr"];
    let expected = "WEBVTT\n\n1\n00:00:00.000 --> 00:00:04.000\n<v Ada>Prêt ?\n\n2\n00:00:06.000 --> 00:00:06.020\nGo.\n\n";
    assert_eq!(render("a.VTT", &options, TALK, "[{ at: 5, do: continue }]"), expected);
}

#[test]
fn overlapping_cues_keep_their_own_times() {
    let sequence = "tracks: [{ type: subtitle, clips: [{ text: a, end: 3 }] }, { type: subtitle, clips: [{ text: b, start: 1, end: 2 }] }]";
    let expected = "1\n00:00:00,000 --> 00:00:03,000\na\n\n2\n00:00:01,000 --> 00:00:02,000\nb\n\n";
    assert_eq!(render("a.srt", &[], sequence, ""), expected);
}

#[test]
fn text_never_becomes_markup_or_another_cue() {
    let sequence = r#"tracks: [{ type: subtitle, clips: [{ speaker: "A>\nB", text: "<b>1 < 2</b> &\n\n0 --> {\\an8}\e", end: 1 }] }]"#;
    let body = |text: String| text.split_once("000\n").unwrap().1.to_owned();
    assert_eq!(
        body(render("a.vtt", &[], sequence, "")),
        "<v A&gt; B>&lt;b&gt;1 &lt; 2&lt;/b&gt; &amp;\n0 --&gt; {\\an8}\\u{1b}\n\n"
    );
    let subrip = body(render("a.srt", &[], sequence, "")).replace('\u{2060}', "|");
    assert_eq!(subrip, "A>\nB: <|b>1 < 2<|/b> &\n0 -|-> {|\\an8}\\u{1b}\n\n");
}

#[test]
fn brief_line_and_text_between_angle_brackets_are_kept() {
    let sequence = "{ duration: 1, tracks: [{ type: subtitle, clips: [{ text: 1 <3 you > them, start: 103ms, duration: 4ms }] }] }";
    let expected = "1\n00:00:00,103 --> 00:00:00,107\n1 <\u{2060}3 you > them\n\n";
    assert_eq!(render("a.srt", &[], sequence, ""), expected);
}
