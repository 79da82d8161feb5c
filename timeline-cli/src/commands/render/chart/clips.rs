//! A lane's clips, with their weights, waveforms and keys.

use timeline_core::{Clip, Time, Track};
use timeline_tracks::{
    scene::Pose,
    sequence::Sequence,
    tracks::{
        animation::{AnimationClip, AnimationTrack, ChannelProperty},
        audio::AudioMixer,
    },
};

use super::svg::{Colour, Lane, Svg};
use crate::failure::Failure;

pub(super) fn draw(
    svg: &mut Svg,
    lane: Lane,
    track: &Track,
    sequence: &Sequence,
) -> Result<(), Failure> {
    let lane = lane.inset(3.0);
    let mut drawn_to = f64::MIN;
    let mut named = Vec::new();
    for (_, clip) in track.clips().overlapping(svg.scale.span()) {
        let (left, right) = (svg.x(clip.start()), svg.x(clip.end()));
        // Of clips thinner than a pixel, one a pixel is enough.
        if right - left < 1.0 && right < drawn_to + 1.0 {
            continue;
        }
        drawn_to = right;
        if clip.is_implicit() {
            keys(svg, lane, clip, track, sequence);
            continue;
        }
        extrapolation(svg, lane, clip);
        if clip.end() <= svg.scale.span().start || clip.start() >= svg.scale.span().end {
            continue;
        }
        let (Lane { top, height, colour }, width) = (lane, (right - left).max(1.0));
        svg.titled(
            "rect",
            format_args!("x='{left:.1}' y='{top}' width='{width:.1}' height='{height}' rx='3' fill='{colour}' fill-opacity='.1' stroke='{colour}' stroke-opacity='.45'"),
            &format!("{}: {:.3} to {:.3} s", clip.name(), clip.start().as_secs_f64(), clip.end().as_secs_f64()),
        );
        if width >= 3.0 {
            svg.area(lane, clip.start()..clip.end(), |time| clip.weight_at(time));
            waveform(svg, lane, clip, track)?;
            named.push(clip);
        }
    }
    if let Some(own) = track.asset_as::<AnimationTrack>() {
        let points = svg.plot(lane, svg.scale.span(), |time| own.weight_at(time));
        if points.iter().any(|[_, y]| *y != lane.y(1.0)) {
            svg.line(Colour([255; 3]), &points, "stroke-dasharray='4 3' stroke-opacity='.8'");
        }
    }
    for (place, clip) in named.iter().enumerate() {
        // A name keeps clear of the next clip's, and of the rise if there is room.
        let is_brief = clip.ease_in().duration() * 3 <= clip.duration();
        let start = if clip.blends_in() || is_brief {
            clip.start() + clip.ease_in().duration()
        } else {
            clip.start()
        };
        let end = named.get(place + 1).map_or(clip.end(), |next| next.start().min(clip.end()));
        let (left, right) = (svg.x(start) + 6.0, svg.x(end));
        svg.text("clip", [left, lane.top + 14.0], right - left, clip.name());
    }
    Ok(())
}

/// Dots across the gaps that a clip fills.
fn extrapolation(svg: &mut Svg, lane: Lane, clip: &Clip) {
    let active = clip.active_span();
    for gap in [active.start..clip.start(), clip.end()..active.end] {
        let points = svg.plot(lane, gap, |_| 0.5);
        if !points.is_empty() {
            svg.line(lane.colour, &points, "stroke-dasharray='1 4' stroke-linecap='round'");
        }
    }
}

/// Heights go with the square root of the amplitude, so that quiet sounds still show.
fn waveform(svg: &mut Svg, lane: Lane, clip: &Clip, track: &Track) -> Result<(), Failure> {
    let Some(mixer) = track.asset_as::<AudioMixer>() else { return Ok(()) };
    let lane = Lane { top: lane.top + lane.height * 0.36, height: lane.height * 0.62, ..lane };
    let (mut above, mut below) = (Vec::new(), Vec::new());
    for pair in svg.times(clip.start()..clip.end()).windows(2) {
        let level =
            mixer.peak(clip, pair[0]..pair[1]).map_err(Failure::input)?.sqrt().max(0.02) / 2.0;
        let x = svg.x(pair[0]).midpoint(svg.x(pair[1]));
        above.push([x, lane.y(0.5 + level)]);
        below.push([x, lane.y(0.5 - level)]);
    }
    above.extend(below.into_iter().rev());
    svg.fill(lane.colour, 0.85, &above);
    Ok(())
}

/// The numbers that a track keys itself, scaled to fill the lane, with a dot at each key.
fn keys(svg: &mut Svg, lane: Lane, clip: &Clip, track: &Track, sequence: &Sequence) {
    let actor = track.output().and_then(|output| sequence.actor(output.target()?));
    let (Some(animation), Some(actor)) = (clip.asset_as::<AnimationClip>(), actor) else { return };
    let (rig, lane) = (actor.rig(), lane.inset(3.0));
    let bound = animation.bind_leniently(rig);
    let property = animation.channels().next().map(|(_, property)| property);
    let numbers = |time: Time| {
        let mut pose = Pose::rest(rig);
        bound.sample(clip.source_time_of(clip.local_time_at(time)), &mut pose);
        let placement = pose.placement();
        match &property {
            Some(ChannelProperty::Named(name)) => rig
                .find_property(name)
                .map_or(Vec::new(), |property| pose.numbers(property).to_vec()),
            Some(ChannelProperty::Position) => placement.position.to_array().into(),
            Some(ChannelProperty::Scale) => placement.scale.to_array().into(),
            Some(ChannelProperty::Rotation | ChannelProperty::Euler) => {
                placement.rotation.xyz().to_array().into()
            }
            _ => Vec::new(),
        }
    };
    let samples: Vec<_> = svg
        .times(clip.active_span())
        .into_iter()
        .map(|time| (svg.x(time), numbers(time)))
        .collect();
    let all = samples.iter().flat_map(|(_, numbers)| numbers.iter().copied());
    let (low, high) =
        all.fold((f32::MAX, f32::MIN), |(low, high), number| (low.min(number), high.max(number)));
    let y = |number: f32| lane.y(if high > low { (number - low) / (high - low) } else { 0.5 });
    for part in 0..samples.first().map_or(0, |(_, numbers)| numbers.len()).clamp(1, 4) {
        let points: Vec<_> = samples
            .iter()
            .map(|(x, numbers)| [*x, y(numbers.get(part).copied().unwrap_or(0.0))])
            .collect();
        svg.line(lane.colour, &points, if part == 0 { "" } else { "stroke-opacity='.5'" });
    }
    let mut drawn_to = f64::MIN;
    for time in animation.key_times().into_iter().filter_map(|key| clip.time_of(key)) {
        let x = svg.x(time);
        if svg.scale.shows(time) && x >= drawn_to + 3.0 {
            let (y, colour) = (y(numbers(time).first().copied().unwrap_or(0.0)), lane.colour);
            svg.add(format_args!("<circle cx='{x:.1}' cy='{y:.1}' r='2.6' fill='{colour}'/>"));
            drawn_to = x;
        }
    }
}
