aspect: 21/9
parameters: { name: Rhea, damage: 10, armed: false }
marks: { table: [1, 0, 2], door: { position: [-4, 0, -3], rotation: [0, 180, 0] } }
animations:
  stride: { file: assets/character.glb, name: walk, range: [0, 0.5], markers: [{ name: step, time: 0.25 }] }
actors:
  rhea: { model: assets/character.glb, animator: idle }
  bo: { position: table, nodes: [{ name: face, morph: { blink: 0, jaw: 0 } }, { name: hat, parent: face }], hide: [hat] }
  key: { private: true, scale: 0.5 }
  torch: { light: { type: spot, color: [1, 0.5, 0], intensity: 20, range: 5, angle: 30 } }
  close: { camera: { roll: 5, frame: { actor: bo, size: close, over: rhea, angle: 20, height: 0.1, damping: 0.2 } } }
  chase: { camera: { follow: { actor: rhea, offset: [0, 2, -3], damping: 0.4 }, look_at: door, screen: [0.3, 0.2] } }
tracks:
  - type: move
    actor: rhea
    events: true
    clips:
      - { id: cross, to: door, via: [table, [0, 0, 0]], animation: stride, pace: 2, start: 0.5, ease_in: 0.5 }
      - { from: door, to: { position: [0, 0, 1], rotation: [0, 90, 0] }, face: bo, duration: 1, if: not armed }
  - { type: attach, actor: key, clips: [{ to: bo, node: hat, inherit_scale: true, duration: 1 }] }
  - { type: move, actor: key, clips: [{ to: table, start: 1, duration: 1 }] }
  - { type: ik, actor: rhea, node: right_hand, solver: two_bone, clips: [{ target: key, rotation: [0, 90, 0], duration: 2 }] }
  - { type: audio, clips: [{ id: line, file: assets/chime.wav, start: 1.4 }] }
  - { type: lip_sync, actor: bo, shapes: { D: jaw }, clips: [{ during: line }] }
  - { type: property, actor: bo, property: morph.blink, clips: [{ value: 1, duration: 2, ease_in: 0.25 }] }
  - { type: activation, actor: bo, node: hat, if: damage > 5, clips: [{ start: 1, duration: 1 }] }
  - { type: camera, clips: [{ actor: close, duration: 2 }, { actor: chase, start: 1, end: cross.end }] }
  - { type: shake, clips: [{ start: 1, duration: 1, strength: 1.5, frequency: 8 }] }
  - { type: control, clips: [{ sequence: shot.yaml, start: 3, if: offer == take }] }
  - type: subtitle
    clips: [{ text: "Well met, {name}.", speaker: "{name}", duration: 2, if: offer == refuse or armed }]
    markers:
      - { type: wait, name: offer, time: 1, choices: { take: 1, refuse: 2 }, default: take }
      - { name: hit, time: 2, payload: { amount: $damage } }
