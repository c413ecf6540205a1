description: A spray of hot metal sparks, as from a grinder
params:
  amount: 1
  heading: 35   # degrees above the horizontal
  heat: 3000    # in kelvin, as they leave the wheel
  force: 1      # multiplies their speed
loop: true
camera: {position: [0, 0.5, 5], look_at: [0, 0.5, 0], frame: [4.4, 2.68], shutter: 180}
post: {bloom: 0.35}

emitters:
  core:
    position: &wheel [-1.7, 0, 0]
    rate: 90
    life: 0.1
    speed: 0..2
    heading: heading
    size: 0.06..0.22
    color: blackbody(heat)
    alpha: {over_life: [0, 1, 0]}
    draw: {intensity: 1.5}
  sparks:
    position: *wheel
    rate: 3200 * amount * (1 + 0.8 * noise(t * 7))
    life: 0.15 + 1.1 * rand("mass") ^ 3
    direction: [cos(radians(heading)), sin(radians(heading)), 0]
    velocity: [0, 0.25 * force * noise(t * 3), 0]   # the hand wavers
    spread: 5 + 50 * rand() ^ 5
    speed: force * (3.5..9)
    forces: [gravity: [0, -7, 0], drag: 1..2.2]
    size: 0.002 + 0.006 * rand("mass") ^ 2
    color: blackbody(heat * (1 - 0.5 * age / life))
    alpha: smoothstep(1, 0.5, age / life) * (0.25 + 0.75 * smoothstep(0, 0.2, age))
    events: {when: {age: 0.3}, spawn: forks, count: 7, chance: 0.12, kill: true}
    draw: {as: {streak: 0.035}, intensity: 1.5 + 12 * rand("mass") ^ 3}
  # Carbon in the steel bursts some sparks into small stars.
  forks:
    life: 0.05..0.16
    spread: 180
    speed: 1..2.6
    forces: [drag: 7]
    size: 0.004
    color: blackbody(heat * (1.1 - 0.4 * age / life))
    alpha: 1 - age / life
    draw: {as: {streak: 0.06}, intensity: 8}
