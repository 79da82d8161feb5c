//! The sorts of file that commands write, each told by its first bytes.

use timeline_tracks::files::FileSort;

pub(crate) const WAV: FileSort =
    FileSort::new("a WAV sound", |_, head| head.get(8..12) == Some(b"WAVE"));
pub(crate) const GLB: FileSort = FileSort::new("a GLB model", |_, head| head.starts_with(b"glTF"));
pub(crate) const BVH: FileSort =
    FileSort::new("a BVH motion", |_, head| head.starts_with(b"HIERARCHY"));
pub(crate) const GIF: FileSort = FileSort::new("a GIF", |_, head| head.starts_with(b"GIF8"));
pub(crate) const MP4: FileSort =
    FileSort::new("an MP4 film", |_, head| head.get(4..8) == Some(b"ftyp"));
pub(crate) const PNG: FileSort = FileSort::new("a PNG", |_, head| head.starts_with(b"\x89PNG"));
pub(crate) const SVG: FileSort =
    FileSort::new("an SVG drawing", |_, head| is_xml_with(head, "<svg"));
pub(crate) const JUNIT: FileSort =
    FileSort::new("a JUnit report", |_, head| is_xml_with(head, "<testsuite"));
pub(crate) const WEB_VTT: FileSort =
    FileSort::new("a WebVTT file", |_, head| text(head).starts_with("WEBVTT"));
pub(crate) const SUB_RIP: FileSort = FileSort::new("a SubRip file", |_, head| {
    let text = text(head);
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.lines().take(2).any(|it| it.contains("-->"))
});

fn is_xml_with(head: &[u8], element: &str) -> bool {
    let text = text(head);
    text.starts_with('<') && text.contains(element)
}

fn text(head: &[u8]) -> String {
    String::from_utf8_lossy(head).trim_start_matches('\u{feff}').trim_start().to_owned()
}
