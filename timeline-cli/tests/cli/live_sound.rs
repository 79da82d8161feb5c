//! `play` through a real PulseAudio server. `.ci/audio` starts one and runs these.

use std::io::{BufRead, BufReader, Read};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use crate::run::command;
use crate::sound::{folder, rendered};

fn socket() -> PathBuf {
    std::env::var_os("TIMELINE_PULSE_SOCKET").expect("run this through .ci/audio").into()
}

/// Points a client at one socket, and at no file of the user's.
fn client(mut command: Command, socket: &Path, home: &Path) -> Command {
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("HOME", home);
    command.env("PULSE_SERVER", format!("unix:{}", socket.display()));
    command
}

/// Plays the folder's sequence, and returns what reached the sink.
fn record(folder: &Path) -> Vec<f32> {
    let mut recorder = client(Command::new("parec"), &socket(), folder)
        .args([
            "--device=timeline.monitor",
            "--format=float32le",
            "--rate=48000",
            "--channels=2",
            "--latency-msec=50",
        ])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut recording = recorder.stdout.take().unwrap();
    recording.read_exact(&mut [0; 8]).unwrap();
    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        recording.read_to_end(&mut bytes).map(|_| bytes)
    });
    let played = client(
        command(folder, &["play", "sequence.yaml", "--latency", "400ms"]),
        &socket(),
        folder,
    )
    .output();
    recorder.kill().and_then(|()| recorder.wait()).unwrap();
    let played = played.unwrap();
    assert!(played.status.success() && played.stderr.is_empty(), "{played:?}");
    reader
        .join()
        .unwrap()
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect()
}

#[test]
#[ignore = "needs the server that .ci/audio starts"]
fn the_rendered_signal_is_in_a_recording_of_the_device() {
    let folder = folder("
duration: 2.5
tracks:
  - { type: audio, pan: -0.3, clips: [{ file: noise.wav }, { file: noise.wav, start: 0.7, reverse: true, ease_out: 0.3 }] }
  - { type: audio, volume: -12dB, clips: [{ file: noise.wav, start: 1.501, duration: 0.3 }] }");
    let wanted = rendered(&folder, &["--to", "2"]);
    // A machine that stalls for longer than the latency does break the sound up, so it gets three tries.
    let is_found = (1..=3).any(|attempt| {
        let heard = record(folder.path());
        let start = heard.windows(16).position(|window| window == &wanted[..16]);
        let matching = start.map_or(0, |start| {
            heard[start..].iter().zip(&wanted).take_while(|(a, b)| a == b).count()
        });
        println!("attempt {attempt}: {matching} of {} samples match to the bit", wanted.len());
        matching == wanted.len()
    });
    assert!(is_found);
}

#[test]
#[ignore = "needs the server that .ci/audio starts"]
fn losing_the_device_does_not_stop_the_sequence() {
    let folder = folder(
        "
tracks:
  - type: audio
    clips: [{ file: noise.wav, duration: 2, loop: true }]
    markers: [{ name: before, time: 0.2 }, { name: after, time: 1.8 }]",
    );
    // The player reaches the server through this relay, so that the line can be cut.
    let relay = folder.path().join("relay");
    let listener = UnixListener::bind(&relay).unwrap();
    let mut player = client(command(&folder, &["play", "sequence.yaml"]), &relay, folder.path())
        .spawn()
        .unwrap();
    let (near, far) = (listener.accept().unwrap().0, UnixStream::connect(socket()).unwrap());
    for (from, to) in [(&near, &far), (&far, &near)] {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        thread::spawn(move || std::io::copy(&mut from, &mut to));
    }
    let mut events = BufReader::new(player.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(events.next().unwrap().contains("before"));
    near.shutdown(Shutdown::Both).unwrap();

    let rest: Vec<_> = events.collect();
    let output = player.wait_with_output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && rest[0].contains("after") && rest[1].contains("finished"),
        "{rest:?}"
    );
    assert!(
        warnings.starts_with("warning: the audio device was lost") && warnings.lines().count() == 1,
        "{warnings}"
    );
}

#[test]
#[ignore = "needs the server that .ci/audio starts"]
fn a_server_that_turns_up_late_gets_the_rest_of_the_sound() {
    let folder = folder(
        "
tracks:
  - type: audio
    clips: [{ file: noise.wav, duration: 4, loop: true }]
    markers: [{ name: before, time: 0.2 }]",
    );
    let relay = folder.path().join("relay");
    let mut player = client(command(&folder, &["play", "sequence.yaml"]), &relay, folder.path())
        .spawn()
        .unwrap();
    let mut events = BufReader::new(player.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(events.next().unwrap().contains("before"));

    let (listener, (sender, sent)) =
        (UnixListener::bind(&relay).unwrap(), std::sync::mpsc::channel());
    thread::spawn(move || {
        let (mut near, mut far) =
            (listener.accept().unwrap().0, UnixStream::connect(socket()).unwrap());
        let (mut from, mut to) = (far.try_clone().unwrap(), near.try_clone().unwrap());
        thread::spawn(move || std::io::copy(&mut from, &mut to));
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = near.read(&mut bytes) {
            std::io::Write::write_all(&mut far, &bytes[..count]).unwrap();
            sender.send(bytes[..count].iter().filter(|byte| **byte != 0).count()).unwrap();
        }
    });
    assert!(events.any(|event| event.contains("finished")));
    let warnings = String::from_utf8(player.wait_with_output().unwrap().stderr).unwrap();
    assert!(warnings.starts_with("warning: no audio device") && warnings.lines().count() == 1);
    // More than a second of stereo floats that are not silence.
    assert!(sent.try_iter().sum::<usize>() > 48_000 * 8);
}

#[test]
#[ignore = "needs the server that .ci/audio starts"]
fn the_sink_is_the_one_that_the_environment_names() {
    let folder = folder("tracks: [{ type: audio, clips: [{ file: noise.wav, duration: 0.1 }] }]");
    let warnings = |sink: &str| {
        let mut player =
            client(command(&folder, &["play", "sequence.yaml"]), &socket(), folder.path());
        let played = player.env("PULSE_SERVER", socket()).env("PULSE_SINK", sink).output();
        String::from_utf8(played.unwrap().stderr).unwrap()
    };
    assert_eq!(warnings("timeline"), "");
    assert!(warnings("attic").contains("has no sink \"attic\""));
}
