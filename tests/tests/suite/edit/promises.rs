//! What holds for any run of edits, on each scene in each form.
//!
//! Each test takes a quarter of those pairs. `TIMELINE_EDIT_SEEDS=N` takes all, with N seeds each.

use std::{fs, path::Path};

use fastrand::Rng;
use timeline_core::Time;
use timeline_tests::audio::Studio;
use timeline_tracks::{
    document::Value,
    edit::{Edge, Edit, EditSession, Item, View},
    sequence::{Loader, Sequence},
    stage::{Frame, Run},
};

use super::{assert_reads_back, forms::forms, random};

const SCENES: [&str; 5] = ["demo", "gate", "dialogue", "door", "film"];

fn seeds() -> Option<usize> {
    std::env::var("TIMELINE_EDIT_SEEDS").ok().map(|count| count.parse().unwrap())
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Opens each form of each scene in a copy of the fixtures.
fn on_each_form(salt: u64, check: impl Fn(&mut EditSession, &Loader, &mut Rng)) {
    let (folder, loader) = (tempfile::tempdir().unwrap(), Loader::new());
    copy(&timeline_fixtures::path("."), folder.path());
    let mut seeds_used = salt << 32..;
    for (turn, scene) in (salt..).zip(SCENES) {
        let path = folder.path().join(format!("{scene}.yaml"));
        let _cached = loader.load(&path).unwrap();
        for (turn, (form, bytes)) in (turn..).zip(forms(&fs::read_to_string(&path).unwrap())) {
            for seed in seeds_used.by_ref().take(seeds().unwrap_or(usize::from(turn % 4 == 0))) {
                println!("{scene}, {form}, seed {seed}");
                fs::write(&path, &bytes).unwrap();
                let mut session = EditSession::open(loader.clone(), &path).unwrap();
                assert!(session.to_bytes() == bytes);
                check(&mut session, &loader, &mut Rng::with_seed(seed));
            }
        }
    }
}

/// Makes one random transaction that changes the file. A refused one must leave no trace.
fn change(session: &mut EditSession, rng: &mut Rng) {
    let before = session.to_bytes();
    while session.to_bytes() == before {
        let count = if rng.u8(..4) == 0 { 3 } else { 1 };
        let edits: Vec<_> = (0..count).filter_map(|_| random::edit(session.view(), rng)).collect();
        let shown = format!("{edits:?}");
        match session.transact("random", edits.clone()) {
            Ok(_) => println!("  {shown}"),
            Err(_) => assert!(session.to_bytes() == before, "{shown}"),
        }
        if let [Edit::MoveClip { clip, start }] = *edits
            && session.to_bytes() != before
        {
            assert_eq!(session.view().clip(clip).unwrap().start(), start);
        }
    }
    assert_reads_back(session);
}

fn items(view: &View) -> Vec<Item> {
    let keys = view.curves().iter().flat_map(|it| it.keys()).map(|it| it.id().into());
    let own = view.tracks().iter().flat_map(|track| {
        let clips = track.clips().iter().map(|it| it.id().into());
        clips.chain(track.markers().iter().map(|it| it.id().into())).chain([track.id().into()])
    });
    own.chain(keys).collect()
}

#[test]
fn any_run_of_edits_undone_gives_back_the_original_bytes() {
    on_each_form(1, |session, _, rng| {
        let state = |session: &EditSession| (session.to_bytes(), items(session.view()));
        let mut states = vec![state(session)];
        for _ in 0..10 {
            change(session, rng);
            states.push(state(session));
            let ids = &states.last().unwrap().1;
            assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len());
        }
        for earlier in states.iter().rev().skip(1) {
            assert!(session.undo().unwrap() && state(session) == *earlier);
        }
        assert!(!session.is_modified() && !session.undo().unwrap());
        session.overwrite().unwrap();
        assert!(fs::read(session.path()).unwrap() == states[0].0);
        assert!(session.redo().unwrap() && state(session) == states[1]);
    });
}

fn frame(sequence: &Sequence, time: Time) -> Frame {
    Run::frame_at(sequence, time).unwrap()
}

#[test]
fn saved_and_reloaded_file_gives_the_same_frames() {
    on_each_form(2, |session, loader, rng| {
        let is_json = |it: &EditSession| it.text().parse::<serde_json::Value>().is_ok();
        let was_json = is_json(session);
        (0..10).for_each(|_| change(session, rng));
        session.save().unwrap();
        assert_eq!(is_json(session), was_json);
        let loaded = loader.load(session.path()).unwrap();
        let messages = |it: &Sequence| {
            let mut all: Vec<_> = it.warnings().iter().map(|it| it.message().to_owned()).collect();
            all.sort();
            all
        };
        assert_eq!(messages(&loaded), messages(session.sequence()));
        for _ in 0..3 {
            let time = Time::from_flicks(rng.i64(0..=loaded.duration().flicks()));
            assert!(frame(&loaded, time) == frame(session.sequence(), time), "at {time}");
        }
    });
}

#[test]
fn only_a_removal_loses_a_comment_and_no_edit_repeats_one() {
    on_each_form(3, |session, _, rng| {
        let comments = |session: &EditSession| {
            let found = session.text().lines().filter_map(|line| line.split_once("# "));
            let mut found: Vec<_> = found.map(|(_, comment)| comment.to_owned()).collect();
            found.sort();
            found
        };
        let before = comments(session);
        for _ in 0..if before.is_empty() { 0 } else { 20 } {
            let edit = random::edit(session.view(), rng);
            if let Some(edit) = edit.filter(|edit| !matches!(edit, Edit::Remove(_))) {
                println!("  [{edit:?}]");
                let _ = session.apply(edit);
                assert!(comments(session) == before, "{}", session.text());
            }
        }
    });
}

/// Where each actor and node is in the world, and what the camera and the subtitles are.
fn seen(sequence: &Sequence, time: Time) -> (Vec<f32>, Vec<Option<Value>>) {
    let frame = frame(sequence, time);
    let active = frame.actors.values().filter(|actor| actor.active);
    let places = active.flat_map(|actor| {
        actor.nodes.iter().map(|node| node.world_position).chain([actor.position])
    });
    let weight = frame.sections.get("camera").and_then(|camera| camera.get("weight"));
    (places.flatten().collect(), vec![weight.cloned(), frame.sections.get("subtitles").cloned()])
}

#[test]
fn scene_looks_the_same_with_every_clip_split() {
    for scene in SCENES {
        let path = timeline_fixtures::path(&format!("{scene}.yaml"));
        let mut session = EditSession::open(Loader::new(), path).unwrap();
        let before = session.view().clone();
        for clip in before.tracks().iter().flat_map(|track| track.clips()) {
            let at = clip.start() + Time::from_flicks(clip.duration().flicks() * 3 / 7);
            let _ = session.apply(Edit::Split { clip: clip.id(), at });
        }
        assert!(items(session.view()).len() > items(&before).len() + 3);
        for step in 0..=24 {
            let time = Time::from_flicks(before.sequence().duration().flicks() * step / 24);
            let (old, new) = (seen(before.sequence(), time), seen(session.sequence(), time));
            assert_eq!((old.0.len(), old.1), (new.0.len(), new.1), "{scene} at {time}");
            let furthest = old.0.iter().zip(new.0).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(furthest < 1e-4, "{scene} at {time}: {furthest} m");
        }
    }
}

#[test]
fn split_sound_has_the_same_samples() {
    let studio = Studio::new();
    for keys in
        ["clip_in: 0.1", "reverse: true", "loop: true, clip_in: 0.9, duration: 1, ease_out: 0.2"]
    {
        let text = format!("tracks: [{{ type: audio, clips: [{{ file: count.wav, {keys} }}] }}]");
        let mut session = EditSession::from_contents(studio.loader(), "sound.yaml", &text).unwrap();
        session
            .apply(Edit::Split { clip: super::clip(&session, 0, 0), at: super::at(0.25) })
            .unwrap();
        assert!(studio.render(&text) == studio.render(session.text()), "{}", session.text());
    }
}

/// The source time and the weight of each active clip, for each track. The ramp of a keyed speed is
/// summed in steps, so times agree to a microsecond.
fn playing(view: &View, time: Time) -> Vec<Vec<(Option<i64>, f32)>> {
    let track = |track: &timeline_tracks::edit::TrackView| {
        let clip = |clip: &timeline_tracks::edit::ClipView| {
            let source = clip.source_length().filter(|&length| length > Time::ZERO);
            let local = source.map(|_| clip.local_time_at(time).flicks());
            (local, clip.weight_at(time))
        };
        track.clips_in(time..time + Time::FLICK).map(clip).collect()
    };
    view.tracks().iter().map(track).collect()
}

#[track_caller]
fn assert_near(a: Option<i64>, b: Option<i64>) {
    let (a, b) = (a.unwrap_or_default(), b.unwrap_or_default());
    assert!((a - b).abs() <= Time::FLICKS_PER_SECOND / 1_000_000, "{a} and {b}");
}

#[test]
fn split_and_trim_keep_what_plays_where_it_was() {
    let (mut rng, mut made) = (Rng::with_seed(3), 0);
    for scene in SCENES {
        let path = timeline_fixtures::path(&format!("{scene}.yaml"));
        let mut session = EditSession::open(Loader::new(), path).unwrap();
        let before = session.view().clone();
        for clip in
            (0..seeds().unwrap_or(1)).flat_map(|_| before.tracks()).flat_map(|track| track.clips())
        {
            let at = clip.start() + Time::from_flicks(rng.i64(1..clip.duration().flicks()));
            println!("{scene}: {clip:?} at {at}");
            if session.apply(Edit::Split { clip: clip.id(), at }).is_ok() {
                made += 1;
                assert_eq!(session.sequence().duration(), before.sequence().duration());
                for time in (0..120).map(|tenth| Time::from_millis(100) * tenth).chain([at]) {
                    let (old, new) = (playing(&before, time), playing(session.view(), time));
                    assert!(old.iter().map(Vec::len).eq(new.iter().map(Vec::len)), "at {time}");
                    for (old, new) in old.concat().into_iter().zip(new.concat()) {
                        assert_near(old.0, new.0);
                        assert_eq!(old.1, new.1, "at {time}");
                    }
                }
                session.undo().unwrap();
            }
            let (edge, kept) =
                if rng.bool() { (Edge::Start, clip.end()) } else { (Edge::End, clip.start()) };
            if session.apply(Edit::Trim { clip: clip.id(), edge, to: at }).is_ok() {
                made += 1;
                let trimmed = session.view().clip(clip.id()).unwrap();
                assert_eq!(trimmed.span(), at.min(kept)..at.max(kept));
                for time in
                    [at, kept].into_iter().filter(|_| clip.source_length() > Some(Time::ZERO))
                {
                    let [old, new] =
                        [clip, trimmed].map(|it| Some(it.local_time_at(time).flicks()));
                    assert_near(old, new);
                }
                session.undo().unwrap();
            }
        }
    }
    assert!(made > 120, "{made}");
}
