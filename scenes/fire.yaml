description: A blaze with licking flames, embers and a little smoke
params:
  amount: 1     # of flame
  width: 0.8    # of the hearth, in metres
  heat: 2200    # in kelvin, at the root of the flames
  wind: 0       # m/s^2, to the right
  embers: 1
  smoke: 1
loop: true
prewarm: 3
camera: {position: [0, 1.05, 4.2], look_at: [0, 1.0, 0], frame: [1.7, 2.41]}
post: {bloom: 0.25}

emitters:
  smoke:
    shape: {disc: {radius: width * 0.2}}
    position: [wind * 0.08, 0.8, 0]
    rate: 14 * smoke
    life: 1.3..2
    speed: 1
    forces:
      - gravity: [wind * 0.6, 2, 0]
      - turbulence: {strength: 1.5, scale: 0.6, drift: [0, 1, 0]}
      - drag: 2.5
    size: 0.5 + 0.45 * age
    angle: 0..360
    spin: -40..40
    color: {over_life: ["#8a4318", "#41352f", "#333336"]}
    alpha: {over_life: [0, 0.17, 0.16, 0]}
    draw: {as: {puff: {detail: 0.8, softness: 0.9}}, lit: false}
  flames: &flame
    shape: {disc: {radius: width / 2}}
    rate: 5500 * amount
    # Life follows a drifting pattern over the base, so that the flame parts into tongues.
    life: (0.8..1) * (1 - length(position) / width) * (0.86 + 0.7 * noise(position.x * 6, position.z * 2, t * 2.5))
    speed: 0.4
    spread: 3
    forces:
      - gravity: [wind - position.x * 5, 13, -position.z * 5]
      - turbulence: {strength: "2.2 + 5 * min(position.y, 0.8)", scale: 0.42, octaves: 3, roughness: 0.7, drift: [0, 1.6, 0], evolve: 1}
      - drag: 6
    size: [0.09 - 0.035 * age / life, 0.19]
    color: blackbody(heat * (1 - 0.38 * age / life))
    alpha: {over_life: {0: 0, 0.15: 0.3, 0.5: 1, 0.75: 0.4, 0.95: 0}}
    draw: {along: velocity, intensity: 0.135}
  licks:
    <<: *flame
    rate: 165 * amount
    size: [0.28 - 0.1 * age / life, 0.28 + 0.36 * age / life]
    alpha: {over_life: {0: 0, 0.1: 0.05, 0.4: 0.8, 0.6: 1, 1: 0.6}}
    draw:
      as: {puff: {softness: 0.6, detail: 0.5, churn: 2, erosion: 0.45 + 0.55 * (age / life) ^ 3}}
      along: velocity
      blend: add
      intensity: 1.3
  embers:
    shape: {disc: {radius: width * 0.45}}
    position: [0, 0.2, 0]
    rate: 60 * embers * (1 + 0.8 * noise(t * 1.3))
    life: 0.7..1.7
    speed: 0.8..2
    forces:
      - gravity: [wind, 2.6, 0]
      - turbulence: {strength: 6, scale: 0.5, drift: [0, 1, 0]}
      - drag: 2
    size: 0.004 + 0.006 * rand() ^ 3
    color: blackbody(heat * (1.1 - 0.5 * age / life))
    alpha: {over_life: {0: 0, 0.1: 1, 0.6: 0.6, 1: 0}}
    draw: {as: {streak: 0.03}, intensity: 9 + 7 * noise(t * 9 + id * 3.3)}
