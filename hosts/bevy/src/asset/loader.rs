//! Loads a sequence, and all that it names, through the asset server.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use timeline_tracks::kind::{AssetFile, FetchedSource};
use timeline_tracks::sequence::Loader;
use timeline_tracks::tracks::animation::Model;

use super::{TimelineAsset, spawnable_models};
use crate::figure::{Figure, Store, Textures};

/// The asset loader of sequences, and the resource that sets it up. After a change, the sequences
/// that are loaded are loaded again, and those that are playing go on where they are.
#[derive(Resource, TypePath, Clone, Debug)]
pub struct SequenceLoader {
    /// With the count of its changes.
    settings: Arc<Mutex<(Loader, u64)>>,
    allows_any_path: bool,
}

impl SequenceLoader {
    pub(super) fn new(allows_any_path: bool) -> Self {
        Self { settings: Arc::default(), allows_any_path }
    }

    /// Picks this locale's text and sounds, where a sequence has them.
    pub fn set_locale(&mut self, locale: &str) {
        self.configure(|loader| loader.with_locale(locale));
    }

    /// Changes the engine's loader, as to add a kind of track. Its source of files is not used.
    pub fn configure(&mut self, change: impl FnOnce(Loader) -> Loader) {
        let mut settings = self.settings();
        *settings = (change(settings.0.clone()), settings.1 + 1);
    }

    fn settings(&self) -> MutexGuard<'_, (Loader, u64)> {
        self.settings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `attempt` until it has found every file that it reads, or been told why it cannot.
    async fn fetching<T>(
        &self,
        files: &FetchedSource,
        context: &mut LoadContext<'_>,
        attempt: impl Fn() -> T,
    ) -> T {
        let mut result = attempt();
        loop {
            let wanted = files.take_wanted();
            if wanted.is_empty() {
                return result;
            }
            for path in wanted {
                files.supply(&path, self.read(context, path.clone()).await);
            }
            result = attempt();
        }
    }

    /// Reading through the context is what has Bevy reload the sequence when that file changes.
    async fn read(&self, context: &mut LoadContext<'_>, path: PathBuf) -> io::Result<Vec<u8>> {
        let path =
            AssetPath::from_path_buf(path).with_source(context.path().source().clone_owned());
        // The context would read it, though the asset server would not.
        if path.is_unapproved() && !self.allows_any_path {
            return Err(io::Error::other("it is outside the assets folder"));
        }
        context.read_asset_bytes(path).await.map_err(|error| match error {
            ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                io::ErrorKind::NotFound.into()
            }
            other => io::Error::other(other.to_string()),
        })
    }
}

impl AssetLoader for SequenceLoader {
    type Asset = TimelineAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TimelineAsset> {
        let (files, path, mut bytes) =
            (FetchedSource::new(), context.path().path().to_owned(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        files.supply(&path, Ok(bytes));
        let (loader, settings) = self.settings().clone();
        let loader = loader.with_source(files.clone());
        let sequence = self.fetching(&files, context, || loader.load(&path)).await?;
        if !sequence.warnings().is_empty() {
            warn!("{}", sequence.warnings());
        }

        let models = spawnable_models(&sequence);
        let own_files: Vec<_> = models.iter().flat_map(|model| files_of(model)).collect();
        // Asked for first, so that a model is not decoded once more for its images.
        self.fetching(&files, context, || own_files.iter().for_each(|it| drop(it.open()))).await;
        let (mut figures, mut textures) = (Vec::new(), Textures::default());
        for model in &models {
            let appearance = self.fetching(&files, context, || model.appearance()).await;
            let mut store = Store::Labeled { context, path: String::new(), count: 0 };
            figures.push(Figure::new(model, appearance, &mut store, &mut textures));
        }
        // The models hold the source, and have no more use for these.
        own_files.iter().for_each(|file| files.remove(file.path()));
        Ok(TimelineAsset::from_parts(sequence, figures, Some(settings)))
    }

    /// A typed `load` finds this loader whatever the file is called. These are for the untyped ones.
    fn extensions(&self) -> &[&str] {
        &["timeline.yaml", "timeline.yml", "timeline.json"]
    }
}

fn files_of(model: &Model) -> Vec<AssetFile> {
    let Some(file) = model.file() else { return Vec::new() };
    let named = model.named_files().iter().filter_map(|name| file.sibling(name).ok());
    named.chain([file.clone()]).collect()
}

/// Loads again the sequences that were loaded, or began to be, before the loader's last change.
pub(super) fn reload_outdated(
    (loader, server, assets): (Res<SequenceLoader>, Res<AssetServer>, Res<Assets<TimelineAsset>>),
    mut asked: Local<HashMap<AssetId<TimelineAsset>, (u64, u64)>>,
) {
    let now = loader.settings().1;
    asked.retain(|id, _| assets.contains(*id));
    for (id, asset) in assets.iter() {
        if let Some(had) = asset.0.settings.filter(|&had| had != now)
            && asked.insert(id, (had, now)) != Some((had, now))
            && let Some(path) = server.get_path(id)
        {
            server.reload(path);
        }
    }
}
