description: A word that catches fire and burns
params:
  text: FIRE
  width: 3.2    # the most that the word takes, in metres
  color: blackbody(2400)
  amount: 1     # of flame
  wind: 0.1     # m/s, to the right
  embers: 1
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
locals:
  lit: smoothstep(0, 0.25, t * 4.5 - 2.4 - position.x + 0.5 * noise(position * 3))
  # Embers in the cracks of charcoal.
  crack: abs(noise(position.x * 9, position.y * 16, 3) + 0.4 * noise(position.x * 37, position.y * 45, 7))
  glow: exp(-7 * crack) * (0.75 + 0.7 * noise(position.x * 4, position.y * 4, t * 0.8)) + 0.2
duration: 5
camera: {position: [0, 0.4, 12], look_at: [0, 0.4, 0], frame: [4.2, 2.3], shutter: 90}
post: {bloom: 0.15}

gases:
  air:
    box: [5, 2.6, 0.8]
    position: [0, 0.45, 0]
    cells: round(192 * detail)
    steps: 60
    buoyancy: 13
    swirl: 0.6
    disturbance: 0.8
    burn: 3.3
    cooling: 2.5
    soot: 0.02
    expansion: 0
    fade: 2
    forces:
      - wind: [wind * (1 + noise(t * 0.8)), 0, 0]
      - turbulence: {strength: 0.8, scale: 0.3, evolve: 2, drift: [0, 1, 0]}
    draw: {fire: $color, flame: 520, haze: $haze}

emitters:
  fuel:
    shape: &word {text: {text: $text, width: width, height: 1, fit: true}}
    position: [0, 0, 0.012]
    rate: 5000
    life: 0.1..0.25
    speed: 0
    size: 0.025..0.06
    alpha: lit
    feed: {fuel: "amount * (1.7 + 2.2 * noise(position.x * 6, position.y * 6, t * 2))", heat: 1.1}
    draw: none
  letters:
    shape: *word
    bursts: 250000
    life: 1000
    speed: 0
    size: 0.008
    color: mix(blackbody(1350), color, 0.6 * glow)
    alpha: 0.24 * lit
    draw: {as: disc, blend: alpha, intensity: 0.03 + 2.4 * glow ^ 3}
  embers:
    shape: *word
    start: 0.6
    rate: 110 * embers
    life: 0.6..1.4
    spread: 70
    speed: 0.2..1
    forces: [flow: {drag: 3..8}, turbulence: {strength: 4, scale: 0.2}]
    size: 0.002 + 0.005 * rand() ^ 4
    color: mix(color, blackbody(1400), age / life)
    alpha: {over_life: {0: 0, 0.1: 1, 0.6: 0.6, 1: 0}}
    draw: {as: {streak: 0.015}, intensity: 8}
