//! Bakes a run into one GLB: every actor with its meshes and skins, the camera, and one animation.

mod meshes;
mod motion;
mod output;

use std::collections::HashMap;
use std::ops::Range;

use meshes::Source;
use motion::{Motion, Samples};
use output::Output;
use serde_json::{Value, json};
use timeline_core::Time;

use crate::kind::ActorAsset;
use crate::scene::ActorId;
use crate::stage::{Run, RunError};
use crate::tracks::animation::Model;
use crate::tracks::camera::{CameraDriver, Lens};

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

/// What one actor does over the run.
struct Part<'a> {
    asset: &'a ActorAsset,
    id: ActorId,
    /// A scale of 1 while it is active, and 0 while not.
    shown: Samples,
    placement: Motion,
    nodes: Vec<(Motion, Samples)>,
}

/// The view over the run. Between shots it stays where it was.
#[derive(Default)]
struct View {
    motion: Motion,
    lens: Option<Lens>,
    has_other_lenses: bool,
    shot: Option<u64>,
}

/// Plays a run over a span of its clock, with a key on each of the sequence's frames. The animation starts at 0.
///
/// An inactive actor is scaled to zero. The camera has its first shot's lens. Properties and sound are not baked.
///
/// # Errors
/// The run could not go on, or the result is too large.
pub fn bake(run: &mut Run, span: Range<Time>) -> Result<Baked, BakeError> {
    let sequence = run.sequence().clone();
    let player = run.stage().player(run.id()).map_err(RunError::from)?;
    let cast = sequence.actors().filter(|asset| !asset.is_own());
    let mut parts: Vec<Part> =
        cast.filter_map(|asset| Some(Part::new(asset, player.actor(asset.name())?))).collect();
    let (mut view, length) = (View::default(), (span.end - span.start).max(Time::ZERO));
    let last = sequence.fps().frame_at(length - Time::FLICK) + 1;
    if last > Run::MAX_FRAMES {
        return Err(RunError::TooManyFrames(last).into());
    }
    for time in (0..=last).map(|frame| sequence.fps().time_of(frame).min(length)) {
        run.advance(span.start + time - run.clock())?;
        run.stage_mut().drain_events();
        parts.iter_mut().for_each(|part| part.record(run, time.as_secs_f32()));
        view.record(run, time.as_secs_f32());
    }

    let (mut output, mut sources) = (Output::default(), HashMap::new());
    let mut roots: Vec<usize> =
        parts.iter().map(|part| part.write(&mut output, &mut sources)).collect();
    roots.extend(view.write(&mut output));
    let notes = std::mem::take(&mut output.notes).into_iter().collect();
    Ok(Baked { bytes: output.finish(sequence.name(), roots).ok_or(BakeError::TooLarge)?, notes })
}

impl<'a> Part<'a> {
    fn new(asset: &'a ActorAsset, id: ActorId) -> Self {
        let nodes = asset.rig().nodes().iter().map(|_| Default::default()).collect();
        Self { asset, id, shown: Samples::default(), placement: Motion::default(), nodes }
    }

    fn record(&mut self, run: &Run, time: f32) {
        let Ok(actor) = run.stage().actor(self.id) else { return };
        self.shown.push(time, &[f32::from(actor.is_active()); 3]);
        self.placement.push(time, actor.placement());
        for (index, (motion, morph)) in self.nodes.iter_mut().enumerate() {
            motion.push(time, actor.pose().local(index));
            morph.push(time, actor.pose().morph(index));
        }
    }

    /// Adds the actor's nodes, and returns the top one.
    fn write(
        &self,
        output: &mut Output,
        sources: &mut HashMap<std::path::PathBuf, Option<Source>>,
    ) -> usize {
        let model = self.asset.attachment::<Model>();
        let mut source = model.as_ref().and_then(|model| model.file()).and_then(|file| {
            let open = || {
                Source::open(file)
                    .map_err(|cause| {
                        output.note(format!(
                            "the meshes of `{}` are left out: {cause}",
                            file.path().display()
                        ))
                    })
                    .ok()
            };
            sources.entry(file.path().to_owned()).or_insert_with(open).as_mut()
        });
        let (rig, first) = (self.asset.rig(), output.count("nodes"));
        let mut children = vec![Vec::new(); rig.nodes().len() + 1];
        for (index, node) in rig.nodes().iter().enumerate() {
            children[node.parent().unwrap_or(rig.nodes().len())].push(first + index);
        }
        let mut skins = HashMap::new();
        for (index, (node, (motion, morph))) in rig.nodes().iter().zip(&self.nodes).enumerate() {
            let mut written = named(node.name(), &children[index]);
            let top = rig.ancestors(index).last().unwrap_or(index);
            if let Some(source) = source.as_deref_mut().filter(|source| source.shows(top)) {
                source.dress(index, &mut written, first, &mut skins, output);
            }
            if written.get("mesh").is_some() && !node.morph().is_empty() {
                morph.write(&mut written, "weights", "LINEAR", output);
            }
            motion.write(&mut written, output);
            output.add("nodes", written);
        }
        let mut actor = named(self.asset.name(), &children[rig.nodes().len()]);
        self.placement.write(&mut actor, output);
        let top = output.add("nodes", actor);
        if self.shown.is_always(&[1.0; 3]) {
            return top;
        }
        let mut switch = named(&format!("{} active", self.asset.name()), &[top]);
        self.shown.write(&mut switch, "scale", "STEP", output);
        output.add("nodes", switch)
    }
}

impl View {
    fn record(&mut self, run: &Run, time: f32) {
        let Some(view) = run.stage().driver::<CameraDriver>().and_then(CameraDriver::view) else {
            return;
        };
        if self.shot.replace(view.shot()).is_some_and(|shot| shot != view.shot()) {
            self.motion.hold_until(time);
        }
        self.motion.push(time, view.transform());
        self.has_other_lenses |= self.lens.get_or_insert(view.lens()).fov != view.lens().fov;
    }

    fn write(&self, output: &mut Output) -> Option<usize> {
        let lens = self.lens?;
        if self.has_other_lenses {
            output.note(format!(
                "the field of view changes, which glTF cannot key; it stays at {}°",
                lens.fov
            ));
        }
        let near = lens.near.max(1e-6);
        let perspective = json!({ "yfov": lens.fov.clamp(0.01, 179.0).to_radians(), "znear": near, "zfar": lens.far.max(2.0 * near) });
        let mut node = named("camera", &[]);
        node["camera"] = output
            .add("cameras", json!({ "type": "perspective", "perspective": perspective }))
            .into();
        self.motion.write(&mut node, output);
        Some(output.add("nodes", node))
    }
}

fn named(name: &str, children: &[usize]) -> Value {
    let mut node = json!({});
    if !name.is_empty() {
        node["name"] = name.into();
    }
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}
