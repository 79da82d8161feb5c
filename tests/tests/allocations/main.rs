//! Tests that count calls to the allocator, one module a topic.

mod audio;
mod counter;
