fps: 29.97
locale: en
wrap: loop
include: [cast.yaml]
origin: door
output_weight: { value: 1, fade_in: 0.5, fade_out: 12f, curve: [0.1, 0, 0.9, 1] }
labels: { hit: 2, late: end - 1 }
x-keys: &ramp { keys: [{ time: 0, value: 0.5, ease: smooth }, { time: hit, value: 1 }] }
buses: { voice: {}, music: { volume: -3dB, duck: { under: voice, volume: -9dB, attack: 0.1, release: 0.3 } } }
animations:
  swing:
    markers: [{ name: creak, time: 0.5 }]
    channels:
      - { node: hinge, property: rotation, keys: [{ time: 0, value: [0, 0, 0], out_tangent: .inf }, { time: 2, value: [0, 90, 0] }] }
  slide:
    loop: true
    channels: [{ node: frame, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 1] }] }]
actors:
  hero:
    nodes: [{ name: frame }, { name: arm, parent: frame, position: [0, 1, 0] }, { name: hinge, parent: arm, position: [0, 1, 0] }]
    animator: slide
  door: { position: [0, 0, 2], rotation: [0, 90, 0], scale: 2, properties: { glow: 0, tint: [1, 1, 1], open: false } }
  eye: { camera: { fov: 50, look_at: hero } }
tracks:
  - type: animation
    actor: hero
    root_motion: frame
    clips: [{ id: a, animation: slide, duration: 3, speed: 0.7, post: ping_pong }, { animation: swing, start: hit, reverse: true }]
    layers: [{ additive: true, mask: [arm], weight: *ramp, clips: [{ animation: swing, during: a, clip_in: 250ms }] }]
  - { type: audio, bus: music, actor: door, volume: *ramp, clips: [{ file: assets/latch.wav, loop: true, end: late }] }
  - { type: property, actor: door, property: glow, on_finish: keep, <<: *ramp }
  - { type: property, actor: door, property: open, clips: [{ value: true, duration: 1, ease_in: 0.25 }] }
  - type: group
    through_waits: true
    tracks:
      - { type: activation, actor: extra, clips: [{ start: "00:00:01;02", duration: 1 }] }
      - { type: subtitle, clips: [{ duration: 1, text: { en: Hello, fr: Salut } }] }
  - { type: camera, clips: [{ actor: eye, duration: 2 }] }
  - { type: control, clips: [{ sequence: shot.yaml, start: 1, speed: *ramp, bind: { hero: door } }] }
  - { type: attach, actor: extra, clips: [{ to: hero, node: hinge, duration: 2 }] }
  - { type: ik, actor: hero, node: hinge, solver: two_bone, clips: [{ target: [0.5, 1, 0], duration: 2 }] }
  - { type: custom, kind: smoke, clips: [{ data: { n: 1 }, duration: 1 }] }
  - type: signal
    markers:
      - { name: go, time: a.end, payload: { n: 0.4 }, once: true }
      - { type: wait, time: 1, timeout: 0.5, choices: { on: hit }, default: "on" }
      - { type: jump, time: 2.5, to: 1.5, times: 2 }
