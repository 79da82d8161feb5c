//! Flattens the tree of tracks, and reads the keys that all of them share.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::super::spec::TrackSpec;
use crate::{
    document::{
        Document, KeyPath, Problem, Value, best_locale, is_keyword, keys_of, serves_locale,
    },
    kind::{AnyKind, Children, ClipHead, ClipSupport, Load, MarkerSpec, Registry, TrackHead},
};

pub(super) struct Entry<'a> {
    /// `None` if its type is wrong. Its clips are still read, for their ids.
    pub kind: Option<&'a AnyKind>,
    pub head: TrackHead,
    pub clips: Vec<ClipHead>,
    pub markers: Vec<(MarkerSpec, KeyPath)>,
    /// A group is not a track of the sequence unless it has markers.
    pub is_listed: bool,
}

struct Outline<'a> {
    registry: &'a Registry,
    entries: Vec<Entry<'a>>,
    listed: usize,
}

/// What a track takes from the one that holds it.
#[derive(Clone, Copy)]
struct Parent<'a, 'k> {
    head: &'a TrackHead,
    kind: &'k AnyKind,
    /// The innermost group around it, which can mute it and give it conditions.
    group: Option<&'a TrackHead>,
}

pub(super) fn read<'a>(load: &mut Load, registry: &'a Registry, file: &Document) -> Vec<Entry<'a>> {
    let (root, top) = (file.root(), file.top());
    let mut outline = Outline { registry, entries: Vec::new(), listed: 0 };
    // Aliases can make a short file a long list, so it is counted before anything is made of it.
    let nests: BTreeSet<_> = registry.kinds().filter_map(|kind| kind.children.key()).collect();
    let count = count(root.get("tracks"), &nests);
    if load.count_playables(count, &top.key("tracks")).is_err() {
        return Vec::new();
    }
    load.times.reserve(count as usize);
    for (track, at) in items(load, root, top, "tracks") {
        outline.add(load, track, at, None);
    }
    mute_other_locales(load, &mut outline.entries);
    outline.entries
}

/// The tracks of a list, with their clips, their markers and the tracks under the keys `nests`.
fn count(tracks: Option<&Value>, nests: &BTreeSet<&str>) -> u64 {
    let one = |track: &Value| {
        let length = |key| track.get(key).and_then(Value::as_list).map_or(0, <[Value]>::len) as u64;
        let inner: u64 = nests.iter().map(|key| count(track.get(key), nests)).sum();
        1 + length("clips") + length("markers") + inner
    };
    tracks.and_then(Value::as_list).unwrap_or_default().iter().map(one).sum()
}

/// The items of the list at `key` of a map, with their places.
fn items<'a>(
    load: &mut Load,
    map: &'a Value,
    at: &KeyPath,
    key: &str,
) -> impl Iterator<Item = (&'a Value, KeyPath)> + use<'a> {
    let (value, at) = (map.get(key), at.key(key));
    if let Some(other) =
        value.filter(|value| value.as_list().is_none() && value.spelling() != Some(""))
    {
        let problem = Problem::new(format!("expected a list, found {}", other.describe()));
        load.error(&at, problem.with_hint("begin each item with `- `"));
    }
    let list = value.and_then(Value::as_list).unwrap_or_default();
    list.iter().enumerate().map(move |(index, item)| (item, at.index(index)))
}

impl<'a> Outline<'a> {
    fn add(
        &mut self,
        load: &mut Load,
        written: &Value,
        at: KeyPath,
        parent: Option<Parent<'_, 'a>>,
    ) {
        if written.as_map().is_none() {
            let problem = Problem::new(format!("expected a track, found {}", written.describe()));
            load.error(&at, problem.with_hint("a track is a map with a `type`"));
            return;
        }
        let layer = parent.and_then(|parent| match parent.kind.children {
            Children::Layers { inherit, .. } => Some((parent, inherit)),
            _ => None,
        });
        let kind =
            layer.map(|(parent, _)| parent.kind).or_else(|| self.kind_of(load, written, &at));
        let spec: TrackSpec = match kind {
            Some(kind) => {
                let mut others = keys_beside_spec(kind);
                // A program that writes `clips` on every track leaves it empty where there can be none.
                let is_empty = |clips: &Value| clips.as_list().is_some_and(<[_]>::is_empty);
                if kind.clips == ClipSupport::None && written.get("clips").is_none_or(is_empty) {
                    others
                        .extend(written.as_map().and_then(|map| map.get("clips")).map(|_| "clips"));
                }
                load.reading(&at, |reader| reader.read_among(written, &at, &others))
            }
            None => load.reading(&at, |reader| reader.read_part(written, &at)),
        }
        .unwrap_or_default();

        let markers = items(load, written, &at, "markers");
        let markers: Vec<_> =
            markers.filter_map(|(marker, at)| Some((load.read(marker, &at).ok()?, at))).collect();
        markers.iter().for_each(|(marker, _)| load.declare_marker(marker));
        let above = parent.map(|parent| parent.head);
        let events = spec.events.unwrap_or(above.is_some_and(|it| it.events));
        let mut clips = Vec::new();
        if kind.is_none_or(|kind| kind.clips != ClipSupport::None) {
            clips.extend(
                items(load, written, &at, "clips")
                    .map(|(clip, at)| ClipHead::read(load, clip, at, events)),
            );
        }
        let children = kind.map_or(Children::None, |kind| kind.children);
        let is_group = matches!(children, Children::Tracks(_));
        let is_listed = !is_group || !markers.is_empty();
        self.listed += usize::from(is_listed);

        let group = parent.and_then(|parent| parent.group);
        let default_name = || format!("{} {}", kind.map_or("track", |kind| kind.name), self.listed);
        let mut conditions = group.map(|group| group.conditions.clone()).unwrap_or_default();
        conditions.extend(spec.condition.map(|it| (it, at.key("if"))));
        let head = TrackHead {
            conditions,
            value: layer.map_or_else(
                || written.clone(),
                |(parent, keys)| inherit(load, written, &at, parent, keys),
            ),
            inherited: layer.map(|(parent, keys)| {
                parent.head.inherited.clone().unwrap_or((keys, parent.head.at.clone()))
            }),
            name: spec.name.unwrap_or_else(default_name).into(),
            muted: group.is_some_and(|group| group.muted) || spec.muted.unwrap_or(false),
            through_waits: spec.through_waits.unwrap_or(above.is_some_and(|it| it.through_waits)),
            through_jumps: spec.through_jumps.unwrap_or(above.is_some_and(|it| it.through_jumps)),
            locale: spec.locale.or_else(|| above?.locale.clone()),
            is_other_locale: false,
            on_finish: spec.on_finish.or(above.map(|above| above.on_finish)).unwrap_or_default(),
            events,
            at,
        };
        self.entries.push(Entry { kind, head: head.clone(), clips, markers, is_listed });
        if let (Some(kind), Some(key)) = (kind, children.key()) {
            let parent =
                Parent { head: &head, kind, group: if is_group { Some(&head) } else { group } };
            for (child, at) in items(load, written, &head.at, key) {
                self.add(load, child, at, Some(parent));
            }
        }
    }

    fn kind_of(&self, load: &mut Load, track: &Value, at: &KeyPath) -> Option<&'a AnyKind> {
        let written = track.get("type").map(|name| name.spelling().unwrap_or("…"));
        let kind = written.and_then(|name| self.registry.kind(name));
        if kind.is_some() {
            return kind;
        }
        let name = written.unwrap_or_default();
        let unknown = Problem::unknown("track type", name, self.registry.kind_names());
        let problem = if written.is_none() {
            Problem::new("this track has no `type`").with_hint(unknown.hint().unwrap_or_default())
        } else if self.registry.left_out.contains(&name) {
            Problem::new(format!("this program is built without `{name}` tracks"))
                .with_hint("turn on the `audio` feature of timeline-tracks")
        } else {
            unknown
        };
        load.error(&at.key("type"), problem);
        None
    }
}

/// The keys of a track that [`TrackSpec`] does not read.
fn keys_beside_spec(kind: &AnyKind) -> Vec<&'static str> {
    let lists = [
        (kind.clips != ClipSupport::None).then_some("clips"),
        Some("markers"),
        kind.children.key(),
    ];
    let own = kind.track_keys.iter().copied().filter(|key| !keys_of::<TrackSpec>().contains(key));
    ["type"].into_iter().chain(own).chain(lists.into_iter().flatten()).collect()
}

/// A layer's keys with those that it takes from its parent.
fn inherit(load: &mut Load, layer: &Value, at: &KeyPath, parent: Parent, keys: &[&str]) -> Value {
    let mut map = layer.as_map().cloned().unwrap_or_default();
    for &key in ["type"].iter().chain(keys) {
        let theirs = parent.head.value.get(key);
        if layer.get(key).is_some_and(|own| Some(own) != theirs) {
            let problem = Problem::new(format!("a layer takes its `{key}` from its track"));
            let hint = "remove the key, or make this a track of its own";
            load.error_in_key(&at.key(key), problem.with_hint(hint));
        }
        map.insert(key.into(), theirs.cloned().unwrap_or_default());
    }
    Value::Map(map.into())
}

/// Mutes the tracks that are for a locale other than the most wanted one that has any. Where a type
/// of track is written for both `fr` and `fr-CA`, only the nearer plays, unless that may be silent.
fn mute_other_locales(load: &mut Load, entries: &mut [Entry]) {
    let given: IndexSet<_> = entries.iter().filter_map(|it| it.head.locale.clone()).collect();
    let Some(first) = given.first() else { return };
    let mut wanted: Vec<_> = load.session.wanted_locales.iter().chain(&load.locales.own).collect();
    if wanted.is_empty() {
        let known = load.session.first_locale.as_ref();
        load.session.guessed_locales.extend(known.is_none().then(|| first.clone()));
        let default = known.unwrap_or(first);
        // Tracks for `en-US` will do where the default is `en`.
        wanted.push(default);
        wanted.extend(given.iter().find(|it| serves_locale(default, it)));
    }
    let chosen = wanted.iter().find(|wanted| given.iter().any(|it| serves_locale(it, wanted)));
    let type_of = |entry: &Entry| entry.kind.map(|kind| kind.name);
    let certain = entries.iter().filter(|it| !it.head.muted && it.head.conditions.is_empty());
    let certain: IndexSet<_> =
        certain.filter_map(|it| Some((type_of(it), it.head.locale.clone()?))).collect();
    for entry in entries {
        let Some(locale) = &entry.head.locale else { continue };
        let rivals = certain.iter().filter(|it| it.0 == type_of(entry)).map(|it| &it.1);
        let best = chosen.and_then(|chosen| best_locale(rivals.chain([locale]), &[chosen]));
        entry.head.is_other_locale = !best.is_some_and(|best| is_keyword(best, locale));
        entry.head.muted |= entry.head.is_other_locale;
    }
}
