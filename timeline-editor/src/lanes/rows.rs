//! Which rows there are, and how tall.

use std::collections::{HashMap, HashSet};

use egui::{Rangef, Rect};
use timeline_tracks::{
    document::Value,
    edit::{CurveView, Item, TrackId, TrackView, View},
};

use crate::items::track_of;

/// Names a row from frame to frame: its track, and which of that track's rows it is.
pub(super) type RowKey = (Option<TrackId>, String);

pub(super) enum Content {
    Nothing,
    Clips,
    Markers,
    /// Places in [`View::curves`]: one of a track's, or the same field of each of its clips.
    Curves(Vec<usize>),
}

pub(super) struct Row {
    pub key: RowKey,
    pub name: String,
    pub depth: usize,
    pub content: Content,
    /// Whether it is open, if it folds. Open curves are tall enough to drag their values.
    pub fold: Option<bool>,
    pub y: Rangef,
}

impl Row {
    pub fn track(&self) -> Option<TrackId> {
        self.key.0
    }

    /// Whether it carries the track's name and switches.
    pub fn is_head(&self) -> bool {
        self.key.1.is_empty()
    }

    pub fn rect(&self, across: Rect) -> Rect {
        Rect::from_x_y_ranges(across.x_range(), self.y.min..=self.y.max - 1.0)
    }
}

struct Layout<'a> {
    rows: Vec<Row>,
    toggled: &'a HashSet<RowKey>,
}

impl Layout<'_> {
    /// `fold` says whether it starts open, if it folds. Returns whether the rows under it are shown.
    fn push(
        &mut self,
        key: RowKey,
        name: &str,
        depth: usize,
        content: Content,
        fold: Option<bool>,
    ) -> bool {
        let is_curve = matches!(content, Content::Curves(_));
        let fold = if is_curve { Some(false) } else { fold };
        let fold = fold.map(|is_open| is_open != self.toggled.contains(&key));
        let height = match content {
            Content::Curves(_) if fold == Some(true) => 130.0,
            Content::Clips => 38.0,
            Content::Nothing => 24.0,
            _ => 30.0,
        };
        let top = self.rows.last().map_or(0.0, |row| row.y.max);
        let y = Rangef::new(top, top + height);
        self.rows.push(Row { key, name: name.to_owned(), depth, content, fold, y });
        is_curve || fold != Some(false)
    }

    /// Returns whether the tracks inside it are shown.
    fn track(
        &mut self,
        track: &TrackView,
        mut curves: Vec<(String, Vec<usize>)>,
        has_children: bool,
    ) -> bool {
        let is_keyed = track.clips().is_empty() && track.fields().get("keys").is_some();
        let own = curves.iter().position(|(field, _)| is_keyed && field == "keys");
        let content = match own {
            Some(own) => Content::Curves(curves.remove(own).1),
            None if track.takes_clips() => Content::Clips,
            None if track.takes_tracks() => Content::Nothing,
            None => Content::Markers,
        };
        let has_markers = !track.markers().is_empty() && !matches!(content, Content::Markers);
        let fold = (has_children || has_markers || !curves.is_empty()).then_some(true);
        let (id, depth) = (Some(track.id()), track.depth());
        if !self.push((id, String::new()), track.name(), depth, content, fold) {
            return false;
        }
        if has_markers {
            self.push((id, "markers".into()), "markers", depth + 1, Content::Markers, None);
        }
        for (field, curves) in curves {
            let name = field.trim_end_matches(".keys").to_owned();
            self.push((id, field), &name, depth + 1, Content::Curves(curves), None);
        }
        true
    }
}

/// From a height of 0 downward.
pub(super) fn lay_out(view: &View, toggled: &HashSet<RowKey>) -> Vec<Row> {
    let mut curves: HashMap<_, Vec<(String, Vec<usize>)>> = HashMap::new();
    for (place, curve) in view.curves().iter().enumerate() {
        let fields = curves.entry(track_of(view, curve.owner()).map(TrackView::id)).or_default();
        let of_clip = if matches!(curve.owner(), Item::Clip(_)) { "clip " } else { "" };
        let field = format!("{of_clip}{}", curve.field());
        match fields.iter_mut().find(|(name, _)| *name == field) {
            Some((_, places)) => places.push(place),
            None => fields.push((field, vec![place])),
        }
    }
    let mut layout = Layout { rows: Vec::new(), toggled };
    let mut folded_at = usize::MAX;
    for (place, track) in view.tracks().iter().enumerate() {
        if track.depth() <= folded_at {
            let has_children =
                view.tracks().get(place + 1).is_some_and(|it| it.depth() > track.depth());
            let curves = curves.remove(&Some(track.id())).unwrap_or_default();
            let is_open = layout.track(track, curves, has_children);
            folded_at = if is_open { usize::MAX } else { track.depth() };
        }
    }
    let key = (None, "animations".to_owned());
    if let Some(channels) = curves.remove(&None)
        && layout.push(key, "animations, in their own time", 0, Content::Nothing, Some(false))
    {
        for (field, places) in channels {
            let name = channel_name(view, &view.curves()[places[0]]).unwrap_or(field.clone());
            layout.push((None, field), &name, 1, Content::Curves(places), None);
        }
    }
    layout.rows
}

/// `swing: hinge rotation`, for `animations.swing.channels[1]`.
fn channel_name(view: &View, curve: &CurveView) -> Option<String> {
    let field = curve.field().to_string();
    let (name, rest) = field.strip_prefix("animations.")?.split_once(".channels[")?;
    let animation = view.fields(Item::Sequence)?.get("animations")?.get(name)?;
    let place: usize = rest.split(']').next()?.parse().ok()?;
    let channel = animation.get("channels")?.as_list()?.get(place)?;
    let words = ["node", "property"].map(|key| channel.get(key).and_then(Value::spelling));
    Some(format!("{name}: {}", words.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}
