//! What must not grow with a sequence: a step and a seek among many clips, and starting one.

use std::hint::black_box;

use timeline_benches::Error;
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};
use timeline_core::Time;
use timeline_tracks::stage::PlayerId;
use timeline_tracks::{Sequence, Stage};

const STEPS: usize = 500;

/// Half-second clips of a walking character, end to end.
fn walks(clips: usize) -> Result<Sequence, Error> {
    let model = timeline_fixtures::path("assets/character.glb");
    let clips = "      - { animation: walk, duration: 0.5 }\n".repeat(clips);
    let top = format!("wrap: loop\nactors: {{ hero: {{ model: {model:?} }} }}");
    Ok(Sequence::from_yaml(&format!(
        "{top}\ntracks:\n  - type: animation\n    actor: hero\n    clips:\n{clips}"
    ))?)
}

struct Walker {
    stage: Stage,
    player: PlayerId,
    length: Time,
    sought: Time,
}

impl Walker {
    fn new(clips: usize) -> Result<Self, Error> {
        let (mut stage, sequence) = (Stage::new(), walks(clips)?);
        let player = stage.play(&sequence)?;
        Ok(Self { stage, player, length: sequence.timeline().length(), sought: Time::ZERO })
    }

    fn run(&mut self, seeks: bool) {
        // Strides of the golden ratio visit the whole sequence without repeating.
        let stride = Time::from_secs_f64(self.length.as_secs_f64() * 0.618_033_988_749);
        for _ in 0..STEPS {
            if seeks {
                self.sought = (self.sought + stride).wrapped(self.length);
                self.stage
                    .director_mut(self.player)
                    .expect("it is never removed")
                    .seek(self.sought);
            }
            self.stage.advance(Time::from_millis(16));
            self.stage.drain_events().for_each(drop);
        }
    }
}

pub fn steps() -> Result<(), Error> {
    let mut walkers = [Walker::new(100_000)?, Walker::new(10)?];
    for (work, seeks) in [
        ("a step among 100,000 clips, beside 10", false),
        ("a seek and a step among 100,000 clips, beside 10", true),
    ] {
        let rounds = Rounds::run(|| walkers.each_mut().map(|it| turn(STEPS, || it.run(seeks))));
        let (sides, ratio) = ((rounds.time(0), Some(rounds.time(1))), Some(rounds.ratio(0, 1)));
        println!("{}", Row { work, sides, unit: "ns", ratio, target: Target::AtMost(1.5) });
    }
    Ok(())
}

pub fn start() -> Result<(), Error> {
    let (sequence, mut stage) = (walks(50)?, Stage::new());
    let start = |stage: &mut Stage| {
        let player = stage.play(&sequence).expect("it has played before");
        black_box(stage.advance(Time::ZERO));
        player
    };
    // The first playing adds the actor, whose pose and matrices do not count.
    let first = stage.play(&sequence)?;
    stage.remove(first)?;
    let rounds = Rounds::run(|| {
        [turn(1, || {
            let player = start(&mut stage);
            stage.remove(player).expect("it has just been added");
        })]
    });
    let work = "starting a loaded 50-clip sequence, its first frame, and removing it";
    let sides = (rounds.time(0) / 1e3, None);
    println!("{}", Row { work, sides, unit: "µs", ratio: None, target: Target::AtMost(50.0) });
    Ok(())
}
