//! Builds the throw-away stage that a driver rehearses a director on.

use timeline_core::{Director, Playable, Time};

use super::roster::PlayerState;
use super::{PlayerId, Stage};
use crate::animator::{Animator, Parameter};
use crate::kind::{DriverMaker, Engine, OutputDriver, Phase, Player, Rehearsal, Step};
use crate::scene::{ActorId, Scene};

struct ScratchStage {
    stage: Stage,
    director: PlayerId,
    /// Each animator's player and node, and its time when the director started.
    animators: Vec<(PlayerId, Playable, Time)>,
}

pub(super) fn rehearse(step: &Step, scene: &Scene, player: &Player) -> Option<Box<dyn Rehearsal>> {
    let original = player.director()?;
    let mut stage = Stage { scene: scene.clone(), ..Stage::new() };
    stage.drivers.rehearse = None;
    // Later phases only read the scene, and may reach outside the stage.
    let drivers = player.sequence().into_iter().flat_map(|it| it.published::<DriverMaker>());
    for driver in drivers.map(|maker| maker.0()).filter(|it| it.phase() <= Phase::Constraint) {
        stage.drivers.add(driver, false);
    }

    let mut animators = Vec::new();
    for output in step.players.iter().flatten().flat_map(|player| player.graph().outputs()) {
        let animator = output.source().and_then(|(node, _)| node.behaviour::<Animator>());
        let Some((animator, actor)) = animator.zip(output.target().map(ActorId::from)) else {
            continue;
        };
        if stage.set_animator(actor, Some(animator.controller())).is_err() {
            continue;
        }
        for (name, _) in animator.controller().parameters() {
            // Whether a trigger is still set depends on when it is looked at.
            let value = animator.parameter(name).filter(|it| !matches!(it, Parameter::Trigger(_)));
            value
                .into_iter()
                .try_for_each(|it| stage.animator_mut(actor).ok()?.set(name, it).ok())?;
        }
        let (id, node) = stage.animator_node(actor).ok()?;
        animators.push((id, node, animator.time() - original.clock()));
    }

    let director = Director::new(original.timeline()?, player.bindings()).ok()?;
    let director = stage.roster.add(
        Engine::Director(director),
        None,
        player.bindings().clone(),
        PlayerState::default(),
    );
    let added = stage.roster.get_mut(director).ok()?;
    added.sequence.clone_from(&player.sequence);
    stage.drivers.begin(&stage.scene, added);
    stage.director_mut(director).ok()?.set_host_weight(original.host_weight(), Time::ZERO).ok()?;
    Some(Box::new(ScratchStage { stage, director, animators }))
}

impl Rehearsal for ScratchStage {
    fn show(&mut self, time: Time) {
        for &(id, node, start) in &self.animators {
            if let Ok(Ok(mut node)) = self.stage.graph_mut(id).map(|graph| graph.node_mut(node)) {
                node.set_time(start + time);
            }
        }
        if let Ok(mut director) = self.stage.director_mut(self.director) {
            director.put_at(time);
        }
        self.stage.refresh();
    }

    fn drivers(&self) -> &[Box<dyn OutputDriver>] {
        self.stage.drivers.all()
    }
}
