tracks:
  - type: control
    clips:
      - { sequence: shots/shot.yaml }
