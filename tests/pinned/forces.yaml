params:
  thrown: [-1..1, 1..3, -1..1]
emitters:
  falling: &common
    position: [sin(t), 0, t]
    rate: 60
    life: 1..3
    velocity: thrown
    forces: [gravity: [0, -9.81, 0], drag: 0.1..2, wind: {velocity: [2, 0, sin(t)], drag: 0.4}]
  braked:
    <<: *common
    forces: [drag: {rate: 0.3, quadratic: 0.5}, accelerate: [cos(age * 5), -position.y, 1], limit: 2]
  turning:
    <<: *common
    forces: [radial: 1..2, tangential: {strength: 3, axis: [1, 2, 0]}, along: -0.5, across: {strength: 2, axis: [0, 1, 1]}]
  swirled:
    <<: *common
    forces:
      - turbulence: {strength: 4, scale: 0.7, octaves: 3, roughness: 0.6, drift: [0.2, 0.5, 0], evolve: 0.8}
      - turbulence: {strength: 1, flat: true, seed: 4}
      - vortex: {speed: 3, radius: 0.8, axis: [0.2, 1, 0], pull: 0.5, lift: 0.3}
  pulled:
    <<: *common
    forces:
      - {attract: {position: [1, 2, t], strength: 5, core: 0.3}, falloff: {radius: 4}}
      - {repel: {position: [0, 1, 0], strength: 2}, falloff: {radius: 0.5, curve: inverse_square}}
      - {acceleration: [3, 0, 0], falloff: {radius: 2, curve: linear}}
      - {radial: 2, falloff: {radius: 0.3, curve: inverse}}
      - {gravity: [0, -5, 0], region: {box: [3, 2, 3], position: [0, 2, 1], rotation: [10, 20, 30], soft: 0.5}}
      - {drag: 2, region: {sphere: 1.5, side: outside, soft: 0.2}}
  leaves:
    <<: *common
    space: local
    rotation: [20 * t, 50 * t, 5]
    forces: [gravity, drag: 3, flutter: {distance: 0.2, frequency: 0.5..1.5, lift: 0.4}]
