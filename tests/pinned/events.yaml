tick_rate: 50
objects:
  floor: {plane: {}}
emitters:
  rocket:
    position: [0, 0.1, 0]
    rate: 4
    speed: 4..6
    life: 1..2
    color: red..blue
    forces: [gravity]
    collide: {bounce: 0.6}
    rules: {start: {fuel: 1..2}, per_second: {fuel: -fuel * speed / 4}}
    events:
      - {when: birth, spawn: spark, count: 2.5}
      - {when: death, spawn: spark, count: 6, sound: {play: boom}}
      - {when: collision, spawn: spark, count: 4, chance: 0.7, min_speed: 1}
      - {when: {age: 0.9..2.5}, become: ember}
      - {when: {every: 0.11}, spawn: spark}
      - {when: {every_distance: 0.4}, spawn: spark}
      - {when: {test: fuel < 0.55}, kill: true}
  spark:
    life: 0.5 + parent.age / parent.life
    spread: 180
    speed: index / count + parent_rand("kick")
    velocity: normal + parent.velocity * 0.1
    inherit_velocity: 0.3
    size: parent.size / 2
    color: source
    alpha: source_alpha * (1 - age / life)
    offset: (origin - emitter) + [0, age, 0]
  ember: {life: 1, spin: 90..400, angle: id, forces: [drag: 2]}
  lorenz:
    bursts: 50
    life: forever
    shape: {sphere: 10}
    rules:
      start: {swing: [0, 1, 0]}
      per_second:
        position:
          - 10 * (position.y - position.x)
          - position.x * (28 - position.z) - position.y
          - position.x * position.y - 8 / 3 * position.z
        swing: [swing.y, -sin(swing.x), age]
      substeps: 3
  sprung: {rate: 20, life: 2, rules: {per_second: {velocity: -9 * position}}}
