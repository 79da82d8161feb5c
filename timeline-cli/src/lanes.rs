//! What the chart and the terminal view share in drawing tracks.

use std::ops::Range;

use timeline_core::Time;

/// A span of time laid across a width, in pixels or columns.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    from: Time,
    length: Time,
    width: f64,
}

impl Scale {
    /// An empty span is taken to last a second.
    pub fn new(span: Range<Time>, width: f64) -> Self {
        let length = if span.is_empty() { Time::SECOND } else { span.end - span.start };
        Self { from: span.start, length, width: width.max(1.0) }
    }

    pub fn span(self) -> Range<Time> {
        self.from..self.from + self.length
    }

    /// Whether a time is in the span or at its very end.
    pub fn shows(self, time: Time) -> bool {
        (self.from..=self.from + self.length).contains(&time)
    }

    /// Where a time lies; at an edge if it is beyond that.
    pub fn place(self, time: Time) -> f64 {
        (time.clamp(self.from, self.from + self.length) - self.from).fraction_of(self.length)
            * self.width
    }

    pub fn time(self, place: f64) -> Time {
        self.from
            + Time::from_flicks((self.length.flicks() as f64 * place / self.width).round() as i64)
    }

    /// Round times at least `gap` apart, with their labels.
    pub fn ticks(self, gap: f64) -> impl Iterator<Item = (Time, String)> {
        const MILLIS: [i64; 21] = [
            1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 30_000, 60_000,
            120_000, 300_000, 600_000, 1_800_000, 3_600_000,
        ];
        let least = self.time(gap) - self.from;
        let hours =
            (1..7).flat_map(|power| [2, 5, 10].map(|it| it * 10_i64.pow(power - 1) * 3_600_000));
        let step = MILLIS
            .into_iter()
            .chain(hours)
            .map(Time::from_millis)
            .find(|step| *step >= least)
            .unwrap_or(Time::LIMIT);
        let first = (self.from - Time::FLICK).laps(step) + 1;
        (first..=self.span().end.laps(step)).map(move |tick| {
            let seconds = (step * tick).flicks() / Time::FLICKS_PER_SECOND;
            let label = match seconds {
                _ if step < Time::from_secs(15) => format!("{}s", step * tick),
                _ if step < Time::from_secs(3600) => {
                    format!("{}:{:02}", seconds / 60, seconds % 60)
                }
                _ => format!("{}h", seconds / 3600),
            };
            (step * tick, label)
        })
    }
}

#[cfg(test)]
mod test {
    use super::*;

    #[test]
    fn ticks_are_round_times_inside_the_span() {
        let labels = |from, to| {
            let scale = Scale::new(Time::from_millis(from)..Time::from_millis(to), 100.0);
            scale.ticks(30.0).map(|(_, label)| label).collect::<Vec<_>>()
        };
        assert_eq!(labels(0, 10_000), ["0s", "5s", "10s"]);
        assert_eq!(labels(1100, 2600), ["1.5s", "2s", "2.5s"]);
        assert_eq!(labels(0, 90_000), ["0:00", "0:30", "1:00", "1:30"]);
        assert_eq!(labels(0, 315_576_000_000), ["0h", "50000h"]);
    }
}
