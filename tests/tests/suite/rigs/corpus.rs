//! Every humanoid animation of the corpus on every other humanoid.

use timeline_core::Time;
use timeline_tracks::scene::humanoid::{Humanoid, Role, Side, Stance};
use timeline_tracks::scene::{Pose, Rig};
use timeline_tracks::tracks::animation::{AnimationClip, Model};

use super::*;

const FRAMES: i64 = 24;

/// Each role's positions through a clip, as fractions of the height of the rig's head.
struct Played {
    roles: Humanoid,
    standing: Vec<Vec3>,
    frames: Vec<Vec<Vec3>>,
}

impl Played {
    fn new(rig: &Rig, clip: &AnimationClip) -> Self {
        let mut rig = rig.to_builder();
        rig.retarget(true);
        let rig = rig.build().unwrap();
        let (roles, stance, bound) =
            (Humanoid::of(&rig).unwrap(), Stance::of(&rig), clip.bind(&rig).unwrap());
        let nodes = || 0..rig.nodes().len();
        let top = stance.transform(roles.node(Role::Head).unwrap()).position.y;
        let frame = |frame: i64| {
            let mut pose = Pose::rest(&rig);
            bound.sample(Time::from_flicks(clip.duration().flicks() * frame / FRAMES), &mut pose);
            nodes().map(|node| pose.model(node).position / top).collect()
        };
        let standing = nodes().map(|node| stance.transform(node).position / top).collect();
        Self { roles, standing, frames: (0..=FRAMES).map(frame).collect() }
    }

    fn height(&self, frame: usize, role: Role) -> f32 {
        self.roles.node(role).map_or(f32::MAX, |node| self.frames[frame][node].y)
    }

    fn pelvis(&self, frame: usize) -> f32 {
        let thighs = Side::BOTH.map(|side| self.height(frame, Role::UpperLeg(side)));
        self.height(frame, Role::Hips).min(thighs[0]).min(thighs[1])
    }

    /// How far a foot is above where it stands.
    fn sole(&self, frame: usize, side: Side) -> f32 {
        let nodes = [Role::Foot(side), Role::Toes(side)]
            .into_iter()
            .filter_map(|role| self.roles.node(role));
        nodes
            .map(|node| self.frames[frame][node].y - self.standing[node].y)
            .fold(f32::MAX, f32::min)
    }

    fn lowest(&self, frame: usize) -> (f32, Role) {
        let body = self.roles.iter().filter(|it| !matches!(it.0, Role::Root | Role::Finger(..)));
        body.map(|(role, node)| (self.frames[frame][node].y, role))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    }
}

/// What is wrong with a frame of `ours`, which copies `theirs`.
fn fault(theirs: &Played, ours: &Played, frame: usize) -> Option<String> {
    let soles = |it: &Played| Side::BOTH.map(|side| it.sole(frame, side));
    let ((lowest, role), pelvis) = (ours.lowest(frame), ours.pelvis(frame));
    // Any higher, the mannequin is still falling into its slide.
    let is_down = theirs.pelvis(frame) < 0.10;
    let touching =
        soles(theirs).into_iter().zip(soles(ours)).filter(|it| it.0 < 0.01).map(|it| it.1);
    // Lying or sitting, each foot is put down. In a stride, one is.
    let foot = if is_down {
        touching.reduce(f32::max)
    } else {
        touching.count().checked_sub(1).map(|_| soles(ours)[0].min(soles(ours)[1]))
    };
    if !ours.frames[frame].iter().all(|position| position.is_finite()) {
        Some("a joint is not finite".into())
    } else if lowest < 2.5 * theirs.lowest(frame).0.min(0.0) - 0.03 {
        Some(format!("{role} is underground, at {lowest:.2}"))
    } else if is_down && pelvis > 0.15 {
        Some(format!("the pelvis floats at {pelvis:.2}"))
    } else {
        foot.filter(|&height| height > 0.035).map(|height| format!("a foot floats at {height:.2}"))
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn what_touches_the_ground_touches_it_on_every_other_humanoid() {
    let files = [
        "gltf/Knight.glb",
        "gltf/mannequiny-0.3.0.glb",
        "gltf/CesiumMan.glb",
        "gltf/RiggedFigure.glb",
        "vrm/test.vrma",
        "vrm/expressions.vrm",
    ];
    let paths = files.map(|file| timeline_tests::shared().join("corpus").join(file));
    let paths = paths.into_iter().chain([timeline_fixtures::path("assets/character.glb")]);
    let cast: Vec<(String, Model)> = paths
        .map(|path| {
            (path.file_name().unwrap().display().to_string(), crate::gltf_corpus::load(&path))
        })
        .collect();
    // Every pair takes minutes in a build that is not optimised, so by default each model
    // lends its first clip and its falls to one other.
    let is_thorough = std::env::var_os("TIMELINE_SEEDS").is_some();
    let mut faults = Vec::new();
    for (from, source) in &cast {
        for (index, clip) in source.animations().iter().enumerate() {
            if !(is_thorough
                || index == 0
                || ["Death_A", "Death_B", "Sit_Floor_Down", "Lie_Pose"].contains(&clip.name()))
            {
                continue;
            }
            let theirs = Played::new(source.rig(), clip);
            // One that moves only an arm leaves the rest of each model as that was saved.
            let hips = theirs.roles.node(Role::Hips).unwrap();
            if clip.bind_leniently(source.rig()).drives(source.rig(), hips) == [false; 3] {
                continue;
            }
            let others = cast.iter().filter(|other| other.0 != *from).enumerate();
            for (_, (to, target)) in
                others.filter(|it| is_thorough || it.0 == index % (cast.len() - 1))
            {
                let ours = Played::new(target.rig(), clip);
                let first = (0..=FRAMES as usize)
                    .find_map(|frame| Some((frame, fault(&theirs, &ours, frame)?)));
                faults.extend(first.map(|(frame, fault)| {
                    format!("{from} {} on {to}, frame {frame}: {fault}", clip.name())
                }));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
