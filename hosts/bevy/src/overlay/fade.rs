use bevy::prelude::*;

use super::{FADE_LAYER, after_step};
use crate::Fade;

/// Darkens the window by [`Fade`].
#[derive(Debug, Default)]
pub struct FadePlugin;

impl Plugin for FadePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PostUpdate, after_step(draw.run_if(resource_changed::<Fade>)));
    }
}

#[derive(Component)]
struct Curtain;

fn draw(mut commands: Commands, fade: Res<Fade>, curtain: Option<Single<Entity, With<Curtain>>>) {
    // Bevy blends in linear light, and a fade is even to the eye when it scales sRGB values.
    let opacity = 1.0 - Srgba::gamma_function(1.0 - **fade);
    let color = BackgroundColor(Color::BLACK.with_alpha(opacity));
    match (curtain, **fade > 0.0) {
        (None, false) => {}
        (Some(curtain), false) => commands.entity(*curtain).despawn(),
        (Some(curtain), true) => _ = commands.entity(*curtain).insert(color),
        (None, true) => {
            let (position_type, width, height) =
                (PositionType::Absolute, percent(100), percent(100));
            let node = Node { position_type, width, height, ..default() };
            commands.spawn((Curtain, Name::new("fade"), node, color, GlobalZIndex(FADE_LAYER)));
        }
    }
}
