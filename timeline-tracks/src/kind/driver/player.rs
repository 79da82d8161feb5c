//! A director or a graph on a stage, as drivers see it.

use std::fmt;
use std::sync::Arc;

use timeline_core::{Bindings, Director, PlayableGraph};

use crate::kind::SequenceAsset;
use crate::scene::{ActorId, Identity};

/// Names a director or a graph on a stage. It is never given to another, on any stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId {
    /// Counts the players of all stages.
    pub(crate) serial: u64,
    pub(crate) slot: u32,
}

impl PlayerId {
    /// A small number that no other player on the stage has now, for tables. A later one may reuse it.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

#[expect(
    clippy::large_enum_variant,
    reason = "a step reads every player, and a box would cost each a cache miss"
)]
pub(crate) enum Engine {
    Director(Director),
    Graph(PlayableGraph),
}

/// A director, a hand-built graph or an actor's animator.
pub struct Player {
    pub(crate) id: PlayerId,
    pub(crate) identity: Identity,
    pub(crate) engine: Engine,
    pub(crate) sequence: Option<Arc<dyn AsRef<SequenceAsset> + Send + Sync>>,
    pub(crate) bindings: Bindings,
    /// Whether the drivers have been told of a director's release.
    pub(crate) has_released: bool,
    /// Whether a restore is removing it, so that it need leave nothing behind.
    pub(crate) is_taken_back: bool,
}

impl Player {
    /// Its name on the stage.
    #[inline]
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// What saves know a director by. It orders the players of one priority.
    pub fn identity(&self) -> Identity {
        self.identity
    }

    /// Its graph.
    #[inline]
    pub fn graph(&self) -> &PlayableGraph {
        match &self.engine {
            Engine::Director(director) => director.graph(),
            Engine::Graph(graph) => graph,
        }
    }

    pub(crate) fn graph_mut(&mut self) -> &mut PlayableGraph {
        match &mut self.engine {
            Engine::Director(director) => director.graph_mut(),
            Engine::Graph(graph) => graph,
        }
    }

    /// Its director, if it is one.
    #[inline]
    pub fn director(&self) -> Option<&Director> {
        match &self.engine {
            Engine::Director(director) => Some(director),
            Engine::Graph(_) => None,
        }
    }

    /// The revision of its list of outputs, while those count on the stage.
    #[inline]
    pub(crate) fn routing_revision(&self) -> Option<u64> {
        let counts = match &self.engine {
            Engine::Director(_) => !self.has_released,
            Engine::Graph(graph) => graph.is_started(),
        };
        counts.then(|| self.graph().outputs_revision())
    }

    /// The sequence that it plays, if it plays one.
    pub fn sequence(&self) -> Option<&SequenceAsset> {
        self.sequence.as_deref().map(AsRef::as_ref)
    }

    /// What the names in its asset stand for.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The actor that one of those names stands for.
    pub fn actor(&self, name: &str) -> Option<ActorId> {
        self.bindings.get(name).map(ActorId::from)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player")
            .field("id", &self.id)
            .field("director", &self.director())
            .finish_non_exhaustive()
    }
}
