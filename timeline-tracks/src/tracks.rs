//! The built-in track kinds, one module for each.

pub mod animation;
pub mod audio;
pub mod ik;

use crate::kind::OutputDriver;

/// The drivers that every stage starts with.
pub(crate) fn drivers() -> Vec<Box<dyn OutputDriver>> {
    let drivers: [Box<dyn OutputDriver>; _] = [
        // One for each kind of output.
        Box::new(animation::AnimationDriver::new()),
        Box::new(audio::AudioDriver::default()),
    ];
    drivers.into()
}
