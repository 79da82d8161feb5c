//! Unity's animation clips as entries of `animations`, with the offsets of tracks and clips in their keys.

use std::collections::HashSet;

use super::asset::Data;
use super::channels::{
    LISTS, morph_channel, morph_target, number_channel, transform_channel, transform_curves,
};
use super::curve;
use super::offset::Offset;
use super::project::Found;
use super::script::Script;
use super::takes::Take;
use super::tracks::TrackContext;
use super::{Converter, Result, muscles, paths};
use crate::document::Value;
use crate::files::import::draft::{Fields, single};
use crate::scene::Transform;

/// How one clip uses an animation.
pub(super) struct AnimationUse<'a> {
    pub(super) reference: &'a Value,
    pub(super) name: &'a str,
    pub(super) actor: &'a str,
    pub(super) offset: Offset,
    pub(super) removes_start: bool,
    pub(super) clip_in: f64,
    /// The furthest source time that it plays.
    pub(super) reach: f64,
}

impl AnimationUse<'_> {
    /// Tells the clip from the others that its timeline plays.
    fn source(&self) -> String {
        format!("{}:{}", self.reference.guid().unwrap_or(""), self.reference.id())
    }
}

/// An entry of `animations`, as one clip plays it.
pub(super) struct AnimationEntry {
    pub(super) name: String,
    pub(super) is_placeholder: bool,
    /// Where root motion starts from, in the frame of the actor's parent.
    pub(super) start: Option<Transform>,
}

impl Converter<'_> {
    /// The object in another text asset that a reference names, or why it cannot be read.
    pub(super) fn text_object(&mut self, reference: &Value) -> Found<Value> {
        let path = self.import.project.locate(reference)?;
        let file = self.import.project.open(&path)?;
        let clip = file.object(reference.id()).map_err(|error| error.to_string())?;
        clip.ok_or_else(|| format!("`{}` no longer holds it", path.display()))
    }

    /// The clip that a reference names, in the timeline's file or in another text asset.
    fn text_clip(&mut self, reference: &Value) -> Result<Found<Value>> {
        Ok(self.asset.follow(reference)?.map_or_else(|| self.text_object(reference), Ok))
    }

    /// `None` for a reference to a clip that keys nodes and properties itself.
    pub(super) fn find_take(&mut self, reference: &Value) -> Result<Option<Found<Take>>> {
        let project = &mut self.import.project;
        if project.is_imported(reference) {
            return Ok(Some(
                project.model(reference).and_then(|it| Take::find(it, reference.id())),
            ));
        }
        let clip = self.text_clip(reference)?.ok().filter(muscles::are_in);
        let source = format!(
            "{}:{}",
            reference.guid().unwrap_or(&self.asset.path().to_string_lossy()),
            reference.id()
        );
        Ok(clip.map(|clip| self.import.muscle_take(&clip, &source)))
    }

    /// The node whose travel in a track's clips moves its actor.
    pub(super) fn root_motion(
        &mut self,
        track: &Value,
        owner: TrackContext,
    ) -> Result<Option<String>> {
        for clip in track.list("m_Clips").iter().filter(|_| owner.script == Script::AnimationTrack)
        {
            let source = self.asset.follow(clip.field("m_Asset"))?.unwrap_or_default();
            if let Some(Ok(take)) = self.find_take(source.field("m_Clip"))?
                && let Some(root) =
                    take.root_on(&self.import.actors.all[owner.actor], &self.import.scene)
            {
                return Ok(Some(root.to_owned()));
            }
        }
        Ok(None)
    }

    /// The entry for a use of an animation, or why it cannot be played.
    pub(super) fn played(&mut self, used: &AnimationUse) -> Result<Found<AnimationEntry>> {
        Ok(match self.find_take(used.reference)? {
            Some(take) => take.and_then(|take| {
                let start = self.start_of(&take, used);
                Ok(AnimationEntry { name: self.take(&take, used)?, is_placeholder: false, start })
            }),
            None => self.text_clip(used.reference)?.map(|clip| self.keyed(&clip, used)),
        })
    }

    /// The same, with a placeholder for one that cannot.
    pub(super) fn animation(&mut self, used: &AnimationUse) -> Result<AnimationEntry> {
        Ok(self.played(used)?.unwrap_or_else(|cause| {
            let origin = Fields::default().with_some("x-unity-guid", used.reference.guid());
            let placeholder = self.cast.animation(used.source(), used.name, origin);
            placeholder.reach = Some(placeholder.reach.unwrap_or(0.0).max(used.reach));
            let name = placeholder.name.clone();
            self.import.notes.add("animation", &name, format_args!("it is a placeholder: {cause}"));
            let start = (used.offset != Offset::default()).then(|| used.offset.transform());
            AnimationEntry { name, is_placeholder: true, start }
        }))
    }

    /// A clip that holds its own curves.
    fn keyed(&mut self, clip: &Value, used: &AnimationUse) -> AnimationEntry {
        let offset = if used.removes_start { used.offset.without_start(clip) } else { used.offset };
        let description = format!("{} on {:?} at {offset:?}", used.source(), used.actor);
        let known = self.cast.animations.get(&description).map(|it| it.name.clone());
        let name = known.unwrap_or_else(|| {
            let wanted = match clip.text("m_Name") {
                name if name.starts_with("Recorded") => &format!("{} recorded", used.actor),
                name => name,
            };
            let entry = self.entry(clip, wanted, used.actor, offset);
            self.cast.animation(description, wanted, entry).name.clone()
        });
        AnimationEntry { name, is_placeholder: false, start: None }
    }

    fn entry(&mut self, clip: &Value, name: &str, actor: &str, offset: Offset) -> Fields {
        let (actor, mut channels, mut taken) =
            (&mut self.import.actors.all[actor], Vec::new(), HashSet::new());
        let mut note = |note: &str| self.import.notes.add("animation", name, note);
        for entry in clip.list("m_FloatCurves") {
            if let Some((path, curves)) = paths::ride(&self.import.scene, actor, entry) {
                taken.insert((entry.text("path"), entry.text("attribute")));
                for (property, keys) in curves.into_iter().filter(|it| taken.insert((path, it.0))) {
                    channels.push(transform_channel(actor, path, property, keys, self.grid));
                }
            }
        }
        for (list, path, mut keys) in
            transform_curves(clip, offset != Offset::default() || actor.object.is_some())
        {
            let property = match list {
                "m_PositionCurves" => "position",
                "m_ScaleCurves" => "scale",
                _ => "rotation",
            };
            if taken.insert((path, property)) {
                if path.is_empty() && offset != Offset::default() {
                    offset.apply(list, &mut keys);
                }
                let travels =
                    keys.first().zip(keys.last()).is_some_and(|(a, b)| a.value != b.value);
                if (path, property) == ("", "position")
                    && travels
                    && clip.field("m_AnimationClipSettings").is_on("m_LoopTime")
                {
                    note("Unity adds up its travel from lap to lap, and here each lap starts over");
                }
                channels.push(transform_channel(actor, path, property, keys, self.grid));
            }
        }
        for entry in clip.list("m_FloatCurves") {
            let (path, attribute) = (entry.text("path"), entry.text("attribute"));
            let keys = curve::read(entry.field("curve"), 1);
            if !keys.is_empty() && taken.insert((path, attribute)) {
                let (channel, is_shown) =
                    match morph_target(actor, &self.import.scene, path, attribute) {
                        Some(target) => (morph_channel(target, keys, self.grid), true),
                        None => number_channel(actor, path, attribute, keys, self.grid),
                    };
                channels.push(channel);
                if !is_shown && actor.object.is_some() {
                    note("its curves on components become properties, which only a host can show");
                }
            }
        }
        let lists = LISTS.map(|it| it.0).into_iter().chain(["m_FloatCurves"]);
        for (list, entry) in lists.flat_map(|list| clip.list(list).iter().map(move |it| (list, it)))
        {
            let source = entry.field("curve");
            if ["m_PreInfinity", "m_PostInfinity"]
                .iter()
                .any(|side| source.number(side).is_some_and(|mode| mode != 2.0))
            {
                note("a curve that repeated outside its keys now holds there");
            }
            if list == "m_EulerCurves"
                && source.number("m_RotationOrder").is_some_and(|order| order != 4.0)
            {
                note("its angles had another order, and are now applied about Z, then X, then Y");
            }
        }
        if !clip.list("m_PPtrCurves").is_empty() {
            note("its curves that swap objects, such as sprites, are left out");
        }
        if !clip.list("m_CompressedRotationCurves").is_empty() {
            note("its compressed rotations are left out; turn off Compressed in Unity");
        }

        let settings = clip.field("m_AnimationClipSettings");
        let length = settings.number("m_StopTime").map(|length| length.max(0.0));
        let time = |event: &Value| {
            event.number("time").unwrap_or(0.0).clamp(0.0, length.unwrap_or(f64::MAX))
        };
        let markers =
            clip.list("m_Events").iter().map(|event| self.event(event, time(event))).collect();
        let length = length.or(channels.is_empty().then_some(0.0));
        Fields::default()
            .with_some("duration", length.map(|length| self.grid.spell_single(length)))
            .with_some("loop", settings.is_on("m_LoopTime").then_some(true))
            .with_list("markers", markers)
            .with_list("channels", channels)
    }

    /// An animation event as a marker.
    pub(super) fn event(&mut self, event: &Value, time: f64) -> Fields {
        let mut marker = self.import.notes.marker(self.grid, event.text("functionName"), time);
        let number = |key| event.number(key).filter(|number| *number != 0.0).map(single);
        let mut payload = Fields::default();
        payload
            .set_text("text", event.text("data"))
            .set_some("float", number("floatParameter"))
            .set_some("int", number("intParameter"));
        marker.set("time", self.grid.spell_single(time)).set_map("payload", payload);
        marker
    }
}
