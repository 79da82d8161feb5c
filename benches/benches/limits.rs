//! Gives the command line an input past each limit, and fails unless it is refused by name within
//! a second and 500 MB. Each case runs in a process of its own: this one, run as `timeline`.

use std::{
    env, fs,
    path::Path,
    process::{Command, ExitCode},
    time::Instant,
};

use timeline_benches::peak_megabytes;

const MOST_SECONDS: f64 = 1.0;
const MOST_MEGABYTES: f64 = 500.0;

/// In the environment of a process that is to be the command line.
const AS_TIMELINE: &str = "AS_TIMELINE";

struct Case {
    name: &'static str,
    /// Words that the refusal must have.
    says: &'static str,
    /// The command, before the file.
    command: &'static str,
    /// The contents of `0.yaml`, `1.yaml` and so on.
    files: Box<dyn Fn() -> Vec<String>>,
}

fn many(name: &'static str, says: &'static str, files: fn() -> Vec<String>) -> Case {
    Case { name, says, command: "check", files: Box::new(files) }
}

fn one(name: &'static str, says: &'static str, text: &'static str) -> Case {
    Case { name, says, command: "check", files: Box::new(|| vec![text.into()]) }
}

/// Files that each play the next with `count` clips of these keys, and then `last`.
fn nested(levels: usize, count: usize, keys: &str, last: &str) -> Vec<String> {
    let level = |level| {
        let clips = format!("{{ sequence: {}.yaml, {keys} }},", level + 1).repeat(count);
        format!("tracks: [{{ type: control, clips: [{clips}] }}]")
    };
    (0..levels).map(level).chain([last.into()]).collect()
}

fn cases() -> Vec<Case> {
    vec![
        one("time", "10 years", "duration: 1e9"),
        one("time, summed", "10 years", "labels: { a: 3e8, b: a + a }"),
        one("fps", "10,000", "fps: 10001"),
        one("speed", "1000", "tracks: [{ type: custom, clips: [{ duration: 1, speed: 1001 }] }]"),
        many("nested speeds", "speed", || nested(3, 1, "speed: 1000, duration: 1", "duration: 1")),
        many("nesting", "64 levels", || nested(1000, 1, "", "duration: 1")),
        many("includes", "64 levels", || {
            (1..1000).map(|next| format!("include: [{next}.yaml]")).collect()
        }),
        many("lists in lists", "128", || vec![format!("x-a: {}", "[".repeat(1_000_000))]),
        many("playables, nested", "4 million", || nested(30, 2, "start: 0", "duration: 1")),
        many("playables, aliased", "4 million", || {
            let (clips, tracks) = ("{},".repeat(2001), "*t,".repeat(2001));
            vec![format!("x-t: &t {{ type: custom, clips: [{clips}] }}\ntracks: [{tracks}]")]
        }),
        many("markers, looped", "4 million", || {
            let tick = "{ duration: 1ms, tracks: [{ type: signal, markers: [{ time: 0 }] }] }";
            nested(1, 1, "loop: true, duration: 1e8", tick)
        }),
        many("actors, private", "250000 actors", || {
            let actors: String = (0..1000).map(|number| format!("a{number}: {{}},")).collect();
            nested(1, 1000, "", &format!("{{ duration: 1, actors: {{ {actors} }} }}"))
        }),
        many("nodes, aliased", "10 million", || {
            let level = |n| format!("x-{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
            vec![format!("x-0: &a0 lol\n{}", (1..30).map(level).collect::<String>())]
        }),
        many("nodes, in brackets", "10 million", || {
            vec![format!("x-a: [{}]", "0,".repeat(10_000_001))]
        }),
        many("nodes, in lines", "10 million", || {
            vec![format!("x-a:\n{}", "- 0\n".repeat(10_000_001))]
        }),
        many("file size", "256 MiB", || vec!["#".repeat(600 << 20)]),
        Case { command: "render -o out.wav", ..one("WAV", "4 GiB", "duration: 20000") },
        Case { command: "eval", ..one("frames, printed", "frames", "duration: 20000") },
        Case { command: "render -o out.gif", ..one("frames, drawn", "frames", "duration: 1e6") },
        Case { command: "render -o out.glb", ..one("frames, baked", "frames", "duration: 1e6") },
        one(
            "cycle of files",
            "cycle",
            "tracks: [{ type: control, clips: [{ sequence: 0.yaml }] }]",
        ),
        one("cycle of labels", "cycle", "labels: { a: b, b: a }"),
        one("cycle of nodes", "cycle", "actors: { a: { nodes: [{ name: n, parent: n }] } }"),
        one("cycle of buses", "cycle", "buses: { a: { parent: b }, b: { parent: a } }"),
        one(
            "cycle of attachments",
            "cycle",
            "{ actors: { a: {}, b: {} }, tracks: [
                { type: attach, actor: a, clips: [{ to: b, duration: 1 }] },
                { type: attach, actor: b, clips: [{ to: a, duration: 1 }] }] }",
        ),
        one("not finite", "finite", "actors: { a: { position: [.inf, 0, 0] } }"),
        one("zero quaternion", "zero quaternion", "actors: { a: { rotation: [0, 0, 0, 0] } }"),
        one("negative duration", "negative", "duration: -1"),
        one("loop of no length", "loop", "{ duration: 0, wrap: loop }"),
    ]
}

/// Prints a row, and tells whether the case passed.
fn measure(case: &Case, folder: &Path) -> std::io::Result<bool> {
    for (number, text) in (case.files)().into_iter().enumerate() {
        fs::write(folder.join(format!("{number}.yaml")), text)?;
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(case.command.split(' ')).arg("0.yaml").env(AS_TIMELINE, "").current_dir(folder);
    let start = Instant::now();
    let output = command.output()?;
    let seconds = start.elapsed().as_secs_f64();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let peak = fs::read_to_string(folder.join("peak")).ok().and_then(|peak| peak.parse().ok());

    let is_refused = output.status.code() == Some(1) && said.contains(case.says);
    let is_cheap = seconds <= MOST_SECONDS && peak.is_none_or(|peak: f64| peak <= MOST_MEGABYTES);
    let verdict = match (is_refused, is_cheap) {
        (true, true) => String::new(),
        (true, false) => "TOO COSTLY".into(),
        (false, _) => format!("NOT REFUSED WITH {:?}: {said:.300}", case.says),
    };
    let peak = peak.map_or("-".into(), |peak| format!("{peak:.0}"));
    println!("{:<22} {seconds:>7.3} {peak:>8}  {verdict}", case.name);
    Ok(is_refused && is_cheap)
}

fn main() -> std::io::Result<ExitCode> {
    if env::var_os(AS_TIMELINE).is_some() {
        let status = timeline_cli::main();
        return peak_megabytes()
            .map_or(Ok(()), |peak| fs::write("peak", peak.to_string()))
            .map(|()| status);
    }
    let wanted =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:<22} seconds  peak MB", "past the limit on");
    let mut has_passed = true;
    for case in cases().iter().filter(|case| case.name.contains(&wanted)) {
        has_passed &= measure(case, tempfile::tempdir()?.path())?;
    }
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
