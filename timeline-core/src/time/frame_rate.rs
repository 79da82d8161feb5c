//! Frames and timecode.

use std::fmt;
use std::str::FromStr;

use super::{Speed, Time, TimeError};

/// Frames per second as an exact ratio, above 0 and at most 10,000. The default is 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameRate(Speed);

impl FrameRate {
    /// `frames` in `seconds`, such as 30000 in 1001.
    ///
    /// # Errors
    /// The rate is not in (0, 10,000].
    pub fn new(frames: i64, seconds: i64) -> Result<Self, TimeError> {
        let rate = Speed::new(frames, seconds).map_err(|_| TimeError::FrameRateOutOfRange)?;
        if rate <= Speed::ZERO || rate > Speed::whole(10_000) {
            return Err(TimeError::FrameRateOutOfRange);
        }
        Ok(Self(rate))
    }

    /// The frames in a second, exactly.
    pub fn ratio(self) -> Speed {
        self.0
    }

    /// The frames in a second, as a float.
    pub fn as_f64(self) -> f64 {
        self.0.as_f64()
    }

    /// The first instant of a frame.
    pub fn time_of(self, frame: i64) -> Time {
        let scaled = (i128::from(frame) * i128::from(Time::FLICKS_PER_SECOND))
            .saturating_mul(i128::from(self.0.denominator()))
            .max(-i128::MAX);
        Time::from_wide(-(-scaled).div_euclid(i128::from(self.0.numerator())))
    }

    /// The length of a number of frames that need not be whole.
    pub fn length_of(self, frames: Speed) -> Time {
        let whole = frames.numerator().div_euclid(frames.denominator());
        let part = frames.numerator().rem_euclid(frames.denominator()) as f64
            / frames.denominator() as f64;
        self.time_of(whole) + Time::from_secs_f64(part / self.as_f64())
    }

    /// The frame that holds an instant.
    pub fn frame_at(self, time: Time) -> i64 {
        let scaled = i128::from(time.flicks()) * i128::from(self.0.numerator());
        scaled.div_euclid(i128::from(self.0.denominator()) * i128::from(Time::FLICKS_PER_SECOND))
            as i64
    }

    /// The frames in one second of timecode: 30 at 29.97.
    pub fn nominal(self) -> i64 {
        (self.0.numerator() - 1) / self.0.denominator() + 1
    }

    /// The label of a frame, as [`timecode`](Self::timecode) takes it. One before the first has the first's.
    pub fn timecode_of(self, frame: i64, drop_frame: bool) -> [i64; 4] {
        let (nominal, mut label) = (self.nominal(), frame.max(0));
        if drop_frame {
            // Each minute but every tenth skips its first labels.
            let dropped = nominal / 15;
            let (minute, ten_minutes) = (nominal * 60 - dropped, nominal * 600 - 9 * dropped);
            let minutes = ((label % ten_minutes - dropped) / minute).max(0);
            label += dropped * (9 * (label / ten_minutes) + minutes);
        }
        let seconds = label / nominal;
        [seconds / 3600, seconds / 60 % 60, seconds % 60, label % nominal]
    }

    /// `HH:MM:SS:FF`, without dropped frames, for the frame that holds an instant.
    pub fn spell_timecode(self, time: Time) -> String {
        self.timecode_of(self.frame_at(time), false).map(|field| format!("{field:02}")).join(":")
    }

    /// The first instant of the frame labelled `[hours, minutes, seconds, frames]`.
    ///
    /// # Errors
    /// A field is out of range, the rate has no drop-frame form, or drop-frame skips that label.
    pub fn timecode(self, fields: [u32; 4], drop_frame: bool) -> Result<Time, TimeError> {
        let [hours, minutes, seconds, frames] = fields.map(i64::from);
        let nominal = self.nominal();
        let refuse = |cause: String| Err(TimeError::Timecode(cause));
        if minutes > 59 || seconds > 59 {
            return refuse("a timecode's minutes and seconds must be below 60".to_owned());
        }
        if frames >= nominal {
            return refuse(format!("a timecode's frames must be below {nominal} at {self} fps"));
        }
        let all_minutes = hours * 60 + minutes;
        let mut frame = (all_minutes * 60 + seconds) * nominal + frames;
        if drop_frame {
            if nominal % 30 != 0 || Self::new(nominal * 1000, 1001) != Ok(self) {
                return refuse(format!(
                    "drop-frame timecode (`;`) needs 29.97 or 59.94 fps, not {self}"
                ));
            }
            let dropped = nominal / 15;
            if seconds == 0 && minutes % 10 != 0 && frames < dropped {
                return refuse(format!(
                    "drop-frame timecode skips the first {dropped} frames of this minute"
                ));
            }
            frame -= dropped * (all_minutes - all_minutes / 10);
        }
        Some(self.time_of(frame))
            .filter(|time| time.is_within_limit())
            .ok_or(TimeError::TimeOutOfRange)
    }
}

impl Default for FrameRate {
    fn default() -> Self {
        Self(Speed::whole(60))
    }
}

/// Reads `30` or `30000/1001`. The rounded NTSC rates, such as `29.97` and `23.976`, mean their exact ratios.
impl FromStr for FrameRate {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let rate: Speed = text.parse().map_err(|error| match error {
            TimeError::RatioOutOfRange => TimeError::FrameRateOutOfRange,
            other => other,
        })?;
        let ntsc = [24_000, 30_000, 48_000, 60_000, 120_000].into_iter().find(|&frames| {
            !text.contains('/') && (rate.as_f64() - frames as f64 / 1001.0).abs() < 0.005
        });
        match ntsc {
            Some(frames) => Self::new(frames, 1001),
            None => Self::new(rate.numerator(), rate.denominator()),
        }
    }
}

/// Frames per second, to three decimals at most.
impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (libm::round(self.as_f64() * 1000.0) / 1000.0).fmt(f)
    }
}
