description: A wand's trail of stardust that spirals up and bursts
params:
  color: "#ffd27a"
  color2: "#b45cff"   # what the dust cools to
  amount: 1
  flight: 2.4         # seconds until the burst
locals:
  progress: smoothstep(-0.25, 1.1, min(t / flight, 1))
  wand: ["2.3 * (1 - progress) ^ 0.6 * sin(progress * 15 - 2.4)", "-2.1 + 2.7 * progress", "2.3 * (1 - progress) ^ 0.6 * cos(progress * 15 - 2.4)"]
  cooling: {over_life: {0: white, 0.12: color, 0.45: color, 0.9: color2}}
  twinkle: (0.5 + 0.5 * sin(age * (8 + 12 * rand("beat")) + tau * rand("phase"))) ^ 4
  lit: smoothstep(0, 0.25, t)
duration: flight + 3.1
camera: {position: [0, 2.2, 11], look_at: [0, -0.05, 0], frame: [6, 6.4], shutter: 120}
post: {bloom: 0.6}

emitters:
  mist:
    position: wand
    rate: 110 * lit
    start: 0.03
    stop: flight
    life: 1..1.8
    spread: 180
    speed: 0..0.2
    size: 0.4 + 0.7 * age
    color: color2
    alpha: {over_life: {0: 0, 0.15: 1, 1: 0}, ease: smooth}
    draw: {intensity: 0.022}
  threads:
    position: wand
    shape: {sphere: 0.015}
    rate: 14000 * amount * lit
    start: 0.03
    stop: flight
    life: 0.5..1.4
    speed: 0
    forces: [turbulence: {strength: 1.8, scale: 0.6}, drag: 2]
    size: 0.013
    color: cooling
    alpha: (1 - age / life) ^ 2
    draw: {intensity: 1.6}
  dust: &dust
    position: wand
    rate: 5000 * amount * lit
    start: 0.03
    stop: flight
    life: 0.7 + 2 * rand() ^ 2
    spread: 180
    speed: 1.3 * rand() ^ 2
    inherit_velocity: 0..0.1
    forces: [gravity: [0, -0.6, 0], turbulence: {strength: 1.2, scale: 0.8}, drag: 2.5]
    size: 0.008 + 0.02 * rand() ^ 6
    color: cooling
    alpha: {over_life: [1, 0.7, 0]}
    draw: {intensity: 1 + 9 * twinkle}
  stars:
    <<: *dust
    rate: 70 * amount * lit
    size: (0.15 + 0.45 * rand() ^ 3) * (0.4 + 0.6 * twinkle)
    draw: {as: glint, intensity: 1 + 4 * twinkle}
  tip:
    position: wand
    space: local
    bursts: 1
    life: flight + 0.7
    speed: 0
    size: lit * (0.9 + 0.15 * sin(t * 23) + 4 * smoothstep(flight - 0.08, flight + 0.05, t))
    angle: 40 * t
    color: mix(color, white, 0.4)
    alpha: lit * smoothstep(flight + 0.7, flight, t) ^ 4
    draw: {as: {glint: {rays: 6, width: 0.015, core: 0.25}}, intensity: 5}
  burst: &burst
    <<: *dust
    rate: 0
    stop: flight + 1
    bursts: [{at: flight, count: 9000 * amount}]
    inherit_velocity: 0
    speed: 5.8 * rand() ^ 0.7
    life: 1..2.8
  burst_stars:
    <<: *burst
    bursts: [{at: flight, count: 90 * amount}]
    size: (0.15 + 0.45 * rand() ^ 3) * (0.4 + 0.6 * twinkle)
    draw: {as: glint, intensity: 1 + 4 * twinkle}
