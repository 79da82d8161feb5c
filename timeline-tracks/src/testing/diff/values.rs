//! Compares written values by what they mean, and says how they differ.

use super::{ChangeKind, pairing::Pairing, written::WrittenSequence};
use crate::{
    document::{Value, is_keyword, quote},
    files::yaml,
    kind::Media,
    stage::round_number,
    testing::{
        snapshot::checksum,
        words::{count, later},
    },
};

/// Keys that hold a time or a length.
const TIMES: [&str; 9] = [
    "time", "duration", "clip_in", "ease_in", "ease_out", "fade_in", "fade_out", "timeout",
    "attack",
];
/// Keys that hold a keyword, whose letter case and separators do not count.
const KEYWORDS: [&str; 12] = [
    "type",
    "wrap",
    "ease",
    "curve",
    "pre",
    "post",
    "solver",
    "mode",
    "mix",
    "placement",
    "on_finish",
    "on_stop",
];
/// Keys that hold words for people or names, which are the same only if they are spelled the same.
const WORDS: [&str; 6] = ["text", "speaker", "name", "actor", "node", "animation"];
/// Keys that say what an actor is, or what stands in for a sound. Each kind says what its clips play.
const SOURCES: [&str; 2] = ["model", "placeholder"];
/// Keys whose effect may depend on where a host has put the actors, or on when it stops the sequence.
const HOST_KEYS: [&str; 5] = ["origin", "private", "on_finish", "placement", "from"];
/// What leaving out a key means, where that is the same everywhere.
const DEFAULTS: [(&str, &str); 22] = [
    ("speed", "1"),
    ("clip_in", "0"),
    ("ease_in", "0"),
    ("ease_out", "0"),
    ("ease", "linear"),
    ("pre", "none"),
    ("post", "none"),
    ("reverse", "false"),
    ("weight", "1"),
    ("volume", "1"),
    ("pan", "0"),
    ("once", "false"),
    ("retroactive", "false"),
    ("additive", "false"),
    ("external", "false"),
    ("active", "true"),
    ("through_waits", "false"),
    ("through_jumps", "false"),
    ("on_finish", "restore"),
    ("wrap", "hold"),
    ("fps", "60"),
    ("version", "1"),
];

/// One way in which an item differs, to follow its subject in a sentence.
pub(super) struct Edit {
    pub kind: ChangeKind,
    pub words: String,
    /// The locale that the value is written for.
    pub locale: Option<String>,
    /// Whether it is to one of the [`HOST_KEYS`].
    pub may_need_host: bool,
}

impl Edit {
    pub fn new(kind: ChangeKind, words: impl Into<String>) -> Self {
        Self { kind, words: words.into(), locale: None, may_need_host: false }
    }
}

/// The old version and the new.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a>(pub [&'a WrittenSequence<'a>; 2]);

impl Versions<'_> {
    /// How two maps differ, in all but the `skipped` keys.
    pub fn edits(self, values: [&Value; 2], skipped: &[&str]) -> Vec<Edit> {
        let mut edits = Vec::new();
        self.compare_maps(values, skipped, &mut Vec::new(), &mut edits);
        edits
    }

    fn compare_maps(
        self,
        maps: [&Value; 2],
        skipped: &[&str],
        path: &mut Vec<String>,
        edits: &mut Vec<Edit>,
    ) {
        let [old, new] = maps.map(|map| map.as_map().into_iter().flatten().map(|(key, _)| &**key));
        let gone = old.filter(|key| maps[1].as_map().is_none_or(|new| !new.contains_key(*key)));
        for key in new.chain(gone).filter(|key| !skipped.contains(key)) {
            if !key.starts_with("x-") || is_data(path) {
                path.push(key.into());
                self.compare(maps.map(|map| map.get(key).unwrap_or(&Value::Null)), path, edits);
                path.pop();
            }
        }
    }

    fn compare(self, values: [&Value; 2], path: &mut Vec<String>, edits: &mut Vec<Edit>) {
        let has_maps = |items: &[Value]| items.iter().any(|item| item.as_map().is_some());
        match values {
            _ if self.is_same(values, path) => {}
            [Value::Map(_), Value::Map(_)] => self.compare_maps(values, &[], path, edits),
            [Value::Map(_), Value::Null] | [Value::Null, Value::Map(_)]
                if path[..] == ["properties"] =>
            {
                self.compare_maps(values, &[], path, edits);
            }
            [Value::List(old), Value::List(new)] if has_maps(old) || has_maps(new) => {
                self.compare_lists([old, new], path, edits);
            }
            _ => edits.push(self.describe(values, path)),
        }
    }

    /// Compares lists of keys, channels, nodes or effects.
    fn compare_lists(
        self,
        [old, new]: [&[Value]; 2],
        path: &mut Vec<String>,
        edits: &mut Vec<Edit>,
    ) {
        let Some(list) = path.pop() else { return };
        let noun = list.strip_suffix('s').unwrap_or(&list);
        let name = |it: &Value| text(it, "name");
        // The `time` of a delay effect is a length, and no place in the list.
        let time = |it: &Value| text(it, "time").filter(|_| list != "effects");
        let channel =
            |it: &Value| Some(format!("{:?} {}", text(it, "node"), text(it, "property")?));
        let whole = |it: &Value| Some(spell(it));
        let pairing = Pairing::new([old, new], &[&name, &channel, &whole, &time]).with_neighbours();
        for (index, item) in new.iter().enumerate() {
            let Some(earlier) = pairing.olds[index].map(|index| &old[index]) else { continue };
            let label = match (time(earlier), name(item), text(item, "property")) {
                (Some(time), ..) => format!("the {noun} at {}", quote(&time)),
                (_, Some(name), _) => format!("{noun} {}", quote(&name)),
                (.., Some(property)) => {
                    let node = text(item, "node").map(|node| node + ".").unwrap_or_default();
                    format!("{noun} {}", quote(&(node + &property)))
                }
                _ => format!("{noun} {}", index + 1),
            };
            path.push(format!("{ITEM}{label}"));
            self.compare([earlier, item], path, edits);
            path.pop();
        }
        let added = pairing.olds.iter().filter(|old| old.is_none()).count();
        for (number, verb) in [(added, "gains"), (pairing.removed().count(), "loses")] {
            let words = format!("{verb} {}{}", count(number, noun), within(path));
            edits.extend((number > 0).then(|| Edit::new(ChangeKind::Value, words)));
        }
        if pairing.is_reordered() && list != "keys" {
            edits.push(Edit::new(ChangeKind::Value, format!("has its {list} in another order")));
        }
        path.push(list);
    }

    fn is_same(self, values: [&Value; 2], path: &[String]) -> bool {
        let key = path.last().map_or("", String::as_str);
        let [old, new] = values;
        if old == new {
            return true;
        } else if is_data(path) {
            let [old, new] = values.map(|it| serde_json::to_value(it).unwrap_or_default());
            return old == new
                || old.as_f64().is_some_and(|it| it.abs() < 9e15 && new.as_f64() == Some(it));
        }
        let default =
            DEFAULTS.iter().find(|(known, _)| *known == key).map(|(_, it)| Value::from(*it));
        let [old, new] = values.map(|it| default.as_ref().filter(|_| it.is_null()).unwrap_or(it));
        let (Some(a), Some(b)) = (old.spelling(), new.spelling()) else {
            // One name is the same as a list of that one name.
            let [old, new] = [old, new].map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
            return values.iter().any(|it| it.as_list().is_some())
                && old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| self.is_same([old, new], path));
        };
        if a == b || path.iter().rev().take(2).any(|key| WORDS.contains(&key.as_str())) {
            return a == b;
        }
        let is_same_time = || {
            let new = self.0[1].sequence.time(b).ok();
            new.is_some() && self.0.iter().any(|version| version.sequence.time(a).ok() == new)
        };
        let is_same_file = || match (self.0[0].file(old), self.0[1].file(new)) {
            (Some(old), Some(new)) => {
                old.path().file_stem() == new.path().file_stem() && checksum(&old) == checksum(&new)
            }
            _ => false,
        };
        old.as_f64().is_some_and(|old| new.as_f64() == Some(old))
            || old.as_bool().is_some_and(|old| new.as_bool() == Some(old))
            || (KEYWORDS.contains(&key) && is_keyword(a, b))
            || (TIMES.contains(&key) && is_same_time())
            || is_same_file()
    }

    /// Whether a value is the `name` of an entry of `animations`, which picks an animation in its file.
    fn is_taken_by_name(self, name: &Value) -> bool {
        let mut names = self.0[1].sections["animations"].values().filter_map(|it| it.get("name"));
        names.any(|it| std::ptr::eq(it, name))
    }

    fn names_a_source(self, key: &str) -> bool {
        let registry = self.0[1].sequence.registry();
        let mut media = registry.kind_names().filter_map(|it| registry.kind_info(it).media_of(key));
        SOURCES.contains(&key) || media.any(Media::has_length)
    }

    fn describe(self, values: [&Value; 2], path: &[String]) -> Edit {
        let is_locale = |key: &String| self.0.iter().any(|it| it.sequence.locales().contains(key));
        let (path, locale) = match path {
            [.., last] if path.len() == 2 && !is_data(path) && is_locale(last) => {
                (&path[..1], Some(last.clone()))
            }
            _ => (path, None),
        };
        let [old, new] = values.map(|it| (!it.is_null()).then(|| quote(&spell(it))));
        let keys: Vec<_> = path.iter().map(String::as_str).collect();
        let (kind, words) = match (&keys[..], old, new) {
            (["text"], Some(old), Some(new)) => {
                (ChangeKind::Text, format!("says {new} in place of {old}"))
            }
            (["text"], None, Some(new)) => (ChangeKind::Text, format!("says {new}")),
            (["speaker"], Some(old), Some(new)) => {
                (ChangeKind::Text, format!("is spoken by {new} in place of {old}"))
            }
            (["name"], Some(old), Some(new)) if self.is_taken_by_name(values[1]) => {
                (ChangeKind::Swap, format!("plays {new} in place of {old}"))
            }
            (["name"], Some(old), Some(_)) => (ChangeKind::Value, format!("was named {old}")),
            ([key], Some(old), Some(new)) if self.names_a_source(key) => {
                let verb = if *key == "model" { "has the model" } else { "plays" };
                (ChangeKind::Swap, format!("{verb} {new} in place of {old}"))
            }
            ([.., "time"], ..)
                if !keys[0].trim_start_matches(ITEM).starts_with("effect")
                    && let Some(shift) = self.shift(values) =>
            {
                (
                    ChangeKind::Retime,
                    format!("has {} {}", place(&path[..path.len() - 1]), later(shift)),
                )
            }
            (["position"], old, Some(new)) if let Some(metres) = distance(values) => (
                ChangeKind::Move,
                format!("moves {metres} m, from {} to {new}", old.unwrap_or("the origin".into())),
            ),
            (_, old, new) => {
                let key = place(path);
                let words = match (old, new) {
                    (Some(old), Some(new)) if new == old => format!("has another {key}"),
                    (Some(old), Some(new)) => format!("has {new} in place of {old} for {key}"),
                    (None, new) => format!("has {} for {key}", new.unwrap_or_default()),
                    (Some(old), None) => format!("no longer has {old} for {key}"),
                };
                let kind = match keys[0] {
                    "rotation" | "position" => ChangeKind::Move,
                    "actor" => ChangeKind::Swap,
                    "animator" | "external" | "output_weight" => ChangeKind::Host,
                    _ => ChangeKind::Value,
                };
                (kind, words)
            }
        };
        Edit { kind, words, locale, may_need_host: HOST_KEYS.contains(&keys[0]) }
    }

    fn shift(self, [old, new]: [&Value; 2]) -> Option<timeline_core::Time> {
        let time = |side: usize, value: &Value| self.0[side].sequence.time(value.spelling()?).ok();
        // What the old spelling now comes to leaves out the delay that other edits have caused.
        Some(time(1, new)? - time(1, old).or_else(|| time(0, old))?)
    }
}

/// Begins a step of a path that is an item of a list, and is in words already.
const ITEM: char = '\0';

/// Whether a path leads into the host's own data, in which no spelling stands for another.
fn is_data(path: &[String]) -> bool {
    path.first().is_some_and(|key| key == "data" || key == "payload")
}

/// A path in words, innermost first: "`value` of the key at `2` of channel `hinge.rotation`".
fn place(path: &[String]) -> String {
    let parts = path.chunk_by(|a, b| !a.starts_with(ITEM) && !b.starts_with(ITEM)).rev();
    let words = parts
        .map(|part| part[0].strip_prefix(ITEM).map_or_else(|| quote(&part.join(".")), Into::into));
    words.collect::<Vec<_>>().join(" of ")
}

fn within(path: &[String]) -> String {
    if path.is_empty() { String::new() } else { format!(" in {}", place(path)) }
}

/// The scalar that a map has under a key, as it is spelled.
pub(super) fn text(keys: &Value, key: &str) -> Option<String> {
    Some(keys.get(key)?.spelling()?.to_owned())
}

/// A value on one line.
pub(super) fn spell(value: &Value) -> String {
    value.spelling().map_or_else(|| yaml::write_line(value), Into::into)
}

/// How far apart two positions are. One that is left out is the origin.
fn distance(positions: [&Value; 2]) -> Option<f64> {
    let numbers = |position: &Value| match position {
        Value::Null => Some(vec![0.0; 3]),
        _ => position.as_list()?.iter().map(Value::as_f64).collect(),
    };
    let (old, new) = (numbers(positions[0])?, numbers(positions[1])?);
    let metres =
        old.iter().zip(new).map(|(old, new)| (old - new) * (old - new)).sum::<f64>().sqrt();
    Some(round_number(metres, if metres < 0.01 { 6 } else { 2 }))
}
