//! The driver's place on a stage.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::Deserialize;
use timeline_core::graph::OutputRef;
use timeline_core::{OutputKind, Time};

use super::placing::Landmarks;
use super::reader::Reading;
use super::step::{Entry, Pass};
use super::walk::Purpose;
use super::{AnimationDriver, OUTPUT};
use crate::kind::{Origin, OutputDriver, OutputReader, Phase, Player, PlayerId, Step};
use crate::scene::{ActorId, Scene, Transform};

/// Where the actors that origins name stood when each player began.
#[derive(Default)]
pub(super) struct Origins {
    read: HashMap<PlayerId, Vec<(Arc<str>, Transform)>>,
    /// Emptied lists, so that playing again allocates nothing.
    spare: Vec<Vec<(Arc<str>, Transform)>>,
}

impl Origins {
    fn clear(&mut self, player: PlayerId) {
        if let Some(mut read) = self.read.remove(&player) {
            read.clear();
            self.spare.push(read);
        }
    }
}

/// An origin in a save: its actor's name, position and rotation.
type Saved = (Arc<str>, [f32; 3], [f32; 4]);

/// One player's view of the [`Origins`].
struct OriginsOf<'a> {
    origins: &'a mut Origins,
    player: &'a Player,
    scene: &'a Scene,
    /// Until time has passed the host may still be setting the scene, so nothing is remembered.
    has_run: bool,
}

impl Landmarks for OriginsOf<'_> {
    fn origin(&self) -> Option<Origin> {
        self.player.sequence()?.origin().cloned()
    }

    fn find(&mut self, name: &Arc<str>) -> Option<Transform> {
        let Origins { read, spare } = &mut *self.origins;
        let read = read.entry(self.player.id()).or_insert_with(|| spare.pop().unwrap_or_default());
        if let Some((_, placement)) = read.iter().find(|(known, _)| known == name) {
            return Some(*placement);
        }
        let placement = self.scene.get(self.player.actor(name)?)?.base_placement();
        read.extend(self.has_run.then(|| (name.clone(), placement)));
        Some(placement)
    }
}

impl AnimationDriver {
    fn staged_pass(
        &mut self,
        scene: &Scene,
        step: &Step,
        reader: usize,
        reading: Reading,
    ) -> Option<Pass> {
        let extra = self.readers[reader].extra(&reading)?;
        let player = step.player(extra.player?)?;
        let output = player.graph().output(extra.output).ok()?;
        let (mut origins, has_run) =
            (std::mem::take(&mut self.origins), output.graph().last_delta() > Time::ZERO);
        let mut landmarks = OriginsOf { origins: &mut origins, player, scene, has_run };
        let pass = self.moving_pass(reader, reading, output, &mut landmarks, Purpose::Show);
        self.origins = origins;
        Some(pass)
    }
}

impl OutputDriver for AnimationDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Pose
    }

    fn lend_readers<'a>(
        &'a mut self,
        scene: &Scene,
        count: usize,
        lend: &mut dyn FnMut(&'a mut dyn OutputReader),
    ) {
        self.start(scene, count);
        self.is_read = true;
        self.readers[..count].iter_mut().for_each(|reader| lend(reader));
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        self.elapsed = step.delta() + if step.is_first() { Time::ZERO } else { self.elapsed };
        // A host's driver may wrap this one and lend nothing.
        if !std::mem::take(&mut self.is_read) {
            self.start(scene, 1);
            for (player, output) in step.outputs() {
                self.readers[0].add(scene, output, (Some(player.id()), 0), Purpose::Show);
            }
        }
        // An earlier driver may have added actors.
        self.entries.resize_with(scene.capacity(), Entry::default);
        for reader in 0..self.reading {
            for place in 0..self.readers[reader].readings.len() {
                let reading = self.readers[reader].readings[place];
                let pass =
                    reading.extra.and_then(|_| self.staged_pass(scene, step, reader, reading));
                self.lay(pass.unwrap_or(Pass::new(reader, reading)));
            }
        }
        self.finish(scene, !step.is_first(), self.elapsed);
    }

    fn begin(&mut self, _: &Scene, player: &Player) {
        self.origins.clear(player.id());
    }

    fn release(&mut self, scene: &mut Scene, player: &Player) {
        let outputs = player.graph().outputs().filter(|output| output.kind() == OUTPUT);
        let mut origins = std::mem::take(&mut self.origins);
        self.start(scene, 1);
        for output in outputs.clone() {
            self.add(
                scene,
                output,
                &mut OriginsOf { origins: &mut origins, player, scene, has_run: false },
                Purpose::Keep,
            );
        }
        self.finish_keeping(scene, outputs.filter_map(OutputRef::target).map(ActorId::from));
        origins.clear(player.id());
        self.origins = origins;
    }

    /// An origin stays where it was read, unless the edit has moved its actor.
    fn reload(&mut self, _: &Scene, old: &Player, new: &Player) {
        let declared = |player: &Player, name| Some(player.sequence()?.actor(name)?.placement());
        if let Some(read) = self.origins.read.get_mut(&new.id()) {
            *read = (read.iter().filter(|(name, _)| declared(old, name) == declared(new, name)))
                .cloned()
                .collect();
        }
    }

    fn forget(&mut self, player: &Player) {
        for reader in &mut self.readers {
            reader.plans.forget(player.graph());
            reader.leftovers.forget(player.graph());
        }
    }

    fn save(&self, player: &Player) -> Option<serde_json::Value> {
        let read = self.origins.read.get(&player.id()).filter(|read| !read.is_empty())?;
        let saved: Vec<Saved> = read
            .iter()
            .map(|(name, at)| (name.clone(), at.position.into(), at.rotation.into()))
            .collect();
        serde_json::to_value(saved).ok()
    }

    fn restore(&mut self, player: &Player, saved: &serde_json::Value) {
        let saved = Vec::<Saved>::deserialize(saved).unwrap_or_default().into_iter();
        let read = saved.map(|(name, position, turn)| {
            (name, Transform::new(position.into(), Quat::from_array(turn), Vec3::ONE))
        });
        let mut list = self.origins.spare.pop().unwrap_or_default();
        list.extend(read.filter(|(_, at)| at.is_finite() && at.rotation.is_normalized()));
        self.origins.read.insert(player.id(), list);
    }

    fn set_threads(&mut self, threads: usize) {
        Self::set_threads(self, threads);
    }
}
