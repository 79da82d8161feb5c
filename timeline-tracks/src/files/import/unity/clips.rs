//! The timing of Unity's clips.

use std::ops::Range;

use super::actors::ActorKey;
use super::animation::AnimationUse;
use super::asset::Data;
use super::offset::Offset;
use super::scene::Id;
use super::script::{Script, own_fields};
use super::tracks::TrackContext;
use super::{Converter, Result, curve, space};
use crate::document::Value;
use crate::files::import::draft::Fields;

/// Unity's own bound on a clip's times, in seconds.
pub(super) const MAX_TIME: f64 = 1e6;

/// The names, in this version and older ones, of the field for an animation that was recorded straight onto a track.
pub(super) const RECORDED: [&str; 3] = ["m_InfiniteClip", "m_AnimClip", "m_animClip"];

struct Timing {
    start: f64,
    duration: f64,
    clip_in: f64,
    speed: f64,
}

impl Timing {
    fn read(clip: &Value) -> Option<Self> {
        let speed = clip.number("m_TimeScale").unwrap_or(1.0);
        // Before version 1, speed scaled the trim too.
        let clip_in = clip.number("m_ClipIn").unwrap_or(0.0)
            * if clip.whole("m_Version") == 0 { speed } else { 1.0 };
        let duration = clip.number("m_Duration").or(clip.number("m_HackDuration"))?;
        let [start, duration, clip_in] =
            [clip.number("m_Start")?, duration, clip_in].map(|time| time.clamp(0.0, MAX_TIME));
        Some(Self { start, duration, clip_in, speed })
    }
}

/// A stored clip's span, in seconds.
pub(super) fn span(clip: &Value) -> Option<Range<f64>> {
    Timing::read(clip).map(|timing| timing.start..timing.start + timing.duration)
}

/// The same without its eases, through which what lies beneath shows.
pub(super) fn span_at_full_weight(clip: &Value) -> Option<Range<f64>> {
    let ease = |side: &str| {
        let length =
            |what: &str| clip.number(&format!("m_{what}{side}Duration")).filter(|it| *it > 0.0);
        length("Ease").filter(|_| length("Blend").is_none()).unwrap_or(0.0)
    };
    span(clip).map(|span| span.start + ease("In")..span.end - ease("Out"))
}

impl Converter<'_> {
    /// A track's clips, in time order.
    pub(super) fn clips(&mut self, clips: &[Value], owner: TrackContext) -> Result<Vec<Fields>> {
        let timed: Option<Vec<_>> =
            clips.iter().map(|clip| Some((Timing::read(clip)?, clip))).collect();
        let mut timed = timed
            .ok_or_else(|| self.asset.error("it is damaged: a clip has no start or no duration"))?;
        timed.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start));
        let starts: Vec<f64> = timed.iter().map(|(timing, _)| timing.start).collect();
        // A side with no curve mirrors the other side of its cross-fade, so beside a custom curve even the usual one is written.
        let has_curves = clips.iter().any(|clip| {
            [false, true]
                .into_iter()
                .any(|falls| own_curve(clip, falls).is_some_and(|ease| ease != "smooth".into()))
        });
        let mut written = Vec::new();
        for (timing, stored) in timed {
            let asset = self.asset.require(stored.field("m_Asset"))?.unwrap_or_default();
            let clip = self.clip((stored, &asset), &timing, owner, &starts, has_curves)?;
            let is_shot = owner.script == Script::CinemachineTrack;
            let Some(camera) = self.camera_of(&asset).filter(|_| is_shot) else {
                written.push(clip);
                continue;
            };
            let blend_out = stored.number("m_BlendOutDuration").unwrap_or(0.0).max(0.0);
            let span = timing.start..timing.start + timing.duration;
            for shot in
                self.import.sequenced((clip, camera), (span, blend_out), (self.grid, &starts))
            {
                self.cast
                    .actors
                    .extend(shot.get("actor").and_then(Value::spelling).map(str::to_owned));
                written.push(shot);
            }
        }
        Ok(written)
    }

    /// The object in the scene that a Cinemachine shot names.
    fn camera_of(&self, shot: &Value) -> Option<Id> {
        self.director?.exposed(&self.import.scene, shot.get("VirtualCamera")?)
    }

    fn clip(
        &mut self,
        (stored, asset): (&Value, &Value),
        timing: &Timing,
        owner: TrackContext,
        starts: &[f64],
        has_curves: bool,
    ) -> Result<Fields> {
        let name = stored.text("m_DisplayName");
        let (mut source, default_name) = self.source(name, asset, timing, owner)?;
        let mut clip = Fields::default();
        clip.set_text("name", if name == default_name { "" } else { name });
        if !source.has("data") {
            clip.append(source.take_first());
        }
        self.grid.set_span(&mut clip, timing.start, timing.duration, starts);
        clip.set_some("clip_in", (timing.clip_in > 1e-6).then(|| self.grid.spell(timing.clip_in)));
        self.import.notes.set_speed(&mut clip, name, timing.speed.max(0.0));

        if !matches!(owner.script, Script::ActivationTrack | Script::ControlTrack) {
            for (key, side, falls) in [("ease_in", "In", false), ("ease_out", "Out", true)] {
                let length = |what: &str| {
                    stored
                        .number(&format!("m_{what}{side}Duration"))
                        .filter(|length| *length > 1e-6)
                };
                let ease = length("Ease")
                    .filter(|_| length("Blend").is_none())
                    .map(|ease| self.grid.spell(ease.min(MAX_TIME)));
                let curve = own_curve(stored, falls)
                    .filter(|_| has_curves && (ease.is_some() || length("Blend").is_some()));
                let mut shaped = Fields::default();
                shaped.set_some("duration", ease.clone()).set_some("curve", curve.clone());
                clip.set_some(key, if curve.is_some() { Some(shaped.into()) } else { ease });
            }
        }
        if matches!(owner.script, Script::AnimationTrack | Script::Other) {
            for (key, field) in
                [("pre", "m_PreExtrapolationMode"), ("post", "m_PostExtrapolationMode")]
            {
                let modes = [(1, "hold"), (2, "loop"), (3, "ping_pong"), (4, "continue")];
                let mode = modes.into_iter().find(|(code, _)| *code == stored.whole(field));
                clip.set_some(key, mode.map(|(_, mode)| mode));
            }
        }
        clip.append(source);
        let curves = stored.reference(&["m_AnimationCurves"]);
        match owner.script {
            Script::AudioTrack => self.audio_curves(curves, &mut clip)?,
            _ => self.keep_curves(curves, ("clip", name), &mut clip)?,
        }
        Ok(clip)
    }

    /// The keys that say what a clip plays, the chief one first, and the name that the clip has by default.
    fn source(
        &mut self,
        name: &str,
        asset: &Value,
        timing: &Timing,
        owner: TrackContext,
    ) -> Result<(Fields, String)> {
        let mut source = Fields::default();
        let default_name = match owner.script {
            Script::AnimationTrack => {
                let offset = owner.offset.after(Offset::read(asset, "m_"));
                let reach = timing.clip_in + timing.duration * timing.speed.clamp(0.001, 1000.0);
                let reference = asset.field("m_Clip");
                // Files from before there was a choice removed it from all but recorded clips.
                let removes_start = asset
                    .get("m_RemoveStartOffset")
                    .map_or(reference.guid().is_some(), |_| asset.is_on("m_RemoveStartOffset"));
                let (actor, clip_in) = (owner.actor, timing.clip_in);
                let found = self.animation(&AnimationUse {
                    reference,
                    name,
                    actor,
                    offset,
                    removes_start,
                    clip_in,
                    reach,
                })?;
                let looping = [None, Some(true), Some(false)].get(asset.whole("m_Loop") as usize);
                source.set("animation", &*found.name).set_some("loop", looping.copied().flatten());
                if let Some(start) = found.start {
                    let first = &mut self.import.actors.all[actor].first_place;
                    if !owner.is_muted && first.is_none_or(|(time, _)| timing.start < time) {
                        *first = Some((timing.start, start));
                    }
                    let mut place = Fields::default().with("position", space::list(start.position));
                    place.append(space::written(start));
                    source.set(if found.is_placeholder { "x-from" } else { "from" }, place);
                    if found.is_placeholder {
                        self.import.notes.add("clip", name, "its offset is kept as `x-from`; with `root_motion` on the track, rename that `from`");
                    }
                }
                found.name
            }
            Script::AudioTrack => self.sound(name, asset, &mut source),
            Script::ControlTrack => {
                let span =
                    Some(timing.start..timing.start + timing.duration).filter(|_| !owner.is_muted);
                self.control(name, asset, span, &mut source)
            }
            Script::CinemachineTrack => {
                let bound = self.camera_of(asset).map(|it| self.import.first_camera(it));
                let key =
                    bound.map_or(ActorKey::Camera(self.number, name.to_owned()), ActorKey::Bound);
                let actor = self.actor(key, name);
                self.import.actors.all[&actor].camera.get_or_insert_default();
                source.set("actor", &*actor);
                actor
            }
            Script::ActivationTrack => String::new(),
            _ => {
                source.set_some("data", own_fields(asset, &[]));
                String::new()
            }
        };
        Ok((source, default_name))
    }
}

/// The curve of one side, if it was drawn by hand.
fn own_curve(clip: &Value, falls: bool) -> Option<Value> {
    let (mode, curve) = if falls {
        ("m_BlendOutCurveMode", "m_MixOutCurve")
    } else {
        ("m_BlendInCurveMode", "m_MixInCurve")
    };
    clip.is_on(mode).then(|| curve::ease(clip.field(curve), falls))
}
