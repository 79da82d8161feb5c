//! A sequence's parameters, and the flags and choices that its conditions read beside them.
//!
//! A director has one value for each name. A nested sequence is loaded knowing what its parents
//! have declared and set, so its conditions and blanks refer to those names directly.

mod blanks;
mod condition;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use timeline_core::ParameterValue;
use timeline_core::timeline::{Condition, Operand};

pub(crate) use self::blanks::{Blanks, written};
use super::{Load, Outcome};
use crate::document::{KeyPath, Problem, Value, normalize, number, property_value, quote};
use crate::scene::{PropertyKind, PropertyValue};

/// The names that a host can give values to, and the waits whose choices conditions read.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// With their defaults.
    declared: IndexMap<Arc<str>, ParameterValue>,
    flags: IndexMap<Arc<str>, ParameterValue>,
    /// The names of the parameters, flags and waits that some condition reads.
    asked: IndexSet<Arc<str>>,
    waits: IndexMap<Arc<str>, IndexSet<Arc<str>>>,
    /// The names that something in it takes from a control clip's `set`.
    settable: IndexSet<Arc<str>>,
}

/// What a name has been given from outside a sequence.
#[derive(Clone, Debug)]
pub(crate) enum Given {
    /// By the loader: a default in place of the one written.
    Default(Value),
    /// By a control clip: a value that no host can change.
    Fixed(Value),
    /// By a parent: one of its own parameters.
    Same(Operand),
}

pub(crate) type Givens = IndexMap<Arc<str>, Given>;

/// The names of the sequence being loaded.
#[derive(Default)]
pub(crate) struct ParameterScope {
    pub given: Givens,
    pub all: Parameters,
    /// What each of its own parameters stands for.
    own: IndexMap<Arc<str>, Operand>,
    /// By their text, so that the clips of one branch share a condition.
    conditions: HashMap<String, Arc<Condition>>,
}

impl Parameters {
    /// Each parameter with its default, those of nested sequences too.
    pub fn declared(&self) -> impl Iterator<Item = (&str, &ParameterValue)> + Clone {
        self.declared.iter().map(|(name, default)| (&**name, default))
    }

    /// The flags that conditions read, which are the booleans that no file declares.
    pub fn flags(&self) -> impl Iterator<Item = &str> + Clone {
        self.flags.keys().map(|name| &**name)
    }

    /// The default of a parameter or a flag.
    pub fn default_of(&self, name: &str) -> Option<&ParameterValue> {
        let name = normalize(name);
        self.declared.get(&*name).or(self.flags.get(&*name))
    }

    /// The waits whose choices a condition reads.
    pub(crate) fn asked_waits(&self) -> impl Iterator<Item = &Arc<str>> {
        self.waits.keys().filter(|name| self.asked.contains(*name))
    }

    /// Reads a value for a parameter or a flag, as a file or a command line spells it.
    ///
    /// # Errors
    /// There is none of that name, or the value is of another sort.
    pub fn read(&self, name: &str, value: &Value) -> Result<ParameterValue, Problem> {
        read_like(name, value, self.default_of(name).ok_or_else(|| self.unknown(name))?)
    }

    /// Whether a parameter or a flag can take a value.
    pub(crate) fn check(&self, name: &str, value: &ParameterValue) -> Result<(), Problem> {
        let default = self.default_of(name).ok_or_else(|| self.unknown(name))?;
        match value {
            ParameterValue::Number(number) if !number.is_finite() => {
                Err(format!("{} cannot take a number that is not finite", quote(name)).into())
            }
            _ if value.is_same_sort(default) => Ok(()),
            _ => Err(format!("{} is {}, not {}", quote(name), sort(default), sort(value)).into()),
        }
    }

    pub(crate) fn unknown(&self, name: &str) -> Problem {
        let problem =
            Problem::unknown("parameter", name, self.declared.keys().chain(self.flags.keys()));
        match self.waits.contains_key(name) {
            true => {
                problem.with_hint("that is a wait, whose choice a script makes with `continue`")
            }
            false => problem,
        }
    }
}

fn sort(value: &ParameterValue) -> &'static str {
    match value {
        ParameterValue::Bool(_) => "`true` or `false`",
        ParameterValue::Number(_) => "a number",
        ParameterValue::Text(_) => "text",
    }
}

/// Reads a value of the same sort as `like`.
fn read_like(name: &str, value: &Value, like: &ParameterValue) -> Result<ParameterValue, Problem> {
    let read = match (like, value.spelling()) {
        (ParameterValue::Bool(_), _) => value.as_bool().map(Into::into),
        (ParameterValue::Number(_), Some(text)) if text.contains(',') => Some(number(text)?.into()),
        (ParameterValue::Number(_), _) => value.as_f64().map(Into::into),
        (ParameterValue::Text(_), text) => text.map(|text| (&*normalize(text)).into()),
    };
    read.ok_or_else(|| {
        format!("{} is {}, not {}", quote(name), sort(like), value.describe()).into()
    })
}

fn read_default(name: &str, value: &Value) -> Result<ParameterValue, Problem> {
    // A code such as `007` would lose its zeros as a number. `07` is a day or an hour.
    let is_code = |text: &str| {
        text.len() > 2 && text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit())
    };
    let kind = value.spelling().is_some_and(is_code).then_some(PropertyKind::Text);
    let like = match value.spelling().map(|_| property_value(value, kind)).transpose()? {
        Some(PropertyValue::Bool(_)) => false.into(),
        Some(PropertyValue::Number(_)) => 0.into(),
        Some(_) => "".into(),
        None => {
            let found = value.describe();
            let problem =
                format!("a parameter's default is a number, `true`, `false` or text, not {found}");
            return Err(problem.into());
        }
    };
    read_like(name, value, &like)
}

impl ParameterScope {
    /// What a name stands for, given its default here.
    fn operand(&self, name: &Arc<str>, default: ParameterValue) -> Result<Operand, Problem> {
        Ok(match self.given.get(name) {
            None => Operand::Named(name.clone(), default),
            Some(Given::Default(value)) => {
                Operand::Named(name.clone(), read_like(name, value, &default)?)
            }
            Some(Given::Fixed(value)) => Operand::Constant(read_like(name, value, &default)?),
            Some(Given::Same(outer)) if outer.default_value().is_same_sort(&default) => {
                outer.clone()
            }
            Some(Given::Same(outer)) => {
                let (name, here, there) =
                    (quote(name), sort(&default), sort(outer.default_value()));
                return Err(format!(
                    "{name} is {here} here, but {there} in the sequence that nests this one"
                )
                .into());
            }
        })
    }

    /// Takes in the names of a sequence that this one nests.
    pub fn include(&mut self, child: &Parameters) {
        for (ours, theirs) in
            [(&mut self.all.declared, &child.declared), (&mut self.all.flags, &child.flags)]
        {
            theirs.iter().for_each(|(name, it)| _ = ours.entry(name.clone()).or_insert(it.clone()));
        }
        self.all.flags.retain(|name, _| !self.all.declared.contains_key(name));
        for (name, choices) in &child.waits {
            self.all.waits.entry(name.clone()).or_default().extend(choices.iter().cloned());
        }
        self.all.asked.extend(child.asked.iter().cloned());
        self.all.settable.extend(child.settable.iter().cloned());
    }

    /// Makes a wait's name known, with its choices.
    pub fn declare_wait<'a>(&mut self, name: &str, choices: impl Iterator<Item = &'a String>) {
        self.all.waits.entry(name.into()).or_default().extend(choices.map(|it| it.as_str().into()));
    }
}

impl Load<'_> {
    /// Declares the parameter whose default is written at `at`.
    pub(crate) fn declare_parameter(&mut self, name: &str, default: &Value, at: &KeyPath) {
        let name: Arc<str> = name.into();
        let own = self.check(at, read_default(&name, default)).unwrap_or(false.into());
        let operand = self.scope.operand(&name, own.clone());
        // It is declared even so, or each use of it would be an error too.
        let operand = self.check(at, operand).unwrap_or(Operand::Constant(own));
        if let Operand::Named(name, default) = &operand {
            self.scope.all.declared.insert(name.clone(), default.clone());
        }
        self.scope.all.settable.insert(name.clone());
        self.scope.own.insert(name, operand);
    }

    /// What a nested sequence is given: all that this one was, its parameters, and a clip's `set`.
    pub(super) fn given_to_nested(&self, set: &IndexMap<String, Value>) -> Givens {
        let own = self.scope.own.iter().map(|(name, it)| (name.clone(), Given::Same(it.clone())));
        let set = set.iter().map(|(name, value)| {
            let given = self
                .parameter_in(value)
                .map_or(Given::Fixed(value.clone()), |it| Given::Same(it.clone()));
            (name.as_str().into(), given)
        });
        self.scope.given.clone().into_iter().chain(own).chain(set).collect()
    }

    /// Refuses each name of a `set` at `at` that nothing in a sequence reads.
    pub(crate) fn check_set<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
        theirs: &Parameters,
        at: &KeyPath,
    ) -> Outcome {
        let mut outcome = Ok(());
        for name in names.filter(|name| !theirs.settable.contains(*name)) {
            let problem =
                Problem::unknown("parameter of the nested sequence", name, &theirs.settable);
            outcome = Err(self.error_in_key(&at.key(name), problem));
        }
        outcome
    }

    /// Refuses what the loader has given to a name that no sequence has.
    pub(crate) fn check_given(&mut self, top: &KeyPath) {
        let ParameterScope { given, all, .. } = &self.scope;
        let unknown = given.keys().filter(|name| !all.settable.contains(*name));
        for problem in unknown.map(|name| all.unknown(name)).collect::<Vec<_>>() {
            self.error(&top.key("parameters"), problem);
        }
    }

    /// The parameter that a value such as `$damage` names.
    fn parameter_in(&self, value: &Value) -> Option<&Operand> {
        let Value::Text(text) = value else { return None };
        self.scope.own.get(&*normalize(text.strip_prefix('$')?))
    }
}
