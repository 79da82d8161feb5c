//! Edits change only the lines that they must, in the style of those around them.

use timeline_tracks::edit::{Edit, EditSession, Item};

use super::{at, clip, edited, set, track, value};

const BLOCK: &str = "\
# The top.
fps: 30   # ours
x-owner: { name: Ana }

tracks:
  # What is said.
  - type: subtitle
    clips: # in order
      # The opening.
      - text: Hello   # loudly
        start: 1
        duration: 1

      - text: |
          Two
          lines
        start: 4
        duration: 1

  - type: subtitle
    clips: [{ text: b, start: 0, duration: 1 }]  # short

  - type: group
    tracks: []
";

fn add_clip(row: usize, start: f64) -> impl FnOnce(&EditSession) -> Edit {
    let fields = value("{ text: New, duration: 1 }");
    move |session| Edit::AddClip { track: track(session, row), start: at(start), fields }
}

#[track_caller]
fn assert_changes(text: &str, edit: impl FnOnce(&EditSession) -> Edit, changes: &[(&str, &str)]) {
    let change = |text: String, (old, new): &(&str, &str)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    };
    assert_eq!(edited(text, edit), changes.iter().fold(text.into(), change));
}

#[test]
fn set_field_keeps_the_comment_beside_it() {
    assert_changes(BLOCK, |it| set(clip(it, 0, 0), "text", "Hi, you"), &[("Hello", "Hi, you")]);
    assert_changes(BLOCK, |_| set(Item::Sequence, "fps", "24"), &[("30", "24")]);
}

#[test]
fn set_of_a_map_rewrites_only_what_differs() {
    let text =
        "actors:\n  a:\n    position:\n      - 1.0  # x\n      - 2  # y\n      - 3\n    scale: 2\n";
    let edit = |_: &_| set(Item::Sequence, "actors.a", "{ position: [1.0, 5, 3], scale: 2 }");
    assert_changes(text, edit, &[("- 2", "- 5")]);
}

#[test]
fn short_field_goes_above_the_clips() {
    let mute = |it: &EditSession| Edit::Mute { track: track(it, 0), muted: true };
    assert_changes(BLOCK, mute, &[("    clips: #", "    muted: true\n    clips: #")]);
    let unmute = |it: &EditSession| Edit::Mute { track: track(it, 0), muted: false };
    assert_eq!(edited(&edited(BLOCK, mute), unmute), BLOCK);
}

#[test]
fn new_clip_is_written_like_its_neighbour() {
    let new = "      - text: New\n        start: 2\n        duration: 1\n\n      - text: |";
    assert_changes(BLOCK, add_clip(0, 2.0), &[("      - text: |", new)]);
    assert_changes(
        BLOCK,
        add_clip(1, 2.0),
        &[("1 }]", "1 }, { text: New, start: 2, duration: 1 }]")],
    );
}

#[test]
fn first_item_turns_an_empty_list_into_lines() {
    let fields = value("{ type: signal, markers: [{ time: 1 }] }");
    let add = |it: &EditSession| Edit::AddTrack { parent: Some(track(it, 2)), index: 0, fields };
    let lines = "tracks:\n      - type: signal\n        markers:\n          - { time: 1 }\n";
    assert_changes(BLOCK, add, &[("tracks: []\n", lines)]);
}

#[test]
fn removal_keeps_the_comments_above() {
    let gone = "      - text: Hello   # loudly\n        start: 1\n        duration: 1\n\n";
    assert_changes(BLOCK, |it| Edit::Remove(clip(it, 0, 0).into()), &[(gone, "")]);
    let text = "tracks: # all\n  # the only one\n  - type: signal\nfps: 30";
    let after = edited(text, |it| Edit::Remove(track(it, 0).into()));
    assert_eq!(after, "tracks: [] # all\n  # the only one\nfps: 30");
}

#[test]
fn track_moves_into_a_group_with_its_comments() {
    let edit = |it: &EditSession| Edit::Reorder {
        track: track(it, 0),
        parent: Some(track(it, 2)),
        index: 0,
    };
    let moved = &BLOCK[BLOCK.find("  # What").unwrap()
        ..BLOCK.find("\n  - type: subtitle\n    clips: [").unwrap()];
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let inside = format!("tracks:\n{}", moved.lines().map(indent).collect::<String>());
    assert_changes(BLOCK, edit, &[(&format!("{moved}\n"), ""), ("tracks: []\n", &inside)]);
}

#[test]
fn clip_that_moves_between_brackets_keeps_its_comments() {
    let after = edited(BLOCK, |it| Edit::MoveToTrack { clip: clip(it, 0, 0), track: track(it, 1) });
    let list = "[{ text: b, start: 0, duration: 1 },\n      # The opening.\n      # loudly\n      \
        { text: Hello, start: 1, duration: 1 }]  # short";
    assert!(after.contains(list), "{after}");
}

#[test]
fn comment_between_brackets_never_swallows_what_follows() {
    let text =
        "tracks: [ # all\n  { type: signal, name: a }, # first\n  { type: signal, name: b }]";
    let after = edited(text, |it| Edit::Reorder { track: track(it, 0), parent: None, index: 1 });
    assert_eq!(
        after,
        "tracks: [ # all\n  { type: signal, name: b },\n  { type: signal, name: a } # first\n  ]"
    );
}

#[test]
fn json_stays_json() {
    let data = r#"{"tracks":[{"type":"subtitle","clips":[{"text":"a","start":0,"duration":1}]}]}"#;
    let more = data.replace("1}]", r#"1},{"text":"New","start":2,"duration":1}]"#);
    let pretty = |text: &str| format!("{:#}", text.parse::<serde_json::Value>().unwrap());
    assert_eq!(edited(data, add_clip(0, 2.0)), more);
    assert_eq!(edited(&pretty(data), add_clip(0, 2.0)), pretty(&more));
    let bare = r#"{"tracks":[{"type":"subtitle"}]}"#;
    let first = more.replace(r#"{"text":"a","start":0,"duration":1},"#, "");
    assert_eq!(edited(&pretty(bare), add_clip(0, 2.0)), pretty(&first));
}

#[test]
fn line_endings_and_a_missing_last_one_are_kept() {
    let text = "\u{feff}tracks:\r\n- type: subtitle\r\n  clips:\r\n  - { text: a, duration: 1 }";
    assert_eq!(
        edited(text, add_clip(0, 2.0)),
        format!("{text}\r\n  - {{ text: New, start: 2, duration: 1 }}")
    );
}

#[test]
fn text_block_at_the_very_end_keeps_its_value() {
    let text = "tracks:\n- type: subtitle\n  clips:\n  - duration: 1\n    text: |\n      a";
    edited(text, add_clip(0, 2.0));
    edited(&format!("{text}\n  - {{ text: b, duration: 1 }}"), |it| {
        Edit::Remove(clip(it, 0, 1).into())
    });
    edited(&format!("{}\n\n\nfps: 30\n", text.replace('|', "|+")), add_clip(0, 2.0));
}

#[test]
fn rare_yaml_can_be_edited() {
    for text in [
        "%YAML 1.2\n--- !!map\n? fps\n: !!int 30\n? name\ntracks: &t !!seq\n- type: signal\n...\n# end",
        "{ name, fps:, tracks: [type: signal] }",
        "name: a long\n  name\ntracks: [\n{ type: signal\n, name: 'it''s' },\n]\n\x1a",
        "name: >-2 # folded\n    a\n   b\rtracks:\r-   type: signal\r",
        "---\n---\ntracks:\n  -\n    # why\n    type:\n      signal\nname:   # none\n",
        "{}",
    ] {
        edited(text, |_| set(Item::Sequence, "name", "new"));
        edited(text, |_| set(Item::Sequence, "fps", "24"));
        edited(text, |_| Edit::AddTrack { parent: None, index: 0, fields: value("type: signal") });
        if text != "{}" {
            edited(text, |it| Edit::AddMarker {
                track: track(it, 0),
                time: at(1.0),
                fields: value(""),
            });
            edited(text, |it| Edit::Remove(track(it, 0).into()));
        }
    }
}

#[test]
fn comment_beside_a_removed_field_stays() {
    let text = "tracks:\n- type: signal\n  muted: true  # ask Ana\n  name: a\n";
    let after = edited(text, |it| Edit::Mute { track: track(it, 0), muted: false });
    assert_eq!(after, "tracks:\n- type: signal\n  # ask Ana\n  name: a\n");
}
