//! Where the tracks, clips, markers and keys are in a tree.

use super::{
    ClipId, EditError, Field, Item, KeyId, MarkerId, TrackId,
    tree::{Cursor, Tree},
};
use crate::kind::{AnyKind, Children, Media, Registry};

/// A track, a group or a layer.
pub(super) struct Row<'a> {
    pub cursor: Cursor<'a>,
    pub path: Field,
    /// `None` only between the edits of a transaction.
    pub kind: Option<&'a AnyKind>,
    /// The place of its parent among the rows.
    pub parent: Option<usize>,
}

/// A list of keys.
pub(super) struct KeyList<'a> {
    pub owner: Item,
    /// What has `{ keys }` as its value, or else `keys` itself.
    pub field: Field,
    pub path: Field,
    pub cursor: Cursor<'a>,
}

pub(super) struct Outline<'a> {
    top: Cursor<'a>,
    /// Depth first, which is the order of the timeline's tracks.
    pub rows: Vec<Row<'a>>,
}

impl Row<'_> {
    pub fn id(&self) -> TrackId {
        TrackId(self.cursor.uid)
    }

    pub fn children(&self) -> Children {
        self.kind.map_or(Children::None, |kind| kind.children)
    }
}

impl<'a> Outline<'a> {
    pub fn new(tree: &'a Tree, registry: &'a Registry) -> Self {
        let mut outline = Self { top: tree.top(), rows: Vec::new() };
        outline.add(registry, outline.top.key("tracks"), &"tracks".into(), None);
        outline
    }

    fn add(
        &mut self,
        registry: &'a Registry,
        list: Option<Cursor<'a>>,
        path: &Field,
        parent: Option<usize>,
    ) {
        for (index, cursor) in list.into_iter().flat_map(Cursor::items).enumerate() {
            let kind = match parent.map(|parent| &self.rows[parent]) {
                Some(parent) if matches!(parent.children(), Children::Layers { .. }) => parent.kind,
                _ => cursor.value.get("type").and_then(|it| registry.kind(it.spelling()?)),
            };
            let row = Row { cursor, path: path.index(index), kind, parent };
            let inner = row.children().key().map(|key| (cursor.key(key), row.path.key(key)));
            self.rows.push(row);
            if let Some((list, path)) = inner {
                self.add(registry, list, &path, Some(self.rows.len() - 1));
            }
        }
    }

    pub fn row(&self, id: TrackId) -> Result<&Row<'a>, EditError> {
        self.rows.iter().find(|row| row.id() == id).ok_or(EditError::NoSuchItem(id.into()))
    }

    /// The tracks whose clips play this sort of thing, each with the key of a clip that names it.
    pub fn rows_playing(&self, media: Media) -> impl Iterator<Item = (&Row<'a>, &'static str)> {
        self.rows.iter().filter_map(move |row| {
            let (key, played) = row.kind?.info.plays()?;
            (played == media).then_some((row, key))
        })
    }

    pub fn key_lists(&self) -> Vec<KeyList<'a>> {
        let mut lists = Vec::new();
        for row in &self.rows {
            add_key_lists(&mut lists, row.id().into(), row.cursor, || row.path.clone());
            for (index, clip) in row.cursor.list("clips").enumerate() {
                let path = || row.path.key("clips").index(index);
                add_key_lists(&mut lists, ClipId(clip.uid).into(), clip, path);
            }
        }
        let Some(animations) = self.top.key("animations") else { return lists };
        for name in animations.value.as_map().into_iter().flat_map(|map| map.keys()) {
            let channels = animations.key(name).into_iter().flat_map(|it| it.list("channels"));
            for (index, channel) in channels.enumerate() {
                let Some(cursor) = channel.key("keys") else { continue };
                let field = Field::from("animations").key(name).key("channels").index(index);
                let path = field.key("keys");
                lists.push(KeyList { owner: Item::Sequence, field, path, cursor });
            }
        }
        lists
    }

    /// The paths of the items that are `wanted`. Keys are found only `with_keys`.
    pub fn paths(&self, with_keys: bool, wanted: impl Fn(Item) -> bool) -> Vec<(Item, Field)> {
        let mut found = Vec::new();
        let mut offer = |item: Item, path: &dyn Fn() -> Field| {
            found.extend(wanted(item).then(|| (item, path())));
        };
        offer(Item::Sequence, &Field::default);
        for row in &self.rows {
            offer(row.id().into(), &|| row.path.clone());
            for (index, clip) in row.cursor.list("clips").enumerate() {
                offer(ClipId(clip.uid).into(), &|| row.path.key("clips").index(index));
            }
            for (index, marker) in row.cursor.list("markers").enumerate() {
                offer(MarkerId(marker.uid).into(), &|| row.path.key("markers").index(index));
            }
        }
        for list in if with_keys { self.key_lists() } else { Vec::new() } {
            for (index, key) in list.cursor.items().enumerate() {
                offer(KeyId(key.uid).into(), &|| list.path.index(index));
            }
        }
        found
    }

    pub fn path(&self, item: Item) -> Option<Field> {
        self.paths(matches!(item, Item::Key(_)), |it| it == item).pop().map(|(_, path)| path)
    }
}

/// Whether a key holds the user's own data, in which `keys` and `time` mean nothing to us.
pub(super) fn is_opaque(key: &str) -> bool {
    key == "data" || key == "payload" || key.starts_with("x-")
}

fn add_key_lists<'a>(
    lists: &mut Vec<KeyList<'a>>,
    owner: Item,
    cursor: Cursor<'a>,
    path: impl Fn() -> Field,
) {
    for (name, value) in cursor.value.as_map().into_iter().flatten() {
        let is_list = &**name == "keys";
        let list = if is_list { Some(value) } else { value.get("keys") };
        if list.is_none_or(|list| list.as_list().is_none()) || is_opaque(name) {
            continue;
        }
        let field = Field::default().key(name);
        let (cursor, inner) = match is_list {
            true => (cursor.key(name), field.clone()),
            false => (cursor.key(name).and_then(|it| it.key("keys")), field.key("keys")),
        };
        let path = path().join(&inner);
        lists.extend(cursor.map(|cursor| KeyList { owner, field, path, cursor }));
    }
}
