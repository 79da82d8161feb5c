version: 1
name: scene
fps: 20
aspect: 4/3
duration: 6
locale: en
include: [cast.yaml]
labels: { ask: 2, took: 2.25, join: 3.5 }
properties: { fade: 0 }
actors:
  cup: { position: [1, 0, 0], scale: 0.5 }
  spark: { private: true, light: { type: spot, color: [1, 0.5, 0.25], intensity: 40, range: 8, angle: 30 } }
  chase:
    camera:
      follow: { actor: hero, offset: [0, 2, -3], damping: 0.25 }
      look_at: { actor: hero, node: head }
      screen: [0.25, 0]
      roll: 5
tracks:
  - { type: move, actor: hero, clips: [{ to: table, via: [bend], animation: walk, end: ask, ease_out: 0.5 }] }
  - { type: animation, actor: hero, clips: [{ animation: blink, duration: 6 }] }
  - { type: property, actor: hero, property: morph.smile, clips: [{ value: 1, start: took, end: end, ease_in: 2, if: offer == take }] }
  - { type: activation, actor: hero, node: sword, if: armed, clips: [{ start: 1, end: 5 }] }
  - type: ik
    actor: hero
    node: hand
    clips: [{ target: [0.5, 1.2, 2], rotation: [0, 0, 45], start: 4, duration: 2, ease_in: 1 }]
  - { type: attach, actor: cup, clips: [{ to: hero, node: hand, start: took, duration: 1, inherit_scale: true }] }
  - { type: property, actor: spark, property: intensity, keys: [{ time: 0, value: 40 }, { time: 5, value: 0 }] }
  - { type: audio, bus: voice, clips: [{ id: line, file: step.wav, start: join }] }
  - { type: lip_sync, actor: hero, clips: [{ during: line }] }
  - type: subtitle
    clips: [{ start: join, duration: 2, text: { en: "Well met, {name}.", fr: "Salut, {name}." } }]
  - { type: camera, clips: [{ actor: chase, duration: 6 }] }
  - { type: shake, clips: [{ start: join, duration: 1, strength: 2, frequency: 4 }] }
  - { type: control, clips: [{ sequence: shot.yaml, start: 4.5, set: { power: $damage } }] }
  - { type: custom, kind: hit, actor: hero, events: true, clips: [{ name: swing, data: { amount: $damage }, start: join, end: 4.25 }] }
  - type: signal
    markers:
      - { name: offer, type: wait, time: ask, choices: { take: took, refuse: join }, default: refuse }
      - { name: thanks, time: 4.25, if: offer == take and damage > 20 }
tests:
  - { name: routes }
  - { name: hosted, script: host.script.yaml, locale: fr, set: { armed: true } }
  - { name: stepped, step: 3, select: [hero.position, camera, events, sound] }
