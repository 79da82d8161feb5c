//! Turns a clip that a sweep has reached into the pieces that a voice plays.

use timeline_core::Time;
use timeline_core::timeline::TimelineRoot;

use super::Mixdown;
use super::space::DEFAULT_RADIUS;
use crate::tracks::audio::envelope::{Factor, Role};
use crate::tracks::audio::sink::BusId;
use crate::tracks::audio::sound::Segment;
use crate::tracks::audio::sweeper::Swept;
use crate::tracks::audio::voices::{Piece, VoiceId};
use crate::tracks::audio::{AudioClip, AudioMixer, CrossFade};

impl Mixdown {
    /// Adds a clip's pieces to the voices, or the levels of a timeline's buses.
    pub(super) fn add(&mut self, swept: &Swept) {
        let Swept { player, span, .. } = *swept;
        if let Some(clip) = span.node().behaviour::<AudioClip>() {
            clip.sound.for_each_segment(span, |segment| self.add_piece(clip, swept, segment));
        } else if span.node().behaviour::<TimelineRoot>().is_some() {
            self.routing.follow(player.id(), span, &mut self.voices, &mut self.sink);
        }
    }

    fn add_piece(&mut self, clip: &AudioClip, swept: &Swept, segment: Segment) {
        let Segment { time_map, looping, clock, edges } = segment;
        let (player, span) = (swept.player.id(), swept.span);
        let (mut factors, rate) = (self.voices.factors(), self.sink.rate());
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
                factors.push(Factor::clip(clips, place, cross_fade, above.line(), rate));
            }
            let Some(mixer) = mixer else { continue };
            for (role, curve) in [(Role::Gain, &mixer.volume), (Role::Pan, &mixer.pan)] {
                factors.extend(curve.iter().map(|it| Factor::curve(role, it, above.line(), rate)));
            }
            bus = bus.or(mixer.bus.as_deref());
            radius = radius.or(mixer.radius);
        }
        let radius = radius.unwrap_or(DEFAULT_RADIUS);
        factors
            .extend(swept.target.into_iter().flat_map(|it| self.space.factors(it, radius, rate)));
        self.voices.add(Piece {
            voice: VoiceId { player: Some(player), route: swept.route },
            bus: bus.and_then(|name| self.routing.bus(player, span, name)).unwrap_or(BusId::MASTER),
            sound: Some((clip.source().clone(), looping)),
            time_map,
            clock,
            edges,
            weight: span.weight() * swept.weight,
            factors,
        });
    }
}
