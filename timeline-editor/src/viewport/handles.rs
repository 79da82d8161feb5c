//! The arrows, rings and levers that move, turn and scale what is chosen.

use egui::{Mesh, Painter, Pos2, Rgba};
use glam::{DQuat, DVec3, Mat4};
use timeline_tracks::scene::Transform;
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, math,
};

use super::pane::Pane;
use crate::{Tool, theme};

#[derive(Default)]
pub(super) struct Handles {
    gizmo: Gizmo,
    /// What is held, as the drag has left it so far. Its scale is a factor on the one that it had.
    held: math::Transform,
}

impl Handles {
    /// With `steps`, drags go by half metres, 15° and quarters.
    pub fn set_up(&mut self, pane: &Pane, tool: Tool, steps: bool, pixels_per_point: f32) {
        use GizmoMode::*;
        let (Pane { rect, eye }, rows) =
            (pane, |it: Mat4| it.transpose().as_dmat4().to_cols_array_2d());
        let view = Mat4::from_rotation_translation(eye.rotation, eye.position).inverse();
        let lens = glam::camera::rh::proj::opengl::perspective(
            eye.fov.to_radians(),
            rect.aspect_ratio(),
            eye.near,
            eye.near * 1e4,
        );
        let [x_color, y_color, z_color, s_color] =
            theme::AXES.map(|it| transform_gizmo::Color32::from_rgb(it.r(), it.g(), it.b()));
        let visuals = GizmoVisuals {
            x_color,
            y_color,
            z_color,
            s_color,
            inactive_alpha: 0.9,
            stroke_width: 3.0,
            gizmo_size: 64.0,
            ..Default::default()
        };
        let corner = |it: Pos2| math::Pos2::new(it.x, it.y);
        self.gizmo.update_config(GizmoConfig {
            view_matrix: rows(view).into(),
            projection_matrix: rows(lens).into(),
            viewport: math::Rect::from_min_max(corner(rect.min), corner(rect.max)),
            modes: match tool {
                Tool::Move => TranslateX | TranslateY | TranslateZ | TranslateXZ,
                Tool::Turn => RotateX | RotateY | RotateZ,
                Tool::Scale => ScaleX | ScaleY | ScaleZ | ScaleUniform,
            },
            orientation: if tool == Tool::Move {
                GizmoOrientation::Global
            } else {
                GizmoOrientation::Local
            },
            snapping: steps,
            snap_angle: 15_f32.to_radians(),
            snap_distance: 0.5,
            snap_scale: 0.25,
            visuals,
            pixels_per_point,
            ..Default::default()
        });
    }

    fn update(&mut self, at: Option<Pos2>, drag_started: bool, dragging: bool) {
        let (hovered, cursor_pos) = (at.is_some(), at.unwrap_or_default().into());
        let pointer = GizmoInteraction { cursor_pos, hovered, drag_started, dragging };
        let moved = self.gizmo.update(pointer, &[self.held]).and_then(|(_, mut it)| it.pop());
        self.held = moved.unwrap_or(self.held);
    }

    /// Puts them at a place, and lights the one under the pointer. Returns whether there is one.
    pub fn hover(&mut self, place: Transform, at: Option<Pos2>) -> bool {
        let (rotation, position) = (place.rotation.as_dquat(), place.position.as_dvec3());
        self.held = math::Transform::from_scale_rotation_translation(
            [1.0; 3],
            rotation.to_array(),
            position.to_array(),
        );
        self.update(at, false, false);
        self.gizmo.is_focused()
    }

    /// Takes hold of the one at a point, if there is one.
    pub fn grab(&mut self, place: Transform, at: Pos2) -> bool {
        self.hover(place, Some(at)) && {
            self.update(Some(at), true, true);
            true
        }
    }

    /// Where the drag has taken what began at `from`.
    pub fn drag(&mut self, from: Transform, at: Pos2) -> Transform {
        self.update(Some(at), false, true);
        let vector = |parts: [f64; 3]| DVec3::from(parts).as_vec3();
        let rotation = DQuat::from_array(self.held.rotation.into()).as_quat();
        Transform::new(
            vector(self.held.translation.into()),
            rotation,
            from.scale * vector(self.held.scale.into()),
        )
    }

    pub fn paint(&self, painter: &Painter) {
        let (drawn, mut mesh) = (self.gizmo.draw(), Mesh::default());
        for (at, [r, g, b, a]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(at.into(), Rgba::from_rgba_premultiplied(r, g, b, a).into());
        }
        mesh.indices = drawn.indices;
        painter.add(mesh);
    }
}
