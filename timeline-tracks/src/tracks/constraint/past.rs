//! What the constraint driver remembers of each director: its drops and its blends.

use serde::{Deserialize, Serialize};
use timeline_core::{Clip, Director, Playable, Time, Timeline, Track};

use super::OUTPUT;
use super::track::ConstraintTrack;
use crate::kind::{DriverSave, Player, PlayerId, Step};
use crate::tracks::past::blends::{Blends, SavedBlends};
use crate::tracks::past::drops::{Drops, Grip, SavedDrop};
use crate::tracks::{animation, directors};

/// What is remembered of one director.
pub(super) struct Past {
    pub(super) player: PlayerId,
    /// The top node of the graph whose nodes the drops name. A reload makes another.
    root: Playable,
    pub(super) drops: Option<Drops>,
    pub(super) blends: Blends,
    /// The variant of its timeline that they are for, if that has conditions.
    variant: Option<Timeline>,
}

fn grip(track: &Track) -> Option<Grip> {
    match track.asset_as::<ConstraintTrack>()? {
        it if it.moves_actor => it.holds.then_some(Grip::Actor),
        it => Some(Grip::Joints { keeps: it.keeps }),
    }
}

fn moves_actor(track: &Track) -> bool {
    track.asset_as::<ConstraintTrack>().is_some_and(|it| it.moves_actor)
}

/// The time up to which two variants of a timeline move actors alike.
fn first_difference(old: &Timeline, new: &Timeline) -> Time {
    let moves = |track: &Track| {
        track.output().is_none_or(|it| [OUTPUT, animation::OUTPUT].contains(&it.kind()))
    };
    let span = |track: &Track, clip: &Clip| {
        Some(clip.active_span()).filter(|span| !track.is_muted() && !span.is_empty())
    };
    let tracks = old.tracks().iter().zip(new.tracks()).filter(|(track, _)| moves(track));
    let times = tracks.flat_map(|(old, new)| {
        old.clips().iter().zip(new.clips().iter()).filter_map(move |(a, b)| {
            let spans = [span(old, a), span(new, b)];
            let nested = a.asset().as_timeline().zip(b.asset().as_timeline());
            let is_same = spans[0] == spans[1] && nested.is_none_or(|(a, b)| a.is(b));
            spans.into_iter().flatten().map(|span| span.start).min().filter(|_| !is_same)
        })
    });
    times.min().unwrap_or(Time::MAX)
}

impl Past {
    fn new(player: PlayerId, director: &Director, timeline: &Timeline) -> Self {
        let (drops, blends) = (Drops::of(director, grip), Blends::new(timeline, moves_actor));
        let variant = director.has_conditions().then(|| timeline.clone());
        Self { player, root: director.root(), drops, blends, variant }
    }

    /// The variant that the director has gone over to, if it has.
    fn new_variant<'a>(&self, director: &'a Director) -> Option<&'a Timeline> {
        director.timeline().filter(|now| self.variant.as_ref().is_some_and(|last| !last.is(now)))
    }

    /// The drops of the director's variant, with what is known of them.
    fn drops_for(&self, director: &Director) -> Option<Drops> {
        let until = first_difference(self.variant.as_ref()?, director.timeline()?);
        let new = Drops::of(director, grip)?;
        Some(self.drops.iter().fold(new, |new, old| new.following(old, until)))
    }

    pub(super) fn follow(&mut self, director: &Director) {
        if let Some(now) = self.new_variant(director) {
            (self.drops, self.variant) = (self.drops_for(director), Some(now.clone()));
            self.blends.switch_to(now, moves_actor);
        }
    }

    pub(super) fn save(&self, director: &Director, saved: &mut SavedPast) {
        let switched = self.new_variant(director).map(|_| self.drops_for(director));
        saved.drops.clear();
        if let Some(drops) = switched.as_ref().unwrap_or(&self.drops) {
            drops.save(director.graph(), &mut saved.drops);
        }
        self.blends.save(&mut saved.blends);
    }

    /// Version 1 of a stage's save has the list of drops alone.
    pub(super) fn restore(&mut self, director: &Director, saved: &DriverSave) {
        let (whole, list) = (saved.read::<SavedPast>(), saved.read::<Vec<SavedDrop>>());
        whole.iter().for_each(|whole| self.blends.restore(&whole.blends));
        let list = list.as_deref().or(whole.as_ref().map(|whole| &whole.drops));
        if let Some((drops, list)) = self.drops.as_mut().zip(list) {
            drops.restore(director.graph(), list);
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SavedPast {
    drops: Vec<SavedDrop>,
    blends: SavedBlends,
}

/// The pasts of the directors that have constraints.
#[derive(Default)]
pub(super) struct Pasts {
    /// In the order of their players.
    #[expect(clippy::vec_box, reason = "each restore takes one out and puts it back")]
    playing: Vec<Box<Past>>,
    /// By player index, those of directors that have let go. A rollback or a restart takes them up again.
    released: Vec<Option<Box<Past>>>,
}

impl Pasts {
    fn place(&self, player: PlayerId) -> Result<usize, usize> {
        self.playing.binary_search_by_key(&player, |past| past.player)
    }

    pub(super) fn get(&self, player: PlayerId) -> Option<&Past> {
        Some(&self.playing[self.place(player).ok()?])
    }

    pub(super) fn get_mut(&mut self, player: PlayerId) -> Option<&mut Past> {
        self.place(player).ok().map(|place| &mut *self.playing[place])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Past> + Clone {
        self.playing.iter().map(|past| &**past)
    }

    /// Visits those of the directors that have outputs in a step, lowest first.
    pub(super) fn for_each(
        &mut self,
        step: &Step,
        mut visit: impl FnMut(&mut Past, &Player, &Director),
    ) {
        for (player, director) in directors(step) {
            self.get_mut(player.id()).into_iter().for_each(|past| visit(past, player, director));
        }
    }

    /// Gives a director a past in which nothing has happened, in the memory of the one that it had.
    pub(super) fn begin(&mut self, player: &Player) {
        let id = player.id();
        let own = match self.place(id) {
            Ok(place) => Some(self.playing.remove(place)),
            Err(_) => self.released.get_mut(id.index()).and_then(Option::take),
        };
        let Some((director, timeline)) = (player.director())
            .filter(|it| it.graph().outputs().any(|output| output.kind() == OUTPUT))
            .and_then(|it| Some((it, it.timeline()?)))
        else {
            return;
        };
        let own = own.filter(|past| past.root == director.root());
        let mut past = own.unwrap_or_else(|| Past::new(id, director, timeline).into());
        past.follow(director);
        past.drops.iter_mut().for_each(|drops| drops.reset(director));
        past.blends.reset();
        self.released.resize_with(self.released.len().max(id.index() + 1), || None);
        self.playing.insert(self.playing.partition_point(|it| it.player < id), past);
    }

    /// Sets a director's past aside.
    pub(super) fn release(&mut self, player: PlayerId) {
        if let Ok(place) = self.place(player) {
            self.released[player.index()] = Some(self.playing.remove(place));
        }
    }

    /// Drops the pasts that have been set aside and keep a timeline alive.
    pub(super) fn forget(&mut self, timeline: &Timeline) {
        let is_of_it = |past: &mut Box<Past>| {
            past.variant.as_ref().is_some_and(|variant| variant.family() == timeline.family())
        };
        self.released.iter_mut().for_each(|past| drop(past.take_if(is_of_it)));
    }
}
