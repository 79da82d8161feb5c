use std::{any::Any, sync::Arc};

/// Values that kinds leave for their drivers, found by type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attachments(Vec<Arc<dyn Any + Send + Sync>>);

impl Attachments {
    /// Adds a value in front of the others.
    pub fn add<T: Any + Send + Sync>(&mut self, value: Arc<T>) {
        self.0.insert(0, value);
    }

    /// Adds, behind ours, those of `other` that we lack.
    pub fn include(&mut self, other: &Self) {
        for value in &other.0 {
            if !self.0.iter().any(|ours| Arc::ptr_eq(ours, value)) {
                self.0.push(value.clone());
            }
        }
    }

    pub fn all<T: Any + Send + Sync>(&self) -> impl Iterator<Item = Arc<T>> {
        let typed = self.0.iter().filter(|value| value.is::<T>());
        typed.filter_map(|value| value.clone().downcast().ok())
    }
}
