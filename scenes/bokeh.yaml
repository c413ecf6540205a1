description: Out-of-focus lights that drift and breathe
params:
  colors: ["#ffb347", "#ff8a3c", "#ffc470", "#ff6a3a"]
  amount: 1
  scale: 1      # of the discs
  pace: 1
locals:
  presence: sin(pi * age / life) ^ 2
duration: 8
loop: true
tick_rate: 10
camera: {position: [0, 0, 30], look_at: [0, 0, 0], frame: {size: [10, 10], fill: true}}
post: {bloom: 0.5}

emitters:
  haze: &light
    shape: {box: [11, 11, 0]}
    even: true
    rate: 2.5 * amount
    life: 5..8
    speed: 0
    velocity: [pace * (0.02..0.16), pace * (-0.02..0.14), 0]
    size: scale * (4..7)
    color: {pick: $colors}
    alpha: presence
    draw: {intensity: 0.035}
  far:
    <<: *light
    rate: 34 * amount
    velocity: [pace * (0..0.08), pace * (-0.02..0.07), 0]
    size: scale * (0.14..0.4)
    alpha: presence * (0.75 + 0.25 * sin(age * pace * (1..3) + id))
    draw: {as: {ring: {thickness: 1, softness: [0, 0.3]}}, blend: add, intensity: 0.04 + 1.8 * rand() ^ 6}
  near:
    <<: *light
    rate: 4 * amount
    velocity: [pace * (0.05..0.28), pace * (-0.03..0.2), 0]
    size: scale * (1.2..1.9)
    draw: {as: {ring: {thickness: 1, softness: [0, 0.35]}}, blend: add, intensity: 0.015 + 0.07 * rand() ^ 2}
  middle:
    <<: *light
    rate: 12 * amount
    size: scale * (0.55..1)
    draw: {as: {ring: {thickness: 1, softness: [0, 0.09]}}, blend: add, intensity: 0.025 + 0.9 * rand() ^ 5}
