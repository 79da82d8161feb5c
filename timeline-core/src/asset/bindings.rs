//! From the names in an asset to the targets of one playing.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::graph::Target;

/// Says which [`Target`] each name in an asset stands for. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    targets: Arc<BTreeMap<Arc<str>, Target>>,
    /// One for each nested timeline that has been entered, outermost first.
    scopes: Vec<Renames>,
    context: Option<Arc<dyn Any + Send + Sync>>,
}

impl Bindings {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a name, in place of any target that it had.
    #[must_use]
    pub fn with(mut self, name: impl Into<Arc<str>>, target: impl Into<Target>) -> Self {
        Arc::make_mut(&mut self.targets).insert(name.into(), target.into());
        self
    }

    /// The target that a name stands for here. Inside a nested timeline, the name is that timeline's own.
    pub fn get(&self, name: &str) -> Option<Target> {
        let outer = self
            .scopes
            .iter()
            .rev()
            .fold(name, |name, scope| scope.get(name).map_or(name, |name| name));
        self.targets.get(outer).copied()
    }

    /// Each name that is bound, as the outermost timeline knows it, with its target.
    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, Target)> {
        self.targets.iter().map(|(name, target)| (name, *target))
    }

    /// Hands a value down to the assets that are made with these bindings, in place of any before.
    #[doc(hidden)]
    #[must_use]
    pub fn with_context(self, context: impl Any + Send + Sync) -> Self {
        Self { context: Some(Arc::new(context)), ..self }
    }

    /// That value, if it is a `T`.
    #[doc(hidden)]
    pub fn context<T: Any>(&self) -> Option<&T> {
        self.context.as_deref()?.downcast_ref()
    }

    pub(crate) fn inside(&self, renames: &Renames) -> Self {
        let mut inner = self.clone();
        inner.scopes.extend(renames.0.is_some().then(|| renames.clone()));
        inner
    }
}

impl<N: Into<Arc<str>>, T: Into<Target>> FromIterator<(N, T)> for Bindings {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Self {
        pairs.into_iter().fold(Self::new(), |bindings, (name, target)| bindings.with(name, target))
    }
}

type NameMap = BTreeMap<Arc<str>, Arc<str>>;

/// A nested timeline's target names, as its parent knows them. Names that are not listed stay as they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames(Option<Arc<NameMap>>);

impl Renames {
    pub(crate) fn new(names: NameMap) -> Self {
        Self((!names.is_empty()).then(|| Arc::new(names)))
    }

    fn get(&self, name: &str) -> Option<&Arc<str>> {
        self.0.as_ref()?.get(name)
    }

    pub(crate) fn apply<'a>(&'a self, name: &'a Arc<str>) -> &'a Arc<str> {
        self.get(name).unwrap_or(name)
    }
}
