//! Unity's tracks and markers.

use super::animation::{Offset, Use};
use super::asset::Data;
use super::cast::Part;
use super::script::{Script, own_fields};
use super::{Converter, Ends, Result, clips, project};
use crate::document::Value;
use crate::files::import::ImportError;
use crate::files::import::draft::Fields;

/// How deep groups may lie, which keeps the sequence within what YAML may nest.
const MAX_DEPTH: usize = 48;

/// What a track's clips need to know of it.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub(super) script: Script,
    pub(super) actor: &'a str,
    pub(super) offset: Offset,
}

impl Converter<'_, '_> {
    pub(super) fn tracks<'v>(
        &mut self,
        references: impl Iterator<Item = &'v Value>,
        depth: usize,
    ) -> Result<Vec<Fields>> {
        if depth > MAX_DEPTH {
            return Err(ImportError::in_file(
                self.asset.path(),
                format_args!("its groups are nested more than {MAX_DEPTH} deep"),
            ));
        }
        let mut tracks = Vec::new();
        for reference in references {
            if let Some(object) = self.unseen(reference)? {
                self.track(reference.id(), &object, depth, &mut tracks)?;
            }
        }
        Ok(tracks)
    }

    fn unseen(&mut self, reference: &Value) -> Result<Option<Value>> {
        let object = self.asset.require(reference)?;
        if object.is_some() && !self.seen.insert(reference.id()) {
            return Err(ImportError::in_file(
                self.asset.path(),
                format_args!(
                    "it is damaged: the track {} is listed twice, or inside itself",
                    reference.id()
                ),
            ));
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
        let (script, name) = (self.script_of(object)?, object.text("m_Name"));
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
        let actor = match self.binder.as_ref().and_then(|binder| binder.bound_to(id)) {
            Some(bound) if is_placed || matches!(kind, "animation" | "activation" | "custom") => {
                Some(self.bound_actor(bound, name))
            }
            None if matches!(kind, "animation" | "activation") => {
                Some(self.cast.name(Part::Track(id), name))
            }
            _ => None,
        };
        track.set_some("actor", actor.as_deref());
        // Before version 2, a track's offset had a switch of its own. In mode 1 the scene gives the offset.
        let has_offset = if object.whole("m_Version") < 2 {
            object.is_on("m_ApplyOffsets")
        } else {
            object.whole("m_TrackOffset") != 1
        };
        let offset = if has_offset { Offset::read(object, "m_") } else { Offset::default() };
        let owner = Owner { script, actor: actor.as_deref().unwrap_or(""), offset };

        match script {
            Script::AudioTrack => {
                self.audio_levels(object, &mut track, is_placed && actor.is_none())?
            }
            Script::ActivationTrack => self.leave_behind(object, &mut track),
            _ if kind == "custom" => {
                let kind = project::stem(self.import.project.as_ref(), object.field("m_Script"));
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
        tracks.extend([track].into_iter().chain(after));
        Ok(())
    }

    /// Cinemachine's track has had several scripts, so it is also known by its shots.
    fn script_of(&self, track: &Value) -> Result<Script> {
        let first = track
            .list("m_Clips")
            .first()
            .map(|clip| self.asset.follow(clip.field("m_Asset")))
            .transpose()?
            .flatten();
        Ok(match Script::of(track) {
            Script::Other if first.is_some_and(|shot| shot.get("VirtualCamera").is_some()) => {
                Script::CinemachineTrack
            }
            Script::GroupTrack | Script::MarkerTrack if !track.list("m_Clips").is_empty() => {
                Script::Other
            }
            script => script,
        })
    }

    pub(super) fn bound_actor(&mut self, game_object: i64, fallback: &str) -> String {
        let name = self
            .binder
            .as_ref()
            .and_then(|binder| binder.name_of(game_object, self.import.project.as_ref()));
        self.cast.name(Part::Bound(game_object), name.as_deref().unwrap_or(fallback))
    }

    /// An animation track's override tracks. Children of any other type go to `others`.
    fn layers<'v>(
        &mut self,
        children: impl Iterator<Item = &'v Value>,
        owner: Owner,
        others: &mut Vec<Fields>,
        depth: usize,
    ) -> Result<Vec<Fields>> {
        let mut layers = Vec::new();
        for reference in children {
            let Some(object) = self.unseen(reference)? else { continue };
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
            self.contents(&object, owner, &mut layer)?;
            layers.push(layer);
        }
        Ok(layers)
    }

    fn contents(&mut self, object: &Value, owner: Owner, track: &mut Fields) -> Result<()> {
        let mut clips = self.clips(object.list("m_Clips"), owner)?;
        if owner.script == Script::AnimationTrack {
            if clips.is_empty() {
                clips.extend(self.infinite_clip(object, owner)?);
            }
            if object.reference(&["m_AvatarMask"]).is_some()
                && object.text("m_ApplyAvatarMask") != "0"
            {
                self.import.notes.add(
                    "track",
                    object.text("m_Name"),
                    "its avatar mask is left out; list its nodes under `mask`",
                );
            }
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
        let clip_ends = object.list("m_Clips").iter().filter_map(clips::end);
        let times = markers.iter().filter_map(|marker| marker.number("m_Time"));
        self.note_end(object, clip_ends.chain(times).fold(0.0, f64::max));
        track
            .set_list("clips", clips)
            .set_list("markers", markers.iter().map(|marker| self.marker(marker)).collect());
        Ok(())
    }

    fn note_end(&mut self, track: &Value, end: f64) {
        let Ends { playing, silenced } = &mut self.ends;
        let latest = if self.is_in_muted_group { silenced } else { playing };
        if !track.is_on("m_Muted") {
            *latest = latest.max(end.min(2.0 * clips::MAX_TIME));
        }
    }

    /// The animation that was recorded straight onto a track, as one clip that holds its end.
    fn infinite_clip(&mut self, object: &Value, owner: Owner) -> Result<Option<Fields>> {
        let Some(reference) = object.reference(&["m_InfiniteClip", "m_AnimClip", "m_animClip"])
        else {
            return Ok(None);
        };
        self.asset.require(reference)?;
        let source = self.find_animation(reference)?.unwrap_or_default();
        let frame = self.grid.frame_length();
        let length = (source.field("m_AnimationClipSettings").number("m_StopTime").unwrap_or(0.0)
            / frame)
            .round()
            .max(1.0)
            * frame;
        self.note_end(object, length);
        let prefix = if object.get("m_InfiniteClipOffsetPosition").is_some() {
            "m_InfiniteClipOffset"
        } else {
            "m_OpenClipOffset"
        };
        let offset = owner.offset.after(Offset::read(object, prefix));
        let used = Use {
            reference,
            name: object.text("m_Name"),
            actor: owner.actor,
            offset,
            removes_start: false,
            reach: length,
        };
        let mut clip = Fields::default()
            .with("animation", &*self.animation(&used)?.0)
            .with("duration", self.grid.spell(length));
        clip.set_some(
            "loop",
            source.field("m_AnimationClipSettings").is_on("m_LoopTime").then_some(false),
        )
        .set("post", "hold");
        Ok(Some(clip))
    }

    fn leave_behind(&mut self, object: &Value, track: &mut Fields) {
        let state = if object.get("m_PostPlaybackState").is_some() {
            object.whole("m_PostPlaybackState")
        } else {
            3
        };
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
        let named = project::stem(
            self.import.project.as_ref(),
            object.field(if is_signal { "m_Asset" } else { "m_Script" }),
        );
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
