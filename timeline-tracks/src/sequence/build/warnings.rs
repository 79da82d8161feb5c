//! What is legal but likely wrong, and shows only in the whole sequence.

use indexmap::IndexSet;
use timeline_core::{Time, Timeline, Track, Wrap, timeline::Moment};

use super::actors::ActorEntries;
use crate::{
    document::{KeyPath, Problem, quote, serves_locale},
    kind::{ActorAsset, Load},
};

pub(super) fn missing_locales(load: &mut Load) {
    const COMPARED: usize = 100;
    let seen: Vec<String> = load.locales.seen.iter().take(COMPARED).cloned().collect();
    for (at, given) in std::mem::take(&mut load.locales.uses) {
        let is_served = |wanted: &str| {
            given.iter().any(|&given| serves_locale(&load.locales.seen[given], wanted))
        };
        let missing: Vec<_> =
            seen.iter().filter(|wanted| !is_served(wanted)).map(|wanted| quote(wanted)).collect();
        if !missing.is_empty() {
            let problem = Problem::new(format!(
                "missing locale: nothing is given here for {}",
                missing.join(", ")
            ));
            load.warn(&at, problem.with_hint("the sequence's own `locale` stands in for it"));
        }
    }
}

/// An included cast serves many sequences, so only the file's own actors are expected to be used.
pub(super) fn unused_actors(load: &mut Load, written: &ActorEntries, top: &KeyPath) {
    // A file with no tracks is a cast, or a set to look at.
    if load.size.playables == 1 {
        return;
    }
    for (name, (at, value)) in written {
        let is_used = load.cast.members.get(name.as_str()).is_none_or(|member| member.is_used);
        // A model or a light that stands still is part of the set.
        let is_seen = ["animator", "model", "light"].iter().any(|key| value.get(key).is_some());
        if !is_used && at.file() == top.file() && !is_seen {
            let problem =
                Problem::new(format!("unused actor {}: no track refers to it", quote(name)));
            let hint = "remove it, or give it a track or an `animator`";
            load.warn_of_key(at, problem.with_hint(hint));
        }
    }
}

/// Warns of the external actors that a sequence which holds its last frame never releases.
pub(super) fn held_actors(load: &mut Load, timeline: &Timeline) {
    let is_outermost = load.session.stack.len() == 1;
    let fades_out = timeline.fades().fade_out().duration() > Time::ZERO;
    if !is_outermost || timeline.wrap() != Wrap::Hold || fades_out {
        return;
    }
    let last = Moment::at(timeline.length() - Time::FLICK);
    let mut held = IndexSet::new();
    for track in timeline.tracks().iter().filter(|track| !track.is_muted()) {
        for clip in track.clips_at(&last).filter(|clip| clip.weight() > 0.001) {
            let outputs = track_outputs(track, clip.clip());
            let faded = outputs.iter().filter(|output| output.kind().is_faded());
            held.extend(faded.filter_map(|output| output.target()).map(str::to_owned));
        }
    }
    for name in held {
        let actor = load.cast.members.get(name.as_str()).map(|member| member.actor.clone());
        if let Some(actor) = actor.filter(ActorAsset::is_external) {
            let problem = format!(
                "the sequence holds its last frame, so it never gives the external actor {} back",
                quote(&name)
            );
            let hint = "write `wrap: none`, or add a `fade_out` to `output_weight`";
            load.warn_of_key(&actor.path().key("external"), Problem::new(problem).with_hint(hint));
        }
    }
}

fn track_outputs(track: &Track, clip: &timeline_core::Clip) -> Vec<timeline_core::OutputBinding> {
    track.output().map_or_else(|| clip.asset().outputs(), |output| vec![output.clone()])
}
