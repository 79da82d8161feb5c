//! A studio's command, with a kind of its own.

use std::process::ExitCode;

use serde::Deserialize;
use timeline_tracks::kind::Registry;
use timeline_tracks::schemars::{self, JsonSchema};
use timeline_tracks::tracks::mixer::{MixedClip, MixerKind, Properties};

#[derive(Deserialize, JsonSchema)]
struct Fog {
    density: f32,
}

impl MixedClip for Fog {
    const NAME: &'static str = "fog";

    fn properties(&self) -> Properties {
        Ok(vec![("density", self.density.into())])
    }
}

#[test]
fn a_command_built_with_a_kind_checks_and_tests_files_that_use_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dawn.yaml");
    let write = |density| {
        std::fs::write(
            &file,
            format!("tracks: [{{ type: fog, clips: [{{ density: {density}, duration: 1 }}] }}]"),
        )
        .unwrap()
    };
    let passes = |registry: &Registry, words: &[&str]| {
        let arguments = ["studio"].iter().chain(words).map(Into::into).chain([file.clone().into()]);
        timeline_cli::run(registry.clone(), arguments) == ExitCode::SUCCESS
    };
    let own = Registry::builtin().with_kind(MixerKind::<Fog>::new());
    write(8);
    assert!(!passes(&Registry::builtin(), &["check"]));
    assert!(
        passes(&own, &["check"]) && passes(&own, &["test", "--update"]) && passes(&own, &["test"])
    );
    write(800);
    assert!(!passes(&own, &["test"]));
}
