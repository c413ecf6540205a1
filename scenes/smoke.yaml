description: A plume of smoke that billows as it rises
params:
  tint: "#d6d6d8"
  amount: 1
  wind: 0.35    # m/s^2, to the right
  swirl: 1
duration: 6
loop: true
prewarm: 5
camera: {position: [0, 1.25, 5], look_at: [0, 1.25, 0], frame: [1.55, 2.68]}
lights:
  sky: {ambient: "#e4eaf8", intensity: 0.17}
  sun: {sun: [-1, 0.6, 0.15], color: "#fff8f0", intensity: 1.25, shadow: true}

emitters:
  wisps: &plume
    position: [-0.15, -0.25, 0]
    shape: {disc: {radius: 0.06}}
    rate: 14 * amount
    life: 3..4.5
    spread: 25
    speed: 0.8..1.6
    forces:
      - gravity: [wind * (0.3 + age * 0.5), 1.7, 0]
      - turbulence: {strength: "swirl * min(0.3 + age * 0.6, 1.1)", scale: 0.6, octaves: 2, drift: [0, 0.4, 0], evolve: 0.15}
      - drag: 3
    size: (0.3 + 0.28 * age) * (0.8..1.2)
    angle: 0..360
    spin: -20..20
    color: tint * (0.92..1)
    alpha: 0.16 * smoothstep(0, 1, age)
    draw: {as: {puff: {erosion: 0.3 + 0.7 * age / life, shading: 0.4, softness: 0.9}}}
  billows:
    <<: *plume
    rate: 52 * amount * (1 + 0.6 * noise(t * 2))
    life: 2.4..4.2
    size: (0.23 + 0.23 * age ^ 0.8) * (0.75..1.25)
    spin: -35..35
    alpha: 0.9 * smoothstep(0, 0.15, age) / (1 + 0.22 * age ^ 2)
    draw: {as: {puff: {softness: 0.7, detail: 0.8, shading: 1, erosion: (age / life) ^ 1.5}}}
