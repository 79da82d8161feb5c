# Written by `timeline test --update`. Times are seconds on the run's clock.
version: 1
frames:
  - 0
  - 1.25
  - 2.5
  - 3.75
  - 5
  - 6.25
  - 7.5
  - 8.25
events:
  - 0.25: { type: signal, name: hello, payload: { loud: true } }
  - 1: { type: wait, name: ask, choices: [stay, leave] }
  - 1.5: { type: jump, name: ask, time: 1, choice: stay, to: 1.25 }
  - 4: { type: jump, name: again, time: 3.75, to: 3.25 }
  - 4.5: { type: jump, name: again, time: 3.75, to: 3.25 }
  - 5.25: { type: signal, name: cut, time: 4, path: shot }
  - 6.25: { type: signal, name: cut, time: 4, path: shot }
  - 7: { type: signal, name: cut, time: 4, path: shot, skipped: true }
  - 7: { type: signal, name: bye, time: 5, skipped: true }
  - 7.5: { type: stopped, time: 5.5 }
  - 8.125: { type: signal, name: hello, time: 0.25, payload: { loud: true } }
  - 8.25: { type: wait, name: ask, time: 1, choices: [stay, leave], skipped: true }
  - 8.25: { type: jump, name: ask, time: 1, choice: stay, to: 1.25, skipped: true }
  - 8.25: { type: jump, name: again, time: 3.75, to: 3.25, skipped: true }
  - 8.25: { type: jump, name: again, time: 3.75, to: 3.25, skipped: true }
  - 8.25: { type: signal, name: cut, time: 4, path: shot, skipped: true }
  - 8.25: { type: signal, name: bye, time: 5, skipped: true }
  - 8.25: { type: finished, time: 6, skipped: true }
channels: # A value holds until the next. A scale that is left out is 1.
  time:
    0: 0
    1.25: 1
    2.5: 2.25
    3.75: 3.5
    5: 3.75
    6.25: 4
    7.5: 5.5
    8.25: 6
  lap: 0
  state:
    0: playing
    1.25: waiting
    2.5: playing
    7.5: stopped
    8.25: finished
  tracks.animation 1.type: animation
  tracks.animation 1.output_weight:
    0: 0
    1.25: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0
  tracks.animation 1.clips.walk.source_time:
    0: 0
    1.25: 0.5
    2.5: 0.125
    3.75: 0.75
    5: 0.875
    6.25: null
  tracks.animation 1.clips.walk.weight:
    0: 1
    5: 0.5
    6.25: null
  tracks.animation 1.clips.wave.source_time:
    3.75: 2
    5: 1.75
    6.25: 1.5
    7.5: null
    8.25: 0
  tracks.animation 1.clips.wave.weight:
    3.75: 0
    5: 0.5
    6.25: 1
    7.5: null
    8.25: 1
  tracks.animation 2.type: animation
  tracks.animation 2.output_weight:
    0: 0
    1.25: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0
  tracks.animation 2.clips.wave.source_time:
    0: 0.25
    1.25: 1.25
    2.5: 2
    6.25: null
  tracks.animation 2.clips.wave.weight:
    0: 1
    6.25: null
  tracks.ik 3.type: ik
  tracks.ik 3.output_weight:
    0: 0
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0
  tracks.ik 3.clips.target.source_time:
    3.75: 1
    5: 1.25
    6.25: 1.5
    7.5: null
  tracks.ik 3.clips.target.weight:
    3.75: 1
    7.5: null
  tracks.attach 4.type: attach
  tracks.attach 4.output_weight:
    0: 0
    1.25: 1
    2.5: 0
  tracks.attach 4.clips.hero.source_time:
    1.25: 0.5
    2.5: null
  tracks.attach 4.clips.hero.weight:
    1.25: 1
    2.5: null
  tracks.audio 5.type: audio
  tracks.audio 5.output_weight:
    0: 1
    7.5: 0
  tracks.audio 5.clips.step.source_time:
    0: 0
    1.25: 0.1
    2.5: 0.09
    3.75: 0.08
    5: 0.15
    6.25: 0.04
    7.5: null
  tracks.audio 5.clips.step.weight:
    0: 1
    7.5: null
  tracks.audio 6.type: audio
  tracks.audio 6.output_weight: 0
  tracks.property 7.type: property
  tracks.property 7.output_weight:
    0: 0
    1.25: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0
  tracks.property 8.type: property
  tracks.property 8.output_weight:
    0: 0
    2.5: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0
  tracks.property 8.clips.open.source_time:
    2.5: 0
    6.25: null
  tracks.property 8.clips.open.weight:
    2.5: 1
    6.25: null
  tracks.activation 9.type: activation
  tracks.activation 9.output_weight:
    0: 0
    1.25: 1
    7.5: 0
  tracks.activation 9.clips.active.source_time:
    1.25: 0.91667
    2.5: 2.41667
    3.75: 3.66667
    5: 3.91667
    6.25: 4.16667
    7.5: null
  tracks.activation 9.clips.active.weight:
    1.25: 1
    7.5: null
  tracks.subtitle 10.type: subtitle
  tracks.subtitle 10.output_weight:
    0: 1
    6.25: 0
  tracks.subtitle 10.clips.Salut.source_time:
    0: 0
    1.25: 1.25
    2.5: 2.75
    3.75: 4
    5: 4.25
    6.25: null
  tracks.subtitle 10.clips.Salut.weight:
    0: 1
    6.25: null
  tracks.camera 11.type: camera
  tracks.camera 11.output_weight:
    0: 0
    1.25: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0
  tracks.camera 11.clips.cam.source_time:
    0: 0
    1.25: 1
    2.5: 2.25
    3.75: 3.5
    5: 3.75
    6.25: 4
    7.5: null
    8.25: 6
  tracks.camera 11.clips.cam.weight:
    0: 1
    7.5: null
    8.25: 1
  tracks.control 12.type: control
  tracks.control 12.output_weight:
    0: 0
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0
  tracks.control 12.clips.shot.source_time:
    3.75: 0.25
    5: 0.375
    6.25: 0.5
    7.5: null
  tracks.control 12.clips.shot.weight:
    3.75: 1
    7.5: null
  tracks.custom 13.type: custom
  tracks.custom 13.output_weight:
    0: 1
    2.5: 0
  tracks.custom 13.clips.smoke.source_time:
    0: 0
    1.25: 1
    2.5: null
  tracks.custom 13.clips.smoke.weight:
    0: 1
    2.5: null
  tracks.signal 14.type: signal
  tracks.signal 14.output_weight: 0
  actors.hero.active: true
  actors.hero.position:
    0: [0, 0, 0]
    1.25: [0, 0, 0.5]
    2.5: [0, 0, 1.125]
    3.75: [0, 0, 1.53125]
    5: [0, 0, 1.23438]
    6.25: [0, 0, 1.17188]
    7.5: [0, 0, 0.9375]
    8.25: [0, 0, 1.875]
  actors.hero.rotation: [0, 0, 0, 1]
  actors.hero.animator.idle.weight:
    0: 1
    2.5: 0.83333
    3.75: 0.41667
    5: null
  actors.hero.nodes.hips.position: [0, 0, 0]
  actors.hero.nodes.hips.rotation: [0, 0, 0, 1]
  actors.hero.nodes.arm.position: [0, 1, 0]
  actors.hero.nodes.arm.rotation:
    0: [0, 0, 0, 1]
    1.25: [0, 0, 0.13053, 0.99144]
    2.5: [0, 0, 0.07991, 0.9968]
    3.75: [-0.09542, 0.12248, -0.80463, 0.57311]
    5: [0.11964, 0.40761, -0.40189, 0.81119]
    6.25: [0.12366, 0.37941, -0.33068, 0.85523]
    7.5: [0, 0, 0.04362, 0.99905]
    8.25: [0, 0, 0.0654, 0.99786]
  actors.hero.nodes.elbow.position: [0, 0.5, 0]
  actors.hero.nodes.elbow.rotation:
    0: [0, 0, 0, 1]
    1.25: [0.14875, 0.0165, 0.46444, 0.87287]
    2.5: [0.02443, -0.00874, 0.72339, 0.68995]
    3.75: [0.01838, -0.01878, 0.83814, 0.54482]
    5: [0.10221, -0.02326, 0.79889, 0.59227]
    6.25: [0.1609, -0.01383, 0.6724, 0.72235]
    7.5: [0.13974, 0.06609, 0.14087, 0.97788]
    8.25: [0.10161, 0.01127, 0.31726, 0.94281]
  actors.hero.nodes.hand.position: [0, 0.5, 0.1]
  actors.hero.nodes.hand.rotation: [0, 0, 0, 1]
  actors.hero.animator.move.weight:
    2.5: 0.16667
    3.75: 0.58333
    5: 1
  actors.door.active: true
  actors.door.position: [0, 0, 3]
  actors.door.rotation: [0, 0.38268, 0, 0.92388]
  actors.door.properties.glow:
    0: 0
    1.25: 0.75
    2.5: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: 0.5
    8.25: 0.75
  actors.door.properties.open:
    0: false
    2.5: true
    6.25: false
  actors.cup.active:
    0: false
    1.25: true
    8.25: false
  actors.cup.position:
    0: [1, 0, 0]
    1.25: [-0.56402, 1.61263, 0.73302]
    2.5: [-0.53814, 1.52324, 0.87157]
    8.25: [-0.53288, 1.59408, 1.15836]
  actors.cup.rotation:
    0: [0, 0, 0, 1]
    1.25: [0.14532, 0.03577, 0.5744, 0.80478]
    2.5: [0.02838, 0.00159, 0.68567, 0.72736]
    8.25: [0.03535, -0.00064, 0.62829, 0.77718]
  actors.cam.active: true
  actors.cam.position: [3, 1, 0]
  actors.cam.rotation: [0, 0, 0, 1]
  actors.cam.properties.fov: 50
  actors.cam.properties.near: 0.1
  actors.cam.properties.far: 1000
  actors.cam.properties.focus_distance: 10
  actors.cam.properties.f_stop: 5.6
  actors.shot/eye.active:
    0: false
    3.75: true
    7.5: false
  actors.shot/eye.position: [0, 2, 6]
  actors.shot/eye.rotation: [0, 0, 0, 1]
  actors.shot/eye.properties.fov: 30
  actors.shot/eye.properties.near: 0.1
  actors.shot/eye.properties.far: 1000
  actors.shot/eye.properties.focus_distance: 10
  actors.shot/eye.properties.f_stop: 5.6
  camera.actor:
    0: cam
    3.75: shot/eye
    7.5: null
    8.25: cam
  camera.position:
    0: [3, 1, 0]
    3.75: [0, 2, 6]
    7.5: null
    8.25: [3, 1, 0]
  camera.rotation:
    0: [-0.11327, 0.69798, 0.11327, 0.69798]
    1.25: [-0.10223, 0.75342, 0.12068, 0.63824]
    2.5: [-0.08583, 0.81254, 0.12385, 0.56309]
    3.75: [0, 0, 0, 1]
    7.5: null
    8.25: [-0.06656, 0.86636, 0.12009, 0.48018]
  camera.fov:
    0: 50
    3.75: 30
    7.5: null
    8.25: 50
  camera.near:
    0: 0.1
    7.5: null
    8.25: 0.1
  camera.far:
    0: 1000
    7.5: null
    8.25: 1000
  camera.focus_distance:
    0: 10
    7.5: null
    8.25: 10
  camera.f_stop:
    0: 5.6
    7.5: null
    8.25: 5.6
  camera.weight:
    0: 0
    1.25: 1
    3.75: 0.875
    5: 0.66667
    6.25: 0.625
    7.5: null
    8.25: 0
  camera.shot:
    0: 0
    3.75: 1
    7.5: null
    8.25: 2
  subtitles.0.text:
    0: Salut
    6.25: null
  subtitles.0.speaker:
    0: hero
    6.25: null
sound: # The RMS level from each time to the next, in dB, left and right.
  0: [-28.149, -28.149]
  0.25: [-30.448, -30.448]
  0.5: [-26.697, -26.697]
  0.75: [-27.594, -27.594]
  1: [-64.608, -64.608]
  1.25: [-90, -90]
  1.5: [-23.372, -23.372]
  1.75: [-25.557, -25.557]
  2: [-22.916, -22.916]
  2.25: [-27.882, -28.568]
  2.5: [-29.827, -29.827]
  2.75: [-22.432, -22.432]
  3: [-25.087, -25.087]
  3.25: [-23.582, -23.582]
  3.5: [-23.379, -23.379]
  3.75: [-25.214, -25.214]
  4: [-23.74, -23.74]
  4.25: [-25.214, -25.214]
  4.5: [-23.74, -23.74]
  4.75: [-25.214, -25.214]
  5: [-22.375, -22.375]
  5.25: [-24.949, -24.949]
  5.5: [-67.15, -67.15]
  5.75: [-25.232, -25.232]
  6: [-22.185, -22.185]
  6.25: [-24.949, -24.949]
  6.5: [-29.179, -29.76]
  6.75: [-23.561, -23.561]
  7: [-72.062, -72.062]
  7.25: [-90, -90]
  7.5: [-90, -90]
  7.75: [-90, -90]
  8: [-29.149, -29.149]
