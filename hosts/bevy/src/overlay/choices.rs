use bevy::prelude::*;

use super::{ACCENT, OverlayFont, PLATE, after_step, column, plate};
use crate::{Subtitles, Timeline, Waiting};

/// Offers the choices of a [`Waiting`] player as buttons, which take a click, their number, or the
/// arrows and enter. A wait with no choices gets one button to go on, if a line is on screen;
/// otherwise it is taken to wait for the game.
#[derive(Debug, Default)]
pub struct ChoicesPlugin;

impl Plugin for ChoicesPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<OverlayFont>()
            .add_systems(Update, choose)
            .add_systems(PostUpdate, after_step((offer, highlight).chain()));
    }
}

const NUMBERS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// Its children are the buttons, in the order of the choices.
#[derive(Component)]
struct Menu {
    player: Entity,
    wait: Waiting,
    selected: usize,
}

fn offer(
    mut commands: Commands,
    (subtitles, font): (Res<Subtitles>, Res<OverlayFont>),
    waits: Query<(Entity, &Waiting)>,
    menu: Option<Single<(Entity, &Menu)>>,
) {
    let mut asking = waits.iter().filter(|it| !it.1.choices.is_empty() || !subtitles.is_empty());
    if let Some((entity, menu)) = menu.as_deref() {
        if !font.is_changed() && asking.clone().any(|it| it == (menu.player, &menu.wait)) {
            return;
        }
        commands.entity(*entity).despawn();
    }
    let Some((player, wait)) = asking.next() else { return };
    let selected = wait.choices.iter().position(|it| Some(it) == wait.default.as_ref());
    let menu = Menu { player, wait: wait.clone(), selected: selected.unwrap_or(0) };
    let menu = commands.spawn((menu, Name::new("choices"), column(24.0))).id();
    let labels = wait.choices.iter().enumerate().map(|(at, name)| format!("{}. {name}", at + 1));
    for label in labels.chain(wait.choices.is_empty().then(|| "▶".into())) {
        let text = (Text::new(label), font.0.clone());
        let node = Node { border: UiRect::all(vh(0.3)), ..plate() };
        commands.spawn((ChildOf(menu), Button, node, BackgroundColor(PLATE), children![text]));
    }
}

fn highlight(
    menu: Single<(&Menu, &Children), Changed<Menu>>,
    mut borders: Query<&mut BorderColor>,
) {
    let (menu, buttons) = *menu;
    for (index, button) in buttons.iter().enumerate() {
        if let Ok(mut border) = borders.get_mut(button) {
            *border = BorderColor::all(if index == menu.selected { ACCENT } else { Color::NONE });
        }
    }
}

fn choose(
    mut timeline: ResMut<Timeline>,
    menu: Single<(&mut Menu, &Children)>,
    keys: Res<ButtonInput<KeyCode>>,
    pointed: Query<&Interaction, Changed<Interaction>>,
) {
    let (mut menu, buttons) = menu.into_inner();
    let count = buttons.len();
    let mut chosen = NUMBERS.iter().take(count).position(|&key| keys.just_pressed(key));
    for (index, button) in buttons.iter().enumerate() {
        match pointed.get(button) {
            Ok(Interaction::Pressed) => chosen = Some(index),
            Ok(Interaction::Hovered) => menu.selected = index,
            _ => {}
        }
    }
    for (key, step) in [(KeyCode::ArrowDown, 1), (KeyCode::ArrowUp, count - 1)] {
        if keys.just_pressed(key) {
            menu.selected = (menu.selected + step) % count;
        }
    }
    let is_confirmed = keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]);
    if let Some(index) = chosen.or(is_confirmed.then_some(menu.selected))
        && let Ok(mut director) = timeline.director(menu.player)
    {
        // It is refused only if the game has left the wait in this same frame.
        drop(director.continue_wait(menu.wait.choices.get(index).map(String::as_str)));
    }
}
