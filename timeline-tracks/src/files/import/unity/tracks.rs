//! Unity's tracks and markers.

use super::actors::ActorKey;
use super::animation::AnimationUse;
use super::asset::Data;
use super::offset::Offset;
use super::scene::Id;
use super::script::{Script, own_fields};
use super::{Converter, Result, class, clips, staging};
use crate::document::Value;
use crate::files::import::draft::{Fields, list};

/// How deep groups may lie, which keeps the sequence within what YAML may nest.
const MAX_DEPTH: usize = 48;

/// What a track's clips need to know of it.
#[derive(Clone, Copy)]
pub(super) struct TrackContext<'a> {
    pub(super) script: Script,
    pub(super) actor: &'a str,
    pub(super) offset: Offset,
    /// Whether it is muted, or is in a group that is.
    pub(super) is_muted: bool,
}

impl Converter<'_> {
    pub(super) fn tracks<'v>(
        &mut self,
        references: impl Iterator<Item = &'v Value>,
        depth: usize,
    ) -> Result<Vec<Fields>> {
        if depth > MAX_DEPTH {
            return Err(self
                .asset
                .error(format_args!("its groups are nested more than {MAX_DEPTH} deep")));
        }
        let mut tracks = Vec::new();
        for reference in references {
            if let Some(object) = self.new_track(reference)? {
                self.track(reference.id(), &object, depth, &mut tracks)?;
            }
        }
        Ok(tracks)
    }

    /// The track that a reference names, which must not have been converted yet.
    fn new_track(&mut self, reference: &Value) -> Result<Option<Value>> {
        let object = self.asset.require(reference)?;
        if object.is_some() && !self.seen.insert(reference.id()) {
            return Err(self.asset.error(format_args!(
                "it is damaged: the track {} is listed twice, or inside itself",
                reference.id()
            )));
        }
        Ok(object)
    }

    fn track(
        &mut self,
        id: i64,
        object: &Value,
        depth: usize,
        tracks: &mut Vec<Fields>,
    ) -> Result<()> {
        let (script, name) = (Script::of_track(self.asset, object)?, object.text("m_Name"));
        let kind = match script {
            Script::GroupTrack => "group",
            Script::AnimationTrack => "animation",
            Script::AudioTrack => "audio",
            Script::ActivationTrack => "activation",
            Script::ControlTrack => "control",
            Script::MarkerTrack => "signal",
            Script::CinemachineTrack => "camera",
            _ => "custom",
        };
        let mut track = Fields::default().with("type", kind);
        track.set_text("name", name).set_flag("muted", object.is_on("m_Muted"));
        let is_placed = script == Script::AudioTrack
            && object
                .field("m_TrackProperties")
                .number("spatialBlend")
                .is_some_and(|blend| blend > 0.0);
        let bound = self.director.and_then(|director| director.bound_to(&self.import.scene, id));
        let actor = match bound {
            Some(bound) if is_placed || matches!(kind, "animation" | "activation" | "custom") => {
                Some(self.actor(ActorKey::Bound(bound), name))
            }
            None if matches!(kind, "animation" | "activation") => {
                Some(self.actor(ActorKey::Track(self.number, id), name))
            }
            _ => None,
        };
        track.set_some("actor", actor.as_deref());
        let offset = match script {
            Script::AnimationTrack => self.offset(object, bound),
            _ => Offset::default(),
        };
        let is_muted = self.is_in_muted_group || object.is_on("m_Muted");
        let owner =
            TrackContext { script, actor: actor.as_deref().unwrap_or(""), offset, is_muted };

        match script {
            Script::AudioTrack => {
                self.audio_levels(object, &mut track, is_placed && actor.is_none())?
            }
            Script::ActivationTrack => self.set_on_finish(object, &mut track),
            _ if kind == "custom" => {
                let kind = self.import.project.stem(object.field("m_Script"));
                self.import.notes.add(
                    "track",
                    name,
                    "its type is not known, so it is a `custom` track that keeps its fields",
                );
                track
                    .set_text(
                        "kind",
                        kind.as_deref().or(object.field("m_Script").guid()).unwrap_or(""),
                    )
                    .set_some("data", own_fields(object, &[]));
            }
            _ => {}
        }
        if script != Script::AudioTrack {
            self.keep_curves(object.reference(&["m_Curves"]), ("track", name), &mut track)?;
        }
        self.contents(object, owner, &mut track)?;
        if script == Script::ActivationTrack
            && let Some(bound) = bound
            && let Some(above) = self.import.active_above(bound, &self.survey)
            && let Some(own) = self
                .survey
                .active
                .get(&bound)
                .filter(|own| own.within(&above) != **own && !owner.is_muted)
        {
            // It is seen only while its ancestors are active too.
            track.set("clips", list(staging::clips_over(&own.within(&above), self.grid)));
        }

        let children = object.list("m_Children").iter();
        let mut after = Vec::new();
        match script {
            Script::GroupTrack => {
                let outer = self.is_in_muted_group;
                self.is_in_muted_group |= object.is_on("m_Muted");
                track.set_list("tracks", self.tracks(children, depth + 1)?);
                self.is_in_muted_group = outer;
            }
            Script::AnimationTrack => {
                track.set_list("layers", self.layers(children, owner, &mut after, depth)?);
            }
            _ => after = self.tracks(children, depth + 1)?,
        }
        match object.whole("TrackPriority") {
            priority if priority != 0 && script == Script::CinemachineTrack => {
                track.set_flag("muted", owner.is_muted);
                self.ranked.push((priority, track));
            }
            _ => tracks.push(track),
        }
        tracks.extend(after);
        Ok(())
    }

    /// An animation track's offset: its own, or the place that its object has in the scene.
    fn offset(&mut self, track: &Value, bound: Option<Id>) -> Offset {
        let scene = &self.import.scene;
        let mut animators =
            bound.into_iter().flat_map(|it| scene.hierarchy.components(it, class::ANIMATOR));
        let has_controller = animators.any(|it| scene.fields(it).field("m_Controller").id() != 0);
        // Before version 2, a track's own offset had a switch. Mode 2 is how those files behaved.
        let is_old = track.whole("m_Version") < 2;
        let mode = if is_old {
            2 * i64::from(!track.is_on("m_ApplyOffsets"))
        } else {
            track.whole("m_TrackOffset")
        };
        match (mode == 1 || (mode == 2 && has_controller), bound) {
            (true, Some(object)) => Offset::of(scene.hierarchy.local(object)),
            (true, None) => {
                let note = "it starts from its object's place in the scene, which is not known";
                self.import.notes.add("track", track.text("m_Name"), note);
                Offset::default()
            }
            (false, _) if is_old && mode == 2 => Offset::default(),
            (false, _) => Offset::read(track, "m_"),
        }
    }

    /// An animation track's override tracks. Children of any other type go to `others`.
    fn layers<'v>(
        &mut self,
        children: impl Iterator<Item = &'v Value>,
        owner: TrackContext,
        others: &mut Vec<Fields>,
        depth: usize,
    ) -> Result<Vec<Fields>> {
        let mut layers = Vec::new();
        for reference in children {
            let Some(object) = self.new_track(reference)? else { continue };
            if Script::of(&object) != Script::AnimationTrack
                || !object.list("m_Children").is_empty()
            {
                self.seen.remove(&reference.id());
                others.extend(self.tracks([reference].into_iter(), depth + 1)?);
                continue;
            }
            let mut layer = Fields::default();
            layer
                .set_text("name", object.text("m_Name"))
                .set_flag("muted", object.is_on("m_Muted"));
            let is_muted = self.is_in_muted_group || object.is_on("m_Muted");
            self.contents(&object, TrackContext { is_muted, ..owner }, &mut layer)?;
            layers.push(layer);
        }
        Ok(layers)
    }

    fn contents(&mut self, object: &Value, owner: TrackContext, track: &mut Fields) -> Result<()> {
        let root = self.root_motion(object, owner)?;
        track.set_some("root_motion", root.as_deref());
        let mut clips = self.clips(object.list("m_Clips"), owner)?;
        if owner.script == Script::AnimationTrack {
            if clips.is_empty() {
                clips.extend(self.infinite_clip(object, owner)?);
            }
            track.set_some("mask", self.mask(object, owner));
        }
        let markers = object
            .field("m_Markers")
            .list("m_Objects")
            .iter()
            .filter_map(|reference| self.asset.require(reference).transpose());
        let mut markers: Vec<Value> = markers.collect::<Result<_>>()?;
        markers.sort_by(|a, b| {
            a.number("m_Time").unwrap_or(0.0).total_cmp(&b.number("m_Time").unwrap_or(0.0))
        });
        let clip_ends =
            object.list("m_Clips").iter().filter_map(|clip| Some(clips::span(clip)?.end));
        let times = markers.iter().filter_map(|marker| marker.number("m_Time"));
        self.note_end(owner, clip_ends.chain(times).fold(0.0, f64::max));
        track
            .set_list("clips", clips)
            .set_list("markers", markers.iter().map(|marker| self.marker(marker)).collect());
        Ok(())
    }

    fn note_end(&mut self, owner: TrackContext, end: f64) {
        if !owner.is_muted {
            self.end = self.end.max(end.min(2.0 * clips::MAX_TIME));
        }
    }

    /// The animation that was recorded straight onto a track, as one clip that holds its end.
    fn infinite_clip(&mut self, object: &Value, owner: TrackContext) -> Result<Option<Fields>> {
        let Some(reference) = object.reference(&clips::RECORDED) else {
            return Ok(None);
        };
        let source = self
            .asset
            .require(reference)?
            .or_else(|| self.text_object(reference).ok())
            .unwrap_or_default();
        let frame = self.grid.frame_length();
        let settings = source.field("m_AnimationClipSettings");
        let length =
            (settings.number("m_StopTime").unwrap_or(0.0) / frame).round().max(1.0) * frame;
        self.note_end(owner, length);
        let prefix = if object.get("m_InfiniteClipOffsetPosition").is_some() {
            "m_InfiniteClipOffset"
        } else {
            "m_OpenClipOffset"
        };
        let offset = owner.offset.after(Offset::read(object, prefix));
        let used = AnimationUse {
            reference,
            name: object.text("m_Name"),
            actor: owner.actor,
            offset,
            removes_start: false,
            clip_in: 0.0,
            reach: length,
        };
        let mut clip = Fields::default()
            .with("animation", &*self.animation(&used)?.name)
            .with("duration", self.grid.spell(length));
        clip.set_some("loop", settings.is_on("m_LoopTime").then_some(false)).set("post", "hold");
        Ok(Some(clip))
    }

    /// An activation track's post-playback state: active, inactive, revert, or leave as is.
    fn set_on_finish(&mut self, object: &Value, track: &mut Fields) {
        let key = "m_PostPlaybackState";
        let state = if object.get(key).is_some() { object.whole(key) } else { 3 };
        track.set_some("on_finish", (state != 2).then_some("keep"));
        if let Some(state) = ["active", "inactive"].get(state as usize) {
            self.import.notes.add(
                "track",
                object.text("m_Name"),
                format_args!(
                    "Unity left its object {state} afterwards; here it stays as the track leaves it"
                ),
            );
        }
    }

    fn marker(&mut self, object: &Value) -> Fields {
        let is_signal = Script::of(object) == Script::SignalEmitter;
        let named =
            self.import.project.stem(object.field(if is_signal { "m_Asset" } else { "m_Script" }));
        let name = named.as_deref().unwrap_or(object.text("m_Name"));
        let mut marker =
            self.import.notes.marker(self.grid, name, object.number("m_Time").unwrap_or(0.0));
        if is_signal {
            marker
                .set_flag("retroactive", object.is_on("m_Retroactive"))
                .set_flag("once", object.is_on("m_EmitOnce"));
            if let Some(guid) = object.field("m_Asset").guid().filter(|_| named.is_none()) {
                self.import.notes.add(
                    "signal",
                    name,
                    "its signal asset was not found, so it has its marker's name",
                );
                marker.set("x-unity-guid", guid);
            }
        } else {
            self.import.notes.add(
                "marker",
                name,
                "its type is not known, so it is a signal with its fields as the payload",
            );
            marker
                .set_flag("retroactive", true)
                .set_some("payload", own_fields(object, &["m_Time"]));
        }
        marker
    }
}
