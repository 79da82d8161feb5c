//! Random sequences and scripts. Their times lie on a grid of quarter seconds, so that clips,
//! markers and commands often coincide.

use fastrand::Rng;
use serde_json::{Value, json};
use timeline_tracks::stage::{Command, Script};
use timeline_tracks::{Sequence, Time};

/// The length of every outermost sequence, in seconds.
pub const LENGTH: f64 = 6.0;

/// The length of every nested one.
const NESTED_LENGTH: f64 = 2.0;

/// What a sequence may have beyond its clips and signals.
#[derive(Clone, Copy)]
pub struct Extras {
    /// The values to choose its `wrap` from.
    pub wraps: &'static [&'static str],
    /// Waits, at any depth.
    pub waits: bool,
    /// Jumps, each taken a limited number of times.
    pub jumps: bool,
}

/// Makes sequences and scripts from a seed.
pub struct Author {
    /// The source of its choices.
    pub rng: Rng,
    extras: Extras,
    files: Vec<(String, String)>,
    markers: usize,
}

impl Author {
    /// An author that always writes the same for one seed.
    pub fn new(seed: u64, extras: Extras) -> Self {
        Self { rng: Rng::with_seed(seed), extras, files: Vec::new(), markers: 0 }
    }

    /// A sequence with up to two levels of others in it.
    pub fn sequence(&mut self) -> Sequence {
        let main = self.file(0);
        let files: Vec<_> = self.files.iter().map(|(name, text)| (&**name, &**text)).collect();
        super::load(files[main].1, &files)
    }

    /// Every file written so far, for the message of a failed test.
    pub fn listing(&self) -> String {
        self.files.iter().map(|(name, text)| format!("{name}: {text}\n")).collect()
    }

    /// Commands of every sort that a director takes, within `clock` seconds.
    pub fn script(&mut self, clock: f64) -> Script {
        (0..self.rng.usize(..12)).fold(Script::new(), |script, _| {
            let (when, to, over) = (self.time(clock), self.time(LENGTH), self.time(1.0));
            let speed = self.pick(&["1", "2", "0.7", "0", "-1", "-0.3"]).parse().unwrap();
            let command = match self.rng.u8(..14) {
                0 | 1 => Command::Seek(to),
                2..=4 => Command::Speed(speed),
                5 => Command::Pause,
                6 | 7 => Command::Resume,
                8 | 9 => Command::Continue(None),
                10 => Command::Weight { value: self.rng.f32(), over },
                11 => Command::Skip(Some(to)),
                12 => Command::Stop(Some(over)),
                _ => Command::Play,
            };
            script.with(when, command)
        })
    }

    /// A time up to `most` seconds: on the grid, or now and then anywhere.
    pub fn time(&mut self, most: f64) -> Time {
        super::at(if self.chance(4) { self.rng.f64() * most } else { self.grid(0.0, most) })
    }

    fn grid(&mut self, least: f64, most: f64) -> f64 {
        f64::from(self.rng.i32((least * 4.0) as i32..=(most * 4.0) as i32)) / 4.0
    }

    fn chance(&mut self, one_in: u8) -> bool {
        self.rng.u8(..one_in) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn vector(&mut self, size: f64) -> Value {
        (0..3).map(|_| self.grid(-size, size)).collect()
    }

    /// Writes a file, and returns its place in `files`.
    fn file(&mut self, depth: u32) -> usize {
        let length = if depth == 0 { LENGTH } else { NESTED_LENGTH };
        let body = json!({
            "nodes": [{ "name": "hip" }, { "name": "arm", "parent": "hip", "position": [0, 1, 0] }],
            "properties": { "glow": 0, "tint": [1, 1, 1], "lit": false, "mood": "calm" },
        });
        let mut actors =
            json!({ "hero": body, "cam": { "camera": { "fov": 20, "look_at": "hero" } } });
        // The parent has neither of these, so they are private when nested.
        actors[format!("prop{depth}")] = body;
        actors[format!("prop{depth}")]["active"] = json!(!self.chance(4));
        actors[format!("cam{depth}")] =
            json!({ "position": self.vector(5.0), "camera": { "fov": self.rng.u8(30..170) } });
        let swing = self.keys(1.5, |author| author.vector(90.0));
        let tracks: Vec<_> = (0..self.rng.usize(3..8)).map(|_| self.track(depth, length)).collect();
        let wraps = if depth == 0 { self.extras.wraps } else { &["hold", "none", "loop"] };
        let mut file = json!({
            "duration": length,
            "wrap": self.pick(wraps),
            "animations": { "swing": { "duration": 1.5, "channels": [{ "node": "hip", "property": "rotation", "keys": swing }] } },
            "actors": actors,
            "tracks": tracks,
        });
        if self.chance(3) {
            file["output_weight"] =
                json!({ "fade_in": self.grid(0.0, 1.0), "fade_out": self.grid(0.0, 1.0) });
        }
        self.files.push((format!("part{}.yaml", self.files.len()), file.to_string()));
        self.files.len() - 1
    }

    fn track(&mut self, depth: u32, length: f64) -> Value {
        let actor = self.pick(&["hero".to_owned(), format!("prop{depth}")]);
        let cameras = ["cam".to_owned(), format!("cam{depth}")];
        let mut track = match self.rng.u8(..if depth < 2 { 13 } else { 10 }) {
            0 => {
                let clips = self.clips(length, |_| json!({ "animation": "swing" }));
                json!({ "type": "animation", "actor": actor, "clips": clips })
            }
            1..=3 => self.property(&actor, length),
            4 => {
                let clips = self.clips(length, |_| json!({}));
                json!({ "type": "activation", "actor": actor, "clips": clips })
            }
            5 | 6 => {
                let clips = self.clips(length, |author| json!({ "actor": author.pick(&cameras) }));
                json!({ "type": "camera", "clips": clips })
            }
            7 => {
                let clips = self.clips(length, |author| json!({ "text": author.rng.u16(..) }));
                json!({ "type": "subtitle", "clips": clips })
            }
            8 => {
                let clips = self.clips(length, |author| json!({ "data": author.rng.u16(..) }));
                json!({ "type": "custom", "kind": "rumble", "actor": actor, "clips": clips })
            }
            9 => json!({ "type": "group", "tracks": [self.track(depth, length)] }),
            _ => {
                let file = self.file(depth + 1);
                let clips = self.clips(length, |author| author.nesting(file, depth));
                json!({ "type": "control", "clips": clips })
            }
        };
        track["markers"] = (0..self.rng.u8(..2)).map(|_| self.marker(depth, length)).collect();
        track["muted"] = json!(self.chance(12));
        track["through_waits"] = json!(self.chance(4));
        track["through_jumps"] = json!(self.chance(4));
        track["on_finish"] = json!(self.pick(&["keep", "restore"]));
        track
    }

    fn property(&mut self, actor: &str, length: f64) -> Value {
        let name = self.pick(&["glow", "tint", "lit", "mood", "position", "rotation", "fade"]);
        let value = |author: &mut Self| match name {
            "glow" | "fade" => json!(author.grid(0.0, 9.0)),
            "lit" => json!(author.rng.bool()),
            "mood" => json!(author.pick(&["sad", "glad", "mad"])),
            _ => author.vector(40.0),
        };
        let actor = (name != "fade").then_some(actor);
        let mut track = json!({ "type": "property", "actor": actor, "property": name });
        match self.rng.u8(..3) {
            0 => track["keys"] = self.keys(length, value),
            1 => track["clips"] = self.clips(length, |author| json!({ "value": value(author) })),
            _ => {
                track["clips"] =
                    self.clips(length, |author| json!({ "keys": author.keys(1.0, value) }))
            }
        }
        track
    }

    fn nesting(&mut self, file: usize, depth: u32) -> Value {
        let mut clip = json!({ "sequence": self.files[file].0 });
        if self.chance(3) {
            clip["bind"] = json!({ "hero": format!("prop{depth}") });
        }
        if self.chance(4) {
            clip["origin"] = json!({ "position": self.vector(3.0), "rotation": [0, 90, 0] });
        }
        if self.chance(5) {
            clip["speed"] =
                json!({ "keys": self.keys(2.0, |author| json!(author.grid(0.25, 2.0))) });
        }
        clip
    }

    fn keys(&mut self, length: f64, mut value: impl FnMut(&mut Self) -> Value) -> Value {
        let times = [self.grid(0.0, length / 2.0), self.grid(length / 2.0 + 0.25, length)];
        times.map(|time| json!({ "time": time, "value": value(self) })).into_iter().collect()
    }

    fn clips(&mut self, length: f64, mut source: impl FnMut(&mut Self) -> Value) -> Value {
        let count = self.rng.u8(1..4);
        let one = |_| {
            let (mut clip, start) = (source(self), self.grid(0.0, length - 0.25));
            clip["start"] = json!(start);
            clip["duration"] = json!(self.grid(0.25, length - start));
            let gaps = ["hold", "loop", "ping_pong", "continue"];
            let options = [
                ("speed", json!(self.pick(&[0.5, 0.7, 2.0, 3.0]))),
                ("clip_in", json!(self.grid(0.0, 1.0))),
                ("reverse", json!(true)),
                ("loop", json!(true)),
                ("ease_in", json!(self.grid(0.0, 1.0))),
                ("ease_out", json!(self.grid(0.0, 1.0))),
                (self.pick(&["pre", "post"]), json!(self.pick(&gaps))),
            ];
            for (key, value) in options {
                if self.chance(4) && clip.get(key).is_none() {
                    clip[key] = value;
                }
            }
            clip
        };
        (0..count).map(one).collect()
    }

    fn marker(&mut self, depth: u32, length: f64) -> Value {
        self.markers += 1;
        let mut marker =
            json!({ "name": format!("m{}", self.markers), "time": self.grid(0.0, length) });
        match self.rng.u8(..8) {
            0 if self.extras.waits => {
                marker["type"] = json!("wait");
                marker["timeout"] = json!(self.grid(0.25, 1.0));
            }
            1 if self.extras.jumps && depth == 0 => {
                marker["type"] = json!("jump");
                marker["to"] = json!(self.grid(0.0, length));
                marker["times"] = json!(self.rng.u8(1..3));
            }
            2 => marker["once"] = json!(true),
            3 => marker["retroactive"] = json!(true),
            _ => {}
        }
        marker
    }
}
