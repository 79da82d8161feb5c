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

use super::{Asset, scan::AssetKind};
use crate::{
    Preview, inspector,
    screen::{PictureCache, PictureView},
    theme, timecode,
};

const COLUMNS: usize = 110;
/// Of a longer sound, only so much is drawn.
const LONGEST_WAVEFORM: Time = Time::from_secs(30);

pub(super) struct Audition {
    pub asset: Asset,
    playback: Result<Playback, String>,
}

struct Playback {
    preview: Preview,
    has_speaker: bool,
    peaks: Vec<f32>,
    pictures: PictureCache,
    screen: PictureView,
    /// The first picture's viewpoint. It is kept, since one that followed the model would hide its travel.
    eye: Option<Viewpoint>,
}

impl Audition {
    pub fn new(mut asset: Asset, loader: &Loader) -> Self {
        let playback = Playback::new(&asset, loader);
        asset.model = playback
            .as_ref()
            .ok()
            .and_then(|it| it.preview.sequence().actor("it")?.attachment::<Model>());
        asset
            .animation
            .take_if(|place| asset.model.as_ref().is_none_or(|it| *place >= it.animations().len()));
        Self { asset, playback }
    }

    pub fn play(&mut self, main: &mut Preview) {
        let Ok(playback) = &mut self.playback else { return };
        if self.asset.sort == AssetKind::Sound
            && !std::mem::replace(&mut playback.has_speaker, true)
        {
            main.pause();
            main.swap_speakers(&mut playback.preview);
        }
        if self.asset.media().is_some() {
            playback.preview.seek(Time::ZERO);
            playback.preview.play();
        }
    }

    pub fn stop(&mut self, main: &mut Preview) {
        let Ok(playback) = &mut self.playback else { return };
        if playback.preview.is_playing() {
            playback.preview.pause();
        }
        if std::mem::take(&mut playback.has_speaker) {
            main.swap_speakers(&mut playback.preview);
        }
    }

    pub fn sounding(&mut self) -> Option<&mut Preview> {
        self.playback.as_mut().ok().filter(|it| it.has_speaker).map(|it| &mut it.preview)
    }

    pub fn show(&mut self, ui: &mut Ui, main: &mut Preview) {
        let playback = match &mut self.playback {
            Ok(playback) => playback,
            Err(cause) => return drop(ui.colored_label(theme::ERROR, &**cause)),
        };
        playback.preview.advance(Time::from_secs_f64(ui.input(|it| it.stable_dt.min(0.25)).into()));
        if playback.preview.is_busy() {
            ui.ctx().request_repaint();
        }
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::click());
        let length = playback.preview.sequence().duration();
        if self.asset.sort == AssetKind::Sound {
            let drawn = length.clamp(Time::FLICK, LONGEST_WAVEFORM);
            waveform(ui, rect, &playback.peaks, playback.preview.time().fraction_of(drawn));
        } else {
            let picture = playback.pictures.picture(&playback.preview, rect.aspect_ratio());
            let eye = if picture.camera.is_some() {
                picture.viewpoint
            } else {
                *playback.eye.get_or_insert(picture.viewpoint)
            };
            playback.screen.show(ui, rect, picture, playback.preview.stage_revision(), eye);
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
        let (is_playing, is_busy) = (playback.preview.is_playing(), playback.preview.is_busy());
        match response.clicked() {
            true if !is_playing => self.play(main),
            false if is_busy => {}
            _ => self.stop(main),
        }
    }
}

impl Playback {
    fn new(asset: &Asset, loader: &Loader) -> Result<Self, String> {
        let name = asset.file.file_name().unwrap_or_default().to_string_lossy();
        let name = format_value(&Value::from_iter([Value::from(&*name)]));
        let name = name.trim_start_matches('[').trim_end_matches(']');
        let text = match (asset.sort, asset.animation) {
            (AssetKind::Model, None) => format!("actors: {{ it: {{ model: {name} }} }}"),
            (AssetKind::Model, Some(index)) => format!(
                "actors: {{ it: {{ model: {name} }} }}\nanimations: {{ tried: {{ file: {name}, index: {index} }} }}\n\
                 tracks: [{{ type: animation, actor: it, clips: [{{ animation: tried }}] }}]"
            ),
            (AssetKind::Sound, _) => {
                format!("tracks: [{{ type: audio, clips: [{{ file: {name} }}] }}]")
            }
            (AssetKind::Sequence, _) => String::new(),
        };
        let session = match asset.sort {
            AssetKind::Sequence => EditSession::open(loader.clone(), &asset.file),
            _ => EditSession::from_contents(
                loader.clone(),
                asset.file.with_file_name(".audition.yaml"),
                text,
            ),
        };
        let session = session.map_err(|errors| inspector::cause(&EditError::Invalid(errors)))?;
        let view = session.view();
        let clip = view.tracks().first().and_then(|it| it.clips().first());
        let peaks = clip.filter(|_| asset.sort == AssetKind::Sound).and_then(|clip| {
            view.waveform(clip.id(), Time::ZERO..clip.end().min(LONGEST_WAVEFORM), COLUMNS).ok()
        });
        let preview = Preview::new(session.sequence()).map_err(|error| error.to_string())?;
        Ok(Self {
            preview,
            has_speaker: false,
            peaks: peaks.unwrap_or_default(),
            pictures: PictureCache::default(),
            screen: PictureView::default(),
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
