//! A camera's numbers.

use crate::scene::Actor;

/// The numbers of a perspective camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// The vertical field of view, in degrees. Default: 60.
    pub fov: f32,
    /// The distance to the near plane, in metres. Default: 0.1.
    pub near: f32,
    /// The distance to the far plane, in metres. Default: 1000.
    pub far: f32,
    /// The distance that is in focus, in metres. Default: 10.
    pub focus_distance: f32,
    /// The aperture. Default: 5.6.
    pub f_stop: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self::from_array([60.0, 0.1, 1000.0, 10.0, 5.6])
    }
}

impl Lens {
    /// The numbers' names as keys and as properties, in the order of the arrays below.
    pub(super) const NAMES: [&str; 5] = ["fov", "near", "far", "focus_distance", "f_stop"];

    pub(super) fn from_array([fov, near, far, focus_distance, f_stop]: [f32; 5]) -> Self {
        Self { fov, near, far, focus_distance, f_stop }
    }

    pub(super) fn to_array(self) -> [f32; 5] {
        [self.fov, self.near, self.far, self.focus_distance, self.f_stop]
    }

    /// This lens, with each number that the actor has as a property in place of its own.
    pub(super) fn on(self, actor: &Actor) -> Self {
        let own = self.to_array();
        Self::from_array(std::array::from_fn(|i| actor.number(Self::NAMES[i]).unwrap_or(own[i])))
    }

    /// This lens, moved by as much as the properties of a model's camera are from their rest values.
    /// They are for `fov` in radians, `near` and `far`.
    pub(super) fn keyed(mut self, actor: &Actor, names: &[Option<String>; 3]) -> Self {
        let change = |name: &Option<String>| {
            let index = actor.rig().find_property(name.as_deref()?)?;
            let rest = actor.rig().properties()[index].default().numbers().first()?;
            Some(actor.pose().numbers(index).first()? - rest)
        };
        let [fov, near, far] = names.each_ref().map(|name| change(name).unwrap_or(0.0));
        (self.fov, self.near, self.far) =
            (self.fov + fov.to_degrees(), self.near + near, self.far + far);
        self
    }

    /// This lens with each number in its range, which keys and their eases may overshoot.
    pub(super) fn usable(self) -> Self {
        let lens = Self::from_array(self.to_array().map(|it| if it > 0.0 { it } else { 0.01 }));
        Self { fov: if lens.fov < 180.0 { lens.fov } else { 179.0 }, ..lens }
    }

    pub(super) fn mix(self, other: Self, amount: f32) -> Self {
        let (from, to) = (self.to_array(), other.to_array());
        Self::from_array(std::array::from_fn(|i| from[i] + (to[i] - from[i]) * amount))
    }
}
