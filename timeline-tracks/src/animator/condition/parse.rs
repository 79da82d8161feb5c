use indexmap::IndexMap;

use super::{Comparison, Condition, Operand};
use crate::animator::Parameter;
use crate::scene::canonical_name;

const MAX_DEPTH: usize = 32;
const OPERATORS: &str = "()<>=!&|";

/// Why a transition's condition could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ConditionError {
    #[error("there is no parameter {name:?}")]
    UnknownParameter { name: String },
    #[error("expected {expected}, found {found:?}")]
    Unexpected { expected: &'static str, found: String },
    #[error("the condition ends where {expected} should follow")]
    Unfinished { expected: &'static str },
    #[error("{number:?} has a decimal comma: write a point")]
    DecimalComma { number: String },
    #[error("{name:?} is a number, so compare it with one, as in `speed > 0.1`")]
    BareNumber { name: String },
    #[error("true and false can only be compared with each other, by `==` or `!=`")]
    MixedComparison,
    #[error("a trigger can only be waited for, not negated or compared: use a bool")]
    NegatedTrigger,
    #[error("the condition is nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

type Result<T> = std::result::Result<T, ConditionError>;

impl Condition {
    /// `parameters` is keyed by canonical name.
    pub fn parse(text: &str, parameters: &IndexMap<String, Parameter>) -> Result<Self> {
        let mut parser = Parser { rest: text, parameters };
        let condition = parser.any(0)?;
        match parser.peek() {
            "" => Ok(condition),
            _ => Err(parser.expected("`and` or `or`")),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    parameters: &'a IndexMap<String, Parameter>,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Condition> {
        let mut parts = vec![self.all(depth)?];
        while self.eat(&["or", "||"]) {
            parts.push(self.all(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::Any(parts) })
    }

    fn all(&mut self, depth: usize) -> Result<Condition> {
        let mut parts = vec![self.term(depth)?];
        while self.eat(&["and", "&&"]) {
            parts.push(self.term(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) })
    }

    fn term(&mut self, depth: usize) -> Result<Condition> {
        if depth > MAX_DEPTH {
            Err(ConditionError::TooDeep)
        } else if self.eat(&["not", "!"]) {
            let (inner, mut triggered) = (self.term(depth + 1)?, false);
            inner.triggers(&mut |_| triggered = true);
            if triggered {
                return Err(ConditionError::NegatedTrigger);
            }
            Ok(Condition::Not(Box::new(inner)))
        } else if self.eat(&["("]) {
            let inner = self.any(depth + 1)?;
            if self.eat(&[")"]) { Ok(inner) } else { Err(self.expected("`)`")) }
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<Condition> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        use Parameter::{Bool, Float, Trigger};
        let name = self.peek();
        let (left, kind) = self.operand()?;
        let signs = [
            ("<", Less),
            ("<=", AtMost),
            ("==", Equal),
            ("=", Equal),
            ("!=", Unequal),
            (">=", AtLeast),
            (">", Greater),
        ];
        let (comparison, (right, other)) =
            match signs.into_iter().find(|(sign, _)| self.eat(&[sign])) {
                Some((_, comparison)) => (comparison, self.operand()?),
                None if matches!(kind, Float(_)) => {
                    return Err(ConditionError::BareNumber { name: name.to_owned() });
                }
                None => (Equal, (Operand::Constant(1.0), Bool(true))),
            };
        match (left, kind, comparison, right, other) {
            (Operand::Parameter(index), Trigger(_), Equal, Operand::Constant(1.0), Bool(_)) => {
                Ok(Condition::Trigger(index))
            }
            (_, Trigger(_), ..) | (.., Trigger(_)) => Err(ConditionError::NegatedTrigger),
            (_, Float(_), _, _, Float(_)) | (_, Bool(_), Equal | Unequal, _, Bool(_)) => {
                Ok(Condition::Compare(left, comparison, right))
            }
            _ => Err(ConditionError::MixedComparison),
        }
    }

    /// An operand, and a value of its kind.
    fn operand(&mut self) -> Result<(Operand, Parameter)> {
        let token = self.peek();
        if token.is_empty() || token.starts_with(|c| OPERATORS.contains(c)) {
            return Err(self.expected("a parameter or a value"));
        }
        self.skip(token);
        let name = ['"', '\'']
            .into_iter()
            .find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote))
            .unwrap_or(token);
        if let Some((index, _, &kind)) = self.parameters.get_full(canonical_name(name).as_ref()) {
            return Ok((Operand::Parameter(index), kind));
        }
        let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
        let value = match (name.to_ascii_lowercase().parse::<bool>(), number(name)) {
            (Ok(on), _) => Parameter::Bool(on),
            (_, Some(number)) => Parameter::Float(number),
            _ if number(&name.replace(',', ".")).is_some() => {
                return Err(ConditionError::DecimalComma { number: name.to_owned() });
            }
            _ => return Err(ConditionError::UnknownParameter { name: name.to_owned() }),
        };
        Ok((Operand::Constant(value.number()), value))
    }

    /// The next token; empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let length = match rest.chars().next() {
            None => 0,
            Some(_)
                if ["<=", ">=", "==", "!=", "&&", "||"].iter().any(|it| rest.starts_with(it)) =>
            {
                2
            }
            Some(first) if OPERATORS.contains(first) => 1,
            Some(quote @ ('"' | '\'')) => rest[1..].find(quote).map_or(rest.len(), |end| end + 2),
            Some(_) => rest
                .find(|c: char| c.is_whitespace() || OPERATORS.contains(c))
                .unwrap_or(rest.len()),
        };
        &rest[..length]
    }

    fn skip(&mut self, token: &str) {
        self.rest = &self.rest.trim_start()[token.len()..];
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        let token = self.peek();
        let found = spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(token));
        if found {
            self.skip(token);
        }
        found
    }

    fn expected(&self, expected: &'static str) -> ConditionError {
        match self.peek() {
            "" => ConditionError::Unfinished { expected },
            found => ConditionError::Unexpected { expected, found: found.to_owned() },
        }
    }
}
