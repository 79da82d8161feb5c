//! Finds when each clip of a timeline, nested or not, has hold of an actor or of its joints.

use std::ops::Range;

use timeline_core::timeline::TimelineRoot;
use timeline_core::{Playable, PlayableGraph, Time, Timeline, Track};

use crate::kind::KeepOnFinish;
use crate::tracks::past::kept::fade_start;
use crate::tracks::past::{MOST_NESTED_SPANS, through};

/// What a track's clips have hold of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grip {
    /// The actor, which stays where each clip lets go of it.
    Actor,
    /// Joints. With `keeps`, or under a track that keeps all that it nests, those that a clip is
    /// turning stay so when their sequence fades out or ends.
    Joints { keeps: bool },
}

/// The most joints that one clip turns.
const MOST_JOINTS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub clip: Playable,
    grip: Grip,
    /// Whether its end lets go, as a leap out of it always does.
    pub drops_at_the_end: bool,
    is_nested: bool,
}

impl Hold {
    /// One for each thing that it leaves behind: `None` for the actor, or a place in the list of its joints.
    pub fn slots(&self) -> impl Iterator<Item = Option<usize>> {
        let keeps = self.is_nested && self.grip == Grip::Joints { keeps: true };
        let joints = (0..if keeps { MOST_JOINTS } else { 0 }).map(Some);
        joints.chain((self.grip == Grip::Actor).then_some(None))
    }
}

/// Each hold under a timeline's node, with its span on that timeline. The node itself learns that
/// another variant plays only when it is next evaluated.
pub(super) fn holds(
    graph: &PlayableGraph,
    (node, timeline): (Playable, &Timeline),
    grip: fn(&Track) -> Option<Grip>,
) -> Vec<(Range<Time>, Hold)> {
    let Ok(root) = graph.behaviour::<TimelineRoot>(node) else { return Vec::new() };
    let mut found = Vec::new();
    for (index, track) in timeline.tracks().iter().enumerate().filter(|it| !it.1.is_muted()) {
        let keeps_all = track.asset_as::<KeepOnFinish>().is_some();
        for (place, clip) in track.clips().iter().enumerate() {
            let Some(playable) = root.clip(index, place) else { continue };
            if let Some(grip) = grip(track).filter(|_| !clip.active_span().is_empty()) {
                // A clip that cross-fades hands the actor to the next.
                let drops_at_the_end = grip == Grip::Actor && !clip.blends_out();
                let hold = Hold { clip: playable, grip, drops_at_the_end, is_nested: false };
                found.push((clip.active_span(), hold));
            } else if let Some(child) =
                clip.asset().as_timeline().filter(|_| !clip.active_span().is_empty())
            {
                let (room, fade) =
                    (MOST_NESTED_SPANS.saturating_sub(found.len()), fade_start(clip));
                let nested = |(mut span, mut hold): (Range<Time>, Hold)| {
                    if let Grip::Joints { keeps } = &mut hold.grip {
                        (*keeps, hold.is_nested) = (*keeps || keeps_all, true);
                        // The joints are noted at full strength, and the fade-out then leads to that.
                        if span.start < fade && span.end >= clip.end() {
                            (span.end, hold.drops_at_the_end) = (fade, true);
                        }
                    }
                    (span, hold)
                };
                found.extend(
                    through(clip, &holds(graph, (playable, child), grip)).take(room).map(nested),
                );
            }
        }
    }
    found
}
