//! Adding, commanding and removing a stage's directors and graphs.

use std::ops::{Deref, DerefMut};

use timeline_core::graph::OutputRef;
use timeline_core::{
    Bindings, Director, OutputKind, ParameterValue, PlayableAsset, PlayableGraph, Time, Wrap,
};

use super::casting::Casting;
use super::properties::Rigs;
use super::roster::{PlayerState, gather_events};
use super::{Play, PlayerId, Stage, StageError};
use crate::document::normalize;
use crate::kind::{ActorAsset, Engine, Player};
use crate::scene::{Actor, Identity, PropertyValue, Travel};
use crate::sequence::Sequence;
use crate::tracks::custom::CustomDriver;

impl Stage {
    /// Starts a sequence. Its actors are those of the same names on the stage; the rest are added, and stay.
    /// One that lacks a property that the sequence declares for it gains that property.
    ///
    /// It shows from the next [`advance`](Self::advance), which may be of zero length.
    ///
    /// # Errors
    /// An `external` actor is not on the stage, one that is has a skeleton that does not fit its part,
    /// or a playable could not be made. Lesser misfits are among the [warnings](Self::warnings).
    pub fn play(&mut self, sequence: &Sequence) -> Result<PlayerId, StageError> {
        self.play_with(sequence, &Play::new())
    }

    /// As [`play`](Self::play), with bindings and a priority.
    ///
    /// # Errors
    /// A binding or a parameter is wrong, an `external` actor is left unbound, a skeleton does not fit its part, or a
    /// playable could not be made.
    pub fn play_with(&mut self, sequence: &Sequence, play: &Play) -> Result<PlayerId, StageError> {
        for (name, value) in &play.parameters {
            sequence.parameters().check(name, value).map_err(StageError::Parameter)?;
        }
        let mut bindings = Bindings::new();
        for (name, id) in &play.bound {
            let asset =
                sequence.actor(name).ok_or_else(|| StageError::UnknownBinding(name.clone()))?;
            self.actor(*id)?;
            self.member_mut(*id).is_lent = true;
            bindings = bindings.with(asset.name(), *id);
        }
        self.purge_retired();
        let mut casting = Casting::new(play.terms);
        let made = self.cast(sequence, bindings, &mut casting).and_then(|bindings| {
            let rigs = self.fit_rigs(sequence, &bindings, Rigs::new(), &mut casting)?;
            Ok((Director::new(sequence.timeline(), &bindings)?, bindings, rigs))
        });
        let (mut director, bindings, rigs) = made.inspect_err(|_| self.uncast(&casting))?;
        for (name, value) in &play.parameters {
            director.set_parameter(&normalize(name), value.clone());
        }
        director.graph_mut().set_update_mode(play.update_mode);
        if play.terms.removes_itself && director.wrap() == Wrap::Hold {
            director.set_wrap(Wrap::None)?;
        }
        rigs.into_iter().for_each(|(id, rig)| self.change_rig(id, rig));
        self.drivers.add_required_by(sequence);
        let state = PlayerState { casting: casting.into(), ..PlayerState::new(play.priority) };
        self.add_director(director, Some(sequence), bindings, state)
    }

    /// Starts any asset, such as a [`Timeline`](timeline_core::Timeline) built in code.
    ///
    /// # Errors
    /// Its playable could not be made.
    pub fn play_asset(
        &mut self,
        asset: &dyn PlayableAsset,
        bindings: Bindings,
        priority: i32,
    ) -> Result<PlayerId, StageError> {
        let director = Director::new(asset, &bindings)?;
        self.purge_retired();
        self.add_director(director, None, bindings, PlayerState::new(priority))
    }

    /// Adds a hand-built graph. Its outputs count from when it is played or evaluated until it is stopped.
    pub fn add_graph(&mut self, graph: PlayableGraph, priority: i32) -> PlayerId {
        self.roster.add(Engine::Graph(graph), None, Bindings::new(), PlayerState::new(priority))
    }

    /// Takes a player off the stage, with its private actors. A director that still plays is stopped first, with no fade.
    ///
    /// # Errors
    /// It is no longer on the stage.
    pub fn remove(&mut self, id: PlayerId) -> Result<(), StageError> {
        self.roster.get(id)?;
        if let Some(animator) = &self.roster.states[id.index()].animator {
            return self.set_animator(animator.actor, None);
        }
        if let Ok(mut director) = self.director_mut(id) {
            director.stop_over(Time::ZERO);
        }
        // One that removes itself has done so.
        self.dismiss(id);
        self.purge_retired();
        Ok(())
    }

    /// Takes a player that is no animator off the stage, with its private actors.
    pub(super) fn dismiss(&mut self, id: PlayerId) {
        let Some((mut player, state)) = self.roster.take_out(id) else { return };
        if !player.has_released {
            player.is_taken_back = self.retired.is_restoring;
            self.drivers.release(&mut self.scene, &player);
            player.is_taken_back = false;
        }
        for &(actor, _) in state.casting.added.iter().filter(|(_, is_own)| *is_own) {
            // The host may have removed it already.
            if self.dismiss_actor(actor)
                && self.members[actor.index()].is_lent
                && !self.retired.is_restoring
            {
                self.report_vanished(actor);
            }
        }
        self.retire_player(player, state);
    }

    /// The director that has an identity.
    ///
    /// # Errors
    /// There is none.
    pub fn player_id(&self, identity: Identity) -> Result<PlayerId, StageError> {
        let found = self.players().find(|it| it.identity == identity && it.director().is_some());
        found.map(Player::id).ok_or(StageError::StalePlayer)
    }

    /// Every director, graph and animator. Released directors stay until they are [removed](Self::remove).
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.roster.players.iter().flatten()
    }

    /// The outputs of one kind that counted in the last step, from the lowest to the highest.
    pub fn outputs(&self, kind: OutputKind) -> impl Iterator<Item = (&Player, OutputRef<'_>)> {
        let players = self.roster.in_order();
        players
            .filter(|(player, state)| state.routed.is_some() && !player.has_released)
            .flat_map(|(player, _)| player.graph().outputs().map(move |output| (player, output)))
            .filter(move |(_, output)| output.kind() == kind)
    }

    /// One player, with its bindings.
    ///
    /// # Errors
    /// It is no longer on the stage.
    pub fn player(&self, id: PlayerId) -> Result<&Player, StageError> {
        self.roster.get(id)
    }

    /// A director, with its state and its playhead.
    ///
    /// # Errors
    /// It is no longer on the stage, or is a graph.
    #[inline]
    pub fn director(&self, id: PlayerId) -> Result<&Director, StageError> {
        match &self.roster.get(id)?.engine {
            Engine::Director(director) => Ok(director),
            Engine::Graph(_) => Err(StageError::NotADirector),
        }
    }

    /// A director, to command. A command shows from the next step or [`refresh`](Self::refresh); a release at once.
    ///
    /// # Errors
    /// It is no longer on the stage, or is a graph.
    #[inline]
    pub fn director_mut(&mut self, id: PlayerId) -> Result<DirectorMut<'_>, StageError> {
        self.director(id)?;
        Ok(DirectorMut { stage: self, id })
    }

    /// Any player's graph.
    ///
    /// # Errors
    /// It is no longer on the stage.
    pub fn graph(&self, id: PlayerId) -> Result<&PlayableGraph, StageError> {
        Ok(self.roster.get(id)?.graph())
    }

    /// Any player's graph, to change.
    ///
    /// # Errors
    /// It is no longer on the stage.
    pub fn graph_mut(&mut self, id: PlayerId) -> Result<&mut PlayableGraph, StageError> {
        Ok(self.roster.get_mut(id)?.graph_mut())
    }

    /// Moves a player over or under the others. An animator stays beneath them all.
    ///
    /// # Errors
    /// It is no longer on the stage.
    pub fn set_priority(&mut self, id: PlayerId, priority: i32) -> Result<(), StageError> {
        self.roster.get(id)?;
        let state = &mut self.roster.states[id.index()];
        if state.animator.is_none() {
            (state.priority, self.roster.changed) = (priority.into(), true);
        }
        Ok(())
    }

    /// Gives a parameter or a flag of a director's sequence a value. It shows as any command does.
    ///
    /// # Errors
    /// The player is no director, its sequence has no such name, or the value is of another sort.
    pub fn set_parameter(
        &mut self,
        id: PlayerId,
        name: &str,
        value: impl Into<ParameterValue>,
    ) -> Result<(), StageError> {
        let value = value.into();
        if let Some(sequence) = self.player(id)?.sequence() {
            sequence.parameters().check(name, &value).map_err(StageError::Parameter)?;
        }
        self.director_mut(id)?.set_parameter(&normalize(name), value);
        Ok(())
    }

    /// The value of one of a sequence's own properties, such as `fade`.
    pub fn property(&self, id: PlayerId, name: &str) -> Option<PropertyValue> {
        self.scene.get(self.roster.get(id).ok()?.actor(ActorAsset::OWN)?)?.property(name)
    }

    pub(super) fn add_director(
        &mut self,
        director: Director,
        sequence: Option<&Sequence>,
        bindings: Bindings,
        mut state: PlayerState,
    ) -> Result<PlayerId, StageError> {
        bindings.iter().for_each(|(_, actor)| self.settle_travel(actor.into()));
        state.casting.record(&director, sequence, &bindings, &self.scene);
        let id = self.roster.add(Engine::Director(director), sequence, bindings, state);
        self.drivers.begin(&self.scene, self.roster.get(id)?);
        Ok(id)
    }

    /// Follows up the commands given to a director: its events, a restart, a seek, a stop or a release.
    pub(super) fn follow_up_commands(&mut self, id: PlayerId) {
        if !self.roster.states[id.index()].casting.vanished.is_empty() {
            self.tell_of_vanished(id);
        }
        let clock = self.clock();
        let Some(player) = self.roster.players[id.index()].as_mut() else { return };
        gather_events(player, clock, &mut self.events);
        let Some(director) = player.director() else { return };
        let (restarts, is_released) = (director.restarts(), director.is_released());
        let (is_stopping, has_sought) =
            (director.is_stopping(), director.last_seek() == Some(director.clock()));
        let state = &mut self.roster.states[id.index()];
        let has_restarted = std::mem::replace(&mut state.restarts, restarts) != restarts;
        if has_restarted || (player.has_released && !is_released) {
            (player.has_released, state.routed) = (false, None);
            self.drivers.routes_are_stale = true;
            self.drivers.begin(&self.scene, player);
        }
        if has_restarted || has_sought {
            let is_travelling = |it: &Travel| it.at.is_some() && !it.is_left_to_host;
            for (_, id) in player.bindings.iter() {
                if self.scene.get(id.into()).and_then(Actor::travel).is_some_and(is_travelling)
                    && let Some(actor) = self.scene.get_mut(id.into())
                {
                    actor.travel_mut().is_stale = true;
                }
            }
        }
        if is_released && !player.has_released {
            self.release_now(id);
        } else if is_stopping && let Some(custom) = self.drivers.get_mut::<CustomDriver>() {
            custom.close(id);
        }
    }
}

/// A stage's director, lent for commands. The stage takes in their effects when this is dropped.
#[derive(Debug)]
pub struct DirectorMut<'a> {
    stage: &'a mut Stage,
    id: PlayerId,
}

impl Deref for DirectorMut<'_> {
    type Target = Director;

    #[inline]
    fn deref(&self) -> &Director {
        self.stage
            .director(self.id)
            .expect("it was a director when lent, and the stage is borrowed")
    }
}

impl DerefMut for DirectorMut<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Director {
        match self.stage.roster.get_mut(self.id).map(|player| &mut player.engine) {
            Ok(Engine::Director(director)) => director,
            _ => unreachable!("it was a director when lent, and the stage is borrowed"),
        }
    }
}

impl Drop for DirectorMut<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.stage.follow_up_commands(self.id);
        }
    }
}
