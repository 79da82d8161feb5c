tracks:
  - type: signal
    markers:
      - { name: go, time: 1
      - { name: stop, time: 2 }
