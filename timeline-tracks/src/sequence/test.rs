//! The loader, tried with small kinds of its own so that no real model or sound is needed.

mod nesting;
mod times;
mod tracks;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, Template, Time, Track, graph::Relay};

use super::{Loader, Sequence};
use crate::{
    document::{Diagnostics, Keyed, Localized, NoKeys},
    kind::*,
};

/// Clips whose source is as long as they say.
struct Tone;

#[derive(Deserialize, JsonSchema)]
struct ToneTrack {
    actor: Option<String>,
    gain: Option<Keyed>,
}

#[derive(Deserialize, JsonSchema)]
struct ToneClip {
    length: Option<Localized<f64>>,
}

impl TrackKind for Tone {
    type Track = ToneTrack;
    type Clip = ToneClip;
    type Source = ();
    const NAME: &'static str = "tone";
    const CHILDREN: Children = Children::Layers { key: "layers", inherit: &["actor"] };

    fn prepare(&self, load: &mut Load, track: &TrackDraft<ToneTrack>) -> Outcome {
        load.count_keyed(track.spec.gain.as_ref(), &track.at("gain"));
        track
            .spec
            .actor
            .iter()
            .try_for_each(|actor| load.actor(actor, &track.at("actor")).map(drop))
    }

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<ToneTrack>,
        clip: ClipDraft<ToneClip>,
    ) -> Outcome<ClipSource<()>> {
        let source = ClipSource::new("tone", ());
        let Some(length) = &clip.spec.length else { return Ok(source) };
        Ok(source.with_length(Time::from_secs_f64(*load.localized(length, &clip.at("length"))?.0)))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<ToneTrack>,
        clips: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        if let Some(gain) = &track.spec.gain {
            load.curve(gain, &track.at("gain"), |&gain| Ok(gain))?;
        }
        let output =
            timeline_core::OutputBinding::new(timeline_core::OutputKind::new("tone").faded());
        let output = track
            .spec
            .actor
            .iter()
            .fold(output, |output, actor| output.with_target(actor.as_str()));
        let clips = clips.iter().map(|clip| clip.playing(Arc::new(Template::new(Relay))));
        track.assemble(load, Arc::new(GenericTrack::with_output(output)), clips)
    }
}

struct Folder;

impl TrackKind for Folder {
    type Track = NoKeys;
    type Clip = NoKeys;
    type Source = ();
    const NAME: &'static str = "folder";
    const CLIPS: ClipSupport = ClipSupport::None;
    const CHILDREN: Children = Children::Tracks("tracks");

    fn clip_source(
        &self,
        _: &mut Load,
        _: &TrackDraft<NoKeys>,
        _: ClipDraft<NoKeys>,
    ) -> Outcome<ClipSource<()>> {
        Ok(ClipSource::new("", ()))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<NoKeys>,
        _: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        track.assemble(load, Arc::new(GenericTrack::forwarding()), [])
    }
}

struct Nest;

#[derive(Deserialize, JsonSchema)]
struct NestClip {
    file: String,
    #[serde(default)]
    bind: IndexMap<String, String>,
}

impl TrackKind for Nest {
    type Track = NoKeys;
    type Clip = NestClip;
    type Source = timeline_core::Timeline;
    const NAME: &'static str = "nest";
    const CLIPS: ClipSupport = ClipSupport::KeyedSpeed;

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<NoKeys>,
        clip: ClipDraft<NestClip>,
    ) -> Outcome<ClipSource<Self::Source>> {
        let child = load.nested(&clip.spec.file, &clip.at("file"))?;
        let names = load.bind_nested(&child, child.name(), &clip.spec.bind, &clip.at("bind"))?;
        Ok(ClipSource::new(child.name(), child.timeline().with_targets(names))
            .with_length(child.duration()))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<NoKeys>,
        clips: Vec<ResolvedClip<Self::Source>>,
    ) -> Outcome<Track> {
        let clips = clips.iter().map(|clip| clip.playing(Arc::new(clip.source().clone())));
        track.assemble(load, Arc::new(GenericTrack::forwarding()), clips)
    }
}

fn loader<N: AsRef<str>, T: AsRef<str>>(files: impl IntoIterator<Item = (N, T)>) -> Loader {
    let source = files.into_iter().fold(MemorySource::new(), |source, (name, text)| {
        source.with(name.as_ref(), text.as_ref())
    });
    Loader::new()
        .with_source(source)
        .with_registry(Registry::new().with_kind(Tone).with_kind(Folder).with_kind(Nest))
}

fn load(text: &str) -> Result<Sequence, Diagnostics> {
    loader([("main.yaml", text)]).load("main.yaml")
}

/// One track of these clips.
fn clips(top: &str, clips: &str) -> Result<Sequence, Diagnostics> {
    load(&format!("{top}\ntracks: [{{ type: tone, clips: [{clips}] }}]"))
}

/// Each clip's start and end in seconds, as written.
fn spans(sequence: &Sequence) -> Vec<(f64, f64)> {
    let of = |track: &Track| {
        let mut clips: Vec<_> = track.clips().iter().collect();
        clips.sort_by_key(|clip| clip.index());
        clips
            .iter()
            .map(|clip| (clip.start().as_secs_f64(), clip.end().as_secs_f64()))
            .collect::<Vec<_>>()
    };
    sequence.timeline().tracks().iter().flat_map(of).collect()
}

fn messages(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(|d| format!("{}: {}", d.path(), d.message())).collect()
}

fn errors(outcome: Result<Sequence, Diagnostics>) -> Vec<String> {
    messages(&outcome.unwrap_err())
}

#[test]
fn sequence_can_be_shared_between_threads() {
    let sequence = load("name: shared").unwrap();
    assert_eq!(std::thread::spawn(move || sequence.name().to_owned()).join().unwrap(), "shared");
}

#[test]
fn defaults_are_the_files_stem_sixty_frames_and_no_length() {
    let sequence = load("version: 1\nname:\nfps:\nduration: ''\ntracks:\nactors:").unwrap();
    assert_eq!(
        (sequence.name(), sequence.fps().as_f64(), sequence.duration()),
        ("main", 60.0, Time::ZERO)
    );
}

#[test]
fn newer_version_is_refused_before_its_keys_are_looked_at() {
    assert_eq!(
        errors(load("version: 2\nlanes: []")),
        ["version: unsupported version 2: this program reads version 1"]
    );
}
