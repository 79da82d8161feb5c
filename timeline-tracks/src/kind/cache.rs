//! What one loader's loads share: decoded files, and the rigs that are made from models.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use super::{AssetFile, AssetSource, ClipSpec, ReadSeek};
use crate::{
    document::{Map, Value},
    scene::Rig,
};

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// A file's identity, and what it was decoded to.
pub(crate) type AssetKey = (Arc<Path>, TypeId);

/// A file that a decoder read, with its version from just before.
type Read = (PathBuf, Option<u64>);

pub(crate) type Reads = Arc<[Read]>;

type Entry = (Weak<dyn Any + Send + Sync>, Reads);

/// It keeps no asset alive: each sequence holds what it was loaded from.
#[derive(Default)]
pub(crate) struct Cache {
    assets: Mutex<Table<AssetKey, Entry>>,
    rigs: Mutex<Table<u64, Weak<Rig>>>,
    clip_specs: Mutex<SpecTable>,
}

/// By the address of a clip's map, which the weak pointer keeps from being used again.
type SpecTable = HashMap<usize, (Weak<Map>, Arc<ClipSpec>)>;

/// The shared keys of clips, as the last load read them. An edited document shares all its other
/// clips with the one before, so only those that changed are read again.
pub(crate) struct ClipSpecs {
    last: SpecTable,
    this: SpecTable,
}

impl ClipSpecs {
    pub fn reuse(&mut self, clip: &Value) -> Option<Arc<ClipSpec>> {
        let (address, entry) =
            self.last.remove_entry(&std::ptr::from_ref(clip.as_map()?).addr())?;
        let spec = entry.1.clone();
        self.this.insert(address, entry);
        Some(spec)
    }

    pub fn keep(&mut self, clip: &Value, spec: &Arc<ClipSpec>) {
        if let Value::Map(map) = clip {
            self.this.insert(Arc::as_ptr(map).addr(), (Arc::downgrade(map), spec.clone()));
        }
    }
}

impl Cache {
    /// What `decode` made of a file, if that is still in use and nothing that it read has changed.
    /// Otherwise it decodes the file now.
    pub fn decode<E>(
        &self,
        key: &AssetKey,
        file: &AssetFile,
        decode: impl FnOnce(&AssetFile) -> Result<Shared, E>,
    ) -> (Result<Shared, E>, Reads) {
        let (source, known) = (file.source(), lock(&self.assets).entries.get(key).cloned());
        if let Some((value, reads)) = known
            && let Some(value) = value.upgrade()
            && reads.iter().all(|(path, version)| source.version(path) == *version)
        {
            return (Ok(value), reads);
        }
        let recorder =
            Arc::new(ReadRecorder { source: source.clone(), reads: Some(Vec::new()).into() });
        let decoded = decode(&AssetFile::new(recorder.clone(), file.path()));
        let reads: Reads = lock(&recorder.reads).take().unwrap_or_default().into();
        if let Ok(value) = &decoded {
            let entry = (Arc::downgrade(value), reads.clone());
            lock(&self.assets).insert(key.clone(), entry, |(value, _)| value.strong_count() > 0);
        }
        (decoded, reads)
    }

    /// What was last made of a file, if that is still in use, whatever has become of the file.
    pub fn in_use(&self, key: &AssetKey) -> Option<Shared> {
        lock(&self.assets).entries.get(key)?.0.upgrade()
    }

    pub fn take_clip_specs(&self) -> ClipSpecs {
        let last = std::mem::take(&mut *lock(&self.clip_specs));
        ClipSpecs { this: HashMap::with_capacity(last.len()), last }
    }

    pub fn keep_clip_specs(&self, specs: ClipSpecs) {
        *lock(&self.clip_specs) = specs.this;
    }

    /// Drops what was decoded from the files that `is_meant` picks.
    pub fn forget(&self, is_meant: impl Fn(&Path) -> bool) {
        lock(&self.assets).entries.retain(|(identity, _), (_, reads)| {
            !is_meant(identity) && !reads.iter().any(|(path, _)| is_meant(path))
        });
    }

    /// A rig in use that shares its nodes with this one and is otherwise equal, or else this one.
    /// Animations are bound once for each rig.
    pub fn share_rig(&self, rig: Arc<Rig>) -> Arc<Rig> {
        if rig.nodes().is_empty() {
            return rig;
        }
        let mut hasher = DefaultHasher::new();
        let adaptation = rig.adaptation();
        (rig.nodes().as_ptr(), &adaptation.node_map, adaptation.retarget, &adaptation.roles)
            .hash(&mut hasher);
        for property in rig.properties() {
            (property.name(), format!("{:?}", property.default())).hash(&mut hasher);
        }
        let (key, mut rigs) = (hasher.finish(), lock(&self.rigs));
        let known = rigs.entries.get(&key).and_then(Weak::upgrade);
        if let Some(known) = known.filter(|it| it.shares_nodes_with(&rig) && it.is_like(&rig)) {
            return known;
        }
        rigs.insert(key, Arc::downgrade(&rig), |rig| rig.strong_count() > 0);
        rig
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A map that drops its dead entries each time that it has doubled.
struct Table<K, V> {
    entries: HashMap<K, V>,
    sweep_at: usize,
}

impl<K: Hash + Eq, V> Table<K, V> {
    fn insert(&mut self, key: K, value: V, is_alive: fn(&V) -> bool) {
        if self.entries.len() >= self.sweep_at {
            self.entries.retain(|_, value| is_alive(value));
            self.sweep_at = 2 * self.entries.len() + 8;
        }
        self.entries.insert(key, value);
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), sweep_at: 0 }
    }
}

/// A source that notes what a decoder reads, such as the buffers beside a glTF file.
struct ReadRecorder {
    source: Arc<dyn AssetSource>,
    /// `None` once the decoder is done. What it made may keep the file, and read more.
    reads: Mutex<Option<Vec<Read>>>,
}

impl ReadRecorder {
    fn note(&self, path: &Path) {
        if let Some(reads) = &mut *lock(&self.reads) {
            reads.push((path.into(), self.source.version(path)));
        }
    }
}

impl AssetSource for ReadRecorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        self.source.read(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        self.note(path);
        self.source.open(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.source.identity(path)
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        self.note(path);
        self.source.locate(path)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        self.source.version(path)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.source.size(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.source.list(folder)
    }
}
