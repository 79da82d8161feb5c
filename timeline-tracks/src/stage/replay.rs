//! Builds the throw-away stage that a driver replays a director on.

use timeline_core::timeline::{Leg, Route};
use timeline_core::{Director, Playable, Time};

use super::roster::PlayerState;
use super::{PlayerId, Stage};
use crate::animator::{Animator, Parameter};
use crate::kind::{DriverMaker, Engine, OutputDriver, Phase, Player, Replay, Step};
use crate::scene::{ActorId, Scene};

struct ScratchStage {
    stage: Stage,
    director: PlayerId,
    /// The original director's.
    route: Route,
    lap: i64,
    /// The length of the laps that came before the route's first leap.
    earlier_laps: Time,
    /// Each animator's player and node, and its time when the director started.
    animators: Vec<(PlayerId, Playable, Time)>,
}

pub(super) fn start_replay(
    step: &Step,
    scene: &Scene,
    player: &Player,
    may_replay: bool,
) -> Option<Box<dyn Replay>> {
    let original = player.director()?;
    let mut stage = Stage { scene: scene.clone(), ..Stage::new() };
    stage.drivers.start_replay.take_if(|_| !may_replay);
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
            if let Some(value) = value {
                stage.animator_mut(actor).ok()?.set(name, value).ok()?;
            }
        }
        let (id, node) = stage.animator_node(actor).ok()?;
        animators.push((id, node, animator.time() - original.clock()));
    }

    let bindings = player.bindings().clone();
    let engine = Engine::Director(Director::new(original.timeline()?, &bindings).ok()?);
    let director = stage.roster.add(engine, None, bindings, PlayerState::default());
    let added = stage.roster.get_mut(director).ok()?;
    added.sequence.clone_from(&player.sequence);
    stage.drivers.begin(&stage.scene, added);
    let (route, lap) = (original.route().clone(), original.lap());
    let earlier_laps =
        original.length()? * (lap - route.count(|leap| leap.is_seam()).cast_signed()).max(0);
    Some(Box::new(ScratchStage { stage, director, route, lap, earlier_laps, animators }))
}

impl Replay for ScratchStage {
    fn show(&mut self, leg: &Leg, time: Time, host_weight: f32) {
        let clock = self.earlier_laps + leg.played_before + (time - leg.start);
        for &(id, node, start) in &self.animators {
            if let Ok(Ok(mut node)) = self.stage.graph_mut(id).map(|graph| graph.node_mut(node)) {
                node.set_time(start + clock);
            }
        }
        let mut route = self.route.clone();
        route.truncate(leg.depth);
        if let Ok(mut director) = self.stage.director_mut(self.director) {
            director.put_on_route(clock, (time, self.lap), &route);
            // The original director has accepted this weight, so it cannot be refused.
            let _ = director.set_host_weight(host_weight, Time::ZERO);
        }
        self.stage.refresh();
    }

    fn drivers(&self) -> &[Box<dyn OutputDriver>] {
        self.stage.drivers.all()
    }
}
