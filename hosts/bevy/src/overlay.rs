//! The default look of subtitles, choices and the fade, in Bevy's UI. It reads only what is public.

mod choices;
mod fade;
mod subtitles;

use bevy::prelude::*;
use bevy::ui::UiSystems;
pub use choices::ChoicesPlugin;
pub use fade::FadePlugin;
pub use subtitles::SubtitlesPlugin;

use crate::TimelineSystems;

/// The fade covers a game's own interface, and the text lies over the fade.
const FADE_LAYER: i32 = 1000;
const PLATE: Color = Color::srgba(0.0, 0.0, 0.0, 0.7);
const ACCENT: Color = Color::srgb(1.0, 0.85, 0.45);

/// The font of subtitles and choices. The default is DejaVu Sans, since Bevy's own has only ASCII.
/// It covers Latin, Greek, Cyrillic, Arabic and Hebrew.
#[derive(Resource, Clone, Debug)]
pub struct OverlayFont(pub TextFont);

impl FromWorld for OverlayFont {
    fn from_world(world: &mut World) -> Self {
        let font = world.add_asset(Font::from_bytes(dejavu::sans::regular().to_vec()));
        Self(TextFont::from_font_size(FontSize::Vh(4.0)).with_font(font))
    }
}

/// Draws in the frame of the step, so that a line or a cut to black is never a frame late.
fn after_step<M>(
    system: impl IntoScheduleConfigs<bevy::ecs::system::ScheduleSystem, M>,
) -> bevy::ecs::schedule::ScheduleConfigs<bevy::ecs::system::ScheduleSystem> {
    let visibility = bevy::camera::visibility::VisibilitySystems::VisibilityPropagate;
    system.after(TimelineSystems).before(UiSystems::Prepare).before(visibility)
}

/// A column in the middle of the window, this many hundredths of its height from the bottom.
fn column(bottom: f32) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(8),
        right: percent(8),
        bottom: percent(bottom),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: vh(1),
        ..default()
    };
    (node, GlobalZIndex(FADE_LAYER + 1))
}

fn plate() -> Node {
    Node { padding: UiRect::axes(vh(2), vh(0.6)), max_width: percent(100), ..default() }
}
