//! Which of an actor's morph targets make each shape of the mouth.

use std::sync::Arc;

use indexmap::IndexMap;
use timeline_core::Time;

use super::mouth::Shape::{Bitten, Closed, Open, Puckered, Rest, Round, Teeth, Tongue, Wide};
use super::mouth::{Mix, Mouth, Shape};
use crate::document::{MapOr, Problem, quote};
use crate::kind::{ActorAsset, Load, Outcome, TrackDraft};
use crate::scene::Rig;
use crate::tracks::animation::{
    AnimationClip, Channel, ChannelProperty, ChannelTarget, ClipError, Keys, check_morph,
    lacks_stand_in,
};

pub(super) type ShapesSpec = IndexMap<String, Option<MapOr<String, IndexMap<String, f32>>>>;

/// The names of visemes in Oculus, VRM 1, VRM 0 and MMD, without their prefixes.
const VISEMES: [(Shape, &[&str]); 9] = [
    (Closed, &["pp"]),
    (Teeth, &["ih", "i", "い"]),
    (Open, &["ee", "e", "え"]),
    (Wide, &["aa", "a", "あ"]),
    (Round, &["oh", "o", "お"]),
    (Puckered, &["ou", "u", "う"]),
    (Bitten, &["ff"]),
    (Tongue, &["nn"]),
    (Rest, &["sil"]),
];
const PREFIXES: [&str; 5] = ["viseme_", "v_", "fcl_mth_", "mth_", "mouth_"];

/// ARKit's targets for each shape. One with a side stands for both. Those of a smile are left to the acting.
const ARKIT: [(Shape, &[(&str, f32)]); 8] = [
    (Closed, &[("mouthpress", 0.5), ("mouthrolllower", 0.2), ("mouthrollupper", 0.2)]),
    (
        Teeth,
        &[
            ("jawopen", 0.12),
            ("mouthstretch", 0.35),
            ("mouthupperup", 0.2),
            ("mouthlowerdown", 0.3),
        ],
    ),
    (Open, &[("jawopen", 0.4), ("mouthstretch", 0.2), ("mouthlowerdown", 0.3)]),
    (Wide, &[("jawopen", 0.75), ("mouthlowerdown", 0.3)]),
    (Round, &[("jawopen", 0.4), ("mouthfunnel", 0.5)]),
    (Puckered, &[("jawopen", 0.2), ("mouthfunnel", 0.3), ("mouthpucker", 0.8)]),
    (Bitten, &[("jawopen", 0.08), ("mouthrolllower", 0.6), ("mouthupperup", 0.4)]),
    (Tongue, &[("jawopen", 0.35), ("mouthlowerdown", 0.2)]),
];

/// The names of a target that only opens the mouth.
const JAWS: [&str; 4] = ["jawopen", "mouthopen", "jaw", "open"];

/// For a shape that a face lacks: the shape that stands in for it, and how much of that.
const STAND_INS: [(Shape, Shape, f32); 7] = [
    (Wide, Open, 1.0),
    (Open, Wide, 0.6),
    (Round, Wide, 0.5),
    (Puckered, Round, 0.6),
    (Teeth, Open, 0.35),
    (Bitten, Teeth, 0.5),
    (Tongue, Open, 0.8),
];

/// For each of [`Shape::ALL`]: its targets with their weights, if they are known.
type Recipes = [Option<Vec<(String, f32)>>; 9];

/// For each morph target: its weight in each shape.
pub(super) struct Face(IndexMap<String, Mix>);

impl Face {
    pub fn read<S>(
        load: &mut Load,
        actor: &ActorAsset,
        shapes: Option<&ShapesSpec>,
        track: &TrackDraft<S>,
    ) -> Outcome<Self> {
        let mut recipes = recognise(actor.rig());
        for (name, targets) in shapes.into_iter().flatten() {
            let at = track.at("shapes").key(name);
            let viseme = || {
                VISEMES.iter().find(|(_, names)| names[0].eq_ignore_ascii_case(name)).map(|it| it.0)
            };
            let known = Shape::LETTERS.into_iter().chain(VISEMES.map(|(_, names)| names[0]));
            let shape = Shape::of_letter(name).or_else(viseme).ok_or_else(|| {
                load.error_in_key(&at, Problem::unknown("mouth shape", name, known))
            })?;
            let targets = match targets {
                None => Vec::new(),
                Some(MapOr::Short(target)) => vec![(target.clone(), 1.0)],
                Some(MapOr::Map(weights)) => weights.clone().into_iter().collect(),
            };
            for (target, _) in &targets {
                check_morph(load, actor, None, target, &at)?;
            }
            recipes[shape as usize] = Some(targets);
        }
        for (shape, other, share) in STAND_INS {
            let less = |targets: Vec<(String, f32)>| {
                Vec::from_iter(targets.into_iter().map(|(name, weight)| (name, weight * share)))
            };
            recipes[shape as usize] =
                recipes[shape as usize].take().or(recipes[other as usize].clone().map(less));
        }
        let mut face = IndexMap::<String, Mix>::new();
        for (shape, targets) in recipes.into_iter().enumerate() {
            for (name, weight) in targets.into_iter().flatten() {
                face.entry(name).or_default()[shape] = weight;
            }
        }
        if face.is_empty() {
            let hint = match actor.rig().morph_count() {
                0 if !lacks_stand_in(actor) => "it has no morph targets at all",
                _ => {
                    "name them under `shapes`, as in `{ D: wide_open, F: pucker }`; `timeline info MODEL` lists a model's"
                }
            };
            let problem = Problem::new(format!(
                "{} has no morph targets that are known to be a mouth's",
                quote(actor.name())
            ));
            return Err(load.error(&track.at("actor"), problem.with_hint(hint)));
        }
        Ok(Self(face))
    }

    pub fn animation(
        &self,
        name: &str,
        mouth: &Mouth,
        length: Time,
    ) -> Result<Arc<AnimationClip>, ClipError> {
        let (mut clip, times) =
            (AnimationClip::builder(name), Arc::<[f32]>::from(&mouth.times[..]));
        for (target, weights) in &self.0 {
            let value = |mix: &Mix| mix.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
            let keys = Keys::linear(times.clone(), Vec::from_iter(mouth.mixes.iter().map(value)));
            let property = ChannelProperty::MorphNamed(target.clone());
            clip.channel(Channel::new(ChannelTarget::Actor, property, keys));
        }
        clip.duration(length);
        clip.build()
    }
}

/// The recipes that the names of a rig's targets tell.
fn recognise(rig: &Rig) -> Recipes {
    // A name may begin with that of its deformer and a dot, but `.L` and `.R` are sides.
    let plain = |name: &str| match name.split_once('.') {
        Some((_, own)) if !["L", "R", "l", "r"].contains(&own) => own.to_lowercase(),
        _ => name.to_lowercase(),
    };
    let names = rig.nodes().iter().flat_map(|node| node.morph_names());
    let names: IndexMap<String, &String> = names.map(|name| (plain(name), name)).collect();
    let named = |wanted: &[&str]| {
        let is_wanted = |name: &str| {
            wanted.contains(&name)
                || PREFIXES.iter().any(|it| {
                    name.split_once(it).is_some_and(|(before, own)| {
                        (before.is_empty() || before.ends_with('_')) && wanted.contains(&own)
                    })
                })
        };
        let (_, name) = names.iter().find(|(name, _)| is_wanted(name))?;
        Some(vec![((*name).clone(), 1.0)])
    };
    let letters = Shape::LETTERS.map(|letter| named(&[&letter.to_lowercase()]));
    let visemes = VISEMES.map(|(shape, names)| named(names).filter(|_| shape != Rest));
    if [Teeth, Open, Wide].iter().all(|&shape| letters[shape as usize].is_some()) {
        return letters;
    } else if visemes[Wide as usize].is_some() {
        return visemes;
    }
    let spelled = |wanted: &str| {
        let is_wanted = |name: &str| {
            name.replace(['_', ' ', '.'], "")
                .strip_prefix(wanted)
                .is_some_and(|side| ["", "left", "right", "l", "r"].contains(&side))
        };
        Vec::from_iter(
            names.iter().filter(|(name, _)| is_wanted(name)).map(|(_, name)| (*name).clone()),
        )
    };
    let mut recipes = Recipes::default();
    if spelled("jawopen").is_empty()
        || (spelled("mouthfunnel").is_empty() && spelled("mouthpucker").is_empty())
    {
        recipes[Wide as usize] =
            JAWS.iter().find_map(|jaw| Some(vec![(spelled(jaw).into_iter().next()?, 1.0)]));
        return recipes;
    }
    for (shape, targets) in ARKIT {
        let found = targets.iter().flat_map(|&(target, weight)| {
            spelled(target).into_iter().map(move |name| (name, weight))
        });
        recipes[shape as usize] = Some(found.collect());
    }
    recipes
}
