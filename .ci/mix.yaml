# The sound that .ci/platforms compares: resampled, eased, panned, ducked and placed on an actor.
actors:
  bell: { position: [2, 0, -1] }
  ear: { camera: {} }
buses:
  music: { volume: -3dB, duck: { under: bells, attack: 50ms } }
  bells: {}
tracks:
  - { type: camera, clips: [{ actor: ear, end: end }] }
  - type: audio
    bus: music
    mix: equal_power
    pan: { keys: [{ time: 0, value: -1 }, { time: 0.3, value: 1 }] }
    clips: [{ file: ../fixtures/assets/music.wav, clip_in: 1, speed: 0.7, duration: 0.3, ease_in: 0.1 }]
  - { type: audio, bus: bells, actor: bell, clips: [{ file: ../fixtures/assets/chime.wav, start: 0.1, duration: 0.2 }] }
