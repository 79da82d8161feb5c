//! Clips of each kind.

use glam::Vec3;
use timeline_core::{Ease, Extrapolation};

use super::fields::{Fields, IntoValue, builder, setters, writers};
use super::key::{Key, Level};
use super::kinds::{
    Activation, Animation, Attach, Audio, Camera, Control, Custom, Ik, LipSync, Move, Other,
    Property, Shake, Subtitle,
};
use super::values::{Data, Frame, Place, Point, Rate, Text, Turn, When};

builder! {
    /// A span of a track. It follows the clip before it, and lasts as long as its source.
    Clip<K>
}

impl<K> Clip<K> {
    fn playing(key: &str, source: impl IntoValue) -> Self {
        Self::of(Fields::default().with(key, source))
    }

    setters! {
        /// What frames show for it.
        name: impl Into<String> as String;
        /// What other times call it.
        id: impl Into<String> as String;
        /// When it begins.
        start: impl Into<When> as When;
        /// How long it lasts.
        duration: impl Into<When> as When;
        /// When it ends, in place of a duration.
        end: impl Into<When> as When;
        /// The id of a clip to take both ends from.
        during: impl Into<String> as String;
        /// Where in its source it begins.
        clip_in: impl Into<When> as When;
        /// How fast its source runs.
        speed: impl Into<Rate> as Rate;
        /// Whether its span plays backward.
        reverse: bool;
        /// Whether its source wraps round.
        looping = "loop": bool;
        /// How long its weight takes to rise.
        ease_in = "ease_in", "duration": impl Into<When> as When;
        /// The shape of that rise.
        ease_in_curve = "ease_in", "curve": Ease;
        /// How long its weight takes to fall.
        ease_out = "ease_out", "duration": impl Into<When> as When;
        /// The shape of that fall.
        ease_out_curve = "ease_out", "curve": Ease;
        /// A condition over parameters, flags and choices, which must hold for it to play.
        only_if = "if": impl Into<String> as String;
        /// What fills the gap before it.
        pre: Extrapolation;
        /// What fills the gap after it.
        post: Extrapolation;
        /// Whether it gives `enter` and `exit` events.
        events: bool;
    }
}

impl Clip<Animation> {
    /// Plays a declared animation, or one of the actor's model.
    pub fn animation(name: &str) -> Self {
        Self::playing("animation", name)
    }

    /// With root motion, the place that the actor is eased to for this clip.
    pub fn from_mark(mut self, position: impl Into<Vec3>, rotation: impl Into<Turn>) -> Self {
        self.fields.set("from", Frame::fixed(position, rotation));
        self
    }
}

impl Clip<Audio> {
    /// Plays a sound file.
    pub fn audio(file: impl Into<Text>) -> Self {
        Self::playing("file", file.into())
    }

    /// Plays an event of the host's own sound engine.
    pub fn audio_event(name: &str) -> Self {
        Self::of(Fields::default().with("event", name))
    }

    setters! {
        /// A factor on its amplitude.
        volume: impl Into<Level> as Level;
    }
}

impl Clip<Property> {
    /// Holds one value.
    pub fn value(value: impl Into<Data>) -> Self {
        Self::playing("value", value.into())
    }

    /// Follows keys in the clip's own time.
    pub fn keys(keys: impl IntoIterator<Item = Key>) -> Self {
        Self::playing("keys", Vec::from_iter(keys))
    }
}

impl Clip<Activation> {
    /// Has the track's actor on.
    pub fn active() -> Self {
        Self::of(Fields::default())
    }
}

impl Clip<Control> {
    /// Plays the sequence in another file.
    pub fn sequence(file: impl Into<Text>) -> Self {
        Self::playing("sequence", file.into())
    }

    writers! {
        /// Has one of our actors play one of its parts.
        bind(theirs: &str, ours: &str) => insert("bind", theirs, ours);
        /// Gives one of its parameters a value, or with `"$name"` one of ours.
        parameter(name: &str, value: impl Into<Data>) => insert("set", name, value.into());
        /// Has its speed follow keys.
        speed_keys(keys: impl IntoIterator<Item = Key>) => set("speed", Level::keys(keys));
    }

    setters! {
        /// The frame that its keyed placements are in.
        origin: impl Into<Frame> as Frame;
    }
}

impl Clip<Camera> {
    /// Looks through an actor.
    pub fn shot(actor: &str) -> Self {
        Self::playing("actor", actor)
    }
}

impl Clip<Subtitle> {
    /// Shows a line.
    pub fn subtitle(text: impl Into<Text>) -> Self {
        Self::playing("text", text.into())
    }

    setters! {
        /// Who says it.
        speaker: impl Into<Text> as Text;
    }
}

impl Clip<Attach> {
    /// Puts the track's actor on another.
    pub fn attach_to(actor: &str) -> Self {
        Self::playing("to", actor)
    }

    setters! {
        /// The node of the other that it follows.
        node: impl Into<String> as String;
        /// Its offset from there.
        position: impl Into<Vec3> as Vec3;
        /// Its turn from there.
        rotation: impl Into<Turn> as Turn;
        /// Whether the other's scale is multiplied into its own.
        inherit_scale: bool;
    }
}

impl Clip<Ik> {
    /// Reaches for a point, or looks at it.
    pub fn target(point: impl Into<Point>) -> Self {
        Self::playing("target", point.into())
    }

    setters! {
        /// What the middle joint bends toward.
        pole: impl Into<Point> as Point;
        /// Turns the limb's end to the target's rotation times this.
        rotation: impl Into<Turn> as Turn;
    }
}

impl Clip<LipSync> {
    /// Says the line of the audio clip with this id.
    pub fn line(id: &str) -> Self {
        Self::playing("during", id)
    }

    setters! {
        /// A Rhubarb Lip Sync file, or one for each locale.
        cues: impl Into<Text> as Text;
    }
}

impl Clip<Move> {
    /// Goes to a place.
    pub fn move_to(place: impl Into<Place>) -> Self {
        Self::playing("to", place.into())
    }

    /// Adds a place on the way.
    pub fn via(mut self, place: impl Into<Place>) -> Self {
        self.fields.push("via", place.into());
        self
    }

    setters! {
        /// Where it starts, in place of where the actor is.
        starting_at = "from": impl Into<Place> as Place;
        /// The animation that walks it there.
        gait = "animation": impl Into<String> as String;
        /// Metres a second.
        pace: impl Into<f64> as f64;
        /// `"path"`, `"keep"`, or the actor, mark or position to face.
        face: impl Into<Place> as Place;
    }
}

impl Clip<Shake> {
    /// Turns the view by up to this many degrees.
    pub fn shake(strength: impl Into<f64>) -> Self {
        Self::playing("strength", strength.into())
    }

    setters! {
        /// About how often it swings in a second.
        frequency: impl Into<f64> as f64;
    }
}

impl Clip<Custom> {
    /// Hands data to the host.
    pub fn data(data: impl Into<Data>) -> Self {
        Self::playing("data", data.into())
    }
}

impl Clip<Other> {
    /// A clip for [`Track::of_kind`](super::Track::of_kind), whose own keys are given with [`set`](Self::set).
    pub fn other() -> Self {
        Self::of(Fields::default())
    }
}
