//! Measures how far a looping animation carries a rig: by its travel, or else by its feet.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use timeline_core::Time;

use crate::scene::humanoid::{Humanoid, Role, Side};
use crate::scene::{Pose, Rig};
use crate::tracks::animation::{
    AnimationClip, AnimationMarker, BoundClip, Channel, ChannelProperty, Keys,
};

/// Into how many equal parts a cycle is cut.
const PARTS: usize = 120;
/// A foot is on the ground in this lowest share of the height that it covers.
const CONTACT: f32 = 0.12;
/// A gait that covers less than this share of the rig's size in a cycle stands still.
const STILL: f32 = 0.03;
/// How many rigs' measurements are kept. Each may keep its rig alive, so they are limited by count.
const MOST_RIGS: usize = 16;

/// An animation that moves use as a gait.
pub(in crate::tracks::animation) struct Gait {
    clip: Arc<AnimationClip>,
    measured: Mutex<Vec<(u64, Arc<MeasuredGait>)>>,
}

/// A gait on one rig. Its lengths are in the actor's own units.
pub(in crate::tracks::animation) struct MeasuredGait {
    pub clip: Arc<BoundClip>,
    /// For a gait that travels: a clip which, added at [`COUNTER_LEAD`](Self::COUNTER_LEAD) past the
    /// gait's time, takes its steady travel out. Its sway stays, so its feet stay put.
    pub counter: Option<Arc<BoundClip>>,
    /// The way that it goes, in the actor's frame. `None` if it stands still.
    pub direction: Option<Vec3>,
    pub period: Time,
    /// The distance covered by the start of each part, and by the end.
    distances: Vec<f64>,
    /// The distance at which the feet pass each other, where a move starts.
    passing: f64,
}

impl Gait {
    pub fn new(clip: Arc<AnimationClip>) -> Self {
        Self { clip, measured: Mutex::default() }
    }

    pub fn markers(&self) -> &[AnimationMarker] {
        self.clip.markers()
    }

    pub fn on(&self, rig: &Arc<Rig>) -> Arc<MeasuredGait> {
        let mut all = self.measured.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = all.iter().find(|(id, _)| *id == rig.id()) {
            return known.clone();
        } else if all.len() == MOST_RIGS {
            all.remove(0);
        }
        let gait = Arc::new(MeasuredGait::new(&self.clip, rig));
        all.push((rig.id(), gait.clone()));
        gait
    }
}

impl MeasuredGait {
    pub const COUNTER_LEAD: Time = Time::SECOND;

    fn new(animation: &AnimationClip, rig: &Arc<Rig>) -> Self {
        let (clip, period, rest) =
            (animation.bind_leniently(rig), animation.duration(), Pose::rest(rig));
        let sample = |part: usize| {
            let mut pose = rest.clone();
            clip.sample(Time::from_flicks(period.flicks() / PARTS as i64 * part as i64), &mut pose);
            pose
        };
        let poses: Vec<Pose> = (0..=PARTS).map(sample).collect();
        let roles = Humanoid::of(rig).unwrap_or_default();
        let (feet, size) = feet_and_size(&roles, &rest);
        let moved = |node: Option<usize>| {
            let [first, last] = [0, PARTS]
                .map(|it| node.map_or(poses[it].placement(), |node| poses[it].world(node)));
            (last.position - first.position).with_y(0.0)
        };
        let furthest = || {
            (0..rig.nodes().len())
                .max_by(|&a, &b| moved(Some(a)).length().total_cmp(&moved(Some(b)).length()))
        };
        let body = roles.node(Role::Hips).or_else(furthest);

        let travels = moved(body).length() > STILL * size;
        let steps = match travels {
            true => {
                Some((moved(body).normalize(), vec![moved(body).length() / PARTS as f32; PARTS]))
            }
            false => {
                steps_of_feet(&poses, &feet).filter(|it| it.1.iter().sum::<f32>() > STILL * size)
            }
        };
        let mut distances = vec![0.0];
        for &step in steps.iter().flat_map(|(_, steps)| steps) {
            distances.push(distances[distances.len() - 1] + f64::from(step));
        }
        let direction = steps.map(|(direction, _)| direction);
        let spread = |part: &usize| {
            let along = feet
                .iter()
                .map(|&it| poses[*part].world(it).position.dot(direction.unwrap_or_default()));
            along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
        };
        let passing = (0..distances.len()).min_by(|a, b| spread(a).total_cmp(&spread(b)));
        Self {
            counter: body.filter(|_| travels).and_then(|body| counter(&poses, body, period)),
            passing: distances[passing.unwrap_or(0)],
            clip,
            direction,
            period,
            distances,
        }
    }

    /// Its own speed, in the actor's units a second. `None` if it stands still.
    pub fn pace(&self) -> Option<f64> {
        self.direction.map(|_| self.distances[PARTS] / self.period.as_secs_f64())
    }

    /// The distance at which it comes to a time in its cycle, and the distance of a whole cycle.
    /// `None` if it stands still.
    pub fn distance_at(&self, time: Time) -> Option<(f64, f64)> {
        let stride = *self.distances.get(PARTS)?;
        let parts = time.as_secs_f64() / self.period.as_secs_f64() * PARTS as f64;
        let part = (parts as usize).min(PARTS - 1);
        let [start, end] = [self.distances[part], self.distances[part + 1]];
        Some((start + (end - start) * (parts - part as f64) - self.passing, stride))
    }

    /// The time in its cycle once it has covered a distance or, if it stands still, after `elapsed`.
    pub fn time_at(&self, distance: f64, elapsed: Time) -> Time {
        let Some(stride) = self.distances.get(PARTS) else { return elapsed.wrapped(self.period) };
        let distance = distance + self.passing;
        let within = distance - (distance / stride).floor() * stride;
        let part = self.distances[1..PARTS].partition_point(|&end| end <= within);
        let [start, end] = [self.distances[part], self.distances[part + 1]];
        let share = (part as f64 + (within - start) / (end - start)) / PARTS as f64;
        Time::from_secs_f64(self.period.as_secs_f64() * share)
    }
}

/// The nodes that may touch the ground, and the skeleton's height or length.
fn feet_and_size(roles: &Humanoid, rest: &Pose) -> (Vec<usize>, f32) {
    let body = (0..).zip(rest.rig().skeleton()).filter(|(_, is_part)| *is_part);
    let places: Vec<(usize, Vec3)> =
        body.map(|(node, _)| (node, rest.model(node).position)).collect();
    let min = places.iter().map(|it| it.1).fold(Vec3::MAX, Vec3::min);
    let max = places.iter().map(|it| it.1).fold(Vec3::MIN, Vec3::max);
    let named = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
    let mut feet: Vec<usize> = named.filter_map(|role| roles.node(role)).collect();
    if feet.len() < 2 {
        let low = places.iter().filter(|(_, place)| place.y <= min.y + 0.2 * (max.y - min.y));
        feet = low.map(|(node, _)| *node).take(64).collect();
    }
    (feet, (max - min).max_element().max(0.0))
}

/// The way that a gait in place goes, and how far in each part: the opposite of what its planted feet do.
fn steps_of_feet(poses: &[Pose], feet: &[usize]) -> Option<(Vec3, Vec<f32>)> {
    // Each time that a foot is down: the part, how firmly from 0 to 1, and the step that it gives.
    let mut contacts = Vec::new();
    for &foot in feet {
        let track: Vec<Vec3> = poses.iter().map(|pose| pose.world(foot).position).collect();
        let heights = || track.iter().map(|it| it.y);
        let (lowest, highest) =
            (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        for (part, ends) in track.windows(2).enumerate() {
            let firmness =
                1.0 - (ends[0].y.max(ends[1].y) - lowest) / (CONTACT * (highest - lowest));
            contacts.extend(
                (firmness > 0.0).then(|| (part, firmness, (ends[0] - ends[1]).with_y(0.0))),
            );
        }
    }
    let median = |axis: Vec3| {
        let mut steps: Vec<f32> =
            contacts.iter().filter(|it| it.1 > 0.5).map(|(.., step)| step.dot(axis)).collect();
        steps.sort_by(f32::total_cmp);
        steps.get(steps.len() / 2).copied().unwrap_or(0.0)
    };
    let direction = Vec3::new(median(Vec3::X), 0.0, median(Vec3::Z)).try_normalize()?;
    // Feet that splay a little do not mean that the body goes askew.
    let axis = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
        .into_iter()
        .find(|it| it.dot(direction) > 0.94);
    let (direction, mut sums) = (axis.unwrap_or(direction), [(0.0, 0.0); PARTS]);
    let usual = Some(median(direction)).filter(|it| *it > 0.0)?;
    for &(part, firmness, step) in &contacts {
        // A foot that scuffs forward, or flicks back, is not bearing the body.
        if (0.4 * usual..2.5 * usual).contains(&step.dot(direction)) {
            let weight = (firmness * firmness) * (firmness * firmness);
            sums[part] = (sums[part].0 + step.dot(direction) * weight, sums[part].1 + weight);
        }
    }
    let steps = sums.iter().map(|&(sum, weight): &(f32, f32)| {
        // A foot that is only near the ground is landing or leaving, and says little.
        let trust = ((weight - 0.5) / 0.4).clamp(0.0, 1.0);
        usual + (sum / weight.max(1e-6) - usual) * trust
    });
    Some((direction, steps.collect()))
}

/// The clip that cancels each node's drift over a cycle, and brings the `body` back over its rest position.
fn counter(poses: &[Pose], body: usize, period: Time) -> Option<Arc<BoundClip>> {
    let (first, last, rig) = (&poses[0], &poses[PARTS], poses[0].rig());
    let drift = |node: usize| last.local(node).position - first.local(node).position;
    let drifts = |node: &usize| drift(*node).length() > 1e-6;
    let carrier = std::iter::once(body).chain(rig.ancestors(body)).filter(drifts).last()?;
    let travel = last.model(body).position - first.model(body).position;
    let places = poses
        .iter()
        .enumerate()
        .map(|(part, it)| it.model(body).position - travel * (part as f32 / PARTS as f32));
    let astray = (places.sum::<Vec3>() / poses.len() as f32 - Pose::rest(rig).model(body).position)
        .with_y(0.0);
    let parent = rig.nodes()[carrier].parent().map(|it| first.model(it)).unwrap_or_default();
    let astray = parent.inverse_transform_point(parent.position + astray);

    let (mut clip, lead) = (AnimationClip::builder("in place"), MeasuredGait::COUNTER_LEAD);
    clip.rig(rig);
    for node in (0..rig.nodes().len()).filter(drifts) {
        let start = if node == carrier { -astray } else { Vec3::ZERO };
        let values = [Vec3::ZERO, start, start - drift(node)].map(|it| it.to_array());
        let times = [0.0, lead.as_secs_f32(), (lead + period).as_secs_f32()];
        let keys = Keys::linear(times, values.as_flattened());
        clip.channel(Channel::new(node, ChannelProperty::Position, keys));
    }
    Some(clip.build().ok()?.bind_leniently(rig))
}
