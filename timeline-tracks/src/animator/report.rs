//! What an animator tells its host.

use timeline_core::Time;

use crate::tracks::animation::AnimationMarker;

/// A state that is playing or fading out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActiveState<'a> {
    pub(super) layer: usize,
    pub(super) layer_name: &'a str,
    pub(super) name: &'a str,
    pub(super) weight: f32,
    pub(super) laps: f64,
    pub(super) is_present: bool,
}

impl<'a> ActiveState<'a> {
    /// The index of its layer; 0 is the base.
    pub fn layer(&self) -> usize {
        self.layer
    }

    /// The name of its layer.
    pub fn layer_name(&self) -> &'a str {
        self.layer_name
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its share of its layer. A layer's states add up to 1.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// How many of its own lengths it has played since it was entered.
    pub fn laps(&self) -> f64 {
        self.laps
    }

    /// Whether its layer is in it, or fading to it, as opposed to leaving it.
    pub fn is_present(&self) -> bool {
        self.is_present
    }
}

/// A marker of an animation, such as a footstep, that an animator has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachedMarker<'a> {
    pub(super) time: Time,
    pub(super) marker: &'a AnimationMarker,
}

impl<'a> ReachedMarker<'a> {
    /// When it was reached, on the animator's clock.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Its name and payload.
    pub fn marker(&self) -> &'a AnimationMarker {
        self.marker
    }
}
