//! The buses that a sequence declares.

use std::sync::Arc;

use timeline_core::graph::NodeRef;
use timeline_core::timeline::TimelineRoot;
use timeline_core::timeline::sweep::{ActiveSpan, Sweep};
use timeline_core::{Curve, Playable, PlayableGraph};

use super::AudioMixer;
use super::duck::Duck;
#[cfg(feature = "audio")]
use super::effect::BusEffect;
use super::sound::Sound;

/// Each comes after its parent.
pub(super) type Buses = [Bus];

#[derive(Debug)]
pub(super) struct Bus {
    pub name: Arc<str>,
    pub parent: Option<Arc<str>>,
    /// Over the sequence's time. It applies after the effects.
    pub volume: Option<Curve>,
    #[cfg(feature = "audio")]
    pub effects: Vec<BusEffect>,
    pub duck: Option<Duck>,
}

/// The buses of the timeline that a node plays, if it plays one that has any.
pub(super) fn declared_at<'a>(root: NodeRef<'a>) -> Option<&'a Arc<Buses>> {
    let tracks = root.behaviour::<TimelineRoot>()?.timeline().tracks();
    tracks.iter().find_map(|track| track.data())
}

/// The bus of the nearest track above a sound.
pub(super) fn bus_of<'a>(span: &ActiveSpan<'a>) -> Option<&'a Arc<str>> {
    span.above().find_map(|above| above.node().behaviour::<AudioMixer>()?.bus.as_ref())
}

/// Finds the clips that duck a bus, also those of nested timelines and of child buses.
pub(super) fn duck_curve(
    duck: &Duck,
    buses: &Buses,
    graph: &PlayableGraph,
    root: Playable,
) -> Option<Curve> {
    let parent = |name: &str| buses.iter().find(|bus| &*bus.name == name)?.parent.as_deref();
    let mut clips = Vec::new();
    Sweep::default().whole_timeline(graph, root, &mut |span| {
        let is_key = std::iter::successors(bus_of(span).map(|name| &**name), |name| parent(name))
            .any(|name| duck.under.iter().any(|under| under == name));
        if is_key && Sound::of(span.node()).is_some() {
            clips.push(span.clock());
        }
    });
    duck.curve(clips)
}
