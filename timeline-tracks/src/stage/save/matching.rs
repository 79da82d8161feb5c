//! Which of a stage's actors and directors those of a save are.

use std::collections::{HashMap, HashSet, VecDeque};

use timeline_core::{Director, Tick};

use super::{PlayerSave, Save};
use crate::kind::Player;
use crate::scene::{ActorId, canonical_name};
use crate::stage::actors::Owner;
use crate::stage::casting::CastPart;
use crate::stage::{PlayerId, Stage, StageError};

/// What each of a save's actors and directors is on the stage, as far as that is known.
#[derive(Default)]
pub(in crate::stage) struct Matches {
    pub(super) actors: Vec<Option<ActorId>>,
    pub(super) directors: Vec<Option<PlayerId>>,
    /// By index: whether the stage's actor, or its player, is among those.
    pub(super) has_actor: Vec<bool>,
    pub(super) has_player: Vec<bool>,
}

impl Matches {
    pub(super) fn reset(&mut self, save: &Save) {
        self.actors.clear();
        self.actors.resize(save.actors.len(), None);
        self.directors.clear();
        self.directors.resize(save.directors.len(), None);
    }

    /// Fills in the tables by index.
    pub(super) fn mark(&mut self, stage: &Stage) {
        self.has_actor.clear();
        self.has_actor.resize(stage.scene.capacity(), false);
        self.actors.iter().flatten().for_each(|id| self.has_actor[id.index()] = true);
        self.has_player.clear();
        self.has_player.resize(stage.roster.players.len(), false);
        self.directors.iter().flatten().for_each(|id| self.has_player[id.index()] = true);
    }

    /// The stage's actor for a saved part.
    pub(super) fn actor_of(&self, save: &Save, part: &CastPart) -> Option<ActorId> {
        self.actors[save.place_of(part.actor?)?]
    }
}

impl Stage {
    /// For a save in memory that this stage has made: the very actors and directors, on the stage
    /// or retired. Returns whether it is such a save.
    pub(super) fn match_own(&self, save: &Save, matches: &mut Matches) -> bool {
        if save.event_count.0.is_none_or(|at| at.stage != self.event_count.stage) {
            return false;
        }
        for (found, saved) in matches.actors.iter_mut().zip(save.actors.iter()) {
            let is_kept = |id: &ActorId| {
                self.scene.get(*id).is_some() || self.retired.actors.contains_key(id)
            };
            *found = saved.live.0.as_ref().map(|live| live.id).filter(is_kept);
        }
        for (found, saved) in matches.directors.iter_mut().zip(save.directors.iter()) {
            *found = saved.live.0.as_ref().map(|live| live.0);
        }
        // Only an actor that a driver has taken out of the scene is not kept.
        matches.actors.iter().all(Option::is_some)
    }

    /// Version 1 goes by names, and by order where those repeat. Nothing may have changed.
    pub(super) fn match_version_1(
        &self,
        save: &Save,
        matches: &mut Matches,
    ) -> Result<(), StageError> {
        let directors = self.directors_by_age();
        let (saved, found) = (save.directors.len(), directors.len());
        if saved != found {
            return Err(StageError::OtherDirectors { saved, found });
        }
        for (place, (saved, player)) in save.directors.iter().zip(directors).enumerate() {
            let checked = self.director(player.id)?.check_save(&saved.director);
            checked.map_err(|cause| saved.refusal(cause))?;
            matches.directors[place] = Some(player.id);
        }
        let mut by_name: HashMap<&str, VecDeque<ActorId>> = HashMap::new();
        for (id, actor) in self.scene.iter() {
            by_name.entry(actor.name()).or_default().push_back(id);
        }
        for (found, saved) in matches.actors.iter_mut().zip(save.actors.iter()) {
            let id = by_name.get_mut(saved.name.as_str()).and_then(VecDeque::pop_front);
            let id = id.ok_or_else(|| StageError::UnknownActor(saved.name.clone()))?;
            if !saved.fits(self, id) {
                return Err(StageError::OtherActor(saved.name.clone()));
            }
            *found = Some(id);
        }
        Ok(())
    }

    /// Matches the actors that are no play's own. Of those that share a name, each is the one of its
    /// identity. A lone one is matched whatever its identity, and so are those that a host has added
    /// again in order, to a stage that has not run.
    pub(super) fn match_actors(&self, save: &Save, matches: &mut Matches) {
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for (place, saved) in
            save.actors.iter().enumerate().filter(|(_, it)| it.owner != Owner::Play)
        {
            by_name.entry(canonical_name(&saved.name)).or_default().push(place);
        }
        for (name, places) in by_name {
            let mut ours = self.scene.named(&name).to_vec();
            ours.retain(|&id| self.is_shared(id));
            let is_in_order =
                ours.len() == 1 || (self.is_being_set_up() && !self.has_given_identities);
            if ours.len() == places.len() && is_in_order {
                for (place, id) in places.into_iter().zip(ours) {
                    matches.actors[place] = Some(id);
                }
            } else {
                let ours: HashSet<ActorId> = ours.into_iter().collect();
                for place in places {
                    let same = self.scene.identified(save.actors[place].identity);
                    matches.actors[place] = same.filter(|id| ours.contains(id));
                }
            }
        }
    }

    /// Matches directors that play the same sequence on the same actors, and their private actors.
    /// `may_stay` can refuse one.
    pub(super) fn match_directors(
        &self,
        save: &Save,
        matches: &mut Matches,
        may_stay: impl Fn(usize, &Player) -> bool,
    ) {
        let mut by_name: HashMap<&str, VecDeque<&Player>> = HashMap::new();
        for player in self.directors_by_age() {
            let name = player.director().and_then(|it| it.timeline()).map_or("", |it| it.name());
            by_name.entry(name).or_default().push_back(player);
        }
        // The closest likeness first. A game that is installed elsewhere has its files at other paths.
        let likenesses =
            [[true, true, true], [true, true, false], [true, false, false], [false, true, false]];
        let likenesses =
            likenesses.into_iter().filter(|[same_file, ..]| *same_file || self.is_being_set_up());
        for [same_file, same_timing, same_identity] in likenesses {
            for (place, saved) in save.directors.iter().enumerate() {
                let (Some(play), None, Some(players)) =
                    (&saved.play, matches.directors[place], by_name.get_mut(saved.name()))
                else {
                    continue;
                };
                let has_same_actors = |player: &Player| {
                    let mut shared = play.parts.iter().filter(|part| part.owner != Owner::Play);
                    shared.all(|part| {
                        match player.actor(&part.name).map(|id| self.scene.get(id).map(|_| id)) {
                            Some(None) => part.actor.and_then(|it| save.place_of(it)).is_none(),
                            Some(ours) => ours == matches.actor_of(save, part),
                            None => true,
                        }
                    })
                };
                let is_it = |player: &&Player| {
                    let file = player.sequence().map(|it| it.saved_name());
                    let fits = |director: &Director| director.check_save(&saved.director).is_ok();
                    (!same_identity || player.identity == saved.identity)
                        && (!same_file || file == play.sequence.as_ref())
                        && has_same_actors(player)
                        && self.has_same_private_parts(player, saved)
                        && may_stay(place, player)
                        && (!same_timing || player.director().is_some_and(fits))
                };
                let Some(player) = players.iter().position(is_it).and_then(|at| players.remove(at))
                else {
                    continue;
                };
                matches.directors[place] = Some(player.id);
                for part in play.parts.iter().filter(|part| part.owner == Owner::Play) {
                    if let Some(place) = part.actor.and_then(|it| save.place_of(it)) {
                        matches.actors[place] = player.actor(&part.name);
                    }
                }
            }
        }
    }

    /// Whether each part that was private is so in a director, and its actor is there if it was then.
    fn has_same_private_parts(&self, player: &Player, saved: &PlayerSave) -> bool {
        let added = &self.roster.states[player.id.index()].casting.added;
        let mut private =
            saved.play.iter().flat_map(|play| &play.parts).filter(|part| part.owner == Owner::Play);
        private.all(|part| {
            player.actor(&part.name).is_none_or(|id| {
                self.scene.get(id).is_some() && added.binary_search(&(id, true)).is_ok()
            })
        })
    }

    /// Whether no time has passed, so that what it has was put there for the restore.
    fn is_being_set_up(&self) -> bool {
        self.now == Tick::default()
    }

    fn directors_by_age(&self) -> Vec<&Player> {
        let mut directors: Vec<&Player> =
            self.players().filter(|player| player.director().is_some()).collect();
        directors.sort_unstable_by_key(|player| player.identity);
        directors
    }
}
