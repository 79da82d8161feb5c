//! Lines inside `[ ]` and `{ }` that are indented less than YAML 1.2 asks.
//!
//! People write them, and serde_yaml reads them, but the parser of the first pass is strict. That
//! pass is therefore given a copy in which they are indented.

/// The copy, and how many spaces each line gained; `None` if no line needs any.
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

#[derive(Default)]
struct Brackets {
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
                (None, '"' | '\'') if at_value => self.quote = Some(c),
                (None, '&') if at_value => drop(chars.by_ref().find(|c| c.is_whitespace())),
                (None, '[' | '{') if at_value => self.depth += 1,
                (None, ']' | '}') => self.depth = self.depth.saturating_sub(1),
                (None, _) if c.is_whitespace() => {}
                (None, _) => at_value = c == ':' || (c == ',' && self.depth > 0),
            }
            previous = c;
        }
    }
}
