//! Parameters in text and data, where their values come from, and what is refused.

use serde_json::json;
use timeline_tests::story::{Show, assert_like, assert_refused, at, load, loader, sample};
use timeline_tracks::builder::{Clip, Track};
use timeline_tracks::stage::{Play, Run, Script};
use timeline_tracks::tracks::custom::CustomDriver;
use timeline_tracks::{Sequence, Stage};

const GREETING: &str = "
parameters: { name: Rhea, damage: 10, armed: false }
tracks:
  - type: subtitle
    clips: [{ text: '{{name}}: {damage} {x} {', speaker: '{name}', duration: 2 }]
    markers: [{ name: hit, time: 1, payload: { amount: $damage, all: [$armed, $x, a $name] } }]
  - { type: custom, data: $name, clips: [{ duration: 2, data: { amount: $damage } }] }";

#[test]
fn declared_names_are_filled_in_and_the_rest_stands() {
    let mut show = Show::new(GREETING);
    assert_like(
        &show.step(0.5)["subtitles"],
        json!([{ "text": "{Rhea}: 10 {x} {", "speaker": "Rhea" }]),
    );
    show.director().set_parameter("name", "{damage}");
    show.director().set_parameter("damage", 2.5);
    let frame = show.step(1.0);
    assert_eq!(frame["subtitles"][0]["text"], "{{damage}}: 2.5 {x} {");
    assert_eq!(
        frame["events"][0]["payload"],
        json!({ "amount": 2.5, "all": [false, "$x", "a $name"] })
    );
    assert_eq!(frame["parameters"], json!({ "name": "{damage}", "damage": 2.5, "armed": false }));
    let clip = &show.0.stage().driver::<CustomDriver>().unwrap().clips()[0];
    assert_eq!(clip.track_data().spelling(), Some("{damage}"));
    assert_eq!(clip.data().get("amount").unwrap().as_f64(), Some(2.5));
}

#[test]
fn a_code_keeps_its_leading_zero_and_short_words_are_not_taken_for_parameters() {
    let mut show = Show::new(
        "parameters: { code: '0451', half: '0.50', mood: cold, gold: 1, day: 07, name: Ada }
tracks: [{ type: subtitle, clips: [{ text: '{code} {half}', duration: 1, if: mood == cold and mood != tame and day == 7 }] }]",
    );
    assert_eq!(show.step(0.5)["subtitles"][0]["text"], "0451 0.5");
}

#[test]
fn a_line_that_begins_with_a_parameter_is_told_to_be_quoted() {
    for keys in ["text: {name}, wait!", "text: {name} waits", "text: Hi\n    speaker: {name}"] {
        let text = format!(
            "parameters: {{ name: Ada }}\ntracks:\n- type: subtitle\n  clips:\n  - duration: 1\n    {keys}"
        );
        assert_refused(&text, &[], &["begins with `{`", "in quotes"]);
    }
}

#[test]
fn the_loader_a_script_and_the_host_each_give_values() {
    let speaker = |frame: serde_json::Value| frame["subtitles"][0]["speaker"].clone();
    let given =
        loader(&[]).with_parameter("name", "007").load_contents("a.yaml", GREETING).unwrap();
    assert_eq!(speaker(Show::frame_at(&given, at(1.0))), "007");

    let sequence = load(GREETING, &[]);
    let script = loader(&[("s.yaml", "[{ at: 0.5, do: set, parameter: name, value: Ada }]")]);
    let script = Script::read(&script.document("s.yaml").unwrap(), &sequence).unwrap();
    let mut show = Show(Run::new(&sequence, Some(script)).unwrap());
    assert_eq!([speaker(show.step(0.25)), speaker(show.step(0.5))], ["Rhea", "Ada"]);

    let mut stage = Stage::new();
    let id = stage.play_with(&sequence, &Play::new().set("name", "Bo")).unwrap();
    stage.advance(at(0.5));
    assert_eq!(speaker(json!(stage.frame(id).unwrap())), "Bo");
    let refusal = stage.play_with(&sequence, &Play::new().set("nmae", "Bo")).unwrap_err();
    assert!(refusal.to_string().contains("did you mean `name`?"), "{refusal}");
    let refusal = stage.set_parameter(id, "damage", true).unwrap_err();
    assert!(refusal.to_string().contains("`damage` is a number"), "{refusal}");
}

#[test]
fn the_loader_refuses_a_name_or_a_value_that_does_not_fit() {
    for (name, value, part) in
        [("nmae", "x", "did you mean `name`?"), ("damage", "lots", "is a number")]
    {
        let errors =
            loader(&[]).with_parameter(name, value).load_contents("a.yaml", GREETING).unwrap_err();
        assert!(errors.to_string().contains(part), "{errors}");
    }
}

#[test]
fn a_nested_sequence_shares_ours_unless_its_clip_sets_them() {
    let line = "{ parameters: { who: nobody, mood: calm }, tracks: [{ type: subtitle, clips: [{ text: '{who} is {mood}', duration: 1 }] }] }";
    let film = "
parameters: { who: Rhea, foe: Brute }
tracks:
  - type: control
    clips:
      - { sequence: line.yaml }
      - { sequence: line.yaml, set: { who: Ada, mood: 7 } }
      - { sequence: line.yaml, set: { who: $foe } }";
    let sequence = load(film, &[("line.yaml", line)]);
    let lines = sample(&sequence, "/subtitles/0/text", &[0.5, 1.5, 2.5]);
    assert_eq!(lines, json!(["Rhea is calm", "Ada is 7", "Brute is calm"]));

    let mut show = Show::of(&sequence);
    for (name, value) in [("who", "Cy"), ("foe", "Di"), ("mood", "cross")] {
        show.director().set_parameter(name, value);
    }
    let lines = [0.5, 1.5, 2.5].map(|time| show.seek(time)["subtitles"][0]["text"].clone());
    assert_eq!(lines, ["Cy is cross", "Ada is 7", "Di is cross"]);

    let slip = "tracks: [{ type: control, clips: [{ sequence: line.yaml, set: { mod: x } }] }]";
    assert_refused(slip, &[("line.yaml", line)], &["did you mean `mood`?"]);
    let other =
        "{ parameters: { who: 3 }, tracks: [{ type: control, clips: [{ sequence: line.yaml }] }] }";
    assert_refused(other, &[("line.yaml", line)], &["`who` is text here, but a number"]);
}

#[test]
fn a_wrong_condition_is_an_error_with_a_suggestion() {
    for (condition, part) in [
        ("ofer == take", "did you mean `offer`?"),
        ("offer == refuze", "did you mean `refuse`?"),
        ("armd", "did you mean `armed`?"),
        ("not offer", "`offer == take`"),
        ("damage", "`damage > 0`"),
        ("damage > 0,5", "decimal comma"),
        ("damage == true", "cannot be compared"),
        ("offer > take", "only numbers have an order"),
        ("armed and", "the condition ends"),
        ("lit == false", "declared with `true` or `false`"),
        ("lit", "declared with `true` or `false`"),
        ("lit == laeder", "did you mean `leader`?"),
    ] {
        let text = format!(
            "
parameters: {{ armed: false, damage: 1, lit: no, leader: Ada }}
tracks:
  - type: subtitle
    clips: [{{ text: x, duration: 2, if: '{condition}' }}]
    markers: [{{ type: wait, name: offer, time: 1, choices: {{ take: 1, refuse: 1 }} }}]"
        );
        assert_refused(&text, &[], &["main.yaml:5", part]);
    }
    assert_refused("parameters: { at: [1, 2] }", &[], &["a parameter's default is"]);
}

#[test]
fn a_jump_takes_any_plain_flag() {
    for flag in ["has key", "door", "has-key", "clé", "12"] {
        let mut show = Show::new(&format!(
            "
duration: 9
tracks:
  - type: signal
    markers:
      - {{ type: jump, time: 1, to: 5, if: {flag} }}
      - {{ type: wait, name: door, time: 8, choices: {{ a: 8 }} }}"
        ));
        show.director().set_flag(flag, true);
        assert_eq!(show.step(2.0)["time"], 6.0, "{flag}");
    }
}

#[test]
fn the_builder_writes_parameters_and_conditions() {
    let line =
        |text: &str, condition: &str| Clip::subtitle(text).start(0).duration(1).only_if(condition);
    let lines = Track::subtitle().clips([line("{n} left", "n > 0"), line("none", "n == 0")]);
    let sequence = Sequence::builder("a").parameter("n", 3).track(lines).build().unwrap();
    assert_like(&Show::frame_at(&sequence, at(0.5))["subtitles"], json!([{ "text": "3 left" }]));
}
