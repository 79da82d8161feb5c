//! Exact time, curves, a playable graph, timelines and a director.

pub mod curve;
pub mod graph;
pub mod time;

pub use curve::{Curve, CurveError, Ease, Key};
pub use graph::{
    Blend, Context, FrameData, GraphError, OutputKind, OutputWeight, PlayState, Playable,
    PlayableBehaviour, PlayableGraph, PlayableOutput, Target, Tick, UpdateMode, Wrap,
};
pub use time::{FrameRate, Speed, Time, TimeError};
