use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::Child,
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::run::{command, run};

/// Ends the player even if the test fails.
struct Player(Child);

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Gives a function that reads on until a line has some words. The limit only keeps a failure from hanging.
fn listen(stream: impl Read + Send + 'static) -> impl Fn(&str) -> String {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    move |words| loop {
        let line = lines.recv_timeout(Duration::from_secs(120)).expect(words);
        if line.contains(words) {
            return line;
        }
    }
}

#[test]
fn watch_outlives_a_broken_edit_and_notices_a_missing_file_arrive() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a.yaml", "duration: 0.25");
    let mut player =
        Player(command(&folder, &["play", "a.yaml", "--watch", "--mute"]).spawn().unwrap());
    let (out, err) =
        (listen(player.0.stdout.take().unwrap()), listen(player.0.stderr.take().unwrap()));
    out("finished");
    write(
        "a.yaml",
        "include: [cast.yaml]\ntracks: [{ type: signal, markers: [{ name: early, time: 0.1 }, { name: late, time: cue }] }]",
    );
    err("a.yaml:1:");
    write("cast.yaml", "labels: { cue: 0.3 }");
    assert_eq!(err("reloaded"), "reloaded at 0.250 s");
    assert!(out("signal").contains("late"));
}

#[test]
fn standard_input_cannot_be_watched() {
    assert_eq!(run(&["play", "-", "--watch", "--mute"], "duration: 0").status, 2);
}
