//! What the words of an `if` mean.

use std::sync::Arc;

use timeline_core::ParameterValue;
use timeline_core::timeline::{Comparison, Condition, Operand};

use super::{ParameterScope, sort};
use crate::document::condition::{ConditionError, Grammar, Word, is_plain_name, parse};
use crate::document::{KeyPath, Problem, decimal_comma, nearest, normalize, quote};
use crate::kind::{Load, Outcome};

const DECLARE_BOOLEAN: &str = "a boolean is declared with `true` or `false`";

impl Load<'_> {
    /// Reads the condition written at `at`. All waits are known by the time that tracks are built.
    pub(crate) fn condition(&mut self, text: &str, at: &KeyPath) -> Outcome<Arc<Condition>> {
        if let Some(known) = self.scope.conditions.get(text) {
            return Ok(known.clone());
        }
        let condition =
            Arc::new(parse(&normalize(text), &mut self.scope).map_err(|it| self.error(at, it))?);
        self.scope.conditions.insert(text.to_owned(), condition.clone());
        Ok(condition)
    }

    /// The same for a jump, whose lone flag may have spaces in its name, be named by a number, or
    /// have the name of a wait.
    pub(crate) fn jump_condition(&mut self, text: &str, at: &KeyPath) -> Outcome<Arc<Condition>> {
        let negated = text.strip_prefix("not ").or(text.strip_prefix('!'));
        let name = negated.unwrap_or(text).trim();
        let is_odd = name.contains(char::is_whitespace)
            || matches!(literal(name), Some(ParameterValue::Number(_)))
            || self.scope.all.waits.contains_key(name);
        if !is_odd || !is_plain_name(name) || name.starts_with(['"', '\'']) {
            return self.condition(text, at);
        }
        let flag = self.scope.parameter(name).map_or_else(|| self.scope.flag(name), Ok);
        let flag = self.check(at, flag)?;
        let value = Operand::Constant(negated.is_none().into());
        Ok(Arc::new(Condition::Compare(flag, Comparison::Equal, value)))
    }
}

impl From<ConditionError> for Problem {
    fn from(error: ConditionError) -> Self {
        error.to_string().into()
    }
}

impl Grammar for ParameterScope {
    type Condition = Condition;
    type Error = Problem;

    fn compare(
        &mut self,
        left: Word,
        right: Option<(Comparison, Word)>,
    ) -> Result<Condition, Problem> {
        let Some((comparison, right)) = right else {
            let on = Operand::Constant(true.into());
            return Ok(Condition::Compare(self.boolean(left.text)?, Comparison::Equal, on));
        };
        let [left, right] = match [left, right].map(|word| self.name(word.text)) {
            [Some(name), _] => [name.clone(), self.compared_with(left.text, &name, right)?],
            [None, Some(name)] => [self.compared_with(right.text, &name, left)?, name],
            [None, None] => match (literal(left.text), literal(right.text)) {
                (None, Some(value @ ParameterValue::Bool(_))) => {
                    [self.boolean(left.text)?, Operand::Constant(value)]
                }
                (Some(_), None) => return Err(self.unknown(right.text)),
                _ => return Err(self.unknown(left.text)),
            },
        };
        let is_ordered = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
        if is_ordered && !matches!(left.default_value(), ParameterValue::Number(_)) {
            return Err(
                Problem::new("only numbers have an order").with_hint("compare with `==` or `!=`")
            );
        }
        let condition = Condition::Compare(left, comparison, right);
        condition.names(&mut |name, _| _ = self.all.asked.insert(name.clone()));
        Ok(condition)
    }

    fn not(&mut self, inner: Condition) -> Result<Condition, Problem> {
        Ok(Condition::Not(inner.into()))
    }

    fn all(&mut self, parts: Vec<Condition>) -> Condition {
        Condition::All(parts.into_iter().map(Arc::new).collect())
    }

    fn any(&mut self, parts: Vec<Condition>) -> Condition {
        Condition::Any(parts.into_iter().map(Arc::new).collect())
    }
}

fn literal(word: &str) -> Option<ParameterValue> {
    let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
    word.to_ascii_lowercase().parse::<bool>().ok().map(Into::into).or(number.map(Into::into))
}

impl ParameterScope {
    /// One of its own parameters, or one of a sequence that it nests.
    fn parameter(&self, name: &str) -> Option<Operand> {
        let nested = || self.all.declared.get_key_value(name);
        let nested =
            || nested().map(|(name, default)| Operand::Named(name.clone(), default.clone()));
        self.own.get(name).cloned().or_else(nested)
    }

    /// A parameter, or a wait that has choices.
    fn name(&self, name: &str) -> Option<Operand> {
        let wait = self.all.waits.get_key_value(name).filter(|(_, choices)| !choices.is_empty());
        self.parameter(name).or(wait.map(|(name, _)| Operand::Named(name.clone(), "".into())))
    }

    /// A word that stands alone: a boolean, or else a flag.
    fn boolean(&mut self, word: &str) -> Result<Operand, Problem> {
        let operand = match self.name(word).or(literal(word).map(Operand::Constant)) {
            Some(operand) => operand,
            None => self.flag(word)?,
        };
        if let Operand::Named(name, _) = &operand {
            self.all.asked.insert(name.clone());
        }
        let choice = self.all.waits.get(word).and_then(|choices| choices.first());
        let (is, example) = match (operand.default_value(), choice) {
            (ParameterValue::Bool(_), _) => return Ok(operand),
            (ParameterValue::Number(_), _) => ("a number", "> 0".into()),
            (_, Some(choice)) => ("a wait", format!("== {choice}")),
            (text, None) => ("text", format!("== \"{text}\"")),
        };
        let problem =
            Problem::new(format!("{} is {is}, so it is neither true nor false", quote(word)));
        let hint = format!("compare it, as in {}", quote(&format!("{word} {example}")));
        Err(problem.with_hint(if is == "text" {
            format!("{hint}; {DECLARE_BOOLEAN}")
        } else {
            hint
        }))
    }

    /// A boolean that only the host knows of. One that looks like a misspelt parameter is refused.
    fn flag(&mut self, name: &str) -> Result<Operand, Problem> {
        self.check_spelling(name, |_| true, "If it is another, declare it under `parameters`")?;
        let operand = self.operand(&name.into(), false.into())?;
        self.all.settable.insert(name.into());
        if let Operand::Named(name, default) = &operand {
            self.all.asked.insert(name.clone());
            if !self.all.declared.contains_key(name) {
                self.all.flags.insert(name.clone(), default.clone());
            }
        }
        Ok(operand)
    }

    /// Refuses a word that is one slip from a parameter that it `may_mean`.
    fn check_spelling(
        &self,
        word: &str,
        may_mean: impl Fn(&str) -> bool,
        otherwise: &str,
    ) -> Result<(), Problem> {
        let known = self.all.declared.keys().chain(self.own.keys()).map(|it| &**it);
        let alike = known.filter(|it| it.len().abs_diff(word.len()) <= 1 && may_mean(it));
        let Some(near) = nearest(word, alike) else { return Ok(()) };
        let hint = format!("did you mean {}? {otherwise}", quote(near));
        Err(Problem::new(format!("unknown parameter {}", quote(word))).with_hint(hint))
    }

    /// The meaning of a word that is compared with a parameter or a wait.
    fn compared_with(&self, name: &str, known: &Operand, word: Word) -> Result<Operand, Problem> {
        let (like, text) = (known.default_value(), Operand::Constant(word.text.into()));
        let choices =
            self.all.waits.get(name).filter(|it| !it.is_empty() && !self.own.contains_key(name));
        let is_text = matches!(like, ParameterValue::Text(_));
        let other = match (choices, self.name(word.text)) {
            (Some(choices), _) if is_text && choices.contains(word.text) => text,
            (_, Some(other)) if !(is_text && word.is_quoted) => other,
            (Some(choices), _) if is_text => {
                let what = format!("choice at {}:", quote(name));
                return Err(Problem::unknown(&what, word.text, choices));
            }
            _ if is_text && word.is_quoted => text,
            _ if is_text && !matches!(literal(word.text), Some(ParameterValue::Bool(_))) => {
                // Short words are too often one letter apart, as `tame` and `name` are.
                let is_odd = word.text.chars().count() > 4 && *like != word.text.into();
                let may_mean = |other: &str| {
                    is_odd
                        && other != name
                        && self
                            .parameter(other)
                            .is_some_and(|it| it.default_value().is_same_sort(like))
                };
                self.check_spelling(word.text, may_mean, "If it is text, put it in quotes")?;
                text
            }
            _ => Operand::Constant(literal(word.text).ok_or_else(|| self.unknown(word.text))?),
        };
        if other.default_value().is_same_sort(like) {
            return Ok(other);
        }
        let (name, word) = (quote(name), quote(word.text));
        let problem =
            Problem::new(format!("{name} is {}, and cannot be compared with {word}", sort(like)));
        Err(match other.default_value() {
            ParameterValue::Bool(_) if is_text => problem.with_hint(DECLARE_BOOLEAN),
            _ => problem,
        })
    }

    fn unknown(&self, word: &str) -> Problem {
        let waits = self.all.waits.iter().filter(|(_, choices)| !choices.is_empty());
        let mut known: Vec<_> =
            self.own.keys().chain(self.all.declared.keys()).chain(waits.map(|it| it.0)).collect();
        known.sort();
        known.dedup();
        decimal_comma(word).unwrap_or_else(|| Problem::unknown("parameter or wait", word, known))
    }
}
