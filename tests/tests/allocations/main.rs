//! Tests that count calls to the allocator, one module a topic.

mod animation;
mod audio;
mod characters;
mod counter;
mod cycles;
mod director;
mod rollback;
mod scenes;
mod staging;
mod start;
mod story;
