//! Tells glTF from GLB, and finds the JSON and the binary chunk.

use super::error::{GltfError, Result};

#[derive(Debug)]
pub struct Container<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

pub fn split(bytes: &[u8]) -> Result<Container<'_>> {
    if bytes.is_empty() {
        return Err(GltfError::Unreadable("the file is empty".into()));
    }
    refuse_lfs_pointer(bytes, "the file")?;
    if b"glTF".starts_with(&bytes[..bytes.len().min(4)]) {
        return chunks(bytes);
    }
    let json = trim(bytes);
    if json.trim_ascii_start().starts_with(b"{") {
        Ok(Container { json, binary: None })
    } else {
        Err(GltfError::NotGltf { looks_like: other_format(json.trim_ascii_start()) })
    }
}

pub(super) fn refuse_lfs_pointer(bytes: &[u8], what: &str) -> Result<()> {
    if trim(bytes).starts_with(b"version https://git-lfs") {
        let cause = "is a Git LFS pointer, not the data itself: run `git lfs pull`";
        return Err(GltfError::Unreadable(format!("{what} {cause}")));
    }
    Ok(())
}

fn chunks(bytes: &[u8]) -> Result<Container<'_>> {
    let header = take(bytes, HEADER, "the GLB's header")?;
    let version = word(header, 4);
    if version != 2 {
        return Err(GltfError::version(&version.to_string()));
    }
    let mut rest = take(bytes, word(header, 8), "the GLB")?.get(HEADER..).unwrap_or_default();
    let (mut json, mut binary) = (None, None);
    // Fewer bytes than a chunk's header are padding.
    while rest.len() >= CHUNK_HEADER {
        let (header, after) = rest.split_at(CHUNK_HEADER);
        let chunk = take(after, word(header, 0), "a chunk of the GLB")?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = &after[chunk.len()..];
    }
    let json = json.ok_or_else(|| GltfError::invalid("the GLB", "has no JSON chunk"))?;
    Ok(Container { json: trim(json), binary })
}

fn take<'a>(bytes: &'a [u8], length: usize, what: &str) -> Result<&'a [u8]> {
    bytes.get(..length).ok_or_else(|| GltfError::truncated(what, length as u64, bytes.len()))
}

fn word(header: &[u8], at: usize) -> usize {
    u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]) as usize
}

/// Drops a byte-order mark, and the zeros that some exporters pad the JSON with.
fn trim(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
    &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

fn other_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 9] = [
        (b"Kaydara FBX", "FBX"),
        (b"; FBX", "FBX"),
        (b"BLENDER", "a Blender file"),
        (b"PK\x03\x04", "a ZIP archive"),
        (b"\x1F\x8B", "a gzip archive"),
        (b"HIERARCHY", "BVH"),
        (b"<", "HTML or XML"),
        (b"\xFF\xFE", "UTF-16 text, and glTF is UTF-8"),
        (b"\xFE\xFF", "UTF-16 text, and glTF is UTF-8"),
    ];
    SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|&(_, name)| name)
}
