//! Says what shows or hides a node.

use super::{Part, Source, Step};
use crate::scene::{Actor, ActorId};
use crate::stage::Stage;
use crate::tracks::activation::part_switches;

/// The actor's `hide`, then each activation of the node or of an ancestor. One source has the whole
/// share: a property that hides the node while it is switched on, or else the last activation of the
/// nearest hidden node, or else that of the nearest node that has any.
pub(super) fn sources(stage: &Stage, id: ActorId, actor: &Actor, node: usize) -> Vec<Source> {
    let rig = actor.rig();
    let chain: Vec<usize> = std::iter::once(node).chain(rig.ancestors(node)).collect();
    let source =
        |part, path, is_visible: bool| Source::new(part, path, None, Some(is_visible.into()));
    let mut sources = vec![source(Part::Base, Vec::new(), actor.is_visible_at_base(node))];
    // The node that each source switches.
    let mut nodes = vec![None];
    for player in stage.players().filter(|player| !player.has_released) {
        let sequence = player.sequence().map_or("graph", |sequence| sequence.name());
        for (part, is_visible) in
            part_switches(player, (id, actor)).filter(|it| chain.contains(&it.0))
        {
            let track = format!("activation of {}", rig.nodes()[part].name());
            let path = vec![Step::new(sequence, []), Step::new(&track, [])];
            sources.push(source(Part::Blend, path, is_visible));
            nodes.push(Some(part));
        }
    }
    let last_switch = |part: usize| nodes.iter().rposition(|it| *it == Some(part));
    let is_hidden = |&part: &usize| match last_switch(part) {
        Some(place) => sources[place].value == Some(false.into()),
        None => actor.base_hidden().contains(&part),
    };
    let winner = match chain.iter().copied().find(is_hidden) {
        Some(hidden) => last_switch(hidden),
        None => chain.iter().copied().find_map(last_switch),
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
