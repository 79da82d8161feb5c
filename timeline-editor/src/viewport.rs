//! The scene as the camera sees it and from outside, with handles on what stands in it.

mod flying;
mod handles;
mod menu;
mod orbit;
mod overlay;
mod pane;
mod shot;
mod stage;

use egui::{Rect, Sense, Ui, UiBuilder, vec2};
use glam::Vec3;
use timeline_render::{Bounds, Picture, Viewpoint};
use timeline_tracks::{
    edit::{ClipId, ClipView, Edit, EditError, EditSession, Item, View},
    kind::Media,
};

use crate::{
    Element, Preview, Tool,
    items::{clip_of, track_of},
    proposal::{self, Created, Proposal},
    screen::{PictureCache, PictureView},
    staging::Staging,
    theme,
};
use orbit::Orbit;

/// The height of the bar above a view.
const BAR: f32 = 30.0;
/// The most moves whose paths are drawn at once, and the steps in each.
const PATHS: usize = 6;
const PATH_STEPS: i64 = 16;

/// Which views a [`Viewport`] shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Views {
    /// Side by side.
    #[default]
    Both,
    /// Through the sequence's camera, with its subtitles and its fade.
    Shot,
    /// From a camera that the user moves, with the sequence's cameras, lights and marks in view.
    Stage,
}

/// Draws the scene of a [`Preview`], and edits the session by what is dragged in it. Use one for
/// each session.
#[derive(Default)]
pub struct Viewport {
    /// Which views it shows.
    pub views: Views,
    /// What the handles change.
    pub tool: Tool,
    /// Whether the shot is shown without its thirds and safe areas.
    pub hides_guides: bool,
    chosen: Option<Element>,
    pictures: PictureCache,
    screens: [PictureView; 2],
    /// `None` until the stage is first shown.
    orbit: Option<Orbit>,
    handles: handles::Handles,
    drag: Option<stage::Drag>,
    flying: Option<flying::CameraMove>,
    /// Whether the keys have flown a camera since the right button went down.
    has_flown: bool,
    is_button_held: bool,
    is_hovered: bool,
    wants_focus: bool,
    /// Whether the stage had no actors in the last frame.
    is_empty: bool,
    /// What the open menu was asked for on.
    menu: Option<menu::MenuTarget>,
    /// The paths of the selected moves, and the preview's revision when they were traced.
    paths: Vec<(ClipId, Vec<Vec3>)>,
    paths_revision: u64,
}

/// What came of one frame of a [`Viewport`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ViewportResponse {
    /// What should now be selected in the lanes, if the user has chosen or made something.
    pub selection: Option<Vec<Item>>,
    /// Why an edit was not made.
    pub refused: Option<EditError>,
    /// Something that the user should know.
    pub notice: Option<String>,
}

enum Request {
    Drag(&'static str, Vec<Edit>),
    EndDrag,
    CancelDrag,
    Make(Proposal),
    Choose(Option<Element>),
}

/// One frame's drawing. The session changes only once it is over.
struct ViewportUi<'a> {
    port: &'a mut Viewport,
    staging: Staging<'a>,
    picture: &'a Picture,
    /// The actor that is chosen, or whose track or clip is.
    focus: Option<&'a str>,
    /// The clips whose points and paths are shown.
    clips: Vec<&'a ClipView>,
    requests: Vec<Request>,
    notice: Option<String>,
}

impl Viewport {
    /// Fills the space that is left in `ui`. `preview` plays the session's sequence, and `selection`
    /// is that of the lanes: the points of those clips get handles.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut EditSession,
        preview: &mut Preview,
        selection: &[Item],
    ) -> ViewportResponse {
        let (all, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        ui.painter().rect_filled(all, 0.0, theme::LINE);
        let view = session.view().clone();
        self.chosen.take_if(|it| Staging { view: &view, preview }.place_of(it).is_none());

        let chosen = self.chosen.clone();
        let own = chosen.as_ref().and_then(Element::actor);
        let track = selection.last().and_then(|it| track_of(&view, *it));
        let focus = own.or_else(|| proposal::actor_of(&view, track?));
        let tracks = view.tracks().iter().filter(|it| {
            selection.contains(&it.id().into())
                || own.is_some_and(|own| proposal::actor_of(&view, it) == Some(own))
        });
        let selected = selection.iter().filter_map(|it| clip_of(&view, *it));
        let has_places = |clip: &&ClipView| {
            let mut media = view.track(clip.track()).into_iter().flat_map(|it| it.info().media());
            media.any(|(_, media)| matches!(media, Media::Place | Media::Path | Media::Target))
        };
        let clips: Vec<_> =
            selected.chain(tracks.flat_map(|it| it.clips())).filter(has_places).take(64).collect();
        self.trace_paths(&view, preview, &clips);

        let staging = Staging { view: &view, preview };
        let mut pictures = std::mem::take(&mut self.pictures);
        let picture = pictures.picture(preview, staging.aspect());
        let (shot, stage) = match self.views {
            Views::Both => {
                let split =
                    all.left() + ((all.height() - BAR) * staging.aspect()).min(all.width() * 0.5);
                (all.with_max_x(split), all.with_min_x(split + 2.0))
            }
            Views::Shot => (all, Rect::NOTHING),
            Views::Stage => (Rect::NOTHING, all),
        };
        (self.is_button_held, self.is_hovered) = (false, false);
        let mut viewport_ui = ViewportUi {
            port: self,
            staging,
            picture,
            focus,
            clips,
            requests: Vec::new(),
            notice: None,
        };
        if stage.height() > 2.0 * BAR && stage.width() > BAR {
            viewport_ui.stage(ui, stage);
        }
        if shot.height() > 2.0 * BAR && shot.width() > BAR {
            viewport_ui.shot(ui, shot);
        }
        let ViewportUi { requests, notice, .. } = viewport_ui;
        self.pictures = pictures;

        let mut response = ViewportResponse { notice, ..Default::default() };
        for request in requests {
            ui.ctx().request_repaint();
            match request {
                Request::Drag(name, edits) => {
                    preview.pause();
                    response.refused = session.drag(name, edits).err();
                }
                Request::EndDrag => session.end_drag(),
                Request::CancelDrag => session.cancel_drag(),
                Request::Choose(element) => {
                    response.selection = Some(self.take(Created { item: None, element }))
                }
                Request::Make(proposal) => match proposal.make(session) {
                    Ok(made) => response.selection = Some(self.take(made)),
                    Err(error) => response.refused = Some(error),
                },
            }
        }
        response
    }

    /// Chooses what a change has made, and gives what the lanes are to select with it.
    pub(crate) fn take(&mut self, Created { item, element }: Created) -> Vec<Item> {
        let clip =
            if let Some(Element::Point(clip, _)) = element { Some(clip.into()) } else { None };
        self.chosen = element;
        item.or(clip).into_iter().collect()
    }

    fn trace_paths(&mut self, view: &View, preview: &mut Preview, clips: &[&ClipView]) {
        let moves = clips.iter().filter_map(|clip| {
            let track = view.track(clip.track()).filter(|it| proposal::plays(it, Media::Place))?;
            Some((clip, proposal::actor_of(view, track)?))
        });
        let moves: Vec<_> = moves.take(PATHS).collect();
        let is_known = self.paths_revision == preview.revision()
            && moves.iter().map(|(clip, _)| clip.id()).eq(self.paths.iter().map(|(id, _)| *id));
        if moves.is_empty() || !(is_known || preview.is_playing()) {
            let paths = moves
                .iter()
                .map(|(clip, actor)| (clip.id(), preview.trace(actor, clip.span(), PATH_STEPS)));
            self.paths = paths.collect();
            self.paths_revision = preview.revision();
        }
    }

    /// What has the handles.
    pub fn chosen(&self) -> Option<&Element> {
        self.chosen.as_ref()
    }

    /// Puts the handles on something, or takes them away.
    pub fn choose(&mut self, element: Option<Element>) {
        self.chosen = element;
    }

    /// Brings what is chosen, or else everything, into the stage's view.
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Whether a drag or a flight is in progress. Escape cancels it; other keys should wait.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
            || self.is_button_held
            || self.flying.as_ref().is_some_and(|it| it.is_held)
    }

    /// Ends a camera move that the wheel began, before another change is made.
    pub(crate) fn land(&mut self) {
        self.flying = None;
    }

    /// Whether the pointer was over the stage in the last frame.
    pub(crate) fn is_hovered(&self) -> bool {
        self.is_hovered
    }

    /// Where the stage is seen from.
    pub fn eye(&self) -> Viewpoint {
        self.orbit.unwrap_or(Orbit::framing(Bounds::EMPTY, 1.0)).eye()
    }

    /// The point of the ground that the stage's view is on.
    pub(crate) fn centre(&self) -> Vec3 {
        self.orbit.map_or(Vec3::ZERO, |it| it.target.with_y(0.0).round())
    }

    pub(crate) fn warnings(&self) -> &[String] {
        self.pictures.warnings()
    }
}

/// The bar above a view, and the rest of the view's space.
fn bar(ui: &mut Ui, name: &str, all: Rect) -> (Ui, Rect) {
    let (strip, rest) = all.split_top_bottom_at_y(all.top() + BAR);
    ui.painter().rect_filled(strip.with_max_y(strip.bottom() - 1.0), 0.0, theme::PANEL);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut bar = ui.new_child(
        UiBuilder::new().id_salt(name).max_rect(strip.shrink2(vec2(8.0, 2.0))).layout(layout),
    );
    bar.shrink_clip_rect(strip);
    bar.spacing_mut().item_spacing.x = 3.0;
    (bar, rest)
}
