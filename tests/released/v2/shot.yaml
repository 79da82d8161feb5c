version: 1
parameters: { power: 1 }
actors:
  hero: { external: true }
  eye: { camera: { fov: 30, frame: { actor: hero, size: full, angle: 20 } } }
tracks:
  - { type: camera, clips: [{ actor: eye, duration: 1 }] }
  - { type: signal, markers: [{ name: cut, time: 0.25, payload: { power: $power } }] }
