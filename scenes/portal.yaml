description: A spinning ring of sparks around a whirl of light
params:
  color: "#ff9a30"
  color2: "#ff3c10"   # what the sparks cool to
  amount: 1
  pace: 1
  whirl: 1            # the light inside; 0 leaves the opening clear
locals:
  place: tau * rand("place")
  inward: 1.5 * (1 - age / life) ^ 0.8
  turned: place + pace * (1.1 * age + 2.2 * (age / life) ^ 2)
duration: 6
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: 5.6}
post: {bloom: 0.55}

emitters:
  halo:
    shape: {ring: {radius: 1.52, normal: [0, 0, 1]}}
    even: true
    rate: 70
    life: 1
    speed: 0
    velocity: [-0.2 * position.y, 0.2 * position.x, 0]
    size: 0.7..1.2
    color: color2
    alpha: sin(pi * age / life)
    draw: {intensity: 0.07}
  eddies:
    rate: 260 * whirl
    life: 1.8..3
    speed: 0
    offset: [inward * cos(turned), inward * sin(turned), 0]
    size: 0.007..0.014
    color: mix(color, color2, rand())
    alpha: {over_life: {0: 0, 0.1: 1, 0.45: 0.3, 0.9: 0}}
    draw: {as: {ribbon: {length: 0.3..0.7, tail: color2}}, intensity: 0.15 + 1.2 * rand() ^ 4}
  rim:
    rate: 700 * amount
    life: 0.4..0.8
    speed: 0
    offset: (1.5 + 0.035 * gauss("lane") + 0.05 * age) * [cos(place + 4 * pace * age), sin(place + 4 * pace * age), 0]
    size: 0.008..0.014
    color: mix(color, white, 0.4 * rand())
    alpha: sin(pi * age / life)
    draw: {as: {ribbon: {length: 0.1..0.2, tail: color}}, intensity: 2.5}
  sparks:
    shape: {ring: {radius: 1.53, width: 0.08, normal: [0, 0, 1]}}
    rate: 9000 * amount
    # Some stretches of the rim throw farther than others, and they change from moment to moment.
    life: (0.15 + 0.7 * rand() ^ 3) * (1 + 0.9 * noise(position.x * 2, position.y * 2, t * 5))
    speed: 0
    velocity: "[-position.y, position.x, 0] * pace * (1.2..3.4) + position * (0..0.5)"
    forces: [gravity: [0, -2, 0], drag: 1.6]
    size: 0.006..0.014
    color: {over_life: {0: "mix(color, white, 0.4)", 0.3: color, 1: color2}}
    alpha: {over_life: {0: 0, 0.1: 1, 1: 0}}
    draw: {as: {streak: 0.035}, intensity: 1 + 5 * rand() ^ 3}
