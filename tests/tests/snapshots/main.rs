//! The default test fails on every edit that a comparison of whole frames can see, and on no other.
//!
//! `TIMELINE_EDITS` sets how many seeded edits are tried in all.

mod edits;
mod oracle;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use serde_json::{Value, json};
use tempfile::TempDir;
use timeline_tests::story::random::{Author, Extras};
use timeline_tracks::{
    document::Value as Written,
    files::yaml::{self, Layout},
    sequence::Loader,
    testing::{Mode, Revision, Success, Suite, TestError},
};

use self::{
    edits::Sort,
    oracle::{Detail, Film},
};

/// This many tenths of all the edits.
fn share(tenths: usize) -> usize {
    let all = std::env::var("TIMELINE_EDITS").map_or(0, |count| count.parse().unwrap());
    all * tenths / 10
}

/// A sequence and its files in a folder of their own.
struct Scene {
    _folder: TempDir,
    main: PathBuf,
    files: Vec<PathBuf>,
    loader: Loader,
}

impl Scene {
    fn new(main: &str, files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |(name, contents): (PathBuf, Vec<u8>)| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, contents).unwrap();
            path
        };
        let files = files.into_iter().map(write).collect();
        Self { main: folder.path().join(main), files, loader: Loader::new(), _folder: folder }
    }

    /// A copy without its `tests`, so that the default test is the one that runs.
    fn copy_of(root: &Path, main: &str) -> Self {
        let (root, loader) = (root.canonicalize().unwrap(), Loader::new());
        let sequence = loader.load(root.join(main)).unwrap();
        let mut paths = sequence.files().to_vec();
        for locale in sequence.locales() {
            paths.extend_from_slice(
                loader.clone().with_locale(locale).load(root.join(main)).unwrap().files(),
            );
        }
        let read = |path: &PathBuf| {
            let name = path.canonicalize().unwrap().strip_prefix(&root).unwrap().to_owned();
            (name, fs::read(path).unwrap())
        };
        let scene = Self::new(main, paths.iter().map(read).collect::<BTreeMap<_, _>>());
        let mut top = loader.document(&scene.main).unwrap().root().as_map().unwrap().clone();
        top.shift_remove("tests");
        fs::write(&scene.main, yaml::write(&Written::Map(top.into()), Layout::Compact)).unwrap();
        scene
    }

    /// A random sequence, with a choice, a jump on a flag and a second locale added.
    fn random(seed: u64) -> Self {
        let extras = Extras { wraps: &["hold", "none", "loop"], waits: true, jumps: true };
        let mut author = Author::new(seed, extras);
        author.sequence();
        let listing = author.listing();
        let mut files: Vec<_> =
            listing.lines().map(|line| line.split_once(": ").unwrap()).collect();
        let (main, text) = files.pop().unwrap();
        let mut top: Value = serde_json::from_str(text).unwrap();
        (top["locale"], top["fps"]) = (json!("en"), json!(24));
        top["tracks"].as_array_mut().unwrap().push(json!({
            "type": "subtitle",
            "clips": [{ "start": 2, "duration": 1, "text": { "en": "Yes", "fr": "Oui" } }],
            "markers": [
                { "type": "wait", "time": 1.1, "choices": { "a": 3.1, "b": 1.6 }, "default": "a" },
                { "type": "jump", "time": 4.1, "to": 5.1, "if": "armed" },
            ],
        }));
        let text = top.to_string();
        files.push((main, &text));
        Self::new(main, files.into_iter().map(|(name, text)| (name.into(), text.into())))
    }

    fn test(&self, mode: Mode) -> Result<Success, TestError> {
        Suite::new(&self.loader, [&self.main]).cases()[0].run(&self.loader, mode).result
    }

    /// Tries edits one at a time, and counts what came of them.
    fn try_edits(&self, seed: u64, count: usize, tally: &mut BTreeMap<String, usize>) {
        // Held, so that the models and sounds stay decoded.
        let _held = Revision::load(&self.loader, &self.main).unwrap();
        self.test(Mode::Update).unwrap();
        let before = Film::of(&self.loader, &self.main, Detail::Frames).unwrap();
        let (mut rng, mut done) = (Rng::with_seed(seed), 0);
        while done < count {
            let Some(edit) = edits::random(&mut rng, &self.files) else { continue };
            let original = fs::read(&edit.file).unwrap();
            let put = |contents: &[u8]| {
                fs::write(&edit.file, contents).unwrap();
                self.loader.forget(&edit.file);
            };
            put(&edit.contents);
            let context = format!("seed {seed}, {}: {}", edit.file.display(), edit.what);
            // Many a random edit makes a sequence that does not load, or never ends.
            let Some(seen) = before.differs_from(&self.loader, &self.main) else {
                assert_ne!(edit.sort, Sort::Respelling, "{context}");
                put(&original);
                continue;
            };
            let result = self.test(Mode::Compare);
            let outcome = match (&result, seen, edit.sort) {
                (Ok(_), true, _) => "WRONG: got through",
                (Ok(_), false, _) => "harmless, and passed",
                (Err(TestError::Differs { .. }), true, Sort::Value | Sort::Asset) => {
                    "seen, and caught"
                }
                // Sums cannot tell many tiny changes of an asset from one that is past the tolerance.
                (Err(TestError::Differs { .. }), false, Sort::Asset) => {
                    "within the tolerance, but failed"
                }
                (Err(TestError::Differs { .. }), false, Sort::Value) => {
                    let after = Film::of(&self.loader, &self.main, Detail::Fine).unwrap();
                    put(&original);
                    match after.differs_from(&self.loader, &self.main).unwrap() {
                        true => "seen only between frames or in a wait, and caught",
                        false => "WRONG: harmless, but failed",
                    }
                }
                (Err(_), ..) => "WRONG: failed for another reason",
            };
            if outcome.starts_with("WRONG") {
                println!(
                    "{outcome}: {context}\n{}",
                    result.map_or_else(|it| it.to_string(), |_| "".into())
                );
            }
            *tally.entry(format!("{:?}: {outcome}", edit.sort)).or_default() += 1;
            put(&original);
            done += 1;
        }
    }
}

fn report(name: &str, tally: &BTreeMap<String, usize>) {
    println!("{name}, {} edits: {tally:#?}", tally.values().sum::<usize>());
    assert!(!tally.keys().any(|key| key.contains("WRONG")));
    for outcome in ["seen, and caught", "harmless, and passed"] {
        assert!(tally.keys().any(|key| key.ends_with(outcome)), "none was {outcome}");
    }
}

#[test]
fn edits_of_random_sequences_fail_exactly_if_they_can_be_seen() {
    const EDITS_OF_EACH: usize = 8;
    let mut tally = BTreeMap::new();
    for seed in 0..share(5).div_ceil(EDITS_OF_EACH).max(1) as u64 {
        Scene::random(seed).try_edits(seed, EDITS_OF_EACH, &mut tally);
    }
    report("random sequences", &tally);
}

#[test]
fn edits_of_the_fixtures_fail_exactly_if_they_can_be_seen() {
    let all = ["demo.yaml", "dialogue.yaml", "door.yaml", "film.yaml", "gate.yaml"];
    let (names, count) =
        if share(4) > 0 { (&all[..], share(4).div_ceil(all.len())) } else { (&all[..1], 4) };
    let mut tally = BTreeMap::new();
    for (seed, name) in (0..).zip(names) {
        Scene::copy_of(&timeline_fixtures::path(""), name).try_edits(seed, count, &mut tally);
    }
    report("fixtures", &tally);
}

fn keep() -> Scene {
    Scene::copy_of(&timeline_tests::shared().join("corpus"), "keep/keep.yaml")
}

#[test]
#[ignore = "slow; needs TIMELINE_SHARED"]
fn edits_of_a_real_cutscene_fail_exactly_if_they_can_be_seen() {
    let mut tally = BTreeMap::new();
    keep().try_edits(0, share(1).max(10), &mut tally);
    report("keep", &tally);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs TIMELINE_SHARED")]
fn snapshot_of_a_real_cutscene_is_small_and_a_retime_changes_little_of_it() {
    let scene = keep();
    let snapshot = || {
        scene.test(Mode::Update).unwrap();
        fs::read_to_string(scene.main.with_file_name("snapshots/keep.snap.yaml")).unwrap()
    };
    let (before, text) = (snapshot(), fs::read_to_string(&scene.main).unwrap());
    assert!(
        before.len() < 150_000 && before.contains("choice `refuse` at `offer`"),
        "{}",
        before.len()
    );

    fs::write(&scene.main, text.replace("start: after + 0.5", "start: after + 0.9")).unwrap();
    // Its absence spares the update a comparison, which other tests cover.
    fs::remove_file(scene.main.with_file_name("snapshots/keep.snap.yaml")).unwrap();
    let after = snapshot();
    let changed = similar::TextDiff::from_lines(&before, &after);
    let changed =
        changed.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal).count();
    assert!((1..=600).contains(&changed), "{changed}");
}
