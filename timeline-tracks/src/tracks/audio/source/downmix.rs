//! Mixes surround sound down to stereo, with the gains of ITU-R BS.775.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use symphonia::core::audio::Channels;

use super::SourceErrorKind;

/// As many as WAV has speakers for.
pub(super) const MOST_CHANNELS: usize = 18;

const LEFT: [f32; 2] = [HALF_POWER, 0.0];
const RIGHT: [f32; 2] = [0.0, HALF_POWER];
const MIDDLE: [f32; 2] = [0.5; 2];

/// Each speaker's gains to the left and the right, in the order of WAV's mask: the front, the
/// subwoofer, the back, the inner front, the back centre, the sides, and those overhead.
const GAINS: [[f32; 2]; MOST_CHANNELS] = [
    [1.0, 0.0],
    [0.0, 1.0],
    [HALF_POWER; 2],
    [0.0; 2],
    LEFT,
    RIGHT,
    [1.0, 0.0],
    [0.0, 1.0],
    MIDDLE,
    LEFT,
    RIGHT,
    MIDDLE,
    LEFT,
    MIDDLE,
    RIGHT,
    LEFT,
    MIDDLE,
    RIGHT,
];

/// The masks of 3.0, quadraphonic, 5.0, 5.1, 6.1 and 7.1.
const USUAL: [u64; 6] = [0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F];

/// Each channel's gains. There are none for mono and stereo, which pass as they are.
pub(super) struct Downmix(Vec<[f32; 2]>);

impl Downmix {
    /// With `lacks_speakers`, the reader has made the positions up, and the usual ones are taken.
    pub fn new(channels: &Channels, lacks_speakers: bool) -> Result<Self, SourceErrorKind> {
        let count = channels.count();
        let mask = match channels {
            _ if count <= 2 => return Ok(Self(Vec::new())),
            Channels::Positioned(speakers) if !lacks_speakers => Some(speakers.bits()),
            Channels::Positioned(_) | Channels::Discrete(_) => USUAL.get(count - 3).copied(),
            _ => None,
        };
        let has = |speaker: &usize| mask.is_some_and(|mask| mask >> speaker & 1 == 1);
        let gains: Vec<_> = (0..MOST_CHANNELS).filter(has).map(|speaker| GAINS[speaker]).collect();
        if gains.len() == count { Ok(Self(gains)) } else { Err(SourceErrorKind::Channels(count)) }
    }

    /// Leaves at most two planes, given one for each channel.
    pub fn apply(&self, planes: &mut Vec<Vec<f32>>) {
        if self.0.is_empty() {
            return;
        }
        let side = |side: usize| {
            let mut sum = vec![0.0; planes[0].len()];
            for (plane, gains) in planes.iter().zip(&self.0) {
                sum.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * gains[side]);
            }
            sum
        };
        *planes = vec![side(0), side(1)];
    }
}
