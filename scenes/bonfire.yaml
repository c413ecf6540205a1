description: A tall wood fire, with licking flames and embers
params:
  color: blackbody(2400)
  amount: 1     # of flame
  scale: 1
  wind: 0.15    # m/s, to the right
  embers: 1
  smoke: 1
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 6
prewarm: 1.5
camera: {position: [0, 1.2, 8], look_at: [0, 1.5, 0], frame: [2.2, 3.4], shutter: 45}
post: {bloom: 0.15}

gases:
  air:
    box: scale * [2.6 + abs(wind), 4, 2.2]
    position: scale * [wind / 2, 1.6, 0]
    cells: round(124 * detail)
    steps: 60
    buoyancy: 16 * scale
    swirl: 0.7
    disturbance: 0.8
    burn: 1.1
    cooling: 2.2
    soot: 0.04 * smoke
    expansion: 0
    fade: 1.3
    forces:
      - wind: scale * [wind * (1 + 0.8 * noise(t * 0.7)), 0, 0]
      - turbulence: {strength: 0.6 * scale, scale: 0.5 * scale, evolve: 2, drift: [0, 2 * scale, 0]}
    draw: {fire: $color, flame: 520 / scale, density: 12 / scale, haze: $haze}

emitters:
  fuel:
    shape: {disc: 0.62 * scale}
    offset: [0, 0.36 * scale - 0.6 * length(position), 0]    # a heap
    rate: 1100
    life: 0.1..0.3
    speed: 0
    size: scale * (0.04 + 0.11 * rand() ^ 2)
    alpha: smoothstep(-0.3, 0.3, noise(position.x / scale * 4, position.z / scale * 4, t * 2))
    feed: {fuel: 2.4 * amount, heat: 1}
    draw: none
  embers:
    shape: {disc: 0.5 * scale}
    position: [0, 0.3 * scale, 0]
    rate: 110 * embers * (1 + 0.9 * noise(t * 1.3))
    life: 0.6..1.8
    spread: 70
    speed: scale * (0.5..3)
    forces: [flow: {drag: 3..9}, turbulence: {strength: 7 * scale, scale: 0.25 * scale}]
    size: scale * (0.003 + 0.007 * rand() ^ 4)
    color: mix(color, blackbody(1400), age / life)
    alpha: {over_life: {0: 0, 0.1: 1, 0.6: 0.6, 1: 0}}
    draw: {as: {streak: 0.015}, intensity: 8 + 7 * noise(t * 9 + id * 3.3)}
