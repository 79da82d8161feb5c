use std::{fmt, path::Path, sync::Arc};

/// A place in a document: a file, and the keys and indices that lead from its top to one value.
///
/// It prints as `tracks[2].clips[0].start`. Extending and cloning it are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyPath(Arc<Link>);

#[derive(Debug, PartialEq, Eq, Hash)]
enum Link {
    File(Box<Path>),
    Step(KeyPath, Step),
}

/// One step of a [`KeyPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Into a map.
    Key(Box<str>),
    /// Into a list, counting from 0.
    Index(usize),
}

impl KeyPath {
    /// The whole of `file`.
    pub fn root(file: impl AsRef<Path>) -> Self {
        Self(Arc::new(Link::File(file.as_ref().into())))
    }

    /// The value at `key` of the map here.
    pub fn key(&self, key: &str) -> Self {
        Self(Arc::new(Link::Step(self.clone(), Step::Key(key.into()))))
    }

    /// The item at `index` of the list here.
    pub fn index(&self, index: usize) -> Self {
        Self(Arc::new(Link::Step(self.clone(), Step::Index(index))))
    }

    /// The file that this place is in. File names written here are relative to it.
    pub fn file(&self) -> &Path {
        match &*self.0 {
            Link::File(file) => file,
            Link::Step(parent, _) => parent.file(),
        }
    }

    /// The map or list that holds this value.
    pub fn parent(&self) -> Option<&KeyPath> {
        match &*self.0 {
            Link::File(_) => None,
            Link::Step(parent, _) => Some(parent),
        }
    }

    /// The steps from the top of the file.
    pub fn steps(&self) -> Vec<&Step> {
        match &*self.0 {
            Link::File(_) => Vec::new(),
            Link::Step(parent, step) => {
                let mut steps = parent.steps();
                steps.push(step);
                steps
            }
        }
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.steps().into_iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Key(key) if depth == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
