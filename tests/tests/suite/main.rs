//! Tests that cross the layers, one module a topic.

mod animation_promises;
mod animation_tracks;
mod audio;
mod bake;
mod cache;
mod characters;
mod cutscene;
mod edit;
mod format;
mod gltf_corpus;
mod hand_off;
mod import;
mod keeping;
mod layering;
mod mutations;
mod reference_cases;
mod reload;
mod retargeting;
mod root_motion;
mod saves;
mod scenes;
mod scripts;
mod stage;
mod story;
mod threads;
mod vanishing;
