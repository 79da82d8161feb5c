//! The types of Unity's objects, by their scripts.

use super::Result;
use super::asset::{Asset, Data};
use crate::document::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    Timeline,
    GroupTrack,
    AnimationTrack,
    AudioTrack,
    ActivationTrack,
    ControlTrack,
    MarkerTrack,
    CinemachineTrack,
    SignalEmitter,
    Other,
}

/// Each type's GUID from Unity 2019 on, and its number before that, when all were in one library. The
/// number is a hash of the type's name, so it holds whichever GUID that library had.
const KNOWN: [(Script, &str, Option<i64>); 10] = [
    (Script::Timeline, "bfda56da833e2384a9677cd3c976a436", Some(337_831_424)),
    (Script::GroupTrack, "d0fc6f5187a81dc47999eefade6f0935", Some(-1_544_527_758)),
    (Script::AnimationTrack, "d21dcc2386d650c4597f3633c75a1f98", Some(1_467_732_076)),
    (Script::AudioTrack, "8b22792c3b570444eb18cb78c2af3a74", Some(-2_113_462_093)),
    (Script::ActivationTrack, "21bf7f712d84d26478ebe6a299f21738", Some(46_519_060)),
    (Script::ControlTrack, "15e0374501f39d54eb30235764636e0e", Some(-1_095_772_578)),
    (Script::MarkerTrack, "2a16748d9461eae46a725db9776d5390", None),
    (Script::MarkerTrack, "b46e36075dd1c124a8422c228e75e1fb", None),
    (Script::CinemachineTrack, "05acc715f855ced458d76ee6f8ac6c61", None),
    (Script::SignalEmitter, "15c38f6fa1940124db1ab7f6fe7268d1", None),
];

/// The fields that Unity gives every object and every track, which say nothing of a custom one.
const STANDARD: [&str; 22] = [
    "m_ObjectHideFlags",
    "m_CorrespondingSourceObject",
    "m_PrefabInstance",
    "m_PrefabAsset",
    "m_PrefabParentObject",
    "m_PrefabInternal",
    "m_GameObject",
    "m_Enabled",
    "m_EditorHideFlags",
    "m_Script",
    "m_Name",
    "m_EditorClassIdentifier",
    "m_Version",
    "m_AnimClip",
    "m_Locked",
    "m_Muted",
    "m_CustomPlayableFullTypename",
    "m_Curves",
    "m_Parent",
    "m_Children",
    "m_Clips",
    "m_Markers",
];

impl Script {
    /// Cinemachine's track has had several scripts, so it is also known by its shots.
    pub(super) fn of_track(asset: &Asset, track: &Value) -> Result<Script> {
        let first = track
            .list("m_Clips")
            .first()
            .map(|clip| asset.follow(clip.field("m_Asset")))
            .transpose()?
            .flatten();
        Ok(match Script::of(track) {
            Script::Other if first.is_some_and(|shot| shot.get("VirtualCamera").is_some()) => {
                Script::CinemachineTrack
            }
            Script::GroupTrack | Script::MarkerTrack if !track.list("m_Clips").is_empty() => {
                Script::Other
            }
            script => script,
        })
    }

    pub(super) fn of(object: &Value) -> Self {
        let script = object.field("m_Script");
        let is_it = |guid, old_id| script.guid() == Some(guid) || old_id == Some(script.id());
        KNOWN
            .into_iter()
            .find(|&(_, guid, old_id)| is_it(guid, old_id))
            .map_or(Self::Other, |(known, ..)| known)
    }
}

/// The fields that an object's own script declares, if there are any.
pub(super) fn own_fields(object: &Value, also_standard: &[&str]) -> Option<Value> {
    let own = object
        .as_map()?
        .iter()
        .filter(|(key, _)| !STANDARD.contains(&&***key) && !also_standard.contains(&&***key));
    let own: Value = own.map(|(key, value)| (key.clone(), value.clone())).collect();
    own.as_map().is_some_and(|map| !map.is_empty()).then(|| as_data(&own))
}

/// Keeps GUIDs as text, since some look like numbers, and numbers that are not finite too.
fn as_data(value: &Value) -> Value {
    match value {
        Value::Number(spelling) if spelling.len() == 32 || value.as_f64().is_none() => {
            Value::Text(spelling.clone())
        }
        Value::List(items) => items.iter().map(as_data).collect(),
        Value::Map(map) => map.iter().map(|(key, value)| (key.clone(), as_data(value))).collect(),
        _ => value.clone(),
    }
}
