use std::{any::Any, sync::Arc};

use super::{SequenceName, attachments::Attachments};
use crate::{
    document::{KeyPath, Problem, quote},
    scene::{Actor, Rig, Transform},
};

/// An actor as a sequence declares it. Clones share it.
#[derive(Clone, Debug)]
pub struct ActorAsset(pub(crate) Arc<ActorData>);

#[derive(Clone, Debug)]
pub(crate) struct ActorData {
    pub name: Arc<str>,
    pub at: KeyPath,
    pub rig: Arc<Rig>,
    pub placement: Transform,
    /// If it stands on a mark: its placement in the frame of its sequence's origin.
    pub on_mark: Option<Transform>,
    pub active: bool,
    pub hidden: Vec<String>,
    pub external: bool,
    pub private: bool,
    pub per_play: bool,
    /// The sequence that it is an actor of, once that has loaded.
    pub sequence: Option<SequenceName>,
    pub attachments: Attachments,
}

impl ActorAsset {
    /// The name of the hidden actor that carries a sequence's own properties, such as `fade`.
    pub const OWN: &str = "";

    pub(crate) fn new(name: &str, at: &KeyPath, rig: Arc<Rig>) -> Self {
        Self(Arc::new(ActorData {
            name: name.into(),
            at: at.clone(),
            rig,
            placement: Transform::IDENTITY,
            on_mark: None,
            active: true,
            hidden: Vec::new(),
            external: false,
            private: false,
            per_play: false,
            sequence: None,
            attachments: Attachments::default(),
        }))
    }

    pub(crate) fn edit(&mut self) -> &mut ActorData {
        Arc::make_mut(&mut self.0)
    }

    /// Its name, which outputs use as their target.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it is declared.
    pub fn path(&self) -> &KeyPath {
        &self.0.at
    }

    /// Its nodes and properties.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }

    /// Where it stands when nothing moves it.
    pub fn placement(&self) -> Transform {
        self.0.placement
    }

    /// Whether it is active when nothing says otherwise.
    pub fn is_active(&self) -> bool {
        self.0.active
    }

    /// The nodes or humanoid roles that are hidden when nothing says otherwise.
    pub fn hidden(&self) -> impl Iterator<Item = &str> {
        self.0.hidden.iter().map(String::as_str)
    }

    pub(crate) fn hidden_nodes(&self) -> impl Iterator<Item = usize> {
        self.hidden().filter_map(|name| self.rig().find_node_or_role(name))
    }

    /// Whether the host must bind it, its model being a stand-in.
    pub fn is_external(&self) -> bool {
        self.0.external
    }

    /// Whether it belongs to a nested sequence, and so is active only inside that clip.
    pub fn is_private(&self) -> bool {
        self.0.private
    }

    /// Whether each play has one of its own, which goes with that play.
    pub fn is_per_play(&self) -> bool {
        self.0.per_play || self.0.private || self.is_own()
    }

    /// Whether it is the hidden actor [`OWN`](Self::OWN).
    pub fn is_own(&self) -> bool {
        self.name() == Self::OWN
    }

    /// What was [attached](super::Load::attach) to it: its model, its animator, its camera.
    pub fn attachment<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.attachments.all().next()
    }

    /// The index of one of its nodes.
    ///
    /// # Errors
    /// It has no such node; the hint is the nearest that it has.
    pub fn node(&self, name: &str) -> Result<usize, Problem> {
        self.rig().find_node(name).ok_or_else(|| {
            let names =
                self.rig().nodes().iter().map(|node| node.name()).filter(|name| !name.is_empty());
            let problem = Problem::unknown("node", name, names);
            match self.rig().nodes() {
                [] => problem
                    .with_hint(format!("{} has no `model` and no `nodes`", quote(self.name()))),
                _ => problem,
            }
        })
    }

    /// A new actor for a scene, as declared.
    pub fn instantiate(&self) -> Actor {
        let mut actor = Actor::new(self.name(), self.rig().clone());
        actor.set_placement(self.placement());
        actor.set_active(self.is_active());
        actor.hide_only(self.hidden_nodes());
        actor
    }
}
