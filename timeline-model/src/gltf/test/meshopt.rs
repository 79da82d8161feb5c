//! The packed data here is what meshoptimizer 1.3 made of the values that each test expects.

use base64::Engine;

use crate::gltf::meshopt::unpack;
use crate::gltf::tables::Packing;

const RAMPS: &str = "oAAAAABVVVVVKqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq\
    qqqqqqqqqqqqqqqqqqqqqqqqqqoKqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq\
    qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq\
    qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqgcAAAAASt6NBprRPVbqgRKmxTFiwAAA\
    APYAFaqqqqqqqqqqqqqqACqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqAAAAAAAAAAAAAAAAAAAAAAAA\
    AAAAAAAAAAAAAAAAAAcAAAA=";
const QUATERNIONS: &str = "oAEwAAAAMwEwAAAAJQEwAAAAOwEwAAAAcgEwAAAA/AEwAAAAtQEwAAAAAwAAAAAAAAAAAAAAAAAA\
    AAAAAAAAAAAAAAAAAJxsAAD/fw==";
const FLOATS: &str = "oAABMAAAABAAATAAAADcATAAAAD/ARAAAAABEAAAAAEwAAAA3AABMAAAAIABMAAAAAwBMAAAANwA\
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIkAAACJAAAAiQ==";
/// In version 1 of the codec.
const NEWER: &str = "oalVpqsVEAAkAAkAAkAAkAAAKgu7u7u7u7u7u7u7u7u7u7u7u7u7AAAAABUKqqqqqqqqqqqqAAAqCqqqqqqqqqqqqqqqqqqqqqqq\
    qqoAAAAAFRVVVVVVVVVVFVUAACoBVgZRFWBlEVYGURVgZRFWBlEVYAAAAAAAw0suqN9nEor7gwlu5p8nUsq7QzSu2V8YkvV9A3bumSFY0rU9PLTRAAAA\
    AAgAAAAAAGDqMwAiEQAAAAAAACIA";

fn packed(text: &str) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(text).unwrap()
}

fn packing(count: u64, byte_stride: u64, filter: &str) -> Packing {
    let (mode, filter) = ("ATTRIBUTES".to_owned(), Some(filter.to_owned()));
    Packing { buffer: 0, byte_offset: 0, byte_length: 0, byte_stride, count, mode, filter }
}

#[test]
fn differences_of_every_width_add_up_across_blocks() {
    let ramps = (0..300u32).flat_map(|i| [7, i, i * 5, if i < 16 { i * i * 37 } else { 0 }]);
    let expected: Vec<u8> = ramps.map(|value| value as u8).collect();
    assert_eq!(unpack(&packing(300, 4, "NONE"), &packed(RAMPS)), Ok(expected));
}

#[test]
fn filters_give_back_quaternions_and_floats() {
    let bytes = unpack(&packing(2, 8, "QUATERNION"), &packed(QUATERNIONS)).unwrap();
    let parts =
        bytes.as_chunks().0.iter().map(|&part| f32::from(i16::from_le_bytes(part)) / 32767.0);
    // The second was packed as its negation, whose largest part is positive.
    for (found, wanted) in parts.zip([0.0, 0.6, 0.0, 0.8, -0.5, 0.7, -0.1, -0.5]) {
        assert!((found - wanted).abs() < 1e-4, "{found} is not {wanted}");
    }
    let floats = [0.0f32, 0.0, 0.0, 4.0, -0.25, 800.0].map(f32::to_le_bytes).concat();
    assert_eq!(unpack(&packing(2, 12, "EXPONENTIAL"), &packed(FLOATS)), Ok(floats));
}

#[test]
fn cut_data_is_refused_and_damaged_data_never_panics() {
    let (whole, packing) = (packed(RAMPS), packing(300, 4, "EXPONENTIAL"));
    for at in 0..whole.len() {
        assert!(unpack(&packing, &whole[..at]).is_err());
        let mut damaged = whole.clone();
        damaged[at] = !damaged[at];
        assert!(unpack(&packing, &damaged).map_or(true, |bytes| bytes.len() == 1200));
    }
}

#[test]
fn version_1_has_single_bits_literals_and_rotated_words() {
    let element = |i: u32| {
        let pair = (i * 250) | ((60_000 - i * 251) << 16);
        [
            7 + u32::from(i.is_multiple_of(9)),
            pair,
            (i * i % 7) << 6 | 0x1122_0033,
            (i * i).wrapping_mul(2_654_435_761) >> 24,
        ]
    };
    let (whole, packing) = (packed(NEWER), packing(40, 16, "NONE"));
    assert_eq!(
        unpack(&packing, &whole),
        Ok((0..40).flat_map(element).flat_map(u32::to_le_bytes).collect())
    );
    assert!((0..whole.len()).all(|at| unpack(&packing, &whole[..at]).is_err()));
}

#[test]
fn version_1_has_differences_of_two_bytes() {
    // Written from the specification: one element, stored as literals, of −2 and +257 on 1 and 255.
    let stream = [&[0xA1, 0xFF, 3, 0, 2, 2][..], &[0; 19], &[1, 0, 255, 0, 1]].concat();
    assert_eq!(unpack(&packing(1, 4, "NONE"), &stream), Ok(vec![0xFF, 0xFF, 0, 2]));
}

#[cfg(feature = "meshes")]
#[test]
fn indices_normals_and_colours_of_meshes_are_unpacked() {
    let indices = [0_u32, 1, 2, 2, 1, 3, 70_000, 4, 5];
    let unpacked = |mode: &str, text| {
        unpack(&Packing { mode: mode.into(), ..packing(9, 4, "NONE") }, &packed(text))
    };
    assert_eq!(
        unpacked("INDICES", "0QAEBAACCMGLEQQEAAAAAA=="),
        Ok(indices.map(u32::to_le_bytes).concat())
    );
    // This codec may start a triangle at another of its corners.
    let turned = [0_u32, 1, 2, 2, 1, 3, 4, 5, 70_000].map(u32::to_le_bytes).concat();
    assert_eq!(unpacked("TRIANGLES", "4fAQ/g/gxQgAdodWZ3iphmWJaJgBaQAA"), Ok(turned));

    for (filter, stride, text, most, expected) in [
        ("OCTAHEDRAL", 4, "oaoAAAAAAAAAAAAAAAAAAAAAAAAASX9/AAA=", 127.0, [0.0, 0.6, -0.8, 0.0]),
        ("OCTAHEDRAL", 8, "oaqqAAAAAAAAAAAAAAAAAAAkSf9//38AAAAA", 32767.0, [0.0, 0.6, -0.8, 0.0]),
        ("COLOR", 4, "oaoAAAAAAAAAAAAAAAAAAAAAAAAAmWYA5gA=", 255.0, [1.0, 0.6, 0.2, 0.8]),
        ("COLOR", 8, "oaqqAAAAAAAAAAAAAAAAAACZmWZmAABm5gAA", 65535.0, [1.0, 0.6, 0.2, 0.8]),
    ] {
        let bytes = unpack(&packing(1, stride, filter), &packed(text)).unwrap();
        for (part, expected) in bytes.chunks(bytes.len() / 4).zip(expected) {
            let stored = part.iter().rfold(0.0, |sum, &byte| sum * 256.0 + f32::from(byte));
            let value: f32 = if stored > most { stored - 2.0 * (most + 1.0) } else { stored };
            assert!((value / most - expected).abs() < 0.01, "{filter} {stride}: {bytes:?}");
        }
    }
}

#[cfg(feature = "meshes")]
#[test]
fn no_value_of_any_byte_makes_a_codec_or_a_filter_panic() {
    for (mode, filter, count, stride, text) in [
        ("ATTRIBUTES", "NONE", 40, 16, NEWER),
        ("ATTRIBUTES", "OCTAHEDRAL", 1, 4, "oaoAAAAAAAAAAAAAAAAAAAAAAAAASX9/AAA="),
        ("ATTRIBUTES", "COLOR", 1, 4, "oaoAAAAAAAAAAAAAAAAAAAAAAAAAmWYA5gA="),
        ("ATTRIBUTES", "OCTAHEDRAL", 1, 8, "oaqqAAAAAAAAAAAAAAAAAAAAAAAAAAEAAAAA"),
        ("ATTRIBUTES", "COLOR", 1, 8, "oaqqAAAAAAAAAAAAAAAAAAD///9//38BAAAA"),
        ("TRIANGLES", "NONE", 9, 4, "4fAQ/g/gxQgAdodWZ3iphmWJaJgBaQAA"),
        ("INDICES", "NONE", 9, 2, "0QAEBAACCMGLEQQEAAAAAA=="),
    ] {
        let (whole, packing) =
            (packed(text), Packing { mode: mode.into(), ..packing(count, stride, filter) });
        assert!(unpack(&packing, &whole).is_ok(), "{mode} {filter}");
        for (at, byte) in (0..whole.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            assert!(
                unpack(&packing, &damaged).map_or(true, |it| it.len() as u64 == count * stride)
            );
        }
    }
}
