//! Overlapping clips of one track that key the actor's own position, rotation or scale.

use std::sync::Arc;

use glam::{Quat, Vec3};
use timeline_core::timeline::{ActiveClip, Moment};
use timeline_core::{Clip, Time, Track};

use super::FoldContext;
use crate::scene::{Pose, Transform, rotation};
use crate::tracks::animation::track::{Settings, last_source_time};
use crate::tracks::animation::{BoundClip, Placement};
use crate::tracks::past::arcs::Winding;

/// What an additive track adds before it has a clip.
const NO_DIFFERENCE: Transform = Transform::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO);

pub(super) struct Keyed {
    settings: Arc<Settings>,
    /// With their places on the track, in order.
    clips: Vec<(usize, Arc<BoundClip>)>,
    /// For each end of a clip, in order: what the clips so far have left, and for each of its three
    /// parts when the clip that left it ended.
    left: Vec<(Time, Transform, [Time; 3])>,
    end: Time,
}

impl Keyed {
    pub(super) fn new(
        track: &Track,
        settings: &Arc<Settings>,
        mut clips: Vec<(usize, Arc<BoundClip>)>,
        spare: &mut Pose,
    ) -> Self {
        let end_of = |place: usize| track.clips()[place].active_span().end;
        clips.sort_by_key(|(place, _)| end_of(*place));
        let end = clips.last().map_or(Time::ZERO, |(place, _)| end_of(*place));
        let mut keyed =
            Self { settings: settings.clone(), clips: Vec::new(), left: Vec::new(), end };
        let (mut so_far, mut ends) = (Transform::IDENTITY, [Time::MIN; 3]);
        for (place, bound) in clips.iter().filter(|(place, _)| end_of(*place) < Time::MAX) {
            let (last, parts) =
                keyed.sample(bound, last_source_time(&track.clips()[*place]), spare);
            so_far = mix_parts(so_far, last, parts.map(f32::from), Winding::default());
            ends =
                std::array::from_fn(|part| if parts[part] { end_of(*place) } else { ends[part] });
            keyed.left.push((end_of(*place), so_far, ends));
        }
        clips.sort_by_key(|(place, _)| *place);
        Self { clips, ..keyed }
    }

    /// Whether its clips that come to an end key the position, the rotation and the scale.
    pub(super) fn parts(&self) -> [bool; 3] {
        self.left.last().map_or([false; 3], |(.., ends)| ends.map(|end| end > Time::MIN))
    }

    pub(super) fn keeps(&self) -> bool {
        self.settings.placement == Placement::Keep
    }

    /// Whether it leaves only a share of its turn, because of its track's weight.
    pub(super) fn ends_scaled(&self) -> bool {
        let weight = self.settings.weight_at(self.end);
        self.keeps() && weight > 0.0 && weight < 1.0
    }

    pub(super) fn apply(
        &self,
        track: &Track,
        moment: &Moment,
        beneath: Transform,
        context: FoldContext,
    ) -> Transform {
        let spare = &mut *context.spare.borrow_mut();
        let (time, additive) = (moment.time(), self.settings.layer.is_additive());
        let keeps = self.keeps();
        let framed =
            |value: Transform| if additive { value } else { context.frame.compose(&value) };
        let start = if additive { NO_DIFFERENCE } else { beneath };

        let is_on_leg =
            |end: Time| end > context.since || (context.since, end) == (Time::ZERO, Time::ZERO);
        // A clip that goes on beyond a leap is left to the next leg, so that it is not applied twice.
        let goes_on =
            |clip: &Clip| context.landing.is_some_and(|to| clip.active_span().contains(&to));
        let ends_here = |it: &ActiveClip| time >= it.clip().active_span().end && goes_on(it.clip());
        let is_replayed =
            context.landing.is_some() && track.clips_at(moment).any(|it| ends_here(&it));
        let ended =
            self.left.partition_point(|(end, ..)| *end < time || (*end == time && !is_replayed));
        let under =
            self.left[..ended].last().filter(|_| keeps).map_or(start, |&(_, left, ends)| {
                let shares = ends.map(|end| is_on_leg(end).into());
                mix_parts(start, framed(left), shares, Winding::default())
            });

        let (mut mixed, mut totals, mut covered) = (under, [0.0f32; 3], [0.0f32; 3]);
        for active in track.clips_at(moment).take_while(|_| time <= self.end) {
            let clip = active.clip();
            let Ok(found) = self.clips.binary_search_by_key(&active.port(), |(place, _)| *place)
            else {
                continue;
            };
            let end = clip.active_span().end;
            if (keeps && time >= end) || !is_on_leg(end) || goes_on(clip) {
                continue;
            }
            // Under `keep` a clip that has eased out still counts, if no other does.
            let weight = active.weight().max(f32::MIN_POSITIVE);
            let cover = if keeps {
                clip.ease_in().rising(time - clip.start()) as f32
            } else {
                active.weight()
            };
            let (value, parts) = self.sample(&self.clips[found].1, active.source_time(), spare);
            let mut shares = [0.0; 3];
            for part in (0..3).filter(|&part| parts[part]) {
                totals[part] += weight;
                covered[part] += cover;
                shares[part] = weight / totals[part];
            }
            let value = framed(value);
            let winding = context.winding(2 + found, [mixed.rotation, value.rotation], shares[1]);
            mixed = mix_parts(mixed, value, shares, winding);
        }
        let covered = covered.map(|cover| cover.min(1.0));
        let weight = self.settings.weight_at(time.min(self.end)) * context.rise;
        let fall = if keeps { 1.0 } else { context.fall };
        // Under `restore` the eases go by the shorter arc from what the weight has left of the
        // turn, so that they end where the actor began, however often it has turned round.
        let is_weighed_first = !keeps && weight < 1.0 && totals[1] > 0.0;
        let turned = if is_weighed_first {
            let turns = [under.rotation, mixed.rotation];
            context.winding(usize::MAX, turns, weight).slerp(turns[0], turns[1], weight)
        } else {
            mixed.rotation
        };
        let winding = context.winding(1, [under.rotation, turned], covered[1]);
        let whole = mix_parts(under, Transform { rotation: turned, ..mixed }, covered, winding);
        let (amount, turn) = (weight * fall, if is_weighed_first { fall } else { weight * fall });
        let is_turning = totals[1] > 0.0 || whole.rotation != start.rotation;
        let winding =
            is_turning.then(|| context.winding(0, [start.rotation, whole.rotation], turn));
        let result = Transform {
            rotation: winding.unwrap_or_default().mix(&start, &whole, turn).rotation,
            ..start.mix(&whole, amount)
        };
        if !additive {
            return result;
        }
        let turned = rotation::multiply(beneath.rotation, result.rotation);
        Transform::new(beneath.position + result.position, turned, beneath.scale + result.scale)
    }

    /// A clip's placement, or on an additive track its difference from its first frame.
    /// With it comes whether the clip keys the position, the rotation and the scale.
    fn sample(&self, clip: &BoundClip, time: Time, spare: &mut Pose) -> (Transform, [bool; 3]) {
        let parts = clip.drives_placement(spare.rig());
        let mut at = |time| {
            spare.set_placement(Transform::IDENTITY);
            clip.sample(time, spare);
            spare.placement()
        };
        let mut value = at(time);
        if self.settings.layer.is_additive() {
            let first = at(Time::ZERO);
            let turn = rotation::multiply(first.rotation.conjugate(), value.rotation);
            value =
                Transform::new(value.position - first.position, turn, value.scale - first.scale);
        }
        (value, parts)
    }
}

fn mix_parts(
    from: Transform,
    to: Transform,
    [position, turn, scale]: [f32; 3],
    winding: Winding,
) -> Transform {
    let lerp = |a: Vec3, b: Vec3, share: f32| if share == 1.0 { b } else { a + (b - a) * share };
    Transform::new(
        lerp(from.position, to.position, position),
        winding.slerp(from.rotation, to.rotation, turn),
        lerp(from.scale, to.scale, scale),
    )
}
