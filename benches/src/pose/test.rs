use super::*;

fn difference(workload: &Workload) -> f32 {
    let mut race = Race::new(workload).unwrap();
    race.run_ours(70);
    race.run_baseline(70);
    race.largest_difference()
}

#[test]
fn the_humanoid_has_64_joints_and_a_depth_of_11() {
    let model = Humanoid::default().model().unwrap();
    let depths = (0..model.rig().nodes().len()).map(|node| model.rig().ancestors(node).count() + 1);
    assert_eq!((depths.len(), depths.max()), (64, Some(11)));
}

#[test]
fn the_baseline_gives_the_same_matrices() {
    assert!(difference(&Workload::humanoid(3, false).unwrap()) < 1e-4);
    assert!(difference(&Workload::humanoid(1, true).unwrap()) < 1e-4);
    let character = timeline_fixtures::path("assets/character.glb");
    assert!(difference(&Workload::cross_fade(&character, ["idle", "walk", "run"]).unwrap()) < 1e-4);
}
