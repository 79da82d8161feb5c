//! What tracks with `on_finish: keep` leave behind: at a release, and when the playhead leaves a
//! nested timeline's clip. It is found from the timeline and the route, so it can be sought.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use timeline_core::timeline::{ActiveClip, Leg, Moment};
use timeline_core::{
    Clip, OutputBinding, OutputKind, PlayableAsset, PlayableGraph, Time, Timeline, Track,
};

use super::{Exit, families, is_leapt_over, passed};
use crate::kind::KeepOnFinish;

/// What one track of some kind leaves on its output.
#[expect(unused_variables, reason = "the defaults name their arguments for the docs")]
pub trait KeptValue: Clone {
    const OUTPUT: OutputKind;

    /// What a track would leave if its timeline ended at a moment; with `keeps_all`, whatever the
    /// track says. `earlier` is what the tracks before it in that timeline would leave.
    fn of(track: &Track, moment: &Moment, keeps_all: bool, earlier: Option<&Self>) -> Option<Self>;

    /// It passes out of a timeline to its parent.
    fn leave(&mut self, timeline: &Timeline) {}

    /// It comes from a clip that overlaps the one that `earlier` comes from.
    fn overlap(&mut self, earlier: &Self) {}

    /// Its clip fades out, and these were the values on its output when that began.
    fn fade_from<'a>(&mut self, before: impl Iterator<Item = &'a Self>)
    where
        Self: 'a,
    {
    }

    /// The targets on which a timeline leaves nothing.
    fn private_targets(timeline: &Timeline) -> Vec<Arc<str>> {
        Vec::new()
    }
}

#[derive(Clone, Debug)]
struct Kept<V> {
    value: V,
    /// For a value from deeper down: the exit from its own clip, which the route must have passed.
    needs: Option<Exit>,
}

impl<V> Kept<V> {
    /// Whether the route to a moment has passed the exit that it needs.
    fn counts_at(&self, moment: &Moment) -> bool {
        self.needs.as_ref().is_none_or(|exit| moment.legs().any(|leg| exit.is_on(&leg)))
    }
}

/// By a timeline's port, lowest first.
type ByPort<V> = BTreeMap<usize, Vec<Kept<V>>>;

/// What the nested clips of one timeline leave.
#[derive(Debug)]
pub struct KeptValues<V> {
    /// Under its own names. It also keeps the address of its tracks from being reused.
    timeline: Timeline,
    ports: HashMap<OutputBinding, usize>,
    /// By port, in the order of their exits.
    endings: BTreeMap<usize, Vec<Ending<V>>>,
    /// The longest that any of the clips takes to fade out.
    longest_fade: Time,
}

/// What a nested clip leaves on one port if the playhead leaves it in one way.
#[derive(Debug)]
struct Ending<V> {
    exit: Exit,
    /// When the clip's ease-out or its timeline's fade-out begins. For a leap, that is the exit.
    fades_from: Time,
    /// The clip's track, and its place on it.
    clip: (usize, usize),
    values: Vec<Kept<V>>,
}

impl<V> KeptValues<V> {
    pub fn has_any(&self, port: usize) -> bool {
        self.endings.contains_key(&port)
    }

    /// What the clips that have been left or are fading out at a moment leave on a port, lowest
    /// first. A value whose clip is fading comes with the weight that the clip has faded to.
    pub fn at<'a>(
        &'a self,
        port: usize,
        moment: &'a Moment,
    ) -> impl Iterator<Item = (&'a V, Option<f32>)> {
        let (endings, time) = (self.endings(port), moment.time());
        let over =
            passed(endings, |it| &it.exit, moment.legs()).map(|(place, _)| (&endings[place], None));
        let fading = self.fading(port, moment).filter_map(move |ending| {
            let clip = &self.timeline.tracks()[ending.clip.0].clips()[ending.clip.1];
            (!is_leapt_over(clip, moment)).then(|| (ending, Some(fall_at(clip, time))))
        });
        over.chain(fading).flat_map(move |(ending, fall)| {
            let is_coming = move |exit: &Exit| {
                fall.is_some() && exit.is_at_the_end() && exit.at > moment.activation_time()
            };
            let counts = move |kept: &&Kept<V>| {
                kept.needs.as_ref().is_some_and(is_coming) || kept.counts_at(moment)
            };
            let values = ending.values.iter().filter(counts);
            values.map(move |kept| (&kept.value, fall))
        })
    }

    /// The topmost of the values that clips have left on a port.
    pub fn last(&self, port: usize, moment: &Moment) -> Option<&V> {
        let endings = self.endings(port);
        let last_on = |leg: Leg| {
            let [first, end] =
                [leg.start, leg.end].map(|time| endings.partition_point(|it| it.exit.at <= time));
            let left = endings.get(first..end)?.iter().filter(|ending| ending.exit.is_on(&leg));
            left.flat_map(|ending| &ending.values).rfind(|kept| kept.counts_at(moment))
        };
        if endings.is_empty() {
            return None;
        }
        moment.legs().filter_map(last_on).last().map(|kept| &kept.value)
    }

    /// The fingerprint of the leg that a moment is on, unless a clip is fading out then. While it
    /// stays the same, what is left changes only at a clip's edge.
    pub fn settled_leg(&self, port: usize, moment: &Moment) -> Option<u64> {
        Some(moment.legs().last()?.fingerprint)
            .filter(|_| self.fading(port, moment).next().is_none())
    }

    fn endings(&self, port: usize) -> &[Ending<V>] {
        self.endings.get(&port).map_or(&[], Vec::as_slice)
    }

    fn fading(
        &self,
        port: usize,
        moment: &Moment,
    ) -> impl Iterator<Item = &Ending<V>> + use<'_, V> {
        let (endings, time) = (self.endings(port), moment.time());
        let ahead =
            &endings[endings.partition_point(|it| it.exit.at <= moment.activation_time())..];
        let near =
            ahead.iter().take_while(move |ending| ending.exit.at - self.longest_fade <= time);
        near.filter(move |ending| ending.exit.is_at_the_end() && ending.fades_from <= time)
    }
}

/// The [`KeptValues`] of timelines, by the address of their tracks, which copies under other names share.
#[derive(Debug)]
pub struct KeptCache<V>(HashMap<usize, Arc<KeptValues<V>>>);

impl<V> Default for KeptCache<V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<V: KeptValue> KeptCache<V> {
    /// What a timeline's nested clips leave. `None` if it has none.
    pub fn get(&mut self, timeline: &Timeline) -> Option<Arc<KeptValues<V>>> {
        let nests = self.0.contains_key(&timeline.address())
            || played(timeline).any(|(_, it)| it.output().is_none() && !it.clips().is_empty());
        nests.then(|| self.table(timeline))
    }

    /// Lets go of the timelines in a graph.
    pub fn forget(&mut self, graph: &PlayableGraph) {
        if !self.0.is_empty() {
            let gone = families(graph);
            self.0.retain(|_, table| !gone.contains(&table.timeline.family()));
        }
    }

    /// The topmost value that a timeline leaves on each port, if it is released at a moment.
    pub fn at_release(&mut self, timeline: &Timeline, moment: &Moment) -> BTreeMap<usize, V> {
        let top = |values: Vec<Kept<V>>| values.into_iter().rfind(|kept| kept.counts_at(moment));
        let ports = self.if_ended_at(timeline, moment, false).into_iter();
        ports.filter_map(|(port, values)| Some((port, top(values)?.value))).collect()
    }

    /// What a timeline would leave if it ended at a moment; with `keeps_all`, whatever its tracks say.
    fn if_ended_at(&mut self, timeline: &Timeline, moment: &Moment, keeps_all: bool) -> ByPort<V> {
        let (table, mut own) = (self.table(timeline), ByPort::<V>::new());
        for (_, track) in played(timeline) {
            if let Some(&port) = track.output().and_then(|output| table.ports.get(output)) {
                let earlier =
                    own.get(&port).and_then(|values| values.last()).map(|kept| &kept.value);
                if let Some(value) = V::of(track, moment, keeps_all, earlier) {
                    own.entry(port).or_default().push(Kept { value, needs: None });
                }
            }
            let mut nested = ByPort::<V>::new();
            for clip in track
                .clips_at(moment)
                .filter(|it| track.output().is_none() && !is_leapt_over(it.clip(), moment))
            {
                for (port, mut values) in self.of_clip(&table.ports, track, &clip, keeps_all) {
                    let earlier = nested.entry(port).or_default();
                    if let Some((it, earlier)) = values.last_mut().zip(earlier.last()) {
                        it.value.overlap(&earlier.value);
                    }
                    earlier.append(&mut values);
                }
            }
            for (port, values) in nested {
                own.entry(port).or_default().extend(values);
            }
        }
        let mut all = ByPort::new();
        for (&port, endings) in &table.endings {
            // With no route to go by, what each clip might have left is listed in time order.
            let left: Vec<&Ending<V>> = match moment.route().is_empty() {
                true => {
                    endings.iter().take_while(|it| it.exit.at <= moment.activation_time()).collect()
                }
                false => {
                    passed(endings, |it| &it.exit, moment.legs()).map(|it| &endings[it.0]).collect()
                }
            };
            for Ending { exit, values, .. } in left {
                let needing = |kept: &Kept<V>| Kept {
                    value: kept.value.clone(),
                    needs: kept.needs.clone().or(Some(exit.clone())),
                };
                all.entry(port).or_default().extend(values.iter().map(needing));
            }
        }
        own.into_iter().for_each(|(port, values)| all.entry(port).or_default().extend(values));
        for name in V::private_targets(timeline) {
            if let Some(port) = table.ports.get(&OutputBinding::new(V::OUTPUT).with_target(name)) {
                all.remove(port);
            }
        }
        all.values_mut().flatten().for_each(|kept| kept.value.leave(timeline));
        all
    }

    /// What a clip's timeline would leave, on the `ports` and in the time of the timeline that has the clip.
    fn of_clip(
        &mut self,
        ports: &HashMap<OutputBinding, usize>,
        track: &Track,
        active: &ActiveClip,
        keeps_all: bool,
    ) -> ByPort<V> {
        let (clip, mut inner, mut ours) = (active.clip(), Moment::default(), ByPort::new());
        let Some(child) = clip.asset().as_timeline() else { return ours };
        active.write_inner_moment(&mut inner);
        let keeps_all = keeps_all || track.asset_as::<KeepOnFinish>().is_some();
        let theirs = self.if_ended_at(child, &inner, keeps_all);
        let outputs = if theirs.is_empty() { Vec::new() } else { child.outputs() };
        let in_parent = |Kept { value, needs }: Kept<V>| {
            let Some(exit) = needs else { return Some(Kept { value, needs }) };
            // What lies before a trim, or in a clip that loops or is reversed, counts as played straight.
            let is_followed =
                !clip.is_looping() && !clip.is_reversed() && exit.at > clip.source_span().start;
            let Some(at) = clip.time_of(exit.at).filter(|_| is_followed) else {
                return exit.is_at_the_end().then_some(Kept { value, needs: None });
            };
            let span = clip.time_of(exit.span.start).unwrap_or(clip.start())
                ..clip.time_of(exit.span.end).unwrap_or(clip.end());
            Some(Kept { value, needs: Some(Exit { span, at }) })
        };
        for (port, values) in theirs {
            let Some(&port) = ports.get(&outputs[port]) else { continue };
            ours.entry(port).or_default().extend(values.into_iter().filter_map(in_parent));
        }
        ours
    }

    fn table(&mut self, timeline: &Timeline) -> Arc<KeptValues<V>> {
        if let Some(table) = self.0.get(&timeline.address()) {
            return table.clone();
        }
        let own = timeline.with_targets::<&str, &str>([]);
        let outputs = own.outputs().into_iter().zip(0..);
        let ports: HashMap<_, _> =
            outputs.filter(|(it, _)| it.kind() == V::OUTPUT && it.target().is_some()).collect();
        let (mut endings, mut longest_fade) = (BTreeMap::<_, Vec<_>>::new(), Time::ZERO);
        for (index, track) in
            played(timeline).filter(|(_, it)| it.output().is_none() && !ports.is_empty())
        {
            for (place, clip) in track.clips().overlapping(Time::ZERO..timeline.length()) {
                let mut values_at = |moment: Moment| {
                    let active = track.clips_at(&moment).find(|it| it.port() == place);
                    active
                        .map(|active| self.of_clip(&ports, track, &active, false))
                        .unwrap_or_default()
                };
                for exit in
                    Exit::all(timeline, clip.active_span()).filter(|it| it.at <= timeline.length())
                {
                    let fades_from =
                        if exit.is_at_the_end() { fade_start(clip).min(exit.at) } else { exit.at };
                    let left = values_at(timeline.moment_arriving_at(exit.at));
                    let before = (fades_from < exit.at && !left.is_empty())
                        .then(|| values_at(timeline.moment_at(fades_from)));
                    for (port, mut values) in
                        left.into_iter().filter(|(_, values)| !values.is_empty())
                    {
                        if let Some(before) = before.as_ref().and_then(|before| before.get(&port)) {
                            values.iter_mut().for_each(|kept| {
                                kept.value.fade_from(before.iter().map(|it| &it.value))
                            });
                        }
                        longest_fade = longest_fade.max(exit.at - fades_from);
                        endings.entry(port).or_default().push(Ending {
                            exit: exit.clone(),
                            fades_from,
                            clip: (index, place),
                            values,
                        });
                    }
                }
            }
        }
        endings.values_mut().for_each(|endings| endings.sort_by_key(|ending| ending.exit.at));
        let table = Arc::new(KeptValues { timeline: own, ports, endings, longest_fade });
        self.0.insert(timeline.address(), table.clone());
        table
    }
}

fn played(timeline: &Timeline) -> impl Iterator<Item = (usize, &Track)> {
    timeline.tracks().iter().enumerate().filter(|(_, track)| !track.is_muted())
}

/// The timeline that a clip plays, if that timeline's fade-out applies.
fn fading(clip: &Clip) -> Option<&Timeline> {
    clip.asset().as_timeline().filter(|_| !clip.is_looping() && !clip.is_reversed())
}

/// When a nested clip begins to ease or fade out, or else its end.
pub fn fade_start(clip: &Clip) -> Time {
    let fade = fading(clip).map(|child| (child.length(), child.fades().fade_out().duration()));
    let own = fade
        .filter(|(_, fade)| *fade > Time::ZERO)
        .and_then(|(length, fade)| clip.time_of((length - fade).max(clip.source_span().start)));
    own.into_iter().fold(clip.end() - clip.ease_out().duration(), Time::min)
}

/// The product of a clip's ease-out and its timeline's fade-out.
fn fall_at(clip: &Clip, time: Time) -> f32 {
    let own = fading(clip).map_or(1.0, |child| {
        let time = clip.source_time_of(clip.local_time_at(time));
        child.fades().fade_out().falling(child.length() - time)
    });
    (own * clip.ease_out().falling(clip.end() - time)) as f32
}
