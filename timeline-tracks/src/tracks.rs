//! What the built-in kinds of track offer beside their keys: assets, nodes and drivers.

pub mod activation;
pub mod animation;
pub(crate) mod attach;
pub mod audio;
pub mod camera;
mod constraint;
pub(crate) mod control;
pub mod custom;
pub(crate) mod group;
pub mod ik;
pub mod light;
#[cfg(feature = "audio")]
pub(crate) mod lip_sync;
pub mod mixer;
mod past;
mod per_rig;
pub(crate) mod property;
pub(crate) mod shake;
pub(crate) mod signal;
pub mod subtitle;

use timeline_core::graph::{NodeRef, OutputRef};
use timeline_core::{Director, PlayableBehaviour, Time, UpdateMode};

use crate::kind::{Branch, OutputDriver, Player, Step};

/// The drivers that every stage starts with.
pub(crate) fn drivers() -> Vec<Box<dyn OutputDriver>> {
    let drivers: [Box<dyn OutputDriver>; _] = [
        // One for each kind of output.
        Box::new(animation::AnimationDriver::new()),
        #[cfg(feature = "audio")]
        Box::new(audio::AudioDriver::default()),
        Box::new(activation::ActivationDriver::<false>::default()),
        Box::new(shake::ShakeDriver::default()),
        Box::new(camera::CameraDriver::default()),
        Box::new(subtitle::SubtitleDriver::default()),
        Box::new(custom::CustomDriver::default()),
    ];
    drivers.into()
}

/// Visits each `B` that plays under an output, with its node and the product of the weights above it.
fn for_each_playing<B: PlayableBehaviour>(
    output: OutputRef,
    mut visit: impl FnMut(&B, NodeRef, f32),
) {
    Branch::of(output, |top| {
        top.for_each(&mut |branch, weight| {
            if let Some(behaviour) = branch.node().behaviour() {
                visit(behaviour, branch.node(), weight);
            }
        });
    });
}

/// Each director that has outputs in a step, once.
fn directors<'a>(step: &Step<'a>) -> impl Iterator<Item = (&'a Player, &'a Director)> {
    let mut last = None;
    step.outputs()
        .filter(move |(player, _)| last.replace(player.id()) != Some(player.id()))
        .filter_map(|(player, _)| Some((player, player.director()?)))
}

/// The soonest of the cuts that a driver wants for its directors, of those that follow a clock.
fn earliest_cut(
    now: &Step,
    cut: impl Fn(&Player, &Director) -> Option<Time>,
) -> Option<(UpdateMode, Time)> {
    directors(now)
        .filter_map(|(player, it)| Some((player.graph().update_mode(), cut(player, it)?)))
        .filter(|&(mode, _)| mode != UpdateMode::Manual)
        .min_by_key(|&(_, length)| length)
}
