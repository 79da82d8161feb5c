//! The actors as stick figures, in braille dots.

use glam::{Vec3, vec2, vec3};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
    symbols::Marker,
    widgets::{
        Widget,
        canvas::{Canvas, Circle, Context, Line, Points},
    },
};
use timeline_tracks::{stage::Run, tracks::camera::CameraDriver};

use super::{FAINT, boxed, put, row, skip};
use crate::{
    picture::{Cast, Picture},
    text,
};

/// How many squares of the ground are marked on each side of the point that is looked at.
const GROUND: i32 = 5;

pub(super) fn draw(area: Rect, buffer: &mut Buffer, cast: &Cast, run: &Run) {
    if area.width < 4 || area.height < 4 {
        return;
    }
    // A cell is about twice as tall as it is wide.
    let aspect = f32::from(area.width - 2) / f32::from(area.height - 2) / 2.0;
    let (stage, picture) = (run.stage(), cast.picture(run.stage(), aspect));
    let view = stage.driver::<CameraDriver>().and_then(CameraDriver::view);
    let camera = view.and_then(|view| stage.scene().get(view.actor()));
    let mut title = camera.map_or("stage".into(), |camera| format!("camera {}", camera.name()));
    if picture.fade > 0.0 {
        title += &format!(", fade {:.2}", picture.fade);
    }
    let area = boxed(area, buffer, &title, FAINT);

    let canvas = Canvas::default().marker(Marker::Braille).y_bounds([-1.0, 1.0]);
    canvas
        .x_bounds([-aspect, aspect].map(f64::from))
        .paint(|context| paint(context, &picture))
        .render(area, buffer);

    let room = f32::from(area.width.saturating_sub(2));
    let lines = picture
        .captions
        .iter()
        .flat_map(|caption| text::wrap(&caption.spoken(), room, text::columns));
    let lines: Vec<_> = lines.take(area.height.into()).collect();
    for (place, line) in (area.height - lines.len() as u16..).zip(lines) {
        let width = line.chars().map(text::columns).sum::<f32>() as u16 + 2;
        let plate = Rect {
            width: width.min(area.width),
            ..skip(row(area, place), area.width.saturating_sub(width) / 2)
        };
        plate.positions().for_each(|place| buffer[place].reset());
        put(skip(plate, 1), buffer, &line, Style::new().bold());
    }
}

fn paint(context: &mut Context, picture: &Picture) {
    let view = &picture.viewpoint;
    let point = |place: Vec3| Some(view.project([place; 2])?[0]);
    if picture.fade < 0.5 {
        let sight = view.ray(vec2(0.0, -0.6));
        let depth = (-sight.origin.y / sight.direction.y).clamp(0.0, picture.tile * 50.0);
        let middle = ((sight.origin + sight.direction * depth) / picture.tile).round().with_y(0.0);
        let crossings = (-GROUND..=GROUND)
            .flat_map(|x| (-GROUND..=GROUND).map(move |z| vec3(x as f32, 0.0, z as f32)));
        let dots: Vec<_> = crossings
            .filter_map(|it| point((middle + it) * picture.tile))
            .map(|dot| dot.as_dvec2().into())
            .collect();
        context.draw(&Points { coords: &dots, color: Color::DarkGray });
        context.layer();
    }
    let bodies = || picture.bodies.iter().filter(|_| picture.fade < 0.95);
    let ink = |colour: Vec3| {
        let lit = (colour * (1.0 - picture.fade) * 4.0 + 1.0).round().as_u8vec3();
        // The 6 × 6 × 6 cube that every terminal of 256 colours has.
        Color::Indexed(16 + 36 * lit.x + 6 * lit.y + lit.z)
    };
    let line = |context: &mut Context, ends: [Vec3; 2], color| {
        if let Some([a, b]) = view.project(ends).map(|ends| ends.map(|end| end.as_dvec2())) {
            context.draw(&Line::new(a.x, a.y, b.x, b.y, color));
        }
    };
    for block in bodies().flat_map(|body| &body.solids) {
        block.outline(view.position).for_each(|edge| line(context, edge, ink(block.colour * 0.5)));
    }
    // A cell has one colour, so figures take whole cells from the scenery.
    context.layer();
    for body in bodies() {
        let color = ink(body.colour);
        body.sticks.iter().for_each(|stick| line(context, *stick, color));
        let head =
            body.head.map(|(centre, radius)| [centre, centre + view.rotation * Vec3::Y * radius]);
        if let Some([centre, crown]) = head.and_then(|head| view.project(head)) {
            context.draw(&Circle {
                x: centre.x.into(),
                y: centre.y.into(),
                radius: centre.distance(crown).into(),
                color,
            });
        }
    }
}
