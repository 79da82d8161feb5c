version: 1
commands:
  - { at: 0, do: place, actor: door, position: [0, 0, 3], rotation: [0, 45, 0] }
  - { at: 0.5, do: set, parameter: encore, value: true }
  - { at: 1.5, do: continue, choice: stay }
  - { at: 2, do: set, actor: hero, parameter: speed, value: 1 }
  - { at: 3, do: weight, value: 0.5, over: 3 }
  - { at: 5, do: save }
  - { at: 5.5, do: pause }
  - { at: 5.75, do: resume }
  - { at: 6, do: load }
  - { at: 6.5, do: seek, to: hit }
  - { at: 6.5, do: speed, value: 2 }
  - { at: 7, do: skip, to: late }
  - { at: 7.25, do: stop, over: 0.25 }
  - { at: 8, do: play }
  - { at: 8.25, do: skip }
