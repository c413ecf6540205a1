description: A ball of burning fuel that rolls upward into black smoke
params:
  color: blackbody(2400)
  amount: 1     # of fuel
  scale: 1
  wind: 0       # m/s, to the right
  sparks: 1
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 5
camera: {position: [0, 4, 26], look_at: [0, 5.4, 0], frame: [10, 12.4]}
post: {bloom: 0.12}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.6}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.9}

gases:
  air:
    box: scale * [12, 14, 11]
    position: scale * [wind * 1.2, 5, 0]
    cells: round(158 * detail)
    steps: 30
    buoyancy: 7 * scale
    swirl: 1.5 * exp(-0.6 * t)
    disturbance: 1.2 + 4 * exp(-1.5 * t)
    eddies: 0.5 + 3 * exp(-0.8 * t)
    burn: 1.8
    cooling: 1.8
    soot: 1
    expansion: 1.05
    fade: 0.15 + 2.4 * smoothstep(2, 5.1, t)
    forces: [wind: [wind * scale, 0, 0]]
    draw:
      haze: $haze
      density: (8 + 6 * smoothstep(0.8, 2, t)) / scale
      edge: 0.13
      soot: {over_time: {0.8: "#0c0b0a", 2.5: "#302c2a"}}    # as a camera's exposure recovers
      fire: $color
      flame: 0
      glow: 7

emitters:
  fuel:
    position: scale * [0, 2.2, 0]
    shape: {sphere: 0.3 * scale}
    bursts: {at: 0.07, count: 500}
    life: 0.05..0.28
    outward: scale * amount ^ 0.33 * (2..12) * (1 + 0.9 * noise(position / scale * 4))
    forces: [drag: 5]
    size: scale * (0.12..0.35)
    feed: {fuel: 1..3, heat: 1.2}
    draw: none
  sparks:
    position: scale * [0, 2.2, 0]
    bursts: {at: 0.07, count: 500 * sparks}
    life: 0.4 + 2.6 * rand() ^ 3
    spread: 180
    speed: scale * (6 + 18 * rand() ^ 2)
    forces: [gravity: [0, -5 * scale, 0], flow: {drag: 2..3.5}]
    size: scale * (0.008 + 0.025 * rand() ^ 4)
    color: mix(color, blackbody(1400), age / life)
    alpha: 1 - (age / life) ^ 2
    draw: {as: {streak: 0.03}, intensity: 6 + 5 * noise(age * 12 + id)}
