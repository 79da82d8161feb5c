//! Tests that cross the layers, one module a topic.

mod gltf_corpus;
mod retargeting;
