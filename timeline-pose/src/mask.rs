use std::sync::Arc;

use super::clip::Part;
use super::coverage::Coverage;
use super::rig_cache::RigCache;
use crate::Rig;

/// The part of a rig that a layer may change: some nodes, each with its descendants and their
/// morph weights. The actor's placement and properties lie outside every mask.
#[derive(Clone, Debug)]
pub struct Mask {
    names: Arc<[String]>,
    bound: RigCache<Coverage>,
}

impl Mask {
    /// A mask of these nodes or humanoid roles. A name that a rig lacks selects nothing there.
    pub fn new<N: Into<String>>(names: impl IntoIterator<Item = N>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), bound: RigCache::default() }
    }

    /// The names that it was made with.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether it selects a node of this rig.
    pub fn contains(&self, rig: &Arc<Rig>, node: usize) -> bool {
        self.bind(rig).parts(rig.slot(node))[0]
    }

    #[doc(hidden)]
    pub fn bind(&self, rig: &Arc<Rig>) -> Arc<Coverage> {
        self.bound.get(rig, || {
            let mut selected = vec![false; rig.nodes().len()];
            for name in self.names.iter() {
                let named = rig.find_nodes(name).iter().copied().chain(rig.find_node_or_role(name));
                named.for_each(|node| selected[node] = true);
            }
            let mut coverage = Coverage::none(rig);
            for node in rig.parents_first() {
                selected[node] |= rig.nodes()[node].parent().is_some_and(|parent| selected[parent]);
                if selected[node] {
                    Part::ALL.into_iter().for_each(|part| coverage.add_part(rig.slot(node), part));
                    rig.nodes()[node].morph_channels().for_each(|float| coverage.add_float(float));
                }
            }
            coverage
        })
    }
}
