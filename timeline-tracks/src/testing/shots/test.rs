use super::Flaw;
use crate::{files::yaml, sequence::Loader, stage::Run, testing::Revision};

fn warnings(tracks: &str, inspect: impl FnMut(&Run) -> Option<Flaw>) -> Vec<String> {
    let text = format!(
        "{{ fps: 10, duration: 9, locale: en, actors: {{ a: , b: }}, tracks: [{tracks}] }}"
    );
    let document = yaml::parse("a.yaml", text.as_bytes()).unwrap();
    let found = Revision::build(&Loader::new(), document).unwrap().check_shots(inspect).unwrap();
    found.iter().map(|problem| problem.message().to_owned()).collect()
}

#[test]
fn gap_between_shots_is_reported_however_short_unless_it_is_eased_or_hidden() {
    let gap = |first: &str, second: &str, other: &str| {
        let clips = format!(
            "{{ actor: a, start: 1, end: 2.01, {first} }}, {{ actor: b, end: 4, {second} }}"
        );
        warnings(&format!("{{ type: camera, clips: [{clips}] }}, {other}"), |_| None)
    };
    assert_eq!(
        gap("", "start: 2.02", ""),
        ["no camera is live for 0.01 s at 2.01 s, between shots `a` and `b`"]
    );
    assert_eq!(gap("", "start: after", ""), [""; 0]);
    assert_eq!(gap("ease_out: 0.5", "start: 3, ease_in: 0.5", ""), [""; 0]);
    let fade = "{ type: property, property: fade, clips: [{ value: 1, start: 2, end: 3.5 }] }";
    assert_eq!(gap("", "start: 3", fade), [""; 0]);
}

#[test]
fn subtitle_must_last_as_long_as_it_takes_to_read_in_each_locale_unless_a_wait_holds_it() {
    let line = |markers: &str| {
        let clip = "{ start: 1, duration: 0.6, text: { en: Go now., ja: 今すぐここから出て行け } }";
        warnings(&format!("{{ type: subtitle, clips: [{clip}], markers: [{markers}] }}"), |_| None)
    };
    let brief = "in `ja`: the subtitle `今すぐここから出て行け` at 1 s is too brief to read: it shows for 0.6 s, and needs 0.88 s";
    assert_eq!(line(""), [brief]);
    assert_eq!(line("{ type: wait, time: 1.6 }"), [""; 0]);
}

#[test]
fn lasting_flaw_is_reported_only_if_it_lasts() {
    let until = |seconds: f64, flaw: fn(String) -> Flaw| {
        let inspect = |run: &Run| (run.clock().as_secs_f64() < seconds).then(|| flaw("bad".into()));
        warnings("{ type: camera, clips: [{ actor: a, end: 8 }] }", inspect).len()
    };
    assert_eq!(
        [until(0.2, Flaw::Ever), until(2.0, Flaw::Lasting), until(3.5, Flaw::Lasting)],
        [1, 0, 1]
    );
    assert_eq!([until(7.0, Flaw::Throughout), until(8.0, Flaw::Throughout)], [0, 1]);
}
