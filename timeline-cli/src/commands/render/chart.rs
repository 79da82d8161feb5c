//! The tracks as lanes, in SVG.

mod clips;
mod markers;
mod svg;

use std::io::Write;

use timeline_core::{Time, Track, Wrap};
use timeline_tracks::{sequence::Sequence, stage::RunError, tracks::animation::AnimationTrack};

use super::take::{self, Take};
use crate::{failure::Failure, lanes::Scale};
use svg::{Colour, Lane, Svg};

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
    let mut svg = Svg::new(scale);

    let labels: Vec<_> = sequence.times().labels().filter(|(_, time)| scale.shows(*time)).collect();
    let mut top = RULER + if labels.is_empty() { 8.0 } else { 26.0 };
    let first = top;
    let mut next_lane = |svg: &mut Svg, name: &str, note: &str, colour| {
        let lane = Lane { top, height: LANE - GAP, colour };
        top += LANE;
        svg.head(lane, name, note);
        lane
    };

    let fades = timeline.fades();
    let lap = (timeline.wrap() == Wrap::Loop).then_some(0);
    let gain = |time: Time| fades.weight_at(time, timeline.length(), lap);
    if gain(Time::ZERO) != 1.0 || gain(timeline.length()) != 1.0 {
        let lane = next_lane(&mut svg, "output weight", "over the animator", NEUTRAL);
        svg.area(lane.inset(4.0), Time::ZERO..timeline.length(), gain);
    }
    for track in timeline.tracks() {
        let colour = Colour(sequence.registry().kind_info(track.kind()).colour());
        let lane = next_lane(&mut svg, track.name(), &note(track), colour);
        svg.add(if track.is_muted() { "<g opacity='.35'>" } else { "<g>" });
        clips::draw(&mut svg, lane, track, sequence)?;
        markers::draw(&mut svg, lane, track);
        svg.add("</g>");
    }
    if take.script.is_some() {
        let lane = next_lane(&mut svg, "playhead", "clock runs down", NEUTRAL);
        playhead(&mut svg, lane.inset(4.0), take)?;
    }

    heading(&mut svg, sequence);
    ruler(&mut svg, first..top.max(first + GAP) - GAP);
    markers::labels(&mut svg, labels, RULER + 6.0..top.max(first + GAP) - GAP);
    Ok(svg.write(sequence.name(), top + 18.0, out)?)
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

fn heading(svg: &mut Svg, sequence: &Sequence) {
    let ending = if sequence.timeline().wrap() == Wrap::Loop { " · loops" } else { "" };
    let seconds = timeline_tracks::document::seconds(sequence.duration());
    svg.text("title", [20.0, 32.0], 420.0, sequence.name());
    let facts = format!("{seconds} · {} fps{ending}", sequence.fps());
    svg.text("facts", [RIGHT, 32.0], 300.0, &facts);
}

fn ruler(svg: &mut Svg, lanes: std::ops::Range<f64>) {
    for (time, label) in svg.scale.ticks(64.0) {
        let x = svg.x(time);
        svg.text("tick", [x, RULER - 8.0], 80.0, &label);
        svg.add(format_args!("<path class='rule' d='M{x:.1} {}v5'/>", RULER - 3.0));
        svg.add(format_args!("<path class='grid' d='M{x:.1} {}V{}'/>", lanes.start, lanes.end));
    }
    svg.add(format_args!("<path class='rule' d='M{LEFT} {}H{RIGHT}'/>", RULER + 2.0));
}

/// Plots the playhead against the clock under a script, so that waits, seeks and reversals show.
fn playhead(svg: &mut Svg, lane: Lane, take: &Take) -> Result<(), Failure> {
    const SAMPLES: i64 = 1000;
    let mut run = take.run()?;
    let length = match run.length() {
        // A run that never ends is traced for one more length of the sequence after its last command.
        Err(RunError::Endless(_)) => {
            let last = take.script.iter().flat_map(|it| it.commands()).map(|it| it.0).max();
            last.unwrap_or_default() + take.sequence.duration()
        }
        length => length?,
    };
    let length = length.flicks();
    let mut points = Vec::new();
    for sample in 0..=SAMPLES {
        let clock = i128::from(length) * i128::from(sample) / i128::from(SAMPLES);
        take::advance(&mut run, Time::from_flicks(clock as i64))?;
        points.push([svg.x(run.director().time()), lane.y(1.0 - sample as f32 / SAMPLES as f32)]);
    }
    svg.line(lane.colour, &points, "");
    Ok(())
}
