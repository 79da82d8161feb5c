//! What a mouth does over a line, whatever face it is on.

use timeline_core::Time;

/// The shapes of Rhubarb Lip Sync, which are those of drawn animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// `A`: P, B and M.
    Closed,
    /// `B`: most consonants, and the vowel of "bee".
    Teeth,
    /// `C`: the vowel of "men".
    Open,
    /// `D`: the vowel of "father".
    Wide,
    /// `E`: the vowel of "off".
    Round,
    /// `F`: the vowel of "you", and W.
    Puckered,
    /// `G`: F and V.
    Bitten,
    /// `H`: L.
    Tongue,
    /// `X`: a pause.
    Rest,
}

impl Shape {
    pub const ALL: [Self; 9] = [
        Self::Closed,
        Self::Teeth,
        Self::Open,
        Self::Wide,
        Self::Round,
        Self::Puckered,
        Self::Bitten,
        Self::Tongue,
        Self::Rest,
    ];
    pub const LETTERS: [&str; 9] = ["A", "B", "C", "D", "E", "F", "G", "H", "X"];

    pub fn of_letter(letter: &str) -> Option<Self> {
        Some(Self::ALL[Self::LETTERS.iter().position(|it| it.eq_ignore_ascii_case(letter))?])
    }

    /// The mix that has all of this shape.
    pub fn alone(self) -> Mix {
        Self::ALL.map(|it| f32::from(it == self))
    }
}

/// The share of each of [`Shape::ALL`]. They add up to 1.
pub(super) type Mix = [f32; 9];

/// Keys with straight lines between them.
#[derive(Debug, Default)]
pub(super) struct Mouth {
    /// In seconds, rising.
    pub times: Vec<f32>,
    pub mixes: Vec<Mix>,
}

impl Mouth {
    /// Adds a key, unless it is too close to the last to be told from it.
    pub fn push(&mut self, seconds: f64, mix: Mix) {
        if self.times.last().is_none_or(|&last| last < seconds as f32) {
            self.times.push(seconds as f32);
            self.mixes.push(mix);
        }
    }

    pub fn length(&self) -> Time {
        Time::from_millis(
            self.times.last().map_or(0, |&last| (f64::from(last) * 1000.0).round() as i64),
        )
    }
}
