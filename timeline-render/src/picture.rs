//! What the stage looks like at one moment.

use glam::Affine3;
use timeline_model::appearance::Light;
use timeline_tracks::{Stage, scene::ActorId, tracks::subtitle::SubtitleDriver};

use crate::{Bounds, Viewpoint, object::Object};

/// How a [`Cast`](crate::Cast)'s pictures look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// How surfaces are coloured.
    pub shading: Shading,
    /// What lies behind the actors.
    pub backdrop: Backdrop,
}

/// How surfaces are coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// By the scene's lights, or by daylight if it has none, with shadows.
    #[default]
    Lit,
    /// Each surface's base colour.
    Unlit,
    /// Lit, with bones in place of each model that has a skin or animations.
    Skeleton,
}

/// What lies behind the actors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backdrop {
    /// A sky, and a ground unless the scene has a floor.
    #[default]
    Auto,
    /// A sky and a ground. The ground is the plane Y = 0. It takes shadows, and hides nothing.
    Ground,
    /// Nothing: the image is clear where no actor is.
    None,
}

/// One moment. It borrows nothing, so any thread can draw it.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where it is seen from. Set it to look from elsewhere.
    pub viewpoint: Viewpoint,
    /// The actor whose camera is live.
    pub camera: Option<ActorId>,
    /// 0 is clear and 1 is black.
    pub fade: f32,
    /// The subtitles that are showing. [`Lettering`](crate::Lettering) draws them.
    pub captions: Vec<Caption>,
    pub(crate) objects: Vec<Object>,
    /// `None` where the scene has no lights of its own, even hidden ones.
    pub(crate) lights: Option<SceneLights>,
    pub(crate) style: Style,
    pub(crate) has_floor: bool,
    /// About a metre, in the scene's units.
    pub(crate) unit: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct SceneLights {
    /// Each with the transform from its frame to the world.
    pub shining: Vec<(Light, Affine3)>,
    /// A factor on their intensities.
    pub exposure: f32,
    /// Whether one of them, shining or not, is directional.
    pub has_sun: bool,
}

impl Picture {
    /// A box around what is drawn of an actor. For a skinned one it is a little loose.
    pub fn bounds_of(&self, actor: ActorId) -> Bounds {
        self.objects.iter().filter(|it| it.actor == actor).map(|it| it.bounds).collect()
    }

    /// A box around all the actors.
    pub fn bounds(&self) -> Bounds {
        self.objects.iter().map(|object| object.bounds).collect()
    }

    /// Leaves out the actors for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(ActorId) -> bool) {
        self.objects.retain(|object| keep(object.actor));
    }
}

/// A subtitle.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    /// Who says it.
    pub speaker: Option<String>,
    /// What is said.
    pub text: String,
}

impl Caption {
    /// Those that are showing.
    pub fn all(stage: &Stage) -> Vec<Self> {
        let lines =
            stage.driver::<SubtitleDriver>().into_iter().flat_map(SubtitleDriver::subtitles);
        lines
            .filter(|line| !line.text().trim().is_empty())
            .map(|line| Self { speaker: line.speaker().map(Into::into), text: line.text().into() })
            .collect()
    }

    /// The text after its speaker's name.
    pub fn spoken(&self) -> String {
        match &self.speaker {
            Some(speaker) => format!("{speaker}: {}", self.text),
            None => self.text.clone(),
        }
    }

    /// The same, after an invisible mark that makes the line run the way its text does, whatever the
    /// script of the speaker's name.
    pub fn directed(&self) -> String {
        let is_rtl = unicode_bidi::get_base_direction(&*self.text) == unicode_bidi::Direction::Rtl;
        let mark = self.speaker.as_ref().map(|_| if is_rtl { '\u{200f}' } else { '\u{200e}' });
        mark.into_iter().chain(self.spoken().chars()).collect()
    }
}
