version: 1
commands:
  - { at: 0, do: place, actor: cup, position: bend }
  - { at: 0, do: set, parameter: name, value: Ada }
  - { at: 0, do: set, parameter: damage, value: 25 }
  - { at: 2.25, do: continue, choice: take }
  - { at: 3, do: set, actor: hero, parameter: speed, value: 1 }
  - { at: 3.5, do: weight, value: 0.5, over: 2 }
