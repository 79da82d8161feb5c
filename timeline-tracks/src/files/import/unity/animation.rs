//! Unity's animation clips as entries of `animations`, with the offsets of tracks and clips in their keys.

use glam::{DQuat, DVec3, EulerRot};

use super::asset::Data;
use super::curve::{self, Key};
use super::{Converter, Result, project};
use crate::document::Value;
use crate::files::import::draft::{Fields, single, tidy};

/// The class whose curves are a humanoid's muscles.
const ANIMATOR_CLASS: i64 = 95;

/// Moves the keys of an actor's own position and rotation. It is in Unity's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Offset {
    position: DVec3,
    rotation: DQuat,
}

fn from_angles(degrees: &[f64]) -> DQuat {
    DQuat::from_euler(
        EulerRot::YXZ,
        degrees[1].to_radians(),
        degrees[0].to_radians(),
        degrees[2].to_radians(),
    )
}

impl Offset {
    /// Reads the fields `PREFIXPosition` and `PREFIXEulerAngles`, or in older files the quaternion `PREFIXRotation`.
    pub(super) fn read(object: &Value, prefix: &str) -> Self {
        let field = |name: &str| object.field(&format!("{prefix}{name}"));
        let vector = |value: &Value| {
            ["x", "y", "z", "w"].map(|axis| value.number(axis).unwrap_or(0.0).clamp(-1e9, 1e9))
        };
        let rotation = match field("EulerAngles") {
            Value::Null => glam::DVec4::from(vector(field("Rotation")))
                .try_normalize()
                .map(DQuat::from_vec4)
                .unwrap_or_default(),
            angles => from_angles(&vector(angles)),
        };
        Self { position: DVec3::from_slice(&vector(field("Position"))), rotation }
    }

    /// `inner` first, then this.
    pub(super) fn after(self, inner: Self) -> Self {
        Self {
            position: self.position + self.rotation * inner.position,
            rotation: self.rotation * inner.rotation,
        }
    }

    /// As `{ position, rotation }` in our space, unless it does nothing.
    pub(super) fn written(self) -> Option<Fields> {
        let (y, x, z) = self.rotation.to_euler(EulerRot::YXZ);
        let list = |parts: [f64; 3]| {
            parts.map(|part| single((part * 1e5).round() / 1e5)).into_iter().collect::<Value>()
        };
        let position = list((self.position * DVec3::new(-1.0, 1.0, 1.0)).to_array());
        (self != Self::default()).then(|| {
            Fields::default()
                .with("position", position)
                .with("rotation", list([x, -y, -z].map(f64::to_degrees)))
        })
    }

    /// Takes away where a clip's root starts, and which way it faces.
    fn without_start(self, clip: &Value) -> Self {
        let first = |list: &str, width| {
            let own = clip.list(list).iter().find(|entry| entry.text("path").is_empty())?;
            curve::read(own.field("curve"), width).into_iter().next().map(|key| key.value)
        };
        let turned = first("m_RotationCurves", 4).map(|parts| DQuat::from_slice(&parts)).or(first(
            "m_EulerCurves",
            3,
        )
        .map(|angles| from_angles(&angles)));
        let forward = turned.unwrap_or_default() * DVec3::Z;
        let rotation = DQuat::from_rotation_y(-forward.x.atan2(forward.z));
        let position =
            first("m_PositionCurves", 3).map_or(DVec3::ZERO, |parts| DVec3::from_slice(&parts));
        self.after(Self { position: rotation * -position, rotation })
    }

    /// Returns whether the result is exact.
    fn apply(self, list: &str, keys: &mut [Key]) -> bool {
        let is_yaw = self.rotation.x.abs() < 1e-9 && self.rotation.z.abs() < 1e-9;
        for key in &mut *keys {
            match list {
                "m_PositionCurves" => key.transform(
                    |parts| (self.rotation * DVec3::from_slice(parts)).to_array().into(),
                    &self.position.to_array(),
                ),
                "m_RotationCurves" => key.transform(|parts| hamilton(self.rotation, parts), &[]),
                "m_EulerCurves" if is_yaw => {
                    key.value[1] += (2.0 * self.rotation.y.atan2(self.rotation.w)).to_degrees()
                }
                "m_EulerCurves" => {
                    let flat = vec![0.0; 4];
                    *key = Key {
                        value: (self.rotation * from_angles(&key.value)).to_array().into(),
                        slopes: [flat.clone(), flat],
                        weights: [None, None],
                        ..*key
                    };
                }
                _ => {}
            }
        }
        is_yaw || list != "m_EulerCurves"
    }
}

/// A quaternion product that, unlike glam's, takes slopes too.
fn hamilton(turn: DQuat, parts: &[f64]) -> Vec<f64> {
    let (axis, other) = (turn.xyz(), DVec3::from_slice(parts));
    (other * turn.w + axis * parts[3] + axis.cross(other))
        .extend(turn.w * parts[3] - axis.dot(other))
        .to_array()
        .into()
}

/// How one clip uses an animation.
pub(super) struct Use<'a> {
    pub(super) reference: &'a Value,
    pub(super) name: &'a str,
    pub(super) actor: &'a str,
    pub(super) offset: Offset,
    pub(super) removes_start: bool,
    /// The furthest source time that it plays.
    pub(super) reach: f64,
}

impl Converter<'_, '_> {
    /// The clip that a reference names, or why it cannot be read.
    pub(super) fn find_animation(
        &mut self,
        reference: &Value,
    ) -> Result<std::result::Result<Value, String>> {
        let found = match self.asset.follow(reference)? {
            Some(clip) => Ok(clip),
            None => project::locate(self.import.project.as_ref(), reference).and_then(|path| {
                let is_text = path.extension().is_some_and(|extension| {
                    ["anim", "playable", "asset", "controller"]
                        .iter()
                        .any(|text| extension == *text)
                });
                let project =
                    self.import.project.as_mut().filter(|_| is_text).ok_or_else(|| {
                        format!("`{}` is not a file that can be read", path.display())
                    })?;
                let clip = project
                    .open(&path)?
                    .object(reference.id())
                    .map_err(|error| error.to_string())?;
                clip.ok_or_else(|| format!("`{}` no longer holds it", path.display()))
            }),
        };
        let is_humanoid = |clip: &Value| {
            clip.list("m_FloatCurves").iter().any(|entry| {
                entry.whole("classID") == ANIMATOR_CLASS
                    && entry.text("attribute").starts_with("Root")
            })
        };
        Ok(found.and_then(|clip| {
            if is_humanoid(&clip) {
                Err("it moves a humanoid's muscles, which only Unity can turn into a pose"
                    .to_owned())
            } else {
                Ok(clip)
            }
        }))
    }

    /// The name of the animation's entry, and whether that is a placeholder.
    pub(super) fn animation(&mut self, used: &Use) -> Result<(String, bool)> {
        let source = format!("{}:{}", used.reference.guid().unwrap_or(""), used.reference.id());
        let clip = match self.find_animation(used.reference)? {
            Ok(clip) => clip,
            Err(cause) => {
                let name = self.cast.known.get(&source).cloned().unwrap_or_else(|| {
                    self.cast.add_animation(source, used.name, Fields::default())
                });
                self.import.notes.add(
                    "animation",
                    &name,
                    format_args!("it is a placeholder: {cause}"),
                );
                let mut origin = Fields::default();
                origin.set_some("x-unity-guid", used.reference.guid());
                let (length, _) =
                    self.cast.placeholders.entry(name.clone()).or_insert((0.0, origin));
                *length = length.max(used.reach);
                return Ok((name, true));
            }
        };
        let offset =
            if used.removes_start { used.offset.without_start(&clip) } else { used.offset };
        let description = format!("{source} on {:?} at {offset:?}", used.actor);
        if let Some(name) = self.cast.known.get(&description) {
            return Ok((name.clone(), false));
        }
        let wanted = match clip.text("m_Name") {
            name if name.starts_with("Recorded") => &format!("{} recorded", used.actor),
            name => name,
        };
        let entry = self.entry(&clip, wanted, used.actor, offset);
        Ok((self.cast.add_animation(description, wanted, entry), false))
    }

    fn entry(&mut self, clip: &Value, name: &str, actor: &str, offset: Offset) -> Fields {
        const LISTS: [(&str, &str, usize); 5] = [
            ("m_PositionCurves", "position", 3),
            ("m_RotationCurves", "rotation", 4),
            ("m_EulerCurves", "rotation", 3),
            ("m_ScaleCurves", "scale", 3),
            ("m_FloatCurves", "", 1),
        ];
        let (mut channels, mut taken) = (Vec::new(), std::collections::HashSet::new());
        let mut note = |note: &str| self.import.notes.add("animation", name, note);
        for (list, property, width, entry) in
            LISTS.into_iter().flat_map(|(list, property, width)| {
                clip.list(list).iter().map(move |entry| (list, property, width, entry))
            })
        {
            let (path, source) = (entry.text("path"), entry.field("curve"));
            let mut keys = curve::read(source, width);
            let property = if width == 1 {
                tidy(format!("{path}.{}", entry.text("attribute")).trim_start_matches('.'), "value")
            } else {
                property.to_owned()
            };
            let property =
                if width == 1 && ["position", "rotation", "scale", "morph"].contains(&&*property) {
                    format!("_{property}")
                } else {
                    property
                };
            keys.retain(|key| width != 4 || key.value.iter().any(|part| part.abs() > 1e-6));
            if keys.is_empty() || !taken.insert((path, property.clone())) {
                continue;
            }
            if path.is_empty() && offset != Offset::default() && !offset.apply(list, &mut keys) {
                note("an offset tilts its angles, so the rotation is exact only at its keys");
            }
            if ["m_PreInfinity", "m_PostInfinity"]
                .iter()
                .any(|side| source.number(side).is_some_and(|mode| mode != 2.0))
            {
                note("a curve that repeated outside its keys now holds there");
            }
            if list == "m_EulerCurves"
                && source.number("m_RotationOrder").is_some_and(|order| order != 4.0)
            {
                note("its angles had another order, and are now applied about Z, then X, then Y");
            }
            let actor = self.cast.actor(actor);
            let mut channel = Fields::default();
            match &*property {
                _ if width == 1 && actor.properties.has(&property) => {}
                _ if width == 1 => _ = actor.properties.set(&property, single(keys[0].value[0])),
                "position" => keys.iter_mut().for_each(|key| key.mirror(&[-1.0, 1.0, 1.0])),
                "rotation" => keys.iter_mut().for_each(|key| key.mirror(&[1.0, -1.0, -1.0, 1.0])),
                _ => {}
            }
            actor.is_turned |= path.is_empty() && property == "rotation";
            channel.set_some("node", (width > 1).then(|| actor.node(path)).flatten().as_deref());
            channel
                .set("property", &*property)
                .set_list("keys", curve::write(&keys, Some(self.grid)));
            channels.push(channel);
        }
        if !clip.list("m_PPtrCurves").is_empty() {
            note("its curves that swap objects, such as sprites, are left out");
        }
        if !clip.list("m_CompressedRotationCurves").is_empty() {
            note("its compressed rotations are left out; turn off Compressed in Unity");
        }

        let settings = clip.field("m_AnimationClipSettings");
        let length = settings.number("m_StopTime").map(|length| length.max(0.0));
        let event = |event: &Value| {
            let time = event.number("time").unwrap_or(0.0).clamp(0.0, length.unwrap_or(f64::MAX));
            let (mut marker, mut payload) = (
                self.import.notes.marker(self.grid, event.text("functionName"), time),
                Fields::default(),
            );
            let number = |key| event.number(key).filter(|number| *number != 0.0).map(single);
            payload
                .set_text("text", event.text("data"))
                .set_some("float", number("floatParameter"))
                .set_some("int", number("intParameter"));
            marker.set("time", self.grid.spell_single(time)).set_map("payload", payload);
            marker
        };
        let markers = clip.list("m_Events").iter().map(event).collect();
        let mut entry = Fields::default();
        entry.set_some(
            "duration",
            length
                .or(channels.is_empty().then_some(0.0))
                .map(|length| self.grid.spell_single(length)),
        );
        entry
            .set_flag("loop", settings.is_on("m_LoopTime"))
            .set_list("markers", markers)
            .set_list("channels", channels);
        entry
    }
}
