//! A kind of track that the editor has never heard of.

use std::sync::Arc;

use egui::{PointerButton, pos2};
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::{GenericTrack, Track};
use timeline_tracks::{
    document::Keyed,
    kind::{
        ClipDraft, ClipSource, KindInfo, Load, Media, Outcome, ResolvedClip, TrackDraft, TrackKind,
    },
    sequence::Loader,
};

use crate::desk::Desk;

#[derive(Deserialize, JsonSchema)]
struct BeamTrack {
    actor: String,
    power: Option<Keyed>,
}

#[derive(Deserialize, JsonSchema)]
struct Beam {
    toward: String,
}

struct BeamKind;

impl TrackKind for BeamKind {
    type Track = BeamTrack;
    type Clip = Beam;
    type Source = ();
    const NAME: &'static str = "beam";
    const INFO: KindInfo =
        KindInfo::new().playing("toward", Media::Actor).with_keyed(&[("power", 3.0)]);

    fn prepare(&self, load: &mut Load, track: &TrackDraft<BeamTrack>) -> Outcome {
        load.count_keyed(track.spec.power.as_ref(), &track.at("power"));
        load.actor(&track.spec.actor, &track.at("actor")).map(drop)
    }

    fn clip_source(
        &self,
        _: &mut Load,
        _: &TrackDraft<BeamTrack>,
        clip: ClipDraft<Beam>,
    ) -> Outcome<ClipSource<()>> {
        Ok(ClipSource::new(clip.spec.toward, ()))
    }

    fn build(
        &self,
        load: &mut Load,
        track: TrackDraft<BeamTrack>,
        clips: Vec<ResolvedClip<()>>,
    ) -> Outcome<Track> {
        let clips = clips.iter().map(ResolvedClip::playing_nothing);
        track.assemble(load, Arc::new(GenericTrack::script()), clips)
    }
}

#[test]
fn menus_offer_its_tracks_its_clips_and_its_keys() {
    let mut desk = Desk::with_loader(Loader::new().with_kind(BeamKind));
    std::fs::write(&desk.file, "duration: 10\nactors: { turret: , drone: }\n").unwrap();
    desk.open(&desk.file.clone());
    desk.click("Add");
    desk.choose("beam track");
    desk.choose("turret");
    for (time, path) in [(1.0, &["Add a clip", "drone"][..]), (6.0, &["Key the power"])] {
        desk.click_at(
            pos2(desk.x(time), desk.rect("Track turret").center().y),
            PointerButton::Secondary,
        );
        desk.settle();
        path.iter().for_each(|line| desk.choose(line));
    }
    assert_eq!(desk.spans("turret"), [(1.0, 3.0)]);
    for written in ["actor: turret", "toward: drone", "time: 6, value: 3"] {
        assert!(desk.text().contains(written), "{}", desk.text());
    }
}
