//! Tells the times that were edited from those that only follow them.
//!
//! Every time is a sum of others and an offset. If it has moved by just what those others have, it
//! follows them. Otherwise the edit is its own.

use std::collections::{HashMap, HashSet};

use timeline_core::{FrameRate, Time};

use super::{Change, ChangeKind};
use crate::{
    document::{Names, Problem, TimeExpr},
    testing::words::{count, later, list, longer},
};

/// The subject of a change to the length of the whole.
pub(super) const SCENE: &str = "the scene";

/// The times of the new version.
pub(super) struct Timing {
    moments: Vec<Moment>,
    /// The moments that labels and clips' ids name.
    names: HashMap<String, usize>,
    fps: FrameRate,
}

/// One time that is written or implied: a label, an edge of a clip, a marker, a key or the end.
struct Moment {
    role: Role,
    /// How much later it is than in the old version. `None` if that does not have it.
    shift: Option<Time>,
    /// The moments that it is a sum of, each with its sign.
    terms: Vec<(usize, i64)>,
    /// The index of the change that moves it, if that is its own or its neighbour's.
    cause: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A clip's end is always the next moment after its start.
    ClipStart,
    ClipEnd,
    Marker,
    Key,
    /// A label, a destination, the end, or a time on a track that does not play.
    Other,
}

impl Timing {
    pub const END: usize = 0;

    pub fn new(fps: FrameRate, growth: Time) -> Self {
        let mut timing = Self { moments: Vec::new(), names: HashMap::new(), fps };
        timing.add(Role::Other, Some(growth));
        timing
    }

    pub fn add(&mut self, role: Role, shift: Option<Time>) -> usize {
        self.moments.push(Moment { role, shift, terms: Vec::new(), cause: None });
        self.moments.len() - 1
    }

    pub fn name(&mut self, name: String, moment: usize) {
        self.names.insert(name, moment);
    }

    /// Adds the terms of a spelling to a moment's. `after` is the moment that this word means in it.
    pub fn define(&mut self, moment: usize, spelling: &str, after: Option<usize>) {
        let sum =
            TimeExpr::new(spelling).parse(self.fps, &MomentNames { names: &self.names, after });
        self.moments[moment].terms.extend(sum.map(|sum| sum.terms).unwrap_or_default());
    }

    pub fn follow(&mut self, moment: usize, other: usize) {
        self.moments[moment].terms.push((other, 1));
    }

    /// Takes a moment that the old version lacks, such as a renamed label, to have moved with its terms.
    pub fn infer_shift(&mut self, moment: usize) {
        self.moments[moment].shift = self.inherited_shift(moment);
    }

    pub fn shift(&self, moment: usize) -> Time {
        self.moments[moment].shift.unwrap_or_default()
    }

    /// Whether it has moved, and its terms do not explain that. A term that is new explains anything.
    pub fn is_edited(&self, moment: usize) -> bool {
        let shift = self.shift(moment);
        shift != Time::ZERO && self.inherited_shift(moment).is_some_and(|it| it != shift)
    }

    /// How far it has been moved, in words. What it inherits from other edits is told apart.
    pub fn delay(&self, moment: usize) -> String {
        let shift = self.shift(moment);
        match self.inherited_shift(moment).filter(|it| *it != Time::ZERO) {
            Some(inherited) => format!("{} ({} in all)", later(shift - inherited), later(shift)),
            None => later(shift),
        }
    }

    /// Whether one of its terms is new.
    pub fn has_new_term(&self, moment: usize) -> bool {
        self.inherited_shift(moment).is_none()
    }

    /// Records which change has moved a moment.
    pub fn set_cause(&mut self, moment: usize, change: usize) {
        self.moments[moment].cause = Some(change);
    }

    fn inherited_shift(&self, moment: usize) -> Option<Time> {
        let terms = self.moments[moment].terms.iter();
        terms.map(|&(term, sign)| Some(self.moments[term].shift? * sign)).sum()
    }

    /// Tells each change what follows it. `own` gives for each the moments of the item that it is about.
    pub fn add_consequences(&self, changes: &mut Vec<Change>, own: &HashMap<usize, [usize; 2]>) {
        let mut dependents = vec![Vec::new(); self.moments.len()];
        let mut causes = vec![Vec::new(); changes.len()];
        for (index, moment) in self.moments.iter().enumerate() {
            moment.terms.iter().for_each(|(term, _)| dependents[*term].push(index));
            moment.cause.into_iter().for_each(|cause| causes[cause].push(index));
        }
        let (growth, mut move_the_end) = (self.shift(Self::END), Vec::new());
        for (index, mut ahead) in causes.into_iter().enumerate() {
            let mut reached: HashSet<_> = ahead.iter().copied().collect();
            while let Some(moment) = ahead.pop() {
                let follows = |it: &&usize| {
                    let Moment { shift, cause, .. } = self.moments[**it];
                    shift != Some(Time::ZERO) && cause.is_none()
                };
                ahead.extend(
                    dependents[moment].iter().filter(follows).filter(|it| reached.insert(**it)),
                );
            }
            move_the_end.extend(reached.contains(&Self::END).then_some(index));
            own.get(&index).into_iter().flatten().for_each(|moment| _ = reached.remove(moment));
            reached.retain(|it| {
                self.moments[*it].role != Role::Key || self.moments[*it].cause.is_none()
            });
            changes[index].consequences = self.describe(&reached);
        }
        // A second edit on the way to the end stops the first from reaching it, and both count.
        let movers =
            self.moments.iter().filter_map(|it| it.cause.filter(|_| it.shift != Some(Time::ZERO)));
        let is_alone = movers.collect::<HashSet<_>>().len() == 1;
        match move_the_end[..] {
            _ if growth == Time::ZERO => {}
            [only] if is_alone => {
                changes[only].consequences.push(format!("{SCENE} is {}", longer(growth)))
            }
            _ => changes.push(Change::new(
                ChangeKind::Retime,
                SCENE.into(),
                format!("is {}", longer(growth)),
            )),
        }
    }

    fn describe(&self, reached: &HashSet<usize>) -> Vec<String> {
        let moved = |role| {
            let moved = reached.iter().filter(move |it| self.moments[**it].role == role);
            moved.filter(|it| self.shift(**it) != Time::ZERO)
        };
        let mut followers =
            vec![(moved(Role::ClipStart).count(), "clip"), (moved(Role::Marker).count(), "marker")];
        followers.retain(|(number, _)| *number > 0);
        if followers.is_empty() {
            followers
                .extend(Some((moved(Role::Key).count(), "key")).filter(|(number, _)| *number > 0));
        }
        let verb = if matches!(followers[..], [(1, _)]) { "follows" } else { "follow" };
        let followers: Vec<_> =
            followers.into_iter().map(|(number, noun)| count(number, noun)).collect();
        let followers = (!followers.is_empty()).then(|| format!("{} {verb} it", list(&followers)));

        let stretched = moved(Role::ClipEnd).filter(|end| self.shift(**end - 1) == Time::ZERO);
        let stretched = match stretched.count() {
            0 => None,
            1 => Some("1 clip's end moves with it".into()),
            number => Some(format!("{number} clips' ends move with it")),
        };
        followers.into_iter().chain(stretched).collect()
    }
}

struct MomentNames<'a> {
    names: &'a HashMap<String, usize>,
    after: Option<usize>,
}

impl Names for MomentNames<'_> {
    type Meaning = usize;

    fn find(&self, name: &str) -> Option<usize> {
        self.names.get(name).copied().or_else(|| match name.rsplit_once('.') {
            Some((id, side)) => {
                self.names.get(&format!("{id}.{}", side.to_ascii_lowercase())).copied()
            }
            None if name.eq_ignore_ascii_case("end") => Some(Timing::END),
            None => self.after.filter(|_| name.eq_ignore_ascii_case("after")),
        })
    }

    fn unknown(&self, name: &str) -> Problem {
        Problem::new(name)
    }
}
