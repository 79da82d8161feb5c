//! Where a camera stands to frame one actor, several, or one over another's shoulder.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use timeline_core::Time;

use super::set::FilmSet;
use crate::scene::{ActorId, rotation};

/// A head may stray by about this share of the picture's height before the camera goes with it.
const SLACK: f32 = 0.12;
/// The picture's size over the subject's, in a full shot of one that does not stand upright.
const BOX_MARGIN: f32 = 1.35;
/// How far from the middle of the picture a subject is, seen over a shoulder.
const ASIDE: f32 = 0.3;
/// The radians that a camera goes round, at most, only to keep a shoulder at the edge of the picture.
const WIDEST_FOR_ROOM: f32 = 0.5;

/// How much of a subject is shown.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ShotSize")]
pub(super) enum Size {
    /// The head and the shoulders.
    Close,
    /// From the hips up.
    Medium,
    /// From head to foot.
    Full,
    /// The whole body, and its surroundings.
    Wide,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Framing {
    pub size: Size,
    /// Over a shoulder: 1 if that is on the left of the picture, and −1 if on the right.
    pub side: Option<f32>,
    /// In radians.
    pub angle: f32,
    pub height: f32,
}

/// A placed camera, and what it aims at.
pub(super) struct Framed {
    pub position: Vec3,
    pub point: Vec3,
    /// Where that falls in the picture, from −1 to 1.
    pub screen: Vec2,
    /// The tangent of half its field of view.
    pub spread: f32,
}

/// One actor as it stands now, in the world.
#[derive(Clone, Copy)]
struct Figure {
    /// What is aimed at.
    focus: Vec3,
    /// The heights that are to be at the bottom of the picture and at its top.
    span: [f32; 2],
    /// How far to either side of the focus the picture must reach.
    reach: f32,
    head_radius: f32,
    /// If all of its box has to be in the picture: how much nearer than the focus a corner can be, and
    /// how far the box can sway.
    corner: Option<[f32; 2]>,
    girth: f32,
    floor: f32,
    height: f32,
    front: Vec3,
}

impl Figure {
    fn of(id: ActorId, size: Size, damping: Time, set: &mut FilmSet) -> Option<Self> {
        let (body, placement, actor) =
            (set.body(id)?, set.lagging(id, damping)?, set.scene.get(id)?);
        let ([floor, top], is_near) = (body.span, matches!(size, Size::Close | Size::Medium));
        let height = top - floor;
        let about = |middle: f32, share: f32| {
            [middle - height * share / 2.0, middle + height * share / 2.0]
        };
        let (focus, span, reach) = match (body.upright, size) {
            (Some(it), Size::Close) => {
                let chin = top - it.head_height;
                let bottom = chin - (0.13 * (chin - floor)).max(0.3 * it.head_height);
                (body.focus, [bottom, top + 0.13 * (top - bottom)], 0.8 * it.head_height)
            }
            (Some(it), Size::Medium) => {
                (body.focus, [it.waist, top + 0.13 * (top - it.waist)], 1.3 * body.girth)
            }
            (Some(_), Size::Full) => (body.focus, about(body.middle.y, 1.26), 1.6 * body.girth),
            (Some(_), Size::Wide) => {
                (body.focus, about(body.middle.y + 0.25 * height, 2.6), 2.5 * body.girth)
            }
            (None, Size::Close) => (body.focus, about(body.focus.y, 0.6), 0.5 * body.girth),
            (None, Size::Medium) => (body.focus, about(body.focus.y, 0.95), 0.9 * body.girth),
            (None, Size::Full) => {
                (body.middle, about(body.middle.y, BOX_MARGIN), BOX_MARGIN * body.girth)
            }
            (None, Size::Wide) => (body.middle, about(body.middle.y, 2.8), 2.8 * body.girth),
        };
        let carried = body.carried(actor.pose());
        // The camera ignores a nod or a breath, and goes all the way with a bow or a fall.
        let strayed = body.head.map_or(Vec3::ZERO, |(head, at)| {
            actor.pose().model(head).transform_point(at) - body.focus - carried
        });
        let slack = SLACK * (span[1] - span[0]);
        let strayed =
            strayed * (strayed.length_squared() / (strayed.length_squared() + slack * slack));
        let strayed = if is_near {
            strayed
        } else {
            Vec3::new(strayed.x / 2.0, strayed.y.max(0.0), strayed.z / 2.0)
        };
        let (scale, point) =
            (placement.scale.abs(), placement.transform_point(focus + strayed + carried));
        let across = scale.x.max(scale.z);
        let front =
            rotation::rotate(placement.rotation, body.front * placement.signs()).with_y(0.0);
        Some(Self {
            focus: point,
            span: span.map(|y| point.y + (y - focus.y) * scale.y),
            reach: reach * across,
            head_radius: body.upright.map_or(body.girth, |it| 0.55 * it.head_height) * across,
            corner: (body.upright.is_none() && size == Size::Full)
                .then(|| [body.radius * across, body.sway() * scale.max_element()]),
            girth: body.girth * across,
            floor: placement.position.y + (floor + carried.y) * scale.y,
            height: height * scale.y,
            front: front.normalize_or(Vec3::Z),
        })
    }
}

impl Framing {
    /// `actors` are the subjects, and then whose shoulder it looks past. `None` if every subject has gone.
    pub fn solve(
        &self,
        actors: &[Option<ActorId>],
        damping: Time,
        [spread, aspect]: [f32; 2],
        set: &mut FilmSet,
    ) -> Option<Framed> {
        let (subjects, over) = actors.split_at(actors.len() - usize::from(self.side.is_some()));
        let mut figure = |id: &Option<ActorId>| Figure::of((*id)?, self.size, damping, set);
        let figures: smallvec::SmallVec<[Figure; 8]> =
            subjects.iter().filter_map(&mut figure).collect();
        let (first, over) = (*figures.first()?, over.first().and_then(figure).zip(self.side));
        let middle = figures.iter().map(|it| it.focus).sum::<Vec3>() / figures.len() as f32;
        let line =
            over.map(|(over, _)| (over.focus - middle).with_y(0.0).normalize_or(first.front));
        let base = line.unwrap_or_else(|| front_of(&figures));
        let toward = turned(base, self.angle);

        // The box around the subjects: across the picture, up it, and toward the camera.
        let right = Vec3::new(toward.z, 0.0, -toward.x);
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for figure in &figures {
            let (x, z) = ((figure.focus - middle).dot(right), (figure.focus - middle).dot(toward));
            min = min.min(Vec3::new(x - figure.reach, figure.span[0], z));
            max = max.max(Vec3::new(x + figure.reach, figure.span[1], z));
        }
        let half_height = ((max.y - min.y).max((max.x - min.x) / aspect) / 2.0).max(1e-6);
        let level = (min.y + max.y) / 2.0;
        let point = match figures.len() {
            1 => first.focus,
            _ => (middle + right * (min.x + max.x) / 2.0).with_y(level),
        };
        // A face is nearer than the middle of its head.
        let distance = half_height / spread + max.z + 0.5 * first.head_radius;
        // Through a wide lens, the near corner of a box looks much larger than its middle.
        let distance = first.corner.map_or(distance, |[depth, sway]| {
            distance.max((half_height / BOX_MARGIN + sway) / spread + max.z + depth)
        });
        let mut screen = Vec2::new(0.0, (point.y - level) / half_height);
        let (mut place, mut eye, mut spread) = (toward * distance, level, spread);
        if let Some((over, side)) = over {
            let gap = (over.focus - point).with_y(0.0).length().max(1e-3);
            let behind = distance.max(gap + 0.5 * over.height + 2.5 * over.head_radius);
            eye += (over.focus.y - point.y) * (0.6 * behind / gap).min(1.0);
            let clear = 1.1 * first.head_radius + (max.x - min.x) / 2.0 - first.reach;
            let sight = point.y + (eye + self.height - point.y) * gap / behind;
            let [needed, roomy] = [clear, clear.max(0.75 * half_height * aspect)]
                .map(|it| least_angle(&over, sight, [gap, behind], it));
            let least = needed.max(roomy.min(WIDEST_FOR_ROOM));
            let angle = if self.angle.abs() > least { self.angle } else { side * least };
            // From behind the shoulder it is too far away for its lens, so it zooms in.
            (place, spread, screen.x) =
                (turned(base, angle) * behind, spread * distance / behind, side * ASIDE);
        }
        let eye = eye.max(first.floor + 0.15 * first.height) + self.height;
        // From higher or lower it comes nearer, so that the subject stays the same size.
        let nearer = (1.0 - (eye - level) * (eye - level) / place.length_squared()).max(0.1).sqrt();
        let place = if over.is_some() { place } else { place * nearer };
        Some(Framed { position: (point + place).with_y(eye), point, screen, spread })
    }
}

/// The way that a group faces. If they face one another, it is the side from which the first is on the left.
fn front_of(figures: &[Figure]) -> Vec3 {
    let (first, last) = (&figures[0], &figures[figures.len() - 1]);
    let along = (last.focus - first.focus).with_y(0.0).normalize_or_zero();
    let shared = figures.iter().map(|it| it.front).sum::<Vec3>() / figures.len() as f32;
    let agreement = ((shared.length() - 0.3) / 0.5).clamp(0.0, 1.0);
    let side = Vec3::new(-along.z, 0.0, along.x);
    // From their front, those who stand in file would hide one another.
    let in_file = ((shared.normalize_or_zero().dot(along).abs() - 0.8) / 0.18).clamp(0.0, 1.0);
    let agreement = agreement * (1.0 - 0.65 * in_file);
    (side * (1.0 - agreement) + shared * agreement).normalize_or(first.front)
}

/// The least angle from the line to `over` at which a camera `behind` metres from the subject sees
/// `clear` metres to that side of it. `sight` is the height at which it looks past `over`.
fn least_angle(over: &Figure, sight: f32, [gap, behind]: [f32; 2], clear: f32) -> f32 {
    let below_the_chin = ((over.focus.y - 0.5 * over.head_radius - sight)
        / over.head_radius.max(1e-6))
    .clamp(0.0, 1.0);
    let width = over.head_radius + (over.girth - over.head_radius).max(0.0) * below_the_chin;
    let sine = (0..4).fold(0.0_f32, |sine, _| {
        let depth = 1.0 - gap * (1.0 - sine * sine).sqrt() / behind;
        ((width + clear * depth) / gap).min(0.94)
    });
    libm::asinf(sine)
}

fn turned(direction: Vec3, angle: f32) -> Vec3 {
    rotation::rotate(rotation::from_yaw(angle.into()), direction)
}
