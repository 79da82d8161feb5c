//! Audio buses.

use super::Level;
use super::fields::{Fields, builder, setters};
use super::values::{When, names};

builder! {
    /// What audio tracks play into.
    #[derive(Default)]
    Bus
}

impl Bus {
    /// One at full volume, which plays into the master.
    pub fn new() -> Self {
        Self::of(Fields::default())
    }

    setters! {
        /// The bus that it plays into.
        parent: impl Into<String> as String;
        /// A factor on its amplitude.
        volume: impl Into<Level> as Level;
        /// When it gives way to other buses.
        duck: Duck;
    }

    /// Adds an effect after those before it.
    pub fn effect(mut self, effect: Effect) -> Self {
        self.fields.push("effects", effect);
        self
    }
}

builder! {
    /// Lowers a bus while others play.
    Duck
}

impl Duck {
    /// One that follows the clips on these buses.
    pub fn under(buses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::of(Fields::default().with("under", names(buses)))
    }

    setters! {
        /// The factor that it is lowered to.
        volume: impl Into<Level> as Level;
        /// How long it takes to fall.
        attack: impl Into<When> as When;
        /// How long it takes to come back.
        release: impl Into<When> as When;
    }
}

builder! {
    /// An effect on a bus. Its numbers are given with [`set`](Self::set).
    Effect
}

impl Effect {
    /// A `filter`, `eq`, `compressor`, `delay` or `reverb`.
    pub fn new(kind: &str) -> Self {
        Self::of(Fields::default().with("type", kind))
    }
}
