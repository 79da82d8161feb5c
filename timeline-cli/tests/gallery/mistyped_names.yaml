labels: { impact: 2 }
actors:
  hero: { model: ../../../fixtures/assets/character.glb }
tracks:
  - type: animation
    actor: hero
    mask: [left_hnd]
    clips:
      - { animation: wlak, id: walk }
      - { animation: run, start: impcat + 2f }
      - { animation: run, start: walk }
      - { animation: run, start: wakl.end }
  - type: activation
    actor: heor
