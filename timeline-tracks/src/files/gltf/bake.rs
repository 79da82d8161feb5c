//! Bakes a run into one GLB: every actor with its meshes, skins and lights, the camera, and one animation.

mod actor;
mod light;
mod meshes;
mod motion;
pub(super) mod output;

use std::collections::HashMap;
use std::ops::Range;

use actor::ActorKeys;
use motion::{ChannelKeys, NEAR_FRAME, SamplePoint, TransformKeys};
use output::{Glb, named};
use serde_json::json;
use timeline_core::Time;

use crate::stage::{Run, RunError};
use crate::tracks::camera::CameraDriver;

/// A GLB file, and what could not be put in it.
#[derive(Clone, Debug)]
pub struct Baked {
    bytes: Vec<u8>,
    notes: Vec<String>,
}

impl Baked {
    /// The file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// One line for each thing that was left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Why a run could not be baked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// The run could not go on, or has too many frames.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The file would be too large.
    #[error("the result is past the 4 GiB that a GLB can hold")]
    TooLarge,
}

/// The view over the run. Between shots it stays where it was.
#[derive(Default)]
struct ViewKeys {
    motion: TransformKeys,
    /// `yfov`, `znear` and `zfar`.
    lens: [ChannelKeys; 3],
    shot: Option<u64>,
}

/// Plays a run over a span of its clock, with a key on each of the sequence's frames. The animation starts at 0.
///
/// A value that jumps, as at a cut or a stepped key, jumps in the file too. An inactive actor is scaled to zero.
/// The lens, and the properties that drive a model's materials, lights and visibility, are keyed through
/// `KHR_animation_pointer`. Other properties and sound are not baked.
///
/// # Errors
/// The run could not go on, or the result is too large.
pub fn bake(run: &mut Run, span: Range<Time>) -> Result<Baked, BakeError> {
    let sequence = run.sequence().clone();
    let player = run.stage().player(run.id()).map_err(RunError::from)?;
    let cast = sequence.actors().filter(|asset| !asset.is_own());
    let mut actors: Vec<_> =
        cast.filter_map(|asset| Some(ActorKeys::new(asset, player.actor(asset.name())?))).collect();
    let (mut view, length) = (ViewKeys::default(), (span.end - span.start).max(Time::ZERO));
    let last = sequence.fps().frame_at(length - Time::FLICK) + 1;
    if last > Run::MAX_FRAMES {
        return Err(RunError::TooManyFrames(last).into());
    }
    let mut previous = None;
    for time in (0..=last).map(|frame| sequence.fps().time_of(frame).min(length)) {
        let mut points = Vec::new();
        if let Some(previous) = previous.replace(time).filter(|&it| time - it > NEAR_FRAME * 4) {
            points.push((previous + NEAR_FRAME, SamplePoint::After));
            points.push((time - NEAR_FRAME, SamplePoint::Before));
        }
        points.push((time, SamplePoint::Frame(time.as_secs_f32())));
        for (at, point) in points {
            run.advance(span.start + at - run.clock())?;
            run.stage_mut().drain_events();
            actors.iter_mut().for_each(|actor| actor.record(run, point));
            view.record(run, point);
        }
    }

    let (mut output, mut sources) = (Glb::default(), HashMap::new());
    let mut roots: Vec<usize> =
        actors.iter().map(|actor| actor.write(&mut output, &mut sources)).collect();
    roots.extend(view.write(&mut output));
    let notes = std::mem::take(&mut output.notes).into_iter().collect();
    Ok(Baked { bytes: output.finish(sequence.name(), roots).ok_or(BakeError::TooLarge)?, notes })
}

impl ViewKeys {
    fn record(&mut self, run: &Run, point: SamplePoint) {
        let Some(view) = run.stage().driver::<CameraDriver>().and_then(CameraDriver::view) else {
            return;
        };
        if let SamplePoint::Frame(time) = point
            && self.shot.replace(view.shot()).is_some_and(|shot| shot != view.shot())
        {
            for samples in self.motion.0.iter_mut().chain(&mut self.lens) {
                samples.hold_until(time);
            }
        }
        self.motion.record(point, view.transform());
        let (lens, near) = (view.lens(), view.lens().near.max(1e-6));
        let numbers = [lens.fov.clamp(0.01, 179.0).to_radians(), near, lens.far.max(2.0 * near)];
        for (samples, number) in self.lens.iter_mut().zip(numbers) {
            samples.record(point, &[number]);
        }
    }

    fn write(&self, output: &mut Glb) -> Option<usize> {
        self.shot?;
        let mut node = named("camera", &[]);
        let camera = output.add("cameras", json!({ "type": "perspective" }));
        node["camera"] = camera.into();
        self.motion.write(&mut node, output);
        for (samples, field) in self.lens.iter().zip(["yfov", "znear", "zfar"]) {
            samples.write_field("cameras", camera, &format!("perspective/{field}"), output);
        }
        Some(output.add("nodes", node))
    }
}
