//! Where a view's items lie: on which track, and at what time on the ruler.

use timeline_core::Time;
use timeline_tracks::edit::{ClipView, CurveView, Item, TrackView, View};

/// The clip that an item is, if it is one.
pub(crate) fn clip_of(view: &View, item: Item) -> Option<&ClipView> {
    if let Item::Clip(id) = item { view.clip(id) } else { None }
}

/// An item, and then each that holds it, outward.
pub(crate) fn ancestors(view: &View, item: Item) -> impl Iterator<Item = Item> {
    std::iter::successors(Some(item), move |item| match *item {
        Item::Track(id) => view.track(id)?.parent().map(Item::Track),
        Item::Clip(id) => Some(view.clip(id)?.track().into()),
        Item::Marker(id) => Some(view.marker(id)?.track().into()),
        Item::Key(id) => Some(view.key(id)?.0.owner()),
        _ => None,
    })
}

/// The track that an item is, or is on.
pub(crate) fn track_of(view: &View, item: Item) -> Option<&TrackView> {
    ancestors(view, item)
        .find_map(|it| if let Item::Track(id) = it { view.track(id) } else { None })
}

/// Where a clip starts, or a marker or a key lies, on the ruler.
pub(crate) fn time_of(view: &View, item: Item) -> Option<Time> {
    match item {
        Item::Clip(id) => Some(view.clip(id)?.start()),
        Item::Marker(id) => Some(view.marker(id)?.time()),
        Item::Key(id) => view.key(id).and_then(|(curve, key)| on_ruler(curve, key.time())),
        _ => None,
    }
}

/// Where the clip with this `id` starts, if there is one.
pub(crate) fn start_of(view: &View, id: &str) -> Option<Time> {
    view.sequence().time(&format!("{id}.start")).ok()
}

/// A curve's time on the ruler. An animation's keys belong to no one clip, so they keep their own time.
pub(crate) fn on_ruler(curve: &CurveView, time: Time) -> Option<Time> {
    if curve.owner() == Item::Sequence { Some(time) } else { curve.to_sequence_time(time) }
}

/// The inverse of [`on_ruler`].
pub(crate) fn on_curve(curve: &CurveView, time: Time) -> Time {
    if curve.owner() == Item::Sequence { time } else { curve.to_curve_time(time) }
}
