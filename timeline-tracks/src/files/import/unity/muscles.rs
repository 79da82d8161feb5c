//! Humanoid `.anim` files, which key Unity's muscles in place of any skeleton's joints. Each is played
//! on a standard body and written as motion capture, which is then retargeted like any other.

mod body;

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

use body::{END, HUMAN_SCALE, JOINTS, Joint, Muscle};
use glam::{DMat3, DQuat, DVec3, EulerRot};

use super::asset::Data;
use super::model_file::ModelFile;
use super::project::Found;
use super::takes::Take;
use super::{Import, class, curve};
use crate::document::Value;
use crate::files;
use crate::files::import::draft::{Fields, number};
use crate::kind::{AssetFile, MemorySource};

/// A longer clip is sampled less often than its own rate.
const MAX_FRAMES: f64 = 20_000.0;
/// Of all the clips of one import, which is nearly two hours at the usual rate.
const MAX_FRAMES_IN_ALL: f64 = 200_000.0;

/// A clip's curves on its animator, by name.
struct Curves<'a>(HashMap<&'a str, curve::Sampler>);

/// Where each joint is, and how it is turned from the T-pose, in the hips' frame.
type BodyPose = Vec<(DVec3, DQuat)>;

fn animator_curves(clip: &Value) -> impl Iterator<Item = &Value> {
    let is_on_animator = |entry: &&Value| entry.whole("classID") == i64::from(class::ANIMATOR);
    clip.list("m_FloatCurves").iter().filter(is_on_animator)
}

/// Whether a clip keys any muscle.
pub(super) fn are_in(clip: &Value) -> bool {
    let mut names = animator_curves(clip).map(|entry| entry.text("attribute"));
    names.any(|name| JOINTS.iter().flat_map(|it| &it.swings).any(|it| it.name == name))
}

/// The seconds that a clip lasts, and into how many equal steps it is cut.
fn timing(clip: &Value) -> (f64, f64) {
    let length = clip.field("m_AnimationClipSettings").number("m_StopTime").unwrap_or(0.0);
    let rate = clip.number("m_SampleRate").unwrap_or(30.0).clamp(30.0, 120.0);
    let length = length.clamp(1.0 / rate, super::clips::MAX_TIME);
    (length, (length * rate).round().min(MAX_FRAMES))
}

impl Curves<'_> {
    fn at(&self, name: &str, time: f64) -> Option<f64> {
        self.0.get(name)?.at(time).first().map(|value| value.clamp(-1e6, 1e6))
    }

    /// Unity adds up the tangents of half of each muscle's angle.
    fn turn<'a>(&self, muscles: impl IntoIterator<Item = &'a Muscle>, time: f64) -> DQuat {
        let part = |muscle: &Muscle| {
            let value = self.at(&muscle.name, time).unwrap_or(0.0);
            let degrees = (value * muscle.limits[usize::from(value > 0.0)]).clamp(-179.0, 179.0);
            muscle.axis * (degrees.to_radians() / 2.0).tan()
        };
        DQuat::from_vec4(muscles.into_iter().map(part).sum::<DVec3>().extend(1.0).normalize())
    }

    /// Each joint's turn from the T-pose, in its parent's frame.
    fn turns(&self, joints: &[Joint], time: f64) -> Vec<DQuat> {
        let mut passed_on = DQuat::IDENTITY;
        let turns = joints.iter().map(|joint| {
            let (twist, received) = (self.turn(&joint.twist, time), passed_on);
            // Half of a forearm's twist is at the wrist, which keeps the elbow's skin in shape.
            let share = if joint.name.ends_with("lower_arm") { 0.5 } else { 0.0 };
            passed_on = DQuat::IDENTITY.slerp(twist, share);
            let neutral = DQuat::from_scaled_axis(joint.neutral.map(f64::to_radians));
            received * neutral * self.turn(&joint.swings, time) * twist * passed_on.inverse()
        });
        turns.collect()
    }

    /// The body's centre of mass, and its turn from the T-pose.
    fn root(&self, time: f64) -> (DVec3, DQuat) {
        let part = |name, usual| self.at(&format!("Root{name}"), time).unwrap_or(usual);
        let centre = DVec3::new(-part("T.x", 0.0), part("T.y", 1.0), part("T.z", 0.0));
        let turn = [part("Q.x", 0.0), -part("Q.y", 0.0), -part("Q.z", 0.0), part("Q.w", 1.0)];
        let turn = glam::DVec4::from(turn).try_normalize().map(DQuat::from_vec4);
        (centre * HUMAN_SCALE, turn.unwrap_or_default())
    }
}

fn pose(joints: &[Joint], turns: &[DQuat]) -> BodyPose {
    let mut pose = BodyPose::new();
    for (joint, &turn) in joints.iter().zip(turns) {
        pose.push(joint.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| {
            let (point, outer) = pose[parent];
            (point + outer * (joint.position - joints[parent].position), outer * turn)
        }));
    }
    pose
}

/// The centre of mass, and the frame that the shoulders and the hip joints span.
fn centre_and_frame(joints: &[Joint], pose: &BodyPose) -> (DVec3, DQuat) {
    let bones = joints.iter().zip(pose.windows(2));
    let moment: DVec3 = bones.map(|(it, ends)| ends[0].0.midpoint(ends[1].0) * it.mass).sum();
    let at =
        |name| joints.iter().position(|it| it.name == name).map_or(DVec3::ZERO, |it| pose[it].0);
    let [left_arm, right_arm, left_leg, right_leg] =
        ["left_upper_arm", "right_upper_arm", "left_upper_leg", "right_upper_leg"].map(at);
    let up = (left_arm + right_arm - left_leg - right_leg).normalize_or(DVec3::Y);
    let front = (left_arm + left_leg - right_arm - right_leg).cross(up).normalize_or(DVec3::Z);
    let frame = DQuat::from_mat3(&DMat3::from_cols(up.cross(front), up, front));
    (moment / joints.iter().map(|it| it.mass).sum::<f64>(), frame)
}

fn write_joint(text: &mut String, joints: &[Joint], index: usize) {
    let (joint, angles) = (&joints[index], "Yrotation Xrotation Zrotation");
    let offset = joint.position - joint.parent.map_or(DVec3::ZERO, |it| joints[it].position);
    let (head, channels) = match joint.parent {
        None => (
            format!("ROOT {}", joint.name),
            format!("CHANNELS 6 Xposition Yposition Zposition {angles}\n"),
        ),
        Some(_) if joint.name.ends_with(END) => ("End Site".into(), String::new()),
        Some(_) => (format!("JOINT {}", joint.name), format!("CHANNELS 3 {angles}\n")),
    };
    _ = write!(
        text,
        "{head}\n{{\nOFFSET {:.4} {:.4} {:.4}\n{channels}",
        offset.x, offset.y, offset.z
    );
    for child in (index..joints.len()).filter(|&it| joints[it].parent == Some(index)) {
        write_joint(text, joints, child);
    }
    *text += "}\n";
}

fn write_frame(text: &mut String, joints: &[Joint], hips: DVec3, turns: &[DQuat]) {
    _ = write!(text, "{:.5} {:.5} {:.5}", hips.x, hips.y, hips.z);
    for (_, turn) in joints.iter().zip(turns).filter(|it| !it.0.name.ends_with(END)) {
        let angles = <[f64; 3]>::from(turn.normalize().to_euler(EulerRot::YXZ));
        angles.into_iter().for_each(|angle| _ = write!(text, " {:.2}", angle.to_degrees()));
    }
    *text += "\n";
}

/// A clip as a BVH file. Its first frame is the T-pose, and the clip begins on the second.
fn bvh(clip: &Value) -> String {
    let curves = animator_curves(clip).map(|entry| {
        (entry.text("attribute"), curve::Sampler::new(&curve::read(entry.field("curve"), 1)))
    });
    let (curves, joints, (length, steps)) = (Curves(curves.collect()), &JOINTS[..], timing(clip));
    let mut text = String::from("HIERARCHY\n");
    write_joint(&mut text, joints, 0);
    _ = write!(text, "MOTION\nFrames: {}\nFrame Time: {:.9}\n", steps + 2.0, length / steps);
    let at_rest = vec![DQuat::IDENTITY; joints.len()];
    write_frame(&mut text, joints, joints[0].position, &at_rest);
    let (_, upright) = centre_and_frame(joints, &pose(joints, &at_rest));
    for time in (0..=steps as usize).map(|step| length * step as f64 / steps) {
        let (mut turns, (wanted_centre, wanted_turn)) =
            (curves.turns(joints, time), curves.root(time));
        let (centre, frame) = centre_and_frame(joints, &pose(joints, &turns));
        turns[0] = wanted_turn * upright * frame.inverse();
        write_frame(&mut text, joints, wanted_centre - turns[0] * centre, &turns);
    }
    text
}

/// A clip's settings and events, as a model's `.meta` file has those of a take.
fn take_settings(clip: &Value, length: f64) -> Value {
    let mut settings = Fields::default();
    for (key, value) in clip.field("m_AnimationClipSettings").as_map().into_iter().flatten() {
        if let Some((first, rest)) = key.strip_prefix("m_").and_then(|it| it.split_at_checked(1)) {
            settings.set(&(first.to_lowercase() + rest), value.clone());
        }
    }
    let events = clip.list("m_Events").iter().map(|event| {
        let mut fields = event.as_map().cloned().unwrap_or_default();
        fields.insert("time".into(), number(event.number("time").unwrap_or(0.0) / length));
        Value::Map(fields.into())
    });
    settings.with("events", events.collect::<Value>()).into()
}

impl Import {
    /// The take for a clip that keys muscles. `source` tells the clip from all others.
    pub(super) fn muscle_take(&mut self, clip: &Value, source: &str) -> Found<Take> {
        let (name, (length, steps)) = (clip.text("m_Name"), timing(clip));
        if !self.muscle_files.contains_key(source) {
            if self.muscle_frames + steps > MAX_FRAMES_IN_ALL {
                return Err(format!(
                    "the humanoid clips are past the limit of {MAX_FRAMES_IN_ALL} frames"
                ));
            }
            self.muscle_frames += steps;
            let text = bvh(clip);
            let written = self.add_model(name, "bvh", text.clone().into());
            let path = self.output.with_file_name(written);
            let file = AssetFile::new(Arc::new(MemorySource::new().with(&path, text)), &path);
            let importer = Fields::default().with("animationType", ModelFile::HUMANOID);
            let meta = Fields::default().with("ModelImporter", importer).into();
            let model = files::model(&file).map_err(|problem| problem.message().to_owned());
            let file = model.map(|model| Rc::new(ModelFile::new(path, source, model, &meta)));
            self.muscle_files.insert(source.to_owned(), file);
        }
        let lists = super::channels::LISTS.map(|it| it.0).into_iter().chain(["m_FloatCurves"]);
        if lists.map(|list| clip.list(list).len()).sum::<usize>() > animator_curves(clip).count() {
            self.notes.add("animation", name, "only its curves on muscles are played");
        }
        let file = self.muscle_files[source].clone()?;
        Ok(Take::only(file, name, length / steps, take_settings(clip, length)))
    }
}
