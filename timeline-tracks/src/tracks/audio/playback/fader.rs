//! Applies a bus's level after its effects.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;
use rtrb::Consumer;

/// The last effect of a bus. The bus's sound, which kira runs just before, sends it a level for
/// each frame.
pub struct Fader {
    pub(super) levels: Consumer<f32>,
}

impl Effect for Fader {
    fn process(&mut self, input: &mut [Frame], _dt: f64, _info: &Info) {
        for frame in input {
            // The track can be a block ahead of its sound when both have just been added.
            *frame *= self.levels.pop().unwrap_or(0.0);
        }
    }
}
