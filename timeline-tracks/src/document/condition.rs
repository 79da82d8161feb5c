//! The syntax of conditions, which animators' transitions and sequences' `if` share.

use timeline_core::timeline::Comparison;

const MAX_DEPTH: usize = 32;
const OPERATORS: &str = "()<>=!&|";

/// Why a condition could not be read.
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

/// A name or a value in a condition, without its quotes.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

/// What gives a condition's words their meanings.
pub(crate) trait Grammar {
    type Condition;
    type Error: From<ConditionError>;

    /// A word alone, or compared with another.
    fn compare(
        &mut self,
        left: Word,
        right: Option<(Comparison, Word)>,
    ) -> Result<Self::Condition, Self::Error>;
    fn not(&mut self, inner: Self::Condition) -> Result<Self::Condition, Self::Error>;
    fn all(&mut self, parts: Vec<Self::Condition>) -> Self::Condition;
    fn any(&mut self, parts: Vec<Self::Condition>) -> Self::Condition;
}

/// Reads a whole condition.
pub(crate) fn parse<G: Grammar>(text: &str, grammar: &mut G) -> Result<G::Condition, G::Error> {
    let mut parser = Parser { rest: text, grammar };
    let condition = parser.any(0)?;
    match parser.peek() {
        "" => Ok(condition),
        _ => Err(parser.expected("`and` or `or`").into()),
    }
}

/// Whether a text has nothing that a condition would take for an operator.
pub(crate) fn is_plain_name(text: &str) -> bool {
    let is_operator =
        |word: &str| ["and", "or", "not"].iter().any(|it| it.eq_ignore_ascii_case(word));
    !text.contains(|c| OPERATORS.contains(c)) && !text.split_whitespace().any(is_operator)
}

struct Parser<'a, G> {
    rest: &'a str,
    grammar: &'a mut G,
}

impl<'a, G: Grammar> Parser<'a, G> {
    fn any(&mut self, depth: usize) -> Result<G::Condition, G::Error> {
        let mut parts = vec![self.all(depth)?];
        while self.eat(&["or", "||"]) {
            parts.push(self.all(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.grammar.any(parts) })
    }

    fn all(&mut self, depth: usize) -> Result<G::Condition, G::Error> {
        let mut parts = vec![self.term(depth)?];
        while self.eat(&["and", "&&"]) {
            parts.push(self.term(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.grammar.all(parts) })
    }

    fn term(&mut self, depth: usize) -> Result<G::Condition, G::Error> {
        if depth > MAX_DEPTH {
            Err(ConditionError::TooDeep.into())
        } else if self.eat(&["not", "!"]) {
            let inner = self.term(depth + 1)?;
            self.grammar.not(inner)
        } else if self.eat(&["("]) {
            let inner = self.any(depth + 1)?;
            if self.eat(&[")"]) { Ok(inner) } else { Err(self.expected("`)`").into()) }
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<G::Condition, G::Error> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let signs = [
            ("<", Less),
            ("<=", AtMost),
            ("==", Equal),
            ("=", Equal),
            ("!=", Unequal),
            (">=", AtLeast),
            (">", Greater),
        ];
        let left = self.word()?;
        let right = match signs.into_iter().find(|(sign, _)| self.eat(&[sign])) {
            Some((_, comparison)) => Some((comparison, self.word()?)),
            None => None,
        };
        self.grammar.compare(left, right)
    }

    fn word(&mut self) -> Result<Word<'a>, ConditionError> {
        let token = self.peek();
        if token.is_empty() || token.starts_with(|c| OPERATORS.contains(c)) {
            return Err(self.expected("a parameter or a value"));
        }
        self.skip(token);
        let quoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote));
        Ok(Word { text: quoted.unwrap_or(token), is_quoted: quoted.is_some() })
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
