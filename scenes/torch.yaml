description: The flame of a torch, in thin bright sheets
params:
  color: blackbody(2400)
  amount: 1     # of flame
  scale: 1
  wind: 0.08    # m/s, to the right
  embers: 1
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 6
prewarm: 0.8
tick_rate: 120
camera: {position: [0, 0.28, 2], look_at: [0, 0.24, 0], frame: [0.4, 0.66], shutter: 60}
post: {bloom: 0.15}

gases:
  air:
    box: scale * [0.44 + 0.4 * abs(wind), 0.76, 0.44]
    position: scale * [wind / 5, 0.25, 0]
    cells: round(100 * detail)
    steps: 120
    buoyancy: 13 * scale
    swirl: 0.3
    disturbance: 0.7
    eddies: 0.5
    burn: 4.2
    cooling: 5
    soot: 0.02
    expansion: 0
    fade: 2.5
    forces:
      - wind: scale * [wind + 0.22 * noise(t * 1.7), 0, 0.15 * noise(t * 1.3 + 9)]
      - turbulence: {strength: 0.8 * scale, scale: 0.12 * scale, evolve: 4, drift: [0, scale, 0]}
    draw: {fire: $color, flame: 2100 / scale, density: 30 / scale, haze: $haze}

emitters:
  fuel:
    shape: {sphere: 0.052 * scale}
    rate: 1800
    life: 0.03..0.1
    speed: 0
    size: scale * (0.012..0.034)
    alpha: smoothstep(-0.5, 0.3, noise(position / scale * 30 + t * 4))
    feed: {fuel: 3 * amount, heat: 0.95}
    draw: none
  embers:
    shape: {sphere: 0.04 * scale}
    rate: 14 * embers * (1 + 0.9 * noise(t * 2))
    life: 0.3..0.8
    spread: 70
    speed: scale * (0.2..1)
    forces: [flow: {drag: 6..14}, turbulence: {strength: 5 * scale, scale: 0.08 * scale}]
    size: scale * (0.0008 + 0.0015 * rand() ^ 3)
    color: mix(color, blackbody(1400), age / life)
    alpha: {over_life: {0: 0, 0.1: 1, 0.6: 0.6, 1: 0}}
    draw: {as: {streak: 0.012}, intensity: 8}
