description: A fireball that throws sparks and cools into rolling smoke
params:
  size: 1
  heat: 2300    # in kelvin, at the heart of the fireball
  sparks: 1
  smoke: 1
  wind: 0       # m/s^2, to the right
duration: 5
camera: {position: [0, 0.8, 16], look_at: [0, 0.8, 0], frame: [8, 8]}
post: {bloom: 0.35}
lights:
  sky: {ambient: "#c8d0e0", intensity: 0.22}
  sun: {sun: [-1, 0.9, 0.35], color: "#fff4e8", intensity: 2.5, shadow: true}

emitters:
  smoke: &blast
    shape: {sphere: 0.2 * size}
    bursts: {at: 0.1, count: 100 * smoke}
    life: 2.6..4.7
    # Noise over the directions throws out lobes, not a ball.
    outward: size * (4.5..8.2) * (1 + 0.75 * noise(position / size * 7))
    forces:
      - gravity: [wind, size * (1.2..2), 0]
      - turbulence: {strength: 2 * size, scale: 1.8}
      - drag: 4.5
    size: size * (0.9..1.6) * (1 - exp(-7 * age) + 0.2 * age)
    angle: 0..360
    spin: -25..25
    color: {over: age, curve: {0.3: "#28211c", 1.5: "#484542", 4: "#747476"}}
    alpha: 0.95 * smoothstep(0.08, 0.5, age) * smoothstep(1, 0.25, age / life)
    draw: {as: {puff: {softness: 0.62, detail: 0.8, shading: 1, erosion: 0.05 + 0.95 * (age / life) ^ 1.4}}}
  fireball:
    <<: *blast
    bursts: [{at: 0.1, count: 50}, {at: 0.17, count: 16}]
    life: 0.8..1.9
    outward: size * (3..8.8) * (1 + 0.75 * noise(position / size * 7))
    size: size * (1..1.8) * (1 - 0.9 * exp(-10 * age) + 0.2 * age)
    spin: -60..60
    color: blackbody(heat * (1.05 - 0.6 * (age / life) ^ 0.7))
    alpha: smoothstep(1, 0.6, age / life)
    light: {intensity: 1.5 * exp(-3 * age / life), reach: 0.45 * size}
    draw:
      as: {puff: {softness: 0.6, detail: 1.1, churn: 1.5, erosion: 0.15 + 0.8 * age / life}}
      lit: false
      intensity: (0.05 + 3.5 * rand() ^ 2) * exp(-4 * age / life) + 6 * exp(-16 * age)
  tongues:
    <<: *blast
    bursts: {at: 0.1, count: 30}
    life: 0.6..1.9
    size: size * (1..1.8) * (1 - 0.9 * exp(-10 * age))
    color: blackbody(heat * (1.1 - 0.45 * age / life))
    alpha: (1 - age / life) ^ 1.5
    draw: {as: {puff: {softness: 0.7, detail: 1.4, churn: 2, erosion: 0.4 + 0.55 * age / life}}, blend: add, intensity: 2.2}
  flash:
    bursts: {at: 0.1, count: 2}
    life: 0.14 + 0.8 * index
    speed: 0
    size: size * (7 - 3 * index)
    color: blackbody(heat * (1.8 - index))
    alpha: (1 - age / life) ^ 3
    light: {intensity: 2, reach: 2.5 * size}
    draw: {intensity: 3 - 2.5 * index}
  sparks:
    bursts: {at: 0.1, count: 700 * sparks}
    life: 0.4 + 2.6 * rand() ^ 3
    spread: 180
    speed: size * (4 + 12 * rand() ^ 2)
    forces: [gravity: [wind, -2 * size, 0], drag: 2.8..4, turbulence: {strength: 3 * size, scale: 1.8}]
    size: size * (0.008 + 0.02 * rand() ^ 4)
    color: blackbody(heat * (1.25 - 0.6 * age / life))
    alpha: 1 - (age / life) ^ 2
    draw: {as: {streak: 0.05}, intensity: 5 + 4 * noise(age * 12 + id)}
  fragments:
    bursts: {at: 0.1, count: 22 * sparks}
    life: 0.8..1.6
    spread: 110
    speed: size * (7..11)
    forces: [gravity: [0, -5 * size, 0], drag: 2.2]
    size: 0.03 * size
    color: blackbody(heat * 1.15)
    alpha: smoothstep(1, 0.4, age / life)
    draw: {as: {ribbon: {length: 0.3, tail: "#d03808"}}, intensity: 4}
