//! One humanoid and its motions, written as glTF in any of the ways that exporters write them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use serde_json::{Value, json};
use timeline_tracks::glam::{Mat4, Quat, Vec3};
use timeline_tracks::kind::MemorySource;

/// Each joint's role, its name in Mixamo's style, its parent, and its offset in an adult's T-pose.
/// Those of the left side are repeated for the right.
const JOINTS: [(&str, &str, &str, [f32; 3]); 13] = [
    ("root", "Root", "", [0.0, 0.0, 0.0]),
    ("hips", "Hips", "root", [0.0, 0.95, 0.0]),
    ("spine", "Spine", "hips", [0.0, 0.1, 0.0]),
    ("chest", "Spine1", "spine", [0.0, 0.2, 0.0]),
    ("neck", "Neck", "chest", [0.0, 0.2, 0.0]),
    ("head", "Head", "neck", [0.0, 0.1, 0.0]),
    ("left_upper_arm", "LeftArm", "chest", [0.2, 0.15, 0.0]),
    ("left_lower_arm", "LeftForeArm", "left_upper_arm", [0.3, 0.0, 0.0]),
    ("left_hand", "LeftHand", "left_lower_arm", [0.26, 0.0, 0.0]),
    ("left_upper_leg", "LeftUpLeg", "hips", [0.1, -0.05, 0.0]),
    ("left_lower_leg", "LeftLeg", "left_upper_leg", [0.0, -0.4, 0.0]),
    ("left_foot", "LeftFoot", "left_lower_leg", [0.0, -0.4, 0.0]),
    ("left_toes", "LeftToeBase", "left_foot", [0.0, -0.08, 0.15]),
];

/// The lengths of a body's parts, as multiples of an adult's.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Proportions {
    pub thigh: f32,
    pub shin: f32,
    pub trunk: f32,
    pub arm: f32,
}

impl Proportions {
    /// An adult's.
    pub const ADULT: Self = Self { thigh: 1.0, shin: 1.0, trunk: 1.0, arm: 1.0 };

    /// Anything from a dwarf to a stilt-walker.
    pub fn random(rng: &mut Rng) -> Self {
        let [thigh, shin, trunk, arm] = [(); 4].map(|()| 0.7 + 0.6 * rng.f32());
        Self { thigh, shin, trunk, arm }
    }
}

/// How a rig's bones have their own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    /// Those of the world, as in motion capture.
    World,
    /// Y along each bone, as in Blender.
    AlongBones,
    /// Any at all, from this seed.
    Scrambled(u64),
}

/// How a file is built. None of it should show in the world.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    /// The file's units to a metre, which a node above the skeleton undoes.
    pub units: f32,
    /// Whether the skeleton has Z up, which that node undoes too.
    pub is_z_up: bool,
    /// Quarter turns from facing +Z.
    pub quarter_turns: u8,
    /// The signs of that node's scale. The skeleton is built so that they cancel out.
    pub mirror: Vec3,
    /// Whether the model then shows as its own mirror image.
    pub is_flipped: bool,
    /// How far the arms hang from a T in the pose that the skin is bound in, in radians.
    pub arm_droop: f32,
    /// The bones' own axes.
    pub axes: Axes,
    /// Which of three styles of names it has.
    pub naming: u8,
    /// Whether it has a bone between the hips and the ground.
    pub has_root: bool,
    /// Whether it has a skin.
    pub has_skin: bool,
    /// Whether its nodes rest in the first frame of its motion, and not as they were bound.
    pub rests_in_motion: bool,
}

impl Build {
    /// In metres, facing +Z in a T-pose, with a skin.
    pub const PLAIN: Self = Self {
        units: 1.0,
        is_z_up: false,
        quarter_turns: 0,
        mirror: Vec3::ONE,
        is_flipped: false,
        arm_droop: 0.0,
        axes: Axes::World,
        naming: 0,
        has_root: true,
        has_skin: true,
        rests_in_motion: false,
    };

    /// Any build whose neutral pose can be known: with scrambled axes, no skin and a posed rest it cannot.
    pub fn random(rng: &mut Rng) -> Self {
        let (has_skin, rests_in_motion) = (rng.bool(), rng.bool());
        let axes = [Axes::World, Axes::AlongBones, Axes::Scrambled(rng.u64(..))];
        let is_recovered = rests_in_motion && !has_skin;
        Self {
            units: [1.0, 100.0, 39.37][rng.usize(..3)],
            is_z_up: rng.bool(),
            quarter_turns: rng.u8(..4),
            mirror: Vec3::from_array([(); 3].map(|()| if rng.u8(..4) == 0 { -1.0 } else { 1.0 })),
            is_flipped: rng.u8(..4) == 0,
            arm_droop: [0.0, 0.8][rng.usize(..2)],
            axes: axes[rng.usize(..if is_recovered { 2 } else { 3 })],
            naming: rng.u8(..3),
            has_root: rng.bool(),
            has_skin,
            rests_in_motion,
        }
    }

    /// The keys that an actor needs for this model to stand as a plain one does.
    pub fn correction(&self) -> String {
        let (turn, side) =
            (90 * i32::from(self.quarter_turns), if self.is_flipped { -1 } else { 1 });
        format!("rotation: [0, {}, 0], scale: [{side}, 1, 1]", -turn * side)
    }
}

/// What the humanoid does, for one second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// It strides along a curve, looking about.
    Walk,
    /// It sits down on the ground, with its legs out in front.
    Sit,
    /// It tips over onto its hands, as for a handstand.
    Handstand,
}

struct Joint {
    role: String,
    name: String,
    parent: Option<usize>,
    offset: Vec3,
}

/// A body, built in one way.
pub struct Figure {
    joints: Vec<Joint>,
    build: Build,
}

impl Figure {
    /// A body of these proportions, standing with the balls of its feet 2 cm above the ground.
    pub fn new(body: Proportions, build: Build) -> Self {
        let mut joints: Vec<Joint> = Vec::new();
        let right =
            JOINTS.iter().filter(|joint| joint.0.starts_with("left")).map(|joint| (joint, true));
        for (&(role, name, parent, offset), is_right) in
            JOINTS.iter().map(|joint| (joint, false)).chain(right)
        {
            let sided = |text: &str| {
                if is_right {
                    text.replace("left", "right").replace("Left", "Right")
                } else {
                    text.into()
                }
            };
            let mut offset =
                Vec3::from(offset) * Vec3::new(if is_right { -1.0 } else { 1.0 }, 1.0, 1.0);
            match role.trim_start_matches("left_") {
                "hips" => offset.y = 0.15 + 0.4 * (body.thigh + body.shin),
                "lower_leg" => offset *= body.thigh,
                "foot" => offset *= body.shin,
                "spine" | "chest" | "neck" | "upper_arm" => offset.y *= body.trunk,
                "lower_arm" | "hand" => offset *= body.arm,
                _ => {}
            }
            let role = sided(role);
            let name = match (
                build.naming,
                role.split_once('_').filter(|it| ["left", "right"].contains(&it.0)),
            ) {
                (0, _) => format!("mixamorig:{}", sided(name)),
                (1, Some((side, part))) => format!("{part}.{}", side[..1].to_uppercase()),
                _ => role.clone(),
            };
            let parent = joints.iter().position(|joint| joint.role == sided(parent));
            if role != "root" || build.has_root {
                joints.push(Joint { role, name, parent, offset });
            }
        }
        Self { joints, build }
    }

    /// Each joint in the world of a plain build, with the world's axes, at a time of a motion or as bound.
    fn pose(&self, motion: Option<(Motion, f32)>) -> Vec<Mat4> {
        let ground = match motion {
            Some((Motion::Walk, time)) => {
                let turn = 0.8 * time;
                Mat4::from_rotation_translation(
                    Quat::from_rotation_y(turn),
                    Vec3::new(1.0 - turn.cos(), 0.0, turn.sin()) * 1.5,
                )
            }
            _ => Mat4::IDENTITY,
        };
        let mut pose: Vec<Mat4> = Vec::new();
        for joint in &self.joints {
            let side = if joint.role.starts_with("right") { -1.0 } else { 1.0 };
            let part = joint.role.trim_start_matches("left_").trim_start_matches("right_");
            let turn = match motion {
                Some((motion, time)) => turn_of(motion, time, part, side),
                None if part == "upper_arm" => Quat::from_rotation_z(-side * self.build.arm_droop),
                None => Quat::IDENTITY,
            };
            pose.push(
                joint.parent.map_or(ground, |parent| pose[parent])
                    * Mat4::from_rotation_translation(turn, joint.offset),
            );
        }
        // Whatever is lowest rests on the ground, by its thickness.
        let clearance = |(joint, place): (&Joint, &Mat4)| {
            let thickness = [("foot", 0.1), ("toes", 0.02), ("hand", 0.05), ("upper_leg", 0.1)];
            Some(place.w_axis.y - thickness.iter().find(|it| joint.role.ends_with(it.0))?.1)
        };
        let lowest = self.joints.iter().zip(&pose).filter_map(clearance).fold(f32::MAX, f32::min);
        pose.iter_mut().skip(self.build.has_root.into()).for_each(|place| place.w_axis.y -= lowest);
        pose
    }

    /// From the skeleton's space to the model's.
    fn wrapper(&self) -> (Quat, Vec3) {
        let Build { units, is_z_up, quarter_turns, mirror, is_flipped, .. } = self.build;
        let turn = Quat::from_rotation_y(FRAC_PI_2 * f32::from(quarter_turns));
        let upright = Quat::from_rotation_x(if is_z_up { -FRAC_PI_2 } else { 0.0 });
        (turn * upright, mirror * Vec3::new(if is_flipped { -1.0 } else { 1.0 }, 1.0, 1.0) / units)
    }

    /// Each joint of a pose in the skeleton's space, with its own axes.
    fn in_file(&self, pose: &[Mat4]) -> Vec<Mat4> {
        let upright = Quat::from_rotation_x(if self.build.is_z_up { FRAC_PI_2 } else { 0.0 });
        let space =
            Mat4::from_scale(self.build.mirror * self.build.units) * Mat4::from_quat(upright);
        let own_axes = |index: usize| {
            let mut children = self.joints.iter().filter(|joint| joint.parent == Some(index));
            let bone = children.next().unwrap_or(&self.joints[index]).offset.normalize();
            match self.build.axes {
                Axes::World => Quat::IDENTITY,
                Axes::AlongBones => {
                    let bone = space.transform_vector3(bone).normalize();
                    if bone.y < -0.999 {
                        Quat::from_rotation_z(PI)
                    } else {
                        Quat::from_rotation_arc(Vec3::Y, bone)
                    }
                }
                Axes::Scrambled(seed) => {
                    let mut rng = Rng::with_seed(seed ^ index as u64);
                    Quat::from_array([(); 4].map(|()| rng.f32() - 0.5)).normalize()
                }
            }
        };
        let joints = pose.iter().enumerate();
        joints
            .map(|(index, place)| {
                space * *place * space.inverse() * Mat4::from_quat(own_axes(index))
            })
            .collect()
    }

    fn locals(&self, motion: Option<(Motion, f32)>) -> Vec<(Quat, Vec3)> {
        let pose = self.in_file(&self.pose(motion));
        let local = |(joint, place): (&Joint, &Mat4)| {
            let parent = joint.parent.map_or(Mat4::IDENTITY, |parent| pose[parent]);
            let (_, turn, position) = (parent.inverse() * *place).to_scale_rotation_translation();
            (turn.normalize(), position)
        };
        self.joints.iter().zip(&pose).map(local).collect()
    }

    /// Adds `NAME.gltf` and its buffer, with one animation.
    pub fn write(&self, name: &str, motion: Motion, files: MemorySource) -> MemorySource {
        const FRAMES: usize = 20;
        let (mut bytes, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
        let mut accessor = |kind: &str, count: usize, numbers: Vec<f32>| {
            views.push(
                json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": numbers.len() * 4 }),
            );
            accessors.push(json!({ "bufferView": views.len() - 1, "componentType": 5126, "count": count, "type": kind }));
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            views.len() - 1
        };
        let times: Vec<f32> = (0..=FRAMES).map(|frame| frame as f32 / FRAMES as f32).collect();
        let frames: Vec<_> = times.iter().map(|&time| self.locals(Some((motion, time)))).collect();
        let input = accessor("SCALAR", FRAMES + 1, times);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for node in 0..self.joints.len() {
            let turns = frames.iter().flat_map(|frame| frame[node].0.to_array()).collect();
            let places = frames.iter().flat_map(|frame| frame[node].1.to_array()).collect();
            for (path, kind, numbers) in
                [("rotation", "VEC4", turns), ("translation", "VEC3", places)]
            {
                channels.push(
                    json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }),
                );
                samplers
                    .push(json!({ "input": input, "output": accessor(kind, FRAMES + 1, numbers) }));
            }
        }
        let rest = self.locals(self.build.rests_in_motion.then_some((motion, 0.0)));
        let children =
            |of| Vec::from_iter((0..self.joints.len()).filter(|&it| self.joints[it].parent == of));
        let node = |index: usize| {
            let (turn, position) = (rest[index].0.to_array(), rest[index].1.to_array());
            json!({ "name": self.joints[index].name, "rotation": turn, "translation": position, "children": children(Some(index)) })
        };
        let (turn, scale) = self.wrapper();
        let wrapper = json!({ "name": "Armature", "rotation": turn.to_array(), "scale": scale.to_array(), "children": children(None) });
        let nodes: Vec<Value> = (0..self.joints.len()).map(node).chain([wrapper]).collect();
        let inverses = self
            .in_file(&self.pose(None))
            .iter()
            .flat_map(|it| it.inverse().to_cols_array())
            .collect();
        let skin = json!({ "joints": Vec::from_iter(0..self.joints.len()), "inverseBindMatrices": accessor("MAT4", self.joints.len(), inverses) });
        let gltf = json!({
            "asset": { "version": "2.0" },
            "nodes": nodes,
            "skins": Vec::from_iter(self.build.has_skin.then_some(skin)),
            "animations": [{ "name": "motion", "samplers": samplers, "channels": channels }],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "uri": format!("{name}.bin"), "byteLength": bytes.len() }],
        });
        files.with(format!("{name}.gltf"), gltf.to_string()).with(format!("{name}.bin"), bytes)
    }

    /// The role of every joint but the root.
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.joints.iter().map(|joint| &*joint.role).filter(|&role| role != "root")
    }
}

/// A joint's turn from a T-pose. `side` is −1 on the right. Each motion begins lopsided, as real ones do.
fn turn_of(motion: Motion, time: f32, part: &str, side: f32) -> Quat {
    let (x, y, z) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);
    let (stride, done) = ((TAU * time + 1.0).sin() * side, (2.0 * time).min(1.0));
    let thigh = if motion == Motion::Walk {
        -0.2 - 0.4 * stride
    } else {
        (-0.2 - 0.15 * side) * (1.0 - done)
    };
    let knee = if motion == Motion::Walk { 0.5 } else { 0.5 * (1.0 - done) };
    match (motion, part) {
        (Motion::Handstand, "hips") => x(PI * done),
        (Motion::Handstand, "upper_arm") => z(side * (2.7 * done - 1.2)),
        (Motion::Handstand, "lower_arm") => y(-side * 0.5 * (1.0 - done)),
        (Motion::Sit, "upper_leg") => x(thigh - FRAC_PI_2 * done),
        (Motion::Sit, "upper_arm") => z(-side * 0.5),
        (_, "upper_leg") => x(thigh),
        (_, "lower_leg") => x(knee),
        (_, "foot") => x(-thigh - knee),
        (_, "upper_arm") => x(0.4 * stride) * z(-side * 1.2),
        (_, "lower_arm") => y(-side * 0.5),
        (_, "spine") => x(0.25 * (1.0 - done)) * y(0.2 * stride),
        (_, "head") => y(0.4 - 0.8 * time) * x(0.3),
        _ => Quat::IDENTITY,
    }
}
