actors:
  a: { model: ../../../fixtures/assets/Character.glb }
  b: { model: lfs.glb }
  c: { model: truncated.glb }
  d: { model: "https://example.com/fox.glb" }
tracks:
  - type: audio
    clips:
      - { file: ../../../fixtures/asset/chime.wav }
      - { file: "sounds\thud.wav" }
      - { file: truncated.glb }
      - { file: shots }
