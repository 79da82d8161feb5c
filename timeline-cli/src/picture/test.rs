use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use timeline_core::Time;
use timeline_tracks::{sequence::Sequence, stage::Run};

use super::{Cast, Picture, Ray, Solid, Viewpoint, solid::Shape};

fn picture(sequence: &Sequence, seconds: i64, aspect: f32) -> Picture {
    let run = Run::at(sequence, Time::from_secs(seconds), 1.0).unwrap();
    Cast::new(&run).picture(run.stage(), aspect)
}

#[test]
fn ray_enters_a_limb_where_its_distance_from_the_surface_is_zero() {
    let (length, radii) = (2.0, [0.8, 0.2]);
    let limb = Solid::new(Shape::Limb { length, radii }, Affine3A::IDENTITY, Vec3::ONE).unwrap();
    let gap = |point: Vec3| {
        let ball =
            |u: f32| point.distance(Vec3::Y * length * u) - radii[0] - (radii[1] - radii[0]) * u;
        (0..=1000_u16).map(|step| ball(f32::from(step) / 1000.0)).fold(f32::MAX, f32::min)
    };
    for origin in
        [vec3(5.0, 1.0, 0.0), vec3(0.1, 9.0, 0.0), vec3(0.0, -9.0, 0.3), vec3(1.0, 7.0, 1.0)]
    {
        for height in [-0.5, 0.0, 0.7, 1.5, 2.1] {
            let direction = Vec3::Y * height - origin;
            let (distance, normal) = limb.entry(Ray { origin, direction }).unwrap();
            assert!(gap(origin + direction * distance).abs() < 1e-3, "{origin} to {height}");
            assert!(normal.dot(direction) < 0.0, "{origin} to {height}");
        }
    }
    assert!(limb.entry(Ray { origin: vec3(0.6, 1.8, 5.0), direction: Vec3::NEG_Z }).is_none());
}

#[test]
fn line_is_cut_at_the_near_plane() {
    let view = Viewpoint::new(Vec3::ZERO, Quat::IDENTITY, 90.0, 1.0);
    let [far, near] = view.project([vec3(1.0, 0.0, -4.0), vec3(1.0, 0.0, 4.0)]).unwrap();
    assert!(far.abs_diff_eq(Vec2::X / 4.0, 1e-6) && near.abs_diff_eq(Vec2::X, 1e-6));
    assert_eq!(view.project([Vec3::Z, Vec3::X]), None);
}

#[test]
fn without_a_camera_every_active_actor_is_in_view() {
    let actors = "actors: { a: { position: [-30, 0, 2] }, b: { position: [9, 14, -6] }, c: { active: false } }";
    for aspect in [0.5, 1.0, 3.0] {
        let picture = picture(&Sequence::from_yaml(actors).unwrap(), 0, aspect);
        assert_eq!(picture.bodies.len(), 2);
        let eye = picture.viewpoint.position;
        let edges: Vec<_> =
            picture.bodies.iter().flat_map(|body| body.solids[0].outline(eye)).collect();
        assert!((14..=18).contains(&edges.len()), "a cube shows 7 or 9 of its edges");
        for stick in &edges {
            let [end, _] = picture.viewpoint.project(*stick).unwrap();
            assert!(end.x.abs() < aspect && end.y.abs() < 1.0, "{end} at {aspect}");
        }
    }
}

#[test]
fn humanoid_gets_a_head_at_the_top_of_its_body() {
    let path = timeline_fixtures::path("assets/character.glb");
    let yaml = format!("actors: {{ hero: {{ model: {path:?}, position: [4, 0, 0] }} }}");
    let picture = picture(&Sequence::from_yaml(&yaml).unwrap(), 0, 1.0);
    let (centre, radius) = picture.bodies[0].head.unwrap();
    assert!(
        centre.abs_diff_eq(vec3(4.0, 1.67, 0.0), 0.03) && (radius - 0.11).abs() < 0.01,
        "{centre} {radius}"
    );
    assert_eq!(picture.tile, 1.0);
}
