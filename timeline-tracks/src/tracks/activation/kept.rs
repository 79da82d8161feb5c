//! What tracks with `on_finish: keep` leave behind: at a release, and when a nested timeline's clip
//! ends. It is found from the timeline and not from play, so that it can be sought.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use timeline_core::timeline::{ActiveClip, Moment};
use timeline_core::{OutputBinding, PlayableAsset, Time, Timeline, Track};

use super::{ActivationTrack, OUTPUT, Presence};
use crate::kind::{Keeping, OnFinish};

/// Whether the actor of each of a timeline's ports is active. Ports that nothing keeps are left out.
type Flags = BTreeMap<usize, bool>;

/// The plans of one player's timelines, by their tracks' address, which copies under other names share.
#[derive(Debug, Default)]
pub(super) struct Kept(HashMap<usize, Arc<Plan>>);

#[derive(Debug)]
struct Plan {
    /// Keeps the address from being reused.
    _timeline: Timeline,
    /// The port of each activation output, under the timeline's own names.
    ports: HashMap<OutputBinding, usize>,
    /// For a port: when each nested clip that leaves something ends, and what it leaves, in order.
    ended: BTreeMap<usize, Vec<(Time, bool)>>,
}

impl Plan {
    fn left(&self, port: usize, moment: &Moment) -> Option<bool> {
        let ended = self.ended.get(&port)?;
        let over = &ended[..ended.partition_point(|(end, _)| *end <= moment.activation_time())];
        over.last().map(|(_, active)| *active)
    }
}

impl Kept {
    /// What the nested clips that are over at a moment have left on one port.
    pub(super) fn left(
        &mut self,
        timeline: &Timeline,
        port: usize,
        moment: &Moment,
    ) -> Option<bool> {
        self.plan(timeline).left(port, moment)
    }

    /// What a timeline would leave if it ended at a moment; with `all`, whatever its tracks say.
    pub(super) fn at(&mut self, timeline: &Timeline, moment: &Moment, all: bool) -> Flags {
        let (plan, mut flags) = (self.plan(timeline), Flags::new());
        let mut private = Vec::new();
        for track in played(timeline) {
            if let Some(own) = track.asset_as::<ActivationTrack>() {
                let port = track.output().and_then(|output| plan.ports.get(output));
                if let Some(&port) = port.filter(|_| all || own.on_finish == OnFinish::Keep) {
                    *flags.entry(port).or_default() |= track.clips_at(moment).next().is_some();
                }
            } else if track.output().is_none() {
                let mut nested = Flags::new();
                for clip in track.clips_at(moment) {
                    for (port, active) in self.of_clip(&plan.ports, track, &clip, all) {
                        *nested.entry(port).or_default() |= active;
                    }
                }
                flags.extend(nested);
            } else {
                private.extend(track.clips().first().and_then(|clip| clip.asset_as::<Presence>()));
            }
        }
        for &port in plan.ended.keys() {
            if let Some(active) = plan.left(port, moment) {
                flags.entry(port).or_insert(active);
            }
        }
        for name in private.into_iter().flat_map(Presence::names) {
            let output = OutputBinding::new(OUTPUT).with_target(name.clone());
            if let Some(port) = plan.ports.get(&output) {
                flags.remove(port);
            }
        }
        flags
    }

    /// What a clip's timeline would leave, on the `ports` of the timeline that has the clip.
    fn of_clip(
        &mut self,
        ports: &HashMap<OutputBinding, usize>,
        track: &Track,
        clip: &ActiveClip,
        all: bool,
    ) -> Vec<(usize, bool)> {
        let Some(child) = clip.clip().asset().as_timeline() else { return Vec::new() };
        let flags =
            self.at(child, &clip.inner_moment(), all || track.asset_as::<Keeping>().is_some());
        let outputs = if flags.is_empty() { Vec::new() } else { child.outputs() };
        let ours = |(port, active): (usize, bool)| Some((*ports.get(&outputs[port])?, active));
        flags.into_iter().filter_map(ours).collect()
    }

    fn plan(&mut self, timeline: &Timeline) -> Arc<Plan> {
        let address = timeline.tracks().as_ptr().addr();
        if let Some(plan) = self.0.get(&address) {
            return plan.clone();
        }
        let own = timeline.with_targets::<&str, &str>([]);
        let outputs = own.outputs().into_iter().zip(0..);
        let ports: HashMap<_, _> = outputs
            .filter(|(output, _)| output.kind() == OUTPUT && output.target().is_some())
            .collect();
        let mut ended = BTreeMap::<_, Vec<_>>::new();
        for track in played(timeline).filter(|track| track.output().is_none() && !ports.is_empty())
        {
            for (place, clip) in track.clips().overlapping(Time::ZERO..timeline.length()) {
                let end = clip.active_span().end;
                let last = Moment::at(end.min(timeline.length()) - Time::FLICK);
                if end < timeline.length()
                    && let Some(clip) = track.clips_at(&last).find(|clip| clip.port() == place)
                {
                    for (port, active) in self.of_clip(&ports, track, &clip, false) {
                        ended.entry(port).or_default().push((end, active));
                    }
                }
            }
        }
        ended.values_mut().for_each(|ended| ended.sort_by_key(|(end, _)| *end));
        let plan = Arc::new(Plan { _timeline: own, ports, ended });
        self.0.insert(address, plan.clone());
        plan
    }
}

fn played(timeline: &Timeline) -> impl Iterator<Item = &Track> {
    timeline.tracks().iter().filter(|track| !track.is_muted())
}
