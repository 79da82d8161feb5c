//! Generated rigs, crossed with retargeting, root motion, IK and attachment.

use fastrand::Rng;
use timeline_tests::rigs::{Axes, Build, Figure, Motion, Proportions};
use timeline_tracks::glam::Mat4;

use super::*;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TIMELINE_SEEDS").map_or(48, |count| count.parse().unwrap())
}

/// `hero`, built as the second figure, with the first one's motion as `borrowed`.
fn cast(
    motion: Motion,
    source: &Figure,
    (body, build): (Proportions, Build),
    tracks: &str,
) -> Sequence {
    let files = Figure::new(body, build).write(
        "hero",
        Motion::Walk,
        source.write("source", motion, MemorySource::new()),
    );
    let text = format!(
        "
duration: 3
animations: {{ borrowed: {{ file: source.gltf }} }}
actors:
  hero: {{ model: hero.gltf, retarget: true, position: [2, 0, 1], {} }}
  sword: {{ scale: 0.5, nodes: [{{ name: point, position: [0.2, 0.4, 1] }}] }}
tracks:
{tracks}",
        build.correction()
    );
    load(&text, files)
}

/// Checks that two builds of the same bodies put every joint in the same place.
fn assert_builds_agree(
    motion: Option<Motion>,
    tracks: &str,
    times: &[f64],
    fix: impl Fn(&mut [Build; 2]),
) {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let motion =
            motion.unwrap_or([Motion::Walk, Motion::Sit, Motion::Handstand][seed as usize % 3]);
        let (bodies, mut builds) =
            ([(); 2].map(|()| Proportions::random(rng)), [(); 2].map(|()| Build::random(rng)));
        fix(&mut builds);
        let plain = builds.map(|build| Build { has_root: build.has_root, ..Build::PLAIN });
        let [plain, built] = [plain, builds].map(|[source, hero]| {
            cast(motion, &Figure::new(bodies[0], source), (bodies[1], hero), tracks)
        });
        for &time in times {
            let runs = [&plain, &built].map(|sequence| run_at(sequence, time));
            for role in Figure::new(bodies[1], Build::PLAIN).roles() {
                let [wanted, found] = runs.each_ref().map(|run| joint(run.stage(), "hero", role));
                assert!(
                    wanted.distance(found) < 0.005,
                    "seed {seed}, {motion:?} at {time}: {role} is at {found}, not {wanted}\n{builds:#?}"
                );
            }
        }
    }
}

const BORROWS: &str =
    "  - { type: animation, actor: hero, clips: [{ animation: borrowed, post: hold }] }";

#[test]
fn a_borrowed_motion_does_not_depend_on_how_either_file_is_built() {
    assert_builds_agree(None, BORROWS, &[0.0, 0.35, 1.0], |_| ());
}

#[test]
fn root_motion_does_not_depend_on_how_either_file_is_built() {
    for node in ["root", "hips"] {
        let track = format!(
            "  - {{ type: animation, actor: hero, root_motion: {node}, clips: [{{ animation: borrowed, loop: true, end: 3 }}] }}"
        );
        assert_builds_agree(Some(Motion::Walk), &track, &[0.35, 2.5], |_| ());
    }
}

#[test]
fn a_borrowed_walk_carries_the_actor_as_far_as_its_legs_are_long() {
    for (has_root, node) in [(true, "root"), (true, "hips"), (false, "root"), (false, "hips")] {
        let source = Figure::new(Proportions::ADULT, Build { has_root, ..Build::PLAIN });
        let half = Proportions { thigh: 0.5, shin: 0.5, ..Proportions::ADULT };
        let track = format!(
            "  - {{ type: animation, actor: hero, root_motion: {node}, clips: [{{ animation: borrowed, loop: true, end: 3 }}] }}"
        );
        let run = run_at(&cast(Motion::Walk, &source, (half, Build::PLAIN), &track), 2.0);
        let along_the_curve = Vec3::new(1.0 - 1.6_f32.cos(), 0.0, 1.6_f32.sin()) * 0.75;
        assert_near(
            run.stage().actor("hero").unwrap().placement().position,
            Vec3::new(2.0, 0.0, 1.0) + along_the_curve,
        );
    }
}

#[test]
fn ik_does_not_depend_on_how_the_file_is_built() {
    let tracks = "
  - { type: ik, actor: hero, node: left_foot, clips: [{ target: [2.1, 0.45, 1], end: 3 }] }
  - { type: ik, actor: hero, node: right_hand, clips: [{ target: [1.6, 1.2, 1.2], pole: [1, 0, 0], end: 3 }] }
  - { type: ik, actor: hero, node: chest, solver: look_at, clips: [{ target: [3, 1, 3], end: 3 }] }";
    assert_builds_agree(Some(Motion::Walk), &format!("{BORROWS}{tracks}"), &[0.0, 0.6], |_| ());
    let standing = |builds: &mut [Build; 2]| {
        builds[1] = Build { arm_droop: 0.0, rests_in_motion: false, ..builds[1] }
    };
    assert_builds_agree(Some(Motion::Walk), tracks, &[0.0], standing);
}

#[test]
fn a_straight_knee_bends_to_the_front_and_a_straight_elbow_to_the_back() {
    let tracks = "
  - { type: ik, actor: hero, node: left_foot, clips: [{ target: [2.1, 0.42, 1], end: 3 }] }
  - { type: ik, actor: hero, node: left_hand, clips: [{ target: [2.5, 1.4, 1], end: 3 }] }";
    for seed in seeds() {
        let build = Build {
            arm_droop: 0.0,
            rests_in_motion: false,
            ..Build::random(&mut Rng::with_seed(seed))
        };
        let source = Figure::new(Proportions::ADULT, Build::PLAIN);
        let run = run_at(&cast(Motion::Walk, &source, (Proportions::ADULT, build), tracks), 0.0);
        assert_near(joint(run.stage(), "hero", "left_lower_leg"), [2.1, 0.66, 1.32]);
        assert!(joint(run.stage(), "hero", "left_lower_arm").z < 0.8, "{build:?}");
    }
}

#[test]
fn a_prop_follows_a_hand_as_a_child_of_its_own_size_would_and_is_dropped_so() {
    let tracks = format!(
        "{BORROWS}\n  - {{ type: attach, actor: sword, clips: [{{ to: hero, node: left_hand, rotation: [10, 70, 0], end: 2 }}] }}"
    );
    for seed in seeds() {
        let build = Build::random(&mut Rng::with_seed(seed));
        let sequence = cast(
            Motion::Walk,
            &Figure::new(Proportions::ADULT, Build::PLAIN),
            (Proportions::ADULT, build),
            &tracks,
        );
        for time in [0.35, 2.5] {
            let run = run_at(&sequence, time);
            let hero = run.stage().actor("hero").unwrap();
            let hand = hero.placement().to_matrix()
                * hero.matrices()[hero.rig().find_node_or_role("left_hand").unwrap()];
            let grip = Mat4::from_rotation_y(70_f32.to_radians())
                * Mat4::from_rotation_x(10_f32.to_radians());
            let point =
                (hand * grip).transform_point3(Vec3::new(0.2, 0.4, 1.0) * 0.5 * build.units);
            assert_near(joint(run.stage(), "sword", "point"), point);
        }
    }
}

#[test]
fn what_bears_the_source_bears_a_body_of_any_proportions() {
    let borne = [
        (Motion::Sit, ["left_upper_leg", "left_foot"], 0.1),
        (Motion::Handstand, ["left_hand", "right_hand"], 0.05),
    ];
    for (seed, (motion, roles, height)) in seeds().zip(borne.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let source = Figure::new(Proportions::random(rng), Build::PLAIN);
        let body = Proportions::random(rng);
        let sequence = cast(
            motion,
            &source,
            (body, Build { axes: Axes::AlongBones, ..Build::PLAIN }),
            BORROWS,
        );
        let run = run_at(&sequence, 1.0);
        for role in roles {
            let found = joint(run.stage(), "hero", role).y;
            assert!(
                (found - height).abs() < 0.03,
                "seed {seed}, {motion:?}: {role} is {found} m up"
            );
        }
    }
}
