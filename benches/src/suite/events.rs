//! What events cost on a busy stage: directors that end or are removed, rollbacks, and footsteps.

use std::time::Instant;

use timeline_benches::Error;
use timeline_benches::table::{Row, Target};
use timeline_benches::timing::{Rounds, turn};
use timeline_core::{Speed, Time};
use timeline_tracks::scene::ActorId;
use timeline_tracks::stage::{Play, PlayerId, Save};
use timeline_tracks::{Sequence, Stage};

const ACTORS: usize = 200;
const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);

/// Half a second of an attack, with a hit window and a signal.
const ABILITY: &str = "
wrap: none
output_weight: { fade_in: 0.1, fade_out: 0.1 }
actors: { caster: { external: true, model: MODEL } }
tracks:
  - { type: animation, actor: caster, clips: [{ animation: 1H_Melee_Attack_Chop, duration: 0.5 }] }
  - { type: custom, kind: hit, actor: caster, clips: [{ start: 0.2, duration: 0.1 }] }
  - { type: signal, markers: [{ name: swing, time: 0.15 }] }";

const WAVING: &str = "
wrap: loop
output_weight: 0.4
actors: { caster: { external: true, model: MODEL } }
tracks: [{ type: animation, actor: caster, mask: [chest], clips: [{ animation: wave }] }]";

struct Crowd {
    stage: Stage,
    actors: Vec<ActorId>,
    timeline: Sequence,
}

impl Crowd {
    /// `cast` declares the actor `extra`, and `timeline` is for the part `caster`.
    fn new(model: &std::path::Path, cast: &str, timeline: &str) -> Result<Self, Error> {
        let loader = timeline_tracks::sequence::Loader::new();
        let load = |name, text: &str| {
            loader.load_contents(name, text.replace("MODEL", &format!("{model:?}")))
        };
        let (cast, timeline, mut stage) =
            (load("cast.yaml", cast)?, load("timeline.yaml", timeline)?, Stage::new());
        let extra = cast.actor("extra").ok_or("the cast has no extra")?;
        let actors = (0..ACTORS).map(|_| stage.spawn(extra)).collect::<Result<_, _>>()?;
        Ok(Self { stage, actors, timeline })
    }

    fn play(&mut self, actor: ActorId) -> PlayerId {
        let play = Play::new().bind("caster", actor);
        self.stage.play_with(&self.timeline, &play).expect("the part is bound")
    }

    /// Starts the timeline on every actor, so that each comes to `time` at an instant of its own.
    fn play_all(&mut self, time: Time) -> Vec<PlayerId> {
        let players: Vec<_> =
            self.actors.clone().into_iter().map(|actor| self.play(actor)).collect();
        for (early, &player) in (0..).zip(&players) {
            let mut director = self.stage.director_mut(player).expect("it was just added");
            director.seek(time - FRAME * 4 + Time::from_flicks(early * 1000));
        }
        (0..3).for_each(|_| self.step());
        players
    }

    fn step(&mut self) {
        self.stage.advance(FRAME);
        self.stage.drain_events().for_each(drop);
    }

    fn remove(&mut self, players: &[PlayerId]) {
        players.iter().for_each(|&player| self.stage.remove(player).expect("it is on the stage"));
    }
}

/// The nanoseconds that `work` takes once the timelines are a frame short of `time`, at best.
fn at_time(crowd: &mut Crowd, time: Time, work: impl Fn(&mut Crowd, &mut Vec<PlayerId>)) -> f64 {
    let attempt = |_| {
        let mut players = crowd.play_all(time);
        let start = Instant::now();
        work(crowd, &mut players);
        let spent = start.elapsed().as_secs_f64() * 1e9;
        crowd.remove(&players);
        spent
    };
    (0..3).map(attempt).fold(f64::INFINITY, f64::min)
}

pub fn endings() -> Result<(), Error> {
    let Some(shared) = timeline_fixtures::shared() else { return Ok(()) };
    let cast = "actors: { extra: { model: MODEL, animator: Idle } }";
    let mut crowd = Crowd::new(&shared.join("corpus/gltf/Knight.glb"), cast, ABILITY)?;
    let (middle, end) = (Time::from_millis(280), Time::from_millis(500));
    let rounds = Rounds::run(|| {
        [
            at_time(&mut crowd, middle, |crowd, _| crowd.step()),
            at_time(&mut crowd, end, |crowd, _| crowd.step()),
            at_time(&mut crowd, middle, |crowd, players| crowd.remove(&std::mem::take(players))),
        ]
    });
    for (side, work) in [
        (1, "a step in which 200 directors end, beside an ordinary one"),
        (2, "removing 200 directors, beside an ordinary step"),
    ] {
        let sides = (rounds.time(side) / 1e3, Some(rounds.time(0) / 1e3));
        let (ratio, target) = (Some(rounds.ratio(side, 0)), Target::AtMost(3.0));
        println!("{}", Row { work, sides, unit: "µs", ratio, target });
    }
    Ok(())
}

pub fn rollback() -> Result<(), Error> {
    let Some(shared) = timeline_fixtures::shared() else { return Ok(()) };
    let cast = "actors: { extra: { model: MODEL, animator: Idle } }";
    let mut crowd = Crowd::new(&shared.join("corpus/gltf/Knight.glb"), cast, ABILITY)?;
    crowd.play_all(Time::from_millis(280));
    let mut save = Save::default();
    // Each round of work is a save, a step and a rollback, of which the step is timed apart.
    let mut attempt = || {
        let start = Instant::now();
        crowd.stage.save_into(&mut save);
        let saved = start.elapsed();
        crowd.step();
        let stepped = start.elapsed();
        crowd.stage.roll_back(&save).expect("it is the stage's own save");
        [start.elapsed() - (stepped - saved), stepped - saved].map(|it| it.as_secs_f64() * 1e9)
    };
    let best = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].min(b[1])];
    let rounds = Rounds::run(|| (0..4).map(|_| attempt()).fold([f64::INFINITY; 2], best));
    let (sides, ratio) =
        ((rounds.time(0) / 1e3, Some(rounds.time(1) / 1e3)), Some(rounds.ratio(0, 1)));
    let work = "a save and a rollback of 200 Knights in mid-attack, beside a step";
    println!("{}", Row { work, sides, unit: "µs", ratio, target: Target::AtMost(2.0) });
    Ok(())
}

fn walkers(markers: &str) -> Result<Crowd, Error> {
    let cast = format!(
        "animations: {{ stride: {{ file: MODEL, name: walk, markers: {markers} }} }}
actors: {{ extra: {{ model: MODEL, animator: stride }} }}"
    );
    let mut crowd = Crowd::new(&timeline_fixtures::path("assets/character.glb"), &cast, WAVING)?;
    for (rate, actor) in (900..).zip(crowd.actors.clone()) {
        crowd.stage.set_clock_rate(actor, Speed::new(rate, 1000)?)?;
        crowd.play(actor);
    }
    // Their rates take them out of step.
    crowd.stage.advance(Time::from_secs(5));
    Ok(crowd)
}

pub fn footsteps() -> Result<(), Error> {
    const STEPS: usize = 10;
    let mut crowds =
        [walkers("[{ name: left, time: 0.1 }, { name: right, time: 0.6 }]")?, walkers("[]")?];
    let rounds = Rounds::run(|| {
        crowds.each_mut().map(|crowd| turn(STEPS, || (0..STEPS).for_each(|_| crowd.step())))
    });
    let (sides, ratio) =
        ((rounds.time(0) / 1e3, Some(rounds.time(1) / 1e3)), Some(rounds.ratio(0, 1)));
    let work = "200 walkers with footstep markers under timelines, beside none";
    println!("{}", Row { work, sides, unit: "µs", ratio, target: Target::AtMost(1.2) });
    Ok(())
}
