//! What `timeline test --promises` costs over 200 generated cutscenes, beside only playing them.
//!
//! The cutscenes stay in Cargo's temporary folder, so the command itself can be timed on them.

mod cutscene;
mod rig;

use std::{error::Error, fs, path::Path, thread, time::Instant};

use timeline_tracks::{
    sequence::Loader,
    stage::Run,
    testing::{Case, Mode, Suite},
};

const CUTSCENES: usize = 200;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cutscenes");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (name, bytes) in timeline_fixtures::generator::assets().into_iter().chain(rig::files()) {
        fs::write(folder.join(Path::new(name).file_name().unwrap_or_default()), bytes)?;
    }
    let files: Vec<_> =
        (0..CUTSCENES).map(|index| folder.join(format!("{index:03}.yaml"))).collect();
    for (index, file) in files.iter().enumerate() {
        fs::write(file, cutscene::text(index))?;
    }

    let (loader, threads) = (Loader::new(), thread::available_parallelism()?);
    println!("{CUTSCENES} cutscenes of 90 s in {}, on {threads} threads", folder.display());
    println!("{:<34} {:>7} {:>7} {:>8}", "", "wall s", "CPU s", "peak MB");
    let measure = |label: &str, promises: bool, run: &(dyn Fn(&Case) + Sync)| {
        let (start, cpu) = (Instant::now(), cpu_seconds());
        let suite = Suite::new(&loader, &files);
        let suite = if promises { suite.with_promises() } else { suite };
        suite.run_each(threads, run, |_, ()| {});
        let (wall, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds() - cpu);
        println!("{label:<34} {wall:>7.1} {cpu:>7.1} {:>8.0}", peak_megabytes());
    };
    let test = |case: &Case, mode| {
        let outcome = case.run(&loader, mode);
        outcome.result.unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(outcome.warnings, [], "{case}");
    };
    measure("load and play in silence (baseline)", false, &|case| play(&loader, case.file()));
    measure("test --update", false, &|case| test(case, Mode::Update));
    measure("test --promises", true, &|case| test(case, Mode::Compare));

    let sizes = fs::read_dir(folder.join("snapshots"))?.map(|entry| Ok(entry?.metadata()?.len()));
    let total = sizes.sum::<std::io::Result<u64>>()?;
    println!("a snapshot has {} kB", total / CUTSCENES as u64 / 1000);
    Ok(())
}

fn play(loader: &Loader, file: &Path) {
    let sequence = loader.load(file).expect("a valid cutscene");
    let mut run = Run::new(&sequence, None).expect("a playable cutscene");
    while run.clock() < sequence.duration() {
        run.advance(sequence.fps().time_of(1)).expect("a run without a script");
    }
}

/// The time that all threads have spent on a core. Only Linux tells; elsewhere it is not a number.
fn cpu_seconds() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let Some((_, fields)) = stat.rsplit_once(')') else { return f64::NAN };
    let user_and_system = fields.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| ticks.parse().unwrap_or(f64::NAN)).sum::<f64>() / TICKS_PER_SECOND
}

/// The most memory that the process has held so far, likewise.
fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    peak.and_then(|kilobytes| kilobytes.parse().ok()).unwrap_or(f64::NAN) / 1024.0
}
