//! Takes the terminal over, and gives it back however the process ends. Frames are written by a thread
//! of their own, so that a slow terminal holds up no sound.

use std::{
    io::{self, BufWriter, Stdout, Write},
    panic,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use ratatui::{
    backend::{Backend, CrosstermBackend},
    buffer::Buffer,
    crossterm::{
        cursor, execute, queue,
        style::ResetColor,
        terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen},
    },
    layout::Rect,
};

/// Whether the terminal is ours. A panic, a signal and a return may each try to give it back.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Whether it has been wiped since the last frame.
static IS_BLANK: AtomicBool = AtomicBool::new(false);

pub(super) struct Console {
    frames: Sender<(Buffer, Option<Graphic>)>,
    written: Receiver<io::Result<()>>,
    is_busy: bool,
}

/// A picture in one of the terminal's graphics protocols.
#[derive(Clone, PartialEq)]
pub(crate) struct Graphic {
    /// The room that it was made for.
    pub stage: Rect,
    /// The cells that it covers.
    pub cells: Rect,
    /// The escape sequences that draw it at the cursor.
    pub text: Arc<str>,
    /// Those that remove it, where clearing the screen does not.
    pub erase: &'static str,
}

/// What the terminal shows.
struct Shown {
    backend: CrosstermBackend<BufWriter<Stdout>>,
    buffer: Buffer,
    graphic: Option<Graphic>,
}

impl Shown {
    /// Writes only what differs.
    fn replace(&mut self, buffer: Buffer, graphic: Option<Graphic>) -> io::Result<()> {
        // Whoever holds this lock may hand the terminal over, so no frame lands on the shell's screen.
        let _out = io::stdout().lock();
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("the terminal has been given back"));
        }
        let has_moved = |old: &Graphic| graphic.as_ref().is_none_or(|new| new.cells != old.cells);
        if IS_BLANK.swap(false, Ordering::SeqCst)
            || buffer.area != self.buffer.area
            || self.graphic.as_ref().is_some_and(has_moved)
        {
            self.backend.write_all(self.graphic.take().map_or("", |old| old.erase).as_bytes())?;
            queue!(self.backend, Clear(ClearType::All))?;
            self.buffer = Buffer::empty(buffer.area);
        }
        self.backend.draw(self.buffer.diff(&buffer).into_iter())?;
        if let Some(new) = graphic.as_ref().filter(|_| graphic != self.graphic) {
            queue!(self.backend, cursor::MoveTo(new.cells.x, new.cells.y))?;
            self.backend.write_all(new.text.as_bytes())?;
        }
        (self.buffer, self.graphic) = (buffer, graphic);
        Write::flush(&mut self.backend)
    }
}

impl Console {
    pub fn open() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            give_back();
            report(about);
        }));
        #[cfg(unix)]
        guard_signals()?;
        let ((frames, waiting), (done, written)) = (mpsc::channel(), mpsc::channel());
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let mut shown = Shown { backend, buffer: Buffer::default(), graphic: None };
        let write = move || {
            waiting
                .iter()
                .try_for_each(|(buffer, graphic)| done.send(shown.replace(buffer, graphic)))
        };
        thread::Builder::new().name("terminal".into()).spawn(write)?;
        let console = Self { frames, written, is_busy: false };
        take()?;
        Ok(console)
    }

    /// Whether the last frame has been written.
    pub fn is_ready(&mut self) -> io::Result<bool> {
        self.is_busy &= self.written.try_recv().ok().transpose()?.is_none();
        Ok(!self.is_busy)
    }

    /// Starts writing a frame, with a picture over some of its blank cells.
    pub fn show(&mut self, buffer: Buffer, graphic: Option<Graphic>) {
        self.is_busy = self.frames.send((buffer, graphic)).is_ok();
    }

    /// Does what the terminal would for Ctrl-Z, if it were not raw.
    pub fn suspend(&self) {
        #[cfg(unix)]
        let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    let mut out = io::stdout().lock();
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::SeqCst);
    IS_BLANK.store(true, Ordering::SeqCst);
    execute!(out, EnterAlternateScreen, Clear(ClearType::All), cursor::Hide)
}

fn give_back() {
    let mut out = io::stdout().lock();
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // These fail only if the terminal is gone.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(out, ResetColor, LeaveAlternateScreen, cursor::Show);
        let _ = out.flush();
    }
}

/// A thread of its own answers signals, so they work even while a long file loads. Each then has
/// its usual effect, and the shell sees the usual status.
#[cfg(unix)]
fn guard_signals() -> io::Result<()> {
    use signal_hook::{consts::signal::*, iterator::Signals, low_level::emulate_default_handler};

    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    let answer = move || {
        for signal in signals.forever() {
            let _out = io::stdout().lock();
            let was_taken = IS_TAKEN.load(Ordering::SeqCst);
            give_back();
            let _ = emulate_default_handler(signal);
            // Only a process that was stopped and has been continued gets here.
            if was_taken {
                let _ = take();
            }
        }
    };
    thread::Builder::new().name("signals".into()).spawn(answer).map(drop)
}
