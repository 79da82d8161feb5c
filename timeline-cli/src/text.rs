//! Fits users' text into a given room. What comes out has no control characters.

use timeline_tracks::document::escape_controls;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// How many columns of a terminal a text takes, when each character is placed by itself.
pub(crate) fn columns(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Text for XML or WebVTT, in which `&`, `<` and `>` would be markup.
pub(crate) fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The lines that are not blank, with no space around them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.split(['\n', '\r', '\u{2028}', '\u{2029}']).map(str::trim);
    lines
        .filter(|line| !line.is_empty())
        .map(|line| escape_controls(&line.replace('\t', " ")).into())
}

/// One line of at most this many columns, which ends in an ellipsis if it was cut.
pub(crate) fn fit(text: &str, room: usize) -> String {
    let line = lines(text).collect::<Vec<_>>().join(" ");
    if line.width() <= room {
        return line;
    }
    let mut used = 1;
    let kept = line.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= room
    });
    kept.chain((room > 0).then_some('…')).collect()
}

/// Breaks lines at spaces, or inside a word that is too long by itself.
pub(crate) fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut wrapped = Vec::new();
    for paragraph in lines(text) {
        let (mut line, mut used) = (String::new(), 0);
        for c in paragraph.chars() {
            let width = c.width().unwrap_or(0);
            if c != ' ' && used + width > room && !line.is_empty() {
                let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                wrapped.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
                used = columns(&line);
            }
            line.push(c);
            used += width;
        }
        wrapped.push(line);
    }
    wrapped
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn cut_text_counts_wide_characters_and_its_ellipsis() {
        assert_eq!(
            [fit("walk", 4), fit("walking", 4), fit("歩いて", 4), fit("walk", 0)],
            ["walk", "wal…", "歩…", ""]
        );
    }

    #[test]
    fn lines_break_at_spaces_and_else_inside_words() {
        assert_eq!(
            wrap("to be or\n\nnotwithstanding", 6),
            ["to be", "or", "notwit", "hstand", "ing"]
        );
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(fit("a\x1b[2J\nb", 80), "a\\u{1b}[2J b");
    }
}
