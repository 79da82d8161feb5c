//! The `shake` track: a tremor that is added to a camera's view after it has been aimed.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{
    GenericTrack, OutputBinding, OutputKind, PlayableBehaviour, Template, Time, Track,
};

use super::for_each_playing;
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Outcome, OutputDriver, Phase, ResolvedClip, Step,
    Subject, TrackDraft, TrackKind,
};
use crate::scene::{ActorId, Scene};

/// Its target is a camera. Without one it shakes whichever is live.
const OUTPUT: OutputKind = OutputKind::new("shake").faded();

/// The `shake` type of track.
pub(crate) struct ShakeKind;

/// Shakes the view.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ShakeKeys {
    /// The camera. Default: whichever is live.
    actor: Option<String>,
}

/// One tremor. Its eases make it build up and die down.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TremorKeys {
    /// The most that the view turns, in degrees. Default: 1.
    strength: Option<f32>,
    /// About how often it swings in a second. Default: 8.
    frequency: Option<f32>,
}

/// A clip's node.
#[derive(Clone, Copy)]
pub(crate) struct Tremor {
    strength: f32,
    frequency: f32,
}

impl PlayableBehaviour for Tremor {}

impl Tremor {
    /// Degrees about the view's X, Y and Z. Each is two waves whose periods never fit each other, so
    /// it does not repeat. It is zero at time zero, so a clip starts without a jolt.
    fn angles(self, time: Time) -> Vec3 {
        const AXES: [(f64, [f64; 2]); 3] =
            [(0.7, [1.0, 0.618]), (0.6, [-0.853, 1.272]), (0.35, [0.731, -1.137])];
        let turns = time.as_secs_f64() * f64::from(self.frequency);
        let wave = |rate: f64| libm::sin(TAU * (turns * rate).fract());
        let axis = |(share, [main, other]): (f64, [f64; 2])| {
            share * (0.7 * wave(main) + 0.3 * wave(other))
        };
        Vec3::from(AXES.map(|it| axis(it) as f32)) * self.strength
    }
}

impl TrackKind for ShakeKind {
    type Track = ShakeKeys;
    type Clip = TremorKeys;
    type Source = Tremor;
    const NAME: &'static str = "shake";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xe8, 0x8c, 0x8c]).with_subject(Subject::None);

    fn prepare(&self, load: &mut Load, track: &TrackDraft<ShakeKeys>) -> Outcome {
        track.spec.actor.iter().try_for_each(|name| load.actor(name, &track.at("actor")).map(drop))
    }

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<ShakeKeys>,
        clip: ClipDraft<TremorKeys>,
    ) -> Outcome<ClipSource<Tremor>> {
        let tremor = Tremor {
            strength: clip.spec.strength.unwrap_or(1.0),
            frequency: clip.spec.frequency.unwrap_or(8.0),
        };
        if !(0.0..=90.0).contains(&tremor.strength) {
            let problem = format!("a strength is from 0 to 90 degrees, not {}", tremor.strength);
            return Err(load.error(&clip.at("strength"), problem));
        } else if tremor.frequency <= 0.0 || tremor.frequency > 1000.0 {
            let problem =
                format!("a frequency is above 0 and at most 1000, not {}", tremor.frequency);
            return Err(load.error(&clip.at("frequency"), problem));
        }
        Ok(ClipSource::new(Self::NAME, tremor))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<ShakeKeys>,
        clips: Vec<ResolvedClip<Tremor>>,
    ) -> Outcome<Track> {
        let actor = track.spec.actor.as_deref();
        let output = actor.into_iter().fold(OutputBinding::new(OUTPUT), OutputBinding::with_target);
        let clips = clips.iter().map(|clip| clip.playing(Arc::new(Template::new(*clip.source()))));
        track.assemble(load, Arc::new(GenericTrack::with_output(output)), clips)
    }
}

/// Sums the tremors of the last step, for the camera's driver.
#[derive(Debug, Default)]
pub(crate) struct ShakeDriver(Vec<(Option<ActorId>, Vec3)>);

impl ShakeDriver {
    /// The shake of one camera, or with `None` of whichever is live.
    pub fn angles(&self, camera: Option<ActorId>) -> Vec3 {
        self.0.iter().filter(|(theirs, _)| *theirs == camera).map(|(_, angles)| *angles).sum()
    }
}

impl OutputDriver for ShakeDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, _: &mut Scene, step: &Step) {
        self.0.clear();
        for (_, output) in step.outputs() {
            let mut angles = Vec3::ZERO;
            for_each_playing(output, |tremor: &Tremor, node, weight| {
                angles += tremor.angles(node.unwrapped_time()) * weight;
            });
            let gain = output.evaluated_weight().gain().min(1.0);
            self.0.push((output.target().map(Into::into), angles * gain));
        }
    }
}
