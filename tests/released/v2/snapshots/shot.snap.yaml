# Written by `timeline test --update`. Times are seconds on the run's clock, from the start of their stretch if any.
version: 2

runs:
  the defaults:
    start:
      time: 0
      fps: 60
      lap: 0
      state: playing
      camera.actor: eye
      camera.position: [0.9471, 0, 2.60214]
      camera.rotation: [0, 0.17365, 0, 0.98481]
      camera.fov: 30
      camera.near: 0.1
      camera.far: 1000
      camera.focus_distance: 10
      camera.f_stop: 5.6
      camera.weight: 1
      camera.shot: 0
      parameters.power: 1
      actors.hero.active: true
      actors.eye.active: true
      actors.eye.properties.fov: 30
      actors.eye.properties.near: 0.1
      actors.eye.properties.far: 1000
      actors.eye.properties.focus_distance: 10
      actors.eye.properties.f_stop: 5.6
      tracks.camera 1.type: camera
      tracks.camera 1.output_weight: 1
      tracks.camera 1.clips.eye: true
      tracks.camera 1.clips.eye.weight: 1
      tracks.camera 1.clips.eye.local_time: 0
      tracks.camera 1.clips.eye.source_time: 0
      tracks.signal 2.type: signal
      tracks.signal 2.output_weight: 0
    stretches:
      - lasts: 1
        changes:
          - { 1: { state: finished } }
        events:
          - { 0.25: { type: signal, name: cut, payload: { power: 1 } } }
          - { 1: { type: finished } }
        sums: { tracks: [13.48449, -8.12196, -17.70681] }

sources:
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
