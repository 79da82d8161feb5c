//! A cutscene of 90 s: two characters with ten cross-faded clips each, music, ten effects and 20 markers.

const ANIMATIONS: [&str; 3] = ["idle", "talk", "walk"];
const EFFECTS: [&str; 3] = ["chime", "whoosh", "latch"];

/// Each number gives other clips and times.
pub fn text(number: usize) -> String {
    let scatter = |index: usize| ((number * 31 + index * 17) % 23) as f64 / 10.0;
    let list = |count, item: &dyn Fn(usize) -> String| {
        (0..count).map(item).collect::<Vec<_>>().join(",\n      ")
    };
    let clips = |actor: usize| {
        let edge = |index: usize| match index {
            0 => 0.0,
            _ => 9.0 * index as f64 + scatter(index + 10 * actor),
        };
        list(10, &|index| {
            let animation = ANIMATIONS[(number + actor + index) % ANIMATIONS.len()];
            let (start, end) = (edge(index), (edge(index + 1) + 0.5).min(90.0));
            format!("{{ animation: {animation}, start: {start:.1}, end: {end:.1}, loop: true }}")
        })
    };
    let (hero, rival) = (clips(0), clips(1));
    let effects = list(10, &|index| {
        let (file, start) =
            (EFFECTS[(number + index) % EFFECTS.len()], 8.5 * index as f64 + scatter(index));
        format!("{{ file: {file}.wav, start: {start:.1} }}")
    });
    let markers = list(20, &|index| {
        let time = 4.4 * index as f64 + scatter(index + 5);
        format!("{{ name: cue {index}, time: {time:.1}, payload: {{ line: {index} }} }}")
    });
    format!(
        "fps: 30
duration: 90
output_weight: {{ fade_in: 0.5, fade_out: 0.5 }}
actors:
  hero: {{ model: rig.gltf, animator: idle }}
  rival: {{ model: rig.gltf, animator: idle, position: [2, 0, 0] }}
tracks:
  - {{ type: animation, actor: hero, clips: [{hero}] }}
  - {{ type: animation, actor: rival, clips: [{rival}] }}
  - {{ type: audio, volume: -6dB, clips: [{{ file: music.wav, end: 90, loop: true, ease_out: 2 }}] }}
  - {{ type: audio, clips: [{effects}] }}
  - {{ type: signal, markers: [{markers}] }}
"
    )
}
