//! Exact time, curves, a playable graph, timelines and a director.

pub mod curve;
pub mod time;

pub use curve::{Curve, CurveError, Ease, Key};
pub use time::{FrameRate, Speed, Time, TimeError};
