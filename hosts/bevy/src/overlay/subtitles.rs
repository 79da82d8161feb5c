use bevy::prelude::*;

use super::{ACCENT, OverlayFont, PLATE, after_step, column, plate};
use crate::Subtitles;

/// Shows [`Subtitles`] at the bottom of the window.
#[derive(Debug, Default)]
pub struct SubtitlesPlugin;

impl Plugin for SubtitlesPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<OverlayFont>().add_systems(PostUpdate, after_step(draw));
    }
}

#[derive(Component)]
struct Lines;

fn draw(
    mut commands: Commands,
    (subtitles, font): (Res<Subtitles>, Res<OverlayFont>),
    shown: Query<Entity, With<Lines>>,
) {
    if !subtitles.is_changed() && !font.is_changed() {
        return;
    }
    shown.iter().for_each(|lines| commands.entity(lines).despawn());
    if subtitles.is_empty() {
        return;
    }
    let lines = commands.spawn((Lines, Name::new("subtitles"), column(5.0))).id();
    for line in subtitles.iter() {
        let faded = |color: Color| color.with_alpha(color.alpha() * line.weight().clamp(0.0, 1.0));
        let speaker = Text::new(line.speaker().map(|it| format!("{it}: ")).unwrap_or_default());
        let words = (TextSpan::new(line.text()), font.0.clone(), TextColor(faded(Color::WHITE)));
        let look = (font.0.clone(), TextColor(faded(ACCENT)), TextLayout::justify(Justify::Center));
        let text = (speaker, look, children![words]);
        commands.spawn((ChildOf(lines), plate(), BackgroundColor(faded(PLATE)), children![text]));
    }
}
