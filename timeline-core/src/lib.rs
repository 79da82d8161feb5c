//! Exact time, curves, a playable graph, timelines and a director.

#![warn(missing_debug_implementations, unnameable_types)]

pub mod asset;
pub mod curve;
pub mod director;
pub mod graph;
#[doc(hidden)]
pub mod prefetch;
pub mod time;
pub mod timeline;

pub use asset::{Bindings, GenericTrack, OutputBinding, PlayableAsset, Template, TrackAsset};
pub use curve::{Curve, CurveError, Ease, Key};
pub use director::{Director, DirectorError, DirectorState, Event, EventKind, ExitReason};
pub use graph::{
    Blend, Context, FrameData, GraphError, OutputKind, OutputWeight, PlayState, Playable,
    PlayableBehaviour, PlayableGraph, PlayableOutput, Target, Tick, UpdateMode, Wrap,
};
pub use time::{FrameRate, Speed, Time, TimeError};
pub use timeline::{
    Clip, Clips, Extrapolation, Fade, Fades, Marker, ParameterValue, Timeline, TimelineError, Track,
};
