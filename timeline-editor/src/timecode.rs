//! Times as a designer counts them.

use timeline_core::{FrameRate, Time};
use timeline_tracks::document::Value;
pub(crate) use timeline_tracks::document::seconds;

/// The start of the frame that is nearest.
pub(crate) fn nearest_frame(time: Time, fps: FrameRate) -> Time {
    let frame = fps.frame_at(time);
    let (before, after) = (fps.time_of(frame), fps.time_of(frame + 1));
    if time - before < after - time { before } else { after }
}

/// For a ruler: `2s`, `1:05`, or `2s 15f` between seconds.
pub(crate) fn brief(frame: i64, fps: FrameRate) -> String {
    let (s, f) = (frame / fps.nominal(), frame % fps.nominal());
    let seconds = match s {
        ..60 => format!("{s}s"),
        60..3600 => format!("{}:{:02}", s / 60, s % 60),
        _ => format!("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60),
    };
    if f == 0 { seconds } else { format!("{seconds} {f}f") }
}

/// Whether a time can be written exactly in a few digits: as frames, or as milliseconds.
pub(crate) fn is_short(time: Time, fps: FrameRate) -> bool {
    fps.time_of(fps.frame_at(time)) == time || time.wrapped(Time::from_millis(1)) == Time::ZERO
}

/// The time itself if it [is short](is_short), or else the nearest frame.
pub(crate) fn shortened(time: Time, fps: FrameRate) -> Time {
    if is_short(time, fps) { time } else { nearest_frame(time, fps) }
}

/// A time as a file would have it: in seconds, unless only frames are exact.
pub(crate) fn written(time: Time, fps: FrameRate) -> Value {
    let frames = fps.frame_at(time);
    if fps.time_of(frames) == time && time.wrapped(Time::from_millis(1)) != Time::ZERO {
        return format!("{frames}f").as_str().into();
    }
    Value::Number(time.to_string().into())
}
