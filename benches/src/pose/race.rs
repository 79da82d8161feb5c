//! One workload, set up on a stage and for the baseline.

use std::hint::black_box;
use std::sync::Arc;

use timeline_core::Time;
use timeline_tracks::glam::Mat4;
use timeline_tracks::scene::{Actor, ActorId, Transform};
use timeline_tracks::stage::{Play, PlayerId, Stage};

use super::{Workload, baseline};
use crate::Error;

const FRAME: Time = Time::from_flicks(Time::FLICKS_PER_SECOND / 60);
const LAP: Time = Time::from_secs(4);

/// Both sides of a comparison. After the same count of frames they show the same poses.
pub struct Race {
    ours: Ours,
    baseline: Baseline,
}

struct Ours {
    stage: Stage,
    characters: Vec<(ActorId, PlayerId)>,
    seeks: Option<RandomTimes>,
}

struct Baseline {
    clips: Arc<[baseline::Clip; 2]>,
    animator: Option<Arc<baseline::Clip>>,
    order: Vec<(usize, Option<usize>)>,
    rest: Vec<Transform>,
    poses: [Vec<Transform>; 3],
    /// Each character's playhead and matrices.
    characters: Vec<(Time, Vec<Mat4>)>,
    clock: Time,
    seeks: Option<RandomTimes>,
}

/// Times within a lap, by xorshift.
#[derive(Clone)]
struct RandomTimes(u64);

impl RandomTimes {
    fn next(&mut self) -> Time {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        Time::from_flicks((self.0 % LAP.flicks() as u64) as i64)
    }
}

impl Race {
    /// What [`largest_difference`](Self::largest_difference) must stay under.
    pub const TOLERANCE: f32 = 1e-4;

    /// Gives each character an actor and a director of its own, at a random phase.
    ///
    /// # Errors
    /// The stage refused the sequence.
    pub fn new(workload: &Workload) -> Result<Self, Error> {
        let (rig, mut random) = (&workload.rig, RandomTimes(0x9E37_79B9_7F4A_7C15));
        let phases: Vec<Time> = (0..workload.characters).map(|_| random.next()).collect();
        let seeks = workload.seeks.then_some(random);
        let hero = workload.sequence.actor("hero").ok_or("the sequence has no hero")?;

        let (mut stage, mut characters) = (Stage::new(), Vec::new());
        for &phase in &phases {
            let actor = stage.spawn(hero)?;
            let player = stage.play_with(&workload.sequence, &Play::new().bind("hero", actor))?;
            stage.director_mut(player)?.seek(phase);
            characters.push((actor, player));
        }
        let rest: Vec<Transform> = rig.nodes().iter().map(|node| node.rest()).collect();
        let baseline = Baseline {
            clips: workload.clips.clone(),
            animator: workload.animator.clone(),
            order: rig.parents_first().map(|node| (node, rig.nodes()[node].parent())).collect(),
            poses: [rest.clone(), rest.clone(), rest.clone()],
            characters: phases
                .iter()
                .map(|&phase| (phase, vec![Mat4::IDENTITY; rest.len()]))
                .collect(),
            rest,
            clock: Time::ZERO,
            seeks: seeks.clone(),
        };
        Ok(Self { ours: Ours { stage, characters, seeks }, baseline })
    }

    /// How many characters each side poses in a frame.
    pub fn characters(&self) -> usize {
        self.ours.characters.len()
    }

    /// Where each character's playhead is on the stage, in seconds.
    pub fn playheads(&self) -> Vec<f64> {
        let directors = self.ours.characters.iter().map(|(_, id)| self.ours.stage.director(*id));
        directors.flatten().map(|director| director.time().as_secs_f64()).collect()
    }

    /// One character's matrices on the stage.
    pub fn matrices(&self, character: usize) -> &[Mat4] {
        self.ours.stage.scene().get(self.ours.characters[character].0).map_or(&[], Actor::matrices)
    }

    /// Lets the stage use this many threads. The baseline keeps to one.
    pub fn set_threads(&mut self, threads: usize) {
        self.ours.stage.set_threads(threads);
    }

    /// Steps the stage.
    pub fn run_ours(&mut self, frames: usize) {
        let Ours { stage, characters, seeks } = &mut self.ours;
        for _ in 0..frames {
            if let Some(random) = seeks {
                for (_, player) in &*characters {
                    stage.director_mut(*player).expect("no player is removed").seek(random.next());
                }
            }
            stage.advance(FRAME);
            stage.drain_events().for_each(drop);
            black_box(stage.scene());
        }
    }

    /// Steps the baseline.
    pub fn run_baseline(&mut self, frames: usize) {
        for _ in 0..frames {
            self.baseline.step();
            black_box(&self.baseline.characters);
        }
    }

    /// The largest difference between the two sides' matrices, over their largest entry.
    pub fn largest_difference(&self) -> f32 {
        let (mut difference, mut size) = (0.0f32, 1.0f32);
        for ((actor, _), (_, expected)) in
            self.ours.characters.iter().zip(&self.baseline.characters)
        {
            let Some(actor) = self.ours.stage.scene().get(*actor) else { return f32::INFINITY };
            for (found, expected) in actor.matrices().iter().zip(expected) {
                for (found, expected) in
                    found.to_cols_array().into_iter().zip(expected.to_cols_array())
                {
                    let apart =
                        if found.is_finite() { (found - expected).abs() } else { f32::INFINITY };
                    (difference, size) = (difference.max(apart), size.max(expected.abs()));
                }
            }
        }
        difference / size
    }
}

impl Baseline {
    fn step(&mut self) {
        self.clock += FRAME;
        let [a, b, beneath] = &mut self.poses;
        for (time, matrices) in &mut self.characters {
            *time = (self.seeks.as_mut().map_or(*time, RandomTimes::next) + FRAME).wrapped(LAP);
            let pose = if let Some(idle) = &self.animator {
                beneath.copy_from_slice(&self.rest);
                idle.sample(self.clock, beneath);
                a.copy_from_slice(beneath);
                b.copy_from_slice(beneath);
                self.clips[0].sample(*time, a);
                self.clips[1].sample(*time, b);
                baseline::blend(a, b, time.fraction_of(LAP) as f32);
                baseline::blend(beneath, a, 0.5);
                &*beneath
            } else {
                self.clips[0].sample(*time, a);
                self.clips[1].sample(*time, b);
                baseline::blend(a, b, 0.7);
                &*a
            };
            baseline::local_to_model(&self.order, pose, matrices);
        }
    }
}
