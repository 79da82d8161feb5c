//! Finds the bytes of buffer views, loading each buffer when it is first needed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::container::refuse_lfs_pointer;
use super::error::{GltfError, JsonPath, Result, bail, entry};
use super::meshopt;
use super::tables::{Tables, items};

pub(super) type ReadFile<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The most that all of a file's packed views may unpack to, in MiB, unless meshes are wanted.
const MAX_UNPACKED: u64 = 128;

pub(super) struct Buffers<'a> {
    tables: &'a Tables,
    binary: Option<&'a [u8]>,
    read_file: ReadFile<'a>,
    /// For each buffer, its place in `contents`.
    loaded: Vec<Option<usize>>,
    /// Many buffers may name one file, which is held once.
    files: HashMap<String, usize>,
    contents: Vec<Cow<'a, [u8]>>,
    /// The size of the other files read so far.
    pub external_bytes: u64,
    /// By view.
    unpacked: HashMap<usize, Vec<u8>>,
    unpacked_bytes: u64,
    /// In MiB.
    pub max_unpacked: u64,
}

impl<'a> Buffers<'a> {
    pub fn new(tables: &'a Tables, binary: Option<&'a [u8]>, read_file: ReadFile<'a>) -> Self {
        let loaded = vec![None; tables.buffers.len()];
        let (files, contents, unpacked) = Default::default();
        Self {
            tables,
            binary,
            read_file,
            loaded,
            files,
            contents,
            external_bytes: 0,
            unpacked,
            unpacked_bytes: 0,
            max_unpacked: MAX_UNPACKED,
        }
    }

    /// The bytes of a buffer view that `place` refers to, and its stride.
    pub fn view(&mut self, index: usize, place: JsonPath) -> Result<(&[u8], Option<u64>)> {
        let view = entry(&self.tables.buffer_views, "bufferViews", index, place)?;
        let place = format_args!("bufferViews[{index}]");
        let stride = view.byte_stride.filter(|&stride| stride != 0);
        let packing = view
            .extensions
            .as_ref()
            .and_then(|it| it.packing.as_ref().or(it.newer_packing.as_ref()));
        let Some(packing) = packing else {
            let bytes = self.range(view.buffer, view.byte_offset, view.byte_length, &place)?;
            return Ok((bytes, stride));
        };
        if !self.unpacked.contains_key(&index) {
            self.unpacked_bytes = self
                .unpacked_bytes
                .saturating_add(packing.count.saturating_mul(packing.byte_stride));
            if self.unpacked_bytes > self.max_unpacked << 20 {
                bail!(place, "would unpack to more than the limit of {} MiB", self.max_unpacked);
            }
            let packed =
                self.range(packing.buffer, packing.byte_offset, packing.byte_length, &place)?;
            let bytes = meshopt::unpack(packing, packed)
                .map_err(|cause| GltfError::invalid(place, cause))?;
            self.unpacked.insert(index, bytes);
        }
        Ok((&self.unpacked[&index], stride))
    }

    fn range(&mut self, buffer: usize, start: u64, length: u64, place: JsonPath) -> Result<&[u8]> {
        entry(&self.tables.buffers, "buffers", buffer, place)?;
        let (bytes, end) = (self.buffer(buffer)?, start.saturating_add(length));
        if end > bytes.len() as u64 {
            bail!(place, "ends at byte {end} of a buffer of {} bytes", bytes.len());
        }
        Ok(&bytes[start as usize..end as usize])
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let slot = match self.loaded[index] {
            Some(slot) => slot,
            None => self.load(index)?,
        };
        self.loaded[index] = Some(slot);
        Ok(&self.contents[slot])
    }

    fn load(&mut self, index: usize) -> Result<usize> {
        let buffer = &self.tables.buffers[index];
        let mut what = format!("buffers[{index}]");
        let slot = match (buffer.uri.as_deref(), self.binary) {
            (None, Some(binary)) if index == 0 => self.hold(Cow::Borrowed(binary)),
            (None, _) => bail!(what, "has no `uri` and no GLB chunk"),
            (Some(uri), _) => match locate(uri, &what)? {
                Located::Embedded(bytes) => self.hold(Cow::Owned(bytes)),
                Located::File(path) => {
                    what = format!("the buffer {path:?}");
                    self.file(path, &what)?
                }
            },
        };
        let found = self.contents[slot].len();
        if (found as u64) < buffer.byte_length {
            return Err(GltfError::truncated(&what, buffer.byte_length, found));
        }
        Ok(slot)
    }

    fn file(&mut self, path: String, what: &str) -> Result<usize> {
        if let Some(&slot) = self.files.get(&path) {
            return Ok(slot);
        }
        let bytes = (self.read_file)(&path)
            .map_err(|cause| GltfError::invalid(format_args!("cannot read {what}"), cause))?;
        refuse_lfs_pointer(&bytes, what)?;
        self.external_bytes += bytes.len() as u64;
        let slot = self.hold(Cow::Owned(bytes));
        self.files.insert(path, slot);
        Ok(slot)
    }

    fn hold(&mut self, bytes: Cow<'a, [u8]>) -> usize {
        self.contents.push(bytes);
        self.contents.len() - 1
    }
}

#[cfg(feature = "meshes")]
impl Buffers<'_> {
    /// The bytes at an image's `uri`, which are not kept.
    pub fn uri(&mut self, uri: &str, place: JsonPath) -> Result<Vec<u8>> {
        let bytes = match locate(uri, &place.to_string())? {
            Located::Embedded(bytes) => Ok(bytes),
            Located::File(path) => (self.read_file)(&path),
        };
        bytes.map_err(|cause| GltfError::invalid(place, cause))
    }
}

/// What a `uri` stands for.
#[derive(Debug)]
pub enum Located {
    Embedded(Vec<u8>),
    /// A path, relative to the model.
    File(String),
}

/// Decodes the `uri` of the buffer or image `what`, and refuses a URL or a network share.
pub fn locate(uri: &str, what: &str) -> Result<Located> {
    match scheme(uri) {
        Some(scheme) if scheme.eq_ignore_ascii_case("data") => {
            embedded(uri).map(Located::Embedded).map_err(|cause| GltfError::invalid(what, cause))
        }
        None if !file_path(uri).starts_with("//") => Ok(Located::File(file_path(uri))),
        _ => {
            let shown: String = uri.chars().take(120).collect();
            bail!(
                what,
                "{shown:?} is a URL, and none is ever fetched: put the file beside the model"
            )
        }
    }
}

/// The paths of the buffers and images that are files of their own.
pub(super) fn named_files(tables: &Tables) -> Vec<String> {
    let buffers = tables.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    let images = items(&tables.images).filter_map(|it| it["uri"].as_str());
    let paths = buffers.chain(images).filter(|uri| scheme(uri).is_none()).map(file_path);
    paths.filter(|path| !path.starts_with("//")).collect()
}

/// A URI's scheme. One letter before the colon is a Windows drive instead.
fn scheme(uri: &str) -> Option<&str> {
    let (scheme, _) = uri.split_once(':')?;
    let allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    (scheme.len() > 1 && scheme.chars().all(allowed)).then_some(scheme)
}

fn file_path(uri: &str) -> String {
    let decoded = percent_decode_str(uri).decode_utf8().unwrap_or(Cow::Borrowed(uri));
    decoded.replace('\\', "/")
}

fn embedded(uri: &str) -> std::result::Result<Vec<u8>, String> {
    let (header, data) = uri.split_once(',').ok_or("its `data:` URI has no comma")?;
    let mut bytes: Vec<u8> = percent_decode_str(data).collect();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(bytes).map_err(|cause| format!("its `data:` URI is not base64: {cause}"))
}
