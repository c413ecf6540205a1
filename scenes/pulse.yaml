description: An orb of light that swells with the bass and throws off a ring at each beat
params:
  color: "#22c4ff"
  color2: "#b030ff"
  amount: 1
  size: 1
  punch: 1      # how far the music moves it
  lap: forever  # for --loop, give the clip's length here too
locals:
  bass: punch * audio(35, 160, 0.01, 0.18)
  middle: punch * audio(250, 3000, 0.02, 0.25)
  treble: punch * audio(5000, 16000, 0, 0.1)
  radius: size * (1.45 + 0.42 * bass)
  # Where a particle of the skin lies on the unit sphere, and how far the music lifts it there.
  swell: noise(1.3 * position + [0, 0.45 * t, 0.2 * t])
  ripple: noise(3.4 * position + [0.8 * t, 0, 7])
  lift: (0.06 + 0.3 * bass) * swell + (0.02 + 0.13 * middle) * ripple
duration: auto
camera: {position: [0, 0, 14], look_at: [0, 0, 0], frame: 7.6}
post: {bloom: 0.55}

emitters:
  aura:
    bursts: {count: 1}
    life: $lap
    speed: 0
    size: 4.6 * radius
    color: color2
    alpha: 0.25 + 0.6 * bass
    draw: {intensity: 0.16}
  dust:
    shape: {box: [15, 9, 6]}
    bursts: {count: 700 * amount}
    life: $lap
    speed: 0
    offset: 0.5 * [noise(id, 0.12 * t), noise(id + 0.5, 0.12 * t, 3), 0] + 0.02 * bass * position
    size: size * (0.015 + 0.05 * rand() ^ 5)
    color: mix(color, color2, rand())
    alpha: 0.2 + 0.8 * treble * rand("twinkle", beat) ^ 2
    draw: {intensity: 2.5}
  rings:
    bursts: {on: beat, count: 1}
    rules: {start: {force: "beat_strength * if(beat_in_bar == 1, 1, 0.65)"}}
    life: 1.2
    speed: 0
    size: size * (3.4 + (2 + 3.5 * force) * punch * (1 - exp(-2.6 * age)))
    color: {over_life: [color, color2]}
    alpha: force * smoothstep(0, 0.04, age) * (1 - age / life) ^ 3
    draw: {as: {ring: {thickness: 0.045, softness: [0.9, 0.1]}}, blend: add, intensity: 1.3}
  sparks:
    shape: {ring: {radius: 1.75 * size, normal: [0, 0, 1]}}
    bursts: {on: beat, count: "900 * amount * beat_strength * if(beat_in_bar == 1, 1.6, 0.7)"}
    life: 0.5 + 1.4 * rand() ^ 2
    outward: size * punch * (0.5 + 7 * rand() ^ 3) * (1 + 0.8 * noise(1.5 * position + beat))
    forces: [drag: 2.6, turbulence: {strength: 1.5 * size, scale: 0.9}]
    size: size * (0.007 + 0.016 * rand() ^ 5)
    color: {over_life: {0: "mix(color, white, 0.4)", 0.25: color, 1: color2}}
    alpha: smoothstep(0, 0.03, age) * (1 - age / life) ^ 2
    draw: {as: {streak: 0.035}, intensity: 2.5}
  body:     # so that the orb shows against a bright shot
    bursts: {count: 1}
    life: $lap
    speed: 0
    size: 2.5 * radius
    color: 0.12 * color2
    alpha: 0.93
    draw: {as: {ring: {thickness: 1, softness: [0, 0.45]}}, blend: alpha, layer: -1}
  skin:
    shape: {sphere: {radius: 1, surface: true}}
    even: true
    bursts: {count: 42000 * amount}
    life: $lap
    speed: 0
    offset: position * (radius * (1 + lift) - 1)
    size: size * 0.02
    color: mix(color2, color, smoothstep(-0.45, 0.4, swell + 0.5 * ripple + 0.4 * position.y))
    # Brightest at its edge, as a bubble is, and along the crests.
    draw: {intensity: "(0.25 + 1.1 * (1 - abs(position.z)) ^ 2 + 3.5 * middle * exp(-90 * ripple ^ 2)) * (0.8 + 0.9 * bass) / amount"}
  core:
    bursts: {count: 1}
    life: $lap
    speed: 0
    size: size * (1.2 + 1.6 * bass)
    color: mix(color, white, 0.15)
    draw: {intensity: 0.1 + 0.9 * bass ^ 2}
