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

use crate::kind::OutputDriver;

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
