# The fox idles on its animator, is taken over, walks, breaks into a run and is handed back.
# The tests load it as if it lay in the corpus folder.
name: fox
fps: 30
output_weight: { fade_in: 0.5, fade_out: 0.5 }
labels: { startled: 2 }

actors:
  fox:
    model: gltf/Fox.glb
    animator: Survey

tracks:
  - type: animation
    name: fox body
    actor: fox
    clips:
      - { animation: Walk, start: 0, end: startled + 1, loop: true }
      - { animation: Run, start: startled, duration: 3, loop: true }
  - type: audio
    name: birds
    clips:
      - { file: audio/blip.ogg, start: 0.501 }
      - { file: audio/robin.ogg, start: startled, volume: -6dB }
  - type: signal
    markers:
      - { name: bolt, time: startled, payload: { strength: 0.4 } }
