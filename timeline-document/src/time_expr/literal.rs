//! Times that need no names: seconds, milliseconds, frames and timecodes.

use timeline_core::{FrameRate, Speed, Time, TimeError};

use crate::{Problem, quote};

/// `None` if `text` does not have the form of an unsigned literal.
pub(super) fn literal(text: &str, fps: FrameRate) -> Option<Result<Time, Problem>> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let time = if text.contains([':', ';']) { timecode(text, fps)? } else { with_unit(text, fps)? };
    let time = match time {
        Err(TimeError::NotANumber(_)) => return None,
        Ok(time) if !time.is_within_limit() => Err(TimeError::TimeOutOfRange),
        other => other,
    };
    Some(time.map_err(|error| format!("{} is out of range: {error}", quote(text)).into()))
}

/// The usual spelling, such as `12.25`, read in one pass. `None` leaves it to [`literal`].
pub(super) fn plain_seconds(text: &str) -> Option<Time> {
    // Eight digits are within the limit on times, and cannot overflow.
    let (mut digits, mut scale) = (0, None);
    for byte in Some(text).filter(|text| !matches!(*text, "" | ".") && text.len() <= 8)?.bytes() {
        match (byte, scale) {
            (b'0'..=b'9', _) => {
                (digits, scale) = (digits * 10 + i64::from(byte - b'0'), scale.map(|it| it * 10));
            }
            (b'.', None) => scale = Some(1),
            _ => return None,
        }
    }
    let scale: i64 = scale.unwrap_or(1);
    Some(Time::from_flicks((digits * Time::FLICKS_PER_SECOND + scale / 2) / scale))
}

fn timecode(text: &str, fps: FrameRate) -> Option<Result<Time, TimeError>> {
    let mut parts = text.split([':', ';']);
    let mut field = || parts.next().filter(|part| !part.starts_with('+'))?.parse().ok();
    let fields = [field()?, field()?, field()?, field()?];
    parts.next().is_none().then(|| fps.timecode(fields, text.contains(';')))
}

fn with_unit(text: &str, fps: FrameRate) -> Option<Result<Time, TimeError>> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let is =
        |units: &[&str]| units.iter().any(|unit| text[number.len()..].eq_ignore_ascii_case(unit));
    let number = number.trim_end();
    if is(&["", "s", "sec", "secs", "second", "seconds"]) {
        Some(number.parse())
    } else if is(&["ms"]) {
        let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        Some(format!("{digits}e{}", exponent.parse::<i32>().ok()?.saturating_sub(3)).parse())
    } else if is(&["f", "frame", "frames"]) {
        Some(number.parse::<Speed>().map(|frames| fps.length_of(frames)))
    } else {
        None
    }
}
