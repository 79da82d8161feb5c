//! The paths that Cinemachine's dollies and carts ride.

use glam::{DMat3, DQuat, DVec3};

use super::actors::Actor;
use super::asset::Data;
use super::curve::{self, Key};
use super::scene::{Id, Scene};
use super::{class, space};
use crate::document::Value;

/// What the curve for a rider's place on its path is called, in versions 2 and 3.
const ATTRIBUTES: [&str; 5] = [
    "m_PathPosition",
    "m_Position",
    "m_SplineSettings.Position",
    "CameraPosition",
    "SplinePosition",
];
/// The chords by which an arc's length is measured.
const CHORDS: usize = 64;
/// How far the keys may stray from the path, in metres.
const TOLERANCE: f64 = 0.002;

/// How a place on a path is counted.
#[derive(Clone, Copy)]
enum Units {
    Knots,
    Metres,
    /// From 0 to 1, by distance.
    Share,
}

/// A path in the world, in Unity's space.
struct Path {
    /// The control points of cubic Bézier arcs. There is at least one.
    arcs: Vec<[DVec3; 4]>,
    is_closed: bool,
    /// The distance to its start, and to the end of each chord.
    distances: Vec<f64>,
}

fn vector(value: &Value) -> DVec3 {
    space::vector(value).as_dvec3()
}

/// The handles of the spline through `points` that has no jump in its curvature.
fn smooth_handles(points: &[DVec3], is_closed: bool) -> Vec<DVec3> {
    let (count, mut handles) = (points.len(), vec![DVec3::ZERO; points.len()]);
    // Each round at least halves the error.
    for index in (0..24).flat_map(|_| 0..count) {
        let (before, after) = ((index + count - 1) % count, (index + 1) % count);
        handles[index] = match (is_closed, index) {
            (false, 0) => (points[after] - points[index] - handles[after]) / 2.0,
            (false, _) if after == 0 => (points[index] - points[before] - handles[before]) / 2.0,
            _ => (points[after] - points[before] - handles[before] - handles[after]) / 4.0,
        };
    }
    handles
}

/// Each knot's point with its handles, in and out, and whether the path is closed.
fn knots(fields: &Value) -> (Vec<[DVec3; 3]>, bool) {
    if let Some(spline) = fields.list("m_Splines").first().or(fields.get("m_Spline")) {
        let knot = |knot: &Value| {
            let turn = space::turn(knot.field("Rotation").field("value"));
            let handle = |key| turn.as_dquat() * vector(knot.field(key));
            [vector(knot.field("Position")), handle("TangentIn"), handle("TangentOut")]
        };
        return (spline.list("m_Knots").iter().map(knot).collect(), spline.is_on("m_Closed"));
    }
    let (listed, is_closed) = (fields.list("m_Waypoints"), fields.is_on("m_Looped"));
    let points: Vec<_> = listed.iter().map(|it| vector(it.field("position"))).collect();
    let given: Option<Vec<_>> = listed.iter().map(|it| it.get("tangent").map(vector)).collect();
    let handles = given.unwrap_or_else(|| smooth_handles(&points, is_closed));
    (points.into_iter().zip(handles).map(|(point, it)| [point, -it, it]).collect(), is_closed)
}

impl Path {
    /// `None` if the script has fewer than two knots.
    fn of(scene: &Scene, script: Id) -> Option<Self> {
        let (knots, is_closed) = knots(scene.fields(script));
        let place = space::mirror(scene.hierarchy.place(scene.owner(script)));
        let next = knots.iter().skip(1).chain(knots.first().filter(|_| is_closed));
        let arcs = knots.iter().zip(next).map(|(&[from, _, out], &[to, inward, _])| {
            [from, from + out, to + inward, to].map(|it| place.transform_point(it.as_vec3()).into())
        });
        let mut path = Self { arcs: arcs.collect(), is_closed, distances: vec![0.0] };
        for chord in 0..path.arcs.len() * CHORDS {
            let [from, to] = [chord, chord + 1].map(|it| path.at(it as f64 / CHORDS as f64).0);
            path.distances.push(path.distances[chord] + from.distance(to));
        }
        (knots.len() > 1).then_some(path)
    }

    /// The point after so many arcs, and the way ahead there.
    fn at(&self, knots: f64) -> (DVec3, DVec3) {
        let index = (knots as usize).min(self.arcs.len() - 1);
        let ([a, b, c, d], share) = (self.arcs[index], knots - index as f64);
        let [ab, bc, cd] = [(a, b), (b, c), (c, d)].map(|(from, to)| from.lerp(to, share));
        let (near, far) = (ab.lerp(bc, share), bc.lerp(cd, share));
        (near.lerp(far, share), (far - near).try_normalize().unwrap_or(d - a))
    }

    /// The point at a place on it, and the turn of a rider that faces along it and does not bank.
    fn pose(&self, place: f64, units: Units) -> (DVec3, DQuat) {
        let within = |place: f64, end: f64| match self.is_closed && end > 0.0 {
            true => place.rem_euclid(end),
            false => place.clamp(0.0, end),
        };
        let length = self.distances[self.distances.len() - 1];
        let by_distance = |distance: f64| {
            let distance = within(distance, length);
            let chord = self.distances.partition_point(|it| *it < distance).max(1) - 1;
            let (from, to) = (self.distances[chord], self.distances[chord + 1]);
            (chord as f64 + (distance - from) / (to - from).max(1e-12)) / CHORDS as f64
        };
        let (point, ahead) = self.at(match units {
            Units::Knots => within(place, self.arcs.len() as f64),
            Units::Metres => by_distance(place),
            Units::Share => by_distance(place * length),
        });
        let ahead = ahead.normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(ahead).normalize_or(DVec3::X);
        (point, DQuat::from_mat3(&DMat3::from_cols(right, ahead.cross(right), ahead)))
    }
}

/// Whether a dolly finds its own place on its path, near its target.
pub(super) fn is_automatic(dolly: &Value) -> bool {
    dolly.field("m_AutoDolly").is_on("m_Enabled") || dolly.field("AutomaticDolly").is_on("Enabled")
}

/// The path that a dolly's or a cart's script rides, and the units of its place.
fn path_of(scene: &Scene, script: Id) -> Option<(Path, Units)> {
    let fields = scene.fields(script);
    let settings =
        fields.get("m_SplineSettings").or(fields.get("SplineSettings")).unwrap_or(fields);
    let (order, key) = match settings.get("m_Path") {
        Some(_) => ([Units::Knots, Units::Metres, Units::Share], "m_PositionUnits"),
        None if settings.get("Units").is_some() => {
            ([Units::Metres, Units::Share, Units::Knots], "Units")
        }
        None => ([Units::Metres, Units::Share, Units::Knots], "PositionUnits"),
    };
    let path = scene.follow(script, settings.reference(&["m_Path", "Spline"])?)?;
    Some((Path::of(scene, path)?, *order.get(settings.whole(key) as usize)?))
}

/// Keys in Unity's space, each with the property of a transform that they are for.
type TransformCurves = Vec<(&'static str, Vec<Key>)>;

/// For one of a clip's float curves that moves a rider along its path: the rider's path in the actor,
/// and the curves of its transform.
pub(super) fn ride<'a>(
    scene: &Scene,
    actor: &Actor,
    entry: &'a Value,
) -> Option<(&'a str, TransformCurves)> {
    let keyed =
        Some(entry.text("path")).filter(|_| ATTRIBUTES.contains(&entry.text("attribute")))?;
    let holder = if keyed.is_empty() { actor.object } else { actor.nodes.get(keyed)?.object }?;
    let mut scripts = scene.enabled(holder, class::SCRIPT);
    let (fields, (path, units)) =
        scripts.find_map(|it| Some((scene.fields(it), path_of(scene, it)?)))?;
    // Version 2 keeps a camera's dolly on a hidden child.
    let (rider, own_path) = match fields.get("m_PathPosition") {
        Some(_) if !keyed.is_empty() => {
            (scene.hierarchy.parent(holder)?, keyed.rsplit_once('/').map_or("", |it| it.0))
        }
        _ => (holder, keyed),
    };
    let outer = space::mirror(scene.hierarchy.place(scene.hierarchy.parent(rider)));
    let offset = vector(fields.get("m_PathOffset").unwrap_or(fields.field("SplineOffset")));
    let keys = Some(curve::read(entry.field("curve"), 1)).filter(|keys| !keys.is_empty())?;
    let position = |place: &[f64]| {
        let (point, turn) = path.pose(place[0], units);
        outer
            .inverse_transform_point((point + turn * offset).as_vec3())
            .as_dvec3()
            .to_array()
            .into()
    };
    let mut curves = vec![("position", curve::converted(&keys, TOLERANCE, position))];
    let is_dolly = fields.get("m_PathPosition").or(fields.get("SplineOffset")).is_some();
    if !is_dolly || matches!(fields.whole("CameraRotation"), 1 | 2) {
        let rotation = |place: &[f64]| {
            (outer.rotation.as_dquat().inverse() * path.pose(place[0], units).1).to_array().into()
        };
        curves.push(("rotation", curve::converted(&keys, curve::TURN_TOLERANCE, rotation)));
    }
    Some((own_path, curves))
}
