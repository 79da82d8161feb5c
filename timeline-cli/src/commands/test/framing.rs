//! Looks through each shot's camera at the actors' meshes.

use glam::{Vec2, Vec3};
use timeline_render::{Cast, Coverage, Picture, Style};
use timeline_tracks::{
    document::{Problem, quote},
    scene::ActorId,
    stage::Run,
    testing::{Flaw, Revision, TestError, capped},
    tracks::camera::{Camera, CameraDriver},
};

/// The rows of pixels that a shot is judged by. Its camera's `aspect` gives the columns.
const HEIGHT: usize = 90;

/// The warnings about a sequence's shots and subtitles.
pub(super) fn check(mut revision: Revision) -> Result<Vec<Problem>, TestError> {
    const MOST: usize = 20;
    let mut cast = None;
    let warnings = revision.check_shots(|run| {
        inspect(cast.get_or_insert_with(|| Cast::new(run, Style::default())), run)
    })?;
    let rest = |more| Problem::new(format!("and {more} more about shots or subtitles"));
    Ok(capped(warnings, MOST, rest))
}

fn inspect(cast: &Cast, run: &Run) -> Option<Flaw> {
    let (view, scene) = (run.stage().driver::<CameraDriver>()?.view()?, run.stage().scene());
    let name = |actor| quote(scene.get(actor).map_or("", |actor| actor.name()));
    let aspect = run.stage().declaration(view.actor()).and_then(|it| it.attachment::<Camera>());
    let aspect = aspect.map_or(16.0 / 9.0, |camera| camera.aspect());
    let size = [(HEIGHT as f32 * aspect).round() as usize, HEIGHT];
    let whole = cast.picture(run.stage(), aspect);
    // The blocks that stand for actors without meshes are not what a game shows, so they hide nothing.
    let solid = only(&whole, |actor| cast.has_meshes(actor));
    if let Some(actor) = only(&solid, |it| it != view.actor()).enclosing(view.position()) {
        return Some(Flaw::Ever(format!("the camera is inside actor {}", name(actor))));
    }
    let Some((subject, aim)) = view.subject() else {
        let is_empty = !solid.bounds().is_empty() && !shows_anything(&whole, size);
        return is_empty.then(|| Flaw::Throughout("no actor is in frame".into()));
    };
    let actor = scene.get(subject).filter(|actor| actor.is_active())?;
    let alone = only(&whole, |actor| actor == subject);
    if alone.bounds().is_empty() {
        return None;
    } else if !shows_anything(&alone, size) {
        return Some(Flaw::Lasting(format!("its subject {} is out of frame", name(subject))));
    } else if !cast.has_meshes(subject) {
        return None;
    }

    let (unblocked, blocked) = (alone.coverage(size), solid.coverage(size));
    let all: Vec<_> = covered(&unblocked, size).collect();
    // A camera that aims at a head is judged by the head. One that aims at the actor's origin, by all of it.
    let around = (aim != actor.placement().position).then(|| around(&alone, aspect, aim, &all));
    let judged = around.filter(|pixels| !pixels.is_empty()).unwrap_or(all);
    let nearest = judged.iter().filter_map(|&[x, y]| Some(blocked.at(x, y)?.0));
    let blockers: Vec<_> = nearest.filter(|actor| *actor != subject).collect();
    if 3 * blockers.len() <= 2 * judged.len() {
        return None;
    }
    let share = |actor: &ActorId| blockers.iter().filter(|it| *it == actor).count();
    let blocker = scene.iter().map(|(id, _)| id).max_by_key(share)?;
    Some(Flaw::Lasting(format!(
        "its subject {} is mostly hidden by actor {}",
        name(subject),
        name(blocker)
    )))
}

fn only(picture: &Picture, keep: impl FnMut(ActorId) -> bool) -> Picture {
    let mut picture = picture.clone();
    picture.retain(keep);
    picture
}

fn covered(coverage: &Coverage, size: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    let pixels = (0..size[1]).flat_map(move |y| (0..size[0]).map(move |x| [x, y]));
    pixels.filter(|&[x, y]| coverage.at(x, y).is_some())
}

fn shows_anything(picture: &Picture, size: [usize; 2]) -> bool {
    let (view, centre) = (&picture.viewpoint, picture.bounds().centre());
    // What is far away may fall between the pixels.
    let is_in_frame = |at: Vec2| at.x.abs() <= size[0] as f32 / size[1] as f32 && at.y.abs() <= 1.0;
    (view.project(centre).is_some_and(is_in_frame) && centre.distance(view.position) < view.far)
        || covered(&picture.coverage(size), size).next().is_some()
}

/// The pixels that lie within an eighth of the picture's one actor's size from `aim`.
fn around(picture: &Picture, aspect: f32, aim: Vec3, pixels: &[[usize; 2]]) -> Vec<[usize; 2]> {
    let view = &picture.viewpoint;
    let edge = aim + view.rotation * Vec3::Y * (picture.bounds().size() / 8.0);
    let Some((centre, edge)) = view.project(aim).zip(view.project(edge)) else { return Vec::new() };
    let is_near = |&[x, y]: &[usize; 2]| {
        let at = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) * (2.0 / HEIGHT as f32);
        Vec2::new(at.x - aspect, 1.0 - at.y).distance(centre) <= edge.distance(centre)
    };
    pixels.iter().copied().filter(is_near).collect()
}
