//! Writes a length of time exactly, in the unit of an older one where that can be done.

use timeline_core::{FrameRate, Time};

use crate::document::TimeExpr;

/// The number, and the unit with any space before it.
fn split(old: &str) -> (&str, &str) {
    old.split_at(old.trim_end_matches(char::is_alphabetic).trim_end().len())
}

fn is_unit(unit: &str, start: &str) -> bool {
    unit.trim().to_ascii_lowercase().starts_with(start)
}

pub(super) fn counts_frames(term: &str) -> bool {
    term.trim().starts_with(|c: char| c.is_ascii_digit())
        && (term.contains([':', ';']) || is_unit(split(term.trim()).1, "f"))
}

/// `time` is not negative, and `old` has no sign.
pub(super) fn respell(old: &str, time: Time, fps: FrameRate) -> String {
    let (number, unit) = split(old);
    // `1.50` is in a column of others like it; `1.5` only has the digits that it needs.
    let padded = number.split_once('.').filter(|(_, digits)| digits.ends_with('0'));
    let least = padded.map_or(0, |(_, digits)| digits.len().min(9) as u32);
    let written = |per_second: (i64, i64), most: u32, unit: &str| {
        let is_exact = |text: &String| TimeExpr::new(text).as_literal(fps) == Some(time);
        let least = if unit == split(old).1 { least } else { 0 };
        (least..=most.max(least))
            .map(|digits| decimal(time, per_second, digits) + unit)
            .find(is_exact)
    };
    let frames = (fps.ratio().numerator(), fps.ratio().denominator());
    let is_seconds = !counts_frames(old) && !is_unit(unit, "ms");
    let own = if old.contains([':', ';']) {
        timecode(time, fps, old)
    } else if is_unit(unit, "f") {
        written(frames, 3, unit)
    } else if is_seconds {
        written((1, 1), 6, unit)
    } else {
        written((1000, 1), 3, unit)
    };
    let seconds = if is_seconds { unit } else { "" };
    own.or_else(|| written(frames, 0, "f"))
        .or_else(|| written((1, 1), 10, seconds))
        .unwrap_or_else(|| time.to_string())
}

/// `time` as a count of units, rounded to `digits` decimals.
fn decimal(time: Time, (units, seconds): (i64, i64), digits: u32) -> String {
    let scale = 10_i128.pow(digits);
    let divisor = i128::from(Time::FLICKS_PER_SECOND) * i128::from(seconds);
    let scaled = (i128::from(time.flicks()) * i128::from(units)).saturating_mul(scale);
    let count = scaled.saturating_add(divisor / 2) / divisor;
    match digits as usize {
        0 => count.to_string(),
        width => format!("{}.{:0width$}", count / scale, count % scale),
    }
}

/// With the separators of `old`, if `time` is the start of a frame.
fn timecode(time: Time, fps: FrameRate, old: &str) -> Option<String> {
    let frame = Some(fps.frame_at(time)).filter(|&frame| fps.time_of(frame) == time)?;
    let fields = fps.timecode_of(frame, old.contains(';'));
    let parts = old.split_inclusive([':', ';']).zip(fields).map(|(part, field)| {
        let width = part.trim_end_matches([':', ';']).len();
        format!("{field:0width$}{}", &part[width..])
    });
    Some(parts.collect())
}
