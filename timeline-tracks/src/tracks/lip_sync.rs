//! The `lip_sync` track, which moves a mouth with a line.
//!
//! Each clip becomes an animation of morph targets in the sound's own time, and plays it with the
//! sound's trim, speed and conditions. It is then a layer of the actor's pose like any other.

mod cues;
mod face;
mod mouth;
mod speech;

use std::collections::HashMap;
use std::sync::Arc;

use cues::Cues;
use face::{Face, ShapesSpec};
use mouth::{Mouth, USUAL_EASE};
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{Clip, Fade, Time, Track};

use super::animation::{AnimationClip, AnimationTrack, note_played};
use super::audio::{AudioClip, VoiceLine};
use crate::document::{Localized, Problem, quote};
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft, TrackKind,
    try_all,
};

/// The `lip_sync` type of track.
pub(crate) struct LipSyncKind;

/// Moves an actor's mouth with its lines.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LipSyncKeys {
    /// Who speaks.
    actor: String,
    /// For each of Rhubarb's shapes `A` to `H` and `X`: a morph target, or `{ target: weight }`. Default: those with ARKit, Oculus or VRM names.
    shapes: Option<ShapesSpec>,
}

/// Says the line of the audio clip that `during` names.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LineKeys {
    /// A Rhubarb Lip Sync file, as TSV, JSON or XML, or one for each locale. Default: the mouth is worked out from the sound.
    cues: Option<Localized<String>>,
}

pub(crate) struct LineSource {
    /// The id of the audio clip.
    during: Option<String>,
    cues: Option<Arc<Cues>>,
    /// Whether `ease_in` and `ease_out` are written.
    has_eases: [bool; 2],
}

impl TrackKind for LipSyncKind {
    type Track = LipSyncKeys;
    type Clip = LineKeys;
    type Source = LineSource;

    const NAME: &'static str = "lip_sync";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xe8, 0x8f, 0xb0]).playing("during", Media::Line);
    const IS_BUILT_LAST: bool = true;

    fn prepare(&self, load: &mut Load, track: &TrackDraft<LipSyncKeys>) -> Outcome {
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<LipSyncKeys>,
        clip: ClipDraft<LineKeys>,
    ) -> Outcome<ClipSource<LineSource>> {
        let (common, mut cues) = (&clip.common, None);
        if let Some(written) = &clip.spec.cues {
            let (written, at) = load.localized(written, &clip.at("cues"))?;
            let file = load.file(written, &at)?;
            cues = Some(load.decode(&file, &at, Cues::from_asset)?);
        }
        let timing = [
            ("clip_in", common.clip_in.is_some()),
            ("speed", common.speed.is_some()),
            ("reverse", common.reverse.is_some()),
            ("loop", common.looping.is_some()),
        ];
        if let Some((key, _)) = timing.iter().find(|it| it.1 && common.during.is_some()) {
            let problem = Problem::new(format!("this clip takes its `{key}` from its sound"));
            return Err(
                load.error_in_key(&clip.at(key), problem.with_hint("write it on the audio clip"))
            );
        } else if common.during.is_none() && cues.is_none() {
            let problem = Problem::new("a lip-sync clip needs `during` or `cues`")
                .with_hint("give the audio clip an `id`, and write `during: ID` here");
            return Err(load.error(clip.path(), problem));
        }
        let length = cues.as_ref().map_or(Time::ZERO, |cues| cues.0.length());
        let source = LineSource {
            during: common.during.clone(),
            cues,
            has_eases: [common.ease_in.is_some(), common.ease_out.is_some()],
        };
        Ok(ClipSource::new(common.during.as_deref().unwrap_or("cues"), source).with_length(length))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<LipSyncKeys>,
        clips: Vec<ResolvedClip<LineSource>>,
    ) -> Outcome<Track> {
        let actor = load.actor(&track.spec.actor, &track.at("actor"))?;
        let face = Face::read(load, &actor, track.spec.shapes.as_ref(), &track)?;
        let mut builder = TrackBuilder { face, made: HashMap::new(), runs_through: Vec::new() };
        let played = try_all(clips.iter().map(|clip| builder.clip(load, clip)));
        builder.made.values().for_each(|animation| note_played(load, &actor, animation));
        let [waits, jumps] = builder.runs_through.first().copied().unwrap_or_default();
        if builder.runs_through.iter().any(|&it| it != [waits, jumps]) {
            let problem = Problem::new(
                "its sounds differ in `through_waits` or `through_jumps`, so it cannot keep step with all",
            );
            let hint = "use one lip-sync track for each of their tracks";
            return Err(load.error(track.path(), problem.with_hint(hint)));
        }
        let asset = Arc::new(AnimationTrack::new(actor.name()).with_on_finish(track.on_finish()));
        let track = track.assemble(load, asset, played?)?;
        Ok(track.with_through_waits(waits).with_through_jumps(jumps))
    }
}

/// What a mouth does once it has come to the end of its sound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ending {
    /// Its clip ends by then, or starts over.
    Plain,
    Rest,
    LoopPoints,
}

impl Ending {
    fn of(VoiceLine { clip, runs_through, .. }: &VoiceLine) -> Self {
        let Some(sound) = clip.asset_as::<AudioClip>().map(AudioClip::source) else {
            return Self::Plain;
        };
        let may_outlast = clip.source_span().end > sound.duration() || runs_through.contains(&true);
        match clip.is_looping() {
            true if sound.loop_points().is_some() => Self::LoopPoints,
            false if may_outlast => Self::Rest,
            _ => Self::Plain,
        }
    }
}

/// One track while it is built.
struct TrackBuilder {
    face: Face,
    /// By the address of the [`Mouth`], which the load holds, the length and the ending.
    made: HashMap<(usize, Time, Ending), Arc<AnimationClip>>,
    /// For each of its sounds: whether it runs through waits, and through jumps.
    runs_through: Vec<[bool; 2]>,
}

impl TrackBuilder {
    fn clip(&mut self, load: &mut Load, clip: &ResolvedClip<LineSource>) -> Outcome<Clip> {
        let (LineSource { during, cues, has_eases }, at) = (clip.source(), clip.at("during"));
        let line = during.as_ref().and_then(|id| VoiceLine::find(load, id));
        let sound = line
            .as_ref()
            .and_then(|it| Some((it.file.as_ref()?, it.clip.asset_as::<AudioClip>()?.source())));
        let heard;
        let mouth = match (cues, sound, during) {
            _ if line.as_ref().is_some_and(|it| it.is_other_locale) => {
                return Ok(clip.playing_nothing());
            }
            (Some(cues), ..) => &cues.0,
            (None, Some((file, source)), _) => {
                heard = load.decode(file, &at, |file| {
                    file.depend_on().and_then(|()| speech::analyse(source))
                })?;
                &*heard
            }
            (None, None, Some(id)) if line.is_none() && !load.has_errors() => {
                let problem =
                    format!("{} is not an audio clip, so there is nothing to say", quote(id));
                let hint = "name the clip of the sound, or add `cues`";
                return Err(load.error(&at, Problem::new(problem).with_hint(hint)));
            }
            (None, None, _) => return Ok(clip.playing_nothing()),
        };
        let ending = line.as_ref().map_or(Ending::Plain, Ending::of);
        let length = sound.map_or(mouth.length(), |(_, source)| source.duration());
        let key = (std::ptr::from_ref::<Mouth>(mouth).addr(), length, ending);
        let animation = match self.made.get(&key) {
            Some(animation) => animation.clone(),
            None => {
                let played = sound.and_then(|(_, source)| match ending {
                    Ending::Plain => None,
                    Ending::Rest => Some(mouth.resting_after(length)),
                    Ending::LoopPoints => Some(mouth.looped_as(source)),
                });
                let (mouth, length) =
                    played.as_ref().map_or((mouth, length), |it| (it, it.length()));
                load.check(clip.path(), self.face.animation(clip.name(), mouth, length))?
            }
        };
        self.made.insert(key, animation.clone());

        let mut made = clip.playing(animation);
        let ease = Fade::new(USUAL_EASE.min(Time::from_flicks(clip.duration().flicks() / 2)));
        if !has_eases[0] {
            made = made.with_ease_in(ease.clone());
        }
        if !has_eases[1] {
            made = made.with_ease_out(ease);
        }
        let Some(VoiceLine { clip: sound, conditions, runs_through, .. }) = &line else {
            return Ok(made);
        };
        self.runs_through.push(*runs_through);
        let of_track = conditions.iter().filter_map(|(text, at)| load.condition(text, at).ok());
        let made = of_track.chain(sound.guard().cloned()).fold(made, Clip::only_if);
        Ok(made
            .with_clip_in(sound.clip_in())
            .with_speed(sound.speed())
            .with_reverse(sound.is_reversed())
            .with_looping(sound.is_looping()))
    }
}
