//! Which game object holds which, and where each is.

use std::collections::HashMap;

use super::super::asset::Data;
use super::super::space;
use super::{Id, Scene, class};
use crate::scene::Transform;

/// A parent further up than this is taken to be part of a cycle.
const MAX_DEPTH: usize = 1024;

#[derive(Default)]
pub(in super::super) struct Hierarchy {
    /// Those with no parent, in file order.
    pub roots: Vec<Id>,
    entries: HashMap<Id, Entry>,
}

#[derive(Default)]
struct Entry {
    parent: Option<Id>,
    children: Vec<Id>,
    components: Vec<(u32, Id)>,
    local: Option<Transform>,
}

impl Hierarchy {
    pub fn of(scene: &Scene) -> Self {
        let mut entries: HashMap<Id, Entry> =
            scene.of_class(class::GAME_OBJECT).map(|id| (id, Entry::default())).collect();
        let mut orphans = Vec::new();
        for (id, object) in scene.objects.iter().enumerate().filter(|(_, it)| !it.is_removed) {
            let Some(owner) = scene.owner(id).filter(|&owner| owner != id) else { continue };
            let Some(entry) = entries.get_mut(&owner) else { continue };
            entry.components.push((object.class, id));
            if [class::TRANSFORM, class::RECT_TRANSFORM].contains(&object.class)
                && entry.local.is_none()
            {
                let father = scene.follow(id, object.fields.field("m_Father"));
                entry.local = Some(space::local(&object.fields));
                entry.parent = father.and_then(|father| scene.owner(father));
                // Its parent has been removed, and it goes too.
                orphans.extend((father.is_some() && entry.parent.is_none()).then_some(owner));
            }
        }
        let mut hierarchy = Self { roots: Vec::new(), entries };
        for id in scene.of_class(class::GAME_OBJECT) {
            if hierarchy.lineage(id).count() == MAX_DEPTH {
                hierarchy.entries.entry(id).and_modify(|entry| entry.parent = None);
            }
            match hierarchy.parent(id).and_then(|parent| hierarchy.entries.get_mut(&parent)) {
                Some(parent) => parent.children.push(id),
                None if orphans.contains(&id) => {}
                None => hierarchy.roots.push(id),
            }
        }
        hierarchy
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        self.entries.get(&id)?.parent
    }

    pub fn children(&self, id: Id) -> &[Id] {
        self.entries.get(&id).map_or(&[], |entry| &entry.children)
    }

    /// The object, its parent, and so on.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.parent(id)).take(MAX_DEPTH)
    }

    /// The object and all below it, parents first.
    pub fn subtree(&self, id: Id) -> Vec<Id> {
        let (mut found, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            found.push(id);
            pending.extend(self.children(id).iter().rev());
        }
        found
    }

    pub fn components(&self, id: Id, class: u32) -> impl Iterator<Item = Id> {
        let all = self.entries.get(&id).into_iter().flat_map(|entry| &entry.components);
        all.filter(move |component| component.0 == class).map(|component| component.1)
    }

    /// In its parent's frame.
    pub fn local(&self, id: Id) -> Transform {
        self.entries.get(&id).and_then(|entry| entry.local).unwrap_or(Transform::IDENTITY)
    }

    /// In the world. `None` is the world itself.
    pub fn place(&self, id: Option<Id>) -> Transform {
        let lineage: Vec<Id> = id.into_iter().flat_map(|id| self.lineage(id)).collect();
        lineage.iter().rev().fold(Transform::IDENTITY, |outer, &id| outer.compose(&self.local(id)))
    }
}
