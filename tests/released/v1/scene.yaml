version: 1
name: scene
fps: 30
duration: 6
wrap: hold
locale: en
include: [cast.yaml]
output_weight: { value: 1, fade_in: 0.5, fade_out: 12f }
labels: { hit: 2, late: end - 1 }
x-ramp: &ramp { keys: [{ time: 0, value: 0.5, ease: smooth }, { time: hit, value: 1 }] }
actors:
  door: { position: [0, 0, 2], rotation: [0, 90, 0], properties: { glow: 0, open: false } }
  cup: { position: [1, 0, 0] }
  cam: { position: [3, 1, 0], camera: { fov: 50, look_at: hero } }
tracks:
  - type: animation
    actor: hero
    root_motion: hips
    clips:
      - { id: go, animation: walk, duration: 4, speed: 0.5 }
      - { animation: wave, start: go.end - 0.5, reverse: true, post: hold }
    layers: [{ additive: true, mask: [arm], weight: *ramp, clips: [{ animation: wave, during: go, clip_in: 250ms }] }]
  - { type: ik, actor: hero, node: hand, clips: [{ target: [0.5, 1.2, 1.5], start: 2.5, duration: 2, ease_in: 1 }] }
  - { type: attach, actor: cup, clips: [{ to: hero, node: hand, start: 0.5, duration: 1 }] }
  - { type: audio, bus: music, volume: *ramp, clips: [{ file: step.wav, loop: true, end: late }] }
  - { type: audio, bus: voice, actor: door, clips: [{ file: step.wav, start: hit + 2f }] }
  - { type: property, actor: door, property: glow, on_finish: keep, <<: *ramp }
  - { type: property, actor: door, property: open, clips: [{ value: true, start: hit, duration: 2 }] }
  - type: group
    through_waits: true
    tracks:
      - { type: activation, actor: cup, clips: [{ start: "00:00:00:10", duration: 5 }] }
      - { type: subtitle, clips: [{ duration: 4, speaker: hero, text: { en: Hello, fr: Salut } }] }
  - { type: camera, clips: [{ actor: cam, duration: 6 }] }
  - { type: control, clips: [{ sequence: shot.yaml, start: 3, speed: 0.5 }] }
  - { type: custom, kind: smoke, clips: [{ data: { puffs: 3 }, duration: 1 }] }
  - type: signal
    markers:
      - { name: hello, time: 0.25, once: true, payload: { loud: true } }
      - { name: ask, type: wait, time: 1, choices: { stay: 1.25, leave: late }, default: stay }
      - { name: again, type: jump, time: 3.75, to: 3.25, times: 2, if: encore }
      - { name: bye, time: late, on_stop: fire }
tests:
  - { name: hosted, script: host.script.yaml, locale: fr, step: 1.25 }
