//! What a sweep learns of the playhead's path through a step.

use std::ops::Range;
use std::sync::Arc;

use super::*;
use crate::graph::Relay;
use crate::timeline::sweep::{Sweep, TimeMap};
use crate::{Clips, GenericTrack, OutputBinding, Track};

const SOUND: OutputKind = OutputKind::new("sound").swept();

/// One clip, from 1 to 9.
fn sound(kind: OutputKind) -> Track {
    let asset = GenericTrack::with_output(OutputBinding::new(kind));
    Track::new("t", Arc::new(asset)).with_clips(Clips::new([clip("c", 1.0, 8.0)]).unwrap())
}

impl Director {
    /// The stretches of the last step in which the leaves of the last output played.
    fn lines(&self) -> Vec<(Range<Time>, TimeMap)> {
        let (output, mut lines) = (self.graph.outputs().last().unwrap(), Vec::new());
        Sweep::default().directed(self, output, self.record.step.clone(), &mut |span| {
            if span.node().behaviour::<Relay>().is_some() {
                lines.push((span.clock(), span.line()));
            }
        });
        lines
    }

    /// Steps, and gives each stretch as the clock and then the local time at its two ends.
    fn swept(&mut self, seconds: f64) -> Vec<[f64; 4]> {
        self.step(seconds);
        let ends = |(Range { start, end }, time_map): (Range<Time>, TimeMap)| {
            [start, end, time_map.time_at(start), time_map.time_at(end)].map(Time::as_secs_f64)
        };
        self.lines().into_iter().map(ends).collect()
    }
}

#[test]
fn a_straight_run_is_one_stretch_whatever_signals_lie_in_it() {
    let mut d = direct(marked(9.0, [signal("s", 3.0)]).track(sound(SOUND)));
    assert_eq!(d.swept(2.0), [[1.0, 2.0, 0.0, 1.0]]);
    assert_eq!(d.swept(2.0), [[2.0, 4.0, 1.0, 3.0]]);
    assert_eq!((d.swept(0.0).len(), d.record.segments().len()), (0, 0));
}

#[test]
fn the_path_is_kept_only_for_an_output_that_sweeps() {
    let mut d = direct(marked(9.0, []).track(sound(OutputKind::new("pose"))));
    d.step(2.0);
    assert_eq!(d.record.segments().len(), 0);
}

#[test]
fn commands_inside_a_step_cut_it_and_a_pause_leaves_a_gap() {
    let mut d = direct(marked(9.0, []).track(sound(SOUND)));
    d.run_clock(at(2.0));
    d.pause();
    d.run_clock(at(1.0));
    d.resume();
    d.run_clock(at(1.0));
    d.set_speed(-2);
    let expected = [[1.0, 2.0, 0.0, 1.0], [3.0, 4.0, 1.0, 2.0], [4.0, 4.5, 2.0, 1.0]];
    assert_eq!(d.swept(0.5), expected);
}

#[test]
fn a_wait_and_a_jump_cut_a_clip_unless_it_runs_through_them() {
    let markers = [wait("w", 2.0).with_timeout(at(1.5)), jump("j", 3.0, 2.5).with_times(1)];
    let swept = |track| direct(marked(9.0, markers.clone()).track(track)).swept(5.0);
    assert_eq!(
        swept(sound(SOUND)),
        [[1.0, 2.0, 0.0, 1.0], [3.5, 4.5, 1.0, 2.0], [4.5, 5.0, 1.5, 2.0]]
    );
    assert_eq!(
        swept(sound(SOUND).with_through_waits(true).with_through_jumps(true)),
        [[1.0, 2.0, 0.0, 1.0], [2.0, 3.5, 1.0, 2.5], [3.5, 4.5, 2.5, 3.5], [4.5, 5.0, 3.5, 4.0]]
    );
}

#[test]
fn a_change_of_speed_keeps_the_part_of_a_flick_that_was_played() {
    for next in ["0.75", "-0.75"] {
        let mut d = direct(marked(9.0, []).track(sound(SOUND)));
        d.seek(at(2.0));
        d.set_speed(speed("0.25"));
        d.advance(Time::FLICK);
        d.set_speed(speed(next));
        d.step(0.5);
        let flicks = d.lines()[0].1.flicks_at(Time::FLICK);
        assert_eq!(flicks, Time::SECOND.flicks() as f64 + 0.25, "{next}");
    }
}

#[test]
fn an_output_that_does_not_read_the_root_goes_by_its_own_nodes() {
    let mut d = direct(marked(9.0, []).track(sound(SOUND)));
    d.seek(at(5.0));
    let graph = d.graph_mut();
    let (node, output) = (graph.add(Relay).unwrap(), graph.add_output("own", SOUND));
    graph.output_mut(output).unwrap().set_source(node, 0).unwrap();
    assert_eq!(d.swept(1.0), [[0.0, 1.0, 0.0, 1.0]]);
}
