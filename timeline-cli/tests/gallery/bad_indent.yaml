tracks:
  - type: signal
     name: cues
