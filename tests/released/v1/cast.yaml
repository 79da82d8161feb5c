version: 1
buses:
  voice: {}
  music: { volume: -3dB, duck: { under: voice, volume: -9dB, attack: 0.1, release: 0.3 } }
animations:
  sway:
    loop: true
    markers: [{ name: creak, time: 0.5 }]
    channels:
      - node: arm
        property: rotation
        keys: [{ time: 0, value: [0, 0, 0], ease: smooth }, { time: 1, value: [0, 0, 20] }, { time: 2, value: [0, 0, 0] }]
  wave:
    channels:
      - { node: elbow, property: rotation, keys: [{ time: 0, value: [0, 0, 0], out_tangent: 90 }, { time: 2, value: [0, 0, 90], in_tangent: 0 }] }
  walk:
    loop: true
    channels: [{ node: hips, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 1] }] }]
actors:
  hero:
    nodes:
      - { name: hips }
      - { name: arm, parent: hips, position: [0, 1, 0] }
      - { name: elbow, parent: arm, position: [0, 0.5, 0] }
      - { name: hand, parent: elbow, position: [0, 0.5, 0.1] }
    animator:
      parameters: { speed: 0.0, armed: false, hit: trigger }
      states:
        idle: { animation: sway }
        move: { blend: { parameter: speed, points: [{ at: 0, animation: sway }, { at: 2, animation: wave }] } }
      transitions: [{ from: idle, to: move, when: speed > 0.1, duration: 3 }]
