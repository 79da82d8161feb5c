//! Blends the game's camera toward a sequence's view.

use bevy::post_process::dof::DepthOfField;
use bevy::prelude::*;
use timeline_tracks::tracks::audio::AudioDriver;
use timeline_tracks::tracks::camera::{CameraDriver, CameraView};

use crate::event::{Notice, post};
use crate::space::Space;
use crate::{Timeline, to_bevy, to_stage};

/// Marks a camera that shows sequences' shots. A game with only one active `Camera3d` can leave it out.
///
/// The camera's `Transform` and lens hold a shot from `PostUpdate` to the end of the frame. In
/// `Update` they are the game's own, so its controller runs on, and there is a view to blend back to.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct StageCamera;

/// A camera has cut to another shot, or to or from the game's view. Reset motion blur and temporal
/// anti-aliasing on it.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct CameraCut {
    /// The camera.
    pub entity: Entity,
}

/// The numbers of a camera that a shot replaces.
#[derive(Clone, Copy)]
struct View {
    transform: Transform,
    /// The field of view in radians, and the near and far planes. An orthographic camera has none.
    lens: Option<Vec3>,
    /// The distance and the f-stop.
    focus: Option<Vec2>,
}

/// The game's own views, while shots are shown in their place.
#[derive(Resource, Default)]
pub(crate) struct Covered(Vec<(Entity, View)>);

impl View {
    fn of(world: &World, camera: Entity) -> Option<Self> {
        let lens = match world.get(camera)? {
            Projection::Perspective(lens) => Some(Vec3::new(lens.fov, lens.near, lens.far)),
            _ => None,
        };
        let focus = world.get::<DepthOfField>(camera);
        let focus = focus.map(|it| Vec2::new(it.focal_distance, it.aperture_f_stops));
        Some(Self { transform: *world.get(camera)?, lens, focus })
    }

    fn toward(self, shot: &CameraView, around: &Space) -> Self {
        let (weight, lens) = (shot.weight(), shot.lens());
        let own = around.globalize(to_stage(self.transform));
        let blended = around.localize(own.mix(&shot.transform(), weight));
        let blended = blended.map_or(self.transform, to_bevy);
        let numbers = Vec3::new(lens.fov.to_radians(), lens.near, lens.far.min(f32::MAX));
        Self {
            transform: blended.with_scale(self.transform.scale),
            lens: self.lens.map(|own| own.min(Vec3::MAX).lerp(numbers, weight)),
            focus: self
                .focus
                .map(|it| it.lerp(Vec2::new(lens.focus_distance, lens.f_stop), weight)),
        }
    }

    fn apply(self, world: &mut World, camera: Entity) {
        world.get_mut(camera).into_iter().for_each(|mut it| *it = self.transform);
        if let Some((mut projection, numbers)) = world.get_mut::<Projection>(camera).zip(self.lens)
            && let Projection::Perspective(lens) = &mut *projection
        {
            (lens.fov, lens.near, lens.far) = numbers.into();
        }
        if let Some((mut it, focus)) = world.get_mut::<DepthOfField>(camera).zip(self.focus) {
            (it.focal_distance, it.aperture_f_stops) = focus.into();
        }
    }
}

pub(crate) fn restore(world: &mut World) {
    for (camera, view) in std::mem::take(&mut world.resource_mut::<Covered>().0) {
        view.apply(world, camera);
    }
}

pub(crate) fn show(
    world: &mut World,
    marked: &mut QueryState<Entity, With<StageCamera>>,
    all: &mut QueryState<(Entity, &Camera), With<Camera3d>>,
    mut last: Local<Option<(u64, f32)>>,
) {
    let mut timeline = world.resource_mut::<Timeline>();
    let shot = timeline.stage().driver::<CameraDriver>().and_then(CameraDriver::view).cloned();
    let mut cameras: Vec<_> = marked.iter(world).collect();
    if cameras.is_empty() {
        cameras.extend(all.iter(world).filter(|it| it.1.is_active).map(|it| it.0));
        if cameras.len() != 1 {
            cameras.clear();
        }
    }
    let now = shot.as_ref().map(|shot| (shot.shot(), shot.weight()));
    let is_cut = match (std::mem::replace(&mut *last, now), now) {
        (Some((before, _)), Some((now, _))) => before != now,
        (Some((_, weight)), None) => weight >= 1.0,
        (None, Some((_, weight))) => {
            if cameras.is_empty() {
                warn!("a sequence has a shot to show, and no camera has `StageCamera`");
            }
            weight >= 1.0
        }
        (None, None) => false,
    };
    for &camera in &cameras {
        if let Some((own, shot)) = View::of(world, camera).zip(shot.as_ref()) {
            own.toward(shot, &Space::around(world, camera)).apply(world, camera);
            world.resource_mut::<Covered>().0.push((camera, own));
        }
        if is_cut {
            post(world, Notice::Cut(camera));
        }
    }

    // With no listener the stage hears from its own shot, and follows a cut to the sample.
    let is_all_shot = now.is_some_and(|(_, weight)| weight >= 1.0);
    let ears = cameras.first().filter(|_| !is_all_shot);
    let ears = ears.map(|&camera| Space::of(world, camera, None).transform());
    if let Some(audio) = world.resource_mut::<Timeline>().stage().driver_mut::<AudioDriver>() {
        audio.set_listener(ears);
    }
}
