//! Shows a picture that is drawn on another thread: coarsely while it changes, and finely once it rests.

use std::{
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::{Duration, Instant},
};

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2};
use timeline_render::{Cast, Detail, Picture, Style, Viewpoint};

use crate::{Preview, theme};

/// How long a picture must stay the same before it is drawn finely.
const REST: Duration = Duration::from_millis(200);

/// A preview's actors as the renderer has them.
#[derive(Default)]
pub(crate) struct PictureCache {
    cast: Option<(u64, Cast)>,
    picture: Option<(u64, Picture)>,
}

impl PictureCache {
    /// The stage as it stands, through its live camera.
    pub fn picture(&mut self, preview: &Preview, aspect: f32) -> &Picture {
        let (revision, cast) = self.cast.get_or_insert_with(|| {
            (preview.revision(), Cast::new(preview.run(), Style::default()))
        });
        if std::mem::replace(revision, preview.revision()) != preview.revision() {
            cast.reload(preview.run());
        }
        self.picture.take_if(|(stage_revision, _)| *stage_revision != preview.stage_revision());
        let take = || (preview.stage_revision(), cast.picture(preview.stage(), aspect));
        &self.picture.get_or_insert_with(take).1
    }

    /// The parts of models that could not be decoded.
    pub fn warnings(&self) -> &[String] {
        self.cast.as_ref().map_or(&[], |(_, cast)| cast.warnings())
    }
}

/// All that an image depends on.
#[derive(Clone, Copy, PartialEq)]
struct ImageKey {
    stage_revision: u64,
    eye: Viewpoint,
    size: [usize; 2],
}

#[derive(Default)]
pub(crate) struct PictureView {
    texture: Option<TextureHandle>,
    /// An image that is being drawn, with how long it took if it was of something that moves.
    drawing: Option<Receiver<(ColorImage, Option<Duration>)>>,
    /// What was last given to be drawn, when, and whether finely.
    drawn: Option<(ImageKey, Instant, bool)>,
    detail: Detail,
}

impl PictureView {
    /// `stage_revision` changes with the picture. A fade is left to the caller.
    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        picture: &Picture,
        stage_revision: u64,
        eye: Viewpoint,
    ) {
        self.receive(ui);
        let size = (rect.size() * ui.pixels_per_point()).round();
        let key = ImageKey {
            stage_revision,
            eye,
            size: [size.x, size.y].map(|it| (it as usize).clamp(1, 4096)),
        };
        match self.drawn.filter(|(drawn, ..)| *drawn == key) {
            _ if self.drawing.is_some() => {}
            None => self.draw(ui, picture, key, true),
            Some((_, _, true)) => {}
            Some((_, when, _)) if when.elapsed() >= REST => self.draw(ui, picture, key, false),
            Some(_) => ui.ctx().request_repaint_after(REST / 2),
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        match &self.texture {
            Some(texture) => ui.painter().image(texture.id(), rect, whole, Color32::WHITE),
            None => ui.painter().rect_filled(rect, 0.0, theme::WELL),
        };
    }

    fn receive(&mut self, ui: &Ui) {
        match self.drawing.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(Err(TryRecvError::Disconnected)) => {}
            Some(Ok((image, took))) => {
                took.into_iter().for_each(|took| self.detail.note(took));
                match &mut self.texture {
                    Some(texture) => texture.set(image, TextureOptions::LINEAR),
                    None => {
                        self.texture =
                            Some(ui.ctx().load_texture("view", image, TextureOptions::LINEAR))
                    }
                }
            }
        }
        self.drawing = None;
    }

    fn draw(&mut self, ui: &Ui, picture: &Picture, key: ImageKey, is_moving: bool) {
        let detail = if is_moving { self.detail } else { Detail::default() };
        let (mut picture, ctx) = (picture.clone(), ui.ctx().clone());
        let (done, drawing) = channel();
        (picture.viewpoint, picture.fade) = (key.eye, 0.0);
        self.drawing = Some(drawing);
        self.drawn = Some((key, Instant::now(), detail.is_finest()));
        std::thread::spawn(move || {
            let began = Instant::now();
            let image = detail.draw(&picture, key.size);
            let took = is_moving.then(|| began.elapsed());
            let image =
                ColorImage::from_rgba_premultiplied(image.size(), image.pixels().as_flattened());
            if done.send((image, took)).is_ok() {
                ctx.request_repaint();
            }
        });
    }
}
