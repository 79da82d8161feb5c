//! Short texts that are painted straight onto the lanes, the lists and the views.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect,
    text::{LayoutJob, TextWrapping},
    vec2,
};

/// One line of text from the middle of its left edge, cut short to fit. Returns where it is.
pub(crate) fn caption(
    painter: &Painter,
    at: Pos2,
    width: f32,
    text: &str,
    size: f32,
    colour: Color32,
) -> Rect {
    if width < size * 1.5 {
        return Rect::from_pos(at);
    }
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let text = painter.layout_job(job);
    let rect = Align2::LEFT_CENTER.anchor_size(at, text.size());
    painter.galley(rect.min, text, colour);
    rect
}

/// A few words on a dark plate. Returns where they are.
pub(crate) fn tag(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    colour: Color32,
) -> Rect {
    let text = painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.5), colour);
    let rect = anchor.anchor_size(at, text.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 3.0, Color32::from_black_alpha(170));
    painter.galley(rect.min, text, colour);
    rect
}
