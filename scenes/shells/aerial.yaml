description: The plain aerial shell that the others extend
params:
  caliber: 3              # inches
  color: "#ff2a18"
  change_to: color        # what its stars turn to
  pistil: 0               # 1 adds an inner ball of stars
  pistil_color: "#ffe8c0"
  tail: 0                 # 1 gives it a bright rising tail
  strobe: 0
  glitter: 0
  crackle: 0
  report: 0
  whistle: 0
  reach: 1                # its share of the calibre's width
  part: 0                 # 1 leaves only the stars, to go inside another shell
  rise: 1                 # its share of the calibre's height
  delay: 2.8 + 0.4 * (caliber - 3) - 0.1 * max(caliber - 4, 0) - 0.1 * max(caliber - 6, 0)
  wind: [2.5, 0.3, 0]
  smoke: 1
  ragged: 1               # 0 is a perfect sphere

  # What makes one kind differ from another
  stars: min(70 + 22 * caliber, 300) * (0.25 + 0.75 * reach)
  burn: 1.55 * bulk ^ 0.5 # seconds
  drag: 2.3 / bulk ^ 0.85 # per second
  weight: 1
  glow: 1                 # of a star's head
  star_size: 1
  wake: 0                 # seconds of trail behind a star
  wake_color: "#ff8a30"
  wake_tint: 0            # how far the trail takes the star's own colour
  wake_glow: 1
  sparks: 0               # shed by a star each second
  spark_life: 0.9

  # What follows from those
  bulk: caliber / 3
  whole: 1 - part
  height: 125 * bulk ^ 0.7 * rise * (0.95 + 0.1 * shared_rand("height"))
  radius: 32.5 * bulk ^ 1.36 * reach * (0.93 + 0.14 * shared_rand("width"))
  burn_time: burn * (0.93 + 0.14 * shared_rand("burn"))
  launch: radius * drag / (1 - exp(-drag * burn))
  grain: 0.95 * bulk ^ 0.45
  spent: age / life
  star_color: mix(color, change_to, smoothstep(0.44, 0.52, spent + 0.06 * rand("change")))
  blink: if(strobe and spent > 0.22, 5 * (fract(age * (4 + 3 * rand("pace")) + rand("phase")) < 0.2), 1)
  trail_color: mix(wake_color, source, wake_tint)
  fall: [0, -9.81 * weight, 0]
  # A casing tears unevenly. Noise over a star's place in it throws out lobes, and bunches the stars, which leaves gaps.
  tear: 50 * shared_rand("tear")
  seat: normalize(position - emitter) + tear
  lobes: 0.24 * noise(0.8 * seat) + 0.13 * noise(2.1 * seat)
  stray: if(rand("stray") < 0.035, 0.1..0.26, 0) - 0.45 * rand("slow") ^ 9
  throw: (1 + ragged * (lobes + stray)) * (0.96..1.04)
  bunching: 0.2 * ragged * [noise(1.9 * seat + 11), noise(1.9 * seat + 23), noise(1.9 * seat + 37)]

breaks_at: delay
duration: auto
camera: {position: [0, 20, 450], look_at: [0, 0.5 * (125 * bulk ^ 0.7 + 45 * bulk ^ 1.36), 0], frame: [110 * bulk ^ 1.36, 140 * bulk ^ 0.7 + 55 * bulk ^ 1.36], shutter: 180}
post: {bloom: 0.45}

emitters:
  cloud:
    even: true
    spread: 180
    rotation: [360 * shared_rand("y"), 360 * shared_rand("x"), 0]
    speed: radius * (0.15..0.95)
    life: 8..11
    # Each billow finds a wind of its own, so the cloud is slowly drawn out.
    forces: [wind: {velocity: "wind * (0.6..1.9)", drag: 1.1}]
    size: (6 + radius * (0.6..1)) * (0.3 + 0.75 * (1 - exp(-0.9 * age)) + 0.05 * age)
    angle: 0..360
    spin: -5..5
    color: "#b0aaa8"
    # It thickens as the stars burn, so it does not veil its own burst.
    alpha: smoke * (0.07 * smoothstep(0, 0.4, age) + 0.17 * smoothstep(0.5, 2, age / burn)) * smoothstep(1, 0.35, spent)
    draw: &haze {as: {puff: {softness: 1, detail: 0.9, churn: 0.15, erosion: 0.35 + 0.3 * spent}}, layer: -1, soft: 0}
  lift_smoke:
    spread: 15
    speed: 3..12
    life: 3..5
    forces: [wind: {velocity: wind, drag: 1}]
    size: grain * (3 + 6 * sqrt(age))
    angle: 0..360
    color: "#b0aaa8"
    alpha: 0.25 * smoke * smoothstep(0, 0.15, age) * (1 - spent) ^ 1.5
    draw: *haze

  lift:
    bursts: whole
    position: [0, 1.5, 0]
    speed: 14
    life: 0.16
    size: [5 * grain, 9 * grain]
    color: "#ffa850"
    alpha: (1 - spent) ^ 2
    light: {reach: 9}
    draw: {intensity: 7}
    events:
      - {when: birth, spawn: lift_smoke, count: smoke > 0, sound: {play: lift, size: caliber}}
      - {when: birth, spawn: rising, count: 20}
      - {when: birth, chance: whistle, sound: {play: whistle, size: caliber, duration: "max(delay, 1.5)"}}
  rocket:
    bursts: 1
    life: delay
    # The speed that takes it to its height against gravity and drag, a little off true.
    velocity:
      - 6 * (shared_rand("across") - 0.5)
      - (height + 35.04 * delay) * 0.28 / (1 - exp(-0.28 * max(delay, 0.01))) - 35.04
      - 6 * (shared_rand("deep") - 0.5)
    forces: [gravity, drag: 0.28]
    size: 0.7 * grain
    color: "#ffb060"
    alpha: whole * (0.6 + 0.4 * noise(age * 25)) * (1 - 0.7 * spent)
    draw: {intensity: 2 + 7 * tail}
    events:
      - {when: {every_distance: 0.5}, spawn: rising, count: whole * (0.5 + 5.5 * tail)}
      - {when: death, spawn: star, count: round(stars)}
      - {when: death, spawn: pistil, count: round(pistil * (30 + 8 * caliber))}
      - {when: death, spawn: flash, count: whole}
      - {when: death, spawn: cloud, count: 7 * whole * (smoke > 0)}
      - {when: death, spawn: fuse}
  rising:
    spread: 180
    speed: (0.6 + 1.6 * tail) * rand() ^ 2 * 2
    inherit_velocity: 0..0.12
    life: (0.15 + rand() ^ 2) * (0.5 + tail)
    forces: [gravity, wind: {velocity: wind, drag: 3}]
    size: 0.45 * grain
    color: blackbody(2700 - 1100 * spent)
    alpha: (1 - spent) ^ 1.5 * (0.3..1)
    draw: {intensity: 2.5 + 2 * tail}

  flash:
    speed: 0
    life: 0.13
    size: (4 + 0.3 * radius) * (0.5 + spent)
    color: "#ffd8a8"
    alpha: (1 - spent) ^ 3
    light: {reach: 0.8 * radius}
    draw: {intensity: 3}
    events: [{when: birth, sound: {play: boom, size: caliber}}]
  star:
    shape: &casing {sphere: {radius: 0.01, surface: true}}
    even: true
    rotation: [360 * shared_rand("x"), 360 * shared_rand("y"), 0]
    spread: 180
    speed: launch * throw
    velocity: launch * (bunching + [-0.045..0.045, -0.045..0.045, -0.045..0.045])
    inherit_velocity: 0.6
    life: burn_time * (0.95..1.05) * (1 + 0.5 * strobe * rand())
    forces: [gravity: fall, wind: {velocity: 0.5 * wind, drag: drag}]
    size: grain * star_size * (1.25 - 0.45 * spent)
    color: mix(star_color, rgb(255, 90, 20), 0.8 * smoothstep(0.9, 1, spent))
    alpha: smoothstep(0, 0.12, age) * (1 - smoothstep(0.7, 1, spent)) ^ 2
    light: {intensity: glow * blink + wake_glow * (wake > 0), reach: 2.2 * bulk}
    draw:
      intensity: 16 * glow * blink * (0.7..1.2) * (1 + 0.25 * noise(age * 18, index))
    events:
      - {when: birth, spawn: wake, count: wake > 0}
      - {when: {every: "1 / max(sparks, 1)"}, spawn: spark, count: sparks > 0}
      - {when: {every: 0.035}, spawn: twinkle, count: glitter}
      - {when: death, spawn: crack, count: 2 * crackle}
      - {when: death, spawn: ember, count: 0.3 * (1 - crackle)}
  pistil:
    shape: *casing
    even: true
    spread: 180
    speed: 0.45 * launch * throw
    velocity: 0.45 * launch * bunching
    inherit_velocity: 0.6
    life: min(burn_time, 2.4) * (0.8..0.9)
    forces: [gravity: fall, wind: {velocity: 0.5 * wind, drag: drag}]
    size: grain
    color: pistil_color
    alpha: smoothstep(0, 0.12, age) * (1 - smoothstep(0.65, 1, spent)) ^ 2
    draw: {intensity: 10..16}
  # It flies with its star, and draws the trail.
  wake:
    speed: 0
    inherit_velocity: 1
    life: min(parent.life, 1.7 * burn) + 0.25   # an evident bound lets a show skip what has died
    forces: [gravity: fall, wind: {velocity: 0.5 * wind, drag: drag}]
    size: 0.6 * grain * star_size
    color: mix(trail_color, white, 0.15)
    alpha: smoothstep(0, 0.15, age) * (1 - smoothstep(0.55, 1, spent))
    draw:
      as: {ribbon: {length: wake * (0.7..1), tail: "trail_color * [1, 0.8, 0.6]", taper: 0.5}}
      intensity: wake_glow * (0.7..1.5)
  spark:
    spread: 180
    speed: 3 * rand() ^ 2
    inherit_velocity: 0..0.25
    life: spark_life * (0.25 + rand() ^ 1.5)
    forces: [gravity: [0, -6, 0], wind: {velocity: wind, drag: 3}]
    size: 0.45 * grain
    color: trail_color * [1, 1 - 0.25 * spent, 1 - 0.5 * spent]
    alpha: (1 - spent) * source_alpha * (0.2 + rand("flicker", age * 14) ^ 2)
    draw: {intensity: 6}
  # It falls dark, and flashes once.
  twinkle:
    spread: 180
    speed: 0..3
    inherit_velocity: 0.1
    life: 0.2..1
    forces: [gravity, wind: {velocity: wind, drag: 3}]
    size: 0.65 * grain
    color: mix(trail_color, white, 0.55)
    alpha: source_alpha * if(life - age < 0.06, 1, 0.02)
    draw: {intensity: 6..18}
  ember:
    speed: 0
    inherit_velocity: 1
    life: 0.3..1.2
    forces: [gravity, wind: {velocity: wind, drag: 2}]
    size: 0.5 * grain
    color: blackbody(1700 - 500 * spent)
    alpha: (1 - spent) * rand("flicker", age * 10)
    draw: {intensity: 2}
  crack:
    spread: 180
    speed: 3..12
    inherit_velocity: 1
    life: 0.05..0.6
    forces: [gravity, drag: 3]
    draw: none
    events: [{when: death, spawn: snap, count: 9}]
  snap:
    spread: 180
    speed: grain * (8..30)
    life: 0.07..0.2
    forces: [drag: 9]
    size: 0.6 * grain
    color: "#ffdfa8"
    alpha: 1 - spent
    light: {reach: 1.5}
    draw: {intensity: 12}
  # It times what comes as the stars go out.
  fuse:
    speed: 0
    inherit_velocity: 0.6
    life: burn_time
    forces: [gravity: fall, drag: drag]
    draw: none
    events:
      - {when: birth, chance: glitter or strobe or sparks, sound: {play: hiss, gain: 0.5, size: caliber, duration: burn}}
      - {when: death, chance: crackle, sound: {play: crackle, size: caliber}}
      - {when: death, spawn: salute, count: report}
  salute:
    speed: 0
    life: 0.22
    size: 34 * grain * (0.4 + spent)
    color: "#f0f4ff"
    alpha: (1 - spent) ^ 4
    light: {reach: 45}
    draw: {intensity: 5}
    events:
      - {when: birth, spawn: titanium, count: 500, sound: {play: boom, size: caliber, gain: 2, pitch: 1.2}}
      - {when: birth, spawn: cloud, count: 2 * (smoke > 0)}
  titanium:
    spread: 180
    speed: grain * (50..190)
    life: 0.15..0.6
    forces: [gravity, drag: 6]
    size: 0.5 * grain
    color: "#fff4e8"
    alpha: (1 - spent) ^ 2
    draw: {intensity: 14}
