labels:
  impact: 2,5
actors:
  door: { rotation: [0, 22,5, 0] }
tracks:
  - type: activation
    actor: door
    clips:
      - { start: 0,5, duration: 1,5 }
