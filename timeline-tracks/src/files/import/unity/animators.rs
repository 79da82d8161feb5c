//! The state that a character's animator controller starts in, which poses it where no clip does.

use super::actors::ActorKey;
use super::animation::AnimationUse;
use super::asset::Data;
use super::offset::Offset;
use super::project::Found;
use super::scene::Id;
use super::survey::Survey;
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
}

impl Import {
    /// Those that are seen or that the timeline animates. It also tells the actors that they are animated.
    pub(super) fn find_characters(&mut self, survey: &Survey) -> Vec<Character> {
        let (mut found, mut extras) = (Vec::new(), 0);
        for animator in Vec::from_iter(self.scene.of_class(class::ANIMATOR)) {
            let (scene, fields) = (&self.scene, self.scene.fields(animator));
            let controller = fields.reference(&["m_Controller"]).cloned();
            let Some((object, controller)) = scene.owner(animator).zip(controller) else {
                continue;
            };
            let has_skin = |it| scene.enabled(it, class::SKINNED_RENDERER).next().is_some();
            let is_seen = |it| scene.is_active(it) || survey.active.contains_key(&it);
            let is_extra = !self.actors.animated.contains_key(&object);
            // The keys of an animated object may reach any node below it, so those stay its own.
            let may_be_extra = || {
                scene.hierarchy.lineage(object).all(is_seen)
                    && self.actors.mover(Some(object), scene).is_none()
            };
            if fields.text("m_Enabled") == "0"
                || (is_extra && (extras == MAX_EXTRAS || !may_be_extra()))
                || !scene.hierarchy.subtree(object).into_iter().any(has_skin)
            {
                continue;
            }
            if let Ok(Some((clip, speed))) = self.first_clip(&controller, MAX_DEPTH) {
                *self.actors.animated.entry(object).or_default() |= self.project.is_imported(&clip);
                extras += usize::from(is_extra);
                found.push(Character { object, clip, speed });
            }
        }
        found
    }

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
    /// Makes a character an actor, with an `animator` of one state.
    pub(super) fn add_animator(&mut self, character: &Character) -> Result<()> {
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
        let take = self.find_take(used.reference)?.and_then(|take| take.ok());
        // An animator cannot move its actor, so travel would stay in the pose.
        let played = match take.map(|take| (take.strays(), take)) {
            Some(([true, _], _)) => Err("it begins away from its actor's origin".to_owned()),
            Some(([_, true], take)) => {
                let note =
                    "its animator's first state travels, so it holds that state's first pose";
                self.import.notes.add("actor", &actor, note);
                self.take(&take.first_pose(), &used)
            }
            _ => self.played(&used)?.map(|entry| entry.name),
        };
        let animation = match played {
            Ok(animation) => animation,
            Err(cause) => {
                let note = format_args!("its animator's first state is left out: {cause}");
                self.import.notes.add("actor", &actor, note);
                return Ok(());
            }
        };
        let speed = Some(character.speed.abs().clamp(0.001, 1000.0)).filter(|it| *it != 1.0);
        let state = Fields::default()
            .with("animation", &*animation)
            .with_some("loop", (!self.cast.loops(&animation)).then_some(false))
            .with_some("speed", speed.map(single));
        let animator = match state.count() {
            1 => animation.as_str().into(),
            _ => Fields::default().with("states", Fields::default().with("default", state)).into(),
        };
        self.cast.animators.insert(actor, animator);
        Ok(())
    }
}
