//! A nested sequence's private actors, which are on for as long as it plays.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::{
    Clip, Clips, Extrapolation, GenericTrack, OutputBinding, Time, Timeline, TimelineError, Track,
};

use crate::document::{KeyPath, Problem, quote};
use crate::kind::{Load, Outcome, SequenceAsset};
use crate::tracks::activation::{self, Presence};

/// The timelines made so far, by their sequence's address and their private actors. The
/// load keeps every nested sequence alive, so no address is reused.
#[derive(Default)]
struct TimelineCache(HashMap<(usize, PrivateActors), Timeline>);

/// Actors by the child's names, each with whether the child declares it active.
type PrivateActors = Vec<(Arc<str>, bool)>;

/// The child's timeline, with one more track if any of its actors has become private.
/// `names` pairs its actors with ours. It warns of each private one that is `external`.
pub(super) fn with_private_actors(
    load: &mut Load,
    child: &Arc<SequenceAsset>,
    names: &[(String, String)],
    at: &KeyPath,
) -> Outcome<Timeline> {
    let mut private = Vec::new();
    for (theirs, ours) in names {
        // One that is private in the child already has its own clip to answer to.
        if let Some(actor) = child.actor(theirs).filter(|actor| !actor.is_private())
            && load.actor(ours, at)?.is_private()
        {
            private.push((theirs.as_str().into(), actor.is_active()));
            // No host would think to bind a private actor.
            if actor.is_external() {
                let name = quote(theirs);
                let problem = format!(
                    "the nested sequence's external actor {name} is not bound, so its stand-in plays"
                );
                let hint = format!("declare an actor {name}, or name one of ours in `bind`");
                load.warn(at, Problem::new(problem).with_hint(hint));
            }
        }
    }
    if private.is_empty() {
        return Ok(child.timeline().clone());
    }
    let key = (Arc::as_ptr(child).addr(), private);
    if let Some(timeline) = load.state::<TimelineCache>().0.get(&key) {
        return Ok(timeline.clone());
    }
    let timeline = load.check(at, with_presence(child.timeline(), &key.1))?;
    load.state::<TimelineCache>().0.insert(key, timeline.clone());
    Ok(timeline)
}

fn with_presence(timeline: &Timeline, actors: &PrivateActors) -> Result<Timeline, TimelineError> {
    const NAME: &str = "private actors";
    let presence = Presence(actors.clone());
    let always = Clip::new(NAME, Arc::new(presence), Time::ZERO, Time::FLICK)
        .with_extrapolation(Extrapolation::Hold, Extrapolation::Hold)
        .implicit();
    let asset = GenericTrack::with_output(OutputBinding::new(activation::OUTPUT));
    Timeline::builder()
        .name(timeline.name())
        .length(timeline.length())
        .wrap(timeline.wrap())
        .fades(timeline.fades().clone())
        .tracks(timeline.tracks().iter().cloned())
        .track(Track::new(NAME, Arc::new(asset)).with_clips(Clips::new([always])?))
        .build()
}
