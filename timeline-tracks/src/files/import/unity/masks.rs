//! Avatar masks, as the `mask` of a track.

use super::Converter;
use super::actors::Actor;
use super::asset::Data;
use super::takes::has_node_or_role;
use super::tracks::TrackContext;
use crate::document::Value;

/// The humanoid parts in the order of a mask's switches, after the root and the body, each with
/// the roles that it may begin at.
const LIMBS: [&[&str]; 5] = [
    &["neck", "head"],
    &["left_upper_leg"],
    &["right_upper_leg"],
    &["left_shoulder", "left_upper_arm"],
    &["right_shoulder", "right_upper_arm"],
];

impl Converter<'_> {
    /// The names for a track's `mask`, if it has an avatar mask that leaves anything out.
    pub(super) fn mask(&mut self, track: &Value, owner: TrackContext) -> Option<Value> {
        let reference = track
            .reference(&["m_AvatarMask"])
            .filter(|_| track.text("m_ApplyAvatarMask") != "0")?;
        let mask = self.text_object(reference);
        let actor = &self.import.actors.all[owner.actor];
        let is_humanoid =
            actor.model_file(&self.import.scene).is_some_and(|file| file.is_humanoid());
        let mut note = |note: &str| self.import.notes.add("track", track.text("m_Name"), note);
        let (names, is_exact) = match mask.ok().filter(|_| actor.object.is_some()) {
            Some(mask) if is_humanoid => by_roles(&mask, actor)?,
            Some(mask) => by_paths(&mask, actor)?,
            None => Default::default(),
        };
        if names.is_empty()
            && (!track.list("m_Clips").is_empty()
                || track.reference(&super::clips::RECORDED).is_some())
        {
            note("its avatar mask is left out; list its nodes under `mask`");
        } else if !names.is_empty() && !is_exact {
            note("its avatar mask is approximated, since a node here brings all below it");
        }
        (!names.is_empty()).then(|| names.into_iter().map(Value::from).collect())
    }
}

/// The names, and whether they say just what the mask does. `None` if it has every part.
fn by_roles<'a>(mask: &Value, actor: &'a Actor) -> Option<(Vec<&'a str>, bool)> {
    // Each switch is eight hexadecimal digits, the least significant first.
    let is_on = |part: usize| mask.text("m_Mask").get(8 * part..8 * part + 2) != Some("00");
    if (1..9).all(is_on) {
        return None;
    }
    let first =
        |roles: &[&'a str]| roles.iter().copied().find(|role| has_node_or_role(actor, role));
    let limbs = LIMBS.iter().zip(2..).filter(|(_, part)| is_on(*part)).filter_map(|it| first(it.0));
    let names = first(&["spine"]).filter(|_| is_on(1)).into_iter().chain(limbs).collect();
    let has_fingers = is_on(5) == is_on(7) && is_on(6) == is_on(8);
    Some((names, has_fingers && (!is_on(1) || [2, 5, 6].into_iter().all(is_on))))
}

fn by_paths<'a>(mask: &Value, actor: &'a Actor) -> Option<(Vec<&'a str>, bool)> {
    let mut is_on = vec![true; actor.nodes.len()];
    for element in mask.list("m_Elements").iter().filter(|it| it.number("m_Weight") == Some(0.0)) {
        if let Some(node) = actor.nodes.get_index_of(element.text("m_Path")) {
            is_on[node] = false;
        }
    }
    if !is_on.contains(&false) {
        return None;
    }
    let mut is_whole = is_on.clone();
    for (index, node) in actor.nodes.values().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| is_whole[parent] &= is_whole[index]);
    }
    let tops = actor.nodes.values().enumerate();
    let tops =
        tops.filter(|(index, node)| is_whole[*index] && node.parent.is_none_or(|it| !is_whole[it]));
    Some((tops.map(|(_, node)| &*node.name).collect(), is_whole == is_on))
}
