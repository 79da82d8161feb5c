//! What comes of letting go of an asset.

use glam::Vec3;
use timeline_core::Time;
use timeline_tracks::{
    document::Value,
    edit::{Edit, Field, Item, TrackView, View},
    kind::Media,
    scene::humanoid::{Humanoid, Role},
    tracks::animation::Model,
};

use super::{Asset, scan::AssetKind};
use crate::{
    Element, action,
    items::start_of,
    numbers,
    proposal::{self, Proposal, clip_for, declare, kind_playing},
    staging::Staging,
    timecode,
};

/// The change, or why there is none.
type Outcome = Result<Proposal, &'static str>;

/// In seconds.
const EASE: f64 = 0.2;
const NO_KIND: &str = "no kind of track plays this";

/// A name that a time or a condition can refer to.
fn plain_name(stem: &str) -> String {
    let stem = stem.split('.').next().unwrap_or(stem).to_lowercase();
    let name = stem
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    if name.starts_with(char::is_alphabetic) { name } else { format!("item{name}") }
}

impl Asset {
    /// `actor` is the one under the pointer.
    pub fn on_stage(&self, staging: Staging, ground: Vec3, actor: Option<&str>) -> Outcome {
        let (view, time) = (staging.view, staging.time());
        if let Some(motion) =
            actor.filter(|it| staging.is_character(it)).and_then(|_| self.only_motion())
        {
            return motion.on_stage(staging, ground, actor);
        }
        match (self.sort, self.animation, actor) {
            (AssetKind::Model, None, _) => Ok(self.new_actor(view, ground)),
            (AssetKind::Model, _, Some(actor)) => self.animate(view, actor, |name| {
                let played = (kind_playing(view, Media::Animation)?.1, name);
                let start = ("start", timecode::written(time, view.sequence().fps()));
                // Without eases it would snap out of the actor's idling, and back.
                let eases = ["ease_in", "ease_out"].map(|key| (key, Value::from(EASE)));
                let eases = eases.into_iter().filter(|_| self.seconds() > 4.0 * EASE);
                let fields = [played, start].into_iter().chain(eases).collect();
                clip_for(view, (Media::Animation, Some(actor)), time, fields)
            }),
            (AssetKind::Model, ..) => Err("drop it on an actor"),
            (AssetKind::Sound, _, Some(actor)) if staging.is_character(actor) => {
                self.line(view, actor, time)
            }
            (AssetKind::Sound, ..) => {
                let key = kind_playing(view, Media::Sound).ok_or(NO_KIND)?.1;
                let fields = Value::from_iter([(key, Value::from(self.written.as_str()))]);
                let edit = clip_for(view, (Media::Sound, None), time, fields);
                Ok(Proposal::new("add sound", Vec::from_iter(edit)))
            }
            (AssetKind::Sequence, ..) => {
                let old = view.fields(Item::Sequence).and_then(|it| it.get("include"));
                let old = old.map(numbers::elements).unwrap_or_default();
                let value = old.iter().cloned().chain([self.written.as_str().into()]).collect();
                let edit = Edit::Set { item: Item::Sequence, field: "include".into(), value };
                Ok(Proposal::new("include its actors and marks", vec![edit]))
            }
        }
    }

    pub fn on_track(&self, view: &View, track: Option<&TrackView>, start: Time) -> Outcome {
        if let Some(motion) = self.only_motion() {
            return motion.on_track(view, track, start);
        }
        let media = self.media().ok_or("drop a model on the stage")?;
        let key = track
            .and_then(|it| it.info().media().find(|(_, own)| *own == media))
            .map(|(key, _)| key);
        let actor = track.and_then(|it| proposal::actor_of(view, it));
        let add = |value: Value| match (track, key) {
            (Some(track), Some(key)) if proposal::plays(track, media) => Some(Edit::AddClip {
                track: track.id(),
                start,
                fields: Value::from_iter([(key, value)]),
            }),
            // Such as the gait of a move.
            (Some(track), Some(key)) => {
                let clip = track.clips().iter().rfind(|clip| clip.span().contains(&start))?;
                Some(Edit::Set { item: clip.id().into(), field: key.into(), value })
            }
            _ => {
                let actor = actor.filter(|_| media == Media::Animation);
                let (kind, key) = kind_playing(view, media)?;
                let fields = Value::from_iter([(key, value)]);
                Some(proposal::track_with(view, (kind, actor), start, &fields))
            }
        };
        match (media, actor) {
            (Media::Animation, Some(actor)) => self.animate(view, actor, add),
            (Media::Animation, None) => Err("drop it on an actor, or on an actor's track"),
            _ => Ok(Proposal::new(
                "add clip",
                vec![add(self.written.as_str().into()).ok_or(NO_KIND)?],
            )),
        }
    }

    /// The animation of a file that holds just that: a body's bones with no skin, and one motion.
    fn only_motion(&self) -> Option<Self> {
        let model =
            self.model.as_ref().filter(|it| self.animation.is_none() && it.skins().is_empty())?;
        let mut motions =
            model.animations().iter().enumerate().filter(|(_, it)| it.channels().count() > 0);
        let (Some((index, _)), None) = (motions.next(), motions.next()) else { return None };
        Humanoid::of(model.rig()).ok()?.node(Role::Hips)?;
        Some(Self { animation: Some(index), ..self.clone() })
    }

    /// The length of an animation.
    fn seconds(&self) -> f64 {
        let animation = self.animation.zip(self.model.as_ref());
        animation.map_or(0.0, |(index, model)| model.animations()[index].duration().as_secs_f64())
    }

    fn new_actor(&self, view: &View, ground: Vec3) -> Proposal {
        let name =
            action::unused(&plain_name(&self.stem()), |name| view.sequence().actor(name).is_some());
        let mut actor = Value::from_iter([("model", Value::from(self.written.as_str()))]);
        if ground != Vec3::ZERO {
            actor = numbers::with(&actor, "position", numbers::position(ground));
        }
        // Otherwise it would stand with its arms out wherever no clip plays.
        let names = self.model.iter().flat_map(|it| it.animations()).map(|it| it.name());
        let idles = names.filter(|it| it.to_lowercase().contains("idle"));
        let idle = idles.min_by_key(|it| it.len()).map_or(Value::Null, Value::from);
        let edit = declare("actors", &name, numbers::with(&actor, "animator", idle));
        Proposal::new("add actor", vec![edit]).choosing(Element::Actor(name))
    }

    /// `play` gives the edit that plays an animation of some name.
    fn animate(&self, view: &View, actor: &str, play: impl Fn(Value) -> Option<Edit>) -> Outcome {
        let (index, model) = self.animation.zip(self.model.as_ref()).ok_or("it cannot be read")?;
        let own_name = model.animations()[index].name();
        let own = view.sequence().actor(actor).and_then(|it| it.attachment::<Model>());
        let is_own = own
            .as_ref()
            .and_then(|it| it.file())
            .is_some_and(|it| it.source().identity(it.path()) == self.file);
        let declared = view.declared("animations");
        let refused = "drop it on a clip of this track";
        if is_own && !own_name.is_empty() && !declared.contains(&own_name) {
            return Ok(Proposal::new("add animation", vec![play(own_name.into()).ok_or(refused)?]));
        }
        let which = if own_name.is_empty() {
            ("index", Value::from(index as i64))
        } else {
            ("name", own_name.into())
        };
        let entry = Value::from_iter([("file", Value::from(self.written.as_str())), which]);
        let stem = if own_name.is_empty() || own_name == "mixamo.com" {
            self.stem()
        } else {
            own_name.into()
        };
        let name =
            action::unused(&plain_name(&stem), |name| match view.declaration("animations", name) {
                Some((_, other)) => *other != entry,
                None => own.as_ref().is_some_and(|it| it.animation(name).is_some()),
            });
        let edits =
            vec![declare("animations", &name, entry), play(name.as_str().into()).ok_or(refused)?];
        let retarget = Edit::SetDeclared {
            field: Field::from("actors").key(actor).key("retarget"),
            value: true.into(),
        };
        let adapted = [retarget].into_iter().chain(edits.clone()).collect();
        Ok(Proposal::new("add animation", edits).or(adapted))
    }

    /// The sound, a mouth that moves with it if the actor has one, and a subtitle to fill in.
    fn line(&self, view: &View, actor: &str, time: Time) -> Outcome {
        let id = action::unused(&plain_name(&self.stem()), |id| start_of(view, id).is_some());
        let clip = |media, actor, keys: Vec<(&str, &str)>, played: &str| {
            let played = (kind_playing(view, media)?.1, played);
            let fields =
                keys.into_iter().chain([played]).map(|(key, word)| (key, Value::from(word)));
            clip_for(view, (media, actor), time, fields.collect())
        };
        let sound = clip(Media::Sound, None, vec![("id", &id)], &self.written).ok_or(NO_KIND)?;
        let mut letters = actor.chars();
        let speaker: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let subtitle = clip(Media::Text, None, vec![("during", &id), ("speaker", &speaker)], "…");
        let mouth = clip(Media::Line, Some(actor), Vec::new(), &id);
        let with = |mouth: Option<Edit>| {
            [Some(sound.clone()), mouth, subtitle.clone()].into_iter().flatten().collect()
        };
        Ok(Proposal::new("add spoken line", with(mouth)).or(with(None)))
    }
}
