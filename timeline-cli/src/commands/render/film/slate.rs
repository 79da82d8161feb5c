//! What names a frame: its timecode and its shot.

use timeline_render::{Align, Image, Lettering, TextBox};
use timeline_tracks::{
    stage::Run,
    tracks::camera::{CameraClip, CameraDriver},
};

pub(super) struct Slate {
    pub timecode: String,
    /// Empty where no camera is live.
    pub shot: String,
}

impl Slate {
    pub fn of(run: &Run) -> Self {
        Self {
            timecode: run.sequence().fps().spell_timecode(run.clock()),
            shot: shot_name(run).unwrap_or_default(),
        }
    }

    /// Draws it in the top corners.
    pub fn burn_into(&self, image: &mut Image, lettering: &mut Lettering) {
        let [width, height] = image.size();
        let font_size = ((height as f32).min(width as f32 * 0.6) / 30.0).max(8.0).round();
        let (margin, half) = (font_size as usize / 2, width / 2);
        let setting = TextBox::new(font_size, [half.saturating_sub(margin), 0]);
        let left = TextBox { room: [setting.room[0], height / 4], ..setting };
        image.paste(lettering.text(&self.shot, left), [margin, margin]);
        let right = TextBox { align: Align::Right, ..setting };
        image.paste(lettering.text(&self.timecode, right), [half, margin]);
    }
}

/// The name of the live camera's clip or, where a nested sequence chose it, the camera's own.
fn shot_name(run: &Run) -> Option<String> {
    let view = run.stage().driver::<CameraDriver>()?.view()?;
    let camera = run.stage().scene().get(view.actor())?.name();
    let (moment, tracks) = (run.director().moment(), run.director().timeline()?.tracks());
    let live = tracks.iter().rev().filter(|track| !track.is_muted()).find_map(|track| {
        let shots = track.clips_at(&moment).filter(|active| {
            active.clip().asset_as::<CameraClip>().is_some_and(|shot| shot.actor() == camera)
        });
        shots
            .max_by(|a, b| a.weight().total_cmp(&b.weight()))
            .map(|it| it.clip().name().to_string())
    });
    Some(live.unwrap_or_else(|| camera.to_owned()))
}
