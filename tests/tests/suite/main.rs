//! Tests that cross the layers, one module a topic.

mod audio;
mod cutscene;
mod characters;
mod cutscene;
mod gltf_corpus;
mod layering;
mod reference_cases;
mod retargeting;
mod saves;
mod scripts;
mod stage;
