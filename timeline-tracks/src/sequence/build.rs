//! The steps of one file's load, in order. Each goes on after errors, to find the rest.

mod actors;
mod files;
mod header;
mod outline;
mod tracks;
mod warnings;

use timeline_core::Timeline;

use self::files::{File, Includes};
use super::TestSpec;
use crate::{
    document::{Diagnostics, Document},
    kind::{Load, Origin, Registry, SequenceAsset, Session},
};

pub(super) fn build(
    session: &mut Session,
    document: &Document,
) -> (Option<(SequenceAsset, Vec<TestSpec>)>, Diagnostics) {
    let (registry, identity) = (session.registry.clone(), session.identity(document.file()));
    session.stack.push(identity);
    let mut load = Load::new(session, document.top());
    let mut includes = Includes::new(&registry);
    let (timeline, origin) = match includes.read(&mut load, document.clone(), &[]) {
        Ok(()) => assemble(&mut load, &registry, &includes.files),
        Err(_) => (None, None),
    };
    let (asset, diagnostics) = load.finish(timeline, origin);
    session.stack.pop();
    let tests = includes.files.pop().map(|own| own.spec.tests);
    (
        asset.zip(tests),
        diagnostics.reached_from(|file| includes.chains.get(file).cloned().unwrap_or_default()),
    )
}

pub(super) fn nested(
    session: &mut Session,
    document: &Document,
) -> (Option<SequenceAsset>, Diagnostics) {
    let (built, diagnostics) = build(session, document);
    (built.map(|(asset, _)| asset), diagnostics)
}

/// `files` ends with the sequence's own. The outcomes that are dropped here have been reported.
fn assemble(
    load: &mut Load,
    registry: &Registry,
    files: &[File],
) -> (Option<Timeline>, Option<Origin>) {
    let Some(own) = files.last() else { return (None, None) };
    let top = own.document.top();
    header::begin(load, files, own);
    header::declare_parameters(load, files);
    header::declare_marks(load, files);
    let actors = actors::declare(load, registry, files);
    header::declare_properties(load, own);

    let labels = header::declare_labels(load, files);
    let mut outline = outline::read(load, registry, &own.document);
    tracks::define_times(load, &mut outline);
    header::define_times(load, own, labels);

    for section in registry.sections() {
        for file in files {
            let _ = section.read_file(load, file.document.root(), file.document.top());
        }
    }
    for section in registry.sections() {
        for (name, (_, value)) in &actors {
            let member = load.cast.members.get(name.as_str()).filter(|member| !member.is_broken);
            if let Some(actor) = member.map(|member| member.actor.clone()) {
                let _ = section.read_actor(load, &actor, value);
            }
        }
    }
    let origin = header::origin(load, own);
    actors::put_marks_in_frame(load, &actors, origin.as_ref());
    let opened = tracks::open(load, outline);
    load.times.settle();
    load.collect_time_faults();
    load.settle_properties();
    let built = tracks::build(load, opened);
    load.settle_properties();
    for kind in registry.kinds() {
        let _ = kind.steps.finish(load);
    }
    for section in registry.sections() {
        let _ = section.finish(load);
    }

    header::check_tests(load, own);
    if load.session.stack.len() == 1 && !load.has_errors() {
        load.check_given(top);
    }
    let timeline = header::timeline(load, own)
        .ok()
        .and_then(|builder| tracks::finish(load, builder, built, top));
    warnings::missing_locales(load);
    if let Some(timeline) = &timeline {
        warnings::unused_actors(load, &actors, top);
        warnings::held_actors(load, timeline);
    }
    (timeline, origin)
}
