//! Play in a terminal: the loop that joins a live run, the keys and the screen.

mod console;
mod graphics;

use std::time::{Duration, Instant};

use ratatui::{
    buffer::Buffer,
    crossterm::{
        event::{self, Event, KeyCode, KeyEvent, KeyEventKind},
        terminal,
    },
    layout::Rect,
};
use timeline_render::Image;

use super::{
    keys::{self, Request},
    live::Live,
    screen::{self, ColourDepth},
    session::TICK,
};
use crate::failure::Failure;
use console::{Console, Graphic};
pub(super) use graphics::Graphics;

const REDRAW: Duration = Duration::from_millis(33);

/// A picture made ready for the terminal.
pub(super) enum Painted {
    Blocks(Image),
    Graphic(Graphic),
}

/// Plays until the viewer quits. Without `graphics` the terminal's best is found out.
pub(super) fn play(mut live: Live<Painted>, graphics: Option<Graphics>) -> Result<(), Failure> {
    live.screen.colour_depth = ColourDepth::of_terminal();
    let mut console = Console::open()?;
    let (graphics, typed) = graphics.map_or_else(Graphics::detect, |chosen| (chosen, Vec::new()));
    let mut pressed: Vec<KeyEvent> = typed.into_iter().map(|c| KeyCode::Char(c).into()).collect();
    let (mut drawn, mut graphic) = (None::<Instant>, None);
    loop {
        live.tick();
        match live.painted() {
            Some(Painted::Blocks(image)) => live.screen.picture = Some(image),
            Some(Painted::Graphic(new)) => graphic = Some(new),
            None => {}
        }
        if console.is_ready()? && drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW) {
            let (columns, rows) = terminal::size()?;
            let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
            // Text cannot be written over a graphic, so blocks stand in while the help or an error shows.
            let screen = &mut live.screen;
            screen.has_graphic =
                graphics != Graphics::Blocks && !screen.shows_help && screen.fault.is_none();
            screen::draw(&mut buffer, screen, &live.session.run);
            graphic.take_if(|it| !screen.has_graphic || it.stage != screen.stage);
            console.show(buffer, graphic.clone());
            drawn = Some(Instant::now());
            paint(&mut live, graphics);
        }
        // Held keys come faster than a slow terminal draws, so all that wait are taken together.
        let mut patience = TICK;
        while pressed.len() < 64 && event::poll(std::mem::take(&mut patience))? {
            if let Event::Key(key) = event::read()? {
                pressed.push(key);
            }
        }
        for key in pressed.drain(..).filter(|key| key.kind != KeyEventKind::Release) {
            match keys::press(key, &mut live.session.run, &mut live.screen) {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Suspend) => console.suspend(),
                None => {}
            }
        }
    }
}

fn paint(live: &mut Live<Painted>, graphics: Graphics) {
    let stage = live.screen.stage;
    if stage.is_empty() {
        return;
    }
    if live.screen.has_graphic {
        let (cells, size) = graphics.place(&live.screen);
        live.paint(size, move |mut image, picture, lettering| {
            lettering.captions(&mut image, &picture.captions);
            Painted::Graphic(graphics.encode(&image, stage, cells))
        });
    } else {
        let size = live.screen.fit([stage.width.into(), 2 * usize::from(stage.height)]);
        live.paint(size, |image, _, _| Painted::Blocks(image));
    }
}
