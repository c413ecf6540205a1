# A rocket leaves a trail and breaks into stars, which turn into falling embers.
duration: 4
post: {bloom: 0.5}
emitters:
  rocket:
    bursts: 1
    velocity: [1, 14, 0]
    life: 3
    size: 0.3
    forces: [gravity]
    events:
      - {when: {every_distance: 0.01}, spawn: trail}
      - {when: {test: velocity.y < 2}, spawn: star, count: 200, kill: true}
  star:
    even: true
    spread: 180
    speed: 11..12
    inherit_velocity: 0.5
    life: 3
    size: 0.3
    color: deepskyblue
    draw: {intensity: 4}
    forces: [{drag: 2}, {gravity: [0, -2, 0]}]
    events:
      - {when: {every: 0.01}, spawn: trail}
      - {when: {age: 0.8..1.1}, become: ember}
  ember:
    life: 0.8..1.4
    size: 0.2
    color: gold
    alpha: {over_life: [1, 0]}
    draw: {intensity: 'rand("twinkle", age * 20) * 8'}
    forces: [{drag: 2}, {gravity: [0, -3, 0]}]
  trail:
    spread: 180
    speed: 0..0.4
    life: 0.2..0.6
    size: 0.08
    color: {over_life: [source, orangered]}
    alpha: {over_life: [1, 0]}
