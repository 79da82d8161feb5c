//! What the kinds share while a sequence loads: anchors, tracks, and the search for cycles.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use timeline_core::{Clip, Time, Track};

use super::driver::ConstraintDriver;
use super::order::{Order, Read};
use super::track::ConstraintTrack;
use super::{Anchor, Constraint, ConstraintClip};
use crate::document::{KeyPath, Problem, quote};
use crate::kind::{ActorAsset, ActorOrMark, Load, OnFinish, Outcome, ResolvedClip, TrackDraft};
use crate::scene::{Rig, Transform};
use crate::tracks::animation::{HasAnimator, find_node};

/// Checks an anchor's names, each of which comes with where it is written.
pub fn anchor(
    load: &mut Load,
    (actor, actor_at): (String, &KeyPath),
    (node, node_at): (Option<String>, &KeyPath),
    offset: Transform,
) -> Outcome<Anchor> {
    let asset = match load.actor_or_mark(&actor, actor_at)? {
        ActorOrMark::Actor(asset) => asset,
        ActorOrMark::Mark(_) if node.is_some() => {
            return Err(load.error_in_key(node_at, "a mark has no nodes"));
        }
        ActorOrMark::Mark(mark) => {
            let offset = mark.transform().compose(&offset);
            return Ok(Anchor { offset, is_mark: true, ..Anchor::default() });
        }
    };
    node.iter().try_for_each(|node| find_node(load, &asset, node, node_at).map(drop))?;
    Ok(Anchor { actor: Some(actor), node, offset, ..Anchor::default() })
}

/// Makes a track, and notes what its clips read for [`check_cycles`].
pub fn build<S>(
    load: &mut Load,
    draft: &TrackDraft<S>,
    actor: &ActorAsset,
    (constraint, holds): (Constraint, bool),
    clips: &[ResolvedClip<ConstraintClip>],
) -> Outcome<Track> {
    let arranged =
        draft.arrange(load, clips.iter().map(|it| it.playing(Arc::new(it.source().clone()))))?;
    let pivot = constraint(actor.rig()).and_then(|solver| solver.joints().first().copied());
    // Clips with conditions may never play together. A cycle among them is cut while they do.
    let always_plays =
        |clip: &&Clip| !draft.is_muted() && !draft.is_conditional() && clip.guard().is_none();
    for clip in arranged.iter().filter(always_plays).filter(|clip| !clip.active_span().is_empty()) {
        let written = &clips[clip.index()];
        let mut reads = Vec::new();
        for anchor in std::iter::once(&written.source().target).chain(&written.source().pole) {
            let Some(name) = &anchor.actor else { continue };
            let other = load.actor(name, written.path())?;
            let node = anchor.node.as_ref().and_then(|node| other.rig().find_node_or_role(node));
            let turns = pivot.is_none() || written.source().turns;
            let other = load.state::<Dependencies>().number(&other);
            reads.push(Read::new(other, node, &anchor.offset, turns));
        }
        let links = load.state::<Dependencies>();
        let (actor, at) = (links.number(actor), written.path().clone());
        links.links.push(Dependency { actor, pivot, reads, span: clip.active_span(), at });
    }
    load.require_driver::<ConstraintDriver>();
    let keeps = holds || draft.on_finish() == OnFinish::Keep;
    let track = ConstraintTrack {
        actor: actor.name().into(),
        constraint,
        clips: arranged.clone(),
        is_conditional: arranged.iter().any(|clip| clip.guard().is_some()),
        moves_actor: pivot.is_none(),
        holds,
        keeps,
        is_animated: actor.is_external() || actor.attachment::<HasAnimator>().is_some(),
    };
    Ok(Track::new(draft.name().clone(), Arc::new(track)).with_clips(arranged))
}

/// Refuses clips that are active at one time and each need the other to go first.
pub fn check_cycles(load: &mut Load) -> Outcome {
    let Dependencies { rigs, mut links } = std::mem::take(load.state::<Dependencies>());
    let mut order = Order::default();
    let mut cycle = |links: &[&Dependency]| {
        order.clear();
        links.iter().for_each(|link| order.add(link.actor, link.pivot, link.reads.iter().copied()));
        order.sort(|actor| rigs.get_index(actor).map(|(_, rig)| &**rig));
        order.cycle().to_vec()
    };
    // Nearly always there is no cycle even if every clip were active at once.
    let mut seen = HashSet::new();
    let distinct = links.iter().filter(|link| seen.insert((link.actor, link.pivot, &link.reads)));
    if cycle(&Vec::from_iter(distinct)).is_empty() {
        return Ok(());
    }

    links.sort_by_key(|link| link.span.start);
    let mut active = Vec::<&Dependency>::new();
    for starting in links.chunk_by(|a, b| a.span.start == b.span.start) {
        active.retain(|link| link.span.end > starting[0].span.start);
        active.extend(starting);
        let ring = cycle(&active);
        if let Some(&last) = ring.last() {
            let name =
                |&link: &usize| rigs.get_index(active[link].actor).map(|(name, _)| quote(name));
            let names: Vec<_> =
                std::iter::once(&last).chain(&ring).filter_map(name).take(20).collect();
            let problem =
                Problem::new(format!("these follow each other in a cycle: {}", names.join(" → ")));
            let hint = "let one of them lead, or end a clip sooner";
            return Err(load.error(&active[last].at, problem.with_hint(hint)));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Dependencies {
    /// By actor; an actor's place here is its number.
    rigs: IndexMap<String, Arc<Rig>>,
    links: Vec<Dependency>,
}

/// What one clip moves and reads, and when.
struct Dependency {
    actor: usize,
    pivot: Option<usize>,
    reads: Vec<Read<usize>>,
    span: Range<Time>,
    at: KeyPath,
}

impl Dependencies {
    fn number(&mut self, actor: &ActorAsset) -> usize {
        self.rigs.insert_full(actor.name().to_owned(), actor.rig().clone()).0
    }
}
