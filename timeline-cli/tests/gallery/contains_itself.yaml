tracks:
  - type: control
    clips:
      - { sequence: contains_itself.yaml }
