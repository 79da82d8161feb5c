//! What a loader shares between loads, and when it lets go.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use timeline_tests::audio::wav;
use timeline_tracks::kind::{AssetSource, MemorySource};
use timeline_tracks::sequence::Loader;
use timeline_tracks::tracks::animation::Model;
use timeline_tracks::{Sequence, Stage, Time};

const SCENE: &str = "
actors: { hero: { model: hero.glb, properties: { glow: 0 } } }
tracks:
  - { type: animation, actor: hero, root_motion: hips, clips: [{ animation: walk, start: 0 }] }
  - { type: audio, clips: [{ file: hum.wav }] }";

/// A pack that lists the files that are read from it.
#[derive(Clone)]
struct Pack(Arc<Mutex<(MemorySource, Vec<String>)>>);

impl Pack {
    fn new() -> Self {
        let model = std::fs::read(timeline_fixtures::path("assets/character.glb")).unwrap();
        let files = MemorySource::new().with("hero.glb", model).with("hum.wav", hum(1));
        Self(Arc::new(Mutex::new((files, Vec::new()))))
    }

    fn take_reads(&self) -> Vec<String> {
        let mut reads = std::mem::take(&mut self.0.lock().unwrap().1);
        reads.dedup();
        reads
    }
}

impl AssetSource for Pack {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (files, reads) = &mut *self.0.lock().unwrap();
        reads.push(path.display().to_string());
        files.read(path)
    }
}

fn hum(seconds: usize) -> Vec<u8> {
    wav(8000, [vec![0.5; 8000 * seconds]])
}

fn load(loader: &Loader, text: &str) -> Sequence {
    loader.load_contents("scene.yaml", text).unwrap()
}

#[test]
fn edited_sequence_reads_no_model_or_sound_again_and_has_the_same_rig() {
    let pack = Pack::new();
    let loader = Loader::new().with_source(pack.clone());
    let first = load(&loader, SCENE);
    assert_eq!(pack.take_reads(), ["hero.glb", "hum.wav"]);
    let second = load(&loader.clone().with_locale("fr"), &SCENE.replace("start: 0", "start: 1"));
    assert_eq!(pack.take_reads(), [""; 0]);
    assert!(Arc::ptr_eq(first.actor("hero").unwrap().rig(), second.actor("hero").unwrap().rig()));
}

#[test]
fn assets_go_with_the_last_sequence_and_actor_that_use_them() {
    let pack = Pack::new();
    let (loader, mut stage) = (Loader::new().with_source(pack.clone()), Stage::new());
    let sequence = load(&loader, SCENE);
    let model = Arc::downgrade(&sequence.actor("hero").unwrap().attachment::<Model>().unwrap());
    let clip =
        Arc::downgrade(sequence.timeline().tracks()[0].clips().iter().next().unwrap().asset());
    let id = stage.play(&sequence).unwrap();
    stage.advance(Time::from_millis(500));
    drop(sequence);
    assert!(model.upgrade().is_some());

    stage.remove(id).unwrap();
    stage.remove_actor("hero").unwrap();
    stage.advance(Time::ZERO);
    assert_eq!((model.strong_count(), clip.strong_count()), (0, 0));
    pack.take_reads();
    load(&loader, SCENE);
    assert_eq!(pack.take_reads(), ["hero.glb", "hum.wav"]);
}

#[test]
fn forgotten_file_is_read_again_and_no_other() {
    let pack = Pack::new();
    let loader = Loader::new().with_source(pack.clone());
    let _held = load(&loader, SCENE);
    let files = pack.0.lock().unwrap().0.clone().with("hum.wav", hum(9));
    *pack.0.lock().unwrap() = (files, Vec::new());
    loader.forget("./hum.wav");
    assert_eq!(load(&loader, SCENE).duration(), Time::from_secs(9));
    assert_eq!(pack.take_reads(), ["hum.wav"]);
}

#[test]
fn nested_and_included_files_are_read_again_unless_documents_are_kept() {
    let pack = Pack::new();
    let files = MemorySource::new().with("cast.yaml", "fps: 24").with("shot.yaml", "duration: 2");
    pack.0.lock().unwrap().0 = files;
    let text =
        "{ include: [cast.yaml], tracks: [{ type: control, clips: [{ sequence: shot.yaml }] }] }";
    let loader = Loader::new().with_source(pack.clone());
    for (loader, again) in [(loader.clone(), 2), (loader.keeping_documents(), 0)] {
        let _held = load(&loader, text);
        assert_eq!(pack.take_reads(), ["cast.yaml", "shot.yaml"]);
        assert_eq!(load(&loader, text).duration(), Time::from_secs(2));
        assert_eq!(pack.take_reads().len(), again);
    }
}

#[test]
fn sequence_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(timeline_tracks::kind::limits::FILE_BYTES + 1).unwrap();
    let refusal = Loader::new().file(file.path()).read_document().unwrap_err();
    assert!(refusal.message().contains("256 MiB"));
}

#[test]
fn file_that_changes_on_disk_is_noticed() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), Loader::new());
    let sequences = [1, 2].map(|seconds| {
        std::fs::write(folder.path().join("hum.wav"), hum(seconds)).unwrap();
        let text = "tracks: [{ type: audio, clips: [{ file: hum.wav }] }]";
        loader.load_contents(folder.path().join("scene.yaml"), text).unwrap()
    });
    assert_eq!(sequences.map(|it| it.duration()), [1, 2].map(Time::from_secs));
}
