//! A glTF model of 64 joints, every one of which turns in each of its three looping animations.

use std::f32::consts::TAU;

const JOINTS: usize = 64;
const KEYS_PER_SECOND: usize = 30;

/// The model and its buffer, by file name.
pub fn files() -> [(&'static str, Vec<u8>); 2] {
    let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |numbers: Vec<f32>, width: usize, keys: &str| {
        let (index, offset, count) = (views.len(), buffer.len(), numbers.len() / width);
        views.push(format!(
            r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{}}}"#,
            4 * numbers.len()
        ));
        accessors.push(format!(
            r#"{{"bufferView":{index},"componentType":5126,"count":{count},{keys}}}"#
        ));
        buffer.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        index
    };
    let animations =
        [("idle", 4, 0.05), ("talk", 3, 0.2), ("walk", 1, 0.6)].map(|(name, seconds, swing)| {
            let last = seconds * KEYS_PER_SECOND;
            let times = (0..=last).map(|key| key as f32 / KEYS_PER_SECOND as f32).collect();
            let times = add(times, 1, &format!(r#""type":"SCALAR","min":[0],"max":[{seconds}]"#));
            let samplers = list(JOINTS, |joint| {
                let rotations = (0..=last).flat_map(|key| {
                    let angle = swing * (TAU * key as f32 / last as f32 + joint as f32).sin();
                    let (sin, cos) = (angle / 2.0).sin_cos();
                    [0.6 * sin, 0.48 * sin, 0.64 * sin, cos]
                });
                let rotations = add(rotations.collect(), 4, r#""type":"VEC4""#);
                format!(r#"{{"input":{times},"output":{rotations}}}"#)
            });
            let channels = list(JOINTS, |joint| {
                format!(r#"{{"sampler":{joint},"target":{{"node":{joint},"path":"rotation"}}}}"#)
            });
            format!(r#"{{"name":"{name}","samplers":[{samplers}],"channels":[{channels}]}}"#)
        });
    // Seven limbs of nine joints hang from the first.
    let nodes = list(JOINTS, |joint| {
        let children = match joint {
            0 => format!(r#","children":[{}]"#, list(7, |limb| (1 + 9 * limb).to_string())),
            _ if joint % 9 == 0 => String::new(),
            _ => format!(r#","children":[{}]"#, joint + 1),
        };
        format!(r#"{{"name":"joint{joint}","translation":[0,0.1,0]{children}}}"#)
    });
    let model = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{nodes}],"animations":[{}],
"buffers":[{{"uri":"rig.bin","byteLength":{}}}],"bufferViews":[{}],"accessors":[{}]}}"#,
        animations.join(","),
        buffer.len(),
        views.join(","),
        accessors.join(","),
    );
    [("rig.gltf", model.into_bytes()), ("rig.bin", buffer)]
}

fn list(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}
