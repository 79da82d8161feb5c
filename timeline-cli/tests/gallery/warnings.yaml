duration: 2
locale: en
actors:
  player: { external: true, properties: { glow: 0 } }
  extra: {}
tracks:
  - type: property
    actor: player
    property: glow
    keys: [{ time: 1, value: 1 }, { time: 0, value: 0 }]
  - type: subtitle
    clips:
      - { duration: 1, text: { en: Hello, fr: Salut } }
      - { duration: 2, text: { en: Goodbye } }
      - { duration: 1, text: Too late }
    markers:
      - { name: cue, time: 3 }
