//! Which of an actor's nodes are hidden.

use timeline_model::visibility_node;

use super::{Actor, PropertyKind, PropertyValue, Rig};

/// The nodes that are hidden themselves, in order. Their descendants are hidden too.
#[derive(Clone, Debug, Default)]
pub(super) struct Hidden {
    base: Vec<usize>,
    current: Vec<usize>,
    /// Each node whose visibility is a property, as a model's animations key it, with that property.
    properties: Vec<(usize, usize)>,
}

impl Hidden {
    /// `None` if no property of the rig can hide a node.
    pub(super) fn by_properties(rig: &Rig) -> Option<Box<Self>> {
        let flags =
            rig.properties().iter().enumerate().filter(|it| it.1.kind() == PropertyKind::Bool);
        let mut properties: Vec<_> =
            flags.filter_map(|(index, it)| Some((visibility_node(it.name())?, index))).collect();
        properties.sort_unstable();
        (!properties.is_empty()).then(|| Box::new(Self { properties, ..Self::default() }))
    }
}

fn set(hidden: &mut Vec<usize>, node: usize, is_visible: bool) {
    match hidden.binary_search(&node) {
        Ok(place) if is_visible => drop(hidden.remove(place)),
        Err(place) if !is_visible => hidden.insert(place, node),
        _ => {}
    }
}

/// Showing and hiding parts. A hidden node is still posed.
impl Actor {
    /// Whether a node is shown now: neither it nor any node above it is hidden, be that by the host,
    /// by a sequence or by the keys of a model's animation.
    #[inline]
    pub fn is_visible(&self, node: usize) -> bool {
        self.hidden.is_none() || (self.is_switched_on(node) && self.hiding_property(node).is_none())
    }

    /// The same, whatever the model's keys say.
    pub(crate) fn is_switched_on(&self, node: usize) -> bool {
        self.hidden.as_ref().is_none_or(|hidden| self.is_clear_of(&hidden.current, node))
    }

    /// The property that now hides a node, or the nearest node above it that one hides.
    pub(crate) fn hiding_property(&self, node: usize) -> Option<usize> {
        let all = self.hidden.as_ref().map(|it| &it.properties).filter(|all| !all.is_empty())?;
        std::iter::once(node)
            .chain(self.rig().ancestors(node))
            .filter_map(|node| Some(all[all.binary_search_by_key(&node, |it| it.0).ok()?].1))
            .find(|&property| self.pose().property(property) == PropertyValue::Bool(false))
    }

    /// The nodes that are hidden, with their descendants, when nothing says otherwise.
    pub(crate) fn base_hidden(&self) -> &[usize] {
        self.hidden.as_ref().map_or(&[], |hidden| &hidden.base)
    }

    /// Sets whether a node is shown when nothing says otherwise.
    pub fn set_visible(&mut self, node: usize, is_visible: bool) {
        self.set_current_visible(node, is_visible);
        set(&mut self.hidden.get_or_insert_default().base, node, is_visible);
    }

    pub(crate) fn is_visible_at_base(&self, node: usize) -> bool {
        self.is_clear_of(self.base_hidden(), node)
    }

    /// Shows or hides a node until [`reset_visible`](Self::reset_visible).
    pub(crate) fn set_current_visible(&mut self, node: usize, is_visible: bool) {
        assert!(node < self.rig().nodes().len(), "the actor has no node {node}");
        set(&mut self.hidden.get_or_insert_default().current, node, is_visible);
    }

    pub(crate) fn reset_visible(&mut self) {
        self.hidden.iter_mut().for_each(|hidden| hidden.current.clone_from(&hidden.base));
    }

    /// Has just these nodes hidden when nothing says otherwise.
    pub(crate) fn hide_only(&mut self, nodes: impl IntoIterator<Item = usize>) {
        if let Some(hidden) = &mut self.hidden {
            hidden.base.clear();
            hidden.current.clear();
        }
        nodes.into_iter().for_each(|node| self.set_visible(node, false));
    }

    /// Hides what another actor hides, whose rig may be an earlier version of this one's.
    pub(crate) fn copy_hidden_from(&mut self, other: &Self) {
        let (ours, theirs) = (self.rig().clone(), other.rig());
        let find = |&node: &usize| match theirs.nodes()[node].name() {
            name if ours.nodes().get(node).is_some_and(|it| it.name() == name) => Some(node),
            name => ours.find_node(name),
        };
        let carry = |nodes: &[usize]| {
            let mut found = Vec::new();
            nodes.iter().filter_map(find).for_each(|node| set(&mut found, node, false));
            found
        };
        self.hidden = Hidden::by_properties(&ours);
        if let Some(theirs) = &other.hidden {
            let hidden = self.hidden.get_or_insert_default();
            (hidden.base, hidden.current) = (carry(&theirs.base), carry(&theirs.current));
        }
    }

    fn is_clear_of(&self, hidden: &[usize], node: usize) -> bool {
        hidden.is_empty()
            || std::iter::once(node)
                .chain(self.rig().ancestors(node))
                .all(|it| hidden.binary_search(&it).is_err())
    }
}
