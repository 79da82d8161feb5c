//! Finds a few runs that together take every choice of a sequence, both values of every flag and
//! boolean parameter that a condition reads, and both outcomes of every condition that those decide.

mod conditions;

#[cfg(test)]
mod test;

use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    fmt,
    ops::RangeInclusive,
    sync::Arc,
};

use indexmap::IndexMap;
use timeline_core::{Bindings, Director, DirectorState, EventKind, Marker, ParameterValue, Time};

use crate::{
    document::{quote, seconds},
    sequence::Sequence,
    stage::{Command, Run, RunError, Script, StageError},
};

/// One way through a sequence. It displays as what sets it apart, such as "choice `refuse` at `offer`".
#[derive(Clone, Debug)]
pub(super) struct Route {
    /// What the host does. The default route has no script, so each wait is left at once.
    pub script: Option<Script>,
    /// The clock time at which it finishes, completes a lap, or would only go round again.
    pub end: Time,
    /// The flags and boolean parameters that are the opposite of their defaults from the start.
    pub flags: BTreeSet<String>,
    /// The waits that it meets, in order, each with the way that it leaves.
    pub decisions: Vec<Decision>,
    /// The spans of the sequence's own time that it plays, in order.
    pub spans: Vec<RangeInclusive<Time>>,
}

/// A wait, and one way to leave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Decision {
    pub wait: Arc<str>,
    /// Where the wait is in the outermost sequence.
    pub time: Time,
    /// `None` plays on, as a wait without a default does.
    pub choice: Option<Arc<str>>,
    pub is_default: bool,
}

/// The routes of a sequence, the default one first.
#[derive(Clone, Debug)]
pub(super) struct Routes {
    pub routes: Vec<Route>,
    /// What none of them takes, in words.
    pub left_out: Vec<String>,
}

/// Something that at least one route must do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Goal {
    Take(Decision),
    /// Stay at the wait of this name and time for a while.
    Linger(Arc<str>, Time),
    /// Reach the marker or clip at this time with a flag that it reads turned from its default, or not.
    Flag(Time, String, bool),
    /// Reach the marker or clip at this time with all its conditions, so spelled, holding, or not.
    Outcome(Time, String, bool),
}

/// How to reach a goal: the flags to set, and the decisions to begin with.
#[derive(Clone, Default)]
struct Directions {
    flags: BTreeSet<String>,
    decisions: VecDeque<Decision>,
}

struct Search<'a> {
    sequence: &'a Sequence,
    linger: Time,
    reached: HashSet<Goal>,
    /// Every goal seen so far, in the order seen.
    found: IndexMap<Goal, Directions>,
    /// The ways to leave each wait that has been met, by its name and its time.
    offered: Offered,
}

type Offered = HashMap<(Arc<str>, Time), Vec<Decision>>;

impl Routes {
    /// The most routes that are found for one sequence.
    pub const MOST: usize = 64;

    /// Finds them. Each route after the first takes as many untried choices as it meets, so their
    /// number follows the widest wait and not the number of combinations.
    ///
    /// Those later routes stay at each wait for `linger`, or for half its timeout if that is less.
    /// If `linger` is above zero, every wait is stayed at on some route.
    ///
    /// # Errors
    /// The sequence never ends, and has no choice or flag that could end it.
    pub fn of(sequence: &Sequence, linger: Time) -> Result<Self, RunError> {
        let (reached, found, offered) = Default::default();
        let mut search = Search { sequence, linger, reached, found, offered };
        let mut routes = vec![search.follow(None)?];
        let has_forks = search.found.keys().any(|goal| match goal {
            Goal::Take(decision) => !decision.is_default,
            Goal::Linger(..) | Goal::Outcome(..) => false,
            Goal::Flag(..) => true,
        });
        match Run::new(sequence, None)?.length() {
            Ok(length) => routes[0].end = length,
            Err(RunError::Endless(_)) if has_forks => {}
            Err(error) => return Err(error),
        }
        // A route that sets several flags also tries each, one that is there for a choice also lingers,
        // and most other outcomes come with the flags and choices.
        let mut tried = HashSet::new();
        while routes.len() < Self::MOST {
            let open = search.open().filter(|(goal, _)| !tried.contains(*goal));
            let next = open.min_by_key(|(goal, directions)| match goal {
                Goal::Outcome(..) if directions.flags.len() > 1 => 0,
                Goal::Take(_) | Goal::Flag(..) => 1,
                Goal::Linger(..) => 2,
                Goal::Outcome(..) => 3,
            });
            let Some((goal, directions)) = next else { break };
            tried.insert(goal.clone());
            let (directions, before) = (directions.clone(), search.reached.len());
            let route = search.follow(Some(directions))?;
            routes.extend((search.reached.len() > before).then_some(route));
        }
        // An outcome that was tried in vain needs a choice which leads elsewhere.
        let left_out = search.open().map(|(goal, _)| goal);
        let left_out =
            left_out.filter(|goal| !(matches!(goal, Goal::Outcome(..)) && tried.contains(*goal)));
        Ok(Self { left_out: left_out.map(Goal::to_string).collect(), routes })
    }
}

impl Search<'_> {
    fn open(&self) -> impl Iterator<Item = (&Goal, &Directions)> {
        self.found.iter().filter(|(goal, _)| !self.reached.contains(*goal))
    }

    /// Plays the markers alone: by the defaults, or by `directions` and then by untried choices.
    fn follow(&mut self, directions: Option<Directions>) -> Result<Route, StageError> {
        const MOST_STEPS: usize = 1_000_000;
        let script = directions.is_some().then(Script::new);
        let Directions { flags, decisions: mut ahead } = directions.unwrap_or_default();
        let mut director = Director::new(self.sequence.timeline(), &Bindings::new())?;
        director.set_holds_at_waits(true);
        let mut route = Route { script, end: Time::ZERO, flags, decisions: vec![], spans: vec![] };
        for name in route.flags.clone() {
            let value = self.sequence.parameters().default_of(&name) != Some(&true.into());
            director.set_flag(&name, value);
            route.command(Time::ZERO, Command::Flag { name, value });
        }
        // The jumps taken since anything new happened. To take one again is to go round in circles.
        let (mut jumps, mut from, mut delta) = (HashSet::new(), Time::ZERO, Time::ZERO);
        for _ in 0..MOST_STEPS {
            director.run_clock(delta);
            route.end = director.clock();
            for event in director.drain_events().collect::<Vec<_>>() {
                if event.marker().is_some_and(|marker| marker.times().is_some()) {
                    jumps.clear();
                }
                let is_lap = event.kind() == EventKind::Looped;
                let Some(to) = event.destination().or(is_lap.then_some(Time::ZERO)) else {
                    continue;
                };
                let until = if is_lap { self.sequence.duration() } else { event.time() };
                self.pass(from..=until, &mut route);
                from = to;
                if is_lap || !jumps.insert((until, to)) {
                    return Ok(route);
                }
            }
            delta = match (director.wait().cloned(), director.state()) {
                (_, DirectorState::Finished | DirectorState::Stopped) => break,
                (Some(wait), _) => {
                    let time = director.time();
                    self.pass(from..=time, &mut route);
                    from = time;
                    let before = (self.reached.len(), ahead.len());
                    let decision = self.choose(&wait, time, &route, &mut ahead);
                    if before != (self.reached.len(), ahead.len()) {
                        jumps.clear();
                    }
                    if route.script.is_some() {
                        director.run_clock(self.stay_at(&wait));
                    }
                    director.continue_wait(decision.choice.as_deref())?;
                    let choice = decision.choice.as_deref().map(str::to_owned);
                    route.command(director.clock(), Command::Continue(choice));
                    route.decisions.push(decision);
                    Time::ZERO
                }
                _ => match director.time_to_next_event() {
                    Some(delta) => delta,
                    None => break,
                },
            };
        }
        self.pass(from..=director.time(), &mut route);
        Ok(route)
    }

    /// How long a route stays at a wait. It is whole frames, which keeps the playhead on its frames.
    fn stay_at(&self, wait: &Marker) -> Time {
        let half = wait.timeout().map(|timeout| Time::from_flicks(timeout.flicks() / 2));
        let fps = self.sequence.fps();
        fps.time_of(fps.frame_at(half.map_or(self.linger, |half| half.min(self.linger))))
    }

    /// Notes the ways to leave a wait, and picks one.
    fn choose(
        &mut self,
        wait: &Marker,
        time: Time,
        route: &Route,
        ahead: &mut VecDeque<Decision>,
    ) -> Decision {
        let decision = |choice: Option<Arc<str>>| {
            let is_default = choice.as_deref() == wait.default_choice();
            Decision { wait: wait.name().clone(), time, choice, is_default }
        };
        let default = decision(wait.default_choice().map(Into::into));
        let named = wait.choices().iter().map(|(name, _)| decision(Some(name.clone())));
        let ways: Vec<_> = named.chain([default.clone()]).collect();
        for way in &ways {
            self.found.entry(Goal::Take(way.clone())).or_insert_with(|| route.then(Some(way)));
        }
        if self.stay_at(wait) > Time::ZERO {
            let goal = Goal::Linger(wait.name().clone(), time);
            self.found.entry(goal.clone()).or_insert_with(|| route.then(Some(&default)));
            self.reached.extend(route.script.is_some().then_some(goal));
        }
        let is_untried = |way: &&Decision| !self.reached.contains(&Goal::Take((*way).clone()));
        let taken = match ahead.front() {
            Some(next) if ways.contains(next) => ahead.pop_front(),
            None if route.script.is_some() => ways.iter().find(is_untried).cloned(),
            _ => None,
        };
        let taken = taken.unwrap_or(default);
        self.reached.insert(Goal::Take(taken.clone()));
        self.offered.insert((wait.name().clone(), time), ways);
        taken
    }

    /// Adds a span to the route, and notes the conditions of the markers and clips in it.
    fn pass(&mut self, span: RangeInclusive<Time>, route: &mut Route) {
        for (time, condition) in conditions::within(self.sequence.timeline(), &span) {
            condition.names(&mut |flag, default| {
                if let ParameterValue::Bool(_) = default {
                    let is_set = route.flags.contains(&**flag);
                    self.reached.insert(Goal::Flag(time, flag.to_string(), is_set));
                    let goal = Goal::Flag(time, flag.to_string(), !is_set);
                    self.found.entry(goal).or_insert_with(|| route.then(None).turning(flag));
                }
            });
            let (text, holds) = (condition.to_string(), route.meets(&condition));
            self.reached.insert(Goal::Outcome(time, text.clone(), holds));
            let other = Goal::Outcome(time, text, !holds);
            if !self.found.contains_key(&other) && !self.reached.contains(&other) {
                let directions = route.then(None).deciding(&condition, !holds, &self.offered);
                self.found.extend(directions.map(|it| (other, it)));
            }
        }
        route.spans.push(span);
    }
}

impl Route {
    fn command(&mut self, at: Time, command: Command) {
        self.script = self.script.take().map(|script| script.with(at, command));
    }

    /// The way to where it has come, and on by `decision`.
    fn then(&self, decision: Option<&Decision>) -> Directions {
        let decisions = self.decisions.iter().chain(decision).cloned().collect();
        Directions { flags: self.flags.clone(), decisions }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = self.flags.iter().map(|flag| format!("flag {}", quote(flag)));
        let decisions =
            self.decisions.iter().filter(|decision| !decision.is_default).map(Decision::to_string);
        match flags.chain(decisions).collect::<Vec<_>>() {
            parts if parts.len() > 4 => {
                write!(f, "{} and {} more", parts[..3].join(", "), parts.len() - 3)
            }
            parts if !parts.is_empty() => f.write_str(&parts.join(", ")),
            _ if self.script.is_some() => f.write_str("a pause at each wait"),
            _ => f.write_str("the defaults"),
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.choice {
            Some(choice) => write!(f, "choice {} at {}", quote(choice), quote(&self.wait)),
            None => write!(f, "no choice at {}", quote(&self.wait)),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Take(decision) => decision.fmt(f),
            Self::Linger(wait, _) => write!(f, "a pause at {}", quote(wait)),
            Self::Flag(time, flag, is_set) => {
                let side = if *is_set { "set" } else { "not set" };
                write!(f, "what happens at {} with {} {side}", seconds(*time), quote(flag))
            }
            Self::Outcome(time, condition, holds) => {
                let side = if *holds { "if" } else { "unless" };
                write!(f, "what happens at {} {side} {}", seconds(*time), quote(condition))
            }
        }
    }
}
