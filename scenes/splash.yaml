description: A crown of water, a rebounding jet and spreading ripples
params:
  color: "#d8eefc"
  color2: "#3f7399"   # of the drops in shade, which show over bright footage
  amount: 1
  size: 1
locals:
  bearing: tau * rand("bearing")
  # The rim is thrown unevenly, which draws it out into fingers.
  finger: 1 + 0.3 * noise(3.5 * cos(bearing), 3.5 * sin(bearing)) + 0.12 * noise(9 * cos(bearing), 9 * sin(bearing))
  afloat: smoothstep(-0.05, 0, position.y)
duration: 4
camera: {position: [0, 2.8, 8], look_at: [0, 0.6, 0], frame: [4.2, 2.9]}

emitters:
  ripples:
    bursts: [{at: 0.1, count: 1, every: 0.2, repeat: 3}, {at: 0.9, count: 1}, {at: 1.6, count: 1, every: 0.22, repeat: 2}]
    life: 2.1
    speed: 0
    size: size * (0.4 + 3.7 * (1 - (1 - age / life) ^ 1.8))
    color: mix(color, color2, 0.4)
    alpha: 0.6 * smoothstep(0, 0.1, age) * (1 - age / life) ^ 2
    draw: {as: {ring: {thickness: 0.08, softness: [0.75, 0.25]}}, facing: [0, 1, 0]}
  mist:
    shape: {ring: 0.3 * size}
    bursts: {at: 0.12, count: 24 * amount}
    life: 0.8..1.6
    speed: size * (0.5..3)
    outward: size * (0.5..1.6)
    forces: [gravity: [0, -size, 0], drag: 2.5]
    size: size * (0.5 + 0.6 * age)
    angle: 0..360
    color: color
    alpha: {over_life: [0, 0.05, 0.03, 0.01, 0]}
    draw: {as: {puff: {softness: 1, detail: 0.8}}, lit: false}
  sheet: &crown
    position: size * 0.25 * [cos(bearing), 0, sin(bearing)]
    bursts: {at: 0.1, count: 1500 * amount}
    life: 1.6
    velocity: size * [cos(bearing) * (0.35 + 1.05 * rand("lift")), 3.7 * rand("lift") ^ 0.7 * finger, sin(bearing) * (0.35 + 1.05 * rand("lift"))]
    forces: [gravity: [0, -6 * size, 0], drag: 0.15]
    size: size * (0.012..0.032)
    color: {pick: [color, color2], weights: [3, 2]}
    alpha: 0.55 * afloat * smoothstep(0.85, 0.2, age)
    draw: {as: {streak: 0.13}, blend: alpha}
  beads:
    <<: *crown
    bursts: {at: 0.1, count: 5000 * amount}
    size: size * (0.004 + 0.014 * rand() ^ 6)
    alpha: 0.85 * afloat
    draw: {as: {streak: 0.025}, blend: alpha}
  drops:
    shape: {ring: 0.25 * size}
    bursts: {at: 0.1, count: 200 * amount}
    life: 1.8
    spread: 8
    speed: size * (2.6..4.9)
    outward: size * (0.3..1.3)
    forces: [gravity: [0, -6 * size, 0], drag: 0.15]
    events: [{when: {test: position.y < -0.01}, spawn: rings, chance: 0.4}, {when: {test: position.y < -0.01}, kill: true}]
    size: size * (0.01 + 0.022 * rand() ^ 3) * [1, 1 + 0.25 * speed / size]
    color: color..color2
    alpha: 0.9
    draw: {as: disc, along: velocity}
  jet:          # the hollow closes and throws up a column
    <<: *crown
    position: [0, 0, 0]
    shape: {disc: size * (0.1 - 0.08 * rand("lift"))}
    bursts: {at: 0.55, count: 250 * amount, every: 0.025, repeat: 6}
    velocity: size * [0.05 * gauss("x"), (4.7 - 12 * (t - 0.55)) * rand("lift") ^ 0.6, 0.05 * gauss("z")]
    size: size * (0.006 + 0.035 * rand() ^ 4)
    alpha: 0.7 * afloat
    draw: {as: {streak: 0.04}, blend: alpha}
  rings:
    life: 0.6..1.1
    speed: 0
    size: size * (0.04 + 0.45 * age ^ 0.7)
    color: mix(color, color2, 0.4)
    alpha: 0.55 * (1 - age / life) ^ 2
    draw: {as: {ring: {thickness: 0.14, softness: 0.5}}, facing: [0, 1, 0]}
