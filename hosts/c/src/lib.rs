//! timeline for C: each function checks its pointers and handles, and calls [`timeline_host`].
//!
//! The comments on public items become those of `include/timeline.h`, so they speak to a C programmer.
//!
//! # Safety
//! Every function has the one contract that the header opens with: a pointer that is not null leads to
//! as many items as its count says, or to text that ends in a zero byte, and no other thread writes
//! there during the call. Nulls, handles, indices, lengths and values are checked.

#![expect(unsafe_code, reason = "this is the foreign boundary")]
#![expect(clippy::missing_safety_doc, reason = "all functions share the contract above")]

pub mod actors;
pub mod callback;
pub mod cues;
mod lent;
pub mod loading;
pub mod outputs;
pub mod plays;
mod pointers;
pub mod poses;
mod registry;
pub mod report;
pub mod saves;
pub mod sequence;
pub mod skeleton;
pub mod sound;
pub mod stage;
pub mod status;
pub mod transport;
pub mod values;
