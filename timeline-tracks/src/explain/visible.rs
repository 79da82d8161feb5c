//! Says what shows or hides a node.

use super::{Part, Source, Step};
use crate::scene::{Actor, ActorId};
use crate::stage::Stage;
use crate::tracks::activation::part_switches;

/// The actor's `hide`, then each activation of the node or of one above it. The last word on the
/// nearest hidden node has the whole share, or else a property that hides it, or else the last word on
/// the node itself.
pub(super) fn sources(stage: &Stage, (id, actor): (ActorId, &Actor), node: usize) -> Vec<Source> {
    let rig = actor.rig();
    let chain: Vec<usize> = std::iter::once(node).chain(rig.ancestors(node)).collect();
    let source = |part, path, is_visible: bool| Source {
        part,
        path,
        time: None,
        value: Some(is_visible.into()),
        share: 0.0,
    };
    let (mut sources, mut nodes) =
        (vec![source(Part::Base, Vec::new(), actor.is_visible_at_base(node))], vec![None]);
    for player in stage.players().filter(|player| !player.has_released) {
        let sequence = player.sequence().map_or("graph", |sequence| sequence.name());
        for (part, is_visible) in
            part_switches(player, (id, actor)).filter(|it| chain.contains(&it.0))
        {
            let track = format!("activation of {}", rig.nodes()[part].name());
            sources.push(source(
                Part::Blend,
                vec![Step::new(sequence, []), Step::new(&track, [])],
                is_visible,
            ));
            nodes.push(Some(part));
        }
    }
    let last_word = |part: usize| nodes.iter().rposition(|it| *it == Some(part));
    let is_hidden = |&part: &usize| match last_word(part) {
        Some(place) => sources[place].value == Some(false.into()),
        None => actor.base_hidden().contains(&part),
    };
    let winner = match chain.iter().copied().find(is_hidden) {
        Some(hidden) => last_word(hidden),
        None => chain.iter().copied().find_map(last_word),
    };
    let winner = match actor.hiding_property(node).filter(|_| actor.is_switched_on(node)) {
        Some(property) => {
            let name = format!("property {}", rig.properties()[property].name());
            sources.push(source(Part::Blend, vec![Step::new(&name, [])], false));
            sources.len() - 1
        }
        None => winner.unwrap_or(0),
    };
    sources[winner].share = 1.0;
    sources
}
