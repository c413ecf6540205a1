description: A spiral galaxy whose stars stream through its arms
params:
  color: "#6f9bff"    # of the arms
  color2: "#ffcf94"   # of the core
  amount: 1
  arms: 2
  twist: 3.6          # how tightly they wind
  tilt: 52            # degrees from face on
  pace: 1
  width: 0.2          # of an arm, in radians
locals:
  radius: 0.15 + 3.7 * rand("radius") ^ 1.15
  # The arms hold still, as density waves nearly do: each star crosses its own in the middle of its life.
  arm: tau * floor(arms * rand("arm")) / arms - twist * log(radius + 0.35) + pace * 0.2 / (0.7 + 0.4 * radius) * (age - life / 2)
  strayed: arm + width * gauss("stray") * (1 + 3 * rand("far") ^ 4)
  presence: sin(pi * age / life) ^ 2
  edge: smoothstep(4, 2, radius)
  hue: mix(color2, color, smoothstep(0.3, 1.7, radius))
duration: 8
loop: true
tick_rate: 4  # stars are placed by formula
camera:
  position: [0, -16 * sin(radians(tilt)), 16 * cos(radians(tilt))]
  look_at: [0, -0.2, 0]
  roll: -18
  frame: [8.2, 6.2]
post: {bloom: 0.4}

emitters:
  gas: &star
    rate: 190
    life: 3..5
    speed: 0
    offset: radius * [cos(strayed), sin(strayed), 0] + 0.05 * [gauss("x"), gauss("y"), gauss("z")]
    size: 0.4..0.9
    color: hue
    alpha: presence * edge * (1 - rand("far") ^ 2)
    draw: {intensity: 0.05}
  disc:
    <<: *star
    rate: 3000 * amount
    offset: radius * [cos(arm + tau * rand("between")), sin(arm + tau * rand("between")), 0]
    size: 0.008..0.013
    alpha: presence * edge
    draw: {intensity: 0.5 + 4 * rand() ^ 14}
  stars:
    <<: *star
    rate: 10000 * amount
    alpha: presence * edge
    size: 0.008..0.015
    color: mix(hue, white, 0.6 * rand() ^ 2)
    draw: {intensity: 0.8 + 9 * rand() ^ 14}
  lanes:
    <<: *star
    rate: 80
    offset: radius * [cos(arm + 0.14), sin(arm + 0.14), 0] + 0.05 * [gauss("x"), gauss("y"), 0]
    size: 0.15..0.36
    angle: 0..360
    color: "#1c0d08"
    alpha: 0.75 * presence * smoothstep(3, 1.5, radius) * smoothstep(0.3, 0.7, radius)
    draw: {as: {puff: {softness: 0.9, erosion: 0.4, churn: 0.05}}, lit: false}
  nurseries:
    <<: *star
    rate: 110 * amount
    offset: radius * [cos(arm - 0.1), sin(arm - 0.1), 0] + 0.09 * [gauss("x"), gauss("y"), 0]
    size: 0.025 + 0.07 * rand() ^ 4
    color: {pick: ["#ff6f9f", "mix(color, white, 0.5)"]}
    alpha: presence * edge * smoothstep(0.7, 1.4, radius)
    draw: {intensity: 1.5}
  bulge:
    <<: *star
    rate: 1500 * amount
    offset: (0.1 + 0.35 * rand()) * [gauss("x"), gauss("y"), 0.5 * gauss("z")]
    size: 0.01
    color: color2
    alpha: presence
    draw: {intensity: 0.8}
  core:
    # Each glow takes over from the last, at a steady sum.
    bursts: [{at: 0, count: 4, every: 1}]
    life: 2
    speed: 0
    size: 0.45 * 2.2 ^ index * [1, 0.5 + 0.5 * cos(radians(tilt))]
    angle: 18
    color: color2
    alpha: {over_life: [0, 1, 0]}
    draw: {intensity: 3 * 0.27 ^ index}
