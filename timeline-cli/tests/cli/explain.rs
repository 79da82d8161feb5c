use crate::run::run;

const SCENE: &str = "
name: gate
output_weight: { fade_in: 5 }
actors:
  guard: { model: assets/character.glb, animator: idle }
tracks:
  - type: animation
    name: body
    actor: guard
    clips: [{ animation: walk, end: 3, loop: true }, { animation: run, start: 2, end: 9, loop: true }]
  - { type: ik, name: glance, actor: guard, node: head, solver: look_at, clips: [{ target: [3, 2, 1], start: 6, end: 9 }] }
";

#[test]
fn shares_times_values_give_what_eval_prints() {
    let explained =
        &run(&["explain", "-", "--at", "2.5", "guard/hips.position", "--format", "json"], SCENE)
            .json()[0];
    let frame = &run(&["eval", "-", "--at", "2.5"], SCENE).json()[0];
    let sources = explained["sources"].as_array().unwrap();
    let shares: Vec<_> = sources.iter().map(|source| source["share"].as_f64().unwrap()).collect();
    assert_eq!(shares, [0.0, 0.5, 0.25, 0.25]);
    for axis in 0..3 {
        let sum: f64 = sources
            .iter()
            .zip(&shares)
            .map(|(source, share)| source["value"][axis].as_f64().unwrap() * share)
            .sum();
        assert!(
            (sum - frame["actors"]["guard"]["nodes"][1]["position"][axis].as_f64().unwrap()).abs()
                < 1e-6
        );
    }
}

#[test]
fn text_names_each_weight_on_the_way_to_a_clip() {
    let out = run(&["explain", "-", "--at", "2.5", "head.rotation"], SCENE).out;
    let line = out.lines().find(|line| line.contains("run")).unwrap();
    assert!(
        line.starts_with("   25.0%  [")
            && line.ends_with("gate (fade-in 0.5) > body > run (cross-fade 0.5) at 0.500 s"),
        "{out}"
    );
}

#[test]
fn constraint_that_changed_the_value_is_named_and_only_then() {
    let out = |target| run(&["explain", "-", "--at", "7", target], SCENE).out;
    assert!(
        out("head.rotation").ends_with("then corrected by: glance\n"),
        "{}",
        out("head.rotation")
    );
    assert!(!out("left_foot.rotation").contains("glance"));
}

#[test]
fn unknown_target_is_refused_with_the_nearest_name() {
    let ran = run(&["explain", "-", "--at", "1", "guard/haed"], SCENE);
    assert!(ran.status == 1 && ran.err.contains("`head`"), "{ran:?}");
}
