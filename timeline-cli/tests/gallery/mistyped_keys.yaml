nmae: ambush
wrap: lop
actors:
  door: { positon: [0, 0, 1], scale: [1, 1] }
tracks:
  - type: activaton
    actor: door
  - type: activation
    actr: door
    clips:
      - { start: 0, durration: 2, Pre: hold }
  - name: no type
