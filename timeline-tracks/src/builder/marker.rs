//! Signals, waits and jumps.

use super::fields::{Fields, builder, setters};
use super::kinds::{Jump, Signal, Wait};
use super::values::{Data, When};

builder! {
    /// Something that happens at an instant. Any track can hold it.
    Marker<K>
}

impl<K> Marker<K> {
    fn at(kind: &str, name: &str, time: When) -> Self {
        Self::of(Fields::default().with("type", kind).with("name", name).with("time", time))
    }

    setters! {
        /// A condition over parameters, flags and choices, which must hold for it to play.
        only_if = "if": impl Into<String> as String;
        /// Data for the host.
        payload: impl Into<Data> as Data;
        /// Whether it fires only the first time that it is reached.
        once: bool;
    }
}

impl Marker<Signal> {
    /// One that tells the host.
    pub fn signal(name: &str, time: impl Into<When>) -> Self {
        Self::at("signal", name, time.into())
    }

    setters! {
        /// Whether a seek past it fires it.
        retroactive: bool;
    }

    /// Has it fire even if the sequence is stopped first.
    pub fn fire_on_stop(self) -> Self {
        self.set("on_stop", "fire")
    }
}

impl Marker<Wait> {
    /// One that holds the playhead until the host continues.
    pub fn wait(name: &str, time: impl Into<When>) -> Self {
        Self::at("wait", name, time.into())
    }

    setters! {
        /// How long it holds at most.
        timeout: impl Into<When> as When;
        /// The choice that a timeout or a skip takes.
        default_choice = "default": impl Into<String> as String;
    }

    /// Adds a way to leave it, and where that leads.
    pub fn choice(mut self, name: &str, to: impl Into<When>) -> Self {
        self.fields.insert("choices", name, to.into());
        self
    }
}

impl Marker<Jump> {
    /// One that moves the playhead to another time.
    pub fn jump(name: &str, time: impl Into<When>, to: impl Into<When>) -> Self {
        Self::of(Self::at("jump", name, time.into()).fields.with("to", to.into()))
    }

    setters! {
        /// How often it is taken.
        times: u32;
        /// The flag that the host must have set for it to be taken.
        if_flag = "if": impl Into<String> as String;
    }
}
