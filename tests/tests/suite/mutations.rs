//! A quick, seeded run of what the fuzz targets do at length.

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use timeline_tests::untrusted;

const TOKENS: &[&str] = &[
    "-",
    "+",
    ":",
    ",",
    ";",
    ".",
    "\t",
    "\n",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "&a ",
    "*a",
    "<<: ",
    "!",
    "~",
    "é",
    "\u{1b}",
    "0",
    "-1",
    "1e-30",
    "1e30",
    "3e8",
    "4294967295",
    "99999999999999999999",
    ".inf",
    ".nan",
    "null",
    "[]",
    "{}",
    "end",
    "after",
    "true",
    "not ",
    " and ",
    "main.yaml",
    "shot.yaml",
];

/// Changes one to three places: a bit, a span, or a whole word.
fn mutate(seed: &[u8], rng: &mut TestRng) -> Vec<u8> {
    let mut below = |bound: usize| rng.next_u32() as usize % bound.max(1);
    let mut bytes = seed.to_vec();
    for _ in 0..=below(3) {
        // A GLB's structure is near its start.
        let at = below(bytes.len().min(20_000));
        let span = at..bytes.len().min(at + below(12));
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
        let word = at - bytes[..at].iter().rev().take_while(is_word).count()
            ..at + bytes[at..].iter().take_while(is_word).count();
        let token = TOKENS[below(TOKENS.len())].bytes();
        match below(7) {
            0 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << below(8)),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3 => drop(bytes.splice(at..at, token)),
            4 => bytes[word]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .for_each(|byte| *byte = b'0' + below(10) as u8),
            _ => drop(bytes.splice(word, token)),
        }
    }
    bytes
}

/// The seeds are accepted, and their mutants are of both sorts.
pub fn run(target: fn(&[u8]) -> bool, seeds: &[impl AsRef<[u8]>], mutants: usize) {
    assert!(seeds.iter().all(|seed| target(seed.as_ref())));
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let try_one = |seed: &_| {
        let mutant = mutate(AsRef::as_ref(seed), &mut rng);
        std::panic::catch_unwind(|| target(&mutant))
            .unwrap_or_else(|_| panic!("on:\n{}", String::from_utf8_lossy(&mutant)))
    };
    let accepted =
        seeds.iter().cycle().take(mutants).map(try_one).filter(|&accepted| accepted).count();
    assert!(0 < accepted && accepted < mutants, "{accepted} of {mutants}");
}

#[test]
fn mutated_times_are_read_or_refused() {
    run(
        untrusted::time,
        &["1.5e0 s", "door-open - 250ms", "run.end + 36f - 2nd", "00:01:00;02", "end - hit"],
        20_000,
    );
}

#[test]
fn mutated_conditions_are_read_or_refused() {
    run(
        untrusted::condition,
        &["speed > 0.1", "hit and not armed", "(speed <= 2 or armed) and speed != 1"],
        2_000,
    );
}

#[test]
fn mutated_sequences_are_loaded_or_refused() {
    let every_kind: &[u8] = include_bytes!("../../../fuzz/seeds/every_kind.yaml");
    run(
        untrusted::sequence,
        &[every_kind, include_bytes!("../../../fuzz/seeds/staging.yaml")],
        400,
    );
}

#[test]
fn mutated_meshes_and_images_are_drawn_or_warned_of() {
    let mutants = std::env::var("TIMELINE_MUTANTS").map_or(1500, |count| count.parse().unwrap());
    run(untrusted::picture, &[include_bytes!("../../../fuzz/seeds/every_look.gltf")], mutants);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn mutated_draco_is_drawn_or_warned_of() {
    let read = |name: &str| {
        std::fs::read(timeline_tests::shared().join("corpus/gltf").join(name)).unwrap()
    };
    let (tables, stream) = (read("RiggedFigure-draco.gltf"), read("RiggedFigure0.bin"));
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let damaged = (0..100).filter(|_| {
        let mut stream = stream.clone();
        let at = rng.next_u32() as usize % stream.len();
        stream[at] ^= 1 << (at % 8);
        let escaped: String = stream.iter().map(|byte| format!("%{byte:02X}")).collect();
        !untrusted::picture(
            String::from_utf8_lossy(&tables)
                .replace("RiggedFigure0.bin", &format!("data:,{escaped}"))
                .as_bytes(),
        )
    });
    assert!((1..100).contains(&damaged.count()));
}

#[test]
fn mutated_models_are_read_or_refused() {
    run(
        untrusted::model,
        &[std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap()],
        300,
    );
}

#[test]
fn mutated_motion_capture_is_drawn_or_refused() {
    run(untrusted::picture, &[include_bytes!("../../../fuzz/seeds/step.bvh")], 1_000);
}

#[test]
fn mutated_fbx_is_drawn_or_refused() {
    run(untrusted::picture, &[include_bytes!("../../../fuzz/seeds/every_part.fbx")], 1_000);
}

#[test]
fn mutated_unity_timelines_are_imported_or_refused() {
    run(untrusted::unity, &[include_bytes!("../../unity/Assets/Intro.playable")], 400);
}

#[test]
fn mutated_edits_are_imported_or_refused() {
    run(untrusted::otio, &[include_bytes!("../../../fuzz/seeds/edit.otio")], 1_000);
}
