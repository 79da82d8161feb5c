//! Drives the editor with a pointer and a keyboard, and reads the files that it saves.

mod assets;
mod branches;
mod clips;
mod cuts;
mod desk;
mod files;
mod inspector;
mod keys;
mod own_kind;
mod playback;
mod random;
mod safety;
mod shots;
mod stage;
mod tangents;
mod tracks;
