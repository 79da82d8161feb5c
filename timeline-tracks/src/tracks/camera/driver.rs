//! Blends the camera outputs into one view.

use std::collections::HashMap;
use std::sync::Arc;

use timeline_core::graph::OutputRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::{Blend, Director, OutputKind};

use super::cuts::Cuts;
use super::shot::Shot;
use super::{Camera, CameraView, OUTPUT};
use crate::document::{Map, Value};
use crate::kind::{Branch, OutputDriver, Phase, Player, PlayerId, Step};
use crate::scene::{ActorId, Scene};

/// Each player numbers its shots from a multiple of this, so that a change of player is a cut.
const SHOTS_PER_PLAYER: u64 = 1 << 32;

/// Holds the view of the last step. Every stage has one.
#[derive(Debug, Default)]
pub struct CameraDriver {
    view: Option<CameraView>,
    /// By player index.
    crews: Vec<Option<Crew>>,
    players_met: u64,
}

/// What is kept for one player that has a camera output.
#[derive(Debug)]
struct Crew {
    player: PlayerId,
    first_shot: u64,
    /// The cameras that its sequence declares itself.
    cameras: HashMap<ActorId, Shot>,
    cuts: Option<Arc<Cuts>>,
}

impl CameraDriver {
    /// The view, while any camera clip is active.
    pub fn view(&self) -> Option<&CameraView> {
        self.view.as_ref()
    }

    fn crew(&mut self, player: &Player) -> &mut Crew {
        let index = player.id().index();
        if self.crews.len() <= index {
            self.crews.resize_with(index + 1, || None);
        }
        let slot = &mut self.crews[index];
        slot.take_if(|crew| crew.player != player.id());
        slot.get_or_insert_with(|| {
            self.players_met += 1;
            Crew::new(player, (self.players_met - 1).wrapping_mul(SHOTS_PER_PLAYER))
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
            self.crew(player);
        }
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        let views =
            step.outputs().filter_map(|(player, output)| self.crew(player).view(output, scene));
        self.view = views.reduce(CameraView::under);
    }

    fn reload(&mut self, scene: &Scene, _: &Player, new: &Player) {
        match self.crews.get_mut(new.id().index()) {
            Some(Some(crew)) if crew.player == new.id() => *crew = Crew::new(new, crew.first_shot),
            _ => self.begin(scene, new),
        }
    }

    fn release(&mut self, _: &mut Scene, player: &Player) {
        // Cuts hold their timeline. A director may play it again, but a graph has gone for good.
        if let (None, Some(crew)) = (player.director(), self.crews.get_mut(player.id().index())) {
            *crew = None;
        }
    }

    fn forget(&mut self, player: &Player) {
        if let Some(timeline) = player.director().and_then(Director::timeline) {
            for crew in self.crews.iter_mut().flatten() {
                crew.cuts.take_if(|cuts| cuts.is_of(timeline));
            }
        }
    }

    fn write_frame(&self, scene: &Scene, sections: &mut Map) {
        sections
            .insert("camera".into(), self.view.map_or(Value::Null, |view| view.to_value(scene)));
    }
}

impl Crew {
    fn new(player: &Player, first_shot: u64) -> Self {
        let declared = player.sequence().into_iter().flat_map(|sequence| sequence.actors());
        let cameras = declared.filter(|actor| !actor.is_private()).filter_map(|actor| {
            let shot = Shot::new(actor.name(), actor.attachment::<Camera>()?, player.bindings());
            Some((shot.actor?, shot))
        });
        Self { player: player.id(), first_shot, cameras: cameras.collect(), cuts: None }
    }

    fn view(&mut self, output: OutputRef, scene: &Scene) -> Option<CameraView> {
        let root = output.source()?.0.behaviour::<TimelineRoot>();
        if let Some(timeline) = root.map(TimelineRoot::timeline)
            && !self.cuts.as_ref().is_some_and(|cuts| cuts.is_of(timeline))
        {
            self.cuts = Some(Cuts::new(timeline));
        }
        let view = Branch::of(output, |top| self.blend(top, scene))??;
        let mut view = view.scaled(output.evaluated_weight().gain().min(1.0));
        let cuts = root.zip(self.cuts.as_ref()).map(|(root, cuts)| cuts.count(root.moment()));
        view.shot = self.first_shot + cuts.unwrap_or(0) % SHOTS_PER_PLAYER;
        Some(view)
    }

    fn blend(&self, branch: Branch, scene: &Scene) -> Option<CameraView> {
        if let Some(shot) = branch.node().behaviour::<Shot>() {
            return shot.view(self.cameras.get(&shot.actor?), scene);
        }
        let views = branch
            .inputs()
            .filter_map(|input| Some(self.blend(input, scene)?.scaled(input.weight())));
        match branch.node().blend() {
            Blend::Layers => views.map(CameraView::saturated).reduce(CameraView::under),
            _ => views.reduce(CameraView::plus).map(CameraView::saturated),
        }
    }
}
