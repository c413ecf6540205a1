description: A meteor shower, with a few fireballs that flare and leave glowing trains
params:
  color: "#c8f0ff"   # of the heads
  color2: "#ff8a4a"  # of the tails
  amount: 1
  pace: 1
  heading: 215       # in degrees anticlockwise from the right
  stars: 1           # 0 for footage that has its own
duration: 8
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}}
post: {bloom: 0.5}

emitters:
  stars:
    shape: {box: [16, 9, 0]}
    rate: 110 * stars
    life: 8
    speed: 0
    size: 0.014 + 0.025 * rand() ^ 8
    color: blackbody(4500..11000)
    alpha: (0.15 + 0.85 * rand() ^ 3) * smoothstep(0, 2, min(age, life - age))
    draw: {intensity: 3}
  faint: &meteor
    position: [-3 * cos(radians(heading)), -3 * sin(radians(heading)), 0]
    shape: {box: [16, 8, 0]}
    rate: 11 * amount
    life: (0.6..1.2) / pace
    # They fan out a little, as from a radiant beyond the picture.
    heading: heading - 1.1 * (position.x * sin(radians(heading)) - position.y * cos(radians(heading)))
    speed: pace * (6..10)
    size: 0.014 + 0.025 * rand() ^ 2
    color: color
    alpha: {over_life: {0: 0, 0.55: 1, 1: 0}, ease: smooth}
    draw: {as: {ribbon: {length: 0.35 / pace, tail: "mix(color, color2, 0.5)"}}, intensity: 1.2 + 4 * rand() ^ 2}
  fireballs:
    <<: *meteor
    position: [-4 * cos(radians(heading)), -4 * sin(radians(heading)), 0]
    shape: {box: [9, 5, 0]}
    rate: 0.875 * amount
    life: (1.4..1.9) / pace
    speed: pace * (5..6.5)
    size: 0.05..0.085
    alpha: {over_life: {0: 0, 0.3: 0.4, 0.7: 1, 1: 0}, ease: smooth}
    events:
      - {when: birth, spawn: head}
      - {when: {every_distance: 0.012}, spawn: train}
    draw: {as: {ribbon: {length: 0.7 / pace, tail: color2, fade: 2.5}}, intensity: 4}
  head:
    life: min(parent.life, 1.9 / pace)
    speed: 0
    inherit_velocity: 1
    size: [parent.size * 3.5, parent.size * 6]
    color: color
    alpha: {over_life: {0: 0, 0.3: 0.15, 0.7: 1, 0.95: 0}, ease: smooth}
    draw: {along: velocity, intensity: 6 + 3 * noise(age * 25)}
  train:
    life: 0.4 + 1.4 * rand() ^ 2
    spread: 180
    speed: 0.25 * rand() ^ 3
    inherit_velocity: 0.5 * rand() ^ 6
    forces: [drag: 2, turbulence: {strength: 0.25, scale: 0.9, octaves: 1}]
    size: 0.018 + 0.03 * rand() ^ 4
    color: {over_life: [color, color2, color2]}
    alpha: source_alpha * (1 - age / life) ^ 2
    draw: {intensity: 2.5}
