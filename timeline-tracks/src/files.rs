//! Reads sequences and models from files.

pub mod gltf;
