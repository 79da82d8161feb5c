//! A root going over to another variant of its timeline, on the nodes that it has.

use super::{LinearSpan, TimelineRoot};
use crate::graph::Context;
use crate::time::Time;
use crate::timeline::Timeline;

impl TimelineRoot {
    /// Plays another variant from the next frame on.
    pub(crate) fn switch_to(&mut self, variant: Timeline) {
        (self.timeline, self.is_switched) = (variant, true);
        // With no span, the next frame searches every track for its active clips.
        (self.span, self.passed) = (Time::ZERO..Time::ZERO, 0);
    }

    /// Brings the nodes into line with the variant, those of idle nested timelines too.
    #[cold]
    pub(super) fn apply_switch(&mut self, graph: &mut Context) {
        self.is_switched = false;
        let tracks = self.timeline.tracks();
        for lane in &self.lanes {
            let track = &tracks[lane.track];
            for &mixer in &lane.mixers {
                if let Ok(mut mixer) = graph.node_mut(mixer) {
                    let _ = if track.is_muted() { mixer.pause() } else { mixer.play() };
                }
            }
            for (clip, node) in track.clips().iter().zip(&lane.clips) {
                let Some((variant, node)) = clip.asset.as_timeline().zip(*node) else { continue };
                graph.delegate(node, |child: &mut Self, graph| {
                    if !child.timeline.is(variant) {
                        child.switch_to(variant.clone());
                        child.apply_switch(graph);
                    }
                });
            }
        }
        for active in &mut self.active {
            let clip = &tracks[active.track as usize].clips()[active.place as usize];
            active.linear = LinearSpan::of(clip);
        }
        while self.active.len() + self.spare_feeds.len() < self.timeline.shared.edges.most_active {
            self.spare_feeds.push(graph.add_feed());
        }
    }
}
