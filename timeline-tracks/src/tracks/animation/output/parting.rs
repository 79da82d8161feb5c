//! A fade-out leads to what the release will leave, so that kept values do not sag and snap back.

use timeline_core::OutputWeight;
use timeline_core::graph::NodeRef;
use timeline_core::timeline::TimelineRoot;

use super::reader::Reader;
use super::walk::{Purpose, Walk};
use crate::scene::{Actor, Scene};

/// An output that is fading out while some of its tracks keep their values.
#[derive(Clone, Copy)]
pub(super) struct Parting {
    /// The operation that gives the kept values, and its gain.
    pub(super) kept: (u32, f32),
    /// The output's gain without the fade-out, which is `fall`.
    pub(super) gain: f32,
    pub(super) fall: f32,
    /// Whether the host's pose will hide what is kept of the nodes.
    pub(super) is_supplied: bool,
}

impl Reader {
    /// `None` unless the output is fading out and has something to keep.
    pub(super) fn parting(
        &mut self,
        (scene, actor): (&Scene, &Actor),
        (node, root, port): (NodeRef, &TimelineRoot, usize),
        weight: OutputWeight,
        is_planned: bool,
    ) -> Option<Parting> {
        let (fades, moment) = (root.timeline().fades(), root.moment());
        let whole = weight.unfaded_gain() * fades.value();
        let rise = if moment.lap() == 0 { fades.fade_in().rising(moment.time()) } else { 1.0 };
        let gain = whole * rise as f32;
        // The director multiplies the same factors in another order.
        if weight.gain() >= gain * (1.0 - 4.0 * f32::EPSILON) {
            return None;
        }
        let op = self.program.ops.len();
        let (program, leftovers) = (&mut self.program, &mut self.leftovers);
        Walk::new(program, leftovers, actor.rig(), scene, Purpose::Keep, is_planned)
            .timeline(node, root, port, 1.0);
        (self.program.ops.len() > op).then(|| Parting {
            kept: (op as u32, whole.min(1.0)),
            gain: gain.min(1.0),
            fall: weight.gain().min(1.0) / gain.min(1.0),
            is_supplied: actor.supplied_pose().is_some(),
        })
    }
}
