//! What the words in a node's name say about it.

use super::{Finger, Side};

/// A part of the body, as precisely as a name alone can tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyPart {
    Hips,
    Spine,
    Neck,
    Head,
    Collar,
    /// The collar bone in some schemes, and the upper arm in others.
    Shoulder,
    UpperArm,
    /// Any joint of the arm.
    Arm,
    LowerArm,
    Hand,
    Finger(Finger),
    UpperLeg,
    /// Any joint of the leg.
    Leg,
    LowerLeg,
    Foot,
    Toes,
}

/// Words that mark a control or a helper, which is no joint of the body.
const HELPERS: [&str; 22] = [
    "ik",
    "fk",
    "control",
    "ctrl",
    "ctl",
    "pole",
    "target",
    "twist",
    "roll",
    "end",
    "nub",
    "tip",
    "top",
    "mch",
    "slot",
    "socket",
    "dummy",
    "helper",
    "adj",
    "corrective",
    "metacarpal",
    "share",
];

/// The side and the part that a name speaks of.
pub fn read(name: &str) -> Option<(Option<Side>, BodyPart)> {
    let words = words(name.rsplit([':', '|']).next().unwrap_or(name));
    if words.iter().any(|word| HELPERS.contains(&word.as_str())) {
        return None;
    }
    let side = words.iter().find_map(|word| side(word));
    let words: Vec<&str> =
        words.iter().map(String::as_str).filter(|word| self::side(word).is_none()).collect();
    // The last word decides, as in `HandIndex`. Two words are tried first, for `UpLeg`.
    (0..words.len()).rev().find_map(|at| {
        let pair = at.checked_sub(1).and_then(|before| part(&words[before..=at].concat()));
        match pair.or_else(|| part(words[at])) {
            Some(part) => Some((side, part)),
            None => joined(words[at]).map(|(side, part)| (Some(side), part)),
        }
    })
}

/// Lower-case words, split at punctuation, digits and capitals: `LHipJoint2` is l, hip, joint, 2.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let before = at.checked_sub(1).map_or('_', |before| letters[before]);
        let lower_follows = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || lower_follows);
        match words.last_mut() {
            Some(word) if !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

fn side(word: &str) -> Option<Side> {
    match word {
        "l" | "left" | "lf" | "lft" => Some(Side::Left),
        "r" | "right" | "rt" | "rgt" => Some(Side::Right),
        _ => None,
    }
}

/// A side and a part written as one word, such as `lfemur` or `righthand`.
fn joined(word: &str) -> Option<(Side, BodyPart)> {
    ["left", "right", "l", "r"]
        .into_iter()
        .find_map(|prefix| Some((side(prefix)?, part(word.strip_prefix(prefix)?)?)))
}

fn part(word: &str) -> Option<BodyPart> {
    Some(match word {
        "hips" | "hip" | "pelvis" => BodyPart::Hips,
        "spine" | "chest" | "torso" | "abdomen" => BodyPart::Spine,
        "neck" => BodyPart::Neck,
        "head" => BodyPart::Head,
        "clavicle" | "collar" | "collarbone" | "scapula" => BodyPart::Collar,
        "shoulder" | "shldr" => BodyPart::Shoulder,
        "upperarm" | "uparm" | "armupper" | "humerus" => BodyPart::UpperArm,
        "arm" => BodyPart::Arm,
        "lowerarm" | "lowarm" | "armlower" | "forearm" | "elbow" | "radius" => BodyPart::LowerArm,
        "hand" | "wrist" | "palm" => BodyPart::Hand,
        "thumb" => BodyPart::Finger(Finger::Thumb),
        "index" => BodyPart::Finger(Finger::Index),
        "middle" | "mid" => BodyPart::Finger(Finger::Middle),
        "ring" => BodyPart::Finger(Finger::Ring),
        "little" | "pinky" | "pinkie" => BodyPart::Finger(Finger::Little),
        "upperleg" | "upleg" | "legupper" | "thigh" | "femur" => BodyPart::UpperLeg,
        "leg" => BodyPart::Leg,
        "lowerleg" | "lowleg" | "leglower" | "calf" | "shin" | "knee" | "tibia" => {
            BodyPart::LowerLeg
        }
        "foot" | "ankle" => BodyPart::Foot,
        "toes" | "toe" | "toebase" | "ball" => BodyPart::Toes,
        _ => return None,
    })
}
