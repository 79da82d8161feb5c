//! Tracks of each kind.

use glam::Vec3;

use super::fields::{Fields, builder, setters, writers};
use super::kinds::{
    Activation, Animation, Attach, Audio, Camera, Control, Custom, Group, Ik, LipSync, Move, Other,
    Property, Shake, Signal, Subtitle,
};
use super::values::{Data, names};
use super::{Clip, Key, Level, Marker};
use crate::{kind::OnFinish, tracks::animation::Placement};

builder! {
    /// A row of clips of one kind, and markers.
    Track<K>
}

impl<K> Track<K> {
    fn typed(kind: &str) -> Self {
        Self::of(Fields::default().with("type", kind))
    }

    fn on(kind: &str, actor: &str) -> Self {
        Self::typed(kind).set("actor", actor)
    }

    setters! {
        /// What frames show for it.
        name: impl Into<String> as String;
        /// Whether it is left out of playback and of the sequence's length.
        muted: bool;
        /// Whether its clips run on while the sequence waits.
        through_waits: bool;
        /// Whether its clips run on across a jump.
        through_jumps: bool;
        /// A condition over parameters, flags and choices, which must hold for it to play.
        only_if = "if": impl Into<String> as String;
        /// The only locale that it plays in.
        locale: impl Into<String> as String;
        /// What it leaves behind when the sequence releases its actor.
        on_finish: OnFinish;
        /// Whether its clips give `enter` and `exit` events.
        events: bool;
    }

    writers! {
        /// Adds a clip.
        clip(clip: Clip<K>) => push("clips", clip);
        /// Adds a marker.
        marker<M>(marker: Marker<M>) => push("markers", marker);
    }

    /// Adds clips.
    pub fn clips(self, clips: impl IntoIterator<Item = Clip<K>>) -> Self {
        clips.into_iter().fold(self, Self::clip)
    }
}

impl Track<Animation> {
    /// Poses an actor.
    pub fn animation(actor: &str) -> Self {
        Self::on("animation", actor)
    }

    /// A layer for another animation track, whose actor it has.
    pub fn animation_layer() -> Self {
        Self::of(Fields::default())
    }

    setters! {
        /// How strongly it lies over what is beneath.
        weight: impl Into<Level> as Level;
        /// Whether it adds to what is beneath.
        additive: bool;
        /// The node whose travel moves the actor.
        root_motion: impl Into<String> as String;
        /// Whether the actor stays where it has been moved to.
        placement: Placement;
    }

    writers! {
        /// Limits it to these nodes and their descendants.
        mask(nodes: impl IntoIterator<Item = impl Into<String>>) => set("mask", names(nodes));
        /// Adds an [`animation_layer`](Self::animation_layer) over it.
        layer(layer: Self) => push("layers", layer);
    }
}

impl Track<Audio> {
    /// Plays sounds.
    pub fn audio() -> Self {
        Self::typed("audio")
    }

    setters! {
        /// The bus that it plays into.
        bus: impl Into<String> as String;
        /// A factor on its amplitude.
        volume: impl Into<Level> as Level;
        /// From −1 on the left to 1 on the right.
        pan: impl Into<Level> as Level;
        /// The actor that it sounds from.
        actor: impl Into<String> as String;
        /// The distance from that actor within which it is at full volume, in metres.
        radius: impl Into<f64> as f64;
    }

    /// Has clips that overlap cross-fade at equal power.
    pub fn equal_power(self) -> Self {
        self.set("mix", "equal_power")
    }
}

impl Track<Property> {
    /// Drives one of an actor's properties, or its `position`, `rotation` or `scale`.
    pub fn property(actor: &str, property: &str) -> Self {
        Self::on("property", actor).set("property", property)
    }

    /// Drives one of the sequence's own properties, such as `fade`.
    pub fn own_property(property: &str) -> Self {
        Self::typed("property").set("property", property)
    }

    /// Has it follow keys in the sequence's time, in place of clips.
    pub fn keys(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.fields.set("keys", Vec::from_iter(keys));
        self
    }

    setters! {
        /// The node whose transform or `morph.NAME` it drives.
        node: impl Into<String> as String;
        /// Whether the actor stays where it has been moved to.
        placement: Placement;
    }
}

impl Track<Activation> {
    /// Has an actor on inside its clips.
    pub fn activation(actor: &str) -> Self {
        Self::on("activation", actor)
    }

    setters! {
        /// The node that it shows and hides, in place of the whole actor.
        node: impl Into<String> as String;
    }
}

impl Track<Signal> {
    /// Holds markers only.
    pub fn signal() -> Self {
        Self::typed("signal")
    }
}

impl Track<Control> {
    /// Plays nested sequences.
    pub fn control() -> Self {
        Self::typed("control")
    }
}

impl Track<Camera> {
    /// Cuts between cameras, and blends where its clips overlap.
    pub fn camera() -> Self {
        Self::typed("camera")
    }
}

impl Track<Subtitle> {
    /// Shows lines.
    pub fn subtitle() -> Self {
        Self::typed("subtitle")
    }
}

impl Track<Attach> {
    /// Puts an actor on others.
    pub fn attach(actor: &str) -> Self {
        Self::on("attach", actor)
    }

    setters! {
        /// Whether the actor stays where it is let go.
        placement: Placement;
    }
}

impl Track<Ik> {
    /// Bends the two joints above a node so that it reaches its targets.
    pub fn two_bone(actor: &str, node: &str) -> Self {
        Self::on("ik", actor).set("node", node)
    }

    /// Turns a node toward its targets.
    pub fn look_at(actor: &str, node: &str) -> Self {
        Self::two_bone(actor, node).set("solver", "look_at")
    }

    setters! {
        /// The two joints that bend, the upper one first.
        joints: [&str; 2];
        /// The direction that the node looks in, in its own frame.
        forward: impl Into<Vec3> as Vec3;
    }
}

impl Track<Move> {
    /// Takes an actor or a camera along paths.
    pub fn moves(actor: &str) -> Self {
        Self::on("move", actor)
    }
}

impl Track<Shake> {
    /// Shakes whichever camera is live.
    pub fn shake() -> Self {
        Self::typed("shake")
    }

    setters! {
        /// The one camera that it shakes.
        actor: impl Into<String> as String;
    }
}

impl Track<LipSync> {
    /// Moves an actor's mouth with its lines.
    pub fn lip_sync(actor: &str) -> Self {
        Self::on("lip_sync", actor)
    }

    /// Names the morph target for one of the mouth's shapes, `A` to `H` or `X`.
    pub fn shape(mut self, shape: &str, target: &str) -> Self {
        self.fields.insert("shapes", shape, target);
        self
    }
}

impl Track<Group> {
    /// Holds other tracks.
    pub fn group() -> Self {
        Self::typed("group")
    }

    /// Adds a track to it.
    pub fn track<K>(mut self, track: Track<K>) -> Self {
        self.fields.push("tracks", track);
        self
    }
}

impl Track<Custom> {
    /// Times and weights clips for the host, which knows them by `kind`.
    pub fn custom(kind: &str) -> Self {
        Self::typed("custom").set("kind", kind)
    }

    setters! {
        /// The actor that it is about.
        actor: impl Into<String> as String;
        /// Data for the host.
        data: impl Into<Data> as Data;
    }
}

impl Track<Other> {
    /// A track of a [kind](crate::kind::TrackKind) of your own, whose keys are given with [`set`](Self::set).
    pub fn of_kind(kind: &str) -> Self {
        Self::typed(kind)
    }
}
