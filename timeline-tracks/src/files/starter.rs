//! The text of a first sequence, as `timeline new` writes it.
//!
//! ```
//! use timeline_tracks::{Sequence, files::starter};
//!
//! assert_eq!(Sequence::from_yaml(&starter::plain("intro"))?.name(), "intro");
//! # Ok::<(), timeline_tracks::document::Diagnostics>(())
//! ```

use std::fmt::Write;

use timeline_document::yaml::scalar;

use crate::tracks::animation::Model;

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
    format!("{}\n{body}{STORY}", head(name, ""))
}

/// A sequence called `name`, in which `actor` plays some of `model`'s animations. It names the model as `file`.
pub fn around(name: &str, actor: &str, file: &str, model: &Model) -> String {
    let (actor, file) =
        (scalar(if actor.trim().is_empty() { "hero" } else { actor }), scalar(file));
    let (mut entries, mut names) = (String::new(), Vec::new());
    for index in chosen(model) {
        let animation = &model.animations()[index];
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
        names.push("turn".into());
    }

    let fades =
        "output_weight: { fade_in: 0.5, fade_out: 0.5 } # from the animator, and back to it\n";
    let mut text = head(name, if names.len() > 1 { fades } else { "" });
    if !entries.is_empty() {
        text += &format!("\nanimations:\n{entries}");
    }
    text += &format!("\nactors:\n  {actor}:\n    model: {file}\n");
    if names.len() > 1 {
        text += &format!(
            "    animator: {} # what it does when no sequence drives it\n",
            names.remove(0)
        );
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
    let spans = if names.len() > 1 {
        &["start: 0, end: cue + 0.5", "start: cue, end: end"][..]
    } else {
        &["start: 0, end: end"]
    };
    for (name, span) in names.iter().zip(spans) {
        text += &format!("      - {{ animation: {name}, {span}, loop: true }}\n");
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
    // A pose, such as a T-pose, is a last resort.
    left.sort_by_key(|(_, animation)| animation.duration() < timeline_core::Time::from_millis(100));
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
         name: {}\nfps: 30\nduration: 4\n{more}labels: {{ cue: 2 }}\n",
        scalar(name)
    )
}
