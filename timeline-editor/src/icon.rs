//! Small pictures for buttons, drawn as shapes so that they need no font.

use egui::{
    Color32, Painter, Pos2, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use crate::theme;

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Play,
    Pause,
    Start,
    End,
    Back,
    Forward,
    Loop,
    Magnet,
    Fit,
    Split,
    Undo,
    Redo,
    Cross,
    Plus,
    Folded,
    Unfolded,
    Cube,
    Camera,
    Light,
    Mark,
    Motion,
    Sound,
    Film,
}

impl Icon {
    /// Draws it within 7 points of `centre`.
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let flip = if matches!(self, Self::Start | Self::Back | Self::Undo) { -1.0 } else { 1.0 };
        let place = |points: &[(f32, f32)]| -> Vec<Pos2> {
            points.iter().map(|(x, y)| pos2(centre.x + x * flip, centre.y + y)).collect()
        };
        let line =
            |points: &[(f32, f32)]| _ = painter.line(place(points), Stroke::new(1.5, colour));
        let fill = |points: &[(f32, f32)]| {
            let mut points = place(points);
            if flip < 0.0 {
                points.reverse();
            }
            painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
        };
        let bar =
            |x: f32, width: f32| fill(&[(x, -5.), (x + width, -5.), (x + width, 5.), (x, 5.)]);
        let arc = |(x, y): (f32, f32), radius: f32, from: f32, to: f32| {
            let angles =
                (0..=12).map(|step| egui::lerp(from..=to, step as f32 / 12.0).to_radians());
            line(&angles.map(|a| (x + radius * a.cos(), y + radius * a.sin())).collect::<Vec<_>>());
        };
        match self {
            Self::Play => fill(&[(-4., -6.5), (6.5, 0.), (-4., 6.5)]),
            Self::Pause => [-4.5, 1.5].into_iter().for_each(|x| bar(x, 3.0)),
            Self::Start | Self::End => {
                fill(&[(-5., -5.), (3., 0.), (-5., 5.)]);
                bar(3.0, 2.0);
            }
            Self::Back | Self::Forward => line(&[(-2., -5.), (3., 0.), (-2., 5.)]),
            Self::Loop => {
                arc((0., 0.), 5.0, 30.0, 320.0);
                fill(&[(6.5, -6.), (6.5, -0.5), (1., -0.5)]);
            }
            Self::Magnet => {
                arc((0., 1.), 4.5, 0.0, 180.0);
                for x in [-4.5, 4.5] {
                    line(&[(x, 1.), (x, -2.)]);
                    fill(&[(x - 1.5, -6.), (x + 1.5, -6.), (x + 1.5, -3.), (x - 1.5, -3.)]);
                }
            }
            Self::Fit => {
                for side in [-1.0, 1.0] {
                    line(&[(7. * side, -5.), (7. * side, 5.)]);
                    line(&[(1.5 * side, -3.), (4.5 * side, 0.), (1.5 * side, 3.)]);
                }
            }
            Self::Split => {
                line(&[(0., -7.), (0., 7.)]);
                for side in [-1.0, 1.0] {
                    line(&[(7. * side, -4.), (3. * side, -4.), (3. * side, 4.), (7. * side, 4.)]);
                }
            }
            Self::Undo | Self::Redo => {
                arc((-1.5, 1.5), 4.0, 90.0, 270.0);
                line(&[(-1.5, -2.5), (3., -2.5)]);
                line(&[(-1.5, 5.5), (2., 5.5)]);
                fill(&[(2., -6.5), (7., -2.5), (2., 1.5)]);
            }
            Self::Cross => [-3., 3.].into_iter().for_each(|y| line(&[(-3., y), (3., -y)])),
            Self::Plus => {
                line(&[(-4.5, 0.), (4.5, 0.)]);
                line(&[(0., -4.5), (0., 4.5)]);
            }
            Self::Cube => {
                line(&[(0., -6.), (5., -3.), (5., 3.), (0., 6.), (-5., 3.), (-5., -3.), (0., -6.)]);
                line(&[(-5., -3.), (0., 0.), (5., -3.)]);
                line(&[(0., 0.), (0., 6.)]);
            }
            Self::Camera => {
                fill(&[(-6.5, -4.), (2., -4.), (2., 4.), (-6.5, 4.)]);
                fill(&[(1., 0.), (7., -4.), (7., 4.)]);
            }
            Self::Light => {
                painter.circle_filled(centre, 3.0, colour);
                for way in (0..8_u8)
                    .map(|step| egui::Vec2::angled(f32::from(step) * std::f32::consts::FRAC_PI_4))
                {
                    line(&[(way.x * 4.5, way.y * 4.5), (way.x * 6.5, way.y * 6.5)]);
                }
            }
            Self::Mark => {
                arc((0., 0.), 5.0, 0.0, 360.0);
                painter.circle_filled(centre, 1.8, colour);
            }
            Self::Motion => {
                line(&[(-6., 4.), (-3., 3.), (-1., -3.), (2., -4.), (4., 1.), (6., 2.)])
            }
            Self::Sound => {
                for (x, half) in [(-4.5, 2.), (-1.5, 5.5), (1.5, 3.), (4.5, 4.)] {
                    line(&[(x, -half), (x, half)]);
                }
            }
            Self::Film => [(-6., 1., -4.), (-2., 6., 0.), (-5., 3., 4.)]
                .into_iter()
                .for_each(|(from, to, y)| line(&[(from, y), (to, y)])),
            Self::Folded => fill(&[(-2., -4.), (3., 0.), (-2., 4.)]),
            Self::Unfolded => fill(&[(-4., -2.), (4., -2.), (0., 3.)]),
        }
    }

    /// A button that screen readers and tests know as `name`.
    pub fn button(self, ui: &mut Ui, name: &str, is_lit: bool) -> Response {
        let side = if matches!(self, Self::Cross | Self::Unfolded) {
            vec2(18.0, 18.0)
        } else {
            vec2(28.0, 24.0)
        };
        let (rect, response) = ui.allocate_exact_size(side, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        if is_lit || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4.0, if is_lit { theme::CHOSEN } else { theme::RAISED });
        }
        let is_quiet = matches!(self, Self::Cross) && !response.hovered();
        self.paint(ui.painter(), rect.center(), if is_quiet { theme::FAINT } else { theme::TEXT });
        response
    }
}
