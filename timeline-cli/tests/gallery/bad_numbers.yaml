fps: 0
output_weight: 50
actors:
  door:
    position: [0, .nan, 0]
    rotation: [0, 0, 0, 0]
    active: maybe
    nodes:
      - { name: a, parent: b }
      - { name: b, parent: a }
