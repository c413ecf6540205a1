description: Starlings that wheel and fold at dusk, with falcons among them
params:
  color: "#0d0b12"
  amount: 1
  scale: 1      # of the birds
  falcons: 2
locals:
  roost: "[7 * sin(t * 0.31), 21 + 4 * sin(t * 0.47 + 1), 8 * sin(t * 0.23 + 2)]"
duration: 12
prewarm: 4
tick_rate: 30
camera: {position: [0, 2, 90], look_at: [0, 20, 0], frame: [58, 46]}
sky: {top: "#47598c", horizon: "#ffc08a", height: 14}

emitters:
  starlings:
    position: [0, 21, 0]
    shape: {box: [46, 12, 28]}
    bursts: [{count: 14000 * amount}]
    life: forever
    direction: [1, 0, 0.4]
    spread: 40
    speed: 9
    forces:
      - flock:
          radius: 1.8
          spacing: 1.4
          separation: 0.07
          alignment: 1
          cohesion: 0.01
          speed: 9 + 1.5 * noise(position * 0.05 + t * 0.2) + (-0.4..0.4)
          with: {emitter: falcons, flee: 0.15, radius: 6}
      # They turn for home, sooner above and below than to the sides.
      - accelerate: (roost - position) * [0.24, 0.55, 0.3]
      - turbulence: {strength: 5, scale: 30, octaves: 1}
    # Wings beat, and show most when a bird banks toward the camera.
    size:
      - scale * (0.3..0.4)
      - scale * (0.1 + 0.07 * abs(sin(age * (13..19) + id)) + 0.08 * abs(velocity.y) / 5)
    angle: 5 * velocity.y * sign(velocity.x) + (-25..25)
    color: color
    alpha: 0.9
    draw: {as: triangle}
  falcons:
    position: [0, 30, 0]
    shape: {sphere: 14}
    bursts: [{count: falcons}]
    life: forever
    spread: 180
    speed: 14
    forces:
      - flock: {radius: 4, alignment: 0, cohesion: 0, speed: 15}
      - accelerate: (roost - position) * 1.1
      - turbulence: {strength: 14, scale: 12, octaves: 1}
    size: ["scale * 0.8", "scale * (0.25 + 0.15 * sin(age * 11 + id))"]
    color: color
    draw: {as: triangle}
