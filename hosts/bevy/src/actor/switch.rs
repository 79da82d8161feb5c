//! An entity's `Visibility`, as the yes or no that the stage has for it.

use bevy::prelude::*;

#[derive(Clone, Copy, Default)]
pub(super) struct Switch {
    /// As the stage last had it.
    is_hidden: bool,
    /// What the game had, of `Inherited` and `Visible`.
    shown_as: Visibility,
}

impl Switch {
    /// Whether the entity is shown, if the game has changed that.
    pub fn read(&mut self, world: &World, entity: Entity) -> Option<bool> {
        let is_hidden = *world.get::<Visibility>(entity)? == Visibility::Hidden;
        (std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden).then_some(!is_hidden)
    }

    pub fn write(&mut self, world: &mut World, entity: Entity, is_shown: bool) {
        if self.is_hidden == is_shown
            && let Some(mut visibility) = world.get_mut::<Visibility>(entity)
        {
            self.is_hidden = !is_shown;
            if is_shown {
                *visibility = self.shown_as;
            } else {
                self.shown_as = std::mem::replace(&mut *visibility, Visibility::Hidden);
            }
        }
    }
}
