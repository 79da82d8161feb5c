//! Both sides use glTF's space, but each has its own version of glam.

use bevy::prelude::*;
use timeline_tracks::{glam, scene};

/// One of the stage's transforms as Bevy's.
pub fn to_bevy(transform: scene::Transform) -> Transform {
    Transform {
        translation: transform.position.to_array().into(),
        rotation: Quat::from_array(transform.rotation.to_array()),
        scale: transform.scale.to_array().into(),
    }
}

/// One of Bevy's transforms as the stage's.
pub fn to_stage(transform: Transform) -> scene::Transform {
    scene::Transform {
        position: transform.translation.to_array().into(),
        rotation: glam::Quat::from_array(transform.rotation.to_array()),
        scale: transform.scale.to_array().into(),
    }
}
