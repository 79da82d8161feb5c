//! An actor's root motion, where that is not a function of the directors alone.

use serde::{Deserialize, Serialize};
use timeline_core::Time;

use super::actor::{TransformSave, pack, unpack};
use crate::scene::{Actor, Identity, Travel};

/// Each field is the [`Travel`]'s of that name, or its blend's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TravelSave {
    is_left_to_host: bool,
    at: Option<TransformSave>,
    /// The clock and the place.
    blend: Option<(Time, TransformSave)>,
    layers: Vec<(Identity, TransformSave, Option<f32>, f32)>,
}

impl TravelSave {
    pub(super) fn is_none(&self) -> bool {
        !self.is_left_to_host && self.at.is_none()
    }

    pub(super) fn write(&mut self, travel: Option<&Travel>) {
        self.is_left_to_host = travel.is_some_and(|travel| travel.is_left_to_host);
        self.at = travel.and_then(|travel| travel.at).map(pack);
        let blend = travel.map(|travel| &travel.blend).filter(|blend| !blend.layers.is_empty());
        self.blend = blend.map(|blend| (blend.since, pack(blend.place)));
        self.layers.clear();
        self.layers.extend(
            blend.into_iter().flat_map(|it| &it.layers).map(|it| (it.0, pack(it.1), it.2, it.3)),
        );
    }

    pub(super) fn restore(&self, actor: &mut Actor) {
        if self.is_none() && actor.travel().is_none() {
            return;
        }
        let Travel { is_left_to_host, at, is_pinned, is_stale, blend } = actor.travel_mut();
        (*is_left_to_host, *at, *is_pinned, *is_stale) =
            (self.is_left_to_host, self.at.map(unpack), false, false);
        (blend.since, blend.place) =
            self.blend.map(|(since, place)| (since, unpack(place))).unwrap_or_default();
        blend.layers.clear();
        blend.layers.extend(self.layers.iter().map(|it| (it.0, unpack(it.1), it.2, it.3)));
    }
}
