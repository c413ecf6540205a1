description: Gold coins pour down and heap up
params:
  metal: "#ffcb5c"
  amount: 1
  pour: 5.5      # seconds
  friction: 0.4  # less makes a flatter heap
  shadow: false  # true draws the floor and shadows, and is slower
locals:
  # Each coin spins as it falls, and stops at a tilt of its own.
  unrest: max(1 - age / 1.5, 0) ^ 1.5
duration: 9
camera: {position: [0, 1.5, 6], look_at: [0, 0.95, 0], frame: [3.4, 3.1]}
sky: {top: "#020308", horizon: "#151a33", bottom: "#303c6c", height: 6}

lights:
  top: {sun: [-0.45, 1, -0.1], color: "#fff1dc", intensity: 0.6, shadow: shadow}
  key: {sun: [-0.6, 0.45, 1], color: "#fff1dc", intensity: 0.36}
  fill: {ambient: "#38302c"}

objects:
  floor: {plane: {}, visible: shadow, scenery: true, catch_shadow: true, material: {color: "#3a4c8c"}}

emitters:
  coins:
    position: [0.12 * sin(t * 1.9), 3, 0.12 * cos(t * 1.3)]
    shape: {disc: 0.24}
    rate: 220 * amount * smoothstep(-0.2, 1, t) * smoothstep(pour, pour - 1.5, t)
    stop: pour
    life: forever
    velocity: [-0.06..0.06, -0.5, -0.06..0.06]
    forces:
      - gravity: [0, -7, 0]
      - drag: 1
      - separate: {radius: 0.045..0.055, friction: friction}
    collide: {with: floor, bounce: 0.25, friction: 0.6, radius: 0.015..0.03}
    size: 0.16
    color: metal * (0.6..1)
    draw:
      as:
        model:
          of:
            polygon:
              points: [[100, 0], [81, 59], [31, 95], [-31, 95], [-81, 59], [-100, 0], [-81, -59], [-31, -95],
                       [31, -95], [81, -59]]
              depth: 20
            material: {metal: 1, specular: 16, shininess: 45}
          rotation:
            - 90 + (-50..50) * (0.22 + 0.78 * smoothstep(0.03, 0.1, position.y)) + unrest * (500..900)
            - 0..360
            - unrest * (-400..400)
