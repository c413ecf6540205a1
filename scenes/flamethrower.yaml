description: A jet of burning fuel that billows up at its end
params:
  color: blackbody(2400)
  amount: 1     # of fuel
  scale: 1
  wind: 0       # m/s, to the right
  burst: 2.4    # seconds
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 4.5
camera: {position: [0, 1, 20], look_at: [0, 1.3, 0], frame: [11.5, 6], shutter: 60}
post: {bloom: 0.13}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.5}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.2}

gases:
  air:
    box: scale * [14, 7, 4.6]
    position: scale * [-0.3, 1.5, 0]
    cells: round(200 * detail)
    steps: 60
    buoyancy: 7 * scale
    disturbance: 2
    eddies: 2
    burn: 2.6
    cooling: 3.5
    soot: 0.55
    expansion: 0.7
    fade: 1.3 + 2 * smoothstep(burst + 0.6, burst + 1.6, t)
    forces: [wind: [wind * scale, 0, 0]]
    draw: {fire: $color, flame: 40 / scale, glow: 8, density: 7 / scale, edge: 0.06, soot: "#161412", haze: haze / 2}

emitters:
  jet:
    position: scale * [-5, 0, 0]
    direction: [1, 0.07 + 0.03 * noise(t * 1.5), 0.03 * noise(t * 2 + 5)]
    start: 0.1
    stop: 0.1 + burst
    rate: 420
    life: 0.2 + 0.45 * rand() ^ 2
    spread: 2.5
    speed: 15 * scale * (1 + 0.2 * noise(t * 14))
    forces: [gravity: [0, -2.5 * scale, 0], drag: 0.9]
    size: scale * (0.07 + 0.3 * age * rand())
    feed: {fuel: 2.4 * amount, heat: 1.1, push: 0.5}
    draw: none
  drops:
    position: scale * [-5, 0, 0]
    direction: [1, 0.07, 0]
    start: 0.1
    stop: 0.1 + burst
    speed: 15 * scale
    rate: 60
    life: 0.5..1.1
    spread: 6
    forces: [gravity: [0, -6 * scale, 0], flow: {drag: 1..3}]
    size: scale * (0.006 + 0.016 * rand() ^ 3)
    color: mix(color, blackbody(1400), age / life)
    alpha: smoothstep(0, 0.2, age) * (1 - age / life)
    draw: {as: {streak: 0.015}, intensity: 9}
