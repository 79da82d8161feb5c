//! An actor's own `light`, as the renderer takes it.

use glam::Affine3;
use timeline_model::appearance::{Light, LightKind};
use timeline_tracks::scene::Actor;
use timeline_tracks::tracks::light::{self, LightType};

use super::figure::placement;

/// The light as it is now, with its transform to the world.
pub(super) fn shining(lamp: &light::Light, actor: &Actor) -> (Light, Affine3) {
    let light::Beam { color, intensity, range, cone, .. } = lamp.beam(actor);
    let kind = match lamp.shape() {
        LightType::Point => LightKind::Point,
        LightType::Spot => LightKind::Spot,
        LightType::Directional => LightKind::Directional,
    };
    (Light { node: None, kind, colour: color, intensity, range, cone }, placement(actor))
}
