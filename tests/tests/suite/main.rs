//! Tests that cross the layers, one module a topic.

mod audio;
mod cutscene;
mod characters;
mod cutscene;
mod animation_promises;
mod animation_tracks;
mod gltf_corpus;
mod layering;
mod reference_cases;
mod hand_off;
mod retargeting;
mod saves;
mod scripts;
mod stage;
mod root_motion;
