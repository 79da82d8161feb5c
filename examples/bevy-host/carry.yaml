# Played when the door scene lets go of the key. It holds its last frame, so it lasts until it is stopped.
actors:
  player: { external: true, model: ../../fixtures/assets/character.glb }
  key: { external: true }
tracks:
  - type: attach
    actor: key
    clips: [{ to: player, node: right_grip, rotation: [90, 0, 0], duration: 1 }]
