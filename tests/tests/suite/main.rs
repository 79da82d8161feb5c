//! Tests that cross the layers, one module a topic.

mod gltf_corpus;
mod reference_cases;
mod retargeting;
