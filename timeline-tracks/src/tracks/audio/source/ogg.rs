//! Checks the two ends of an Ogg file.
//!
//! Ogg has no length in its header, and its reader skips bad pages. So a file that is damaged near
//! either end would pass for a shorter sound, and a chain of streams for its first one. Damage in
//! between shows as a gap in the timestamps.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::SourceErrorKind;

const MARK: &[u8] = b"OggS\0";
const HEADER_BYTES: usize = 27;
/// How much is checked at each end: four pages of the largest size.
const END_BYTES: u64 = 1 << 18;
const SERIAL: Range<usize> = 14..18;
const CHECKSUM: Range<usize> = 22..26;

/// Passes any file that is not Ogg.
pub fn check_ends(file: &mut (impl Read + Seek), length: u64) -> Result<(), SourceErrorKind> {
    let mut first = Vec::new();
    file.rewind()?;
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut first)?;
    if !first.starts_with(MARK) {
        return Ok(());
    }
    file.rewind()?;
    let mut checked = 0;
    while length > 2 * END_BYTES && checked < END_BYTES {
        checked += read_page(file)?.len() as u64;
    }

    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(if checked == 0 { 0 } else { length - END_BYTES }))?;
    file.read_to_end(&mut tail)?;
    let next_mark = |bytes: &[u8]| bytes.windows(MARK.len()).position(|bytes| bytes == MARK);
    let (mut rest, mut last) = (&tail[..], Vec::new());
    // What follows the last page, such as a tag, is no concern of the decoder's.
    while let Some(start) = next_mark(rest) {
        if start > 0 && !last.is_empty() {
            return Err(SourceErrorKind::Corrupt("an Ogg page is missing".into()));
        }
        rest = &rest[start..];
        last = read_page(&mut rest)?;
    }
    let is_marked_last = last.get(MARK.len()).is_some_and(|flags| flags & 4 != 0);
    if !is_marked_last && !rest.is_empty() {
        return Err(SourceErrorKind::Truncated);
    }
    if last.get(SERIAL) != first.get(SERIAL) {
        return Err(SourceErrorKind::Unsupported("several Ogg streams in one file".into()));
    }
    Ok(())
}

fn read_page(file: &mut impl Read) -> Result<Vec<u8>, SourceErrorKind> {
    let mut page = Vec::new();
    let mut read = |page: &mut Vec<u8>, count: usize| {
        let start = page.len();
        page.resize(start + count, 0);
        file.read_exact(&mut page[start..])
    };
    read(&mut page, HEADER_BYTES)?;
    let segments = usize::from(page[HEADER_BYTES - 1]);
    read(&mut page, segments)?;
    let body = page[HEADER_BYTES..].iter().map(|&size| usize::from(size)).sum();
    read(&mut page, body)?;

    let mut checksum = Crc32::new(0);
    for part in [&page[..CHECKSUM.start], &[0; 4], &page[CHECKSUM.end..]] {
        checksum.process_buf_bytes(part);
    }
    if page[CHECKSUM] != checksum.crc().to_le_bytes() {
        return Err(SourceErrorKind::Corrupt("an Ogg page fails its checksum".into()));
    }
    Ok(page)
}
