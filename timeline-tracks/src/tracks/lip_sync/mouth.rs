//! What a mouth does over a line, whatever face it is on.

use timeline_core::Time;

use crate::tracks::audio::AudioSource;

/// How long a mouth takes to open where a sound is cut in the middle of a word, and to shut.
pub(super) const USUAL_EASE: Time = Time::from_millis(40);

/// How closely a mouth follows a sound.
pub(super) const KEYS_A_SECOND: u32 = 50;

/// The seconds for which a mouth follows a sound round its loop points, before it starts over.
const LONGEST_LOOP: u32 = 600;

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

    /// The same up to `end`, and then coming to rest.
    pub fn resting_after(&self, end: Time) -> Self {
        let keys = self.times.iter().zip(&self.mixes);
        let (times, mixes) = keys.take_while(|key| *key.0 < end.as_secs_f32()).unzip();
        let mut played = Self { times, mixes };
        played.push(end.as_secs_f64(), self.mix_at(end.as_secs_f32()));
        played.push((end + USUAL_EASE).as_secs_f64(), Shape::Rest.alone());
        played
    }

    /// The same, going round a sound's loop points.
    pub fn looped_as(&self, sound: &AudioSource) -> Self {
        let (mut played, rate) = (Self::default(), i64::from(sound.rate()));
        for key in 0..=LONGEST_LOOP * KEYS_A_SECOND {
            let (frame, _) = sound.looped(i64::from(key) * rate / i64::from(KEYS_A_SECOND));
            played.push(
                f64::from(key) / f64::from(KEYS_A_SECOND),
                self.mix_at(frame as f32 / rate as f32),
            );
        }
        played
    }

    fn mix_at(&self, seconds: f32) -> Mix {
        let next = self.times.partition_point(|&time| time <= seconds);
        let Some(from) = self.mixes.get(next.saturating_sub(1)) else { return Shape::Rest.alone() };
        let Some(to) = self.mixes.get(next).filter(|_| next > 0) else { return *from };
        let share = (seconds - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        std::array::from_fn(|shape| from[shape] + (to[shape] - from[shape]) * share)
    }

    pub fn length(&self) -> Time {
        Time::from_millis(
            self.times.last().map_or(0, |&last| (f64::from(last) * 1000.0).round() as i64),
        )
    }
}
