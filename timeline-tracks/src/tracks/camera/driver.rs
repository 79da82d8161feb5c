//! Blends the camera outputs into one view.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Director, OutputKind, Time, Timeline, Track, UpdateMode};

use super::cuts::Cuts;
use super::set::{ActorCache, FilmSet};
use super::shot::Shot;
use super::{Camera, CameraView, OUTPUT};
use crate::document::{Map, Value};
use crate::kind::{Branch, DriverSave, OutputDriver, Phase, Player, PlayerId, Step};
use crate::scene::{ActorId, Scene};
use crate::tracks::earliest_cut;
use crate::tracks::past::arcs::{Arcs, Site};
use crate::tracks::past::blends::Blends;

/// Each player numbers its shots from a multiple of this, so that a change of player is a cut.
const SHOTS_PER_PLAYER: u64 = 1 << 32;

/// Holds the view of the last step. Every stage has one.
#[derive(Debug, Default)]
pub struct CameraDriver {
    view: Option<CameraView>,
    /// By player index.
    states: Vec<Option<PlayerCameras>>,
    players_met: u64,
    /// By player index.
    caches: Vec<ActorCache>,
}

/// What is kept for one player that has a camera output.
#[derive(Debug)]
struct PlayerCameras {
    player: PlayerId,
    first_shot: u64,
    /// The cameras that its sequence declares itself.
    cameras: HashMap<ActorId, Shot>,
    cuts: Option<Arc<Cuts>>,
    blends: Blends,
    /// The variant of its timeline that `blends` is for, if that has conditions.
    variant: Option<Timeline>,
}

impl CameraDriver {
    /// The view, while any camera clip is active.
    pub fn view(&self) -> Option<&CameraView> {
        self.view.as_ref()
    }

    fn state_of(&mut self, player: &Player) -> &mut PlayerCameras {
        let index = player.id().index();
        self.states.resize_with(self.states.len().max(index + 1), || None);
        let slot = &mut self.states[index];
        slot.take_if(|state| state.player != player.id());
        slot.get_or_insert_with(|| {
            self.players_met += 1;
            PlayerCameras::new(player, (self.players_met - 1).wrapping_mul(SHOTS_PER_PLAYER))
        })
    }
}

impl OutputDriver for CameraDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn begin(&mut self, _: &Scene, player: &Player) {
        // Numbered now, so that the order does not depend on where the steps fall.
        if player.graph().outputs().any(|output| output.kind() == OUTPUT) {
            self.state_of(player).blends.reset();
        }
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        self.view = None;
        let (mut caches, mut shake) = (std::mem::take(&mut self.caches), glam::Vec3::ZERO);
        for (player, output) in step.outputs() {
            caches.resize_with(caches.len().max(player.id().index() + 1), ActorCache::default);
            let cache = &mut caches[player.id().index()];
            let set = &mut FilmSet { scene, step, player, cache, roots: Default::default() };
            shake = set.shake(None);
            let (beneath, state) = (self.view, self.state_of(player));
            match player.director() {
                Some(director) => {
                    if let Some((last, now)) = state.variant.as_mut().zip(director.timeline())
                        && !last.is(now)
                    {
                        *last = now.clone();
                        state.blends.switch_to(now, is_camera);
                    }
                    state.blends.begin(director);
                }
                None => state.blends.arcs.clear(),
            }
            let mut view = state.view_over(beneath, output, set);
            if let Some(director) = player.director()
                && state.blends.has_missed_the_start()
                && state.blends.arcs.has_any()
            {
                state.blends.arcs.retry();
                state.blends.catch_up(director, step.replay(scene, player, true), |replay| {
                    Some(&replay.driver::<Self>()?.states.iter().flatten().next()?.blends)
                });
                view = state.view_over(beneath, output, set);
            }
            self.view = view;
        }
        (self.view, self.caches) = (self.view.map(|view| view.shaken(shake)), caches);
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        earliest_cut(now, |player, director| {
            self.states.get(player.id().index())?.as_ref()?.blends.next_cut(director)
        })
    }

    fn save(&self, player: &Player, saved: &mut DriverSave) {
        if let Some(Some(state)) = self.states.get(player.id().index())
            && state.player == player.id()
            && state.blends.is_under_way()
        {
            state.blends.save(saved.write());
        }
    }

    fn restore(&mut self, player: &Player, saved: &DriverSave) {
        saved.read().into_iter().for_each(|saved| self.state_of(player).blends.restore(&saved));
    }

    fn reload(&mut self, scene: &Scene, _: &Player, new: &Player) {
        self.caches.get_mut(new.id().index()).map(std::mem::take);
        match self.states.get_mut(new.id().index()) {
            Some(Some(state)) if state.player == new.id() => {
                *state = PlayerCameras::new(new, state.first_shot)
            }
            _ => self.begin(scene, new),
        }
    }

    fn release(&mut self, _: &mut Scene, player: &Player) {
        // Cuts hold their timeline. A director may play it again, but a graph has gone for good.
        if let (None, Some(state)) = (player.director(), self.states.get_mut(player.id().index())) {
            *state = None;
        }
    }

    fn forget(&mut self, player: &Player) {
        self.caches.get_mut(player.id().index()).map(std::mem::take);
        if let Some(timeline) = player.director().and_then(Director::timeline) {
            for state in self.states.iter_mut().flatten() {
                state.cuts.take_if(|cuts| cuts.is_of(timeline));
            }
        }
    }

    fn write_frame(&self, scene: &Scene, sections: &mut Map) {
        sections
            .insert("camera".into(), self.view.map_or(Value::Null, |view| view.to_value(scene)));
    }
}

fn is_camera(track: &Track) -> bool {
    track.output().is_some_and(|output| output.kind() == OUTPUT)
}

impl PlayerCameras {
    fn new(player: &Player, first_shot: u64) -> Self {
        let declared = player.sequence().into_iter().flat_map(|sequence| sequence.actors());
        let cameras = declared.filter(|actor| !actor.is_private()).filter_map(|actor| {
            let shot = Shot::new(actor.name(), actor.attachment::<Camera>()?, player.bindings());
            Some((shot.actor?, shot))
        });
        let timeline = player.director().and_then(Director::timeline);
        let has_conditions = player.director().is_some_and(Director::has_conditions);
        Self {
            player: player.id(),
            first_shot,
            cameras: cameras.collect(),
            cuts: None,
            blends: timeline.map(|it| Blends::new(it, is_camera)).unwrap_or_default(),
            variant: timeline.filter(|_| has_conditions).cloned(),
        }
    }

    /// An output's view, laid over that of the players beneath.
    fn view_over(
        &mut self,
        beneath: Option<CameraView>,
        output: OutputRef,
        set: &mut FilmSet,
    ) -> Option<CameraView> {
        match (beneath, self.view(output, set)) {
            (Some(beneath), Some(view)) => {
                Some(beneath.under(view, (&mut self.blends.arcs, Site::default())))
            }
            (beneath, view) => view.or(beneath),
        }
    }

    fn view(&mut self, output: OutputRef, set: &mut FilmSet) -> Option<CameraView> {
        let root = output.source()?.0.behaviour::<TimelineRoot>();
        if let Some(timeline) = root.map(TimelineRoot::timeline)
            && !self.cuts.as_ref().is_some_and(|cuts| cuts.is_of(timeline))
        {
            self.cuts = Some(Cuts::new(timeline));
        }
        let view = Branch::of(output, |top| {
            blend(top, (&self.cameras, set), (&mut self.blends.arcs, Site::default()))
        })??;
        let mut view = view.scaled(output.evaluated_weight().gain().min(1.0));
        let cuts = root.zip(self.cuts.as_ref()).map(|(root, cuts)| cuts.count(root.moment()));
        view.shot = self.first_shot + cuts.unwrap_or(0) % SHOTS_PER_PLAYER;
        Some(view)
    }
}

/// The view under a branch. `cameras` are those that the outermost sequence declares.
fn blend(
    branch: Branch,
    (cameras, set): (&HashMap<ActorId, Shot>, &mut FilmSet),
    (arcs, site): (&mut Arcs, Site),
) -> Option<CameraView> {
    if let Some(shot) = branch.node().behaviour::<Shot>() {
        return shot.view(cameras.get(&shot.actor?), set);
    }
    let (is_layered, mut so_far) = (branch.node().blend() == Blend::Layers, None::<CameraView>);
    let depth = set.roots.len();
    set.roots.extend(branch.node().behaviour::<TimelineRoot>().map(|_| branch.node().playable()));
    for input in branch.inputs() {
        let site = site.then(input.input_port());
        let Some(view) = blend(input, (cameras, set), (arcs, site)) else { continue };
        let view = view.scaled(input.weight());
        so_far = Some(match (so_far, is_layered) {
            (Some(beneath), true) => beneath.under(view.saturated(), (arcs, site)),
            (Some(earlier), false) => earlier.plus(view, (arcs, site)),
            (None, true) => view.saturated(),
            (None, false) => view,
        });
    }
    set.roots.truncate(depth);
    so_far.map(|view| if is_layered { view } else { view.saturated() })
}
