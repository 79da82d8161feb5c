//! The protocols by which a terminal shows real pixels.

use std::{env, fmt::Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use clap::ValueEnum;
use ratatui::{crossterm::terminal, layout::Rect};
use timeline_render::{Image, Palette};

use super::console::Graphic;
use crate::commands::play::screen::Screen;

/// A terminal that scales a picture to its cells is sent none wider than this.
const WIDEST: usize = 960;
/// The size of a cell, where the terminal does not say.
const USUAL_CELL: [usize; 2] = [10, 20];

/// How a terminal is sent the picture.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Graphics {
    /// The protocol of kitty and Ghostty.
    Kitty,
    /// The protocol of iTerm2 and WezTerm.
    Iterm,
    /// Sixels, as in foot, Konsole and xterm.
    Sixel,
    /// Coloured half blocks, which any terminal shows.
    Blocks,
}

impl Graphics {
    /// The best that the terminal has, and what the viewer typed while it was asked. It must be raw.
    pub fn detect() -> (Self, Vec<char>) {
        match Self::named_by(|name| env::var(name).unwrap_or_default()) {
            Some(graphics) => (graphics, Vec::new()),
            // Sixels are not scaled, so they are of use only where the size of a cell is known.
            None if cell_size().is_some() => from_reply(&ask_for_attributes()),
            None => (Self::Blocks, Vec::new()),
        }
    }

    fn named_by(variable: impl Fn(&str) -> String) -> Option<Self> {
        let (term, program) = (variable("TERM"), variable("TERM_PROGRAM"));
        // A multiplexer passes on the variables of the terminal around it, but not its graphics.
        let is_multiplexed =
            ["TMUX", "STY", "ZELLIJ"].iter().any(|name| !variable(name).is_empty());
        if is_multiplexed || term.starts_with("screen") || term.starts_with("tmux") {
            Some(Self::Blocks)
        } else if term.contains("kitty") || term.contains("ghostty") || program == "ghostty" {
            Some(Self::Kitty)
        } else if ["iTerm.app", "WezTerm", "mintty"].contains(&&*program)
            || variable("LC_TERMINAL") == "iTerm2"
        {
            Some(Self::Iterm)
        } else {
            None
        }
    }

    /// The cells in the middle of the screen's stage that the picture fills, and its size in pixels.
    pub(super) fn place(self, screen: &Screen) -> (Rect, [usize; 2]) {
        let (stage, cell) = (screen.stage, cell_size().unwrap_or(USUAL_CELL));
        let [width, height] =
            screen.fit([usize::from(stage.width) * cell[0], usize::from(stage.height) * cell[1]]);
        let (columns, rows) = ((width / cell[0]).max(1), (height / cell[1]).max(1));
        let left = stage.x + (stage.width - columns as u16) / 2;
        let top = stage.y + (stage.height - rows as u16) / 2;
        let cells = Rect::new(left, top, columns as u16, rows as u16);
        let [width, height] = [columns * cell[0], rows * cell[1]];
        match self {
            // A band of sixels is six pixels high, and a terminal fills a partial one.
            Self::Sixel => (cells, [width, (height / 6 * 6).max(6)]),
            _ => (cells, [width.min(WIDEST), (height * width.min(WIDEST) / width).max(1)]),
        }
    }

    /// The escape sequences that draw an image over some cells, from their top left.
    pub(super) fn encode(self, image: &Image, stage: Rect, cells: Rect) -> Graphic {
        let (mut png, Rect { width, height, .. }) = (Vec::new(), cells);
        if self != Self::Sixel {
            // Writing to memory does not fail.
            let _ = image.write_png_quickly(&mut png);
        }
        let (data, mut text) = (STANDARD.encode(&png), String::new());
        match self {
            Self::Kitty => {
                // The same ids replace the last picture. `C` keeps the cursor still, and `q` asks for no reply.
                let mut keys = format!("a=T,f=100,i=1,p=1,C=1,c={width},r={height},");
                for start in (0..data.len()).step_by(4096) {
                    let (end, keys) = ((start + 4096).min(data.len()), std::mem::take(&mut keys));
                    let has_more = u8::from(end < data.len());
                    let _ =
                        write!(text, "\x1b_G{keys}q=2,m={has_more};{}\x1b\\", &data[start..end]);
                }
            }
            Self::Iterm => {
                let keys = format!(
                    "size={};width={width};height={height};preserveAspectRatio=0",
                    png.len()
                );
                text = format!("\x1b]1337;File=inline=1;{keys}:{data}\x07");
            }
            Self::Sixel => text = sixels(image),
            Self::Blocks => {}
        }
        let erase = if self == Self::Kitty { "\x1b_Ga=d,d=I,i=1,q=2\x1b\\" } else { "" };
        Graphic { stage, cells, text: text.into(), erase }
    }
}

fn cell_size() -> Option<[usize; 2]> {
    let size = terminal::window_size().ok()?;
    let cell = [size.width.checked_div(size.columns)?, size.height.checked_div(size.rows)?];
    (!cell.contains(&0)).then(|| cell.map(usize::from))
}

/// Asks for the primary device attributes, which every terminal gives, and returns all that is read up to them.
#[cfg(unix)]
fn ask_for_attributes() -> String {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::io::{self, IsTerminal, Write};

    let (input, mut read) = (io::stdin(), String::new());
    let ask = || io::stdout().write_all(b"\x1b[c").and_then(|()| io::stdout().flush());
    if !input.is_terminal() || ask().is_err() {
        return read;
    }
    let (patience, mut byte) = (Timespec { tv_sec: 0, tv_nsec: 300_000_000 }, [0]);
    while !(read.contains("\x1b[?") && read.ends_with('c'))
        && read.len() < 1000
        && poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&patience)) == Ok(1)
        && rustix::io::read(&input, &mut byte) == Ok(1)
    {
        read.push(byte[0].into());
    }
    read
}

#[cfg(not(unix))]
fn ask_for_attributes() -> String {
    String::new()
}

/// Attribute 4 is sixels. Plain characters before the reply were typed.
fn from_reply(read: &str) -> (Graphics, Vec<char>) {
    let typed = read.chars().take_while(|c| c.is_ascii() && !c.is_control()).collect();
    let attributes = read.split_once("\x1b[?").map_or("", |(_, reply)| reply.trim_end_matches('c'));
    let has_sixels = attributes.split(';').skip(1).any(|it| it == "4");
    (if has_sixels { Graphics::Sixel } else { Graphics::Blocks }, typed)
}

/// Each band of six rows is drawn once for each of its colours, with runs counted.
fn sixels(image: &Image) -> String {
    let ([width, height], (colours, indices)) =
        (image.size(), Palette::new().reduce(image.pixels()));
    let mut text = format!("\x1bP0;1q\"1;1;{width};{height}");
    for (index, colour) in colours.iter().enumerate() {
        let [red, green, blue] = colour.map(|part| (u32::from(part) * 100 + 127) / 255);
        let _ = write!(text, "#{index};2;{red};{green};{blue}");
    }
    let mut columns = vec![Vec::<u8>::new(); colours.len()];
    for (band, rows) in indices.chunks(6 * width).enumerate() {
        text += if band > 0 { "-" } else { "" };
        for (place, &index) in rows.iter().enumerate() {
            let (own, x) = (&mut columns[usize::from(index)], place % width);
            own.resize(own.len().max(x + 1), 0);
            own[x] |= 1 << (place / width);
        }
        for (index, own) in columns.iter_mut().enumerate().filter(|(_, own)| !own.is_empty()) {
            let _ = write!(text, "#{index}");
            for run in own.chunk_by(|a, b| a == b) {
                match (run.len(), char::from(b'?' + run[0])) {
                    (count @ ..=3, sixel) => text.extend(std::iter::repeat_n(sixel, count)),
                    (count, sixel) => drop(write!(text, "!{count}{sixel}")),
                }
            }
            text.push('$');
            own.clear();
        }
    }
    text + "\x1b\\"
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn variables_name_a_protocol_unless_a_multiplexer_is_between() {
        let named = |set: &[(&str, &str)]| {
            Graphics::named_by(|name| {
                set.iter().find(|it| it.0 == name).map_or("", |it| it.1).into()
            })
        };
        assert_eq!(named(&[("TERM", "xterm-kitty")]), Some(Graphics::Kitty));
        assert_eq!(named(&[("TERM_PROGRAM", "WezTerm")]), Some(Graphics::Iterm));
        assert_eq!(named(&[("LC_TERMINAL", "iTerm2"), ("TMUX", "/tmp/t")]), Some(Graphics::Blocks));
        assert_eq!(named(&[("TERM", "xterm-256color")]), None);
    }

    #[test]
    fn reply_tells_of_sixels_and_keeps_what_was_typed_before_it() {
        assert_eq!(from_reply("q \x1b[?62;4;22c"), (Graphics::Sixel, vec!['q', ' ']));
        assert_eq!(from_reply("\x1b[?4;14;24c"), (Graphics::Blocks, vec![]));
        assert_eq!(from_reply("s"), (Graphics::Blocks, vec!['s']));
    }

    #[test]
    fn sixels_hold_each_colours_columns_band_by_band() {
        let mut image = Image::filled([5, 7], [255, 0, 0, 255]);
        image.pixels_mut()[5 + 4] = [0, 0, 255, 255];
        // `~` is all six rows, `A` the second alone, `|` all but that, and `@` the first alone.
        let body = "#0;2;0;0;0#1;2;100;0;0#2;2;0;0;100#1!4~|$#2!4?A$-#1!5@$";
        assert_eq!(sixels(&image), format!("\x1bP0;1q\"1;1;5;7{body}\x1b\\"));
    }

    #[test]
    fn kitty_gets_a_png_in_chunks_of_which_the_last_says_so() {
        let mut image = Image::filled([90, 60], [0, 0, 0, 255]);
        for (place, pixel) in (0_u32..).zip(image.pixels_mut()) {
            pixel[..3]
                .copy_from_slice(&place.pow(2).wrapping_mul(2_654_435_761).to_be_bytes()[..3]);
        }
        let cells = Rect::new(1, 2, 9, 3);
        let text = Graphics::Kitty.encode(&image, cells, cells).text;
        let chunks: Vec<_> =
            text.split_terminator("\x1b\\").map(|it| it.split_once(';').unwrap()).collect();
        assert_eq!(chunks[0].0, "\x1b_Ga=T,f=100,i=1,p=1,C=1,c=9,r=3,q=2,m=1");
        assert_eq!(chunks.last().unwrap().0, "\x1b_Gq=2,m=0");
        let mut png = Vec::new();
        image.write_png_quickly(&mut png).unwrap();
        assert_eq!(STANDARD.decode(chunks.iter().map(|it| it.1).collect::<String>()).unwrap(), png);
    }
}
