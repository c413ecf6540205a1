description: A lake at night, for a firework show to extend
params:
  center: [0, 0, 0]            # the middle of the nearest mortars, on the water
  width: 260                   # the stretch of sky that stays in view, in metres
  height: 200
  depth: 0                     # how far behind `center` the mortars reach
  distance: max(1.9 * height, 0.9 * width)

camera:
  position: [center.x, center.y + 0.03 * height, center.z + distance]
  look_at: [center.x, center.y + 0.39 * height, center.z]
  frame: [1.1 * width, 1.36 * height]
  shutter: 180
post: {bloom: 0.4}
sky: {top: "#020309", horizon: "#121a2e", bottom: "#020308", height: 7}

lights:
  sky: {ambient: "#28304a"}

objects:
  lake:
    plane: {}
    position: center
    material: {color: "#020408", reflect: 0.3, ripple: 0.7, specular: 9, shininess: 120}
    scenery: true
  shore:
    polygon: [[-120, -1], [-120, 0.65], [-108, 0.35], [-96, 0.44], [-84, 0.64], [-72, 0.25], [-60, 0.71], [-48, 0.4],
              [-36, 0.47], [-24, 0.71], [-22.5, 0.77], [-21, 0.69], [-19.5, 0.67], [-18, 0.53], [-16.5, 0.29], [-15, 0.26],
              [-13.5, 0.29], [-12, 0.29], [-10.5, 0.46], [-9, 0.57], [-7.5, 0.5], [-6, 0.51], [-4.5, 0.51], [-3, 0.44],
              [-1.5, 0.57], [0, 0.76], [1.5, 0.8], [3, 0.88], [4.5, 0.88], [6, 0.66], [7.5, 0.54], [9, 0.51],
              [10.5, 0.41], [12, 0.47], [13.5, 0.58], [15, 0.49], [16.5, 0.42], [18, 0.38], [19.5, 0.23], [21, 0.23],
              [22.5, 0.41], [24, 0.51], [36, 0.78], [48, 0.34], [60, 0.8], [72, 0.54], [84, 0.54], [96, 0.83],
              [108, 0.4], [120, 0.83], [120, -1]]
    scale: distance / 10
    position: [center.x, center.y - 0.002 * distance, center.z - depth - 2.5 * distance]
    material: {color: "#202428"}
    scenery: true
