//! Tests that cross the layers, one module a topic.

mod cutscene;
mod gltf_corpus;
mod reference_cases;
mod layering;
mod retargeting;
mod saves;
mod scripts;
mod stage;
