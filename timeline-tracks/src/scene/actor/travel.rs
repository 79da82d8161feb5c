//! An actor that root motion alone is moving.
//!
//! A timeline's travel is a function of its time, laid over the place where the actor started. To
//! put such an actor somewhere else, that start is moved to where the same travel would lead there.

use timeline_core::Time;

use super::{Actor, Identity, Transform};

#[derive(Clone, Debug, Default)]
pub(crate) struct Travel {
    /// Whether root motion is only reported.
    pub is_left_to_host: bool,
    /// Where the actor has got to. `None` while it does not travel, or while a timeline also puts it in given places.
    pub at: Option<Transform>,
    /// Whether `at` holds whatever the start, since a timeline has let go.
    pub is_pinned: bool,
    /// Whether a playhead has leapt since `at` was worked out.
    pub is_stale: bool,
    pub blend: TravelBlend,
}

/// How things stood at the last point from which the travel of several timelines is blended.
#[derive(Clone, Debug, Default)]
pub(crate) struct TravelBlend {
    /// On the game's clock.
    pub since: Time,
    pub place: Transform,
    /// Lowest first, and empty if there is no blend: each director, its whole travel, its
    /// weight unless the blend began there, and its fade.
    pub layers: Vec<(Identity, Transform, Option<f32>, f32)>,
}

/// Root motion.
impl Actor {
    /// Whether root motion moves it, as it does at first.
    pub fn applies_root_motion(&self) -> bool {
        self.travel.as_ref().is_none_or(|travel| !travel.is_left_to_host)
    }

    /// With `false`, the actor stays where the host [puts it](Self::set_placement), and root motion
    /// only gives each step's [delta](Self::root_delta). A sequence that keys the actor's placement,
    /// or has a `move` clip or a `from` for it, still moves it.
    pub fn set_applies_root_motion(&mut self, applies: bool) {
        if applies != self.applies_root_motion() {
            let travel = self.travel_mut();
            travel.is_left_to_host = !applies;
            travel.blend.layers.clear();
        }
    }

    /// The placement that timelines lay their moves over.
    #[inline]
    pub(crate) fn start_placement(&self) -> Transform {
        self.base_placement
    }

    #[inline]
    pub(crate) fn travel(&self) -> Option<&Travel> {
        self.travel.as_deref()
    }

    pub(crate) fn travel_mut(&mut self) -> &mut Travel {
        self.travel.get_or_insert_default()
    }

    /// Has it stand at `place`, having come by `travel`.
    pub(crate) fn arrive_at(&mut self, place: Transform, travel: Transform) {
        let start = place.compose(&travel.unscaled().localize(&Transform::IDENTITY));
        // A scale of zero loses the travel.
        self.base_placement =
            if travel == Transform::IDENTITY || !start.is_finite() { place } else { start };
        self.travel_mut().at = Some(place);
        self.pose.set_placement(place);
    }

    /// Moves the start, and with it all the travel.
    pub(crate) fn set_start_placement(&mut self, placement: Transform) {
        self.base_placement = placement;
    }
}
