use std::time::Duration;

use crate::{Image, Picture};

/// When [`RUN`] pictures in a row take longer than this, the next are coarser.
const SLOW: Duration = Duration::from_millis(55);
/// When as many take less than this, the next are finer.
const QUICK: Duration = Duration::from_millis(14);
const RUN: i32 = 4;
/// From the finest: how much smaller a picture is drawn, and whether it is a draft.
const GRADES: [(usize, bool); 4] = [(1, false), (2, false), (2, true), (4, true)];

/// How finely a live view draws what moves, so that it keeps up. The default is the finest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    grade: usize,
    /// How many pictures in a row have been slow or, if negative, quick.
    trend: i32,
}

impl Detail {
    /// Whether it draws all that [`Picture::draw`] does.
    pub fn is_finest(self) -> bool {
        self.grade == 0
    }

    /// Draws a picture that is to be shown at `size`. The image may be smaller.
    pub fn draw(self, picture: &Picture, size: [usize; 2]) -> Image {
        let (shrink, is_draft) = GRADES[self.grade];
        // A terminal's blocks are too few to spare any.
        let size = size.map(|side| if size[0] < 400 { side } else { side.div_ceil(shrink) });
        if is_draft { picture.draw_draft(size) } else { picture.draw(size) }
    }

    /// Takes account of how long it took to draw one.
    pub fn note(&mut self, took: Duration) {
        self.trend = match took {
            took if took > SLOW => self.trend.max(0) + 1,
            took if took < QUICK => self.trend.min(0) - 1,
            _ => 0,
        };
        // One picture that is as slow as a whole run is enough to go by.
        if self.trend.abs() == RUN || took > SLOW * RUN.unsigned_abs() {
            let step = std::mem::take(&mut self.trend).signum() as isize;
            self.grade = self.grade.saturating_add_signed(step).min(GRADES.len() - 1);
        }
    }
}
