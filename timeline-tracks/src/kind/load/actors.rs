//! The sequence's actors, while they can still change.

use std::{any::Any, collections::HashMap, sync::Arc};

use indexmap::IndexMap;

use super::{Load, Outcome, Reported};
use crate::{
    document::{KeyPath, Problem, quote},
    kind::ActorAsset,
    scene::{PropertyKind, PropertyValue, Rig, RigBuilder, canonical_name},
};

pub(crate) struct Cast {
    /// The hidden actor, then the rest in the order declared.
    pub members: IndexMap<Arc<str>, Member>,
    /// Whether an `include` failed, which may be why a name is unknown.
    pub is_incomplete: bool,
    /// How often each prefix of private actors has been asked for.
    pub prefixes: HashMap<String, usize>,
    /// By actor, the properties that are declared and not yet in its rig.
    declared: IndexMap<Arc<str>, IndexMap<String, PropertyValue>>,
}

pub(crate) struct Member {
    pub actor: ActorAsset,
    pub is_used: bool,
    /// Its model failed to load, so nothing can be said of what refers to it.
    pub is_broken: bool,
}

impl Cast {
    pub(super) fn new(top: &KeyPath) -> Self {
        let (members, prefixes, declared) = Default::default();
        let mut cast = Self { members, is_incomplete: false, prefixes, declared };
        cast.add(ActorAsset::new(ActorAsset::OWN, top, Rig::empty())).is_used = true;
        cast
    }

    pub fn add(&mut self, actor: ActorAsset) -> &mut Member {
        let name = actor.0.name.clone();
        let member = Member { actor, is_used: false, is_broken: false };
        self.members.entry(name).insert_entry(member).into_mut()
    }
}

impl Load<'_> {
    /// The actor whose name is written at `at`, as it stands now. [`ActorAsset::OWN`] names the
    /// hidden one.
    ///
    /// # Errors
    /// There is no such actor, or its model could not be loaded.
    pub fn actor(&mut self, name: &str, at: &KeyPath) -> Outcome<ActorAsset> {
        if let Some(member) = self.cast.members.get_mut(name) {
            member.is_used = true;
            return if member.is_broken { Err(Reported(())) } else { Ok(member.actor.clone()) };
        } else if self.cast.is_incomplete || self.reader.diagnostics().is_full() {
            return Err(Reported(()));
        }
        let problem = Problem::unknown("actor", name, self.actors().map(ActorAsset::name));
        let problem = match self.actors().next() {
            Some(_) => problem,
            None => problem.with_hint(format!("declare {} under `actors`", quote(name))),
        };
        Err(self.error(at, problem))
    }

    /// The actors so far, without the hidden one.
    pub fn actors(&self) -> impl Iterator<Item = &ActorAsset> {
        self.cast.members.values().skip(1).map(|member| &member.actor)
    }

    /// Gives an actor a property, unless it has one of that name already, and returns the sort of
    /// the one that it then has.
    ///
    /// Its rig gains all such properties together: before the first track is built, and after the
    /// last. [`property_kind`](Self::property_kind) knows of them at once.
    ///
    /// # Errors
    /// The default is not a value that a property can have.
    pub fn declare_property(
        &mut self,
        actor: &ActorAsset,
        name: &str,
        default: impl Into<PropertyValue>,
        at: &KeyPath,
    ) -> Outcome<PropertyKind> {
        if let Some(kind) = self.property_kind(actor, name) {
            return Ok(kind);
        }
        let (default, mut alone) = (default.into(), Rig::builder());
        alone.property(name, default.clone());
        self.check(at, alone.build())?;
        let (kind, declared) = (default.kind(), self.cast.declared.entry(actor.0.name.clone()));
        declared.or_default().insert(canonical_name(name).into_owned(), default);
        Ok(kind)
    }

    /// The sort of an actor's property, if it has one of that name by now.
    pub fn property_kind(&self, actor: &ActorAsset, name: &str) -> Option<PropertyKind> {
        let rig = self.cast.members.get(actor.name()).map_or(actor, |member| &member.actor).rig();
        let declared = || self.cast.declared.get(actor.name())?.get(&*canonical_name(name));
        let known = rig.find_property(name).map(|index| rig.properties()[index].default());
        known.or_else(declared).map(PropertyValue::kind)
    }

    /// Puts the properties that have been declared into their rigs, each of which is made anew.
    pub(crate) fn settle_properties(&mut self) {
        while let Some((name, _)) = self.cast.declared.last() {
            match self.cast.members.get(name).map(|member| member.actor.clone()) {
                Some(actor) => drop(self.edit_rig(&actor, actor.path(), |_| {})),
                None => drop(self.cast.declared.pop()),
            }
        }
    }

    /// Changes an actor's rig, and returns the actor as it then stands.
    ///
    /// # Errors
    /// The changed rig is not valid.
    pub fn edit_rig(
        &mut self,
        actor: &ActorAsset,
        at: &KeyPath,
        edit: impl FnOnce(&mut RigBuilder),
    ) -> Outcome<ActorAsset> {
        let mut builder = self.member(actor).rig().to_builder();
        for (name, default) in self.cast.declared.swap_remove(actor.name()).unwrap_or_default() {
            builder.property(name, default);
        }
        edit(&mut builder);
        let rig = self.check(at, builder.build())?;
        let rig = self.session.cache.share_rig(rig);
        let member = self.member(actor);
        member.edit().rig = rig;
        Ok(member.clone())
    }

    /// Leaves a value on an actor; see [`ActorAsset::attachment`].
    pub fn attach<T: Any + Send + Sync>(&mut self, actor: &ActorAsset, value: Arc<T>) {
        self.member(actor).edit().attachments.add(value);
    }

    /// Our actor of the same name, which is `actor` as it stands now.
    fn member(&mut self, actor: &ActorAsset) -> &mut ActorAsset {
        let member = self.cast.members.entry(actor.0.name.clone());
        let new = || Member { actor: actor.clone(), is_used: true, is_broken: false };
        &mut member.or_insert_with(new).actor
    }
}
