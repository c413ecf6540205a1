description: A school of silver fish that circles, and parts for hunters
params:
  color: "#b4e2fa"
  amount: 1
  scale: 1      # of the fish
  hunters: 2
locals:
  middle: "[1.2 * sin(t * 0.35), 0.4 * sin(t * 0.5), 0]"
  # Its flank mirrors the light from above only as it climbs or turns.
  flash: smoothstep(0.45, 1, noise(velocity * 0.9 + position * 0.25) + 0.35 * sin(age * (5..9) + id) + 0.25)
duration: 12
prewarm: 5
tick_rate: 30
camera: {position: [0, -0.6, 12], look_at: [0, 0, 0], frame: [7.4, 5.8]}
sky: {top: "#2aa0c4", horizon: "#06466e", bottom: "#010a1c", height: 16}
fog: {density: 0.045}
lights:
  surface: {sun: [-0.2, 1, 0.45], color: "#e6fbff", intensity: 1.1}
  water: {ambient: "#3a86ad"}

emitters:
  fish: &fish
    shape: {sphere: 2.4}
    bursts: [{count: 2000 * amount}]
    life: forever
    velocity: "[position.z, 0, -position.x]"
    forces:
      - flock:
          radius: 0.5
          spacing: 0.3
          separation: 0.4
          alignment: 0.5
          cohesion: 0.13
          speed: 1.5..1.9
          with: {emitter: hunters, flee: 0.9, radius: 1.5}
      - accelerate: (middle - position) * [0.5, 0.8, 0.6] + [0, -velocity.y, 0]
      - accelerate: 0.35 * [position.z, 0, -position.x]
      - turbulence: {strength: 1.2, scale: 3, octaves: 1}
    size: scale * (0.2..0.28)
    color: color * (0.75 + 1.6 * flash)
    draw:
      as:
        model:
          of:
            polygon:
              points: [[50, 0], [34, 9], [5, 12], [-34, 2], [-50, 12], [-45, 0], [-50, -12], [-34, -2], [5, -11], [34, -8]]
              depth: 0
          rotation:
            - -30
            - atan2(-velocity.z, velocity.x) * 180 / pi + 9 * sin(age * (11..15) + id)
            - 0
    angle: 35 * velocity.y * velocity.x / max(speed * speed, 0.01)
  hunters:
    <<: *fish
    shape: {sphere: 4}
    bursts: [{count: hunters}]
    forces:
      - flock: {radius: 3, alignment: 0, cohesion: 0, separation: 0.15, speed: 2.6}
      - accelerate: (middle - position) * [0.3, 1, 0.7] + [0, -velocity.y, 0]
      - turbulence: {strength: 2, scale: 3, octaves: 1}
    size: scale * 1.1
    color: color * 0.12
  motes:
    shape: {box: [18, 11, 12]}
    rate: 120
    life: 4..5
    velocity: [0.06, -0.03..0.03, 0]
    size: 0.015..0.04
    color: color
    alpha: 0.3 * sin(pi * age / life)
