use timeline_core::timeline::MarkerKind;

use super::*;
use crate::document::Value;

#[test]
fn groups_and_layers_flatten_in_order_and_pass_on_their_flags() {
    let text = "
actors: { fox: }
tracks:
  - type: FOLDER
    muted: true
    tracks: [{ type: tone, layers: [{ name: inner }] }]
  - { type: tone, actor: fox, through_waits: true, layers: [{}, { through_waits: false }] }";
    let sequence = load(text).unwrap();
    let row = |track: &Track| {
        let target = track.output().and_then(|output| output.target()).unwrap_or("-");
        format!("{} {target} {} {}", track.name(), track.is_muted(), track.runs_through_waits())
    };
    let expected = [
        "tone 1 - true false",
        "inner - true false",
        "tone 3 fox false true",
        "tone 4 fox false true",
        "tone 5 fox false false",
    ];
    assert_eq!(sequence.timeline().tracks().iter().map(row).collect::<Vec<_>>(), expected);
}

#[test]
fn mistake_in_an_inherited_key_is_reported_once() {
    let text = "actors: { fox: }\ntracks: [{ type: tone, actor: fxo, layers: [{}, {}] }]";
    assert_eq!(errors(load(text)), ["tracks[0].actor: unknown actor `fxo`"]);
}

#[test]
fn id_shared_between_locales_means_the_clip_that_plays() {
    let text = "
locale: en
duration: line.end
tracks:
  - { type: tone, locale: fr, clips: [{ id: line, duration: 3 }] }
  - { type: tone, locale: en, clips: [{ id: line, duration: 2 }] }";
    let in_locale = |locale| {
        let sequence = loader([("main.yaml", text)]).with_locale(locale).load("main.yaml").unwrap();
        (
            sequence.duration().as_secs_f64(),
            sequence.timeline().tracks().iter().map(Track::is_muted).collect::<Vec<_>>(),
        )
    };
    assert_eq!(in_locale("fr"), (3.0, vec![false, true]));
    assert_eq!(in_locale("de"), (2.0, vec![true, false]));
}

#[test]
fn markers_of_each_type_keep_their_options() {
    let text = "
duration: 9
tracks:
  - type: tone
    markers:
      - { name: a, time: 1, payload: { n: 0.50 }, once: yes }
      - { type: Wait, time: 2, timeout: 500ms, choices: { left: 3, right: end }, default: right }
      - { type: jump, time: 4, to: 1, times: 2, if: not done }";
    let sequence = load(text).unwrap();
    let [signal, wait, jump] = sequence.timeline().tracks()[0].markers() else { panic!() };
    assert!(signal.is_once() && signal.kind() == MarkerKind::Signal);
    assert_eq!(signal.payload::<Value>().unwrap().get("n").unwrap().spelling(), Some("0.50"));
    assert_eq!(
        (wait.timeout(), wait.default_choice()),
        (Some(Time::from_millis(500)), Some("right"))
    );
    assert_eq!(wait.choices()[1], ("right".into(), Time::from_secs(9)));
    assert_eq!(
        (jump.destination(), jump.times(), jump.condition()),
        (Some(Time::SECOND), Some(2), Some(("done", false)))
    );
}

#[test]
fn key_of_another_type_of_marker_is_an_error_and_not_ignored() {
    let text =
        "tracks: [{ type: tone, markers: [{ time: 1, to: 0 }, { type: jump, time: 1, to: 5 }] }]";
    let expected = [
        "tracks[0].markers[0].to: `to` belongs to a jump, but this marker is a signal",
        "tracks[0].markers[1].to: this leads to 5 s, outside the sequence, which runs from 0 to 1 s",
    ];
    assert_eq!(errors(load(text)), expected);
}

#[test]
fn what_is_legal_but_likely_wrong_is_warned_of() {
    let text = "
duration: 2
actors: { player: { external: true }, extra: }
tracks:
  - type: tone
    actor: player
    clips: [{ duration: 0 }, { duration: 3 }, { duration: 1 }]
    markers: [{ time: 2 }, { time: 2.5 }]";
    let expected = [
        "actors.player.external: the sequence holds its last frame, so it never gives the external actor `player` back",
        "actors.extra: unused actor `extra`: no track refers to it",
        "tracks[0].clips[0]: this clip has zero length, so it is never seen",
        "tracks[0].clips[1]: this clip runs to 3 s, past the end at 2 s",
        "tracks[0].clips[2]: this clip starts at 3 s, past the end at 2 s, so it is never seen",
        "tracks[0].markers[1].time: this marker is at 2.5 s, past the end at 2 s, so it never fires",
    ];
    assert_eq!(messages(load(text).unwrap().warnings()), expected);
    assert_eq!(messages(load(&format!("wrap: none{text}")).unwrap().warnings()), expected[1..]);

    let odd = "{ fps: 30, duration: 10f, tracks: [{ type: tone, clips: [{ duration: 20f }], markers: [{ time: 0.3334 }] }] }";
    let expected = [
        "tracks[0].clips[0]: this clip runs to 0.667 s, past the end at 0.333 s",
        "tracks[0].markers[0].time: this marker is at 0.3334 s, past the end at 0.3333 s, so it never fires",
    ];
    assert_eq!(messages(load(odd).unwrap().warnings()), expected);
}

#[test]
fn nodes_may_come_before_their_parents_but_not_be_their_own() {
    let sequence =
        load("actors: { door: { scale: 2, nodes: [{ name: 1, parent: true }, { name: true }] } }")
            .unwrap();
    let door = sequence.actor("door").unwrap();
    assert_eq!((door.rig().nodes()[0].parent(), door.placement().scale.y), (Some(1), 2.0));
    let cycle = "actors: { door: { nodes: [{ name: a, parent: b }, { name: b, parent: a }] } }";
    assert_eq!(
        errors(load(cycle)),
        ["actors.door.nodes[0].parent: these nodes form a cycle: `a` is its own ancestor"]
    );
}

#[test]
fn clips_that_aliases_multiply_are_counted_before_any_is_read() {
    let (clips, tracks) = ("{}, ".repeat(2_000), "*track, ".repeat(2_001));
    let text = format!("x-track: &track {{ type: tone, clips: [{clips}] }}\ntracks: [{tracks}]");
    assert_eq!(
        errors(load(&text)),
        ["tracks: the sequence is past the limit of 4 million playables"]
    );
}

#[test]
fn mistake_in_an_anchor_is_reported_once() {
    let found = clips("x-a: &a { duration: 1, lenght: 2 }", "*a, *a, { <<: *a }").unwrap_err();
    assert_eq!(messages(&found), ["tracks[0].clips[0].lenght: unknown key `lenght`"]);
    assert_eq!(found.count(crate::document::Severity::Error), 1);
}
