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
