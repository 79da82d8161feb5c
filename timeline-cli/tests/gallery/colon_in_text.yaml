tracks:
  - type: subtitle
    clips:
      - duration: 2
        text: Guard: who goes there?
