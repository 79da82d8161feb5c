//! What a sequence needs of the skeleton that plays one of its parts, be that its parent
//! sequence's actor or a host's.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::{IndexMap, IndexSet};

use super::library::idle_channels;
use crate::document::{KeyPath, Problem, quote};
use crate::kind::{ActorAsset, Load, Outcome};
use crate::scene::Rig;
use crate::tracks::animation::{AnimationClip, Unmatched};

/// Attached to an actor. It takes in what nested sequences need of that actor too.
#[derive(Default)]
struct Needs(Mutex<Lists>);

#[derive(Clone, Default)]
struct Lists {
    /// The animations that tracks play on it, by their addresses.
    clips: IndexMap<usize, Arc<AnimationClip>>,
    /// The nodes and humanoid roles that tracks and cameras name.
    nodes: IndexSet<String>,
}

impl Needs {
    fn lock(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(load: &mut Load, actor: &ActorAsset, add: impl FnOnce(&mut Lists)) {
        // A private actor shares its attachments with the nested sequence that declared it.
        if actor.is_private() {
            return;
        }
        let known = actor
            .attachment::<Self>()
            .or_else(|| load.actor(actor.name(), actor.path()).ok()?.attachment());
        let needs = known.unwrap_or_else(|| {
            let needs = Arc::<Self>::default();
            load.attach(actor, needs.clone());
            needs
        });
        add(&mut needs.lock());
    }
}

/// The parts that have been checked, by the address of their [`Needs`], with who plays each.
#[derive(Default)]
struct Checked(HashSet<(usize, String)>);

/// Whether an actor's nodes are unknown until a host or a parent sequence binds it.
pub(crate) fn lacks_stand_in(actor: &ActorAsset) -> bool {
    actor.is_external() && actor.rig().nodes().is_empty()
}

/// Notes that a track plays `clip` on `actor`.
pub(crate) fn note_played(load: &mut Load, actor: &ActorAsset, clip: &Arc<AnimationClip>) {
    Needs::add(load, actor, |needs| {
        drop(needs.clips.insert(Arc::as_ptr(clip).addr(), clip.clone()))
    });
}

/// Notes that the sequence names one of an actor's nodes or humanoid roles.
pub(super) fn note_named(load: &mut Load, actor: &ActorAsset, name: &str) {
    Needs::add(load, actor, |needs| {
        if !needs.nodes.contains(name) {
            needs.nodes.insert(name.to_owned());
        }
    });
}

/// The index of the node that a name or a humanoid role means, which is written at `at`.
pub(crate) fn find_node(
    load: &mut Load,
    actor: &ActorAsset,
    name: &str,
    at: &KeyPath,
) -> Outcome<usize> {
    note_named(load, actor, name);
    let found = actor.rig().find_node_or_role(name).map_or_else(|| actor.node(name), Ok);
    found.map_err(|problem| load.error(at, problem))
}

/// Checks the name of a morph target, which is written at `at`, of one node or of any.
pub(crate) fn check_morph(
    load: &mut Load,
    actor: &ActorAsset,
    node: Option<&str>,
    name: &str,
    at: &KeyPath,
) -> Outcome {
    let nodes = actor.rig().nodes().iter().filter(|it| node.is_none_or(|node| node == it.name()));
    if lacks_stand_in(actor) || nodes.clone().any(|it| it.find_morph(name).is_some()) {
        return Ok(());
    }
    let count = nodes.clone().map(|it| it.morph().len()).max().unwrap_or(0);
    let names: IndexSet<&String> =
        nodes.flat_map(|it| it.morph_names()).filter(|it| !it.is_empty()).collect();
    let (problem, owner) =
        (Problem::unknown("morph target", name, &names), quote(node.unwrap_or(actor.name())));
    let problem = match count {
        0 => problem.with_hint(format!("{owner} has no morph targets")),
        _ if names.is_empty() => problem.with_hint(format!(
            "those of {owner} have no names, and go by their numbers, from 0 to {}",
            count - 1
        )),
        _ => problem,
    };
    Err(load.error(at, problem))
}

/// Warns of the nodes that are animated on `theirs` and that `ours`, which plays its part, lacks.
pub(crate) fn check_recast(load: &mut Load, theirs: &ActorAsset, ours: &ActorAsset, at: &KeyPath) {
    let Some(needs) = theirs.attachment::<Needs>().filter(|_| !ours.is_private()) else { return };
    if !load.state::<Checked>().0.insert((Arc::as_ptr(&needs).addr(), ours.name().to_owned())) {
        return;
    }
    let Lists { clips, nodes } = needs.lock().clone();
    Needs::add(load, ours, |needs| {
        needs.clips.extend(clips.clone());
        needs.nodes.extend(nodes);
    });
    if lacks_stand_in(ours) {
        return;
    }
    for clip in clips.values() {
        let [before, now] = [theirs, ours].map(|actor| clip.bind_leniently(actor.rig()));
        // The nested sequence has warned of what its own actor lacks, and ours gains its properties.
        let is_new = |it: &&Unmatched| {
            !matches!(it, Unmatched::Property(_) | Unmatched::PropertyKind(_))
                && (lacks_stand_in(theirs) || before.unmatched().binary_search(it).is_err())
        };
        let unmatched: Vec<_> = now.unmatched().iter().filter(is_new).cloned().collect();
        if !unmatched.is_empty() {
            load.warn(at, idle_channels(clip.name(), ours, &unmatched));
        }
    }
}

/// Checks a host's rig for a part as loading checks the declared one, and adds to `warnings`.
///
/// # Errors
/// An animation matches none of its nodes, or it lacks a node that the sequence names.
pub(crate) fn check_fit(
    part: &ActorAsset,
    rig: &Arc<Rig>,
    warnings: &mut Vec<String>,
) -> Result<(), Problem> {
    let is_as_declared =
        rig.shares_nodes_with(part.rig()) && rig.adaptation() == part.rig().adaptation();
    let Some(needs) = part.attachment::<Needs>().filter(|_| !is_as_declared) else { return Ok(()) };
    // What the declared actor lacks too comes from a nested sequence, and loading let it pass.
    let (Lists { clips, nodes }, is_unknown) = (&*needs.lock(), lacks_stand_in(part));
    for clip in clips.values() {
        match clip.bind(rig) {
            Ok(bound) if bound.unmatched().is_empty() => {}
            Err(error) if is_unknown || clip.bind(part.rig()).is_ok() => {
                let hint = format!(
                    "give the rig that plays {} a node map, or have it retarget",
                    quote(part.name())
                );
                return Err(Problem::new(error.to_string()).with_hint(hint));
            }
            _ => {
                let bound = clip.bind_leniently(rig);
                warnings.push(idle_channels(clip.name(), part, bound.unmatched()));
            }
        }
    }
    let is_missing = |name: &&String| {
        rig.find_node_or_role(name).is_none()
            && (is_unknown || part.rig().find_node_or_role(name).is_some())
    };
    let names = rig.nodes().iter().map(|node| node.name()).filter(|name| !name.is_empty());
    nodes.iter().find(is_missing).map_or(Ok(()), |name| Err(Problem::unknown("node", name, names)))
}
