//! The keys of a `subtitle` track and its clips.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, OutputBinding, Template, Track};

use super::{OUTPUT, Subtitle};
use crate::document::Localized;
use crate::kind::{
    ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft, TrackKind,
};

/// The `subtitle` type of track.
pub struct SubtitleKind;

/// Shows lines of text.
#[derive(Deserialize, JsonSchema)]
pub struct SubtitleKeys {}

/// Shows one line.
#[derive(Deserialize, JsonSchema)]
pub struct LineKeys {
    /// The words, or a map from locale to words.
    text: Localized<String>,
    /// Who speaks, or a map from locale to that name.
    speaker: Option<Localized<String>>,
}

impl TrackKind for SubtitleKind {
    type Track = SubtitleKeys;
    type Clip = LineKeys;
    type Source = Subtitle;

    const NAME: &'static str = "subtitle";
    const INFO: KindInfo =
        KindInfo::new().with_colour([0xd9, 0xb4, 0x54]).playing("text", Media::Text);
    const TIMELESS: bool = true;

    fn clip_source(
        &self,
        load: &mut Load,
        _: &TrackDraft<SubtitleKeys>,
        clip: ClipDraft<LineKeys>,
    ) -> Outcome<ClipSource<Subtitle>> {
        let LineKeys { text, speaker } = &clip.spec;
        let text = load.localized(text, &clip.at("text"));
        let speaker = speaker.as_ref().map(|speaker| load.localized(speaker, &clip.at("speaker")));
        let mut line = Subtitle::new(text?.0.as_str());
        if let Some((speaker, _)) = speaker.transpose()? {
            line = line.with_speaker(speaker.as_str());
        }
        line.blanks = [Some(line.text()), line.speaker()].map(|text| load.text_blanks(text?));
        let line = line.filled(None);
        Ok(ClipSource::new(line.text.clone(), line))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<SubtitleKeys>,
        clips: Vec<ResolvedClip<Subtitle>>,
    ) -> Outcome<Track> {
        let clips =
            clips.iter().map(|clip| clip.playing(Arc::new(Template::new(clip.source().clone()))));
        track.assemble(load, Arc::new(GenericTrack::with_output(OutputBinding::new(OUTPUT))), clips)
    }
}
