//! The tracks as lanes, in SVG.

mod clips;
mod markers;
mod sheet;

use std::io::Write;

use timeline_core::{Time, Track, Wrap};
use timeline_tracks::{sequence::Sequence, tracks::animation::AnimationTrack};

use super::take::{self, Take};
use crate::{failure::Failure, lanes::Scale};
use sheet::{Colour, Lane, Sheet};

const WIDTH: f64 = 960.0;
/// Where the lanes begin and end.
const LEFT: f64 = 156.0;
const RIGHT: f64 = WIDTH - 24.0;
const RULER: f64 = 68.0;
const LANE: f64 = 46.0;
const GAP: f64 = 4.0;
const NEUTRAL: Colour = Colour([0xc7, 0xce, 0xdb]);

/// `--from` and `--to` are times of the sequence here, not of a run's clock.
pub(super) fn write(take: &Take, out: &mut dyn Write) -> Result<(), Failure> {
    let (sequence, timeline) = (&take.sequence, take.sequence.timeline());
    let scale = Scale::new(take.span_to(|| Ok(sequence.duration()))?, RIGHT - LEFT);
    let mut sheet = Sheet::new(scale);

    let labels: Vec<_> = sequence.times().labels().filter(|(_, time)| scale.shows(*time)).collect();
    let mut top = RULER + if labels.is_empty() { 8.0 } else { 26.0 };
    let first = top;
    let mut next_lane = |sheet: &mut Sheet, name: &str, note: &str, colour| {
        let lane = Lane { top, height: LANE - GAP, colour };
        top += LANE;
        sheet.head(lane, name, note);
        lane
    };

    let fades = timeline.fades();
    let lap = (timeline.wrap() == Wrap::Loop).then_some(0);
    let gain = |time: Time| fades.weight_at(time, timeline.length(), lap);
    if gain(Time::ZERO) != 1.0 || gain(timeline.length()) != 1.0 {
        let lane = next_lane(&mut sheet, "output weight", "over the animator", NEUTRAL);
        sheet.area(lane.inset(4.0), Time::ZERO..timeline.length(), gain);
    }
    for track in timeline.tracks() {
        let colour = Colour(sequence.registry().kind_info(track.kind()).colour());
        let lane = next_lane(&mut sheet, track.name(), &note(track), colour);
        sheet.add(if track.is_muted() { "<g opacity='.35'>" } else { "<g>" });
        clips::draw(&mut sheet, lane, track, sequence)?;
        markers::draw(&mut sheet, lane, track);
        sheet.add("</g>");
    }
    if take.script.is_some() {
        let lane = next_lane(&mut sheet, "playhead", "clock runs down", NEUTRAL);
        playhead(&mut sheet, lane.inset(4.0), take)?;
    }

    heading(&mut sheet, sequence);
    ruler(&mut sheet, first..top.max(first + GAP) - GAP);
    markers::labels(&mut sheet, labels, RULER + 6.0..top.max(first + GAP) - GAP);
    Ok(sheet.write(sequence.name(), top + 18.0, out)?)
}

fn note(track: &Track) -> String {
    let layer = track.asset_as::<AnimationTrack>().map(AnimationTrack::layer);
    let facts = [
        Some(&**track.kind()),
        track.is_muted().then_some("muted"),
        track.output().and_then(|output| output.target()).filter(|target| !target.is_empty()),
        layer.is_some_and(|layer| layer.is_additive()).then_some("additive"),
        layer.is_some_and(|layer| layer.mask().is_some()).then_some("masked"),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn heading(sheet: &mut Sheet, sequence: &Sequence) {
    let ending = if sequence.timeline().wrap() == Wrap::Loop { " · loops" } else { "" };
    let seconds = timeline_tracks::document::seconds(sequence.duration());
    sheet.text("title", [20.0, 32.0], 420.0, sequence.name());
    let facts = format!("{seconds} · {} fps{ending}", sequence.fps());
    sheet.text("facts", [RIGHT, 32.0], 300.0, &facts);
}

fn ruler(sheet: &mut Sheet, lanes: std::ops::Range<f64>) {
    for (time, label) in sheet.scale.ticks(64.0) {
        let x = sheet.x(time);
        sheet.text("tick", [x, RULER - 8.0], 80.0, &label);
        sheet.add(format_args!("<path class='rule' d='M{x:.1} {}v5'/>", RULER - 3.0));
        sheet.add(format_args!("<path class='grid' d='M{x:.1} {}V{}'/>", lanes.start, lanes.end));
    }
    sheet.add(format_args!("<path class='rule' d='M{LEFT} {}H{RIGHT}'/>", RULER + 2.0));
}

/// Plots the playhead against the clock under a script, so that waits, seeks and reversals show.
fn playhead(sheet: &mut Sheet, lane: Lane, take: &Take) -> Result<(), Failure> {
    const SAMPLES: i64 = 1000;
    let mut run = take.run()?;
    let length = run.length()?.flicks();
    let mut points = Vec::new();
    for sample in 0..=SAMPLES {
        let clock = i128::from(length) * i128::from(sample) / i128::from(SAMPLES);
        take::advance(&mut run, Time::from_flicks(clock as i64))?;
        points.push([sheet.x(run.director().time()), lane.y(1.0 - sample as f32 / SAMPLES as f32)]);
    }
    sheet.line(lane.colour, &points, "");
    Ok(())
}
