//! Cuts, deletions and the numbers that drags write.

use egui::{Event, Key};

use crate::desk::{CTRL, Desk};

const SCENE: &str = "\
fps: 30
actors: { a: { position: [0, 1, 4], camera: {} }, b: { position: [2, 1, 4], camera: {} } }
tracks:
  - type: audio
    name: lines
    clips:
      - { id: line, file: hail.en.wav }
      - { id: reply, file: pay.en.wav, start: after + 0.4 }
      - { id: last, file: warn.en.wav, start: after + 0.5 }
  - { type: subtitle, name: words, clips: [{ during: line, text: Hello }] }
  - { type: camera, name: shots, clips: [{ actor: a, end: 2 }, { actor: b, end: 4 }] }
";

fn desk(text: &str) -> Desk {
    Desk::with_assets(text, &["voice/hail.en.wav", "voice/pay.en.wav", "voice/warn.en.wav"])
}

#[test]
fn dragging_a_cut_rolls_it_from_either_side() {
    for edge in ["Trim the end of a", "Trim the start of b"] {
        let mut desk = desk(SCENE);
        desk.key(Key::N);
        desk.drag(edge, -0.5);
        assert_eq!(desk.text(), SCENE.replace("end: 2", "end: 1.5"));
    }
}

#[test]
fn what_names_a_clip_stays_when_that_is_deleted_or_cut() {
    for (modifiers, key) in [(egui::Modifiers::NONE, Key::Delete), (CTRL, Key::X)] {
        let mut desk = desk(SCENE);
        let (words, lines) = (desk.spans("words"), desk.spans("lines"));
        desk.click("Clip line · hail.en");
        desk.press(modifiers, key);
        assert_eq!((desk.spans("words"), &desk.spans("lines")[..]), (words, &lines[1..]));
    }
}

#[test]
fn no_drag_writes_a_long_number() {
    let handles = [
        "Trim the end of Hello",
        "Trim the end of line · hail.en",
        "Clip Hello",
        "Clip reply · pay.en",
        "Trim the start of reply · pay.en",
        "Trim the end of a",
    ];
    for fps in ["30", "24"] {
        let text = SCENE.replace("fps: 30", &format!("fps: {fps}"));
        let mut desk = desk(&text);
        // The second ends near the end of the first sound, which is on no frame.
        for (handle, by) in handles
            .into_iter()
            .flat_map(|handle| [(handle, 0.37), (handle, desk.spans("lines")[0].1 - 2.0)])
            .collect::<Vec<_>>()
        {
            desk.drag(handle, by);
            let long = desk
                .text()
                .split('.')
                .any(|rest| rest.chars().take_while(char::is_ascii_digit).count() > 3);
            assert!(!long, "{handle} by {by}:\n{}", desk.text());
            desk.press(CTRL, Key::Z);
        }
    }
}

#[test]
fn clips_go_through_the_systems_clipboard_to_another_editor() {
    let mut from = desk(SCENE);
    from.click("Clip Hello");
    from.ui.event(Event::Copy);
    from.ui.step();
    let copied =
        from.ui.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    let length = from.spans("words")[0].1;
    let mut to = Desk::new("fps: 30\n");
    for (time, text) in [("3", copied.unwrap()), ("8", "- { text: Typed, duration: 1 }".into())] {
        to.enter("Playhead", time);
        to.ui.event(Event::Paste(text));
        to.settle();
    }
    let spans = to.spans("words");
    assert!(
        spans[0].0 == 3.0 && (spans[0].1 - 3.0 - length).abs() < 1e-9 && spans[1] == (8.0, 9.0),
        "{spans:?}"
    );
}

#[test]
fn closing_the_gap_of_a_clip_of_odd_length_writes_no_long_number() {
    let scene = |next: &str| {
        format!(
            "fps: 30\ntracks:\n  - type: subtitle\n    name: words\n    clips:\n      \
             - {{ text: One, start: 1, duration: 1.216417234 }}\n      - {{ text: Two, start: {next}, duration: 1 }}\n"
        )
    };
    // The 36 whole frames of the first clip are 1.2 s.
    for (next, start) in [("4", 2.8), ("after + 0.5", 1.5)] {
        let mut desk = Desk::new(&scene(next));
        desk.click("Clip One");
        desk.press(egui::Modifiers::SHIFT, Key::Delete);
        assert_eq!(desk.spans("words")[0].0, start, "{}", desk.text());
    }
}

#[test]
fn closing_a_gap_writes_short_times_however_the_later_ones_are_tied() {
    // Each has the clips `Gone` and `Last`, and says where `Last` starts once the gap is closed.
    for (clips, last) in [
        // The next clip follows on exactly, and 5 − 1.2164 is rounded up to a frame.
        (
            &["Gone, duration: 1.216417234", "Next, duration: 1", "Last, start: 5, duration: 1"][..],
            3.8,
        ),
        // It takes the place of a clip that began at an odd time.
        (
            &["First, duration: 1.216417234", "Gone, end: 3", "Last, start: 3, duration: 1"],
            37.0 / 30.0,
        ),
        // 10 frames before 2.25 s is neither whole frames nor whole milliseconds. The first frame from there
        // at which the marker, 5.75 s later, is one or the other is at 2 s.
        (&["Gone, duration: 10f", "Last, start: 2.25, duration: 1"], 2.0),
    ] {
        let clips: String =
            clips.iter().map(|clip| format!("      - {{ text: {clip} }}\n")).collect();
        let text = format!(
            "fps: 30\ntracks:\n  - type: subtitle\n    name: words\n    clips:\n{clips}    markers: [{{ name: m, time: 8 }}]\n"
        );
        let mut desk = Desk::new(&text);
        desk.click("Clip Gone");
        desk.press(egui::Modifiers::SHIFT, Key::Delete);
        let edited = desk.text().replace("1.216417234", "");
        let numbers = edited.split(|c: char| !c.is_ascii_digit());
        assert!(numbers.map(str::len).all(|digits| digits <= 3), "{edited}");
        assert!((desk.spans("words").last().unwrap().0 - last).abs() < 1e-3, "{edited}");
        desk.press(CTRL, Key::Z);
        assert_eq!(desk.text(), text);
    }
}
