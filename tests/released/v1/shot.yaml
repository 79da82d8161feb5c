version: 1
actors: { eye: { position: [0, 2, 6], camera: { fov: 30 } } }
tracks:
  - { type: camera, clips: [{ actor: eye, duration: 1 }] }
  - { type: signal, markers: [{ name: cut, time: 0.5 }] }
