//! Draws pictures on other threads, so that the one that feeds the sound never waits for them. The
//! moments that pass while a picture is being drawn are not drawn.

use std::{
    num::NonZero,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};
use timeline_render::{Detail, Image, Lettering, Picture};
use timeline_tracks::document::Problem;

use crate::picture;

/// No picture is started sooner than this after the last.
const SHORTEST_FRAME: Duration = Duration::from_millis(30);

type Job<T> = Box<dyn FnOnce(&mut Lettering) -> (T, Option<Duration>) + Send>;

pub(super) struct Painter<T> {
    jobs: Sender<Job<T>>,
    done: Receiver<(T, Option<Duration>, Option<Problem>)>,
    is_busy: bool,
    started: Option<Instant>,
    detail: Detail,
}

impl<T: Send + 'static> Painter<T> {
    pub fn new(mut lettering: Lettering) -> Result<Self, ThreadPoolBuildError> {
        let ((jobs, waiting), (finished, done)) = (mpsc::channel::<Job<T>>(), mpsc::channel());
        // Where there are cores to spare, one is left for the sound.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let pool = ThreadPoolBuilder::new()
            .num_threads(if cores > 2 { cores - 1 } else { cores })
            .build()?;
        thread::spawn(move || {
            for job in waiting {
                let missing = lettering.missing().count();
                let (picture, took) = pool.install(|| job(&mut lettering));
                let warning = picture::missing_glyphs(&lettering)
                    .filter(|_| lettering.missing().count() > missing);
                if finished.send((picture, took, warning)).is_err() {
                    break;
                }
            }
        });
        Ok(Self { jobs, done, is_busy: false, started: None, detail: Detail::default() })
    }

    pub fn is_free(&self) -> bool {
        !self.is_busy && self.started.is_none_or(|started| started.elapsed() >= SHORTEST_FRAME)
    }

    /// A picture is coarse only while it `is_moving`.
    pub fn start(
        &mut self,
        picture: Picture,
        size: [usize; 2],
        is_moving: bool,
        finish: impl FnOnce(Image, &Picture, &mut Lettering) -> T + Send + 'static,
    ) {
        let detail = if is_moving { self.detail } else { Detail::default() };
        let job = move |lettering: &mut Lettering| {
            let began = Instant::now();
            let mut image = detail.draw(&picture, size);
            let took = is_moving.then(|| began.elapsed());
            image.flatten([0; 3]);
            let image = if image.size() == size { image } else { image.enlarged(size) };
            (finish(image, &picture, lettering), took)
        };
        self.is_busy = self.jobs.send(Box::new(job)).is_ok();
        self.started = Some(Instant::now());
    }

    /// The finished picture, and a warning of any glyphs that were first missed in it.
    pub fn take(&mut self) -> Option<(T, Option<Problem>)> {
        let (picture, took, warning) = self.done.try_recv().ok()?;
        self.is_busy = false;
        took.into_iter().for_each(|took| self.detail.note(took));
        Some((picture, warning))
    }
}
