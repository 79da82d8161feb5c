//! Makes the actors and directors that a save has and its stage lacks.

use std::collections::HashMap;

use timeline_core::{Bindings, Director};

use super::{Adaptation, Matches, PlayerSave, Save};
use crate::kind::{Player, SequenceName};
use crate::scene::ActorId;
use crate::sequence::Sequence;
use crate::stage::actors::Owner;
use crate::stage::casting::{Casting, PlayRecord};
use crate::stage::properties::Rigs;
use crate::stage::roster::PlayerState;
use crate::stage::{Stage, StageError};

/// The host's function for finding a sequence. An error is the host's message.
pub(super) type Finder<'a> = &'a mut dyn FnMut(&SequenceName) -> Result<Sequence, String>;

/// The sequences that a save names, each looked for once.
struct SequenceCache<'a> {
    finder: Option<Finder<'a>>,
    found: HashMap<SequenceName, Result<Sequence, String>>,
}

impl<'a> SequenceCache<'a> {
    /// Without a finder, it has the sequences that the stage plays, and then those that the save holds.
    fn new(finder: Option<Finder<'a>>, stage: &Stage, save: &Save) -> Self {
        let playing = stage.players().filter_map(|it| stage.record_of(it));
        let records = playing.chain(save.directors.iter().filter_map(|it| it.play.as_deref()));
        let mut found = HashMap::new();
        for sequence in records.filter_map(|it| it.loaded.0.as_ref()).filter(|_| finder.is_none()) {
            found.entry(sequence.saved_name().clone()).or_insert_with(|| Ok(sequence.clone()));
        }
        Self { finder, found }
    }

    fn get(&mut self, name: &SequenceName) -> Result<Sequence, StageError> {
        let found = self.found.entry(name.clone()).or_insert_with(|| match &mut self.finder {
            Some(find) => find(name),
            None => Err("it is not playing; `restore_with` takes a way to find it".into()),
        });
        found.clone().map_err(|cause| StageError::UnknownSequence { name: name.to_string(), cause })
    }
}

/// A director that is ready to be added.
struct BuiltDirector {
    place: usize,
    director: Director,
    sequence: Sequence,
    bindings: Bindings,
    casting: Casting,
}

impl Stage {
    fn record_of(&self, player: &Player) -> Option<&PlayRecord> {
        self.roster.states[player.id.index()].casting.record.as_deref()
    }

    /// Finds or makes everything that a save has. On an error the stage is as it was.
    pub(super) fn rebuild(
        &mut self,
        save: &Save,
        finder: Option<Finder>,
        matches: &mut Matches,
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        let mut sequences = SequenceCache::new(finder, self, save);
        let names = save.directors.iter().map(|it| it.play.as_ref()?.sequence.as_ref());
        let is_given = sequences.finder.is_some();
        let given =
            names.map(|name| name.filter(|_| is_given).map(|name| sequences.get(name)).transpose());
        let given: Vec<Option<Sequence>> = given.collect::<Result<_, _>>()?;
        self.match_actors(save, matches);
        self.match_directors(save, matches, |place, player| {
            let playing = self.record_of(player).and_then(|it| it.loaded.0.as_ref());
            given[place].as_ref().is_none_or(|given| playing.is_some_and(|it| it.is(given)))
        });

        let (last_identity, mut spawned) = (self.scene.last_identity, Vec::new());
        let made = self
            .spawn_missing(save, &mut sequences, (matches, &mut spawned), report)
            .and_then(|()| self.build_missing(save, &mut sequences, (matches, &mut spawned)));
        let (built, rigs) = made.inspect_err(|_| {
            spawned.iter().for_each(|&id| _ = self.dismiss_actor(id));
            self.scene.last_identity = last_identity;
        })?;
        rigs.into_iter().for_each(|(id, rig)| self.change_rig(id, rig));
        for BuiltDirector { place, director, sequence, bindings, casting } in built {
            self.drivers.add_required_by(&sequence);
            let state = PlayerState { casting: casting.into(), ..PlayerState::default() };
            matches.directors[place] =
                Some(self.add_director(director, Some(&sequence), bindings, state)?);
        }
        Ok(())
    }

    fn spawn_missing(
        &mut self,
        save: &Save,
        sequences: &mut SequenceCache,
        (matches, spawned): (&mut Matches, &mut Vec<ActorId>),
        report: &mut Vec<Adaptation>,
    ) -> Result<(), StageError> {
        for (found, saved) in
            matches.actors.iter_mut().zip(save.actors.iter()).filter(|it| it.0.is_none())
        {
            let sequence = saved.declared_in.as_ref().map(|name| sequences.get(name));
            let asset = sequence.iter().flatten().find_map(|it| it.actor(&saved.name)).cloned();
            match (asset, saved.owner, sequence) {
                (Some(asset), owner, _) => {
                    let id = *found.insert(self.spawn(&asset)?);
                    // Another play may be bound to it.
                    (self.member_mut(id).owner, self.member_mut(id).is_lent) = (owner, true);
                    spawned.push(id);
                }
                (None, Owner::Host, Some(Err(error))) if sequences.finder.is_some() => {
                    return Err(error);
                }
                (None, Owner::Host, _) => return Err(StageError::UnknownActor(saved.name.clone())),
                (None, ..) => report.push(Adaptation::ActorGone { actor: saved.name.clone() }),
            }
        }
        Ok(())
    }

    /// Builds the directors that the stage lacks, and checks that those it has can take their saves.
    fn build_missing(
        &mut self,
        save: &Save,
        sequences: &mut SequenceCache,
        (matches, spawned): (&Matches, &mut Vec<ActorId>),
    ) -> Result<(Vec<BuiltDirector>, Rigs), StageError> {
        let (mut built, mut rigs) = (Vec::new(), Rigs::new());
        for (place, saved) in save.directors.iter().enumerate() {
            if let Some(id) = matches.directors[place] {
                saved.check(self.director(id)?)?;
                continue;
            }
            let (play, sequence) = saved.sequence(sequences)?;
            let (mut casting, mut bindings) = (Casting::new(play.terms), Bindings::new());
            for part in play.parts.iter().filter(|part| sequence.actor(&part.name).is_some()) {
                let has_gone = part.actor.and_then(|it| save.place_of(it)).is_none();
                if let Some(actor) =
                    matches.actor_of(save, part).or(has_gone.then_some(ActorId::NOBODY))
                {
                    bindings = bindings.with(part.name.clone(), actor);
                    if part.owner != Owner::Host && !has_gone {
                        casting.added.push((actor, part.owner == Owner::Play));
                    }
                }
            }
            let known = casting.added.len();
            let bindings = self.cast(&sequence, bindings, &mut casting);
            spawned.extend(casting.added[known..].iter().map(|it| it.0));
            let bindings = bindings?;
            rigs = self.fit_rigs(&sequence, &bindings, rigs, &mut casting)?;
            let director = Director::new(sequence.timeline(), &bindings)?;
            saved.check(&director)?;
            built.push(BuiltDirector { place, director, sequence, bindings, casting });
        }
        Ok((built, rigs))
    }
}

impl PlayerSave {
    fn sequence(
        &self,
        sequences: &mut SequenceCache,
    ) -> Result<(&PlayRecord, Sequence), StageError> {
        let Some((play, name)) =
            self.play.as_deref().and_then(|it| Some((it, it.sequence.as_ref()?)))
        else {
            let cause =
                "it is an asset made in code, which must be playing before the restore".into();
            return Err(StageError::UnknownSequence { name: format!("{:?}", self.name()), cause });
        };
        // Sequences that were loaded from text may share a name.
        let held = play.loaded.0.clone().filter(|_| sequences.finder.is_none());
        Ok((play, held.map_or_else(|| sequences.get(name), Ok)?))
    }
}
