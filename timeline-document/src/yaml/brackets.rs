//! A rough and quick reading of the text, which follows only brackets, quotes and comments.

/// Indents the lines inside `[ ]` and `{ }` that are indented less than YAML 1.2 asks. People write
/// them, and serde_yaml reads them, but saphyr-parser is strict.
///
/// Returns the copy, and how many spaces each line gained; `None` if no line needs any.
pub(super) fn indent(text: &str) -> Option<(String, Vec<u32>)> {
    // Bounds the copy's size, and is deeper than anyone indents.
    const MOST: usize = 32;
    let (mut copy, mut gained) = (String::with_capacity(text.len()), Vec::new());
    let mut state = Brackets::default();
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let is_inside = state.depth > 0 && !line.trim().is_empty();
        let spaces =
            if is_inside { (state.block_column + 1).saturating_sub(indent).min(MOST) } else { 0 };
        copy.extend(std::iter::repeat_n(' ', spaces));
        copy.push_str(line);
        gained.push(spaces as u32);
        state.follow(line);
    }
    (copy.len() > text.len()).then_some((copy, gained))
}

/// The line, from 1, by which more than `limit` scalars and brackets have begun. This refuses a huge
/// file far sooner than a parser would.
pub(super) fn line_past(text: &str, limit: u64) -> Option<u32> {
    let mut state = Brackets::default();
    let is_past = |&(_, line): &(u32, &str)| {
        state.follow(line);
        state.nodes > limit
    };
    (1..).zip(text.lines()).find(is_past).map(|(number, _)| number)
}

#[derive(Default)]
struct Brackets {
    nodes: u64,
    depth: usize,
    quote: Option<char>,
    /// The column of the last key or `-` outside brackets.
    block_column: usize,
}

impl Brackets {
    fn follow(&mut self, line: &str) {
        let content = line.trim_start_matches([' ', '-']);
        if self.depth == 0 {
            self.quote = None;
            self.block_column = line.len() - content.len();
        }
        let (mut at_value, mut previous) = (true, ' ');
        let mut chars = content.chars();
        while let Some(c) = chars.next() {
            match (self.quote, c) {
                (Some('"'), '\\') => drop(chars.next()),
                (Some(quote), _) => self.quote = Some(quote).filter(|&quote| quote != c),
                (None, '#') if previous.is_whitespace() => return,
                (None, _) if c.is_whitespace() => {}
                (None, '&') if at_value => drop(chars.by_ref().find(|c| c.is_whitespace())),
                (None, ']' | '}') => self.depth = self.depth.saturating_sub(1),
                (None, ',') if self.depth > 0 => at_value = true,
                (None, ':') => {
                    at_value = previous == '"' || chars.as_str().starts_with([' ', '\t'])
                }
                (None, _) if at_value => {
                    self.nodes += 1;
                    at_value = matches!(c, '[' | '{');
                    self.depth += usize::from(at_value);
                    self.quote = matches!(c, '"' | '\'').then_some(c);
                }
                (None, _) => {}
            }
            previous = c;
        }
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn count_leaves_out_what_is_in_quotes_comments_and_plain_text() {
        let text = "a: [1, 'x, y', { \"b\":2 }] # c, [d]\ne: it's 00:01, [f]\n";
        assert_eq!(
            [6, 7, 8, 9].map(|limit| line_past(text, limit)),
            [Some(1), Some(2), Some(2), None]
        );
    }
}
