# Written by `timeline test --update`. Times are seconds on the run's clock, from the start of their stretch if any.
version: 2

runs:
  its script:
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
      parameters.name: Ada
      parameters.damage: 25
      parameters.armed: true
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
      actors.cup.position: [1, 0, 1]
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
      tracks.activation 4.type: activation
      tracks.activation 4.output_weight: 0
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
      - lasts: 4
        changes:
          - { 0: { state: waiting } }
          - { 0.25: { parameters.offer: take } }
          - { 0.25: { state: playing } }
          - { 0.25: { tracks.attach 6.clips.hero: true } }
          - { 0.25: { tracks.move 1.clips.to table: null } }
          - { 0.25: { "tracks.property 3.clips.morph\\.smile": true } }
          - { 1.25: { tracks.attach 6.clips.hero: null } }
          - { 1.5: { custom.custom 14.swing.actor: hero } }
          - { 1.5: { custom.custom 14.swing.data.amount: 25 } }
          - { 1.5: { custom.custom 14.swing.duration: 0.75 } }
          - { 1.5: { custom.custom 14.swing.kind: hit } }
          - { 1.5: { subtitles.0.text: "Salut, Ada." } }
          - { 1.5: { tracks.audio 8.clips.step: true } }
          - { 1.5: { tracks.custom 14.clips.swing: true } }
          - { 1.5: { tracks.lip_sync 9.clips.line: true } }
          - { 1.5: { tracks.shake 12.clips.shake: true } }
          - { 1.5: { "tracks.subtitle 10.clips.Salut, Rhea\\.": true } }
          - { 1.68: { tracks.audio 8.clips.step: null } }
          - { 1.68: { tracks.lip_sync 9.clips.line: null } }
          - { 2: { tracks.ik 5.clips.target: true } }
          - { 2.25: { custom.custom 14.swing.actor: null } }
          - { 2.25: { custom.custom 14.swing.data.amount: null } }
          - { 2.25: { custom.custom 14.swing.duration: null } }
          - { 2.25: { custom.custom 14.swing.kind: null } }
          - { 2.25: { tracks.custom 14.clips.swing: null } }
          - { 2.5: { actors.shot/eye.active: true } }
          - { 2.5: { camera.actor: shot/eye } }
          - { 2.5: { camera.shot: 1 } }
          - { 2.5: { tracks.control 13.clips.shot: true } }
          - { 2.5: { tracks.shake 12.clips.shake: null } }
          - { 3: { actors.hero.nodes.sword.visible: false } }
          - { 3: { tracks.activation 4.clips.active: null } }
          - { 3.5: { actors.shot/eye.active: false } }
          - { 3.5: { camera.actor: chase } }
          - { 3.5: { camera.shot: 2 } }
          - { 3.5: { subtitles.0.text: null } }
          - { 3.5: { tracks.control 13.clips.shot: null } }
          - { 3.5: { "tracks.subtitle 10.clips.Salut, Rhea\\.": null } }
          - { 4: { state: finished } }
        events:
          - { 0: { type: wait, name: offer, choices: [take, refuse] } }
          - { 0.25: { type: jump, name: offer, choice: take, to: 2.25 } }
          - { 1.5: { type: enter, name: swing, payload: { amount: 25 }, actor: hero, track: custom 14 } }
          - { 2.25: { type: signal, name: thanks } }
          - { 2.25: { type: exit, name: swing, payload: { amount: 25 }, actor: hero, track: custom 14, reason: end } }
          - { 2.75: { type: signal, name: cut, payload: { power: 25 }, path: shot } }
          - { 4: { type: finished } }
        sums:
          actors.cup: [-8.58097, -90.22814, -15.99101]
          actors.hero: [-3.97107, -17.61505, 21.95922]
          actors.spark: [172.4868, -199.80774, 60.64368]
          camera: [-136.88929, 408.48257, -195.46023]
          custom: [-20.4902, 1.26921, -1.95014]
          sound: [8.29811, -10.77862, -3.71452]
          subtitles: [35.95179, -2.12606, -5.0909]
          tracks: [160.89147, 51.60895, -117.02229]
        level: [-37.275, -37.275]

totals:
  - { actors.cup.position: 27.56815, actors.cup.rotation: -36.14912 }
  - { actors.hero.animator.alert.weight: -11.42523, actors.hero.animator.idle.weight: -4.43831 }
  - { actors.hero.nodes.arm.rotation: 3.46134, actors.hero.nodes.elbow.rotation: 0.22614 }
  - { actors.hero.nodes.hand.rotation: 1.12297, actors.hero.nodes.head.morph: 7.03698 }
  - { actors.hero.position: -0.60283, actors.hero.rotation: 5.78464 }
  - { actors.spark.properties.intensity: 185.7036 }
  - { camera.fov: -92.53367, camera.position: -57.02301, camera.rotation: 16.73416, camera.weight: 0.75635 }
  - { custom.custom 14.swing.local_time: -18.9093, custom.custom 14.swing.weight: -1.5809 }
  - { subtitles.0.weight: 35.95179 }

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
  host.script.yaml: |
    version: 1
    commands:
      - { at: 0, do: place, actor: cup, position: bend }
      - { at: 0, do: set, parameter: name, value: Ada }
      - { at: 0, do: set, parameter: damage, value: 25 }
      - { at: 2.25, do: continue, choice: take }
      - { at: 3, do: set, actor: hero, parameter: speed, value: 1 }
      - { at: 3.5, do: weight, value: 0.5, over: 2 }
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
