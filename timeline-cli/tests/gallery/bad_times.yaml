fps: 25
labels: { a: b + 1, b: line.end, end: 4 }
tracks:
  - type: subtitle
    clips:
      - { text: A, id: line, start: a, duration: 1 }
      - { text: B, start: 3, end: 2 }
      - { text: C, start: 0 }
      - { text: D, start: "00:00:01:25", duration: 1 }
      - { text: E, start: "1:30", duration: .inf }
      - { text: F, start: 1e9, duration: 1, speed: -1 }
      - { text: G, start: 0, duration: 1, end: 1 }
