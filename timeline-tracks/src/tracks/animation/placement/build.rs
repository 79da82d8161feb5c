//! Finds the moves that a timeline makes with one actor.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use timeline_core::{Clip, OutputBinding, PlayableAsset, Time, Timeline, Track};

use super::keyed::Keyed;
use super::nested::Nested;
use super::travel::{ClipMotion, IntervalCache, MotionSource, Travel};
use super::walk::{Faced, Walk};
use super::{FrameStep, Move, Movement, Plan};
use crate::kind::Origin;
use crate::scene::{Pose, Rig};
use crate::tracks::animation::moves::{Facing, MoveClip};
use crate::tracks::animation::track::{Settings, animation_of};
use crate::tracks::animation::{AnimationTrack, InFrame, OUTPUT, PlacedClip, Placement};

impl Plan {
    /// The plan for the actor that one of a timeline's ports drives, unless nothing moves it.
    pub(in crate::tracks::animation) fn new(
        timeline: &Timeline,
        port: usize,
        rig: &Arc<Rig>,
        intervals: &IntervalCache,
    ) -> Option<Self> {
        let mut builder = Builder::new(rig, intervals);
        let plan = builder.plan(timeline, port)?;
        Some(Self { references: builder.references, ..plan })
    }
}

impl Move {
    /// A move whose first clip is at the place `first` on a track. It is its own cluster so far.
    fn new(
        span: Range<Time>,
        (track, first): (usize, usize),
        origins: Vec<FrameStep>,
        kind: Movement,
    ) -> Self {
        Self { cluster: span.clone(), span, track, first, origins, kind }
    }
}

struct Builder<'a> {
    rig: &'a Arc<Rig>,
    intervals: &'a IntervalCache,
    spare: RefCell<Pose>,
    references: Vec<Arc<str>>,
    /// The timelines being read, outermost first.
    nesting: Vec<Timeline>,
    /// Whether the actor is one that another faces, so that only its position matters.
    is_faced: bool,
}

impl<'a> Builder<'a> {
    fn new(rig: &'a Arc<Rig>, intervals: &'a IntervalCache) -> Self {
        let (references, nesting) = Default::default();
        Self { rig, intervals, spare: Pose::rest(rig).into(), references, nesting, is_faced: false }
    }

    fn plan(&mut self, timeline: &Timeline, port: usize) -> Option<Plan> {
        let binding = timeline.own_outputs().get(port)?;
        let (mut moves, mut motions) = (Vec::new(), Vec::new());
        self.nesting.push(timeline.clone());
        for (index, track) in
            timeline.tracks().iter().enumerate().filter(|(_, track)| !track.is_muted())
        {
            match (track.output(), track.asset_as::<AnimationTrack>()) {
                (None, _) => self.nested(timeline, index, binding, &mut moves, &mut motions),
                (Some(output), Some(asset)) if output == binding => {
                    self.keyed(timeline, index, asset.settings(), &mut moves);
                    self.walks(timeline, index, asset.settings(), &mut moves);
                    self.clip_motions(timeline, index, asset.settings(), &mut motions);
                }
                _ => {}
            }
        }
        self.nesting.pop();
        self.travels(timeline, motions, &mut moves);
        order(&mut moves);
        let travels = moves.iter().any(|step| match &step.kind {
            Movement::Keyed(_) => false,
            Movement::Travel(_) | Movement::Walk(_) => true,
            Movement::Nested(nested) => nested.plan.travels,
        });
        let only_restores = moves.iter().all(|step| match &step.kind {
            Movement::Keyed(keyed) => !keyed.keeps(),
            Movement::Travel(travel) => travel.restores,
            Movement::Nested(nested) => nested.plan.only_restores,
            Movement::Walk(_) => false,
        });
        let only_travels = moves.iter().all(|step| match &step.kind {
            Movement::Travel(travel) => !travel.restores && !travel.has_from(),
            Movement::Nested(nested) => nested.plan.only_travels,
            Movement::Keyed(_) | Movement::Walk(_) => false,
        });
        (!moves.is_empty()).then(|| Plan {
            only_travels,
            only_restores,
            ends_scaled: moves.iter().any(Move::ends_scaled),
            timeline: timeline.clone(),
            moves,
            travels,
            has_lens: ["fov", "f_stop"].iter().all(|it| self.rig.find_property(it).is_some()),
            references: Vec::new(),
        })
    }

    fn keyed(
        &mut self,
        timeline: &Timeline,
        index: usize,
        settings: &Arc<Settings>,
        moves: &mut Vec<Move>,
    ) {
        let track = &timeline.tracks()[index];
        let placing = lasting(timeline, track).filter_map(|(place, clip, span)| {
            let animation = animation_of(clip).filter(|animation| animation.keys_placement())?;
            let is_unmasked = settings.layer.mask().is_none();
            is_unmasked.then(|| (span, (place, animation.bind_leniently(self.rig))))
        });
        for (span, clips) in runs(placing.collect(), |_| false) {
            let first = clips[0].0;
            let kind = Movement::Keyed(Keyed::new(track, settings, clips, self.spare.get_mut()));
            let origins = self.frame_steps(settings.origin.as_slice());
            moves.push(Move::new(span, (index, first), origins, kind));
        }
    }

    fn walks(
        &mut self,
        timeline: &Timeline,
        index: usize,
        settings: &Settings,
        moves: &mut Vec<Move>,
    ) {
        for (first, clip, span) in lasting(timeline, &timeline.tracks()[index]) {
            let Some(asset) = clip.asset_as::<MoveClip>() else { continue };
            let faced = match &asset.0.facing {
                Facing::Actor { name, rig, .. } if !self.is_faced => {
                    Some(self.faced(timeline, name, rig))
                }
                _ => None,
            };
            let kind = Movement::Walk(Walk::new(clip, asset, self.rig, faced));
            let origins = self.frame_steps(settings.origin.as_slice());
            moves.push(Move::new(span, (index, first), origins, kind));
        }
    }

    /// How the timeline that is being read moves another of its actors.
    fn faced(&mut self, timeline: &Timeline, name: &Arc<str>, rig: &Arc<Rig>) -> Faced {
        let reference = self.reference(name);
        let binding = OutputBinding::new(OUTPUT).with_target(name.clone());
        let port = timeline.own_outputs().iter().position(|it| *it == binding);
        let mut other = Builder {
            references: std::mem::take(&mut self.references),
            nesting: self.nesting[..self.nesting.len() - 1].to_vec(),
            is_faced: true,
            ..Builder::new(rig, self.intervals)
        };
        let plan = port.and_then(|port| other.plan(timeline, port));
        self.references = other.references;
        Faced { reference, plan: plan.map(|plan| Box::new((plan, other.spare.into()))) }
    }

    fn clip_motions(
        &mut self,
        timeline: &Timeline,
        index: usize,
        settings: &Arc<Settings>,
        motions: &mut Vec<ClipMotion>,
    ) {
        for (place, clip, span) in lasting(timeline, &timeline.tracks()[index]) {
            let Some(animation) = animation_of(clip) else { continue };
            if animation.root_motion().is_none() {
                continue;
            }
            let bound = animation.bind_leniently(self.rig);
            let Some((node, is_keyed)) = bound.root_node() else { continue };
            let from = clip.asset_as::<PlacedClip>().map(|placed| placed.from);
            let is_masked_out =
                settings.layer.mask().is_some_and(|mask| !mask.contains(self.rig, node));
            if !is_masked_out && (from.is_some() || is_keyed) {
                let origins = self.frame_steps(settings.origin.as_slice());
                let (settings, source) = (Some(settings.clone()), MotionSource::Clip(bound));
                motions.push(ClipMotion {
                    track: index,
                    place,
                    span,
                    settings,
                    origins,
                    from,
                    source,
                });
            }
        }
    }

    fn nested(
        &mut self,
        timeline: &Timeline,
        index: usize,
        binding: &OutputBinding,
        moves: &mut Vec<Move>,
        motions: &mut Vec<ClipMotion>,
    ) {
        for (place, clip, span) in lasting(timeline, &timeline.tracks()[index]) {
            let Some(child) = clip.asset().as_timeline() else { continue };
            for (port, _) in
                child.outputs().iter().enumerate().filter(|(_, output)| *output == binding)
            {
                let Some(plan) = self.plan(child, port) else { continue };
                let span = span.clone();
                match MotionSource::of(plan, self.spare.get_mut()) {
                    Ok(source) => motions.push(ClipMotion {
                        track: index,
                        place,
                        span,
                        settings: None,
                        origins: Vec::new(),
                        from: None,
                        source,
                    }),
                    Err(plan) => {
                        let nested = Nested::new(clip, place, span.clone(), plan, &self.spare);
                        let framed = clip.asset_as::<InFrame>();
                        let origins = self.frame_steps(framed.map_or(&[], |it| &it.origins));
                        let kind = Movement::Nested(nested);
                        moves.push(Move::new(span, (index, place), origins, kind));
                    }
                }
            }
        }
    }

    fn travels(&mut self, timeline: &Timeline, motions: Vec<ClipMotion>, moves: &mut Vec<Move>) {
        let cells = Travel::cells_for_each_interval(motions.len());
        // Under `restore` an ended run leaves nothing, so clips that abut must share one.
        let restores = |motion: &ClipMotion| {
            motion.settings.as_ref().is_some_and(|own| own.placement == Placement::Restore)
        };
        let spans = motions.into_iter().map(|motion| (motion.span.clone(), motion));
        for (span, motions) in runs(spans.collect(), restores) {
            let (track, first, origins) =
                (motions[0].track, motions[0].place, motions[0].origins.clone());
            let restores = restores(&motions[0]);
            let cache = self.intervals.clone();
            let travel = Travel::new(timeline, span.clone(), motions, restores, cells, cache);
            moves.push(Move::new(span, (track, first), origins, Movement::Travel(travel)));
        }
    }

    fn frame_steps(&mut self, origins: &[Origin]) -> Vec<FrameStep> {
        let step = |origin: &Origin| match origin {
            Origin::Fixed(offset) => FrameStep::Fixed(*offset),
            Origin::Actor(name) => FrameStep::Reference(self.reference(name)),
        };
        origins.iter().map(step).collect()
    }

    /// The place among the reference actors of an actor of the timeline that is being read.
    fn reference(&mut self, name: &Arc<str>) -> usize {
        let outward = self.nesting.iter().rev();
        let name = outward.fold(name.clone(), |name, timeline| timeline.outer_name(&name));
        let known = self.references.iter().position(|reference| *reference == name);
        known.unwrap_or_else(|| {
            self.references.push(name);
            self.references.len() - 1
        })
    }
}

/// The clips that are ever active, with their places and the part of the timeline that they fill.
fn lasting<'a>(
    timeline: &Timeline,
    track: &'a Track,
) -> impl Iterator<Item = (usize, &'a Clip, Range<Time>)> + use<'a> {
    let length = timeline.length();
    track.clips().overlapping(Time::ZERO..length.max(Time::FLICK)).map(move |(place, clip)| {
        let span = clip.active_span();
        (place, clip, span.start.max(Time::ZERO)..span.end.min(length))
    })
}

/// Groups things whose spans overlap. One for which `joins` holds also joins a run that it only touches.
fn runs<T>(
    mut things: Vec<(Range<Time>, T)>,
    joins: impl Fn(&T) -> bool,
) -> Vec<(Range<Time>, Vec<T>)> {
    things.sort_by_key(|(span, _)| span.start);
    let mut runs: Vec<(Range<Time>, Vec<T>)> = Vec::new();
    for (span, thing) in things {
        match runs.last_mut() {
            Some((run, members))
                if span.start < run.end || (span.start == run.end && joins(&thing)) =>
            {
                run.end = run.end.max(span.end);
                members.push(thing);
            }
            _ => runs.push((span, vec![thing])),
        }
    }
    runs
}

fn order(moves: &mut Vec<Move>) {
    for (cluster, mut members) in
        runs(moves.drain(..).map(|step| (step.span.clone(), step)).collect(), |_| false)
    {
        members.sort_by_key(|step| step.track);
        // A path starts from where the moves before it end, and those after it go on from its end,
        // whatever their tracks. So one that only overlaps another's start or end keeps its turn.
        let is_walk = |step: &Move| matches!(step.kind, Movement::Walk(_));
        let has_walks = members.iter().any(is_walk);
        for next in (1..members.len()).filter(|_| has_walks) {
            let own = &members[next];
            let follows = |other: &Move| {
                (is_walk(own) || is_walk(other))
                    && own.span.start < other.span.start
                    && own.span.end < other.span.end
            };
            let place = members[..next].iter().position(follows).unwrap_or(next);
            members[place..=next].rotate_right(1);
        }
        moves.extend(members.into_iter().map(|step| Move { cluster: cluster.clone(), ..step }));
    }
}
