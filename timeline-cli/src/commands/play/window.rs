//! Play in a window.

use std::{sync::mpsc, thread::sleep};

use minifb::{InputCallback, Key, ScaleMode, Window, WindowOptions};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use timeline_render::{Align, Image, Lettering, TextBox};
use timeline_tracks::document::Problem;

use super::{
    keys::{self, Request},
    live::Live,
    screen,
    session::TICK,
};
use crate::{failure::Failure, picture::PAPER, text};

const SIZE: [usize; 2] = [960, 540];
/// The height of the strip under the picture, and that of the bar at its top.
const STRIP: usize = 30;
const BAR: usize = 3;

/// The keys that type no character.
const NAMED_KEYS: [(Key, KeyCode); 8] = [
    (Key::Left, KeyCode::Left),
    (Key::Right, KeyCode::Right),
    (Key::Home, KeyCode::Home),
    (Key::End, KeyCode::End),
    (Key::Enter, KeyCode::Enter),
    (Key::NumPadEnter, KeyCode::Enter),
    (Key::Escape, KeyCode::Esc),
    (Key::F1, KeyCode::F(1)),
];

/// What is written around the picture.
struct Overlay {
    status: String,
    prompt: String,
    /// The help or an error.
    popup: Option<String>,
    /// How far the playhead is through the sequence, from 0 to 1.
    progress: f64,
}

/// Passes on each key as it comes, so that a quick tap is not missed. Characters are as the keyboard's layout gives them.
struct Keyboard {
    pressed: mpsc::Sender<KeyEvent>,
    modifiers: KeyModifiers,
}

impl Keyboard {
    fn press(&self, code: Option<KeyCode>) {
        // This fails only once play has ended.
        let _ = code.map(|code| self.pressed.send(KeyEvent::new(code, self.modifiers)));
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        self.press(char::from_u32(code).filter(|c| !c.is_control()).map(KeyCode::Char));
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        if matches!(key, Key::LeftShift | Key::RightShift) {
            self.modifiers.set(KeyModifiers::SHIFT, is_down);
        }
        self.press(NAMED_KEYS.iter().find(|named| is_down && named.0 == key).map(|named| named.1));
    }
}

/// Plays until the viewer quits or closes the window. A picture is its pixels and its size.
pub(super) fn play(mut live: Live<(Vec<u32>, [usize; 2])>) -> Result<(), Failure> {
    let title = format!("{} - timeline", text::fit(live.session.run.sequence().name(), 80));
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::Center, ..Default::default() };
    let mut window = Window::new(&title, SIZE[0], SIZE[1] + STRIP, options).map_err(|error| {
        let cause = match error {
            minifb::Error::WindowCreate(cause) => cause,
            other => other.to_string(),
        };
        let hint = "on Linux it needs X11 or XWayland; without `--window` it plays in the terminal";
        Problem::new(format!("cannot open a window: {cause}")).with_hint(hint)
    })?;
    let (pressed, typed) = mpsc::channel();
    window.set_input_callback(Box::new(Keyboard { pressed, modifiers: KeyModifiers::NONE }));
    window.set_target_fps(0);
    while window.is_open() {
        live.tick();
        match live.painted() {
            Some((pixels, [width, height])) => {
                window.update_with_buffer(&pixels, width, height).map_err(Failure::input)?;
            }
            None => window.update(),
        }
        let size = <[usize; 2]>::from(window.get_size()).map(|side| side.clamp(2 * STRIP, 8192));
        let overlay = Overlay::of(&live);
        let picture_size = live.screen.fit([size[0], size[1] - STRIP]);
        live.paint(picture_size, move |mut image, picture, lettering| {
            lettering.captions(&mut image, &picture.captions);
            (overlay.around(&image, size, lettering).to_xrgb(), size)
        });

        for key in typed.try_iter() {
            if keys::press(key, &mut live.session.run, &mut live.screen) == Some(Request::Quit) {
                return Ok(());
            }
        }
        sleep(TICK / 2);
    }
    Ok(())
}

impl Overlay {
    fn of<T>(live: &Live<T>) -> Self {
        let (screen, run) = (&live.screen, &live.session.run);
        let help = || keys::HELP.iter().filter(|it| !keys::FOR_TERMINAL.contains(&it.0));
        let help = screen
            .shows_help
            .then(|| help().map(|(keys, what)| format!("{keys}  ·  {what}\n")).collect());
        Self {
            status: screen::status_line(run),
            prompt: screen::prompt_line(screen, run),
            popup: help.or_else(|| screen.fault.clone()),
            progress: run.director().time().as_secs_f64() / run.sequence().duration().as_secs_f64(),
        }
    }

    fn around(
        &self,
        picture: &Image,
        [width, height]: [usize; 2],
        lettering: &mut Lettering,
    ) -> Image {
        let (mut all, top) = (Image::filled([width, height], PAPER), height - STRIP);
        all.paste(picture, [(width - picture.size()[0]) / 2, (top - picture.size()[1]) / 2]);
        let played = (self.progress.clamp(0.0, 1.0) * width as f64) as usize;
        all.paste(&Image::filled([played, BAR], [240, 180, 70, 255]), [0, top]);
        let plain = TextBox { plate: [0; 4], ..TextBox::new(13.0, [width * 2 / 5, 0]) };
        all.paste(lettering.text(&self.status, plain), [0, top + 2 * BAR]);
        let room = [width - plain.room[0], 0];
        let prompt = TextBox { room, align: Align::Right, colour: [232, 214, 160, 255], ..plain };
        all.paste(lettering.text(&self.prompt, prompt), [plain.room[0], top + 2 * BAR]);
        if let Some(popup) = &self.popup {
            let setting = TextBox::new(15.0, [width - STRIP, top - STRIP]);
            all.paste(lettering.text(popup, setting), [STRIP / 2; 2]);
        }
        all
    }
}
