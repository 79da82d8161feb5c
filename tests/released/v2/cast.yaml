version: 1
parameters: { name: Rhea, damage: 10, armed: false }
marks:
  start: [0, 0, 0]
  bend: [1, 0, 1]
  table: { position: [0, 0, 2], rotation: [0, 90, 0] }
buses:
  voice: { volume: -3dB }
animations:
  sway:
    loop: true
    channels:
      - node: arm
        property: rotation
        keys: [{ time: 0, value: [0, 0, 0], ease: smooth }, { time: 1, value: [0, 0, 20] }, { time: 2, value: [0, 0, 0] }]
  walk:
    loop: true
    markers: [{ name: footstep, time: 0.5 }]
    channels: [{ node: hips, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 1, value: [0, 0, 1] }] }]
  blink:
    duration: 3
    loop: true
    range: [0, 0.25]
    channels: [{ property: morph.blink, keys: [{ time: 0, value: 0 }, { time: 0.1, value: 1 }, { time: 0.25, value: 0 }] }]
actors:
  hero:
    position: start
    hide: [sword]
    nodes:
      - { name: hips }
      - { name: head, parent: hips, position: [0, 1.6, 0], morph: { aa: 0, blink: 0, smile: 0 } }
      - { name: arm, parent: hips, position: [0, 1, 0] }
      - { name: elbow, parent: arm, position: [0, 0.5, 0] }
      - { name: hand, parent: elbow, position: [0, 0.5, 0.1] }
      - { name: sword, parent: hand }
    animator:
      parameters: { speed: 0.0 }
      states: { idle: { animation: sway }, alert: { animation: sway, speed: 2 } }
      transitions: [{ from: idle, to: alert, when: speed > 0.1, duration: 3 }]
