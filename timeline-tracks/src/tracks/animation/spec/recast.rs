//! Checks a nested sequence's animations against the actors that its parent puts in their parts.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::library::idle_channels;
use crate::document::KeyPath;
use crate::kind::{ActorAsset, Load};
use crate::tracks::animation::{AnimationClip, Unmatched};

/// The animations that tracks play on an actor, nested ones too, by their addresses.
#[derive(Default)]
struct Played(Mutex<IndexMap<usize, Arc<AnimationClip>>>);

impl Played {
    fn lock(&self) -> MutexGuard<'_, IndexMap<usize, Arc<AnimationClip>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The parts that have been checked, by the address of their [`Played`], with who plays each.
#[derive(Default)]
struct Checked(HashSet<(usize, String)>);

/// Whether an actor's nodes are unknown until a host or a parent sequence binds it.
pub(super) fn lacks_stand_in(actor: &ActorAsset) -> bool {
    actor.is_external() && actor.rig().nodes().is_empty()
}

/// Notes that a track plays `clips` on `actor`.
pub(super) fn note_played(load: &mut Load, actor: &ActorAsset, clips: &[Arc<AnimationClip>]) {
    // A private actor shares its attachments with the nested sequence that declared it.
    if actor.is_private() {
        return;
    }
    let played = actor.attachment::<Played>().unwrap_or_else(|| {
        let played = Arc::<Played>::default();
        load.attach(actor, played.clone());
        played
    });
    played.lock().extend(clips.iter().map(|clip| (Arc::as_ptr(clip).addr(), clip.clone())));
}

/// Warns of the nodes that are animated on `theirs` and that `ours`, which plays its part, lacks.
pub(crate) fn check_recast(load: &mut Load, theirs: &ActorAsset, ours: &ActorAsset, at: &KeyPath) {
    let Some(played) = theirs.attachment::<Played>().filter(|_| !ours.is_private()) else { return };
    if !load.state::<Checked>().0.insert((Arc::as_ptr(&played).addr(), ours.name().to_owned())) {
        return;
    }
    let clips: Vec<_> = played.lock().values().cloned().collect();
    note_played(load, ours, &clips);
    if lacks_stand_in(ours) {
        return;
    }
    for clip in &clips {
        let [before, now] = [theirs, ours].map(|actor| clip.bind_leniently(actor.rig()));
        // The nested sequence has warned of what its own actor lacks, and ours gains its properties.
        let is_new = |it: &&Unmatched| {
            matches!(it, Unmatched::Node(_) | Unmatched::Morph(_) | Unmatched::MorphTarget(..))
                && (lacks_stand_in(theirs) || before.unmatched().binary_search(it).is_err())
        };
        let unmatched: Vec<_> = now.unmatched().iter().filter(is_new).cloned().collect();
        if !unmatched.is_empty() {
            load.warn(at, idle_channels(clip.name(), ours, &unmatched));
        }
    }
}
