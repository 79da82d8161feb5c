//! Kinds and sections with their spec types hidden, so that one registry can hold them all.

use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use timeline_core::Track;

use crate::{
    document::{KeyPath, Value, keys_of},
    kind::{
        ActorAsset, Children, ClipSource, ClipSupport, KindInfo, Load, Outcome, ResolvedClip,
        Section, TrackDraft, TrackKind,
        clip::{ClipHead, ClipSpec},
        track::TrackHead,
    },
};

/// Finishes a track once times are resolved.
pub(crate) type FinishTrack = Box<dyn FnOnce(&mut Load) -> Outcome<Track>>;

/// What a [`TrackKind`] says of itself, and the kind.
#[derive(Clone)]
pub(crate) struct AnyKind {
    pub name: &'static str,
    pub clips: ClipSupport,
    pub children: Children,
    pub is_timeless: bool,
    pub is_built_last: bool,
    pub info: KindInfo,
    pub track_keys: &'static [&'static str],
    pub clip_keys: &'static [&'static str],
    /// The schemas of a track's own keys and of a clip's.
    #[cfg(feature = "schema")]
    pub schemas: fn(&mut SchemaGenerator) -> (Schema, Schema),
    pub steps: Arc<dyn LoadSteps>,
}

impl AnyKind {
    pub(super) fn new<K: TrackKind>(kind: K) -> Self {
        Self {
            name: K::NAME,
            clips: K::CLIPS,
            children: K::CHILDREN,
            is_timeless: K::TIMELESS,
            is_built_last: K::IS_BUILT_LAST,
            info: K::INFO.completed(K::NAME, keys_of::<K::Track>()),
            track_keys: keys_of::<K::Track>(),
            clip_keys: keys_of::<K::Clip>(),
            #[cfg(feature = "schema")]
            schemas: |it| (K::Track::json_schema(it), K::Clip::json_schema(it)),
            steps: Arc::new(kind),
        }
    }
}

pub(crate) trait LoadSteps: Send + Sync {
    /// Reads the track's own keys and finds its clips' sources.
    fn open(self: Arc<Self>, load: &mut Load, head: TrackHead, clips: Vec<ClipHead>)
    -> FinishTrack;
    fn finish(&self, load: &mut Load) -> Outcome;
}

impl<K: TrackKind> LoadSteps for K {
    fn open(
        self: Arc<Self>,
        load: &mut Load,
        head: TrackHead,
        clips: Vec<ClipHead>,
    ) -> FinishTrack {
        let spec = load.reading(&head.at, |reader| reader.read_part(&head.value, &head.at));
        let known_as = (head.name.clone(), head.at.clone());
        let track = spec.map(|spec| TrackDraft { spec, head });
        let track = track.and_then(|track| self.prepare(load, &track).map(|()| track));
        let clip_keys = keys_of::<ClipSpec>();
        let mut sourced = Vec::with_capacity(clips.len());
        let mut stand_ins = Vec::new();
        for (place, head) in clips.into_iter().enumerate() {
            let spec = load
                .reading(&head.at, |reader| reader.read_among(&head.value, &head.at, clip_keys));
            let source = match (&track, spec) {
                (Ok(track), Ok(spec)) => self.clip_source(load, track, head.draft(spec)),
                (&Err(reported), _) | (_, Err(reported)) => Err(reported),
            };
            match source {
                Err(_) if load.lacks_files => {
                    stand_ins.push((place, load.stand_in(head, K::CLIPS)))
                }
                Err(reported) => drop(head.with_defaults(load, K::CLIPS, Err(reported))),
                Ok(ClipSource { source, defaults }) => {
                    if let Ok(clip) = head.with_defaults(load, K::CLIPS, Ok(defaults)) {
                        sourced.push((clip, source));
                    }
                }
            }
        }
        Box::new(move |load| {
            let mut clips = Vec::with_capacity(sourced.len());
            for (clip, source) in sourced {
                if let Ok(common) = clip.resolve(load) {
                    clips.push(ResolvedClip { source, common });
                }
            }
            if !load.lacks_files {
                return self.build(load, track?, clips);
            }
            let sourced = clips.iter().map(|clip| clip.playing_nothing()).collect();
            let built = track.and_then(|track| self.build(load, track, clips));
            load.without_missing(known_as, built, sourced, stand_ins)
        })
    }

    fn finish(&self, load: &mut Load) -> Outcome {
        TrackKind::finish(self, load)
    }
}

pub(crate) trait AnySection: Send + Sync {
    fn file_keys(&self) -> &'static [&'static str];
    fn actor_keys(&self) -> &'static [&'static str];
    /// The schemas of its keys at the top of a file and on an actor.
    #[cfg(feature = "schema")]
    fn schemas(&self, generator: &mut SchemaGenerator) -> (Schema, Schema);
    fn read_file(&self, load: &mut Load, root: &Value, top: &KeyPath) -> Outcome;
    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, value: &Value) -> Outcome;
    fn finish(&self, load: &mut Load) -> Outcome;
}

impl<S: Section> AnySection for S {
    fn file_keys(&self) -> &'static [&'static str] {
        keys_of::<S::File>()
    }

    fn actor_keys(&self) -> &'static [&'static str] {
        keys_of::<S::Actor>()
    }

    #[cfg(feature = "schema")]
    fn schemas(&self, generator: &mut SchemaGenerator) -> (Schema, Schema) {
        (S::File::json_schema(generator), S::Actor::json_schema(generator))
    }

    fn read_file(&self, load: &mut Load, root: &Value, top: &KeyPath) -> Outcome {
        let spec = load.reading(top, |reader| reader.read_part(root, top))?;
        Section::read_file(self, load, spec, top)
    }

    fn read_actor(&self, load: &mut Load, actor: &ActorAsset, value: &Value) -> Outcome {
        let spec = load.reading(actor.path(), |reader| reader.read_part(value, actor.path()))?;
        Section::read_actor(self, load, actor, spec)
    }

    fn finish(&self, load: &mut Load) -> Outcome {
        Section::finish(self, load)
    }
}
