//! Tries out one asset, in a small sequence of its own.

use egui::{Label, Rect, RichText, Sense, Ui, vec2};
use timeline_core::Time;
use timeline_render::Viewpoint;
use timeline_tracks::{
    document::Value,
    edit::{EditError, EditSession, format_value},
    sequence::Loader,
    tracks::animation::Model,
};

use super::{Asset, scan::Sort};
use crate::{
    Preview, inspector,
    screen::{Scenery, Screen},
    theme, timecode,
};

const COLUMNS: usize = 110;
/// Of a longer sound, only so much is drawn.
const LONGEST_WAVEFORM: Time = Time::from_secs(30);

pub(super) struct Audition {
    pub asset: Asset,
    trial: Result<Trial, String>,
}

struct Trial {
    preview: Preview,
    has_speaker: bool,
    peaks: Vec<f32>,
    scenery: Scenery,
    screen: Screen,
    /// The first picture's viewpoint. It is kept, since one that followed the model would hide its travel.
    eye: Option<Viewpoint>,
}

impl Audition {
    pub fn new(mut asset: Asset, loader: &Loader) -> Self {
        let trial = Trial::new(&asset, loader);
        asset.model = trial
            .as_ref()
            .ok()
            .and_then(|it| it.preview.sequence().actor("it")?.attachment::<Model>());
        asset
            .animation
            .take_if(|place| asset.model.as_ref().is_none_or(|it| *place >= it.animations().len()));
        Self { asset, trial }
    }

    pub fn play(&mut self, main: &mut Preview) {
        let Ok(trial) = &mut self.trial else { return };
        if self.asset.sort == Sort::Sound && !std::mem::replace(&mut trial.has_speaker, true) {
            main.pause();
            main.swap_speakers(&mut trial.preview);
        }
        if self.asset.media().is_some() {
            trial.preview.seek(Time::ZERO);
            trial.preview.play();
        }
    }

    pub fn stop(&mut self, main: &mut Preview) {
        let Ok(trial) = &mut self.trial else { return };
        if trial.preview.is_playing() {
            trial.preview.pause();
        }
        if std::mem::take(&mut trial.has_speaker) {
            main.swap_speakers(&mut trial.preview);
        }
    }

    pub fn sounding(&mut self) -> Option<&mut Preview> {
        self.trial.as_mut().ok().filter(|it| it.has_speaker).map(|it| &mut it.preview)
    }

    pub fn show(&mut self, ui: &mut Ui, main: &mut Preview) {
        let trial = match &mut self.trial {
            Ok(trial) => trial,
            Err(cause) => return drop(ui.colored_label(theme::ERROR, &**cause)),
        };
        trial.preview.advance(Time::from_secs_f64(ui.input(|it| it.stable_dt.min(0.25)).into()));
        if trial.preview.is_busy() {
            ui.ctx().request_repaint();
        }
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::click());
        let length = trial.preview.sequence().duration();
        if self.asset.sort == Sort::Sound {
            let drawn = length.clamp(Time::FLICK, LONGEST_WAVEFORM);
            waveform(ui, rect, &trial.peaks, trial.preview.time().fraction_of(drawn));
        } else {
            let picture = trial.scenery.picture(&trial.preview, rect.aspect_ratio());
            let eye = if picture.camera.is_some() {
                picture.viewpoint
            } else {
                *trial.eye.get_or_insert(picture.viewpoint)
            };
            trial.screen.show(ui, rect, picture, trial.preview.moment(), eye);
        }
        let facts = match (&self.asset.model, self.asset.animation) {
            (Some(model), None) => match model.animations().len() {
                0 => String::new(),
                1 => " · 1 animation".into(),
                count => format!(" · {count} animations"),
            },
            _ => format!(" · {}", timecode::seconds(length)),
        };
        ui.add(Label::new(format!("{}{facts}", self.asset.title())).truncate());
        ui.add(Label::new(RichText::new(&self.asset.written).small().weak()).truncate());
        let (is_playing, is_busy) = (trial.preview.is_playing(), trial.preview.is_busy());
        match response.clicked() {
            true if !is_playing => self.play(main),
            false if is_busy => {}
            _ => self.stop(main),
        }
    }
}

impl Trial {
    fn new(asset: &Asset, loader: &Loader) -> Result<Self, String> {
        let name = asset.file.file_name().unwrap_or_default().to_string_lossy();
        let name = format_value(&Value::from_iter([Value::from(&*name)]));
        let name = name.trim_start_matches('[').trim_end_matches(']');
        let text = match (asset.sort, asset.animation) {
            (Sort::Model, None) => format!("actors: {{ it: {{ model: {name} }} }}"),
            (Sort::Model, Some(index)) => format!(
                "actors: {{ it: {{ model: {name} }} }}\nanimations: {{ tried: {{ file: {name}, index: {index} }} }}\n\
                 tracks: [{{ type: animation, actor: it, clips: [{{ animation: tried }}] }}]"
            ),
            (Sort::Sound, _) => format!("tracks: [{{ type: audio, clips: [{{ file: {name} }}] }}]"),
            (Sort::Sequence, _) => String::new(),
        };
        let session = match asset.sort {
            Sort::Sequence => EditSession::open(loader.clone(), &asset.file),
            _ => EditSession::from_contents(
                loader.clone(),
                asset.file.with_file_name(".audition.yaml"),
                text,
            ),
        };
        let session = session.map_err(|errors| inspector::cause(&EditError::Invalid(errors)))?;
        let view = session.view();
        let clip = view.tracks().first().and_then(|it| it.clips().first());
        let peaks = clip.filter(|_| asset.sort == Sort::Sound).and_then(|clip| {
            view.waveform(clip.id(), Time::ZERO..clip.end().min(LONGEST_WAVEFORM), COLUMNS).ok()
        });
        let preview = Preview::new(session.sequence()).map_err(|error| error.to_string())?;
        Ok(Self {
            preview,
            has_speaker: false,
            peaks: peaks.unwrap_or_default(),
            scenery: Scenery::default(),
            screen: Screen::default(),
            eye: None,
        })
    }
}

/// `played` is the share of it that has been heard.
fn waveform(ui: &Ui, rect: Rect, peaks: &[f32], played: f64) {
    ui.painter().rect_filled(rect, 4.0, theme::WELL);
    for (column, peak) in peaks.iter().enumerate() {
        let share = (column as f32 + 0.5) / COLUMNS as f32;
        let half = (peak.min(1.0).powf(0.7) * rect.height() * 0.45).max(0.5);
        let colour = theme::GOOD.gamma_multiply(if f64::from(share) < played { 1.0 } else { 0.5 });
        let y = rect.center().y - half..=rect.center().y + half;
        ui.painter().vline(rect.left() + share * rect.width(), y, (1.2, colour));
    }
}
