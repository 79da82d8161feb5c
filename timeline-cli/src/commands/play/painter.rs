//! Draws pictures on other threads, so that the one that feeds the sound never waits for them. The
//! moments that pass while a picture is being drawn are not drawn.

use std::{
    num::NonZero,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::{Duration, Instant},
};

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};
use timeline_render::{Image, Lettering, Picture};
use timeline_tracks::document::Problem;

use crate::picture;

/// No picture is started sooner than this after the last.
const SHORTEST_FRAME: Duration = Duration::from_millis(30);
/// A run of pictures that take longer than the one makes them coarser, and shorter than the other, finer.
const SLOW: Duration = Duration::from_millis(55);
const QUICK: Duration = Duration::from_millis(14);
const RUN: i32 = 4;
/// From the finest: how much smaller a picture is drawn, and whether it is a draft.
const GRADES: [(usize, bool); 4] = [(1, false), (2, false), (2, true), (4, true)];

type Job<T> = Box<dyn FnOnce(&mut Lettering) -> (T, Option<Duration>) + Send>;

pub(super) struct Painter<T> {
    jobs: Sender<Job<T>>,
    done: Receiver<(T, Option<Duration>, Option<Problem>)>,
    is_busy: bool,
    started: Option<Instant>,
    grade: usize,
    /// How many pictures in a row have been slow or, if negative, quick.
    trend: i32,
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
        Ok(Self { jobs, done, is_busy: false, started: None, grade: 0, trend: 0 })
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
        let (shrink, is_draft) = GRADES[if is_moving { self.grade } else { 0 }];
        // A terminal's blocks are too few to spare any.
        let small = size.map(|side| if size[0] < 400 { side } else { side.div_ceil(shrink) });
        let job = move |lettering: &mut Lettering| {
            let began = Instant::now();
            let mut image = if is_draft { picture.draw_draft(small) } else { picture.draw(small) };
            let took = is_moving.then(|| began.elapsed());
            image.flatten([0; 3]);
            (
                finish(
                    if small == size { image } else { image.enlarged(size) },
                    &picture,
                    lettering,
                ),
                took,
            )
        };
        (self.is_busy, self.started) =
            (self.jobs.send(Box::new(job)).is_ok(), Some(Instant::now()));
    }

    /// The finished picture, and a warning of any glyphs that were first missed in it.
    pub fn take(&mut self) -> Option<(T, Option<Problem>)> {
        let (picture, took, warning) = self.done.try_recv().ok()?;
        self.is_busy = false;
        self.trend = match took {
            Some(took) if took > SLOW => self.trend.max(0) + 1,
            Some(took) if took < QUICK => self.trend.min(0) - 1,
            _ => 0,
        };
        if self.trend.abs() == RUN {
            let step = std::mem::take(&mut self.trend).signum() as isize;
            self.grade = self.grade.saturating_add_signed(step).min(GRADES.len() - 1);
        }
        Some((picture, warning))
    }
}
