tracks:
  - type: subtitle
    clips:
      - { duration: 2, text: Hello, stranger }
      - { duration:2, text: Hello }
