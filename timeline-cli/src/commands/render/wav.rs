//! A run's sound as a WAV file, written as it is mixed.

use std::io::Write;
use std::ops::Range;

use timeline_core::Time;
use timeline_tracks::document::Problem;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::audio::{AudioDriver, AudioSink, Clipping};

use super::take;
use crate::failure::Failure;
use crate::terminal;

const FRAME_BYTES: u32 = 8;
const HEADER_BYTES: u32 = 58;
const STEP: Time = Time::from_millis(250);
/// A part of a run is mixed from the run's start, for the sake of its effects, but not from further
/// back than this.
const LONGEST_LEAD_IN: Time = Time::from_secs(3600);

pub(super) fn write(
    mut run: Run,
    clock: Range<Time>,
    rate: u32,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (sink, mut recording) = AudioSink::offline(rate).map_err(Failure::usage)?;
    out.write_all(&header(recording.frame_at(clock.end) - recording.frame_at(clock.start), rate)?)?;

    let lead_in = (clock.start - LONGEST_LEAD_IN).max(Time::ZERO);
    while run.clock() < lead_in {
        let next = lead_in.min(run.clock() + LONGEST_LEAD_IN);
        take::advance(&mut run, next)?;
    }
    if let Some(driver) = run.stage_mut().driver_mut::<AudioDriver>() {
        driver.attach(sink);
    }
    let progress = terminal::progress("mixing", (clock.end - lead_in).flicks() as u64);
    let (mut samples, mut bytes) = (Vec::new(), Vec::new());
    for (until, is_kept) in [(clock.start, false), (clock.end, true)] {
        recording.take_clipping();
        while run.clock() < until {
            let next = until.min(run.clock() + STEP);
            take::advance(&mut run, next)?;
            if let Some(error) = recording.take_error() {
                return Err(Failure::input(error));
            }
            samples.clear();
            recording.take_into(&mut samples);
            if is_kept {
                bytes.clear();
                bytes.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
                out.write_all(&bytes)?;
            }
            progress.set_position((run.clock() - lead_in).flicks() as u64);
        }
    }
    drop(progress);
    if let Some(Clipping { first, peak, .. }) = recording.take_clipping() {
        let excess = 20.0 * peak.log10();
        let problem = format!(
            "clipping at {:.3} s: the mix peaks {excess:.2} dB over full scale",
            first.as_secs_f64()
        );
        terminal::warn(
            Problem::new(problem).with_hint("lower a `volume`, or put a compressor on a bus"),
        );
    }
    Ok(())
}

/// The length is known beforehand, so the file never has to be sought in.
fn header(frames: i64, rate: u32) -> Result<Vec<u8>, Failure> {
    const IEEE_FLOAT: u16 = 3;
    let most = (u32::MAX - HEADER_BYTES) / FRAME_BYTES;
    let frames = u32::try_from(frames).ok().filter(|&frames| frames <= most).ok_or_else(|| {
        let problem = format!(
            "the WAV would be past the limit of 4 GiB, which is {} s at {rate} Hz",
            most / rate
        );
        Problem::new(problem).with_hint("render it in parts with --from and --to")
    })?;
    let (long, short) = (u32::to_le_bytes, u16::to_le_bytes);
    let data_bytes = frames * FRAME_BYTES;
    let fields: &[&[u8]] = &[
        b"RIFF",
        &long(HEADER_BYTES - 8 + data_bytes),
        b"WAVE",
        b"fmt ",
        &long(18),
        &short(IEEE_FLOAT),
        &short(2),
        &long(rate),
        &long(rate * FRAME_BYTES),
        &short(FRAME_BYTES as u16),
        &short(32),
        &short(0),
        b"fact",
        &long(4),
        &long(frames),
        b"data",
        &long(data_bytes),
    ];
    Ok(fields.concat())
}
