//! Compares what models look like, which no frame holds.

use timeline_tracks::{Sequence, files::appearance::Appearance, tracks::animation::Model};

/// Whether an actor that both versions have has other meshes, materials, textures or lights.
pub(super) fn look_different([old, new]: [&Sequence; 2]) -> bool {
    let mut compared = Vec::new();
    new.actors().filter_map(|actor| Some([old.actor(actor.name())?, actor])).any(|actors| {
        let [Some(old), Some(new)] = actors.map(|actor| actor.attachment::<Model>()) else {
            return actors.iter().any(|actor| actor.attachment::<Model>().is_some());
        };
        let addresses = [&old, &new].map(std::sync::Arc::as_ptr);
        if compared.contains(&addresses) {
            return false;
        }
        compared.push(addresses);
        match (old.appearance(), new.appearance()) {
            (Ok(a), Ok(b)) => !is_same(&a, &b) || old.skins() != new.skins(),
            (a, b) => a.is_ok() != b.is_ok(),
        }
    })
}

fn is_same(old: &Appearance, new: &Appearance) -> bool {
    (&old.meshes, &old.instances, &old.materials, &old.bitmaps, &old.lights, &old.hidden)
        == (&new.meshes, &new.instances, &new.materials, &new.bitmaps, &new.lights, &new.hidden)
}
