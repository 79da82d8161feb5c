# Written by `timeline test --update`. Times are seconds on the run's clock, from the start of their stretch if any.
version: 2

frames:
  - 0
  - 3
  - 4.5

events:
  - { 0.300362: { type: signal, name: footstep, actor: hero } }
  - { 0.901085: { type: signal, name: footstep, actor: hero } }
  - { 1.501808: { type: signal, name: footstep, actor: hero } }
  - { 2: { type: wait, name: offer, choices: [take, refuse] } }
  - { 2: { type: jump, name: offer, choice: refuse, to: 3.5 } }
  - { 2: { type: enter, name: swing, time: 3.5, payload: { amount: 10 }, actor: hero, track: custom 14 } }
  - 2.75: { type: exit, name: swing, time: 4.25, payload: { amount: 10 }, actor: hero, track: custom 14, reason: end }
  - { 3.25: { type: signal, name: cut, time: 4.75, payload: { power: 10 }, path: shot } }
  - { 4.5: { type: finished, time: 6 } }

channels:
  time: { 0: 0, 3: 4.5, 4.5: 6 }
  actors.hero.position: { 0: [0, 0, 0], 3: [0, 0, 2] }
  camera.actor: { 0: chase, 3: shot/eye, 4.5: chase }
  camera.position: { 0: [0, 2, -3], 3: [4.08783, 0.912, 0.51215], 4.5: [-3, 2, 2] }
  camera.rotation:
    0: [-0.05052, -0.99131, -0.07124, 0.09833]
    3: [-0.00073, 0.81915, 0.00105, 0.57358]
    4.5: [-0.08609, -0.63144, -0.01465, 0.77049]
  camera.fov: { 0: 60, 3: 30, 4.5: 60 }
  camera.near: 0.1
  camera.far: 1000
  camera.focus_distance: 10
  camera.f_stop: 5.6
  camera.weight: 1
  camera.shot: { 0: 0, 3: 1, 4.5: 2 }

sound:
  0: [-90, -90]
  0.25: [-90, -90]
  0.5: [-90, -90]
  0.75: [-90, -90]
  1: [-90, -90]
  1.25: [-90, -90]
  1.5: [-90, -90]
  1.75: [-90, -90]
  2: [-25.234, -25.234]
  2.25: [-90, -90]
  2.5: [-90, -90]
  2.75: [-90, -90]
  3: [-90, -90]
  3.25: [-90, -90]
  3.5: [-90, -90]
  3.75: [-90, -90]
  4: [-90, -90]
  4.25: [-90, -90]
