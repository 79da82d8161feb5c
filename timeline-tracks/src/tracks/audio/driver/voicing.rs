//! Turns a clip that a sweep has reached into the pieces that a voice plays.

use timeline_core::Time;
use timeline_core::timeline::sweep::ActiveSpan;

use super::routing::Routing;
use super::space::Path;
use crate::kind::PlayerId;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::mixer::ClipGain;
use crate::tracks::audio::sink::BusId;
use crate::tracks::audio::sound::Stretch;
use crate::tracks::audio::voices::{Piece, VoiceId, Voices};
use crate::tracks::audio::{AudioClip, AudioMixer, CrossFade};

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
    pub fn add(&self, clip: &AudioClip, span: &ActiveSpan, routing: &Routing, voices: &mut Voices) {
        clip.sound.stretches(span, |stretch| self.add_piece(clip, span, stretch, routing, voices));
    }

    fn add_piece(
        &self,
        clip: &AudioClip,
        span: &ActiveSpan,
        Stretch { time_map, looping, clock, edges }: Stretch,
        routing: &Routing,
        voices: &mut Voices,
    ) {
        let (mut factors, rate) = (voices.factors(), self.rate);
        let (mut bus, mut radius) = (None, None);
        factors.extend(
            clip.sound
                .volume
                .iter()
                .map(|volume| Factor::curve(Role::Gain, volume, span.line(), rate)),
        );
        for above in span.above() {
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
                route: span.route().wrapping_add(self.output as u64),
            },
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
