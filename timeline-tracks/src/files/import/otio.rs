//! OpenTimelineIO: video clips become camera shots, and audio clips become audio.

mod item;
mod layout;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use item::Item;
use layout::{Lane, Layout, Placed};

use super::draft::{Fields, Names, Notes, tidy};
use super::grid::Grid;
use super::media::Sounds;
use super::{ImportError, Imported};
use crate::files::{FileSystem, yaml::write_sequence};

pub(super) fn import(
    files: &FileSystem,
    file: &Path,
    bytes: &[u8],
    output: &Path,
) -> Result<Imported, ImportError> {
    let damaged = |cause: &dyn std::fmt::Display| ImportError::in_file(file, cause);
    let top: Item = serde_json::from_slice(&with_finite_numbers(bytes))
        .map_err(|error| damaged(&format_args!("it is not valid OpenTimelineIO: {error}")))?;
    let mut notes = Notes::default();
    let (name, root) = top.composition(&mut notes).map_err(|cause| damaged(&cause))?;
    let layout = Layout::new(root, notes).map_err(|cause| damaged(&cause))?;

    let grid = Grid::new(top.rate());
    let mut writer = TrackWriter {
        files,
        file,
        output,
        grid,
        notes: layout.notes,
        sounds: Sounds::default(),
        actors: Fields::default(),
        shots: HashMap::new(),
        names: Names::default(),
    };
    let mut tracks: Vec<Fields> =
        layout.lanes.iter().flat_map(|lane| writer.tracks(lane)).collect();
    if !layout.markers.is_empty() {
        let track = Fields::default().with("type", "signal").with("name", "markers");
        tracks.push(track.with_list("markers", writer.markers(&layout.markers)));
    }

    let mut sequence = Fields::default().with("version", 1_i64);
    sequence
        .set_text("name", name)
        .set_some("fps", grid.fps())
        .set("duration", grid.spell(layout.duration));
    sequence.set_map("actors", writer.actors).set_list("tracks", tracks);
    let comment = format!("Imported from {}.", file.file_name().unwrap_or_default().display());
    Ok(Imported {
        files: vec![(output.to_owned(), write_sequence(&comment, &sequence.into()))],
        models: Vec::new(),
        notes: writer.notes.into_lines(),
    })
}

/// The library writes `NaN` and `Infinity`, which JSON lacks. They become null, which is an error
/// only where a number is needed.
fn with_finite_numbers(json: &[u8]) -> Vec<u8> {
    const WORDS: [&[u8]; 6] = [b"-Infinity", b"Infinity", b"-Inf", b"Inf", b"-NaN", b"NaN"];
    let (mut plain, mut rest, mut is_text) = (Vec::with_capacity(json.len()), json, false);
    while let Some(&byte) = rest.first() {
        let word = WORDS.into_iter().find(|word| !is_text && rest.starts_with(word));
        let length = word.map_or(if byte == b'\\' { rest.len().min(2) } else { 1 }, <[_]>::len);
        plain.extend(word.map_or(&rest[..length], |_| b"null"));
        (is_text, rest) = (is_text != (byte == b'"'), &rest[length..]);
    }
    plain
}

struct TrackWriter<'a> {
    file: &'a Path,
    output: &'a Path,
    grid: Grid,
    notes: Notes,
    sounds: Sounds,
    files: &'a FileSystem,
    actors: Fields,
    /// The actor for each name of a clip and URL of its media.
    shots: HashMap<(String, String), String>,
    names: Names,
}

impl TrackWriter<'_> {
    /// The lane's own track, then one for its dissolves and one for its disabled clips, if it has any.
    fn tracks(&mut self, lane: &Lane) -> Vec<Fields> {
        let mut starts: Vec<f64> = lane.clips.iter().map(|clip| clip.span.start).collect();
        starts.sort_by(f64::total_cmp);
        let mut clips = |enabled: bool| -> Vec<Fields> {
            lane.clips
                .iter()
                .filter(|clip| clip.enabled == enabled)
                .map(|clip| self.clip(clip, lane.is_audio, &starts))
                .collect()
        };
        let (enabled, disabled) = (clips(true), clips(false));
        let dissolves = lane.dissolves.iter().map(|clip| self.clip(clip, false, &[])).collect();
        let track = |suffix: &str, clips, is_heard: bool| {
            let mut track =
                Fields::default().with("type", if lane.is_audio { "audio" } else { "camera" });
            track
                .set_text("name", format!("{}{suffix}", lane.name).trim())
                .set_flag("muted", !(lane.enabled && is_heard));
            track.with_list("clips", clips)
        };
        let own = track("", enabled, true).with_list("markers", self.markers(&lane.markers));
        let others = [track(" dissolves", dissolves, true), track(" disabled", disabled, false)];
        [own].into_iter().chain(others.into_iter().filter(|track| track.has("clips"))).collect()
    }

    fn clip(&mut self, placed: &Placed, is_audio: bool, starts: &[f64]) -> Fields {
        let (mut clip, name, mut clip_in) =
            (Fields::default(), placed.item.name(), placed.source_start);
        if is_audio {
            match self.sound(placed.item) {
                Ok((path, length)) => {
                    clip.set_text("name", name).set("file", &*path);
                    clip_in -= placed.item.media_range().map_or(0.0, |range| range.start());
                    if clip_in >= length {
                        let note = format!(
                            "it is silent: it starts {clip_in:.3} s into a file of {length:.3} s. If that is a \
                             timecode, take the file's own first timecode from its `clip_in`"
                        );
                        self.notes.add("clip", name, note);
                    }
                }
                Err(cause) => _ = self.notes.set_placeholder(&mut clip, name, "sound", &cause),
            }
        } else {
            let url = placed.item.url();
            let actor =
                self.shots.entry((tidy(name, "shot"), url.to_owned())).or_insert_with(|| {
                    let actor = self.names.take(name, "shot");
                    let mut camera = Fields::default().with("camera", Fields::default());
                    camera.set_text("x-media", url);
                    self.actors.set(&actor, camera);
                    actor
                });
            clip.set_text("name", if *actor == tidy(name, "shot") { "" } else { name })
                .set("actor", &**actor);
        }
        self.grid.set_range(&mut clip, &placed.span, starts);
        clip.set_some("clip_in", (clip_in.abs() > 1e-6).then(|| self.grid.spell(clip_in)));
        self.notes.set_speed(&mut clip, name, placed.speed);
        for (key, ease) in [("ease_in", placed.eases[0]), ("ease_out", placed.eases[1])] {
            let Some(length) = ease else { continue };
            let duration = (length > 0.0).then(|| self.grid.spell(length));
            clip.set(
                key,
                Fields::default().with_some("duration", duration).with("curve", "linear"),
            );
        }
        clip
    }

    /// Looks where the reference points, and then beside the file, as edits move between machines.
    fn sound(&mut self, item: &Item) -> Result<(String, f64), String> {
        let url = Some(item.url()).filter(|url| !url.is_empty()).ok_or("the clip names no file")?;
        let path = match url.strip_prefix("file:") {
            Some(rest) => rest
                .strip_prefix("//")
                .map_or(rest, |it| it.strip_prefix("localhost").unwrap_or(it)),
            None if url.contains("://") => {
                return Err(format!("`{url}` is a URL, and none is ever fetched"));
            }
            None => url,
        };
        // Some programs write a path where a URL belongs, and then a `%` is itself.
        let spellings =
            [percent_encoding::percent_decode_str(path).decode_utf8_lossy(), Cow::from(path)];
        let spellings = spellings.map(|path| path.replace('\\', "/"));
        let folder = self.file.parent().unwrap_or(Path::new(""));
        // A path that begins with two slashes would reach for a network share.
        let whole = spellings.iter().filter(|path| !path.starts_with("//")).map(|path| {
            let has_drive = path.starts_with('/') && path.get(2..3) == Some(":");
            &path[usize::from(cfg!(windows) && has_drive)..]
        });
        let names = spellings.iter().filter_map(|path| path.rsplit('/').next());
        let places: Vec<_> = whole.chain(names).map(|path| folder.join(path)).collect();
        let admit = |place| super::admit(self.files, place);
        let Some(found) = places.iter().find(|place| admit(place).is_ok() && place.is_file())
        else {
            return admit(&places[0]).and(Err(format!("`{url}` was not found")));
        };
        self.sounds.refer(found, self.output)
    }

    fn markers(&mut self, markers: &[(f64, &item::Marker)]) -> Vec<Fields> {
        let write = |&(time, marker): &(f64, &item::Marker)| {
            let mut payload = Fields::default();
            let color = marker.color.as_str().or(marker.color["name"].as_str());
            payload
                .set_text("color", color.unwrap_or(""))
                .set_text("comment", marker.comment.as_deref().unwrap_or(""));
            payload
                .set_some("duration", Some(marker.marked_range.duration()).filter(|it| *it > 0.0));
            let mut written =
                self.notes.marker(self.grid, marker.name.as_deref().unwrap_or(""), time);
            written.set_map("payload", payload);
            written
        };
        markers.iter().map(write).collect()
    }
}
