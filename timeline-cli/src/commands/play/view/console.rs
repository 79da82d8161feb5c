//! Takes the terminal over, and gives it back however the process ends.

use std::{
    io::{self, BufWriter, Stdout, Write},
    panic,
    sync::atomic::{AtomicBool, Ordering},
};

use ratatui::{
    Frame, Terminal,
    backend::CrosstermBackend,
    crossterm::{
        cursor, execute,
        style::ResetColor,
        terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen},
    },
};

/// Whether the terminal is ours. A panic, a signal and a return may each try to give it back.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Whether it has been wiped since the last frame.
static IS_BLANK: AtomicBool = AtomicBool::new(false);

pub(super) struct Console(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Console {
    pub fn open() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            give_back();
            report(about);
        }));
        #[cfg(unix)]
        guard_signals()?;
        let console = Self(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
            1 << 16,
            io::stdout(),
        )))?);
        take()?;
        Ok(console)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        // Whoever holds this lock may hand the terminal over, so no frame lands on the shell's screen.
        let _out = io::stdout().lock();
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("the terminal has been given back"));
        }
        if IS_BLANK.swap(false, Ordering::SeqCst) {
            // Frames are drawn as changes to the last one, which this forgets.
            self.0.swap_buffers();
        }
        self.0.draw(draw).map(drop)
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
    std::thread::Builder::new().name("signals".into()).spawn(answer).map(drop)
}
