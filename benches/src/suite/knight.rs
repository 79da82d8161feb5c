//! What a large real model costs: its clips' memory, and one frame of it from the command line.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use timeline_benches::Error;
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};
use timeline_tracks::files::gltf;

/// The bytes of the accessors that the file's 76 animations read.
const KEYS_IN_THE_FILE: f64 = 1_331_056.0;

fn knight() -> Option<PathBuf> {
    timeline_fixtures::shared().map(|shared| shared.join("corpus/gltf/Knight.glb"))
}

pub fn memory() -> Result<(), Error> {
    let Some(knight) = knight() else { return Ok(()) };
    let model = gltf::read(&std::fs::read(knight)?, |_| Ok(Vec::new()))?;
    let bytes = model.animations().iter().map(|clip| clip.memory()).sum::<usize>() as f64;
    let work = "the Knight's 76 clips, beside their keys in the GLB";
    let (sides, ratio) =
        ((bytes / 1e3, Some(KEYS_IN_THE_FILE / 1e3)), Some(bytes / KEYS_IN_THE_FILE));
    println!("{}", Row { work, sides, unit: "KB", ratio, target: Target::AtMost(1.0) });
    Ok(())
}

pub fn process() -> Result<(), Error> {
    let Some(knight) = knight() else { return Ok(()) };
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--quiet", "-p", "timeline-cli"]);
    if !build.current_dir(env!("CARGO_MANIFEST_DIR")).status()?.success() {
        return Err("the command line did not build".into());
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("knight.yaml");
    // The command reads no asset from outside the sequence's project.
    std::fs::copy(knight, folder.path().join("knight.glb"))?;
    let text = "actors: { hero: { model: knight.glb, animator: Idle } }
tracks: [{ type: animation, actor: hero, clips: [{ animation: Walking_A }] }]";
    std::fs::write(&file, text)?;
    let program = format!("../release/timeline{}", std::env::consts::EXE_SUFFIX);
    let mut eval = Command::new(std::env::current_exe()?.with_file_name(program));
    eval.arg("eval").arg(&file).args(["--at", "0.5"]).stdout(Stdio::null());
    let mut has_failed = false;
    let rounds =
        Rounds::run(|| [turn(1, || has_failed |= !eval.status().is_ok_and(|it| it.success()))]);
    if has_failed {
        return Err(format!("{eval:?} failed").into());
    }
    let (work, sides) =
        ("`timeline eval --at` on the Knight, as a process", (rounds.time(0) / 1e6, None));
    println!("{}", Row { work, sides, unit: "ms", ratio: None, target: Target::AtMost(30.0) });
    Ok(())
}
