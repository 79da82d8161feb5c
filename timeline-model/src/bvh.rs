//! Reads Biovision's motion capture: a hierarchy of joints, then a line of numbers for each frame.
//!
//! A BVH file has no units and no bind pose. Its nodes rest in the first frame, from which
//! retargeting works out how the body stands.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};
use timeline_core::Time;
use timeline_pose::ChannelProperty::{self, Position, Rotation, Scale};
use timeline_pose::{Channel, Keys, Rig, Transform};

use crate::Model;
use crate::assemble::{self, Take};

type Result<T> = std::result::Result<T, String>;

const MAX_JOINTS: usize = 65_536;
/// Frames times channels.
const MAX_NUMBERS: usize = 100_000_000;
/// What a channel may drive, by its name after the axis.
const PROPERTIES: [(&str, ChannelProperty); 3] =
    [("position", Position), ("rotation", Rotation), ("scale", Scale)];

struct Joint {
    name: String,
    parent: Option<usize>,
    offset: DVec3,
    /// What each of its numbers in a frame is, with the axis.
    channels: Vec<(ChannelProperty, usize)>,
    /// Where they begin in a frame.
    first: usize,
}

/// The model has one animation, named after the file.
pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Model> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (joints, width) = hierarchy(&mut lines)?;
    let (step, numbers) = frames(&mut lines, width)?;

    let count = numbers.len() / width.max(1);
    let times: Arc<[f32]> = (0..count).map(|frame| (frame as f64 * step) as f32).collect();
    let (mut rig, mut channels) = (Rig::builder(), Vec::new());
    for (index, joint) in joints.iter().enumerate() {
        let keyed = if joint.channels.is_empty() { &[][..] } else { &numbers };
        let poses: Vec<_> = keyed.chunks(width.max(1)).map(|frame| joint.pose(frame)).collect();
        let rest =
            poses.first().copied().unwrap_or(Transform::from_position(joint.offset.as_vec3()));
        rig.node(&joint.name, joint.parent, rest);
        for (_, property) in PROPERTIES {
            if count > 0 && joint.channels.iter().any(|channel| channel.0 == property) {
                let values: Vec<f32> = match property {
                    Position => poses.iter().flat_map(|it| it.position.to_array()).collect(),
                    Scale => poses.iter().flat_map(|it| it.scale.to_array()).collect(),
                    _ => poses.iter().flat_map(|it| it.rotation.to_array()).collect(),
                };
                channels.push(Channel::new(index, property, Keys::linear(times.clone(), values)));
            }
        }
    }
    let rig = rig.build().map_err(|cause| cause.to_string())?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let duration = Some(Time::from_secs_f64(count.saturating_sub(1) as f64 * step));
    let takes = Vec::from_iter((count > 0).then_some(Take { name, duration, channels }));
    assemble::model(&rig, [], [], takes).map_err(|(_, cause)| cause)
}

impl Joint {
    /// A keyed position replaces the offset. Rotations apply from the last listed to the first.
    fn pose(&self, frame: &[f32]) -> Transform {
        let (mut position, mut rotation) = (self.offset.as_vec3(), DQuat::IDENTITY);
        let mut scale = Vec3::ONE;
        for (&(ref kind, axis), &number) in self.channels.iter().zip(&frame[self.first..]) {
            match kind {
                Position => position[axis] = number,
                Scale => scale[axis] = number,
                _ => {
                    let (sine, cosine) = libm::sincos(f64::from(number).to_radians() / 2.0);
                    rotation *= DQuat::from_vec4((DVec3::AXES[axis] * sine).extend(cosine));
                }
            }
        }
        Transform::new(position, Quat::from_array(rotation.to_array().map(|it| it as f32)), scale)
    }
}

/// The words of the hierarchy, each with its line. Braces are words even where no space parts them.
fn words<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<(usize, &'a str)>> {
    let mut words = Vec::new();
    for (number, line) in lines {
        if words.is_empty() && !line.trim_start().get(..9).is_some_and(|it| is(it, "HIERARCHY")) {
            return Err("it is not a BVH file: it does not begin with HIERARCHY".into());
        } else if is(line.trim(), "MOTION") {
            return Ok(words);
        } else if words.len() > 32 * MAX_JOINTS {
            return Err(too_many_joints());
        }
        for piece in line.split_whitespace().flat_map(|it| it.split_inclusive(['{', '}'])) {
            let (word, brace) = piece.split_at(piece.find(['{', '}']).unwrap_or(piece.len()));
            words.extend(
                [word, brace].into_iter().filter(|it| !it.is_empty()).map(|it| (number, it)),
            );
        }
    }
    Err(if words.is_empty() { "the file is empty" } else { "it is truncated: it has no MOTION" }
        .into())
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn too_many_joints() -> String {
    format!("it is past the limit of {MAX_JOINTS} joints")
}

fn expected(line: usize, wanted: &str, found: &str) -> String {
    format!(
        "line {line}: expected {wanted}, found {:?}",
        found.chars().take(40).collect::<String>()
    )
}

/// Some programs write a decimal comma.
fn number(line: usize, word: &str) -> Result<f64> {
    let number = word.parse().or_else(|_| word.replace(',', ".").parse::<f64>());
    number
        .ok()
        .filter(|it| (*it as f32).is_finite())
        .ok_or_else(|| expected(line, "a number", word))
}

/// The joints, parents first, and how many numbers make a frame. An end site is a joint with no channels.
fn hierarchy<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(Vec<Joint>, usize)> {
    let mut words = words(lines)?.into_iter().skip(1).peekable();
    let (mut joints, mut open, mut width) = (Vec::<Joint>::new(), Vec::<usize>::new(), 0);
    while let Some((line, word)) = words.next() {
        let mut next = || words.next().unwrap_or((line, "MOTION"));
        match (&*word.to_ascii_uppercase(), open.last().copied()) {
            (keyword @ ("ROOT" | "JOINT" | "END"), parent)
                if parent.is_some() || keyword == "ROOT" =>
            {
                let name = name(&mut words, line)?;
                let name = match parent.filter(|_| keyword == "END") {
                    Some(parent) => format!("{}_end", joints[parent].name),
                    None => name,
                };
                if joints.len() == MAX_JOINTS {
                    return Err(too_many_joints());
                }
                open.push(joints.len());
                let (offset, channels) = (DVec3::ZERO, Vec::new());
                joints.push(Joint { name, parent, offset, channels, first: 0 });
            }
            ("OFFSET", Some(joint)) => {
                for axis in 0..3 {
                    let (line, word) = next();
                    joints[joint].offset[axis] = number(line, word)?;
                }
            }
            ("CHANNELS", Some(joint)) if joints[joint].channels.is_empty() => {
                let (line, word) = next();
                let count = word.parse().ok().filter(|count| *count <= 9);
                let count: usize =
                    count.ok_or_else(|| expected(line, "a count from 0 to 9", word))?;
                let channels: Result<_> = (0..count).map(|_| channel(next())).collect();
                (joints[joint].channels, joints[joint].first) = (channels?, width);
                width += count;
            }
            ("}", Some(_)) => drop(open.pop()),
            (_, Some(_)) => {
                return Err(expected(line, "OFFSET, CHANNELS, JOINT, End Site or }", word));
            }
            (_, None) => return Err(expected(line, "ROOT or MOTION", word)),
        }
    }
    match open.last() {
        Some(&joint) => {
            Err(format!("the braces of joint {:?} are never closed", joints[joint].name))
        }
        None if joints.is_empty() => Err("it has no ROOT".into()),
        None => Ok((joints, width)),
    }
}

/// The rest of a joint's line, which may hold spaces, and then its opening brace.
fn name<'a>(
    words: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    line: usize,
) -> Result<String> {
    let parts = std::iter::from_fn(|| words.next_if(|&(at, word)| at == line && word != "{"));
    let name = parts.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    match words.next().unwrap_or((line, "MOTION")) {
        _ if name.len() > 1024 => Err(format!("line {line}: the name is longer than 1024 bytes")),
        (_, "{") => Ok(name),
        (line, other) => Err(expected(line, "{", other)),
    }
}

fn channel((line, word): (usize, &str)) -> Result<(ChannelProperty, usize)> {
    let known = word.split_at_checked(1).and_then(|(axis, rest)| {
        let kind = PROPERTIES.into_iter().find(|(name, _)| is(rest, name))?.1;
        Some((kind, ["x", "y", "z"].into_iter().position(|it| is(axis, it))?))
    });
    known.ok_or_else(|| expected(line, "a channel such as Xposition or Zrotation", word))
}

/// The seconds from one frame to the next, and every frame's numbers.
fn frames<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    width: usize,
) -> Result<(f64, Vec<f32>)> {
    let mut field = |name: &str| {
        let (line, text) = lines.next().ok_or(format!("it is truncated: it has no `{name}:`"))?;
        let value = text.split_once(':').filter(|(key, _)| is(key.trim(), name));
        let (_, value) = value.ok_or_else(|| expected(line, &format!("`{name}:`"), text.trim()))?;
        Ok::<_, String>((line, value.trim()))
    };
    let (line, count) = field("Frames")?;
    let count: usize = count.parse().map_err(|_| expected(line, "a count of frames", count))?;
    if count.saturating_mul(width) > MAX_NUMBERS {
        return Err(format!(
            "line {line}: {count} frames of {width} channels are past the limit of {MAX_NUMBERS} numbers"
        ));
    }
    let (line, written) = field("Frame Time")?;
    let step = exact_step(number(line, written)?);
    if count > 1 && (step <= 0.0 || step * count as f64 > Time::LIMIT.as_secs_f64()) {
        return Err(expected(line, "a frame time above 0, for at most 10 years in all", written));
    }

    let (mut numbers, mut lines) = (Vec::new(), lines.peekable());
    while let Some((line, text)) = lines.next() {
        let before = numbers.len();
        // DOS ends a file with this character.
        for word in text.trim_end_matches(['\u{1a}', '\0']).split_whitespace() {
            numbers.push(number(line, word)? as f32);
        }
        let found = numbers.len() - before;
        if found < width && lines.peek().is_none() {
            numbers.truncate(before);
        } else if found != width {
            return Err(format!("line {line} has {found} numbers, and there are {width} channels"));
        } else if numbers.len() > MAX_NUMBERS {
            return Err(format!("line {line} is past the limit of {MAX_NUMBERS} numbers"));
        }
    }
    // Some programs write the number of the last frame, or add a T-pose without counting it.
    match numbers.len().checked_div(width) {
        Some(found) if found < count => {
            Err(format!("it is truncated: it should have {count} frames, and has {found}"))
        }
        _ => Ok((step.max(0.0), numbers)),
    }
}

/// A frame time such as 0.033333 is a whole rate, rounded. Over minutes the difference would show.
fn exact_step(written: f64) -> f64 {
    let exact = 1.0 / (1.0 / written).round();
    if (written - exact).abs() <= 1e-6 { exact } else { written }
}
