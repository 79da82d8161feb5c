# Written by `timeline test --update`. Times are seconds on the run's clock, from the start of their stretch if any.
version: 2

runs:
  the defaults:
    start:
      time: 0
      fps: 20
      lap: 0
      state: playing
      properties.fade: 0
      camera.actor: chase
      camera.position: [0, 2, -3]
      camera.rotation: [-0.05052, -0.99131, -0.07124, 0.09833]
      camera.fov: 60
      camera.near: 0.1
      camera.far: 1000
      camera.focus_distance: 10
      camera.f_stop: 5.6
      camera.weight: 1
      camera.shot: 0
      parameters.name: Rhea
      parameters.damage: 10
      parameters.armed: false
      actors.hero.active: true
      actors.hero.animator.idle.weight: 1
      actors.hero.nodes.hips.world_position: [0, 0, 0]
      actors.hero.nodes.head.position: [0, 1.6, 0]
      actors.hero.nodes.head.world_position: [0, 1.6, 0]
      actors.hero.nodes.head.morph: [0, 0, 0]
      actors.hero.nodes.arm.position: [0, 1, 0]
      actors.hero.nodes.arm.world_position: [0, 1, 0]
      actors.hero.nodes.elbow.position: [0, 0.5, 0]
      actors.hero.nodes.elbow.world_position: [0, 1.5, 0]
      actors.hero.nodes.hand.position: [0, 0.5, 0.1]
      actors.hero.nodes.hand.world_position: [0, 2, 0.1]
      actors.hero.nodes.sword.world_position: [0, 2, 0.1]
      actors.hero.nodes.sword.visible: false
      actors.cup.active: true
      actors.cup.position: [1, 0, 0]
      actors.cup.scale: [0.5, 0.5, 0.5]
      actors.spark.active: true
      actors.spark.properties.color: [1, 0.5, 0.25]
      actors.spark.properties.intensity: 40
      actors.spark.properties.range: 8
      actors.spark.properties.angle: 30
      actors.chase.active: true
      actors.chase.properties.fov: 60
      actors.chase.properties.near: 0.1
      actors.chase.properties.far: 1000
      actors.chase.properties.focus_distance: 10
      actors.chase.properties.f_stop: 5.6
      actors.chase.properties.roll: 5
      actors.shot/eye.active: false
      actors.shot/eye.properties.fov: 30
      actors.shot/eye.properties.near: 0.1
      actors.shot/eye.properties.far: 1000
      actors.shot/eye.properties.focus_distance: 10
      actors.shot/eye.properties.f_stop: 5.6
      tracks.move 1.type: move
      tracks.move 1.output_weight: 0
      tracks.move 1.clips.to table: true
      tracks.move 1.clips.to table.weight: 0
      tracks.move 1.clips.to table.local_time: 0
      tracks.move 1.clips.to table.source_time: 0
      tracks.animation 2.type: animation
      tracks.animation 2.output_weight: 1
      tracks.animation 2.clips.blink: true
      tracks.animation 2.clips.blink.weight: 1
      tracks.animation 2.clips.blink.local_time: 0
      tracks.animation 2.clips.blink.source_time: 0
      tracks.property 3.type: property
      tracks.property 3.output_weight: 0
      tracks.ik 5.type: ik
      tracks.ik 5.output_weight: 0
      tracks.attach 6.type: attach
      tracks.attach 6.output_weight: 0
      tracks.property 7.type: property
      tracks.property 7.output_weight: 1
      tracks.audio 8.type: audio
      tracks.audio 8.output_weight: 0
      tracks.lip_sync 9.type: lip_sync
      tracks.lip_sync 9.output_weight: 0
      tracks.subtitle 10.type: subtitle
      tracks.subtitle 10.output_weight: 0
      tracks.camera 11.type: camera
      tracks.camera 11.output_weight: 1
      tracks.camera 11.clips.chase: true
      tracks.camera 11.clips.chase.weight: 1
      tracks.camera 11.clips.chase.local_time: 0
      tracks.camera 11.clips.chase.source_time: 0
      tracks.shake 12.type: shake
      tracks.shake 12.output_weight: 0
      tracks.control 13.type: control
      tracks.control 13.output_weight: 0
      tracks.custom 14.type: custom
      tracks.custom 14.output_weight: 0
      tracks.signal 15.type: signal
      tracks.signal 15.output_weight: 0
    stretches:
      - lasts: 1
        events:
          - { 0.300362: { type: signal, name: footstep, actor: hero } }
          - { 0.901085: { type: signal, name: footstep, actor: hero } }
        sums:
          actors.hero: [10.02912, 2.55591, 2.65081]
          actors.spark: [6.09086, -42.97131, -10.31654]
          camera: [-8.90246, 12.90983, 0.26542]
          tracks: [1.68267, -9.26372, 4.85244]
      - lasts: 1
        events:
          - { 0.501808: { type: signal, name: footstep, actor: hero } }
        sums:
          actors.hero: [5.95495, 21.56592, 10.88319]
          actors.spark: [7.12594, -46.67812, -10.15045]
          camera: [13.72557, -1.07748, 4.03106]
          tracks: [2.87664, -9.05218, 5.50783]
      - lasts: 2.5
        changes:
          - { 0: { custom.custom 14.swing.actor: hero } }
          - { 0: { custom.custom 14.swing.data.amount: 10 } }
          - { 0: { custom.custom 14.swing.duration: 0.75 } }
          - { 0: { custom.custom 14.swing.kind: hit } }
          - { 0: { parameters.offer: refuse } }
          - { 0: { subtitles.0.text: "Well met, Rhea." } }
          - { 0: { tracks.audio 8.clips.step: true } }
          - { 0: { tracks.custom 14.clips.swing: true } }
          - { 0: { tracks.lip_sync 9.clips.line: true } }
          - { 0: { tracks.move 1.clips.to table: null } }
          - { 0: { tracks.shake 12.clips.shake: true } }
          - { 0: { "tracks.subtitle 10.clips.Well met, Rhea\\.": true } }
          - { 0.18: { tracks.audio 8.clips.step: null } }
          - { 0.18: { tracks.lip_sync 9.clips.line: null } }
          - { 0.5: { tracks.ik 5.clips.target: true } }
          - { 0.75: { custom.custom 14.swing.actor: null } }
          - { 0.75: { custom.custom 14.swing.data.amount: null } }
          - { 0.75: { custom.custom 14.swing.duration: null } }
          - { 0.75: { custom.custom 14.swing.kind: null } }
          - { 0.75: { tracks.custom 14.clips.swing: null } }
          - { 1: { actors.shot/eye.active: true } }
          - { 1: { camera.actor: shot/eye } }
          - { 1: { camera.shot: 1 } }
          - { 1: { tracks.control 13.clips.shot: true } }
          - { 1: { tracks.shake 12.clips.shake: null } }
          - { 2: { actors.shot/eye.active: false } }
          - { 2: { camera.actor: chase } }
          - { 2: { camera.shot: 2 } }
          - { 2: { subtitles.0.text: null } }
          - { 2: { tracks.control 13.clips.shot: null } }
          - { 2: { "tracks.subtitle 10.clips.Well met, Rhea\\.": null } }
          - { 2.5: { state: finished } }
        events:
          - { 0: { type: wait, name: offer, choices: [take, refuse] } }
          - { 0: { type: jump, name: offer, choice: refuse, to: 3.5 } }
          - { 0: { type: enter, name: swing, payload: { amount: 10 }, actor: hero, track: custom 14 } }
          - { 0.75: { type: exit, name: swing, payload: { amount: 10 }, actor: hero, track: custom 14, reason: end } }
          - { 1.25: { type: signal, name: cut, payload: { power: 10 }, path: shot } }
          - { 2.5: { type: finished } }
        sums:
          actors.hero: [1.97379, 18.90071, -9.00029]
          actors.spark: [382.95602, -348.09045, 188.78217]
          camera: [-319.80433, 61.00691, -87.07692]
          custom: [-1.80185, -29.37181, -3.43079]
          sound: [2.16607, 5.37246, -1.35659]
          subtitles: [24.66225, -1.64162, -5.50573]
          tracks: [-35.9402, 136.69829, -80.49571]
        level: [-35.234, -35.234]
  "flag `armed`, choice `take` at `offer`":
    like: { run: the defaults, stretches: 1 }
    start: { parameters.armed: true, tracks.activation 4.type: activation, tracks.activation 4.output_weight: 0 }
    stretches:
      - lasts: 1
        changes:
          - { 0: { actors.hero.nodes.sword.visible: null } }
          - { 0: { tracks.activation 4.clips.active: true } }
        events:
          - { 0.501808: { type: signal, name: footstep, actor: hero } }
        sums:
          actors.hero: [5.95495, 21.56592, 10.88319]
          actors.spark: [7.12594, -46.67812, -10.15045]
          camera: [13.72557, -1.07748, 4.03106]
          tracks: [10.88945, -1.13707, 8.28128]
      - lasts: 1.5
        changes:
          - { 0: { state: waiting } }
          - { 0.5: { parameters.offer: take } }
          - { 0.5: { state: playing } }
          - { 0.5: { tracks.attach 6.clips.hero: true } }
          - { 0.5: { tracks.move 1.clips.to table: null } }
          - { 0.5: { "tracks.property 3.clips.morph\\.smile": true } }
        events:
          - { 0: { type: wait, name: offer, choices: [take, refuse] } }
          - { 0.5: { type: jump, name: offer, choice: take, to: 2.25 } }
        sums:
          actors.cup: [-0.03792, -47.05819, 8.24001]
          actors.hero: [-5.61239, -0.26367, 3.87052]
          actors.spark: [-29.73107, -71.70605, -7.61115]
          camera: [9.04235, 59.15919, -0.96797]
          tracks: [-0.92809, 18.09351, -15.39974]
      - lasts: 2.75
        changes:
          - { 0: { tracks.attach 6.clips.hero: null } }
          - { 0.25: { custom.custom 14.swing.actor: hero } }
          - { 0.25: { custom.custom 14.swing.data.amount: 10 } }
          - { 0.25: { custom.custom 14.swing.duration: 0.75 } }
          - { 0.25: { custom.custom 14.swing.kind: hit } }
          - { 0.25: { subtitles.0.text: "Well met, Rhea." } }
          - { 0.25: { tracks.audio 8.clips.step: true } }
          - { 0.25: { tracks.custom 14.clips.swing: true } }
          - { 0.25: { tracks.lip_sync 9.clips.line: true } }
          - { 0.25: { tracks.shake 12.clips.shake: true } }
          - { 0.25: { "tracks.subtitle 10.clips.Well met, Rhea\\.": true } }
          - { 0.43: { tracks.audio 8.clips.step: null } }
          - { 0.43: { tracks.lip_sync 9.clips.line: null } }
          - { 0.75: { tracks.ik 5.clips.target: true } }
          - { 1: { custom.custom 14.swing.actor: null } }
          - { 1: { custom.custom 14.swing.data.amount: null } }
          - { 1: { custom.custom 14.swing.duration: null } }
          - { 1: { custom.custom 14.swing.kind: null } }
          - { 1: { tracks.custom 14.clips.swing: null } }
          - { 1.25: { actors.shot/eye.active: true } }
          - { 1.25: { camera.actor: shot/eye } }
          - { 1.25: { camera.shot: 1 } }
          - { 1.25: { tracks.control 13.clips.shot: true } }
          - { 1.25: { tracks.shake 12.clips.shake: null } }
          - { 1.75: { actors.hero.nodes.sword.visible: false } }
          - { 1.75: { tracks.activation 4.clips.active: null } }
          - { 2.25: { actors.shot/eye.active: false } }
          - { 2.25: { camera.actor: chase } }
          - { 2.25: { camera.shot: 2 } }
          - { 2.25: { subtitles.0.text: null } }
          - { 2.25: { tracks.control 13.clips.shot: null } }
          - { 2.25: { "tracks.subtitle 10.clips.Well met, Rhea\\.": null } }
          - { 2.75: { state: finished } }
        events:
          - { 0.25: { type: enter, name: swing, payload: { amount: 10 }, actor: hero, track: custom 14 } }
          - { 1: { type: exit, name: swing, payload: { amount: 10 }, actor: hero, track: custom 14, reason: end } }
          - { 1.5: { type: signal, name: cut, payload: { power: 10 }, path: shot } }
          - { 2.75: { type: finished } }
        sums:
          actors.cup: [0.35485, 0.06556, -0.19276]
          actors.hero: [13.89453, 0.18613, -10.84889]
          actors.spark: [214.7471, -57.09471, 106.22822]
          camera: [-251.83393, 88.78658, 45.326]
          custom: [2.37701, -31.66531, -2.8189]
          sound: [-3.74889, 16.41713, -3.93142]
          subtitles: [25.69504, -2.05048, -5.65999]
          tracks: [-72.45751, 52.80189, -74.81744]
        level: [-35.648, -35.648]

totals:
  - { actors.cup.position: 0.04129, actors.cup.rotation: 0.27563 }
  - { actors.hero.nodes.arm.rotation: 7.81099, actors.hero.nodes.elbow.rotation: 61.56406 }
  - { actors.hero.nodes.hand.rotation: -69.25813, actors.hero.nodes.head.morph: -3.366 }
  - { actors.hero.position: -3.78603, actors.hero.rotation: 9.89917 }
  - { actors.spark.properties.intensity: 594.40565 }
  - { camera.fov: -704.96727, camera.position: 116.12209, camera.rotation: 35.89549 }
  - { custom.custom 14.swing.local_time: 0.76234, custom.custom 14.swing.weight: -0.18718 }
  - { subtitles.0.weight: 50.35729 }

assets:
  step.wav: 9dfc45c6

sources:
  cast.yaml: |
    version: 1
    parameters: { name: Rhea, damage: 10, armed: false }
    marks: { start: [0, 0, 0], bend: [1, 0, 1], table: { position: [0, 0, 2], rotation: [0, 90, 0] } }
    buses: { voice: { volume: -3dB } }
    animations:
      sway:
        loop: true
        channels:
          - node: arm
            property: rotation
            keys:
              - { time: 0, value: [0, 0, 0], ease: smooth }
              - { time: 1, value: [0, 0, 20] }
              - { time: 2, value: [0, 0, 0] }
      walk:
        loop: true
        markers:
          - { name: footstep, time: 0.5 }
        channels:
          - node: hips
            property: position
            keys:
              - { time: 0, value: [0, 0, 0] }
              - { time: 1, value: [0, 0, 1] }
      blink:
        duration: 3
        loop: true
        range: [0, 0.25]
        channels:
          - property: morph.blink
            keys:
              - { time: 0, value: 0 }
              - { time: 0.1, value: 1 }
              - { time: 0.25, value: 0 }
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
          transitions:
            - { from: idle, to: alert, when: speed > 0.1, duration: 3 }
  scene.yaml: |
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
      - type: move
        actor: hero
        clips:
          - { to: table, via: [bend], animation: walk, end: ask, ease_out: 0.5 }
      - type: animation
        actor: hero
        clips:
          - { animation: blink, duration: 6 }
      - type: property
        actor: hero
        property: morph.smile
        clips:
          - { value: 1, start: took, end: end, ease_in: 2, if: offer == take }
      - type: activation
        actor: hero
        node: sword
        if: armed
        clips:
          - { start: 1, end: 5 }
      - type: ik
        actor: hero
        node: hand
        clips:
          - { target: [0.5, 1.2, 2], rotation: [0, 0, 45], start: 4, duration: 2, ease_in: 1 }
      - type: attach
        actor: cup
        clips:
          - { to: hero, node: hand, start: took, duration: 1, inherit_scale: true }
      - type: property
        actor: spark
        property: intensity
        keys:
          - { time: 0, value: 40 }
          - { time: 5, value: 0 }
      - type: audio
        bus: voice
        clips:
          - { id: line, file: step.wav, start: join }
      - type: lip_sync
        actor: hero
        clips:
          - { during: line }
      - type: subtitle
        clips:
          - { start: join, duration: 2, text: { en: "Well met, {name}.", fr: "Salut, {name}." } }
      - type: camera
        clips:
          - { actor: chase, duration: 6 }
      - type: shake
        clips:
          - { start: join, duration: 1, strength: 2, frequency: 4 }
      - type: control
        clips:
          - { sequence: shot.yaml, start: 4.5, set: { power: "$damage" } }
      - type: custom
        kind: hit
        actor: hero
        events: true
        clips:
          - { name: swing, data: { amount: "$damage" }, start: join, end: 4.25 }
      - type: signal
        markers:
          - { name: offer, type: wait, time: ask, choices: { take: took, refuse: join }, default: refuse }
          - { name: thanks, time: 4.25, if: offer == take and damage > 20 }
    tests:
      - { name: routes }
      - { name: hosted, script: host.script.yaml, locale: fr, set: { armed: true } }
      - { name: stepped, step: 3, select: [hero.position, camera, events, sound] }
  shot.yaml: |
    version: 1
    parameters: { power: 1 }
    actors: { hero: { external: true }, eye: { camera: { fov: 30, frame: { actor: hero, size: full, angle: 20 } } } }
    tracks:
      - type: camera
        clips:
          - { actor: eye, duration: 1 }
      - type: signal
        markers:
          - { name: cut, time: 0.25, payload: { power: "$power" } }
