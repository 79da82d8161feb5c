//! The text of a first sequence, as `timeline new` writes it.
//!
//! ```
//! use timeline_tracks::{Sequence, files::starter};
//!
//! assert_eq!(Sequence::from_yaml(&starter::plain("intro"))?.name(), "intro");
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

use std::fmt::Write;

use timeline_core::Time;
use timeline_document::yaml::scalar;

use crate::tracks::animation::{AnimationClip, Model};

/// The most of a model's animations that are put on the track.
const CLIPS: usize = 3;

/// A sequence called `name` that needs no other file: a box that hops.
pub fn plain(name: &str) -> String {
    let body = "\
animations:
  hop:
    channels:
      - property: position
        keys:
          - { time: 0, value: [0, 0.5, 0], ease: smooth }
          - { time: 0.5, value: [0, 1.5, 0], ease: smooth }
          - { time: 1, value: [0, 0.5, 0] }
      - property: rotation # degrees about X, Y and Z
        keys:
          - { time: 0, value: [0, 0, 0], ease: smooth }
          - { time: 1, value: [0, 360, 0] }

actors:
  box: # or give it a model, as in `model: hero.glb`
    position: [0, 0.5, 0]
    scale: [0.8, 1, 0.8]
  shot:
    position: [3, 2, 5]
    camera: { fov: 40, look_at: [0, 1, 0] }

tracks:
  - type: animation
    actor: box
    clips:
      - { animation: hop, start: 0, end: cue + 1, loop: true }

  - type: camera
    clips:
      - { actor: shot, start: 0, end: end }
";
    format!("{}\n{body}{STORY}", head(name, "duration: 4\n"))
}

/// A sequence called `name`, in which `actor` plays some of `model`'s animations. It names the model as `file`.
pub fn around(name: &str, actor: &str, file: &str, model: &Model) -> String {
    let (actor, file) =
        (scalar(if actor.trim().is_empty() { "hero" } else { actor }), scalar(file));
    let (mut entries, mut names, mut is_long) = (String::new(), Vec::new(), false);
    for index in chosen(model) {
        let animation = &model.animations()[index];
        is_long = animation.duration() >= Time::from_millis(4000);
        let namesakes = model.animations().iter().filter(|other| other.name() == animation.name());
        if animation.name().trim().is_empty() || namesakes.count() > 1 {
            let _ = writeln!(entries, "  take_{index}: {{ file: {file}, index: {index} }}");
            names.push(format!("take_{index}"));
        } else {
            names.push(scalar(animation.name()));
        }
    }

    // A camera that frames a model turns with it, so one that only turns is left to the default view.
    let has_camera = !names.is_empty();
    if names.is_empty() {
        let keys = "[{ time: 0, value: [0, 0, 0] }, { time: 4, value: [0, 360, 0] }]";
        entries +=
            &format!("  turn:\n    channels:\n      - property: rotation\n        keys: {keys}\n");
        if !model.skins().is_empty() {
            entries += "  # To borrow an animation, name its file, and give the actor `retarget: true`:\n  # walk: { file: walk.fbx }\n";
        }
        names.push("turn".into());
    }

    // The clips ease, rather than the whole sequence, whose fades would hide the camera's own view
    // on the first frame. With no `duration`, the sequence grows with whatever is added to it.
    let spans: &[_] = match names.len() {
        1 if is_long => &["start: 0"],
        1 => &["start: 0, duration: 4, loop: true"],
        2 if is_long => &["start: 0, ease_in: 0.5, ease_out: 0.5"],
        2 => &["start: 0, duration: 4, loop: true, ease_in: 0.5, ease_out: 0.5"],
        _ => &[
            "start: 0, end: cue + 0.5, loop: true, ease_in: 0.5",
            "start: cue, duration: 2, loop: true, ease_out: 0.5",
        ],
    };
    let mut text = head(name, "");
    if !entries.is_empty() {
        text += &format!("\nanimations:\n{entries}");
    }
    text += &format!("\nactors:\n  {actor}:\n    model: {file}\n");
    if names.len() > 1 {
        text +=
            &format!("    animator: {} # what it does when no clip drives it\n", names.remove(0));
    }
    let shot = if actor == "shot" { "camera" } else { "shot" };
    if has_camera {
        text += &format!(
            "  {shot}:\n    camera: {{ fov: 35, frame: {{ actor: {actor}, size: full, angle: 30 }} }} # or `close`, `medium`, `wide`\n"
        );
    }
    text += &format!(
        "\ntracks:\n  - type: animation\n    actor: {actor}\n    clips: # where clips overlap they cross-fade\n"
    );
    for (name, span) in names.iter().zip(spans) {
        text += &format!("      - {{ animation: {name}, {span} }}\n");
    }
    if has_camera {
        text += &format!(
            "\n  - type: camera\n    clips:\n      - {{ actor: {shot}, start: 0, end: end }}\n"
        );
    }
    text + STORY
}

/// The indices of the animations to use: an idle for the animator, and then a walk and a run, as far as their names tell.
fn chosen(model: &Model) -> Vec<usize> {
    const WANTED: [&[&str]; CLIPS] =
        [&["idle", "stand", "breath"], &["walk"], &["run", "jog", "wave"]];
    let mut left: Vec<_> = model.animations().iter().enumerate().collect();
    let named = WANTED.map(|words| {
        let place = words.iter().find_map(|word| {
            let fitting = left
                .iter()
                .enumerate()
                .filter(|(_, (_, it))| it.name().to_lowercase().contains(word));
            fitting.min_by_key(|(_, (_, it))| it.name().len()).map(|(place, _)| place)
        })?;
        Some(left.remove(place).0)
    });
    // A pose, such as a T-pose, serves only a model that has nothing else.
    let moves = |animation: &AnimationClip| animation.duration() > Time::from_millis(150);
    if model.animations().iter().any(|it| moves(it)) {
        left.retain(|(_, it)| moves(it));
    }
    let mut others = left.into_iter().map(|(index, _)| index);
    named.into_iter().filter_map(|index| index.or_else(|| others.next())).collect()
}

const STORY: &str = "
  - type: subtitle
    clips:
      - { text: \"Edit this file while it plays.\", start: 0.5, end: cue + 1 }

  - type: signal # what the game hears
    markers:
      - { name: shake, time: cue, payload: { strength: 0.4 } }
";

fn head(name: &str, more: &str) -> String {
    format!(
        "# Times are seconds, or as in `36f`, `250ms` and `cue + 2f`.\n\
         name: {}\nfps: 30\n{more}labels: {{ cue: 2 }}\n",
        scalar(name)
    )
}
