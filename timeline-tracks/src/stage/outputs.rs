use timeline_core::OutputKind;
use timeline_core::graph::OutputRef;

use super::Stage;
use crate::kind::Player;

impl Stage {
    /// The outputs of one kind that counted in the last step, from the lowest to the highest.
    pub fn outputs(&self, kind: OutputKind) -> impl Iterator<Item = (&Player, OutputRef<'_>)> {
        let counted = self
            .roster
            .in_order()
            .filter(|(player, state)| state.routed.is_some() && !player.has_released);
        counted
            .flat_map(|(player, _)| player.graph().outputs().map(move |output| (player, output)))
            .filter(move |(_, output)| output.kind() == kind)
    }
}
