//! The editor's colours and spacing.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, Visuals, vec2};
use timeline_tracks::kind::KindInfo;

pub(crate) const WELL: Color32 = Color32::from_rgb(0x14, 0x16, 0x1a);
pub(crate) const LANE: Color32 = Color32::from_rgb(0x1c, 0x1f, 0x25);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x24, 0x27, 0x2e);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x32, 0x36, 0x40);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x0f, 0x10, 0x13);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe8, 0xea, 0xee);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0xa0, 0xa7, 0xb4);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x5c, 0xaa, 0xff);
pub(crate) const CHOSEN: Color32 = Color32::from_rgb(0x2c, 0x4a, 0x70);
pub(crate) const PLAYHEAD: Color32 = Color32::from_rgb(0xff, 0x5d, 0x5d);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xf5, 0xc0, 0x4e);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x80, 0x78);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x6f, 0xd0, 0x8c);
pub(crate) const SIGNAL: Color32 = Color32::from_rgb(0xe0, 0x82, 0xbc);
/// The camera that is in use.
pub(crate) const LIVE: Color32 = Color32::from_rgb(0xe0, 0x6c, 0x75);

/// Paths and their points.
pub(crate) const PATH: Color32 = Color32::from_rgb(0x5c, 0xe0, 0xd0);
pub(crate) const LIGHT: Color32 = Color32::from_rgb(0xff, 0xe9, 0xa8);
/// For the parts of a vector, in order.
pub(crate) const AXES: [Color32; 4] = [ERROR, GOOD, ACCENT, TEXT];

/// The colour of a type of track.
pub(crate) fn of_kind(kind: KindInfo) -> Color32 {
    let [r, g, b] = kind.colour();
    Color32::from_rgb(r, g, b)
}

/// Styles egui's own widgets to go with the lanes.
pub fn install(ctx: &Context) {
    let mut visuals = Visuals::dark();
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
    (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
    visuals.weak_text_color = Some(FAINT);
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(0xb4, 0xd8, 0xff));
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    let states = [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered];
    for (state, lift) in states.into_iter().zip([0.0, 0.03, 0.12]) {
        let fill = RAISED.lerp_to_gamma(Color32::WHITE, lift);
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(4);
    }
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.visuals = visuals;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
    });
}
