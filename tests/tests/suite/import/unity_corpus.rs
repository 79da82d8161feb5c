//! Real Unity timelines, against the facts that were read from them separately.

use timeline_tracks::Time;
use timeline_tracks::files::import::Importer;
use timeline_tracks::stage::Run;
use timeline_tracks::timeline_core::Extrapolation;

use super::{facts, import, is_near, items};

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn every_track_clip_and_marker_is_found_again() {
    let shared = timeline_tests::shared();
    let folder = shared.join("corpus/unity");
    let mut clips_found = 0;
    for (file, facts) in facts(&folder) {
        let (_, sequence) = import(&Importer::new(), &folder.join(&file));
        assert_eq!(
            (sequence.name(), sequence.fps().as_f64()),
            (facts["name"].as_str().unwrap(), facts["frame_rate"].as_f64().unwrap())
        );
        let length = if facts["duration_mode"] == "based_on_clips" {
            "content_end"
        } else {
            "fixed_duration"
        };
        let length = match &*file {
            // Its `content_end` is in a muted group. The last clip outside one ends on frame 961.
            "northstar-b4-s2-2.playable" => &serde_json::Value::from(961.0 / 60.0),
            _ => &facts[length],
        };
        assert!(is_near(sequence.duration(), length), "{file}: {}", sequence.duration());
        let expected: Vec<_> =
            items(&facts["tracks"]).filter(|track| track["kind"] != "group").collect();
        assert_eq!(sequence.timeline().tracks().len(), expected.len(), "{file}");
        for (track, expected) in sequence.timeline().tracks().iter().zip(expected) {
            let place = format!("{file}: {}", track.name());
            let kind = match expected["kind"].as_str().unwrap() {
                "marker" => "signal",
                "cinemachine" => "camera",
                kind => kind,
            };
            assert_eq!(
                (&**track.name(), &**track.kind()),
                (expected["name"].as_str().unwrap(), kind),
                "{place}"
            );
            let lineage = std::iter::successors(Some(expected), |track| {
                Some(&facts["tracks"][track["parent"].as_u64()? as usize])
            });
            assert_eq!(
                track.is_muted(),
                lineage
                    .into_iter()
                    .any(|it| it["muted"] == true && (it == expected || it["kind"] == "group")),
                "{place}"
            );

            let recorded = usize::from(
                expected["infinite_clip"].is_object() && items(&expected["clips"]).count() == 0,
            );
            assert_eq!(
                track.clips().len(),
                items(&expected["clips"]).count() + recorded,
                "{place}"
            );
            for fact in items(&expected["clips"]) {
                let clip = track.clips().iter().find(|clip| {
                    is_near(clip.start(), &fact["start"])
                        && is_near(clip.duration(), &fact["duration"])
                });
                let clip = clip.unwrap_or_else(|| panic!("{place}: {fact}"));
                assert!(
                    is_near(clip.clip_in(), &fact["clip_in"])
                        && (clip.speed().as_f64() - fact["speed"].as_f64().unwrap()).abs() < 1e-12,
                    "{place}: {fact}"
                );
                assert_eq!(**clip.name(), *fact["name"].as_str().unwrap(), "{place}");
                assert_eq!(
                    clip.extrapolation().1 == Extrapolation::Hold,
                    fact["post_extrapolation"] == "hold",
                    "{place}: {fact}"
                );
                let is_blend = |side: &str| fact[side].as_f64().unwrap() > 1e-6;
                if kind == "animation" || kind == "camera" {
                    assert_eq!(
                        [clip.blends_in(), clip.blends_out()],
                        [is_blend("blend_in"), is_blend("blend_out")],
                        "{place}: {fact}"
                    );
                    assert!(
                        is_near(
                            clip.ease_in().duration(),
                            &fact[if is_blend("blend_in") { "blend_in" } else { "ease_in" }]
                        ),
                        "{place}: {fact}"
                    );
                }
                clips_found += 1;
            }
            assert_eq!(track.markers().len(), items(&expected["markers"]).count(), "{place}");
            for fact in items(&expected["markers"]) {
                assert!(
                    track.markers().iter().any(|marker| is_near(marker.time(), &fact["time"])
                        && marker.is_once() == fact["emit_once"]),
                    "{place}: {fact}"
                );
            }
        }
        let mut run = Run::new(&sequence, None).unwrap();
        assert!(
            run.frames(Some(Time::from_secs(3)), None).unwrap().all(|frame| frame.is_ok()),
            "{file}"
        );
    }
    assert_eq!(clips_found, 198);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn recorded_curves_evaluate_to_their_keys_with_x_mirrored() {
    let shared = timeline_tests::shared();
    let (_, sequence) =
        import(&Importer::new(), &shared.join("corpus/unity/usd-recorded-animation.playable"));
    let cube = |seconds| {
        Run::frame_at(&sequence, Time::from_secs_f64(seconds)).unwrap().actors[0].nodes.remove(0)
    };
    assert_eq!(
        [0.0, 1.2, 2.15, 3.3].map(|seconds| cube(seconds).position),
        [[0.0; 3], [0.0, 0.344, 0.0], [0.0; 3], [0.0; 3]]
    );
    // Halfway from 0 to −360 degrees, arriving at −334.8837 a second, Unity has −180 + 1.2 × 334.8837 / 8.
    let half_angle = ((180.0 - 1.2 * 334.8837 / 8.0) / 2.0_f32).to_radians();
    let rotation = cube(0.6).rotation;
    assert!(
        (rotation[1] - half_angle.sin()).abs() < 1e-4
            && (rotation[3] - half_angle.cos()).abs() < 1e-4,
        "{rotation:?}"
    );
}
