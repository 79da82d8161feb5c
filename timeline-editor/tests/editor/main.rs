//! Drives the editor with a pointer and a keyboard, and reads the files that it saves.

mod clips;
mod desk;
mod files;
mod inspector;
mod keys;
mod own_kind;
mod playback;
mod random;
mod tracks;
