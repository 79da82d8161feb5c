//! Turns a clip that a sweep has reached into the pieces that a voice plays.

use std::ops::Range;

use timeline_core::timeline::sweep::{ActiveSpan, TimeMap};
use timeline_core::{Time, Wrap};

use super::routing::Routing;
use super::space::Path;
use crate::kind::PlayerId;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::mixer::ClipGain;
use crate::tracks::audio::sink::BusId;
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};
use crate::tracks::audio::{AudioClip, AudioMixer, CrossFade, FASTEST};

/// What all the voices of one output share during a step.
pub(super) struct Voicing {
    pub player: PlayerId,
    /// The output's place in its graph.
    pub output: usize,
    pub rate: u32,
    pub weight: f32,
    pub path: Option<Path>,
}

impl Voicing {
    pub fn add(
        &self,
        clip: &AudioClip,
        reach: &ActiveSpan,
        routing: &Routing,
        voices: &mut Voices,
    ) {
        let (node, line, length) = (reach.node(), reach.line(), clip.source().duration());
        if line.speed().abs() > FASTEST {
            return;
        }
        let duration = node.duration().unwrap_or(length);
        match node.wrap() {
            Wrap::Loop if duration == length => {
                let mut edges = reach.edges();
                // Time 0 is where a node built by hand begins.
                let zero = line.clock_range(Time::ZERO..Time::ZERO).start;
                if zero == reach.clock().start {
                    edges.start = zero;
                }
                self.add_piece(clip, reach, (line, true), edges, routing, voices);
            }
            Wrap::Loop => {
                for (whole, line) in line.laps(reach.clock(), duration) {
                    self.add_piece(clip, reach, (line, false), whole, routing, voices);
                }
            }
            wrap => {
                let end = if wrap == Wrap::Hold { duration.min(length) } else { length };
                let edges = line.clock_range(Time::ZERO..end);
                self.add_piece(clip, reach, (line, false), edges, routing, voices);
            }
        }
    }

    fn add_piece(
        &self,
        clip: &AudioClip,
        reach: &ActiveSpan,
        (line, looping): (TimeMap, bool),
        edges: Range<Time>,
        routing: &Routing,
        voices: &mut Voices,
    ) {
        let edges = edges.start.max(reach.edges().start)..edges.end.min(reach.edges().end);
        let clock = edges.start.max(reach.clock().start)..edges.end.min(reach.clock().end);
        if clock.is_empty() {
            return;
        }
        let (mut factors, rate) = (voices.factors(), self.rate);
        let (mut bus, mut radius) = (None, None);
        factors.extend(
            clip.volume.iter().map(|volume| Factor::curve(Role::Gain, volume, reach.line(), rate)),
        );
        for above in reach.above() {
            let mixer = above.node().behaviour::<AudioMixer>();
            if let Some((clips, place)) = above.clip()
                && [clips[place].ease_in(), clips[place].ease_out()]
                    .iter()
                    .any(|ease| ease.duration() > Time::ZERO)
            {
                let cross_fade = mixer.map_or(CrossFade::Linear, |mixer| mixer.cross_fade);
                factors.push(Factor::clip(
                    ClipGain { clips: clips.clone(), place, cross_fade },
                    above.line(),
                    rate,
                ));
            }
            let Some(mixer) = mixer else { continue };
            for (role, curve) in [(Role::Gain, &mixer.volume), (Role::Pan, &mixer.pan)] {
                factors.extend(
                    curve.iter().map(|curve| Factor::curve(role, curve, above.line(), rate)),
                );
            }
            bus = bus.or(mixer.bus.as_deref());
            radius = radius.or(mixer.radius);
        }
        factors.extend(self.path.iter().flat_map(|path| path.factors(radius, rate)));
        voices.add(Piece {
            voice: VoiceId {
                player: Some(self.player),
                route: reach.route().wrapping_add(self.output as u64),
            },
            bus: bus
                .and_then(|name| routing.bus(self.player, reach, name))
                .unwrap_or(BusId::MASTER),
            sound: Some((clip.source().clone(), looping)),
            line,
            clock,
            edges,
            weight: reach.weight() * self.weight,
            factors,
        });
    }
}
