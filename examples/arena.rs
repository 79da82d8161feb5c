//! 200 fighters cast, interrupt and cancel for ten minutes, twice.
//!
//! One run is undisturbed, but for a hot reload of a patch halfway. The other keeps guessing its
//! inputs wrong and rolling back, and halfway is saved as JSON and loaded, patched, onto an empty
//! stage. Both come to the same bits.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use timeline_core::{EventKind, Time};
use timeline_tracks::scene::{Identity, Transform};
use timeline_tracks::sequence::Loader;
use timeline_tracks::stage::{Play, Save};
use timeline_tracks::tracks::audio::CueDriver;
use timeline_tracks::{Sequence, Stage};

#[cfg(test)]
#[path = "../tests/tests/allocations/counter.rs"]
mod counter;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const FIGHTERS: usize = 200;
const MINUTES: i64 = 10;
const WALL: f32 = 20.0;

/// How many ticks back a rollback can go.
const WINDOW: usize = 3;

const FIGHTER: &str = "
animations:
  breathe:
    loop: true
    channels: [{ node: root, property: scale, keys: [{ time: 0, value: [1, 1, 1] }, { time: 2, value: [1, 1.1, 1] }] }]
actors: { fighter: { nodes: [{ name: root }], animator: breathe } }";

const SLASH: &str = "
duration: 1.2
output_weight: { fade_out: 0.2 }
parameters: { damage: 10 }
actors: { me: { external: true }, foe: { external: true } }
tracks:
  - { type: custom, kind: hit, actor: foe, events: true, clips: [{ start: 0.4, duration: 0.1, data: $damage }] }
  - { type: audio, actor: me, clips: [{ event: swing, start: 0.3, duration: 0.4 }] }";

const FIREBALL: &str = "
origin: me
parameters: { damage: 10 }
actors: { me: { external: true }, foe: { external: true }, ball: { private: true } }
tracks:
  - { type: property, actor: ball, property: position, keys: [{ time: 0, value: [0, 1, 0] }, { time: 2, value: [0, 1, 9] }] }
  - { type: custom, kind: hit, actor: foe, events: true, clips: [{ start: 1.5, end: 2, data: $damage }] }";

const DASH: &str = "
output_weight: { fade_in: 0.1, fade_out: 0.1 }
parameters: { damage: 0 }
animations:
  dash:
    channels:
      - { node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 4] }] }
      - { node: root, property: rotation, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 10, 0] }] }
actors: { me: { external: true, nodes: [{ name: root }] }, foe: { external: true } }
tracks: [{ type: animation, actor: me, root_motion: root, clips: [{ animation: dash }] }]";

/// The fighter, and then the abilities. The patch makes a slash land later.
fn sequences(is_patched: bool) -> Outcome<Vec<Sequence>> {
    let slash = if is_patched { SLASH.replace("start: 0.4", "start: 0.7") } else { SLASH.into() };
    let files = [
        ("fighter.yaml", FIGHTER),
        ("slash.yaml", &slash),
        ("fireball.yaml", FIREBALL),
        ("dash.yaml", DASH),
    ];
    Ok(files
        .iter()
        .map(|(file, text)| Loader::new().load_contents(file, text))
        .collect::<Result<_, _>>()?)
}

/// The game's own state, which it saves and rolls back beside the stage's. It names things by identity.
#[derive(Clone, Debug, PartialEq)]
struct Score {
    damage: [i64; FIGHTERS],
    casting: [Option<Identity>; FIGHTERS],
    casts: u64,
    /// Of every event so far.
    digest: u64,
}

struct Game {
    stage: Stage,
    sequences: Vec<Sequence>,
    score: Score,
    ticks_a_second: i64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A stage counts its actors from 1, and the fighters come first.
fn fighter(number: usize) -> Identity {
    Identity::new((number % FIGHTERS) as u64 + 1)
}

fn empty_stage() -> Stage {
    let mut stage = Stage::new();
    stage.add_driver(CueDriver::default());
    stage
}

impl Game {
    fn new(ticks_a_second: i64) -> Outcome<Self> {
        let (mut stage, sequences) = (empty_stage(), sequences(false)?);
        for number in 0..FIGHTERS {
            let id = stage.spawn(sequences[0].actor("fighter").ok_or("there is no fighter")?)?;
            // Half of them have a character controller.
            stage.actor_mut(id)?.set_applies_root_motion(number % 2 == 0);
        }
        let score = Score { damage: [0; FIGHTERS], casting: [None; FIGHTERS], casts: 0, digest: 0 };
        Ok(Self { stage, sequences, score, ticks_a_second })
    }

    /// One tick, with the inputs that follow from `seed`.
    fn tick(&mut self, seed: u64) -> Outcome {
        let mut random = seed;
        for number in 0..FIGHTERS {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            // Each presses something every five seconds or so.
            if (random >> 33).is_multiple_of(5 * self.ticks_a_second as u64) {
                self.press(number, hash(random) as usize)?;
            }
        }
        self.stage.advance(Time::from_flicks(Time::FLICKS_PER_SECOND / self.ticks_a_second));
        self.move_controllers()?;
        self.take_events();
        Ok(())
    }

    fn press(&mut self, number: usize, choice: usize) -> Outcome {
        let current =
            self.score.casting[number].take().and_then(|it| self.stage.player_id(it).ok());
        // Now and then an ability is left to play on beneath the next.
        if let Some(current) = current.filter(|_| !choice.is_multiple_of(17)) {
            self.stage.director_mut(current)?.stop();
        }
        let Some(ability) = self.sequences.get(1 + choice % 4) else { return Ok(()) };
        let [me, foe] = [number, choice / 4]
            .map(|it| self.stage.scene().identified(fighter(it)).ok_or("a fighter is missing"));
        let play = Play::new().bind("me", me?).bind("foe", foe?).set("damage", (choice % 9) as f64);
        let id = self.stage.play_with(ability, &play.remove_when_done())?;
        self.score.casting[number] = Some(self.stage.player(id)?.identity());
        self.score.casts += 1;
        Ok(())
    }

    fn move_controllers(&mut self) -> Outcome {
        for number in (1..FIGHTERS).step_by(2) {
            let actor = self.stage.actor(fighter(number))?;
            let (delta, was) = (actor.root_delta(), actor.placement());
            if delta.translation.length_squared() > 0.0 {
                let position = (was.position + delta.translation).clamp_length_max(WALL);
                let rotation = (delta.rotation * was.rotation).normalize();
                self.stage.actor_mut(fighter(number))?.set_placement(Transform {
                    position,
                    rotation,
                    ..was
                });
            }
        }
        Ok(())
    }

    fn take_events(&mut self) {
        for event in self.stage.events() {
            let target = event.actor().and_then(|actor| self.stage.scene().identity(actor));
            if let (EventKind::Enter, Some(target), Some(damage)) =
                (event.kind(), target, event.payload().and_then(|it| it.as_f64()))
            {
                self.score.damage[target.get() as usize - 1] += damage as i64;
            }
            self.score.digest = hash((self.score.digest, event.kind(), event.clock(), target));
        }
        self.stage.drain_events();
        // A game would pass these to its sound engine.
        self.stage.driver_mut::<CueDriver>().map(CueDriver::drain);
    }

    fn reload_patch(&mut self) -> Outcome {
        self.sequences = sequences(true)?;
        let slashes =
            self.stage.players().filter(|it| it.sequence().is_some_and(|it| it.name() == "slash"));
        let mut slashes: Vec<_> = slashes.map(|it| (it.identity(), it.id())).collect();
        slashes.sort_unstable();
        Ok(slashes.into_iter().try_for_each(|(_, id)| self.stage.reload(id, &self.sequences[1]))?)
    }

    /// Returns how many things had to be adapted.
    fn save_patch_and_load(&mut self) -> Outcome<usize> {
        let file = timeline_tracks::serde_json::to_string(&self.stage.save())?;
        (self.stage, self.sequences) = (empty_stage(), sequences(true)?);
        let restored =
            self.stage.restore_with(&timeline_tracks::serde_json::from_str(&file)?, |wanted| {
                self.sequences
                    .iter()
                    .find(|it| it.name() == wanted.name())
                    .cloned()
                    .ok_or("it is unknown")
            })?;
        Ok(restored.adaptations().len())
    }
}

/// Plays both runs, compares them after each minute, and then calls `each_minute`.
fn run(ticks_a_second: i64, mut each_minute: impl FnMut()) -> Outcome<String> {
    let (mut calm, mut shaken) = (Game::new(ticks_a_second)?, Game::new(ticks_a_second)?);
    let (mut save, mut rollbacks, mut adaptations) = (Save::default(), 0, 0);
    for minute in 0..MINUTES {
        if minute == MINUTES / 2 {
            calm.reload_patch()?;
            adaptations = shaken.save_patch_and_load()?;
        }
        for tick in (0..60 * ticks_a_second).map(|tick| hash((minute, tick))) {
            if tick.is_multiple_of(16) {
                let score = shaken.score.clone();
                shaken.stage.save_into(&mut save);
                (0..=tick / 16 % WINDOW as u64)
                    .try_for_each(|guess| shaken.tick(hash((tick, guess))))?;
                shaken.stage.roll_back(&save)?;
                (shaken.score, rollbacks) = (score, rollbacks + 1);
            }
            calm.tick(tick)?;
            shaken.tick(tick)?;
        }
        let poses = |game: &Game| {
            let actors = (0..FIGHTERS).filter_map(|it| game.stage.actor(fighter(it)).ok());
            Vec::from_iter(actors.map(|actor| (actor.placement(), actor.matrices().to_vec())))
        };
        if calm.score != shaken.score
            || poses(&calm) != poses(&shaken)
            || calm.stage.save() != shaken.stage.save()
        {
            return Err(format!("the runs differ after minute {}", minute + 1).into());
        }
        each_minute();
    }
    let (casts, damage) = (calm.score.casts, calm.score.damage.iter().sum::<i64>());
    Ok(format!(
        "{casts} casts, {damage} damage, {rollbacks} rollbacks, {adaptations} adaptations: the runs agree"
    ))
}

fn main() -> Outcome {
    println!("{}", run(60, || ())?);
    Ok(())
}

/// It takes few ticks a second, so that it is quick without optimisation.
#[test]
fn a_run_with_rollbacks_a_save_and_a_patch_matches_an_undisturbed_one_in_flat_memory() {
    let mut held = Vec::with_capacity(MINUTES as usize);
    let report = run(2, || held.push(counter::bytes_held())).unwrap();
    println!("{report}\n{held:?}");
    let counts = report.split(", ").map(|it| it.split(' ').next().unwrap().parse::<u64>().unwrap());
    assert!(counts.zip([10_000, 10_000, 50, 1]).all(|(count, least)| count >= least), "{report}");
    // What is playing at the end of a minute varies, but 9000 casts lie between these.
    let [early, late] = [&held[2..5], &held[7..]].map(|minutes| *minutes.iter().max().unwrap());
    assert!(late < early + early / 20, "{held:?}");
}
