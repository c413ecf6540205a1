description: Coins, stars and gems tumble onto a glossy floor
params:
  amount: 1
  metal: "#ffcb5c"
  gems: {pick: ["#ff1f4b", "#12d68a", "#2a7bff"]}
  bounce: 0.45
locals:
  # Each piece turns ever more slowly, and lies flat once it is at rest.
  unrest: max(1 - age / 2.4, 0) ^ 1.5
prewarm: 5
camera: {position: [0, 1.5, 6], look_at: [0, 0.85, 0], frame: [3.2, 3.2], shutter: 60}
post: {bloom: 0.35}
sky: {top: "#020308", horizon: "#151a33", height: 6}
fog: {density: 0.05}

# Only suns, since a point would leave a pool of light on footage.
lights:
  top: {sun: [-0.45, 1, -0.1], color: "#fff1dc", intensity: 0.6, shadow: true}
  key: {sun: [-0.6, 0.45, 1], color: "#fff1dc", intensity: 0.3}
  low: {sun: [0.7, 0, 1], color: "#ffd0a0", intensity: 0.12}
  rim: {sun: [0.2, 0.5, -1], color: "#cfe0ff", intensity: 0.08}
  fill: {ambient: "#38302c"}

objects:
  floor: {plane: {}, scenery: true, catch_shadow: true, material: {color: "#3a4c8c", reflect: 0.04, ripple: 0.05}}

emitters:
  coins: &thrown
    position: [0, 0.12, 0]
    shape: {disc: {radius: 0.2}}
    rate: 65 * amount
    life: 3.5..4.2
    spread: 19
    speed: 3.4..5.7
    forces: [gravity: [0, -7, 0]]
    collide: {with: floor, bounce: bounce, friction: 0.4, radius: (0.01..0.025) + 0.07 * sqrt(unrest)}
    size: 0.17
    color: metal
    alpha: {over_life: {0: 0, 0.04: 1, 0.9: 1, 1: 0}}
    draw:
      as:
        model:
          of:
            polygon:
              points: [[100, 0], [95, 31], [81, 59], [59, 81], [31, 95], [0, 100], [-31, 95],
                       [-59, 81], [-81, 59], [-95, 31], [-100, 0], [-95, -31], [-81, -59], [-59, -81],
                       [-31, -95], [0, -100], [31, -95], [59, -81], [81, -59], [95, -31], [100, 0],
                       [30, 0], [0, -30], [-30, 0], [0, 30], [30, 0]]
              depth: 18
            # Ripples bend the highlights, as a worn face does.
            material: &polished {metal: 1, specular: 16, shininess: 45, ripple: 9}
          rotation: ["90 + unrest * (600..1200)", "0..360", "unrest * (-500..500)"]
  stars:
    <<: *thrown
    rate: 10 * amount
    size: 0.19
    color: "#d0e0ff"
    draw:
      as:
        model:
          of:
            polygon:
              points: [[0, 10], [2.8, 3.9], [9.5, 3.1], [4.6, -1.5], [5.9, -8.1], [0, -4.8], [-5.9, -8.1], [-4.6, -1.5],
                       [-9.5, 3.1], [-2.8, 3.9]]
              depth: 2.2
            material: *polished
          rotation: ["90 + unrest * (600..1200)", "0..360", "unrest * (-500..500)"]
  gems:
    <<: *thrown
    rate: 12 * amount
    size: 0.1..0.16
    collide: {with: floor, bounce: bounce, friction: 0.3, radius: 0.055}
    color: $gems
    draw:
      as:
        model:
          of: {rock: {size: [1, 0.7, 0.8], detail: 5}, material: {metal: 0.9, specular: 30, shininess: 90}}
          tumble: 500 * (1 - unrest) / max(age, 0.01)
  glints:
    <<: *thrown
    rate: 40 * amount
    life: 1..1.6
    size: 0.1 + 0.3 * rand() ^ 3
    color: mix(metal, white, 0.5)
    alpha: max(noise(age * 5 + id * 3.7), 0) * sin(pi * age / life)
    draw: {as: glint, intensity: 6}
  dust:
    <<: *thrown
    rate: 500 * amount
    life: 1.5..3
    spread: 30
    speed: 3..9
    forces: [gravity: [0, -1.5, 0], drag: 2.2, turbulence: 1.5]
    size: 0.005 + 0.012 * rand() ^ 3
    alpha: {over_life: [0, 1, 0.6, 0]}
    draw: {intensity: 4 + 4 * noise(age * 8 + id)}
