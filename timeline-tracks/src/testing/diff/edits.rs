//! Lists the edits between two versions of a sequence, in one locale.

mod items;

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use self::items::TrackPair;
use super::{
    Change, ChangeKind,
    branches::Branches,
    timing::{Role, Timing},
    values::{Edit, Versions},
    written::{SECTIONS, WrittenSequence},
};
use crate::{
    document::{Diagnostics, Localized, Value, quote},
    testing::{
        Revision,
        words::{capped, count},
    },
};

/// The assets that both versions read by the same path, and whose contents differ.
pub(super) fn assets(revisions: [&Revision; 2]) -> Vec<Change> {
    let [old, new] = revisions.map(Revision::checksums);
    let changed = new.into_iter().filter_map(|(name, checksum)| {
        let noun = match &*name.extension()?.to_string_lossy().to_ascii_lowercase() {
            "yaml" | "yml" | "json" => return None,
            it if crate::files::MODEL_EXTENSIONS.contains(&it) => "model",
            it if crate::tracks::audio::AudioSource::EXTENSIONS.contains(&it) => "sound",
            "png" | "jpg" | "jpeg" | "webp" | "tga" => "image",
            _ => "file",
        };
        let subject = format!("{noun} {}", quote(&name.to_string_lossy()));
        let change = Change::new(ChangeKind::Asset, subject, "has changed");
        (*old.get(&name)? != checksum).then_some(Change { file: Some(name), ..change })
    });
    changed.collect()
}

/// The edits to a sequence and to those that it nests. `seen` has the nested ones that have been compared.
pub(super) fn find(
    [old, new]: [&mut Revision; 2],
    locale: Option<&str>,
    seen: &mut HashSet<[PathBuf; 2]>,
) -> Result<Vec<Change>, Diagnostics> {
    let sequences = [old.in_locale(locale)?, new.in_locale(locale)?];
    let revisions = [&*old, &*new];
    let versions = [0, 1].map(|it| {
        WrittenSequence::new(&revisions[it].loader, &revisions[it].document, &sequences[it])
    });
    let growth = sequences[1].duration() - sequences[0].duration();
    let mut list = ChangeList {
        versions: Versions(versions.each_ref()),
        branches: sequences.each_ref().map(Branches::of),
        timing: Timing::new(sequences[1].fps(), growth),
        changes: Vec::new(),
        own: HashMap::new(),
    };
    let labels = list.declare_labels();
    let tracks = list.pair_tracks();
    list.define_times(&labels, &tracks);
    list.compare_top();
    list.compare_labels(&labels);
    tracks.iter().for_each(|track| list.compare_track(track));
    list.timing.add_consequences(&mut list.changes, &list.own);

    let mut changes = list.changes;
    for clips in tracks.iter().flat_map(TrackPair::playing_clips) {
        let file = |side: usize| {
            let name = clips[side].get("sequence")?.read::<Localized<String>>().ok()?;
            let wanted: Vec<_> = locale.into_iter().chain(revisions[side].own_locale()).collect();
            let (name, _) = name.pick(&wanted).or_else(|_| name.pick(&[])).ok()?;
            Some(versions[side].file(&name.as_str().into())?.path().to_owned())
        };
        let (Some(earlier), Some(later)) = (file(0), file(1)) else { continue };
        // A clip that now names another file is listed as a swap, so the two files are not compared.
        if earlier.file_name() != later.file_name()
            || !seen.insert([earlier.clone(), later.clone()])
        {
            continue;
        }
        let load = |side: usize, path| Revision::load(&revisions[side].loader_in(locale), path);
        let (Ok(mut old), Ok(mut new)) = (load(0, &earlier), load(1, &later)) else { continue };
        let name = versions[1].relative(&later);
        changes.extend(find([&mut old, &mut new], None, seen)?.into_iter().map(|change| {
            let file = change
                .file
                .as_ref()
                .map_or_else(|| name.clone(), |inner| name.with_file_name(inner));
            Change { file: Some(file), ..change }
        }));
    }
    Ok(changes)
}

struct ChangeList<'a> {
    versions: Versions<'a>,
    branches: [Branches; 2],
    timing: Timing,
    changes: Vec<Change>,
    /// By a change's index, the start and the end of the item that it is about, as moments of `timing`.
    own: HashMap<usize, [usize; 2]>,
}

/// A label of the new version.
struct Label {
    name: String,
    moment: usize,
    is_new: bool,
}

impl ChangeList<'_> {
    /// Adds a change if there are edits, and returns its index.
    fn push(&mut self, subject: String, edits: Vec<Edit>) -> Option<usize> {
        const MOST_EDITS: usize = 4;
        let first = edits.first()?;
        let mut change = Change::new(first.kind, subject, "");
        let is_one_locale = edits.iter().all(|edit| edit.locale == first.locale);
        change.locales.extend(first.locale.clone().filter(|_| is_one_locale));
        // What only a host can bring out is not played, so it must not go unmarked.
        if edits.iter().any(|edit| edit.kind == ChangeKind::Host) {
            change.kind = ChangeKind::Host;
        }
        change.may_need_host = edits.iter().any(|edit| edit.may_need_host);
        let words = edits.into_iter().map(|edit| match edit.locale {
            Some(locale) if !is_one_locale => format!("in {} {}", quote(&locale), edit.words),
            _ => edit.words,
        });
        change.edits = capped(words, MOST_EDITS, |it| format!("has {}", count(it, "more edit")));
        self.changes.push(change);
        Some(self.changes.len() - 1)
    }

    fn declare_labels(&mut self) -> Vec<Label> {
        let [old, new] = self.versions.0.map(|version| version.sequence.times());
        let old: HashMap<_, _> = old.labels().collect();
        let declare = |(name, time): (&str, _)| {
            let shift = old.get(name).map(|earlier| time - *earlier);
            let moment = self.timing.add(Role::Other, shift);
            self.timing.name(name.into(), moment);
            Label { name: name.into(), moment, is_new: shift.is_none() }
        };
        new.labels().map(declare).collect()
    }

    fn define_times(&mut self, labels: &[Label], tracks: &[TrackPair]) {
        /// How long a chain of renamed labels is followed, if they are written last first.
        const ROUNDS: usize = 8;
        let new = self.versions.0[1];
        for Label { name, moment, .. } in labels {
            let written = new.sections["labels"].get(name.as_str()).and_then(Value::spelling);
            self.timing.define(*moment, written.unwrap_or_default(), None);
        }
        let duration = new.root.get("duration").and_then(Value::spelling);
        duration.into_iter().for_each(|it| self.timing.define(Timing::END, it, None));
        tracks.iter().for_each(|track| self.define_track(track, duration.is_none()));
        for _ in 0..ROUNDS {
            labels.iter().filter(|it| it.is_new).for_each(|it| self.timing.infer_shift(it.moment));
        }
    }

    fn compare_labels(&mut self, labels: &[Label]) {
        for label in labels {
            if label.is_new || !self.timing.is_edited(label.moment) {
                continue;
            }
            let words = format!("is {}", self.timing.delay(label.moment));
            let subject = format!("label {}", quote(&label.name));
            let Some(index) = self.push(subject, vec![Edit::new(ChangeKind::Retime, words)]) else {
                continue;
            };
            self.timing.set_cause(label.moment, index);
            self.changes[index].time =
                self.versions.0[1].sequence.times().named(&label.name).map(|it| it.as_secs_f64());
        }
    }

    /// Compares the sequence's own keys, and its actors, animations and buses.
    fn compare_top(&mut self) {
        let versions = self.versions;
        let skipped = ["$schema", "name", "duration", "include", "tests", "tracks"];
        let edits =
            versions.edits(versions.0.map(|it| &it.root), &[&skipped[..], &SECTIONS].concat());
        self.push("the sequence".into(), edits);

        for (section, noun) in [("actors", "actor"), ("animations", "animation"), ("buses", "bus")]
        {
            let [old, new] = versions.0.map(|version| &version.sections[section]);
            let gone = old.keys().filter(|name| !new.contains_key(*name));
            for name in new.keys().chain(gone) {
                let is_actor =
                    versions.0.iter().any(|version| version.sequence.actor(name).is_some());
                let entries = [old.get(name), new.get(name)];
                let edits = match entries {
                    _ if name.starts_with("x-") && !is_actor => continue,
                    [Some(old), Some(new)] => versions.edits([old, new], &[]),
                    [None, _] => vec![Edit::new(ChangeKind::Added, "is added")],
                    [_, None] => vec![Edit::new(ChangeKind::Removed, "is removed")],
                };
                let is_camera = entries.iter().flatten().any(|it| it.get("camera").is_some());
                let noun = if is_camera { "camera" } else { noun };
                if let Some(change) = self.push(format!("{noun} {}", quote(name)), edits) {
                    let mut animators = versions.0[1].sections["actors"]
                        .values()
                        .filter_map(|it| it.get("animator"));
                    self.changes[change].may_need_host |=
                        section == "animations" && animators.any(|it| mentions(it, name));
                }
            }
        }
    }
}

/// Whether a name is written anywhere in a value, as a key or as a scalar.
fn mentions(value: &Value, name: &str) -> bool {
    match value {
        Value::List(items) => items.iter().any(|it| mentions(it, name)),
        Value::Map(map) => map.iter().any(|(key, it)| **key == *name || mentions(it, name)),
        _ => value.spelling() == Some(name),
    }
}
