//! Turns a clip that a sweep has reached into the pieces that a voice plays.

use timeline_core::Time;
use timeline_core::timeline::sweep::ActiveSpan;

use super::routing::Routing;
use super::space::Movement;
use crate::kind::PlayerId;
use crate::tracks::audio::envelope::{ClipGain, Factor, Role};
use crate::tracks::audio::sink::BusId;
use crate::tracks::audio::sound::Segment;
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};
use crate::tracks::audio::{AudioClip, AudioMixer, CrossFade};

/// What all the voices of one output share during a step.
pub(super) struct Voicing {
    pub player: PlayerId,
    /// The output's place in its graph.
    pub output: usize,
    pub rate: u32,
    pub weight: f32,
    pub path: Option<Movement>,
}

impl Voicing {
    pub fn add(&self, clip: &AudioClip, span: &ActiveSpan, routing: &Routing, voices: &mut Voices) {
        clip.sound
            .for_each_segment(span, |segment| self.add_piece(clip, span, segment, routing, voices));
    }

    fn add_piece(
        &self,
        clip: &AudioClip,
        span: &ActiveSpan,
        Segment { time_map, looping, clock, edges }: Segment,
        routing: &Routing,
        voices: &mut Voices,
    ) {
        let (mut factors, rate) = (voices.factors(), self.rate);
        let (mut bus, mut radius) = (None, None);
        if let Some(volume) = &clip.sound.volume {
            factors.push(Factor::curve(Role::Gain, volume, span.line(), rate));
        }
        for above in span.above() {
            let mixer = above.node().behaviour::<AudioMixer>();
            if let Some((clips, place)) = above.clip()
                && clips[place].ease_in().duration().max(clips[place].ease_out().duration())
                    > Time::ZERO
            {
                let cross_fade = mixer.map_or(CrossFade::Linear, |mixer| mixer.cross_fade);
                let gain = ClipGain { clips: clips.clone(), place, cross_fade };
                factors.push(Factor::clip(gain, above.line(), rate));
            }
            let Some(mixer) = mixer else { continue };
            for (role, curve) in [(Role::Gain, &mixer.volume), (Role::Pan, &mixer.pan)] {
                factors.extend(curve.iter().map(|it| Factor::curve(role, it, above.line(), rate)));
            }
            bus = bus.or(mixer.bus.as_deref());
            radius = radius.or(mixer.radius);
        }
        factors.extend(self.path.iter().flat_map(|path| path.factors(radius, rate)));
        let route = span.route().wrapping_add(self.output as u64);
        voices.add(Piece {
            voice: VoiceId { player: Some(self.player), route },
            bus: bus.and_then(|name| routing.bus(self.player, span, name)).unwrap_or(BusId::MASTER),
            sound: Some((clip.source().clone(), looping)),
            time_map,
            clock,
            edges,
            weight: span.weight() * self.weight,
            factors,
        });
    }
}
