duration: 5
tracks:
  - type: signal
    markers:
      - { name: again, time: 2, to: 1 }
      - { type: jump, time: 2 }
      - { type: wait, time: 3, choices: { left: 4, right: 9 }, default: lfet }
      - { name: cue, time: after }
