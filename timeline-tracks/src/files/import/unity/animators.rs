//! The state that a character's animator controller starts in, which poses it where no clip does.

use super::actors::ActorKey;
use super::animation::AnimationUse;
use super::asset::Data;
use super::offset::Offset;
use super::project::Found;
use super::scene::Id;
use super::takes::Take;
use super::{Converter, Import, Result, class};
use crate::document::Value;
use crate::files::import::draft::{Fields, single};

/// The most characters that become actors only to be posed, since each may need a model of its own.
const MAX_EXTRAS: usize = 32;
/// How deep blend trees, and controllers that override others, are followed.
const MAX_DEPTH: usize = 16;

/// An object with a skin and an animator controller.
pub(super) struct Character {
    object: Id,
    /// The reference to the clip that it starts with.
    clip: Value,
    speed: f64,
    /// That clip, if it is a model file's or a humanoid's. Of one that travels it is only the first pose.
    take: Option<Take>,
    travels: bool,
}

impl Import {
    /// The clip and the speed of the default state in a controller's first layer. Of a blend tree it
    /// is the clip that lies nearest to the parameters' defaults.
    fn first_clip(&mut self, reference: &Value, depth: usize) -> Found<Option<(Value, f64)>> {
        let path = self.project.locate(reference)?;
        let file = self.project.open(&path)?;
        let object = |id| file.object(id).unwrap_or_default().unwrap_or_default();
        let controller = object(reference.id());
        if let Some(original) = controller.reference(&["m_Controller"]).filter(|_| depth > 0) {
            let replace = |(clip, speed): (Value, f64)| {
                let mut pairs = controller.list("m_Clips").iter();
                let pair = pairs.find(|pair| *pair.field("m_OriginalClip") == clip);
                (
                    pair.and_then(|it| it.reference(&["m_OverrideClip"])).cloned().unwrap_or(clip),
                    speed,
                )
            };
            return Ok(self.first_clip(original, depth - 1)?.map(replace));
        }
        let Some(layer) = controller.list("m_AnimatorLayers").first() else { return Ok(None) };
        let state = object(object(layer.field("m_StateMachine").id()).field("m_DefaultState").id());
        let mut motion = state.field("m_Motion").clone();
        for _ in 0..depth {
            let tree = if motion.guid().is_none() { object(motion.id()) } else { break };
            let [x, y] = ["m_BlendParameter", "m_BlendParameterY"].map(|key| {
                let mut all = controller.list("m_AnimatorParameters").iter();
                let parameter = all.find(|it| it.text("m_Name") == tree.text(key));
                parameter.and_then(|it| it.number("m_DefaultFloat")).unwrap_or(0.0)
            });
            let distance = |child: &&Value| {
                let point = |axis| child.field("m_Position").number(axis).unwrap_or(0.0);
                match tree.whole("m_BlendType") {
                    0 => (child.number("m_Threshold").unwrap_or(0.0) - x).abs(),
                    _ => (point("x") - x).hypot(point("y") - y),
                }
            };
            let children = tree.list("m_Childs").iter();
            let nearest = children.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            motion = nearest.map(|child| child.field("m_Motion").clone()).unwrap_or_default();
        }
        Ok(motion.guid().is_some().then(|| (motion, state.number("m_Speed").unwrap_or(1.0))))
    }
}

impl Converter<'_> {
    /// The characters that are seen or that the timeline animates, if their first clips can be played.
    /// It also tells the actors that they are animated.
    pub(super) fn find_characters(&mut self) -> Result<Vec<Character>> {
        let (mut found, mut extras) = (Vec::new(), 0);
        for animator in Vec::from_iter(self.import.scene.of_class(class::ANIMATOR)) {
            let Import { scene, actors, .. } = &*self.import;
            let controller = scene.fields(animator).reference(&["m_Controller"]).cloned();
            let Some((object, controller)) = scene.owner(animator).zip(controller) else {
                continue;
            };
            let has_skin = |it| scene.enabled(it, class::SKINNED_RENDERER).next().is_some();
            let is_seen = |it| scene.is_active(it) || self.survey.active.contains_key(&it);
            let is_extra = !actors.animated.contains_key(&object);
            // The keys of an animated object may reach any node below it, so those stay its own.
            let may_be_extra = extras < MAX_EXTRAS
                && scene.hierarchy.lineage(object).all(is_seen)
                && actors.mover(Some(object), scene).is_none();
            if scene.fields(animator).text("m_Enabled") == "0"
                || (is_extra && !may_be_extra)
                || !scene.hierarchy.subtree(object).into_iter().any(has_skin)
            {
                continue;
            }
            let Ok(Some((clip, speed))) = self.import.first_clip(&controller, MAX_DEPTH) else {
                continue;
            };
            let take = match self.find_take(&clip)? {
                Some(take) => take.map(Some),
                None => self.text_object(&clip).map(|_| None),
            };
            match take {
                Ok(take) => {
                    let Import { actors, project, .. } = &mut *self.import;
                    *actors.animated.entry(object).or_default() |= project.is_imported(&clip);
                    extras += usize::from(is_extra);
                    // An animator cannot move its actor, so travel would stay in the pose.
                    let travels = take.as_ref().is_some_and(Take::travels);
                    let take = take.map(|take| if travels { take.first_pose() } else { take });
                    found.push(Character { object, clip, speed, take, travels });
                }
                Err(cause) => self.note_first_state(object, &format!("is left out: {cause}")),
            }
        }
        Ok(found)
    }

    fn note_first_state(&mut self, object: Id, note: &str) {
        let Import { scene, notes, .. } = &mut *self.import;
        notes.add(
            "character",
            scene.name(object),
            format_args!("its animator's first state {note}"),
        );
    }

    /// Makes a character an actor, with an `animator` of one state. If its clip was recorded away from
    /// the origin, only root motion can take that out. It then gets a track of `length` seconds in
    /// place of an animator, which is returned.
    pub(super) fn add_first_state(
        &mut self,
        character: &Character,
        length: f64,
    ) -> Result<Option<Fields>> {
        let actor = self.actor(ActorKey::Bound(character.object), "character");
        let used = AnimationUse {
            reference: &character.clip,
            name: "",
            actor: &actor,
            offset: Offset::default(),
            removes_start: false,
            clip_in: 0.0,
            reach: 0.0,
        };
        if character.travels {
            self.note_first_state(character.object, "travels, so it holds its first pose");
        }
        let played = match &character.take {
            Some(take) => self.take(take, &used),
            None => self.played(&used)?.map(|entry| entry.name),
        };
        let animation = match played {
            Ok(animation) => animation,
            Err(cause) => {
                self.note_first_state(character.object, &format!("is left out: {cause}"));
                return Ok(None);
            }
        };
        let speed = Some(character.speed.abs().clamp(0.001, 1000.0)).filter(|it| *it != 1.0);
        let Import { actors, scene, .. } = &mut *self.import;
        let own = &mut actors.all[&actor];
        let astray = character.take.as_ref().filter(|take| take.begins_astray());
        if astray.is_some() && (own.is_carried || length == 0.0) {
            self.note_first_state(character.object, "is left out: it begins away from its origin");
            return Ok(None);
        } else if let Some((take, root)) = astray.and_then(|it| Some((it, it.root_on(own, scene)?)))
        {
            own.place = own.place.compose(&take.start(root, 0.0, true).unwrap_or_default());
            let mut clip = Fields::default().with("animation", &*animation);
            self.grid.set_span(&mut clip, 0.0, length, &[]);
            let track = Fields::default().with("type", "animation").with("actor", &*actor);
            // A held pose is a very short clip, whose travel would add up if it looped.
            clip.set_some("loop", character.travels.then_some(false))
                .set_some("speed", speed.map(single));
            return Ok(Some(track.with("root_motion", root).with_list("clips", vec![clip])));
        }
        let state = Fields::default()
            .with("animation", &*animation)
            .with_some("loop", (!self.cast.loops(&animation)).then_some(false))
            .with_some("speed", speed.map(single));
        let animator = match state.count() {
            1 => animation.as_str().into(),
            _ => Fields::default().with("states", Fields::default().with("default", state)).into(),
        };
        self.cast.animators.insert(actor, animator);
        Ok(None)
    }
}
