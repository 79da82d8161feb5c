//! Going on from a save.

use std::fmt::Display;

use timeline_core::{Director, DirectorError, Time};

use super::rebuild::Finder;
use super::{Adaptation, Matches, PlayerSave, Restored, Save, VERSION};
use crate::kind::{Engine, SequenceName};
use crate::scene::ActorId;
use crate::sequence::Sequence;
use crate::stage::actors::Owner;
use crate::stage::roster::gather_events;
use crate::stage::{PlayerId, Stage, StageError};
use crate::tracks::animation::AnimationDriver;

/// How far back a stage's own save may lie for a plain restore to count as a rollback.
const LONGEST_ROLLBACK: Time = Time::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Load,
    RollBack,
    /// A script's `load`, which is a part of its run: the clock and the events go on.
    Script,
}

impl Stage {
    /// Goes on from a save, and shows it at once. Nothing that had fired by then fires again, and
    /// the events since then that have not been drained are dropped.
    ///
    /// The stage ends up with the directors of the save and no others. Those that it has already
    /// keep their ids, and adapt if their sequences have been edited, as in a [reload](Self::reload).
    /// The host's actors that the save does not know stay as they are.
    ///
    /// With a save in memory that this stage has made, all that has been removed since comes back
    /// under its old id. Going back half a second or less then counts as a [rollback](Self::roll_back)
    /// for sound. Any other save needs [`restore_with`](Self::restore_with), unless the stage is
    /// playing the sequences that it names.
    ///
    /// # Errors
    /// The save has another version or is damaged, one of its sequences or of the host's actors is
    /// missing, or a sequence cannot be played on its actors.
    pub fn restore(&mut self, save: &Save) -> Result<Restored, StageError> {
        self.restore_for(Purpose::Load, save, None)
    }

    /// As [`restore`](Self::restore), on a stage that may be empty: `find` is asked once for each
    /// sequence that a director plays or that declares a missing actor. Only the actors that the
    /// host made itself, for [`add_actor`](Self::add_actor), must be there already.
    ///
    /// Ids may be new afterwards. Look actors and directors up by their [identities](crate::scene::Identity).
    ///
    /// # Errors
    /// As for that, or `find` has failed.
    pub fn restore_with<E: Display>(
        &mut self,
        save: &Save,
        mut find: impl FnMut(&SequenceName) -> Result<Sequence, E>,
    ) -> Result<Restored, StageError> {
        let mut find = |name: &SequenceName| find(name).map_err(|error| error.to_string());
        self.restore_for(Purpose::Load, save, Some(&mut find))
    }

    /// As [`restore`](Self::restore), in order to simulate the steps since the save again. It also
    /// removes the host's actors that the save does not know. No sound is made, and no cue given,
    /// until the game's clock is back where it was; the audio clock waits there.
    ///
    /// # Errors
    /// As for that.
    pub fn roll_back(&mut self, save: &Save) -> Result<Restored, StageError> {
        self.restore_for(Purpose::RollBack, save, None)
    }

    pub(in crate::stage) fn restore_in_run(&mut self, save: &Save) -> Result<Restored, StageError> {
        self.restore_for(Purpose::Script, save, None)
    }

    fn restore_for(
        &mut self,
        purpose: Purpose,
        save: &Save,
        finder: Option<Finder>,
    ) -> Result<Restored, StageError> {
        let (mut matches, mut report) = (std::mem::take(&mut self.matches), Vec::new());
        matches.reset(save);
        let is_own = finder.is_none() && self.match_own(save, &mut matches);
        if !is_own {
            matches.reset(save);
            save.check()?;
            match save.version {
                1 => self.match_version_1(save, &mut matches)?,
                _ => self.rebuild(save, finder, &mut matches, &mut report)?,
            }
        }
        if purpose != Purpose::Script {
            self.drop_later_events(save, &matches);
        }
        if purpose != Purpose::Script && !save.is_partial {
            let is_recent = is_own && self.heard_until() - save.clock <= LONGEST_ROLLBACK;
            self.set_clock(save.clock, purpose == Purpose::RollBack || is_recent);
        }
        self.retired.is_restoring = true;
        let outcome = self.apply_save((purpose, is_own), save, &mut matches, &mut report);
        self.retired.is_restoring = false;
        let director = matches.directors.first().copied().flatten().filter(|_| save.is_partial);
        self.matches = matches;
        outcome?;
        if !is_own {
            self.purge_retired();
        }
        self.refresh();
        Ok(Restored { adaptations: report, director })
    }

    /// Makes the stage as it was saved, once everything has been found and checked.
    fn apply_save(
        &mut self,
        (purpose, is_own): (Purpose, bool),
        save: &Save,
        matches: &mut Matches,
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        if save.version > 1 && !save.is_partial {
            matches.mark(self);
            self.dismiss_others(matches, purpose, is_own, report);
        }
        if is_own {
            self.revive(save);
        }
        if save.version > 1 {
            self.restore_identities(save, matches, is_own);
        }
        for (id, saved) in matched(&matches.actors, &save.actors) {
            saved.restore(self, id, report)?;
        }
        for (id, saved) in matched(&matches.directors, &save.directors) {
            saved.restore(self, id, report)?;
        }
        Ok(())
    }

    fn drop_later_events(&mut self, save: &Save, matches: &Matches) {
        let own = save.event_count.0.filter(|at| at.stage == self.event_count.stage);
        let mut count = self.event_count.events;
        self.events.retain(|event| {
            count += 1;
            let is_later = own.map_or(event.clock > save.clock, |at| count > at.events);
            !is_later || (save.is_partial && !matches.directors.contains(&Some(event.player)))
        });
    }

    /// Removes the directors that the save does not have, and the actors that go with them.
    fn dismiss_others(
        &mut self,
        matches: &Matches,
        purpose: Purpose,
        is_own: bool,
        report: &mut Vec<Adaptation>,
    ) {
        for slot in (0..matches.has_player.len()).filter(|&slot| !matches.has_player[slot]) {
            if let Some(player) = &self.roster.players[slot]
                && player.director().is_some()
            {
                self.dismiss(player.id);
            }
        }
        for index in (0..matches.has_actor.len()).filter(|&index| !matches.has_actor[index]) {
            let Some(id) = self.scene.id_at(index) else { continue };
            let is_hosts = self.member_mut(id).owner == Owner::Host;
            // An edit may have given a sequence a part that it did not have.
            let has_part = || {
                self.players()
                    .any(|it| it.bindings.iter().any(|(_, actor)| ActorId::from(actor) == id))
            };
            if is_hosts && purpose != Purpose::RollBack {
                let actor = self.scene.get(id).filter(|_| !is_own).map(|it| it.name().to_owned());
                report.extend(actor.map(|actor| Adaptation::ActorUnknown { id, actor }));
            } else if !has_part() {
                self.dismiss_actor(id);
            }
        }
    }

    /// Brings back what one of the stage's own saves has.
    fn revive(&mut self, save: &Save) {
        for (saved, live) in save.actors.iter().filter_map(|it| Some((it, it.live.0.as_ref()?))) {
            self.revive_actor(live.id, saved.identity);
            let animator = live.animator.as_ref().map(|it| it.0);
            if self.animator_player(live.id) != animator {
                animator.into_iter().for_each(|id| self.revive_player(id));
                self.replace_animator(live.id, animator);
            }
        }
        for (id, _) in save.directors.iter().filter_map(|it| it.live.0.as_ref()) {
            self.revive_player(*id);
        }
    }

    /// Gives everything its saved identity. What is restored alone has it only where that is free.
    fn restore_identities(&mut self, save: &Save, matches: &Matches, is_own: bool) {
        let (mut has_changed, [actors, directors]) = (!is_own, save.counts);
        let least = |own| if save.is_partial { own } else { Default::default() };
        let last_identity = actors.max(least(self.scene.last_identity));
        self.scene.last_identity = last_identity;
        self.roster.last_identity = directors.max(least(self.roster.last_identity));
        for (id, saved) in matched(&matches.actors, &save.actors) {
            let may_take = !save.is_partial
                || (saved.owner != Owner::Host && self.scene.identified(saved.identity).is_none());
            if self.scene.identity(id) != Some(saved.identity) && may_take {
                self.scene.set_identity(id, saved.identity);
                has_changed = true;
            }
            if !is_own && !save.is_partial {
                self.member_mut(id).owner = saved.owner;
            }
        }
        for (id, saved) in matched(&matches.directors, &save.directors) {
            let is_taken = save.is_partial
                && self.players().any(|it| {
                    it.id != id && it.identity == saved.identity && it.director().is_some()
                });
            let identity =
                if is_taken { self.roster.last_identity.count() } else { saved.identity };
            if let Ok(player) = self.roster.get_mut(id)
                && std::mem::replace(&mut player.identity, identity) != identity
            {
                self.roster.changed = true;
            }
            let casting = &mut self.roster.states[id.index()].casting;
            casting.terms = saved.play.as_ref().map_or(casting.terms, |play| play.terms);
        }
        // An actor that had to give up its identity has raised the count meanwhile.
        self.scene.last_identity = last_identity;
        if has_changed {
            self.note_new_identities();
        }
    }
}

/// The saved actors or directors that have been found on the stage, each with its id there.
fn matched<'a, Id: Copy, T>(
    ids: &'a [Option<Id>],
    saved: &'a [T],
) -> impl Iterator<Item = (Id, &'a T)> {
    ids.iter().zip(saved).filter_map(|(id, saved)| Some(((*id)?, saved)))
}

impl Save {
    /// Checks what restoring relies on, for a save that has been stored.
    fn check(&self) -> Result<(), StageError> {
        let damaged = |what: String| Err(StageError::DamagedSave(what));
        if !(1..=VERSION).contains(&self.version) {
            Err(StageError::SaveVersion(self.version))
        } else if self.version == 1 {
            Ok(())
        } else if !self.actors.is_sorted_by(|a, b| a.identity < b.identity)
            || !self.directors.is_sorted_by(|a, b| a.identity < b.identity)
        {
            damaged("its identities repeat or are out of order".into())
        } else if let Some(actor) = self.actors.iter().find(|actor| !actor.is_whole()) {
            damaged(format!(
                "the nodes or the animator of the actor {:?} are not as it describes them",
                actor.name
            ))
        } else if self.is_partial && self.directors.len() != 1 {
            damaged(format!("it is of one director, but has {}", self.directors.len()))
        } else {
            Ok(())
        }
    }
}

impl PlayerSave {
    pub(super) fn refusal(&self, cause: DirectorError) -> StageError {
        StageError::OtherSequence { name: self.name().to_owned(), cause }
    }

    pub(super) fn check(&self, director: &Director) -> Result<(), StageError> {
        director.check_edited_save(&self.director).map_err(|cause| self.refusal(cause))
    }

    fn restore(
        &self,
        stage: &mut Stage,
        id: PlayerId,
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        let clock = stage.clock();
        if stage.roster.states[id.index()].priority != i64::from(self.priority) {
            stage.set_priority(id, self.priority)?;
        }
        stage.roster.states[id.index()].casting.vanished.clone_from(&self.vanished);
        let player = stage.roster.get_mut(id)?;
        player.has_released = self.released;
        let Engine::Director(director) = &mut player.engine else {
            return Err(StageError::NotADirector);
        };
        let changes =
            director.restore_edited(&self.director).map_err(|cause| self.refusal(cause))?;
        if changes.is_empty() {
            self.drivers.restore(&mut stage.drivers, &stage.scene, player);
        } else {
            // What drivers have saved goes by places in the timeline, so they work it out again.
            stage.drivers.begin(&stage.scene, player);
            gather_events(player, clock, &mut stage.events);
        }
        if !self.origins.is_empty()
            && let Some(animation) = stage.drivers.get_mut::<AnimationDriver>()
        {
            animation.restore_origins(id, &self.origins);
        }
        for change in changes {
            report.push(Adaptation::Director { player: id, sequence: self.name().into(), change });
        }
        Ok(())
    }
}
