//! A depth-first walk that keeps its own stack, since `after` chains are as long as the file.

use timeline_core::TimeError;

use super::{Rule, State, TimeId, Times};
use crate::document::{Diagnostic, Problem, seconds};

impl Rule {
    fn input(&self, index: usize) -> Option<TimeId> {
        match self {
            Self::Sum(sum) => sum.terms.get(index).map(|&(id, _)| id),
            &Self::After(base, _) => (index == 0).then_some(base),
            Self::Rest { start, clip_in, .. } => [*start, *clip_in].get(index).copied(),
            Self::Pending | Self::Failed => None,
        }
    }
}

impl Times {
    #[inline]
    pub fn evaluate(&mut self, id: TimeId) -> State {
        if self.nodes[id.0].state == State::Unvisited {
            self.visit(id);
        }
        self.nodes[id.0].state
    }

    fn visit(&mut self, id: TimeId) {
        // Each node on the way, and how many of its inputs have been visited.
        let mut path = std::mem::take(&mut self.path);
        path.push((id, 0));
        while let Some((current, visited)) = path.last_mut() {
            let node = &mut self.nodes[current.0];
            node.state = State::Visiting;
            let Some(input) = node.rule.input(*visited) else {
                let current = *current;
                self.nodes[current.0].state = self.compute(current);
                path.pop();
                continue;
            };
            *visited += 1;
            match self.nodes[input.0].state {
                State::Unvisited => path.push((input, 0)),
                State::Visiting => self.report_cycle(&path, input),
                _ => {}
            }
        }
        self.path = path;
    }

    fn compute(&mut self, id: TimeId) -> State {
        let rule = &self.nodes[id.0].rule;
        let inputs = || (0..).map_while(|index| rule.input(index)).map(|id| self.nodes[id.0].state);
        if inputs().any(|state| matches!(state, State::Failed | State::Visiting)) {
            return State::Failed;
        } else if inputs().any(|state| state == State::Blocked) {
            return State::Blocked;
        }
        let value = |id| self.known(id).unwrap_or_default();
        let time = match *rule {
            Rule::Pending => return State::Blocked,
            Rule::Failed => return State::Failed,
            Rule::Sum(ref sum) => sum.total(value),
            Rule::After(base, offset) => value(base) + offset,
            Rule::Rest { start, clip_in, ref speed, length, looping } => {
                let clip_in = if looping { value(clip_in).wrapped(length) } else { value(clip_in) };
                if clip_in > length {
                    let problem =
                        format!("`clip_in` is past the end of the source, at {}", seconds(length));
                    return self.fail(id, Some("clip_in"), problem.into());
                }
                value(start) + speed.time_to_cover(length - clip_in)
            }
        };
        if !time.is_within_limit() {
            let problem = format!("this is out of range: {}", TimeError::TimeOutOfRange);
            return self.fail(id, None, problem.into());
        }
        State::Known(time)
    }

    fn fail(&mut self, id: TimeId, key: Option<&str>, problem: Problem) -> State {
        let at = key.map_or_else(|| self.place(id), |key| self.nodes[id.0].at.0.key(key));
        self.faults.push(Diagnostic::error(&at, problem));
        State::Failed
    }

    fn report_cycle(&mut self, path: &[(TimeId, usize)], first: TimeId) {
        const NAMED: usize = 8;
        // Nothing more is learnt from further cycles, and each costs a search of the names.
        if self.faults.len() >= 20 {
            return;
        }
        let cycle = path.iter().map(|&(id, _)| id).skip_while(|&id| id != first);
        let mut names: Vec<_> = cycle.take(NAMED + 1).map(|id| self.describe(id)).collect();
        if names.len() > NAMED {
            names[NAMED] = "…".into();
        }
        names.push(self.describe(first));
        let problem = Problem::new(format!("these times form a cycle: {}", names.join(" → ")));
        let hint = "give one of them a time that does not depend on the others";
        self.fail(first, None, problem.with_hint(hint));
    }

    fn describe(&self, id: TimeId) -> String {
        self.names.name_of(id).unwrap_or_else(|| self.place(id).to_string())
    }
}
