//! One character's animations on another's skeleton.

use std::sync::Arc;

use timeline_core::Time;
use timeline_tracks::glam::Vec3;
use timeline_tracks::scene::humanoid::{Humanoid, Role, Side, Stance};
use timeline_tracks::scene::{Pose, Rig};
use timeline_tracks::tracks::animation::{AnimationClip, Model};

use crate::gltf_corpus::load;

fn corpus(name: &str) -> Model {
    load(&timeline_tests::shared().join("corpus/gltf").join(name))
}

fn character() -> Model {
    load(&timeline_fixtures::path("assets/character.glb"))
}

/// A rig playing a clip.
struct Player {
    roles: Humanoid,
    stance: Stance,
    poses: Vec<Pose>,
}

impl Player {
    fn new(rig: &Rig, clip: &AnimationClip) -> Self {
        let mut rig = rig.to_builder();
        rig.retarget(true);
        let rig: Arc<Rig> = rig.build().unwrap();
        let bound = clip.bind(&rig).unwrap();
        let pose = |frame: i64| {
            let mut pose = Pose::rest(&rig);
            bound.sample(Time::from_flicks(clip.duration().flicks() * frame / 50), &mut pose);
            pose
        };
        Self {
            roles: Humanoid::of(&rig).unwrap(),
            stance: Stance::of(&rig),
            poses: (0..=50).map(pose).collect(),
        }
    }

    fn position(&self, frame: usize, role: Role) -> Vec3 {
        self.poses[frame].model(self.roles.node(role).unwrap()).position
    }

    fn bone(&self, frame: usize, [from, to]: [Role; 2]) -> Vec3 {
        self.position(frame, to) - self.position(frame, from)
    }

    /// How far the lowest ankle or ball is above where it is when standing, in leg lengths.
    fn clearance(&self, frame: usize) -> f32 {
        let standing = |role| self.stance.transform(self.roles.node(role).unwrap()).position;
        let soles = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
        let leg: f32 =
            limbs(Side::Left)[2..].iter().map(|&[a, b]| standing(a).distance(standing(b))).sum();
        soles.map(|role| self.position(frame, role).y - standing(role).y).fold(f32::MAX, f32::min)
            / leg
    }
}

fn limbs(side: Side) -> [[Role; 2]; 4] {
    use Role::*;
    [[UpperArm, LowerArm], [LowerArm, Hand], [UpperLeg, LowerLeg], [LowerLeg, Foot]]
        .map(|bone: [fn(Side) -> Role; 2]| bone.map(|role| role(side)))
}

/// Plays a clip on both, and checks that the limbs agree within a degree and the feet within 1%.
fn assert_walks_alike(source: &Model, clip: &AnimationClip, target: &Model) -> Player {
    let (theirs, ours) = (Player::new(source.rig(), clip), Player::new(target.rig(), clip));
    for frame in 0..=50 {
        for bone in Side::BOTH.into_iter().flat_map(limbs) {
            let apart = theirs.bone(frame, bone).angle_between(ours.bone(frame, bone)).to_degrees();
            assert!(apart < 1.0, "{bone:?} is {apart} degrees off in frame {frame}");
        }
        // A slight sinking into the ground is not copied.
        let contact = |height: f32| if height < 0.0 { (height + 0.06).min(0.0) } else { height };
        let (wanted, found) = (contact(theirs.clearance(frame)), ours.clearance(frame));
        assert!((wanted - found).abs() < 0.01, "feet at {found}, not {wanted}, in frame {frame}");
    }
    ours
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn the_knights_walk_plays_on_the_mannequin_with_its_feet_on_the_ground() {
    let (knight, mannequin) = (corpus("Knight.glb"), corpus("mannequiny-0.3.0.glb"));
    let walker = assert_walks_alike(&knight, knight.animation("Walking_A").unwrap(), &mannequin);
    let lowest = |frame| {
        Side::BOTH
            .map(|side| walker.position(frame, Role::Toes(side)).y)
            .into_iter()
            .fold(9.0, f32::min)
    };
    let heights: Vec<f32> = (0..=50).map(lowest).collect();
    assert!(heights.iter().all(|height| (-0.02..0.15).contains(height)), "{heights:?}");
    assert!(heights.iter().filter(|&&height| height < 0.05).count() > 25, "{heights:?}");
    let upright = |frame| walker.bone(frame, [Role::Hips, Role::Head]).normalize().y > 0.95;
    assert!((0..=50).all(upright));
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_character_can_walk_like_every_other() {
    let names = [
        ("Knight.glb", "Running_A"),
        ("mannequiny-0.3.0.glb", "run"),
        ("CesiumMan.glb", ""),
        ("RiggedFigure.glb", ""),
    ];
    let cast = names.map(|(file, clip)| (corpus(file), clip));
    let cast: Vec<_> = cast.into_iter().chain([(character(), "walk")]).collect();
    for (source, clip) in &cast {
        for (target, _) in cast.iter().filter(|(target, _)| !std::ptr::eq(source, target)) {
            assert_walks_alike(source, source.animation(clip).unwrap(), target);
        }
    }
}

#[test]
fn a_half_size_character_travels_half_as_far() {
    let model = character();
    let mut small = Rig::builder();
    for node in model.rig().nodes() {
        let mut rest = node.rest();
        rest.position *= 0.5;
        small.node(format!("small:{}", node.name()), node.parent(), rest);
    }
    let small = Model::new(small.build().unwrap(), Vec::new());
    let walker = assert_walks_alike(&model, model.animation("walk_forward").unwrap(), &small);
    assert!(walker.position(50, Role::Root).abs_diff_eq(Vec3::Z * 0.6, 1e-5));
}

#[test]
fn a_foot_kept_outside_its_leg_for_ik_is_carried_along() {
    let model = character();
    let (rest, mut loose) = (Pose::rest(model.rig()), Rig::builder());
    for (index, node) in model.rig().nodes().iter().enumerate() {
        match node.name().ends_with("_foot") {
            true => loose.node(node.name(), Some(0), rest.model(index)),
            false => loose.node(node.name(), node.parent(), node.rest()),
        };
    }
    let loose = Model::new(loose.build().unwrap(), Vec::new());
    assert_walks_alike(&model, model.animation("walk").unwrap(), &loose);
}
