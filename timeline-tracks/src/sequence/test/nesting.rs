use super::*;

fn nest(clips: &str) -> String {
    format!("tracks: [{{ type: nest, clips: [{clips}] }}]")
}

/// `0.yaml` plays `1.yaml` by each of `clips`, and so on down to a tone.
fn tower(levels: usize, clips: usize, keys: &str) -> Loader {
    let level = |n: usize| {
        (format!("{n}.yaml"), nest(&format!("{{ file: {}.yaml, {keys} }}, ", n + 1).repeat(clips)))
    };
    let floor =
        (format!("{levels}.yaml"), "tracks: [{ type: tone, clips: [{ duration: 1 }] }]".to_owned());
    loader((0..levels).map(level).chain([floor]))
}

#[test]
fn nested_actors_bind_by_name_or_by_bind_and_the_rest_are_private() {
    let shot = "actors: { hero: { properties: { glow: 1 } }, foe: , cam: }\nduration: 2";
    let main = format!(
        "actors: {{ hero: , ogre: }}\n{}",
        nest("{ file: s/shot.yaml, bind: { foe: ogre } }, { file: 's\\shot.yaml' }")
    );
    let sequence =
        loader([("main.yaml", &*main), ("s/shot.yaml", shot)]).load("main.yaml").unwrap();
    let actors: Vec<_> = sequence.actors().map(|actor| (actor.name(), actor.is_active())).collect();
    let expected = [
        ("", true),
        ("hero", true),
        ("ogre", true),
        ("shot/cam", false),
        ("shot#2/foe", false),
        ("shot#2/cam", false),
    ];
    assert_eq!(actors, expected);
    assert!(sequence.actor("hero").unwrap().rig().find_property("glow").is_some());
    assert_eq!(spans(&sequence), [(0.0, 2.0), (2.0, 4.0)]);
}

#[test]
fn keyed_speed_sets_how_long_the_rest_of_the_source_lasts() {
    let main = nest(
        "{ file: shot.yaml, speed: { keys: [{ time: 0, value: 1, ease: step }, { time: 1, value: 0.5 }] } }",
    );
    let sequence =
        loader([("main.yaml", &*main), ("shot.yaml", "duration: 2")]).load("main.yaml").unwrap();
    assert_eq!(spans(&sequence), [(0.0, 3.0)]);
}

#[test]
fn included_names_are_usable_and_the_including_files_own_win() {
    let files = [
        (
            "main.yaml",
            "fps: 10\ninclude: [cast/a.yaml, cast/b.yaml]\nlabels: { two: 5 }\nduration: one + two + 1f",
        ),
        ("cast/a.yaml", "include: b.yaml\nactors: { fox: }"),
        ("cast/b.yaml", "fps: 20\nlabels: { one: 20f, two: 2 }"),
    ];
    let sequence = loader(files).load("main.yaml").unwrap();
    assert_eq!(sequence.duration(), Time::from_millis(6100));
    assert!(sequence.actor("fox").is_some());
    assert_eq!(sequence.files(), files.map(|(name, _)| std::path::PathBuf::from(name)));
}

#[test]
fn error_in_another_file_is_reported_once_with_the_chain_that_led_there() {
    let main = nest("{ file: shot.yaml }, { file: shot.yaml }");
    let files = [
        ("main.yaml", &*main),
        ("shot.yaml", "\ninclude: [cast.yaml]"),
        ("cast.yaml", "actors:\n  fox: { sacle: 2 }"),
    ];
    let expected = "\
cast.yaml:2:10: error: unknown key `sacle`
  2 |   fox: { sacle: 2 }
    |          ^^^^^
  hint: did you mean `scale`?
  reached from shot.yaml:2:11
  reached from main.yaml:1:40";
    assert_eq!(loader(files).load("main.yaml").unwrap_err().to_string(), expected);
}

#[test]
fn file_that_contains_or_includes_itself_is_refused() {
    let (a, b) = (nest("{ file: x/b.yaml }"), nest("{ file: ../a.yaml }"));
    let outcome = loader([("a.yaml", a), ("x/b.yaml", b)]).load("a.yaml");
    assert_eq!(
        errors(outcome),
        ["tracks[0].clips[0].file: these files form a cycle: `a.yaml` → `b.yaml` → `a.yaml`"]
    );
    assert_eq!(
        errors(load("include: ./main.yaml")),
        ["include[0]: these files form a cycle: `./main.yaml` includes itself"]
    );
}

#[test]
fn nesting_is_refused_just_past_each_limit() {
    let refusal = |loader: Loader| errors(loader.load("0.yaml")).concat();
    assert_eq!(tower(64, 1, "").load("0.yaml").unwrap().duration(), Time::SECOND);
    assert!(refusal(tower(65, 1, "")).ends_with("limit of 64 levels of nesting"));
    assert!(tower(2, 1, "speed: 1000").load("0.yaml").is_ok());
    assert!(refusal(tower(3, 1, "speed: 101")).ends_with("multiply to at most 1,000,000"));
    assert!(refusal(tower(30, 10, "start: 0")).ends_with("limit of 4 million playables"));
}

#[test]
fn url_is_never_read_and_a_near_file_name_is_suggested() {
    let loader = loader([
        ("main.yaml", "include: [https://localhost/cast.yaml, shots/Cast.yml, lfs.yaml]"),
        ("shots/cast.yaml", ""),
        ("lfs.yaml", "version https://git-lfs.github.com/spec/v1"),
    ]);
    let found = loader.load("main.yaml").unwrap_err();
    let expected = [
        "include[0]: `https://localhost/cast.yaml` is a URL, and none is ever fetched",
        "include[1]: file not found: `shots/Cast.yml`",
        "include[2]: `lfs.yaml` is a Git LFS pointer, not the file itself",
    ];
    assert_eq!(messages(&found), expected);
    assert_eq!(found.iter().nth(1).unwrap().hint(), Some("did you mean `cast.yaml`?"));
}

#[test]
fn a_missing_asset_is_not_taken_for_its_settings_file() {
    let files = [
        ("main.yaml", "include: [guests.yaml]"),
        ("guests.yaml.meta", ""),
        ("guests.yaml.import", ""),
    ];
    let found = loader(files).load("main.yaml").unwrap_err();
    assert_eq!(messages(&found), ["include[0]: file not found: `guests.yaml`"]);
    assert_eq!(found.iter().next().unwrap().hint(), None);
}
