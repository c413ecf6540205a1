description: Curtains of northern lights that fold and shimmer
params:
  color: "#2dff9a"    # of the hem
  color2: "#a040ff"   # of the crown
  amount: 1
  height: 1           # of the rays
locals:
  phase: tau * t / 10 # once round in a loop
  curtain: floor(id % 5 / 3)   # three rays in five hang in the near one
  along: 12.4 * fract(id * 0.618034) - 6.2 + 0.12 * (age - life / 2)
  fold: along * 1.15 + curtain * 2.1 + phase
  ripple: along * 4.3 + curtain - 2 * phase
  # The hem doubles back on itself, and is brightest where it is seen edge on.
  hem:
    - along + 0.95 * sin(fold) + 0.1 * sin(ripple)
    - -0.5 - 1.4 * curtain + (0.2 - 0.26 * curtain) * along + (0.55 - 0.25 * curtain) * sin(fold + 0.9) + 0.04 * cos(ripple)
    - 0
  tall: height * (1 - 0.25 * curtain) * (1 + 0.45 * noise(along * 2.5, curtain * 7.3)) * (0.7 + 0.6 * rand("tall"))
  glow: sin(pi * age / life) ^ 2 * 0.65 ^ curtain * (0.62 + 0.38 * sin(along * 0.9 - phase + curtain * 4))
duration: 10
loop: true
tick_rate: 4  # rays are placed by formula
camera: {position: [0, 0, 30], look_at: [0, 0, 0], frame: {size: [10, 10], fill: true}}
post: {bloom: 0.4}

emitters:
  crown: &ray
    rate: 130
    life: 2..4
    speed: 0
    offset: hem + [0, 1.55 * tall, 0]
    size: [0.4..0.9, 3.6 * tall]
    color: color2
    alpha: glow
    draw: {intensity: 0.028 * amount}
  veil:
    <<: *ray
    rate: 260
    offset: hem + [0, 0.7 * tall, 0]
    size: [0.3..0.55, 2.1 * tall]
    color: color
    draw: {intensity: 0.055 * amount}
  rays:
    <<: *ray
    rate: 110
    offset: hem + [0, 0.6 * tall, 0]
    size: [0.07..0.12, 1.7 * tall]
    color: color
    draw: {intensity: (0.05 + 0.15 * rand() ^ 3) * amount}
  edge:
    <<: *ray
    rate: 520
    offset: hem + [0, 0.24 * tall, 0]
    size: [0.16..0.28, 0.75 * tall]
    color: mix(color, white, 0.15)
    draw: {intensity: 0.09 * amount}
