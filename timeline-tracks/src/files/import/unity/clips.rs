//! The timing of Unity's clips.

use super::animation::{Offset, Use};
use super::asset::Data;
use super::cast::Part;
use super::script::{Script, own_fields};
use super::tracks::Owner;
use super::{Converter, Result, curve};
use crate::document::Value;
use crate::files::import::ImportError;
use crate::files::import::draft::Fields;

/// Unity's own bound on a clip's times, in seconds.
pub(super) const MAX_TIME: f64 = 1e6;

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

/// Where a stored clip ends, in seconds.
pub(super) fn end(clip: &Value) -> Option<f64> {
    Timing::read(clip).map(|timing| timing.start + timing.duration)
}

impl Converter<'_, '_> {
    /// A track's clips, in time order.
    pub(super) fn clips(&mut self, clips: &[Value], owner: Owner) -> Result<Vec<Fields>> {
        let timed: Option<Vec<_>> =
            clips.iter().map(|clip| Some((Timing::read(clip)?, clip))).collect();
        let mut timed = timed.ok_or_else(|| {
            ImportError::in_file(
                self.asset.path(),
                "it is damaged: a clip has no start or no duration",
            )
        })?;
        timed.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start));
        let starts: Vec<f64> = timed.iter().map(|(timing, _)| timing.start).collect();
        // A side with no curve mirrors the other side of its cross-fade, so beside a custom curve even the usual one is written.
        let has_curves = clips.iter().any(|clip| {
            [false, true]
                .into_iter()
                .any(|falls| own_curve(clip, falls).is_some_and(|ease| ease != "smooth".into()))
        });
        timed
            .iter()
            .map(|(timing, clip)| self.clip(clip, timing, owner, &starts, has_curves))
            .collect()
    }

    fn clip(
        &mut self,
        stored: &Value,
        timing: &Timing,
        owner: Owner,
        starts: &[f64],
        has_curves: bool,
    ) -> Result<Fields> {
        let (name, asset) = (
            stored.text("m_DisplayName"),
            self.asset.require(stored.field("m_Asset"))?.unwrap_or_default(),
        );
        let (mut source, default_name) = self.source(name, &asset, timing, owner)?;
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
                let mode = usize::try_from(stored.whole(field) - 1).ok();
                clip.set_some(
                    key,
                    mode.and_then(|mode| {
                        ["hold", "loop", "ping_pong", "continue"].into_iter().nth(mode)
                    }),
                );
            }
        }
        clip.append(source);
        match owner.script {
            Script::AudioTrack => {
                self.audio_curves(stored.reference(&["m_AnimationCurves"]), &mut clip)?
            }
            _ => self.keep_curves(
                stored.reference(&["m_AnimationCurves"]),
                ("clip", name),
                &mut clip,
            )?,
        }
        Ok(clip)
    }

    /// The keys that say what a clip plays, the chief one first, and the name that the clip has by default.
    fn source(
        &mut self,
        name: &str,
        asset: &Value,
        timing: &Timing,
        owner: Owner,
    ) -> Result<(Fields, String)> {
        let mut source = Fields::default();
        let default_name = match owner.script {
            Script::AnimationTrack => {
                let offset = owner.offset.after(Offset::read(asset, "m_"));
                let reach = timing.clip_in + timing.duration * timing.speed.clamp(0.001, 1000.0);
                let reference = asset.field("m_Clip");
                let is_recorded = reference.guid().is_none();
                let removes_start = !is_recorded && asset.text("m_RemoveStartOffset") != "0";
                let (animation, is_placeholder) = self.animation(&Use {
                    reference,
                    name,
                    actor: owner.actor,
                    offset,
                    removes_start,
                    reach,
                })?;
                source.set("animation", &*animation).set_some(
                    "loop",
                    [None, Some(true), Some(false)]
                        .get(asset.whole("m_Loop") as usize)
                        .copied()
                        .flatten(),
                );
                if let Some(offset) = offset.written().filter(|_| is_placeholder) {
                    self.import.notes.add("clip", name, "its offset is kept as `x-from`; with `root_motion` on the track, rename that `from`");
                    source.set("x-from", offset);
                }
                animation
            }
            Script::AudioTrack => self.sound(name, asset, &mut source),
            Script::ControlTrack => self.nested(name, asset, &mut source)?,
            Script::CinemachineTrack => {
                let bound = self
                    .binder
                    .as_ref()
                    .and_then(|binder| binder.exposed(asset.field("VirtualCamera")));
                let actor = bound
                    .map(|bound| self.bound_actor(bound, name))
                    .unwrap_or_else(|| self.cast.name(Part::Camera(name.to_owned()), name));
                self.import.notes.add(
                    "camera",
                    &actor,
                    "its place, aim and lens are in the scene, and are left out",
                );
                self.cast.actor(&actor).is_camera = true;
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
