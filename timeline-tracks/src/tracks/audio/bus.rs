//! The buses that a sequence declares.

use std::sync::Arc;

use timeline_core::Curve;

use super::duck::Duck;
use super::effect::BusEffect;

/// Each comes after its parent.
pub(super) type Buses = [Bus];

#[derive(Debug)]
pub(super) struct Bus {
    pub name: Arc<str>,
    pub parent: Option<Arc<str>>,
    /// Over the sequence's time. It applies after the effects.
    pub volume: Option<Curve>,
    pub effects: Vec<BusEffect>,
    pub duck: Option<Duck>,
}
