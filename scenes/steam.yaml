description: Wisps of steam that curl up from a hot cup or pan
params:
  color: "#f2f4f6"
  amount: 1
  width: 0.6    # of the source, in metres
  wind: 0       # m/s, to the right
  swirl: 1
locals:
  phase: t * tau / 8   # once round in a loop
duration: 8
loop: true
prewarm: 5
camera: {position: [0, 1.2, 6], look_at: [0, 1.2, 0], frame: [1.7, 2.8]}

emitters:
  veil: &rising
    shape: {disc: width * 0.4}
    rate: 20 * amount
    life: 2.5..4
    velocity: [0, 0.35, 0]
    forces:
      - wind: [wind * age * 0.5, 0.5 + 0.08 * age, 0]
      - turbulence: {strength: swirl * (0.25 + 0.4 * age), scale: 0.6, octaves: 3, drift: [0, 0.4, 0], evolve: 0.2}
      - drag: 4
    size: 0.45 + 0.22 * age
    angle: 0..360
    spin: -25..25
    color: color
    alpha: {over_life: [0, 0.035, 0.025, 0.012, 0]}
    draw: {as: {puff: {softness: 1, detail: 0.8}}, lit: false}
  wisps:        # a few wandering sources, whose threads the air folds
    <<: *rising
    position:
      - width * (0.17 * (id % 5 - 2) + 0.25 * noise(sin(phase), cos(phase), id % 5 * 3.3))
      - 0
      - 0.25 * noise(sin(phase), cos(phase), id % 5 * 7.7 + 40)
    shape: {sphere: 0.035}
    rate: 450 * amount
    life: 3.6
    size: [0.08 + 0.07 * age, 0.16 + 0.05 * age]
    angle: 0
    spin: 0
    alpha: 0.028 * smoothstep(0, 0.9, age) * (1 - age / life) ^ 2 * (1 + 1.3 * noise(origin.x * 8, origin.z * 8))
    draw: {along: velocity, blend: alpha}
