//! Gathers the lines that are on screen.

use timeline_core::OutputKind;

use super::{OUTPUT, Subtitle};
use crate::document::{Map, Value};
use crate::kind::{OutputDriver, Phase, Step};
use crate::scene::Scene;
use crate::tracks::for_each_playing;

/// Holds the subtitles of the last step. Every stage has one.
#[derive(Debug, Default)]
pub struct SubtitleDriver {
    shown: Vec<Subtitle>,
}

impl SubtitleDriver {
    /// The lines to show: by director, lowest first, then by track, then by start.
    pub fn subtitles(&self) -> &[Subtitle] {
        &self.shown
    }
}

impl OutputDriver for SubtitleDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Scene
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn drive(&mut self, _: &mut Scene, step: &Step) {
        self.shown.clear();
        for (player, output) in step.outputs() {
            for_each_playing(output, |line: &Subtitle, _, weight| {
                let line = line.filled(player.director());
                self.shown.push(Subtitle { weight, player: Some(player.id()), ..line });
            });
        }
    }

    fn write_frame(&self, _: &Scene, sections: &mut Map) {
        let entry = |line: &Subtitle| {
            let speaker = line.speaker.clone().map_or(Value::Null, Value::Text);
            Value::from_iter([("text", Value::Text(line.text.clone())), ("speaker", speaker)])
        };
        sections.insert("subtitles".into(), self.shown.iter().map(entry).collect());
    }
}
