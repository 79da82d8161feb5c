//! The files that a snapshot was made from: its documents in full, and a checksum of every other.
//!
//! Sums tell that something has changed, but neither exactly what nor whether any one number is
//! past the tolerance. With its documents the old sequence can be played again, which tells both.

use std::{
    collections::{BTreeMap, HashMap},
    io::Read as _,
    path::{Path, PathBuf},
};

use timeline_document::Overlay;

use super::read::{Parsed, Stored};
use crate::{
    document::Value,
    files::yaml::{self, Layout},
    kind::AssetFile,
    sequence::Loader,
};

/// Each file goes by its path from the sequence's folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::testing) struct Inputs {
    /// Sequences, included files and scripts, without their comments and layout.
    sources: BTreeMap<String, String>,
    /// The CRC-32 of each other file, in hexadecimal, or `missing`.
    assets: BTreeMap<String, String>,
}

impl Inputs {
    /// Past this many bytes of documents, they too are kept only as checksums.
    const MOST_BYTES: usize = 256 << 10;

    /// Reads `files`, which were loaded for the sequence at `own`.
    pub fn of(loader: &Loader, own: &Path, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let folder = own.parent().unwrap_or(Path::new(""));
        let mut inputs = Self::default();
        for path in files {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
            let name = name.replace('\\', "/");
            let is_text = |it: &std::ffi::OsStr| {
                ["yaml", "yml", "json"].iter().any(|known| it.eq_ignore_ascii_case(known))
            };
            let is_document = path == own || path.extension().is_some_and(is_text);
            match is_document.then(|| source(loader, &path)).flatten() {
                Some(text) => inputs.sources.insert(name, text),
                None => inputs.assets.insert(name, checksum(&loader.file(&path))),
            };
        }
        if inputs.sources.values().map(String::len).sum::<usize>() > Self::MOST_BYTES {
            for name in std::mem::take(&mut inputs.sources).into_keys() {
                let checksum = checksum(&loader.file(folder.join(&name)));
                inputs.assets.insert(name, checksum);
            }
        }
        inputs
    }

    /// Whether it knows what the snapshot was made from.
    pub fn is_known(&self) -> bool {
        !self.sources.is_empty() || !self.assets.is_empty()
    }

    /// The files other than documents that are no longer as they were.
    pub fn changed_assets(&self, loader: &Loader, own: &Path) -> Vec<&str> {
        let has_changed = |(name, sum): &(&String, &String)| {
            checksum(&loader.file(own.with_file_name(name))) != **sum
        };
        self.assets.iter().filter(has_changed).map(|(name, _)| name.as_str()).collect()
    }

    /// A loader that reads the documents as they were, unless they all still are.
    pub fn earlier(&self, loader: &Loader, own: &Path) -> Option<Loader> {
        let sources = self.sources.iter().map(|(name, text)| (own.with_file_name(name), text));
        let edited = sources.filter(|(path, text)| source(loader, path).as_ref() != Some(text));
        let beneath = loader.file(own).source().clone();
        let replaced: HashMap<_, _> =
            edited.map(|(path, text)| (beneath.identity(&path), text.clone().into())).collect();
        (!replaced.is_empty()).then(|| loader.clone().with_source(Overlay { replaced, beneath }))
    }

    pub(super) fn read(root: &Stored) -> Parsed<Self> {
        let text = |(name, stored): (&str, Stored)| {
            let text = stored.value.spelling().ok_or_else(|| stored.expected("a text"))?;
            Ok((name.to_owned(), text.to_owned()))
        };
        let texts = |key| root.get(key).entries()?.into_iter().map(text).collect::<Parsed<_>>();
        Ok(Self { sources: texts("sources")?, assets: texts("assets")? })
    }

    pub(super) fn to_sections(&self) -> [(&'static str, Value); 2] {
        let map = |texts: &BTreeMap<String, String>| {
            texts.iter().map(|(name, text)| (name.as_str(), Value::from(text.as_str()))).collect()
        };
        [("assets", map(&self.assets)), ("sources", map(&self.sources))]
    }
}

fn source(loader: &Loader, path: &Path) -> Option<String> {
    Some(yaml::write(loader.document(path).ok()?.root(), Layout::Compact))
}

pub(in crate::testing) fn checksum(file: &AssetFile) -> String {
    let sum = || {
        let (mut reader, mut hasher) = (file.open().ok()?, crc32fast::Hasher::new());
        let mut buffer = vec![0; 1 << 16];
        loop {
            match reader.read(&mut buffer).ok()? {
                0 => return Some(format!("{:08x}", hasher.finalize())),
                length => hasher.update(&buffer[..length]),
            }
        }
    };
    sum().unwrap_or_else(|| "missing".into())
}
